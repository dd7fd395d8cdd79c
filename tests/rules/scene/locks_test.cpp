#include <array>
#include <map>
#include <set>

#include "base/text.hpp"
#include "scene/shapes.hpp"
#include "support/levels.hpp"
#include <wend/rules/scene/map.hpp>
#include <wend/walk/walk.hpp>

namespace wend::test::scene_locks {
namespace {

std::string triple(Vec3 v) { return cat("[", v.x, ", ", v.y, ", ", v.z, "]"); }

std::string box(Vec3 low, Vec3 high) {
  return cat("{ low = ", triple(low), ", high = ", triple(high), " },\n");
}

std::string door(Vec3 low, Vec3 high, Vec3 slide, const std::string& fields) {
  return cat("[[door]]\nlow = ", triple(low), "\nhigh = ", triple(high),
             "\nslide = ", triple(slide), "\n", fields, "\n");
}

std::string thing(const std::string& role, Vec3 at, const std::string& fields = "") {
  return cat("[[object]]\nclass = '", role, "'\nat = ", triple(at), "\n", fields, "\n");
}

Result<std::unique_ptr<Level>> try_scene(const std::string& boxes, const std::string& rest) {
  Folder folder;
  return formats::open_one(folder.write(
      "scene.wend.toml", cat("version = 1\n[scene]\nboxes = [\n", boxes, "]\n", rest)));
}

std::unique_ptr<Level> scene_of(const std::string& boxes, const std::string& rest) {
  return must(try_scene(boxes, rest));
}

std::string misses_of(const Walk& done) {
  std::string text;
  for (const Miss& miss : done.not_walked) text += miss.reason + "\n";
  return text;
}

/// "pass", "unknown", or the rule of the first error. A pass is also walked, with both sticks.
std::string outcome(const Level& level) {
  const Web web = level.derive();
  const Report report = check(level, web);
  for (const Finding& finding : report.findings) {
    if (finding.severity == Severity::error) return finding.rule;
  }
  if (report.verdict != Verdict::completable) return "unknown";
  for (const Stick stick : {Stick::analogue, Stick::eight_way}) {
    const Walk done = must(walk(level, web, {.stick = stick}));
    EXPECT_EQ(misses_of(done), "");
    EXPECT_EQ(done.recoveries, 0);
  }
  return "pass";
}

std::string outcome(const std::string& boxes, const std::string& rest) {
  return outcome(*scene_of(boxes, rest));
}

// A floor from x = 0 to 20, with a wall across it at x = 10 and a doorway from z = 3 to 6.
const std::string yard = box({0, -1, 0}, {20, 0, 10});
const std::string rooms = yard + box({10, 0, -3}, {11, 4, 3}) + box({10, 0, 6}, {11, 4, 13});
const std::string start = thing("start", {2, 0, 2});
const std::string ends = start + thing("exit", {18, 0, 2});

std::string gate(const std::string& fields = "key = 'red'", Vec3 slide = {0, 4, 0}) {
  return door({10.4, 0, 3}, {10.6, 4, 6}, slide, "name = 'gate'\n" + fields);
}

std::string red_key(Vec3 at, const std::string& fields = "") {
  return thing("key", at, "key = 'red'\n" + fields);
}

/// Pushes along x for four seconds, pressing use at every frame.
Observation push(Sim& sim) {
  for (int frame = 0; frame < 240; ++frame) sim.step({.wish = {1, 0, 0}, .use = true});
  return sim.observe();
}

TEST(SceneLocks, AKeyOpensItsDoorFromTheNearSideOnly) {
  for (const Vec3 slide : {Vec3{0, 4, 0}, {0, -4, 0}, {0, 0, 3}}) {
    for (const std::string fields : {"", "spent = true"}) {
      SCOPED_TRACE(triple(slide) + fields);
      const std::string locked = ends + gate("key = 'Red'", slide);
      EXPECT_EQ(outcome(rooms, locked + red_key({3, 0, 8}, fields)), "pass");
      EXPECT_EQ(outcome(rooms, locked + red_key({15, 0, 8}, fields)), "exit-unreachable");
    }
  }
  EXPECT_EQ(outcome(rooms, ends + gate("")), "pass");
  EXPECT_EQ(outcome(rooms, ends + gate("key = 'red'\nopen = true")), "pass");
  EXPECT_THAT(events_of(checked(*scene_of(rooms, ends + gate() + red_key({3, 0, 8}))).plan),
              ElementsAre("take key red", HasSubstr("door gate"), HasSubstr("exit")));
}

TEST(SceneLocks, ATightOrTurnedDoorwayIsLockedAlike) {
  const std::string tight = rooms + box({10, 0, 4.3}, {11, 4, 6});
  EXPECT_EQ(outcome(tight, ends + gate() + red_key({3, 0, 8})), "pass");
  EXPECT_EQ(outcome(tight, ends + gate() + red_key({15, 0, 8})), "exit-unreachable");
  for (const std::string turn : {"turn = [0, 30, 0]", "turn = [0, 20, 15]"}) {
    const std::string turned = door({10, -1, -4}, {10.3, 5, 14}, {0, 9, 0}, "key = 'red'\n" + turn);
    EXPECT_EQ(outcome(yard, ends + turned + red_key({3, 0, 8})), "pass") << turn;
    EXPECT_EQ(outcome(yard, ends + turned + red_key({17, 0, 8})), "exit-unreachable") << turn;
  }
}

TEST(SceneLocks, ALockedDoorIsSolidUntilItsKeyIsTaken) {
  for (const auto& [z, passes] : {std::pair(4.5, true), {8, false}}) {
    const auto level = scene_of(rooms, thing("start", {2, 0, 4.5}) + gate() + red_key({4, 0, z}));
    const Web web = level->derive();
    const double x = push(*must(level->play(web))).spot.at.x;
    EXPECT_EQ(x > 11, passes);
    EXPECT_GT(x, 9.7);
  }
}

TEST(SceneLocks, NothingIsTouchedThroughALockedDoor) {
  const std::string inline_start = thing("start", {2, 0, 4.5});
  const std::string behind = "reach = 0.7";
  const auto level = scene_of(rooms, inline_start + thing("exit", {10.7, 0, 4.5}, behind) + gate());
  EXPECT_EQ(outcome(*level), "exit-unreachable");
  const Web web = level->derive();
  EXPECT_EQ(push(*must(level->play(web))).outcome, Outcome::playing);
  EXPECT_EQ(outcome(rooms, ends + gate() + red_key({10.7, 0, 4.5}, behind)), "exit-unreachable");

  const std::string in_the_door = start + thing("exit", {10.5, 0, 4.5}) + gate();
  EXPECT_EQ(outcome(rooms, in_the_door), "exit-unreachable");
  EXPECT_EQ(outcome(rooms, in_the_door + red_key({3, 0, 8}, "spent = true")), "pass");
  // A button on the door's own face is on this side of it.
  EXPECT_EQ(outcome(rooms, ends + gate("") +
                               thing("switch", {10.4, 1, 4.5}, "target = 'gate'\nreach = 0.5")),
            "pass");
}

TEST(SceneLocks, AWayRoundOrOverALockedDoorCounts) {
  EXPECT_EQ(outcome(yard + box({10, 0, -3}, {11, 4, 3}), ends + gate()), "pass");
  const std::string tight = yard + box({10, 0, -3}, {11, 4, 3}) + box({10, 0, 7.9}, {11, 4, 13});
  EXPECT_EQ(outcome(tight, ends + gate()), "pass");
  const std::string bridge = "ramps = [{ from = [3, 0, 8], to = [10, 4, 8], width = 3 }]\n";
  EXPECT_EQ(outcome(rooms, bridge + ends + gate("key = 'red'", {0, -4, 0})), "pass");

  const auto low = scene_of(rooms, ends + door({10, 0, 3}, {11, 0.5, 6}, {0, 4, 0}, "key = 'red'"));
  EXPECT_EQ(outcome(*low), "unknown");
  EXPECT_THAT(checked(*low).reasons, Contains(HasSubstr("over or past the door")));
}

TEST(SceneLocks, AHatchGuardsTheDropThroughIt) {
  const std::string decks = box({0, -1, 0}, {8, 0, 10}) + box({12, -1, 0}, {14, 0, 10}) +
                            box({8, -1, 0}, {12, 0, 3}) + box({8, -1, 7}, {12, 0, 10}) +
                            box({4, -6, 2}, {13, -5, 8});
  const std::string hatch = start + thing("exit", {6, -5, 5}) +
                            door({8, -0.6, 3}, {12, -0.2, 7}, {-4, 0, 0}, "key = 'red'");
  EXPECT_EQ(outcome(decks, hatch), "exit-unreachable");
  EXPECT_EQ(outcome(decks, hatch + red_key({3, 0, 8}, "spent = true")), "pass");
  EXPECT_EQ(route(*scene_of(decks, hatch), "10,-0.2,5", "exit").status, RouteStatus::shut);
}

TEST(SceneLocks, ADoorThatSlidesOutAsABridgeNeedsItsSwitch) {
  const std::string banks = box({0, -2, 0}, {8, 0, 10}) + box({14, -2, 0}, {20, 0, 10});
  const std::string bridge = ends + door({14, -0.6, 3}, {20, -0.1, 7}, {-6, 0, 0}, "name = 'span'");
  EXPECT_EQ(outcome(banks, bridge + thing("switch", {3, 0, 8}, "target = 'span'")), "pass");
  EXPECT_EQ(outcome(banks, bridge + thing("switch", {17, 0, 9}, "target = 'span'")),
            "exit-unreachable");
}

TEST(SceneLocks, ARideThroughALockedDoorIsRuledOutWithoutTheKeyAndDoubtedWithIt) {
  const std::string banks = box({0, -1, 0}, {5, 0, 10}) + box({15, -1, 0}, {20, 0, 10});
  const std::string ferry = ends + "[[elevator]]\nlow = [5, -1, 3]\nhigh = [8, 0, 6]\n" +
                            "travel = [7, 0, 0]\n" +
                            door({10, -3, -3}, {10.2, 4, 13}, {0, 8, 0}, "key = 'red'");
  EXPECT_EQ(outcome(banks, ferry), "exit-unreachable");
  EXPECT_EQ(outcome(banks, ferry + red_key({3, 0, 8})), "unknown");
}

TEST(SceneLocks, ADoorGuardsTheWayThroughAFloatZone) {
  const std::string banks = box({0, -1, 0}, {6, 0, 10}) + box({14, -1, 0}, {20, 0, 10});
  const std::string afloat = ends + "[[float_zone]]\nlow = [5, 0, 3]\nhigh = [15, 2, 6]\n" +
                             door({10, -9, -3}, {10.2, 6, 13}, {0, 16, 0}, "key = 'red'");
  EXPECT_EQ(outcome(banks, afloat), "exit-unreachable");
  EXPECT_EQ(outcome(banks, afloat + red_key({3, 0, 8})), "pass");
}

TEST(SceneLocks, AJumpIsGuardedByADoorThatItPassesAndNotByOneThatItClears) {
  const auto jumped = [](double door_height, Vec3 key) {
    scene::Map map = {"test", "test"};
    map.layout.boxes = {block({0, -1, 0}, {9, 0, 4}), block({12, -1, 0}, {20, 0, 4})};
    map.layout.doors = {{block({10.4, -9, -9}, {10.6, door_height, 13}), {0, 20, 0}}};
    map.doors = {{{"gate"}, "red"}};
    map.objects = {{Role::start, {}, {2, 0, 2}},
                   {Role::exit, {}, {18, 0, 2}},
                   {.role = Role::key, .at = key, .key = "red"}};
    map.jump = {1.2, 4};
    return outcome(*must(scene::make_level(map)));
  };
  EXPECT_EQ(jumped(5, {16, 0, 2}), "exit-unreachable");
  EXPECT_EQ(jumped(5, {4, 0, 2}), "pass");
  EXPECT_NE(jumped(0.95, {16, 0, 2}), "exit-unreachable");
}

TEST(SceneLocks, ADoorCannotBeRacedAndOneShutOnTheBodyLetsItOut) {
  const std::string closer = "target = 'gate'\naction = 'close'\n";
  const std::string open = thing("start", {2, 0, 4.5}) + gate("open = true");
  const auto beside = scene_of(rooms, open + thing("switch", {9, 0, 4.5}, closer));
  const Web web = beside->derive();
  EXPECT_LT(push(*must(beside->play(web))).spot.at.x, 10);

  // The switch shuts the gate and opens the next door. Only a body in the gate can have both.
  const std::string two = rooms + box({15, 0, -3}, {16, 4, 3}) + box({15, 0, 6}, {16, 4, 13});
  const auto swap = [&](Vec3 at) {
    return outcome(two, ends + gate("open = true") +
                            door({15, 0, 3}, {16, 4, 6}, {0, 4, 0}, "name = 'next'") +
                            thing("switch", at, "target = ['gate', 'next']\naction = 'toggle'"));
  };
  EXPECT_EQ(swap({7, 0, 4.5}), "exit-unreachable");
  EXPECT_EQ(swap({10, 0, 4.5}), "unknown");
}

TEST(SceneLocks, ACloseCallThatHidesASoftlockKeepsTheLevelFromPassing) {
  // The floor beyond x = 6 is lower. The only way back for the key is up a ramp of some width.
  const auto with_way_back = [](double width) {
    const std::string ramp = "ramps = [{ from = [9, -2, 9], to = [6, 0, 9], width = 2 }]\n";
    return outcome(box({0, -3, 0}, {6, 0, 10}) + box({6, -3, 0}, {20, -2, 10}) +
                       box({5, -2, 4}, {9, 4, 9 - width / 2}) +
                       box({5, -2, 9 + width / 2}, {9, 4, 13}),
                   ramp + start + thing("exit", {18, -2, 2}) + red_key({2, 0, 8}) +
                       door({14, -2, -3}, {15, 4, 13}, {0, 7, 0}, "key = 'red'"));
  };
  EXPECT_EQ(with_way_back(1.8), "pass");
  EXPECT_EQ(with_way_back(1.15), "unknown");
  EXPECT_EQ(with_way_back(0.5), "softlock");
}

TEST(SceneLocks, SlipsInNamesAreBrokenReferences) {
  EXPECT_THAT(
      findings_of(checked(*scene_of(rooms, ends + gate("key = 'redd'") + red_key({3, 0, 8})))),
      Contains(AllOf(HasSubstr("broken-reference"), HasSubstr("redd"))));
  const Report report =
      checked(*scene_of(rooms, ends + gate("") + thing("switch", {3, 0, 8}, "target = 'gaet'")));
  EXPECT_THAT(findings_of(report),
              Contains(AllOf(HasSubstr("broken-reference"), HasSubstr("gaet"))));
  EXPECT_EQ(report.verdict, Verdict::unknown);
  EXPECT_THAT(refusal(try_scene(rooms, thing("exit", {2, 0, 2}, "spent = true"))),
              HasSubstr("spent"));
}

TEST(SceneLocks, ARouteIsShutByALockedDoorAlone) {
  const auto level =
      scene_of(rooms + box({30, -1, 0}, {34, 0, 4}), ends + gate() + red_key({3, 0, 8}));
  EXPECT_EQ(route(*level, "start", "RED").status, RouteStatus::found);
  EXPECT_EQ(route(*level, "start", "exit").status, RouteStatus::shut);
  EXPECT_NEAR(route(*level, "start", "exit", true).length, 17, 1);
  EXPECT_EQ(route(*level, "start", "32,0,2").status, RouteStatus::no_way);
  EXPECT_EQ(
      route(*scene_of(rooms, ends + gate("key = 'red'\nopen = true")), "start", "exit").status,
      RouteStatus::found);
  const auto round = scene_of(yard + box({10, 0, -3}, {11, 4, 3}), ends + gate());
  EXPECT_GT(route(*round, "start", "exit").length, route(*round, "start", "exit", true).length + 1);
}

TEST(SceneLocks, KeysAndSwitchesAreCountedAndDrawn) {
  const auto level = scene_of(
      rooms, ends + gate() + red_key({3, 0, 8}) + thing("switch", {5, 0, 8}, "target = 'gate'"));
  EXPECT_EQ(fact(*level, "keys"), "1");
  EXPECT_EQ(fact(*level, "switches"), "1");
  std::map<Ink, std::string> marks;
  for (const Shape& shape : level->picture().shapes) marks[shape.ink] = shape.text;
  EXPECT_EQ(marks[Ink::key], "key red");
  EXPECT_THAT(marks[Ink::control], HasSubstr("switch"));
  EXPECT_THAT(marks[Ink::door], HasSubstr("needs key red"));
}

TEST(SceneStarts, EachMustWork) {
  const std::string two = start + thing("start", {15, 0, 8}, "name = 'far'") + gate();
  EXPECT_EQ(outcome(rooms, two + thing("exit", {18, 0, 2}) + red_key({3, 0, 8})), "pass");
  const auto level = scene_of(rooms, two + thing("exit", {3, 0, 8}));
  const Web web = level->derive();
  const Report report = check(*level, web);
  ASSERT_THAT(findings_of(report), ElementsAre(AllOf(HasSubstr("softlock"), HasSubstr("far"))));
  const Walk stuck = replay(*must(level->play(web)), web, report.findings[0].witness);
  EXPECT_EQ(stuck.playthroughs.back().spots.back().at, (Vec3{15, 0, 8}));
  EXPECT_THAT(refusal(try_scene(rooms, ends + thing("start", {10.5, 0, 1}))),
              HasSubstr("inside a wall"));
}

/// Rooms in rows under one roof. Some lie lower, so that the ways into them are drops.
struct Rooms {
  struct Opening {
    int a = 0;
    int b = 0;
    bool has_door = false;
    int key = -1;
    bool open = false;
  };
  struct Key {
    int room = 0;
    int name = 0;
    bool spent = false;
  };
  struct Switch {
    int room = 0;
    int opening = 0;
    /// Open, close or toggle.
    int action = 0;
    bool once = false;
  };

