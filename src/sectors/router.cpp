// Routes over the navmesh. A* finds a corridor of cells, which decides whether there is a way, and
// `Corridor` draws a line through it. A prepared router first searches its clusters, and keeps A*
// to those on the way.

#include <optional>
#include <utility>

#include "base/ranges.hpp"
#include "sectors/cluster_graph.hpp"
#include "sectors/corridor.hpp"
#include <wend/search/best_first.hpp>
#include <wend/sectors/router.hpp>

namespace wend::sectors {
namespace {

/// The least length from `from` to `to` by a point of `window`.
double length_through(Vec2 from, const Segment& window, Vec2 to) {
  const Vec2 point = on_the_way(window.from, window.to, from, to);
  return length(point - from) + length(to - point);
}

}  // namespace

class RouteSearch {
 public:
  /// `hierarchy` may be null.
  RouteStatus find(const NavMesh& navmesh, const Hierarchy* hierarchy, const Segment& trip,
                   std::span<const Heights> heights, std::span<const Travel> travel) {
    navmesh_ = &navmesh;
    query_.reset(navmesh, heights, travel);
    points.clear();
    landings.clear();
    cells_.clear();
    if (!query_.stand(trip.from, starts_)) return RouteStatus::start_blocked;
    if (!query_.stand(trip.to, goals_)) return RouteStatus::goal_blocked;
    // No way by a warp is shorter than the walk from the best landing.
    by_warp_ = infinity;
    for (const Warp& warp : navmesh.warps) by_warp_ = std::min(by_warp_, length(trip.to - warp.to));
    if (trip.from == trip.to || (length(trip.along()) <= by_warp_ && query_.is_clear(trip)))
      return RouteStatus::found;
    if (hierarchy != nullptr && hierarchy->holds_for(*navmesh.world, heights, travel)) {
      if (!may_be_joined(hierarchy->zones)) return RouteStatus::no_way;
      // Clusters take every warp to work, so the way that they give may fail.
      if (choose_clusters(hierarchy->clusters, trip) && explore(trip, &hierarchy->clusters))
        return RouteStatus::found;
    }
    return explore(trip, nullptr) ? RouteStatus::found : RouteStatus::no_way;
  }

  /// Fills in the points of the route that was found.
  void draw(const Segment& trip) {
    if (cells_.empty()) {
      points = {trip.from, trip.to};
      return;
    }
    const double margin = navmesh_->body.radius * margin_in_radii;
    Vec2 from = trip.from;
    steps_.clear();
    for (std::size_t i = cells_.size() - 1; i-- > 0;) {
      const Arrival& arrival = search_.data(cells_[i]);
      if (arrival.portal != none) {
        steps_.push_back({navmesh_->portals[arrival.portal].edge,
                          navmesh_->cells[cells_[i + 1]].centre(),
                          navmesh_->cells[cells_[i]].centre()});
        continue;
      }
      corridor_.follow(query_, margin, {from, arrival.window.from}, steps_, points);
      landings.push_back(points.size());
      from = arrival.root;
      steps_.clear();
    }
    corridor_.follow(query_, margin, {from, trip.to}, steps_, points);
  }

  std::vector<Vec2> points;
  std::vector<std::size_t> landings;

 private:
  static constexpr std::uint32_t none = ~0U;

  /// The way into a cell: straight from `root`, through `window` of a portal. Measuring from the
  /// last turn keeps the shapes of the cells out of the lengths (Cui, Harabor and Grastien, 2017).
  struct Arrival {
    Vec2 root;
    double root_cost = 0;
    /// At a start or a landing there is none, and `window.from` is where the warp was taken.
    Segment window;
    std::uint32_t portal = none;
  };

  [[nodiscard]] static Arrival onward(const Arrival& from, const Segment& edge,
                                      std::uint32_t portal) {
    Arrival next{from.root, from.root_cost, edge, portal};
    Vec2 right = from.window.from;
    Vec2 left = from.window.to;
    const double spread = cross(right - from.root, left - from.root);
    if (spread < 0) std::swap(right, left);
    const double near = std::abs(spread) / std::max(length(left - right), NavMesh::sliver);
    if (from.portal != none && near > NavMesh::sliver) {
      Interval seen;
      for (const Vec2 ray : {right - from.root, from.root - left})
        seen.keep(cross(ray, edge.from - from.root), cross(ray, edge.along()), 0, infinity);
      if (seen.begin < seen.end) {
        next.window = {edge.at(seen.begin), edge.at(seen.end)};
      } else {
        next.root = cross(right - from.root, edge.at(0.5) - from.root) <= 0 ? right : left;
      }
    } else if (from.portal != none && dot(right - from.root, left - from.root) > 0) {
      next.root = length(right - from.root) < length(left - from.root) ? right : left;
    }
    next.root_cost += length(next.root - from.root);
    return next;
  }

