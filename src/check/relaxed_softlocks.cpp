#include "check/relaxed_softlocks.hpp"

#include <algorithm>
#include <utility>

#include "base/ranges.hpp"
#include "check/planning/guided_search.hpp"
#include "check/safe_nodes.hpp"

namespace wend::solver {

RelaxedSoftlocks::RelaxedSoftlocks(const Analysis& analysis, std::vector<bool> safe)
    : analysis_(analysis),
      task_(analysis.task()),
      relaxation_(task_),
      safe_(std::move(safe)),
      leads_to_safety_(leading_to(
          safe_, task_, [&](std::uint32_t e) -> bool { return analysis.coverage().edges[e]; })),
      tried_(task_.edges.size()),
      relaxation_budget_(static_cast<std::int64_t>(analysis.budget() / 20)) {
  std::vector<search::Lists::Entry> links;
  links.reserve(task_.edges.size());
  for (const Edge& edge : task_.edges) links.emplace_back(edge.from, edge.to);
  const search::Components parts = search::strong_components({task_.regions(), links});
  for (const Edge& edge : task_.edges) {
    bool risky = parts.of[edge.from] != parts.of[edge.to];
    for (const ConditionalEffect& effect : edge.effects) {
      for (const Assign& assign : effect.assigns)
        risky = risky || !task_.variables[assign.var.index()].enabler;
    }
    risky_.push_back(risky && edge.sure && !safe_[edge.to]);
  }
  constexpr std::size_t most_ledges = 100;
  std::sort(links.begin(), links.end());
  for (std::uint32_t e = 0; e < task_.edges.size() && ledges_.size() < most_ledges; ++e) {
    const Edge& edge = task_.edges[e];
    if (edge.sure && !edge.leaves_a_goal && !safe_[edge.to] && analysis.coverage().edges[e] &&
        !ranges::binary_search(links, std::pair(edge.to, edge.from)))
      ledges_.push_back(e);
  }
}

bool RelaxedSoftlocks::may_be_safe(std::uint32_t region, Values values) {
  if (!leads_to_safety_[region] || relaxation_budget_ < 0) return leads_to_safety_[region];
  relaxation_budget_ -= static_cast<std::int64_t>(task_.edges.size() + values.size());
  return is_safe_when_relaxed(region, values);
}

bool RelaxedSoftlocks::is_safe_when_relaxed(std::uint32_t region, Values values) const {
  return overlap(
      relaxation_.reach_from(region, values, [](const Edge& /*edge*/) { return true; }).regions,
      safe_);
}

bool RelaxedSoftlocks::is_fatal(std::uint32_t edge, Values values) {
  const Edge& step = task_.edges[edge];
  if (tried_[edge] || !step.sure || step.leaves_a_goal ||
      (leads_to_safety_[step.to] && !risky_[edge]))
    return false;
  std::vector<std::uint8_t> after(values.begin(), values.end());
  return task_.take(step, after) && !may_be_safe(step.to, after) && may_be_safe(step.from, values);
}

std::optional<Path> RelaxedSoftlocks::find(SearchQuery query, std::uint64_t budget) const {
  query.allowed = [&](std::uint32_t region, Values /*values*/) -> bool {
    return leads_to_safety_[region];
  };
  std::optional<Path> path = find_shortest_path(task_, query, budget);
  return path ? path : find_greedy_path(task_, query, budget);
}

bool RelaxedSoftlocks::is_winning(const SearchState& state) const {
  const auto is_safe = [&](std::uint32_t region, Values /*values*/) -> bool {
    return safe_[region];
  };
  return find({state, is_safe, {}, safe_}, analysis_.budget() / 2).has_value();
}

std::optional<Path> RelaxedSoftlocks::next(FunctionRef<bool(const Edge&)> wanted) {
  if (std::optional<Path> path = next_by_search(wanted)) return path;
  searches_ = 0;
  return task_.has_story ? std::nullopt : next_in_haste(wanted);
}

std::optional<Path> RelaxedSoftlocks::next_in_haste(FunctionRef<bool(const Edge&)> wanted) {
  while (!ledges_.empty()) {
    const std::uint32_t e = ledges_.back();
    ledges_.pop_back();
    const Edge& edge = task_.edges[e];
    if (!wanted(edge)) continue;
    const auto is_there = [&](std::uint32_t region, Values values) {
      return region == edge.from && holds(edge.guard, values);
    };
    SearchQuery query{
        analysis_.initial_state(), is_there, {}, std::vector<bool>(task_.regions()), edge.guard};
    query.regions[edge.from] = true;
    std::optional<Path> path = find_guided_path(task_, query, analysis_.budget() / 1000);
    if (!path) continue;
    std::vector<std::uint8_t> after = path->end.values;
    if (!task_.take(edge, after) || is_safe_when_relaxed(edge.to, after) ||
        !is_safe_when_relaxed(edge.from, path->end.values))
      continue;
    // A search that fails costs far more than one that ends well.
    if (!is_winning(path->end)) break;
    path->edges.push_back(e);
    return path;
  }
  return {};
}

std::optional<Path> RelaxedSoftlocks::next_by_search(FunctionRef<bool(const Edge&)> wanted) {
  std::uint32_t fatal = 0;
  const auto has_fatal_step = [&](std::uint32_t region, Values values) {
    const std::span<const std::uint32_t> out = task_.out[region];
    return std::any_of(out.begin(), out.end(), [&](std::uint32_t e) {
      fatal = e;
      return wanted(task_.edges[e]) && is_fatal(e, values);
    });
  };
  for (; searches_ > 0; --searches_) {
    std::optional<Path> path =
        find({analysis_.initial_state(), has_fatal_step, {}}, analysis_.budget() / 20);
    if (!path) return {};
    tried_[fatal] = true;
    if (!is_winning(path->end)) {
      // A search that fails costs far more than one that ends well.
      searches_ /= 8;
      continue;
    }
    --searches_;
    path->edges.push_back(fatal);
    return path;
  }
  return {};
}

}  // namespace wend::solver
