#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "rules/tiles/assembly/blocks.hpp"
#include "rules/tiles/assembly/cell_rules.hpp"
#include "rules/tiles/board/board.hpp"
#include "rules/tiles/meaning/classify.hpp"
#include "rules/tiles/movement/top_down.hpp"
#include <wend/level/level.hpp>

namespace wend::tiles {

/// Where a map lies on the board.
struct MapOffset {
  std::uint32_t grid = 0;
  Square shift;
};

/// Where a warp leads.
enum class Landing : std::uint8_t {
  floor,
  wall,     ///< The game may let the player step out of it, or may not.
  away,     ///< Out of what is checked: to a map that exists, or may, but was not opened.
  missing,  ///< To a map that the game does not have.
  unknown,  ///< Its destination is missing or broken.
  loop,     ///< It is one of a ring of warps that each fire the next.
};

/// An entity, placed on the board.
struct PlacedEntity : MapEntity {
  /// Whether it is an item or a key, which the body should be able to touch.
  [[nodiscard]] bool is_touched() const {
    return !is(Role::exit) && (is(Role::item) || is(Role::key));
  }

  std::uint32_t map_index = 0;
  std::vector<Cell> cells;
  Landing landing = Landing::unknown;
  /// Where a warp leaves the body or, from inside a wall, where it could step out to.
  std::vector<Cell> arrivals;
  /// The rule that its `faults` are reported under.
  std::string_view fault_rule = "broken-reference";
  /// It stands for the whole of its map.
  bool is_map = false;
  /// It is an exit only because it looks like one, and the level marks none.
  bool is_assumed_exit = false;
  /// For an event that is entered: the direction in which the body must step there, if any.
  std::optional<Compass> heading = {};
};

struct Start {
  Cell cell = 0;
  EntityId entity;
};

/// The walls at their true size, but for those that are objects, which are entities.
struct TrueWalls {
  /// By cell, whether a wall fills it.
  std::vector<bool> fills;
  /// Each with its map, in whose pixels it is.
  std::vector<std::pair<std::uint32_t, Outline>> shapes = {};
};

/// The maps of one level, laid out and understood.
struct LevelData {
  About about;
  std::vector<SourceMap> maps;
  std::vector<MapOffset> offsets;
  /// The map that bare coordinates refer to.
  std::uint32_t home = 0;
  Board board;
  MoveRules move_rules;
  std::unique_ptr<const MovementModel> movement;
  EntityList<PlacedEntity> entities{PlainDoors::open};
  std::vector<Start> starts;
  /// Where play might begin instead, if the choice was a guess.
  std::vector<Start> other_starts;
  /// By cell, the suspect that may bar the body from standing there. Empty if there is none
  /// anywhere.
  std::vector<EntityId> doubted_by;
  CellRuleTable cell_rules;
  Blocks blocks;
  /// Set in a side view, where the cells above serve only to name places and to see by.
  std::optional<TrueWalls> true_walls;

  /// The cell at a square of a map, which must be inside it.
  [[nodiscard]] Cell cell(std::uint32_t map_index, Square square) const {
    return board.grids[offsets[map_index].grid].cell(square + offsets[map_index].shift);
  }
  /// The places from which the body is on the entity, or with `beside` also next to it.
  [[nodiscard]] std::vector<Cell> positions_at(const PlacedEntity& entity, bool beside) const;
  /// The first place where the body fits on one of `cells`.
  [[nodiscard]] std::optional<Cell> position_on(const std::vector<Cell>& cells) const;
  /// Where a step or a link in that direction leads, whatever is shut.
  [[nodiscard]] std::optional<Cell> move_from(Cell cell, Compass direction) const;
  /// When the story's walls keep the body from a position.
  [[nodiscard]] Condition is_shut(Cell position) const;
  /// The cells of the doors that are not open. With an empty list, doors are as play begins. The
  /// story's walls and the blocks are always so.
  [[nodiscard]] std::vector<Cell> shut_cells(const OpenDoors& open) const;
  /// The square of its grid that a spot is in, unless it is off the grid.
  Result<Square> square_at(const Spot& spot) const;
  /// Or a goal.
  [[nodiscard]] bool has_exit() const {
    return entities.has(Role::exit) || !entities.story().goals.empty();
  }
  /// Whether it has no story, no ice and no blocks.
  [[nodiscard]] bool is_plain() const {
    return cell_rules.empty() && entities.story().variables.empty();
  }

  // What becomes of a body that a warp or an event puts down. `there` is what lies on its landing.

  [[nodiscard]] bool enters_a_map_by(const PlacedEntity& sender) const;
  /// Whether a warp there fires.
  [[nodiscard]] bool is_chained(const PlacedEntity& sender, std::span<const EntityId> there) const;
  /// The doors that must let it in.
  [[nodiscard]] std::vector<EntityId> locks_met_by(const PlacedEntity& sender,
                                                   std::span<const EntityId> there) const;

  /// Whether the cell lies in a map.
  [[nodiscard]] bool is_in(std::uint32_t map_index, Cell cell) const;
  /// The cells of a place given by name, as `X,Y` or as `MAP:X,Y`. Of several with the name, the
  /// home map's wins.
  Result<std::vector<Cell>> find(std::string_view place) const;
};

/// Marks walls, thin walls and one-way sides on the board. Returns whether the map's rules found
/// anything that says what blocks. May add entities for ledges to the map.
Result<bool> paint(LevelData& level, std::uint32_t map_index);

[[nodiscard]] Web derive(const LevelData& level);
Result<std::unique_ptr<Sim>> play(const LevelData& level);
[[nodiscard]] Picture draw(const LevelData& level);
[[nodiscard]] std::vector<Vec2> on_picture(const LevelData& level, std::span<const Spot> spots);
[[nodiscard]] std::vector<Route> find_routes(const LevelData& level, std::span<const Trip> trips,
                                             const RouteOptions& options);
Result<Sight> see(const LevelData& level, const OpenDoors& doors, const Spot& from, const Spot& to);
Result<std::vector<Seen>> view(const LevelData& level, const OpenDoors& doors, const Spot& from,
                               double range);
[[nodiscard]] std::unique_ptr<Level> as_level(LevelData level);

[[nodiscard]] inline Vec3 point_of(Square square) { return {1.0 * square.x, 1.0 * square.y}; }

}  // namespace wend::tiles
