#include <utility>

#include "sectors/ground.hpp"
#include <wend/sectors/router.hpp>

namespace wend::sectors {
namespace {

constexpr int most_passes = 8;

/// The least length from `from` to `to` by a point of `window`.
double length_through(Vec2 from, const Segment& window, Vec2 to) {
  const double near = std::abs(cross(window.along(), from - window.from));
  const double far = std::abs(cross(window.along(), to - window.from));
  const double square = dot(window.along(), window.along());
  const Vec2 aim = near + far > 0 ? from + (to - from) * (near / (near + far)) : from;
  const Vec2 point = window.at(
      square > 0 ? std::clamp(dot(aim - window.from, window.along()) / square, 0.0, 1.0) : 0);
  return length(point - from) + length(to - point);
}

double length_of(std::span<const Vec2> points) {
  double sum = 0;
  for (std::size_t i = 1; i < points.size(); ++i) sum += length(points[i] - points[i - 1]);
  return sum;
}

}  // namespace

// A* finds a chain of cells, which decides whether there is a way. A line through them is then
// pulled tight by shortcuts, each of which is swept against the map's own lines.
class RouteSearch {
 public:
  RouteStatus find(const Tiling& tiling, const Segment& trip, std::span<const Heights> heights,
                   std::span<const Travel> travel) {
    tiling_ = &tiling;
    ground_.reset(tiling, heights, travel);
    points.clear();
    if (!ground_.stand(trip.from, starts_)) return RouteStatus::start_blocked;
    if (!ground_.stand(trip.to, goals_)) return RouteStatus::goal_blocked;
    if (trip.from == trip.to || ground_.is_clear(trip)) {
      points = {trip.from, trip.to};
      return RouteStatus::found;
    }
    return explore(trip) ? RouteStatus::found : RouteStatus::no_way;
  }

  void tighten() {
    const double grain = tiling_->body.radius * margin_in_radii;
    for (int pass = 0; pass < most_passes && points.size() > 2; ++pass) {
      const double before = length_of(points);
      pull(false);
      pull(true);
      if (before - length_of(points) < grain) break;
    }
    // Pulling leaves two turns where one would do, on either side of a corner.
    for (std::size_t i = 1; i + 1 < points.size();) {
      if (ground_.is_clear({points[i - 1], points[i + 1]})) {
        points.erase(points.begin() + static_cast<std::ptrdiff_t>(i));
      } else {
        ++i;
      }
    }
  }

  std::vector<Vec2> points;

 private:
  static constexpr std::uint32_t none = ~0U;

  /// The way into a cell: straight from `root`, through `window` of a portal. Measuring from the
  /// last turn keeps the shapes of the cells out of the lengths (Cui, Harabor and Grastien, 2017).
  struct Arrival {
    Vec2 root;
    double root_cost = 0;
    Segment window;
    double estimate = 0;
    std::uint32_t portal = none;
    std::uint32_t stamp = 0;
    bool settled = false;
  };

  static Arrival onward(const Arrival& from, const Segment& edge, Vec2 goal) {
    Arrival next{from.root, from.root_cost, edge};
    Vec2 right = from.window.from;
    Vec2 left = from.window.to;
    const double spread = cross(right - from.root, left - from.root);
    if (spread < 0) std::swap(right, left);
    const double near = std::abs(spread) / std::max(length(left - right), Tiling::sliver);
    if (from.portal != none && near > Tiling::sliver) {
      Stretch seen;
      for (const Vec2 ray : {right - from.root, from.root - left})
        seen.keep(cross(ray, edge.from - from.root), cross(ray, edge.along()), 0, infinity);
      if (seen.begin < seen.end) {
        next.window = {edge.at(seen.begin), edge.at(seen.end)};
      } else {
        next.root = cross(right - from.root, edge.at(0.5) - from.root) <= 0 ? right : left;
      }
    } else if (from.portal != none && dot(right - from.root, left - from.root) > 0) {
      next.root = length(right - from.root) < length(left - from.root) ? right : left;
    }
    next.root_cost += length(next.root - from.root);
    next.estimate = next.root_cost + length_through(next.root, next.window, goal);
    return next;
  }

  void offer(std::uint32_t cell, Arrival arrival, std::uint32_t portal) {
    Arrival& known = arrivals_[cell];
    if (known.stamp == stamp_ && known.estimate <= arrival.estimate) return;
    arrival.portal = portal;
    arrival.stamp = stamp_;
    known = arrival;
    heap_.emplace_back(arrival.estimate, cell);
    std::push_heap(heap_.begin(), heap_.end(), std::greater<>());
  }

