// The public `RailWeb`: validates its arguments, and passes them on to the `Roadmap`.

#include <chrono>
#include <set>

#include "base/text.hpp"
#include "volume/repair.hpp"
#include "volume/roadmap_builder.hpp"
#include "volume/router.hpp"
#include <wend/base/limits.hpp>

namespace wend::volume {
namespace {

Error stale_web() { return {"the web is stale: its volume was edited or destroyed"}; }

bool in_range(Vec3 point) { return length(point) <= 4 * limits::coordinate; }

Result<void> validate_key(std::string_view key) {
  if (key.empty()) return Error{"a key may not be empty"};
  if (key.starts_with('@')) return Error{cat("the key ", in_quotes(key), " may not begin with @")};
  return {};
}

Result<void> validate_place(const Place& place) {
  if (!in_range(place.at)) return Error{cat(in_quotes(place.key), " lies too far away")};
  return validate_key(place.key);
}

Result<void> validate_barrier(const Barrier& barrier) {
  if (const Result<void> valid = validate(Sphere{{}, barrier.sphere.radius}); !valid)
    return Error{cat("barrier ", in_quotes(barrier.key), ": ", valid.error().message)};
  return validate_place({barrier.key, barrier.sphere.centre});
}

RailLeg leg_of(const Roadmap& roadmap, const Edge& edge, std::uint32_t from) {
  const RailNode& a = roadmap.nodes[from];
  const RailNode& b = roadmap.nodes[edge.other(from)];
  RailLeg leg = {a.key, b.key,          a.at,
                 b.at,  edge.clearance, roadmap.cost(edge.length, edge.clearance)};
  for (const std::uint32_t i :
       roadmap.barriers_across(roadmap.vertices[edge.a].at, roadmap.vertices[edge.b].at))
    leg.barriers.push_back(roadmap.barriers[i].key);
  leg.cut = edge.shut > 0;
  return leg;
}

// A position that was worked out to keep the margin may miss it by rounding.
std::optional<Vec3> settled(const Roadmap& roadmap, Vec3 world) {
  return roadmap.space->nearest_inside(roadmap.local(world), roadmap.options.margin);
}

constexpr double rounding = 10 * epsilon;

RouteStatus travel(const Roadmap& roadmap, Vec3 from, const End& to, Vec3 goal, Barriers barriers,
                   RouteState& state) {
  const std::optional<Vec3> start = settled(roadmap, from);
  if (!start) return RouteStatus::start_blocked;
  const bool moved = length(*start - roadmap.local(from)) > rounding;
  const RouteStatus status = find_route(roadmap, {*start}, to, barriers, state);
  if (status != RouteStatus::found) return status;
  std::vector<Vec3>& points = state.points;
  if (moved && barriers == Barriers::as_they_stand &&
      roadmap.barrier_set.cut(roadmap.local(from), *start)) {
    points.clear();
    return RouteStatus::shut;
  }
  Vec3 last = roadmap.local(from);
  if (!moved || *start == to.at) points.erase(points.begin());
  for (Vec3& point : points) {
    state.length += length(point - std::exchange(last, point));
    point = point + roadmap.space->origin;
  }
  points.back() = goal;
  points.insert(points.begin(), from);
  return status;
}

bool set_hidden(Roadmap& roadmap, std::string_view key, bool hidden) {
  const std::optional<std::uint32_t> node = roadmap.find(key);
  if (!node || !roadmap.nodes[*node].authored()) return false;
  roadmap.nodes[*node].hidden = hidden;
  return true;
}

}  // namespace

RouteScratch::RouteScratch() : state_(std::make_unique<RouteState>()) {}
RouteScratch::RouteScratch(RouteScratch&&) noexcept = default;
RouteScratch& RouteScratch::operator=(RouteScratch&&) noexcept = default;
RouteScratch::~RouteScratch() = default;
std::span<const Vec3> RouteScratch::points() const { return state_->points; }
double RouteScratch::length() const { return state_->length; }

RailWeb::RailWeb(std::unique_ptr<Roadmap> roadmap) : roadmap_(std::move(roadmap)) {}
RailWeb::RailWeb(RailWeb&&) noexcept = default;
RailWeb& RailWeb::operator=(RailWeb&&) noexcept = default;
RailWeb::~RailWeb() = default;

Result<RailWeb> RailWeb::over(const Volume& volume, std::span<const Place> places,
                              std::span<const Barrier> barriers, const WebOptions& options) {
  for (const double size : {options.margin, options.lane}) {
    if (!(size >= 0) || size > limits::coordinate)
      return Error{cat("the margin and the lane must be from 0 to ", limits::coordinate)};
  }
  if (const Result<void> valid = validate(Sphere{{}, options.step}); !valid)
    return Error{cat("the step: ", valid.error().message)};
  std::set<std::string_view> keys;
  for (const Place& place : places) {
    if (const Result<void> valid = validate_place(place); !valid) return valid.error();
    if (!keys.insert(place.key).second)
      return Error{cat("two places have the key ", in_quotes(place.key))};
  }
  for (const Barrier& barrier : barriers) {
    if (const Result<void> valid = validate_barrier(barrier); !valid) return valid.error();
  }
  const auto begin = std::chrono::steady_clock::now();
  auto roadmap = std::make_unique<Roadmap>(volume.space_, options);
  build_roadmap(*roadmap, places);
  add_barriers(*roadmap, barriers);
  roadmap->index_nodes();
  roadmap->stats.build_seconds =
      std::chrono::duration<double>(std::chrono::steady_clock::now() - begin).count();
  return RailWeb(std::move(roadmap));
}

bool RailWeb::stale() const { return roadmap_->space->stale; }

double RailWeb::lane() const { return roadmap_->options.lane; }

Result<WebStats> RailWeb::stats() const {
  if (stale()) return stale_web();
  const Roadmap& roadmap = *roadmap_;
  WebStats stats = roadmap.stats;
  stats.step = roadmap.options.step;
  stats.lane = roadmap.options.lane;
  stats.nodes = roadmap.nodes.size();
  stats.legs = roadmap.edges.size();
  stats.components = roadmap.components(roadmap.barrier_set.all(false)).count;
  stats.least_leg_clearance = roadmap.edges.empty() ? 0 : infinity;
  stats.least_node_clearance = roadmap.vertices.empty() ? 0 : infinity;
  for (const Edge& edge : roadmap.edges) {
    stats.least_leg_clearance = std::min(stats.least_leg_clearance, edge.clearance);
    if (edge.clearance < stats.lane) ++stats.legs_under_lane;
  }
  for (std::size_t node = 0; node < roadmap.vertices.size(); ++node) {
    const Vertex& vertex = roadmap.vertices[node];
    stats.least_node_clearance = std::clamp(vertex.clearance, 0.0, stats.least_node_clearance);
    if (vertex.edges.empty() && roadmap.nodes[node].authored())
      stats.orphans.push_back(roadmap.nodes[node].key);
  }
  return stats;
}

Result<WebDump> RailWeb::dump() const {
  if (stale()) return stale_web();
  WebDump dump = {*stats(), {}, {}, roadmap_->barriers};
  for (const RailNode* node : nodes()) dump.nodes.push_back(*node);
  for (const Edge& edge : roadmap_->edges) dump.legs.push_back(leg_of(*roadmap_, edge, edge.a));
  return dump;
}

Result<RouteStatus> RailWeb::route(Vec3 from, Vec3 to, RouteScratch& scratch,
                                   Barriers barriers) const {
  RouteState& state = *scratch.state_;
  state.points.clear();
  state.length = 0;
  if (stale()) return stale_web();
  if (!in_range(from)) return RouteStatus::start_blocked;
  const Roadmap& roadmap = *roadmap_;
  const bool fits =
      in_range(to) && roadmap.space->inside(roadmap.local(to), roadmap.options.margin - rounding);
  const std::optional<Vec3> goal = fits ? settled(roadmap, to) : std::nullopt;
  if (!goal || length(*goal - roadmap.local(to)) > 2 * rounding)
    return settled(roadmap, from) ? RouteStatus::goal_blocked : RouteStatus::start_blocked;
  return travel(roadmap, from, {*goal}, to, barriers, state);
}

Result<RouteStatus> RailWeb::route(Vec3 from, std::string_view to, RouteScratch& scratch,
                                   Barriers barriers) const {
  RouteState& state = *scratch.state_;
  const std::optional<std::uint32_t> goal = roadmap_->find(to);
  state.points.clear();
  state.length = 0;
  if (stale()) return stale_web();
  if (!in_range(from)) return RouteStatus::start_blocked;
  if (!goal) return RouteStatus::no_way;
  const Vertex& vertex = roadmap_->vertices[*goal];
  if (!vertex.fits)
    return settled(*roadmap_, from) ? RouteStatus::goal_blocked : RouteStatus::start_blocked;
  // One with no legs may still lie round a corner from the start, in a room with no other node.
  const End end = {vertex.at, vertex.edges.empty() ? std::nullopt : goal};
  return travel(*roadmap_, from, end, roadmap_->nodes[*goal].at, barriers, state);
}

Result<std::vector<std::string>> RailWeb::reachable(std::string_view key, Barriers barriers) const {
  if (stale()) return stale_web();
  std::vector<std::string> keys;
  const std::optional<std::uint32_t> from = roadmap_->find(key);
  if (!from) return keys;
  const search::Components parts = roadmap_->components(
      barriers == Barriers::all_open ? roadmap_->barrier_set.all(false) : roadmap_->barrier_set);
  for (const RailNode* node : nodes()) {
    if (parts.of[node - roadmap_->nodes.data()] == parts.of[*from]) keys.push_back(node->key);
  }
  return keys;
}

Result<std::optional<RailLeg>> RailWeb::leg(std::string_view from, std::string_view to) const {
  if (stale()) return stale_web();
  const std::optional<std::uint32_t> a = roadmap_->find(from);
  const std::optional<std::uint32_t> b = roadmap_->find(to);
  const std::optional<std::uint32_t> edge = a && b ? roadmap_->edge_between(*a, *b) : std::nullopt;
  return edge ? std::optional(leg_of(*roadmap_, roadmap_->edges[*edge], *a)) : std::nullopt;
}

const RailNode* RailWeb::node(std::string_view key) const {
  const std::optional<std::uint32_t> node = roadmap_->find(key);
  return node ? &roadmap_->nodes[*node] : nullptr;
}

std::vector<const RailNode*> RailWeb::nodes(const NodeFilter& filter) const {
  std::vector<const RailNode*> found;
  for (const RailNode& node : roadmap_->nodes) {
    const auto plays = [&](const std::string& role) { return same_keyword(role, filter.role); };
    if (filter.kind.value_or(node.kind) == node.kind &&
        filter.listed.value_or(node.listed()) == node.listed() &&
        (filter.role.empty() || std::any_of(node.roles.begin(), node.roles.end(), plays)))
      found.push_back(&node);
  }
  const auto serial = [&](const RailNode* node) {
    return roadmap_->vertices[node - roadmap_->nodes.data()].serial;
  };
  std::sort(found.begin(), found.end(),
            [&](const RailNode* a, const RailNode* b) { return serial(a) < serial(b); });
  return found;
}

Result<void> RailWeb::attach(Place content, NodeKind kind) {
  if (const Result<void> valid = validate_place(content); !valid) return valid;
  if (const Result<bool> removed = detach(content.key); !removed) return removed.error();
  add_content(*roadmap_, std::move(content), kind);
  return {};
}

Result<bool> RailWeb::detach(std::string_view key) {
  if (stale()) return stale_web();
  Roadmap& roadmap = *roadmap_;
  const std::optional<std::uint32_t> node = roadmap.find(key);
  if (!node || !roadmap.nodes[*node].authored()) return false;

  // Its legs can go if its neighbours are joined without them by legs that are never cut. Otherwise
  // they stay, under a derived node. A place always stands in for the spine node that it displaced.
  search::DisjointSets sets(roadmap.vertices.size());
  const BarrierSet shut = roadmap.barrier_set.all(true);
  for (const Edge& edge : roadmap.edges) {
    if (edge.a != *node && edge.b != *node && sets.find(edge.a) != sets.find(edge.b) &&
        !shut.cut(roadmap.vertices[edge.a].at, roadmap.vertices[edge.b].at))
      sets.unite(edge.a, edge.b);
  }
  std::set<std::uint32_t> sides;
  bool needed = roadmap.nodes[*node].kind == NodeKind::place;
  for (const std::uint32_t edge : roadmap.vertices[*node].edges) {
    const std::uint32_t other = roadmap.edges[edge].other(*node);
    if (!shut.cut(roadmap.vertices[*node].at, roadmap.vertices[other].at))
      sides.insert(sets.find(other));
    // What was there before it was joined without it. What came later may hang on it.
    needed = needed || (other > *node && roadmap.vertices[other].edges.size() == 1);
  }
  if ((needed || sides.size() > 1) && !roadmap.vertices[*node].edges.empty()) {
    roadmap.anonymise(*node);
    return true;
  }
  const std::uint32_t parts = roadmap.components(roadmap.barrier_set.all(false)).count;
  std::vector<bool> removed(roadmap.vertices.size());
  removed[*node] = true;
  roadmap.erase(removed);
  if (const BarrierSet open = roadmap.barrier_set.all(false);
      roadmap.components(open).count > parts)
    repair(roadmap, open);
  return true;
}

bool RailWeb::hide(std::string_view key) { return set_hidden(*roadmap_, key, true); }

bool RailWeb::reveal(std::string_view key) { return set_hidden(*roadmap_, key, false); }

std::vector<std::string> RailWeb::reveal_near(Vec3 traveller, double range) {
  std::vector<std::string> revealed;
  for (RailNode& node : roadmap_->nodes) {
    if (!node.hidden || node.roles.empty() || !(length(node.at - traveller) <= range)) continue;
    node.hidden = false;
    revealed.push_back(node.key);
  }
  return revealed;
}

bool RailWeb::is_hidden(std::string_view key) const {
  const RailNode* found = node(key);
  return found != nullptr && found->hidden;
}

Result<void> RailWeb::add_barrier(Barrier barrier) {
  if (stale()) return stale_web();
  if (const Result<void> valid = validate_barrier(barrier); !valid) return valid;
  add_barriers(*roadmap_, {&barrier, 1});
  return {};
}

const Barrier* RailWeb::barrier(std::string_view key) const {
  const std::optional<std::uint32_t> found = roadmap_->find_barrier(key);
  return found ? &roadmap_->barriers[*found] : nullptr;
}

std::vector<const Barrier*> RailWeb::barriers() const {
  std::vector<const Barrier*> all;
  all.reserve(roadmap_->barriers.size());
  for (const Barrier& barrier : roadmap_->barriers) all.push_back(&barrier);
  return all;
}

std::vector<const Barrier*> RailWeb::shut_barriers() const {
  std::vector<const Barrier*> all = barriers();
  std::erase_if(all, [](const Barrier* barrier) { return barrier->open; });
  return all;
}

bool RailWeb::open(std::string_view key) {
  const std::optional<std::uint32_t> found = roadmap_->find_barrier(key);
  if (!found || roadmap_->barriers[*found].open) return false;
  roadmap_->set_shut(*found, false);
  return true;
}

bool RailWeb::shut(std::string_view key) {
  const std::optional<std::uint32_t> found = roadmap_->find_barrier(key);
  if (found) roadmap_->set_shut(*found, true);
  return found.has_value();
}

bool RailWeb::is_open(std::string_view key) const {
  const Barrier* found = barrier(key);
  return found != nullptr && found->open;
}

Result<const RailNode*> RailWeb::approach(std::string_view key, std::optional<Vec3> from) const {
  constexpr double reach_in_radii = 6;
  if (stale()) return stale_web();
  const Roadmap& roadmap = *roadmap_;
  const std::optional<std::uint32_t> barrier = roadmap.find_barrier(key);
  if (!barrier || (from && !in_range(*from))) return nullptr;
  const BarrierShape& barrier_shape = roadmap.barrier_set[*barrier];
  const RoundedShape& ball = barrier_shape.ball;
  // Ends of the legs across it, by their distance from the asker; then the rest, by theirs from it.
  std::vector<std::pair<bool, Neighbour>> ranked;
  for (std::uint32_t node = 0; node < roadmap.vertices.size(); ++node) {
    const Vertex& vertex = roadmap.vertices[node];
    if (!vertex.fits || barrier_shape.depth(vertex.at) > 0 ||
        roadmap.barrier_set.depth(vertex.at) > 0)
      continue;
    const bool beside =
        length(vertex.at - ball.a) <= reach_in_radii * ball.radius &&
        std::any_of(vertex.edges.begin(), vertex.edges.end(), [&](std::uint32_t edge) {
          return barrier_shape.cuts(vertex.at,
                                    roadmap.vertices[roadmap.edges[edge].other(node)].at);
        });
    const Vec3 near = beside && from ? roadmap.local(*from) : ball.a;
    ranked.push_back({!beside, {length(vertex.at - near), node}});
  }
  std::sort(ranked.begin(), ranked.end());
  const search::Components parts = roadmap.components(roadmap.barrier_set);
  std::vector<bool> tried(parts.count);
  RouteScratch scratch;
  for (const auto& [far, near] : ranked) {
    const RailNode& node = roadmap.nodes[near.second];
    if (tried[parts.of[near.second]]) continue;
    tried[parts.of[near.second]] = true;
    if (!from || *route(*from, node.key, scratch) == RouteStatus::found) return &node;
  }
  return nullptr;
}

bool RailWeb::set_object(std::string_view key, std::uint64_t object) {
  const std::optional<std::uint32_t> found = roadmap_->find_barrier(key);
  if (!found) return false;
  for (Barrier& barrier : roadmap_->barriers) {
    if (barrier.object == object) barrier.object.reset();
  }
  roadmap_->barriers[*found].object = object;
  return true;
}

const Barrier* RailWeb::of_object(std::uint64_t object) const {
  for (const Barrier& barrier : roadmap_->barriers) {
    if (barrier.object == object) return &barrier;
  }
  return nullptr;
}

}  // namespace wend::volume