  // The length to a cell depends on where in it the path ends, so cost and estimate cannot be kept
  // apart. Their sum stands as the cost. A closed cell stays closed: others were measured from it.
  void offer(std::uint32_t cell, std::uint32_t parent, const Arrival& arrival, Vec2 goal) {
    const double to_goal =
        std::min(length_through(arrival.root, arrival.window, goal),
                 length_through(arrival.root, arrival.window, arrival.root) / 2 + by_warp_);
    search_.offer(cell, parent, arrival.root_cost + to_goal, 0, arrival);
  }

  [[nodiscard]] bool is_open(const ClusterGraph::Link& link) const {
    return !link.is_gated || query_.can_step(link.from_cell, link.to_cell);
  }

  [[nodiscard]] bool holds_goal(const ClusterGraph& graph, std::uint32_t cluster) const {
    return ranges::any_of(goals_,
                          [&](std::uint32_t cell) { return graph.cluster_of(cell) == cluster; });
  }

  bool may_be_joined(const ClusterGraph& zones) {
    is_chosen_.assign(zones.size(), false);
    flood_.clear();
    const auto reach = [&](std::uint32_t zone) {
      is_chosen_[zone] = true;
      flood_.push_back(zone);
    };
    for (const std::uint32_t cell : starts_) reach(zones.cluster_of(cell));
    // NOLINTNEXTLINE(modernize-loop-convert): it grows
    for (std::size_t i = 0; i < flood_.size(); ++i) {
      if (holds_goal(zones, flood_[i])) return true;
      for (const ClusterGraph::Link& link : zones.links(flood_[i])) {
        if (!is_chosen_[link.to] && is_open(link)) reach(link.to);
      }
    }
    return false;
  }

  bool choose_clusters(const ClusterGraph& graph, const Segment& trip) {
    clusters_.reset(graph.size());
    for (const std::uint32_t cell : starts_)
      clusters_.offer(graph.cluster_of(cell), graph.cluster_of(cell), 0, 0, trip.from);
    std::optional<std::uint32_t> here = clusters_.pop();
    for (; here && !holds_goal(graph, *here); here = clusters_.pop()) {
      for (const ClusterGraph::Link& link : graph.links(*here)) {
        if (clusters_.is_closed(link.to)) continue;
        const double cost = clusters_.cost(*here) + length(link.leaves - clusters_.data(*here));
        if (clusters_.improves(link.to, cost) && is_open(link)) {
          clusters_.offer(link.to, *here, cost, std::min(length(trip.to - link.arrives), by_warp_),
                          link.arrives);
        }
      }
    }
    if (!here) return false;
    is_chosen_.assign(graph.size(), false);
    std::size_t count = 0;
    for (std::uint32_t at = *here; !is_chosen_[at]; at = clusters_.parent(at), ++count)
      is_chosen_[at] = true;
    // Clusters are measured roughly, which matters on a short trip, where to search all is cheap.
    constexpr std::size_t short_trip = 8;
    if (count <= short_trip) is_chosen_.assign(graph.size(), true);
    return true;
  }

  /// Given `clusters`, it keeps to those that were chosen.
  bool explore(const Segment& trip, const ClusterGraph* clusters) {
    search_.reset(navmesh_->cells.size());
    for (const std::uint32_t cell : starts_) search_.offer(cell, cell, 0, 0, {trip.from, 0, {}});
    while (const std::optional<std::uint32_t> closed = search_.pop()) {
      const std::uint32_t cell = *closed;
      if (ranges::contains(goals_, cell)) {
        search_.trace(cell, cells_, [](std::uint32_t each) { return each; });
        return true;
      }
      for (const std::uint32_t index : navmesh_->portals_of[cell]) {
        const NavMesh::Portal& portal = navmesh_->portals[index];
        const std::uint32_t next = portal.a == cell ? portal.b : portal.a;
        const bool is_wanted = !search_.is_closed(next) &&
                               (clusters == nullptr || is_chosen_[clusters->cluster_of(next)]);
        if (!is_wanted && navmesh_->warps.empty()) continue;
        const bool is_level = clusters != nullptr && clusters->is_level(index);
        if (!is_level && (!query_.can_step(cell, next) || warps(cell, portal.edge, next))) continue;
        if (is_wanted) offer(next, cell, onward(search_.data(cell), portal.edge, index), trip.to);
      }
    }
    return false;
  }

