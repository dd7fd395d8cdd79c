#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include <wend/base/route_status.hpp>
#include <wend/edges/walls.hpp>
#include <wend/search/best_first.hpp>

namespace wend::edges {

/// The memory of a search, and its answer. Reuse one for each thread, and routes stop allocating.
class RouteScratch {
 public:
  /// The start, each turn, and the goal. Empty unless the last route was found.
  [[nodiscard]] std::span<const Vec2> points() const { return points_; }
  [[nodiscard]] double length() const { return length_; }

 private:
  friend class Router;
  std::vector<Vec2> points_;
  double length_ = 0;
  search::BestFirst<double> search_;
  /// The turns from which the goal is in plain reach, and the parts of the graph that they are in.
  search::BestFirst<double> ways_in_;
  std::vector<std::uint32_t> parts_;
};

class TangentGraph;
class Turns;

/// Shortest routes at any angle for one body, among its own copy of the walls. Threads may share
/// a router while none changes it, and a copy is a cheap second state of the doors.
///
/// `Walls::sweep` finds every leg clear. Corners are rounded by polygons, so a gap is certain to be
/// found if it is `Router::margin` times as wide as the body.
class Router {
 public:
  static constexpr double margin = 1.005;

  /// `doors` are the materials that `set` may change.
  static Result<Router> over(const Walls& walls, const Body& body,
                             std::span<const MaterialId> doors = {});

  /// Makes later routes many times as fast, for the time of a few long ones. False if the map is
  /// too large and open for that; routes then work as before.
  bool prepare();
  /// Opens or shuts a door, as `Walls::set` does. Nothing is rebuilt.
  Result<void> set(MaterialId door, const Material& material);

  /// `found`, `no_way`, `start_blocked` or `goal_blocked`. The way may leave the window.
  Result<RouteStatus> route(Vec2 from, Vec2 to, RouteScratch& scratch) const;

 private:
  Router(const Walls& walls, const Body& body, std::span<const MaterialId> doors);
  // Each gives the last turn of the route.
  std::optional<std::uint32_t> search(Vec2 from, Vec2 to, RouteScratch& scratch) const;
  std::optional<std::uint32_t> search_graph(Vec2 from, Vec2 to, RouteScratch& scratch) const;

  Walls walls_;
  Body body_;
  std::vector<MaterialId> doors_;
  std::shared_ptr<const Turns> turns_;
  std::shared_ptr<const TangentGraph> graph_;
};

}  // namespace wend::edges
