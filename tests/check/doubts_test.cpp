#include <map>
#include <set>

#include "base/text.hpp"
#include "support/levels.hpp"

// Doubts, and worlds without an ending, on bare webs.
namespace wend::test {
namespace {

struct Link {
  int from = 0;
  int to = 0;
  /// Its doubt, or -1.
  int doubt = -1;
};

/// Mostly two-way links. Play starts at node 0.
struct Maze {
  Maze(Dice& dice, int size, int doubt_count) : nodes(3 + size / 10), doubts(doubt_count) {
    for (int node = 0; node < nodes; ++node) sizes.push_back(std::uint64_t{1} << dice.below(40));
    for (int i = nodes + dice.below(nodes); i > 0; --i) {
      const Link link{dice.below(nodes), dice.below(nodes),
                      doubts > 0 && dice.percent(35) ? dice.below(doubts) : -1};
      links.push_back(link);
      if (dice.percent(80))
        links.push_back({link.to, link.from, dice.percent(50) ? link.doubt : -1});
    }
  }

  [[nodiscard]] Web web(bool has_exit) const {
    Web web;
    for (const std::uint64_t size : sizes) web.add(Node{.size = size});
    for (int d = 0; d < doubts; ++d) {
      web.add(Doubt{web.add(Thing{"", cat("gate ", d)}), "has no role", {{"if", cat("gate", d)}}});
    }
    for (const Link& link : links) {
      const std::string name = cat(link.from, ">", link.to);
      web.add(Leg{.from = NodeId(link.from),
                  .to = NodeId(link.to),
                  .thing = web.add(Thing{name, name}),
                  .doubt = link.doubt < 0 ? DoubtId() : DoubtId(link.doubt)});
    }
    web.set_start(NodeId(0));
    web.add(Place{has_exit ? PlaceKind::exit : PlaceKind::item,
                  web.add(Thing{"aim", "the aim"}),
                  {NodeId(has_exit ? nodes - 1 : 0)}});
    return web;
  }

  /// `open` has a bit for each doubt whose links are there. Nothing leads on from `end`.
  [[nodiscard]] std::set<int> reach(int from, unsigned open, int end = -1) const {
    std::set<int> seen = {from};
    for (int round = 0; round < nodes; ++round) {
      for (const Link& link : links) {
        if (seen.contains(link.from) && link.from != end &&
            (link.doubt < 0 || (open >> link.doubt & 1) != 0))
          seen.insert(link.to);
      }
    }
    return seen;
  }

