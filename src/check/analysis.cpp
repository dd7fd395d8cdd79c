#include "check/analysis.hpp"

#include <algorithm>
#include <array>

#include "base/ranges.hpp"
#include "check/places.hpp"
#include "check/planning/hub_paths.hpp"
#include "check/planning/ordering.hpp"

namespace wend::solver {

Analysis::Analysis(const Web& web, const Exclusions& exclusions, std::uint64_t budget,
                   std::span<const NodeId> sought)
    : web_(web),
      budget_(budget),
      task_(with_variables_ordered(Task(web, exclusions))),
      explorer_(task_, budget, regions_to_keep(web, task_, sought)) {
  if (explorer_.explore_forward()) coverage_ = explorer_.coverage();
  explored_ = !explorer_.sets().spent();
  if (!explored_) coverage_ = relaxed_coverage(task_);
}

// A plan to each will do for most. Those that are left get a slice of their own.
bool Analysis::settle(std::span<const Place* const> places) {
  if (!explored_ || !explorer_.is_sliced()) return true;
  std::vector<bool> visited(task_.regions());
  for (std::uint32_t region = 0; region < task_.regions(); ++region)
    visited[region] = is_exact(region) && coverage_.regions[region];
  const auto is_settled = [&](const Place* place) {
    const auto is_visited = [&](NodeId node) -> bool {
      return visited[task_.region_of[node.index()]];
    };
    return !may_reach(*place) || ranges::any_of(place->nodes, is_visited);
  };
  Places open(places.begin(), places.end());
  std::erase_if(open, is_settled);
  for (SearchState at = initial_state(); !open.empty(); std::erase_if(open, is_settled)) {
    const std::optional<Path> path =
        find_greedy_path(task_, query_for(at, targets_of(open)), budget_ / 100);
    if (!path && at == initial_state()) break;
    at = path ? path->end : initial_state();
    visited[at.region] = true;
  }
  if (open.empty()) return true;
  Explorer explorer(task_, budget_ / 4, task_.regions_of(nodes_of(open)));
  if (!explorer.explore_forward()) return false;
  const Coverage finer = explorer.coverage();
  if (explorer.sets().spent()) return false;
  for (std::size_t region = 0; region < finer.regions.size(); ++region)
    coverage_.regions[region] = coverage_.regions[region] && finer.regions[region];
  for (std::size_t e = 0; e < finer.edges.size(); ++e)
    coverage_.edges[e] = coverage_.edges[e] && finer.edges[e];
  return true;
}

bool Analysis::may_reach(const Place& place) const {
  return std::any_of(place.nodes.begin(), place.nodes.end(),
                     [&](NodeId node) { return coverage_.regions[task_.region_of[node.index()]]; });
}

bool Analysis::surely_reaches(const Place& place) {
  const std::vector<Target> targets = targets_of(std::array{&place});
  if (!may_reach(place) || targets.empty()) return false;
  if (ranges::any_of(targets, [&](const Target& target) { return is_exact(target.region); }))
    return true;
  return path_nearby(initial_state(), targets).has_value();
}

std::vector<Target> Analysis::targets_of(std::span<const Place* const> places) const {
  std::vector<Target> targets;
  for (const Place* place : places) {
    for (const NodeId node : place->nodes) {
      const std::uint32_t region = task_.region_of[node.index()];
      const StateSets::Set states = is_exact(region) ? explorer_.certain(region) : StateSets::all;
      if (states != StateSets::none) targets.push_back({region, states});
    }
  }
  return targets;
}

Predicate Analysis::among(std::span<const Target> targets) {
  const auto by_region = [](const Target& a, const Target& b) { return a.region < b.region; };
  std::vector<Target> sorted(targets.begin(), targets.end());
  std::sort(sorted.begin(), sorted.end(), by_region);
  return [this, by_region, sorted = std::move(sorted)](std::uint32_t region, Values values) {
    const auto [first, last] =
        std::equal_range(sorted.begin(), sorted.end(), Target{region}, by_region);
    return std::any_of(first, last, [&](const Target& target) {
      return explorer_.sets().holds(target.states, values);
    });
  };
}

SearchState Analysis::cheapest_member_of(std::span<const Target> targets) {
  SearchState cheapest;
  std::size_t fewest = ~std::size_t{0};
  for (const Target& target : targets) {
    std::vector<std::uint8_t> values = explorer_.sets().cheapest_member(target.states);
    std::size_t changes = 0;
    for (std::size_t i = 0; i < values.size(); ++i) {
      if (task_.variables[i].irreversible && values[i] != task_.variables[i].initial) ++changes;
    }
    if (changes < fewest) cheapest = {target.region, std::move(values)};
    fewest = std::min(fewest, changes);
  }
  return cheapest;
}

SearchQuery Analysis::query_for(const SearchState& from, std::span<const Target> targets) {
  SearchQuery query{from, among(targets), {}, std::vector<bool>(task_.regions())};
  for (const Target& target : targets) query.regions[target.region] = true;
  return query;
}

const Task& Analysis::task_for(const SearchQuery& query) const {
  for (std::uint32_t region = 0; region < task_.regions(); ++region) {
    if ((query.regions[region] || region == query.from.region) &&
        explorer_.anchor(region) != region)
      return task_;
  }
  return explorer_.task();
}

std::optional<Path> Analysis::replayed(std::optional<Path> path, SearchState from) const {
  if (!path) return {};
  for (const std::uint32_t e : path->edges) WEND_REQUIRE(task_.take(task_.edges[e], from.values));
  path->end.values = std::move(from.values);
  return path;
}

std::optional<Path> Analysis::path_through_hubs(std::span<const Target> targets) {
  const Hubs& hubs = *explorer_.hubs();
  const SearchState end = cheapest_member_of(targets);
  const std::optional<std::vector<std::uint32_t>> edges = explorer_.trace_back(end);
  if (!edges) return {};
  std::vector<Test> wanted;
  for (std::size_t v = 0; v < end.values.size(); ++v) {
    if (hubs.fetched[v] == Fetched::no || end.values[v] == task_.variables[v].initial) continue;
    wanted.push_back(hubs.fetched[v] == Fetched::flag ? Test::is(VarId(v), hubs.best[v])
                                                      : Test::at_least(VarId(v), end.values[v]));
  }
  Path path = whole_path_of(hubs, task_, *edges, end.region, wanted);
  WEND_REQUIRE(among(targets)(path.end.region, path.end.values));
  return path;
}

std::optional<Path> Analysis::path_to(std::span<const Target> targets) {
  if (targets.empty()) return {};
  SearchQuery query = query_for(initial_state(), targets);
  const Task& task = task_for(query);
  if (std::optional<Path> path = find_shortest_path(task, query, budget_))
    return replayed(std::move(path), query.from);
  if (explored_ && explorer_.hubs() != nullptr) return path_through_hubs(targets);
  const auto takes_any_state = [&](const Target& target) {
    return !is_exact(target.region) || target.states == explorer_.certain(target.region);
  };
  if (task.has_story && ranges::all_of(targets, takes_any_state)) {
    if (std::optional<Path> path = find_greedy_path(task, query, budget_ / (explored_ ? 10 : 1)))
      return replayed(std::move(path), query.from);
    if (!explored_) return {};
  }
  if (explored_ && &task == &explorer_.task()) {
    const SearchState end = cheapest_member_of(targets);
    query.allowed = can_still_become(task, end.values);
    for (std::size_t v = 0; v < end.values.size(); ++v)
      query.wanted.push_back(Test::is(VarId(v), end.values[v]));
  }
  return replayed(find_greedy_path(task, query, budget_), query.from);
}

std::optional<Path> Analysis::path_nearby(const SearchState& from,
                                          std::span<const Target> targets) {
  const SearchQuery query = query_for(from, targets);
  const Task& task = task_for(query);
  std::optional<Path> path = find_shortest_path(task, query, budget_);
  return replayed(path ? std::move(path) : find_greedy_path(task, query, budget_ / 100), from);
}

}  // namespace wend::solver
