// Whole routes between two points, and the nearest point of the ground.

#include "scene/nav/routes/route_query.hpp"

#include "geom/lines.hpp"

namespace wend::scene {
namespace {

class RouteFinder {
 public:
  RouteFinder(const GraphView& view, const RouteRequest& request, RouteMemory& memory)
      : view_(view),
        graph_(view.graph),
        request_(request),
        memory_(memory),
        probe_(graph_.probe(spent_in(graph_, memory))),
        query_(view, probe_, memory, request.filter.costs) {
    probe_.bar(request.barred_doors);
    probe_.avoid(view.carving);
  }

  RouteStatus run() {
    memory_.points.clear();
    memory_.jumped_to.clear();
    const std::optional<PathEnd> start = end_at(request_.from, false);
    if (!start) return RouteStatus::start_blocked;
    const std::optional<PathEnd> goal = end_at(request_.to, true);
    if (!goal) return RouteStatus::goal_blocked;
    const auto allowed = [&](const Link& link) { return allows(link); };
    const bool is_joined = start->node != nowhere && goal->node != nowhere;
    if (is_joined && is_straight(*start, *goal, allowed)) return straight(*start, *goal);
    if (!is_joined || !query_.search(*start, *goal, allowed)) {
      // Both may be on a ledge that is too small to have a node.
      const ProbeResult result = probe_.go(start->at, goal->at);
      const bool is_filtered =
          (result.fell && !request_.filter.drops) || (is_joined && !request_.filter.costs.empty());
      return result.arrived && !is_filtered ? straight(*start, *goal) : RouteStatus::no_way;
    }
    query_.string_pull(*start, *goal, request_.rehearsed);
    query_.cut_corners(allowed);
    if (request_.rehearsed) {
      query_.rehearse(true);
      query_.straighten_flights();
      for (const Segment& segment : memory_.segments) add(segment.to, segment.special);
    } else {
      for (const RouteMemory::Portal& turn : memory_.turns) add(turn.left, turn.special);
    }
    return RouteStatus::found;
  }

 private:
  static std::span<const char> spent_in(const NavGraph& graph, RouteMemory& memory) {
    memory.spent.clear();
    for (const SendBack& send_back : graph.setting.send_backs)
      memory.spent.push_back(send_back.times != 0 ? 1 : 0);
    return memory.spent;
  }

  [[nodiscard]] bool allows(const Link& link) const {
    if (!link.doors.empty() && !probe_.may_enter(link.doors)) return false;
    const RouteFilter& filter = request_.filter;
    switch (link.kind) {
      case LinkKind::portal:
      case LinkKind::walk:
        return true;
      case LinkKind::drop:
        return filter.drops;
      case LinkKind::jump:
        return filter.jumps;
      case LinkKind::sent:
        return filter.warps && graph_.setting.send_backs[link.mechanism].is_teleport;
      case LinkKind::authored:
        return filter.warps &&
               (request_.barred_links.empty() || request_.barred_links[link.mechanism] == 0);
      default:
        return filter.rides;
    }
  }

  /// Nothing if the body does not fit, and no node if it is joined to none.
  std::optional<PathEnd> end_at(Vec3 at, bool arriving) {
    if (!is_sane(at)) return {};
    const BodyMetrics& metrics = graph_.setting.metrics;
    const auto is_open = [&](std::uint32_t node) {
      return node != nowhere && query_.cost_in(node) < infinity;
    };
    // The polygons' outline is only right to a cell, so a point that near one is taken to be on it.
    for (const Vec2 aside : {Vec2{}, {1, 0}, {-1, 0}, {0, 1}, {0, -1}}) {
      if (request_.rehearsed) break;
      const std::uint32_t polygon =
          graph_.navmesh.polygon_at(at + raised(aside * (metrics.radius / 2), 0), metrics.step);
      if (polygon == nowhere) continue;
      const std::uint32_t node = view_.part_at(polygon, at);
      return is_open(node) ? std::optional(PathEnd{node, at, at}) : std::nullopt;
    }
    const std::optional<Stance> stance =
        graph_.setting.settle(graph_.solids, at, std::max(0.0, at.y - graph_.setting.bottom));
    if (!stance || (view_.carving != nullptr && view_.carving->blocks(stance->feet))) return {};
    // A point on a locked hatch is not on the ground beneath it.
    if (!probe_.may_enter(graph_.setting.locks.between({at, at}, {stance->feet, stance->feet})))
      return PathEnd{nowhere, at};
    const PathEnd end = query_.end_at(stance->feet, arriving, [](std::uint32_t) { return true; })
                            .value_or(PathEnd{nowhere, stance->feet});
    return end.node == nowhere || is_open(end.node) ? std::optional(end) : std::nullopt;
  }

