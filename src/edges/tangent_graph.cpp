#include "edges/tangent_graph.hpp"

#include <algorithm>

#include "search/components.hpp"
#include <wend/search/best_first.hpp>

namespace wend::edges {
namespace {

/// About 250 MB, and as much again while they are sorted.
constexpr std::size_t most_links = 16'000'000;

}  // namespace

TangentGraph::Goal::Goal() {
  nearest.fill(never);
  farthest.fill(-never);
}

std::optional<TangentGraph> TangentGraph::of(const Turns& turns, const Walls& opened,
                                             const Walls& shut, const Body& body) {
  std::vector<search::ListsOf<Link>::Entry> entries;
  search::DisjointSets joined(turns.size());
  for (std::uint32_t here = 0; here < turns.size(); ++here) {
    const Vec2 from = turns[here].at;
    const bool is_in_a_door = !*shut.fits(from, body);
    turns.for_each_tangent(opened, here, [&](std::uint32_t next) {
      if (next < here) return;
      const Vec2 to = turns[next].at;
      const bool is_gated = is_in_a_door || !is_clear(shut, body, from, to);
      if (is_gated && !is_clear(opened, body, from, to)) return;
      entries.push_back({here, {next, is_gated, length(to - from)}});
      entries.push_back({next, {here, is_gated, length(to - from)}});
      joined.unite(here, next);
    });
    if (entries.size() > most_links) return {};
  }
  TangentGraph graph;
  graph.links_ = {turns.size(), entries};
  graph.parts_ = joined.numbered().of;
  if (turns.size() > 0) graph.place_landmarks();
  return graph;
}

// Each is as far as can be from those before it.
void TangentGraph::place_landmarks() {
  std::vector<std::size_t> sizes(parts_.size());
  for (const std::uint32_t part : parts_) ++sizes[part];
  main_part_ =
      static_cast<std::uint32_t>(std::max_element(sizes.begin(), sizes.end()) - sizes.begin());
  distances_.resize(parts_.size());
  std::vector<double> from_any;
  from_any.reserve(parts_.size());
  for (const std::uint32_t part : parts_) from_any.push_back(part == main_part_ ? never : -1);
  search::BestFirst<double> search;
  for (std::size_t landmark = 0; landmark < landmarks; ++landmark) {
    search.reset(parts_.size());
    search.add_source(static_cast<std::uint32_t>(
        std::max_element(from_any.begin(), from_any.end()) - from_any.begin()));
    while (const std::optional<std::uint32_t> here = search.pop()) {
      const double cost = search.cost(*here);
      distances_[*here][landmark] = cost;
      from_any[*here] = std::min(from_any[*here], cost);
      for (const Link& link : links_[*here]) search.offer(link.to, *here, cost + link.length);
    }
  }
}

void TangentGraph::add_way_in(Goal& goal, std::uint32_t turn, double rest) const {
  if (parts_[turn] != main_part_) return;
  for (std::size_t i = 0; i < landmarks; ++i) {
    goal.nearest[i] = std::min(goal.nearest[i], distances_[turn][i] + rest);
    goal.farthest[i] = std::max(goal.farthest[i], distances_[turn][i] - rest);
  }
}

double TangentGraph::bound(std::uint32_t turn, const Goal& goal) const {
  double most = 0;
  for (std::size_t i = 0; i < landmarks && parts_[turn] == main_part_; ++i) {
    const double distance = distances_[turn][i];
    most = std::max({most, goal.nearest[i] - distance, distance - goal.farthest[i]});
  }
  return most;
}

}  // namespace wend::edges
