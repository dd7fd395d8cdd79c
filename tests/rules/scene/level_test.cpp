#include <deque>
#include <set>

#include "base/text.hpp"
#include "bench/detour_peer.hpp"
#include "level/positions.hpp"
#include "scene/shapes.hpp"
#include "support/levels.hpp"
#include <wend/formats/meshes.hpp>
#include <wend/scene/router.hpp>
#include <wend/walk/walk.hpp>

namespace wend::test {
namespace {

using scene::Box;
using scene::Layout;
using scene::Role;

constexpr std::array sticks = {Stick::analogue, Stick::eight_way};

std::unique_ptr<Level> scene_level(Layout layout, Vec3 start, Vec3 exit) {
  return must(scene::make_level(
      {"test", "test", std::move(layout), {{Role::start, {}, start}, {Role::exit, {}, exit}}}));
}

std::string misses_of(const Walk& done) {
  std::string text;
  for (const Miss& miss : done.not_walked) text += miss.reason + "\n";
  return text;
}

/// The verdict, with each `completable` one walked by both sticks.
Verdict judged(const Level& level) {
  const Web web = level.derive();
  const Report report = check(level, web);
  if (report.verdict != Verdict::completable) return report.verdict;
  for (const Stick stick : sticks)
    EXPECT_EQ(misses_of(must(walk(level, web, {.stick = stick}))), "");
  return report.verdict;
}

/// From x = 2 to x = 18 at a height, over boxes and then over the same as triangles.
void expect_verdict(const std::vector<Box>& boxes, double exit_y, Verdict verdict) {
  EXPECT_EQ(judged(*scene_level({.boxes = boxes}, {2, 0, 2}, {18, exit_y, 2})), verdict);
  EXPECT_EQ(judged(*scene_level({triangles_of(boxes)}, {2, 0, 2}, {18, exit_y, 2})), verdict);
}

const Box yard = block({0, -1, 0}, {20, 0, 10});

std::vector<Box> doorway(double width, double height = 3) {
  return {yard, block({9, 0, -2}, {11, 4, 5}), block({9, 0, 5 + width}, {11, 4, 12}),
          block({9, height, 4}, {11, 4, 9})};
}

TEST(SceneLevel, ADoorwayIsPassedIfTheBodyFitsAndRuledOutIfItPlainlyDoesNot) {
  expect_verdict(doorway(3), 0, Verdict::completable);
  expect_verdict(doorway(1.25), 0, Verdict::completable);
  expect_verdict(doorway(1.15), 0, Verdict::unknown);
  expect_verdict(doorway(0.7), 0, Verdict::not_completable);
  expect_verdict(doorway(3, 2), 0, Verdict::completable);
  expect_verdict(doorway(3, 1.95), 0, Verdict::not_completable);
}

TEST(SceneLevel, StepsSlopesAndGapsHaveTheirLimits) {
  expect_verdict({yard, block({10, 0, 0}, {20, 0.9, 10})}, 0.9, Verdict::completable);
  expect_verdict({yard, block({10, 0, 0}, {20, 0.95, 10})}, 0.95, Verdict::not_completable);
  const Box deck = block({12, 0, 0}, {20, 4, 10});
  expect_verdict({yard, deck, slope({8, 0, 5}, 45, 4, 4)}, 4, Verdict::completable);
  expect_verdict({yard, deck, slope({9.2, 0, 5}, 55, 2.8, 4)}, 4, Verdict::not_completable);
  const auto gap = [](double width) {
    return std::vector{block({0, -1, 0}, {9, 0, 10}), block({9 + width, -1, 0}, {20, 0, 10})};
  };
  expect_verdict(gap(1.1), 0, Verdict::completable);
  expect_verdict(gap(2.2), 0, Verdict::not_completable);
  std::vector<Box> bridged = gap(6);
  bridged.push_back({{12, -0.1, 5}, {4, 0.1, 0.1}, scene::Rotation::about({0, 1, 0}, 25)});
  expect_verdict(bridged, 0, Verdict::completable);
}

TEST(SceneLevel, ADropIsOneWayAndALongOneIsNoWay) {
  const auto ledge = [](double depth) {
    return std::vector{block({0, -9, 0}, {9, 0, 10}), block({9, -9, 0}, {20, -depth, 10})};
  };
  expect_verdict(ledge(5.5), -5.5, Verdict::completable);
  expect_verdict(ledge(6.5), -6.5, Verdict::not_completable);

  const auto level = scene_level({.boxes = ledge(3)}, {2, 0, 2}, {2, 0, 8});
  EXPECT_EQ(route(*level, "start", "15,-3,5").status, RouteStatus::found);
  EXPECT_EQ(route(*level, "15,-3,5", "start").status, RouteStatus::no_way);
  const Web web = level->derive();
  const Report report = check(*level, web);
  ASSERT_THAT(findings_of(report),
              ElementsAre(AllOf(HasSubstr("softlock"), HasSubstr("the ledge"))));
  const Walk fallen = replay(*must(level->play(web)), web, report.findings[0].witness);
  EXPECT_EQ(misses_of(fallen), "");
  EXPECT_EQ(fallen.playthroughs.back().spots.back().at.y, -3);
}

TEST(SceneLevel, APitWithAWayOutIsNoSoftlock) {
  const std::vector<Box> boxes = {block({0, -9, 0}, {9, 0, 10}), block({9, -9, 0}, {20, -1.6, 10}),
                                  block({9, -2, 6}, {9.8, -0.8, 6.8})};
  const auto level = scene_level({.boxes = boxes}, {15, -1.6, 2}, {2, 0, 8});
  EXPECT_EQ(judged(*level), Verdict::completable);
  EXPECT_THAT(findings_of(checked(*level)), IsEmpty());
}

TEST(SceneLevel, ASendBackMayBeTheOnlyWayOrBarIt) {
  Layout layout = {.boxes = doorway(3)};
  layout.send_backs = {{{{10, 1, 6.5}, {0.2, 1, 1.5}}, {2, 0, 8}}};
  EXPECT_EQ(judged(*scene_level(layout, {2, 0, 2}, {18, 0, 2})), Verdict::not_completable);
  layout.send_backs[0].to = {15, 0, 8};
  EXPECT_EQ(judged(*scene_level(layout, {2, 0, 2}, {18, 0, 2})), Verdict::completable);
}

TEST(SceneLevel, ASpinnerThatFillsTheWayIsPassedInTimeOrLeavesItInDoubt) {
  Layout layout = {.boxes = doorway(4)};
  layout.spinners = {{block({9.9, 0, 5.2}, {10.1, 2, 8.8})}};
  const auto level = scene_level(layout, {2, 0, 2}, {18, 0, 2});
  EXPECT_EQ(judged(*level), Verdict::completable);
  EXPECT_THAT(events_of(checked(*level).plan), Contains(HasSubstr("spinner")));
  layout.spinners[0].rate = 900;
  EXPECT_EQ(judged(*scene_level(layout, {2, 0, 2}, {18, 0, 2})), Verdict::unknown);
}

TEST(SceneLevel, AFerryCrossesAChasm) {
  Layout layout = {.boxes = {block({0, -1, 0}, {5, 0, 10}), block({15, -1, 0}, {20, 0, 10})}};
  layout.elevators = {{block({5, -1, 3}, {8, 0, 6}), {7, 0, 0}}};
  EXPECT_EQ(judged(*scene_level(layout, {2, 0, 2}, {18, 0, 2})), Verdict::completable);
}

TEST(SceneLevel, ARoutePassesADoorwayThatRecastDoesNot) {
  const scene::Router router = must(scene::Router::over(
      {.boxes = {yard, block({6, 0, -2}, {14, 4, 5}), block({6, 0, 6.25}, {14, 4, 12})}}));
  scene::RouteScratch scratch;
  EXPECT_EQ(router.route({2, 0, 2}, {18, 0, 2}, scratch), RouteStatus::no_way);
  EXPECT_EQ(router.surveyed().route({2, 0, 2}, {18, 0, 2}, scratch), RouteStatus::found);
  const Route found =
      route(*scene_level({.boxes = doorway(1.25)}, {2, 0, 2}, {18, 0, 2}), "start", "exit");
  EXPECT_NEAR(found.length, 18.6, 1);
}

TEST(SceneLevel, SightIsFromTheEyesOfABodyOnTheGround) {
  Layout layout = {.boxes = {yard, block({9, 0, 0}, {10, 1, 5})}};
  layout.doors = {{block({9, 0, 5}, {10, 3, 10}), {0, 3, 0}}};
  const auto level = scene_level(layout, {2, 0, 2}, {18, 0, 2});
  EXPECT_TRUE(must(level->see({{2, 0, 2}}, {{18, 0, 2}})).clear);
  EXPECT_EQ(must(level->see({{2, 0.5, 2}}, {{18, 0.5, 2}})).at, (Vec3{9, 0.5, 2}));
  EXPECT_FALSE(must(level->see({{2, 0, 8}}, {{18, 0, 8}})).clear);
  EXPECT_THAT(must(level->view({{2, 0, 2}}, 20)), SizeIs(2));
  EXPECT_THAT(must(level->view({{2, 0, 2}}, 10)), SizeIs(1));
}

TEST(SceneLevel, AStartInsideAWallIsRefused) {
  const std::vector<Box> boxes = {yard, block({4, 0, 2}, {10, 6, 8})};
  const auto begun = [](Layout layout, const std::string& start) {
    return refusal(scene::make_level({"test", "test", std::move(layout)}, {.start = start}));
  };
  EXPECT_THAT(begun({.boxes = boxes}, "7,0,5"),
              HasSubstr("the start at (7, 0, 5) is inside a wall"));
  EXPECT_THAT(begun({triangles_of(boxes)}, "7,0,5"), HasSubstr("is inside a wall"));
  EXPECT_THAT(begun({triangles_of(boxes)}, "4,0,5"), HasSubstr("is inside a wall"));
  EXPECT_THAT(begun({.boxes = boxes}, "30,0,5"), HasSubstr("has no ground beneath it"));
  EXPECT_THAT(begun({.boxes = boxes}, "7,5"), HasSubstr("X,Y,Z"));
  // A room may be a cube that faces out.
  EXPECT_EQ(begun({triangles_of({boxes[1]})}, "7,0,5"), "");
}

std::string station_text(const std::string& name) {
  return contents(project(cat("examples/levels/station/", name, ".wend.toml")));
}

std::unique_ptr<Level> opened(const std::string& text) {
  Folder folder;
  return must(formats::open_one(folder.write("scene.wend.toml", text)));
}

/// Without the table that begins with `heading`, up to the next empty line.
std::string without(std::string text, const std::string& heading) {
  const std::size_t begin = text.find(heading);
  return text.erase(begin, text.find("\n\n", begin) - begin);
}

TEST(Station, EverySceneIsSoundAndWalkedWithoutARecovery) {
  const std::filesystem::path folder = project("examples/levels/station");
  const formats::Opened all = formats::open({&folder, 1});
  ASSERT_THAT(all.levels, SizeIs(7));
  for (const auto& level : all.levels) {
    SCOPED_TRACE(level->about().name);
    const Web web = level->derive();
    EXPECT_THAT(findings_of(check(*level, web)), IsEmpty());
    for (const Stick stick : sticks) {
      const Walk done = must(walk(*level, web, {.stick = stick}));
      EXPECT_EQ(misses_of(done), "");
      EXPECT_EQ(done.visited.size(), web.places().size());
      EXPECT_EQ(done.recoveries, 0);
    }
  }
}

TEST(Station, WithoutItsElevatorOrItsFloatZoneAWalkFails) {
  const auto decks = opened(without(station_text("5-decks"), "[[elevator]]"));
  EXPECT_EQ(checked(*decks).verdict, Verdict::not_completable);
  EXPECT_FALSE(must(walk(*decks, decks->derive())).walked());
  const auto core = opened(without(station_text("6-core"), "[[float_zone]]"));
  EXPECT_THAT(findings_of(checked(*core)), Contains(HasSubstr("item-unreachable: item log book")));

  // Nor do the inputs that worked with the elevator do without it.
  const auto whole = opened(station_text("5-decks"));
  const Web web = decks->derive();
  const std::unique_ptr<Sim> sim = must(decks->play(web));
  const Walk done = must(walk(*whole, whole->derive()));
  for (const Intent& intent : done.playthroughs.back().intents) sim->step(intent);
  EXPECT_EQ(sim->observe().outcome, Outcome::dead);
}

TEST(Station, TheWardenSendsTheBodyBackTwice) {
  const auto level = opened(station_text("7-warden"));
  const Walk done = must(walk(*level, level->derive()));
  ASSERT_THAT(done.playthroughs, SizeIs(1));
  const std::vector<Spot>& spots = done.playthroughs[0].spots;
  std::vector<Vec3> ends;
  for (std::size_t i = 1; i < spots.size(); ++i) {
    if (length(spots[i].at - spots[i - 1].at) > 0.1 + 1e-9) ends.push_back(spots[i].at);
  }
  EXPECT_THAT(ends, ElementsAre(Vec3{3, 0, 3}, Vec3{3, 0, 3}));
}

TEST(Station, PositionChangesOnlyThroughCollision) {
  Layout layout = {.boxes = doorway(3)};
  layout.boxes.push_back(block({15, 0, 0}, {20, 3, 4}));
  layout.doors = {{block({9.8, 0, 5}, {10.2, 3, 8}), {0, 0, 3}}};
  layout.elevators = {{block({16, -0.5, 4}, {19, 0, 7}), {0, 3, 0}}};
  const auto level = scene_level(layout, {2, 0, 2}, {18, 3, 2});
  for (const Stick stick : sticks) {
    const Walk done = must(walk(*level, level->derive(), {.stick = stick}));
    ASSERT_EQ(misses_of(done), "");
    // The stage has no planner and no way to place a body: it has only the stick.
    scene::Stage stage = must(scene::Stage::begin(layout, {}, {2, 0, 2}));
    const Playthrough& played = done.playthroughs.back();
    for (std::size_t i = 0; i < played.intents.size(); ++i) {
      stage.step(played.intents[i].wish);
      ASSERT_EQ(stage.stance().feet, played.spots[i + 1].at) << i;
    }
    EXPECT_LT(length(stage.stance().feet - Vec3{18, 3, 2}), 0.6);
  }
}

/// Terraces of random heights, with clutter and things that move.
Layout any_layout(Dice& dice, int size) {
  Layout layout;
  for (int x = 0; x < 18; x += 6) {
    for (int z = 0; z < 18; z += 6) {
      const double top = x + z == 0 || dice.percent(50) ? 0 : dice.real(-2.5, 2);
      if (x + z == 0 || dice.percent(90))
        layout.boxes.push_back(block({x + 0.0, -4, z + 0.0}, {x + 6.0, top, z + 6.0}));
    }
  }
  const auto somewhere = [&](double low, double high) {
    const Vec3 at = any_point(dice, {0, low, 0}, {18, high, 18});
    return at.x < 8 && at.z < 8 ? at + Vec3{9, 0, 0} : at;
  };
  for (int i = 0; i < 2 + size / 10; ++i)
    layout.boxes.push_back(
        {somewhere(-1, 2), any_point(dice, {0, 0.1, 0.1}, {1, 1.5, 3}), any_rotation(dice)});
  if (dice.percent(40)) layout.triangles = triangles_of(std::exchange(layout.boxes, {}));
  if (dice.percent(30))
    layout.doors = {{{somewhere(1, 1), {2, 1.5, 0.2}}, {0, 3, 0}, 1, dice.real(0.2, 2)}};
  if (dice.percent(30))
    layout.elevators = {
        {{somewhere(-0.2, -0.2), {1.5, 0.2, 1.5}}, {0, dice.real(1, 2), 0}, 1, 1.5}};
  if (dice.percent(20)) layout.spinners = {{{somewhere(1, 1), {1.5, 1, 0.2}}}};
  if (dice.percent(30))
    layout.float_zones = {{somewhere(1, 2), any_point(dice, {1, 1, 1}, {3, 3, 3})}};
  if (dice.percent(30))
    layout.send_backs = {
        {{somewhere(0, 1), {1, 1, 2}}, {2, 0, 3}, static_cast<unsigned>(dice.below(3))}};
  return layout;
}

/// Replays a plan to each sure leg that play can come to, and over it. Returns how many.
int take_every_leg(const Level& level, const Web& web, Stick stick) {
  const std::unique_ptr<Sim> sim = must(level.play(web));
  std::set<std::pair<NodeId, State>> seen = {{web.start(), State(web)}};
  std::deque<std::pair<Standing, Plan>> open = {{{web.start(), State(web)}, {}}};
  std::set<std::size_t> taken;
  for (; !open.empty(); open.pop_front()) {
    for (std::size_t i = 0; i < web.legs().size(); ++i) {
      const Leg& leg = web.legs()[i];
      auto [at, plan] = open.front();
      if (!leg.sure || leg.from != at.node || !at.state.allows(leg.guard)) continue;
      for (const ActionId action : leg.forces) at.state.perform(web, action);
      plan.steps.push_back({LegId(i)});
      if (taken.insert(i).second) {
        EXPECT_EQ(misses_of(replay(*sim, web, plan, {.stick = stick})), "") << "leg " << i;
      }
      if (seen.emplace(leg.to, at.state).second) open.push_back({{leg.to, at.state}, plan});
    }
  }
  return static_cast<int>(taken.size());
}

TEST(RandomScenes, EveryCompletableOneIsWalkedAndEverySureLegTaken) {
  int walked = 0;
  int legs = 0;
  const auto property = [&](Dice& dice, int size) {
    const Layout layout = any_layout(dice, size);
    const Vec3 above = any_point(dice, {7, 9, 7}, {18, 9, 18});
    const auto ground =
        must(scene::Scene::of(layout.triangles, layout.boxes)).cast(above, above - Vec3{0, 20, 0});
    const auto level = scene_level(layout, {2, 0, 2}, ground ? ground->at : Vec3{4, 0, 4});
    walked += judged(*level) == Verdict::completable ? 1 : 0;
    for (const Stick stick : sticks) legs += take_every_leg(*level, level->derive(), stick);
  };
  for_all_seeds(24, property,
                {{9609313095028520564U, 90},  // passes close by a send-back
                 {3367186115422231719U, 40},  // is pushed off its line
                 {888, 80},                   // keeps within a skin of a wall
                 {3216, 85},                  // brushes a corner while perched
                 {147, 46},                   // enters a float zone over a fall
                 {4677, 31},                  // flies along a zone's edge
                 {10625, 20},                 // falls into a dip and climbs out
                 {7817, 40},                  // floats at a zone's very bottom
                 {920, 11},                   // leaves an elevator over a gap
                 {2860, 32},                  // leaves an elevator into a float zone
                 {1255, 43},                  // falls through a send-back's corner
                 {8064, 85}});                // ends on a polygon that has no floor cell
  EXPECT_GT(walked, 8);
  EXPECT_GT(legs, 80);
}

/// Puts items at some of the spots that random play comes to. It goes on from each new spot that it
/// has found, so that it gets into corners.
void add_items_by_play(Dice& dice, const scene::Stage& first, scene::Map& map) {
  std::vector<scene::Stage> stages = {first};
  std::set<std::array<double, 3>> seen;
  for (int burst = 0; burst < 500; ++burst) {
    scene::Stage stage = stages[dice.below(static_cast<int>(stages.size()))];
    const Vec3 wish = any_point(dice, {-2, -2, -2}, {2, 2, 2});
    for (int frame = 0; frame < 40 || !stage.stance().grounded; ++frame) {
      if (stage.step(wish).dead || frame > 200) break;
    }
    const Vec3 at = stage.stance().feet;
    if (stage.step({}).dead ||
        !seen.insert({std::round(at.x / 2), std::round(at.y), std::round(at.z / 2)}).second)
      continue;
    stages.push_back(stage);
    if (stages.size() % 3 == 0) map.objects.push_back({Role::item, {}, at});
  }
}

TEST(RandomScenes, NowhereThatRandomPlayComesToIsRuledOut) {
  for_all_seeds(16, [&](Dice& dice, int size) {
    scene::Map map = {"test", "test", any_layout(dice, size), {{Role::start, {}, {2, 0, 2}}}};
    add_items_by_play(dice, must(scene::Stage::begin(map.layout, {}, {2, 0, 2})), map);
    EXPECT_THAT(findings_of(checked(*must(scene::make_level(map)))),
                Not(Contains(HasSubstr("item-unreachable"))));
  });
}

/// With up to three locked doors, of which one may lean. The keys to those that `has_key` lie by
/// the start.
scene::Map any_locked_map(Dice& dice, int size, std::array<bool, 3>& has_key) {
  scene::Map map = {"test", "test", any_layout(dice, size), {{Role::start, {}, {2, 0, 2}}}};
  map.layout.doors.clear();
  for (int i = 0; i < 3; ++i) {
    const Box box = {any_point(dice, {9, -1, 3}, {15, 2, 15}),
                     any_point(dice, {0, 0.2, 1}, {1, 3, 6}),
                     i == 0 && dice.percent(50) ? any_rotation(dice) : scene::Rotation{}};
    if (scene::Outline(box).depth({2, 2.5}) > -2.5) continue;
    const std::string key = cat("k", map.doors.size());
    has_key[map.doors.size()] = dice.percent(60);
    if (has_key[map.doors.size()])
      map.objects.push_back({.role = Role::key, .at = {2, 0, 2}, .key = key, .spent = i == 0});
    map.layout.doors.push_back(
        {box, dice.percent(50) ? Vec3{0, 9, 0} : any_point(dice, {0, -6, -6}, {6, 6, 6})});
    map.doors.push_back({{}, key});
  }
  return map;
}

TEST(RandomScenes, NowhereThatPlayComesToPastLockedDoorsIsRuledOut) {
  for_all_seeds(8, [&](Dice& dice, int size) {
    std::array<bool, 3> has_key = {};
    scene::Map map = any_locked_map(dice, size, has_key);
    scene::Stage stage = must(scene::Stage::begin(map.layout, {}, {2, 0, 2}));
    for (std::size_t i = 0; i < map.doors.size(); ++i) stage.lock(i, !has_key[i]);
    add_items_by_play(dice, stage, map);
    EXPECT_THAT(findings_of(checked(*must(scene::make_level(map)))),
                Not(Contains(HasSubstr("item-unreachable"))));
  });
}

TEST(RandomScenes, EveryPlanPastLockedDoorsIsWalked) {
  int walked = 0;
  for_all_seeds(10, [&](Dice& dice, int size) {
    std::array<bool, 3> has_key = {};
    scene::Map map = any_locked_map(dice, size / 2, has_key);
    // A doubt about getting stuck would leave the report without its plan.
    map.waivers = {{.rule = "softlock", .reason = "Only the plan is tested."}};
    const auto still = must(scene::Scene::of(map.layout.triangles, map.layout.boxes));
    for (int exit = 0; exit < 5; ++exit) {
      const Vec3 above = any_point(dice, {14, 9, 1}, {18, 9, 17});
      if (const auto ground = still.cast(above, above - Vec3{0, 20, 0}))
        map.objects.push_back({Role::exit, {}, ground->at});
    }
    const auto level = must(scene::make_level(map));
    const Web web = level->derive();
    const Report report = check(*level, web);
    if (report.plan.steps.empty()) return;
    ++walked;
    const Walk done =
        replay(*must(level->play(web)), web, report.plan, {.stick = sticks[dice.below(2)]});
    EXPECT_EQ(misses_of(done), "");
  });
  EXPECT_GT(walked, 2);
}

class Meshes : public CorpusTest {};

// `./dev bench meshes` walks them all.
TEST_F(Meshes, PairsThatDetourJoinsAreWalked) {
  for (const std::string name : {"nav_test", "dungeon"}) {
    const scene::Map map = must(formats::read_mesh(corpus(cat("meshes/", name, ".obj"))));
    EXPECT_THAT(map.layout.triangles, SizeIs(name == "dungeon" ? 10'133 : 1'612));
    std::vector<bench::Pair> pairs =
        bench::listed_pairs(corpus(cat("meshes/", name, ".pairs.tsv")));
    EXPECT_THAT(pairs, SizeIs(name == "dungeon" ? 0 : 21));
    const bench::DetourPeer peer(map.layout.triangles);
    for (const bench::Pair& pair : peer.seeded_pairs(30)) pairs.push_back(pair);

    const scene::Router router = must(scene::Router::over(map.layout));
    scene::RouteScratch scratch;
    for (bench::Pair pair : pairs) {
      const double expected = peer.route(pair).value();
      ASSERT_EQ(router.rehearse(pair.from, pair.to, scratch), RouteStatus::found)
          << position_text(pair.from, 3);
      EXPECT_LT(scratch.length(), 1.2 * expected + 1);
    }
    const auto text = [](Vec3 at) { return cat(at.x, ",", at.y, ",", at.z); };
    for (const bench::Pair& pair : {pairs.front(), pairs.back()}) {
      EXPECT_EQ(
          judged(*must(scene::make_level(map, {.start = text(pair.from), .goal = text(pair.to)}))),
          Verdict::completable);
    }
  }
}

}  // namespace
}  // namespace wend::test
