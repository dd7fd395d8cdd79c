#include "base/text.hpp"
#include <wend/base/limits.hpp>
#include <wend/grid/terrain.hpp>

namespace wend::grid {

Result<Terrain> Terrain::filled(std::int32_t width, std::int32_t height, std::uint8_t cost) {
  if (width < 0 || height < 0) return Error{cat("a side is negative: ", width, "x", height)};
  if (std::int64_t{std::max(width, 1)} * std::max(height, 1) > limits::cells) {
    return Error{cat(width, "x", height, " is over the limit of ", limits::cells, " cells")};
  }
  Terrain terrain;
  terrain.width_ = width;
  terrain.height_ = height;
  terrain.costs_.assign(static_cast<std::size_t>(width) * height, cost);
  return terrain;
}

}  // namespace wend::grid
