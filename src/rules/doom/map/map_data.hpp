#pragma once

// The first stage: a map as play begins. `MapData` spawns the things of the chosen skill, with
// DEHACKED applied, and indexes lines by sector and sectors by tag. specials.hpp decodes a line's
// special through one table, and turns it into the plane motions that it would start at given
// heights. The simulation (engine/) and the analysis (logic/) both read specials from there, so
// they cannot disagree on what a line does.

#include <array>
#include <cstdint>
#include <map>
#include <span>
#include <utility>
#include <vector>

#include <wend/rules/doom/map.hpp>

namespace wend::doom {

using sectors::LineId;
using sectors::SectorId;

/// 16.16 fixed point.
using Fixed = std::int32_t;
inline constexpr Fixed one = 1 << 16;

/// Rounded to the nearest, and held within what a `Fixed` can be.
[[nodiscard]] Fixed to_fixed(double units);
/// Rounds toward minus infinity, and wraps as the engine's product does.
[[nodiscard]] constexpr Fixed fixed_mul(Fixed a, Fixed b) {
  return static_cast<Fixed>((std::int64_t{a} * b) >> 16);
}
/// The engine's sums wrap, as those of far-flung points do.
[[nodiscard]] constexpr Fixed plus(Fixed a, Fixed b) {
  return static_cast<Fixed>(std::int64_t{a} + b);
}
[[nodiscard]] constexpr Fixed minus(Fixed a, Fixed b) {
  return static_cast<Fixed>(std::int64_t{a} - b);
}

/// A map has y pointing north, and a `Picture` has it pointing down.
[[nodiscard]] inline Vec2 on_picture(Vec2 point) { return {point.x, -point.y}; }

/// Bits of `Line::flags` that only Doom has.
inline constexpr std::uint32_t two_sided = 4;
inline constexpr std::uint32_t passes_use = 512;

/// Whether MBF21 would stop the player at the line. It ignores its flags where old editors set
/// 2048.
[[nodiscard]] inline bool blocks_players_in_mbf21(const sectors::Line& line) {
  return (line.flags & (8192U | 2048U)) == 8192;
}

/// Sector specials: a door that shuts after 30 seconds, a floor that hurts until the level ends,
/// and a door that opens after 5 minutes.
inline constexpr std::int32_t door_shuts_by_timer = 10;
inline constexpr std::int32_t damage_and_exit = 11;
inline constexpr std::int32_t door_opens_by_timer = 14;

/// MBF21's bit of a sector's special with which it kills at once. The bits for damage then say how.
inline constexpr std::int32_t kills_at_once = 4096;

/// A bit for each key: blue, yellow and red cards, then the skulls in the same order.
using Keys = std::uint8_t;

/// A bit for each skill, from 1 to 5.
using Skills = std::uint8_t;
inline constexpr Skills every_skill = 31;

enum class ThingRole : std::uint8_t {
  scenery,  ///< Kept only on a conveyor, which may carry it over a line.
  obstacle,
  barrel,
  brain,
  doll,  ///< A player start other than the last.
  key,
  item,
  landing,  ///< Where a teleport leads.
  monster,  ///< Takes no part in play, but for what its death sets off.
};

/// A thing that is there at the chosen skill.
struct PlacedThing {
  /// Into `Map::things`.
  std::uint32_t index = 0;
  ThingRole role = ThingRole::scenery;
  Vec2 at;
  SectorId sector;
  std::int32_t type = 0;
  std::int32_t radius = 20;
  Keys key = 0;
  /// "blue card", "medikit".
  const char* name = "";
  /// Those on which it is there. All of them, if only one is judged.
  Skills skills = every_skill;
  /// For a barrel: shots destroy it.
  bool is_shootable = false;

  [[nodiscard]] bool solid() const {
    return role >= ThingRole::obstacle && role <= ThingRole::doll;
  }
};

[[nodiscard]] inline bool flies(const PlacedThing& thing) {
  return thing.type == 71 || thing.type == 3005 || thing.type == 3006;
}

/// Whether a map for ZDoom may define a thing of this type for itself. Of those that are not Doom's
/// own, only ZDoom's markers, lights and sounds are known to be inert.
[[nodiscard]] bool is_custom(std::int32_t type);

/// What one sector's floor can take over from another's.
struct Surface {
  /// Equal for floors with the same flat.
  std::uint32_t flat = 0;
  std::int32_t special = 0;
};

/// The numbers in a name such as "E2M4". For "MAP07", and any other name, the episode is 0.
struct MapNumber {
  int episode = 0;
  int map = 1;
};

/// A map as play begins, with the lookups that the rules need. It never changes.
class MapData {
 public:
  /// `map` must be valid, and have a tree.
  MapData(Map map, const Settings& settings);

  [[nodiscard]] const Map& map() const { return map_; }
  [[nodiscard]] const sectors::Map& plan() const { return map_.plan; }
  /// With the rules that the map asks for, unless others were chosen.
  [[nodiscard]] const Settings& settings() const { return settings_; }
  /// Vanilla rules apply only because nothing says which do.
  [[nodiscard]] bool may_be_boom() const;
  /// Nothing says whether MBF21's flags count.
  [[nodiscard]] bool may_be_mbf21() const;
  /// An option or a COMPLVL lump says which rules apply.
  [[nodiscard]] bool has_stated_rules() const;
  [[nodiscard]] std::span<const PlacedThing> things() const { return things_; }
  /// The things that only other skills have, where those are judged too.
  [[nodiscard]] std::span<const PlacedThing> absent() const { return absent_; }
  /// Null if the map has no start for the first player.
  [[nodiscard]] const MapThing* start() const;

  [[nodiscard]] std::pair<Vec2, Vec2> ends_of(LineId line) const {
    const sectors::Line& drawn = plan().lines[line.index()];
    return {plan().vertices[drawn.from.index()], plan().vertices[drawn.to.index()]};
  }
  [[nodiscard]] Vec2 middle_of(LineId line) const;
  /// The sector that side 0 or 1 of a line faces. Empty if it has no such side.
  [[nodiscard]] SectorId facing(LineId line, int side) const;
  /// Both in ascending order.
  [[nodiscard]] std::span<const LineId> lines_of(SectorId sector) const;
  [[nodiscard]] std::span<const SectorId> tagged(std::int32_t tag) const;
  /// By the map's tree, with the engine's rounding.
  [[nodiscard]] SectorId sector_at(Fixed x, Fixed y) const;

  /// The sector beyond a line of `sector`. Empty unless the line is marked as two-sided.
  [[nodiscard]] SectorId beyond(LineId line, SectorId sector) const;
  /// By sector, as play begins.
  [[nodiscard]] std::span<const Surface> surfaces() const { return surfaces_; }
  [[nodiscard]] MapNumber map_number() const { return map_number_; }

 private:
  /// A node of the tree. A child is another cut, or below 0 the complement of a sector.
  struct BspNode {
    Fixed x, y, dx, dy;
    std::array<std::int32_t, 2> children;
  };

  void place_things();

  Map map_;
  Settings settings_;
  MapNumber map_number_;
  std::vector<PlacedThing> things_;
  std::vector<PlacedThing> absent_;
  std::vector<BspNode> bsp_nodes_;
  std::vector<std::array<SectorId, 2>> faces_;
  std::vector<std::vector<LineId>> lines_;
  std::vector<Surface> surfaces_;
  std::map<std::int32_t, std::vector<SectorId>> tagged_;
};

}  // namespace wend::doom
