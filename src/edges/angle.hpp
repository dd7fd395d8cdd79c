#pragma once

#include <wend/geom/vec.hpp>

namespace wend::edges {

/// From +x toward +y in radians, within half a turn of zero, with the same bits on every platform.
[[nodiscard]] double angle_of(Vec2 direction);

}  // namespace wend::edges
