#pragma once

#include <cstddef>
#include <cstdint>

/// Input past one of these is refused with an error, before memory is spent on it.
namespace wend::limits {

/// Cells of one board, map, layer, or set of adjoining maps.
inline constexpr std::int64_t cells = std::int64_t{1} << 24;
/// Cells of all the layers of one map together.
inline constexpr std::int64_t layer_cells = std::int64_t{1} << 27;
inline constexpr std::size_t file_bytes = std::size_t{256} << 20;
/// Depth of nested elements, lists and tables in a file.
inline constexpr int nesting = 100;
/// Size of any coordinate in a file, in its own units.
inline constexpr double coordinate = 1e9;

}  // namespace wend::limits
