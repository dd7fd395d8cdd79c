// Finds where the body stands to touch a target.

#include "base/ranges.hpp"
#include "geom/trig.hpp"
#include "scene/nav/jump_links.hpp"

namespace wend::scene {
namespace {

bool touches_point(const BodyMetrics& metrics, Vec3 feet, Vec3 at, double reach) {
  // On a slope the feet rest on the rim, above a point that lies on the ground.
  const double below = std::max(metrics.step, 2 * metrics.radius * metrics.grade);
  return length(flat(at - feet)) <= metrics.radius + reach &&
         at.y >= feet.y - std::min(below, metrics.height) - reach &&
         at.y <= feet.y + metrics.height + reach;
}

/// What `Target::is_well_touched` keeps in hand.
double spare_of(const BodyMetrics& metrics) { return metrics.radius / 8; }

bool touches(const Target& target, const BodyMetrics& metrics, Vec3 feet, double reach) {
  return touches_point(metrics, feet, target.at, reach) ||
         (!target.shape.empty() &&
          target.shape.within(flat(feet), metrics.radius + reach,
                              {feet.y - metrics.step - reach, feet.y + metrics.height + reach}));
}

/// Whether no door that may be locked is between the body and a target, but for those that it is
/// in.
bool is_unhidden(const Target& target, const NavGraph& graph, Vec3 feet) {
  return graph.doors_at(feet).includes(graph.setting.locks.between({feet, feet}, target.extent));
}

/// Tries spots round a target, either in lockable doors or out of them. True once one is reached.
bool stand_by(LinkBuilder& builder, Target& target, bool in_doors) {
  NavGraph& graph = builder.graph();
  const BodyMetrics& metrics = graph.setting.metrics;
  const double far = metrics.radius + (target.reach - spare_of(metrics)) - metrics.skin;
  const double depth = metrics.height + target.reach;
  int tries = 0;
  for (int spot = 0; spot < 25 && tries < 6; ++spot) {
    const int ring = (spot + 7) / 8;
    const Vec3 at = target.at + raised(unit_at_degrees(45.0 * spot) * (far * ring / 3), 0);
    for (const double lower : {0.0, metrics.height / 2, metrics.height}) {
      const std::optional<Vec3> feet = builder.probe().settle(at - Vec3{0, lower, 0}, depth);
      if (!feet || !target.is_well_touched(metrics, *feet)) continue;
      if (graph.doors_at(*feet).empty() == in_doors || !is_unhidden(target, graph, *feet)) continue;
      const std::uint32_t node = builder.add_node(*feet);
      const bool reached = builder.attach(node).back;
      if (reached || target.node == nowhere) target.node = node;
      if (reached) return true;
      ++tries;
      break;
    }
  }
  return false;
}

/// Looks for a stand that touches a target's shape, on polygons that are `reached`.
void approach_shape(LinkBuilder& builder, Target& target, const std::vector<bool>& reached) {
  NavGraph& graph = builder.graph();
  const NavMesh& navmesh = graph.navmesh;
  const BodyMetrics& metrics = graph.setting.metrics;
  // A shape that is also an obstacle lies a radius and a cell beyond the polygons.
  const Bounds near = graph.setting.touching(target.extent).grown(target.reach + 2 * navmesh.cell);
  const Bounds all = graph.solids.bounds();
  const auto [left, top] = navmesh.cell_of(all.clamp(near.low));
  const auto [right, bottom] = navmesh.cell_of(all.clamp(near.high));
  int tries = 0;
  for (std::int64_t z = top; z <= bottom; ++z) {
    for (std::int64_t x = left; x <= right; ++x) {
      for (const FloorCell& floor_cell : navmesh.floor_cells_at(x, z)) {
        const Vec3 middle = navmesh.middle(x, z, floor_cell);
        if (floor_cell.polygon == nowhere || !reached[floor_cell.polygon] || !near.holds(middle))
          continue;
        const Vec2 inward = flat(target.extent.clamp(middle) - middle);
        const double spare =
            length(inward) - metrics.radius - (target.reach - spare_of(metrics)) + metrics.skin;
        const Vec3 at = spare > 0 ? middle + raised(inward * (spare / length(inward)), 0) : middle;
        if (!target.is_well_touched(metrics, at - Vec3{0, navmesh.rise, 0})) continue;
        const std::optional<Vec3> feet = builder.probe().settle(at, builder.probe().slack());
        if (!feet || !target.is_well_touched(metrics, *feet)) continue;
        if (!is_unhidden(target, graph, *feet)) continue;
        const bool is_joined = builder.all_or_nothing([&] {
          const std::uint32_t node = builder.add_node(*feet);
          const LinkBuilder::Joined joined = builder.join(floor_cell.polygon, node, *feet);
          if (joined.there && joined.back) target.node = node;
          return target.node == node;
        });
        if (is_joined || ++tries == 24) return;
      }
    }
  }
}

/// By node: whether links lead there from the first start, with every door open.
std::vector<bool> linked_from_start(const NavGraph& graph) {
  std::vector<search::Lists::Entry> moves;
  moves.reserve(graph.links.size());
  for (const Link& link : graph.links) moves.emplace_back(link.from, link.to);
  return reached_from(search::Lists(graph.nodes.size(), moves),
                      std::span(graph.start_nodes).first(1));
}

/// Keeps a jump if it touches the target, from ground that is `reached` and back onto it.
bool try_leap_at(LinkBuilder& builder, Target& target, const Leap& leap,
                 const std::vector<bool>& reached) {
  NavGraph& graph = builder.graph();
  bool is_touched = false;
  const ProbeResult result = builder.probe().leap(
      leap, leap.from.y - graph.setting.metrics.body.drop, [&](const Stance& stance, Vec3) {
        is_touched = is_touched || (target.is_well_touched(graph.setting.metrics, stance.feet) &&
                                    is_unhidden(target, graph, stance.feet));
      });
  if (!is_touched || !result.doors.empty() || (!result.safe && !target.ends)) return false;
  return builder.all_or_nothing([&] {
    const std::size_t first = graph.links.size();
    const std::uint32_t node = builder.add_node(leap.from);
    builder.attach(node);
    const auto leads_here = [&](const Link& link) {
      return link.to == node && link.from < reached.size() && reached[link.from];
    };
    if (ranges::none_of(std::span(graph.links).subspan(first), leads_here)) return false;
    if (!target.ends && result.end != leap.from) {
      const std::uint32_t landing = builder.add_node(result.end);
      builder.attach(landing);
      graph.links.push_back(jump_link(node, landing, leap, result));
      const search::Components components = graph.components();
      if (components.of[node] != components.of[landing]) return false;
    }
    target.node = node;
    target.leap = leap;
    return true;
  });
}

/// From beneath the target, and then from rings around it.
void leap_at(LinkBuilder& builder, Target& target, const std::vector<bool>& reached) {
  const BodyMetrics& metrics = builder.graph().setting.metrics;
  const double range = flight_length(metrics.radius, metrics.body.jump_across);
  const Vec3 under = raised(flat(target.extent.centre()), target.extent.low.y);
  const double depth = metrics.height + metrics.body.jump_height + target.reach;
  for (int spot = 0; spot <= 48; ++spot) {
    const int ring = (spot + 7) / 8;
    const Vec2 out = unit_at_degrees(45.0 * spot);
    const Vec3 at = under + raised(out * ((range + metrics.radius) * ring / 6), 0);
    const std::optional<Vec3> feet = builder.probe().settle(at, depth);
    if (!feet) continue;
    for (const Vec2 aim : {flat(under), flat(*feet) - out * range}) {
      if (try_leap_at(builder, target, {*feet, aim}, reached)) return;
    }
  }
}

}  // namespace

bool Target::is_touched(const BodyMetrics& metrics, Vec3 feet) const {
  return touches(*this, metrics, feet, reach);
}

bool Target::is_well_touched(const BodyMetrics& metrics, Vec3 feet) const {
  return touches(*this, metrics, feet, reach - spare_of(metrics));
}

bool Target::may_be_touched(const BodyMetrics& metrics, const Bounds& room) const {
  if (touches_point(metrics, room.clamp(at), at, reach)) return true;
  const double corner = length(flat(room.high - room.low)) / 2;
  const Heights band = {std::max(room.low.y - metrics.step - reach, extent.low.y - metrics.skin),
                        room.high.y + metrics.height + reach};
  return !shape.empty() && !band.empty() &&
         shape.within(flat(room.low + room.high) / 2, metrics.radius + reach + corner, band);
}

void add_target_node(LinkBuilder& builder, Target& target) {
  if (!stand_by(builder, target, false) && !builder.graph().setting.locks.empty())
    stand_by(builder, target, true);
}

void approach_shapes(LinkBuilder& builder) {
  NavGraph& graph = builder.graph();
  if (graph.start_nodes.empty()) return;
  const std::vector<bool> reached = linked_from_start(graph);
  for (Target& target : graph.targets) {
    if (!target.sought || target.shape.empty()) continue;
    if (target.node == nowhere || !reached[target.node]) approach_shape(builder, target, reached);
  }
}

void leap_at_targets(LinkBuilder& builder) {
  NavGraph& graph = builder.graph();
  if (graph.start_nodes.empty() || takeoff_speed(graph.setting.metrics.body) == 0) return;
  graph.index();
  const std::vector<bool> reached = linked_from_start(graph);
  for (Target& target : graph.targets) {
    const auto may_help = [&](const Touch& touch) { return touch.jumps && reached[touch.node]; };
    if (target.sought && (target.node == nowhere || !reached[target.node]) &&
        ranges::any_of(target.maybe, may_help))
      leap_at(builder, target, reached);
  }
}

}  // namespace wend::scene
