#pragma once

#include <cstdint>
#include <vector>

#include <wend/grid/router.hpp>
#include <wend/grid/shadows.hpp>

namespace wend::grid {

/// A terrain for both routes and sight, which one state of its doors governs.
class World {
 public:
  /// Solid cells are opaque at first. `Router::over` must accept the terrain and the options.
  World(const Terrain& terrain, const RouterOptions& options, Square origin);

  [[nodiscard]] const Router& router() const { return router_; }
  [[nodiscard]] const Shadows& shadows() const { return shadows_; }
  /// What the level calls the terrain's first cell.
  [[nodiscard]] Square origin() const { return origin_; }
  /// Without the doors.
  [[nodiscard]] bool is_opaque(Square cell) const { return opaque_[index(cell)]; }

  void set(Square cell, std::uint8_t cost, bool opaque);
  void set_open(DoorId door, bool open);
  void prepare() { router_.prepare(); }

 private:
  [[nodiscard]] std::size_t index(Square cell) const {
    return std::size_t{1} * cell.y * router_.terrain().width() + cell.x;
  }
  void count_shut(const Door& door, int change);

  Router router_;
  Shadows shadows_;
  Square origin_;
  std::vector<Door> doors_;
  std::vector<bool> opaque_;
  /// By cell, the shut doors over it.
  std::vector<std::int32_t> shut_;
};

}  // namespace wend::grid
