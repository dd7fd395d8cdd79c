#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "edges/turns.hpp"
#include "search/lists.hpp"

namespace wend::edges {

/// The links between turns, found beforehand with every door open, and each turn's distance from a
/// few landmarks (Goldberg and Harrelson, SODA 2005). A shut door only makes ways longer, so the
/// distances remain lower bounds.
class TangentGraph {
 public:
  static constexpr std::size_t landmarks = 8;
  using Distances = std::array<double, landmarks>;

  struct Link {
    std::uint32_t to = 0;
    /// Some door may bar it.
    bool is_gated = false;
    double length = 0;
  };

  /// What the landmarks say of a goal, which is reached from any of several turns.
  struct Goal {
    Goal();
    /// By landmark: the least of its distance to such a turn plus the rest of the way, and the
    /// most of that distance less the rest.
    Distances nearest;
    Distances farthest;
  };

  /// Nothing if there are too many links to keep.
  static std::optional<TangentGraph> of(const Turns& turns, const Walls& opened, const Walls& shut,
                                        const Body& body);

  [[nodiscard]] std::span<const Link> links(std::uint32_t turn) const { return links_[turn]; }
  /// Turns of different parts are not joined, whatever is open.
  [[nodiscard]] std::uint32_t part_of(std::uint32_t turn) const { return parts_[turn]; }
  void add_way_in(Goal& goal, std::uint32_t turn, double rest) const;
  /// At most the length of any way from the turn to the goal.
  [[nodiscard]] double bound(std::uint32_t turn, const Goal& goal) const;

 private:
  void place_landmarks();

  search::ListsOf<Link> links_;
  std::vector<std::uint32_t> parts_;
  /// The largest part. It has all the landmarks.
  std::uint32_t main_part_ = 0;
  std::vector<Distances> distances_;
};

}  // namespace wend::edges
