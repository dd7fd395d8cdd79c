#include <sstream>

#include "support/support.hpp"
#include <wend/check/check.hpp>
#include <wend/formats/open.hpp>

// The code of docs/library.md.
namespace wend::test {
namespace {

// [snippet open]
bool level_passes(const Report& report) {
  const auto is_error = [](const Finding& finding) { return finding.severity == Severity::error; };
  return report.verdict == Verdict::completable &&
         report.softlock_search == SoftlockSearch::complete &&
         std::none_of(report.findings.begin(), report.findings.end(), is_error);
}

bool check_file(const std::filesystem::path& path, std::ostream& out) {
  const Result<std::unique_ptr<Level>> opened = formats::open_one(path);
  if (!opened) {
    out << to_string(opened.error()) << '\n';
    return false;
  }
  const Level& level = **opened;
  const Web web = level.derive();
  const Report report = check(level, web);

  for (const std::string& reason : report.reasons) out << "because " << reason << '\n';
  for (const Finding& finding : report.findings) {
    out << to_string(finding.about.source) << ": " << finding.message << '\n';
    for (const Event& event : finding.witness.events) out << "  " << event.text << '\n';
  }
  return level_passes(report);
}
// [end]

std::vector<std::string> levels_that_fail(const std::filesystem::path& folder) {
  // [snippet folder]
  const formats::Opened game = formats::open({&folder, 1});

  std::vector<std::string> failed;
  failed.reserve(game.errors.size() + game.levels.size());
  for (const Error& error : game.errors) failed.push_back(error.where.file);
  for (const std::unique_ptr<Level>& level : game.levels) {
    if (!level_passes(check(*level, level->derive()))) failed.push_back(level->about().name);
  }
  // [end]
  return failed;
}

/// The reports on the web as it is first built, then with a rope, and then with a ladder too.
std::vector<Report> reports_on_the_cellar() {
  // [snippet web]
  Web web;
  const auto thing = [&](const char* name) { return web.add(Thing{name, name}); };
  const NodeId hall = web.add(Node{});
  const NodeId cellar = web.add(Node{});
  const NodeId vault = web.add(Node{});
  web.set_start(hall);

  const VarId has_key = web.add(Variable{.name = "has key"});
  web.add(Action{.at = hall, .effect = {{has_key, 1}}, .thing = thing("key"), .verb = "take"});

  web.add(Leg{.from = hall, .to = cellar, .thing = thing("ledge"), .how = Move::one_way});
  web.add(
      Leg{.from = cellar, .to = vault, .guard = {Test::is(has_key, 1)}, .thing = thing("door")});
  web.add(Place{.kind = PlaceKind::exit, .thing = thing("exit"), .nodes = {vault}});

  const Report report = check(web);
  // [end]

  // [snippet doubt]
  const DoubtId frayed = web.add(Doubt{.thing = thing("rope"), .text = "may not hold"});
  web.add(Leg{.from = cellar, .to = hall, .doubt = frayed});
  const Report with_rope = check(web);  // unknown

  web.add(Leg{.from = cellar, .to = hall, .thing = thing("ladder")});
  const Report with_ladder = check(web);  // completable, with no finding
  // [end]
  return {report, with_rope, with_ladder};
}

TEST(LibraryGuide, AFileIsOpenedAndItsFindingsAreRead) {
  std::ostringstream out;
  EXPECT_TRUE(check_file(project("examples/levels/keep.wend.toml"), out));
  EXPECT_EQ(out.str(), "");
  EXPECT_FALSE(check_file(project("examples/broken/ledge.wend.toml"), out));
  EXPECT_THAT(out.str(), testing::EndsWith(
                             "ledge.wend.toml:7:9: a player can get stuck: after \"cross one-way "
                             "at (4, 1)\" no exit can be reached\n  cross one-way at (4, 1)\n"));
  EXPECT_FALSE(check_file(project("examples/absent.tmx"), out));
  EXPECT_THAT(out.str(), HasSubstr("absent.tmx: "));
}

TEST(LibraryGuide, AFolderGivesItsLevelsAndItsErrors) {
  Folder folder;
  folder.write("keep.wend.toml", contents(project("examples/levels/keep.wend.toml")));
  folder.write("ledge.wend.toml", contents(project("examples/broken/ledge.wend.toml")));
  folder.write("torn.wend.toml", "[tiles");
  EXPECT_THAT(levels_that_fail(folder.path()), ElementsAre(HasSubstr("torn.wend.toml"), "ledge"));
}

TEST(LibraryGuide, AWebIsBuiltByHand) {
  const std::vector<Report> reports = reports_on_the_cellar();
  std::vector<std::string> plan;
  plan.reserve(reports[0].plan.events.size());
  for (const Event& event : reports[0].plan.events) plan.push_back(event.text);
  EXPECT_EQ(reports[0].verdict, Verdict::completable);
  EXPECT_THAT(plan, ElementsAre("take key", "cross ledge", "pass door", "reach exit"));
  ASSERT_THAT(reports[0].findings, SizeIs(1));
  EXPECT_EQ(reports[0].findings[0].message,
            "a player can get stuck: after \"cross ledge\" no exit can be reached");

  EXPECT_EQ(reports[1].verdict, Verdict::unknown);
  EXPECT_THAT(reports[1].reasons, ElementsAre("whether a player can get stuck after ledge depends "
                                              "on rope, which may not hold"));
  EXPECT_TRUE(level_passes(reports[2]));
  EXPECT_THAT(reports[2].findings, IsEmpty());
}

}  // namespace
}  // namespace wend::test
