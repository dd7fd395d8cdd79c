#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "check/planning/homing.hpp"
#include "check/planning/state_search.hpp"
#include <wend/check/check.hpp>

namespace wend::solver {

/// Finds the softlocks of a monotone task for which the exact search ran out. A set of states is
/// ruled out by the bound, or ruled in by a real path. If neither works, the search is incomplete.
class MonotoneSoftlocks {
 public:
  /// The first two must outlive it. `safe` is by region.
  MonotoneSoftlocks(const Task& task, const Monotone& monotone, const std::vector<bool>& safe,
                    std::uint64_t budget);

  /// A path from the start that ends with the edge, and is lost by it.
  [[nodiscard]] std::optional<Path> lost_by(std::uint32_t e);
  /// Ask this last. A region is risky only if one of those paths can go on to it.
  [[nodiscard]] Fate fate_of(std::uint32_t region);
  /// Whether every answer so far is certain. Each path is true in any case.
  [[nodiscard]] bool is_complete() { return is_complete_ && !homing_.bound().sets().spent(); }

 private:
  [[nodiscard]] std::optional<Path> path_into(std::uint32_t region, StateSets::Set states);
  /// Notes the regions that a player in this state can come to, as far as a short search shows.
  void note_what_follows(const SearchState& from);

  const Task& task_;
  const Monotone& monotone_;
  Homing homing_;
  /// By region: whether a real state there is known to win, and one to lose.
  std::vector<bool> may_win_;
  std::vector<bool> may_lose_;
  bool is_complete_ = true;
};

}  // namespace wend::solver
