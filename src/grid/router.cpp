#include <optional>

#include "grid/jump_search.hpp"
#include "grid/octile.hpp"
#include "grid/step_search.hpp"
#include "grid/steps.hpp"
#include <wend/grid/router.hpp>

namespace wend::grid {

struct Router::Parts {
  Parts(Terrain given, Movement movement) : terrain(std::move(given)), steps(terrain, movement) {
    if (movement.moves == Moves::eight && movement.corners == Corners::strict) stops.emplace(steps);
  }

  Terrain terrain;
  Steps steps;
  std::optional<Stops> stops;
};

Router::Router(Terrain terrain, Movement movement)
    : parts_(std::make_unique<Parts>(std::move(terrain), movement)) {}
Router::Router(Router&&) noexcept = default;
Router& Router::operator=(Router&&) noexcept = default;
Router::~Router() = default;

const Terrain& Router::terrain() const { return parts_->terrain; }

void Router::set(Square cell, std::uint8_t cost) {
  parts_->terrain.set(cell, cost);
  parts_->steps.set(cell, cost);
  if (parts_->stops) parts_->stops->update(parts_->steps, cell);
}

RouteStatus Router::route(Square from, Square to, RouteScratch& scratch) const {
  scratch.points_.clear();
  scratch.cost_ = 0;
  if (!terrain().is_open(from)) return RouteStatus::start_blocked;
  if (!terrain().is_open(to)) return RouteStatus::goal_blocked;
  const Steps& steps = parts_->steps;
  const bool jumps = parts_->stops && steps.cheapest() == steps.dearest();
  const std::uint64_t cost =
      jumps ? jump_search(steps, *parts_->stops, from, to, scratch.search_, scratch.points_)
            : step_search(steps, from, to, scratch.search_, scratch.points_);
  if (cost == search::Visits::unreached) return RouteStatus::no_way;
  scratch.cost_ = static_cast<double>(jumps ? cost * steps.cheapest() : cost) / straight_cost;
  return RouteStatus::found;
}

}  // namespace wend::grid
