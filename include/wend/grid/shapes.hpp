#pragma once

#include <cstdint>
#include <vector>

#include <wend/base/result.hpp>
#include <wend/grid/board.hpp>

/// Boards of the usual shapes. Each refuses a negative size, and one over `limits::cells`.
namespace wend::grid {

namespace detail {

Result<std::vector<Square>> rectangle_cells(std::int32_t width, std::int32_t height);
Result<std::vector<Square>> disc_cells(std::int32_t radius);
Result<std::vector<Hex>> hexagon_cells(std::int32_t radius);
Result<std::vector<Hex>> hex_rectangle_cells(std::int32_t width, std::int32_t height,
                                             Stagger stagger);

template <Coord C>
Result<Board<C>> board_of(const Result<std::vector<C>>& cells, Space<C> space) {
  if (!cells) return cells.error();
  return Board<C>::of(*cells, std::move(space));
}

}  // namespace detail

/// Row by row from (0, 0).
inline Result<Board<Square>> rectangle(std::int32_t width, std::int32_t height, Moves moves) {
  return detail::board_of(detail::rectangle_cells(width, height), squares(moves));
}

/// The squares with x^2 + y^2 <= radius^2, row by row. It is judged by its bounding box, so the
/// radius may be up to 2047.
inline Result<Board<Square>> disc(std::int32_t radius, Moves moves) {
  return detail::board_of(detail::disc_cells(radius), squares(moves));
}

/// The hexes within `radius` of (0, 0), by q and then r. The radius may be up to 2364.
inline Result<Board<Hex>> hexagon(std::int32_t radius) {
  return detail::board_of(detail::hexagon_cells(radius), hexes());
}

/// Row by row in offset coordinates from (0, 0).
inline Result<Board<Hex>> hex_rectangle(std::int32_t width, std::int32_t height, Stagger stagger) {
  return detail::board_of(detail::hex_rectangle_cells(width, height, stagger), hexes());
}

}  // namespace wend::grid