  /// Whether a step into `next` comes up to the front of a warp. If so, its landing is offered.
  bool warps(std::uint32_t cell, const Segment& edge, std::uint32_t next) {
    return navmesh_->for_each_warp_met(cell, edge, next, [&](const Warp& warp) {
      const Segment line = segment_of(navmesh_->world->map(), warp.line);
      const Arrival& from = search_.data(cell);
      const double nearest =
          dot(from.root - edge.from, edge.along()) / dot(edge.along(), edge.along());
      const Segment inward{edge.at(std::clamp(nearest, 0.01, 0.99)),
                           navmesh_->cells[cell].centre()};
      const Vec2 at = inward.at(std::min(0.5, navmesh_->warp_reach() / length(inward.along())));
      const bool passes_by =
          dot(line.from - at, line.along()) * dot(line.to - at, line.along()) >= 0;
      if (passes_by || !query_.stand(warp.to, landing_)) return;
      const Arrival there = onward(from, {at, at}, none);
      const double cost = there.root_cost + length(at - there.root);
      for (const std::uint32_t target : landing_) {
        if (!search_.is_closed(target))
          search_.offer(target, cell, cost + by_warp_, 0, {warp.to, cost, {at, at}});
      }
    });
  }

  const NavMesh* navmesh_ = nullptr;
  NavQuery query_;
  std::vector<std::uint32_t> starts_;
  std::vector<std::uint32_t> goals_;
  double by_warp_ = 0;
  std::vector<std::uint32_t> flood_;
  /// Each with the point at which it was entered.
  search::BestFirst<double, Vec2> clusters_;
  std::vector<bool> is_chosen_;
  search::BestFirst<double, Arrival> search_;
  std::vector<std::uint32_t> landing_;
  /// From the goal back to the start. Empty if the way is straight.
  std::vector<std::uint32_t> cells_;
  std::vector<Corridor::Step> steps_;
  Corridor corridor_;
};

RouteScratch::RouteScratch() : search_(std::make_unique<RouteSearch>()) {}
RouteScratch::RouteScratch(RouteScratch&& other) noexcept = default;
RouteScratch& RouteScratch::operator=(RouteScratch&& other) noexcept = default;
RouteScratch::~RouteScratch() = default;

std::span<const Vec2> RouteScratch::points() const { return search_->points; }
std::span<const std::size_t> RouteScratch::landings() const { return search_->landings; }

double RouteScratch::length() const {
  double sum = 0;
  std::size_t first = 0;
  for (const std::size_t end : landings()) {
    sum += length_of<Vec2>(points().subspan(first, end - first));
    first = end;
  }
  return sum + length_of<Vec2>(points().subspan(first));
}

Result<Router> Router::over(const World& world, const Body& body, const Obstacles& obstacles,
                            std::span<const Warp> warps) {
  Result<NavMesh> navmesh = NavMesh::of(world, body, obstacles, warps);
  if (!navmesh) return navmesh.error();
  return Router(std::make_shared<const NavMesh>(std::move(*navmesh)));
}

void Router::prepare(std::span<const SectorId> moving) {
  std::vector<bool> moves(navmesh_->world->map().sectors.size());
  for (const SectorId sector : moving) {
    WEND_REQUIRE(sector.index() < moves.size());
    moves[sector.index()] = true;
  }
  hierarchy_ = std::make_shared<const Hierarchy>(*navmesh_, std::move(moves));
}

RouteStatus Router::route(Vec2 from, Vec2 to, std::span<const Heights> heights,
                          RouteScratch& scratch, std::span<const Travel> travel) const {
  RouteSearch& search = *scratch.search_;
  const RouteStatus status = search.find(*navmesh_, hierarchy_.get(), {from, to}, heights, {});
  if (status == RouteStatus::found) search.draw({from, to});
  if (status == RouteStatus::found || status == RouteStatus::start_blocked || travel.empty())
    return status;
  const RouteStatus moving = search.find(*navmesh_, hierarchy_.get(), {from, to}, {}, travel);
  return moving == RouteStatus::found ? RouteStatus::shut : status;
}

RouteStatus Router::route_moving(Vec2 from, Vec2 to, std::span<const Travel> travel,
                                 RouteScratch& scratch) const {
  const RouteStatus status =
      scratch.search_->find(*navmesh_, hierarchy_.get(), {from, to}, {}, travel);
  if (status == RouteStatus::found) scratch.search_->draw({from, to});
  return status;
}

}  // namespace wend::sectors
