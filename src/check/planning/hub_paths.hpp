#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "check/planning/hubs.hpp"
#include "check/planning/state_search.hpp"

namespace wend::solver {

/// Turns a sure path of `hubs.task` from its start into one of `whole`, by walking and fetching
/// within the hubs. It ends in `region`, with what is `wanted` fetched.
[[nodiscard]] Path whole_path_of(const Hubs& hubs, const Task& whole,
                                 std::span<const std::uint32_t> edges, std::uint32_t region,
                                 std::span<const Test> wanted);

}  // namespace wend::solver
