#include "grid/plain_routes.hpp"
#include <wend/grid/router.hpp>

namespace wend::test {
namespace {

using namespace grid;

TEST(Router, EqualsDijkstraWithEditsBetweenQueries) {
  RouteScratch scratch;
  for_all_seeds(1000, [&](Dice& dice, int size) {
    const int dearest = dice.percent(60) ? 1 : dice.percent(50) ? 4 : 255;
    const Movement movement = dice.percent(60) ? Movement{}
                                               : Movement{static_cast<Moves>(dice.below(2)),
                                                          static_cast<Corners>(dice.below(3))};
    Router router(random_terrain(dice, size, dearest), movement);
    const Terrain& terrain = router.terrain();
    for (int round = 0; round < 3; ++round) {
      const Square from = any_cell(dice, terrain);
      const std::vector<double> best = costs_from(terrain, movement, from);
      for (int query = 0; query < 8 && terrain.is_open(from); ++query) {
        const Square to = any_cell(dice, terrain);
        const double expected = best[to.y * terrain.width() + to.x];
        const RouteStatus status = router.route(from, to, scratch);
        if (expected == no_route) {
          ASSERT_EQ(status, terrain.is_open(to) ? RouteStatus::no_way : RouteStatus::goal_blocked);
          ASSERT_TRUE(scratch.points().empty());
          continue;
        }
        ASSERT_EQ(status, RouteStatus::found);
        ASSERT_NEAR(scratch.cost(), expected, 1e-5);
        ASSERT_NEAR(cost_along(terrain, movement, scratch.points()), expected, 1e-6);
        ASSERT_TRUE(scratch.points().front() == from && scratch.points().back() == to);
      }
      for (int edit = 0; edit < 6; ++edit) {
        router.set(any_cell(dice, terrain), static_cast<std::uint8_t>(dice.below(dearest + 1)));
      }
    }
  });
}

TEST(Router, NamesTheEndThatIsBlocked) {
  Terrain terrain = must(Terrain::filled(3, 1));
  terrain.set({2, 0}, Terrain::solid);
  const Router router(terrain);
  RouteScratch scratch;
  EXPECT_EQ(router.route({2, 0}, {2, 0}, scratch), RouteStatus::start_blocked);
  EXPECT_EQ(router.route({-1, 0}, {0, 0}, scratch), RouteStatus::start_blocked);
  EXPECT_EQ(router.route({0, 0}, {2, 0}, scratch), RouteStatus::goal_blocked);
}

TEST(Terrain, RefusesImpossibleSizes) {
  EXPECT_THAT(refusal(Terrain::filled(-1, 4)), HasSubstr("negative"));
  EXPECT_THAT(refusal(Terrain::filled(4097, 4096)), HasSubstr("over the limit"));
  EXPECT_EQ(refusal(Terrain::filled(0, 0)), "");
}

}  // namespace
}  // namespace wend::test
