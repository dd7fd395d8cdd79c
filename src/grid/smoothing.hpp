#pragma once

#include <span>
#include <vector>

#include "grid/steps.hpp"

namespace wend::grid {

/// See `Router::smooth`.
void smooth(const Steps& steps, std::span<const Square> points, double clearance,
            std::vector<Square>& out);

}  // namespace wend::grid
