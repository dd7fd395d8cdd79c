#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <vector>

#include <wend/base/result.hpp>
#include <wend/edges/surface.hpp>
#include <wend/geom/vec.hpp>
#include <wend/grid/coords.hpp>

namespace wend::edges {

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
