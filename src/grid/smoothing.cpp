#include "grid/smoothing.hpp"

#include <algorithm>
#include <cmath>

#include "grid/octile.hpp"
#include <wend/geom/vec.hpp>

namespace wend::grid {
namespace {

// With cell centres at whole numbers: the square of the distance from the segment between the
// origin and `end` to the cell at `centre`, and whether the segment enters the cell or touches it.
struct Nearness {
  double squared;
  bool touches;
};

Nearness nearness(Vec2 end, Vec2 centre) {
  const bool within_box = centre.x >= std::min(end.x, 0.0) && centre.x <= std::max(end.x, 0.0) &&
                          centre.y >= std::min(end.y, 0.0) && centre.y <= std::max(end.y, 0.0);
  if (within_box && 2 * std::abs(cross(end, centre)) <= std::abs(end.x) + std::abs(end.y))
    return {0, true};
  double least = 1e300;
  for (const Vec2 tip : {Vec2{}, end}) {
    const Vec2 gap{std::max(std::abs(tip.x - centre.x) - 0.5, 0.0),
                   std::max(std::abs(tip.y - centre.y) - 0.5, 0.0)};
    least = std::min(least, dot(gap, gap));
  }
  for (const Vec2 half : {Vec2{-0.5, -0.5}, Vec2{0.5, -0.5}, Vec2{0.5, 0.5}, Vec2{-0.5, 0.5}}) {
    const Vec2 corner = centre + half;
    if (dot(corner, end) <= 0 || dot(corner, end) >= dot(end, end)) continue;
    least = std::min(least, cross(end, corner) * cross(end, corner) / dot(end, end));
  }
  return {least, false};
}

bool is_short_cut(const Steps& steps, Square from, Square to, double clearance,
                  std::uint8_t dearest) {
  const Vec2 end{static_cast<double>(to.x - from.x), static_cast<double>(to.y - from.y)};
  const double reach = std::min<double>(clearance, steps.stride()) + 1;
  const auto bounded = [](double value, std::uint32_t size) {
    return static_cast<int>(std::clamp<double>(value, -1, size - 2));
  };
  const int top = bounded(std::floor(std::min(from.y, to.y) - reach), steps.rows());
  const int bottom = bounded(std::ceil(std::max(from.y, to.y) + reach), steps.rows());
  for (int y = top; y <= bottom; ++y) {
    // The part of the segment that comes within reach of this row.
    const auto x_at = [&](double row, double if_level) {
      return from.x +
             end.x * (end.y == 0 ? if_level : std::clamp((row - from.y) / end.y, 0.0, 1.0));
    };
    const double a = x_at(y - reach, 0);
    const double b = x_at(y + reach, 1);
    const int right = bounded(std::ceil(std::max(a, b) + reach), steps.stride());
    for (int x = bounded(std::floor(std::min(a, b) - reach), steps.stride()); x <= right; ++x) {
      const std::uint8_t cost = steps.cost(steps.index({x, y}));
      if ((cost != Terrain::solid && cost <= dearest) || Square{x, y} == from) continue;
      const Nearness near =
          nearness(end, {static_cast<double>(x - from.x), static_cast<double>(y - from.y)});
      if (near.touches || (cost == Terrain::solid && near.squared < clearance * clearance))
        return false;
    }
  }
  return true;
}

}  // namespace

void smooth(const Steps& steps, std::span<const Square> points, double clearance,
            std::vector<Square>& out) {
  out.clear();
  if (points.empty()) return;
  out.push_back(points.front());
  std::uint8_t dearest = 0;
  for (std::size_t i = 1; i < points.size(); ++i) {
    const Square step{sign(points[i].x - points[i - 1].x), sign(points[i].y - points[i - 1].y)};
    std::uint8_t of_this_run = 0;
    for (Square cell = points[i - 1]; cell != points[i];) {
      cell = cell + step;
      of_this_run = std::max(of_this_run, steps.cost(steps.index(cell)));
    }
    dearest = std::max(dearest, of_this_run);
    if (i == 1 || is_short_cut(steps, out.back(), points[i], clearance, dearest)) continue;
    out.push_back(points[i - 1]);
    dearest = of_this_run;
  }
  if (points.size() > 1) out.push_back(points.back());
}

}  // namespace wend::grid
