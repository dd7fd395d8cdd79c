#include "rules/tiles/assembly/level_data.hpp"

#include <algorithm>
#include <cmath>

#include "base/ranges.hpp"
#include "base/text.hpp"
#include "level/positions.hpp"
#include "rules/tiles/board/rasterize.hpp"
#include "rules/tiles/meaning/map_names.hpp"
#include "text/fold.hpp"

namespace wend::tiles {

std::vector<Cell> LevelData::positions_at(const PlacedEntity& entity, bool beside) const {
  std::vector<Cell> positions;
  const auto add = [&](Cell cell) {
    const std::vector<Cell> over = movement->positions_over(board, cell);
    positions.insert(positions.end(), over.begin(), over.end());
  };
  for (const Cell cell : entity.cells) {
    add(cell);
    if (!beside) continue;
    const CellGrid& grid = board.grid_of(cell);
    for_each_direction(sides_of(grid.lattice()) & ~board.cut[cell],
                       [&](Compass direction) { add(grid.step(cell, direction)); });
  }
  std::sort(positions.begin(), positions.end());
  positions.erase(std::unique(positions.begin(), positions.end()), positions.end());
  return positions;
}

std::optional<Cell> LevelData::position_on(const std::vector<Cell>& cells) const {
  for (const Cell cell : cells) {
    const std::vector<Cell> positions = movement->positions_over(board, cell);
    if (!positions.empty()) return positions.front();
  }
  return {};
}

std::optional<Cell> LevelData::move_from(Cell cell, Compass direction) const {
  if (has(movement->steps(cell), direction)) return board.grid_of(cell).step(cell, direction);
  std::optional<Cell> next;
  movement->for_each_link(cell, [&](const MovementModel::Link& link) {
    if (link.direction == direction) next = link.to;
  });
  return next;
}

Condition LevelData::is_shut(Cell position) const {
  if (cell_rules.empty()) return Condition::never();
  const CellGrid& grid = board.grid_of(position);
  std::vector<Condition> parts;
  for_each_cell({grid.square(position), move_rules.body, move_rules.body}, [&](Square square) {
    const CellRules& rules = cell_rules.at(grid.cell(square));
    Condition shut = rules.is_wall_beneath ? Condition() : Condition::never();
    for (const EntityId id : rules.covers) {
      const PlacedEntity& cover = entities[id];
      shut = cover.is(Role::wall) ? Condition::any_of({cover.needs, std::move(shut)})
                                  : Condition::all_of({cover.needs.negated(), std::move(shut)});
    }
    parts.push_back(std::move(shut));
  });
  return Condition::any_of(std::move(parts));
}

// An event in a dialogue does not know which map the body is in.
bool LevelData::enters_a_map_by(const PlacedEntity& sender) const {
  return sender.map_index != sender.to_map_index ||
         (sender.written_event && !sender.written_event->place.node.empty());
}

bool LevelData::is_chained(const PlacedEntity& sender, std::span<const EntityId> there) const {
  return ranges::any_of(there, [&](EntityId id) {
    return entities[id].is(Role::warp) && (sender.chains || entities[id].chains);
  });
}

std::vector<EntityId> LevelData::locks_met_by(const PlacedEntity& sender,
                                              std::span<const EntityId> there) const {
  std::vector<EntityId> doors;
  for (const EntityId id : there) {
    if (sender.is(Role::warp) && entities[id].has_lock()) doors.push_back(id);
  }
  return doors;
}

std::vector<Cell> LevelData::shut_cells(const OpenDoors& open) const {
  std::vector<Cell> cells;
  for (const EntityId door : entities.shut_doors(open))
    cells.insert(cells.end(), entities[door].cells.begin(), entities[door].cells.end());
  for (const EntityId block : blocks.pushable) cells.push_back(entities[block].cells.front());
  const std::vector<std::uint8_t> values = entities.story().initial_values();
  for (const PlacedEntity& cover : entities) {
    for (const Cell cell : cover.cover_order > 0 ? cover.cells : std::vector<Cell>()) {
      const CellRules& rules = cell_rules.at(cell);
      bool is_wall = rules.is_wall_beneath;
      for (const EntityId id : rules.covers) {
        if (entities[id].needs.holds(values)) is_wall = entities[id].is(Role::wall);
      }
      if (is_wall) cells.push_back(cell);
    }
  }
  return cells;
}

Result<Square> LevelData::square_at(const Spot& spot) const {
  if (spot.frame >= board.grids.size())
    return Error{cat("the level has no frame ", spot.frame), {maps[home].map.file}};
  const Area& area = board.grids[spot.frame].area();
  if (std::abs(spot.at.x) < 2e9 && std::abs(spot.at.y) < 2e9) {
    const Square square{static_cast<int>(std::floor(spot.at.x)),
                        static_cast<int>(std::floor(spot.at.y))};
    if (area.contains(square)) return square;
  }
  return Error{cat(position_text(spot.at, 2), " is outside the map, which runs from ",
                   to_string(area.origin), " to ",
                   to_string(area.origin + Square{area.width - 1, area.height - 1})),
               {maps[home].map.file}};
}

bool LevelData::is_in(std::uint32_t map_index, Cell cell) const {
  const MapOffset& frame = offsets[map_index];
  return board.grid_index(cell) == frame.grid &&
         maps[map_index].map.area.contains(board.grids[frame.grid].square(cell) - frame.shift);
}

Result<std::vector<Cell>> LevelData::find(std::string_view place) const {
  const Location where{maps[home].map.file};
  if (const std::optional<Vec3> at = parse_position(place)) {
    const Result<Square> square = square_at({*at, offsets[home].grid});
    if (!square) return square.error();
    return std::vector{board.grids[offsets[home].grid].cell(*square)};
  }
  if (const std::size_t colon = place.rfind(':'); colon != std::string_view::npos) {
    const std::optional<std::uint32_t> map = map_called(maps, place.substr(0, colon));
    const std::optional<Vec3> at = parse_position(place.substr(colon + 1));
    if (map && at) {
      const Result<Square> square = square_at({*at, offsets[*map].grid});
      if (!square) return Error{square.error().message, {maps[*map].map.file}};
      return std::vector{board.grids[offsets[*map].grid].cell(*square)};
    }
  }
  std::vector<PlaceName> names =
      entities.names(starts.empty() ? EntityId() : starts.front().entity);
  std::erase_if(
      names, [&](const PlaceName& name) { return entities[EntityId(name.place)].cells.empty(); });
  for (PlaceName& name : names) {
    if (name.rank == 0 && entities[EntityId(name.place)].map_index != home) name.rank = 1;
  }
  const Result<std::uint32_t> found = find_place(place, names, "X,Y in cells", where);
  if (!found) return found.error();
  // A start may be a patch of cells, of which the body fits on some.
  if (!starts.empty() && same_word(place, "start") && EntityId(*found) == starts.front().entity)
    return std::vector{starts.front().cell};
  return entities[EntityId(*found)].cells;
}

}  // namespace wend::tiles
