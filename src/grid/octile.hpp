#pragma once

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <vector>

#include <wend/grid/coords.hpp>

namespace wend::grid {

// Searches add integers, so that equal routes tie exactly. The ratio is sqrt(2) to ten digits: no
// two routes that differ by fewer than 80,782 straight steps are put in the wrong order.
inline constexpr std::uint64_t straight_cost = 80'782;
inline constexpr std::uint64_t diagonal_cost = 114'243;

/// The cost of crossing open ground of cost 1 with eight moves.
inline std::uint64_t octile(int dx, int dy) {
  const auto x = static_cast<std::uint64_t>(std::abs(dx));
  const auto y = static_cast<std::uint64_t>(std::abs(dy));
  return std::max(x, y) * straight_cost + std::min(x, y) * (diagonal_cost - straight_cost);
}

inline int sign(int value) { return (value > 0 ? 1 : 0) - (value < 0 ? 1 : 0); }

/// Where the way from `from` to `to` turns, if it takes its diagonal steps first.
inline Square bend(Square from, Square to) {
  const int slant = std::min(std::abs(to.x - from.x), std::abs(to.y - from.y));
  return {from.x + sign(to.x - from.x) * slant, from.y + sign(to.y - from.y) * slant};
}

/// Adds a point to a line of straight and diagonal runs, keeping only the turns.
inline void extend(std::vector<Square>& points, Square next) {
  const auto heading = [](Square a, Square b) { return Square{sign(b.x - a.x), sign(b.y - a.y)}; };
  const std::size_t count = points.size();
  if (count >= 1 && points.back() == next) return;
  if (count >= 2 && heading(points[count - 2], points.back()) == heading(points.back(), next)) {
    points.back() = next;
  } else {
    points.push_back(next);
  }
}

}  // namespace wend::grid
