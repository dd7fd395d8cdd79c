#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include <wend/base/route_status.hpp>
#include <wend/scene/stage.hpp>

namespace wend::scene {

struct Area;
struct Mark;
struct NavGraph;
struct RouteMemory;
class Carving;

/// A kind of ground, numbered by the game from 1 to 255. Ground that has no mark is 0.
using AreaId = Id<Area>;
/// An obstacle or an area that was added to a router. Once it is removed, its id may be used again.
using MarkId = Id<Mark>;

/// What one traveller may use, and prefers.
struct RouteFilter {
  /// By area, what a unit of length costs there: at least 1, or infinity to keep out. An area
  /// beyond the end of the list costs 1.
  std::span<const double> costs = {};
  bool jumps = true;
  bool drops = true;
  /// Elevators, and dashes past spinners.
  bool rides = true;
  /// Teleports and authored links.
  bool warps = true;
};

/// What one thread needs to find routes, and the last one that it found.
class RouteScratch {
 public:
  RouteScratch();
  RouteScratch(RouteScratch&& other) noexcept;
  RouteScratch& operator=(RouteScratch&& other) noexcept;
  ~RouteScratch();

  /// The feet at the start, at each turn and at the goal. Empty unless a route was found.
  [[nodiscard]] std::span<const Vec3> points() const;
  /// For each point, whether the body comes to it by a jump from the one before.
  [[nodiscard]] bool is_jumped_to(std::size_t point) const;
  [[nodiscard]] double length() const;

 private:
  friend class Router;
  std::unique_ptr<RouteMemory> memory_;
};

/// Where one body can go in a layout: over ground, through doors, down drops, by jumps, on
/// elevators and ladders, and through float zones, teleports and authored links. Recast proposes
/// the ground, and the body itself has taken every link before a route may use it. Threads may
/// share a router that none of them changes, and copies share all but their obstacles and areas.
class Router {
 public:
  static Result<Router> over(const Layout& layout, const Body& body = {});
  /// From what `save` gave. Refuses bytes that are damaged, or from a later version of wend.
  static Result<Router> load(std::string_view bytes);

  Router(const Router& other);
  Router(Router&& other) noexcept;
  Router& operator=(Router other) noexcept;
  ~Router();

  /// All of it, with its geometry, obstacles and areas. The bytes are the same on every platform.
  [[nodiscard]] std::string save() const;

  /// This router, with also the ways over ground that Recast passes over: a doorway or a beam about
  /// as narrow as the body, a gap that it can stride, a flight of crates. Finding them takes
  /// several times as long as `over`.
  [[nodiscard]] Router surveyed() const;

  /// Makes routes keep the body's radius from a box, on each floor where the body would touch it.
  /// Its top is no ground. Only the polygons under it are worked on. `box` must be valid.
  MarkId add_obstacle(const Box& box);
  /// Gives an area to the ground in a box. Where areas overlap, the highest number counts.
  MarkId add_area(const Box& box, AreaId area);
  void remove(MarkId mark);

  /// The nearest point at which routes may begin and end, if there is one `within` that distance.
  [[nodiscard]] std::optional<Vec3> nearest(Vec3 at, double within,
                                            const RouteFilter& filter = {}) const;

  /// Finds a route that keeps out of send-backs that never tire, and out of a spinner's reach
  /// unless there is no way around it. Its turns lie on Recast's outline of the ground, which is
  /// right to about half the body's radius. Allocates nothing once `scratch` is warm.
  RouteStatus route(Vec3 from, Vec3 to, RouteScratch& scratch,
                    const RouteFilter& filter = {}) const;
  /// The same, but the body also walks from each point to the next, and the points are where it
  /// stood. This takes time in proportion to the route's length.
  RouteStatus rehearse(Vec3 from, Vec3 to, RouteScratch& scratch,
                       const RouteFilter& filter = {}) const;

 private:
  explicit Router(std::shared_ptr<const NavGraph> graph);

  Carving& carving();

  std::shared_ptr<const NavGraph> graph_;
  /// Null until something is added.
  std::unique_ptr<Carving> carving_;
};

}  // namespace wend::scene
