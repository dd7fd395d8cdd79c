// What the C interface and the Python package add to the C++ calls that they stand for.

#include <cstdio>
#include <fstream>
#include <random>

#include "base/text.hpp"
#include "child.hpp"
#include "moving_ai.hpp"
#include "support/allocations.hpp"
#include <wend/check/check.hpp>
#include <wend/formats/open.hpp>
#include <wend/grid/router.hpp>
#include <wend/grid/shadows.hpp>
#include <wend/wend.h>

namespace wend::bench {
namespace {

wend_spot c_spot(grid::Square cell) { return {{1.0 * cell.x, 1.0 * cell.y, 0}}; }

/// Both answer every row with a number. Gives how many times as long the second takes.
template <class Native, class FromC>
double c_ratio(const Site& site, Scorecard& card, const Native& native, const FromC& from_c) {
  std::array<double, 2> sums{};
  const auto each = [&](const auto& query, double& sum) {
    sum = 0;
    for (const formats::Scenario& row : site.rows) sum += query(row);
  };
  std::array<double, 2> best = {1e30, 1e30};
  for (int run = 0; run < 15; ++run) {
    best[0] = std::min(best[0], best_seconds(1, [&] { each(native, sums[0]); }));
    best[1] = std::min(best[1], best_seconds(1, [&] { each(from_c, sums[1]); }));
  }
  if (sums[0] != sums[1]) card.wrong(site.name + ": C and C++ differ");
  if (test::allocations_in([&] { each(from_c, sums[1]); }) > 0)
    card.wrong(site.name + ": a warm query allocates");
  return best[1] / best[0];
}

/// Caves of 64 by 64 cells, with a start, an exit, keys, locked doors and items.
std::vector<std::uint8_t> random_caves(int count) {
  std::mt19937 random(1);
  std::vector<std::uint8_t> cells;
  for (int cave = 0; cave < count; ++cave) {
    for (int i = 0; i < 64 * 64; ++i) cells.push_back(random() % 100 < 30 ? '#' : '.');
    for (const char thing : std::string_view("KKDD****ES"))
      cells[cells.size() - 1 - random() % 4096] = thing;
  }
  return cells;
}

}  // namespace

void bench_c(Scorecard& card) {
  std::array<std::vector<double>, 3> ratios;
  wend_scratch* c_scratch = nullptr;
  wend_view* c_view = nullptr;
  wend_scratch_new(&c_scratch, nullptr);
  wend_view_new(&c_view, nullptr);
  for (const Site& site : load_sites(card, open_maps)) {
    wend_level* level = nullptr;
    wend_game* game = nullptr;
    wend_level_open(site.file.c_str(), nullptr, &level, nullptr);
    wend_game_new(level, &game, nullptr);
    if (wend_game_prepare(game, nullptr) != WEND_OK) return card.wrong(site.name);
    grid::Router router = *grid::Router::over(site.terrain);
    router.prepare();
    const grid::Shadows shadows(site.terrain);
    grid::RouteScratch scratch;
    grid::View view;
    using Row = formats::Scenario;
    ratios[0].push_back(c_ratio(
        site, card,
        [&](const Row& row) {
          return router.route(row.from, row.to, scratch) == RouteStatus::found ? scratch.cost() : 0;
        },
        [&](const Row& row) {
          const std::array ends = {c_spot(row.from), c_spot(row.to)};
          const wend_route* route = nullptr;
          wend_game_find(game, ends.data(), &ends[1], nullptr, c_scratch, &route, nullptr);
          return route->cost;
        }));
    ratios[1].push_back(c_ratio(
        site, card, [&](const Row& row) { return shadows.sees(row.from, row.to) ? 1 : 0; },
        [&](const Row& row) {
          const std::array ends = {c_spot(row.from), c_spot(row.to)};
          std::int32_t clear = 0;
          wend_game_see(game, ends.data(), &ends[1], &clear, nullptr, nullptr);
          return clear;
        }));
    ratios[2].push_back(c_ratio(
        site, card,
        [&](const Row& row) {
          shadows.cast(row.from, 20, view);
          return view.contains(row.to) ? 1 : 0;
        },
        [&](const Row& row) {
          const wend_spot eye = c_spot(row.from);
          wend_game_view(game, &eye, 20, nullptr, c_view, nullptr);
          return wend_view_contains(c_view, row.to.x, row.to.y);
        }));
    wend_game_free(game);
    wend_level_free(level);
  }
  wend_scratch_free(c_scratch);
  wend_view_free(c_view);
  card.at_most("a route through C, in times C++", geometric_mean(ratios[0]), 1.2);
  card.at_most("a sight line through C, in times C++", geometric_mean(ratios[1]), 1.2);
  card.at_most("a field of view through C, in times C++", geometric_mean(ratios[2]), 1.2);
}

void bench_python(Scorecard& card) {
  namespace fs = std::filesystem;
  constexpr int caves = 200;
  const std::vector<std::uint8_t> cells = random_caves(caves);
  int completable = 0;
  const double native = best_seconds(5, [&] {
    completable = 0;
    for (std::size_t at = 0; at < cells.size(); at += 4096) {
      const auto level =
          formats::open_cells({std::span(cells).subspan(at, 4096), 64, 64}, "", "grid");
      completable += check(**level, (*level)->derive()).verdict == Verdict::completable ? 1 : 0;
    }
  });

  const fs::path folder = fs::temp_directory_path() / cat("wend-python-", getpid());
  fs::create_directories(folder);
  std::ofstream(folder / "caves", std::ios::binary) << std::string(cells.begin(), cells.end());
  std::string command =
      cat("'", (project() / "build/venv/bin/python").string(), "' '",
          (project() / "bench/python_peer.py").string(), "' '", folder.string(), "'");
  for (const Site& site : load_sites(card, open_maps)) command += cat(" '", site.file, "'");
  const bool ran = run_child(command).status == 0;
  int agreed = 0;
  double seconds = 0;
  double unprepared = 0;
  double prepared = 0;
  std::ifstream(folder / "figures") >> agreed >> seconds >> unprepared >> prepared;
  fs::remove_all(folder);
  if (!ran || agreed != completable) return card.wrong("Python failed, or its verdicts differ");
  std::printf("a cave takes %.0f us in C++, and %d of %d are completable\n", 1e6 * native / caves,
              completable, caves);
  card.at_most("checking an array from Python, in times C++", seconds / native, 1.5);
  card.at_least("a route from Python, unprepared, in times networkx", unprepared, 100);
  card.at_least("a route from Python, prepared, in times networkx", prepared, 100);
}

}  // namespace wend::bench
