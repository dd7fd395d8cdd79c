#include <map>

#include "edges/turns.hpp"
#include "edges/yard.hpp"
#include "geom/trig.hpp"
#include "support/allocations.hpp"
#include <wend/edges/router.hpp>
#include <wend/edges/spread.hpp>

namespace wend::test {
namespace {

using namespace edges;

TEST(EdgeProperties, PointSweepsAndSightEqualBruteForce) {
  for_all_seeds(200, [](Dice& dice, int size) {
    const Yard yard(dice, 1 + size / 2);
    const Walls walls(yard.blueprint);
    for (int i = 0; i < 100; ++i) {
      const Vec3 from = up(yard.point(dice, i % 10 == 0 ? 60 : 8), dice.real(0, 3));
      const Vec3 to = up(yard.point(dice, i % 7 == 0 ? 60 : 8), dice.real(0, 3));
      const Vec2 start{from.x, from.y};
      const Vec2 move = Vec2{to.x, to.y} - start;
      const double threshold = dice.real(0, 1);
      double stop = 1;
      double hidden = 1;
      for (const PlainWall& wall : yard.walls) {
        for (const double t : wall.crossings(start, move)) {
          if (wall.material.solid) stop = std::min(stop, t);
          if (wall.material.opacity >= threshold &&
              wall.material.height > (from + (to - from) * t).z)
            hidden = std::min(hidden, t);
        }
      }
      const Sweep sweep = must(walls.sweep(must(walls.place(start)), move));
      ASSERT_EQ(sweep.contact.has_value(), stop < 1);
      ASSERT_NEAR(sweep.fraction, stop, 1e-8);
      ASSERT_LT(length(sweep.mover.at - start - move * stop), 1e-7);
      const Sight sight = must(walls.see(from, to, threshold));
      ASSERT_EQ(sight.clear, hidden == 1);
      ASSERT_NEAR(sight.fraction, hidden, 1e-9);
      ASSERT_EQ(must(walls.see(to, from, threshold)).clear, sight.clear);
    }
  });
}

// The reference creeps forward by the clearance, which can never step over a wall.
TEST(EdgeProperties, DiscSweepsEqualBruteForce) {
  for_all_seeds(150, [](Dice& dice, int size) {
    const Yard yard(dice, 1 + size / 4);
    const Walls walls(yard.blueprint);
    for (int i = 0; i < 40; ++i) {
      const Body body{dice.real(0.01, i % 4 == 0 ? 3 : 0.5)};
      const Vec2 from = yard.point(dice, 9);
      const Vec2 move = yard.point(dice, 9) - from;
      ASSERT_EQ(must(walls.fits(from, body)), yard.clearance(from) > body.radius);
      if (yard.clearance(from) < body.radius) continue;
      double t = 0;
      for (double gap = 1; t < 1 && gap > 1e-11; t += gap / length(move))
        gap = yard.clearance(from + move * t) - body.radius;
      const Sweep sweep = must(walls.sweep(must(walls.place(from)), move, body));
      ASSERT_EQ(sweep.contact.has_value(), t < 1);
      ASSERT_NEAR(sweep.fraction, std::min(t, 1.0), 1e-7);
      if (!sweep.contact) continue;
      EXPECT_LT(yard.clearance(sweep.contact->point), 1e-12);
      EXPECT_LT(length(sweep.contact->point + sweep.contact->normal * body.radius - sweep.mover.at),
                1e-9);
    }
  });
}

// Centres and corners are whole numbers in the right units, so the reference here is exact.
TEST(EdgeProperties, PathsThroughVerticesEqualWholeNumberArithmetic) {
  int through_vertices = 0;
  for_all_seeds(120, [&](Dice& dice, int size) {
    const Tiling tiling = dice.percent(50) ? Tiling::hex : Tiling::square;
    const int far = std::array{0, 100'000, -10'000'000}[dice.below(3)];
    const Cell corner{far, far};
    Blueprint blueprint = must(Blueprint::over({tiling, corner, 9, 9}));
    const auto any_cell = [&] { return corner + Cell{dice.below(9), dice.below(9)}; };
    const auto whole = [&](Vec2 point) {
      point = (point - centre_of(tiling, corner)) * 2;
      return Vec2{std::round(point.x / (tiling == Tiling::hex ? std::numbers::sqrt3 : 1)),
                  std::round(point.y)};
    };
    std::vector<std::array<Vec2, 2>> sides;
    for (int i = 0; i <= size / 3; ++i) {
      const Cell cell = any_cell();
      const int side = dice.below(side_count(tiling));
      done(blueprint.write(cell, neighbour(tiling, cell, side)));
      sides.push_back(
          {whole(ends_of(tiling, cell, side)[0]), whole(ends_of(tiling, cell, side)[1])});
    }
    const Walls walls(blueprint);
    for (int i = 0; i < 150; ++i) {
      const Vec2 from = centre_of(tiling, any_cell());
      const Vec2 to = centre_of(tiling, any_cell());
      if (from == to) continue;
      const Vec2 move = whole(to) - whole(from);
      double first = 1;
      for (const auto& [a, b] : sides) {
        for (const double t : PlainWall{a, b}.crossings(whole(from), move))
          first = std::min(first, t);
        for (const Vec2 end : {a - whole(from), b - whole(from)}) {
          const double t = dot(end, move) / dot(move, move);
          if (cross(end, move) != 0 || t < 0 || t > first) continue;
          first = t;
          ++through_vertices;
        }
      }
      ASSERT_NEAR(must(walls.sweep(must(walls.place(from)), to - from)).fraction, first, 1e-5);
      ASSERT_NEAR(must(walls.see(up(from, 0), up(to, 0))).fraction, first, 1e-7);
    }
  });
  EXPECT_GT(through_vertices, 500);
}

/// A closed room of one of four kinds, with clutter in it.
struct Room {
  Room(Dice& dice, double far) : yard(dice, 0, {far, far}), kind(dice.below(4)) {
    Blueprint& blueprint = yard.blueprint;
    const MaterialId material = must(blueprint.add(Material{.restitution = dice.below(3) / 2.0}));
    cells.add_disk(cell_at(yard.tiling, yard.middle), 2);
    if (kind == 0) done(blueprint.cut(cells, {material}));
    if (kind == 1) must(blueprint.arc(yard.middle, 3, 10, 370, material));
    if (kind == 2) {
      // A star, for sharp corners both ways.
      for (int i = 0; i < 10; ++i)
        star.push_back(yard.middle + heading(i * 0.628) * dice.real(0.8, i % 2 == 0 ? 9 : 2));
      star.push_back(star.front());
      must(blueprint.polyline(star, material));
    }
    if (kind == 3) {
      CellSet round = must(CellSet::over(blueprint.edges().window()));
      done(round.add_circle(yard.middle, 3));
      done(blueprint.cut(round, {material, must(blueprint.add(Surface::circle(yard.middle, 3)))}));
    }
    for (int clutter = dice.below(8); clutter > 0; --clutter) yard.add_wall(dice);
  }

  [[nodiscard]] bool holds(const Mover& mover) const {
    if (kind == 0)
      return cells.contains(mover.cell) && cells.contains(cell_at(yard.tiling, mover.at));
    if (kind != 2) return length(mover.at - yard.middle) < 3;
    bool inside = false;
    for (std::size_t i = 1; i < star.size(); ++i) {
      const Vec2 a = star[i - 1] - mover.at;
      const Vec2 b = star[i] - mover.at;
      if ((a.y < 0) != (b.y < 0) && (cross(a, b) > 0) == (b.y > a.y)) inside = !inside;
    }
    return inside;
  }

  Yard yard;
  int kind;
  CellSet cells = must(CellSet::over(yard.blueprint.edges().window()));
  std::vector<Vec2> star;
};

// 600,000 steps at each distance, so twelve million in a soak.
TEST(EdgeProperties, NoBodyEverLeavesAClosedRoom) {
  for (const double far : {0.0, 1.8e5, 1.8e7}) {
    int contacts = 0;
    for_all_seeds(200, [&](Dice& dice, int /*size*/) {
      const Room room(dice, far);
      const Walls walls(room.yard.blueprint);
      Mover mover = must(walls.place(room.yard.point(dice, 0.2)));
      Body body{dice.percent(50) ? 0 : dice.real(0, 0.4)};
      if (!must(walls.fits(mover.at, body))) body = {};
      Vec2 move;
      for (int step = 0; step < 3000; ++step) {
        if (step % 10 == 0 && dice.percent(50)) {
          const double angle =
              dice.percent(50) ? dice.below(24) * std::numbers::pi / 12 : dice.real(0, 7);
          move = heading(angle) *
                 (dice.percent(70) ? dice.real(0, 1) : std::pow(10, dice.real(-15, 2)));
        }
        std::optional<Contact> contact;
        const int how = dice.below(3);
        if (how == 0) {
          const Sweep sweep = must(walls.sweep(mover, move, body));
          std::tie(mover, contact) = std::tie(sweep.mover, sweep.contact);
        } else {
          const Motion motion =
              must(how == 1 ? walls.slide(mover, move, body) : walls.bounce(mover, move, 1, body));
          std::tie(mover, contact) = std::tie(motion.mover, motion.contact);
          if (how == 2 && dice.percent(50)) move = motion.velocity;
        }
        if (contact && dice.percent(10))
          move = Vec2{-contact->normal.y, contact->normal.x} * length(move);
        contacts += contact ? 1 : 0;
        ASSERT_TRUE(room.holds(mover)) << "kind " << room.kind << ", step " << step;
        if (step % 16 == 0) {
          ASSERT_TRUE(must(walls.fits(mover.at, body)))
              << "kind " << room.kind << ", step " << step;
        }
      }
    });
    EXPECT_GT(contacts, 100'000);
  }
}

TEST(EdgeProperties, RoomsOfMixedSurfacesAreClosed) {
  for_all_seeds(100, [](Dice& dice, int /*size*/) {
    Yard yard(dice, 0);
    CellSet cells = must(CellSet::over(yard.blueprint.edges().window()));
    done(cells.add_circle({}, 4));
    const std::array surfaces = {
        SurfaceId(), must(yard.blueprint.add(Surface::circle({}, 4))),
        must(yard.blueprint.add(Surface::line(heading(dice.real(0, 7)), 3.5)))};
    done(yard.blueprint.cut(cells));
    for (const EdgeSet::Entry& entry : yard.blueprint.edges().walls()) {
      done(yard.blueprint.write(entry.cell, neighbour(yard.tiling, entry.cell, entry.side),
                                {plain_wall, surfaces[dice.below(3)]}, Write::replace));
    }
    const Walls walls(yard.blueprint);
    for (int i = 0; i < 628; ++i)
      ASSERT_FALSE(must(walls.see({}, up(heading(i / 100.0) * 9, 0))).clear);
  });
}

TEST(EdgeProperties, ABodySlidesTheWholeOfAStraightRun) {
  for_all_seeds(200, [](Dice& dice, int /*size*/) {
    const double far = std::array{0.0, 1e5, 1e7}[dice.below(3)];
    Yard yard(dice, 0, {far, far});
    const int kind = dice.below(3);
    const Vec2 along = kind == 0 ? Vec2{1, 0} : heading(dice.real(0, 7));
    const Vec2 into{-along.y, along.x};
    if (kind == 0 && yard.tiling == Tiling::square) {
      const Cell middle = cell_at(yard.tiling, yard.middle);
      for (int i = -6; i < 6; ++i)
        done(yard.blueprint.write(middle + Cell{i, 0}, middle + Cell{i, -1}));
    } else if (kind == 1) {
      for (int i = -6; i < 6; ++i)
        must(yard.blueprint.segment(yard.middle + along * i, yard.middle + along * (i + 1)));
    } else {
      done(yard.blueprint.half_plane(
          must(yard.blueprint.add(Surface::line(into, dot(into, yard.middle))))));
    }
    const Walls walls(yard.blueprint);
    const Body body{dice.percent(50) ? 0 : 0.3};
    Mover mover =
        must(walls.sweep(must(walls.place(yard.middle - along * 5 - into)), into, body)).mover;
    const int frames = std::array{1, 10, 125}[dice.below(3)];
    const Vec2 move = along * (10.0 / frames) + into * dice.real(0.001, 1);
    for (int frame = 0; frame < frames; ++frame) {
      const Motion motion = must(walls.slide(mover, move, body));
      ASSERT_TRUE(motion.contact);
      ASSERT_NEAR(dot(motion.velocity, along), 10.0 / frames, 1e-5);
      mover = motion.mover;
    }
    EXPECT_NEAR(dot(mover.at - yard.middle, into), -body.radius, 1e-5);
  });
}

TEST(EdgeMotion, SlidesRoundTheInsideOfATowerAndBouncesByRestitution) {
  Blueprint blueprint = must(Blueprint::over({Tiling::square, {-8, -8}, 16, 16}));
  must(blueprint.arc({}, 3, 0, 360));
  must(blueprint.segment({6, -7}, {6, 7}, must(blueprint.add(Material{.restitution = 0.5}))));
  const Walls walls(blueprint);
  for (const double radius : {0.0, 0.5}) {
    Mover mover = must(walls.sweep({}, {5, 0}, {radius})).mover;
    for (int frame = 0; frame < 400; ++frame) {
      const Vec2 out = mover.at / length(mover.at);
      const Motion motion = must(walls.slide(mover, (out + Vec2{-out.y, out.x}) * 0.05, {radius}));
      ASSERT_NEAR(length(motion.velocity), 0.05, 1e-3);
      ASSERT_NEAR(length(motion.mover.at), 3 - radius, 1e-3);
      mover = motion.mover;
    }
  }
  const Motion motion = must(walls.bounce(must(walls.place({4.5, 0})), {2, 1}, 1, {0.5}));
  EXPECT_EQ(motion.velocity, (Vec2{-1, 1}));
  EXPECT_LT(length(motion.mover.at - Vec2{5, 1}), 1e-9);
  // A door has shut on this one.
  const Mover caught = must(walls.place({5.9, 0}));
  EXPECT_EQ(must(walls.sweep(caught, {1, 0}, {0.5})).fraction, 0);
  EXPECT_EQ(must(walls.sweep(caught, {-1, 0}, {0.5})).fraction, 1);
}

TEST(EdgeProperties, ViewSoundAndFlowEqualBruteForce) {
  Spread spread;
  std::vector<Cell> seen;
  for_all_seeds(25, [&](Dice& dice, int size) {
    const Yard yard(dice, 5 + size);
    const Walls walls(yard.blueprint);
    const Cell source = cell_at(yard.tiling, yard.point(dice));
    const Vec2 eye = yard.point(dice);
    const double height = dice.real(0, 2);
    struct Link {
      Cell from, to;
      double loss, share;
    };
    std::vector<Link> links;
    std::vector<Cell> visible;
    for (int i = 0; i < 625; ++i) {
      const Cell cell = walls.window().origin + Cell{i % 25, i / 25};
      const Vec2 centre = centre_of(yard.tiling, cell);
      const auto hides = [&](const PlainWall& wall) {
        return wall.material.opacity >= 0.5 && wall.material.height > height &&
               !wall.crossings(eye, centre - eye).empty();
      };
      if (length(centre - eye) <= 7 && std::none_of(yard.walls.begin(), yard.walls.end(), hides))
        visible.push_back(cell);
      for (int side = 0; side < side_count(yard.tiling); ++side) {
        const Cell next = neighbour(yard.tiling, cell, side);
        const Vec2 step = centre_of(yard.tiling, next) - centre;
        Link link{cell, next, 0.25 * length(step), 1};
        for (const PlainWall& wall : yard.walls) {
          if (wall.material.height <= height) continue;
          for (auto n = wall.crossings(centre + Spread::off_centre, step).size(); n > 0; --n) {
            link.loss += wall.material.sound_loss;
            link.share *= wall.material.permeability;
          }
        }
        if (walls.window().contains(next)) links.push_back(link);
      }
    }
    done(walls.view(up(eye, height), {7, height}, seen));
    EXPECT_EQ(seen, visible);

    std::map<Cell, double> losses = {{source, 0}};
    std::map<Cell, double> shares = {{source, 1}};
    for (bool changed = true; std::exchange(changed, false);) {
      for (const Link& link : links) {
        const auto relax = [&](std::map<Cell, double>& best, double value, double sign) {
          if (best.contains(link.to) && sign * (value - best[link.to]) > -1e-12) return;
          best[link.to] = value;
          changed = true;
        };
        if (losses.contains(link.from) && losses[link.from] + link.loss <= 8.1)
          relax(losses, losses[link.from] + link.loss, 1);
        if (shares.contains(link.from) && link.share > 0)
          relax(shares, shares[link.from] * link.share, -1);
      }
    }
    for (const auto* expected : {&losses, &shares}) {
      done(expected == &losses ? spread.sound(walls, source, {height, 0.25, 8.1})
                               : spread.flow(walls, source, {height}));
      ASSERT_EQ(spread.reached().size(), expected->size());
      for (const auto& [cell, value] : spread.reached())
        ASSERT_NEAR(value, expected->at(cell), 1e-9);
    }
  });
}

// The reference is a search over a fine lattice whose points all have room to spare, so it finds
// only real ways, and none shorter than the shortest.
TEST(EdgeProperties, ARouteRoundsTheEndOfAnArcAndFollowsItsCurve) {
  RouteScratch scratch;
  for (int degrees = 0; degrees < 90; degrees += 3) {
    Blueprint plan = must(Blueprint::over({Tiling::square, {-6, -6}, 12, 12}));
    must(plan.arc({0, 0}, 2.5, degrees, degrees + 300, must(plan.add(Material{}))));
    const Walls walls(plan);
    const Vec2 behind = unit_at_degrees(degrees + 120) * 3;
    ASSERT_EQ(must(must(Router::over(walls, {0.22})).route({0, 0}, behind, scratch)),
              RouteStatus::found);
    // Out to the end, round its cap, and a third of the way round the outside.
    EXPECT_LT(scratch.length(), 9.2) << degrees;
  }
}

TEST(EdgeProperties, RoutesAreSweptClearAndBeatAFineLattice) {
  int found = 0;
  RouteScratch scratch;
  for_all_seeds(40, [&](Dice& dice, int size) {
    const Yard yard(dice, 10 + size / 3);
    const Walls walls(yard.blueprint);
    const Body body{dice.percent(20) ? 0 : dice.real(0.05, 0.6)};
    const Router router = must(Router::over(walls, body));
    constexpr int side = 100;
    constexpr double pitch = 0.15;
    const auto point = [&](int n) {
      const int row = n / side;
      return Vec2{n % side - 50.0, row - 50.0} * pitch;
    };
    std::vector<bool> roomy(side * side);
    for (int n = 0; n < side * side; ++n)
      roomy[n] = n % side > 0 && yard.clearance(point(n)) > body.radius * Router::margin + pitch;
    const int from = dice.below(side * side);
    std::vector<double> costs(side * side, 1e9);
    std::multimap<double, int> queue = {{0, from}};
    for (; roomy[from] && !queue.empty(); queue.erase(queue.begin())) {
      const auto [cost, n] = *queue.begin();
      if (n < 0 || n >= side * side || !roomy[n] || costs[n] <= cost) continue;
      costs[n] = cost;
      for (const int step : {1, -1, side, -side}) queue.emplace(cost + pitch, n + step);
      for (const int step : {side + 1, side - 1, 1 - side, -1 - side})
        queue.emplace(cost + pitch * std::sqrt(2), n + step);
    }
    for (int i = 0; i < 6; ++i) {
      const int to = dice.below(side * side);
      const RouteStatus status = must(router.route(point(from), point(to), scratch));
      EXPECT_EQ(status == RouteStatus::start_blocked, yard.clearance(point(from)) <= body.radius);
      if (status != RouteStatus::found) {
        EXPECT_EQ(costs[to], 1e9);
        EXPECT_THAT(scratch.points(), IsEmpty());
        continue;
      }
      found += scratch.points().size() > 2 ? 1 : 0;
      EXPECT_LE(scratch.length(), costs[to] + 1e-9);
      Mover mover = must(walls.place(point(from)));
      double walked = 0;
      for (const Vec2 turn : scratch.points()) {
        const Sweep sweep = must(walls.sweep(mover, turn - mover.at, body));
        ASSERT_FALSE(sweep.contact);
        walked += length(turn - mover.at);
        mover = sweep.mover;
      }
      EXPECT_LT(length(mover.at - point(to)), 1e-12);
      EXPECT_NEAR(walked, scratch.length(), 1e-9);
    }
  });
  EXPECT_GT(found, 40);
}

TEST(EdgeProperties, APreparedRouterWithDoorsEqualsOneMadeForEachState) {
  int found = 0;
  int changed = 0;
  RouteScratch scratch;
  const auto property = [&](Dice& dice, int size) {
    const Yard yard(dice, 10 + size / 3);
    Walls walls(yard.blueprint);
    const Body body{dice.percent(20) ? 0 : dice.real(0.05, 0.6)};
    std::vector<MaterialId> doors;
    for (std::size_t i = 1; i < yard.blueprint.materials().size(); i += 1 + dice.below(3))
      doors.emplace_back(i);
    Router lazy = must(Router::over(walls, body, doors));
    Router prepared = lazy;
    ASSERT_TRUE(prepared.prepare());
    EXPECT_FALSE(prepared.set(plain_wall, air));
    const Router as_built = must(Router::over(walls, body));
    for (int state = 0; state < 4; ++state) {
      for (const MaterialId door : doors) {
        const Material material = dice.percent(50) ? air : Material{};
        for (const Result<void>& set :
             {walls.set(door, material), lazy.set(door, material), prepared.set(door, material)})
          done(set);
      }
      const Router fresh = must(Router::over(walls, body));
      for (int i = 0; i < 5; ++i) {
        const Vec2 from = yard.point(dice);
        const Vec2 to = yard.point(dice);
        const RouteStatus status = must(fresh.route(from, to, scratch));
        const double shortest = scratch.length();
        for (const Router* router : {&lazy, &prepared}) {
          ASSERT_EQ(must(router->route(from, to, scratch)), status);
          // The turns round an open door may cut a polygon's corner.
          ASSERT_NEAR(scratch.length(), shortest, 0.01);
          const std::span<const Vec2> points = scratch.points();
          for (std::size_t n = 1; n < points.size(); ++n) {
            const Mover mover = must(walls.place(points[n - 1]));
            ASSERT_FALSE(must(walls.sweep(mover, points[n] - mover.at, body)).contact);
          }
        }
        found += scratch.points().size() > 2 ? 1 : 0;
        must(as_built.route(from, to, scratch));
        changed += std::abs(scratch.length() - shortest) > 0.1 ? 1 : 0;
      }
    }
  };
  for_all_seeds(40, property, {{7333296703989384695U, 36}});
  EXPECT_GT(found, 100);
  EXPECT_GT(changed, 100);
}

TEST(EdgeProperties, NoTurnThatCanBeReachedIsTakenForHidden) {
  int reached = 0;
  for_all_seeds(40, [&](Dice& dice, int size) {
    const Yard yard(dice, 5 + size / 3);
    const Walls walls(yard.blueprint);
    const Body body{dice.percent(30) ? 0 : dice.real(0.02, dice.percent(10) ? 9 : 0.5)};
    const Turns turns(walls, walls, body);
    for (int i = 0; i < 30; ++i) {
      const Ray axis(yard.point(dice, i % 5 == 0 ? 40 : 9), yard.point(dice));
      if (!must(walls.fits(axis.from, body))) continue;
      const double lean = dice.real(0.01, 0.2);
      std::vector<bool> offered(turns.size());
      turns.for_each_ahead(walls, axis, lean, [&](std::uint32_t n) { offered[n] = true; });
      for (std::uint32_t n = 0; n < turns.size(); ++n) {
        const Vec2 at = axis.local(turns[n].at);
        if (std::abs(at.y) >= lean * at.x) continue;
        if (must(walls.sweep(must(walls.place(axis.from)), turns[n].at - axis.from, body)).contact)
          continue;
        ASSERT_TRUE(offered[n]);
        ++reached;
      }
    }
  });
  EXPECT_GT(reached, 1000);
}

TEST(EdgeQueries, AllocateNothingOnceWarm) {
  Dice dice(1);
  const Yard yard(dice, 30);
  const Walls walls(yard.blueprint);
  const Router router = must(Router::over(walls, {0.1}));
  RouteScratch scratch;
  Spread spread;
  std::vector<Cell> cells;
  const auto ask = [&] {
    const Mover mover = must(walls.place({-11, 0}));
    must(walls.slide(mover, {20, 1}, {0.1}));
    must(walls.bounce(mover, {20, 1}, 3));
    done(walls.view({}, {9}, cells));
    done(spread.sound(walls, {}));
    must(router.route(mover.at, {11, 0}, scratch));
  };
  ask();
  EXPECT_GT(scratch.points().size(), 2U);
  EXPECT_EQ(allocations_in(ask), 0U);
}

TEST(EdgeRoutes, HugATowerAndThreadAGapJustWideEnough) {
  Blueprint blueprint = must(Blueprint::over({Tiling::square, {-8, -8}, 16, 16}));
  const SurfaceId tower = must(blueprint.arc({}, 2, 0, 360));
  must(blueprint.add(Feature{tower, -0.5, 0.5, must(blueprint.add(air))}));
  const Walls walls(blueprint);
  RouteScratch scratch;
  ASSERT_EQ(must(must(Router::over(walls, {0.5})).route({-5, -0.001}, {5, -0.001}, scratch)),
            RouteStatus::found);
  EXPECT_NEAR(scratch.length(), 2 * std::sqrt(25 - 6.25) + 2.5 * std::numbers::pi / 3, 0.005);
  const double fitting = 2 * std::sin(0.25);
  EXPECT_EQ(must(must(Router::over(walls, {fitting / 1.006})).route({5, 0}, {}, scratch)),
            RouteStatus::found);
  EXPECT_EQ(must(must(Router::over(walls, {fitting * 1.001})).route({5, 0}, {}, scratch)),
            RouteStatus::no_way);
}

}  // namespace
}  // namespace wend::test
