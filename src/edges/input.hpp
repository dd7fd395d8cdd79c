#pragma once

#include <wend/base/limits.hpp>
#include <wend/edges/walls.hpp>

// What is asked of the numbers that callers pass in. NaN fails every one of these comparisons.
namespace wend::edges {

inline bool is_sound(double number) { return std::abs(number) <= limits::coordinate; }
inline bool is_sound(Vec2 point) { return is_sound(point.x) && is_sound(point.y); }
inline bool is_sound(Vec3 point) { return is_sound(Vec2{point.x, point.y}) && is_sound(point.z); }
inline bool is_sound(const Body& body) {
  return body.radius >= 0 && is_sound(body.radius) && body.height >= 0;
}

/// `what` is the subject of the sentence: "a wall's ends".
[[nodiscard]] Error unsound(const char* what);
[[nodiscard]] Error unsound_body();
Result<void> check_material(const Material& material);

}  // namespace wend::edges
