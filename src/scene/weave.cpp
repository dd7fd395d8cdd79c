#include <numbers>
#include <set>

#include "base/text.hpp"
#include "geom/trig.hpp"
#include "scene/joiner.hpp"

namespace wend::scene {
namespace {

/// Boxes that cover all that the elevators and then the spinners sweep, with a margin for steering.
std::vector<Box> swept_by(const Setting& setting) {
  const double margin = setting.build.radius / 4;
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

/// Finds where the body can stand and touch a landmark, and best of all walk on from.
void add_landmark(Joiner& joiner, Landmark& landmark) {
  Graph& graph = joiner.graph();
  const Build& build = graph.setting.build;
  // With a little to spare, for a body that stops short.
  Landmark inner = landmark;
  inner.reach -= build.radius / 8;
  const double far = build.radius + inner.reach - build.skin;
  const double depth = build.height + landmark.reach;
  int tries = 0;
  for (int spot = 0; spot < 25 && tries < 6; ++spot) {
    const int ring = (spot + 7) / 8;
    const Vec3 at = landmark.at + raised(unit_at_degrees(45.0 * spot) * (far * ring / 3), 0);
    for (const double lower : {0.0, build.height / 2, build.height}) {
      const std::optional<Vec3> feet = joiner.pilot().settle(at - Vec3{0, lower, 0}, depth);
      if (!feet || !inner.is_touched(build, *feet)) continue;
      const std::uint32_t stop = joiner.add_stop(*feet);
      const bool reached = joiner.attach(stop).back;
      if (reached || landmark.stop == nowhere) landmark.stop = stop;
      if (reached) return;
      ++tries;
      break;
    }
  }
}

/// Keeps one doubt from each component to each other that no free link leads to.
void prune_doubts(Graph& graph) {
  const search::Components components = graph.components();
  std::set<std::pair<std::uint32_t, std::uint32_t>> known;
  for (const Link& link : graph.links) {
    if (link.is_free()) known.emplace(components.of[link.from], components.of[link.to]);
  }
  std::erase_if(graph.doubts, [&](const Doubt& doubt) {
    const std::pair ends(components.of[doubt.from], components.of[doubt.to]);
    return ends.first == ends.second || !known.insert(ends).second;
  });
}

}  // namespace

Result<Graph> Graph::weave(const Layout& layout, const Body& body, std::span<const Vec3> stands,
                           std::vector<Landmark> landmarks) {
  Result<Setting> setting = Setting::of(layout, body);
  if (!setting) return setting.error();
  const Result<Scene> still = Scene::of(layout.triangles, layout.boxes);
  if (!still) return still.error();
  std::vector<Box> boxes = layout.boxes;
  for (const Door& door : layout.doors) boxes.push_back(shifted(door.box, door.slide));
  Solids solids(still->solids().mesh, boxes);
  Solids keep_out(std::make_shared<Mesh>(), swept_by(*setting));
  Result<Ground> ground = Ground::propose(solids, keep_out, *setting);
  if (!ground) return ground.error();

  Graph graph{std::move(*setting), still->solids(), std::move(solids), std::move(keep_out),
              std::move(*ground)};
  graph.landmarks = std::move(landmarks);
  Joiner joiner(graph);
  add_polygons(joiner);
  add_cubes(joiner);
  add_dashes(joiner);
  add_rides(joiner);
  const auto anchor = [&](Vec3 feet) {
    const std::uint32_t stop = joiner.add_stop(feet);
    graph.index();
    joiner.attach(stop);
    return stop;
  };
  for (const Vec3 feet : stands) graph.anchors.push_back(anchor(feet));
  for (std::size_t i = 0; i < layout.send_backs.size(); ++i) {
    const Result<Stance> end = graph.setting.set_down(graph.solids, layout.send_backs[i].to,
                                                      cat("the end of send-back ", i));
    if (!end) return end.error();
    graph.returns.push_back(anchor(end->feet));
  }
  for (Landmark& landmark : graph.landmarks) add_landmark(joiner, landmark);
  add_ledges(joiner);
  graph.index();
  return graph;
}

void Graph::survey() {
  Joiner joiner(*this);
  follow_leads(joiner);
  prune_doubts(*this);
  index();
}

}  // namespace wend::scene
