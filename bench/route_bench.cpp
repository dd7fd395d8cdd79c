#include <array>
#include <cmath>
#include <cstdio>
#include <map>
#include <random>
#include <vector>

#include <fcntl.h>
#include <spawn.h>
#include <sys/resource.h>
#include <sys/wait.h>

#include "base/text.hpp"
#include "bench.hpp"
#include "boost_peer.hpp"
#include "moving_ai.hpp"
#include <wend/grid/router.hpp>

namespace wend::bench {
namespace {

using grid::Query;
using grid::Square;
using grid::Tier;

constexpr std::size_t query_count = 200;
constexpr int route_runs = 5;

std::vector<Query> spaced(const Site& site, std::size_t shift) {
  std::vector<Query> queries;
  for (std::size_t i = 0; i < query_count; ++i) {
    const formats::Scenario& row = site.rows[i * site.rows.size() / query_count + shift];
    queries.push_back({row.from, row.to});
  }
  return queries;
}

/// Seconds for the queries, and the lengths found; negative where there is no route.
struct Lap {
  double seconds = 0;
  std::vector<double> lengths;
};

template <class Solve>
Lap lap(int repeats, const std::vector<Query>& queries, Solve&& solve) {
  Lap result{0, std::vector<double>(queries.size())};
  result.seconds = best_seconds(repeats, [&] {
    for (std::size_t i = 0; i < queries.size(); ++i) result.lengths[i] = solve(i, queries[i]);
  });
  return result;
}

Lap boost_lap(const grid::Terrain& terrain, const std::vector<Query>& queries) {
  BoostPeer boost(terrain, grid::Moves::eight);
  return lap(1, queries,
             [&](std::size_t, const Query& query) { return boost.route(query.from, query.to); });
}

/// Warmed on other queries. `before(i)` runs, timed, ahead of each.
template <class Before>
Lap wend_lap(const grid::Router& router, const Site& site, const std::vector<Query>& queries,
             Before&& before) {
  grid::RouteScratch scratch;
  const auto solve = [&](std::size_t i, const Query& query) {
    before(i);
    return router.route(query.from, query.to, scratch) == RouteStatus::found ? scratch.cost() : -1;
  };
  lap(1, spaced(site, 1), solve);
  return lap(route_runs, queries, solve);
}

Lap wend_lap(const grid::Router& router, const Site& site) {
  return wend_lap(router, site, spaced(site, 0), [](std::size_t) {});
}

/// One column of ratios for each case, and a row for each map.
class Table {
 public:
  explicit Table(Scorecard& card) : card_(card) {}

  double add(const std::string& name, const Lap& peer, const Lap& ours) {
    for (std::size_t i = 0; i < peer.lengths.size(); ++i) {
      if (std::abs(peer.lengths[i] - ours.lengths[i]) > 1e-4)
        card_.wrong(cat(name, ", query ", i, ": ", ours.lengths[i], " for ", peer.lengths[i]));
    }
    std::printf(" %9.1f %6.0fx", ours.seconds * 1e6 / query_count, peer.seconds / ours.seconds);
    return ratios_[name].emplace_back(peer.seconds / ours.seconds);
  }
  void judge(const std::string& name, double target) {
    card_.at_least(name + ", times Boost", geometric_mean(ratios_[name]), target);
  }

