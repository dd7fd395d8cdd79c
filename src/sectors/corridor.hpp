#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "sectors/nav_query.hpp"

namespace wend::sectors {

/// Turns a run of portals into a line that the body can follow. It keeps its memory between routes.
///
/// The funnel (Lee and Preparata, Networks 1984) gives the corners of the cells, and each is moved
/// a little off its wall. Most are no obstacle, so a leg is split at a corner only if a sweep
/// against the map's own lines fails (Douglas and Peucker, 1973). One that fails with no corner
/// left goes through the middles of its portals, which is always safe, and is string-pulled from
/// there.
class Corridor {
 public:
  struct Step {
    Segment edge;
    /// The centres of the cells on either side.
    Vec2 behind;
    Vec2 ahead;
  };

  /// Appends the ends and each turn to `points`.
  void follow(NavQuery& query, double margin, const Segment& trip, std::span<const Step> steps,
              std::vector<Vec2>& points);

 private:
  struct Corner {
    Vec2 at;
    /// How many steps lie before it.
    std::size_t passed = 0;
    bool is_on_the_left = false;
  };

  void find_corners(const Segment& trip, std::span<const Step> steps);
  void move_corners_off(double distance);
  /// Leaves in `path_` a line from one point to the other, by the middles of the steps.
  void go_by_middles(Vec2 from, std::span<const Step> steps, Vec2 to);
  /// Adds to `line_` the way from one corner to a later one. False if a corner is of no use.
  bool join(NavQuery& query, double margin, std::span<const Step> steps, std::size_t first,
            std::size_t last);

  std::vector<Corner> corners_;
  std::vector<Vec2> line_;
  std::vector<Vec2> path_;
  std::vector<Vec2> spare_;
};

}  // namespace wend::sectors
