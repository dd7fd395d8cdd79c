#include <set>

#include "base/text.hpp"
#include "support/levels.hpp"
#include <wend/walk/walk.hpp>

// The walker by itself, on toy Sims that go wrong on purpose.
namespace wend::test {
namespace {

std::vector<std::string> decisions_of(const Walk& walk, std::string_view prefix = "") {
  std::vector<std::string> lines;
  for (const Playthrough& play : walk.playthroughs) {
    for (const Decision& decision : play.decisions) {
      if (decision.text.starts_with(prefix)) lines.push_back(decision.text);
    }
  }
  return lines;
}

Waypoint over(double x, double y, double z, double within = 0.2) {
  return {{{x, y, z}}, Gait::gravity, within};
}

/// One node of open ground with y up, and an item at (10, y, 0) or wherever `item` says.
struct Field final : Sim {
  explicit Field(Vec3 item = {10, 0, 0}) {
    web->set_start(web->add(Node{}));
    web->add(Place{PlaceKind::item, web->add(Thing{"gem", "gem", {}, item}), {web->start()}});
    plot = [item](Vec3 /*at*/, const Errand& /*errand*/) {
      return Way{.points = {over(item.x, item.y, item.z)}, .arrives = true};
    };
  }

  Observation step(const Intent& intent) override {
    ++frames;
    Vec3& at = seen.spot.at;
    const Vec3 next = at + Vec3{intent.wish.x, 0, intent.wish.z} * 0.1;
    seen.refused = solid(next, frames);
    if (seen.grounded && !seen.refused) at = next;
    seen.grounded = at.y - floor(at) < 0.3;
    at.y = seen.grounded ? floor(at) : at.y - 0.2;
    seen.facing = intent.face.value_or(seen.facing);
    seen.displaced = meddle(at, frames);
    taken = taken || length(at - web->things()[0].at) < 0.3;
    return seen;
  }
  [[nodiscard]] Observation observe() const override { return seen; }
  [[nodiscard]] std::unique_ptr<Sim> clone() const override {
    return std::make_unique<Field>(*this);
  }
  [[nodiscard]] Standing standing() const override {
    return {seen.grounded ? web->start() : NodeId(), State(*web)};
  }
  [[nodiscard]] bool touched(ThingId /*thing*/) const override { return taken; }
  [[nodiscard]] Way way(const Errand& errand) const override { return plot(seen.spot.at, errand); }
  [[nodiscard]] bool ready(std::uint32_t awaited) const override { return frames >= awaited; }
  [[nodiscard]] Stature stature() const override { return {0.5, 0.1, 1, Gait::gravity}; }
  [[nodiscard]] Walk walked(const WalkOptions& options = {}) const {
    return walk(*this, *web, options);
  }

