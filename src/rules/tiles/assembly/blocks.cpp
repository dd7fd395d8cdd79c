#include "rules/tiles/assembly/blocks.hpp"

#include <map>
#include <set>

#include "base/ranges.hpp"
#include "base/sorted.hpp"
#include "base/text.hpp"
#include "level/remedies.hpp"
#include "rules/tiles/assembly/level_data.hpp"
#include "rules/tiles/meaning/suspects.hpp"
#include "search/components.hpp"

namespace wend::tiles {
namespace {

/// Of a room that is solved: the ways to lay out its blocks, times the places for the body. A room
/// of several blocks also has a variable for each cell.
constexpr double most_room_states = 2e6;
constexpr std::size_t most_shared_cells = 128;

bool is_solvable(const BlockRoom& room) {
  const auto cells = static_cast<double>(room.cells.size());
  double states = cells;
  for (std::size_t i = 0; i < room.blocks.size(); ++i)
    states *= (cells - static_cast<double>(i)) / static_cast<double>(i + 1);
  return states <= most_room_states &&
         (room.blocks.size() == 1 || room.cells.size() <= most_shared_cells);
}

bool is_a_thing(const PlacedEntity& entity) {
  constexpr std::uint32_t no_things =
      1U << static_cast<int>(Role::start) | 1U << static_cast<int>(Role::block) |
      1U << static_cast<int>(Role::ignored) | 1U << static_cast<int>(Role::wall);
  return (entity.roles & ~no_things) != 0 || entity.cover_order > 0;
}

void doubt_blocks(LevelData& level, const std::vector<EntityId>& blocks, const std::string& why) {
  for (const EntityId id : blocks) {
    PlacedEntity& block = level.entities[id];
    block.suspicion = {{Looks::obstacle}, "", cat(why, ", so it may or may not be got past")};
    if (!block.is_object) continue;
    const std::string picks = picking_object(level.maps[block.map_index], block);
    block.suspicion->remedies = {{"if it can always be got past", role_table("ignore", picks)},
                                 {"if it never moves", role_table("wall", picks)}};
  }
  level.blocks.unsolved.push_back(blocks);
}

// Rooms whose cells meet are one. Other blocks are taken to be out of the way.
std::vector<BlockRoom> rooms_of(const LevelData& level) {
  const std::vector<EntityId>& blocks = level.blocks.pushable;
  search::DisjointSets joined(blocks.size());
  std::map<Cell, std::uint32_t> reached_by;
  for (std::uint32_t b = 0; b < blocks.size(); ++b) {
    for (std::vector<Cell> open = level.entities[blocks[b]].cells; !open.empty();) {
      const Cell cell = open.back();
      open.pop_back();
      if (const auto [entry, fresh] = reached_by.try_emplace(cell, b); !fresh) {
        joined.unite(b, entry->second);
        continue;
      }
      const CellGrid& grid = level.board.grid_of(cell);
      for_each_direction(sides_of(grid.lattice()), [&](Compass direction) {
        const std::optional<Cell> next = pushed_to(level, cell, direction);
        const Cell behind = grid.step(cell, opposite(direction));
        if (next && level.move_from(behind, direction)) open.push_back(*next);
      });
    }
  }
  const search::Components numbers = joined.numbered();
  std::vector<BlockRoom> rooms(numbers.count);
  for (std::uint32_t b = 0; b < blocks.size(); ++b)
    rooms[numbers.of[b]].blocks.push_back(blocks[b]);
  for (const auto& [cell, b] : reached_by) rooms[numbers.of[b]].cells.push_back(cell);
  return rooms;
}

}  // namespace

std::optional<Cell> pushed_to(const LevelData& level, Cell cell, Compass direction) {
  if (!has(sides_of(level.board.grid_of(cell).lattice()), direction)) return {};
  const std::optional<Cell> next = level.move_from(cell, direction);
  if (!next || !level.blocks.is_bare[*next] ||
      level.cell_rules.at(*next).map != level.cell_rules.at(cell).map)
    return {};
  return next;
}

void find_block_rooms(LevelData& level) {
  const std::vector<EntityId> all = level.entities.with(Role::block);
  if (all.empty()) return;
  Board& board = level.board;
  Blocks& blocks = level.blocks;
  level.movement = std::make_unique<TopDown>(board, board.kinds, level.move_rules);
  blocks.is_bare.assign(board.kinds.size(), true);
  for (const PlacedEntity& entity : level.entities) {
    if (!is_a_thing(entity)) continue;
    for (const Cell cell : entity.cells) blocks.is_bare[cell] = false;
  }
  std::set<Cell> taken;
  for (const EntityId id : all) {
    const std::vector<Cell>& cells = level.entities[id].cells;
    if (ranges::none_of(cells, [&](Cell cell) { return board.is_floor(cell); })) continue;
    if (cells.size() > 1 || level.move_rules.body > 1) {
      doubt_blocks(level, {id}, "is pushed, but it or the body is larger than one cell");
    } else if (taken.insert(cells.front()).second) {
      blocks.pushable.push_back(id);
    }
  }
  for (BlockRoom& room : rooms_of(level)) {
    const auto resets = [&](EntityId id) { return level.entities[id].resets; };
    if (ranges::any_of(room.blocks, resets) && !ranges::all_of(room.blocks, resets)) {
      doubt_blocks(level, room.blocks, "shares its room with blocks that reset, and that do not");
    } else if (!is_solvable(room)) {
      doubt_blocks(level, room.blocks,
                   cat("is in a room of ", counted(room.blocks.size(), "block"), " and ",
                       room.cells.size(), " cells, with too many states to search"));
    } else {
      for (const Cell cell : room.cells) board.kinds[cell] = CellKind::doorway;
      blocks.rooms.push_back(std::move(room));
    }
  }
}

}  // namespace wend::tiles
