#include "geom/trig.hpp"

#include <numbers>

namespace wend {

Vec2 unit_at_degrees(double degrees) {
  // fmod is exact, so the only rounding is in the series, over at most 45 degrees.
  const double turned = std::fmod(degrees, 360.0);
  const double quarters = std::round(turned / 90);
  const double x = (turned - quarters * 90) * (std::numbers::pi / 180);
  double cos = 1;
  double sin = 1;
  for (int n = 18; n >= 2; n -= 2) {
    cos = 1 - cos * x * x / (n * (n - 1));
    sin = 1 - sin * x * x / (n * (n + 1));
  }
  sin *= x;
  switch (static_cast<int>(quarters) & 3) {
    case 0:
      return {cos, sin};
    case 1:
      return {-sin, cos};
    case 2:
      return {-cos, -sin};
    default:
      return {sin, -cos};
  }
}

Vec2 rotated(Vec2 point, double degrees) {
  const Vec2 unit = unit_at_degrees(degrees);
  return {point.x * unit.x - point.y * unit.y, point.x * unit.y + point.y * unit.x};
}

}  // namespace wend
