#include "base/text.hpp"
#include "grid/size.hpp"
#include <wend/grid/shapes.hpp>

namespace wend::grid::detail {
namespace {

Result<void> validate_radius(std::int32_t radius, std::uint64_t cells) {
  if (radius < 0) return Error{cat("the radius is negative: ", radius)};
  if (cells <= limits::cells) return {};
  return Error{cat("a radius of ", radius, " is over the limit of ", limits::cells, " cells")};
}

}  // namespace

Result<std::vector<Square>> rectangle_cells(std::int32_t width, std::int32_t height) {
  if (const Result<void> fits = validate_size(width, height); !fits) return fits.error();
  std::vector<Square> cells;
  cells.reserve(static_cast<std::size_t>(width) * height);
  for (int y = 0; y < height; ++y) {
    for (int x = 0; x < width; ++x) cells.push_back({x, y});
  }
  return cells;
}

Result<std::vector<Square>> disc_cells(std::int32_t radius) {
  if (const Result<void> fits = validate_radius(radius, chebyshev().count_within(radius)); !fits)
    return fits.error();
  std::vector<Square> cells;
  for (int y = -radius; y <= radius; ++y) {
    for (int x = -radius; x <= radius; ++x) {
      if (x * x + y * y <= radius * radius) cells.push_back({x, y});
    }
  }
  return cells;
}

Result<std::vector<Hex>> hexagon_cells(std::int32_t radius) {
  if (const Result<void> fits = validate_radius(radius, hex_metric().count_within(radius)); !fits)
    return fits.error();
  std::vector<Hex> cells;
  for (int q = -radius; q <= radius; ++q) {
    for (int r = -radius - std::min(q, 0); r <= radius - std::max(q, 0); ++r)
      cells.push_back({q, r});
  }
  return cells;
}

Result<std::vector<Hex>> hex_rectangle_cells(std::int32_t width, std::int32_t height,
                                             Stagger stagger) {
  const Result<std::vector<Square>> offsets = rectangle_cells(width, height);
  if (!offsets) return offsets.error();
  std::vector<Hex> cells;
  cells.reserve(offsets->size());
  for (const Square cell : *offsets) cells.push_back(from_offset(cell, stagger));
  return cells;
}

}  // namespace wend::grid::detail
