#include "rules/doom/fixture.hpp"
#include <wend/rules/doom/map.hpp>
#include <wend/walk/walk.hpp>

// Maps with Hexen's and ZDoom's specials.
namespace wend::test {
namespace {

using namespace doom;
using Activation = LineAction::Activation;

/// A corridor to an exit switch, through sector 1, which has tag 1 and line 1 on its near edge.
Map corridor_with(Draft::Room middle, int special, const LineAction& action,
                  std::initializer_list<int> things = {}) {
  Draft draft;
  middle.tag = 1;
  draft.room(rect(0, 0, 768, 128), {.ceiling = 256});
  draft.room(rect(256, 0, 448, 128), middle);
  draft.line({768, 128}, {768, 0}, {243});
  const double x = action.activation == Activation::cross ? 160 : 256;
  draft.line({x, 128}, {x, 0}, {special, action.args[0]});
  draft.thing(14, {600, 64});
  draft.thing(1, {48, 64});
  for (const int type : things) draft.thing(type, {100, 64});
  Map map = draft.map();
  map.things.front().id = 7;
  map.dialect = Dialect::hexen;
  map.line_actions = {{.activation = Activation::use}, action};
  return map;
}

/// Whatever passes is also walked.
Report walked_report(Map map) {
  const std::unique_ptr<Level> level = must(make_level(std::move(map)));
  const Web web = level->derive();
  Report report = check(*level, web);
  if (report.verdict == yes) {
    EXPECT_TRUE(must(walk(*level, web, {.straight = true, .plan = &report.plan})).walked());
  }
  return report;
}

constexpr Draft::Room shut_door{.ceiling = 0};
constexpr Draft::Room high_ledge{.floor = 96, .ceiling = 256};

TEST(HexenSpecials, TheCommonOnesOpenTheWay) {
  struct Row {
    Draft::Room middle;
    int special;
    LineAction action;
    Verdict verdict;
  };
  for (const Row& row : std::vector<Row>{
           {shut_door, 0, {}, no},
           {shut_door, 12, {{0, 16, 150}, Activation::use, true}, yes},
           {shut_door, 11, {{1, 16}, Activation::cross}, yes},
           {shut_door, 11, {{1, 16}, Activation::shoot}, yes},
           {shut_door, 11, {{2, 16}, Activation::use}, no},
           {shut_door, 112, {{1, 255}, Activation::use}, no},
           {shut_door, 41, {{1, 8, 64}, Activation::use}, yes},
           {shut_door, 41, {{1, 8, 20}, Activation::use}, no},
           {shut_door, 70, {{7}, Activation::cross, true}, yes},
           {shut_door, 70, {{8}, Activation::cross, true}, no},
           {shut_door, 74, {{2}, Activation::cross}, yes},
           {shut_door, 80, {{1}, Activation::use}, Verdict::unknown},
           {high_ledge, 62, {{1, 32, 105}, Activation::use, true}, yes},
           {high_ledge, 21, {{1, 8}, Activation::use}, yes},
           {high_ledge, 36, {{1, 8, 10}, Activation::use}, yes},
           {high_ledge, 20, {{1, 8, 10}, Activation::use}, no},
           {high_ledge, 20, {{1, 8, 50}, Activation::use}, Verdict::unknown},
       }) {
    EXPECT_EQ(walked_report(corridor_with(row.middle, row.special, row.action)).verdict,
              row.verdict)
        << "special " << row.special << " with " << row.action.args[0] << ", "
        << row.action.args[2];
  }
}

TEST(HexenSpecials, ALockTellsCardsFromSkulls) {
  const auto with = [](int lock, int thing) {
    return walked_report(corridor_with(shut_door, 13, {{0, 16, 0, lock}, Activation::use}, {thing}))
        .verdict;
  };
  EXPECT_EQ(with(2, 5), yes);
  EXPECT_EQ(with(2, 40), no);
  EXPECT_EQ(with(130, 40), yes);
  EXPECT_EQ(with(229, 40), no);
  EXPECT_EQ(with(2, 8030), Verdict::unknown);
  EXPECT_EQ(with(77, 5), Verdict::unknown);
}

TEST(HexenSpecials, AThingOfTheMapsOwnMayBeSolid) {
  Map map = corridor_with({}, 0, {});
  for (const double y : {32, 96}) {
    map.things.insert(map.things.begin(), map.things.back());
    map.things.front().type = 15000;
    map.things.front().at = {500, y};
    EXPECT_EQ(walked_report(map).verdict, y == 32 ? yes : Verdict::unknown);
  }
}

TEST(HexenSpecials, GeometryThatIsNotModelledIsADoubt) {
  Map map = corridor_with({}, 0, {});
  EXPECT_EQ(walked_report(map).verdict, yes);
  map.unmodelled = {"3D floors"};
  EXPECT_THAT(walked_report(map).reasons, ElementsAre(HasSubstr("3D floors")));
  EXPECT_THAT(walked_report(corridor_with({.special = 115}, 0, {})).reasons,
              ElementsAre(HasSubstr("sector 1")));
}

}  // namespace
}  // namespace wend::test
