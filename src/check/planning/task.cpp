#include "check/planning/task.hpp"

#include <algorithm>
#include <set>
#include <tuple>

#include "base/ranges.hpp"
#include "check/planning/value_ranges.hpp"

namespace wend::solver {
namespace {

// A variable matters if it guards a leg, or guards an action that changes one that matters.
std::vector<bool> variables_that_matter(const Web& web, bool keeps_every_event,
                                        std::vector<bool>& action_matters) {
  std::vector<search::Lists::Entry> changes;
  for (std::uint32_t a = 0; a < web.actions().size(); ++a) {
    for (const Assign& assign : web.actions()[a].effect)
      changes.emplace_back(assign.var.index(), a);
  }
  const search::Lists changed_by(web.variables().size(), changes);
  std::vector<bool> matters(web.variables().size());
  std::vector<VarId> fresh;
  const auto note = [&](std::span<const Test> guard) {
    for (const Test& test : guard) {
      if (!matters[test.var.index()]) fresh.push_back(test.var);
      matters[test.var.index()] = true;
    }
  };
  for (const Leg& leg : web.legs()) note(leg.guard);
  for (std::size_t a = 0; a < web.actions().size(); ++a) {
    // A leg that takes something on trust must show in the plan, so it cannot be a free one.
    if (is_only_assumed(web.actions()[a]) ||
        (keeps_every_event && web.actions()[a].is_vouched_for)) {
      action_matters[a] = true;
      note(web.actions()[a].guard);
    }
  }
  while (!fresh.empty()) {
    const VarId var = fresh.back();
    fresh.pop_back();
    for (const std::uint32_t action : changed_by[var.index()]) {
      action_matters[action] = true;
      note(web.actions()[action].guard);
    }
  }
  return matters;
}

std::vector<Test> renamed(std::vector<Test> guard, std::span<const VarId> renumbered) {
  for (Test& test : guard) test.var = renumbered[test.var.index()];
  return guard;
}

std::vector<Assign> renamed(std::vector<Assign> effect, std::span<const VarId> renumbered) {
  for (Assign& assign : effect) assign.var = renumbered[assign.var.index()];
  std::erase_if(effect, [](const Assign& assign) { return !assign.var; });
  return effect;
}

void classify(std::vector<StateVariable>& variables, std::span<const Edge> edges) {
  std::vector<int> final(variables.size(), -1);
  for (StateVariable& variable : variables) variable.irreversible = true;
  for (const Edge& edge : edges) {
    for (const ConditionalEffect& effect : edge.effects) {
      for (const Assign& assign : effect.assigns) {
        int& value = final[assign.var.index()];
        if (assign.change != Change::set || (value >= 0 && value != assign.value)) {
          variables[assign.var.index()].irreversible = false;
        }
        value = assign.value;
      }
    }
  }
  for (StateVariable& variable : variables) variable.enabler = variable.irreversible;

  // "Not taken yet" on the taking of a key shuts nothing that is still worth doing.
  const auto only_sets = [](const ConditionalEffect& effect, VarId var) {
    return effect.assigns.size() == 1 && effect.assigns[0].var == var;
  };
  for (const Edge& edge : edges) {
    for (const Test& test : edge.guard) {
      StateVariable& variable = variables[test.var.index()];
      const int value = final[test.var.index()];
      const bool shuts = value >= 0 && test.passes(variable.initial) && !test.passes(value);
      if (shuts && !(edge.step.action && only_sets(edge.effects[0], test.var)))
        variable.enabler = false;
    }
    for (const ConditionalEffect& effect : edge.effects) {
      for (const Test& test : effect.guard) {
        if (!only_sets(effect, test.var)) variables[test.var.index()].enabler = false;
      }
    }
  }
}

}  // namespace

Task::Task(const Web& web, const Exclusions& exclusions) : Task(web, exclusions, nullptr) {
  if (!has_story || web.nodes().size() * variables.size() > ValueRanges::most_entries) return;
  // What is excluded may still happen, so the ranges are those of the whole.
  const bool is_whole = exclusions.legs.empty() && exclusions.actions.empty();
  const Task whole =
      is_whole
          ? std::move(*this)
          : Task(web, {{}, {}, exclusions.keeps_every_event, exclusions.first_unknown}, nullptr);
  const ValueRanges known_values(whole, web);
  *this = Task(web, exclusions, &known_values);
}

Task::Task(const Web& web, const Exclusions& exclusions, const ValueRanges* known_values)
    : ends_play(web.nodes().size()) {
  std::vector<bool> matters(web.actions().size());
  const std::vector<bool> kept = variables_that_matter(web, exclusions.keeps_every_event, matters);
  std::vector<VarId> renumbered(kept.size());
  for (std::size_t v = 0; v < kept.size(); ++v) {
    if (!kept[v]) continue;
    renumbered[v] = VarId(variables.size());
    variables.push_back({VarId(v), web.variables()[v].values, web.variables()[v].initial});
    variables.back().unknown = VarId(v) >= exclusions.first_unknown;
    variables.back().is_watched = VarId(v) == exclusions.watched;
    has_story = has_story || web.variables()[v].kind != Variable::Kind::mechanism;
  }
  std::vector<bool> is_milestone(web.nodes().size());
  for (const Place& place : web.places()) {
    if (!place.ends_play() && place.kind != PlaceKind::milestone) continue;
    for (const NodeId node : place.nodes)
      (place.ends_play() ? ends_play : is_milestone)[node.index()] = true;
  }

  std::vector<bool> sure;
  for (const Leg& leg : web.legs()) sure.push_back(leg.sure);
  for (const LegId leg : exclusions.legs) sure[leg.index()] = false;
  const auto guard_of = [&](const Leg& leg) {
    std::vector<Test> guard = leg.guard;
    if (known_values != nullptr && known_values->may_hold(leg.from, guard))
      std::erase_if(guard,
                    [&](const Test& test) { return known_values->always_passes(leg.from, test); });
    return guard;
  };
  const auto is_idle = [&](const Leg& leg) {
    return ranges::none_of(leg.forces,
                           [&](ActionId action) -> bool { return matters[action.index()]; }) ||
           (known_values != nullptr && !exclusions.keeps_every_event &&
            known_values->change_nothing(leg.from, leg.forces));
  };
  std::vector<search::Lists::Entry> links;
  for (std::size_t i = 0; i < web.legs().size(); ++i) {
    const Leg& leg = web.legs()[i];
    is_free.push_back(sure[i] && !ends_play[leg.from.index()] && is_idle(leg) &&
                      guard_of(leg).empty());
    if (is_free[i]) links.emplace_back(leg.from.index(), leg.to.index());
  }
  search::Components found = search::strong_components({web.nodes().size(), links});
  region_of = std::move(found.of);
  start = region_of[web.start().index()];

  std::set<std::tuple<std::uint32_t, std::uint32_t, ThingId, bool, DoubtId, std::vector<Test>,
                      std::vector<ActionId>>>
      known;
  for (std::size_t i = 0; i < web.legs().size(); ++i) {
    const Leg& leg = web.legs()[i];
    Edge edge{region_of[leg.from.index()], region_of[leg.to.index()]};
    if (ends_play[leg.from.index()] || (edge.from == edge.to && is_free[i])) continue;
    if (leg.doubt && web[leg.doubt].is_start()) continue;
    edge.cause = leg.thing;
    edge.doubt = leg.doubt;
    edge.leaves_a_goal = is_milestone[leg.from.index()];
    for (const ActionId id : leg.forces) {
      if (!matters[id.index()] || is_idle(leg)) continue;
      edge.effects.push_back(
          {renamed(web[id].guard, renumbered), renamed(web[id].effect, renumbered), id});
      if (!edge.cause) edge.cause = web[id].thing;
    }
    if (edge.from == edge.to && edge.effects.empty()) continue;
    edge.sure = sure[i];
    if (!known.emplace(edge.from, edge.to, edge.cause, edge.sure, edge.doubt, leg.guard, leg.forces)
             .second) {
      continue;
    }
    edge.guard = renamed(guard_of(leg), renumbered);
    edge.is_dead = known_values != nullptr && !known_values->may_hold(leg.from, leg.guard);
    edge.step.leg = LegId(i);
    all_sure = all_sure && edge.sure;
    edges.push_back(std::move(edge));
  }
  std::vector<bool> worth_choosing = matters;
  for (const ActionId action : exclusions.actions) worth_choosing[action.index()] = false;
  for (std::size_t i = 0; i < web.actions().size(); ++i) {
    const Action& action = web.actions()[i];
    if (!action.at || !worth_choosing[i] || ends_play[action.at.index()]) continue;
    const std::uint32_t region = region_of[action.at.index()];
    edges.push_back(
        {.from = region,
         .to = region,
         .guard = renamed(action.guard, renumbered),
         .effects = {{{}, renamed(action.effect, renumbered), ActionId(i)}},
         .step = {.action = ActionId(i)},
         .cause = action.thing,
         .is_dead = known_values != nullptr && !known_values->may_hold(action.at, action.guard)});
  }

  std::vector<std::uint64_t> sizes(found.count);
  for (std::size_t node = 0; node < region_of.size(); ++node)
    sizes[region_of[node]] += web.nodes()[node].size;
  for (const std::uint64_t size : sizes) is_narrow.push_back(has_story && size <= 1);
  out = {found.count, {}};
  index_edges(std::vector<bool>(edges.size(), true));
  classify(variables, edges);
}

void Task::index_edges(const std::vector<bool>& listed) {
  std::vector<search::Lists::Entry> links;
  for (std::uint32_t e = 0; e < edges.size(); ++e) {
    if (listed[e]) links.emplace_back(edges[e].from, e);
  }
  out = {regions(), links};
  for (auto& [region, e] : links) region = edges[e].to;
  in = {regions(), links};
}

bool Task::changes(const Edge& edge, Values values) const {
  for (const ConditionalEffect& effect : edge.effects) {
    if (!holds(effect.guard, values)) continue;
    for (const Assign& assign : effect.assigns) {
      const std::uint8_t value = values[assign.var.index()];
      if (assign.applied(value, variables[assign.var.index()].values) != value) return true;
    }
  }
  return false;
}

std::size_t Task::variables_in_use() const {
  return std::count_if(variables.begin(), variables.end(),
                       [](const StateVariable& variable) { return !variable.is_sliced_off; });
}

std::vector<bool> Task::regions_of(std::span<const NodeId> nodes) const {
  std::vector<bool> found(regions());
  for (const NodeId node : nodes) found[region_of[node.index()]] = true;
  return found;
}

search::Lists Task::inner_legs(const Web& web) const {
  std::vector<search::Lists::Entry> legs;
  for (std::uint32_t i = 0; i < web.legs().size(); ++i) {
    const Leg& leg = web.legs()[i];
    if (is_free[i] && region_of[leg.from.index()] == region_of[leg.to.index()])
      legs.emplace_back(leg.from.index(), i);
  }
  return {web.nodes().size(), legs};
}

std::vector<std::uint8_t> Task::initial_values() const {
  std::vector<std::uint8_t> values;
  values.reserve(variables.size());
  for (const StateVariable& variable : variables) values.push_back(variable.initial);
  return values;
}

bool Task::take(const Edge& edge, std::span<std::uint8_t> values) const {
  if (!holds(edge.guard, values)) return false;
  for (const ConditionalEffect& effect : edge.effects) {
    if (!holds(effect.guard, values)) continue;
    for (const Assign& assign : effect.assigns) {
      std::uint8_t& value = values[assign.var.index()];
      value = assign.applied(value, variables[assign.var.index()].values);
    }
  }
  return true;
}

void Task::reorder(std::span<const std::uint32_t> order) {
  std::vector<VarId> renumbered(variables.size());
  std::vector<StateVariable> sorted;
  for (const std::uint32_t old : order) {
    renumbered[old] = VarId(sorted.size());
    sorted.push_back(variables[old]);
  }
  variables = std::move(sorted);
  rename(renumbered);
}

void Task::rename(std::span<const VarId> renumbered) {
  for (Edge& edge : edges) {
    edge.guard = renamed(std::move(edge.guard), renumbered);
    for (ConditionalEffect& effect : edge.effects) {
      effect = {renamed(std::move(effect.guard), renumbered),
                renamed(std::move(effect.assigns), renumbered), effect.action};
    }
  }
}

}  // namespace wend::solver
