#pragma once

#include <string>
#include <utility>
#include <vector>

#include "check/analysis.hpp"
#include "check/plans.hpp"
#include "check/safe_nodes.hpp"
#include <wend/check/check.hpp>

namespace wend::solver {

/// The softlocks and death traps of one web, gathered from analyses that take more and more on
/// trust. Each thing is blamed once, with the first way in that is found.
class Softlocks {
 public:
  /// `assumed` is what the verdict takes on trust. A finding names whatever more it needs.
  Softlocks(SafeNodes safe, std::vector<std::string> assumed)
      : safe_(std::move(safe)), assumed_(std::move(assumed)) {}

  /// Marks the fates of the nodes at which a player can get stuck. True if the search was whole,
  /// and taking more on trust might show more.
  bool search(Analysis& analysis, std::vector<Fate>& fates);

  [[nodiscard]] const std::vector<Finding>& findings() const { return findings_; }
  [[nodiscard]] bool complete() const { return complete_; }

 private:
  [[nodiscard]] bool is_blamed(const Analysis& analysis, const Edge& edge, bool kills) const;
  /// The last of `edges` is the fatal one.
  void add(const Analysis& analysis, PlanWriter& writer, std::span<const std::uint32_t> edges,
           bool kills);
  // Two ways to go on when the budget is spent. The first says whether it settled everything.
  bool search_monotone(const Analysis& analysis, std::vector<Fate>& fates);
  void search_relaxed(const Analysis& analysis);
  /// Always false.
  bool search_otherwise(const Analysis& analysis, std::vector<Fate>& fates);

  SafeNodes safe_;
  std::vector<std::string> assumed_;
  std::vector<Finding> findings_;
  /// With whether the trap kills.
  std::vector<std::pair<ThingId, bool>> blamed_;
  /// The same for traps that have no thing to blame, by a node that they lead to.
  std::vector<std::pair<NodeId, bool>> entered_;
  bool complete_ = true;
};

/// What a fatal edge is blamed on, as a finding would name it.
[[nodiscard]] Thing culprit_of(const Web& web, const Edge& edge);

}  // namespace wend::solver
