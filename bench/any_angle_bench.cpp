// Routes in sector maps and among thin walls, while doors open and shut.

#include <cmath>
#include <cstdio>

#include "base/text.hpp"
#include "bench.hpp"
#include "mazes.hpp"
#include "program.hpp"
#include <wend/edges/router.hpp>
#include <wend/formats/doom_maps.hpp>
#include <wend/sectors/router.hpp>

namespace wend::bench {
namespace {

constexpr std::size_t any_angle_trips = 200;

struct Lengths {
  /// By trip. Below zero if there is no route.
  std::vector<double> of;
  double seconds = 0;
};

/// `trip(i)` changes a door, and gives the length.
template <class Trip>
Lengths time_trips(int runs, Trip&& trip) {
  Lengths lengths{std::vector<double>(any_angle_trips)};
  lengths.seconds = best_seconds(runs, [&] {
    for (std::size_t i = 0; i < any_angle_trips; ++i) lengths.of[i] = trip(i);
  });
  lengths.seconds /= any_angle_trips;
  return lengths;
}

void judge_trips(std::string_view name, const Lengths& plain, const Lengths& prepared, double slack,
                 Scorecard& card) {
  std::size_t found = 0;
  double ratios = 0;
  for (std::size_t i = 0; i < any_angle_trips; ++i) {
    const bool agrees = plain.of[i] < 0 ? prepared.of[i] < 0
                                        : prepared.of[i] <= plain.of[i] * slack &&
                                              plain.of[i] <= prepared.of[i] * slack;
    if (!agrees) return card.wrong(cat(name, ": trip ", i));
    if (plain.of[i] <= 0) continue;
    ++found;
    ratios += prepared.of[i] / plain.of[i];
  }
  std::printf("%s: %.0f us a trip, and %.0f unprepared; %zu have a way, %.4f times as long\n",
              std::string(name).c_str(), prepared.seconds * 1e6, plain.seconds * 1e6, found,
              ratios / static_cast<double>(found));
}

// All doors are open but one, which is another for each trip.
double time_sector_routes(const doom::Map& map, Scorecard& card) {
  const sectors::World world = *sectors::World::of(map.plan);
  std::vector<sectors::Heights> heights(world.heights().begin(), world.heights().end());
  std::vector<sectors::SectorId> moving;
  std::vector<sectors::Heights*> doors;
  for (std::size_t i = 0; i < heights.size(); ++i) {
    const bool is_door = heights[i].ceiling == heights[i].floor;
    if (is_door || map.plan.sectors[i].tag != 0) moving.emplace_back(i);
    if (!is_door) continue;
    heights[i].ceiling += 72;
    doors.push_back(&heights[i]);
  }
  sectors::Router router = *sectors::Router::over(world, {});
  sectors::RouteScratch scratch;
  const auto trip = [&](std::size_t i) {
    const Vec2 from = map.things[i * 7919 % map.things.size()].at;
    const Vec2 to = map.things[(i * 104729 + 1) % map.things.size()].at;
    doors[i % doors.size()]->ceiling -= 72;
    const RouteStatus status = router.route(from, to, heights, scratch);
    doors[i % doors.size()]->ceiling += 72;
    return status == RouteStatus::found ? scratch.length() : -1;
  };
  const Lengths plain = time_trips(1, trip);
  std::printf("%s: built in %.0f ms, and prepared in %.0f\n", map.name.c_str(),
              1e3 * best_seconds(3, [&] { static_cast<void>(sectors::Router::over(world, {})); }),
              1e3 * best_seconds(3, [&] { router.prepare(moving); }));
  const Lengths prepared = time_trips(5, trip);
  judge_trips(map.name, plain, prepared, 1.15, card);
  return prepared.seconds;
}

// From the first row of rooms to the last. All doors are open but one.
double time_wall_routes(Scorecard& card) {
  constexpr int side = 20;
  const WalledRooms rooms = walled_rooms(side);
  const edges::Body body{0.25, 1.5};
  edges::Router router = *edges::Router::over(edges::Walls(rooms.plan), body, rooms.doors);
  edges::RouteScratch scratch;
  const auto trip = [&](std::size_t i) {
    const edges::MaterialId door = rooms.doors[i * 7919 % rooms.doors.size()];
    WEND_REQUIRE(router.set(door, {}));
    const Vec2 from{8.0 * static_cast<double>(i * 7 % side) + 1.5, 1.5};
    const Vec2 to{8.0 * static_cast<double>(i / 10 % side) + 6.5, 8 * side - 1.5};
    const RouteStatus status = *router.route(from, to, scratch);
    WEND_REQUIRE(router.set(door, edges::air));
    return status == RouteStatus::found ? scratch.length() : -1;
  };
  const Lengths plain = time_trips(1, trip);
  std::printf("400 rooms: prepared in %.0f ms\n", 1e3 * best_seconds(1, [&] { router.prepare(); }));
  const Lengths prepared = time_trips(5, trip);
  judge_trips("400 rooms", plain, prepared, 1 + 1e-9, card);
  return prepared.seconds;
}

}  // namespace

void bench_any_angle(Scorecard& card) {
  namespace fs = std::filesystem;
  const auto maps = formats::read_wad("/usr/share/games/doom/freedoom2.wad");
  const fs::path scratch = fs::temp_directory_path() / cat("wend-any-angle-", getpid());
  fs::create_directories(scratch);
  const double z = yardstick(scratch);
  fs::remove_all(scratch);
  if (!maps || z <= 0) return card.wrong("Freedoom or zdbsp is not installed");
  // Each target is a twentieth of what wend 1.0 took.
  card.at_most("a route on MAP12: millionths of Z",
               1e6 * time_sector_routes(*maps->at(11), card) / z, 350);
  card.at_most("a route across 400 rooms: millionths of Z", 1e6 * time_wall_routes(card) / z, 2800);
}

}  // namespace wend::bench
