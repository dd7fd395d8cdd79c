#pragma once

#include <cstdint>
#include <vector>

#include "search/lists.hpp"

namespace wend::search {

/// The parts of a graph that hang from the rest by one edge, a bridge (Tarjan, IPL 1974). A way to
/// a goal never enters such a part unless the goal is in it, and then never leaves it.
class Pockets {
 public:
  /// Knows of none.
  Pockets() = default;
  /// `neighbours` lists each edge from both its ends.
  explicit Pockets(const Lists& neighbours);

  /// Whether every way to `goal` that takes this step comes back by it.
  [[nodiscard]] bool is_astray(std::uint32_t from, std::uint32_t to, std::uint32_t goal) const {
    if (subtrees_.empty()) return false;
    const auto holds_goal = [&](const Subtree& subtree) {
      return subtrees_[goal].first - subtree.first < subtree.size;
    };
    return subtrees_[to].mouth == from ? !holds_goal(subtrees_[to])
                                       : subtrees_[from].mouth == to && holds_goal(subtrees_[from]);
  }

 private:
  /// Of a node in a depth-first tree, in the order of the search.
  struct Subtree {
    std::uint32_t first = 0;
    std::uint32_t size = 0;
    /// Its parent, if the edge between them is a bridge.
    std::uint32_t mouth = ~0U;
  };

  std::vector<Subtree> subtrees_;
};

}  // namespace wend::search
