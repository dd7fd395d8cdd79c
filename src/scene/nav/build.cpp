// The order in which a `NavGraph` is built and surveyed.

#include <numbers>
#include <set>

#include "scene/nav/link_builder.hpp"

namespace wend::scene {
namespace {

/// Boxes that cover all that the elevators and then the spinners sweep, with a margin for steering.
std::vector<Box> swept_by(const Setting& setting) {
  const double margin = setting.metrics.radius / 4;
  std::vector<Box> boxes;
  const auto grow = [&](Box& box, auto&& by) {
    box.half = box.half + Vec3{by(box.rotation.x), by(box.rotation.y), by(box.rotation.z)};
  };
  for (const Elevator& elevator : setting.elevators) {
    const Vec3 up = {0, margin, 0};
    Box& box = boxes.emplace_back(shifted(elevator.box, (elevator.travel + up) / 2));
    grow(box, [&](Vec3 axis) {
      return (std::abs(dot(axis, elevator.travel)) + std::abs(dot(axis, up))) / 2 +
             margin * length(flat(axis));
    });
  }
  for (const Spinner& spinner : setting.spinners) {
    const double between = length(spinner.box.half) * std::numbers::pi / spinner_poses;
    for (int pose = 0; pose < spinner_poses; ++pose) {
      Box& box = boxes.emplace_back(turned(spinner, spinner.box, 360.0 * pose / spinner_poses));
      grow(box, [&](Vec3 axis) {
        return between * length(cross(axis, spinner.axis)) / length(spinner.axis) +
               margin * length(flat(axis));
      });
    }
  }
  return boxes;
}

/// Blames an obstacle for each doubt that lies beside one.
void blame_obstacles(NavGraph& graph) {
  const Setting& setting = graph.setting;
  for (DoubtedLink& doubt : graph.doubts) {
    if (doubt.obstacle != nowhere || setting.obstacles.empty()) continue;
    doubt.obstacle =
        setting.obstacle_at(flat(doubt.at), {doubt.at.y, doubt.at.y}, setting.metrics.radius / 2)
            .value_or(nowhere);
  }
}

/// From each component to each other that no free link leads to, keeps a doubt for each obstacle,
/// or else one doubt.
void prune_doubts(NavGraph& graph) {
  const search::Components components = graph.components();
  using Ends = std::pair<std::uint32_t, std::uint32_t>;
  const auto ends_of = [&](const auto& move) {
    return Ends(components.of[move.from], components.of[move.to]);
  };
  std::set<Ends> linked;
  std::set<Ends> obstructed;
  for (const Link& link : graph.links) {
    if (link.is_free()) linked.insert(ends_of(link));
  }
  for (const DoubtedLink& doubt : graph.doubts) {
    if (doubt.obstacle != nowhere && doubt.doors.empty()) obstructed.insert(ends_of(doubt));
  }
  std::set<std::tuple<Ends, std::uint32_t, DoorSet>> known;
  std::erase_if(graph.doubts, [&](const DoubtedLink& doubt) {
    const Ends ends = ends_of(doubt);
    return ends.first == ends.second || linked.contains(ends) ||
           (doubt.obstacle == nowhere && obstructed.contains(ends)) ||
           !known.emplace(ends, doubt.obstacle, doubt.doors).second;
  });
}

/// Drops each doubt whose ends are joined by links that need no other doors than it does.
void prune_doubts_at_doors(NavGraph& graph) {
  const search::Components components = graph.components();
  std::vector<std::set<std::pair<std::uint32_t, DoorSet>>> next(components.count);
  for (const Link& link : graph.links) {
    if (link.mechanism == nowhere)
      next[components.of[link.from]].emplace(components.of[link.to], link.doors);
  }
  std::erase_if(graph.doubts, [&](const DoubtedLink& doubt) {
    std::vector<std::uint32_t> open = {components.of[doubt.from]};
    std::set<std::uint32_t> seen = {open[0]};
    while (!open.empty()) {
      const std::uint32_t here = open.back();
      open.pop_back();
      if (here == components.of[doubt.to]) return true;
      for (const auto& [there, doors] : next[here]) {
        if (doubt.doors.includes(doors) && seen.insert(there).second) open.push_back(there);
      }
    }
    return false;
  });
}

}  // namespace

NavGraph NavGraph::bare(Setting setting, const Solids& still) {
  std::vector<Box> boxes;
  boxes.reserve(still.boxes.size() + setting.doors.size());
  for (const PlacedBox& placed : still.boxes) boxes.push_back(placed.box);
  for (const Door& door : setting.doors) boxes.push_back(opened(door));
  Solids keep_out(std::make_shared<Mesh>(), swept_by(setting));
  return {std::move(setting), still, {still.mesh, boxes}, std::move(keep_out)};
}

Result<NavGraph> NavGraph::build(const Layout& layout, const Body& body,
                                 std::span<const Vec3> stands, std::vector<Target> targets,
                                 Obstacles obstacles, std::span<const std::uint16_t> lockable,
                                 const Scene* triangles) {
  Result<Setting> setting = Setting::of(layout, body);
  if (!setting) return setting.error();
  setting->obstacles = std::move(obstacles);
  const Result<Scene> still = triangles != nullptr ? triangles->with_boxes(layout.boxes)
                                                   : Scene::of(layout.triangles, layout.boxes);
  if (!still) return still.error();
  setting->set_locks(lockable, still->solids());
  if (!layout.send_backs.empty() || !layout.links.empty()) {
    // A body that is put on a locked hatch does not fall through it.
    std::vector<Box> boxes = layout.boxes;
    for (std::size_t i = 0; i < layout.doors.size(); ++i)
      boxes.push_back(opened(layout.doors[i], setting->locks.has(i) ? 0 : 1));
    if (const Result<void> done = setting->set_down_ends({still->solids().mesh, boxes}); !done)
      return done.error();
  }
  NavGraph graph = bare(std::move(*setting), still->solids());
  Result<NavMesh> navmesh = NavMesh::build(graph.solids, graph.keep_out, graph.setting);
  if (!navmesh) return navmesh.error();
  graph.navmesh = std::move(*navmesh);
  graph.targets = std::move(targets);
  LinkBuilder builder(graph);
  add_portal_links(builder);
  add_float_links(builder);
  add_spinner_links(builder);
  add_elevator_links(builder);
  for (const Vec3 feet : stands) graph.start_nodes.push_back(builder.add_attached(feet));
  add_warp_links(builder);
  for (Target& target : graph.targets) {
    if (target.sought) add_target_node(builder, target);
  }
  add_drop_links(builder);
  add_jump_links(builder);
  graph.index();
  return graph;
}

void NavGraph::survey(const JumpLimits& jump) {
  LinkBuilder builder(*this);
  probe_candidate_links(builder, jump);
  approach_shapes(builder);
  leap_at_targets(builder);
  blame_obstacles(*this);
  prune_doubts(*this);
  if (!setting.locks.empty()) prune_doubts_at_doors(*this);
  index();
}

}  // namespace wend::scene
