#pragma once

#include "rules/tiles/assembly/level_data.hpp"
#include <wend/base/function_ref.hpp>

namespace wend::tiles {

/// A vector in a map's pixels, as one in a picture, where a cell is about one unit. An isometric
/// map is `tilted`.
[[nodiscard]] Vec2 projected(const Lattice& lattice, bool tilted, Vec2 pixels);

/// `place` says where a pixel of the map's grid is drawn.
[[nodiscard]] Pane pane_of(const LevelData& level, std::uint32_t map_index,
                           FunctionRef<Vec2(Vec2)> place);

}  // namespace wend::tiles
