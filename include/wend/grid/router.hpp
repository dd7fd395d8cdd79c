#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include <wend/base/route_status.hpp>
#include <wend/grid/coords.hpp>
#include <wend/grid/terrain.hpp>
#include <wend/search/a_star.hpp>

namespace wend::grid {

/// The working memory of routing, and its last answer. Keep one for each thread: once it has
/// served a query, the like of that query allocates nothing.
class RouteScratch {
 public:
  /// The start, each turn, and the goal. From each to the next is a straight or diagonal run.
  [[nodiscard]] std::span<const Square> points() const { return points_; }
  /// The sum of the steps' costs.
  [[nodiscard]] double cost() const { return cost_; }

 private:
  friend class Router;

  search::Scratch search_;
  std::vector<Square> points_;
  double cost_ = 0;
};

/// Finds cheapest routes on a terrain, by the fastest method that its costs allow.
class Router {
 public:
  explicit Router(Terrain terrain, Movement movement = {});
  Router(Router&&) noexcept;
  Router& operator=(Router&&) noexcept;
  ~Router();

  [[nodiscard]] const Terrain& terrain() const;

  /// Changes one cell, in constant time.
  void set(Square cell, std::uint8_t cost);

  /// Leaves the route in `scratch`, which is empty unless the answer is `found`.
  [[nodiscard]] RouteStatus route(Square from, Square to, RouteScratch& scratch) const;

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace wend::grid
