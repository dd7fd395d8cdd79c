#pragma once

#include <algorithm>
#include <cmath>

#include "geom/lines.hpp"
#include "geom/numbers.hpp"
#include <wend/sectors/world.hpp>

namespace wend::sectors {

inline constexpr Box empty_box{-infinity, infinity, infinity, -infinity};

inline void grow(Box& box, Vec2 point) {
  box = {std::max(box.top, point.y), std::min(box.bottom, point.y), std::min(box.left, point.x),
         std::max(box.right, point.x)};
}

struct Segment {
  Vec2 from;
  Vec2 to;

  [[nodiscard]] Vec2 along() const { return to - from; }
  [[nodiscard]] Vec2 at(double fraction) const { return from + along() * fraction; }
};

inline Segment segment_of(const Map& map, LineId id) {
  const Line& line = map.lines[id.index()];
  return {map.vertices[line.from.index()], map.vertices[line.to.index()]};
}

/// With its sector on the right. Unlike the seg's own ends, it has not been rounded by a split.
inline Segment whole_line_of(const Map& map, const Seg& seg) {
  const Segment line = segment_of(map, seg.line);
  return seg.side == 0 ? line : Segment{line.to, line.from};
}

inline Box bounds_of(const Map& map) {
  Box box = empty_box;
  for (const Line& line : map.lines) {
    grow(box, map.vertices[line.from.index()]);
    grow(box, map.vertices[line.to.index()]);
  }
  return box;
}

/// The radius of the largest square at `centre` that does not overlap the line. A line of no length
/// overlaps nothing.
inline double clearance(const Segment& line, Vec2 centre) {
  const Vec2 along = line.along();
  const double spread = std::abs(along.x) + std::abs(along.y);
  if (spread == 0) return infinity;
  return std::max(
      {std::min(line.from.x, line.to.x) - centre.x, centre.x - std::max(line.from.x, line.to.x),
       std::min(line.from.y, line.to.y) - centre.y, centre.y - std::max(line.from.y, line.to.y),
       std::abs(cross(along, centre - line.from)) / spread});
}

inline bool stops(const Obstacles& obstacles, const Map& map, LineId id) {
  const Line& line = map.lines[id.index()];
  if (!line.back || (obstacles.is_walker && (line.flags & flag::blocks_walkers) != 0)) return true;
  return obstacles.line_stops ? obstacles.line_stops(id) : (line.flags & flag::blocks) != 0;
}

inline bool stops(const Obstacles& obstacles, BodyId id) {
  return id != obstacles.ignore && (!obstacles.body_stops || obstacles.body_stops(id));
}

inline std::span<const Seg> segs_of(const Tree& tree, std::uint32_t subsector) {
  const Subsector& leaf = tree.subsectors[subsector];
  return std::span(tree.segs).subspan(leaf.first_seg, leaf.segs);
}

}  // namespace wend::sectors
