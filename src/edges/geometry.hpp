#pragma once

#include <cstdint>
#include <vector>

#include "edges/index.hpp"
#include "edges/tiling.hpp"
#include <wend/edges/walls.hpp>

namespace wend::edges {

/// A stretch of wall that is the same all along: a segment, or an arc within one quadrant of its
/// circle, which runs from `a` toward growing parameters. So `a` and `b` are corners of its box.
struct Piece {
  Vec2 a;
  Vec2 b;
  Edge wall;
  /// Its place in `Geometry::patches`.
  std::uint32_t patches = 0;
  bool curved = false;
};

/// Everything about walls that play does not change.
struct Geometry {
  explicit Geometry(const Blueprint& blueprint);

  [[nodiscard]] const Surface& surface_of(const Piece& piece) const {
    return surfaces[piece.wall.surface.index()];
  }
  [[nodiscard]] MaterialId material_at(const Piece& piece, double height) const {
    MaterialId material = piece.wall.material;
    if (piece.patches == 0) return material;
    for (const Feature& patch : patches[piece.patches]) {
      if (height >= patch.low && height <= patch.high) material = patch.material;
    }
    return material;
  }
  /// The point of the piece that is nearest to `point`.
  [[nodiscard]] Vec2 nearest(const Piece& piece, Vec2 point) const;

  EdgeSet edges;
  std::vector<Surface> surfaces;
  std::vector<Piece> pieces;
  /// The features that lie over a piece, in order. The first list is empty.
  std::vector<std::vector<Feature>> patches = {{}};
  /// Runs beside `patches`.
  std::vector<std::vector<FeatureId>> patch_ids = {{}};
  /// By `FeatureId`.
  std::vector<std::size_t> edge_counts;
  Index index;
  /// A length some way above any rounding error in a distance here: 2^-47 of the largest
  /// coordinate. A path that comes this near a wall has touched it.
  double epsilon = 0;
};

/// The material of the piece that is in the way of a body of this height, if any is.
[[nodiscard]] MaterialId obstacle_in(const Walls& walls, const Piece& piece, double height);

/// Whether `Walls::sweep` would meet nothing. The points and the body must be sane.
[[nodiscard]] bool is_clear(const Walls& walls, const Body& body, Vec2 from, Vec2 to);

/// Settles a `Write::nearest`. `a` may be open.
[[nodiscard]] Edge nearer_of(Edge a, Edge b, Vec2 midpoint, std::span<const Surface> surfaces);

/// Whether a point is within the angle that a curved piece spans about its centre.
inline bool faces(const Piece& piece, Vec2 centre, Vec2 point) {
  const Vec2 out = point - centre;
  return cross(piece.a - centre, out) >= 0 && cross(out, piece.b - centre) >= 0 &&
         dot(out, piece.a - centre) >= 0;
}

}  // namespace wend::edges