  int across = 0;
  std::vector<double> floors = {};
  std::vector<Opening> openings = {};
  std::vector<Key> keys = {};
  std::vector<Switch> switches = {};
  int exit = 0;

  /// A room is 7 wide, with a wall of 1 on its far sides.
  [[nodiscard]] Vec3 corner(int room) const {
    const int row = room / across;
    return {8.0 * (room % across), floors[room], 8.0 * row};
  }
};

Rooms random_rooms(Dice& dice) {
  Rooms puzzle{dice.between(2, 3)};
  const int count = puzzle.across * (puzzle.across == 2 || dice.percent(50) ? 2 : 1);
  for (int room = 0; room < count; ++room) {
    puzzle.floors.push_back(room > 0 && dice.percent(25) ? -3 : 0);
    for (const int other : {room % puzzle.across > 0 ? room - 1 : -1, room - puzzle.across}) {
      if (other < 0 || dice.percent(15)) continue;
      const bool has_door = dice.percent(70);
      puzzle.openings.push_back({other, room, has_door,
                                 has_door && dice.percent(65) ? dice.below(2) : -1,
                                 has_door && dice.percent(15)});
    }
  }
  const auto any_room = [&] { return dice.percent(45) ? 0 : dice.below(count); };
  for (int n = dice.between(1, 3); n > 0; --n)
    puzzle.keys.push_back({any_room(), dice.below(2), dice.percent(60)});
  for (int n = dice.below(3); n > 0 && !puzzle.openings.empty(); --n) {
    const int opening = dice.below(static_cast<int>(puzzle.openings.size()));
    if (puzzle.openings[opening].has_door)
      puzzle.switches.push_back({any_room(), opening, dice.below(3), dice.percent(40)});
  }
  puzzle.exit = dice.between(1, count - 1);
  return puzzle;
}

constexpr std::array key_names = {"gold", "iron"};

/// The boxes, and the rest of the file.
std::pair<std::string, std::string> text_of(const Rooms& puzzle, Dice& dice) {
  const int count = static_cast<int>(puzzle.floors.size());
  const Vec3 far = puzzle.corner(count - 1) + Vec3{8, 0, 8};
  std::string boxes = box({-1, 4, -1}, {far.x, 5, far.z}) + box({-1, -4, -1}, {0, 4, far.z}) +
                      box({-1, -4, -1}, {far.x, 4, 0});
  std::string rest =
      thing("start", {3.5, 0, 3.5}) + thing("exit", puzzle.corner(puzzle.exit) + Vec3{2, 0, 3.5});
  for (int room = 0; room < count; ++room) {
    const Vec3 low = puzzle.corner(room);
    boxes += box({low.x, -4, low.z}, low + Vec3{7, 0, 7});
    for (const bool along_z : {true, false}) {
      // `u` goes through the wall, and `v` along it.
      const auto at = [&](double u, double y, double v) {
        return along_z ? Vec3{low.x + u, y, low.z + v} : Vec3{low.x + v, y, low.z + u};
      };
      const auto opening =
          std::find_if(puzzle.openings.begin(), puzzle.openings.end(), [&](const auto& one) {
            return one.a == room && one.b == room + (along_z ? 1 : puzzle.across);
          });
      if (opening == puzzle.openings.end()) {
        boxes += box(at(7, -4, 0), at(8, 4, 8));
        continue;
      }
      const double sill = std::max(low.y, puzzle.floors[opening->b]);
      // Any nearer a corner, a body might swing from one sill to the next over a sunken floor.
      const double left = dice.real(1.5, 2.5);
      const double right = left + dice.real(1.6, 3);
      boxes += box(at(7, -4, 0), at(8, 4, left)) + box(at(7, -4, right), at(8, 4, 8)) +
               box(at(7, -4, left), at(8, sill, right));
      if (!opening->has_door) continue;
      // One that sank past the lower floor might be a lift, which the survey cannot rule out.
      const double sink = low.y == puzzle.floors[opening->b] ? -8 : 8;
      const std::array slides = {Vec3{0, 8, 0}, Vec3{0, sink, 0}, at(0, 0, right) - at(0, 0, left)};
      rest += door(at(7.3, sill, left), at(7.7, 4, right), slides[dice.below(3)],
                   cat("name = 'd", opening - puzzle.openings.begin(),
                       "'\nopen = ", opening->open ? "true" : "false",
                       opening->key < 0 ? "" : cat("\nkey = '", key_names[opening->key], "'")));
    }
  }
  const auto somewhere = [&](int room) {
    return puzzle.corner(room) + any_point(dice, {1.5, 0, 1.5}, {5.5, 0, 5.5});
  };
  for (const Rooms::Key& key : puzzle.keys) {
    rest += thing("key", somewhere(key.room),
                  cat("name = 'k", &key - puzzle.keys.data(), "'\nkey = '", key_names[key.name],
                      "'\nspent = ", key.spent ? "true" : "false"));
  }
  for (const Rooms::Switch& control : puzzle.switches) {
    rest += thing("switch", somewhere(control.room),
                  cat("target = 'd", control.opening, "'\naction = '",
                      std::array{"open", "close", "toggle"}[control.action],
                      "'\nonce = ", control.once ? "true" : "false"));
  }
  return {boxes, rest};
}

/// A state of play, by rooms and by the table in docs/scenes.md alone.
struct Play {
  int room = 0;
  /// A bit for each key, opening and switch.
  unsigned taken = 0;
  unsigned unlocked = 0;
  unsigned used = 0;
  std::array<int, 2> spare = {};
  std::array<bool, 2> kept = {};

