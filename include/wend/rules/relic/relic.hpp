#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <wend/base/result.hpp>
#include <wend/level/level.hpp>
#include <wend/volume/volume.hpp>

/// A volume with places, barriers and the triggers that open them.
namespace wend::relic {

/// What everything that an author wrote has.
struct Part {
  std::string key;
  std::string display = {};
  Location source = {};
};

/// Fires once, and stays fired.
struct Trigger {
  enum class Kind : std::uint8_t {
    reach,   ///< The traveller comes within `amount` of a point with the role `name`, rock or no.
    signal,  ///< `name` is sent: by a barrier as `KEY_opened`, as `RELIC_taken`, or by the story.
    timer,   ///< `amount` seconds pass.
    never,   ///< `name` is some other quest verb.
  };

  Kind kind = Kind::never;
  std::string name = {};
  double amount = 0;
  Location source = {};
};

/// Reads `reach ROLE [RADIUS]`, `signal NAME`, `N seconds` or `N minutes`. The rest never fires.
[[nodiscard]] Trigger parse_trigger(std::string_view text, Location source = {});

/// A room, a passage or a solid.
struct Piece : Part {
  volume::Primitive shape;
};

struct Point : Part {
  Vec3 at;
  /// In lower case. The first point with `entrance` is the way in.
  std::vector<std::string> roles = {};
  bool hidden = false;
};

/// An item or a spawn, at the point with the same key or else in the middle of a room.
struct Contents : Part {
  Vec3 at;
  std::string item = {};
  std::int32_t quantity = 1;
  std::string spawn = {};
  std::optional<Trigger> starts = {};
};

struct Barrier : Part {
  volume::Sphere sphere;
  std::optional<Trigger> opens = {};
  /// Any one of `beam`, `tether` and `check SKILL DIFFICULTY` opens it from close by.
  std::vector<std::string> clear_with = {};
  Location clear_source = {};
};

/// Positions are measured from `origin`.
struct Relic : Part {
  Vec3 origin = {};
  double margin = 20;
  double step = 450;
  std::vector<Piece> rooms = {};
  std::vector<Piece> solids = {};
  std::vector<Point> points = {};
  std::vector<Contents> contents = {};
  std::vector<Barrier> barriers = {};
  /// What its reader had to say.
  std::vector<Finding> findings = {};
  std::vector<Waiver> waivers = {};
};

/// Builds the web and lints it. `options.radius` replaces the margin. Positions in the level are in
/// world coordinates.
Result<std::unique_ptr<Level>> make_level(Relic relic, const LevelOptions& options = {});

}  // namespace wend::relic
