#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <memory>
#include <span>
#include <vector>

#include <wend/base/id.hpp>
#include <wend/base/result.hpp>
#include <wend/base/route_status.hpp>
#include <wend/grid/coords.hpp>
#include <wend/grid/terrain.hpp>

namespace wend::grid {

/// Cells that are solid while it is shut.
struct Door {
  std::vector<Square> cells;
  bool open = false;
};
/// A position in `RouterOptions::doors`.
using DoorId = Id<Door>;

struct RouterOptions {
  Movement movement = {};
  /// The side of the body in cells. It is placed by its top left cell, and a step costs what the
  /// dearest cell under it does.
  std::int32_t body = 1;
  std::vector<Door> doors = {};
};

/// How a router finds routes, slowest first. Every tier gives the cheapest route, but of routes
/// that cost the same, two tiers may give different ones.
enum class Tier : std::uint8_t {
  /// Cell by cell. Any costs and movement, with nothing prepared.
  steps,
  /// From corner to corner. Needs one cost everywhere, eight moves and strict corners; nothing is
  /// prepared. Among dense clutter a router takes steps instead, since that is faster.
  jumps,
  /// Either of those, guided by prepared distances. Doors open and shut without spoiling them.
  landmarks,
  /// Prepared answers. Needs what jumps do, and no doors.
  labels,
};

/// What preparing may spend. Past either limit it settles for a lower tier.
struct Preparation {
  Tier up_to = Tier::labels;
  /// By the clock, so with a limit the tier reached can differ from run to run.
  double seconds = std::numeric_limits<double>::infinity();
  /// For what is kept afterwards.
  std::size_t bytes = std::size_t{256} << 20;
};

struct Query {
  Square from;
  Square to;
};

struct Answer {
  RouteStatus status = RouteStatus::no_way;
  double cost = 0;
  std::vector<Square> points;
};

/// A cell of a range or of a flow field.
struct Reached {
  Square cell;
  /// Its neighbour on the cheapest way to where the flood began. There, it is the cell itself.
  Square next;
  double cost = 0;
};

/// Cells that one query may not enter, such as those of other units. Unlike walls, they have no
/// corners that would stop a diagonal step.
using Blockers = std::span<const Square>;

namespace detail {
struct RouteMemory;
}

/// The working memory of routing, and its last answer. Keep one for each thread: once it has
/// served a query, the like of that query allocates nothing.
class RouteScratch {
 public:
  RouteScratch();
  RouteScratch(RouteScratch&&) noexcept;
  RouteScratch& operator=(RouteScratch&&) noexcept;
  ~RouteScratch();

  /// The start, each turn, and the goal. From each to the next is a straight or diagonal run.
  [[nodiscard]] std::span<const Square> points() const { return points_; }
  /// The sum of the steps' costs.
  [[nodiscard]] double cost() const { return cost_; }
  /// What `range` or `flow` last found, cheapest first.
  [[nodiscard]] std::span<const Reached> reached() const { return reached_; }

 private:
  friend class Router;

  std::unique_ptr<detail::RouteMemory> memory_;
  std::vector<Square> points_;
  double cost_ = 0;
  std::vector<Reached> reached_;
};

/// Finds cheapest routes on a terrain, by the fastest method that the terrain allows. Threads may
/// share a router while none changes it.
class Router {
 public:
  /// Refuses a body smaller than a cell, and a door with a cell outside the terrain.
  static Result<Router> over(Terrain terrain, RouterOptions options = {});
  Router(const Router& other);
  Router(Router&&) noexcept;
  Router& operator=(Router&&) noexcept;
  ~Router();

  /// Without the doors.
  [[nodiscard]] const Terrain& terrain() const;
  [[nodiscard]] Tier tier() const;
  /// The memory that it holds.
  [[nodiscard]] std::size_t bytes() const;

  /// Spends time now to make queries faster, and returns the tier reached.
  Tier prepare(const Preparation& preparation = {});
  /// Prepares only if that will pay for itself over these queries. It goes by work counted and not
  /// by the clock, so it always chooses alike.
  Tier prepare_for(std::span<const Query> queries);

  /// Changes one cell, in constant time. Any change discards labels, and one that makes a cell
  /// cheaper or opens it discards landmarks too.
  void set(Square cell, std::uint8_t cost);
  /// Discards nothing. Takes time in proportion to the number of doors, not to the map.
  void set_open(DoorId door, bool open);

  /// Leaves the route in `scratch`, which is empty unless the answer is `found`. An end that is in
  /// a shut door counts as `shut`.
  [[nodiscard]] RouteStatus route(Square from, Square to, RouteScratch& scratch) const;

  /// The same, round blockers. Those under the body at either end do not count, so one list serves
  /// every unit. If only they are in the way, the answer is `shut`.
  [[nodiscard]] RouteStatus route(Square from, Square to, Blockers blockers,
                                  RouteScratch& scratch) const;

  /// All that the body can get to for a cost of `most` or less. Empty if it does not fit at `from`.
  void range(Square from, double most, Blockers blockers, RouteScratch& scratch) const;
  /// For every cell from which a goal can be reached, the way to the cheapest one. A blocker's own
  /// cell has a way too, but none leads through it. Goals where the body does not fit are left out.
  void flow(std::span<const Square> goals, Blockers blockers, RouteScratch& scratch) const;

  /// As `route`, but if there is none it gives one to the reachable cell that is nearest to the
  /// target in a straight line, and then cheapest, under the status `nearest`.
  [[nodiscard]] RouteStatus nearest(Square from, Square target, RouteScratch& scratch) const;

  /// Whether there is a route, in constant time. If `set` has opened or closed a cell since the
  /// router was made or last prepared, it searches instead. Either way `scratch` loses its answer.
  [[nodiscard]] bool connected(Square a, Square b, RouteScratch& scratch) const;

  /// The answers of `route`, in order, found on `jobs` threads; 0 is one a core.
  [[nodiscard]] std::vector<Answer> route_all(std::span<const Query> queries,
                                              unsigned jobs = 0) const;

  /// Shortens a route's `points` to waypoints joined at any angle. Each short cut stays `clearance`
  /// cells from all that is solid, and crosses nothing dearer than the stretch that it replaces.
  /// With strict corners the route itself keeps 0.5, so up to that, all of the result keeps the
  /// clearance.
  void smooth(std::span<const Square> points, double clearance, std::vector<Square>& out) const;

 private:
  struct Parts;
  explicit Router(std::unique_ptr<Parts> parts);
  std::unique_ptr<Parts> parts_;
};

}  // namespace wend::grid
