#pragma once

#include <cmath>
#include <limits>

#include <wend/base/limits.hpp>
#include <wend/geom/vec.hpp>

namespace wend {

inline constexpr double infinity = std::numeric_limits<double>::infinity();

/// Finite, and within the limit on coordinates. It is asked of the numbers that callers pass in.
inline bool is_sane(double number) { return std::abs(number) <= limits::coordinate; }
inline bool is_sane(Vec2 point) { return is_sane(point.x) && is_sane(point.y); }
inline bool is_sane(Vec3 point) { return is_sane(point.x) && is_sane(point.y) && is_sane(point.z); }

}  // namespace wend
