#include <limits>
#include <queue>

#include "sectors/triangle_map.hpp"

namespace wend::test {
namespace {

using namespace sectors;

RouteStatus along_corridor(const std::vector<Heights>& rooms, double width = 128,
                           const Body& body = {}) {
  const World world = must(World::of(corridor(rooms, width)));
  const Vec2 goal{128.0 * static_cast<double>(rooms.size()) - 64, width / 2};
  RouteScratch scratch;
  const RouteStatus status =
      must(Router::over(world, body)).route({64, width / 2}, goal, world.heights(), scratch);
  EXPECT_EQ(scratch.points().size(), status == RouteStatus::found ? 2U : 0U);
  return status;
}

TEST(SectorRoute, KeepsToEachLimitOfTheBody) {
  EXPECT_EQ(along_corridor({{0, 128}, {24, 128}}), RouteStatus::found);
  EXPECT_EQ(along_corridor({{0, 128}, {25, 128}}), RouteStatus::no_way);
  EXPECT_EQ(along_corridor({{0, 128}, {0, 56}, {0, 128}}), RouteStatus::found);
  EXPECT_EQ(along_corridor({{0, 128}, {0, 55}, {0, 128}}), RouteStatus::no_way);
  EXPECT_EQ(along_corridor({{0, 128}, {0, 55}}), RouteStatus::goal_blocked);
  EXPECT_EQ(along_corridor({{0, 128}, {0, 128}}, 33), RouteStatus::found);
  EXPECT_EQ(along_corridor({{0, 128}, {0, 128}}, 31), RouteStatus::start_blocked);
  EXPECT_EQ(along_corridor({{0, 128}, {-500, 128}}), RouteStatus::found);
  EXPECT_EQ(along_corridor({{0, 128}, {-500, 128}}, 128, {.may_drop = false}), RouteStatus::no_way);
  EXPECT_EQ(along_corridor({{0, 128}, {-500, 55}}), RouteStatus::no_way);
}

TEST(SectorRoute, SpansAPitThatIsNarrowerThanTheBody) {
  const std::vector<Heights> rooms = {{0, 128}, {0, 128}, {-100, 128}, {0, 128}, {0, 128}};
  for (const auto& [radius, expected] :
       {std::pair(64.5, RouteStatus::found), std::pair(63.5, RouteStatus::no_way)}) {
    const World world = must(World::of(corridor(rooms, 256)));
    RouteScratch scratch;
    EXPECT_EQ(
        must(Router::over(world, {radius})).route({100, 128}, {540, 128}, world.heights(), scratch),
        expected);
  }
}

TEST(SectorRoute, PassesBetweenBodies33ApartButNot31) {
  const World world = must(World::of(corridor({{0, 128}, {0, 128}})));
  for (const double gap : {33, 31}) {
    Crowd crowd(world.blocks().grid());
    crowd.put(BodyId(0), {{128, 20}, 20});
    crowd.put(BodyId(1), {{128, 70 + gap}, 30});
    RouteScratch scratch;
    const RouteStatus status = must(Router::over(world, {}, {&crowd}))
                                   .route({16, 16}, {240, 16}, world.heights(), scratch);
    EXPECT_EQ(status, gap > 32 ? RouteStatus::found : RouteStatus::no_way);
    if (gap < 32) continue;
    EXPECT_THAT(scratch.points(), SizeIs(4));
    EXPECT_NEAR(scratch.length(), 72 + 2 * std::hypot(76, 40), 0.5);
    EXPECT_EQ(refusal_along(world, {}, scratch.points(), world.heights(), {&crowd}), std::nullopt);
  }
}

TEST(SectorRoute, TellsWhatCouldMoveFromWhatCannot) {
  const World world =
      must(World::of(corridor({{0, 256}, {0, 0}, {0, 256}, {100, 256}, {100, 256}, {200, 256}})));
  const std::vector<Travel> travel = {{0, 0, 256},   {0, 0, 100},     {0, 0, 256},
                                      {0, 100, 256}, {100, 100, 256}, {200, 200, 256}};
  const Router router = must(Router::over(world, {}));
  RouteScratch scratch;
  std::vector<Heights> now(world.heights().begin(), world.heights().end());
  const auto to_room = [&](int room) {
    return router.route({64, 64}, {64.0 + 128 * room, 64}, now, scratch, travel);
  };
  EXPECT_EQ(to_room(1), RouteStatus::shut);
  EXPECT_EQ(to_room(2), RouteStatus::shut);
  EXPECT_THAT(scratch.points(), IsEmpty());
  EXPECT_EQ(to_room(5), RouteStatus::no_way);
  EXPECT_EQ(to_room(6), RouteStatus::goal_blocked);
  now[1].ceiling = 56;
  EXPECT_EQ(to_room(2), RouteStatus::found);
  EXPECT_EQ(to_room(4), RouteStatus::shut);
  EXPECT_EQ(router.route_moving({64, 64}, {576, 64}, travel, scratch), RouteStatus::found);
  EXPECT_THAT(refusal(Router::over(world, {.radius = 0})), HasSubstr("radius"));
}

TEST(SectorRoute, TakesAWarpFromItsFrontAndWalksThroughItFromBehind) {
  const World world = must(World::of(corridor({{0, 128}, {0, 128}, {0, 128}, {0, 0}, {0, 128}})));
  const std::vector<Warp> warps = {{LineId(0), {576, 64}}};
  const Router router = must(Router::over(world, {}, {}, warps));
  RouteScratch scratch;
  EXPECT_EQ(router.route({64, 64}, {320, 64}, world.heights(), scratch), RouteStatus::found);
  EXPECT_THAT(scratch.landings(), IsEmpty());
  EXPECT_EQ(router.route({320, 64}, {64, 64}, world.heights(), scratch), RouteStatus::no_way);
  ASSERT_EQ(router.route({320, 64}, {600, 64}, world.heights(), scratch), RouteStatus::found);
  ASSERT_THAT(scratch.landings(), ElementsAre(2));
  EXPECT_NEAR(scratch.points()[1].x, 128, 0.3);
  EXPECT_EQ(scratch.points()[2], (Vec2{576, 64}));
  EXPECT_NEAR(scratch.length(), 192 + 24, 0.5);
}

TEST(SectorRoute, NeverWalksAcrossTheFrontOfAWarp) {
  int taken = 0;
  for_all_seeds(300, [&](Dice& dice, int size) {
    const TriangleMap mesh = random_triangle_map(dice, size);
    const World world = must(World::of(mesh.map));
    const Body body{.radius = 6};
    std::map<LineId, Vec2> landings;
    for (int i = 0; i < 6; ++i)
      landings[LineId(dice.below(static_cast<int>(mesh.map.lines.size())))] = mesh.inside(dice);
    std::vector<Warp> warps;
    warps.reserve(landings.size());
    for (const auto& [line, to] : landings) warps.push_back({line, to});
    Router router = must(Router::over(world, body, {}, warps));
    if (dice.percent(50)) router.prepare({});
    RouteScratch scratch;
    Scratch traces;
    for (int i = 0; i < 20; ++i) {
      const Vec2 from = mesh.inside(dice);
      if (router.route(from, mesh.inside(dice), world.heights(), scratch) != RouteStatus::found)
        continue;
      const std::span<const Vec2> points = scratch.points();
      for (std::size_t n = 1; n < points.size(); ++n) {
        if (std::count(scratch.landings().begin(), scratch.landings().end(), n) > 0) {
          world.fit(points[n - 1], 0.2, world.heights(), traces);
          ASSERT_TRUE(std::any_of(traces.lines.begin(), traces.lines.end(), [&](LineId line) {
            return landings.contains(line) && landings[line] == points[n] &&
                   side_of(mesh.map, line, points[n - 1]) == 0;
          }));
          ++taken;
          continue;
        }
        ASSERT_EQ(refusal_along(world, body, points.subspan(n - 1, 2), world.heights()),
                  std::nullopt);
        for (const Hit& hit : world.trace(points[n - 1], points[n], traces))
          ASSERT_FALSE(landings.contains(hit.line) &&
                       side_of(mesh.map, hit.line, points[n - 1]) == 0);
      }
    }
  });
  EXPECT_GT(taken, 100);
}

TEST(SectorRoute, IsFoundWhenPreparedJustWhenItIsOtherwiseWhateverHasMoved) {
  std::map<RouteStatus, int> seen;
  for_all_seeds(300, [&](Dice& dice, int size) {
    const TriangleMap mesh = random_triangle_map(dice, size);
    const World world = must(World::of(mesh.map));
    const Body body{6, 56, 24, dice.percent(85)};
    const auto any = [&](const auto& list) { return dice.below(static_cast<int>(list.size())); };
    std::vector<Warp> warps;
    while (dice.percent(40)) warps.push_back({LineId(any(mesh.map.lines)), mesh.inside(dice)});
    const Router plain = must(Router::over(world, body, {}, warps));
    std::vector<SectorId> moving;
    moving.reserve(5);
    for (int i = 0; i < 4; ++i) moving.emplace_back(any(mesh.map.sectors));
    Router prepared = plain;
    prepared.prepare(moving);
    if (dice.percent(20)) moving.emplace_back(any(mesh.map.sectors));
    std::vector<Heights> heights(world.heights().begin(), world.heights().end());
    std::vector<Travel> travel;
    travel.reserve(heights.size());
    for (const Heights& built : heights)
      travel.push_back({built.floor, built.floor, built.ceiling});
    for (const SectorId sector : moving) travel[sector.index()] = {-32, 64, 192};
    RouteScratch scratch;
    for (int i = 0; i < 30; ++i) {
      heights[moving[any(moving)].index()] = {16.0 * dice.below(7) - 32,
                                              64.0 * (1 + dice.below(3))};
      const Vec2 from = mesh.inside(dice);
      const Vec2 to = mesh.inside(dice);
      const RouteStatus status = plain.route(from, to, heights, scratch, travel);
      ASSERT_EQ(prepared.route(from, to, heights, scratch, travel), status);
      if (status == RouteStatus::found && scratch.landings().empty()) {
        ASSERT_EQ(refusal_along(world, body, scratch.points(), heights), std::nullopt);
      }
      ++seen[status];
    }
  });
  for (const RouteStatus status : {RouteStatus::found, RouteStatus::shut, RouteStatus::no_way})
    EXPECT_GT(seen[status], 50);
}

// Dijkstra's algorithm over a grid of points, with each link walked by `try_move`.
class GridSearch {
 public:
  using Key = std::pair<int, int>;

