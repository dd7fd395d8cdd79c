#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include <wend/base/result.hpp>
#include <wend/edges/cells.hpp>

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

/// The shape that has to fit: a disc, or with no radius a point.
struct Body {
  double radius = 0;
  /// An opening lets the body through only if it is clear from the floor to this height.
  double height = 0;
};

/// Where a body is. The cell settles which side it is on when it is put exactly on a wall.
struct Mover {
  Vec2 at;
  Cell cell;
};

struct Contact {
  /// On the wall.
  Vec2 point;
  /// Of length 1, toward the body.
  Vec2 normal;
  Edge wall;
  /// The edge that stands for that part of the wall, from the body's side. A span that comes
  /// between no two centres has none.
  std::optional<CellPair> edge = {};
  /// Empty if it is the wall's own material that is in the way.
  FeatureId feature = {};
};

struct Sweep {
  Mover mover;
  /// How much of the move was made: 1 if nothing was hit.
  double fraction = 1;
  std::optional<Contact> contact;
};

struct Motion {
  Mover mover;
  /// After a bounce, the velocity that the body leaves with. After a slide, the move that it made.
  Vec2 velocity;
  /// The last wall that was touched.
  std::optional<Contact> contact;
};

struct Sight {
  bool clear = true;
  /// How far along the line the first thing in the way is: 1 if there is none.
  double fraction = 1;
  Edge wall;
};

struct View {
  double range = 0;
  /// The height above each cell's centre that is looked at.
  double target_height = 0;
  /// A wall hides what is behind it if its opacity is at least this.
  double threshold = 0.5;
};

struct Geometry;

/// The walls of a blueprint, ready for questions. Queries allocate nothing, and threads may share
/// them. A copy shares the geometry and has its own materials, so it is a cheap second state of the
/// doors. Beyond the window there are no walls.
///
/// Queries refuse a coordinate that is not finite or is past `limits::coordinate`. They all have
/// one rule for corners: a path that touches a wall, even at its very end, has hit it.
class Walls {
 public:
  explicit Walls(const Blueprint& blueprint);

  [[nodiscard]] const Window& window() const { return edges().window(); }
  /// The wall between each two cells, whether it was written there or is a span that comes between
  /// their centres. An edge whose midpoint faces a feature has the feature's material.
  [[nodiscard]] const EdgeSet& edges() const;
  /// How many edges face the feature.
  [[nodiscard]] std::size_t edge_count(FeatureId feature) const;
  /// `air`, for an id that names none.
  [[nodiscard]] const Material& material(MaterialId id) const {
    return id.index() < materials_.size() ? materials_[id.index()] : air;
  }
  /// Changes every wall of that material at once. This is how a door opens.
  Result<void> set(MaterialId id, const Material& material);

  /// The wall that stops a step between neighbouring cells, if one does.
  [[nodiscard]] std::optional<Contact> collide(Cell from, Cell to) const;

  Result<Mover> place(Vec2 at) const;
  /// Whether the body is clear of every solid wall there.
  Result<bool> fits(Vec2 at, const Body& body) const;
  /// Moves in a straight line as far as the first solid wall. A disc that overlaps a wall, because
  /// a door shut on it, may move away but no further in.
  Result<Sweep> sweep(const Mover& mover, Vec2 move, const Body& body = {}) const;
  /// As `sweep`, and spends what is left of the move along the walls that it meets.
  Result<Motion> slide(const Mover& mover, Vec2 move, const Body& body = {}) const;
  /// Moves for `time`, and comes off each wall with that wall's restitution. After 64 contacts the
  /// rest of the time is spent standing still.
  Result<Motion> bounce(const Mover& mover, Vec2 velocity, double time,
                        const Body& body = {}) const;

  /// Clear in one direction exactly when it is clear in the other.
  Result<Sight> see(Vec3 from, Vec3 to, double threshold = 0.5) const;
  /// Replaces `cells` with those of the window, row by row, whose centres are in range and sight.
  Result<void> view(Vec3 eye, const View& options, std::vector<Cell>& cells) const;

  /// For wend's own use.
  [[nodiscard]] const Geometry& geometry() const { return *geometry_; }

 private:
  std::shared_ptr<const Geometry> geometry_;
  std::vector<Material> materials_;
};

}  // namespace wend::edges
