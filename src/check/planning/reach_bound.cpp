#include "check/planning/reach_bound.hpp"

#include <algorithm>
#include <deque>
#include <utility>

#include "base/ranges.hpp"

namespace wend::solver {

ReachBound::ReachBound(const Task& task, const Monotone& monotone, std::uint64_t budget)
    : task_(task),
      monotone_(monotone),
      sets_(task.variables, budget),
      tables_(first_since + task.variables.size()) {
  tables_[bounds].assign(task.regions(), StateSets::none);
  if (sets_.spent()) return;
  std::vector<Test> constants;
  for (std::size_t v = 0; v < task.variables.size(); ++v) {
    const VarId var(v);
    if (monotone.is(var, Monotone::Kind::constant))
      constants.push_back(Test::is(var, task.variables[v].initial));
    tables_[earned].push_back(monotone.is(var, Monotone::Kind::door) ? StateSets::all
                                                                     : StateSets::none);
  }
  tables_[bounds][task.start] = sets_.where(constants);
  for (bool is_news = true; is_news && !sets_.spent();) {
    is_news = spread(bounds);
    for (const Edge& edge : task.edges) is_news |= note_what_is_earned(edge);
  }
  for (const Hubs::Counter& counter : monotone.counters) assume(balanced(counter));
}

std::size_t ReachBound::add_table(std::size_t size) {
  tables_.emplace_back(size, StateSets::none);
  return tables_.size() - 1;
}

void ReachBound::tidy() {
  if (sets_.needs_collection()) sets_.collect_garbage(tables_);
}

ReachBound::Set ReachBound::whatever(Set set, VarId var) {
  return sets_.preimage(sets_.image(set, Assign{var}), Assign{var});
}

ReachBound::Set ReachBound::holding(Set set, std::span<const VarId> variables) {
  for (const VarId var : variables) {
    const Set held = sets_.intersect(where(monotone_.at_best(var)), tables_[earned][var.index()]);
    set = sets_.intersect(set, held);
  }
  return set;
}

ReachBound::Set ReachBound::passing(Set set, std::span<const Test> guard) {
  for (const Test& test : guard) {
    if (monotone_.is(test.var, Monotone::Kind::counter) ||
        test.passes(task_.variables[test.var.index()].initial))
      continue;
    set = holding(sets_.intersect(set, where(test)), {&test.var, 1});
  }
  return set;
}

// A state that has gained something is in the set already. One that has shut a door may not be.
ReachBound::Set ReachBound::after(std::uint32_t e, Set set) {
  const Edge& edge = task_.edges[e];
  set = holding(passing(set, edge.guard), monotone_.held_after[e]);
  for (const ConditionalEffect& effect : edge.effects) {
    for (const Assign& assign : effect.assigns) {
      if (monotone_.is(assign.var, Monotone::Kind::toggle) && assign.change == Change::add)
        set = whatever(set, assign.var);
    }
  }
  return set;
}

// Toggles are left out, since the player may have shut them since. So are the guards of later
// effects, which an earlier one may have made true.
bool ReachBound::note_what_is_earned(const Edge& edge) {
  if (!edge.changes_something()) return false;
  tidy();
  Set before = passing(at(edge.from), edge.guard);
  if (edge.effects.size() == 1) before = passing(before, edge.effects[0].guard);
  for (std::size_t v = 0; v < task_.variables.size(); ++v) {
    if (monotone_.is(VarId(v), Monotone::Kind::toggle)) before = whatever(before, VarId(v));
  }
  bool is_news = false;
  for (const ConditionalEffect& effect : edge.effects) {
    for (const Assign& assign : effect.assigns) {
      Set& known = tables_[earned][assign.var.index()];
      const Set grown = sets_.unite(known, before);
      is_news |= std::exchange(known, grown) != grown;
    }
  }
  return is_news;
}

bool ReachBound::spread(std::size_t table) {
  std::deque<std::uint32_t> grown;
  std::vector<bool> is_listed(task_.regions());
  for (std::uint32_t region = 0; region < task_.regions(); ++region) {
    is_listed[region] = tables_[table][region] != StateSets::none;
    if (is_listed[region]) grown.push_back(region);
  }
  bool grew = false;
  for (; !grown.empty() && !sets_.spent(); grown.pop_front()) {
    is_listed[grown.front()] = false;
    for (const std::uint32_t e : task_.out[grown.front()]) {
      tidy();
      sets_.charge(1);
      const std::uint32_t to = task_.edges[e].to;
      const Set set = sets_.unite(tables_[table][to], after(e, tables_[table][grown.front()]));
      if (std::exchange(tables_[table][to], set) == set) continue;
      grew = true;
      if (!is_listed[to]) grown.push_back(to);
      is_listed[to] = true;
    }
  }
  return grew;
}

ReachBound::Set ReachBound::since(VarId var, std::uint32_t region) {
  std::vector<Set>& table = tables_[first_since + var.index()];
  if (!table.empty()) return table[region];
  table.assign(task_.regions(), StateSets::none);
  for (std::uint32_t e = 0; e < task_.edges.size(); ++e) {
    const Edge& edge = task_.edges[e];
    if (edge.assigns(var)) table[edge.to] = sets_.unite(table[edge.to], after(e, at(edge.from)));
  }
  spread(first_since + var.index());
  return table[region];
}

ReachBound::Set ReachBound::balanced(const Hubs::Counter& counter) {
  const std::uint8_t values = task_.variables[counter.var.index()].values;
  Set set = where(Test::is(counter.var, 0));
  const auto count = [&](VarId var, std::uint8_t step) {
    const Set held = where(monotone_.at_best(var));
    const Set counted = sets_.image(sets_.intersect(set, held), {counter.var, step, Change::add});
    set = sets_.unite(counted, sets_.subtract(set, held));
  };
  for (const VarId key : counter.keys) count(key, 1);
  for (const VarId door : counter.doors) {
    const Set unpaid =
        sets_.intersect(where(monotone_.at_best(door)), where(Test::is(counter.var, 0)));
    set = sets_.subtract(set, unpaid);
    count(door, static_cast<std::uint8_t>(values - 1));
  }
  return set;
}

std::vector<bool> ReachBound::got_on_the_way(std::uint32_t region, Values member) const {
  std::vector<bool> got(member.size());
  std::vector<bool> seen(task_.regions());
  seen[region] = true;
  const auto is_held = [&](VarId var) {
    return member[var.index()] == monotone_.best[var.index()];
  };
  for (std::vector<std::uint32_t> open = {region}; !open.empty();) {
    const std::uint32_t here = open.back();
    open.pop_back();
    for (const std::uint32_t e : task_.in[here]) {
      const Edge& edge = task_.edges[e];
      if (!ranges::all_of(monotone_.held_after[e], is_held)) continue;
      for (const ConditionalEffect& effect : edge.effects) {
        for (const Assign& assign : effect.assigns) got[assign.var.index()] = true;
      }
      if (!seen[edge.from]) open.push_back(edge.from);
      seen[edge.from] = true;
    }
  }
  return got;
}

bool ReachBound::rule_out(std::uint32_t region, Values member) {
  Set& left = tables_[in_hand][0];
  const auto keep = [&](Set concerned, Set possible) {
    if (sets_.holds(possible, member)) return false;
    left = sets_.unite_intersection(sets_.subtract(left, concerned), left, possible);
    return true;
  };
  for (const Set invariant : tables_[invariants]) {
    if (keep(StateSets::all, invariant)) return true;
  }
  // A table of `since` is dear, so none is made for a variable that the member is seen to pass.
  const std::vector<bool> is_got = got_on_the_way(region, member);
  for (std::size_t v = 0; v < member.size(); ++v) {
    const VarId var(v);
    if (member[v] == task_.variables[v].initial || monotone_.is(var, Monotone::Kind::counter))
      continue;
    const bool is_plausible = is_got[v] && !monotone_.is(var, Monotone::Kind::door);
    const Set possible = is_plausible ? tables_[earned][v] : since(var, region);
    if (keep(where(monotone_.at_best(var)), possible)) return true;
  }
  return false;
}

ReachBound::Set ReachBound::narrowed(std::uint32_t region, Set set) {
  tables_[in_hand] = {set};
  const Set& left = tables_[in_hand][0];
  while (left != StateSets::none && !sets_.spent() && rule_out(region, sets_.cheapest_member(left)))
    tidy();
  return left;
}

}  // namespace wend::solver
