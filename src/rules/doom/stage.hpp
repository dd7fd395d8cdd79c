#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include <wend/rules/doom/map.hpp>

namespace wend::doom {

using sectors::LineId;
using sectors::SectorId;

/// 16.16 fixed point.
using Fixed = std::int32_t;
inline constexpr Fixed one = 1 << 16;

/// A bit for each key: blue, yellow and red cards, then the skulls in the same order.
using Keys = std::uint8_t;

enum class Role : std::uint8_t {
  scenery,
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
struct Prop {
  /// Into `Map::things`.
  std::uint32_t index = 0;
  Role role = Role::scenery;
  Vec2 at;
  SectorId sector;
  std::int32_t type = 0;
  std::int32_t radius = 20;
  Keys key = 0;
  /// "blue card", "medikit".
  const char* name = "";

  [[nodiscard]] bool solid() const { return role >= Role::obstacle && role <= Role::doll; }
};

/// A map as play begins, with the lookups that the rules need. It never changes.
class Stage {
 public:
  /// `map` must be valid, and have a tree.
  Stage(Map map, const Settings& settings);

  [[nodiscard]] const Map& map() const { return map_; }
  [[nodiscard]] const sectors::Map& plan() const { return map_.plan; }
  [[nodiscard]] const Settings& settings() const { return settings_; }
  [[nodiscard]] std::span<const Prop> props() const { return props_; }
  /// Null if the map has no start for the first player.
  [[nodiscard]] const MapThing* start() const;

  /// The sector that side 0 or 1 of a line faces. Empty if it has no such side.
  [[nodiscard]] SectorId facing(LineId line, int side) const;
  /// Both in ascending order.
  [[nodiscard]] std::span<const LineId> lines_of(SectorId sector) const;
  [[nodiscard]] std::span<const SectorId> tagged(std::int32_t tag) const;
  /// By the map's tree, with the engine's rounding.
  [[nodiscard]] SectorId sector_at(Fixed x, Fixed y) const;

 private:
  Map map_;
  Settings settings_;
  std::vector<Prop> props_;
};

}  // namespace wend::doom
