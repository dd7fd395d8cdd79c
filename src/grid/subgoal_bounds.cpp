#include "grid/subgoal_bounds.hpp"

#include "grid/octile.hpp"

namespace wend::grid {

SubgoalBounds::SubgoalBounds(const std::vector<std::vector<Link>>& edges,
                             std::uint32_t longest_edge, std::uint32_t seed)
    : rows_(edges.size()) {
  search::Scratch scratch;
  const auto follow = [&](std::uint32_t node, auto&& visit) {
    for (const Link& edge : edges[node]) visit(edge.subgoal, edge.length);
  };
  // Aiming at a node that no edge leads to measures everything.
  const auto nowhere = static_cast<std::uint32_t>(edges.size());
  std::vector<std::uint64_t> nearest(edges.size());
  // The first round only finds an outlying subgoal. After that, each landmark is the one farthest
  // from those before it.
  for (int lane = -1; lane < count; ++lane) {
    search::a_star(
        {edges.size() + 1, longest_edge, straight_cost}, seed, nowhere, follow,
        [](std::uint32_t) { return 0U; }, scratch);
    for (std::uint32_t node = 0; node < nowhere; ++node) {
      const std::uint64_t distance = scratch.visits.cost(node);
      if (distance == search::Visits::unreached) continue;
      if (lane >= 0)
        rows_[node][lane] = static_cast<std::int32_t>(std::min<std::uint64_t>(distance, farthest));
      // Above 0, so that even a part with few subgoals keeps all the landmarks to itself.
      nearest[node] = lane <= 0 ? distance + 1 : std::min(nearest[node], distance + 1);
    }
    seed = static_cast<std::uint32_t>(std::max_element(nearest.begin(), nearest.end()) -
                                      nearest.begin());
  }
}

}  // namespace wend::grid
