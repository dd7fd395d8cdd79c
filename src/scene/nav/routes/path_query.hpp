#pragma once

#include <cstdint>
#include <vector>

#include "scene/nav/carving.hpp"
#include <wend/base/function_ref.hpp>
#include <wend/base/route_status.hpp>
#include <wend/search/best_first.hpp>

namespace wend::scene {

/// An end of a route, and how it is joined to the graph.
struct PathEnd {
  std::uint32_t node = nowhere;
  Vec3 at;
  Vec3 via;
};

/// A point to go straight to, or to come to by a special link.
struct Segment {
  Vec3 to;
  const Link* special = nullptr;
};

struct RouteMemory {
  /// How the best known way comes to a node.
  struct Arrival {
    const Link* link = nullptr;
    double length = 0;
    /// Where it enters the node's polygon.
    Vec3 at;
  };
  /// Something that the route passes between the ends of, or through if they are the same.
  struct Portal {
    Vec3 left;
    Vec3 right;
    /// Its place in `chain`.
    std::uint32_t place = 0;
    const Link* special = nullptr;
    /// A polygon that holds both its ends, or `nowhere`.
    std::uint32_t polygon = nowhere;
  };

  search::BestFirst<double, Arrival> search;
  std::vector<Approach> near;
  std::vector<char> spent;
  std::vector<const Link*> links;
  /// The points between which the body is known to get.
  std::vector<Segment> chain;
  std::vector<Portal> portals;
  /// The turns of the taut route, as portals of no width.
  std::vector<Portal> turns;
  std::vector<Segment> segments;
  std::vector<Vec3> points;
  /// Indices into those.
  std::vector<std::size_t> jumped_to;
};

using LinkFilter = FunctionRef<bool(const Link&)>;

/// Finds routes over a graph, with one thread's memory.
class PathQuery {
 public:
  /// `costs` is as in `RouteFilter`.
  PathQuery(const GraphView& view, const MoveProbe& probe, RouteMemory& memory,
            std::span<const double> costs = {})
      : view_(view), graph_(view.graph), probe_(probe), memory_(memory), costs_(costs) {}

  [[nodiscard]] double cost_in(std::uint32_t node) const {
    return costs_.empty() ? 1 : cost_of(view_.area_of(node), costs_);
  }
  /// Joins a position where the body fits to a `wanted` node that it can get to, or if `arriving`
  /// that can get to it.
  std::optional<PathEnd> end_at(Vec3 feet, bool arriving, FunctionRef<bool(std::uint32_t)> wanted);
  /// Leaves the links between two ends in `links`.
  bool search(const PathEnd& from, const PathEnd& to, LinkFilter allowed);
  /// Pulls `links` taut, into `turns`. `chain` is filled only if it is `to_rehearse`.
  void string_pull(const PathEnd& from, const PathEnd& to, bool to_rehearse = true);
  /// Whether the straight line between points of two polygons crosses only portals that are
  /// `allowed`, and ground of the least cost.
  [[nodiscard]] bool is_clear(std::uint32_t first, Vec3 from, std::uint32_t last, Vec3 to,
                              LinkFilter allowed) const;
  /// Leaves out the `turns` that a clear line passes by, over polygons that the search did not
  /// choose.
  void cut_corners(LinkFilter allowed);
  /// Walks `turns` into `segments`, and falls back on `chain` wherever the body cannot.
  void rehearse(bool taut);
  /// Leaves out the cubes of `segments` that the body can float straight past.
  void straighten_flights();

 private:
  bool walk_turns();

  GraphView view_;
  const NavGraph& graph_;
  const MoveProbe& probe_;
  RouteMemory& memory_;
  std::span<const double> costs_;
};

}  // namespace wend::scene
