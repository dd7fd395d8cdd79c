#include <limits>
#include <set>

#include "sectors/triangle_map.hpp"
#include "support/allocations.hpp"
#include <wend/sectors/tree.hpp>
#include <wend/sectors/view.hpp>

namespace wend::test {
namespace {

using namespace sectors;

// By clipping the line to the square, where the library separates them along axes.
bool enters_square(Vec2 a, Vec2 b, Vec2 centre, double radius) {
  double low = 0;
  double high = 1;
  for (const auto axis : {&Vec2::x, &Vec2::y}) {
    const double at = a.*axis - centre.*axis;
    const double rate = b.*axis - a.*axis;
    if (rate == 0 && std::abs(at) >= radius) return false;
    if (rate == 0) continue;
    low = std::max(low, std::min((-radius - at) / rate, (radius - at) / rate));
    high = std::min(high, std::max((-radius - at) / rate, (radius - at) / rate));
  }
  return low < high;
}

std::vector<std::pair<double, LineId>> plain_trace(const Map& map, Vec2 from, Vec2 to) {
  std::vector<std::pair<double, LineId>> hits;
  for (std::size_t i = 0; i < map.lines.size(); ++i) {
    const auto [a, b] = ends_of(map, i);
    const double turn = cross(to - from, b - a);
    const double t = cross(a - from, b - a) / turn;
    const double u = cross(a - from, to - from) / turn;
    if (turn != 0 && t >= 0 && t <= 1 && u >= 0 && u <= 1) hits.emplace_back(t, LineId(i));
  }
  std::sort(hits.begin(), hits.end());
  return hits;
}

bool is_shut(const World& world, LineId line) {
  const std::optional<Opening> gap = world.opening(line, world.heights());
  return !gap || gap->gap() <= 0;
}

TEST(SectorMove, FitAgreesWithClippingEveryLine) {
  for_all_seeds(100, [](Dice& dice, int size) {
    const TriangleMap mesh = random_triangle_map(dice, size);
    const World world = must(World::of(mesh.map));
    Scratch scratch;
    for (int i = 0; i < 60; ++i) {
      Vec2 at = mesh.inside(dice);
      if (i % 2 == 0) at = {std::round(at.x / 8) * 8, std::round(at.y / 8) * 8};
      const double radius = 8.0 * dice.between(1, 4);
      const Fit fit = world.fit(at, radius, world.heights(), scratch);
      std::vector<LineId> lines;
      std::set<double> floors = {mesh.map.sectors[fit.sector.index()].floor};
      std::set<double> ceilings = {mesh.map.sectors[fit.sector.index()].ceiling};
      LineId blocker;
      for (std::size_t n = 0; n < mesh.map.lines.size(); ++n) {
        const Line& line = mesh.map.lines[n];
        if (!enters_square(ends_of(mesh.map, n).first, ends_of(mesh.map, n).second, at, radius))
          continue;
        lines.emplace_back(n);
        if (!blocker && (!line.back || (line.flags & flag::blocks) != 0)) blocker = LineId(n);
        for (int side = 0; side < 2 && line.back; ++side) {
          floors.insert(mesh.map.sectors[facing(mesh.map, LineId(n), side).index()].floor);
          ceilings.insert(mesh.map.sectors[facing(mesh.map, LineId(n), side).index()].ceiling);
        }
      }
      ASSERT_EQ(scratch.lines, lines);
      ASSERT_EQ(std::tuple(fit.line, fit.floor, fit.lowest_floor, fit.ceiling),
                std::tuple(blocker, *floors.rbegin(), *floors.begin(), *ceilings.begin()));
    }
  });
}

TEST(SectorMove, EachRefusalBeginsAtItsLimit) {
  Scratch scratch;
  const auto into = [&](Heights next, Body body = {}, double x = 130) {
    const World world = must(World::of(corridor({{0, 128}, next})));
    return world.try_move(body, {110, 64, 0}, {x, 64}, world.heights(), scratch).stop;
  };
  EXPECT_EQ(into({24, 128}), Stop::none);
  EXPECT_THAT(scratch.crossed, ElementsAre(LineId(0)));
  EXPECT_EQ(into({25, 128}), Stop::step);
  EXPECT_THAT(scratch.crossed, IsEmpty());
  EXPECT_EQ(into({25, 128}, {}, 112), Stop::none);
  EXPECT_EQ(into({0, 56}), Stop::none);
  EXPECT_EQ(into({0, 55}), Stop::tight);
  EXPECT_EQ(into({-100, 55}, {}, 150), Stop::ceiling);
  EXPECT_EQ(into({-25, 128}), Stop::none);
  EXPECT_EQ(into({-24, 128}, {.may_drop = false}), Stop::none);
  EXPECT_EQ(into({-25, 128}, {.may_drop = false}), Stop::dropoff);
  EXPECT_EQ(into({0, 128}, {}, 15), Stop::line);
}

TEST(SectorMove, FiltersChooseWhatBlocks) {
  Map map = corridor({{0, 128}, {0, 128}});
  map.lines[0].flags = flag::blocks_walkers;
  const World world = must(World::of(map));
  Crowd crowd(world.blocks().grid());
  crowd.put(BodyId(3), {{150, 64}, 10});
  Scratch scratch;
  const auto stop = [&](const Obstacles& obstacles) {
    return world.try_move({}, {110, 64, 0}, {125, 64}, world.heights(), scratch, obstacles).stop;
  };
  EXPECT_EQ(stop({}), Stop::none);
  EXPECT_EQ(stop({.is_walker = true}), Stop::line);
  EXPECT_EQ(stop({&crowd}), Stop::body);
  EXPECT_EQ(stop({&crowd, BodyId(3)}), Stop::none);
  EXPECT_EQ(stop({.crowd = &crowd, .body_stops = [](BodyId) { return false; }}), Stop::none);
  EXPECT_THAT(scratch.bodies, ElementsAre(BodyId(3)));
  EXPECT_EQ(stop({.crowd = &crowd,
                  .line_stops = [&](LineId id) { return map.lines[id.index()].flags != 0; }}),
            Stop::line);
}

TEST(SectorMove, ASlideStopsShortOfAWallAndGoesOnAlongIt) {
  const World world = must(World::of(corridor({{0, 128}, {100, 228}})));
  Scratch scratch;
  const auto slide = [&](Vec2 from, Vec2 momentum, const Obstacles& obstacles = {}) {
    const Slide slid =
        world.slide({}, {from.x, from.y, 0}, momentum, world.heights(), scratch, obstacles);
    return std::array{slid.at.x, slid.at.y, slid.momentum.x, slid.momentum.y};
  };
  const auto is = [](std::array<double, 4> values) {
    return testing::Pointwise(testing::DoubleNear(1e-6), values);
  };
  EXPECT_THAT(slide({64, 64}, {8, 4}), is({72, 68, 8, 4}));
  EXPECT_THAT(slide({64, 104}, {16, 16}), is({79.5, 111.5, 16, 0}));
  EXPECT_THAT(slide({104, 64}, {16, 0}), is({111.5, 64, 0, 0}));
  EXPECT_THAT(slide({64, 112}, {8, -8}), is({72, 104, 8, -8}));
  EXPECT_THAT(slide({112, 112}, {8, 8}), is({112, 112, 0, 0}));
  Crowd crowd(world.blocks().grid());
  crowd.put(BodyId(0), {{90, 64}, 8});
  EXPECT_THAT(slide({64, 64}, {8, 4}, {&crowd}), is({64, 68, 0, 4}));
}

TEST(SectorMove, ASlidingBodyAlwaysFitsAndNeverGainsSpeed) {
  int slides = 0;
  for_all_seeds(100, [&](Dice& dice, int size) {
    const TriangleMap mesh = random_triangle_map(dice, size);
    const World world = must(World::of(mesh.map));
    const Body body{.radius = 8};
    Scratch scratch;
    Vec2 at = mesh.inside(dice);
    Fit fit = world.fit(at, body.radius, world.heights(), scratch);
    if (fit.line || fit.ceiling - fit.floor < body.height) return;
    for (int i = 0; i < 200; ++i) {
      const Vec2 push{dice.real(-12, 12), dice.real(-12, 12)};
      const Slide slid = world.slide(body, {at.x, at.y, fit.floor}, push, world.heights(), scratch);
      ASSERT_LE(std::max(length(slid.at - at), length(slid.momentum)), length(push) + 1e-9);
      const Attempt there =
          world.try_move(body, {at.x, at.y, fit.floor}, slid.at, world.heights(), scratch);
      ASSERT_EQ(there.stop, Stop::none);
      ASSERT_TRUE(mesh.sector_at(slid.at));
      slides += slid.momentum != push && slid.momentum != Vec2{} ? 1 : 0;
      at = slid.at;
      fit = there.fit;
    }
  });
  EXPECT_GT(slides, 500);
}

TEST(SectorTrace, MeetsWhatTestingEveryLineMeets) {
  for_all_seeds(100, [](Dice& dice, int size) {
    const TriangleMap mesh = random_triangle_map(dice, size);
    const World world = must(World::of(mesh.map));
    Scratch scratch;
    for (int i = 0; i < 40; ++i) {
      // Whole multiples of 16 run through vertices and along lines.
      const auto point = [&] {
        const Vec2 at = mesh.anywhere(dice) * 1.5;
        return i % 2 == 0 ? at : Vec2{std::round(at.x / 16), std::round(at.y / 16)} * 16;
      };
      const Vec2 from = point();
      const Vec2 to = point();
      const auto expected = plain_trace(mesh.map, from, to);
      const std::span<const Hit> hits = world.trace(from, to, scratch);
      ASSERT_EQ(hits.size(), expected.size());
      for (std::size_t n = 0; n < hits.size(); ++n) {
        ASSERT_EQ(hits[n].line, expected[n].second);
        ASSERT_NEAR(hits[n].fraction, expected[n].first, 1e-9);
      }
    }
  });
}

TEST(SectorTrace, TakesBodiesForCircles) {
  const World world = must(World::of(corridor({{0, 128}, {0, 128}})));
  Crowd crowd(world.blocks().grid());
  crowd.put(BodyId(0), {{200, 67}, 5});
  crowd.put(BodyId(1), {{30, 64}, 10});
  crowd.put(BodyId(2), {{236, 72}, 10});
  crowd.put(BodyId(3), {{10, 64}, 10});
  Scratch scratch;
  const std::span<const Hit> hits = world.trace({28, 64}, {228, 64}, scratch, &crowd);
  ASSERT_EQ(hits.size(), 3U);
  EXPECT_EQ(std::pair(hits[0].fraction, hits[0].body), std::pair(0.0, BodyId(1)));
  EXPECT_EQ(std::pair(hits[1].fraction, hits[1].line), std::pair(0.5, LineId(0)));
  EXPECT_EQ(std::pair(hits[2].fraction, hits[2].body), std::pair(0.84, BodyId(0)));
}

TEST(SectorSight, IsClearJustWhenSomeRayToTheTargetIs) {
  std::array<int, 2> outcomes{};
  for_all_seeds(100, [&](Dice& dice, int size) {
    const TriangleMap mesh = random_triangle_map(dice, size);
    const World world = must(World::of(mesh.map));
    Scratch scratch;
    for (int i = 0; i < 30; ++i) {
      const Vec2 a = mesh.inside(dice);
      const Vec2 b = mesh.inside(dice);
      const Sector& here = mesh.map.sectors[mesh.sector_at(a).index()];
      const Sector& there = mesh.map.sectors[mesh.sector_at(b).index()];
      if (here.ceiling == here.floor || there.ceiling == there.floor) continue;
      const double eye = dice.real(here.floor, here.ceiling);
      const auto hits = plain_trace(mesh.map, a, b);
      // The rays that get by are a range, which ends at the target's ends or grazes an opening.
      std::vector<double> aims = {there.floor + 1e-7, there.floor + 20 - 1e-7};
      for (const auto& [t, line] : hits) {
        if (const auto gap = world.opening(line, world.heights()))
          aims.push_back(eye + (gap->floor - eye) / t + 1e-7);
      }
      const bool expected = std::any_of(aims.begin(), aims.end(), [&](double z) {
        return z > there.floor && z < there.floor + 20 &&
               std::all_of(
                   hits.begin(), hits.end(),
                   [&](const auto& hit) {
                     const auto gap = world.opening(hit.second, world.heights());
                     const double passing = eye + (z - eye) * hit.first;
                     return gap && passing > gap->floor && passing < gap->ceiling;
                   });
      });
      ASSERT_EQ(
          world.see({a.x, a.y, eye}, {b.x, b.y, there.floor}, 20, world.heights(), scratch).clear,
          expected);
      ++outcomes[expected ? 1 : 0];
    }
  });
  EXPECT_GT(std::min(outcomes[0], outcomes[1]), 300);
}

TEST(SectorSight, ARejectTableSaysNoInOneDirection) {
  Map map = corridor({{0, 128}, {0, 128}});
  map.reject = {0b0010};
  const World world = must(World::of(map));
  Scratch scratch;
  EXPECT_FALSE(world.see({64, 64, 41}, {192, 64, 0}, 56, world.heights(), scratch).clear);
  EXPECT_TRUE(
      world.see({64, 64, 41}, {192, 64, 0}, 56, world.heights(), scratch, Reject::ignore).clear);
  EXPECT_TRUE(world.see({192, 64, 41}, {64, 64, 0}, 56, world.heights(), scratch).clear);
}

TEST(SectorNoise, AgreesWithRelaxingEveryLine) {
  for_all_seeds(100, [](Dice& dice, int size) {
    const Map map = random_triangle_map(dice, size).map;
    const World world = must(World::of(map));
    std::vector<int> muffled(map.sectors.size(), 2);
    const SectorId source(dice.below(static_cast<int>(muffled.size())));
    muffled[source.index()] = 0;
    for (std::size_t round = 0; round < muffled.size() * map.lines.size(); ++round) {
      const LineId line(round % map.lines.size());
      const int loss = (map.lines[line.index()].flags & flag::blocks_sound) != 0 ? 1 : 0;
      for (int side = 0; side < 2 && !is_shut(world, line); ++side) {
        int& there = muffled[facing(map, line, side).index()];
        there = std::min(there, muffled[facing(map, line, 1 - side).index()] + loss);
      }
    }
    Scratch scratch;
    std::vector<int> heard(muffled.size(), 2);
    for (const Heard& each : world.noise(source, world.heights(), scratch))
      heard[each.sector.index()] = each.muffled;
    ASSERT_EQ(heard, muffled);
  });
}

TEST(SectorView, SeesWhatRaysOnEitherSideOfEveryCornerMeet) {
  for_all_seeds(150, [](Dice& dice, int size) {
    const TriangleMap mesh = random_triangle_map(dice, size);
    const World world = must(World::of(mesh.map));
    Eye eye{mesh.inside(dice), dice.real(-360, 360), std::array{90.0, 200.0, 360.0}[dice.below(3)]};
    if (dice.percent(40)) eye.range = dice.real(20, 200);
    constexpr double pi = 3.141592653589793;
    const double ahead = eye.degrees * pi / 180;
    const double half = eye.field * pi / 360;
    std::vector<double> angles = {ahead - half, ahead + half};
    for (const Vec2 vertex : mesh.map.vertices)
      angles.push_back(std::atan2(vertex.y - eye.at.y, vertex.x - eye.at.x));
    for (std::size_t i = 0; i < mesh.map.lines.size(); ++i) {
      const auto [a, b] = ends_of(mesh.map, i);
      angles.insert(angles.end(),
                    {std::atan2(b.x - a.x, a.y - b.y), std::atan2(a.x - b.x, b.y - a.y)});
    }
    std::set<LineId> expected;
    for (const double corner : angles) {
      for (const double angle : {corner - 4e-9, corner + 4e-9}) {
        if (std::abs(std::remainder(angle - ahead, 2 * pi)) > half) continue;
        const Vec2 end =
            eye.at + Vec2{std::cos(angle), std::sin(angle)} * std::min(eye.range, 5000.0);
        for (const auto& [t, line] : plain_trace(mesh.map, eye.at, end)) {
          expected.insert(line);
          if (is_shut(world, line)) break;
        }
      }
    }
    ViewScratch scratch;
    const std::span<const LineId> seen = lines_seen(world, eye, world.heights(), scratch);
    ASSERT_EQ(seen.size(), expected.size());
    ASSERT_EQ(std::set(seen.begin(), seen.end()), expected);
  });
}

TEST(SectorView, TheAutomapClassesScalesAndTurnsLines) {
  Map map = corridor({{0, 128}, {8, 128}, {8, 96}, {8, 96}, {8, 96}, {8, 96}, {8, 96}, {8, 96}});
  map.lines[3].flags = flag::secret;
  map.lines[4].flags = flag::hidden;
  map.lines[5].flags = flag::mapped;
  const World world = must(World::of(map));
  std::vector<bool> seen(map.lines.size());
  std::fill_n(seen.begin(), 5, true);
  std::vector<Stroke> strokes;
  const auto pens = [&](const AutomapOptions& options) {
    automap(world, {{64, 64}, 0}, world.heights(), seen, options, strokes);
    std::vector<Pen> used;
    used.reserve(strokes.size());
    for (const Stroke& stroke : strokes) used.push_back(stroke.pen);
    return used;
  };
  EXPECT_THAT(pens({.centre = {64, 64}, .scale = 0.5, .rotate = true}),
              ElementsAre(Pen::floor_step, Pen::ceiling_step, Pen::plain, Pen::wall, Pen::plain,
                          Pen::arrow, Pen::arrow, Pen::arrow));
  EXPECT_EQ(std::pair(strokes[0].from, strokes[0].to), std::pair(Vec2{32, 32}, Vec2{-32, 32}));
  EXPECT_EQ(strokes.back().to, (Vec2{0, 8}));
  EXPECT_EQ(pens({.unseen = true, .arrow_length = 0}).back(), Pen::unseen);
  EXPECT_EQ(strokes.size(), map.lines.size() - 1);
}

TEST(SectorWorld, QueriesAllocateNothingOnceWarmAndSurviveWildPoints) {
  Dice dice(7);
  const TriangleMap mesh = random_triangle_map(dice, 100);
  const World world = must(World::of(mesh.map));
  const Router router = must(Router::over(world, {.radius = 6}));
  std::vector<Vec2> points = {
      {1e300, -1e300}, {std::nan(""), 0}, {std::numeric_limits<double>::infinity(), 5}};
  while (points.size() < 40) points.push_back(mesh.inside(dice));
  Scratch scratch;
  ViewScratch view;
  RouteScratch route;
  int found = 0;
  const auto work = [&] {
    for (std::size_t i = 1; i < points.size(); ++i) {
      const Vec2 a = points[i - 1];
      const Vec2 b = points[i];
      world.slide({}, {a.x, a.y, 0}, (b - a) / 10, world.heights(), scratch);
      world.see({a.x, a.y, 41}, {b.x, b.y, 0}, 56, world.heights(), scratch);
      world.noise(world.sector_at(a), world.heights(), scratch);
      lines_seen(world, {a}, world.heights(), view);
      found += router.route(a, b, world.heights(), route) == RouteStatus::found ? 1 : 0;
    }
  };
  work();
  const std::function<void()> again = work;
  EXPECT_EQ(allocations_in(again), 0U);
  EXPECT_GT(found, 4);
}

}  // namespace
}  // namespace wend::test
