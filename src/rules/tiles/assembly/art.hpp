#pragma once

#include "rules/tiles/assembly/level_data.hpp"

namespace wend::tiles {

/// The tiles and tile objects of a map's visible layers, as its editor draws them.
[[nodiscard]] Art art_of(const LevelData& level, std::size_t map_index);

}  // namespace wend::tiles
