#pragma once

#include <algorithm>
#include <array>
#include <compare>
#include <cstdint>
#include <functional>
#include <limits>
#include <string>

namespace wend::grid {

namespace detail {

constexpr std::int32_t saturated(std::int64_t value) {
  return static_cast<std::int32_t>(std::clamp<std::int64_t>(
      value, std::numeric_limits<std::int32_t>::min(), std::numeric_limits<std::int32_t>::max()));
}

}  // namespace detail

/// A square cell, or the vector between two: x runs east and y south. Arithmetic saturates, so the
/// two ends of the range never become neighbours.
struct Square {
  std::int32_t x = 0;
  std::int32_t y = 0;

  friend constexpr auto operator<=>(Square, Square) = default;
  friend constexpr Square operator+(Square a, Square b) {
    return {detail::saturated(std::int64_t{a.x} + b.x), detail::saturated(std::int64_t{a.y} + b.y)};
  }
  friend constexpr Square operator-(Square a, Square b) {
    return {detail::saturated(std::int64_t{a.x} - b.x), detail::saturated(std::int64_t{a.y} - b.y)};
  }
};

/// The directions on squares, clockwise. The odd ones are the diagonals.
enum class Compass : std::uint8_t { n, ne, e, se, s, sw, w, nw };

/// Clockwise by `eighths` of a turn, which may be negative.
[[nodiscard]] constexpr Compass turned(Compass direction, int eighths) {
  return static_cast<Compass>((static_cast<int>(direction) + eighths) & 7);
}
[[nodiscard]] constexpr Compass opposite(Compass direction) { return turned(direction, 4); }
[[nodiscard]] constexpr bool is_diagonal(Compass direction) {
  return (static_cast<int>(direction) & 1) != 0;
}
[[nodiscard]] constexpr Square offset(Compass direction) {
  const auto eastward = [](Compass d) {
    return d == Compass::n || d == Compass::s ? 0 : d < Compass::s ? 1 : -1;
  };
  return {eastward(direction), eastward(turned(direction, -2))};
}

/// A hex in axial coordinates, or the vector between two: q runs east and r north-east. Arithmetic
/// saturates.
struct Hex {
  std::int32_t q = 0;
  std::int32_t r = 0;

  /// The third axis, with q + r + s = 0.
  [[nodiscard]] constexpr std::int64_t s() const { return -std::int64_t{q} - r; }

  friend constexpr auto operator<=>(Hex, Hex) = default;
  friend constexpr Hex operator+(Hex a, Hex b) {
    return {detail::saturated(std::int64_t{a.q} + b.q), detail::saturated(std::int64_t{a.r} + b.r)};
  }
  friend constexpr Hex operator-(Hex a, Hex b) {
    return {detail::saturated(std::int64_t{a.q} - b.q), detail::saturated(std::int64_t{a.r} - b.r)};
  }
};

/// The directions on hexes, anticlockwise. The names fit hexes drawn with a point at the top.
enum class HexDirection : std::uint8_t { e, ne, nw, w, sw, se };

[[nodiscard]] constexpr HexDirection opposite(HexDirection direction) {
  return static_cast<HexDirection>((static_cast<int>(direction) + 3) % 6);
}
[[nodiscard]] constexpr Hex offset(HexDirection direction) {
  constexpr std::array<Hex, 6> offsets = {{{1, 0}, {0, 1}, {-1, 1}, {-1, 0}, {0, -1}, {1, -1}}};
  return offsets[static_cast<int>(direction)];
}

/// How hexes are numbered by column and row: which rows are shifted right (pointy hexes), or which
/// columns down (flat ones).
enum class Stagger : std::uint8_t { odd_r, even_r, odd_q, even_q };

/// As (column, row), clamped to 32 bits.
[[nodiscard]] Square to_offset(Hex hex, Stagger stagger);
[[nodiscard]] Hex from_offset(Square cell, Stagger stagger);

enum class Moves : std::uint8_t { four, eight };

/// What a diagonal step needs of the two cells that it passes between. A cell that is off the board
/// counts as closed.
enum class Corners : std::uint8_t {
  strict,  ///< Both are open.
  loose,   ///< One is open.
  free,
};

/// How a body steps from square to square.
struct Movement {
  Moves moves = Moves::eight;
  Corners corners = Corners::strict;
};

/// `(3, -5)`.
[[nodiscard]] std::string to_string(Square cell);
[[nodiscard]] std::string to_string(Hex cell);

}  // namespace wend::grid

template <>
struct std::hash<wend::grid::Square> {
  std::size_t operator()(wend::grid::Square cell) const noexcept {
    return static_cast<std::uint32_t>(cell.x) * std::size_t{0x9E37'79B1} +
           static_cast<std::uint32_t>(cell.y);
  }
};

template <>
struct std::hash<wend::grid::Hex> {
  std::size_t operator()(wend::grid::Hex cell) const noexcept {
    return std::hash<wend::grid::Square>{}({cell.q, cell.r});
  }
};
