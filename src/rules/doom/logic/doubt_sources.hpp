#pragma once

#include <string>
#include <vector>

#include "rules/doom/map/specials.hpp"
#include <wend/level/web.hpp>

// Finds what a map has that wend does not model, and bounds what each such thing could do.
// `HeightConditions` turns those bounds into unsure windows, and `WebBuilder` into legs that carry
// a doubt.
namespace wend::doom {

/// One thing that is not modelled. Doubt source `i` is doubt `i` of the web.
struct DoubtSource {
  Thing thing;
  /// As `Doubt::text`.
  std::string text;
  Doubt::Kind kind = Doubt::Kind::passage;

  /// What it may start, as far as that can be told from how the map begins.
  std::vector<Motion> motions = {};
  /// Whether those may happen against the player's will, and so bar a way.
  bool hinders = true;
  /// Sectors that a body may be unable to pass, and those in which it is pushed about.
  std::vector<SectorId> barred = {};
  std::vector<SectorId> pushed = {};
  /// Lines that may stop a body, teleport it, or let its use ray through.
  std::vector<LineId> walls = {};
  std::vector<LineId> teleports = {};
  std::vector<LineId> pass_through = {};
  /// Lines that may kill the player, and whether a rider may set one of them off.
  std::vector<LineId> fatal = {};
  bool kills_unaided = false;
  /// It may end the level: by a way of its own, or by these exit lines.
  bool ends_level = false;
  std::vector<LineId> exits = {};
  /// What it may pick up for the player, as indices into the map's things, and other keys.
  std::vector<std::uint32_t> pickups = {};
  Keys keys = 0;
  /// It may also take those pickups out of the player's reach.
  bool moves_pickups = false;
  /// A rider's script says when its motions start and when it picks keys up.
  bool is_scripted = false;
  /// It lets the player jump and crouch.
  bool lets_jump = false;
  /// For what only a monster might set off: the line.
  LineId line = {};
};

/// Those that show without knowing where the player or a rider can go.
[[nodiscard]] std::vector<DoubtSource> doubt_sources_of(const MapData& map_data);

/// Whether a line's special may do something that wend knows no bounds for.
[[nodiscard]] bool is_unknown(const MapData& map_data, LineId line);

/// Whether anything in the map ends it, or may.
[[nodiscard]] bool may_end(const MapData& map_data);

/// Adds what setting the line off may do, under the map's rules.
void add_effects(const MapData& map_data, LineId line, DoubtSource& doubt_source);

/// By sector: whether a conveyor or a wind carries things there, or may.
[[nodiscard]] std::vector<bool> carrying_sectors(const MapData& map_data);

/// The sectors to which a teleport of any kind takes what crosses the line, monsters included.
[[nodiscard]] std::vector<SectorId> teleported_to(const MapData& map_data, LineId line);

[[nodiscard]] Thing thing_for(const MapData& map_data, const PlacedThing& thing);

}  // namespace wend::doom
