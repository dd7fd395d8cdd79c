#include <array>
#include <cstdio>
#include <random>
#include <string>
#include <vector>

#include <box2d/box2d.h>

#include "bench.hpp"
#include "edges/geometry.hpp"
#include "geom/trig.hpp"

namespace wend::bench {
namespace {

using edges::Tiling;

constexpr std::size_t rays = 20'000;

class Chance {
 public:
  double next() { return static_cast<double>(engine_() >> 11) * 0x1p-53; }

 private:
  std::mt19937_64 engine_{1};
};

edges::Walls scattered_walls(Tiling tiling, int side) {
  Chance chance;
  const edges::Window window{tiling, {}, side, side};
  edges::Blueprint blueprint = *edges::Blueprint::over(window);
  edges::for_each_edge(window, [&](edges::Cell a, edges::Cell b) {
    if (chance.next() < 0.1) WEND_REQUIRE(blueprint.write(a, b));
  });
  return edges::Walls(blueprint);
}

struct Shot {
  edges::Mover from;
  Vec2 to;
};

// Both ends lie in the middle `side` by `side` cells of the map.
std::vector<Shot> shots_of(const edges::Walls& walls, double cells, int side) {
  const edges::Window& window = walls.window();
  const int margin = (window.width - side) / 2;
  const Box2 box = edges::bounds_of({window.tiling, {margin, margin}, side, side});
  Chance chance;
  std::vector<Shot> shots;
  while (shots.size() < rays) {
    const Vec2 size = box.high - box.low;
    const Vec2 from = box.low + Vec2{size.x * chance.next(), size.y * chance.next()};
    const Vec2 to =
        from + unit_at_degrees(360 * chance.next()) * cells * edges::pitch_of(window.tiling).x;
    if (edges::holds(box, to)) shots.push_back({*walls.place(from), to});
  }
  return shots;
}

/// The same walls as edge fixtures of one static body.
class Box2dPeer final : b2RayCastCallback {
 public:
  explicit Box2dPeer(const edges::Walls& walls) {
    const b2BodyDef ground;
    b2Body* body = world_.CreateBody(&ground);
    for (const edges::EdgeSet::Entry& entry : walls.edges().walls()) {
      const auto [a, b] = ends_of(walls.window().tiling, entry.cell, entry.side);
      b2EdgeShape shape;
      shape.SetTwoSided(single(a), single(b));
      body->CreateFixture(&shape, 0);
    }
  }

  /// The fraction at the first hit or, with `any`, at whichever Box2D comes to first.
  double cast(const Shot& shot, bool any) {
    any_ = any;
    fraction_ = 1;
    world_.RayCast(this, single(shot.from.at), single(shot.to));
    return fraction_;
  }

 private:
  static b2Vec2 single(Vec2 p) { return {static_cast<float>(p.x), static_cast<float>(p.y)}; }

  float ReportFixture(b2Fixture* /*fixture*/, const b2Vec2& /*point*/, const b2Vec2& /*normal*/,
                      float fraction) override {
    fraction_ = fraction;
    return any_ ? 0 : fraction;
  }

  b2World world_{{0, 0}};
  bool any_ = false;
  float fraction_ = 1;
};

template <class Ask>
double nanoseconds(const std::vector<Shot>& shots, std::vector<double>& answers, Ask&& ask) {
  answers.resize(shots.size());
  const auto all = [&] {
    for (std::size_t i = 0; i < shots.size(); ++i) answers[i] = ask(shots[i]);
  };
  return best_seconds(5, all) * 1e9 / static_cast<double>(shots.size());
}

double sweep_time(const edges::Walls& walls, const std::vector<Shot>& shots,
                  std::vector<double>& answers) {
  return nanoseconds(shots, answers, [&](const Shot& shot) {
    return walls.sweep(shot.from, shot.to - shot.from.at)->fraction;
  });
}

void race(Tiling tiling, const std::string& name, Scorecard& card) {
  const edges::Walls walls = scattered_walls(tiling, 256);
  Box2dPeer peer(walls);
  std::vector<double> sweeps;
  std::vector<double> sights;
  std::printf("%-18s %8s %8s %8s %8s\n", (name + ", ns a ray").c_str(), "closest", "sweep",
              "any hit", "sight");
  for (const double cells : {2, 16, 128}) {
    const std::vector<Shot> shots = shots_of(walls, cells, 256);
    std::array<std::vector<double>, 4> answers;
    const double closest =
        nanoseconds(shots, answers[0], [&](const Shot& shot) { return peer.cast(shot, false); });
    const double sweep = sweep_time(walls, shots, answers[1]);
    const double any =
        nanoseconds(shots, answers[2], [&](const Shot& shot) { return peer.cast(shot, true); });
    const double sight = nanoseconds(shots, answers[3], [&](const Shot& shot) {
      return walls.see({shot.from.at.x, shot.from.at.y}, {shot.to.x, shot.to.y})->fraction;
    });
    std::size_t differ = 0;
    for (std::size_t i = 0; i < rays; ++i) {
      if (std::abs(answers[0][i] - answers[1][i]) * cells > 0.01 ||
          (answers[2][i] == 1) != (answers[3][i] == 1)) {
        ++differ;
      }
    }
    // Box2D works in single precision, so it sees a few near misses otherwise.
    if (differ > rays / 1000) card.wrong(name + ": Box2D disagrees");
    std::printf("%12.0f cells %8.0f %8.0f %8.0f %8.0f\n", cells, closest, sweep, any, sight);
    sweeps.push_back(closest / sweep);
    sights.push_back(any / sight);
  }
  card.at_least(name + ", point sweeps, times Box2D", geometric_mean(sweeps), 3);
  card.at_least(name + ", sight lines, times Box2D", geometric_mean(sights), 3);

  const edges::Geometry& geometry = walls.geometry();
  const auto each = [](std::size_t bytes) { return static_cast<double>(bytes) / (256 * 256); };
  card.at_most(name + ", bytes a cell in edges and index",
               each(geometry.edges.bytes() + geometry.index.bytes()), 16);
  std::printf("       and in the table of wall shapes: %.1f\n",
              each(geometry.pieces.size() * sizeof(edges::Piece)));
}

// Sweeps keep to a patch of one size, so that only the size of the map differs, and not how much
// of it the processor's caches must hold.
void grow(Scorecard& card) {
  std::vector<double> answers;
  std::vector<double> times;
  for (const int side : {64, 2048}) {
    const edges::Walls walls = scattered_walls(Tiling::square, side);
    times.push_back(sweep_time(walls, shots_of(walls, 2, 64), answers));
    std::printf("2-cell sweeps on %4d by %4d: %.0f ns in the middle 64 by 64, %.0f ns all over\n",
                side, side, times.back(), sweep_time(walls, shots_of(walls, 2, side), answers));
  }
  card.at_most("short sweep on a map 1,024 times as large, times as long", times[1] / times[0],
               1.3);
}

}  // namespace

void bench_edges(Scorecard& card) {
  race(Tiling::square, "squares", card);
  race(Tiling::hex, "hexes", card);
  grow(card);
}

}  // namespace wend::bench
