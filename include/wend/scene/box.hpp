#pragma once

#include <array>
#include <cstddef>
#include <optional>
#include <span>

#include <wend/geom/vec.hpp>

// In a scene y is up. A `Vec2` is a place or a move seen from above: (x, z).
namespace wend::scene {

/// Where a thing's own three axes point. They must have length 1 and be at right angles.
struct Rotation {
  Vec3 x = {1, 0, 0};
  Vec3 y = {0, 1, 0};
  Vec3 z = {0, 0, 1};

  /// By the right-hand rule. `axis` may have any length but 0. Quarter turns about x, y or z are
  /// exact.
  [[nodiscard]] static Rotation about(Vec3 axis, double degrees);
  /// The quaternion may have any length but 0.
  [[nodiscard]] static Rotation of_quaternion(Vec3 xyz, double w);

  [[nodiscard]] Vec3 operator()(Vec3 v) const { return x * v.x + y * v.y + z * v.z; }
  /// This rotation, and after it `next`.
  [[nodiscard]] Rotation then(const Rotation& next) const { return {next(x), next(y), next(z)}; }
};

struct Box {
  Vec3 centre;
  /// Along its own axes. A box with a half-extent of 0 is flat.
  Vec3 half;
  Rotation rotation = {};
};

/// Where a step first touches something.
struct Crossing {
  /// Of the step, from 0 to 1.
  double fraction = 0;
  /// Of length 1, pointing away from what was touched.
  Vec2 normal;
};

/// The shape of a box seen from above: a rectangle, a hull of four or six points, or a segment.
class Outline {
 public:
  explicit Outline(const Box& box);

  /// In order around it. A box that is only an upright line has one point.
  [[nodiscard]] std::span<const Vec2> points() const { return {points_.data(), count_}; }
  /// How far inside the edges a point lies. Outside, minus its distance.
  [[nodiscard]] double depth(Vec2 point) const;
  /// Where a disc that moves from `from` to `to` first touches. One that touches already is stopped
  /// at once if it moves further in, and is otherwise free.
  [[nodiscard]] std::optional<Crossing> crossing(Vec2 from, Vec2 to, double radius = 0) const;

 private:
  std::array<Vec2, 6> points_;
  std::size_t count_ = 0;
};

}  // namespace wend::scene
