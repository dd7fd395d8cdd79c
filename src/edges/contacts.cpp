#include "edges/contacts.hpp"

#include "geom/lines.hpp"

namespace wend::edges {
namespace {

/// Of the edges that stand for a contact's wall, the one nearest to it.
class NearestEdge {
 public:
  NearestEdge(const EdgeSet& edges, Contact& contact) : edges_(edges), contact_(contact) {}

  void try_sides_of(Cell cell) {
    const Tiling tiling = edges_.window().tiling;
    for (int side = 0; side < side_count(tiling); ++side) {
      const Cell next = neighbour(tiling, cell, side);
      const Edge wall = edges_.between(cell, next);
      if (!wall.material || wall.surface != contact_.wall.surface) continue;
      const auto [a, b] = ends_of(tiling, cell, side);
      const double distance = length(nearest_between(a, b, contact_.point) - contact_.point);
      if (distance >= distance_) continue;
      distance_ = distance;
      const bool is_near_side =
          dot(centre_of(tiling, cell) - centre_of(tiling, next), contact_.normal) >= 0;
      contact_.edge = is_near_side ? CellPair{cell, next} : CellPair{next, cell};
    }
  }

  [[nodiscard]] bool is_touched() const { return distance_ < 1e-6; }

 private:
  const EdgeSet& edges_;
  Contact& contact_;
  double distance_ = std::numeric_limits<double>::infinity();
};

}  // namespace

FeatureId feature_of(const Geometry& geometry, const Piece& piece, MaterialId material) {
  const std::vector<Feature>& patches = geometry.patches[piece.patches];
  for (std::size_t i = patches.size(); i-- > 0;) {
    if (patches[i].material == material) return geometry.patch_ids[piece.patches][i];
  }
  return {};
}

void identify(const Geometry& geometry, const Piece& piece, Contact& contact) {
  contact.feature = feature_of(geometry, piece, contact.wall.material);
  const Tiling tiling = geometry.edges.window().tiling;
  const Cell cell = cell_at(tiling, contact.point);
  NearestEdge nearest(geometry.edges, contact);
  nearest.try_sides_of(cell);
  for (int side = 0; side < side_count(tiling) && !nearest.is_touched(); ++side)
    nearest.try_sides_of(neighbour(tiling, cell, side));
}

}  // namespace wend::edges
