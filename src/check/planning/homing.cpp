#include "check/planning/homing.hpp"

#include <algorithm>
#include <map>
#include <string>
#include <utility>

#include "base/ranges.hpp"
#include "search/worklist.hpp"

namespace wend::solver {
namespace {

constexpr std::size_t most_spendings = 20'000;

// Play may begin with steps that cannot be taken back, and that leave no choice.
std::uint32_t home_of(const Task& task, const std::vector<bool>& exits) {
  std::uint32_t home = task.start;
  for (std::uint32_t steps = 0; steps < task.regions(); ++steps) {
    if (exits[home] || task.out[home].size() != 1) break;
    const Edge& edge = task.edges[task.out[home][0]];
    if (!edge.guard.empty() || edge.changes_something()) break;
    home = edge.to;
  }
  return home;
}

bool shuts_a_door(const Monotone& monotone, const Edge& edge, Values after) {
  return ranges::any_of(edge.effects, [&](const ConditionalEffect& effect) {
    return ranges::any_of(effect.assigns, [&](const Assign& assign) {
      return monotone.is(assign.var, Monotone::Kind::toggle) && assign.change == Change::add &&
             after[assign.var.index()] == 0;
    });
  });
}

}  // namespace

Homing::Homing(const Task& task, const Monotone& monotone, const std::vector<bool>& exits,
               std::uint64_t budget)
    : task_(task),
      monotone_(monotone),
      home_(home_of(task, exits)),
      bound_(task, monotone, budget),
      homeward_(bound_.add_table(task.regions())),
      stranded_(bound_.add_table(task.regions())),
      winning_(bound_.add_table(task.regions())) {
  StateSets& sets = bound_.sets();
  if (sets.spent()) return;
  const std::vector<Spending> spendings = list_spendings();
  for (std::uint32_t region = 0; region < task.regions(); ++region)
    bound_.table(stranded_)[region] = bound_.at(region);
  bound_.table(homeward_)[home_] = bound_.at(home_);
  spread_back(homeward_, stranded_, false);
  for (std::uint32_t region = 0; region < task.regions(); ++region) {
    bound_.table(stranded_)[region] =
        sets.subtract(bound_.at(region), bound_.table(homeward_)[region]);
    if (exits[region]) bound_.table(winning_)[region] = bound_.at(region);
  }

  std::vector<Harvest> unproved;
  unproved.reserve(spendings.size());
  for (const Spending& spending : spendings) unproved.push_back(harvest(spending, false));
  for (Set won = StateSets::all; won != StateSets::none && !sets.spent();) {
    spread_back(winning_, stranded_, true);
    won = StateSets::none;
    std::erase_if(unproved, [&](const Harvest& each) {
      if (!wins(each, exits)) return false;
      won = sets.unite(won, with_doors_of(each.values));
      return true;
    });
    for (std::uint32_t region = 0; region < task.regions(); ++region) {
      Set& set = bound_.table(winning_)[region];
      set = sets.unite_intersection(set, bound_.table(homeward_)[region], won);
    }
  }
}

Homing::Harvest Homing::harvest(const Spending& spending, bool hopeful) {
  Harvest found{spending, {}};
  std::vector<std::uint8_t> next;
  for (bool is_news = true; is_news && !bound_.sets().spent();) {
    is_news = false;
    std::vector<bool> seen(task_.regions());
    seen[home_] = true;
    found.regions = {home_};
    bound_.sets().charge(task_.edges.size());
    for (std::size_t i = 0; i < found.regions.size(); ++i) {
      for (const std::uint32_t e : task_.out[found.regions[i]]) {
        const Edge& edge = task_.edges[e];
        if (monotone_.spends[e] || !holds(edge.guard, found.values)) continue;
        if (edge.changes_something()) {
          next = found.values;
          task_.take(edge, next);
          if (shuts_a_door(monotone_, edge, next)) continue;
          if (next != found.values) {
            if (!hopeful && !bound_.sets().holds(bound_.table(homeward_)[edge.to], next)) continue;
            found.values = next;
            is_news = true;
          }
        }
        if (!seen[edge.to]) found.regions.push_back(edge.to);
        seen[edge.to] = true;
      }
    }
  }
  return found;
}

Homing::Set Homing::with_doors_of(Values values) {
  std::vector<Test> tests;
  for (std::size_t v = values.size(); v-- > 0;) {
    if (monotone_.is(VarId(v), Monotone::Kind::door))
      tests.push_back(Test::is(VarId(v), values[v]));
  }
  return bound_.sets().where(tests);
}

// The states that have taken enough of the harvest's keys to have paid for its doors and this edge.
Homing::Set Homing::with_keys_to_pay(const Harvest& harvest, const Edge& edge) {
  StateSets& sets = bound_.sets();
  const auto is_held = [&](VarId var) {
    return harvest.values[var.index()] == monotone_.best[var.index()];
  };
  Set all_paid = StateSets::all;
  for (const Hubs::Counter& counter : monotone_.counters) {
    if (!ranges::contains(edge.guard, counter.var, &Test::var)) continue;
    const auto price = std::count_if(counter.doors.begin(), counter.doors.end(), is_held) + 1;
    std::vector<Set> at_least(price + 1, StateSets::none);
    at_least[0] = StateSets::all;
    for (auto key = counter.keys.rbegin(); key != counter.keys.rend(); ++key) {
      const Test taken = monotone_.at_best(*key);
      for (auto sum = price; sum > 0 && is_held(*key); --sum)
        at_least[sum] =
            sets.unite_intersection(at_least[sum], at_least[sum - 1], sets.where({&taken, 1}));
    }
    all_paid = sets.intersect(all_paid, at_least[price]);
  }
  return all_paid;
}

std::vector<Homing::Spending> Homing::list_spendings() {
  StateSets& sets = bound_.sets();
  // Its first entry gathers the invariant. The others say, for each spending, which keys it takes.
  const std::size_t table = bound_.add_table(2);
  bound_.table(table)[1] = StateSets::all;
  std::vector<Spending> spendings = {task_.initial_values()};
  std::map<std::string, std::size_t> numbers;
  // Those with fewer doors come first, so each has heard from all that lead to it.
  for (std::size_t i = 0; i < spendings.size() && !sets.spent(); ++i) {
    bound_.tidy();
    const Harvest most = harvest(spendings[i], true);
    std::vector<Set>& keys = bound_.table(table);
    keys[0] = sets.unite_intersection(keys[0], with_doors_of(spendings[i]), keys[i + 1]);
    for (const std::uint32_t region : most.regions) {
      for (const std::uint32_t e : task_.out[region]) {
        const Edge& edge = task_.edges[e];
        if (!monotone_.spends[e] || !holds(edge.guard, most.values)) continue;
        std::vector<std::uint8_t> paid = most.values;
        task_.take(edge, paid);
        Spending next = spendings[i];
        for (const Hubs::Counter& counter : monotone_.counters) {
          for (const VarId door : counter.doors) next[door.index()] = paid[door.index()];
          const std::size_t v = counter.var.index();
          const unsigned values = task_.variables[v].values;
          next[v] =
              static_cast<std::uint8_t>((next[v] + values + paid[v] - most.values[v]) % values);
        }
        const auto [entry, is_new] =
            numbers.try_emplace({next.begin(), next.end()}, spendings.size());
        if (is_new) {
          spendings.push_back(std::move(next));
          keys.push_back(StateSets::none);
        }
        Set& known = keys[entry->second + 1];
        known = sets.unite_intersection(known, keys[i + 1], with_keys_to_pay(most, edge));
      }
    }
    if (spendings.size() > most_spendings) sets.charge(sets.steps_left() + 1);
  }
  bound_.assume(bound_.table(table)[0]);
  bound_.table(table).clear();
  return spendings;
}

void Homing::spread_back(std::size_t table, std::size_t within, bool may_spend) {
  StateSets& sets = bound_.sets();
  std::vector<Set>& leading = bound_.table(table);
  search::Worklist grown(task_.regions());
  for (std::uint32_t region = 0; region < task_.regions(); ++region) {
    if (leading[region] != StateSets::none) grown.add(region);
  }
  while (!grown.empty() && !sets.spent()) {
    for (const std::uint32_t e : task_.in[grown.take()]) {
      const Edge& edge = task_.edges[e];
      if ((monotone_.spends[e] && !may_spend) || bound_.table(within)[edge.from] == StateSets::none)
        continue;
      bound_.tidy();
      sets.charge(1);
      const Set set =
          sets.unite_intersection(leading[edge.from], sets.preimage(leading[edge.to], edge),
                                  bound_.table(within)[edge.from]);
      if (std::exchange(leading[edge.from], set) != set) grown.add(edge.from);
    }
  }
}

bool Homing::wins(const Harvest& harvest, const std::vector<bool>& exits) {
  bound_.sets().charge(task_.edges.size());
  std::vector<std::uint8_t> next;
  return ranges::any_of(harvest.regions, [&](std::uint32_t region) {
    return exits[region] || ranges::any_of(task_.out[region], [&](std::uint32_t e) {
             const Edge& edge = task_.edges[e];
             if (!edge.changes_something()) return false;
             next = harvest.values;
             return task_.take(edge, next) && bound_.sets().holds(winning(edge.to), next);
           });
  });
}

Homing::Set Homing::losing(std::uint32_t region) {
  return bound_.sets().subtract(bound_.at(region), winning(region));
}

Homing::Set Homing::fatal_states(std::uint32_t e) {
  const Edge& edge = task_.edges[e];
  return bound_.sets().intersect(winning(edge.from), bound_.sets().preimage(losing(edge.to), edge));
}

}  // namespace wend::solver
