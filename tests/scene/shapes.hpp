#pragma once

#include <vector>

#include "support/support.hpp"
#include <wend/scene/stage.hpp>

namespace wend::test {

inline scene::Box block(Vec3 low, Vec3 high) { return {(low + high) / 2, (high - low) / 2}; }

inline Vec3 any_point(Dice& dice, Vec3 low, Vec3 high) {
  return {dice.real(low.x, high.x), dice.real(low.y, high.y), dice.real(low.z, high.z)};
}

/// Any rotation, and often one that leaves an axis upright or level.
inline scene::Rotation any_rotation(Dice& dice) {
  using scene::Rotation;
  const Rotation heading = Rotation::about({0, 1, 0}, dice.percent(30) ? 0 : dice.real(0, 360));
  if (dice.percent(25)) return Rotation::about({1, 0, 0}, 90.0 * dice.below(4)).then(heading);
  if (dice.percent(25)) return Rotation::about({0, 0, 1}, dice.real(0, 360)).then(heading);
  return Rotation::of_quaternion(any_point(dice, {-1, -1, -1}, {1, 1, 1}), dice.real(-1, 1));
}

inline Vec3 point_of(const scene::Box& box, Vec3 share) {
  return box.centre +
         box.rotation({box.half.x * share.x, box.half.y * share.y, box.half.z * share.z});
}

/// The same boxes as triangles that face out.
inline std::vector<scene::Triangle> triangles_of(const std::vector<scene::Box>& boxes) {
  std::vector<scene::Triangle> triangles;
  for (const scene::Box& box : boxes) {
    for (const Vec3 axis : {Vec3{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}) {
      for (const double side : {-1.0, 1.0}) {
        const Vec3 u = {axis.z, axis.x, axis.y};
        const Vec3 v = cross(axis * side, u);
        const auto at = [&](double a, double b) {
          return point_of(box, axis * side + u * a + v * b);
        };
        triangles.push_back({at(-1, -1), at(1, -1), at(1, 1)});
        triangles.push_back({at(-1, -1), at(1, 1), at(-1, 1)});
      }
    }
  }
  return triangles;
}

/// A slab whose top rises along x from a point.
inline scene::Box slope(Vec3 from, double degrees, double run, double width) {
  const scene::Rotation turn = scene::Rotation::about({0, 0, 1}, degrees);
  const double half = run / turn.x.x / 2;
  return {from + turn({half, -0.1, 0}), {half, 0.1, width / 2}, turn};
}

}  // namespace wend::test
