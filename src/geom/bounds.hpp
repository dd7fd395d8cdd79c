#pragma once

#include <algorithm>

#include <wend/geom/vec.hpp>

namespace wend {

inline Vec3 least(Vec3 a, Vec3 b) {
  return {std::min(a.x, b.x), std::min(a.y, b.y), std::min(a.z, b.z)};
}
inline Vec3 most(Vec3 a, Vec3 b) {
  return {std::max(a.x, b.x), std::max(a.y, b.y), std::max(a.z, b.z)};
}
inline Vec3 cube(double side) { return {side, side, side}; }

/// A box along the axes.
struct Bounds {
  Vec3 low;
  Vec3 high;

  [[nodiscard]] Vec3 centre() const { return (low + high) * 0.5; }
  [[nodiscard]] Bounds grown(double by) const { return {low - cube(by), high + cube(by)}; }
  [[nodiscard]] Vec3 clamp(Vec3 point) const { return most(low, least(high, point)); }
  [[nodiscard]] double squared_gap(Vec3 point) const {
    const Vec3 gap = point - clamp(point);
    return dot(gap, gap);
  }
  [[nodiscard]] bool holds(Vec3 point) const { return meets({point, point}); }
  [[nodiscard]] Bounds joined(const Bounds& other) const {
    return {least(low, other.low), most(high, other.high)};
  }
  [[nodiscard]] bool meets(const Bounds& other) const {
    return low.x <= other.high.x && other.low.x <= high.x && low.y <= other.high.y &&
           other.low.y <= high.y && low.z <= other.high.z && other.low.z <= high.z;
  }
  [[nodiscard]] double Vec3::* longest_axis() const {
    const Vec3 size = high - low;
    return size.x >= size.y && size.x >= size.z ? &Vec3::x : size.y >= size.z ? &Vec3::y : &Vec3::z;
  }
};

}  // namespace wend