  int nodes;
  int doubts;
  std::vector<std::uint64_t> sizes;
  std::vector<Link> links;
};

bool passes(const Report& report) {
  return report.verdict == Verdict::completable && report.findings.empty();
}

TEST(Doubts, ALevelPassesOnlyIfItIsSoundWhateverEachDoubtedThingDoes) {
  std::map<std::string, int> seen;
  for_all_seeds(4000, [&](Dice& dice, int size) {
    const Maze maze(dice, size, dice.between(1, 4));
    const int exit = maze.nodes - 1;
    int sound = 0;
    int finishable = 0;
    const int worlds = 1 << maze.doubts;
    for (int open = 0; open < worlds; ++open) {
      const std::set<int> reached = maze.reach(0, open, exit);
      finishable += reached.contains(exit) ? 1 : 0;
      sound += std::all_of(reached.begin(), reached.end(),
                           [&](int node) { return maze.reach(node, open, exit).contains(exit); })
                   ? 1
                   : 0;
    }
    const Report report = check(maze.web(true));
    ASSERT_EQ(passes(report), sound == worlds);
    ASSERT_EQ(report.verdict == Verdict::not_completable, finishable == 0);
    ASSERT_TRUE(report.findings.empty() || sound == 0);
    ASSERT_EQ(report.verdict == Verdict::unknown, !report.remedies.empty());
    ++seen[passes(report)                                    ? "pass"
           : finishable == worlds && report.findings.empty() ? "doubted trap"
                                                             : "other"];
  });
  EXPECT_GT(seen["pass"], 300);
  EXPECT_GT(seen["doubted trap"], 100);
}

TEST(Doubts, AnUnknownNamesOnlyTheDoubtsThatDecideIt) {
  int unknown = 0;
  for_all_seeds(2000, [&](Dice& dice, int size) {
    const Maze maze(dice, size, 4);
    const int exit = maze.nodes - 1;
    if (maze.reach(0, 0).contains(exit) || !maze.reach(0, 15).contains(exit)) return;
    ++unknown;
    unsigned named = 0;
    for (const ThingId thing : check(maze.web(true)).doubted) named |= 1U << thing.index();
    ASSERT_TRUE(maze.reach(0, named).contains(exit));
    for (unsigned bit = 1; bit < 16; bit <<= 1)
      ASSERT_TRUE((named & bit) == 0 || !maze.reach(0, named & ~bit).contains(exit));
  });
  EXPECT_GT(unknown, 100);
}

TEST(NoEnding, ATrapLeadsNeitherToTheStartNorToTheLargestStretch) {
  int traps = 0;
  for_all_seeds(3000, [&](Dice& dice, int size) {
    const Maze maze(dice, size, 0);
    std::map<int, std::uint64_t> stretch;
    std::uint64_t largest = 0;
    for (const int node : maze.reach(0, 0)) {
      for (const int other : maze.reach(node, 0))
        stretch[node] += maze.reach(other, 0).contains(node) ? maze.sizes[other] : 0;
      largest = std::max(largest, stretch[node]);
    }
    // Which of several as large counts is left open, and has a test of its own among the games.
    const auto is_rival = [&](int a, int b) {
      return stretch[a] == largest && stretch[b] == largest && !maze.reach(a, 0).contains(b);
    };
    for (const int a : maze.reach(0, 0)) {
      for (const int b : maze.reach(0, 0)) {
        if (stretch[0] < largest && is_rival(a, b)) return;
      }
    }
    const auto is_free = [&](int node) {
      const std::set<int> reached = maze.reach(node, 0);
      return reached.contains(0) ||
             (stretch[0] < largest && std::any_of(
                                          reached.begin(), reached.end(),
                                          [&](int other) { return stretch[other] == largest; }));
    };
    std::set<std::string> expected;
    for (const Link& link : maze.links) {
      if (maze.reach(0, 0).contains(link.from) && is_free(link.from) && !is_free(link.to))
        expected.insert(cat(link.from, ">", link.to));
    }
    const Report report = check(maze.web(false));
    std::set<std::string> found;
    for (const Finding& finding : report.findings) found.insert(finding.about.subject);
    ASSERT_EQ(report.softlock_search, SoftlockSearch::complete);
    ASSERT_EQ(found, expected);
    traps += found.empty() ? 0 : 1;
  });
  EXPECT_GT(traps, 100);
}

// A chain of more switches and doors than the exact search takes, with a ledge before the last
// door. The first door can be shut again, so the chain is no hub.
TEST(CutShort, StillFindsAPitAndAKeyLeftBehind) {
  Web web;
  const NodeId hall = web.add(Node{});
  web.set_start(hall);
  const VarId key = web.add(Variable{});
  web.add(Action{hall, {}, {{key}}, web.add(Thing{"key", "key"}), "take"});
  NodeId last = web.add(Node{});
  web.add(Leg{.from = hall, .to = last, .thing = web.add(Thing{"ledge", "ledge"})});
  for (int i = 0; i < 1100; ++i) {
    const VarId open = web.add(Variable{});
    web.add(Action{last, {}, {{open}}, web.add(Thing{"", cat("switch ", i)}), "use"});
    const NodeId next = web.add(Node{});
    web.add(Leg{.from = last, .to = next, .guard = {wend::Test::is(open, 1)}});
    web.add(Leg{.from = next, .to = last});
    last = next;
  }
  web.add(Action{last, {}, {{VarId(1), 0}}, web.add(Thing{"", "closer"}), "use"});
  web.add(Leg{.from = last, .to = web.add(Node{}), .thing = web.add(Thing{"pit", "pit"})});
  const NodeId out = web.add(Node{});
  web.add(Leg{.from = last, .to = out, .guard = {wend::Test::is(key, 1)}});
  web.add(Place{PlaceKind::exit, web.add(Thing{"exit", "the exit"}), {out}});
  const Report report = check(web, {20'000'000});
  EXPECT_EQ(report.softlock_search, SoftlockSearch::cut_short);
  EXPECT_THAT(findings_of(report), ElementsAre(HasSubstr("ledge"), HasSubstr("pit")));
}

// The way back from the ledge needs 1,100 keys, and a search that takes all it can has them.
TEST(CutShort, StillFindsALedgeThatIsFatalOnlyInHaste) {
  Web web;
  const NodeId hall = web.add(Node{});
  web.set_start(hall);
  NodeId last = hall;
  for (int i = 0; i < 1100; ++i) {
    const VarId key = web.add(Variable{});
    web.add(Action{hall, {}, {{key}}, web.add(Thing{"", cat("key ", i)}), "take"});
    const NodeId next = web.add(Node{});
    web.add(Leg{.from = last, .to = next, .guard = {wend::Test::is(key, 1)}});
    web.add(Leg{.from = next, .to = last, .guard = {wend::Test::is(key, 1)}});
    last = next;
  }
  web.add(Leg{.from = hall, .to = last, .thing = web.add(Thing{"ledge", "ledge"})});
  const NodeId out = web.add(Node{});
  web.add(Leg{.from = hall, .to = out});
  web.add(Place{PlaceKind::exit, web.add(Thing{"exit", "the exit"}), {out}});
  const Report report = check(web, {20'000'000});
  EXPECT_EQ(report.softlock_search, SoftlockSearch::cut_short);
  EXPECT_THAT(findings_of(report), ElementsAre(HasSubstr("ledge")));
}

}  // namespace
}  // namespace wend::test
