// The C interface's routes, ranges and flow fields.
#include <limits>

#include "capi/game.hpp"
#include "grid/octile.hpp"

namespace wend::capi {
namespace {

struct OwnedRoute : wend_route {
  std::vector<wend_vec3> owned;
};

int32_t code_of(RouteStatus status) {
  switch (status) {
    case RouteStatus::found:
      return WEND_ROUTE_FOUND;
    case RouteStatus::shut:
      return WEND_ROUTE_SHUT;
    case RouteStatus::start_blocked:
      return WEND_ROUTE_START_BLOCKED;
    case RouteStatus::goal_blocked:
      return WEND_ROUTE_GOAL_BLOCKED;
    case RouteStatus::no_way:
    case RouteStatus::nearest:
      break;
  }
  return WEND_ROUTE_NO_WAY;
}

void find_on_grid(const grid::World& world, const Trip& trip, const wend_cells* blockers,
                  wend_scratch& scratch) {
  const RouteStatus status =
      world.router().route(square_in(world, trip.from), square_in(world, trip.to),
                           squares_in(world, blockers, scratch.blockers), scratch.on_grid);
  const std::span<const grid::Square> turns = scratch.on_grid.points();
  if (scratch.points.size() < turns.size()) scratch.points.resize(turns.size());
  wend_vec3* point = scratch.points.data();
  for (const grid::Square turn : turns) *point++ = point_in(world, turn);
  scratch.route = {code_of(status), grid::length_through(turns), turns.size(),
                   scratch.points.data(), scratch.on_grid.cost()};
}

void find(const wend_game& game, const Trip& trip, const wend_cells* blockers,
          wend_scratch& scratch) {
  if (game.world != nullptr || (blockers != nullptr && blockers->count > 0))
    return find_on_grid(world_of(&game, "blockers"), trip, blockers, scratch);
  if (const Result<void> done = game.navigator->route(trip, scratch.trips); !done)
    throw Failure{WEND_BAD_INPUT, done.error()};
  const Route& found = scratch.trips.route;
  scratch.points.clear();
  for (const Vec3 point : found.points) scratch.points.push_back(to_c(point));
  scratch.route = {code_of(found.status), found.length, scratch.points.size(),
                   scratch.points.data(), found.length};
}

/// A level keeps one scratch for the calls that bring none. A thread that finds it taken makes its
/// own.
template <class Work>
void with_spare_scratch(const wend_game& game, const Work& work) {
  SpareScratch& spare = game.shared->spare;
  const std::unique_lock lock(spare.mutex, std::try_to_lock);
  if (!lock.owns_lock()) return work(*std::make_unique<wend_scratch>());
  if (!spare.scratch) spare.scratch = std::make_shared<wend_scratch>();
  work(*spare.scratch);
}

}  // namespace
}  // namespace wend::capi

using namespace wend::capi;

wend_status wend_scratch_new(wend_scratch** scratch, wend_error** error) {
  return guarded(error, [&] {
    wend_scratch*& made = cleared(scratch, "scratch");
    made = new wend_scratch;
  });
}

void wend_scratch_free(wend_scratch* scratch) { delete scratch; }

wend_status wend_game_find(const wend_game* game, const wend_spot* from, const wend_spot* to,
                           const wend_cells* blockers, wend_scratch* scratch,
                           const wend_route** route, wend_error** error) {
  return guarded(error, [&] {
    const wend_route*& found = cleared(route, "route");
    find(given(game, "game"), {checked(from, "from"), checked(to, "to")}, blockers,
         given(scratch, "scratch"));
    found = &scratch->route;
  });
}

wend_status wend_game_route(const wend_game* game, const wend_spot* from, const wend_spot* to,
                            wend_route** route, wend_error** error) {
  return guarded(error, [&] {
    wend_route*& made = cleared(route, "route");
    with_spare_scratch(given(game, "game"), [&](wend_scratch& scratch) {
      find(*game, {checked(from, "from"), checked(to, "to")}, nullptr, scratch);
      const wend_route& found = scratch.route;
      auto* owned = new OwnedRoute{found, {found.points, found.points + found.point_count}};
      owned->points = owned->owned.data();
      made = owned;
    });
  });
}

void wend_route_free(wend_route* route) { delete static_cast<OwnedRoute*>(route); }

wend_status wend_game_range(const wend_game* game, const wend_spot* from, double most,
                            const wend_cells* blockers, wend_scratch* scratch,
                            const wend_reached** cells, size_t* count, wend_error** error) {
  return guarded(error, [&] {
    cleared(cells, "cells");
    given(count, "count") = 0;
    const wend::grid::World& world = world_of(game, "ranges");
    wend_scratch& own = given(scratch, "scratch");
    if (!(most >= 0)) refuse("most must be a number, and not below zero");
    world.router().range(square_in(world, checked(from, "from")), most,
                         squares_in(world, blockers, own.blockers), own.on_grid);
    own.reached.clear();
    for (const wend::grid::Reached& each : own.on_grid.reached())
      own.reached.push_back({to_c(world, each.cell), to_c(world, each.next), each.cost});
    *cells = own.reached.data();
    *count = own.reached.size();
  });
}

wend_status wend_game_flow(const wend_game* game, const wend_cells* goals,
                           const wend_cells* blockers, wend_scratch* scratch, double* costs,
                           int8_t* steps, wend_error** error) {
  return guarded(error, [&] {
    const wend::grid::World& world = world_of(game, "flow fields");
    wend_scratch& own = given(scratch, "scratch");
    world.router().flow(squares_in(world, &given(goals, "goals"), own.goals),
                        squares_in(world, blockers, own.blockers), own.on_grid);
    const wend::grid::Terrain& terrain = world.router().terrain();
    if (costs != nullptr)
      std::fill_n(costs, terrain.costs().size(), std::numeric_limits<double>::infinity());
    if (steps != nullptr) std::fill_n(steps, 2 * terrain.costs().size(), 0);
    for (const wend::grid::Reached& each : own.on_grid.reached()) {
      const std::size_t index = std::size_t{1} * each.cell.y * terrain.width() + each.cell.x;
      if (costs != nullptr) costs[index] = each.cost;
      if (steps == nullptr) continue;
      steps[2 * index] = static_cast<int8_t>(each.next.x - each.cell.x);
      steps[2 * index + 1] = static_cast<int8_t>(each.next.y - each.cell.y);
    }
  });
}
