#include "scene/nav/link_builder.hpp"

namespace wend::scene {
namespace {

/// Two segments, one after the other.
ProbeResult go_by(const MoveProbe& probe, Vec3 from, Vec3 via, Vec3 to) {
  const ProbeResult first = probe.go(from, via);
  if (!first.arrived || via == to) return first;
  ProbeResult both = probe.go(via, to);
  if (first.trigger && both.trigger && first.trigger != both.trigger) both.arrived = false;
  if (!both.doors.add(first.doors)) both.arrived = false;
  if (first.trigger) both.trigger = first.trigger;
  both.fell = both.fell || first.fell;
  both.plain = both.plain && first.plain;
  return both;
}

/// The middle of a polygon, or failing that a point toward one of its corners.
std::optional<Vec3> standing_point_in(const NavGraph& graph, const MoveProbe& probe,
                                      std::uint32_t polygon) {
  const NavMesh& navmesh = graph.navmesh;
  const Vec3 centre = navmesh.centre_of(polygon);
  const Polygon& shape = navmesh.polygons[polygon];
  for (std::size_t n = 0; n <= shape.count; ++n) {
    Vec3 at = n == 0 ? centre : (centre + navmesh.corners[shape.corners[n - 1]]) / 2;
    at.y = navmesh.height_of(polygon, at);
    if (const std::optional<Vec3> feet = probe.settle(at, probe.slack())) return feet;
  }
  return {};
}

void add_portal(LinkBuilder& builder, std::uint32_t from, std::size_t edge) {
  NavGraph& graph = builder.graph();
  const Polygon& polygon = graph.navmesh.polygons[from];
  const std::uint32_t to = polygon.across[edge];
  const Vec3 left = graph.navmesh.corners[polygon.corners[edge]];
  const Vec3 right = graph.navmesh.corners[polygon.corners[(edge + 1) % polygon.count]];
  LinkBuilder::Joined joined;
  for (const double share : {0.5, 0.2, 0.8}) {
    Vec3 at = left + (right - left) * share;
    at.y = graph.navmesh.height_of(from, at);
    const std::optional<Vec3> via = builder.probe().settle(at, builder.probe().slack());
    if (!via) continue;
    const LinkBuilder::Joined now =
        builder.join({from, to, LinkKind::portal, nowhere, *via, left, right});
    joined = {joined.there || now.there, joined.back || now.back};
    if (joined.there && joined.back) return;
  }
  if (!joined.there) graph.doubts.push_back({from, to, (left + right) / 2});
  if (!joined.back) graph.doubts.push_back({to, from, (left + right) / 2});
}

}  // namespace

std::uint32_t LinkBuilder::add_node(Vec3 feet) {
  graph_.nodes.push_back(feet);
  graph_.standable.push_back(true);
  return static_cast<std::uint32_t>(graph_.nodes.size() - 1);
}

std::uint32_t LinkBuilder::add_attached(Vec3 feet) {
  const std::uint32_t node = add_node(feet);
  graph_.index();
  attach(node);
  return node;
}

LinkBuilder::Joined LinkBuilder::join(Link model) {
  const auto keep = [&](const ProbeResult& result) {
    if (!result.arrived) return false;
    Link& link = graph_.links.emplace_back(model);
    link.mechanism = result.trigger.value_or(nowhere);
    link.doors = result.doors;
    if (result.fell) link.kind = LinkKind::drop;
    return true;
  };
  const Vec3 from = graph_.nodes[model.from];
  const Vec3 to = graph_.nodes[model.to];
  const ProbeResult out = go_by(probe_, from, model.via, to);
  const bool there = keep(out);
  std::swap(model.from, model.to);
  std::swap(model.left, model.right);
  return {there, keep(there && out.plain ? out : go_by(probe_, to, model.via, from))};
}

LinkBuilder::Joined LinkBuilder::attach(std::uint32_t node) {
  const Vec3 at = graph_.nodes[node];
  graph_.approaches(at, near_);
  Joined joined;
  Joined doorless;
  for (const Approach& approach : near_) {
    if (approach.node == node) continue;
    const std::optional<Vec3> via =
        graph_.is_polygon(approach.node) ? probe_.settle(approach.via, probe_.slack()) : at;
    if (!via) continue;
    const std::size_t links = graph_.links.size();
    const Joined now = join(node, approach.node, *via);
    joined = {joined.there || now.there, joined.back || now.back};
    // A way through a door does not stand for one that needs none.
    if (doors_since(links) == DoorSet{})
      doorless = {doorless.there || now.there, doorless.back || now.back};
    if (doorless.there && doorless.back) break;
  }
  return joined;
}

bool LinkBuilder::all_or_nothing(FunctionRef<bool()> add) {
  const std::size_t nodes = graph_.nodes.size();
  const std::size_t links = graph_.links.size();
  if (add()) return true;
  graph_.nodes.resize(nodes);
  graph_.standable.resize(nodes);
  graph_.links.resize(links);
  return false;
}

std::optional<DoorSet> LinkBuilder::doors_since(std::size_t first) const {
  DoorSet doors;
  for (const Link& link : std::span(graph_.links).subspan(first)) {
    if (!doors.add(link.doors)) return {};
  }
  return doors;
}

void add_portal_links(LinkBuilder& builder) {
  NavGraph& graph = builder.graph();
  const auto count = static_cast<std::uint32_t>(graph.navmesh.polygons.size());
  for (std::uint32_t polygon = 0; polygon < count; ++polygon) {
    const std::optional<Vec3> feet = standing_point_in(graph, builder.probe(), polygon);
    builder.add_node(feet.value_or(graph.navmesh.centre_of(polygon)));
    graph.standable.back() = feet.has_value();
  }
  graph.navmesh.keep(graph.standable);
  graph.navmesh.index();
  for (std::uint32_t from = 0; from < count; ++from) {
    const Polygon& polygon = graph.navmesh.polygons[from];
    for (std::size_t edge = 0; edge < polygon.count && graph.standable[from]; ++edge) {
      if (polygon.across[edge] < from) add_portal(builder, from, edge);
    }
  }
}

}  // namespace wend::scene
