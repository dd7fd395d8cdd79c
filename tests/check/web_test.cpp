#include <map>
#include <set>

#include "base/text.hpp"
#include "check/monotone_softlocks.hpp"
#include "check/planning/hubs.hpp"
#include "check/random_webs.hpp"
#include "check/softlocks.hpp"
#include "support/levels.hpp"
#include <wend/level/web.hpp>

// The solver on bare webs, with what tile maps never make: variables of many values, actions that
// are forced under a guard or taken on trust, and legs that are not sure.
namespace wend::test {
namespace {

using Play = std::pair<NodeId, State>;

struct Turn {
  Play next;
  ThingId thing;
};

std::vector<Turn> turns_from(const Web& web, const Play& play, bool sure_only) {
  std::vector<Turn> turns;
  const Place& last = web.places().front();
  if (last.kind == PlaceKind::exit && play.first == last.nodes[0]) return turns;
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

/// What a search of all states says of a web.
struct Truth {
  explicit Truth(const Web& of) : web(of) {
    const Play first{web.start(), State(web)};
    const std::set<Play> certain = plays_from(web, first, true);
    const std::set<Play> possible = plays_from(web, first, false);
    for (const Place& place : web.places()) {
      if (!visits(possible, place.nodes[0])) findings.insert("lost " + web[place.thing].subject);
      if (place.kind == PlaceKind::item && exit) continue;
      if (place.kind == PlaceKind::exit) exit = place.nodes[0];
      if (!visits(possible, place.nodes[0])) verdict = Verdict::not_completable;
      if (!visits(certain, place.nodes[0]) && verdict == Verdict::completable)
        verdict = Verdict::unknown;
    }
    if (!exit) return;
    for (const Play& play : possible) wins[play] = visits(plays_from(web, play, false), exit);
    for (const Play& play : certain) {
      for (const Turn& turn : turns_from(web, play, true)) {
        if (wins[play] && !wins[turn.next]) findings.insert("stuck " + web[turn.thing].subject);
      }
    }
  }

  /// A report may say less than the truth, if it owns up to that, but nothing else.
  void hold_against(const Report& report) const {
    ASSERT_TRUE(report.verdict == verdict || report.verdict == Verdict::unknown);
    if (report.verdict != verdict) {
      ASSERT_THAT(report.reasons, ElementsAre(HasSubstr("budget ran out")));
    }
    if (report.verdict == Verdict::completable && exit) {
      ASSERT_EQ(replay(web, report.plan).first, exit);
    }
    std::set<std::string> reported;
    bool any_stuck = false;
    for (const Finding& finding : report.findings) {
      const bool stuck = finding.rule == "softlock" || finding.rule == "death-trap";
      if (stuck && !exit) {
        ASSERT_FALSE(visits(plays_from(web, replay(web, finding.witness), false), web.start()));
        continue;
      }
      reported.insert((stuck ? "stuck " : "lost ") + finding.about.subject);
      ASSERT_TRUE(!stuck || !wins.at(replay(web, finding.witness)));
      any_stuck = any_stuck || stuck;
    }
    ASSERT_TRUE(std::includes(findings.begin(), findings.end(), reported.begin(), reported.end()));
    if (report.softlock_search != SoftlockSearch::complete) return;
    ASSERT_EQ(reported, findings);
    ASSERT_TRUE(report.trapped == 0 || any_stuck || !exit || verdict == Verdict::not_completable);
  }

  const Web& web;
  NodeId exit;
  Verdict verdict = Verdict::completable;
  std::map<Play, bool> wins;
  std::set<std::string> findings;
};

TEST(Solver, EqualsASearchOfAllStatesOnAnyWeb) {
  std::map<std::string, int> seen;
  for_all_seeds(4000, [&](Dice& dice, int size) {
    const Web web = random_web(dice, size);
    const Truth truth(web);
    const Report report = check(web);
    ASSERT_EQ(report.verdict, truth.verdict);
    ASSERT_EQ(report.softlock_search, SoftlockSearch::complete);
    truth.hold_against(report);
    for (const Finding& finding : report.findings) {
      ++seen[finding.rule];
      seen["assuming"] += finding.message.find("assuming") != std::string::npos ? 1 : 0;
    }
    seen["unknown"] += report.verdict == Verdict::unknown ? 1 : 0;
  });
  for (const char* kind :
       {"softlock", "death-trap", "exit-unreachable", "item-unreachable", "unknown", "assuming"})
    EXPECT_GT(seen[kind], 30) << kind;
}

// On a small budget the shortest path is given up, and plans are made by fetching within hubs.
TEST(Solver, EqualsASearchOfAllStatesWhereAPlayerCanGoBack) {
  std::map<std::string, int> seen;
  for_all_seeds(1500, [&](Dice& dice, int size) {
    const Web web = RandomDungeon(dice, size).web;
    const Truth truth(web);
    const Report report = check(web);
    ASSERT_EQ(report.verdict, truth.verdict);
    ASSERT_EQ(report.softlock_search, SoftlockSearch::complete);
    ASSERT_NO_FATAL_FAILURE(truth.hold_against(report));
    for (std::uint64_t budget = 60; budget < 3000; budget *= 2)
      ASSERT_NO_FATAL_FAILURE(truth.hold_against(check(web, {budget}))) << "budget " << budget;
    const std::optional<solver::Hubs> hubs = solver::find_hubs(solver::Task(web));
    ++seen[!hubs ? "no hub" : hubs->counters.empty() ? "hub" : "hub with keys to spend"];
    if (hubs && !hubs->counters.empty() && !report.findings.empty())
      ++seen[report.findings[0].rule];
  });
  for (const char* kind :
       {"no hub", "hub", "hub with keys to spend", "softlock", "exit-unreachable"})
    EXPECT_GT(seen[kind], 30) << kind;
}

TEST(Solver, FindsEverySoftlockAmongLedgesFromABoundAlone) {
  std::map<std::string, int> seen;
  for_all_seeds(4000, [&](Dice& dice, int size) {
    const Web web = RandomDungeon(dice, size, 1 + dice.below(4)).web;
    const solver::Task task(web);
    const std::optional<solver::Monotone> monotone = solver::Monotone::of(task);
    if (!monotone) return;
    const Truth truth(web);
    solver::MonotoneSoftlocks traps(task, *monotone, task.regions_of({&truth.exit, 1}), 1U << 30);
    std::set<std::string> found;
    for (std::uint32_t e = 0; e < task.edges.size(); ++e) {
      if (traps.lost_by(e)) found.insert("stuck " + solver::culprit_of(web, task.edges[e]).subject);
    }
    std::set<std::string> stuck = truth.findings;
    std::erase_if(stuck, [](const std::string& finding) { return finding.starts_with("lost"); });
    ASSERT_THAT(found, testing::IsSubsetOf(stuck));
    for (std::size_t node = 0; node < web.nodes().size(); ++node) {
      std::set<bool> ends;
      for (const auto& [play, wins] : truth.wins) {
        if (play.first == NodeId(node)) ends.insert(wins);
      }
      const Fate fate = traps.fate_of(task.region_of[node]);
      ASSERT_TRUE(!traps.is_complete() || (fate == Fate::unreached) == ends.empty());
      ASSERT_TRUE(fate < Fate::risky || ends.contains(false));
      ASSERT_TRUE(fate != Fate::trapped || !ends.contains(true));
    }
    ++seen[traps.is_complete() ? "complete" : "incomplete"];
    if (!traps.is_complete()) return;
    ASSERT_EQ(found, stuck);
    if (!found.empty()) ++seen[monotone->counters.empty() ? "stuck" : "stuck with keys to spend"];
  });
  for (const char* kind : {"stuck", "stuck with keys to spend"}) EXPECT_GT(seen[kind], 30) << kind;
  EXPECT_LT(seen["incomplete"] * 20, seen["complete"]);
}

TEST(Solver, SaysNothingFalseOnAnyBudget) {
  std::map<std::string, int> seen;
  for_all_seeds(300, [&](Dice& dice, int size) {
    const Web web = random_web(dice, size, dice.percent(75));
    const Truth truth(web);
    // Up from 1, and on for a while after the budget first suffices.
    int sufficed = 0;
    for (std::uint64_t budget = 1; sufficed < 20; budget += 1 + budget / 400) {
      ASSERT_LT(budget, 1'000'000U);
      const Report report = check(web, {budget});
      ASSERT_NO_FATAL_FAILURE(truth.hold_against(report)) << "budget " << budget;
      const bool cut_short = report.softlock_search == SoftlockSearch::cut_short;
      sufficed += report.verdict == truth.verdict && !cut_short ? 1 : 0;
      seen["no verdict"] += report.verdict != truth.verdict ? 1 : 0;
      seen["plan in spite"] += cut_short && report.verdict == Verdict::completable ? 1 : 0;
      seen["finding in spite"] += cut_short && !report.findings.empty() ? 1 : 0;
    }
  });
  for (const char* kind : {"no verdict", "plan in spite", "finding in spite"})
    EXPECT_GT(seen[kind], 30) << kind;
}

// Each switch opens the next two doors. The last door may want the first switch unused.
TEST(Solver, SaysNothingFalseOfMoreVariablesThanItTakes) {
  for (const bool possible : {true, false}) {
    Web web;
    NodeId last = web.add(Node{});
    web.set_start(last);
    for (int i = 0; i < 1200; ++i) {
      const VarId open = web.add(Variable{});
      web.add(Action{last, {}, {{open}}, web.add(Thing{"", cat("switch ", i)}), "use"});
      const NodeId next = web.add(Node{});
      web.add(
          Leg{.from = std::exchange(last, next),
              .to = next,
              .guard = {wend::Test::is(open, 1), wend::Test::is(VarId(std::max(i - 1, 0)), 1)}});
    }
    const NodeId out = web.add(Node{});
    web.add(Leg{.from = last, .to = out, .guard = {wend::Test::is(VarId(0), possible ? 1 : 0)}});
    web.add(Place{PlaceKind::exit, web.add(Thing{"exit", "the exit"}), {out}});
    const Report report = check(web, {2'000'000});
    EXPECT_EQ(report.verdict, possible ? Verdict::completable : Verdict::unknown);
    EXPECT_EQ(report.softlock_search, SoftlockSearch::cut_short);
    EXPECT_THAT(report.findings, IsEmpty());
  }
}

TEST(Solver, FindsASoftlockBehindAKillThatTheVerdictDoesWithout) {
  Web web;
  const NodeId hall = web.add(Node{});
  const NodeId lair = web.add(Node{});
  const NodeId out = web.add(Node{});
  const VarId dead = web.add(Variable{"boss dead"});
  const ThingId boss = web.add(Thing{"boss", "the boss"});
  web.set_start(hall);
  const ActionId kill = web.add(Action{{}, {}, {{dead}}, boss, "kill", "the boss is killed"});
  web.add(Leg{.from = hall, .to = lair, .forces = {kill}, .thing = boss});
  web.add(Leg{.from = lair, .to = hall});
  web.add(Leg{.from = hall, .to = out, .guard = {wend::Test::is(dead, 0)}});
  web.add(Place{PlaceKind::exit, web.add(Thing{"exit", "the exit"}), {out}});
  const Report report = check(web);
  EXPECT_EQ(report.verdict, Verdict::completable);
  EXPECT_THAT(report.assumes, IsEmpty());
  EXPECT_THAT(findings_of(report),
              ElementsAre(testing::EndsWith(", assuming that the boss is killed")));
}

TEST(Solver, BlamesANodeOnceForATrapThatHasNoThing) {
  Web web;
  const NodeId hall = web.add(Node{});
  const NodeId pit = web.add(Node{});
  const NodeId out = web.add(Node{});
  const VarId shut = web.add(Variable{"shut"});
  const ThingId boss = web.add(Thing{"boss", "the boss"});
  const ActionId kill = web.add(Action{{}, {}, {{shut}}, boss, "kill", "the boss is killed"});
  web.set_start(hall);
  web.add(Leg{.from = hall, .to = pit});
  web.add(Leg{.from = pit, .to = pit, .forces = {kill}});
  web.add(Leg{.from = hall, .to = out, .guard = {wend::Test::is(shut, 0)}});
  web.add(Place{PlaceKind::exit, web.add(Thing{"exit", "the exit"}), {out}});
  std::vector<std::string> subjects;
  for (const Finding& finding : check(web).findings) subjects.push_back(finding.about.subject);
  EXPECT_THAT(subjects, ElementsAre("node 1"));
}

TEST(Solver, BlamesAOneWayDoorAndNotAnEndingThatWorksFromAnywhere) {
  Web web;
  const auto thing = [&](const std::string& name) { return web.add(Thing{name, name}); };
  const NodeId hall = web.add(Node{.size = 1});
  const NodeId exit = web.add(Node{});
  const NodeId doorway = web.add(Node{.size = 1});
  const NodeId closet = web.add(Node{.size = 1});
  const NodeId yard = web.add(Node{.size = 1});
  const ThingId ending = thing("exit");
  for (const NodeId from : {hall, closet, yard})
    web.add(Leg{.from = from, .to = exit, .thing = ending});
  web.add(Leg{.from = closet, .to = doorway, .thing = thing("door")});
  web.add(Leg{.from = doorway, .to = hall, .thing = web[LegId(3)].thing});
  web.set_start(hall);
  web.add(Place{PlaceKind::exit, ending, {exit}});
  web.add(Place{PlaceKind::item, thing("saw"), {closet}});
  web.add(Place{PlaceKind::item, thing("gem"), {yard}});
  EXPECT_THAT(findings_of(check(web)),
              UnorderedElementsAre("item-unreachable: saw lies on the wrong side of door",
                                   "item-unreachable: gem lies on the wrong side of exit"));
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
