#include "base/text.hpp"
#include <wend/grid/coords.hpp>

namespace wend::grid {

namespace {

bool shifts_rows(Stagger stagger) {
  return stagger == Stagger::odd_r || stagger == Stagger::even_r;
}

// Half, rounded up for the odd conventions and down for the even ones.
std::int64_t half(std::int64_t n, Stagger stagger) {
  return (n + (stagger == Stagger::odd_r || stagger == Stagger::odd_q ? 1 : 0)) >> 1;
}

}  // namespace

Square to_offset(Hex hex, Stagger stagger) {
  const std::int64_t line = shifts_rows(stagger) ? -std::int64_t{hex.r} : -hex.s();
  const std::int32_t along = detail::saturated(hex.q - half(line, stagger));
  return shifts_rows(stagger) ? Square{along, detail::saturated(line)}
                              : Square{detail::saturated(line), along};
}

Hex from_offset(Square cell, Stagger stagger) {
  if (shifts_rows(stagger)) {
    return {detail::saturated(cell.x + half(cell.y, stagger)),
            detail::saturated(-std::int64_t{cell.y})};
  }
  const std::int64_t q = cell.y + half(cell.x, stagger);
  return {detail::saturated(q), detail::saturated(cell.x - q)};
}

std::string to_string(Hex cell) { return to_string(Square{cell.q, cell.r}); }

std::string to_string(Square cell) { return cat("(", cell.x, ", ", cell.y, ")"); }

}  // namespace wend::grid
