#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "check/planning/explorer.hpp"
#include "check/planning/relaxation.hpp"
#include "check/planning/state_search.hpp"
#include "check/planning/task.hpp"

namespace wend::solver {

/// States that are sought in one region, and the edge to take from them, if any.
struct Target {
  std::uint32_t region = 0;
  StateSets::Set states = StateSets::all;
  std::uint32_t edge = 0;
};

/// One web, explored from its start as far as the budget allows. The verdict and the softlocks are
/// both read from it.
class Analysis {
 public:
  /// `web` must outlive it. If it has to be sliced, that is for its endings and for `sought`.
  Analysis(const Web& web, const Exclusions& exclusions, std::uint64_t budget,
           std::span<const NodeId> sought = {});
  Analysis(const Analysis&) = delete;
  Analysis& operator=(const Analysis&) = delete;

  [[nodiscard]] const Web& web() const { return web_; }
  [[nodiscard]] const Task& task() const { return task_; }
  /// Exact as far as the explorer got, and else that of the relaxation.
  [[nodiscard]] const Coverage& coverage() const { return coverage_; }
  [[nodiscard]] std::uint64_t budget() const { return budget_; }
  /// Null if the budget ran out.
  [[nodiscard]] Explorer* explorer() { return explored_ ? &explorer_ : nullptr; }
  [[nodiscard]] bool is_explored_whole() const { return explored_ && !explorer_.is_sliced(); }
  [[nodiscard]] SearchState initial_state() const { return {task_.start, task_.initial_values()}; }

  /// Finds out for each of the places that was sliced off whether it is reached. False if the
  /// budget ran out first.
  bool settle(std::span<const Place* const> places);

  [[nodiscard]] bool may_reach(const Place& place) const;
  /// Whether sure legs are known to lead there.
  [[nodiscard]] bool surely_reaches(const Place& place);
  /// Leaves out the regions that sure legs are known not to lead to.
  [[nodiscard]] std::vector<Target> targets_of(std::span<const Place* const> places) const;

  /// From the start: the shortest path if the task is small, and otherwise one that makes the
  /// fewest irreversible changes.
  [[nodiscard]] std::optional<Path> path_to(std::span<const Target> targets);
  /// From anywhere, for a small part of the budget.
  [[nodiscard]] std::optional<Path> path_nearby(const SearchState& from,
                                                std::span<const Target> targets);

 private:
  [[nodiscard]] Predicate among(std::span<const Target> targets);
  [[nodiscard]] bool is_exact(std::uint32_t region) const {
    return explored_ && explorer_.anchor(region) == region;
  }
  [[nodiscard]] SearchQuery query_for(const SearchState& from, std::span<const Target> targets);
  /// The slice, if the search can keep to it.
  [[nodiscard]] const Task& task_for(const SearchQuery& query) const;
  /// With its end as it is in the whole task.
  [[nodiscard]] std::optional<Path> replayed(std::optional<Path> path, SearchState from) const;
  [[nodiscard]] SearchState cheapest_member_of(std::span<const Target> targets);
  [[nodiscard]] std::optional<Path> path_through_hubs(std::span<const Target> targets);

  const Web& web_;
  std::uint64_t budget_;
  Task task_;
  Explorer explorer_;
  Coverage coverage_;
  bool explored_ = false;
};

}  // namespace wend::solver
