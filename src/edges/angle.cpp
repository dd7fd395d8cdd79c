#include "edges/angle.hpp"

#include <algorithm>
#include <numbers>

namespace wend::edges {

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

}  // namespace wend::edges
