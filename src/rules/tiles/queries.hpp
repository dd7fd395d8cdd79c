#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "level/navigator.hpp"
#include "rules/tiles/assembly/level_data.hpp"
#include <wend/grid/terrain.hpp>

// The parts of routes and sight that a navigator keeps from one query to the next.
namespace wend::tiles {

/// Whether it is one grid of squares, with no thin wall and no one-way side.
[[nodiscard]] bool is_bare_squares(const Board& board);
[[nodiscard]] grid::Terrain terrain_of(const CellGrid& cells, const std::vector<CellKind>& kinds);

using TripFinder = std::function<void(const Trip&, TripScratch&)>;
[[nodiscard]] TripFinder finder_of(const LevelData& level, const OpenDoors& doors);

[[nodiscard]] std::vector<bool> opaque_cells(const LevelData& level, const OpenDoors& doors);
Result<Sight> see_past(const LevelData& level, const std::vector<bool>& opaque, const Spot& from,
                       const Spot& to);

/// `data` is that of `level`.
[[nodiscard]] std::unique_ptr<Navigator> navigator_of(const Level& level, const LevelData& data);

}  // namespace wend::tiles
