#include <algorithm>

#include "base/ranges.hpp"
#include "edges/input.hpp"
#include "edges/tangent_graph.hpp"
#include <wend/edges/router.hpp>

// A* on the tangent graph (Lozano-Perez and Wesley, CACM 1979) of the walls grown by the body.
// Until the router is prepared its links are not stored: each is tried with a sweep when the search
// first wants it.
namespace wend::edges {
namespace {

Walls with_doors_of(Walls walls, std::span<const MaterialId> doors, const Material& material) {
  for (const MaterialId door : doors) WEND_REQUIRE(walls.set(door, material));
  return walls;
}

}  // namespace

Result<Router> Router::over(const Walls& walls, const Body& body,
                            std::span<const MaterialId> doors) {
  if (!is_sane(body)) return unsound_body();
  Walls trial = walls;
  for (const MaterialId door : doors) {
    if (const Result<void> known = trial.set(door, air); !known) return known.error();
  }
  return Router(walls, body, doors);
}

Router::Router(const Walls& walls, const Body& body, std::span<const MaterialId> doors)
    : walls_(walls),
      body_(body),
      doors_(doors.begin(), doors.end()),
      turns_(std::make_shared<Turns>(with_doors_of(walls, doors, air),
                                     with_doors_of(walls, doors, {}), body)) {}

Result<void> Router::set(MaterialId door, const Material& material) {
  if (!ranges::contains(doors_, door)) return Error{"the router was not told of that door"};
  return walls_.set(door, material);
}

bool Router::prepare() {
  if (graph_) return true;
  std::optional<TangentGraph> graph = TangentGraph::of(*turns_, with_doors_of(walls_, doors_, air),
                                                       with_doors_of(walls_, doors_, {}), body_);
  if (graph) graph_ = std::make_shared<TangentGraph>(std::move(*graph));
  return graph.has_value();
}

std::optional<std::uint32_t> Router::search(Vec2 from, Vec2 to, RouteScratch& scratch) const {
  const Turns& turns = *turns_;
  search::BestFirst<double>& open = scratch.search_;
  const auto offer = [&](std::uint32_t next, std::uint32_t parent, Vec2 at, double so_far) {
    const double cost = so_far + length(turns[next].at - at);
    // A gain that is only rounding is not worth a sweep.
    if (open.improves(next, cost * (1 + 1e-12)) && is_clear(walls_, body_, at, turns[next].at))
      open.offer(next, parent, cost, length(to - turns[next].at));
  };
  turns.for_each_around(walls_, from, [&](std::uint32_t next) { offer(next, next, from, 0); });
  while (const std::optional<std::uint32_t> here = open.pop()) {
    const Vec2 at = turns[*here].at;
    const double cost = open.cost(*here);
    if (is_clear(walls_, body_, at, to)) return here;
    turns.for_each_tangent(walls_, *here,
                           [&](std::uint32_t next) { offer(next, *here, at, cost); });
  }
  return {};
}

std::optional<std::uint32_t> Router::search_graph(Vec2 from, Vec2 to, RouteScratch& scratch) const {
  const Turns& turns = *turns_;
  const TangentGraph& graph = *graph_;
  search::BestFirst<double>& open = scratch.search_;
  search::BestFirst<double>& ways_in = scratch.ways_in_;
  ways_in.reset(turns.size());
  scratch.parts_.clear();
  TangentGraph::Goal goal;
  turns.for_each_around(walls_, to, [&](std::uint32_t last) {
    if (ways_in.is_reached(last) || !is_clear(walls_, body_, to, turns[last].at)) return;
    ways_in.add_source(last);
    graph.add_way_in(goal, last, length(to - turns[last].at));
    if (!ranges::contains(scratch.parts_, graph.part_of(last)))
      scratch.parts_.push_back(graph.part_of(last));
  });
  const auto offer = [&](std::uint32_t next, std::uint32_t parent, double cost) {
    open.offer(next, parent, cost, std::max(graph.bound(next, goal), length(to - turns[next].at)));
  };
  turns.for_each_around(walls_, from, [&](std::uint32_t first) {
    if (!open.is_reached(first) && ranges::contains(scratch.parts_, graph.part_of(first)) &&
        is_clear(walls_, body_, from, turns[first].at))
      offer(first, first, length(turns[first].at - from));
  });
  // At a way in the estimate is exact, so the first that is taken is the best.
  while (const std::optional<std::uint32_t> here = open.pop()) {
    if (ways_in.is_reached(*here)) return here;
    for (const TangentGraph::Link& link : graph.links(*here)) {
      const double cost = open.cost(*here) + link.length;
      if (open.improves(link.to, cost * (1 + 1e-12)) &&
          (!link.is_gated || is_clear(walls_, body_, turns[*here].at, turns[link.to].at)))
        offer(link.to, *here, cost);
    }
  }
  return {};
}

Result<RouteStatus> Router::route(Vec2 from, Vec2 to, RouteScratch& scratch) const {
  scratch.points_.clear();
  scratch.length_ = 0;
  if (!is_sane(from) || !is_sane(to)) return bad_number("a route's ends");
  if (!*walls_.fits(from, body_)) return RouteStatus::start_blocked;
  if (!*walls_.fits(to, body_)) return RouteStatus::goal_blocked;
  if (is_clear(walls_, body_, from, to)) {
    scratch.length_ = length(to - from);
  } else {
    const Turns& turns = *turns_;
    scratch.search_.reset(turns.size());
    const std::optional<std::uint32_t> last =
        graph_ ? search_graph(from, to, scratch) : search(from, to, scratch);
    if (!last) return RouteStatus::no_way;
    scratch.length_ = scratch.search_.cost(*last) + length(to - turns[*last].at);
    scratch.search_.trace(*last, scratch.points_,
                          [&](std::uint32_t turn) { return turns[turn].at; });
  }
  scratch.points_.push_back(from);
  std::reverse(scratch.points_.begin(), scratch.points_.end());
  scratch.points_.push_back(to);
  return RouteStatus::found;
}

}  // namespace wend::edges
