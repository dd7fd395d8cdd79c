#include "scene/nav/routes/saved_router.hpp"
#include "scene/shapes.hpp"
#include "support/allocations.hpp"
#include <wend/scene/router.hpp>

// What a game does with a router while it runs.
namespace wend::test::routers {
namespace {

using namespace scene;

constexpr double never = std::numeric_limits<double>::infinity();
const Box hall = block({0, -1, 0}, {30, 0, 20});
const Body jumper = {.jump_height = 1.5, .jump_across = 4};

double length_between(const Router& router, Vec3 from, Vec3 to, const RouteFilter& filter = {}) {
  RouteScratch scratch;
  return router.route(from, to, scratch, filter) == RouteStatus::found ? scratch.length() : never;
}

Layout any_hall(Dice& dice, int pillars) {
  Layout layout = {.boxes = {hall}};
  for (int i = 0; i < pillars; ++i)
    layout.boxes.push_back({any_point(dice, {3, 1.5, 3}, {27, 1.5, 17}), {0.5, 1.5, 0.5}});
  return layout;
}

Box any_crate(Dice& dice) {
  return {any_point(dice, {4, 1, 0}, {26, 1, 20}), any_point(dice, {0.1, 1, 0.1}, {1, 1, 5}),
          Rotation::about({0, 1, 0}, dice.real(0, 180))};
}

/// Whether cells of 0.1 that are `margin` clear of the boxes and of the hall's edge join two
/// points.
bool is_joined_by_cells(std::span<const Box> boxes, double margin, Vec3 from, Vec3 to) {
  const std::vector<Outline> outlines(boxes.begin(), boxes.end());
  std::vector<bool> seen(std::size_t{300} * 200);
  std::vector<std::pair<int, int>> open = {{from.x * 10, from.z * 10}};
  while (!open.empty()) {
    const auto [x, z] = open.back();
    open.pop_back();
    const Vec2 at = {x / 10.0, z / 10.0};
    const auto is_near = [&](const Outline& outline) { return -outline.depth(at) < margin; };
    if (std::min({at.x, at.y, 30 - at.x, 20 - at.y}) < margin || seen[z * 300 + x]) continue;
    seen[z * 300 + x] = true;
    if (std::any_of(outlines.begin(), outlines.end(), is_near)) continue;
    if (length(at - Vec2{to.x, to.z}) < 0.1) return true;
    open.insert(open.end(), {{x + 1, z}, {x - 1, z}, {x, z + 1}, {x, z - 1}});
  }
  return false;
}

TEST(SceneRouter, ObstaclesPartWhatTheyPartOnAFineGridAndNoRouteTouchesOne) {
  std::array<int, 2> outcomes = {};
  for_all_seeds(12, [&](Dice& dice, int /*size*/) {
    const Layout layout = any_hall(dice, 6);
    Router router = must(Router::over(layout));
    const Vec3 from = {1.5, 0, dice.real(2, 18)};
    const Vec3 to = {28.5, 0, dice.real(2, 18)};
    const double before = length_between(router, from, to);
    std::vector<Box> boxes(layout.boxes.begin() + 1, layout.boxes.end());
    std::vector<MarkId> marks;
    for (int round = 0; round < 5; ++round) {
      for (int i = 0; i < 4; ++i) {
        const Box crate = any_crate(dice);
        const Outline outline(crate);
        if (std::max(outline.depth({from.x, from.z}), outline.depth({to.x, to.z})) > -1.5) continue;
        marks.push_back(router.add_obstacle(boxes.emplace_back(crate)));
      }
      if (marks.size() > 2) {
        router.remove(marks[1]);
        marks.erase(marks.begin() + 1);
        boxes.erase(boxes.begin() + 7);
      }
      RouteScratch scratch;
      const bool is_found = router.route(from, to, scratch) == RouteStatus::found;
      ++outcomes[is_found ? 1 : 0];
      // Recast's own outline is only right to a cell or two.
      EXPECT_EQ(is_joined_by_cells(boxes, is_found ? 0.3 : 1.35, from, to), is_found);
      for (const bool rehearsed : {false, true}) {
        if (rehearsed && is_found) {
          ASSERT_EQ(router.rehearse(from, to, scratch), RouteStatus::found);
        }
        const std::span<const Vec3> points = scratch.points();
        for (std::size_t i = 1; i < points.size(); ++i) {
          for (const Box& crate : std::span(boxes).subspan(6))
            EXPECT_FALSE(Outline(crate).crossing({points[i - 1].x, points[i - 1].z},
                                                 {points[i].x, points[i].z}, 0.59));
        }
      }
    }
    for (const MarkId mark : marks) router.remove(mark);
    EXPECT_EQ(length_between(router, from, to), before);
  });
  EXPECT_GT(outcomes[0], 3);
  EXPECT_GT(outcomes[1], 20);
}

TEST(SceneRouter, AnObstacleBlocksItsOwnStoreyAndTheJumpsThroughIt) {
  Router decks = must(Router::over({.boxes = {hall, block({0, 4, 0}, {30, 5, 20})}}));
  const Router untouched = decks;
  decks.add_obstacle(block({14, 0, -1}, {15, 2, 21}));
  EXPECT_EQ(length_between(decks, {2, 0, 9}, {28, 0, 9}), never);
  EXPECT_NEAR(length_between(decks, {2, 5, 9}, {28, 5, 9}), 26, 1e-9);
  EXPECT_NEAR(length_between(untouched, {2, 0, 9}, {28, 0, 9}), 26, 1e-9);
  RouteScratch scratch;
  EXPECT_EQ(decks.route({14.5, 0, 9}, {28, 0, 9}, scratch), RouteStatus::start_blocked);

  Router banks = must(Router::over(
      {.boxes = {block({0, -1, 0}, {10, 0, 6}), block({13, -1, 0}, {20, 0, 6})}}, jumper));
  ASSERT_EQ(banks.route({2, 0, 3}, {18, 0, 3}, scratch), RouteStatus::found);
  std::size_t jumps = 0;
  for (std::size_t i = 0; i < scratch.points().size(); ++i)
    jumps += scratch.is_jumped_to(i) ? 1 : 0;
  EXPECT_EQ(jumps, 1);
  EXPECT_EQ(length_between(banks, {2, 0, 3}, {18, 0, 3}, {.jumps = false}), never);
  const MarkId net = banks.add_obstacle(block({11.4, 0, -2}, {11.6, 5, 8}));
  EXPECT_EQ(length_between(banks, {2, 0, 3}, {18, 0, 3}), never);
  banks.remove(net);
  EXPECT_LT(length_between(banks, {18, 0, 3}, {2, 0, 3}), 18);
}

TEST(SceneRouter, AJumpIsAShortCutWhereTheWalkIsLong) {
  const Layout bend = {.boxes = {block({0, -1, 0}, {40, 0, 4}), block({0, -1, 7}, {40, 0, 11}),
                                 block({36, -1, 4}, {40, 0, 7})}};
  EXPECT_GT(length_between(must(Router::over(bend)), {2, 0, 2}, {2, 0, 9}), 60);
  EXPECT_LT(length_between(must(Router::over(bend, jumper)), {2, 0, 2}, {2, 0, 9}), 12);
}

TEST(SceneRouter, AnAreaCostsWhatTheFilterSays) {
  Router router = must(Router::over({.boxes = {hall}}));
  const AreaId mud(2);
  router.add_area(block({10, 0, -1}, {20, 0, 15}), mud);
  const auto at_cost = [&](double cost, Vec3 to = {28, 0, 5}) {
    const std::array costs = {1.0, 1.0, cost};
    return length_between(router, {2, 0, 5}, to, {.costs = costs});
  };
  const double around = 10 + 2 * length(Vec2{8, 10});
  EXPECT_NEAR(at_cost(1), 26, 1e-9);
  EXPECT_LT(at_cost(1.1), 28);
  EXPECT_NEAR(at_cost(5), around, 0.01);
  EXPECT_NEAR(at_cost(never), around, 0.01);
  EXPECT_EQ(at_cost(never, {15, 0, 5}), never);
  const std::array costs = {1.0, 1.0, never};
  EXPECT_NEAR(router.nearest({11, 0, 5}, 3, {.costs = costs}).value_or(Vec3{}).x, 10, 0.01);

  RouteScratch scratch;
  const auto again = [&] {
    router.route({2, 0, 5}, {28, 0, 5}, scratch, {.costs = costs});
    static_cast<void>(router.nearest({11, 0, 5}, 3));
  };
  again();
  EXPECT_EQ(allocations_in(again), 0);
}

TEST(SceneRouter, TheNearestPointIsOnTheGroundAndNoneIsNearer) {
  for_all_seeds(6, [&](Dice& dice, int /*size*/) {
    Router router = must(Router::over(any_hall(dice, 8)));
    router.add_obstacle(any_crate(dice));
    std::vector<Vec3> known;
    for (int i = 0; i < 60; ++i) {
      const Vec3 at = any_point(dice, {-5, -2, -5}, {35, 3, 25});
      const Vec3 found = router.nearest(at, 50).value_or(Vec3{0, 99, 0});
      EXPECT_NEAR(found.y, 0, 1e-9);
      EXPECT_EQ(length_between(router, found, found), 0);
      for (const Vec3 other : known) EXPECT_LE(length(found - at), length(other - at) + 0.15);
      EXPECT_FALSE(router.nearest(at, length(found - at) - 0.01));
      known.push_back(found);
    }
  });
}

TEST(SceneRouter, ARouteIsStraightWhereTheLineIsClear) {
  int clear = 0;
  for_all_seeds(8, [&](Dice& dice, int /*size*/) {
    const Layout layout = any_hall(dice, 8);
    const Router router = must(Router::over(layout));
    RouteScratch scratch;
    for (int i = 0; i < 40; ++i) {
      const Vec3 from = any_point(dice, {2, 0, 2}, {28, 0, 18});
      const Vec3 to = any_point(dice, {2, 0, 2}, {28, 0, 18});
      const auto is_met = [&](const Box& box) {
        const Outline outline(box);
        return outline.depth({from.x, from.z}) > -1.6 ||
               outline.crossing({from.x, from.z}, {to.x, to.z}, 1.6);
      };
      if (std::any_of(layout.boxes.begin() + 1, layout.boxes.end(), is_met)) continue;
      ++clear;
      router.route(from, to, scratch);
      EXPECT_THAT(scratch.points(), SizeIs(2));
      router.rehearse(from, to, scratch);
      EXPECT_THAT(scratch.points(), SizeIs(2));
    }
  });
  EXPECT_GT(clear, 30);
}

TEST(SceneRouter, OpenFloorHasNoSeamThatARouteStepsOutOf) {
  for_all_seeds(8, [&](Dice& dice, int /*size*/) {
    const Layout layout = any_hall(dice, 8);
    const Router router = must(Router::over(layout));
    const std::vector<Outline> pillars(layout.boxes.begin() + 1, layout.boxes.end());
    for (int row = 0; row < 80; ++row) {
      for (int column = 0; column < 130; ++column) {
        const Vec3 at = {2 + 0.2 * column, 0, 2 + 0.2 * row};
        const auto is_near = [&](const Outline& one) { return one.depth({at.x, at.z}) > -1.6; };
        if (std::any_of(pillars.begin(), pillars.end(), is_near)) continue;
        ASSERT_NEAR(length_between(router, at, at + Vec3{0.1, 0, 0}), 0.1, 1e-9);
      }
    }
  });
}

Router with_a_bit_of_everything() {
  Layout layout = {triangles_of({block({0, -1, 0}, {10, 0, 6})}),
                   {block({13, -1, 0}, {20, 0, 6}), block({20, -1, 0}, {24, 5, 6}),
                    block({30, -1, 0}, {34, 0, 6})}};
  layout.ladders = {{{19.9, 2.5, 3}, {0.1, 2.5, 0.5}}};
  layout.doors = {{block({5, 0, 0}, {5.2, 3, 6}), {0, 3, 0}}};
  layout.send_backs = {{{{32, 0, 4}, {0.5, 0.1, 0.5}}, {2, 0, 2}, 0, true}};
  layout.links = {{{22, 5, 3}, {32, 0, 1.5}}};
  Router router = must(Router::over(layout, jumper));
  const MarkId gone = router.add_obstacle(block({15, 0, 0}, {16, 1, 6}));
  router.add_area(block({2, 0, 0}, {3, 0, 4}), AreaId(1));
  router.remove(gone);
  return router;
}

TEST(SavedRouter, GivesTheSameRoutesAndBytes) {
  const Router router = with_a_bit_of_everything();
  const std::string bytes = router.save();
  Router loaded = must(Router::load(bytes));
  EXPECT_EQ(loaded.save(), bytes);
  const std::array costs = {1.0, 9.0};
  const std::array<Vec3, 4> spots = {{{1, 0, 1}, {18, 0, 2}, {22, 5, 2}, {31, 0, 1}}};
  for (const Vec3 from : spots) {
    for (const Vec3 to : spots) {
      const double length = length_between(router, from, to, {.costs = costs});
      EXPECT_LT(length, never);
      EXPECT_NEAR(length_between(loaded, from, to, {.costs = costs}), length, 1e-9);
      RouteScratch scratch;
      EXPECT_EQ(loaded.rehearse(from, to, scratch), RouteStatus::found);
    }
  }
  loaded.remove(MarkId(1));
  EXPECT_EQ(length_between(loaded.surveyed(), spots[3], spots[0], {.warps = false}), never);
}

TEST(SavedRouter, OneThatAnEarlierBuildStoredOpens) {
  const Router router =
      must(Router::load(contents(project("tests/promises/1.1/files/hall.router"))));
  EXPECT_NEAR(length_between(router, {2, 0, 18}, {28, 0, 18}), 26, 1e-9);
  // It was stored with a crate across this line.
  EXPECT_THAT(length_between(router, {2, 0, 5}, {28, 0, 5}),
              AllOf(testing::Gt(26.2), testing::Lt(30)));
}

TEST(SavedRouter, IsRefusedIfItIsDamagedCutShortOrFromALaterVersion) {
  const std::string bytes = with_a_bit_of_everything().save();
  for (std::size_t at = 0; at < bytes.size(); at += 1 + at / 50) {
    EXPECT_FALSE(Router::load(std::string_view(bytes).substr(0, at)));
    std::string damaged = bytes;
    damaged[at] = static_cast<char>(damaged[at] ^ 1 << at % 8);
    EXPECT_FALSE(Router::load(damaged)) << at;
  }
  std::string later = bytes;
  later[8] = 2;
  EXPECT_THAT(Router::load(later).error().message, HasSubstr("version 2"));
}

TEST(SavedRouter, DamageThatTheChecksumMissesDoesNoHarm) {
  const std::string bytes = with_a_bit_of_everything().save();
  std::array<int, 2> outcomes = {};
  for_all_seeds(300, [&](Dice& dice, int /*size*/) {
    std::string forged = bytes.substr(0, bytes.size() - 8);
    forged[12 + dice.below(static_cast<int>(forged.size()) - 12)] =
        static_cast<char>(dice.below(256));
    const std::uint64_t checksum = checksum_of(forged);
    forged.append(reinterpret_cast<const char*>(&checksum), sizeof checksum);
    const Result<Router> router = Router::load(forged);
    ++outcomes[router ? 1 : 0];
    if (router) length_between(*router, {1, 0, 1}, {31, 0, 1});
  });
  EXPECT_GT(std::min(outcomes[0], outcomes[1]), 20);
}

}  // namespace
}  // namespace wend::test::routers
