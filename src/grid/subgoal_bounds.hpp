#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "grid/memory.hpp"

namespace wend::grid {

/// Landmark distances for subgoals alone. In the open a cell sees dozens of subgoals, and these
/// bounds rule most of them out before their labels are read.
class SubgoalBounds {
 public:
  static constexpr int count = 8;
  /// From each landmark. All are 0 where no landmark reaches, and none is above `farthest`.
  using Distances = std::array<std::int32_t, count>;
  static constexpr std::int32_t farthest = 1 << 30;

  SubgoalBounds() = default;
  /// The landmarks lie in the part of the graph that holds `seed`.
  SubgoalBounds(const std::vector<std::vector<Link>>& edges, std::uint32_t longest_edge,
                std::uint32_t seed);

  [[nodiscard]] bool reach(std::uint32_t subgoal) const {
    return (rows_[subgoal][0] | rows_[subgoal][1]) != 0;
  }

  /// Those of a cell that has these links, which the landmarks must reach.
  [[nodiscard]] Distances of(std::span<const Link> links) const {
    Distances least;
    least.fill(farthest);
    for (const Link& link : links) {
      for (int lane = 0; lane < count; ++lane) {
        least[lane] = std::min(least[lane],
                               rows_[link.subgoal][lane] + static_cast<std::int32_t>(link.length));
      }
    }
    return least;
  }

  /// No route from the subgoal to a cell with these distances is shorter.
  [[nodiscard]] std::uint32_t between(std::uint32_t subgoal, const Distances& cell) const {
    std::int32_t most = 0;
    for (int lane = 0; lane < count; ++lane)
      most = std::max(most, std::abs(rows_[subgoal][lane] - cell[lane]));
    return most;
  }

  [[nodiscard]] std::size_t bytes() const { return bytes_of(rows_); }

 private:
  std::vector<Distances> rows_;
};

}  // namespace wend::grid
