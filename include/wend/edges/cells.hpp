#pragma once

#include <array>
#include <cstdint>
#include <limits>
#include <map>
#include <optional>
#include <vector>

#include <wend/base/id.hpp>
#include <wend/base/result.hpp>
#include <wend/geom/vec.hpp>
#include <wend/grid/coords.hpp>

namespace wend::edges {

/// The true shape of a wall: an endless line or a whole circle. A point of it is named by its
/// parameter, which is a length along it.
class Surface {
 public:
  enum class Kind : std::uint8_t { none, line, circle };

  /// No shape: it is infinitely far from every point, and its other answers are zero.
  Surface() = default;
  /// The points `p` with `dot(normal, p) == offset`. The normal may have any length but zero. The
  /// parameter runs along (-normal.y, normal.x), from the point nearest the origin.
  static Result<Surface> line(Vec2 normal, double offset);
  /// The parameter runs from the +x side toward +y, and is within half a turn of zero.
  static Result<Surface> circle(Vec2 centre, double radius);

  [[nodiscard]] Kind kind() const { return kind_; }
  /// A line's unit normal, or a circle's centre.
  [[nodiscard]] Vec2 vector() const { return vector_; }
  /// A line's offset along its unit normal, or a circle's radius.
  [[nodiscard]] double scalar() const { return scalar_; }

  [[nodiscard]] double distance(Vec2 point) const;
  /// A line's is the same on both sides. A circle's points outward, and is zero at its centre.
  [[nodiscard]] Vec2 normal(Vec2 point) const;
  [[nodiscard]] double parameter(Vec2 point) const;
  [[nodiscard]] Vec2 point(double parameter) const;

 private:
  Surface(Kind kind, Vec2 vector, double scalar) : kind_(kind), vector_(vector), scalar_(scalar) {}

  Kind kind_ = Kind::none;
  Vec2 vector_;
  double scalar_ = 0;
};

/// What a wall is made of. The defaults stop everything.
struct Material {
  /// Stops bodies.
  bool solid = true;
  /// Sight, sound and flow pass over the wall at this height and above. Bodies do not climb.
  double height = std::numeric_limits<double>::infinity();
  /// From 0 to 1.
  double opacity = 1;
  /// In decibels.
  double sound_loss = std::numeric_limits<double>::infinity();
  /// The share of water or air that gets through, from 0 to 1.
  double permeability = 0;
  /// The share of a body's speed into the wall that it has coming off, from 0 to 1.
  double restitution = 0;

  friend constexpr bool operator==(const Material&, const Material&) = default;
};

/// Stops nothing: an open door.
inline constexpr Material air{false, 0, 0, 0, 1, 0};

using SurfaceId = Id<Surface>;
using MaterialId = Id<Material>;

/// The material that every blueprint begins with: `Material{}`.
inline constexpr MaterialId plain_wall{0};

/// A claim about how two surfaces meet.
struct Junction {
  enum class Kind : std::uint8_t {
    smooth,  ///< The tangents are within 2.56 degrees of each other.
    corner,  ///< They are not.
  };

  Surface first;
  Surface second;
  Vec2 at;
  Kind kind = Kind::corner;

  /// Whether both surfaces pass within `tolerance` of the point.
  [[nodiscard]] bool position_holds(double tolerance) const;
  [[nodiscard]] bool tangent_holds() const;
};

/// Column and row. For a hex, that is `grid::to_offset(hex, grid::Stagger::odd_r)`.
using Cell = grid::Square;

/// In both, y points down.
enum class Tiling : std::uint8_t {
  square,  ///< Sides of 1, with the top left corner of cell (0, 0) at the origin.
  hex,     ///< Sides of 1 and a point at the top, with the centre of cell (0, 0) at the origin.
};

/// Sides are numbered anticlockwise from the east, as `grid::HexDirection` is.
[[nodiscard]] constexpr int side_count(Tiling tiling) { return tiling == Tiling::hex ? 6 : 4; }
[[nodiscard]] Cell neighbour(Tiling tiling, Cell cell, int side);
/// The two corners of a side. Cells that share a corner give the same bits for it.
[[nodiscard]] std::array<Vec2, 2> ends_of(Tiling tiling, Cell cell, int side);
[[nodiscard]] Vec2 centre_of(Tiling tiling, Cell cell);
/// `point` must be within `limits::coordinate` of the origin on each axis.
[[nodiscard]] Cell cell_at(Tiling tiling, Vec2 point);

/// The two cells of an edge.
struct CellPair {
  Cell from;
  Cell to;

