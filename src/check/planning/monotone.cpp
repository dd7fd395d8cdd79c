#include "check/planning/monotone.hpp"

#include <algorithm>
#include <numeric>

#include "base/ranges.hpp"
#include "check/planning/hub_variables.hpp"

namespace wend::solver {
namespace {

using Kind = Monotone::Kind;

std::size_t doors_opened_by(const Monotone& monotone, const Edge& edge) {
  std::size_t doors = 0;
  for (const ConditionalEffect& effect : edge.effects) {
    for (const Assign& assign : effect.assigns)
      doors += monotone.is(assign.var, Kind::door) ? 1 : 0;
  }
  return doors;
}

// `HubVariables` has seen to the tests of flags and toggles.
bool tests_are_monotone(const Monotone& monotone, const Edge& edge, bool spends) {
  const auto is_fine = [&](const Test& test) {
    if (monotone.is(test.var, Kind::counter)) return spends && edge.assigns(test.var);
    return !monotone.is(test.var, Kind::door) || test.passes(monotone.best[test.var.index()]) ||
           edge.assigns(test.var);
  };
  return ranges::all_of(edge.guard, is_fine) &&
         ranges::all_of(edge.effects, [&](const ConditionalEffect& effect) {
           return ranges::all_of(effect.guard, is_fine);
         });
}

// Whether whoever has taken an edge can from then on step between two regions for nothing.
bool is_free_after(const Monotone& monotone, const Task& task, std::uint32_t taken,
                   std::uint32_t from, std::uint32_t to) {
  const auto holds_after = [&](const Test& test) {
    return ranges::contains(monotone.held_after[taken], test.var) &&
           test.passes(monotone.best[test.var.index()]);
  };
  return from == to || ranges::any_of(task.out[from], [&](std::uint32_t e) {
           return !monotone.spends[e] && task.edges[e].to == to &&
                  ranges::all_of(task.edges[e].guard, holds_after);
         });
}

}  // namespace

std::optional<Monotone> Monotone::of(const Task& task) {
  if (!task.all_sure || task.has_story) return {};
  std::vector<std::uint32_t> edges(task.edges.size());
  std::iota(edges.begin(), edges.end(), 0);
  const search::Components whole{std::vector<std::uint32_t>(task.regions()), 1};
  const HubVariables uses(task, whole, edges);

  Monotone monotone;
  for (std::size_t v = 0; v < task.variables.size(); ++v) {
    const VarId var(v);
    const StateVariable& variable = task.variables[v];
    const Fetched fetched = uses.fetched(var);
    const bool is_flag = fetched == Fetched::flag;
    if (variable.unknown ||
        (is_flag && (variable.values != 2 || variable.initial == uses.best(var))))
      return {};
    monotone.best.push_back(uses.best(var));
    monotone.kinds.push_back(fetched == Fetched::no ? Kind::constant
                             : !is_flag             ? Kind::counter
                             : uses.is_toggle(var)  ? Kind::toggle
                                                    : Kind::flag);
    if (fetched == Fetched::counter) monotone.counters.push_back(uses.counter(var));
  }
  for (const Hubs::Counter& counter : monotone.counters) {
    for (const VarId door : counter.doors) monotone.kinds[door.index()] = Kind::door;
    if (!ranges::all_of(counter.keys, [&](VarId key) { return monotone.is(key, Kind::flag); }))
      return {};
  }
  const auto changes_a_constant = [&](const ConditionalEffect& effect) {
    return ranges::any_of(effect.assigns, [&](const Assign& assign) {
      return monotone.is(assign.var, Kind::constant);
    });
  };
  for (const Edge& edge : task.edges) {
    monotone.spends.push_back(uses.is_choice(edge));
    std::vector<VarId>& held = monotone.held_after.emplace_back(uses.best_after(edge));
    std::erase_if(held, [&](VarId var) { return monotone.is(var, Kind::constant); });
    if (edge.leaves_a_goal || ranges::any_of(edge.effects, changes_a_constant) ||
        !tests_are_monotone(monotone, edge, monotone.spends.back()))
      return {};
  }
  for (const std::uint32_t e : edges) {
    const Edge& edge = task.edges[e];
    if (monotone.spends[e] && (doors_opened_by(monotone, edge) != 1 ||
                               !is_free_after(monotone, task, e, edge.from, edge.to)))
      return {};
    monotone.is_harmless.push_back(!monotone.spends[e] &&
                                   is_free_after(monotone, task, e, edge.to, edge.from));
  }
  return monotone;
}

}  // namespace wend::solver
