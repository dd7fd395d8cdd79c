#include <set>

#include "scene/shapes.hpp"
#include "support/greybox.hpp"
#include <wend/rules/scene/map.hpp>
#include <wend/walk/walk.hpp>

namespace wend::test::greybox {
namespace {

const std::string sealed = "exit-unreachable";

Nodes gap(double width) {
  return {box("A", {0, -1, 0}, {3, 0, 4}), box("B", {3 + width, -1, 0}, {12, 0, 4})};
}

std::string jump(double height, double across) {
  return cat("[body]\njump_height = ", height, "\njump_across = ", across, "\n");
}

TEST(Jumps, AGapOrAFenceOfOrdinarySizeIsInDoubt) {
  EXPECT_THAT(settled(gap(1.5) + ends), ElementsAre(doubts("be 1.5 far"), sealed, "pass"));
  EXPECT_THAT(settled(gap(4) + ends, "[body]\nradius = 0.3\n"),
              ElementsAre(doubts("a gap 4 long"), sealed, "pass"));
  EXPECT_EQ(outcome(gap(5.5) + ends), sealed);
  const auto fence = [](double top) {
    return ground + ends + Nodes{box("Fence", {6, 0, -4}, {6.1, top, 8})};
  };
  EXPECT_EQ(outcome(fence(0.3)), "pass");
  EXPECT_THAT(settled(fence(1.5)), ElementsAre(doubts("be 1.5 high"), sealed, "pass"));
  EXPECT_EQ(outcome(fence(1.8)), sealed);
  EXPECT_EQ(outcome(fence(0.85), jump(0.5, 3)), sealed);
  EXPECT_EQ(outcome(fence(2.4), jump(2.5, 3)), "pass");
}

TEST(Jumps, AStatedJumpIsSureButNearItsLimit) {
  EXPECT_EQ(outcome(gap(2.75) + ends, jump(1, 3)), "pass");
  EXPECT_THAT(settled(gap(2) + ends, "[body]\njump_height = 1\n"),
              ElementsAre(doubts("jump_across")));
  EXPECT_EQ(outcome(gap(3) + ends, jump(1, 3)), "unknown");
  EXPECT_EQ(outcome(gap(4) + ends, jump(1, 3)), sealed);
  EXPECT_EQ(outcome(gap(6) + ends, jump(1, 6)), "unknown");
}

TEST(Jumps, GoOnFromStonesTooSmallForAPolygonAndReachWhatHangsOverhead) {
  EXPECT_EQ(outcome(gap(7) + ends), sealed);
  EXPECT_EQ(outcome(gap(7) + ends + Nodes{box("Stone", {6.4, -1, 2}, {6.6, 0, 2.2})}), "unknown");
  EXPECT_EQ(outcome(gap(7) + ends + Nodes{box("Stone", {6.4, -1, 2}, {6.6, 0, 2.2})}, jump(1, 4)),
            "pass");
  EXPECT_THAT(settled(ground + start + Nodes{empty("Exit", {6, 3, 2})}),
              ElementsAre(doubts("be 1.2 high"), sealed, "pass"));
  EXPECT_EQ(outcome(ground + start + Nodes{empty("Exit", {6, 4, 2})}), sealed);
}

TEST(Jumps, MayLeadOutOfAShallowPitButNotADeepOne) {
  const auto pit = [](double depth) {
    return start + Nodes{empty("Exit", {3, 0, 2}), box("Top", {0, -5, 0}, {4, 0, 4}),
                         box("Low", {4, -5, 0}, {12, -depth, 4})};
  };
  EXPECT_EQ(outcome(pit(0.3)), "pass");
  EXPECT_THAT(settled(pit(1.2)), ElementsAre(doubts("a ledge 1.2 high"), "softlock", "pass"));
  EXPECT_EQ(outcome(pit(3)), "softlock");
}

TEST(Jumps, OnlyAStatedOneLeadsIntoATrap) {
  const Nodes railed =
      ground + ends +
      Nodes{box("Rail", {-2, 0, 3.9}, {14, 1, 4}), box("Yard", {3, -4, 4}, {9, -3, 9})};
  EXPECT_EQ(outcome(railed), "pass");
  EXPECT_EQ(outcome(railed, jump(1.2, 3)), "softlock");
  EXPECT_EQ(outcome(railed, jump(0.6, 1)), "pass");
}

TEST(Jumps, AFallOfAnyLengthIsInDoubtUntilTheBodyIsDescribed) {
  const Nodes cliff =
      start + Nodes{box("Top", {0, -12, 0}, {4, 0, 4}), box("Low", {4, -12, 0}, {12, -11, 4}),
                    empty("Exit", {11, -11, 2})};
  EXPECT_THAT(settled(cliff), ElementsAre(doubts("a fall of 11"), sealed, "pass"));
  EXPECT_THAT(settled(cliff, jump(1, 3)), ElementsAre(doubts("fall"), sealed, "pass"));
}

TEST(Jumps, AnotherStartThatNeedsOneIsInDoubt) {
  const Nodes marks = {empty("Start", {9, 0, 2}), empty("Start.001", {1, 0, 2})};
  EXPECT_EQ(outcome(gap(2) + marks + Nodes{empty("Exit", {11, 0, 2})}), "unknown");
}

TEST(SceneFile, RulesSettleTheNodesOfItsMeshes) {
  Folder folder;
  write(folder, ground + ends + Nodes{barrier("Door")});
  const auto typed = folder.write("a.wend.toml", "version = 1\n[scene]\nmesh = 'level.gltf'\n");
  EXPECT_EQ(outcome(checked(*must(formats::open_one(typed)))), "unknown");
  folder.write("wend.toml", "version = 1\n[[ignore]]\nname = 'Door'\n");
  EXPECT_EQ(outcome(checked(*must(formats::open_one(typed)))), "pass");
}

TEST(Jumps, ATypedSceneHasNone) {
  Folder folder;
  write(folder, gap(2.5) + ends);
  const auto typed = folder.write("a.wend.toml", "version = 1\n[scene]\nmesh = 'level.gltf'\n");
  EXPECT_EQ(outcome(checked(*must(formats::open_one(typed)))), sealed);
}

/// Throws a body along a parabola through the real collision, and returns where it comes to rest.
std::optional<scene::Stance> thrown(const scene::Scene& scene, const scene::Body& body,
                                    scene::Stance stance, Vec2 run, double height) {
  const double floor = stance.feet.y;
  double lift = 0;
  for (int frame = 1; frame <= 100 && stance.feet.y > floor - 4; ++frame) {
    const double t = frame / 50.0;
    const double rise = 4 * height * t * (1 - t) - lift;
    lift += rise;
    scene.fly(body, stance, {run.x / 50, rise, run.y / 50});
    if (rise >= 0) continue;
    if (const std::optional<scene::Stance> rest = scene.stand(body, stance.feet, 0.01)) return rest;
  }
  return {};
}

TEST(Jumps, NowhereThatRandomJumpsComeToIsRuledOut) {
  int landings = 0;
  for_all_seeds(12, [&](Dice& dice, int size) {
    scene::Map map = {"test", "test", {}, {{scene::Role::start, {}, {1, 0, 1}}}};
    map.layout.boxes = {block({0, -1, 0}, {3, 0, 3})};
    for (int i = 0; i < 12 + size / 8; ++i) {
      const Vec3 at = any_point(dice, {4.5, -1.5, -2}, {12, 2, 6});
      map.layout.boxes.push_back({at, any_point(dice, {0.05, 0.1, 0.05}, {0.9, 0.8, 0.9}),
                                  dice.percent(30) ? any_rotation(dice) : scene::Rotation{}});
    }
    map.in_metres = true;
    const double height = dice.real(0.8, 2.5);
    const double across = dice.real(2.5, 4);
    map.jump = {height, across};
    const scene::Body body = scene::body_of(map);
    const scene::Scene scene = must(scene::Scene::of({}, map.layout.boxes));
    std::vector<scene::Stance> stances = {*scene.stand(body, {2.9, 0, 1}, 1)};
    for (int attempt = 0; attempt < 1500 && stances.size() < 60; ++attempt) {
      const Vec2 aim = {dice.real(-0.7, 1), dice.real(-1, 1)};
      // The legs add a step to the rise, and the rim a radius to each end of the gap.
      const auto rest =
          thrown(scene, body, stances[dice.below(static_cast<int>(stances.size()))],
                 aim * ((across - 2 * body.radius) / length(aim)), height - body.step);
      if (!rest || rest->on == scene::BoxId(0)) continue;
      stances.push_back(*rest);
      map.objects.push_back({scene::Role::item, {}, rest->feet});
      ++landings;
    }
    EXPECT_THAT(findings_of(checked(*must(scene::make_level(map)))),
                Not(Contains(HasSubstr("item-unreachable"))));
  });
  EXPECT_GT(landings, 200);
}

/// Stepping stones from x = 0 on, at all heights, with a gate across them and its key on one.
scene::Map any_course(Dice& dice, int size) {
  scene::Map map = {"test", "test", {}, {{scene::Role::start, {}, {1.5, 0, 1.5}}}};
  map.in_metres = true;
  map.jump = {dice.real(0.8, 1.6), dice.real(2.5, 4)};
  map.waivers = {{.rule = "softlock", .reason = "Only the ways are tested."}};
  Vec3 corner = {0, 0, 0};
  std::vector<Vec3> tops;
  for (int i = 0; i < 4 + size / 25; ++i) {
    const Vec3 side = i == 0 || dice.percent(70) ? any_point(dice, {3, 0, 3}, {5, 0, 5})
                                                 : any_point(dice, {0.3, 0, 0.3}, {2, 0, 2});
    map.layout.boxes.push_back(block(corner - Vec3{0, dice.real(0.2, 3), 0}, corner + side));
    tops.push_back(corner + side / 2);
    corner = corner + Vec3{side.x + (dice.percent(30) ? 0 : dice.real(0.5, 3)), dice.real(-1, 1.1),
                           dice.real(-2, 2)};
  }
  const Vec3 gate = tops[1 + dice.below(static_cast<int>(tops.size()) - 2)];
  map.layout.doors = {{block(gate - Vec3{0.05, 9, 12}, gate + Vec3{0.05, 9, 12}), {}, 2.4, 0.05}};
  map.doors = {{{"gate"}, "red"}};
  const Vec3 key = tops[dice.below(3)] + Vec3{-0.6, dice.percent(30) ? 2.4 : 0.5, 0};
  map.objects.push_back({.role = scene::Role::key, .at = key, .key = "red"});
  map.objects.push_back({scene::Role::exit, {}, tops.back()});
  if (dice.percent(40)) map.layout.triangles = triangles_of(std::exchange(map.layout.boxes, {}));
  return map;
}

TEST(JumpCourses, EveryCompletableOneIsWalked) {
  int walked = 0;
  const auto is_walked = [&](Dice& dice, int size) {
    const auto level = must(scene::make_level(any_course(dice, size)));
    const Web web = level->derive();
    const Report report = check(*level, web);
    if (report.verdict != Verdict::completable) return;
    ++walked;
    const Walk done = replay(*must(level->play(web)), web, report.plan,
                             {.stick = dice.percent(50) ? Stick::analogue : Stick::eight_way});
    EXPECT_TRUE(done.walked()) << done.not_walked[0].reason;
    EXPECT_EQ(done.recoveries, 0);
  };
  for_all_seeds(24, is_walked);
  EXPECT_GT(walked, 5);
  // This one takes off at the very edge of the gate's reach.
  Dice dice(16514277338420856767U);
  is_walked(dice, 25);
}

TEST(JumpCourses, RandomPlayNeverComesToWhatIsRuledOut) {
  std::size_t spots = 0;
  for_all_seeds(10, [&](Dice& dice, int size) {
    scene::Map map = any_course(dice, size);
    map.objects.pop_back();
    const auto level = must(scene::make_level(map));
    const Web web = level->derive();
    std::vector<std::unique_ptr<Sim>> sims;
    sims.push_back(must(level->play(web)));
    std::set<std::array<double, 3>> seen;
    for (int burst = 0; burst < 1200; ++burst) {
      const int known = static_cast<int>(sims.size());
      std::unique_ptr<Sim> sim =
          sims[known - 1 - dice.below(dice.percent(50) ? known : std::min(known, 6))]->clone();
      Intent intent{.wish = any_point(dice, {-1, 0, -1}, {3, 0, 1}), .use = true};
      const int takeoff = dice.below(40);
      Observation now = sim->observe();
      for (int frame = 0;
           now.outcome == Outcome::playing && frame < 200 && (frame < 30 || !now.grounded);
           ++frame) {
        intent.jump = frame == takeoff;
        now = sim->step(intent);
      }
      const Vec3 at = now.spot.at;
      if (now.outcome != Outcome::playing || !now.grounded ||
          !seen.insert({std::round(at.x * 2), std::round(at.y * 2), std::round(at.z / 2)}).second)
        continue;
      sims.push_back(std::move(sim));
      map.objects.push_back({scene::Role::item, {}, at});
    }
    spots += sims.size();
    EXPECT_THAT(findings_of(checked(*must(scene::make_level(map)))),
                Not(Contains(AllOf(HasSubstr("item-unreachable"), Not(HasSubstr("key red "))))));
  });
  EXPECT_GT(spots, 400);
}

std::string first_message(const Nodes& nodes) {
  const Report report = checked(*level(nodes, "[body]\njump_height = 0\n"));
  return report.findings.empty() ? "" : report.findings[0].message;
}

TEST(SceneCauses, NameWhatIsInTheWayAndItsSize) {
  EXPECT_THAT(first_message(gap(2.5) + ends), HasSubstr("a gap 2.5 long at (3, 0, "));
  EXPECT_THAT(
      first_message(ground + start +
                    Nodes{box("Deck", {8, 0, 0}, {12, 0.6, 4}), empty("Exit", {11, 0.6, 2})}),
      AllOf(HasSubstr("a ledge 0.6 high at (8, 0, "), HasSubstr("steps up 0.35")));
  const auto wall = [](double x, double width, double top) {
    return Nodes{box("A", {x, 0, -4}, {x + 0.5, 4, 2}),
                 box("B", {x, 0, 2 + width}, {x + 0.5, 4, 8}),
                 box("C", {x, top, 1}, {x + 0.5, 4, 5})};
  };
  EXPECT_THAT(first_message(ground + ends + wall(4, 0.37, 3) + wall(8, 0.33, 3)),
              AllOf(HasSubstr("a narrow passage 0.33 wide at (8."), HasSubstr("needs 0.6")));
  EXPECT_THAT(first_message(ground + ends + wall(6, 1.5, 1.4)),
              HasSubstr("a low passage 1.4 high"));
  EXPECT_THAT(first_message(ground + start + Nodes{empty("Exit", {6, 4, 2})}),
              HasSubstr("hangs 4 above"));
  EXPECT_THAT(first_message(ground + ends + Nodes{box("Wall", {6, 0, -4}, {6.2, 40, 8})}),
              HasSubstr("sealed off"));
}

TEST(SceneCauses, OnePitIsOneFinding) {
  Nodes pit = ground + ends + Nodes{box("Bottom", {0, -4, 4}, {12, -3, 14})};
  for (const double step : {1.0, 2.0, 3.0})
    pit.push_back(box("Step", {4, -3, 4}, {8, -0.7 * step, 4 + 2 * step}));
  const Report report = checked(*level(pit, "[body]\njump_height = 0\n"));
  EXPECT_THAT(findings_of(report),
              ElementsAre(AllOf(HasSubstr("softlock"), HasSubstr("a ledge 0.9 high"))));
}

TEST(SceneDrawing, KeepsAHillInOnePanelAndWhatAJumpMayReachInDoubt) {
  scene::Map map = {"test", "test", {}, {{scene::Role::start, {}, {2, 0, 8}}}};
  map.layout.boxes = {block({0, -1, 0}, {20, 0, 20}), slope({20, 0, 10}, 30, 14, 20)};
  const auto captions = [&] {
    const Picture picture = must(scene::make_level(map))->picture();
    return std::count_if(picture.shapes.begin(), picture.shapes.end(),
                         [](const Shape& shape) { return shape.ink == Ink::caption; });
  };
  EXPECT_EQ(captions(), 0);
  map.layout.boxes.push_back(block({4, 3, 0}, {12, 3.2, 4}));
  map.objects.push_back({scene::Role::item, {}, {8, 3.2, 2}});
  const Picture picture = must(scene::make_level(map))->picture();
  EXPECT_EQ(std::count_if(picture.shapes.begin(), picture.shapes.end(),
                          [](const Shape& shape) {
                            return shape.ink == Ink::caption && shape.text == "y = 3.2";
                          }),
            1);

  const auto banks = level(gap(2) + ends);
  const Report report = checked(*banks);
  for (const Shape& shape : banks->picture().shapes) {
    if (shape.ink == Ink::floor) {
      EXPECT_EQ(report.in_doubt[shape.node.index()], shape.points[0].x > 4);
    }
  }
}

TEST(CloseCalls, APitWhoseOnlyWayOutIsOneDoesNotPass) {
  const auto pit = [](double width) {
    return start +
           Nodes{empty("Exit", {3, 0, 2}),           empty("Exit.001", {11, -3, 2}),
                 box("Top", {0, -4, 0}, {4, 0, 4}),  box("Low", {4, -4, 0}, {12, -3, 4}),
                 box("A", {9, -3, -6}, {9.2, 4, 2}), box("B", {9, -3, 2 + width}, {9.2, 4, 10})};
  };
  EXPECT_EQ(outcome(pit(0.9)), "pass");
  EXPECT_THAT(settled(pit(0.57)), ElementsAre(doubts("narrow")));
  EXPECT_EQ(outcome(pit(0.3)), "softlock");
}

TEST(ScenesWithoutAnExit, ALedgeOrADeadlyFallIsNoTrapAndTheWidestGroundIsFree) {
  const Nodes marks = start + Nodes{empty("Item", {2, 0, 2})};
  const std::string no_jump = "[body]\njump_height = 0\n";
  EXPECT_EQ(outcome(ground + marks + Nodes{box("Abyss", {-9, -21, -9}, {0, -20, 9})}, no_jump),
            "pass");
  const Report ledge =
      checked(*level(ground + marks + Nodes{box("Trim", {0, -3.2, 4}, {12, -3, 4.4})}));
  EXPECT_EQ(outcome(ledge), "pass");
  EXPECT_THAT(findings_of(ledge), ElementsAre(HasSubstr("death-trap")));
  // The balcony has more polygons than the plain, and less ground.
  Nodes balcony = ground + marks + Nodes{box("Plain", {12, -4, -8}, {32, -3, 12})};
  for (const double x : {4.0, 6.0, 8.0, 10.0})
    balcony.push_back(box("Post", {x, 0, 1.8}, {x + 0.4, 3, 2.2}));
  EXPECT_EQ(outcome(balcony, no_jump), "pass");
  EXPECT_EQ(outcome(ground + marks + Nodes{box("Pit", {12, -4, 0}, {15, -3, 4})}, no_jump),
            "softlock");
}

}  // namespace
}  // namespace wend::test::greybox
