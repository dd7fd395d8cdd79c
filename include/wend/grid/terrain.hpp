#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include <wend/base/result.hpp>
#include <wend/grid/coords.hpp>

namespace wend::grid {

/// A rectangle of squares from (0, 0), each with the cost of stepping straight into it. A diagonal
/// step costs sqrt(2) times as much.
class Terrain {
 public:
  /// The cost of a cell that cannot be entered.
  static constexpr std::uint8_t solid = 0;

  /// Refuses a negative side, and more than `limits::cells` cells.
  static Result<Terrain> filled(std::int32_t width, std::int32_t height, std::uint8_t cost = 1);

  [[nodiscard]] std::int32_t width() const { return width_; }
  [[nodiscard]] std::int32_t height() const { return height_; }
  [[nodiscard]] bool contains(Square cell) const {
    return cell.x >= 0 && cell.y >= 0 && cell.x < width_ && cell.y < height_;
  }
  /// Everything outside the rectangle is solid.
  [[nodiscard]] std::uint8_t cost(Square cell) const {
    return contains(cell) ? costs_[cell.y * width_ + cell.x] : solid;
  }
  [[nodiscard]] bool is_open(Square cell) const { return cost(cell) != solid; }
  /// Row by row.
  [[nodiscard]] std::span<const std::uint8_t> costs() const { return costs_; }

  /// `cell` must be inside.
  void set(Square cell, std::uint8_t cost) {
    WEND_REQUIRE(contains(cell));
    costs_[cell.y * width_ + cell.x] = cost;
  }

 private:
  Terrain() = default;

  std::int32_t width_ = 0;
  std::int32_t height_ = 0;
  std::vector<std::uint8_t> costs_;
};

}  // namespace wend::grid