  bool explore(const Segment& trip) {
    const Body& body = tiling_->body;
    if (arrivals_.size() < tiling_->cells.size()) arrivals_.resize(tiling_->cells.size());
    if (++stamp_ == 0) {
      std::fill(arrivals_.begin(), arrivals_.end(), Arrival{});
      stamp_ = 1;
    }
    heap_.clear();
    for (const std::uint32_t cell : starts_) offer(cell, {trip.from, 0, {}}, none);
    while (!heap_.empty()) {
      std::pop_heap(heap_.begin(), heap_.end(), std::greater<>());
      const std::uint32_t cell = heap_.back().second;
      heap_.pop_back();
      if (std::exchange(arrivals_[cell].settled, true)) continue;
      if (std::find(goals_.begin(), goals_.end(), cell) != goals_.end()) {
        thread(trip, cell);
        return true;
      }
      const Footing here = ground_.footing_in(cell);
      for (const std::uint32_t index : tiling_->portals_of(cell)) {
        const Tiling::Portal& portal = tiling_->portals[index];
        const std::uint32_t next = portal.a == cell ? portal.b : portal.a;
        if (arrivals_[next].stamp == stamp_ && arrivals_[next].settled) continue;
        const Footing there = ground_.footing_in(next);
        if (there.admits(body) && there.low - here.high <= body.step &&
            there.ceiling - here.low >= body.height)
          offer(next, onward(arrivals_[cell], portal.edge, trip.to), index);
      }
    }
    return false;
  }

  // Each portal is crossed near its middle, between points well inside the two cells.
  void thread(const Segment& trip, std::uint32_t cell) {
    points.push_back(trip.to);
    while (arrivals_[cell].portal != none) {
      const Tiling::Portal& portal = tiling_->portals[arrivals_[cell].portal];
      const std::uint32_t before = portal.a == cell ? portal.b : portal.a;
      for (const std::uint32_t side : {cell, before}) {
        const Segment inward{portal.edge.at(0.5), tiling_->cells[side].centre()};
        points.push_back(
            inward.at(std::min(0.5, length(portal.edge.along()) / 4 / length(inward.along()))));
      }
      cell = before;
    }
    points.push_back(trip.from);
    std::reverse(points.begin(), points.end());
  }

  // From each turn, goes straight to about the farthest point of the route that it can.
  void pull(bool backward) {
    if (backward) std::reverse(points.begin(), points.end());
    pulled_.assign(1, points.front());
    const auto reaches = [&](Vec2 point) {
      return ground_.is_clear(backward ? Segment{point, pulled_.back()} : Segment{pulled_.back(), point});
    };
    const double grain = tiling_->body.radius * margin_in_radii * 4;
    const std::size_t last = points.size() - 1;
    for (std::size_t reached = 1; reached < last; ++reached) {
      for (std::size_t stride = 1, misses = 0; stride > 0 && reached < last;) {
        const std::size_t next = std::min(reached + stride, last);
        if (reaches(points[next])) {
          reached = next;
          if (misses == 0) stride *= 2;
        } else {
          ++misses;
          stride /= 2;
        }
      }
      if (reached == last) break;
      Segment doubt{points[reached], points[reached + 1]};
      while (length(doubt.along()) > grain) {
        const Vec2 middle = doubt.at(0.5);
        (reaches(middle) ? doubt.from : doubt.to) = middle;
      }
      pulled_.push_back(doubt.from);
    }
    pulled_.push_back(points.back());
    points.assign(pulled_.begin(), pulled_.end());
    if (backward) std::reverse(points.begin(), points.end());
  }

  const Tiling* tiling_ = nullptr;
  Ground ground_;
  std::vector<std::uint32_t> starts_;
  std::vector<std::uint32_t> goals_;
  std::vector<Arrival> arrivals_;
  std::uint32_t stamp_ = 0;
  std::vector<std::pair<double, std::uint32_t>> heap_;
  std::vector<Vec2> pulled_;
};

RouteScratch::RouteScratch() : search_(std::make_unique<RouteSearch>()) {}
RouteScratch::RouteScratch(RouteScratch&& other) noexcept = default;
RouteScratch& RouteScratch::operator=(RouteScratch&& other) noexcept = default;
RouteScratch::~RouteScratch() = default;

std::span<const Vec2> RouteScratch::points() const { return search_->points; }
double RouteScratch::length() const { return length_of(search_->points); }

Result<Router> Router::over(const World& world, const Body& body, const Obstacles& obstacles) {
  Result<Tiling> tiling = Tiling::of(world, body, obstacles);
  if (!tiling) return tiling.error();
  return Router(std::make_shared<const Tiling>(std::move(*tiling)));
}

RouteStatus Router::route(Vec2 from, Vec2 to, std::span<const Heights> heights,
                          RouteScratch& scratch, std::span<const Travel> travel) const {
  RouteSearch& search = *scratch.search_;
  const RouteStatus status = search.find(*tiling_, {from, to}, heights, {});
  if (status == RouteStatus::found) search.tighten();
  if (status == RouteStatus::found || status == RouteStatus::start_blocked || travel.empty())
    return status;
  const bool shut = search.find(*tiling_, {from, to}, {}, travel) == RouteStatus::found;
  search.points.clear();
  return shut ? RouteStatus::shut : status;
}

RouteStatus Router::route_moving(Vec2 from, Vec2 to, std::span<const Travel> travel,
                                 RouteScratch& scratch) const {
  const RouteStatus status = scratch.search_->find(*tiling_, {from, to}, {}, travel);
  if (status == RouteStatus::found) scratch.search_->tighten();
  return status;
}

}  // namespace wend::sectors
