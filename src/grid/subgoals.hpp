#pragma once

#include <cstdint>
#include <vector>

#include "grid/memory.hpp"
#include "grid/stops.hpp"

namespace wend::grid {

/// The cells off the corners of obstacles. With uniform costs, some cheapest route between any two
/// cells is made of open-ground stretches from one such cell to the next (Uras, Koenig and
/// Hernandez, ICAPS 2013).
class Subgoals {
 public:
  explicit Subgoals(const Steps& steps);

  [[nodiscard]] std::uint32_t size() const { return static_cast<std::uint32_t>(cells_.size()); }
  [[nodiscard]] Square cell(std::uint32_t subgoal) const { return cells_[subgoal]; }
  [[nodiscard]] std::size_t bytes() const {
    return stops_.bytes() + bytes_of(numbers_) + bytes_of(cells_);
  }

  /// Replaces `links` with the subgoals that every open-ground way from the cell leads to without
  /// meeting another. A subgoal is not among its own.
  void look_from(const Steps& steps, Square cell, std::vector<Link>& links) const;
  /// The same, but a subgoal has itself alone.
  void enter_from(const Steps& steps, Square cell, std::vector<Link>& links) const;

  /// Whether the way that takes its diagonal steps first is open.
  [[nodiscard]] bool is_direct(const Steps& steps, Square from, Square to) const;

 private:
  template <int direction>
  void look_along(const Steps& steps, Square cell, std::array<std::uint32_t, 2> limits,
                  std::vector<Link>& links) const;

  Stops stops_;
  std::vector<std::uint32_t> numbers_;
  std::vector<Square> cells_;
};

}  // namespace wend::grid
