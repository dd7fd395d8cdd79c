#pragma once

#include <memory>
#include <span>

#include <wend/base/result.hpp>
#include <wend/base/route_status.hpp>
#include <wend/sectors/world.hpp>

namespace wend::sectors {

class RouteSearch;
struct Hierarchy;
struct NavMesh;

/// How far a sector's planes can be made to move.
struct Travel {
  double lowest_floor = 0;
  double highest_floor = 0;
  double highest_ceiling = 0;
};

/// A body whose centre crosses the line from its front is moved to `to`.
struct Warp {
  LineId line;
  Vec2 to;
};

/// The working memory of routes, and the last one found. Keep one for each thread.
class RouteScratch {
 public:
  RouteScratch();
  RouteScratch(RouteScratch&& other) noexcept;
  RouteScratch& operator=(RouteScratch&& other) noexcept;
  ~RouteScratch();

  /// The start, each turn, and the goal. Empty unless the answer was `found`.
  [[nodiscard]] std::span<const Vec2> points() const;
  /// The points that a warp leads to, by index. The point before each is at the warp's line.
  [[nodiscard]] std::span<const std::size_t> landings() const;
  /// Warps add nothing to it.
  [[nodiscard]] double length() const;

 private:
  friend class Router;
  std::unique_ptr<RouteSearch> search_;
};

/// Routes for one body. It is built once, whatever the doors and lifts do afterwards.
///
/// A body that follows a route in short enough strides, with its feet on `Fit::floor`, is never
/// refused by `World::try_move`. Routes are near the shortest, but not exactly so.
class Router {
 public:
  /// `world` must outlive the router. The obstacles are taken as they stand now. Refuses a body
  /// with no width, and a map that is too intricate for the body's size.
  static Result<Router> over(const World& world, const Body& body, const Obstacles& obstacles = {},
                             std::span<const Warp> warps = {});

  /// Makes later routes many times as fast, for about the time that `over` took. `moving` are the
  /// sectors that may stand at other heights than the world's: its doors and lifts. A query that
  /// moves any other is still answered rightly, but at the old speed.
  void prepare(std::span<const SectorId> moving);

  /// The answer is `shut` if there is no way at these heights, but `route_moving` finds one.
  /// `travel` has an entry for each sector, or none.
  [[nodiscard]] RouteStatus route(Vec2 from, Vec2 to, std::span<const Heights> heights,
                                  RouteScratch& scratch, std::span<const Travel> travel = {}) const;
  /// With each plane at whatever height of its travel suits, so that doors are open and lifts are
  /// ridden.
  [[nodiscard]] RouteStatus route_moving(Vec2 from, Vec2 to, std::span<const Travel> travel,
                                         RouteScratch& scratch) const;

 private:
  explicit Router(std::shared_ptr<const NavMesh> navmesh) : navmesh_(std::move(navmesh)) {}

  std::shared_ptr<const NavMesh> navmesh_;
  std::shared_ptr<const Hierarchy> hierarchy_;
};

}  // namespace wend::sectors
