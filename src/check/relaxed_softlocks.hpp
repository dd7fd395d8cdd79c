#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "check/analysis.hpp"

namespace wend::solver {

/// Finds softlocks where the exact search ran out: steps before which a real path leads to a safe
/// node, and after which not even the relaxation does. Each that it finds is true, and it may miss
/// any.
class RelaxedSoftlocks {
 public:
  /// `safe` is by region.
  RelaxedSoftlocks(const Analysis& analysis, std::vector<bool> safe);

  /// A path from the start whose last edge is fatal and `wanted`, until no more can be found.
  [[nodiscard]] std::optional<Path> next(FunctionRef<bool(const Edge&)> wanted);

 private:
  [[nodiscard]] bool is_safe_when_relaxed(std::uint32_t region, Values values) const;
  /// The same while the budget for that lasts, and then true if any way leads to safety.
  [[nodiscard]] bool may_be_safe(std::uint32_t region, Values values);
  /// Keeps to the regions that may lead to safety.
  [[nodiscard]] std::optional<Path> find(SearchQuery query, std::uint64_t budget) const;
  [[nodiscard]] bool is_fatal(std::uint32_t edge, Values values);
  [[nodiscard]] bool is_winning(const SearchState& state) const;
  /// As `next`, by a search that takes all that it can.
  [[nodiscard]] std::optional<Path> next_by_search(FunctionRef<bool(const Edge&)> wanted);
  /// As `next`, by going straight to each one-way edge with no more than it takes to get there.
  [[nodiscard]] std::optional<Path> next_in_haste(FunctionRef<bool(const Edge&)> wanted);

  const Analysis& analysis_;
  const Task& task_;
  Relaxation relaxation_;
  std::vector<bool> safe_;
  /// By region: whether a safe node might be reached from it in some state.
  std::vector<bool> leads_to_safety_;
  /// By edge: whether it leads where there is no way back, or changes what cannot be counted on.
  std::vector<bool> risky_;
  /// By edge: whether a path over it was found, whatever came of that.
  std::vector<bool> tried_;
  /// Steps left for runs of the relaxation, and searches left.
  std::int64_t relaxation_budget_;
  int searches_ = 40;
  /// The one-way edges that haste has yet to try, the last first.
  std::vector<std::uint32_t> ledges_;
};

}  // namespace wend::solver
