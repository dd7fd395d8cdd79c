#include "geom/polygon.hpp"

#include <algorithm>

namespace wend {
namespace {

// The side of the line along `along` on which `offset` lies, after a nudge in direction `nudge`.
bool on_positive_side(Vec2 along, Vec2 offset, double nudge) {
  const double side = cross(along, offset);
  if (side != 0) return side > 0;
  return (along.y != 0 ? -along.y : along.x) * nudge > 0;
}

}  // namespace

Box2 bounds_of(std::span<const Vec2> points) {
  Box2 box{points.front(), points.front()};
  for (const Vec2 point : points) {
    box.low = {std::min(box.low.x, point.x), std::min(box.low.y, point.y)};
    box.high = {std::max(box.high.x, point.x), std::max(box.high.y, point.y)};
  }
  return box;
}

bool polygon_holds(std::span<const Vec2> polygon, Vec2 point) {
  bool inside = false;
  for (std::size_t i = 0; i < polygon.size(); ++i) {
    const Vec2 a = polygon[i];
    const Vec2 b = polygon[(i + 1) % polygon.size()];
    if ((a.y > point.y) == (b.y > point.y)) continue;
    if (on_positive_side(b - a, point - a, 1) == (b.y > a.y)) inside = !inside;
  }
  return inside;
}

bool move_crosses(Vec2 from, Vec2 to, Vec2 a, Vec2 b) {
  return on_positive_side(b - a, from - a, 1) != on_positive_side(b - a, to - a, 1) &&
         on_positive_side(to - from, a - from, -1) != on_positive_side(to - from, b - from, -1);
}

}  // namespace wend
