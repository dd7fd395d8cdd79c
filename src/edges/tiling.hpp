#pragma once

#include <algorithm>
#include <numbers>
#include <optional>

#include "geom/polygon.hpp"
#include <wend/edges/cells.hpp>

namespace wend::edges {

/// The distance between columns, and between rows.
constexpr Vec2 pitch_of(Tiling tiling) {
  return tiling == Tiling::hex ? Vec2{std::numbers::sqrt3, 1.5} : Vec2{1, 1};
}

/// The side of `a` that it shares with `b`.
[[nodiscard]] std::optional<int> side_toward(Tiling tiling, Cell a, Cell b);
/// The least box that holds every cell.
[[nodiscard]] Box2 bounds_of(const Window& window);
/// The cells of `window` that could touch the box, and a few more. There may be none.
[[nodiscard]] Window part_near(const Window& window, Box2 box);

constexpr Box2 grown(Box2 box, double by) {
  return {box.low - Vec2{by, by}, box.high + Vec2{by, by}};
}
constexpr Box2 box_of(Vec2 a, Vec2 b) {
  return {{std::min(a.x, b.x), std::min(a.y, b.y)}, {std::max(a.x, b.x), std::max(a.y, b.y)}};
}
constexpr bool holds(Box2 box, Vec2 p) {
  return p.x >= box.low.x && p.x <= box.high.x && p.y >= box.low.y && p.y <= box.high.y;
}
/// The fractions of the way from `from` to `to` between which it is in the box, if it ever is.
[[nodiscard]] std::optional<std::array<double, 2>> part_within(Box2 box, Vec2 from, Vec2 to);

/// Counting row by row.
constexpr std::uint32_t number_in(const Window& window, Cell cell) {
  return (cell.y - window.origin.y) * window.width + (cell.x - window.origin.x);
}

template <class Visit>
void for_each_cell(const Window& window, Visit&& visit) {
  for (int y = 0; y < window.height; ++y) {
    for (int x = 0; x < window.width; ++x) visit(window.origin + Cell{x, y});
  }
}

/// Calls `visit(cell, next)` once for each edge that has a cell of the window on a side.
template <class Visit>
void for_each_edge(const Window& window, Visit&& visit) {
  const int sides = side_count(window.tiling);
  for_each_cell(window, [&](Cell cell) {
    for (int side = 0; side < sides; ++side) {
      const Cell next = neighbour(window.tiling, cell, side);
      if (side < sides / 2 || !window.contains(next)) visit(cell, next);
    }
  });
}

}  // namespace wend::edges
