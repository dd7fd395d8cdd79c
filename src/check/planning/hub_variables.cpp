#include "check/planning/hub_variables.hpp"

#include <algorithm>
#include <bit>

#include "base/ranges.hpp"

namespace wend::solver {

HubVariables::HubVariables(const Task& task, const search::Components& parts,
                           std::span<const std::uint32_t> live)
    : task_(task), parts_(parts), uses_(task.variables.size()) {
  for (const std::uint32_t e : live) {
    for (const ConditionalEffect& effect : task.edges[e].effects) {
      for (const Assign& assign : effect.assigns) {
        Use& use = uses_[assign.var.index()];
        if (assign.change == Change::set && !std::exchange(use.is_set, true))
          use.best = assign.value;
        use.has_several_actions |= use.action && use.action != effect.action;
        use.action = effect.action;
      }
    }
  }
  for (const std::uint32_t e : live) note_changes(task.edges[e]);
  for (const std::uint32_t e : live) {
    for (const ConditionalEffect& effect : task.edges[e].effects)
      note_counting(task.edges[e], effect);
  }
  std::vector<unsigned> keys(uses_.size());
  for (std::size_t v = 0; v < uses_.size(); ++v) {
    const Use& use = uses_[v];
    const StateVariable& variable = task.variables[v];
    const bool counts = use.fetched == Fetched::counter;
    if (!use.action || variable.unknown || variable.is_watched || (counts && variable.initial != 0))
      keep(VarId(v));
    if (!use.counter) continue;
    if (use.changes_alone || variable.unknown || variable.initial == use.best) keep(use.counter);
    // The counter must not wrap around.
    if (use.is_key && ++keys[use.counter.index()] >= task.variables[use.counter.index()].values)
      keep(use.counter);
  }
  for (bool is_news = true; is_news;) {
    is_news = false;
    for (const std::uint32_t e : live) is_news |= keep_what_resists(task.edges[e]);
  }
}

bool HubVariables::keep(VarId var) {
  return std::exchange(uses_[var.index()].fetched, Fetched::no) != Fetched::no;
}

bool HubVariables::is_inner(const Edge& edge) const {
  return parts_.of[edge.from] == parts_.of[edge.to];
}

std::uint64_t HubVariables::allowed_by(const Test& test) const {
  return test.allowed & ~std::uint64_t{0} >> (64 - task_.variables[test.var.index()].values);
}

// A switch that the player may work, and work again to undo it.
bool HubVariables::is_toggling(const Edge& edge, const Assign& assign) const {
  const auto tests_it = [&](const Test& test) { return test.var == assign.var; };
  return edge.from == edge.to && edge.effects.size() == 1 && edge.effects[0].guard.empty() &&
         edge.effects[0].assigns.size() == 1 && assign.change == Change::add && assign.value == 1 &&
         task_.variables[assign.var.index()].values == 2 && best(assign.var) == 1 &&
         ranges::none_of(edge.guard, tests_it);
}

void HubVariables::note_changes(const Edge& edge) {
  const std::uint32_t part = parts_.of[edge.from];
  edge.for_each_variable([&](VarId var) {
    const std::uint32_t before = std::exchange(uses_[var.index()].part, part);
    if (before != part && before != Use().part) keep(var);
  });
  for (const ConditionalEffect& effect : edge.effects) {
    for (const Assign& assign : effect.assigns) {
      Use& use = uses_[assign.var.index()];
      if (!is_inner(edge)) {
        keep(assign.var);
        continue;
      }
      changes_.emplace(part, assign.var);
      if (assign.change == Change::set && assign.value == use.best) continue;
      losses_.emplace(part, assign.var);
      if (is_toggling(edge, assign)) {
        use.is_toggled = true;
        if (use.fetched == Fetched::counter) keep(assign.var);
      } else if (assign.change != Change::add || use.is_set || use.is_toggled) {
        keep(assign.var);
      } else if (use.fetched == Fetched::flag) {
        use.fetched = Fetched::counter;
      }
    }
  }
}

void HubVariables::note_counting(const Edge& edge, const ConditionalEffect& effect) {
  VarId counted;
  for (const Assign& assign : effect.assigns) {
    if (fetched(assign.var) != Fetched::counter) continue;
    const VarId door = door_bought(edge, effect, assign.var);
    const VarId var = door ? door : key_taken(edge, effect, assign.var);
    if (!var || (uses_[var.index()].counter && uses_[var.index()].counter != assign.var)) {
      keep(assign.var);
      continue;
    }
    Use& use = uses_[var.index()];
    use.changes_alone |= use.counter && use.is_key != !door;
    use.counter = assign.var;
    use.is_key = !door;
    counted = var;
    if (door) keep(door);
  }
  for (const Assign& assign : effect.assigns)
    uses_[assign.var.index()].changes_alone |= assign.var != counted;
}

bool HubVariables::is_not_yet(const Test& test, const ConditionalEffect& effect) const {
  const Use& use = uses_[test.var.index()];
  const auto sets_it = [&](const Assign& assign) {
    return assign.var == test.var && assign.change == Change::set && assign.value == use.best;
  };
  const StateVariable& variable = task_.variables[test.var.index()];
  return !use.is_toggled && variable.values == 2 && use.best < 2 && variable.initial != use.best &&
         allowed_by(test) == std::uint64_t{1} << (1 - use.best) &&
         ranges::any_of(effect.assigns, sets_it) &&
         (effect.assigns.size() == 1 || !use.has_several_actions);
}

VarId HubVariables::key_taken(const Edge& edge, const ConditionalEffect& effect,
                              VarId counter) const {
  if (effect.assigns.size() != 2) return {};
  const std::size_t i = effect.assigns[0].var == counter ? 0 : 1;
  const VarId flag = effect.assigns[1 - i].var;
  const auto is_once = [&](const Test& test) {
    return test.var == flag && is_not_yet(test, effect);
  };
  const bool is_taken_once = ranges::any_of(effect.guard, is_once) ||
                             (edge.effects.size() == 1 && ranges::any_of(edge.guard, is_once));
  return effect.assigns[i].value == 1 && is_taken_once ? flag : VarId();
}

VarId HubVariables::door_bought(const Edge& edge, const ConditionalEffect& effect,
                                VarId counter) const {
  if (effect.assigns.size() != 2) return {};
  const std::size_t i = effect.assigns[0].var == counter ? 0 : 1;
  const Assign& opening = effect.assigns[1 - i];
  std::size_t spent = 0;
  std::size_t opened = 0;
  for (const ConditionalEffect& each : edge.effects) {
    for (const Assign& assign : each.assigns) {
      spent += assign.var == counter ? 1 : 0;
      opened += assign.var == opening.var ? 1 : 0;
    }
  }
  const auto is_shut = [&](const Test& test) {
    return test.var == opening.var && !test.passes(opening.value);
  };
  const auto pays = [&](const Test& test) {
    return test.var == counter && std::cmp_greater_equal(std::countr_zero(test.allowed), spent);
  };
  const auto is_one_key = [&](const Test& test) {
    return test.var == counter && allowed_by(test) == allowed_by(Test::at_least(counter, 1));
  };
  const bool is_bought = effect.assigns[i].change == Change::add &&
                         effect.assigns[i].value + 1 == task_.variables[counter.index()].values &&
                         opening.change == Change::set && opening.value == best(opening.var) &&
                         opened == 1 && task_.variables[opening.var.index()].values == 2 &&
                         ranges::any_of(edge.guard, is_shut) && ranges::any_of(edge.guard, pays) &&
                         ranges::all_of(effect.guard, is_one_key);
  return is_bought ? opening.var : VarId();
}

Hubs::Counter HubVariables::counter(VarId var) const {
  Hubs::Counter counter{var};
  for (std::size_t v = 0; v < uses_.size(); ++v) {
    if (uses_[v].counter == var) (uses_[v].is_key ? counter.keys : counter.doors).emplace_back(v);
  }
  return counter;
}

bool HubVariables::is_upward(const Test& test) const {
  const std::uint64_t allowed = allowed_by(test);
  if (allowed == 0) return true;
  if (fetched(test.var) != Fetched::counter) return test.passes(best(test.var));
  return allowed ==
         allowed_by(Test::at_least(test.var, static_cast<unsigned>(std::countr_zero(allowed))));
}

bool HubVariables::keeps_best(const Edge& edge, VarId var) const {
  return fetched(var) == Fetched::flag || !losses_.contains({parts_.of[edge.from], var});
}

bool HubVariables::lasts(const Edge& edge, const Test& test) const {
  return !changes_.contains({parts_.of[edge.from], test.var}) ||
         (keeps_best(edge, test.var) && is_upward(test));
}

bool HubVariables::is_choice(const Edge& edge) const {
  return ranges::any_of(edge.effects, [&](const ConditionalEffect& effect) {
    return ranges::any_of(effect.assigns,
                          [&](const Assign& assign) { return fetched(assign.var) == Fetched::no; });
  });
}

bool HubVariables::keep_what_resists(const Edge& edge) {
  bool is_news = false;
  if (is_choice(edge) || !is_inner(edge)) {
    for (const Test& test : edge.guard) is_news |= !is_upward(test) && keep(test.var);
    for (const ConditionalEffect& effect : edge.effects) {
      const auto is_spent = [&](VarId var) {
        return fetched(var) == Fetched::counter && door_bought(edge, effect, var);
      };
      for (const Test& test : effect.guard) is_news |= !is_spent(test.var) && keep(test.var);
      for (const Assign& assign : effect.assigns)
        is_news |= !is_spent(assign.var) && keep(assign.var);
    }
    return is_news;
  }
  const bool is_pickup = edge.from == edge.to && edge.effects.size() == 1;
  for (const Test& test : edge.guard) {
    if (!is_pickup || !is_not_yet(test, edge.effects[0]))
      is_news |= !is_upward(test) && keep(test.var);
  }
  for (const ConditionalEffect& effect : edge.effects) {
    for (const Test& test : effect.guard) {
      if (!is_not_yet(test, effect)) is_news |= !is_upward(test) && keep(test.var);
    }
    if (ranges::all_of(gain_guard(edge, effect),
                       [&](const Test& test) { return lasts(edge, test); }))
      continue;
    for (const Assign& assign : effect.assigns) is_news |= keep(assign.var);
  }
  return is_news;
}

std::vector<Test> HubVariables::gain_guard(const Edge& edge,
                                           const ConditionalEffect& effect) const {
  const auto is_idle = [&](const Test& test) { return is_not_yet(test, effect); };
  std::vector<Test> guard = effect.guard;
  std::erase_if(guard, is_idle);
  guard.insert(guard.end(), edge.guard.begin(), edge.guard.end());
  if (edge.from == edge.to && edge.effects.size() == 1) std::erase_if(guard, is_idle);
  return guard;
}

std::optional<std::vector<Test>> HubVariables::move_guard(const Edge& edge) const {
  std::vector<Test> guard = edge.guard;
  for (const ConditionalEffect& effect : edge.effects) {
    if (!is_choice(edge)) break;
    const auto once =
        ranges::find_if(effect.guard, [&](const Test& test) { return is_not_yet(test, effect); });
    if (once != effect.guard.end()) {
      guard.push_back(Test::is(once->var, best(once->var)));
      continue;
    }
    for (const Assign& assign : effect.assigns) {
      if (assign.change != Change::set) return {};
      guard.push_back(Test::is(assign.var, assign.value));
    }
  }
  if (!ranges::all_of(guard, [&](const Test& test) { return lasts(edge, test); })) return {};
  return guard;
}

bool HubVariables::surely_happens(const Edge& edge, std::size_t index) const {
  const ConditionalEffect& effect = edge.effects[index];
  const auto is_bought = [&](const Assign& assign) {
    return fetched(assign.var) == Fetched::counter && door_bought(edge, effect, assign.var);
  };
  const auto is_implied = [&](const Test& test) {
    return index == 0 && ranges::any_of(edge.guard, [&](const Test& known) {
             return known.var == test.var && (allowed_by(known) & ~test.allowed) == 0;
           });
  };
  return ranges::all_of(effect.guard, is_implied) || ranges::any_of(effect.assigns, is_bought);
}

std::vector<VarId> HubVariables::best_after(const Edge& edge) const {
  std::vector<VarId> found;
  for (const Test& test : edge.guard) {
    if (allowed_by(test) == std::uint64_t{1} << best(test.var)) found.push_back(test.var);
  }
  for (std::size_t i = 0; i < edge.effects.size(); ++i) {
    const ConditionalEffect& effect = edge.effects[i];
    if (effect.guard.size() == 1 && is_not_yet(effect.guard[0], effect))
      found.push_back(effect.guard[0].var);
    for (const Assign& assign : effect.assigns) {
      if (assign.change == Change::set && surely_happens(edge, i)) found.push_back(assign.var);
    }
  }
  std::erase_if(found, [&](VarId var) { return !keeps_best(edge, var); });
  return found;
}

}  // namespace wend::solver
