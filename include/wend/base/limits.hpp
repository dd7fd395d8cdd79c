#pragma once

#include <cstdint>

/// Input past one of these is refused with an error, before memory is spent on it.
namespace wend::limits {

/// Cells of one board, map, layer, or set of adjoining maps.
inline constexpr std::int64_t cells = std::int64_t{1} << 24;
/// Size of any coordinate, in its own units.
inline constexpr double coordinate = 1e9;

}  // namespace wend::limits
