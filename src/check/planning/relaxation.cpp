#include "check/planning/relaxation.hpp"

#include <algorithm>

namespace wend::solver {

Relaxation::Relaxation(const Task& task) : task_(task) {
  std::vector<search::Lists::Entry> uses;
  for (std::uint32_t e = 0; e < task.edges.size(); ++e) {
    for (const ConditionalEffect& effect : task.edges[e].effects) {
      for (const Test& test : effect.guard) uses.emplace_back(test.var.index(), e);
      for (const Assign& assign : effect.assigns) {
        if (assign.change != Change::set) uses.emplace_back(assign.var.index(), e);
      }
    }
  }
  users_ = {task.variables.size(), uses};
}

Coverage Relaxation::reach_from(std::uint32_t from, Values values,
                                FunctionRef<bool(const Edge&)> usable) const {
  return reach_from(from, values, usable,
                    [](const Coverage& /*so_far*/) { return std::span<const std::uint32_t>(); });
}

Coverage Relaxation::reach_from(std::uint32_t from, Values values,
                                FunctionRef<bool(const Edge&)> usable, AllowMore allow_more) const {
  const Task& task = task_;
  std::vector<std::uint64_t> held;
  held.reserve(values.size());
  for (const std::uint8_t value : values) held.push_back(std::uint64_t{1} << value);

  Coverage coverage{std::vector<bool>(task.regions()), std::vector<bool>(task.edges.size())};
  std::vector<std::uint32_t> untried;
  // By variable, the edges whose guards wait for it.
  std::vector<std::vector<std::uint32_t>> waiting(values.size());
  const auto reach = [&](std::uint32_t region) {
    if (coverage.regions[region]) return;
    coverage.regions[region] = true;
    untried.insert(untried.end(), task.out[region].begin(), task.out[region].end());
  };
  const auto passes = [&](const Test& test) {
    return (held[test.var.index()] & test.allowed) != 0;
  };
  const auto gain = [&](const Assign& assign) {
    const std::uint32_t variable = assign.var.index();
    const std::uint64_t before = held[variable];
    const unsigned count = task.variables[variable].values;
    for (unsigned value = 0; value < count; ++value) {
      if ((before >> value & 1) != 0)
        held[variable] |= std::uint64_t{1} << assign.applied(value, count);
    }
    if (held[variable] == before) return;
    untried.insert(untried.end(), waiting[variable].begin(), waiting[variable].end());
    waiting[variable].clear();
    for (const std::uint32_t e : users_[variable]) {
      if (coverage.edges[e]) untried.push_back(e);
    }
  };

  reach(from);
  for (;;) {
    if (untried.empty()) {
      const std::span<const std::uint32_t> more = allow_more(coverage);
      if (more.empty()) break;
      untried.assign(more.begin(), more.end());
    }
    const std::uint32_t e = untried.back();
    untried.pop_back();
    const Edge& edge = task.edges[e];
    if (!coverage.edges[e]) {
      if (!coverage.regions[edge.from] || edge.is_dead || !usable(edge)) continue;
      const auto failed = std::find_if_not(edge.guard.begin(), edge.guard.end(), passes);
      if (failed != edge.guard.end()) {
        waiting[failed->var.index()].push_back(e);
        continue;
      }
    }
    coverage.edges[e] = true;
    for (const ConditionalEffect& effect : edge.effects) {
      if (std::all_of(effect.guard.begin(), effect.guard.end(), passes))
        std::for_each(effect.assigns.begin(), effect.assigns.end(), gain);
    }
    reach(edge.to);
  }
  coverage.values = std::move(held);
  return coverage;
}

Coverage relaxed_coverage(const Task& task) {
  return Relaxation(task).reach_from(task.start, task.initial_values(),
                                     [](const Edge& /*edge*/) { return true; });
}

bool overlap(const std::vector<bool>& a, const std::vector<bool>& b) {
  for (std::size_t region = 0; region < a.size(); ++region) {
    if (a[region] && b[region]) return true;
  }
  return false;
}

}  // namespace wend::solver
