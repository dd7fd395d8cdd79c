#pragma once

#include "scene/collision/solids.hpp"

namespace wend::scene {

/// What a body would come to rest on.
struct GroundContact {
  /// Of the feet.
  double y = -infinity;
  /// False if it hangs by the hips on something too steep to stand on.
  bool firm = false;
  BoxId box;
  /// From its middle to the nearest ground within a step of the feet, seen from above.
  double gap = infinity;
};

/// A body's measures, with what follows from them.
struct BodyMetrics {
  explicit BodyMetrics(const Body& given);

  Body body;
  double radius;
  double height;
  double step;
  /// Ground is walkable if its normal's y is at least this.
  double walkable_normal_y;
  /// The rise of the steepest walkable ground over a run of 1.
  double grade;
  /// The gap that a sweep leaves, and the difference in height that is only rounding.
  double skin;
  double epsilon;
  /// The longest piece of a move in which the ground is looked at only once.
  double max_substep;
};

/// Upward, as a jump begins. It is 0 for a body that cannot jump.
[[nodiscard]] double takeoff_speed(const Body& body);
/// How far a body's middle goes in a jump that clears a gap of `across`.
[[nodiscard]] inline double flight_length(double radius, double across) {
  return std::max(across - 2 * radius, radius / 2);
}

/// The one place where a body meets solids.
///
/// From a step above the feet to the head, the body is hard: nothing ever overlaps that part. Below
/// it are the legs, which climb any walkable surface that they meet and pass over all else. In a
/// jump the legs are hard too.
class Character {
 public:
  Character(const Solids& solids, const BodyMetrics& metrics)
      : solids_(solids), metrics_(metrics) {}

  /// Sets `gap` to that of the last ground.
  Stride walk(Stance& stance, Vec2 shift, double seconds, double& gap) const;
  Stride fly(Stance& stance, Vec3 shift) const;
  bool make_room(Stance& stance) const;
  /// `now` is where the box stands in the solids.
  bool carry(Stance& stance, BoxId id, const Box& before, const Box& now) const;
  [[nodiscard]] std::optional<Stance> stand(Vec3 feet, double depth) const;
  /// Whether the hard part is clear, and the legs are in no ground.
  [[nodiscard]] bool fits(Vec3 feet) const;
  /// The deepest overlap of the body's disc with anything between two heights.
  [[nodiscard]] std::optional<Clearance> overlap(Vec2 at, Heights band) const;
  /// Whether it rests on its rim, higher above its middle's ground than any slope would hold it.
  [[nodiscard]] bool is_perched(Vec3 feet) const;

 private:
  [[nodiscard]] Heights hard_part(double y) const {
    return {y + metrics_.step + metrics_.epsilon, y + metrics_.height - metrics_.epsilon};
  }
  /// The highest rest for feet at `y` or a step above, down to `depth` below.
  [[nodiscard]] GroundContact ground_contact(Vec2 at, double radius, double y, double depth) const;
  /// Visits the outline of all between two heights. Ground counts from `ground_from` up.
  template <class Visit>
  void each_obstacle(Vec2 at, double reach, Heights band, double ground_from, Visit&& visit) const;
  [[nodiscard]] Vec2 slide(Vec3 feet, Vec2 shift, bool climbing, bool& refused) const;
  /// One piece of a move. The feet may rise, and do not sink.
  GroundContact advance(Vec3& feet, Vec2 shift, bool& refused) const;
  /// How high the feet get of `rise`, before the head meets something.
  [[nodiscard]] double rise_from(Vec3 feet, double rise) const;
  /// `walk`, for a body that is in a jump.
  Stride leap(Stance& stance, Vec2 shift, double seconds, double& gap) const;
  /// Sets the body on a ground, and lets it slip if that is not firm.
  void rest(Stance& stance, const GroundContact& on, double seconds) const;
  [[nodiscard]] int pieces_of(double distance) const;

  const Solids& solids_;
  const BodyMetrics& metrics_;
};

}  // namespace wend::scene
