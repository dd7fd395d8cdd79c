#include "rules/scene/waypoints.hpp"

namespace wend::scene {
namespace {

/// In radii.
constexpr double exactly = 5e-4;

}  // namespace

// What is awaited is numbered from 1: the doors, and then two for each link, of which the first is
// the moment to set out on it.

bool Waypoints::has_come(const NavGraph& graph, const Stage& stage, std::uint32_t awaited) {
  const std::size_t doors = graph.setting.doors.size();
  if (awaited <= doors) return stage.is_open(awaited - 1) || stage.is_locked(awaited - 1);
  const Link& link = graph.links[(awaited - 1 - doors) / 2];
  if (link.kind == LinkKind::dash) {
    const Setting& setting = graph.setting;
    const BoxId id = setting.box_of_spinner(link.mechanism);
    return can_dash(setting, setting.spinners[link.mechanism], stage.scene().box(id), link.left,
                    link.right);
  }
  const bool boarding = (awaited - 1 - doors) % 2 == 0;
  const double needed =
      boarding ? boarding_seconds(graph.setting.metrics, link.via, link.left)
               : boarding_seconds(graph.setting.metrics, link.right, graph.nodes[link.to]);
  return stage.rests_for(link.mechanism / 2, (link.mechanism % 2 == 1) == boarding) >= needed;
}

Waypoint& Waypoints::add(Vec3 at) {
  const bool afloat = graph_.setting.floats(at_) || graph_.setting.floats(at);
  at_ = at;
  return points_.emplace_back(
      Waypoint{{at}, afloat ? Gait::flying : Gait::gravity, graph_.setting.metrics.radius / 6});
}

bool Waypoints::defies_steering(Vec3 to) const {
  const Setting& setting = graph_.setting;
  const double lowest = std::min(at_.y, to.y) - setting.metrics.radius;
  bool defies = false;
  probe_.trace(at_, to, true, [&](const Stance& stance, Vec3 /*wish*/) {
    defies = defies || setting.floats(stance.feet) != setting.floats(at_) || stance.feet.y < lowest;
  });
  return defies;
}

void Waypoints::go(Vec3 to) {
  const Setting& setting = graph_.setting;
  const double radius = setting.metrics.radius;
  std::vector<bool> awaited(setting.doors.size());
  // A delicate move begins exactly where it was rehearsed, and keeps to its line.
  // So does a flight, since nothing tells how near it comes to a corner or to its zone's edge.
  const bool delicate = setting.floats(at_) || !probe_.go(at_, to).plain;
  const bool replays = delicate && defies_steering(to);
  if (replays && points_.empty()) add(at_);
  const std::size_t first = points_.empty() ? 0 : points_.size() - 1;
  probe_.trace(at_, to, delicate, [&](const Stance& stance, Vec3 wish) {
    if (replays) points_.back().inputs.push_back({.wish = wish, .face = wish});
    if (!stance.grounded) return;
    for (std::uint32_t i = 0; i < awaited.size(); ++i) {
      if (awaited[i] || !setting.doorway(setting.doors[i]).grown(radius).holds(stance.feet))
        continue;
      awaited[i] = true;
      await_door(stance.feet, i);
    }
    // Points along the way give the walker the lie of the ground.
    if (!delicate && length(stance.feet - at_) > 4 * radius &&
        length(stance.feet - to) > 2 * radius)
      add(stance.feet);
  });
  add(to);
  for (std::size_t i = first; delicate && i < points_.size(); ++i)
    points_[i].within = exactly * radius;
}

void Waypoints::await_door(Vec3 at, std::uint32_t door) {
  Waypoint& point = add(at);
  point.awaits = door + 1;
  point.delay =
      static_cast<std::uint32_t>(graph_.setting.doors[door].seconds / Stage::frame_seconds);
}

void Waypoints::jump(const Leap& leap, const Target* target, ThingId with) {
  const Setting& setting = graph_.setting;
  for (std::uint32_t i = 0; i < setting.doors.size(); ++i) {
    if (!setting.senses(setting.doors[i], leap.from)) continue;
    await_door(leap.from, i);
    // A little short of it, the body may be out of the door's reach.
    points_.back().within = exactly * setting.metrics.radius;
  }
  charge(leap.from);
  std::vector<Intent>& inputs = points_.back().inputs;
  const ProbeResult result = probe_.leap(leap, -infinity, [&](const Stance& stance, Vec3 wish) {
    const bool uses = target != nullptr && target->is_well_touched(setting.metrics, stance.feet);
    inputs.push_back({.wish = wish, .use = uses && with, .with = with, .jump = inputs.empty()});
    if (uses) target = nullptr;
  });
  add(result.end);
}

void Waypoints::await(Vec3 at, const Link& link, bool boarding) {
  const auto index = static_cast<std::size_t>(&link - graph_.links.data());
  Waypoint& point = add(at);
  point.within = exactly * graph_.setting.metrics.radius;
  point.awaits =
      static_cast<std::uint32_t>(1 + graph_.setting.doors.size() + 2 * index + (boarding ? 0 : 1));
  double seconds = 0;
  if (link.kind == LinkKind::dash) {
    seconds = 360 / std::abs(graph_.setting.spinners[link.mechanism].rate);
  } else {
    const Elevator& elevator = graph_.setting.elevators[link.mechanism / 2];
    seconds = 2 * (elevator.seconds + elevator.wait);
  }
  point.delay = static_cast<std::uint32_t>(seconds / Stage::frame_seconds);
}

void Waypoints::take(const Link& link) {
  if (link.kind == LinkKind::jump) return jump(link.leap());
  await(link.via, link, true);
  if (link.kind == LinkKind::dash) return charge(link.right);
  at_ = link.left;
  alight(link);
}

void Waypoints::alight(const Link& link) {
  await(at_, link, false);
  charge(graph_.nodes[link.to]);
}

void Waypoints::charge(Vec3 to) {
  const double within = exactly * graph_.setting.metrics.radius;
  if (!points_.empty()) points_.back().within = within;
  add(to).within = within;
}

}  // namespace wend::scene
