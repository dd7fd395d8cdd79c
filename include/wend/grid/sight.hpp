#pragma once

#include <concepts>
#include <cstdint>
#include <functional>
#include <optional>
#include <vector>

#include <wend/grid/geometry.hpp>

/// Sight along lines of cells, on any board. For a fast field of view on squares, see shadows.hpp.
namespace wend::grid {

/// What stops sight. Anything left empty stops nothing.
template <Coord C>
struct SightRules {
  std::function<bool(C cell)> opaque = {};
  /// For what depends on who is looking: cover, and one-way windows.
  std::function<bool(C eye, C cell, C target)> hides = {};
  /// A cell blocks if its `top` rises above the line between the `eye_level`s of the two ends. Set
  /// both or neither. One function serves both ends, which keeps sight mutual.
  std::function<std::int32_t(C cell)> top = {};
  std::function<std::int32_t(C cell)> eye_level = {};
  /// Where a line goes diagonally between two squares: how many of them must be clear. The default
  /// seals the gap between two walls that meet at a corner.
  Corners gaps = Corners::loose;
  /// Whether a cell that the board lacks is a wall, or thin air.
  bool absent_blocks = false;
};

/// The farthest that `view_by_lines` looks, since its cost grows with the cube of the radius.
inline constexpr std::uint32_t farthest_view_by_lines = 64;

namespace detail {

/// `rise * n > climb * t`, where each product can need 65 bits.
[[nodiscard]] bool overtops(std::int64_t rise, std::uint32_t n, std::int64_t climb,
                            std::uint32_t t);

template <Coord C>
bool sees(const Board<C>& board, Index eye, Index target, const SightRules<C>& rules) {
  WEND_REQUIRE(!rules.top == !rules.eye_level);
  const Line<C> line(board, eye, target);
  if (line.is_sparse() && rules.absent_blocks) return false;
  // `t` is how far from the eye the line is as it passes.
  const auto blocks = [&](const C& cell, std::uint32_t t) {
    if (!board.contains(cell)) return rules.absent_blocks;
    if (rules.opaque && rules.opaque(cell)) return true;
    if (rules.hides && rules.hides(line.from, cell, line.to)) return true;
    if (!rules.top) return false;
    const std::int64_t level = rules.eye_level(line.from);
    return overtops(rules.top(cell) - level, line.length, rules.eye_level(line.to) - level, t);
  };
  const auto distance_to = [&](const C& cell) {
    return board.space().metric.distance(line.from, cell);
  };
  bool clear = true;
  line.for_each_sample([&](std::uint32_t t) {
    const C cell = line[t];
    if (cell != line.from && cell != line.to && blocks(cell, distance_to(cell))) clear = false;
    if constexpr (std::same_as<C, Square>) {
      const Square last = line[t - 1];
      if (rules.gaps == Corners::free || last.x == cell.x || last.y == cell.y) return clear;
      // A flank stands beside both ends of the step, and blocks only if it is high enough for both.
      const auto shuts = [&](Square flank) {
        return blocks(flank, distance_to(last)) && blocks(flank, distance_to(cell));
      };
      const int shut = (shuts({last.x, cell.y}) ? 1 : 0) + (shuts({cell.x, last.y}) ? 1 : 0);
      if (shut >= (rules.gaps == Corners::strict ? 1 : 2)) clear = false;
    }
    return clear;
  });
  return clear;
}

}  // namespace detail

/// Whether nothing between the two cells blocks. The ends never do, so a wall can be seen. Refused
/// if the metric has no lines.
template <Coord C>
Result<bool> sees(const Board<C>& board, Index eye, Index target, const SightRules<C>& rules) {
  if (!board.space().metric.between) return detail::no_lines();
  return detail::sees(board, eye, target, rules);
}

/// Every cell within `radius` that the eye `sees`, itself too, in the board's order.
template <Coord C>
Result<void> view_by_lines(const Board<C>& board, Index eye, std::uint32_t radius,
                           const SightRules<C>& rules, std::vector<Index>& out) {
  out.clear();
  if (!board.space().metric.between) return detail::no_lines();
  if (radius > farthest_view_by_lines) {
    return Error{"a view by lines reaches at most " + std::to_string(farthest_view_by_lines) +
                 " cells"};
  }
  range(board, eye, 0, radius, out);
  std::erase_if(out, [&](Index target) { return !detail::sees(board, eye, target, rules); });
  return {};
}

/// The same as a region.
template <Coord C>
Result<Board<C>> view_by_lines(const Board<C>& board, Index eye, std::uint32_t radius,
                               const SightRules<C>& rules) {
  std::vector<Index> seen;
  if (const Result<void> done = view_by_lines(board, eye, radius, rules, seen); !done)
    return done.error();
  return board.region(seen);
}

}  // namespace wend::grid
