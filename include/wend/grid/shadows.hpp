#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <vector>

#include <wend/base/result.hpp>
#include <wend/geom/vec.hpp>
#include <wend/grid/coords.hpp>
#include <wend/grid/terrain.hpp>

namespace wend::grid {

/// The directions in which an eye looks.
struct Cone {
  /// Of any length but 0.
  Vec2 facing = {1, 0};
  /// From edge to edge. A cell is inside if its centre is.
  double degrees = 90;
};

/// What one eye sees. Reuse it, one for each thread, and views stop allocating.
class View {
 public:
  /// In constant time.
  [[nodiscard]] bool contains(Square cell) const {
    const std::int64_t x = std::int64_t{cell.x} - corner_.x;
    const std::int64_t y = std::int64_t{cell.y} - corner_.y;
    if (x < 0 || y < 0 || x >= size_[0] || y >= size_[1]) return false;
    return ((bits_[y * words_[0] + x / 64] >> x % 64 |
             bits_[columns_ + x * words_[1] + y / 64] >> y % 64) &
            1) != 0;
  }

  /// Calls `visit(cell)` for each cell in view, row by row.
  template <class Visit>
  void for_each(Visit&& visit) const {
    for (std::int32_t y = corner_.y; y < corner_.y + size_[1]; ++y) {
      for (std::int32_t x = corner_.x; x < corner_.x + size_[0]; ++x) {
        if (contains({x, y})) visit(Square{x, y});
      }
    }
  }

 private:
  friend class Shadows;

  // A window of the map, twice over: by rows for what lies north and south, and from `columns_` on
  // by columns for what lies east and west.
  Square corner_;
  std::array<std::int32_t, 2> size_{};
  std::array<std::size_t, 2> words_{};
  std::size_t columns_ = 0;
  std::vector<std::uint64_t> bits_;

  /// A ray from the eye, where it crosses the present row.
  struct Ray {
    std::int32_t column;
    std::int32_t rest;
    std::int32_t rise;
    std::int32_t run;
  };
  struct Beam {
    std::int32_t depth;
    Ray low;
    /// Mirrored, so that it rounds the other way.
    Ray high;
  };
  std::vector<Beam> beams_;
  /// By depth, how far to the side the circle of `radius_` reaches.
  std::vector<std::int32_t> spans_;
  std::int64_t radius_ = -1;
};

/// Fields of view on squares by symmetric shadowcasting (Albert Ford): one floor cell sees another
/// exactly when that one sees it, and every wall of a room is seen from anywhere in it. Light
/// passes between two walls that meet at a corner.
class Shadows {
 public:
  /// The terrain's solid cells are opaque.
  explicit Shadows(const Terrain& terrain);

  /// In constant time. `cell` must be inside.
  void set_opaque(Square cell, bool opaque);

  /// The cells, walls too, that are in sight and within a circle. The view is empty if the eye is
  /// outside the map. A radius beyond the map costs nothing more.
  void cast(Square eye, std::uint32_t radius, View& view) const;
  /// The part of that view which is in a cone, and the eye's own cell.
  void cast(Square eye, std::uint32_t radius, const Cone& cone, View& view) const;

  /// A cell that hides the target, or none exactly if a wide enough `cast` would show it. It takes
  /// time in proportion to the distance. Both cells must be inside.
  [[nodiscard]] std::optional<Square> obstacle(Square eye, Square target) const;
  [[nodiscard]] bool sees(Square eye, Square target) const { return !obstacle(eye, target); }

 private:
  [[nodiscard]] bool is_opaque(Square cell) const;
  [[nodiscard]] std::optional<Square> obstacle_along(Square eye, Square target, bool by_rows) const;

  template <int axis, int way>
  void cast_quarter(Square eye, std::int32_t reach, View& view) const;

  std::array<std::int32_t, 2> size_;
  /// Opaque cells as bits, by rows and by columns.
  std::array<std::vector<std::uint8_t>, 2> opaque_;
  std::array<std::size_t, 2> strides_;
};

}  // namespace wend::grid
