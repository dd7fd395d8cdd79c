#include "search/pockets.hpp"

#include <algorithm>

namespace wend::search {

Pockets::Pockets(const Lists& neighbours) : subtrees_(neighbours.size()) {
  struct Descent {
    std::uint32_t node = 0;
    /// The earliest node that an edge from its subtree leads to, but for the one to its parent.
    std::uint32_t low = 0;
    std::size_t next = 0;
  };
  std::vector<Descent> path;
  std::uint32_t count = 0;
  const auto enter = [&](std::uint32_t node) {
    subtrees_[node].first = ++count;
    path.push_back({node, count});
  };
  for (std::uint32_t root = 0; root < neighbours.size(); ++root) {
    if (subtrees_[root].first == 0) enter(root);
    while (!path.empty()) {
      Descent& here = path.back();
      Descent* parent = path.size() > 1 ? &path[path.size() - 2] : nullptr;
      if (here.next < neighbours[here.node].size()) {
        const std::uint32_t to = neighbours[here.node][here.next++];
        if (subtrees_[to].first == 0) {
          enter(to);
        } else if (parent == nullptr || to != parent->node) {
          here.low = std::min(here.low, subtrees_[to].first);
        }
        continue;
      }
      Subtree& subtree = subtrees_[here.node];
      subtree.size = count + 1 - subtree.first;
      if (parent != nullptr) {
        if (here.low == subtree.first) subtree.mouth = parent->node;
        parent->low = std::min(parent->low, here.low);
      }
      path.pop_back();
    }
  }
}

}  // namespace wend::search
