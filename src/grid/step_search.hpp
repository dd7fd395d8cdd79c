#pragma once

#include <cstdint>
#include <vector>

#include "grid/steps.hpp"
#include <wend/search/a_star.hpp>

namespace wend::grid {

/// A* from cell to cell, for any costs and any movement. Returns the cost in the units of
/// `straight_cost` and fills `points`, or returns `Visits::unreached`.
std::uint64_t step_search(const Steps& steps, Square from, Square to, search::Scratch& scratch,
                          std::vector<Square>& points);

}  // namespace wend::grid
