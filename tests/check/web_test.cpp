#include <map>
#include <set>

#include "base/text.hpp"
#include "support/levels.hpp"
#include <wend/level/state.hpp>

// The solver on bare webs, with what tile maps never make: variables of many values, actions that
// are forced under a guard, and legs that are not sure.
namespace wend::test {
namespace {

using Play = std::pair<NodeId, State>;

Web random_web(Dice& dice, int size) {
  Web web;
  const int nodes = 2 + size / 12;
  const int variables = 1 + dice.below(4);
  const auto thing = [&] {
    return web.add(Thing{cat("t", web.things().size()), cat("t", web.things().size())});
  };
  const auto node = [&] { return NodeId(dice.below(nodes)); };
  for (int i = 0; i < nodes; ++i) web.add(Node{.deadly = dice.percent(10)});
  for (int i = 0; i < variables; ++i) {
    const int values = dice.percent(60) ? 2 : dice.between(3, 4);
    web.add(Variable{"v", static_cast<std::uint8_t>(values),
                     static_cast<std::uint8_t>(dice.below(values))});
  }
  const auto guard = [&] {
    std::vector<wend::Test> tests;
    while (dice.percent(35))
      tests.push_back(
          {VarId(dice.below(variables)), static_cast<std::uint64_t>(dice.between(1, 14))});
    return tests;
  };
  const auto action = [&](NodeId at) {
    Action made{at, guard(), {}, thing()};
    while (made.effect.empty() || dice.percent(25)) {
      const VarId var(dice.below(variables));
      made.effect.push_back({var, static_cast<std::uint8_t>(dice.below(web[var].values)),
                             dice.percent(25) ? Change::add : Change::set});
    }
    return web.add(made);
  };
  for (int i = dice.below(nodes); i > 0; --i) action(node());
  for (int i = nodes + dice.below(2 * nodes); i > 0; --i) {
    Leg leg{
        .from = node(), .to = node(), .guard = guard(), .thing = thing(), .sure = dice.percent(92)};
    while (dice.percent(15)) leg.forces.push_back(action({}));
    web.add(leg);
  }
  web.set_start(NodeId(0));
  web.add(Place{PlaceKind::exit, thing(), {NodeId(nodes - 1)}});
  for (int i = 0; i < 2; ++i) web.add(Place{PlaceKind::item, thing(), {node()}});
  return web;
}

struct Turn {
  Play next;
  ThingId thing;
};

std::vector<Turn> turns_from(const Web& web, const Play& play, bool sure_only) {
  std::vector<Turn> turns;
  if (play.first.index() == web.nodes().size() - 1) return turns;
  for (const Leg& leg : web.legs()) {
    if (leg.from != play.first || !play.second.allows(leg.guard) || (sure_only && !leg.sure))
      continue;
    turns.push_back({{leg.to, play.second}, leg.thing});
    for (const ActionId action : leg.forces) turns.back().next.second.perform(web, action);
  }
  for (std::size_t a = 0; a < web.actions().size(); ++a) {
    Play next = play;
    if (web.actions()[a].at == play.first && next.second.perform(web, ActionId(a))) {
      turns.push_back({next, web.actions()[a].thing});
    }
  }
  return turns;
}

std::set<Play> plays_from(const Web& web, const Play& first, bool sure_only) {
  std::set<Play> seen = {first};
  for (std::vector<Play> open = {first}; !open.empty();) {
    const Play play = open.back();
    open.pop_back();
    for (const Turn& turn : turns_from(web, play, sure_only)) {
      if (seen.insert(turn.next).second) open.push_back(turn.next);
    }
  }
  return seen;
}

bool visits(const std::set<Play>& plays, NodeId node) {
  return std::any_of(plays.begin(), plays.end(),
                     [&](const Play& play) { return play.first == node; });
}

Play replay(const Web& web, const Plan& plan) {
  Play play{web.start(), State(web)};
  for (const Step step : plan.steps) {
    if (step.action) {
      EXPECT_TRUE(web[step.action].at == play.first && play.second.perform(web, step.action));
      continue;
    }
    const Leg& leg = web[step.leg];
    EXPECT_TRUE(leg.sure && leg.from == play.first && play.second.allows(leg.guard));
    for (const ActionId action : leg.forces) play.second.perform(web, action);
    play.first = leg.to;
  }
  return play;
}

TEST(Solver, EqualsASearchOfAllStatesOnAnyWeb) {
  std::map<std::string, int> seen;
  for_all_seeds(4000, [&](Dice& dice, int size) {
    const Web web = random_web(dice, size);
    const NodeId exit(web.nodes().size() - 1);
    const Play first{web.start(), State(web)};
    const std::set<Play> certain = plays_from(web, first, true);
    const std::set<Play> possible = plays_from(web, first, false);
    std::map<Play, bool> wins;
    for (const Play& play : possible) wins[play] = visits(plays_from(web, play, false), exit);
    std::set<std::string> expected;
    for (const Play& play : certain) {
      for (const Turn& turn : turns_from(web, play, true)) {
        if (wins[play] && !wins[turn.next]) expected.insert("stuck " + web[turn.thing].subject);
      }
    }
    for (const Place& place : web.places()) {
      if (!visits(possible, place.nodes[0])) expected.insert("lost " + web[place.thing].subject);
    }

    const Report report = check(web);
    const Verdict verdict = visits(certain, exit) ? Verdict::completable
                            : wins[first]         ? Verdict::unknown
                                                  : Verdict::not_completable;
    ASSERT_EQ(report.verdict, verdict);
    ASSERT_EQ(report.softlock_search, SoftlockSearch::complete);
    ASSERT_TRUE(verdict != Verdict::completable || replay(web, report.plan).first == exit);
    std::set<std::string> reported;
    for (const Finding& finding : report.findings) {
      const bool stuck = finding.rule == "softlock" || finding.rule == "death-trap";
      reported.insert((stuck ? "stuck " : "lost ") + finding.about.subject);
      ASSERT_TRUE(!stuck || !wins.at(replay(web, finding.witness)));
      ++seen[finding.rule];
    }
    ASSERT_EQ(reported, expected);
    seen["unknown"] += verdict == Verdict::unknown ? 1 : 0;

    // With too little budget it may say less, but nothing that is false.
    const Report hurried = check(web, {static_cast<std::uint64_t>(dice.below(300))});
    ASSERT_TRUE(hurried.verdict == verdict || hurried.verdict == Verdict::unknown);
    for (const Finding& finding : hurried.findings) {
      ASSERT_TRUE(expected.contains((finding.witness.steps.empty() ? "lost " : "stuck ") +
                                    finding.about.subject));
    }
    ASSERT_TRUE(hurried.softlock_search == SoftlockSearch::cut_short ||
                hurried.findings.size() == report.findings.size());
    seen["cut short"] += hurried.softlock_search == SoftlockSearch::cut_short ? 1 : 0;
  });
  for (const char* kind :
       {"softlock", "death-trap", "exit-unreachable", "item-unreachable", "unknown", "cut short"}) {
    EXPECT_GT(seen[kind], 30) << kind;
  }
}

TEST(Solver, ListsWhatAPlanAssumesAndNamesAStepThatIsNotSure) {
  for (const bool sure : {true, false}) {
    Web web;
    const NodeId arena = web.add(Node{});
    const NodeId out = web.add(Node{});
    const VarId dead = web.add(Variable{"boss dead"});
    web.set_start(arena);
    web.add(Action{
        arena, {}, {{dead}}, web.add(Thing{"boss", "the boss"}), "kill", "the boss is killed"});
    web.add(Leg{.from = arena,
                .to = out,
                .guard = {wend::Test::is(dead, 1)},
                .thing = web.add(Thing{"gap", "the long leap"}),
                .sure = sure});
    web.add(Place{PlaceKind::exit, web.add(Thing{"exit", "the exit"}), {out}});
    const Report report = check(web);
    if (sure) {
      EXPECT_THAT(report.assumes, ElementsAre("the boss is killed"));
    } else {
      EXPECT_THAT(report.reasons, ElementsAre(HasSubstr("may not work: the long leap")));
    }
  }
}

TEST(Solver, FindsTheOneKeyOfFortyThatCanBeLeftBehind) {
  Web web;
  const NodeId hall = web.add(Node{});
  web.set_start(hall);
  NodeId last = hall;
  for (int i = 0; i < 40; ++i) {
    const VarId key = web.add(Variable{});
    web.add(Action{hall, {}, {{key}}, web.add(Thing{"", cat("key ", i)}), "take"});
    if (i == 39) {
      const NodeId below = web.add(Node{});
      web.add(Leg{.from = std::exchange(last, below),
                  .to = below,
                  .thing = web.add(Thing{"drop", "the drop"}),
                  .how = Move::one_way});
    }
    const NodeId next = web.add(Node{});
    web.add(Leg{.from = last, .to = next, .guard = {wend::Test::is(key, 1)}});
    web.add(Leg{.from = next, .to = last, .guard = {wend::Test::is(key, 1)}});
    last = next;
  }
  web.add(Place{PlaceKind::exit, web.add(Thing{"exit", "the exit"}), {last}});
  const Report report = check(web);
  EXPECT_EQ(report.verdict, Verdict::completable);
  EXPECT_EQ(replay(web, report.plan).first, last);
  ASSERT_THAT(report.findings, SizeIs(1));
  EXPECT_THAT(events_of(report.findings[0].witness),
              AllOf(SizeIs(40), Not(Contains("take key 39"))));
  // The eager search still finds the plan when the sets of states are out of budget.
  const Report hurried = check(web, {60'000});
  EXPECT_EQ(hurried.verdict, Verdict::completable);
}

}  // namespace
}  // namespace wend::test
