#pragma once

#include <cstdint>
#include <limits>
#include <span>
#include <vector>

#include <wend/base/result.hpp>
#include <wend/edges/cells.hpp>
#include <wend/edges/surface.hpp>

namespace wend::edges {

/// A door, window or loophole: a patch of a surface that is of another material. It is still the
/// same wall, and where the surface has no wall it adds none. Later features cover earlier ones.
struct Feature {
  SurfaceId surface;
  /// Parameters of the surface, the lower first. On a circle they wrap around.
  double from = 0;
  double to = 0;
  MaterialId material;
  /// Heights.
  double low = 0;
  double high = std::numeric_limits<double>::infinity();
};

using FeatureId = Id<Feature>;

/// Who wins when an edge already has a wall.
enum class Write : std::uint8_t {
  first,    ///< The old surface stays, and takes the new material.
  nearest,  ///< The surface nearer the edge's midpoint, with its material, in any order of writes.
  replace,
};

/// A wall with ends of its own: the part of a surface from one parameter to a higher one.
struct Span {
  Edge wall;
  double from = 0;
  double to = 0;
  /// The points at those parameters, as they were given.
  Vec2 first;
  Vec2 last;
};

/// Walls as they are being laid. `Walls` is made from it, and answers the questions.
/// A call that is refused changes nothing.
class Blueprint {
 public:
  static Result<Blueprint> over(const Window& window);

  Result<MaterialId> add(const Material& material);
  /// Takes what `Surface::line` or `Surface::circle` returned, and passes its error on.
  Result<SurfaceId> add(const Result<Surface>& surface);
  Result<FeatureId> add(const Feature& feature);

  /// Walls the edge between two cells. Given a surface, the wall stands on the stretch of it that
  /// the edge faces, so a run of edges makes one smooth wall. A surface that is more than two units
  /// from the edge's midpoint cannot stand for it, and the wall keeps the edge's shape.
  Result<void> write(Cell a, Cell b, Edge wall = {plain_wall}, Write rule = Write::first);
  /// Takes away what was written to an edge.
  Result<void> open(Cell a, Cell b) { return edges_.set(a, b, {}); }

  /// A room: walls each edge between a member and a cell that is not one.
  Result<void> cut(const CellSet& cells, Edge wall = {plain_wall});
  /// A rock: walls every edge of every member.
  Result<void> solid(const CellSet& cells, MaterialId material = plain_wall);
  /// Walls each edge whose cells have their centres on different sides of a line. The wall lies on
  /// the line or, if `bare`, along the edges.
  Result<void> half_plane(SurfaceId line, MaterialId material = plain_wall, bool bare = false);

  /// Walls that end where they are told to, which must be within the window. Each makes its own
  /// surface. A segment's parameter grows from `from` to `to`.
  Result<SurfaceId> segment(Vec2 from, Vec2 to, MaterialId material = plain_wall);
  /// One segment from each point to the next. A point that is repeated is passed over.
  Result<std::vector<SurfaceId>> polyline(std::span<const Vec2> points,
                                          MaterialId material = plain_wall);
  /// From +x toward +y, through at most a whole turn.
  Result<SurfaceId> arc(Vec2 centre, double radius, double from_degrees, double to_degrees,
                        MaterialId material = plain_wall);

  /// What was written to edges. Spans and features show in `Walls::edges()`.
  [[nodiscard]] const EdgeSet& edges() const { return edges_; }
  [[nodiscard]] std::span<const Surface> surfaces() const { return surfaces_; }
  [[nodiscard]] std::span<const Material> materials() const { return materials_; }
  [[nodiscard]] std::span<const Feature> features() const { return features_; }
  [[nodiscard]] std::span<const Span> spans() const { return spans_; }
  /// No shape, for an id that names none.
  [[nodiscard]] Surface surface(SurfaceId id) const;

 private:
  explicit Blueprint(EdgeSet edges) : edges_(std::move(edges)) {}
  Result<void> check(Edge wall) const;
  Result<void> enclose(const CellSet& cells, Edge wall, bool within_too);

  EdgeSet edges_;
  std::vector<Surface> surfaces_;
  std::vector<Material> materials_ = {Material{}};
  std::vector<Feature> features_;
  std::vector<Span> spans_;
};

}  // namespace wend::edges
