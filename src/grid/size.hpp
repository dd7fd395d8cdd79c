#pragma once

#include <algorithm>
#include <cstdint>

#include "base/text.hpp"
#include <wend/base/limits.hpp>
#include <wend/base/result.hpp>

namespace wend::grid {

/// Refuses a rectangle with a negative side, or with more than `limits::cells` cells.
inline Result<void> validate_size(std::int32_t width, std::int32_t height) {
  if (width < 0 || height < 0) return Error{cat("a side is negative: ", width, "x", height)};
  if (std::int64_t{std::max(width, 1)} * std::max(height, 1) <= limits::cells) return {};
  return Error{cat(width, "x", height, " is over the limit of ", limits::cells, " cells")};
}

}  // namespace wend::grid
