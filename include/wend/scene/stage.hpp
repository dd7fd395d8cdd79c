#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include <wend/scene/scene.hpp>

namespace wend::scene {

/// Slides aside while a body is near, unless it is locked, and back afterwards.
struct Door {
  /// As it stands when shut.
  Box box;
  /// With none, it is out of the way at once, as suits a door whose motion is not known.
  Vec3 slide;
  /// How near the body must come to the space that the door sweeps. At least the body's width.
  double reach = 5;
  double seconds = 0.5;
};

/// Shuttles between two ends for ever, and carries whoever stands on it.
struct Elevator {
  /// At the end where it begins.
  Box box;
  Vec3 travel;
  /// Seconds from end to end, and at rest at each.
  double seconds = 3;
  double wait = 2;
};

/// Turns about an axis through its centre. It carries a body on top, and pushes others aside.
struct Spinner {
  Box box;
  Vec3 axis = {0, 1, 0};
  /// Degrees a second.
  double rate = 90;
};

/// A stretch of space, along the axes.
struct Zone {
  Vec3 centre;
  Vec3 half;
};

/// Puts a body that comes to touch the zone somewhere else.
struct SendBack {
  Zone zone;
  Vec3 to;
  /// How often it does so, up to 63, before it lets the body by. With 0 it never does.
  unsigned times = 0;
  /// It is meant as a way. Routes may take it, and it may end in another.
  bool is_teleport = false;
};

/// A move that the game makes for the body, if the player asks for it: a zip line, a vault.
struct AuthoredLink {
  Vec3 from;
  Vec3 to;
  bool both_ways = false;
};

/// All that is in a scene.
struct Layout {
  std::vector<Triangle> triangles;
  std::vector<Box> boxes;
  std::vector<Door> doors;
  std::vector<Elevator> elevators;
  std::vector<Spinner> spinners;
  /// A body whose feet are in one has no weight.
  std::vector<Zone> float_zones;
  std::vector<SendBack> send_backs;
  /// They are not solid. A body within a radius of touching one climbs in any direction.
  std::vector<Zone> ladders = {};
  std::vector<AuthoredLink> links = {};
};

Result<void> validate(const Door& door);
Result<void> validate(const Elevator& elevator);
Result<void> validate(const Spinner& spinner);
Result<void> validate(const Zone& zone);
Result<void> validate(const SendBack& send_back);

/// What happened to the body in one frame.
struct Frame {
  bool refused = false;
  /// A send-back moved it.
  bool displaced = false;
  /// It has fallen further than it survives, or out of the scene. It moves no more.
  bool dead = false;
};

struct Setting;

/// A layout in play: one body, and the things that move. A copy plays on by itself.
class Stage {
 public:
  static constexpr double frame_seconds = 1.0 / 60;

  /// Refuses a faulty layout or body, and a start or an end of a send-back or a link with no room
  /// to stand.
  static Result<Stage> begin(const Layout& layout, const Body& body, Vec3 start);
  /// The same, sharing the triangles of a scene that was made from the layout's.
  static Result<Stage> begin(const Layout& layout, const Scene& triangles, const Body& body,
                             Vec3 start);

  /// The same layout with the body at another start. No frame may have been played.
  [[nodiscard]] Result<Stage> with_start(Vec3 start) const;

  /// A locked door does not open. One that is open shuts with the next frame, all at once, or if
  /// the body is in it as soon as the body has left. No door is locked as play begins.
  void lock(std::size_t door, bool locked) { locked_.at(door) = locked; }
  [[nodiscard]] bool is_locked(std::size_t door) const { return locked_.at(door); }

  /// Plays one frame. A wish of length 1 is full speed. Its upward part counts only in a float
  /// zone or on a ladder. It steers a jump, but none of it counts while the body falls or slides. A
  /// box that would crush the body waits.
  Frame step(Vec3 wish, bool jumps = false);
  /// Puts a body that stands within its radius of a link's beginning at its end. Says whether it
  /// did.
  bool take_link(std::size_t link);

  /// The layout's boxes come first, then its doors, elevators and spinners.
  [[nodiscard]] const Scene& scene() const { return scene_; }
  [[nodiscard]] const Stance& stance() const { return stance_; }
  [[nodiscard]] bool floats() const;
  [[nodiscard]] bool is_open(std::size_t door) const;
  /// The seconds for which an elevator will yet rest at its first end, or at its far end.
  [[nodiscard]] double rests_for(std::size_t elevator, bool far_end) const;
  [[nodiscard]] unsigned times_sent(std::size_t send_back) const { return sent_.at(send_back); }

 private:
  Stage(std::shared_ptr<const Setting> setting, Scene scene, const Stance& stance);

  void move_boxes();
  void shut_at_once(std::size_t door);
  /// Sets a moving box's clock, unless the body has no room for that.
  void move_box(std::size_t mover, std::int64_t clock, const Box& box);

  std::shared_ptr<const Setting> setting_;
  Scene scene_;
  Stance stance_;
  /// How many frames each moving box is into its course.
  std::vector<std::int64_t> clocks_;
  std::vector<unsigned> sent_;
  std::vector<bool> locked_;
  bool dead_ = false;
};

}  // namespace wend::scene
