#include "sectors/corridor.hpp"

#include "geom/lines.hpp"
#include "sectors/string_pull.hpp"

namespace wend::sectors {
namespace {

/// A quarter of the body's radius.
constexpr double tolerance_in_margins = 64;

}  // namespace

void Corridor::find_corners(const Segment& trip, std::span<const Step> steps) {
  corners_.assign(1, {trip.from});
  Corner left = corners_.back();
  Corner right = left;
  for (std::size_t i = 0; i <= steps.size(); ++i) {
    // From right to left.
    Segment edge = i < steps.size() ? steps[i].edge : Segment{trip.to, trip.to};
    if (i < steps.size() && cross(steps[i].ahead - edge.from, edge.along()) < 0)
      std::swap(edge.from, edge.to);
    const Vec2 apex = corners_.back().at;
    const bool is_past_left = cross(left.at - apex, edge.from - apex) > 0;
    if (is_past_left || cross(right.at - apex, edge.to - apex) < 0) {
      left = right = is_past_left ? left : right;
      corners_.push_back(left);
      i = left.passed - 1;
      continue;
    }
    if (cross(right.at - apex, edge.from - apex) >= 0) right = {edge.from, i + 1};
    if (cross(left.at - apex, edge.to - apex) <= 0) left = {edge.to, i + 1, true};
  }
  corners_.push_back({trip.to, steps.size()});
}

void Corridor::move_corners_off(double distance) {
  const auto unit = [](Vec2 v) { return v / std::max(length(v), NavMesh::sliver); };
  Vec2 before = corners_.front().at;
  for (std::size_t i = 1; i + 1 < corners_.size(); ++i) {
    const Vec2 at = corners_[i].at;
    const Vec2 in = unit(at - before);
    const Vec2 out = unit(corners_[i + 1].at - at);
    const Vec2 right{in.y + out.y, -in.x - out.x};
    corners_[i].at = at + unit(in - out + (corners_[i].is_on_the_left ? right : -right)) * distance;
    before = at;
  }
}

// Each portal is crossed near its middle, between points well inside the two cells.
void Corridor::go_by_middles(Vec2 from, std::span<const Step> steps, Vec2 to) {
  path_.assign(1, from);
  for (const Step& step : steps) {
    for (const Vec2 centre : {step.behind, step.ahead}) {
      const Segment inward{step.edge.at(0.5), centre};
      path_.push_back(
          inward.at(std::min(0.5, length(step.edge.along()) / 4 / length(inward.along()))));
    }
  }
  path_.push_back(to);
}

bool Corridor::join(NavQuery& query, double margin, std::span<const Step> steps, std::size_t first,
                    std::size_t last) {
  const Corner& from = corners_[first];
  const Corner& to = corners_[last];
  if (last + 1 < corners_.size() && query.grazes(to.at)) return false;
  // A long leg seldom works, and a bound on the split keeps the recursion shallow.
  constexpr std::size_t most_skipped = 24;
  if (last - first <= most_skipped && query.is_clear({from.at, to.at})) {
    line_.push_back(to.at);
    return true;
  }
  if (last - first > 1) {
    const std::size_t rim = last - first > most_skipped ? (last - first) / 4 : 1;
    const auto off = [&](const Corner& each) {
      return length(nearest_between(from.at, to.at, each.at) - each.at);
    };
    const Corner* farthest =
        std::max_element(&from + rim, &to - rim + 1,
                         [&](const Corner& a, const Corner& b) { return off(a) < off(b); });
    const std::size_t middle = farthest - corners_.data();
    return join(query, margin, steps, first, middle) && join(query, margin, steps, middle, last);
  }
  go_by_middles(from.at, steps.subspan(from.passed, to.passed - from.passed), to.at);
  if ((first > 0 && !query.is_clear({from.at, path_[1]})) ||
      (last + 1 < corners_.size() && !query.is_clear({path_[path_.size() - 2], to.at})))
    return false;
  string_pull(query, tolerance_in_margins * margin, path_, spare_);
  line_.insert(line_.end(), path_.begin() + 1, path_.end());
  return true;
}

void Corridor::follow(NavQuery& query, double margin, const Segment& trip,
                      std::span<const Step> steps, std::vector<Vec2>& points) {
  find_corners(trip, steps);
  move_corners_off(4 * margin);
  line_.assign(1, trip.from);
  if (join(query, margin, steps, 0, corners_.size() - 1)) {
    drop_idle_turns(query, line_);
    points.insert(points.end(), line_.begin(), line_.end());
    return;
  }
  go_by_middles(trip.from, steps, trip.to);
  string_pull(query, tolerance_in_margins * margin, path_, spare_);
  points.insert(points.end(), path_.begin(), path_.end());
}

}  // namespace wend::sectors
