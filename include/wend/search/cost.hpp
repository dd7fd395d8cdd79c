#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>

namespace wend::search {

/// Costs that a caller supplies. Totals stop at `most_cost`.
using Cost = std::uint32_t;
inline constexpr Cost most_cost = 0xFFFF'FFFF;

/// The dearest step with which no route through `nodes` nodes can overflow.
[[nodiscard]] constexpr Cost dearest_step(std::size_t nodes) {
  return static_cast<Cost>(most_cost / (std::max<std::size_t>(nodes, 2) - 1));
}

}  // namespace wend::search
