#pragma once

#include <cstdint>
#include <vector>

#include "scene/collision/setting.hpp"

namespace wend::scene {

inline constexpr std::uint32_t nowhere = 0xFFFF'FFFF;

/// Convex, seen from above.
struct Polygon {
  std::array<std::uint16_t, 6> corners{};
  /// The polygon beyond the edge from each corner to the next.
  std::array<std::uint32_t, 6> across{};
  std::size_t count = 0;
};

/// The floor of one cell on one storey.
struct FloorCell {
  std::uint32_t polygon = nowhere;
  std::uint16_t height = 0;
  /// Some cell beside it belongs to no polygon.
  bool border = false;
};

/// The walkable surface as Recast proposes it. Nothing in it has been tried by a body.
struct NavMesh {
  /// `keep_out` is what moving boxes sweep.
  static Result<NavMesh> build(const Solids& solids, const Solids& keep_out,
                               const Setting& setting);

  Vec3 origin;
  /// The side of a cell is `coarseness` times half the body's radius.
  int coarseness = 1;
  double cell = 1;
  double rise = 1;
  int width = 0;
  int depth = 0;
  std::vector<Vec3> corners;
  std::vector<Polygon> polygons;
  /// Where each cell's floor cells begin.
  std::vector<std::uint32_t> first;
  std::vector<FloorCell> floor_cells;
  /// Over the polygons, with their floors.
  BoxTree tree;

  [[nodiscard]] std::span<const FloorCell> floor_cells_at(std::int64_t x, std::int64_t z) const {
    if (x < 0 || z < 0 || x >= width || z >= depth) return {};
    const auto i = static_cast<std::size_t>(z * width + x);
    return {floor_cells.data() + first[i], floor_cells.data() + first[i + 1]};
  }
  [[nodiscard]] std::pair<std::int64_t, std::int64_t> cell_of(Vec3 at) const {
    return {static_cast<std::int64_t>(std::floor((at.x - origin.x) / cell)),
            static_cast<std::int64_t>(std::floor((at.z - origin.z) / cell))};
  }
  [[nodiscard]] Vec3 middle(std::int64_t x, std::int64_t z, const FloorCell& floor_cell) const {
    return origin + Vec3{(static_cast<double>(x) + 0.5) * cell, floor_cell.height * rise,
                         (static_cast<double>(z) + 0.5) * cell};
  }
  /// The polygon that holds a point, with its floor at most `slack` above or below.
  [[nodiscard]] std::uint32_t polygon_at(Vec3 at, double slack) const;
  /// The height of a polygon's floor at about a point.
  [[nodiscard]] double height_of(std::uint32_t polygon, Vec3 near) const;
  [[nodiscard]] Vec3 centre_of(std::uint32_t polygon) const;
  /// Forgets the polygons that are not `kept`, without numbering the rest anew.
  void keep(const std::vector<bool>& kept);
  /// Makes `tree`.
  void index();
  /// Seen from above, with its inside to the right of each edge as `cross` has it.
  [[nodiscard]] Footprint footprint_of(std::uint32_t polygon) const;

  /// An edge of a polygon that has no other beyond it.
  struct Border {
    std::uint32_t polygon = 0;
    Vec3 from;
    Vec3 to;
  };
  [[nodiscard]] std::vector<Border> borders(const std::vector<bool>& kept) const;
};

}  // namespace wend::scene
