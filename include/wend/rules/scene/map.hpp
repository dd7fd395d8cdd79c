#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include <wend/level/level.hpp>
#include <wend/scene/stage.hpp>

namespace wend::scene {

using wend::Operation;
using wend::Role;

/// What a finding calls something, and where it points.
struct Part {
  /// Empty for a thing that goes by its kind and index.
  std::string name;
  Location source = {};
};

/// A body takes an item by touching it. It takes a key, works a switch and leaves by an exit by
/// pressing use while it touches one. It touches nothing through a locked door.
struct Object {
  /// A start, an exit, an item, a key or a switch.
  Role role = Role::item;
  Part part;
  Vec3 at;
  /// How far beyond the body it still counts as touched.
  double reach = 0;
  /// Touching any of these counts too. They are not solid.
  std::vector<Triangle> shape = {};
  /// Set if it only looks like what `role` says, as the rest of a sentence: "looks like an exit".
  std::string doubt = {};
  /// What would settle that. For a start, also what would settle whether play begins there. Each
  /// start without any must work, and one with some is in doubt unless it is the first.
  std::vector<Remedy> remedies = {};
  /// For a doubted exit: the level may be about getting here, and not to its other exits.
  bool may_be_aim = false;
  /// For a key: its name, and whether a door uses it up.
  std::string key = {};
  bool spent = false;
  /// For a switch: the names of its doors, what it does to them, and whether it works only once.
  std::vector<std::string> targets = {};
  Operation operation = Operation::open;
  bool once = false;
  /// It plays its part only while this condition holds. See docs/story.md.
  std::string needs = {};
};

/// The part that a door of the layout plays. With no key and no switch it opens for anyone.
struct DoorObject {
  Part part;
  /// The name of the key that opens it.
  std::string key = {};
  /// It is unlocked as play begins, though a switch may lock it.
  bool open = false;
  /// It is locked while this condition does not hold.
  std::string needs = {};
  /// It is among `Level::doors`, as one that can be locked always is.
  bool is_settable = false;
};

/// Something that may be solid or not, and may do more. No sure way touches it, and no way that
/// it might open is ruled out.
struct Unknown {
  enum class Kind : std::uint8_t {
    obstacle,
    ladder,    ///< It may join all the ground that it touches.
    teleport,  ///< It may take a body that touches it to any place.
    platform,  ///< It may do so from any ground.
    unplaced,  ///< Its shape is not known, so the verdict is `unknown` wherever it is.
  };

  Kind kind = Kind::obstacle;
  Part part;
  /// The rest of a sentence whose subject is its name: "looks like a door".
  std::string text;
  std::vector<Remedy> remedies = {};
  std::vector<Triangle> shape = {};
  Vec3 at = {};
};

/// The part that an authored link of the layout plays. The body takes it by pressing use.
struct LinkObject {
  Part part;
  /// It can be taken only while this condition holds.
  std::string needs = {};
};

/// It kills a body that touches it, and play goes on from the first start.
struct Hazard {
  Part part;
  Zone zone;
};

/// The body's jump. What is stated is sure wherever the body has made it. What is left out may be
/// ordinary for the body's height, which keeps a level from being condemned and never proves one.
struct Jump {
  /// Where the body is described, for the remedies of doubts.
  enum class Source : std::uint8_t { level, rules, body_table };

  /// As in `Body`.
  std::optional<double> height;
  std::optional<double> across;
  /// Unless it is the level itself, a fall may be harmless if the body has no `drop`.
  Source source = Source::level;
};

/// The body of a level. What is left out is as in `Body`, with the speed in proportion to the
/// radius, and gravity and the drop to the height.
struct Measures {
  std::optional<double> radius;
  std::optional<double> height;
  std::optional<double> step;
  std::optional<double> slope;
  std::optional<double> drop;
  std::optional<double> speed;
  std::optional<double> gravity;
};

/// A layout and what is in it.
struct Map {
  std::string name;
  std::string file;
  Layout layout;
  std::vector<Object> objects;
  Measures body;
  /// In the order of the layout's lists. They may be shorter.
  std::vector<DoorObject> doors;
  std::vector<Part> elevators;
  std::vector<Part> spinners;
  std::vector<Part> send_backs;
  std::vector<std::string> guesses;
  std::vector<Waiver> waivers;
  std::vector<Unknown> unknowns = {};
  /// Without one, the body cannot jump.
  std::optional<Jump> jump = {};
  /// What `body` leaves out is then a person's: radius 0.3, height 1.8, step 0.35.
  bool in_metres = false;
  /// As `formats::open` reads them.
  std::vector<std::shared_ptr<const StoryFile>> stories = {};
  /// In the order of the layout's links. It may be shorter.
  std::vector<LinkObject> links = {};
  std::vector<Hazard> hazards = {};
};

/// The options come before the map's own measures.
[[nodiscard]] Body body_of(const Map& map, const LevelOptions& options = {});

/// Refuses a start, or the end of a send-back, where the body cannot stand or is sent away at once.
Result<std::unique_ptr<Level>> make_level(Map map, const LevelOptions& options = {});

}  // namespace wend::scene
