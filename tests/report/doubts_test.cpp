#include <nlohmann/json.hpp>

#include "cli/program.hpp"
#include "report/baseline.hpp"
#include <wend/formats/open.hpp>

// How an `unknown` is entry_text. The reports are made by hand, so that no kind of space decides
// them.
namespace wend::test {
namespace {

using nlohmann::json;

class Doubted : public testing::Test {
 public:
  /// With the named things in doubt.
  [[nodiscard]] std::vector<report::Checked> checked(
      std::initializer_list<std::string> names) const {
    report::Checked one{level.get(), level->derive()};
    one.report.softlock_search = SoftlockSearch::complete;
    one.report.remedies = {{"if it never opens", "[[wall]]\nname = \"gate\"\n"},
                           {"if it is in another game", "elsewhere = [\"b\"]\n"}};
    for (const std::string& name : names) {
      for (std::size_t i = 0; i < one.web.things().size(); ++i) {
        if (one.web.things()[i].subject != name) continue;
        one.report.doubted.emplace_back(i);
        one.report.reasons.push_back(one.web.things()[i].label + " has no role");
      }
    }
    return {one};
  }

  Folder folder;
  Inside inside{folder.path()};
  std::string file = level_file(
      folder, "a", "S.g.hE",
      "[legend]\ng = {class = 'item', name = 'gate'}\nh = {class = 'item', name = 'crate'}");
  std::unique_ptr<Level> level = must(formats::open_one("a.wend.toml"));
};

TEST_F(Doubted, EveryFormatHasItsPlaceAndTheLinesThatSettleIt) {
  const std::vector<report::Checked> levels = checked({"gate", "crate"});
  EXPECT_THAT(report::check_text(levels, {}, {}, report::Colour::off), HasSubstr(R"(
  in doubt: a.wend.toml:3:3: item gate at (2, 0)
  in doubt: a.wend.toml:3:5: item crate at (4, 0)
  if it never opens, add to wend.toml:
      [[wall]]
      name = "gate"
  if it is in another game, add to wend.toml, above its first table:
      elsewhere = ["b"]
)"));
  const json remedy = {{"when", "if it never opens"}, {"lines", "[[wall]]\nname = \"gate\"\n"}};
  const json entry_text = json::parse(report::check_json(levels, {}, {}))["levels"][0];
  EXPECT_EQ(entry_text["remedies"].at(0), remedy);
  EXPECT_EQ(entry_text["doubted"].at(1), json::parse(R"({"label": "item crate", "subject": "crate",
      "at": [4, 0], "map": "a", "file": "a.wend.toml", "line": 3, "column": 5})"));

  const json result =
      json::parse(report::check_sarif(levels, {}, {}, "1"))["runs"][0]["results"][0];
  EXPECT_EQ(result["locations"][0]["physicalLocation"]["region"]["startColumn"], 3);
  EXPECT_EQ(result["relatedLocations"].at(1)["physicalLocation"]["region"]["startColumn"], 5);
  EXPECT_EQ(result["properties"]["remedies"].at(0), remedy);
  EXPECT_THAT(report::check_github(levels, {}, {}),
              AllOf(testing::StartsWith("::warning file=a.wend.toml,line=3,col=3,title=unknown::"),
                    HasSubstr("%0A      [[wall]]%0A      name = \"gate\"%0A")));
  EXPECT_THAT(report::svg(levels[0]),
              AllOf(HasSubstr("in doubt: item gate"), HasSubstr("[[wall]]")));
}

TEST_F(Doubted, ABaselineExcusesOnlyTheThingsThatItHas) {
  ASSERT_EQ(must(report::Baseline::write("known.json", checked({"gate"}), {})), 1U);
  const auto is_excused = [&](std::initializer_list<std::string> names) {
    report::Checked now = checked(names)[0];
    must(report::Baseline::read("known.json")).apply(now);
    return now.verdict_known;
  };
  EXPECT_TRUE(is_excused({"gate"}));
  EXPECT_FALSE(is_excused({"crate"}));
  EXPECT_FALSE(is_excused({"gate", "crate"}));
}

TEST_F(Doubted, ABaselinesWarningDoesNotExcuseAnError) {
  const auto with = [&](Severity severity) {
    std::vector<report::Checked> levels = checked({"gate"});
    const Thing& gate = levels[0].web[levels[0].report.doubted[0]];
    levels[0].report.findings = {{"missing-map", severity, "leads nowhere", gate}};
    return levels;
  };
  for (const Severity then : {Severity::warning, Severity::error}) {
    must(report::Baseline::write("known.json", with(then), {}));
    for (const Severity today : {Severity::warning, Severity::error}) {
      report::Checked now = with(today)[0];
      must(report::Baseline::read("known.json")).apply(now);
      EXPECT_EQ(now.report.findings.empty(), today <= then);
    }
  }
}

}  // namespace
}  // namespace wend::test
