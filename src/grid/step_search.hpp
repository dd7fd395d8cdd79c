#pragma once

#include <cstdint>
#include <vector>

#include "grid/landmarks.hpp"
#include "grid/memory.hpp"
#include "grid/steps.hpp"

namespace wend::grid {

/// A* from cell to cell, for any costs and any movement; `landmarks` may be null. Returns the cost
/// in the units of `straight_cost` and fills `points`, or returns `Visits::unreached`. In that case
/// `memory.costs` is fresh at exactly the cells that `from` reaches, and for that `to` may be
/// solid. It keeps out of `barred`.
std::uint64_t step_search(const Steps& steps, const Landmarks* landmarks, Square from, Square to,
                          detail::RouteMemory& memory, std::vector<Square>& points,
                          std::span<const std::uint32_t> barred = {});

}  // namespace wend::grid
