#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "rules/doom/map/map_data.hpp"
#include <wend/base/function_ref.hpp>

// What line specials do. The web and the simulation both read it from here.
namespace wend::doom {

enum class Trigger : std::uint8_t {
  none,  ///< The player cannot set it off: a scroller, a teleport for monsters.
  walk,
  press,
  door,  ///< Pressed, and moves the line's back sector.
  shot,
};

enum class Effect : std::uint8_t {
  nothing,
  door,
  lift,
  floor,
  ceiling,
  stairs,
  donut,
  elevator,
  crusher,
  stop_lift,
  stop_crusher,
  teleport,       ///< To a landing in the tagged sector, from the front only.
  line_teleport,  ///< To the other line with the tag.
  exit,
  unknown,  ///< The engine may give it a meaning that wend does not know.
};

struct Special {
  Trigger trigger = Trigger::none;
  Effect effect = Effect::nothing;
  bool repeats = false;
  /// It works for a player who holds a key of each of these sets.
  std::vector<Keys> locks = {};
  /// A teleport that keeps the player's speed, and facing relative to the line.
  bool silent = false;
  /// A line teleport that leads out of the other side.
  bool reversed = false;
  /// A conveyor, a wind or ice: it acts on bodies in the tagged sectors all the time.
  bool pushes = false;
  /// A monster can set it off too.
  bool monsters = false;

  [[nodiscard]] bool teleports() const {
    return effect == Effect::teleport || effect == Effect::line_teleport;
  }
};

/// Under vanilla rules, a number that only Boom knows does nothing.
[[nodiscard]] Special special_of(std::int32_t number, Compat compat);
/// What the line does when a monster or any other thing crosses it. Its trigger may be `none`.
[[nodiscard]] Special special_for_things(std::int32_t number, Compat compat);

struct Heights {
  Fixed floor = 0;
  Fixed ceiling = 0;

  friend constexpr auto operator<=>(const Heights&, const Heights&) = default;
};

/// As play begins.
[[nodiscard]] inline Heights initial_heights(const MapData& map_data, SectorId sector) {
  const sectors::Sector& drawn = map_data.plan().sectors[sector.index()];
  return {to_fixed(drawn.floor), to_fixed(drawn.ceiling)};
}

enum class Plane : std::uint8_t { floor, ceiling };

enum class Cycle : std::uint8_t {
  once,      ///< To `target`, and stays.
  and_back,  ///< To `target`, waits, and goes to `rest`.
  forever,   ///< Between `target` and `rest`, waiting at each.
};

/// What a plane does on meeting a body that it leaves no room for.
enum class Contact : std::uint8_t {
  keeps_on,  ///< It presses on if it crushes, and else waits for room.
  slows,     ///< The same, but at 1/8 of a unit a tic for the rest of the move.
  waits,     ///< It waits for room even if it crushes.
  reverses,
};

/// One plane's movement.
struct Motion {
  SectorId sector;
  Plane plane = Plane::floor;
  Cycle cycle = Cycle::once;
  /// +1 or -1: the way that it sets out. A target on the other side is reached at once.
  int direction = 1;
  Fixed target = 0;
  Fixed rest = 0;
  /// A tic.
  Fixed speed = one;
  /// In tics.
  int wait = 0;
  bool crushes = false;
  /// What the sector's special becomes.
  std::optional<std::int32_t> special = {};
  /// What its `Surface::flat` becomes.
  std::optional<std::uint32_t> flat = {};
  /// Those two change when it arrives, and not when it sets out.
  bool changes_late = false;
  Contact contact = Contact::keeps_on;
  /// The effect that started it.
  Effect effect = Effect::floor;
  /// Its target hangs on the height of a texture that is not known.
  bool guessed = false;
  /// For a step of stairs: the first of its flight.
  SectorId first_step = {};
};

/// Whether a line that works once is used up even when it starts nothing.
[[nodiscard]] constexpr bool is_used_up_in_vain(Trigger trigger, Compat compat) {
  return compat == Compat::vanilla && (trigger == Trigger::walk || trigger == Trigger::shot);
}

[[nodiscard]] constexpr Plane plane_moved_by(Effect effect) {
  return effect == Effect::door || effect == Effect::ceiling || effect == Effect::crusher
             ? Plane::ceiling
             : Plane::floor;
}

/// The map at the moment of a trigger.
struct MapSnapshot {
  static constexpr auto at_rest = [](SectorId /*sector*/, Plane /*plane*/) { return false; };

  FunctionRef<Heights(SectorId)> heights;
  /// Whether a plane is already moving, which may make its sector ignore the trigger.
  FunctionRef<bool(SectorId, Plane)> busy = at_rest;
  /// By sector. If empty, they are as play begins.
  std::span<const Surface> surfaces = {};
  /// Boom's generalized stairs go the other way each time. If this is not given, they are taken to
  /// be due to go back whenever they have been built.
  std::optional<bool> stairs_go_back = {};
};

/// Appends what setting off `line` would start, in the order in which the engine starts them.
void motions_of(const MapData& map_data, LineId line, const MapSnapshot& snapshot,
                std::vector<Motion>& out);

/// How far a door in this sector would open.
[[nodiscard]] Fixed open_height(const MapData& map_data, SectorId sector,
                                FunctionRef<Heights(SectorId)> heights);
/// Where a teleport leads, on the chosen skill or on one from 1 to 5. Null if nowhere.
[[nodiscard]] const PlacedThing* landing_of(const MapData& map_data, LineId line, int skill = 0);
[[nodiscard]] bool is_secret_exit(std::int32_t number);
/// Where a line teleport leads. Empty if nowhere.
[[nodiscard]] LineId destination_line_of(const MapData& map_data, LineId line);

/// What the death of every monster of one type sets off on this map.
struct Boss {
  std::int32_t type = 0;
  /// "the barons of hell are killed".
  std::string assumes;
  bool ends_level = false;
  /// Otherwise it acts as a line with this special and tag would.
  std::int32_t special = 0;
  std::int32_t tag = 0;
};

/// Only of types that the map has at the chosen skill. Brains are not among them.
[[nodiscard]] std::vector<Boss> bosses_of(const MapData& map_data);
void motions_of(const MapData& map_data, const Boss& boss, const MapSnapshot& snapshot,
                std::vector<Motion>& out);

/// Whether it does something for a player under Boom's rules alone.
[[nodiscard]] bool needs_boom(std::int32_t number);
/// Whether the map has such a line.
[[nodiscard]] bool wants_boom(const MapData& map_data);
/// Whether `bosses_of` has what the action does, if the map has its monsters.
[[nodiscard]] bool is_modelled(const BossAction& action, Compat compat);

/// What a sector does at once to a player whose feet are on its floor.
enum class Fatality : std::uint8_t { none, unless_protected, kills, ends_level };
[[nodiscard]] Fatality fatality_of(std::int32_t sector_special, Compat compat);
/// At once, or when its damage has done its work.
[[nodiscard]] bool ends_level(std::int32_t sector_special, Compat compat);

/// Health lost every 32 tics on the floor of a sector with this special.
[[nodiscard]] int damage_of(std::int32_t sector_special, Compat compat);
[[nodiscard]] bool is_secret(std::int32_t sector_special, Compat compat);

}  // namespace wend::doom