  friend auto operator<=>(const Play&, const Play&) = default;
};

std::vector<Play> moves_from(const Rooms& puzzle, const Play& now) {
  std::vector<Play> moves;
  for (unsigned i = 0; i < puzzle.keys.size(); ++i) {
    const Rooms::Key& key = puzzle.keys[i];
    if (key.room != now.room || (now.taken >> i & 1) != 0) continue;
    Play& next = moves.emplace_back(now);
    next.taken |= 1U << i;
    next.spare[key.name] += key.spent ? 1 : 0;
    next.kept[key.name] = next.kept[key.name] || !key.spent;
  }
  for (unsigned i = 0; i < puzzle.switches.size(); ++i) {
    const Rooms::Switch& control = puzzle.switches[i];
    if (control.room != now.room || (now.used >> i & 1) != 0) continue;
    Play& next = moves.emplace_back(now);
    const unsigned bit = 1U << control.opening;
    next.unlocked =
        std::array{now.unlocked | bit, now.unlocked & ~bit, now.unlocked ^ bit}[control.action];
    next.used |= control.once ? 1U << i : 0;
  }
  for (unsigned i = 0; i < puzzle.openings.size(); ++i) {
    const Rooms::Opening& opening = puzzle.openings[i];
    const int other = opening.a + opening.b - now.room;
    if ((opening.a != now.room && opening.b != now.room) ||
        puzzle.floors[other] > puzzle.floors[now.room]) {
      continue;
    }
    Play next = now;
    if ((now.unlocked >> i & 1) == 0 && (opening.key < 0 || !now.kept[opening.key])) {
      if (opening.key < 0 || next.spare[opening.key]-- == 0) continue;
      next.unlocked |= 1U << i;
      moves.push_back(next);
    }
    next.room = other;
    moves.push_back(next);
  }
  return moves;
}

/// The outcome as `outcome` gives it, and the keys that no play comes to.
std::pair<std::string, std::set<std::string>> truth_of(const Rooms& puzzle) {
  Play first;
  for (int i = 0; i < std::ssize(puzzle.openings); ++i) {
    const bool switched = std::any_of(puzzle.switches.begin(), puzzle.switches.end(),
                                      [&](const Rooms::Switch& one) { return one.opening == i; });
    if (puzzle.openings[i].open || (puzzle.openings[i].key < 0 && !switched))
      first.unlocked |= 1U << i;
  }
  std::map<Play, std::vector<Play>> comes_from = {{first, {}}};
  std::vector<Play> finished;
  std::set<std::string> lost;
  for (std::size_t i = 0; i < puzzle.keys.size(); ++i) lost.insert(cat("k", i));
  for (std::vector<Play> open = {first}; !open.empty();) {
    const Play now = open.back();
    open.pop_back();
    if (now.room == puzzle.exit) finished.push_back(now);
    for (std::size_t i = 0; i < puzzle.keys.size(); ++i) {
      if (puzzle.keys[i].room == now.room) lost.erase(cat("k", i));
    }
    for (const Play& next : moves_from(puzzle, now)) {
      if (!comes_from.contains(next)) open.push_back(next);
      comes_from[next].push_back(now);
    }
  }
  std::set<Play> winning;
  while (!finished.empty()) {
    const Play now = finished.back();
    finished.pop_back();
    if (winning.insert(now).second)
      finished.insert(finished.end(), comes_from[now].begin(), comes_from[now].end());
  }
  if (winning.empty()) return {"exit-unreachable", lost};
  return {winning.size() < comes_from.size() ? "softlock" : "pass", lost};
}

TEST(ScenePuzzles, EqualASearchOfAllStatesAndAreWalked) {
  std::map<std::string, int> seen;
  for_all_seeds(120, [&](Dice& dice, int /*size*/) {
    const Rooms puzzle = random_rooms(dice);
    const auto [expected, lost] = truth_of(puzzle);
    const auto [boxes, rest] = text_of(puzzle, dice);
    const auto level = scene_of(boxes, rest);
    const Web web = level->derive();
    const Report report = check(*level, web);
    ++seen[expected];
    ASSERT_EQ(report.verdict,
              expected == "exit-unreachable" ? Verdict::not_completable : Verdict::completable)
        << join(report.reasons, "; ") << "\n"
        << boxes << rest;
    const std::unique_ptr<Sim> sim = must(level->play(web));
    std::set<std::string> unreachable;
    bool traps = false;
    for (const Finding& finding : report.findings) {
      if (finding.rule == "item-unreachable") unreachable.insert(finding.about.subject);
      if (finding.rule != "softlock") continue;
      traps = true;
      ASSERT_EQ(misses_of(replay(*sim, web, finding.witness)), "") << finding.message;
    }
    ASSERT_EQ(unreachable, lost);
    ASSERT_EQ(traps, expected == "softlock");
    if (report.verdict != Verdict::completable) return;
    const Stick stick = dice.percent(50) ? Stick::analogue : Stick::eight_way;
    const Walk done = replay(*sim, web, report.plan, {.stick = stick});
    ASSERT_EQ(misses_of(done), "");
    ASSERT_EQ(done.playthroughs.back().outcome, Outcome::finished);
    if (report.findings.empty()) {
      ASSERT_EQ(misses_of(must(walk(*level, web, {.stick = stick}))), "");
    }
  });
  for (const char* kind : {"pass", "softlock", "exit-unreachable"})
    EXPECT_GT(seen[kind], 12) << kind;
}

}  // namespace
}  // namespace wend::test::scene_locks
