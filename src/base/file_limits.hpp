#pragma once

#include <cstddef>
#include <cstdint>

#include <wend/base/limits.hpp>

// What only readers enforce. A later release may raise these, so they are not in a public header.
namespace wend::limits {

inline constexpr std::size_t file_bytes = std::size_t{256} << 20;
/// Depth of nested elements, lists and tables in a file.
inline constexpr int nesting = 100;
/// Cells of all the layers of one map together.
inline constexpr std::int64_t layer_cells = std::int64_t{1} << 27;

}  // namespace wend::limits
