#include "check/planning/ordering.hpp"

#include <algorithm>
#include <numeric>

namespace wend::solver {
namespace {

struct Mean {
  void add(double value) {
    sum += value;
    ++count;
  }
  [[nodiscard]] double value() const { return count == 0 ? 0 : sum / count; }

  double sum = 0;
  double count = 0;
};

std::vector<double> values_of(std::span<const Mean> means) {
  std::vector<double> values;
  values.reserve(means.size());
  for (const Mean& mean : means) values.push_back(mean.value());
  return values;
}

}  // namespace

std::vector<std::uint32_t> euler_tour(const Task& task) {
  std::vector<std::uint32_t> tour = {task.start};
  std::vector<bool> seen(task.regions());
  std::vector<std::pair<std::uint32_t, std::size_t>> path = {{task.start, 0}};
  seen[task.start] = true;
  while (!path.empty()) {
    auto& [region, next] = path.back();
    if (next == task.out[region].size()) {
      path.pop_back();
      if (!path.empty()) tour.push_back(path.back().first);
      continue;
    }
    const std::uint32_t to = task.edges[task.out[region][next++]].to;
    if (seen[to]) continue;
    seen[to] = true;
    tour.push_back(to);
    path.emplace_back(to, 0);
  }
  return tour;
}

// Regions begin on a line in the order of the tour. Then each variable moves to the middle of where
// it is used, and each region toward its variables and neighbours (Aloul et al., "FORCE", GLSVLSI
// 2003).
Task with_variables_ordered(Task task) {
  // The order of the tour is close to that of a story, and many rounds smooth it away.
  const int rounds = task.has_story ? 20 : 40;
  std::vector<Mean> regions(task.regions());
  double next = 0;
  for (const std::uint32_t region : euler_tour(task)) {
    if (regions[region].count == 0) regions[region].add(next++);
  }
  std::vector<Mean> variables(task.variables.size());
  std::vector<std::pair<std::uint32_t, std::uint32_t>> ends;
  std::vector<search::Lists::Entry> entries;
  for (const Edge& edge : task.edges) {
    edge.for_each_variable([&](VarId var) { entries.emplace_back(ends.size(), var.index()); });
    ends.emplace_back(edge.from, edge.to);
  }
  const search::Lists used(ends.size(), entries);
  for (int round = 0; round < rounds && variables.size() > 2; ++round) {
    const std::vector<double> places = values_of(regions);
    std::fill(variables.begin(), variables.end(), Mean{});
    for (std::size_t e = 0; e < ends.size(); ++e) {
      if (regions[ends[e].first].count == 0) continue;
      for (const std::uint32_t var : used[e]) variables[var].add(places[ends[e].first]);
    }
    const std::vector<double> middles = values_of(variables);
    std::vector<Mean> moved(regions.size());
    for (std::size_t e = 0; e < ends.size(); ++e) {
      const auto [from, to] = ends[e];
      if (regions[from].count == 0) continue;
      moved[from].add(places[to]);
      moved[to].add(places[from]);
      for (const std::uint32_t var : used[e]) moved[from].add(middles[var]);
    }
    regions = std::move(moved);
  }
  std::vector<std::uint32_t> order(variables.size());
  std::iota(order.begin(), order.end(), 0);
  std::stable_sort(order.begin(), order.end(), [&](std::uint32_t a, std::uint32_t b) {
    return variables[a].value() < variables[b].value();
  });
  task.reorder(order);
  return task;
}

}  // namespace wend::solver
