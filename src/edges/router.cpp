#include <algorithm>
#include <functional>
#include <set>

#include "edges/input.hpp"
#include "edges/touch.hpp"
#include "geom/trig.hpp"
#include <wend/edges/router.hpp>

// A* on the tangent graph (Lozano-Perez and Wesley, CACM 1979) of the walls grown by the body. Its
// edges are never stored: each is tried with a sweep when the search first wants it.
namespace wend::edges {
namespace {

constexpr std::uint32_t from_start = ~0U;

}  // namespace

bool Router::Turn::is_tangent(Vec2 direction) const {
  const double out = dot(direction, outward);
  return out * out <= lean * dot(direction, direction);
}

Result<Router> Router::over(const Walls& walls, const Body& body) {
  if (!is_sound(body)) return unsound_body();
  return Router(walls, body);
}

Router::Router(Walls walls, const Body& body) : walls_(std::move(walls)), body_(body) {
  const Geometry& geometry = walls_.geometry();
  std::set<std::array<double, 3>> circles;
  for (const Piece& piece : geometry.pieces) {
    if (!obstacle_in(walls_, piece, body.height)) continue;
    for (const Vec2 end : {piece.a, piece.b}) circles.insert({end.x, end.y, 0});
    if (!piece.curved) continue;
    const Surface& circle = geometry.surface_of(piece);
    circles.insert({circle.vector().x, circle.vector().y, circle.scalar()});
  }
  for (const auto& [x, y, radius] : circles) add_ring({x, y}, radius);
}

void Router::add_ring(Vec2 centre, double radius) {
  const double inner = radius + body_.radius + 4096 * walls_.geometry().grain;
  // A point gives no width to take a share of, so its arcs are kept to within 0.001.
  const double spare = body_.radius > 0 ? body_.radius * (margin - 1) : 1e-3;
  int count = 32;
  while (count < 1 << 16 && inner / unit_at_degrees(180.0 / count).x - inner > spare) count *= 2;
  const Vec2 half_step = unit_at_degrees(180.0 / count);
  for (int i = 0; i < count; ++i) {
    // Sides, and not corners, face along the axes, where walls most often run.
    const Vec2 outward = unit_at_degrees(360.0 * (i + 0.5) / count);
    const Vec2 at = centre + outward * (inner / half_step.x);
    const Result<bool> fits = walls_.fits(at, body_);
    if (fits && *fits) turns_.push_back({at, outward, half_step.y * half_step.y * 1.05});
  }
}

bool Router::is_clear(Vec2 from, Vec2 to) const {
  const Result<Sweep> swept = walls_.sweep(*walls_.place(from), to - from, body_);
  return swept && !swept->contact;
}

// Looks only at ways no longer than `bound`. If there is none, doubles the detour that the bound
// allows, or makes it `never` if nothing was left out.
bool Router::search(Vec2 from, Vec2 to, double& bound, RouteScratch& scratch) const {
  std::vector<RouteScratch::Visit>& visits = scratch.visits_;
  auto& queue = scratch.queue_;
  visits.clear();
  queue.clear();
  bool any_beyond = false;
  for (std::uint32_t turn = 0; turn < turns_.size(); ++turn) {
    const double to_goal = length(to - turns_[turn].at);
    if (length(turns_[turn].at - from) + to_goal <= bound) {
      visits.push_back({turn, from_start, never, to_goal});
    } else {
      any_beyond = true;
    }
  }
  const auto offer = [&](std::uint32_t next, std::uint32_t parent, Vec2 at, double so_far) {
    RouteScratch::Visit& visit = visits[next];
    const double cost = so_far + length(turns_[visit.turn].at - at);
    if (cost >= visit.cost * (1 - 1e-12)) return;
    if (any_beyond && cost + visit.to_goal > bound) return;
    if (!is_clear(at, turns_[visit.turn].at)) return;
    visit.cost = cost;
    visit.parent = parent;
    queue.emplace_back(cost + visit.to_goal, next);
    std::push_heap(queue.begin(), queue.end(), std::greater());
  };
  // The ends may lie inside a polygon, so ways to and from them need not be tangents.
  for (std::uint32_t next = 0; next < visits.size(); ++next) offer(next, from_start, from, 0);
  while (!queue.empty()) {
    std::pop_heap(queue.begin(), queue.end(), std::greater());
    const auto [estimate, here] = queue.back();
    queue.pop_back();
    if (estimate != visits[here].cost + visits[here].to_goal) continue;
    const Turn& turn = turns_[visits[here].turn];
    if (is_clear(turn.at, to)) {
      scratch.length_ = estimate;
      for (std::uint32_t v = here; v != from_start; v = visits[v].parent)
        scratch.points_.push_back(turns_[visits[v].turn].at);
      return true;
    }
    for (std::uint32_t next = 0; next < visits.size(); ++next) {
      const Turn& other = turns_[visits[next].turn];
      const Vec2 step = other.at - turn.at;
      if (turn.is_tangent(step) && other.is_tangent(step))
        offer(next, here, turn.at, visits[here].cost);
    }
  }
  bound = any_beyond ? bound + (bound - length(to - from)) : never;
  return false;
}

Result<RouteStatus> Router::route(Vec2 from, Vec2 to, RouteScratch& scratch) const {
  scratch.points_.clear();
  scratch.length_ = 0;
  if (!is_sound(from) || !is_sound(to)) return unsound("a route's ends");
  if (!*walls_.fits(from, body_)) return RouteStatus::start_blocked;
  if (!*walls_.fits(to, body_)) return RouteStatus::goal_blocked;
  scratch.points_.push_back(to);
  scratch.length_ = length(to - from);
  double bound = scratch.length_ * 1.02 + 1;
  for (bool found = is_clear(from, to); !found; found = search(from, to, bound, scratch)) {
    if (bound != never) continue;
    scratch.points_.clear();
    scratch.length_ = 0;
    return RouteStatus::no_way;
  }
  scratch.points_.push_back(from);
  std::reverse(scratch.points_.begin(), scratch.points_.end());
  return RouteStatus::found;
}

}  // namespace wend::edges
