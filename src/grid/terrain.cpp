#include "grid/size.hpp"
#include <wend/grid/terrain.hpp>

namespace wend::grid {

Result<Terrain> Terrain::filled(std::int32_t width, std::int32_t height, std::uint8_t cost) {
  if (const Result<void> fits = validate_size(width, height); !fits) return fits.error();
  Terrain terrain;
  terrain.width_ = width;
  terrain.height_ = height;
  terrain.costs_.assign(static_cast<std::size_t>(width) * height, cost);
  return terrain;
}

}  // namespace wend::grid
