#include "search/components.hpp"

#include <algorithm>

namespace wend::search {

// Tarjan, "Depth-first search and linear graph algorithms" (1972), with a stack of its own so that
// a long corridor cannot overflow the machine's.
Components strong_components(const Lists& next) {
  constexpr std::uint32_t unset = ~0U;
  struct Visit {
    std::uint32_t node;
    std::uint32_t number;
    std::uint32_t edge;
  };
  Components components{std::vector<std::uint32_t>(next.size(), unset)};
  std::vector<std::uint32_t> low(next.size(), unset);
  std::vector<std::uint32_t> pending;
  std::vector<Visit> path;
  std::uint32_t visited = 0;
  const auto enter = [&](std::uint32_t node) {
    low[node] = visited;
    path.push_back({node, visited++, 0});
    pending.push_back(node);
  };
  for (std::uint32_t root = 0; root < next.size(); ++root) {
    if (low[root] == unset) enter(root);
    while (!path.empty()) {
      Visit& visit = path.back();
      if (visit.edge < next[visit.node].size()) {
        const std::uint32_t to = next[visit.node][visit.edge];
        if (low[to] == unset) {
          enter(to);
          continue;
        }
        if (components.of[to] == unset) low[visit.node] = std::min(low[visit.node], low[to]);
        ++visit.edge;
        continue;
      }
      if (low[visit.node] == visit.number) {
        while (components.of[visit.node] == unset) {
          components.of[pending.back()] = components.count;
          pending.pop_back();
        }
        ++components.count;
      }
      path.pop_back();
    }
  }
  return components;
}

Components DisjointSets::numbered() const {
  Components components{std::vector<std::uint32_t>(parent_.size())};
  for (std::size_t i = 0; i < parent_.size(); ++i) {
    components.of[i] = parent_[i] == i ? components.count++ : components.of[parent_[i]];
  }
  return components;
}

}  // namespace wend::search