  bool is_straight(const PathEnd& start, const PathEnd& goal, LinkFilter allowed) {
    const bool is_off_mesh = start.at != start.via || goal.at != goal.via;
    // By way of the navmesh, a short trip beside it would be mostly detour.
    const bool probes =
        request_.rehearsed ||
        (is_off_mesh && length(goal.at - start.at) <= 10 * graph_.setting.metrics.radius);
    if (!probes || !request_.filter.costs.empty()) {
      if (is_off_mesh || !query_.is_clear(start.node, start.at, goal.node, goal.at, allowed))
        return false;
      if (!probes) return true;
    }
    const ProbeResult result = probe_.go(start.at, goal.at);
    return result.arrived && result.steady && !result.trigger &&
           (result.plain || !graph_.setting.floats(start.at));
  }

  RouteStatus straight(const PathEnd& start, const PathEnd& goal) {
    add(start.at, nullptr);
    add(goal.at, nullptr);
    return RouteStatus::found;
  }

  void add(Vec3 at, const Link* special) {
    if (special != nullptr && special->kind == LinkKind::ride)
      memory_.points.insert(memory_.points.end(), {special->left, special->right});
    if (memory_.points.empty() || memory_.points.back() != at) memory_.points.push_back(at);
    if (special != nullptr && special->kind == LinkKind::jump)
      memory_.jumped_to.push_back(memory_.points.size() - 1);
  }

  const GraphView& view_;
  const NavGraph& graph_;
  const RouteRequest& request_;
  RouteMemory& memory_;
  MoveProbe probe_;
  PathQuery query_;
};

}  // namespace

RouteStatus find_route(const GraphView& view, const RouteRequest& request, RouteMemory& memory) {
  for (const double cost : request.filter.costs) WEND_REQUIRE(cost >= 1);
  return RouteFinder(view, request, memory).run();
}

std::optional<Vec3> nearest_ground(const GraphView& view, Vec3 at, double within,
                                   const RouteFilter& filter) {
  if (!is_sane(at)) return {};
  const NavGraph& graph = view.graph;
  const NavMesh& navmesh = graph.navmesh;
  std::optional<Vec3> found;
  // A floor cell may lie a little above the ground.
  double reach = within + navmesh.rise;
  navmesh.tree.around(at, reach, [&](std::uint32_t polygon) {
    const auto consider = [&](std::uint32_t node, std::span<const Vec2> shape) {
      if (cost_of(view.area_of(node), filter.costs) == infinity) return;
      const Clearance outside = clearance(shape, flat(at));
      const double inward =
          outside.distance < 0 ? 0 : outside.distance + graph.setting.metrics.skin;
      Vec3 point = raised(flat(at) - outside.normal * inward, graph.nodes[polygon].y);
      point.y = navmesh.height_of(polygon, point);
      if (length(point - at) > reach) return;
      reach = length(point - at);
      found = point;
    };
    if (!graph.standable[polygon]) return;
    if (view.carving != nullptr) return view.carving->each_part(polygon, consider);
    consider(polygon, navmesh.footprint_of(polygon).shape());
  });
  if (!found) return {};
  const Vec3 step = {0, graph.setting.metrics.step, 0};
  if (const auto ground = graph.solids.cast(*found + step, *found - step * 2, false))
    found = ground->at;
  return length(*found - at) <= within ? found : std::nullopt;
}

}  // namespace wend::scene