 private:
  Scorecard& card_;
  std::map<std::string, std::vector<double>> ratios_;
};

// Costs of 1, 2 and 4, at random in patches of 8 by 8.
grid::Terrain with_costs(grid::Terrain terrain) {
  std::mt19937 random(1);
  const int across = terrain.width() / 8 + 1;
  std::vector<std::uint8_t> patches(across * (terrain.height() / 8 + 1));
  for (std::uint8_t& patch : patches) patch = static_cast<std::uint8_t>(1 << random() % 3);
  for (int y = 0; y < terrain.height(); ++y) {
    for (int x = 0; x < terrain.width(); ++x) {
      if (terrain.is_open({x, y})) terrain.set({x, y}, patches[y / 8 * across + x / 8]);
    }
  }
  return terrain;
}

// Each door spans a passage from wall to wall, of at most 12 cells, and begins open.
std::vector<grid::Door> doors_for(grid::Terrain terrain) {
  std::mt19937 random(2);
  std::vector<grid::Door> doors;
  const grid::Terrain walls = terrain;
  while (doors.size() < 100) {
    Square cell{static_cast<int>(random() % terrain.width()),
                static_cast<int>(random() % terrain.height())};
    const Square along = random() % 2 == 0 ? Square{1, 0} : Square{0, 1};
    const Square through{along.y, along.x};
    if (walls.is_open(cell - along)) continue;
    grid::Door door{.open = true};
    bool passage = false;
    for (; terrain.is_open(cell) && door.cells.size() < 12; cell = cell + along) {
      door.cells.push_back(cell);
      passage = passage || (walls.is_open(cell + through) && walls.is_open(cell - through));
    }
    if (!passage || walls.is_open(cell)) continue;
    for (const Square part : door.cells) terrain.set(part, grid::Terrain::solid);
    doors.push_back(std::move(door));
  }
  return doors;
}

// Before query i, door i % 100 is toggled: all shut one by one, and then all open again. Boost gets
// its graph changed free of charge. A query that the doors leave without a route gives way to the
// nearest row before it that has one, since Boost could only exhaust the region where wend answers
// at once.
void race_with_doors(const Site& site, Table& table) {
  const std::vector<grid::Door> doors = doors_for(site.terrain);
  const auto opens = [&](std::size_t i) { return i / doors.size() % 2 == 1; };
  grid::Router router = *grid::Router::over(site.terrain, {.doors = doors});
  router.prepare();
  const auto toggle = [&](std::size_t i) {
    router.set_open(grid::DoorId(i % doors.size()), opens(i));
  };

  BoostPeer boost(site.terrain, grid::Moves::eight);
  grid::Terrain terrain = site.terrain;
  grid::RouteScratch scratch;
  std::vector<Query> queries;
  Lap peer;
  for (std::size_t i = 0; i < query_count; ++i) {
    toggle(i);
    for (const Square cell : doors[i % doors.size()].cells)
      terrain.set(cell, opens(i) ? 1 : grid::Terrain::solid);
    for (const Square cell : doors[i % doors.size()].cells) boost.rewire(terrain, cell);
    std::size_t row = i * site.rows.size() / query_count;
    while (!router.connected(site.rows[row].from, site.rows[row].to, scratch))
      row = (row == 0 ? site.rows.size() : row) - 1;
    const Query& query = queries.emplace_back(Query{site.rows[row].from, site.rows[row].to});
    peer.seconds +=
        best_seconds(1, [&] { peer.lengths.push_back(boost.route(query.from, query.to)); });
  }
  table.add("100 doors, one toggled before each query", peer,
            wend_lap(router, site, queries, toggle));
}

/// The processor time of `wend route MAP --scen SCEN --jobs 1`, or 0 if it fails.
double whole_process(const Site& site) {
  std::vector<std::string> words = {WEND_PROGRAM,        "route",  site.file, "--scen",
                                    site.file + ".scen", "--jobs", "1"};
  std::vector<char*> arguments(words.size() + 1);
  std::transform(words.begin(), words.end(), arguments.begin(),
                 [](std::string& word) { return word.data(); });
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addopen(&actions, 1, "/dev/null", O_WRONLY, 0);
  const auto seconds = [](timeval time) {
    return static_cast<double>(time.tv_sec) + static_cast<double>(time.tv_usec) * 1e-6;
  };
  double best = 1e30;
  for (int run = 0; run < 3; ++run) {
    pid_t child = 0;
    int status = 0;
    rusage usage{};
    const bool ran = posix_spawn(&child, arguments[0], &actions, nullptr, arguments.data(),
                                 &arguments.back()) == 0 &&
                     wait4(child, &status, 0, &usage) == child && status == 0;
    best = std::min(best, ran ? seconds(usage.ru_utime) + seconds(usage.ru_stime) : 0);
  }
  posix_spawn_file_actions_destroy(&actions);
  return best;
}

}  // namespace

void bench_routes(Scorecard& card) {
  Table table(card);
  std::vector<double> whole;
  double most_megabytes = 0;
  double longest_preparation = 0;
  std::printf("%-15s %8s %17s %17s %17s %6s %8s %9s\n", "us a query", "Boost", "nothing prepared",
              "doors", "static", "MB", "set-up", "process");
  for (const Site& site : load_sites(card, open_maps)) {
    const Lap peer = boost_lap(site.terrain, spaced(site, 0));
    for (std::size_t i = 0; i < query_count; ++i) {
      if (!site.rows[i * site.rows.size() / query_count].agrees_with(peer.lengths[i]))
        card.wrong(cat("Boost on ", site.name));
    }
    const double a_query = peer.seconds / query_count;
    std::printf("%-15s %8.0f", site.name.c_str(), a_query * 1e6);
    grid::Router router = *grid::Router::over(site.terrain);
    table.add("uniform, nothing prepared", peer, wend_lap(router, site));
    race_with_doors(site, table);
    const double preparation =
        best_seconds(1, [&] { (router = *grid::Router::over(site.terrain)).prepare(); }) / a_query;
    if (router.tier() != Tier::labels) card.wrong(cat("no labels for ", site.name));
    table.add("prepared and static", peer, wend_lap(router, site));
    const double megabytes = static_cast<double>(router.bytes()) / (1 << 20);
    if (site.terrain.costs().size() <= std::size_t{512} * 512)
      most_megabytes = std::max(most_megabytes, megabytes);
    longest_preparation = std::max(longest_preparation, preparation);
    std::printf(" %6.1f %8.0f", megabytes, preparation);
    if (std::min(site.terrain.width(), site.terrain.height()) >= 512) {
      const double seconds = whole_process(site);
      if (seconds == 0) card.wrong(cat("wend route on ", site.name));
      std::printf(" %8.0fx",
                  whole.emplace_back(a_query * static_cast<double>(site.rows.size()) / seconds));
    }
    std::printf("\n");
  }
  for (const Site& site : load_sites(card, std::array{"random512-20-0"})) {
    const Lap peer = boost_lap(site.terrain, spaced(site, 0));
    std::printf("%-15s %8.0f", site.name.c_str(), peer.seconds * 1e6 / query_count);
    table.add("dense clutter, nothing prepared", peer,
              wend_lap(*grid::Router::over(site.terrain), site));
    std::printf("\n");
    table.judge("dense clutter, nothing prepared", 8);
  }
  if (whole.empty()) return;
  table.judge("uniform, nothing prepared", 300);
  table.judge("100 doors, one toggled before each query", 500);
  table.judge("prepared and static", 1500);
  card.at_most("its memory at up to 512x512, MB, worst", most_megabytes, 16);
  card.at_most("its set-up, in Boost queries, worst", longest_preparation, 100);
  card.at_least("wend route --scen as a whole process, times Boost", geometric_mean(whole), 200);
}

void bench_terrain(Scorecard& card) {
  Table table(card);
  std::printf("%-15s %8s %17s %17s\n", "us a query", "Boost", "nothing prepared", "landmarks");
  const std::vector<Site> sites = load_sites(card, open_maps);
  for (const Site& site : sites) {
    grid::Router router = *grid::Router::over(with_costs(site.terrain));
    const Lap peer = boost_lap(router.terrain(), spaced(site, 0));
    std::printf("%-15s %8.0f", site.name.c_str(), peer.seconds * 1e6 / query_count);
    table.add("terrain costs, nothing prepared", peer, wend_lap(router, site));
    router.prepare();
    table.add("terrain costs, with landmarks", peer, wend_lap(router, site));
    std::printf("\n");
  }
  if (sites.empty()) return;
  table.judge("terrain costs, nothing prepared", 13);
  table.judge("terrain costs, with landmarks", 35);
}

}  // namespace wend::bench
