#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "check/optimism.hpp"
#include "check/puzzle.hpp"
#include "check/state_sets.hpp"

namespace wend::solver {

/// Works out every state that play can come to, and every state from which it can end well.
/// Nothing is fired eagerly or pruned, so the answers hold for spent keys, toggles and closers too.
class Explorer {
 public:
  using Set = StateSets::Set;

  Explorer(const Puzzle& puzzle, std::uint64_t budget);

  /// Fills `possible` and `certain`. False if the budget ran out.
  bool go_forward();
  /// Fills `winning`, after `go_forward`. False if the budget ran out.
  bool go_backward(const std::vector<bool>& exits);

  /// The states of a region that can be reached over any legs, and over sure ones.
  [[nodiscard]] Set possible(std::uint32_t region) const { return tables_[0][region]; }
  [[nodiscard]] Set certain(std::uint32_t region) const {
    return tables_[puzzle_.all_sure ? 0 : 1][region];
  }
  /// Among the possible states of a region, those from which an exit may be reached. What it says
  /// of impossible ones is arbitrary.
  [[nodiscard]] Set winning(std::uint32_t region) const { return tables_[2][region]; }

  [[nodiscard]] Coverage coverage();
  /// The certain, winning states in which taking the edge ends all hope.
  [[nodiscard]] Set brink(const Edge& edge);

  StateSets& sets() { return sets_; }

 private:
  Set after(const Edge& edge, Set set);
  Set before(const Edge& edge, Set set);
  void spread(std::vector<Set>& table, bool forward, bool sure_only);

  const Puzzle& puzzle_;
  StateSets sets_;
  std::array<std::vector<Set>, 3> tables_;
  std::vector<std::uint32_t> tour_;
};

}  // namespace wend::solver
