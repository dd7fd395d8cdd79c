#pragma once

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <numbers>
#include <span>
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

/// Of straight and diagonal runs through the points.
inline double length_through(std::span<const Square> points) {
  int steps = 0;
  int diagonal = 0;
  for (std::size_t i = 1; i < points.size(); ++i) {
    const int across = std::abs(points[i].x - points[i - 1].x);
    const int down = std::abs(points[i].y - points[i - 1].y);
    steps += std::max(across, down);
    diagonal += std::min(across, down);
  }
  return steps - diagonal + diagonal * std::numbers::sqrt2;
}

inline int sign(int value) { return (value > 0 ? 1 : 0) - (value < 0 ? 1 : 0); }

/// Where the way from `from` to `to` turns, if it takes its diagonal steps first.
inline Square bend(Square from, Square to) {
  const int slant = std::min(std::abs(to.x - from.x), std::abs(to.y - from.y));
  return {from.x + sign(to.x - from.x) * slant, from.y + sign(to.y - from.y) * slant};
}

/// Builds a line of straight and diagonal runs, keeping only the turns.
class Turns {
 public:
  /// `points` must be empty.
  Turns(std::vector<Square>& points, Square first) : points_(points), last_(first) {
    points.push_back(first);
  }

  [[nodiscard]] Square last() const { return last_; }

  void go_to(Square next) {
    const int heading = 3 * sign(next.x - last_.x) + sign(next.y - last_.y);
    if (heading == 0) return;
    if (heading == heading_) points_.pop_back();
    points_.push_back(last_ = next);
    heading_ = heading;
  }

 private:
  std::vector<Square>& points_;
  Square last_;
  int heading_ = 0;
};

}  // namespace wend::grid
