#pragma once

#include <cstdint>
#include <vector>

#include "grid/landmarks.hpp"
#include "grid/memory.hpp"
#include "grid/stops.hpp"

namespace wend::grid {

/// Block jump-point search that skips the turning points of diagonals (Harabor and Grastien, ICAPS
/// 2014), for uniform costs; `landmarks` may be null. Returns the cost in the units of
/// `straight_cost` and fills `points`, or returns `Visits::unreached`.
std::uint64_t jump_search(const Steps& steps, const Stops& stops, const Landmarks* landmarks,
                          Square from, Square to, detail::RouteMemory& memory,
                          std::vector<Square>& points);

}  // namespace wend::grid
