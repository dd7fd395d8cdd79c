// Off-mesh links from one end of an elevator's course to the other.

#include "scene/nav/link_builder.hpp"

namespace wend::scene {
namespace {

/// One end of an elevator's course.
struct Landing {
  /// The feet of a body on the elevator's middle.
  Vec3 aboard;
  /// Nodes beside it, from which the body gets on in time, and to which it gets off in time.
  std::vector<std::uint32_t> on;
  std::vector<std::uint32_t> off;
};

Solids with(const Solids& solids, const Box& extra) {
  std::vector<Box> boxes;
  boxes.reserve(solids.boxes.size() + 1);
  for (const PlacedBox& placed : solids.boxes) boxes.push_back(placed.box);
  boxes.push_back(extra);
  return {solids.mesh, boxes};
}

Landing landing_of(LinkBuilder& builder, const Elevator& elevator, const Box& box,
                   const Solids& others) {
  const NavGraph& graph = builder.graph();
  const BodyMetrics& metrics = graph.setting.metrics;
  const Solids rig = with(graph.solids, box);
  const PlacedBox& placed = rig.boxes.back();
  const MoveProbe probe(graph.setting, rig, &others);
  const std::optional<Stance> aboard =
      Character(rig, metrics)
          .stand(raised(flat(box.centre), placed.bounds.high.y), length(box.half));
  if (!aboard || aboard->on != BoxId(rig.boxes.size() - 1)) return {};

  Landing landing{aboard->feet};
  const auto in_time = [&](Vec3 from, Vec3 to) {
    const double allowed = boarding_seconds(metrics, from, to);
    double seconds = 0;
    bool floats = false;
    const ProbeResult result =
        probe.trace(from, to, true, [&](const Stance& stance, Vec3 /*wish*/) {
          seconds += Stage::frame_seconds;
          floats = floats || graph.setting.floats(stance.feet);
        });
    return result.arrived && !result.trigger && !result.fell && result.doors.empty() && !floats &&
           seconds <= allowed && allowed <= elevator.wait - 2 * Stage::frame_seconds;
  };
  Vec2 a = placed.outline.points().back();
  for (const Vec2 b : placed.outline.points()) {
    const Vec2 side = (a + b) / 2;
    const Vec2 out = side - flat(box.centre);
    a = b;
    for (const double beyond : {1.75, 2.5, 4.0}) {
      if (length(out) == 0) break;
      const Vec2 at = side + out * (beyond * metrics.radius / length(out));
      const std::optional<Vec3> deck =
          builder.probe().settle(raised(at, landing.aboard.y), metrics.step);
      if (!deck) continue;
      const bool on = in_time(*deck, landing.aboard);
      const bool off = in_time(landing.aboard, *deck);
      if (!on && !off) continue;
      const std::uint32_t node = builder.add_node(*deck);
      builder.attach(node);
      if (on) landing.on.push_back(node);
      if (off) landing.off.push_back(node);
      break;
    }
  }
  return landing;
}

/// Whether nothing stops, lifts or takes a body that is carried from one point to another.
bool is_clear(const NavGraph& graph, const Solids& others, Vec3 from, Vec3 to) {
  for (const Solids* solids : {&graph.solids, &others}) {
    const Character character(*solids, graph.setting.metrics);
    Stance rider{from};
    const int pieces =
        static_cast<int>(std::min(length(to - from) / graph.setting.metrics.max_substep, 1e4)) + 1;
    for (int piece = 1; piece <= pieces; ++piece) {
      const Vec3 next = from + (to - from) * piece / pieces;
      character.fly(rider, next - rider.feet);
      if (length(rider.feet - next) > graph.setting.metrics.skin) return false;
      // An elevator does not wait for a door, so a ride through a lockable one is left in doubt.
      if (!graph.setting.locks.entered_by(rider).empty()) return false;
    }
  }
  const auto crossed = [&](const Bounds& box) { return !clip_segment(box, from, to).empty(); };
  const Setting& setting = graph.setting;
  return std::none_of(setting.triggers.begin(), setting.triggers.end(), crossed) &&
         std::none_of(setting.float_zones.begin(), setting.float_zones.end(), crossed);
}

}  // namespace

double boarding_seconds(const BodyMetrics& metrics, Vec3 from, Vec3 to) {
  // A coarse stick takes a longer way.
  return 1.25 * length(to - from) / metrics.body.speed + 4 * Stage::frame_seconds;
}

void add_elevator_links(LinkBuilder& builder) {
  NavGraph& graph = builder.graph();
  for (std::uint32_t i = 0; i < graph.setting.elevators.size(); ++i) {
    const Elevator& elevator = graph.setting.elevators[i];
    // The first boxes to keep out of are the elevators' shafts.
    std::vector<Box> rest;
    for (std::size_t n = 0; n < graph.keep_out.boxes.size(); ++n) {
      if (n >= graph.setting.elevators.size()) rest.push_back(graph.keep_out.boxes[n].box);
    }
    const Solids others(graph.keep_out.mesh, rest);
    const std::array ends = {
        landing_of(builder, elevator, elevator.box, others),
        landing_of(builder, elevator, shifted(elevator.box, elevator.travel), others)};
    for (std::uint32_t end = 0; end < 2; ++end) {
      const Landing& here = ends[end];
      const Landing& there = ends[1 - end];
      if (here.on.empty() || there.off.empty() ||
          !is_clear(graph, others, here.aboard, there.aboard))
        continue;
      for (const std::uint32_t from : here.on) {
        for (const std::uint32_t to : there.off) {
          graph.links.push_back({from, to, LinkKind::ride, 2 * i + end, graph.nodes[from],
                                 here.aboard, there.aboard});
        }
      }
    }
  }
}

}  // namespace wend::scene
