#include <csignal>
#include <fstream>
#include <iostream>

#include <sys/resource.h>

#include "base/file.hpp"
#include "cli/interrupts.hpp"
#include "cli/program.hpp"
#include "support/doom.hpp"

// What becomes of output files when a run goes wrong. The runs are in child processes.
namespace wend::test {
namespace {

namespace fs = std::filesystem;

std::map<std::string, std::string> files_in(const fs::path& folder) {
  std::map<std::string, std::string> files;
  for (const auto& entry : fs::recursive_directory_iterator(folder)) {
    if (entry.is_regular_file()) files[entry.path().string()] = contents(entry.path());
  }
  return files;
}

/// Runs the program where no file can grow past 8 bytes, and ends with its status if its message
/// names `file` and the cause, or else with 99.
[[noreturn]] void run_without_room(std::vector<std::string> arguments, const std::string& file) {
  cli::watch_for_interrupts();
  const rlimit room{8, 8};
  setrlimit(RLIMIT_FSIZE, &room);
  const Ran ran = wend(std::move(arguments));
  const bool clear = ran.err.find(file + ": error: cannot write it: ") != std::string::npos;
  std::_Exit(clear ? ran.status : 99);
}

TEST(OutputDeathTest, WithoutRoomEveryCommandSaysSoAndLeavesTheOldFile) {
  Folder folder;
  const Inside inside(folder.path());
  const std::string level = level_file(folder, "a", "S.E");
  folder.write("MAP01.wend.toml", contents(project("examples/levels/pumphouse.wend.toml")));
  folder.write("in.wad", one_room_wad());
  folder.write("known.json", R"({"wend_baseline": 1, "known": []})");
  for (const char* name : {"a.html", "a.svg", "a.wad", "demos/MAP01.lmp"})
    folder.write(name, "an earlier result");
  const auto before = files_in(folder.path());

  for (const auto& [arguments, file] : std::map<std::vector<std::string>, std::string>{
           {{"check", level, "--html", "a.html"}, "a.html"},
           {{"check", level, "--write-baseline", "known.json"}, "known.json"},
           {{"walk", level, "--html", "a.html"}, "a.html"},
           {{"walk", "MAP01.wend.toml", "--lmp", "demos"}, "demos/MAP01.lmp"},
           {{"draw", level, "-o", "a.svg"}, "a.svg"},
           {{"nodes", "in.wad", "-o", "a.wad"}, "a.wad"},
           {{"nodes", "in.wad", "-o", "in.wad"}, "in.wad"},
           {{"init", "."}, "wend.toml"}}) {
    EXPECT_EXIT(run_without_room(arguments, file), testing::ExitedWithCode(2), "") << file;
    EXPECT_EQ(files_in(folder.path()), before) << file;
  }
}

TEST(Output, ResultsThatCannotBePrintedFailTheRun) {
  Folder folder;
  std::ofstream closed;
  std::ostringstream err;
  EXPECT_EQ(cli::run({"check", level_file(folder, "a", "S.E")}, closed, err), 2);
  EXPECT_THAT(err.str(), HasSubstr("cannot write the results to standard output"));
}

TEST(Output, NoLinkOrSpellingLeadsOnToAnInput) {
  Folder folder;
  const Inside inside(folder.path());
  level_file(folder, "maps/a", "S.E");
  folder.write("wend.toml", "version = 1\n");
  folder.write("MAP01.wend.toml", contents(project("examples/levels/pumphouse.wend.toml")));
  folder.write("in.wad", one_room_wad());
  folder.write("rules.html", "version = 1\n");
  folder.write("known.html", R"({"wend_baseline": 1, "known": []})");
  folder.write("art/tiles.svg", "<?xml version=\"1.0\"?>\n<!-- a -->\n<tileset name=\"t\"/>");
  folder.write("kept/level.html", contents("maps/a.wend.toml"));
  fs::create_directory("demos");
  fs::create_directory_symlink(".", "here");
  for (const auto& [link, target] :
       std::map<std::string, std::string>{{"level.html", "maps/a.wend.toml"},
                                          {"level.svg", "maps/a.wend.toml"},
                                          {"level.json", "maps/a.wend.toml"},
                                          {"toml.html", "wend.toml"},
                                          {"link.wad", "in.wad"},
                                          {"other.html", "in.wad"},
                                          {"demos/MAP01.lmp", "../MAP01.wend.toml"},
                                          {"maps/b.wend.toml", "../kept/level.html"}})
    fs::create_symlink(target, link);
  fs::create_hard_link("maps/a.wend.toml", "hard.html");
  fs::create_hard_link("in.wad", "hard.wad");
  const auto before = files_in(folder.path());

  for (const char* line :
       {"check maps --html level.html", "check maps --html hard.html",
        "check maps --html toml.html", "check maps --html other.html",
        "check maps --html kept/level.html", "walk maps --html here/level.html",
        "check maps --write-baseline level.json",
        "check maps --rules rules.html --html maps/../rules.html",
        "check maps --baseline known.html --html here/known.html",
        "check maps --write-baseline known.html --html known.html",
        "draw maps/a.wend.toml -o level.svg", "draw maps/a.wend.toml -o art/tiles.svg",
        "walk MAP01.wend.toml --lmp demos", "nodes in.wad -o link.wad", "nodes link.wad -o in.wad",
        "nodes in.wad -o hard.wad", "nodes in.wad -o here/in.wad"}) {
    const std::vector<std::string_view> words = split(line, " ");
    EXPECT_EQ(wend({words.begin(), words.end()}).status, 2) << line;
    EXPECT_EQ(files_in(folder.path()), before) << line;
  }
  EXPECT_EQ(wend({"nodes", "in.wad", "-o", "./in.wad"}).status, 0);
}

TEST(Output, AReportAmongTheLevelsIsWrittenAgainAndThroughALink) {
  Folder folder;
  const Inside inside(folder.path());
  const std::string level = contents(level_file(folder, "a", "S.E"));
  fs::create_symlink("a.wend.toml", "r.html.0.tmp");
  ASSERT_EQ(wend({"check", ".", "--html", "r.html"}).status, 0);
  fs::create_symlink("r.html", "latest.html");
  for (const char* name : {"r.html", "latest.html"})
    EXPECT_EQ(wend({"check", ".", "--html", name}).status, 0) << name;
  EXPECT_EQ(contents("a.wend.toml"), level);
}

void interrupt_a_write(const fs::path& file, int signal, int times) {
  // Whatever started the tests may have left it ignored.
  std::signal(signal, SIG_DFL);
  cli::watch_for_interrupts();
  cli::uninterrupted([&] {
    for (int i = 0; i < times; ++i) std::raise(signal);
    return write_file(file, "new");
  }).operator bool();
  std::raise(signal);
}

TEST(OutputDeathTest, AnInterruptWaitsForAWriteAndASecondDoesNot) {
  Folder folder;
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
    for (const int times : {0, 1, 2}) {
      const fs::path file = folder.write("a.svg", "old");
      EXPECT_EXIT(interrupt_a_write(file, signal, times), testing::KilledBySignal(signal),
                  "wend: interrupted");
      EXPECT_THAT(files_in(folder.path()),
                  ElementsAre(testing::Pair(file.string(), times == 2 ? "old" : "new")));
    }
  }
}

TEST(Output, AFileKeepsItsPermissionsAndALinkItsTarget) {
  Folder folder;
  const fs::path file = folder.write("site/a.svg", "old");
  const fs::perms own = fs::perms::owner_read | fs::perms::owner_write;
  fs::permissions(file, own);
  fs::create_symlink("site/a.svg", folder.path() / "link.svg");
  ASSERT_EQ(refusal(write_file(folder.path() / "link.svg", "new")), "");
  EXPECT_TRUE(fs::is_symlink(folder.path() / "link.svg"));
  EXPECT_EQ(contents(file), "new");
  EXPECT_EQ(fs::status(file).permissions(), own);
}

TEST(Summary, NamesTheFileOfAnInputError) {
  Folder folder;
  const Inside inside(folder.path());
  level_file(folder, "a", "SE#*");
  folder.write(
      "wend.toml",
      "version = 1\n[[waiver]]\nrule = 'item-unreachable'\nmap = 'a'\nreason = 'For show.'\n");
  EXPECT_THAT(wend({"check", "."}).out, Not(HasSubstr("input error")));
  folder.write("b.tmx", "<map");
  EXPECT_THAT(wend({"check", "."}).out, testing::EndsWith("; 1 input error to fix in b.tmx\n"));
  for (const char* name : {"c.tmx", "d.tmx", "e.tmx"}) folder.write(name, "<map");
  EXPECT_THAT(wend({"check", "."}).out, testing::EndsWith("; 4 input errors to fix in 4 files\n"));
}

TEST(Drawing, ItsLegendUsesThePicturesOwnWords) {
  Folder folder;
  const auto drawing = [&](const char* level) {
    const std::string output = (folder.path() / "a.svg").string();
    EXPECT_EQ(wend({"draw", project(level).string(), "-o", output}).status, 0);
    return contents(output);
  };
  EXPECT_THAT(drawing("examples/levels/station/5-decks.wend.toml"),
              AllOf(HasSubstr(">door or moving box<"), Not(HasSubstr(">barrier<"))));
  EXPECT_THAT(drawing("examples/levels/outpost.wend.toml"), HasSubstr(">barrier<"));
}

}  // namespace
}  // namespace wend::test
