#pragma once

#include <vector>

#include "scene/nav/routes/path_query.hpp"
#include <wend/level/sim.hpp>

namespace wend::scene {

/// Turns a rehearsed route into waypoints, with a wait before each door, elevator and spinner.
class Waypoints {
 public:
  Waypoints(const NavGraph& graph, const MoveProbe& probe, Vec3 from)
      : graph_(graph), probe_(probe), at_(from) {}

  void go(Vec3 to);
  /// From the nav node where it begins.
  void take(const Link& link);
  /// From where it begins. If there is a `target`, the body presses use as it touches that, for
  /// `with`.
  void jump(const Leap& leap, const Target* target = nullptr, ThingId with = {});
  /// From aboard the elevator.
  void alight(const Link& link);
  /// Heads straight for a point, from exactly where the last move ended.
  void charge(Vec3 to);

  [[nodiscard]] std::vector<Waypoint> finish() && { return std::move(points_); }

  /// Whether what a waypoint awaits has come.
  [[nodiscard]] static bool has_come(const NavGraph& graph, const Stage& stage,
                                     std::uint32_t awaited);

 private:
  Waypoint& add(Vec3 at);
  /// Whether the body begins or ceases to float on the way, or dips as if it had fallen off it. It
  /// is then given the inputs of the rehearsal.
  [[nodiscard]] bool defies_steering(Vec3 to) const;
  void await_door(Vec3 at, std::uint32_t door);
  void await(Vec3 at, const Link& link, bool boarding);

  const NavGraph& graph_;
  const MoveProbe& probe_;
  Vec3 at_;
  std::vector<Waypoint> points_;
};

}  // namespace wend::scene
