#pragma once

#include <array>
#include <cstddef>
#include <memory>
#include <optional>
#include <span>

#include <wend/base/id.hpp>
#include <wend/base/result.hpp>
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
struct SweepHit {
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
  [[nodiscard]] std::optional<SweepHit> crossing(Vec2 from, Vec2 to, double radius = 0) const;

 private:
  std::array<Vec2, 6> points_;
  std::size_t count_ = 0;
};

/// Solid from both sides. It is ground wherever it is no steeper than the body can walk.
using Triangle = std::array<Vec3, 3>;
/// A box's position in the list that the scene was made from.
using BoxId = Id<Box>;

/// An upright cylinder. Lengths are in the scene's own units, and times in seconds.
struct Body {
  double radius = 0.6;
  double height = 2;
  /// The tallest ledge that it climbs. Less than a sixteenth of the radius counts as that much.
  double step = 0.9;
  /// The steepest ground that it walks, in degrees up to 80. It slides down what is steeper.
  double slope = 45;
  /// The longest fall that it survives.
  double drop = 6;
  double speed = 6;
  double gravity = 20;
  /// The tallest ledge that a jump clears, and the widest gap between floors of one height. With a
  /// height of 0 it cannot jump.
  double jump_height = 0;
  double jump_across = 0;
};

/// Refuses a body that makes no sense. Every query needs one that passes.
Result<void> validate(const Body& body);
/// Refuses numbers that are not finite or are too large, a negative size and a crooked rotation.
Result<void> validate(const Box& box);

/// Where a body is, and what it is doing.
struct Stance {
  /// The middle of its base, which rests on the highest ground beneath any part of it.
  Vec3 feet;
  /// False while it falls or slides.
  bool grounded = true;
  /// The box that it stands on, if any.
  BoxId on = {};
  double fall_speed = 0;
  /// How far it has fallen since it last touched anything.
  double fallen = 0;
  /// From a jump until it comes down on something. It then takes no step, and both of the above are
  /// negative at first.
  bool jumping = false;
};

/// Makes a body leave the ground, if it is on the ground and can jump. Says whether it did.
bool jump(const Body& body, Stance& stance);
/// The speed over the ground at which a jump clears `jump_across`, at 60 moves a second or more.
[[nodiscard]] double air_speed(const Body& body);

/// What happened in one move.
struct Stride {
  /// Something cut the move short, or turned it aside.
  bool refused = false;
  /// The length of the fall that the move ended, or 0.
  double landed = 0;
};

struct Hit {
  /// Of the ray, from 0 to 1.
  double fraction = 0;
  Vec3 at;
  /// Of length 1, facing the ray.
  Vec3 normal;
  /// Empty for a triangle.
  BoxId box;
};

struct Solids;

/// Triangles that stay and boxes that may move. Queries allocate nothing, and threads may share a
/// scene that none of them changes. Copies share the triangles.
class Scene {
 public:
  /// Triangles without area are left out.
  static Result<Scene> of(std::span<const Triangle> triangles, std::span<const Box> boxes);

  /// One that shares this one's triangles, and has other boxes.
  [[nodiscard]] Result<Scene> with_boxes(std::span<const Box> boxes) const;

  Scene(const Scene& other);
  Scene(Scene&& other) noexcept;
  Scene& operator=(Scene other) noexcept;
  ~Scene();

  [[nodiscard]] const Box& box(BoxId id) const;
  [[nodiscard]] const Outline& outline(BoxId id) const;
  /// Moves a box, and makes its outline. `box` must be valid.
  void place(BoxId id, const Box& box);

  /// Sets a body down on the ground at or below `feet`. Nothing if it does not fit there, or if
  /// there is no ground within `depth`.
  [[nodiscard]] std::optional<Stance> stand(const Body& body, Vec3 feet, double depth) const;
  /// Moves a body by `shift`, climbing steps and sliding along what stops it, and lets gravity act
  /// for `seconds`. The move is swept, however long it is.
  Stride walk(const Body& body, Stance& stance, Vec2 shift, double seconds) const;
  /// The same without gravity.
  Stride fly(const Body& body, Stance& stance, Vec3 shift) const;
  /// Follows up `place`, for one body. If it stood on the box, which was at `before`, it is carried
  /// along and round with it. The rest is as for `make_room`.
  bool carry(const Body& body, Stance& stance, BoxId id, const Box& before) const;
  /// Pushes a body clear of boxes that were moved into it. If there is no room, it returns false
  /// and leaves the body where it was.
  bool make_room(const Body& body, Stance& stance) const;

  /// The first thing on the line between two points. A surface at either end does not count.
  [[nodiscard]] std::optional<Hit> cast(Vec3 from, Vec3 to) const;
  [[nodiscard]] bool sees(Vec3 from, Vec3 to) const;

  /// For wend's own use.
  [[nodiscard]] const Solids& solids() const { return *solids_; }

 private:
  explicit Scene(std::unique_ptr<Solids> solids);

  std::unique_ptr<Solids> solids_;
};

}  // namespace wend::scene