  GridSearch(const World& world, const Body& body, const Obstacles& obstacles, Vec2 start)
      : world_(world), body_(body), obstacles_(obstacles), start_(start) {
    using Entry = std::tuple<double, Key, Key>;
    std::priority_queue<Entry, std::vector<Entry>, std::greater<>> open;
    for (open.push({}); !open.empty();) {
      const auto [cost, key, parent] = open.top();
      open.pop();
      if (!costs.emplace(key, cost).second) continue;
      parents_[key] = parent;
      for (int way = 0; way < 9; ++way) {
        const Key next{key.first + way % 3 - 1, key.second + way / 3 - 1};
        if (!costs.contains(next) && goes(key, next, 8))
          open.emplace(cost + length(point(next) - point(key)), next, key);
      }
    }
  }

  [[nodiscard]] Vec2 point(Key key) const {
    return start_ + Vec2{1.0 * key.first, 1.0 * key.second} * 7.03;
  }

  /// Whether the way holds in tiny strides too. Longer ones may hop a corner, or the edge of a pit.
  bool is_true(Key key) { return holds(key, 5000) && holds(key, 500'000); }

  std::map<Key, double> costs;

 private:
  bool holds(Key key, double strides) {
    for (; key != Key{}; key = parents_[key]) {
      if (!goes(parents_[key], key, strides)) return false;
    }
    return true;
  }

  bool goes(Key from, Key to, double strides) {
    const Vec2 begin = point(from);
    Vec3 feet{begin.x, begin.y, world_.fit(begin, body_.radius, world_.heights(), scratch_).floor};
    for (int i = 1; i <= strides; ++i) {
      const Vec2 next = begin + (point(to) - begin) * (i / strides);
      const Attempt attempt =
          world_.try_move(body_, feet, next, world_.heights(), scratch_, obstacles_);
      if (attempt.stop != Stop::none) return false;
      feet = {next.x, next.y, attempt.fit.floor};
    }
    return true;
  }

  const World& world_;
  const Body& body_;
  const Obstacles& obstacles_;
  Vec2 start_;
  std::map<Key, Key> parents_;
  Scratch scratch_;
};

TEST(SectorRoute, IsOneThatTheMoverTakesAndMissesNoneThatItFinds) {
  int routes = 0;
  int refused = 0;
  double ours = 0;
  double theirs = 0;
  const auto property = [&](Dice& dice, int size) {
    const TriangleMap mesh = random_triangle_map(dice, size);
    const World world = must(World::of(mesh.map));
    const Body body{std::array{6.0, 8.0, 16.0}[dice.below(3)], 56, 24, dice.percent(85)};
    Crowd crowd(world.blocks().grid());
    for (int i = dice.below(4); i > 0; --i)
      crowd.put(BodyId(i), {mesh.anywhere(dice), dice.real(1, 16)});
    const Obstacles obstacles{&crowd};
    Router router = must(Router::over(world, body, obstacles));
    if (dice.percent(50)) router.prepare({});
    Scratch moves;
    const auto fits = [&](Vec2 at) {
      const double floor = world.fit(at, body.radius, world.heights(), moves).floor;
      return mesh.sector_at(at) &&
             world.try_move(body, {at.x, at.y, floor}, at, world.heights(), moves, obstacles)
                     .stop == Stop::none;
    };
    RouteScratch scratch;
    const auto route = [&](Vec2 from, Vec2 to) {
      const RouteStatus status = router.route(from, to, world.heights(), scratch);
      EXPECT_EQ(status == RouteStatus::start_blocked, !fits(from));
      EXPECT_EQ(status == RouteStatus::goal_blocked, fits(from) && !fits(to));
      refused += status == RouteStatus::no_way ? 1 : 0;
      if (status != RouteStatus::found) return false;
      ++routes;
      EXPECT_EQ(std::pair(scratch.points().front(), scratch.points().back()), std::pair(from, to));
      EXPECT_EQ(refusal_along(world, body, scratch.points(), world.heights(), obstacles),
                std::nullopt);
      return true;
    };
    Vec2 start = mesh.inside(dice);
    for (int tries = 0; tries < 30 && !route(start, start); ++tries) start = mesh.inside(dice);
    if (!fits(start)) return;
    for (int i = 0; i < 20; ++i) route(start, mesh.anywhere(dice));
    // Whole multiples of 8 lie on the very edges of what the body overlaps.
    const auto rounded = [](Vec2 at) {
      return Vec2{std::round(at.x / 8), std::round(at.y / 8)} * 8;
    };
    for (int i = 0; i < 10; ++i) route(rounded(mesh.inside(dice)), rounded(mesh.inside(dice)));

    GridSearch grid(world, body, obstacles, start);
    for (const auto& [key, cost] : grid.costs) {
      if (dice.below(static_cast<int>(grid.costs.size())) >= 12) continue;
      const bool found = route(start, grid.point(key));
      if (!found || scratch.length() > cost * 1.25 + 2 * body.radius) {
        ASSERT_FALSE(grid.is_true(key)) << scratch.length() << " against " << cost;
        continue;
      }
      ours += scratch.length();
      theirs += cost;
    }
  };
  for_all_seeds(200, property, {{13451130765251406152U, 80}});
  EXPECT_GT(routes, 1500);
  EXPECT_GT(refused, 200);
  EXPECT_LT(ours, theirs * 0.97);
}

}  // namespace
}  // namespace wend::test
