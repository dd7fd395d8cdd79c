#include <array>
#include <map>

#include "grid/plain_routes.hpp"
#include "support/allocations.hpp"
#include <wend/grid/router.hpp>

namespace wend::test {
namespace {

using namespace grid;

/// The terrain as a body of that size finds it, with the doors as they stand or all open.
Terrain as_found(const Terrain& given, const RouterOptions& options, bool open_all) {
  Terrain shut = given;
  for (const Door& door : options.doors) {
    for (const Square cell : door.cells) {
      if (!door.open && !open_all) shut.set(cell, Terrain::solid);
    }
  }
  Terrain found = given;
  for (int i = 0; i < given.width() * given.height(); ++i) {
    const Square cell{i % given.width(), i / given.width()};
    std::set<std::uint8_t> under;
    for (int n = 0; n < options.body * options.body; ++n)
      under.insert(shut.cost(cell + Square{n % options.body, n / options.body}));
    found.set(cell, under.contains(Terrain::solid) ? Terrain::solid : *under.rbegin());
  }
  return found;
}

void expect_route(const Terrain& terrain, Movement movement, const RouteScratch& scratch,
                  Square from, Square to, double cost) {
  ASSERT_NEAR(scratch.cost(), cost, 1e-5);
  ASSERT_NEAR(cost_along(terrain, movement, scratch.points()), cost, 1e-6);
  ASSERT_TRUE(scratch.points().front() == from && scratch.points().back() == to);
}

void compare_with_dijkstra(const Router& router, const RouterOptions& options, Dice& dice,
                           RouteScratch& scratch) {
  const Terrain terrain = as_found(router.terrain(), options, false);
  const Terrain open = as_found(router.terrain(), options, true);
  const Square from = any_cell(dice, terrain);
  const std::vector<double> best = costs_from(terrain, options.movement, from);
  const std::vector<double> best_if_open =
      options.doors.empty() ? best : costs_from(open, options.movement, from);
  for (int query = 0; query < 10; ++query) {
    const Square to = any_cell(dice, terrain);
    const int at = to.y * terrain.width() + to.x;
    const RouteStatus expected = !open.is_open(from)            ? RouteStatus::start_blocked
                                 : !open.is_open(to)            ? RouteStatus::goal_blocked
                                 : best[at] != no_route         ? RouteStatus::found
                                 : best_if_open[at] != no_route ? RouteStatus::shut
                                                                : RouteStatus::no_way;
    ASSERT_EQ(router.connected(from, to, scratch), expected == RouteStatus::found);
    ASSERT_EQ(router.route(from, to, scratch), expected);
    ASSERT_EQ(scratch.points().empty(), expected != RouteStatus::found);
    if (expected == RouteStatus::found)
      expect_route(terrain, options.movement, scratch, from, to, best[at]);
  }
  if (!terrain.is_open(from)) return;
  const Square target = any_cell(dice, terrain) + Square{dice.between(-2, 2), dice.between(-2, 2)};
  std::tuple<int, double, int> nearest(1 << 30, 0, 0);
  for (int i = 0; i < std::ssize(best); ++i) {
    const Square gap = Square{i % terrain.width(), i / terrain.width()} - target;
    if (best[i] != no_route)
      nearest = std::min(nearest, {gap.x * gap.x + gap.y * gap.y, std::round(best[i] * 1e6), i});
  }
  const int end = std::get<2>(nearest);
  ASSERT_EQ(router.nearest(from, target, scratch),
            std::get<0>(nearest) == 0 ? RouteStatus::found : RouteStatus::nearest);
  expect_route(terrain, options.movement, scratch, from,
               {end % terrain.width(), end / terrain.width()}, best[end]);
}

TEST(Router, EveryTierEqualsDijkstraWithEditsAndDoorsBetweenQueries) {
  RouteScratch scratch;
  std::map<Tier, int> tiers;
  for_all_seeds(1500, [&](Dice& dice, int size) {
    const int dearest = dice.percent(60) ? 1 : dice.percent(50) ? 4 : 255;
    Terrain terrain = random_terrain(dice, size, dearest);
    const bool scaled = dearest == 1 && dice.percent(20);
    for (int i = 0; scaled && i < std::ssize(terrain.costs()); ++i) {
      terrain.set({i % terrain.width(), i / terrain.width()}, terrain.costs()[i] == 0 ? 0 : 3);
    }
    RouterOptions options{.body = dice.percent(15) ? 2 : 1};
    if (dice.percent(30))
      options.movement = {static_cast<Moves>(dice.below(2)), static_cast<Corners>(dice.below(3))};
    options.doors.resize(dice.percent(40) ? dice.between(1, 8) : 0);
    for (Door& door : options.doors) {
      door.open = dice.percent(50);
      const Square along = dice.percent(50) ? Square{1, 0} : Square{0, 1};
      for (Square cell = any_cell(dice, terrain); terrain.contains(cell) && dice.percent(85);
           cell = cell + along)
        door.cells.push_back(cell);
    }
    Router router = must(Router::over(terrain, options));
    for (int round = 0; round < 4; ++round) {
      if (dice.percent(45)) router.prepare({dice.percent(70) ? Tier::labels : Tier::landmarks});
      for (std::size_t door = 0; door < options.doors.size(); ++door) {
        if (dice.percent(40)) router.set_open(DoorId(door), options.doors[door].open ^= true);
      }
      ++tiers[router.tier()];
      compare_with_dijkstra(router, options, dice, scratch);
      const bool only_closes = dice.percent(50);
      for (int edit = dice.below(4); edit > 0; --edit) {
        router.set(any_cell(dice, terrain),
                   static_cast<std::uint8_t>(only_closes ? 0 : dice.below(dearest + 1)));
      }
    }
  });
  for (const Tier tier : {Tier::steps, Tier::jumps, Tier::landmarks, Tier::labels})
    EXPECT_GT(tiers[tier], 300);
}

Terrain drawn(const std::vector<std::string>& rows) {
  Terrain terrain =
      must(Terrain::filled(static_cast<int>(rows[0].size()), static_cast<int>(rows.size())));
  for (int y = 0; y < terrain.height(); ++y) {
    for (int x = 0; x < terrain.width(); ++x)
      terrain.set({x, y}, rows[y][x] == '#' ? 0 : rows[y][x] == '.' ? 1 : 9);
  }
  return terrain;
}

TEST(Router, LabelsAreExactInEveryPartOfAMapOfSmallRooms) {
  for_all_seeds(400, [](Dice& dice, int /*size*/) {
    Terrain terrain = must(Terrain::filled(7, 19));
    for (int n = 0; n < 70; ++n) terrain.set(any_cell(dice, terrain), Terrain::solid);
    Router router = must(Router::over(terrain));
    ASSERT_EQ(router.prepare(), Tier::labels);
    RouteScratch scratch;
    const Square from = any_cell(dice, terrain);
    const std::vector<double> best = costs_from(terrain, {}, from);
    for (int i = 0; i < std::ssize(best); ++i) {
      const bool found = router.route(from, {i % 7, i / 7}, scratch) == RouteStatus::found;
      ASSERT_NEAR(found ? scratch.cost() : no_route, best[i], 1e-5);
    }
  });
}

TEST(Router, NearestStopsShortOfAWall) {
  RouteScratch scratch;
  const Router row = must(Router::over(drawn({"...#"})));
  EXPECT_EQ(row.route({0, 0}, {3, 0}, scratch), RouteStatus::goal_blocked);
  EXPECT_EQ(row.nearest({0, 0}, {3, 0}, scratch), RouteStatus::nearest);
  EXPECT_EQ(scratch.points().back(), (Square{2, 0}));
  EXPECT_EQ(row.nearest({2, 0}, {INT32_MIN, INT32_MIN}, scratch), RouteStatus::nearest);
  EXPECT_EQ(scratch.points().back(), (Square{0, 0}));
  EXPECT_EQ(row.nearest({3, 0}, {0, 0}, scratch), RouteStatus::start_blocked);
  EXPECT_EQ(row.route_all(std::array{Query{{3, 0}, {0, 0}}}).at(0).status,
            RouteStatus::start_blocked);
  EXPECT_EQ(must(Router::over(drawn({".....", ".....", "..#..", ".....", "....."})))
                .nearest({0, 2}, {2, 2}, scratch),
            RouteStatus::nearest);
  EXPECT_EQ(scratch.points().back(), (Square{1, 2}));
}

Terrain cave(int side, int dearest = 1) {
  Dice dice(5);
  Terrain terrain = must(Terrain::filled(side, side));
  for (int n = side * side / 25; n > 0; --n)
    terrain.set(any_cell(dice, terrain),
                static_cast<std::uint8_t>(dice.below(dearest) == 0 ? 0 : dearest));
  return terrain;
}

std::vector<Query> queries_on(const Terrain& terrain, int count) {
  Dice dice(6);
  std::vector<Query> queries(count);
  for (Query& query : queries) query = {any_cell(dice, terrain), any_cell(dice, terrain)};
  return queries;
}

TEST(Router, PreparationFallsBackWhenItsBudgetIsSpent) {
  Router router = must(Router::over(cave(96)));
  const std::size_t bare = router.bytes();
  EXPECT_EQ(router.prepare({.seconds = 0}), Tier::jumps);
  EXPECT_EQ(router.prepare({.bytes = 50'000}), Tier::jumps);
  EXPECT_EQ(router.bytes(), bare);
  EXPECT_EQ(router.prepare(), Tier::labels);
  const std::size_t labels = router.bytes() - bare;
  router.set({0, 0}, 0);
  EXPECT_EQ(router.tier(), Tier::jumps);
  EXPECT_EQ(must(Router::over(cave(96))).prepare({.bytes = labels}), Tier::labels);
  EXPECT_LT(must(Router::over(cave(96))).prepare({.bytes = labels - 1}), Tier::labels);
  EXPECT_EQ(must(Router::over(cave(96, 3))).prepare(), Tier::landmarks);
}

TEST(Router, RoutesTooLongForLabelsFallBackAndStayExact) {
  Terrain snake = must(Terrain::filled(400, 301));
  for (int y = 1; y < 301; y += 2) {
    for (int x = 0; x < 399; ++x) snake.set({y % 4 == 1 ? x : x + 1, y}, Terrain::solid);
  }
  Router router = must(Router::over(snake));
  EXPECT_EQ(router.prepare(), Tier::landmarks);
  RouteScratch scratch;
  ASSERT_EQ(router.route({0, 0}, {399, 300}, scratch), RouteStatus::found);
  EXPECT_EQ(scratch.cost(), 151 * 399 + 300);
}

TEST(Router, ABatchGivesTheSameAnswersOnAnyNumberOfThreads) {
  // Only one cell is cheap, so the plain estimate is poor.
  Terrain terrain = cave(40);
  for (int i = 1; i < 1600; ++i) terrain.set({i % 40, i / 40}, terrain.costs()[i] == 0 ? 0 : 9);
  Router router = must(Router::over(terrain));
  // More than one scratch can number before it has to clear itself.
  const std::vector<Query> queries = queries_on(router.terrain(), 5000);
  EXPECT_EQ(router.prepare_for(std::span(queries).first(10)), Tier::steps);
  EXPECT_EQ(router.prepare_for(queries), Tier::landmarks);
  const std::vector<Answer> alone = router.route_all(queries, 1);
  const std::vector<Answer> together = router.route_all(queries, 4);
  for (std::size_t i = 0; i < queries.size(); ++i) {
    ASSERT_TRUE(alone[i].status == together[i].status && alone[i].cost == together[i].cost &&
                alone[i].points == together[i].points);
  }
}

TEST(Router, WarmQueriesAllocateNothing) {
  for (const int variant : {0, 1, 2, 3, 4}) {
    Router router =
        must(Router::over(cave(64, variant < 2 ? 3 : 1),
                          {.doors = std::vector<Door>(variant == 3 ? 1 : 0, {{{5, 5}, {5, 6}}})}));
    if (variant != 0 && variant != 2) router.prepare();
    const std::vector<Query> queries = queries_on(router.terrain(), 50);
    RouteScratch scratch;
    std::vector<Square> waypoints;
    int found = 0;
    const auto ask = [&] {
      for (const Query& query : queries) {
        if (variant == 3) router.set_open(DoorId(0), query.from.x % 2 == 0);
        found += router.connected(query.from, query.to, scratch) &&
                         router.route(query.from, query.to, scratch) == RouteStatus::found
                     ? 1
                     : 0;
        router.smooth(scratch.points(), 0.4, waypoints);
        static_cast<void>(router.nearest(query.from, {-3, query.to.y}, scratch));
      }
    };
    EXPECT_GT(allocations_in(ask), 0U);
    EXPECT_EQ(allocations_in(ask), 0U) << variant;
    EXPECT_GT(found, 50);
  }
}

TEST(Router, SmoothingCutsCornersButNotThroughDearerGround) {
  const auto smoothed = [](const Terrain& terrain) {
    const Router router = must(Router::over(terrain));
    RouteScratch scratch;
    std::vector<Square> waypoints;
    EXPECT_EQ(router.route({0, 0}, {6, 2}, scratch), RouteStatus::found);
    router.smooth(scratch.points(), 0.3, waypoints);
    return waypoints;
  };
  EXPECT_THAT(smoothed(drawn({".......", ".......", "......."})),
              ElementsAre(Square{0, 0}, Square{6, 2}));
  EXPECT_THAT(smoothed(drawn({".......", "...~...", "......."})), SizeIs(3));
}

TEST(Router, SmoothedRoutesKeepTheirClearance) {
  std::size_t dropped = 0;
  for_all_seeds(300, [&](Dice& dice, int size) {
    const Router router = must(Router::over(random_terrain(dice, size, 1)));
    const Terrain& terrain = router.terrain();
    RouteScratch scratch;
    if (router.route(any_cell(dice, terrain), any_cell(dice, terrain), scratch) !=
        RouteStatus::found)
      return;
    const double clearance = dice.real(0.01, 0.5);
    std::vector<Square> waypoints;
    router.smooth(scratch.points(), clearance, waypoints);
    ASSERT_TRUE(waypoints.front() == scratch.points().front() &&
                waypoints.back() == scratch.points().back());
    dropped += scratch.points().size() - waypoints.size();
    for (std::size_t i = 1; i < waypoints.size(); ++i) {
      for (int t = 0; t <= 400; ++t) {
        const double x = waypoints[i - 1].x + (waypoints[i].x - waypoints[i - 1].x) * t / 400.0;
        const double y = waypoints[i - 1].y + (waypoints[i].y - waypoints[i - 1].y) * t / 400.0;
        for (int n = 0; n < 9; ++n) {
          const Square cell{static_cast<int>(std::lround(x)) + n % 3 - 1,
                            static_cast<int>(std::lround(y)) + n / 3 - 1};
          const double gap = std::hypot(std::max(std::abs(x - cell.x) - 0.5, 0.0),
                                        std::max(std::abs(y - cell.y) - 0.5, 0.0));
          ASSERT_TRUE(terrain.is_open(cell) || gap > clearance - 1e-9);
        }
      }
    }
  });
  EXPECT_GT(dropped, 100U);
}

TEST(Router, NamesTheEndThatIsBlocked) {
  Terrain terrain = must(Terrain::filled(3, 1));
  terrain.set({2, 0}, Terrain::solid);
  const Router router = must(Router::over(terrain));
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
