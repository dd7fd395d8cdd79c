#include "geom/trig.hpp"

#include <algorithm>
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

double angle_of(Vec2 direction) {
  const double x = std::abs(direction.x);
  const double y = std::abs(direction.y);
  if (x == 0 && y == 0) return 0;
  // Halving the angle twice leaves a tangent below 0.2, where the series is soon exact.
  double tangent = std::min(x, y) / std::max(x, y);
  for (int i = 0; i < 2; ++i) tangent /= 1 + std::sqrt(1 + tangent * tangent);
  double sum = 0;
  for (int n = 25; n >= 1; n -= 2) sum = 1.0 / n - sum * tangent * tangent;
  double angle = 4 * tangent * sum;
  if (y > x) angle = std::numbers::pi / 2 - angle;
  if (direction.x < 0) angle = std::numbers::pi - angle;
  return direction.y < 0 ? -angle : angle;
}

Vec2 rotated(Vec2 point, double degrees) {
  const Vec2 unit = unit_at_degrees(degrees);
  return {point.x * unit.x - point.y * unit.y, point.x * unit.y + point.y * unit.x};
}

}  // namespace wend
