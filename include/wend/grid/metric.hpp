#pragma once

#include <concepts>
#include <cstdint>
#include <functional>
#include <vector>

#include <wend/base/function_ref.hpp>
#include <wend/grid/coords.hpp>

namespace wend::grid {

/// What a game's own coordinate needs, to be used on a board. It doubles as a vector. For a world
/// that wraps, let `+` and `-` wrap.
template <class C>
concept Coord = std::regular<C> && std::totally_ordered<C> && requires(const C a, const C b) {
  { a + b } -> std::convertible_to<C>;
  { a - b } -> std::convertible_to<C>;
  { std::hash<C>{}(a) } -> std::convertible_to<std::size_t>;
};

/// How far apart cells are. Only `distance` is required.
template <Coord C>
struct Metric {
  /// Never more than the true number of steps. A constant 0 will do.
  std::function<std::uint32_t(C a, C b)> distance;

  /// For a metric that is the same everywhere: the vectors of exactly one length, and how many
  /// there are up to a length. With both, a range costs its own size; without, it scans the board.
  std::function<void(std::uint32_t length, FunctionRef<void(C)> visit)> ring = {};
  std::function<std::uint64_t(std::uint32_t length)> count_within = {};

  /// The cell `t / n` of the way from `a` to `b`. Without it there are no lines, and no sight.
  std::function<C(C a, C b, std::uint32_t t, std::uint32_t n)> between = {};

  /// How many of the `distance` steps from `a` to `b` are diagonal, where as few as possible are.
  /// It sharpens a search's estimate when diagonals cost more.
  std::function<std::uint32_t(C a, C b)> diagonals = {};
};

/// The built-in metrics have every extra. Their lines are worked out in integers, so a line has the
/// same shape wherever it lies. Distances stop at 2^32 - 1, and counts at 2^64 - 1.
[[nodiscard]] Metric<Square> manhattan();
[[nodiscard]] Metric<Square> chebyshev();
[[nodiscard]] Metric<Hex> hex_metric();

/// The steps that a board has, and its metric.
template <Coord C>
struct Space {
  /// A direction is known by its position here.
  std::vector<C> directions;
  Metric<C> metric;
  /// Where a step leads, if not to `cell + direction`: for edges that clamp or wrap. Subtracting
  /// the direction must lead back.
  std::function<C(C cell, C direction)> step = {};
};

/// Clockwise from north, with the Manhattan or the Chebyshev metric.
[[nodiscard]] Space<Square> squares(Moves moves);
/// In the order of `HexDirection`.
[[nodiscard]] Space<Hex> hexes();

}  // namespace wend::grid
