#pragma once

#include <cstdint>

#include <wend/grid/terrain.hpp>
#include <wend/rules/tiles/map.hpp>

namespace wend::bench {

/// How a dungeon's doors and keys are dealt out.
enum class Deal : std::uint8_t {
  chain,    ///< Each key lies shortly before its first door, so they come in nearly one order.
  scatter,  ///< Each key lies anywhere before its first door.
  hoard,    ///< Every key lies in the first few rooms, and may be fetched in any order.
};

struct DungeonPlan {
  int side = 1024;
  Deal deal = Deal::scatter;
  /// Extra openings, which make loops in what is otherwise a tree of rooms.
  int loops = 0;
  /// Whether the spent keys all fit the same ten doors, or each has two doors of its own.
  bool shared_spent_keys = false;
  std::uint32_t seed = 1;
};

struct Dungeon {
  tiles::Map map;
  /// Its walls alone.
  grid::Terrain terrain;
  grid::Square start;
};

/// 16 by 16 rooms strewn with pillars, with 30 keys (5 of them spent), 60 locked doors, 5 toggles
/// with a gate each, and 20 one-way tiles. The puzzle depends on the seed and not on the side.
[[nodiscard]] Dungeon make_dungeon(const DungeonPlan& plan);

}  // namespace wend::bench
