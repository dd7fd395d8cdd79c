#pragma once

#include <wend/geom/vec.hpp>

namespace wend {

/// (cos, sin) of an angle in degrees, with the same bits on every platform. Multiples of 90 are
/// exact.
[[nodiscard]] Vec2 unit_at_degrees(double degrees);

/// From +x toward +y in radians, within half a turn of zero, with the same bits on every platform.
[[nodiscard]] double angle_of(Vec2 direction);

/// Turns from +x toward +y, which is clockwise where y points down.
[[nodiscard]] Vec2 rotated(Vec2 point, double degrees);

}  // namespace wend
