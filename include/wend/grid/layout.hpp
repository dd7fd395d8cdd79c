#pragma once

#include <array>
#include <cstdint>

#include <wend/base/result.hpp>
#include <wend/geom/vec.hpp>
#include <wend/grid/coords.hpp>

/// Between cells and pixels, with y pointing down. Picking always names a cell, on a board or not:
/// coordinates stop at 2^30 - 1 either way, and NaN gives the upper limit.
namespace wend::grid {

class SquareLayout {
 public:
  /// `size` is that of a whole tile, and `origin` the top left corner of (0, 0). Refuses a size of
  /// zero, and anything that is not finite.
  static Result<SquareLayout> of(Vec2 size, Vec2 origin = {});

  [[nodiscard]] Vec2 centre(Square cell) const;
  /// Clockwise from the top left.
  [[nodiscard]] std::array<Vec2, 4> corners(Square cell) const;
  [[nodiscard]] Square pick(Vec2 pixel) const;

 private:
  SquareLayout(Vec2 size, Vec2 origin) : size_(size), origin_(origin) {}

  Vec2 size_;
  Vec2 origin_;
};

enum class HexTop : std::uint8_t { pointy, flat };

class HexLayout {
 public:
  /// `size` is from centre to corner, for each axis, and `origin` the centre of (0, 0). Refuses a
  /// size of zero, and anything that is not finite.
  static Result<HexLayout> of(HexTop top, Vec2 size, Vec2 origin = {});

  [[nodiscard]] Vec2 centre(Hex cell) const;
  /// Clockwise, from 30 degrees if pointy and from 0 if flat.
  [[nodiscard]] std::array<Vec2, 6> corners(Hex cell) const;
  [[nodiscard]] Hex pick(Vec2 pixel) const;

 private:
  HexLayout(HexTop top, Vec2 size, Vec2 origin) : top_(top), size_(size), origin_(origin) {}

  HexTop top_;
  Vec2 size_;
  Vec2 origin_;
};

}  // namespace wend::grid
