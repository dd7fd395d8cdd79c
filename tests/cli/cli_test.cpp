#include "cli/cli.hpp"

#include <sstream>

#include <nlohmann/json.hpp>
#include <pugixml.hpp>

#include "base/text.hpp"
#include "support/levels.hpp"

namespace wend::test {
namespace {

using nlohmann::json;

struct Outcome {
  int status;
  std::string out;
  std::string err;
};

Outcome wend(std::vector<std::string> arguments) {
  std::ostringstream out;
  std::ostringstream err;
  const int status = cli::run(std::move(arguments), out, err);
  return {status, out.str(), err.str()};
}

std::string level_file(Folder& folder, const std::string& name, const std::string& map,
                       const std::string& rest = "") {
  return folder.write(name + ".wend.toml", cat("version = 1\n[tiles]\nmap = '", map, "'\n", rest));
}

TEST(CommandLine, TheExampleLevelsAreWalkedWithEitherStick) {
  for (const char* stick : {"analogue", "eight-way"}) {
    const Outcome walked = wend({"walk", project("examples/levels"), "--stick", stick});
    EXPECT_EQ(walked.status, 0);
    EXPECT_THAT(walked.out, testing::EndsWith("\nnot walked (0)\n"));
  }
}

TEST(CommandLine, AWalkEndsWithTheListOfWhatWasNotWalked) {
  Folder folder;
  level_file(folder, "good", "E*S>.#*");
  level_file(folder, "shut", "S*#E");
  level_file(folder, "void", ".E");
  const Outcome all = wend({"walk", folder.path()});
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
              HasSubstr("no map is named \"goof\"; there are good,"));
  EXPECT_EQ(wend({"check", project("examples/levels"), "--fail-on", "warning"}).status, 0);
}

TEST(CommandLine, ABadFileGetsOneLineAndTheOthersAreStillChecked) {
  Folder folder;
  const Outcome outcome = wend({"check", "gone.tmx", level_file(folder, "good", "SE")});
  EXPECT_EQ(outcome.status, 2);
  EXPECT_EQ(outcome.err, "gone.tmx: error: no such file\n");
  EXPECT_THAT(outcome.out, HasSubstr("good: completable"));
}

TEST(CommandLine, BadUsageIsStatusTwo) {
  Folder folder;
  const std::string file = level_file(folder, "a", "SE");
  for (const std::vector<std::string>& arguments :
       std::vector<std::vector<std::string>>{{},
                                             {"chek"},
                                             {"check"},
                                             {"check", file, "--format", "xml"},
                                             {"check", file, "--radius", "nan"},
                                             {"check", file, "--start", "9,9"},
                                             {"check", file, "--goal", "nowhere"},
                                             {"check", file, "--rules", "gone.toml"},
                                             {"route", file},
                                             {"route", file, "--from", "0,0"},
                                             {"draw", file},
                                             {"draw", file, "-o", file}}) {
    const Outcome outcome = wend(arguments);
    EXPECT_TRUE(outcome.status == 2 && outcome.out.empty() && !outcome.err.empty())
        << join(arguments, " ");
  }
  EXPECT_EQ(wend({"route", "--help"}).status, 0);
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
  const Outcome agreed = wend({"route", map, "--scen", folder.write("a.scen", rows)});
  EXPECT_EQ(agreed.status, 0);
  EXPECT_THAT(agreed.out, HasSubstr("2 routes: 1 as listed, 0 different, 1 with a blocked end"));
  const Outcome differed =
      wend({"route", map, "--scen", folder.write("a.scen", rows + "0 a.map 3 2 1 0 2 1 1.41\n")});
  EXPECT_EQ(differed.status, 1);
  EXPECT_THAT(differed.out, HasSubstr("a.scen:4: error: found: length 2, but the file lists 1.41"));
}

TEST(CommandLine, SightStopsAtAShutDoor) {
  Folder folder;
  const std::string file = level_file(folder, "a", "S.D.E");
  const Outcome hidden = wend({"see", file, "--from", "start", "--to", "exit", "--format", "json"});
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

TEST(CommandLine, TextFromALevelStaysText) {
  Folder folder;
  const std::string file =
      level_file(folder, "a", "S>.#E#g",
                 "[legend]\ng = {class = 'item', name = \"</title><b>&\\u001b[2J\\n\"}");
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
