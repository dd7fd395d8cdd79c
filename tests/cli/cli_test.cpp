#include <future>

#include <nlohmann/json.hpp>
#include <pugixml.hpp>

#include "base/text.hpp"
#include "cli/program.hpp"
#include "cli/progress.hpp"
#include "support/levels.hpp"
#include "text/parse.hpp"

namespace wend::test {
namespace {

using nlohmann::json;

TEST(CommandLine, TheExampleLevelsAreWalkedWithEitherStick) {
  for (const char* stick : {"analogue", "eight-way"}) {
    const Ran walked = wend({"walk", project("examples/levels"), "--stick", stick});
    EXPECT_EQ(walked.status, 0);
    EXPECT_THAT(walked.out, testing::EndsWith("\nnot walked (0)\n"));
  }
}

TEST(CommandLine, AWalkEndsWithTheListOfWhatWasNotWalked) {
  Folder folder;
  level_file(folder, "good", "E*S>.#*");
  level_file(folder, "shut", "S*#E");
  level_file(folder, "void", ".E");
  const Ran all = wend({"walk", folder.path()});
  EXPECT_EQ(all.status, 1);
  EXPECT_THAT(all.out,
              testing::ContainsRegex(
                  "\nnot walked \\(2\\)\n.*shut: exit at \\(3, 0\\): .*\n.*void: no start.*\n$"));
  EXPECT_EQ(wend({"walk", folder.path(), "--map", "shut", "--goal", "1,0"}).status, 0);
  EXPECT_EQ(wend({"walk", folder.path() / "absent.tmx"}).status, 2);
  EXPECT_EQ(wend({"walk", folder.path(), "--trace", "thoughts"}).status, 2);

  const json good = json::parse(wend({"walk", "--trace", "decisions,positions,ways", folder.path(),
                                      "--map", "good", "--softlocks", "--format", "json"})
                                    .out)["levels"][0];
  EXPECT_EQ(good["walked"], true);
  EXPECT_EQ(good["frames"], 2);
  EXPECT_EQ(good["recoveries"], 0);
  EXPECT_EQ(good["not_walked"], json::array());
  EXPECT_THAT(good["left_out"], SizeIs(1));
  const json& play = good["playthroughs"][0];
  EXPECT_EQ(play["positions"], json::parse("[[2, 0], [1, 0], [0, 0]]"));
  EXPECT_EQ(play["ways"][1], json::parse(R"({"frame": 1, "points": [[0, 0]]})"));
  EXPECT_THAT(play["decisions"][0]["text"].get<std::string>(), HasSubstr("head for item"));
  EXPECT_EQ(good["softlocks"][0]["playthroughs"][0]["positions"].back(), json::parse("[3, 0]"));
}

TEST(CommandLine, AWalkIsDrawnFromTheStartsMarkToTheExits) {
  Folder folder;
  const std::string output = folder.path() / "walk.svg";
  for (const char* name : {"hive.wend.toml", "keep.wend.toml", "tower.wend.toml"}) {
    ASSERT_EQ(wend({"draw", project(cat("examples/levels/", name)), "--walk", "-o", output}).status,
              0);
    pugi::xml_document drawing;
    ASSERT_TRUE(drawing.load_file(output.c_str()));
    std::vector<Vec2> points;
    for (const pugi::xpath_node& path : drawing.select_nodes("//path[@class='walk']")) {
      const std::vector<std::string_view> numbers =
          split(path.node().attribute("d").value(), "ML ");
      for (std::size_t i = 0; i < numbers.size(); i += 2)
        points.push_back(
            {parse_number(numbers[i]).value_or(0), parse_number(numbers[i + 1]).value_or(0)});
    }
    ASSERT_GT(points.size(), 4U);
    for (const auto& [mark, point] :
         {std::pair("#start", points.front()), {"#exit", points.back()}}) {
      const pugi::xml_node use =
          drawing.child("svg").find_child_by_attribute("use", "xlink:href", mark);
      EXPECT_LT(
          length(Vec2{use.attribute("x").as_double(), use.attribute("y").as_double()} - point), 16)
          << name;
    }
  }
}

TEST(CommandLine, AWalksLineIsNotDrawnAcrossFromOneStoreysPanelToAnother) {
  const Folder folder;
  const std::string output = folder.path() / "walk.svg";
  for (const auto& [name, lines] : {std::pair("1-hangar", 1U), {"5-decks", 2U}}) {
    const std::string file = project(cat("examples/levels/station/", name, ".wend.toml"));
    ASSERT_EQ(wend({"draw", file, "--walk", "--straight", "-o", output}).status, 0);
    pugi::xml_document drawing;
    ASSERT_TRUE(drawing.load_file(output.c_str()));
    EXPECT_EQ(drawing.select_nodes("//path[@class='walk']").size(), lines) << name;
  }
}

TEST(CommandLine, ExitStatusTellsTheWorstOutcome) {
  Folder folder;
  const std::string good = level_file(folder, "good", "SE");
  const std::string warned = level_file(folder, "warned", "SE#*");
  const std::string unknown = level_file(folder, "unknown", ".E");
  const std::string stuck = level_file(folder, "stuck", "ES>.");
  EXPECT_EQ(wend({"check", good, warned}).status, 0);
  EXPECT_EQ(wend({"check", warned, "--fail-on", "warning"}).status, 1);
  EXPECT_EQ(wend({"check", good, unknown}).status, 3);
  EXPECT_EQ(wend({"check", unknown, stuck}).status, 1);
  EXPECT_EQ(wend({"check", folder.path(), "--map", "good"}).status, 0);
  EXPECT_THAT(wend({"check", folder.path(), "--map", "goof"}).err,
              HasSubstr("no map is named \"goof\" (did you mean \"good\"?); there are good,"));
  EXPECT_EQ(wend({"check", project("examples/levels"), "--fail-on", "warning"}).status, 0);
}

TEST(CommandLine, ABadFileGetsOneLineAndTheOthersAreStillChecked) {
  Folder folder;
  const Ran outcome = wend({"check", "gone.tmx", level_file(folder, "good", "SE")});
  EXPECT_EQ(outcome.status, 2);
  EXPECT_EQ(outcome.err, "gone.tmx: error: no such file\n");
  EXPECT_THAT(outcome.out, HasSubstr("good: completable"));
}

TEST(CommandLine, BadUsageIsStatusTwo) {
  Folder folder;
  const std::string file = level_file(folder, "a", "SE");
  for (const std::vector<std::string>& arguments : std::vector<std::vector<std::string>>{
           {},
           {"chek"},
           {"check"},
           {"check", file, "--format", "xml"},
           {"check", file, "--radius", "nan"},
           {"check", file, "--start", "9,9"},
           {"check", file, "--goal", "nowhere"},
           {"check", file, "--rules", "gone.toml"},
           {"route", file},
           {"route", file, "--from", "0,0"},
           {"check", file, "--html", file},
           {"check", file, "--shard", "0/2"},
           {"check", file, "--shard", "3/2"},
           {"check", file, "--shard", "1.5/2"},
           {"check", file, "--shard", "2"},
           {"check", file, "--shard", "1/2", "--write-baseline", "b.json"},
           {"walk", file, "--format", "sarif"},
           {"init", file},
           {"draw", file},
           {"draw", file, "-o", file}}) {
    const Ran outcome = wend(arguments);
    EXPECT_TRUE(outcome.status == 2 && outcome.out.empty() && !outcome.err.empty())
        << join(arguments, " ");
  }
  EXPECT_EQ(wend({"route", "--help"}).status, 0);
}

TEST(CommandLine, ASlipOfTheKeysGetsASuggestion) {
  for (const auto& [file, typed, meant] : {std::array{"levels/keep.wend.toml", "levre", "lever"},
                                           {"levels/keep.wend.toml", "bridge", "drawbridge"},
                                           {"levels/tower.wend.toml", "Wnich", "winch"},
                                           {"levels/outpost.wend.toml", "prise", "prize"},
                                           {"levels/station/7-warden.wend.toml", "exti", "exit"},
                                           {"levels/pumphouse.wend.toml", "strat", "start"}}) {
    EXPECT_THAT(wend({"check", project(cat("examples/", file)), "--goal", typed}).err,
                HasSubstr(cat("(did you mean \"", meant, "\"?)")));
  }
  const std::string keep = project("examples/levels/keep.wend.toml");
  EXPECT_THAT(wend({"check", keep, "--goal", "zebra"}).err, Not(HasSubstr("did you mean")));
  EXPECT_THAT(wend({"chekc", keep}).err, HasSubstr("did you mean \"check\""));
  EXPECT_THAT(wend({"check", keep, "--htlm=a.html"}).err, HasSubstr("did you mean \"--html\""));
}

TEST(CommandLine, LongWorkPutsAPlainLineInALog) {
  // Tells of the first flush, so that the test waits for that and not for a time.
  struct Log : std::stringbuf {
    int sync() override {
      if (!std::exchange(is_flushed, true)) first.set_value(str());
      return 0;
    }
    std::promise<std::string> first;
    bool is_flushed = false;
  } log;
  std::future<std::string> first = log.first.get_future();
  std::ostream err(&log);
  const cli::Progress progress({err, err}, "checking", 3, std::chrono::milliseconds(1));
  EXPECT_EQ(first.get(), "wend: checking, 0 of 3 done, 15 s\n");
}

TEST(CommandLine, ColourAndProgressAreForTerminals) {
  const std::vector<std::string> command = {"check", project("examples/broken"), "gone.tmx"};
  const Ran piped = wend(command);
  EXPECT_THAT(piped.out + piped.err, Not(HasSubstr("\x1b")));

  const Ran shown = wend(command, {true, true});
  EXPECT_THAT(shown.out, HasSubstr("\x1b[1;31merror\x1b[0m: "));
  EXPECT_THAT(shown.err, AllOf(HasSubstr("\x1b[1;31merror"), HasSubstr("\rchecking ledge, "),
                               testing::EndsWith(" done\x1b[K\r\x1b[K")));
  EXPECT_EQ(wend(command, {.err_is_terminal = true}).out, piped.out);
  EXPECT_EQ(wend(command, {.out_is_terminal = true}).err, piped.err);

  const Ran plain = wend(command, {true, true, "1"});
  EXPECT_EQ(plain.out, piped.out);
  EXPECT_THAT(plain.err, AllOf(HasSubstr("gone.tmx: error"), HasSubstr("\rchecking")));
  const Ran dumb = wend(command, {true, true, "", "dumb"});
  EXPECT_EQ(dumb.out + dumb.err, piped.out + piped.err);

  EXPECT_EQ(wend({"check", command[1], command[2], "--color", "always"}).out, shown.out);
  EXPECT_EQ(wend({"check", command[1], command[2], "--color", "never"}, {true}).out, piped.out);
  EXPECT_THAT(wend({"check", command[1], "--format", "json"}, {true}).out, Not(HasSubstr("\x1b")));
}

TEST(CommandLine, CheckInJson) {
  const std::string file = project("examples/broken/wasted-key.wend.toml");
  const json result = json::parse(wend({"check", file, "--format", "json"}).out);
  EXPECT_EQ(result["schema"], 1);
  const json& level = result["levels"].at(0);
  EXPECT_EQ(level["file"], file);
  EXPECT_EQ(level["name"], "wasted-key");
  EXPECT_EQ(level["verdict"], "completable");
  EXPECT_EQ(level["assumes"], json::array());
  EXPECT_EQ(level["plan"].at(0)["text"], "take key small");
  const json& finding = level["findings"].at(0);
  EXPECT_EQ(finding["rule"], "softlock");
  EXPECT_EQ(finding["severity"], "error");
  EXPECT_EQ(finding["subject"], "tile (2, 1)");
  EXPECT_EQ(finding["at"], json::parse("[2, 1]"));
  EXPECT_EQ(finding["steps"].size(), 2U);
  EXPECT_EQ(
      json::parse(wend({"info", file, "--format", "json"}).out)["levels"][0]["facts"]["doors"], 2);
}

TEST(CommandLine, ResultsDoNotDependOnThreads) {
  const std::string folder = project("examples");
  EXPECT_EQ(wend({"check", folder, "--jobs", "1"}).out, wend({"check", folder, "--jobs", "4"}).out);
}

TEST(CommandLine, RoutesAndScenarios) {
  Folder folder;
  const std::string map =
      folder.write("a.map", "type octile\r\nheight 2\r\nwidth 3\r\nmap\r\n..@\r\n.S.");
  EXPECT_EQ(
      json::parse(wend({"route", map, "--from", "0,1", "--to", "2,1", "--format", "json"}).out),
      json::parse(
          R"({"schema": 1, "routes": [{"status": "found", "length": 2, "points": [[0, 1], [2, 1]]}]})"));
  EXPECT_EQ(wend({"route", map, "--from", "0,0", "--to", "2,0"}).status, 1);
  EXPECT_EQ(wend({"route", map, "--from", "-1,0", "--to", "2,0"}).status, 1);
  const std::string rows = "version 1\n0 a.map 3 2 0 0 1 1 1.41\n0\ta.map\t3\t2\t2\t0\t0\t0\t2\n";
  const Ran agreed = wend({"route", map, "--scen", folder.write("a.scen", rows)});
  EXPECT_EQ(agreed.status, 0);
  EXPECT_THAT(agreed.out, HasSubstr("2 routes: 1 as listed, 0 different, 1 with a blocked end"));
  const Ran differed =
      wend({"route", map, "--scen", folder.write("a.scen", rows + "0 a.map 3 2 1 0 2 1 1.41\n")});
  EXPECT_EQ(differed.status, 1);
  EXPECT_THAT(differed.out, HasSubstr("a.scen:4: error: found: length 2, but the file lists 1.41"));
}

TEST(CommandLine, SightStopsAtAShutDoor) {
  Folder folder;
  const std::string file = level_file(folder, "a", "S.D.E");
  const Ran hidden = wend({"see", file, "--from", "start", "--to", "exit", "--format", "json"});
  EXPECT_EQ(hidden.status, 1);
  EXPECT_EQ(json::parse(hidden.out), json::parse(R"({"schema": 1, "clear": false, "at": [2, 0]})"));
  EXPECT_EQ(wend({"see", file, "--from", "start", "--to", "2,0"}).status, 0);
  EXPECT_EQ(wend({"see", file, "--from", "start"}).out, "3 in sight\n  (0, 0) to (2, 0)\n");
  EXPECT_EQ(
      json::parse(
          wend({"see", file, "--from", "0,0", "--range", "1", "--format", "json"}).out)["visible"],
      json::parse("[[0, 0], [1, 0]]"));
  EXPECT_THAT(wend({"see", file, "--from", "9,0"}).err, HasSubstr("outside the map"));
}

TEST(CommandLine, AWaiverThatNamesALevelCoversThatLevelAlone) {
  Folder folder;
  const std::string ledge =
      "version = 1\nsectors = {}\n"
      "sector = [{box = [0, 0, 256, 128]}, {box = [256, 0, 384, 128], floor = 64}]\n"
      "object = [{class = 'start', at = [64, 64]}, {class = 'exit', at = [0, 64]},\n"
      "          {class = 'item', at = [340, 64]}]";
  for (const std::string name : {"meant", "other"}) folder.write(name + ".wend.toml", ledge);
  folder.write("wend.toml", "[[waiver]]\nrule = 'item-unreachable'\nmap = 'Meant'\nreason = 'x'");
  const json levels = json::parse(wend({"check", folder.path(), "--format", "json"}).out)["levels"];
  ASSERT_THAT(levels, SizeIs(2));
  EXPECT_THAT(levels[0]["findings"], IsEmpty());
  EXPECT_EQ(levels[0]["waived"].at(0)["map"], "meant");
  EXPECT_EQ(levels[1]["findings"].at(0)["map"], "other");
}

TEST(CommandLine, EveryKindOfLevelKnowsItsOwnStartByThatName) {
  for (const std::string name : {"cellar.tmx", "foundry.amd", "keep.wend.toml", "outpost.wend.toml",
                                 "pumphouse.wend.toml", "tower.wend.toml"}) {
    const Ran ran = wend({"check", project("examples/levels/" + name), "--start", "start"});
    EXPECT_EQ(ran.status, 0) << name << ran.err;
  }
}

TEST(CommandLine, TextFromALevelStaysText) {
  Folder folder;
  const std::string file =
      level_file(folder, "a", "S>.#E#g",
                 "[legend]\ng = {class = 'item', name = \"</title><b>&\\u001b[2J\\n.\"}");
  EXPECT_THAT(wend({"check", file}).out,
              AllOf(HasSubstr("</title><b>&\\x1b[2J\\x0a"), Not(HasSubstr("\x1B"))));
  ASSERT_EQ(wend({"draw", file, "-o", folder.path() / "a.svg"}).status, 0);
  pugi::xml_document svg;
  ASSERT_TRUE(svg.load_string(contents(folder.path() / "a.svg").c_str()));
  EXPECT_FALSE(svg.select_node("//b"));
  EXPECT_TRUE(svg.select_node("//title[contains(., '</title><b>&')]"));
}

TEST(CommandLine, ADrawingShowsFatesAndNumbersThePlan) {
  Folder folder;
  ASSERT_EQ(
      wend({"draw", level_file(folder, "a", ".<SKDE#."), "-o", folder.path() / "a.svg"}).status, 0);
  pugi::xml_document svg;
  ASSERT_TRUE(svg.load_string(contents(folder.path() / "a.svg").c_str()));
  for (const char* fate : {"reached", "trapped", "unreached", "wall"}) {
    EXPECT_TRUE(svg.select_node(cat("//path[@class='", fate, "']").c_str())) << fate;
  }
  EXPECT_EQ(svg.select_nodes("//g[@class='step']").size(), 3U);
  EXPECT_EQ(svg.select_nodes("//circle[@class='ring']").size(), 1U);
}

}  // namespace
}  // namespace wend::test
