#include "check/planning/state_sets.hpp"

#include <set>

#include "support/levels.hpp"

// Decision diagrams, against lists of states.
namespace wend::test {
namespace {

using solver::StateSets;
using States = std::set<std::vector<std::uint8_t>>;

StateSets::Set set_of(StateSets& sets, const States& states) {
  StateSets::Set set = StateSets::none;
  for (const std::vector<std::uint8_t>& state : states) {
    std::vector<wend::Test> tests;
    tests.reserve(state.size());
    for (std::size_t v = 0; v < state.size(); ++v)
      tests.push_back(wend::Test::is(VarId(v), state[v]));
    set = sets.unite(set, sets.where(tests));
  }
  return set;
}

solver::Edge random_edge(Dice& dice, const solver::Task& task) {
  const auto any_var = [&] { return VarId(dice.below(static_cast<int>(task.variables.size()))); };
  const auto test = [&](VarId var) {
    return wend::Test{var, static_cast<std::uint64_t>(dice.between(1, 6))};
  };
  solver::Edge edge;
  while (dice.percent(40)) edge.guard.push_back(test(any_var()));
  while (dice.percent(65)) {
    solver::ConditionalEffect& effect = edge.effects.emplace_back();
    while (effect.assigns.empty() || dice.percent(20)) {
      const VarId var = any_var();
      effect.assigns.push_back(
          {var, static_cast<std::uint8_t>(dice.below(task.variables[var.index()].values)),
           static_cast<Change>(dice.below(4))});
    }
    if (dice.percent(40))
      effect.guard.push_back(test(dice.percent(80) ? effect.assigns[0].var : any_var()));
  }
  return edge;
}

TEST(StateSets, ImagesEqualThoseOfEachStateInAnyOrderOfTheVariables) {
  int fused = 0;
  int reordered = 0;
  for_all_seeds(300, [&](Dice& dice, int /*size*/) {
    // Each variable of the second half mostly copies one of the first, so the order is a poor one.
    const int half = dice.between(2, 4);
    solver::Task task;
    for (int v = 0; v < 2 * half; ++v) {
      task.variables.push_back({VarId(v), v < half ? static_cast<std::uint8_t>(dice.between(2, 3))
                                                   : task.variables[v - half].values});
    }
    std::array<States, 2> states;
    for (int i = 0; i < 60; ++i) {
      std::vector<std::uint8_t> state(task.variables.size());
      for (int v = 0; v < 2 * half; ++v) {
        state[v] = v >= half && i % 6 != 0
                       ? state[v - half]
                       : static_cast<std::uint8_t>(dice.below(task.variables[v].values));
      }
      states[i % 6 != 0 ? 0 : 1].insert(state);
    }
    const solver::Edge edge = random_edge(dice, task);
    States after = states[1];
    for (std::vector<std::uint8_t> state : states[0]) {
      if (task.take(edge, state)) after.insert(state);
    }

    StateSets sets(task.variables, 100'000'000);
    const std::optional<StateSets::Transition> transition = sets.transition_for(edge);
    std::array tables = {std::vector{set_of(sets, states[0]), set_of(sets, states[1])}};
    reordered += sets.reorder(tables, tables[0][0], 100'000) ? 1 : 0;
    const StateSets::Set source = tables[0][0];
    const StateSets::Set base = tables[0][1];
    ASSERT_EQ(source, set_of(sets, states[0]));
    ASSERT_EQ(base, set_of(sets, states[1]));
    for (const std::vector<std::uint8_t>& state : after)
      ASSERT_EQ(sets.holds(source, state), states[0].contains(state));
    ASSERT_TRUE(states[0].contains(sets.cheapest_member(source)));
    ASSERT_EQ(sets.unite(base, sets.image(source, edge, edge.effects.size())), set_of(sets, after));
    if (!transition) return;
    ++fused;
    ASSERT_EQ(sets.unite_image(base, source, *transition), set_of(sets, after));
  });
  EXPECT_GT(fused, 100);
  EXPECT_GT(reordered, 50);
}

}  // namespace
}  // namespace wend::test