  friend constexpr bool operator==(const CellPair&, const CellPair&) = default;
};

/// Names an edge, the same from either side: a key for a game's own table of edges. It is the
/// midpoint, counted in quarters of a unit, and across hexes in quarters of the root of 3.
struct EdgeKey {
  std::int64_t x = 0;
  std::int64_t y = 0;

  friend constexpr auto operator<=>(EdgeKey, EdgeKey) = default;
};

/// Nothing unless the cells are neighbours.
[[nodiscard]] std::optional<EdgeKey> edge_key(Tiling tiling, Cell a, Cell b);
/// Halfway between the centres of two cells, which for neighbours is the middle of their edge.
[[nodiscard]] Vec2 midpoint_of(Tiling tiling, Cell a, Cell b);

/// A rectangle of columns and rows.
struct Window {
  Tiling tiling = Tiling::square;
  Cell origin;
  std::int32_t width = 0;
  std::int32_t height = 0;

  [[nodiscard]] constexpr bool contains(Cell cell) const {
    const Cell in = cell - origin;
    return in.x >= 0 && in.y >= 0 && in.x < width && in.y < height;
  }
  friend constexpr bool operator==(const Window&, const Window&) = default;
};

/// Some of the cells of a window.
class CellSet {
 public:
  /// An empty set. Refuses a window with no cells, or one past `limits`.
  static Result<CellSet> over(const Window& window);

  [[nodiscard]] const Window& window() const { return window_; }
  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] bool contains(Cell cell) const;
  /// Row by row.
  [[nodiscard]] std::vector<Cell> cells() const;

  Result<void> set(Cell cell, bool member = true);
  /// Adds the cells of the window that are at most `steps` sides away from `centre`.
  void add_disk(Cell centre, std::int32_t steps);
  /// Adds the cells of the window whose centres are in the circle or on it.
  Result<void> add_circle(Vec2 centre, double radius);

 private:
  explicit CellSet(const Window& window);
  void put(Cell cell, bool member);

  Window window_;
  std::vector<bool> members_;
  std::size_t size_ = 0;
};

/// What stands between two cells. With no material, nothing does. With no surface the wall is
/// bare: it has the shape of the edge itself.
struct Edge {
  MaterialId material;
  SurfaceId surface;

  friend constexpr auto operator<=>(Edge, Edge) = default;
};

/// Every edge that has a cell of a window on at least one side, in four bytes each.
class EdgeSet {
 public:
  /// All open. The memory is taken at the first wall.
  static Result<EdgeSet> over(const Window& window);

  [[nodiscard]] const Window& window() const { return window_; }
  /// How many edges have a wall.
  [[nodiscard]] std::size_t size() const { return size_; }
  /// The same from either side. A pair that is no edge of the set is open.
  [[nodiscard]] Edge between(Cell a, Cell b) const;
  /// Refuses cells that are not neighbours, or are both outside the window.
  Result<void> set(Cell a, Cell b, Edge edge);

  struct Entry {
    Cell cell;
    int side = 0;
    Edge edge;

    friend constexpr bool operator==(const Entry&, const Entry&) = default;
  };
  /// Each wall once, row by row.
  [[nodiscard]] std::vector<Entry> walls() const;
  /// Of the edges themselves, without the table of the different walls that they name.
  [[nodiscard]] std::size_t bytes() const { return slots_.size() * sizeof(std::uint32_t); }

  friend bool operator==(const EdgeSet& a, const EdgeSet& b) {
    return a.window_ == b.window_ && a.walls() == b.walls();
  }

 private:
  explicit EdgeSet(const Window& window) : window_(window) {}

  Window window_;
  std::vector<std::uint32_t> slots_;
  std::vector<Edge> kinds_ = {Edge{}};
  std::map<Edge, std::uint32_t> numbers_;
  std::size_t size_ = 0;
};

}  // namespace wend::edges