  std::shared_ptr<Web> web = std::make_shared<Web>();
  std::function<double(Vec3)> floor = [](Vec3) { return 0; };
  std::function<bool(Vec3, std::uint32_t)> solid = [](Vec3, std::uint32_t) { return false; };
  /// Moves the body as the game would, and says whether that is a send-back.
  std::function<bool(Vec3&, std::uint32_t)> meddle = [](Vec3&, std::uint32_t) { return false; };
  std::function<Way(Vec3, const Errand&)> plot;
  Observation seen = {.facing = {0.96, 0, 0.28}};
  std::uint32_t frames = 0;
  bool taken = false;
};

TEST(WalkRules, TheWayKeepsRoomForTheWholeBodyBesideAThinPost) {
  Folder folder;
  const auto level = must(formats::open_one(folder.write("a.wend.toml", R"(version = 1
walls.size = [10, 4]
body.radius = 0.5
wall = [{ points = [[4, 1.74], [4, 1.76]] }]
object = [{ class = 'start', at = [1, 1.5] }, { class = 'exit', at = [8, 1.5] }])")));
  for (const Stick stick : {Stick::analogue, Stick::eight_way}) {
    const Walk walked = must(walk(*level, level->derive(), {stick}));
    ASSERT_TRUE(walked.walked());
    EXPECT_EQ(walked.recoveries, 0U);
    // A body that had slid round the post would have touched it.
    for (const Spot& spot : walked.playthroughs[0].spots)
      EXPECT_GT(length(spot.at - Vec3{4, 1.74}), 0.501);
  }
}

TEST(WalkRules, AnEightWayStickPutsTheCameraBehindOnARamp) {
  Field field({10, 5, 0});
  field.floor = [](Vec3 at) { return std::abs(at.z) < 0.25 ? at.x / 2 : 0; };
  WalkOptions options{.stick = Stick::eight_way, .drift = 100, .tries_for_place = 1};
  const Walk walked = field.walked(options);
  ASSERT_TRUE(walked.walked());
  const Intent turn = walked.playthroughs[0].intents[0];
  EXPECT_EQ(turn.wish, Vec3{});
  EXPECT_EQ(turn.face, (Vec3{1, 0, 0}));

  options.slope = 1;
  EXPECT_THAT(field.walked(options).not_walked.at(0).reason, HasSubstr("dropped off"));
}

TEST(WalkRules, OnTheFlatAnEightWayStickZigzagsUnderTheCameraAsItIs) {
  const Field field;
  const Walk walked = field.walked({Stick::eight_way});
  ASSERT_TRUE(walked.walked());
  std::set<double> ways;
  for (const Intent& intent : walked.playthroughs[0].intents) {
    EXPECT_NEAR(intent.face.value_or(Vec3{}).x, 0.96, 1e-9);
    EXPECT_NEAR(length(intent.wish), 1, 1e-9);
    ways.insert(std::round(intent.wish.z * 1e6));
  }
  EXPECT_THAT(ways, SizeIs(2));
  for (const Spot& spot : walked.playthroughs[0].spots) EXPECT_LE(std::abs(spot.at.z), 0.2 + 1e-6);
}

TEST(WalkRules, ABodyThatDropsOffItsWayPlansAgainAtOnce) {
  Field field;
  field.floor = [](Vec3 at) { return at.x > 4 && at.x < 6 && at.z < 1 ? -2 : 0; };
  field.plot = [](Vec3 at, const Errand&) {
    if (at.y == 0) return Way{.points = {over(10, 0, 0)}, .arrives = true};
    return Way{.points = {over(4.5, 0, 2), over(7, 0, 2), over(10, 0, 0)}, .arrives = true};
  };
  const Walk walked = field.walked();
  ASSERT_TRUE(walked.walked());
  EXPECT_EQ(walked.recoveries, 1U);
  const Playthrough& play = walked.playthroughs[0];
  const std::uint64_t again = play.ways.at(1).frame;
  EXPECT_EQ(play.spots[again].at.y, -2);
  EXPECT_GT(play.spots[again - 1].at.y, -2);

  field.plot = [](Vec3, const Errand&) {
    return Way{.points = {over(5, -2, 0), over(10, 0, 0)}, .arrives = true};
  };
  EXPECT_EQ(field.walked().recoveries, 0U);
}

TEST(WalkRules, GoingToAndFroAlongAWallIsStuckAfter120Frames) {
  Field field;
  field.solid = [](Vec3 at, std::uint32_t) { return at.x > 0.05; };
  field.meddle = [](Vec3& at, std::uint32_t frame) {
    at.z += frame / 20 % 2 == 0 ? 0.1 : -0.1;
    return false;
  };
  const Walk walked = field.walked({.tries_for_place = 1});
  EXPECT_EQ(walked.frames, 120U);
  ASSERT_THAT(walked.not_walked, SizeIs(1));
  EXPECT_EQ(walked.not_walked[0].reason, "could not touch gem: the body is stuck");
  EXPECT_EQ(walked.not_walked[0].stuck_at.value_or(Spot{}).at,
            walked.playthroughs[0].spots.back().at);
  EXPECT_EQ(field.walked({.stuck_frames = 50, .tries_for_place = 1}).frames, 50U);
  EXPECT_FALSE(field.walked().walked());
  // A long line is progress all along.
  EXPECT_EQ(Field({100, 0, 0}).walked().recoveries, 0U);
}

TEST(WalkRules, APlaceThatRefusedEntryIsBannedForTheRestOfTheLeg) {
  Field field;
  field.web->add(
      Place{PlaceKind::item, field.web->add(Thing{"far", "far", {}, {99}}), {NodeId(0)}});
  field.solid = [](Vec3 at, std::uint32_t) { return length(at - Vec3{5, 0, 0}) < 0.5; };
  std::vector<Vec3> bans;
  field.plot = [&](Vec3 at, const Errand& errand) {
    bans.assign(errand.bans.begin(), errand.bans.end());
    if (bans.empty()) return Way{.points = {over(10, 0, 0)}, .arrives = true};
    return Way{.points = {over(at.x, 0, 2), over(10, 0, 0)}, .arrives = true};
  };
  const Walk walked = field.walked();
  EXPECT_TRUE(walked.walked());
  EXPECT_EQ(walked.recoveries, 1U);
  ASSERT_THAT(bans, SizeIs(1));
  EXPECT_LE(length(bans[0] - Vec3{5, 0, 0}), 0.51);
}

TEST(WalkRules, TheSimsOwnWaysGoRoundABannedPlace) {
  const auto level = sketch("S.*\n...\n");
  const Web web = level->derive();
  const auto sim = must(level->play(web));
  const std::vector<Vec3> bans = {{1, 0}, {1, 1}};
  EXPECT_THAT(sim->way({{}, web.places().data()}).points, SizeIs(1));
  EXPECT_THAT(sim->way({{}, web.places().data(), {bans.data(), 1}}).points, SizeIs(3));
  EXPECT_THAT(sim->way({{}, web.places().data(), bans}).failure, Not(IsEmpty()));
}

TEST(WalkRules, WithNoWayTheBodyTriesAShortMoveInEachDirection) {
  Field field;
  field.seen.facing = {1, 0, 0};
  field.solid = [](Vec3 at, std::uint32_t) { return at.z < -0.01; };
  field.plot = [](Vec3 at, const Errand&) {
    return at.z > 0.5 ? Way{.points = {over(10, 0, 0)}, .arrives = true} : Way{.failure = "lost"};
  };
  const Walk walked = field.walked();
  EXPECT_TRUE(walked.walked());
  const auto move = [](const char* way) { return testing::EndsWith(cat("short move ", way)); };
  EXPECT_THAT(decisions_of(walked, "no way"),
              ElementsAre(move("ahead"), move("back"), move("left"), move("right")));

  field.plot = [](Vec3, const Errand&) { return Way{.failure = "lost"}; };
  const Walk lost = field.walked();
  EXPECT_THAT(decisions_of(lost, "no way"), SizeIs(4));
  EXPECT_EQ(lost.not_walked.at(0).reason, "could not touch gem: lost");
}

TEST(WalkRules, APlanThatEndsWithinTwoCellsGoesOnToTheTarget) {
  for (const double end : {8.3, 7.7}) {
    Field field;
    field.plot = [end](Vec3, const Errand&) {
      return Way{.points = {over(end, 0, 0)}, .arrives = true};
    };
    EXPECT_EQ(field.walked().walked(), end > 8);
    EXPECT_TRUE(field.walked({.last_stretch = 3}).walked());
  }
}

TEST(Walker, WaitsForWhatComesAndGivesUpOnWhatDoesNot) {
  Field field;
  field.solid = [](Vec3 at, std::uint32_t frame) { return at.x > 5 && frame < 500; };
  field.plot = [](Vec3, const Errand&) {
    Way way{.points = {over(4, 0, 0), over(10, 0, 0)}, .arrives = true};
    way.points[0].awaits = 500;
    return way;
  };
  const Walk walked = field.walked();
  EXPECT_TRUE(walked.walked());
  EXPECT_EQ(walked.recoveries, 0U);
  EXPECT_THAT(field.walked({.wait_frames = 200}).not_walked.at(0).reason,
              HasSubstr("did not come"));
}

TEST(Walker, GoesOnAfterASendBackAndEndsIfThatNeverStops) {
  Field field;
  std::uint32_t until = 120;
  field.meddle = [&](Vec3& at, std::uint32_t frame) {
    if (at.x < 5 || frame > until) return false;
    at = {};
    return true;
  };
  const Walk walked = field.walked();
  EXPECT_TRUE(walked.walked());
  EXPECT_THAT(walked.playthroughs[0].ways, SizeIs(3));
  EXPECT_EQ(walked.recoveries, 0U);
  until = ~0U;
  EXPECT_THAT(field.walked().not_walked.at(0).reason, HasSubstr("sent elsewhere"));
}

TEST(Walker, EndsWhenItsFramesAreSpentOrTheBodyFallsForEver) {
  Field field;
  const Walk cut = field.walked({.most_frames = 30});
  EXPECT_EQ(cut.frames, 30U);
  EXPECT_THAT(cut.not_walked.at(0).reason, HasSubstr("out of frames"));
  field.floor = [](Vec3 at) { return at.x > 4 ? -1e30 : 0; };
  EXPECT_THAT(field.walked({.wait_frames = 100}).not_walked.at(0).reason, HasSubstr("dropped off"));
}

/// Plays a web as it stands, a step a frame, and gives whole errands as rehearsed inputs.
struct Rehearser final : Sim {
  explicit Rehearser(const Web& of) : web(of), now{of.start(), State(of)} {}

  Observation step(const Intent& intent) override {
    if (intent.wish.z != 1) return observe();
    const auto id = static_cast<std::size_t>(intent.wish.x);
    if (intent.use) {
      now.state.perform(web, ActionId(id));
    } else if (const Leg& leg = web[LegId(id)]; now.state.allows(leg.guard)) {
      now.node = astray.contains(id) ? astray.at(id) : leg.to;
      dead = deadly.contains(id);
    }
    been.insert(now.node);
    return observe();
  }
  [[nodiscard]] Observation observe() const override {
    const bool left = std::any_of(
        web.places().begin(), web.places().end(),
        [&](const Place& place) { return place.kind != PlaceKind::item && touched(place.thing); });
    return {.spot = {web[now.node].at},
            .outcome = dead   ? Outcome::dead
                       : left ? Outcome::finished
                              : Outcome::playing};
  }
  [[nodiscard]] std::unique_ptr<Sim> clone() const override {
    return std::make_unique<Rehearser>(*this);
  }
  [[nodiscard]] Standing standing() const override { return now; }
  [[nodiscard]] bool touched(ThingId thing) const override {
    return std::any_of(web.places().begin(), web.places().end(), [&](const Place& place) {
      return place.thing == thing && been.contains(place.nodes[0]);
    });
  }
  [[nodiscard]] Way way(const Errand& errand) const override {
    Way way{.arrives = true};
    for (const Step step : errand.steps) {
      if (step.leg ? refused.contains(step.leg.index()) : !web[step.action].assumes.empty() && meek)
        return {.steps = way.steps, .failure = "it cannot be done"};
      const double id = step.leg ? step.leg.index() : step.action.index();
      way.rehearsed.push_back({.wish = {id, 0, 1}, .use = !step.leg});
      ++way.steps;
    }
    return way;
  }

  const Web& web;
  Standing now;
  std::set<NodeId> been = {now.node};
  bool dead = false;
  /// By leg.
  std::set<std::size_t> refused;
  std::set<std::size_t> deadly;
  std::map<std::size_t, NodeId> astray;
  bool meek = false;
};

/// Node `n` lies at x = n, and the last is the exit. Each two digits are a leg.
Web web_of(int nodes, std::string_view legs, std::string_view items = "") {
  Web web;
  for (int n = 0; n < nodes; ++n) {
    web.add(Node{{1.0 * n}});
    web.add(Thing{cat(n), cat("place ", n), {}, {1.0 * n}});
  }
  for (const std::string_view leg : split(legs, " "))
    web.add(Leg{NodeId(leg[0] - '0'), NodeId(leg[1] - '0')});
  for (const char n : items) web.add(Place{PlaceKind::item, ThingId(n - '0'), {NodeId(n - '0')}});
  web.add(Place{PlaceKind::exit, ThingId(nodes - 1), {NodeId(nodes - 1)}});
  web.set_start(NodeId(0));
  return web;
}

/// The nodes of each playthrough.
std::vector<std::string> trails_of(const Walk& walk) {
  std::vector<std::string> trails;
  for (const Playthrough& play : walk.playthroughs) {
    trails.emplace_back();
    for (const Spot& spot : play.spots) trails.back() += cat(spot.at.x);
  }
  return trails;
}

TEST(Walker, TakesADropLastAndStartsAgainOnlyAtAFork) {
  const Web chain = web_of(5, "01 02 23 32 20 14", "13");
  EXPECT_THAT(trails_of(walk(Rehearser(chain), chain)), ElementsAre("0232014"));
  const Web stairs = web_of(4, "01 02 21 13", "12");
  EXPECT_THAT(trails_of(walk(Rehearser(stairs), stairs)), ElementsAre("0213"));
  const Web fork = web_of(4, "01 02 13 23", "12");
  const Walk forked = walk(Rehearser(fork), fork);
  EXPECT_TRUE(forked.walked());
  EXPECT_THAT(forked.playthroughs, SizeIs(2));
  EXPECT_EQ(forked.playthroughs[1].outcome, Outcome::finished);
  const Web pit = web_of(4, "01 02 20 03", "12");
  EXPECT_THAT(trails_of(walk(Rehearser(pit), pit)), ElementsAre("0201", "03"));
  EXPECT_THAT(trails_of(walk(Rehearser(pit), pit, {.straight = true})), ElementsAre("03"));
}

TEST(Walker, FollowsThePlanThatItIsGiven) {
  const Web web = web_of(3, "02 01 12");
  const Plan plan{{{LegId(1)}, {LegId(2)}}};
  EXPECT_THAT(trails_of(walk(Rehearser(web), web, {.straight = true, .plan = &plan})),
              ElementsAre("012"));
  const Plan broken{{{LegId(2)}}};
  EXPECT_THAT(trails_of(walk(Rehearser(web), web, {.plan = &broken})), ElementsAre("02"));
  EXPECT_FALSE(replay(Rehearser(web), web, broken).walked());
}

TEST(Walker, BansALegThatIsRefusedOrKillsOrLeadsAstray) {
  const Web web = web_of(5, "01 10 14 02 23 34");
  Rehearser refusing(web);
  refusing.refused = {2};
  Rehearser killing(web);
  killing.deadly = {0};
  Rehearser straying(web);
  straying.astray = {{2, NodeId(0)}};
  for (const auto& [sim, trails, recoveries] :
       {std::tuple(refusing, std::vector<std::string>{"0234"}, 1U),
        {killing, {"01", "0234"}, 1U},
        {straying, {"01010234"}, 2U}}) {
    const Walk walked = walk(sim, web, {.tries_for_step = 2});
    EXPECT_TRUE(walked.walked());
    EXPECT_EQ(trails_of(walked), trails);
    EXPECT_EQ(walked.recoveries, recoveries);
  }
}

TEST(Walker, SaysWhatWasNeededAndKeepsTheRunThatLedThere) {
  Web web = web_of(4, "01 12 21");
  const VarId slain = web.add(Variable{"slain"});
  for (const int node : {1, 2})
    web.add(Action{NodeId(node), {}, {{slain}}, ThingId(1), "kill", "the boss is killed"});
  web.add(Leg{NodeId(2), NodeId(3), {wend::Test::is(slain, 1)}});
  Rehearser sim(web);
  EXPECT_THAT(walk(sim, web).assumes, ElementsAre("the boss is killed"));
  sim.meek = true;
  const Walk walked = walk(sim, web);
  ASSERT_THAT(walked.not_walked, SizeIs(1));
  EXPECT_EQ(walked.not_walked[0].needs, "the boss is killed");
  EXPECT_EQ(walked.not_walked[0].stuck_at.value_or(Spot{}).at.x, 1);
  EXPECT_EQ(walked.recoveries, 1U);
  EXPECT_THAT(trails_of(walked), ElementsAre("01"));

  // The same where crossing a leg is what does it.
  const ActionId kill =
      web.add(Action{{}, {}, {{slain}}, ThingId(1), "kill", "the boss is killed"});
  for (const int node : {0, 1})
    sim.refused.insert(web.add(Leg{NodeId(node), NodeId(2), {}, {kill}}).index());
  const Walk forced = walk(sim, web);
  EXPECT_EQ(forced.not_walked.at(0).needs, "the boss is killed");
  EXPECT_EQ(forced.recoveries, 1U);
}

TEST(Walker, VisitsEveryRoomBehindSixtyDoorsThatOpenInAnyOrder) {
  Web web = web_of(2, "");
  std::vector<wend::Test> all;
  for (int room = 0; room < 60; ++room) {
    const VarId open = web.add(Variable{cat(room)});
    const NodeId node = web.add(Node{});
    const ThingId thing = web.add(Thing{cat(room)});
    web.add(Action{NodeId(0), {}, {{open}}, thing});
    web.add(Leg{NodeId(0), node, {wend::Test::is(open, 1)}});
    web.add(Leg{node, NodeId(0)});
    web.add(Place{PlaceKind::item, thing, {node}});
    if (room % 10 == 0) all.push_back(wend::Test::is(open, 1));
  }
  web.add(Leg{NodeId(0), NodeId(1), all});
  EXPECT_THAT(walk(Rehearser(web), web).visited, SizeIs(61));
  EXPECT_EQ(walk(Rehearser(web), web, {.straight = true}).frames, 7U);
}

// A grid of nodes in rooms of 5 by 5, with ledges, and with doors that switches open or shut.
Web random_halls(Dice& dice, int side, int doors, int items) {
  Web web;
  for (int n = 0; n < side * side; ++n) {
    const int row = n / side;
    web.add(Node{{1.0 * (n % side), 1.0 * row}});
    web.add(Thing{cat(n), cat("place ", n), {}, web.nodes().back().at});
  }
  const auto near = [&](int n) {
    return std::clamp(n + dice.between(-6, 6) + side * dice.between(-6, 6), 0, side * side - 2);
  };
  for (int n = 0; n < side * side; ++n) {
    for (const auto& [next, along] : {std::pair(n + 1, n % side), {n + side, n / side}}) {
      const bool between_rooms = along % 5 == 4;
      if (along == side - 1 || (between_rooms && !dice.percent(24))) continue;
      Leg leg{NodeId(n), NodeId(next)};
      if (between_rooms && std::ssize(web.variables()) < doors && dice.percent(50)) {
        const VarId open = web.add(Variable{cat(n)});
        leg.guard = {wend::Test::is(open, 1)};
        web.add(Action{NodeId(near(n)), {}, {{open}}, ThingId(n)});
        if (dice.percent(10)) web.add(Action{NodeId(near(n)), {}, {{open, 0}}, ThingId(n)});
      }
      if (dice.percent(50)) std::swap(leg.from, leg.to);
      web.add(leg);
      std::swap(leg.from, leg.to);
      if (!dice.percent(between_rooms ? 25 : 5)) web.add(leg);
    }
  }
  for (int n = 1; n < side * side - 1; ++n) {
    if (dice.below(side * side) < items) web.add(Place{PlaceKind::item, ThingId(n), {NodeId(n)}});
  }
  web.add(Place{PlaceKind::exit, ThingId(side * side - 1), {NodeId(side * side - 1)}});
  web.set_start(NodeId(side * side / 2 + side / 2));
  return web;
}

TEST(Walker, ReachesAllThatTheSolverDoesWithoutTheLegsThatAreRefused) {
  std::size_t visited = 0;
  std::size_t recoveries = 0;
  for_all_seeds(20, [&](Dice& dice, int size) {
    const int side = 20 + size / 20 * 5;

    const Web web = random_halls(dice, side, 100, side * side / 8);
    Rehearser sim(web);
    Web rest;
    for (const Thing& thing : web.things()) rest.add(thing);
    for (const Node& node : web.nodes()) rest.add(node);
    for (const Variable& variable : web.variables()) rest.add(variable);
    for (const Action& action : web.actions()) rest.add(action);
    for (const Place& place : web.places()) rest.add(place);
    rest.set_start(web.start());
    for (std::size_t i = 0; i < web.legs().size(); ++i) {
      if (dice.percent(1)) {
        sim.refused.insert(i);
      } else {
        rest.add(web.legs()[i]);
      }
    }
    const Report truth = check(rest);
    const Walk walked = walk(sim, web);
    const bool completable = truth.verdict == Verdict::completable;
    EXPECT_EQ(walked.visited.size(), truth.items_reached + (completable ? 1 : 0));
    visited += walked.visited.size();
    recoveries += walked.recoveries;
  });
  EXPECT_GT(visited, 300U);
  EXPECT_GT(recoveries, 20U);
}

TEST(WalkGuide, WalksALevelAndTheWayIntoItsSoftlock) {
  const std::unique_ptr<Level> level = sketch("E*S>.");
  // [snippet walk]
  const Web web = level->derive();
  const Report report = check(*level, web);

  const Result<Walk> tour = walk(*level, web, {.stick = Stick::eight_way, .plan = &report.plan});
  ASSERT_TRUE(tour && tour->walked());
  EXPECT_EQ(tour->playthroughs.back().outcome, Outcome::finished);

  // A finding is only as good as its witness, so play that too.
  const Result<std::unique_ptr<Sim>> sim = level->play(web);
  const Walk stuck = replay(**sim, web, report.findings.front().witness);
  EXPECT_EQ(stuck.playthroughs.back().spots.back().at, (Vec3{3, 0}));
  // [end]
}

}  // namespace
}  // namespace wend::test
