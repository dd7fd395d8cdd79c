#pragma once

#include "geom/numbers.hpp"
#include "scene/collision/character.hpp"
#include "scene/collision/locks.hpp"
#include "scene/collision/obstacles.hpp"
#include <wend/scene/stage.hpp>

namespace wend::scene {

/// A box, turned about the axis of a spinner.
[[nodiscard]] inline Box turned(const Spinner& spinner, Box box, double degrees) {
  box.rotation = box.rotation.then(Rotation::about(spinner.axis, degrees));
  return box;
}

[[nodiscard]] inline Box shifted(Box box, Vec3 by) {
  box.centre = box.centre + by;
  return box;
}

/// A door that has opened by some share, from 0 to 1. One without a slide shrinks into a corner.
[[nodiscard]] Box opened(const Door& door, double share = 1);

/// A layout as play begins.
Result<Scene> scene_of(const Layout& layout);

/// What a layout means for one body, triangles and still boxes aside. Play and planning both go by
/// it.
struct Setting {
  /// Refuses a faulty layout or body.
  static Result<Setting> of(const Layout& layout, const Body& body);

  BodyMetrics metrics;
  std::size_t still_boxes = 0;
  std::vector<Door> doors = {};
  std::vector<Elevator> elevators = {};
  std::vector<Spinner> spinners = {};
  std::vector<SendBack> send_backs = {};
  std::vector<AuthoredLink> links = {};
  /// Where the feet are when the body floats or climbs, and when it touches each send-back.
  std::vector<Bounds> float_zones = {};
  std::vector<Bounds> triggers = {};
  /// Below this there is nothing to land on.
  double bottom = infinity;
  /// Play takes no notice of these.
  Obstacles obstacles = {};
  Locks locks = {};

  /// The boxes that move follow the still ones: doors, elevators, spinners.
  [[nodiscard]] BoxId box_of_mover(std::size_t mover) const { return BoxId(still_boxes + mover); }
  [[nodiscard]] BoxId box_of_elevator(std::size_t elevator) const {
    return box_of_mover(doors.size() + elevator);
  }
  [[nodiscard]] BoxId box_of_spinner(std::size_t spinner) const {
    return box_of_elevator(elevators.size() + spinner);
  }

  /// Where the feet are when the body's bounds meet a box.
  [[nodiscard]] Bounds touching(const Bounds& box) const;
  /// Where the feet are when the body touches a door at some point of its slide.
  [[nodiscard]] Bounds doorway(const Door& door) const;
  /// Whether a body is near enough for a door to open.
  [[nodiscard]] bool senses(const Door& door, Vec3 feet) const;
  /// Fills in `locks`. `lockable` has indices of doors, in rising order.
  void set_locks(std::span<const std::uint16_t> lockable, const Solids& still);
  /// The obstacle that a body touches or stands on, with its feet at some of `heights` and its
  /// radius greater by `margin`.
  [[nodiscard]] std::optional<std::uint32_t> obstacle_at(Vec2 at, Heights heights,
                                                         double margin = 0) const {
    return obstacles.within(
        at, metrics.radius + margin,
        {heights.low - metrics.skin, heights.high + metrics.height - metrics.skin});
  }
  [[nodiscard]] bool floats(Vec3 feet) const;
  /// Where a body that is put at `at` comes to rest, no more than `depth` below. One that grazes a
  /// wall is moved aside by up to half its radius.
  [[nodiscard]] std::optional<Stance> settle(const Solids& solids, Vec3 at, double depth) const;
  /// The same for the start of play, with the reason if there is no such place.
  Result<Stance> set_down(const Solids& solids, Vec3 at, std::string_view what) const;
  /// Whether a move sets a send-back off. A body that a teleport has put in one must leave it
  /// first.
  [[nodiscard]] bool enters(std::size_t send_back, Vec3 from, Vec3 to) const;
  /// Sets down the ends of the send-backs and the links, or refuses one.
  Result<void> set_down_ends(const Solids& solids);
  /// How far a frame of a player's wish moves the body.
  [[nodiscard]] Vec3 shift_for(const Stance& stance, Vec3 wish) const;
  /// Moves the body as a player's input does. `gap` is as for `Character::walk`.
  Stride move(const Solids& solids, Stance& stance, Vec3 shift, double seconds, double& gap) const;
  [[nodiscard]] bool kills(const Stance& stance, const Stride& stride) const {
    return stride.landed > metrics.body.drop + metrics.skin || stance.feet.y < bottom;
  }
};

}  // namespace wend::scene
