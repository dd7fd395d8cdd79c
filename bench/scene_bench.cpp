#include <cstdio>
#include <fstream>
#include <random>
#include <string>

#include "base/text.hpp"
#include "bench.hpp"
#include "child.hpp"
#include "detour_peer.hpp"
#include "formats/mesh/nodes.hpp"
#include "geom/trig.hpp"
#include "level/positions.hpp"
#include <wend/check/check.hpp>
#include <wend/formats/meshes.hpp>
#include <wend/scene/router.hpp>
#include <wend/walk/walk.hpp>

namespace wend::bench {
namespace {

using scene::Box;

/// Seconds for a frame of one of 100 bodies that are spread over the whole floor, among boxes at
/// any rotation, one to 25 square units. With `spinning`, a box is also turned in each.
double step_seconds(int count, bool spinning, Scorecard& card) {
  std::mt19937_64 engine(6);
  const auto real = [&](double least, double most) {
    return least + (most - least) * static_cast<double>(engine() >> 11) * 0x1p-53;
  };
  const double side = std::sqrt(25.0 * count);
  std::vector<Box> boxes;
  boxes.reserve(count + 5);
  for (int i = 0; i < count; ++i) {
    boxes.push_back(
        {{real(0, side), real(0.5, 1.5), real(0, side)},
         {real(0.3, 1.5), real(0.3, 1.5), real(0.3, 1.5)},
         scene::Rotation::of_quaternion({real(-1, 1), real(-1, 1), real(-1, 1)}, real(-1, 1))});
  }
  boxes.push_back({{side / 2, -1, side / 2}, {side, 1, side}});
  for (const double edge : {0.0, side}) {
    boxes.push_back({{edge, 5, side / 2}, {0.1, 5, side / 2}});
    boxes.push_back({{side / 2, 5, edge}, {side / 2, 5, 0.1}});
  }
  scene::Scene scene = *scene::Scene::of({}, boxes);
  const scene::Body body;
  std::vector<std::pair<scene::Stance, Vec2>> starts;
  while (starts.size() < 100) {
    if (const auto stance = scene.stand(body, {real(1, side - 1), 0, real(1, side - 1)}, 1))
      starts.emplace_back(*stance, unit_at_degrees(real(0, 360)) / 10);
  }
  constexpr int frames = 600;
  int refusals = 0;
  const scene::Rotation turn = scene::Rotation::about({0, 1, 0}, 1);
  const double seconds = best_seconds(5, [&] {
    auto walkers = starts;
    refusals = 0;
    for (int frame = 0; frame < frames; ++frame) {
      for (std::size_t i = 0; i < walkers.size(); ++i) {
        if (spinning) {
          boxes[i].rotation = boxes[i].rotation.then(turn);
          scene.place(scene::BoxId(i), boxes[i]);
        }
        auto& [stance, shift] = walkers[i];
        if (!scene.walk(body, stance, shift, 1.0 / 60).refused) continue;
        ++refusals;
        shift = {0.6 * shift.x - 0.8 * shift.y, 0.8 * shift.x + 0.6 * shift.y};
      }
    }
  });
  if (refusals < frames) card.wrong("the bodies hardly met a box");
  return seconds / frames / 100;
}

template <class Work>
double peak_megabytes(Work&& work) {
  const Spent spent = run_forked([&] {
    work();
    return true;
  });
  WEND_REQUIRE(spent.status == 0);
  return spent.megabytes;
}

void time_mesh(const scene::Map& map, Scorecard& card) {
  const auto alone = [&] { static_cast<void>(DetourPeer(map.layout.triangles)); };
  const auto ours = [&] { static_cast<void>(*scene::Router::over(map.layout)); };
  const std::array memory = {peak_megabytes(alone), peak_megabytes(ours)};
  std::array<double, 2> prepare = {1e9, 1e9};
  for (int run = 0; run < 7; ++run)
    prepare = {std::min(prepare[0], best_seconds(1, alone)),
               std::min(prepare[1], best_seconds(1, ours))};

  const DetourPeer peer(map.layout.triangles);
  const scene::Router router = *scene::Router::over(map.layout);
  const auto survey = [&] { static_cast<void>(router.surveyed()); };
  std::printf("%s: a survey takes %.0f ms and %.1f MB more\n", map.name.c_str(),
              best_seconds(3, survey) * 1e3, peak_megabytes(survey));
  const std::vector<Pair> pairs = peer.seeded_pairs(200);
  scene::RouteScratch scratch;
  std::array<double, 3> lengths{};
  const auto time = [&](std::size_t which, auto&& route) {
    return best_seconds(9,
                        [&] {
                          lengths[which] = 0;
                          for (const Pair& pair : pairs) lengths[which] += route(pair);
                        }) *
           1e6 / static_cast<double>(pairs.size());
  };
  std::size_t missed = 0;
  const auto length_if = [&](RouteStatus status) {
    missed += status == RouteStatus::found ? 0 : 1;
    return scratch.length();
  };
  const double detour = time(0, [&](Pair pair) { return *peer.route(pair); });
  const double route =
      time(1, [&](Pair pair) { return length_if(router.route(pair.from, pair.to, scratch)); });
  if (missed > 9 * pairs.size() / 50) card.wrong("over 2% of Detour's pairs have no route");
  const double rehearse =
      time(2, [&](Pair pair) { return length_if(router.rehearse(pair.from, pair.to, scratch)); });
  std::printf(
      "%s: %zu triangles, %d polygons\n  prepare: Recast %.1f ms, %.1f MB; wend %.1f ms, %.1f MB\n"
      "  route: Detour %.1f us; wend %.1f us at %.3f of the length; rehearsed %.0f us at %.3f\n",
      map.name.c_str(), map.layout.triangles.size(), peer.polygons(), prepare[0] * 1e3, memory[0],
      prepare[1] * 1e3, memory[1], detour, route, lengths[1] / lengths[0], rehearse,
      lengths[2] / lengths[0]);
  card.at_most(cat(map.name, ": preparing, in times Recast"), prepare[1] / prepare[0], 3);
  card.at_most(cat(map.name, ": peak memory, in times Recast"), memory[1] / memory[0], 3);
  card.at_most(cat(map.name, ": a route, in times Detour"), route / detour, 0.5);

  const std::string bytes = router.save();
  const double load = best_seconds(9, [&] { static_cast<void>(*scene::Router::load(bytes)); });
  if (scene::Router::load(bytes)->save() != bytes) card.wrong("a loaded router differs");
  std::printf("  saved: %zu kB, loaded in %.2f ms\n", bytes.size() >> 10, load * 1e3);
  card.at_least(cat(map.name, ": loading, in times as fast as preparing"), prepare[1] / load, 20);
}

/// Of making and checking a level, from one end of a seeded pair to the other.
void time_checks(scene::Map map, Scorecard& card) {
  const double target = map.name == "nav_test" ? 4 : 10;
  const DetourPeer peer(map.layout.triangles);
  const Pair pair = peer.seeded_pairs(1)[0];
  const auto text = [](Vec3 at) { return cat(at.x, ",", at.y, ",", at.z); };
  const auto seconds_with = [&](scene::Jump jump) {
    map.jump = jump;
    return best_seconds(3, [&] {
      const auto level = *scene::make_level(map, {.start = text(pair.from), .goal = text(pair.to)});
      const Report report = check(*level, level->derive());
      if (report.verdict == Verdict::not_completable)
        card.wrong("a pair that Detour joins is ruled out");
    });
  };
  const double recast =
      best_seconds(7, [&] { static_cast<void>(DetourPeer(map.layout.triangles)); });
  const double grounded = seconds_with({0.0});
  const double jumping = seconds_with({1.2, 4});
  std::printf("%s: a check takes %.0f ms, which is %.1f times Recast, and with a jump %.0f ms\n",
              map.name.c_str(), grounded * 1e3, grounded / recast, jumping * 1e3);
  card.at_most(cat(map.name, ": a check, in times Recast"), grounded / recast, target);
  card.at_most(cat(map.name, ": a check with a jump, in times one without"), jumping / grounded, 2);
}

/// On rolling ground of 200 by 200 with 400 pillars, and 100 obstacles there already.
void time_obstacles(Scorecard& card) {
  std::mt19937_64 engine(3);
  const auto real = [&](double least, double most) {
    return least + (most - least) * static_cast<double>(engine() >> 11) * 0x1p-53;
  };
  const auto ground = [](double x, double z) {
    return Vec3{x, unit_at_degrees(7 * x).y + unit_at_degrees(5 * z).y, z};
  };
  scene::Layout layout;
  for (int x = 0; x < 200; x += 2) {
    for (int z = 0; z < 200; z += 2) {
      layout.triangles.push_back({ground(x, z), ground(x, z + 2), ground(x + 2, z + 2)});
      layout.triangles.push_back({ground(x, z), ground(x + 2, z + 2), ground(x + 2, z)});
    }
  }
  const auto any_box = [&](double height) {
    return Box{ground(real(5, 195), real(5, 195)), {real(0.5, 1.5), height, real(0.5, 1.5)}};
  };
  for (int i = 0; i < 400; ++i) {
    const Box pillar = any_box(4);
    for (const scene::Triangle& face :
         formats::faces_of({pillar.centre - pillar.half, pillar.centre + pillar.half}))
      layout.triangles.push_back(face);
  }
  std::optional<scene::Router> router;
  const double prepare = best_seconds(1, [&] { router = *scene::Router::over(layout); });
  const std::string bytes = router->save();
  const double load = best_seconds(5, [&] { static_cast<void>(*scene::Router::load(bytes)); });
  for (int i = 0; i < 100; ++i) router->add_obstacle(any_box(1.5));
  constexpr int count = 100;
  std::array<double, 3> seconds = {};
  scene::RouteScratch scratch;
  for (int i = 0; i < count; ++i) {
    const Box box = any_box(1.5);
    const TileRebuild peer(layout.triangles, box);
    seconds[0] += best_seconds(1, [&] { WEND_REQUIRE(peer.run() > 0); });
    const RouteStatus before = router->route(box.centre, box.centre, scratch);
    scene::MarkId mark;
    seconds[1] += best_seconds(1, [&] { mark = router->add_obstacle(box); });
    if (router->route(box.centre, box.centre, scratch) == RouteStatus::found)
      card.wrong("a route begins in an obstacle");
    seconds[2] += best_seconds(1, [&] { router->remove(mark); });
    if (router->route(box.centre, box.centre, scratch) != before)
      card.wrong("an obstacle outlasts its removal");
  }
  std::printf(
      "200 by 200: prepared in %.0f ms, loaded in %.1f ms; an obstacle: Recast %.0f us, added %.0f "
      "us, removed %.0f us\n",
      prepare * 1e3, load * 1e3, seconds[0] * 1e6 / count, seconds[1] * 1e6 / count,
      seconds[2] * 1e6 / count);
  card.at_most("adding or removing an obstacle, in times Recast's tiles",
               std::max(seconds[1], seconds[2]) / seconds[0], 2);
  card.at_least("200 by 200: loading, in times as fast as preparing", prepare / load, 20);
}

/// Why the body does not get from one end of a pair to the other, if it does not.
std::string fault_in(const scene::Map& map, const Pair& pair, std::uint32_t& recoveries) {
  const auto text = [](Vec3 at) { return cat(at.x, ",", at.y, ",", at.z); };
  const auto level = scene::make_level(map, {.start = text(pair.from), .goal = text(pair.to)});
  if (!level) return level.error().message;
  const Web web = (*level)->derive();
  for (const Stick stick : {Stick::analogue, Stick::eight_way}) {
    const Walk done = *walk(**level, web, {.stick = stick});
    recoveries += done.recoveries;
    if (!done.walked())
      return cat(stick == Stick::analogue ? "analogue: " : "eight-way: ",
                 done.not_walked[0].reason);
  }
  return {};
}

template <class Work>
void for_each_mesh(Scorecard& card, Work&& work) {
  for (const char* name : {"nav_test.obj", "dungeon.obj"}) {
    const Result<scene::Map> map = formats::read_mesh(corpus() / "meshes" / name);
    if (map) {
      work(*map);
    } else {
      card.wrong(to_string(map.error()));
    }
  }
}

}  // namespace

void bench_scenes(Scorecard& card) {
  for (const bool spinning : {false, true}) {
    const double few = step_seconds(100, spinning, card);
    const double many = step_seconds(10'000, spinning, card);
    const char* what = spinning ? "a step and a turned box" : "a step";
    std::printf("%s: %.0f ns among 100 boxes, %.0f ns among 10,000\n", what, few * 1e9, many * 1e9);
    card.at_most(cat(what, " among 10,000 boxes, in times 100"), many / few, 2);
  }
  for_each_mesh(card, [&](const scene::Map& map) {
    time_mesh(map, card);
    time_checks(map, card);
  });
  time_obstacles(card);
}

void bench_meshes(Scorecard& card) {
  int tried = 0;
  int failed = 0;
  std::uint32_t recoveries = 0;
  for_each_mesh(card, [&](const scene::Map& map) {
    const DetourPeer peer(map.layout.triangles);
    std::vector<Pair> pairs = listed_pairs(corpus() / "meshes" / (map.name + ".pairs.tsv"));
    const std::size_t listed = pairs.size();
    std::erase_if(pairs, [&](Pair pair) { return !peer.route(pair); });
    std::printf("%s: Detour joins %zu of %zu listed pairs\n", map.name.c_str(), pairs.size(),
                listed);
    for (const Pair& pair : peer.seeded_pairs(200)) pairs.push_back(pair);
    for (const Pair& pair : pairs) {
      ++tried;
      const std::string fault = fault_in(map, pair, recoveries);
      if (fault.empty()) continue;
      ++failed;
      std::printf("  %s to %s: %s\n", position_text(pair.from, 3).c_str(),
                  position_text(pair.to, 3).c_str(), fault.c_str());
    }
  });
  std::printf("walked %d of %d pairs with both sticks, with %u recoveries\n", tried - failed, tried,
              recoveries);
  card.at_most("pairs not walked, in percent", 100.0 * failed / std::max(tried, 1), 2);
}

}  // namespace wend::bench
