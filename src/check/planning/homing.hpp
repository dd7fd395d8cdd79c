#pragma once

#include <cstdint>
#include <vector>

#include "check/planning/reach_bound.hpp"

// Which states of a monotone task are winning, without a search of them all.
//
// Home is the start. A player who can get home without spending a key can do again all that anyone
// ever did with the same doors open. So whether they win depends on those doors alone, and each set
// of doors is judged once, in the state that has fetched all that can be brought home. The other
// states are stranded: behind a ledge, short of a key. They are few, and are searched backward.
namespace wend::solver {

class Homing {
 public:
  using Set = StateSets::Set;

  /// `exits` is by region. The first two must outlive it.
  Homing(const Task& task, const Monotone& monotone, const std::vector<bool>& exits,
         std::uint64_t budget);

  /// Its sets mean nothing once they are `spent()`.
  ReachBound& bound() { return bound_; }
  /// Both are exact for the states that play can come to, and within the bound for the rest.
  [[nodiscard]] Set winning(std::uint32_t region) { return bound_.table(winning_)[region]; }
  [[nodiscard]] Set losing(std::uint32_t region);
  /// The winning states in which the edge leads to a losing one.
  [[nodiscard]] Set fatal_states(std::uint32_t e);

 private:
  /// A state at home with all that can be fetched, and where a player can go in it.
  struct Harvest {
    std::vector<std::uint8_t> values;
    std::vector<std::uint32_t> regions;
  };
  /// A state in which nothing has happened but that keys were spent on these doors.
  using Spending = std::vector<std::uint8_t>;

  /// If `hopeful`, it also takes what could not be brought home.
  [[nodiscard]] Harvest harvest(const Spending& spending, bool hopeful);
  [[nodiscard]] Set with_doors_of(Values values);
  [[nodiscard]] Set with_keys_to_pay(const Harvest& harvest, const Edge& edge);
  /// Lists every spending that play may come to, and tells the bound what each takes.
  [[nodiscard]] std::vector<Spending> list_spendings();
  /// Grows a table backward, within another, over the edges that spend nothing or over all.
  void spread_back(std::size_t table, std::size_t within, bool may_spend);
  [[nodiscard]] bool wins(const Harvest& harvest, const std::vector<bool>& exits);

  const Task& task_;
  const Monotone& monotone_;
  std::uint32_t home_;
  ReachBound bound_;
  // Tables of the bound, by region.
  std::size_t homeward_;
  std::size_t stranded_;
  std::size_t winning_;
};

}  // namespace wend::solver
