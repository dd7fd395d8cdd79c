#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "grid/memory.hpp"
#include "grid/steps.hpp"

namespace wend::grid {

/// Whether a body walks away from the sources of a flood, or toward them.
enum class Heading : std::uint8_t { away, toward };

/// Dijkstra's search from all of `sources`, which must be open, as far as a cost of `most`. No step
/// enters one of `memory.barred` that is not a source.
void flood(const Steps& steps, std::span<const std::uint32_t> sources, Heading heading, double most,
           detail::RouteMemory& memory, std::vector<Reached>& reached);

}  // namespace wend::grid
