#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include <wend/geom/vec.hpp>
#include <wend/level/level.hpp>
#include <wend/level/web.hpp>

namespace wend {

/// All that a player can do in one frame. Directions are along the level's own axes.
struct Intent {
  /// Where to go; a length of 1 is full speed. Its upward part counts only without gravity.
  Vec3 wish;
  /// Where to look. Without it the body keeps its heading.
  std::optional<Vec3> face = {};
  bool use = false;
  bool fire = false;
  /// Which thing to use, where several are in reach. It must be in reach like any other.
  ThingId with = {};
  /// These are held, and a jump or a dash is made as they go down.
  bool jump = false;
  bool dash = false;
  /// In a side view, the form to take: 0 is the plain one, and then come those of the abilities.
  std::optional<std::uint8_t> form = {};
};

enum class Outcome : std::uint8_t {
  playing,
  finished,  ///< The body has left by an exit, or reached the goal.
  dead,
};

/// What a player could tell after a frame.
struct Observation {
  /// A standing body is placed by its feet.
  Spot spot;
  /// The move of the last frame.
  Vec3 velocity;
  Vec3 facing;
  /// False while falling. A body without gravity never falls.
  bool grounded = true;
  /// Collision cut the last move short.
  bool refused = false;
  /// A warp or a send-back put the body here in the last frame.
  bool displaced = false;
  Outcome outcome = Outcome::playing;
};

/// Where play stands, in the terms of the level's web.
struct Standing {
  /// Empty where the body is on no node: in the air, say.
  NodeId node;
  State state;
};

/// How the body gets to a waypoint.
enum class Gait : std::uint8_t {
  planar,   ///< In the plane of x and y.
  gravity,  ///< Over ground, with y up.
  flying,
};

/// What the walk's settings scale with. Lengths are in the level's own units.
struct Stature {
  double radius = 0.5;
  /// How far a frame at full speed takes the body.
  double speed = 0.1;
  /// The side of the cells that ways are planned on, or else about the body's width.
  double cell = 1;
  /// How the body moves until a waypoint says otherwise.
  Gait gait = Gait::planar;
};

struct Waypoint {
  Spot spot;
  Gait gait = Gait::planar;
  /// How near counts as there, and how far a coarse stick may stray from the line that leads here.
  double within = 0;
  /// Press use on arriving.
  bool use = false;
  /// If not 0, the body stands here until `Sim::ready` holds for this: a door, an elevator.
  std::uint32_t awaits = 0;
  /// The frames that the wait is known to take, on top of those that the walker allows any wait.
  std::uint32_t delay = 0;
  /// What to use, as `Intent::with`.
  ThingId with = {};
  /// What to play from here, whatever the stick, once any wait is over: a jump.
  std::vector<Intent> inputs = {};
};

/// What the walker wants done next.
struct Errand {
  /// What is left of the plan, from the node that the body is on. May be empty.
  std::span<const Step> steps;
  /// The place to touch after the last step, if any.
  const Place* place = nullptr;
  /// Where steps were refused entry on this leg.
  std::span<const Vec3> bans = {};
};

/// Inputs from one rest to the next, for another engine to play. docs/side-on.md has the words.
struct InputScript {
  struct Hold {
    std::string keys;
    std::uint32_t frames = 1;
    /// If not empty, the keys are let go as soon as this is true: "x>=120".
    std::string until = {};
    /// If not empty, the ability whose form is taken first, or "plain".
    std::string form = {};
  };

  std::string map;
  /// The middle of the feet, in the map's pixels.
  Vec2 from;
  Vec2 to;
  std::vector<Hold> holds = {};
  /// It must begin when the frames played, modulo `period`, come to `phase`.
  std::uint32_t period = 1;
  std::uint32_t phase = 0;
};

/// A way through the level's geometry that does the first part of an errand.
struct Way {
  /// Points to steer through.
  std::vector<Waypoint> points;
  /// Or else inputs that did it on a clone, for a body with momentum. The walker plays them as they
  /// are, whatever its stick.
  std::vector<Intent> rehearsed;
  /// How many of the errand's steps it takes.
  std::size_t steps = 0;
  /// Whether it goes on to touch the errand's place.
  bool arrives = false;
  /// If not empty, why there is no way. The step at fault is then the one at index `steps`.
  std::string failure;
  /// What `rehearsed` comes to, if the Sim can say that with conditions.
  std::vector<InputScript> scripts = {};
};

/// A level being played. Only `step` moves the body, and only through the level's own collision.
class Sim {
 public:
  virtual ~Sim() = default;
  Sim& operator=(const Sim&) = delete;

  /// Plays one frame.
  virtual Observation step(const Intent& intent) = 0;
  [[nodiscard]] virtual Observation observe() const = 0;
  [[nodiscard]] virtual std::unique_ptr<Sim> clone() const = 0;

  [[nodiscard]] virtual Standing standing() const = 0;
  /// Whether the body has touched the thing of a place at any time since play began.
  [[nodiscard]] virtual bool touched(ThingId thing) const = 0;
  [[nodiscard]] virtual Way way(const Errand& errand) const = 0;
  [[nodiscard]] virtual bool ready(std::uint32_t /*awaited*/) const { return true; }
  [[nodiscard]] virtual Stature stature() const { return {}; }
  /// Where nodes overlap, the body is on others besides the one that `standing` names.
  [[nodiscard]] virtual bool is_on(NodeId node) const { return standing().node == node; }
  /// Picks one of several starts by its `Move::begin` leg. It does nothing after the first frame.
  virtual void choose_start(LegId /*leg*/) {}
  /// Where each of the spots lies on the level's `Picture`. Empty if the Sim cannot tell.
  [[nodiscard]] virtual std::vector<Vec2> on_picture(std::span<const Spot> /*spots*/) const {
    return {};
  }

  /// How the level's doors stand now. Empty where `Level::doors` is refused.
  [[nodiscard]] virtual OpenDoors open_doors() const { return {}; }
  /// Opens or shuts one of `Level::doors()` at once, whatever locks it. No key, push or switch
  /// opens a door that was shut this way. The web knows nothing of it, so plans may no longer hold.
  virtual Result<void> set_door(std::size_t /*door*/, bool /*open*/) {
    return Error{"the doors of this kind of level cannot be set"};
  }

 protected:
  Sim() = default;
  Sim(const Sim&) = default;
};

}  // namespace wend
