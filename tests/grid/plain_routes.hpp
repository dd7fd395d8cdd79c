#pragma once

#include <cmath>
#include <numbers>
#include <set>
#include <span>
#include <vector>

#include "support/support.hpp"
#include <wend/grid/terrain.hpp>

// The rules of movement and Dijkstra's algorithm, as plainly as they can be written.
namespace wend::test {

inline constexpr double no_route = 1e18;

inline double step_cost(const grid::Terrain& terrain, grid::Movement movement, grid::Square a,
                        grid::Square b) {
  if (!terrain.is_open(a) || !terrain.is_open(b)) return no_route;
  if (a.x == b.x || a.y == b.y) return terrain.cost(b);
  const int flanks = (terrain.is_open({a.x, b.y}) ? 1 : 0) + (terrain.is_open({b.x, a.y}) ? 1 : 0);
  const int needed = movement.corners == grid::Corners::strict  ? 2
                     : movement.corners == grid::Corners::loose ? 1
                                                                : 0;
  return movement.moves == grid::Moves::eight && flanks >= needed
             ? terrain.cost(b) * std::numbers::sqrt2
             : no_route;
}

/// Row by row.
inline std::vector<double> costs_from(const grid::Terrain& terrain, grid::Movement movement,
                                      grid::Square from) {
  std::vector<double> best(terrain.costs().size(), no_route);
  std::set<std::pair<double, grid::Square>> open = {{0, from}};
  while (!open.empty()) {
    const auto [cost, cell] = *open.begin();
    open.erase(open.begin());
    if (!terrain.is_open(cell) || best[cell.y * terrain.width() + cell.x] <= cost) continue;
    best[cell.y * terrain.width() + cell.x] = cost;
    for (int n = 0; n < 9; ++n) {
      const grid::Square next{cell.x + n % 3 - 1, cell.y + n / 3 - 1};
      const double step = step_cost(terrain, movement, cell, next);
      if (step != no_route && best[next.y * terrain.width() + next.x] == no_route)
        open.emplace(cost + step, next);
    }
  }
  return best;
}

/// What walking from turn to turn costs. At least `no_route` if any step is not allowed.
inline double cost_along(const grid::Terrain& terrain, grid::Movement movement,
                         std::span<const grid::Square> points) {
  double total = 0;
  for (std::size_t i = 1; i < points.size(); ++i) {
    const grid::Square run = points[i] - points[i - 1];
    const int steps = std::max(std::abs(run.x), std::abs(run.y));
    if (steps == 0 || run.x % steps != 0 || run.y % steps != 0) return no_route;
    const grid::Square step{run.x / steps, run.y / steps};
    for (grid::Square at = points[i - 1]; at != points[i]; at = at + step)
      total += step_cost(terrain, movement, at, at + step);
  }
  return total;
}

inline grid::Square any_cell(Dice& dice, const grid::Terrain& terrain) {
  return {dice.below(terrain.width()), dice.below(terrain.height())};
}

/// Blocks and specks, some maps long enough for a run to span several machine words.
inline grid::Terrain random_terrain(Dice& dice, int size, int dearest) {
  const int longer = 1 + (dice.percent(15) ? size * 2 : size / 3);
  const int shorter = 1 + dice.below(1 + size / 4);
  const bool wide = dice.percent(50);
  grid::Terrain terrain =
      must(grid::Terrain::filled(wide ? longer : shorter, wide ? shorter : longer));
  const int extent = dice.between(1, 5);
  for (int n = longer * shorter * dice.below(60) / 100 / (extent * extent); n > 0; --n) {
    const grid::Square corner = any_cell(dice, terrain);
    const auto cost =
        static_cast<std::uint8_t>(dearest == 1 || dice.percent(40) ? 0 : dice.between(1, dearest));
    for (int y = dice.below(extent), width = dice.below(extent); y >= 0; --y) {
      for (int x = width; x >= 0; --x) {
        if (terrain.contains(corner + grid::Square{x, y}))
          terrain.set(corner + grid::Square{x, y}, cost);
      }
    }
  }
  return terrain;
}

}  // namespace wend::test
