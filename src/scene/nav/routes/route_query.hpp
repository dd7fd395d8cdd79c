#pragma once

#include "scene/nav/routes/path_query.hpp"

namespace wend::scene {

struct RouteRequest {
  Vec3 from;
  Vec3 to;
  bool rehearsed = false;
  RouteFilter filter = {};
  /// As for `MoveProbe::bar`, and the same for authored links.
  std::span<const char> barred_doors = {};
  std::span<const char> barred_links = {};
};

/// `Router::route` or `Router::rehearse`, into `memory.points`.
RouteStatus find_route(const GraphView& view, const RouteRequest& request, RouteMemory& memory);

/// `Router::nearest`.
[[nodiscard]] std::optional<Vec3> nearest_ground(const GraphView& view, Vec3 at, double within,
                                                 const RouteFilter& filter);

}  // namespace wend::scene
