#pragma once

#include <cstdint>
#include <numeric>
#include <vector>

#include "search/lists.hpp"

namespace wend::search {

struct Components {
  /// The component of each node.
  std::vector<std::uint32_t> of;
  std::uint32_t count = 0;
};

/// The strongly connected components of the graph in which `next[n]` lists where `n` leads.
/// No edge leads to a component with a higher number.
[[nodiscard]] Components strong_components(const Lists& next);

/// Sets of numbers that can be merged. Each is known by its lowest member.
class DisjointSets {
 public:
  explicit DisjointSets(std::size_t count = 0) : parent_(count) {
    std::iota(parent_.begin(), parent_.end(), 0);
  }

  /// Makes a set of the next number, and returns it.
  std::uint32_t add() { return parent_.emplace_back(static_cast<std::uint32_t>(parent_.size())); }

  std::uint32_t find(std::uint32_t member) {
    while (parent_[member] != member) member = parent_[member] = parent_[parent_[member]];
    return member;
  }

  void unite(std::uint32_t a, std::uint32_t b) {
    a = find(a);
    b = find(b);
    parent_[a < b ? b : a] = a < b ? a : b;
  }

  /// Numbers the sets from 0, in order of their lowest members.
  [[nodiscard]] Components numbered() const;

 private:
  std::vector<std::uint32_t> parent_;
};

}  // namespace wend::search
