#pragma once

#include <span>
#include <string>
#include <utility>
#include <vector>

#include "base/parallel.hpp"
#include <wend/level/level.hpp>

// What the kinds of `Level` have in common.
namespace wend {

/// For a level that lies in the plane of x and y.
[[nodiscard]] inline Vec2 flat(const Spot& spot) { return {spot.at.x, spot.at.y}; }

template <class Number>
[[nodiscard]] Fact figure(std::string name, Number number) {
  return {std::move(name), static_cast<double>(number)};
}

/// Takes the answer out of a space's own scratch. `route` keeps its memory.
template <class Scratch>
void copy_route(RouteStatus status, const Scratch& scratch, Route& route) {
  route.status = status;
  route.length = 0;
  route.points.clear();
  if (status != RouteStatus::found) return;
  route.length = scratch.length();
  for (const auto point : scratch.points()) {
    if constexpr (requires { point.z; }) {
      route.points.push_back(point);
    } else {
      route.points.push_back({point.x, point.y});
    }
  }
}

/// The route that `find(trip, scratch)` leaves in its scratch, for each trip in order. `find`
/// returns the status. Each thread has a `Scratch` of its own.
template <class Scratch, class Find>
[[nodiscard]] std::vector<Route> route_each(std::span<const Trip> trips, unsigned jobs,
                                            const Find& find) {
  std::vector<Scratch> scratches(worker_count(jobs, trips.size()));
  std::vector<Route> routes(trips.size());
  parallel_for(trips.size(), jobs, [&](std::size_t i, unsigned worker) {
    Scratch& scratch = scratches[worker];
    copy_route(find(trips[i], scratch), scratch, routes[i]);
  });
  return routes;
}

}  // namespace wend
