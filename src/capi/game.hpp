#pragma once

#include <algorithm>
#include <map>
#include <memory>
#include <vector>

#include "capi/boundary.hpp"
#include "grid/world.hpp"
#include "level/navigator.hpp"
#include <wend/level/sim.hpp>

struct wend_game {
  std::shared_ptr<const wend::capi::SharedLevel> shared;
  /// Clones share it until one of them changes it.
  std::shared_ptr<wend::Navigator> navigator;
  /// The navigator's, if the level is a plain grid.
  const wend::grid::World* world = nullptr;
  bool has_other_walls = false;
  /// What the caller last said of each door, for a body that is yet to be spawned.
  std::map<std::size_t, bool> set_doors = {};
  std::unique_ptr<wend::Sim> sim = {};
  wend_body body = {};
};

struct wend_scratch {
  wend::TripScratch trips;
  wend::grid::RouteScratch on_grid;
  std::vector<wend::grid::Square> blockers;
  std::vector<wend::grid::Square> goals;
  wend_route route{};
  std::vector<wend_vec3> points;
  std::vector<wend_reached> reached;
};

namespace wend::capi {

/// The game's navigator, to be changed.
Navigator& own_navigator(wend_game& game);

/// `what` is the subject of the refusal for any other level.
const grid::World& world_of(const wend_game* game, std::string_view what);

/// In the world's own terms. A spot in another frame is outside it.
inline grid::Square square_in(const grid::World& world, const Spot& spot) {
  const auto along = [](double at, std::int32_t origin) {
    const auto whole = static_cast<std::int64_t>(at);
    const std::int64_t floor = whole - (at < static_cast<double>(whole) ? 1 : 0);
    return static_cast<std::int32_t>(std::clamp<std::int64_t>(floor - origin, -1, limits::cells));
  };
  if (spot.frame != 0) return {-1, -1};
  return {along(spot.at.x, world.origin().x), along(spot.at.y, world.origin().y)};
}

/// Null is none.
std::span<const grid::Square> squares_in(const grid::World& world, const wend_cells* cells,
                                         std::vector<grid::Square>& squares);

inline wend_cell to_c(const grid::World& world, grid::Square square) {
  return {square.x + world.origin().x, square.y + world.origin().y};
}

inline wend_vec3 point_in(const grid::World& world, grid::Square square) {
  const wend_cell cell = to_c(world, square);
  return {1.0 * cell.x, 1.0 * cell.y, 0};
}

}  // namespace wend::capi
