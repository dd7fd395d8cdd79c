#include "edges/turns.hpp"

#include <map>
#include <numbers>

#include "geom/trig.hpp"
#include <wend/edges/router.hpp>

namespace wend::edges {

Turns::Turns(const Walls& opened, const Walls& shut, const Body& body) : body_(body) {
  const Geometry& geometry = shut.geometry();
  // Each with the ends of its arcs.
  std::map<std::array<double, 3>, std::vector<Vec2>> circles;
  for (const Piece& piece : geometry.pieces) {
    if (!obstacle_in(shut, piece, body.height)) continue;
    for (const Vec2 end : {piece.a, piece.b}) {
      circles.try_emplace({end.x, end.y, 0});
      if (!piece.curved) continue;
      const Surface& circle = geometry.surface_of(piece);
      std::vector<Vec2>& ends = circles[{circle.vector().x, circle.vector().y, circle.scalar()}];
      if (ends.empty() || ends.back() != end) ends.push_back(end);
    }
  }
  for (const auto& [circle, ends] : circles)
    add_ring(opened, {circle[0], circle[1]}, circle[2], ends);

  const Index& index = geometry.index;
  std::vector<search::Lists::Entry> entries;
  for (std::uint32_t number = 0; number < turns_.size(); ++number) {
    const Vec2 at = turns_[number].at;
    entries.emplace_back(holds(index.bounds(), at) ? index.block_at(at) : index.block_count(),
                         number);
  }
  blocks_ = search::Lists(index.block_count() + 1, entries);
}

void Turns::add_ring(const Walls& walls, Vec2 centre, double radius, std::span<const Vec2> ends) {
  const double inner = radius + body_.radius + 4096 * walls.geometry().epsilon;
  // A point gives no width to take a share of, so its arcs are kept to within 0.001.
  const double spare = body_.radius > 0 ? body_.radius * (Router::margin - 1) : 1e-3;
  // Where an arc ends, a route passes from the polygon round its end to the one round its curve.
  // The two cross, so that step grazes neither: allow it twice the greatest slope of the coarsest
  // polygon.
  constexpr double max_slope = 0.2;
  int count = 32;
  while (count < 1 << 16 && inner / unit_at_degrees(180.0 / count).x - inner > spare) count *= 2;
  const Vec2 half_step = unit_at_degrees(180.0 / count);
  const auto add = [&](Vec2 outward, double distance) {
    const Vec2 at = centre + outward * distance;
    const Result<bool> fits = walls.fits(at, body_);
    if (fits && *fits) turns_.push_back({at, outward, max_slope});
  };
  // Sides, and not corners, face along the axes, where walls most often run.
  for (int i = 0; i < count; ++i)
    add(unit_at_degrees(360.0 * (i + 0.5) / count), inner / half_step.x);
  // From an arc's end the curve may hide the next corner, so the tangent there is a side too.
  for (const Vec2 end : ends) {
    const Vec2 out = (end - centre) / length(end - centre);
    const double before = std::floor(angle_of(out) / (2 * std::numbers::pi) * count);
    for (const double side : {before, before + 1}) {
      const Vec2 sum = out + unit_at_degrees(360 * side / count);
      add(sum / length(sum), 2 * inner / length(sum));
    }
  }
}

Turns::Slices Turns::shadow_of(const Walls& walls, const Piece& piece, const Ray& axis,
                               double max_slope, double far) const {
  const Vec2 a = axis.local(piece.a);
  const Vec2 b = axis.local(piece.b);
  // An arc strays from its chord by less than a quarter of the chord, and only the whole of it is
  // sure to cast the chord's shadow.
  const double bulge = piece.curved ? length(b - a) / 4 : 0;
  const auto part = part_within({{bulge + 1e-3, -never}, {far - bulge, never}}, a, b);
  if (!part || (piece.curved && (*part != std::array{0.0, 1.0} || 2 * bulge >= far)) ||
      !obstacle_in(walls, piece, body_.height)) {
    return 0;
  }
  const auto slice = [&](double fraction) {
    const Vec2 point = a + (b - a) * fraction;
    return (point.y / point.x / max_slope + 1) * slices / 2;
  };
  const auto [low, high] = std::minmax({slice((*part)[0]), slice((*part)[1])});
  const double spread = body_.radius / far / max_slope * slices / 2 - 1e-3;
  const auto below = [](double bound) {
    return bound >= slices ? ~Slices{0} : (Slices{1} << static_cast<int>(std::max(bound, 0.0))) - 1;
  };
  return below(std::floor(high + spread)) & ~below(std::ceil(low - spread));
}

}  // namespace wend::edges
