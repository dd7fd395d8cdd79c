#include <cmath>
#include <limits>

#include "scene/shapes.hpp"
#include "support/allocations.hpp"

namespace wend::test {
namespace {

using namespace wend::scene;

const Box floor_box = block({-30, -1, -30}, {30, 0, 30});

/// Each case runs on boxes, and on the same shapes as triangles.
class SceneBody : public testing::TestWithParam<bool> {
 protected:
  static Scene scene_of(std::vector<Box> boxes) {
    boxes.push_back(floor_box);
    return must(GetParam() ? Scene::of(triangles_of(boxes), {}) : Scene::of({}, boxes));
  }

  static Stance pushed(const Scene& scene, Vec3 from, Vec2 shift, int frames) {
    Stance stance = scene.stand({}, from, 1).value();
    for (int i = 0; i < frames; ++i)
      scene.walk({}, stance, stance.grounded ? shift : Vec2{}, 1.0 / 60);
    return stance;
  }
};
INSTANTIATE_TEST_SUITE_P(BoxesAndTriangles, SceneBody, testing::Bool());

TEST_P(SceneBody, ClimbsAStepAndNoMore) {
  EXPECT_NEAR(pushed(scene_of({block({2, 0, -5}, {9, 0.9, 5})}), {}, {0.1, 0}, 50).feet.y, 0.9,
              1e-9);
  const Vec3 stopped = pushed(scene_of({block({2, 0, -5}, {9, 0.91, 5})}), {}, {0.1, 0}, 50).feet;
  EXPECT_NEAR(stopped.x, 1.4, 1e-3);
  EXPECT_EQ(stopped.y, 0);
}

TEST_P(SceneBody, NeedsHeadroomOnTheStep) {
  const auto under = [&](double ceiling) {
    return pushed(scene_of({block({2, 0, -5}, {9, 0.5, 5}), block({-5, ceiling, -5}, {9, 4, 5})}),
                  {}, {0.1, 0}, 50)
        .feet.x;
  };
  EXPECT_NEAR(under(2.5), 5, 1e-9);
  EXPECT_NEAR(under(2.4), 1.4, 1e-3);
}

TEST_P(SceneBody, AWallOfShallowLedgesIsNoLadder) {
  std::vector<Box> wall;
  wall.reserve(8);
  for (int i = 0; i < 8; ++i)
    wall.push_back(block({2 + 0.02 * i, 0.8 * i, -5}, {9, 0.8 * (i + 1), 5}));
  EXPECT_LT(pushed(scene_of(wall), {}, {0.1, 0}, 100).feet.y, 1);
}

TEST_P(SceneBody, WalksUpToItsSlopeLimit) {
  EXPECT_NEAR(pushed(scene_of({slope({1, 0, 0}, 45, 8, 6)}), {}, {0.1, 0}, 60).feet.y, 5.6, 1e-6);
  EXPECT_EQ(pushed(scene_of({slope({1, 0, 0}, 47, 8, 6)}), {}, {0.1, 0}, 60).feet.y, 0);
}

TEST_P(SceneBody, SlidesDownWhatIsTooSteep) {
  const Scene scene = scene_of({slope({1, 0, 0}, 60, 4, 6)});
  Stance stance = {{4, 8, 0}, false};
  for (int i = 0; i < 200; ++i) scene.walk({}, stance, {}, 1.0 / 60);
  EXPECT_TRUE(stance.grounded);
  EXPECT_EQ(stance.feet.y, 0);
  EXPECT_LT(stance.feet.x, 1);
}

TEST_P(SceneBody, SlidesAlongAWallAndStopsInACorner) {
  const Scene scene = scene_of({block({2, 0, -20}, {3, 3, 20}), block({-9, 0, 8}, {3, 3, 9})});
  EXPECT_LT(length(pushed(scene, {}, {0.1, 0.1}, 50).feet - Vec3{1.4, 0, 5}), 1e-3);
  EXPECT_LT(length(pushed(scene, {}, {0.1, 0.1}, 150).feet - Vec3{1.4, 0, 7.4}), 1e-3);
}

TEST_P(SceneBody, FallsOffALedgeOntoTheStoreyBelow) {
  const Scene scene = scene_of({block({-5, 4.5, -5}, {2, 5, 5})});
  EXPECT_EQ(pushed(scene, {}, {0.1, 0}, 10).feet.y, 0);
  Stance stance = pushed(scene, {0, 5, 0}, {0.1, 0}, 25);
  EXPECT_EQ(stance.feet.y, 5);
  scene.walk({}, stance, {0.2, 0}, 1.0 / 60);
  int frames = 1;
  Stride stride;
  for (; !stance.grounded; ++frames) stride = scene.walk({}, stance, {}, 1.0 / 60);
  EXPECT_NEAR(stride.landed, 5, 1e-9);
  EXPECT_EQ(frames, 43);  // the square root of 2 * 5 / 20, in frames
}

TEST_P(SceneBody, PassesBeneathALeaningBoxWhereItFits) {
  const Scene scene = scene_of({slope({0, 0, 0}, 50, 12, 2)});
  EXPECT_NEAR(pushed(scene, {6, 0, -4}, {0, 0.1}, 80).feet.z, 4, 1e-9);
  EXPECT_NEAR(pushed(scene, {1.4, 0, -4}, {0, 0.1}, 80).feet.z, -1.6, 1e-3);
}

TEST_P(SceneBody, NoSpeedTunnels) {
  const Scene scene = scene_of({{{5, 2, 0}, {0, 2, 20}}, block({-20, 10, -5}, {-10, 10, 5})});
  for (const double speed : {10.0, 1e3, 1e8}) {
    Stance stance;
    EXPECT_TRUE(scene.walk({}, stance, {speed, 0}, 1.0 / 60).refused);
    EXPECT_NEAR(stance.feet.x, 4.4, 1e-3);
    stance = {{-15, 19, 0}, false, {}, speed};
    scene.walk({}, stance, {}, 1);
    EXPECT_EQ(stance.feet.y, 10);
    stance = {{-15, 0, 0}};
    EXPECT_TRUE(scene.fly({}, stance, {0, speed, 0}).refused);
    EXPECT_NEAR(stance.feet.y, 8, 1e-9);
  }
}

std::vector<Box> clutter(Dice& dice, int count) {
  std::vector<Box> boxes;
  boxes.reserve(count);
  for (int i = 0; i < count; ++i) {
    boxes.push_back({any_point(dice, {-7, 0, -7}, {7, 4, 7}),
                     any_point(dice, {0.05, 0.05, 0.05}, {2, 1, 2}), any_rotation(dice)});
  }
  return boxes;
}

/// How far a point lies within a box; negative outside.
double depth_in(const Box& box, Vec3 point) {
  const Vec3 v = point - box.centre;
  return std::min({box.half.x - std::abs(dot(v, box.rotation.x)),
                   box.half.y - std::abs(dot(v, box.rotation.y)),
                   box.half.z - std::abs(dot(v, box.rotation.z))});
}

TEST_P(SceneBody, NeverOverlapsAnythingAboveItsLegs) {
  int refusals = 0;
  for_all_seeds(30, [&](Dice& dice, int size) {
    const std::vector<Box> boxes = clutter(dice, 5 + size / 4);
    const Scene scene = scene_of(boxes);
    Stance stance = {{dice.real(-5, 5), 9, dice.real(-5, 5)}, false};
    Vec3 shift;
    for (int frame = 0; frame < 300; ++frame) {
      if (frame % 10 == 0)
        shift = any_point(dice, {-0.4, -0.3, -0.4}, {0.4, 0.3, 0.4}) - stance.feet / 40;
      const bool flies = frame / 50 == 4;
      refusals +=
          (flies ? scene.fly({}, stance, shift) : scene.walk({}, stance, {shift.x, shift.z}, 0.05))
              .refused;
      ASSERT_GE(stance.feet.y, -1e-9);
      for (int sample = 0; sample < 12; ++sample) {
        Vec3 rim = any_point(dice, {-1, 0, -1}, {1, 0, 1});
        rim = rim * (0.6 / length(rim)) + Vec3{0, std::clamp(dice.real(0.4, 2.5), 0.901, 2.0), 0};
        for (const Box& box : boxes) ASSERT_LT(depth_in(box, stance.feet + rim), 1e-4) << frame;
      }
    }
  });
  EXPECT_GT(refusals, 300);
}

TEST_P(SceneBody, RaysStopAtTheFirstSurface) {
  int hits = 0;
  for_all_seeds(60, [&](Dice& dice, int size) {
    const std::vector<Box> boxes = clutter(dice, 1 + size / 4);
    const Scene scene = scene_of(boxes);
    const Vec3 from = any_point(dice, {-12, 7, -12}, {12, 9, 12});
    const Vec3 to = any_point(dice, {-8, 0, -8}, {8, 1, 8});
    const auto deepest = [&](double fraction) {
      double depth = -1e9;
      for (const Box& box : boxes)
        depth = std::max(depth, depth_in(box, from + (to - from) * fraction));
      return depth;
    };
    const std::optional<Hit> hit = scene.cast(from, to);
    EXPECT_EQ(scene.sees(from, to), !hit);
    for (int i = 0; i < 500; ++i) ASSERT_LT(deepest((hit ? hit->fraction : 1) * i / 500), 0);
    if (!hit) return;
    ++hits;
    EXPECT_NEAR(deepest(hit->fraction), 0, 1e-9);
    EXPECT_LT(dot(hit->normal, to - from), 0);
    EXPECT_EQ(static_cast<bool>(hit->box), !GetParam());
  });
  EXPECT_GT(hits, 8);
}

TEST(Scene, BoxesThatMovedAnswerAsIfTheyWereMadeThere) {
  for_all_seeds(30, [](Dice& dice, int size) {
    std::vector<Box> boxes = clutter(dice, 1 + size);
    Scene moved = must(Scene::of({}, boxes));
    for (int i = 0; i < 100; ++i) {
      const BoxId id(dice.below(1 + size));
      boxes[id.index()] = clutter(dice, 1)[0];
      boxes[id.index()].centre = boxes[id.index()].centre * (1 + i / 40.0);
      moved.place(id, boxes[id.index()]);
    }
    const Scene made = must(Scene::of({}, boxes));
    for (const Box& box : boxes) {
      const Vec3 from = any_point(dice, {-40, 30, -40}, {40, 40, 40});
      EXPECT_EQ(moved.cast(from, box.centre).value().box, made.cast(from, box.centre).value().box);
    }
  });
}

TEST(Scene, RefusesNonsenseAndPassesOverDegenerateTriangles) {
  const double nan = std::numeric_limits<double>::quiet_NaN();
  EXPECT_THAT(refusal(Scene::of({{Triangle{{{0, 0, 0}, {1, nan, 0}, {0, 0, 1}}}}}, {})),
              HasSubstr("triangle 0: its corners must be finite"));
  EXPECT_THAT(refusal(Scene::of({}, {{Box{{}, {1, -1, 1}}}})),
              HasSubstr("box 0: a box's half-extents"));
  EXPECT_THAT(refusal(Scene::of({}, {{Box{{}, {1, 1, 1}, {.x = {2, 0, 0}}}}})),
              HasSubstr("right angles"));
  EXPECT_THAT(refusal(validate(Body{.radius = 0})), HasSubstr("radius"));
  EXPECT_THAT(refusal(validate(Body{.step = 2})), HasSubstr("less than its height"));

  const Scene scene =
      must(Scene::of({{Triangle{{{2, 0, 0}, {2, 1, 0}, {2, 2, 0}}}, Triangle{}}}, {{floor_box}}));
  Stance stance;
  EXPECT_FALSE(scene.walk({}, stance, {5, 0}, 1).refused);
}

int frames_until(Stage& stage, Vec3 wish, const std::function<bool()>& done) {
  int frames = 0;
  for (; !done() && frames < 2000; ++frames) stage.step(wish);
  return frames;
}

TEST(Stage, ADoorOpensOnlyWhileABodyIsNear) {
  Layout layout = {.boxes = {floor_box}};
  layout.doors = {{block({10, 0, -3}, {10.2, 3, 3}), {0, 3, 0}, 2, 1}};
  Stage stage = must(Stage::begin(layout, {}, {}));
  frames_until(stage, {1, 0, 0}, [&] { return stage.stance().feet.x > 7.25; });
  EXPECT_EQ(stage.scene().box(BoxId(1)).centre.y, 1.5);
  // The body gets there in 20 frames, and the door is high enough after 40.
  EXPECT_NEAR(frames_until(stage, {1, 0, 0}, [&] { return stage.stance().feet.x > 9.45; }), 42, 2);
  frames_until(stage, {1, 0, 0}, [&] { return stage.stance().feet.x > 25; });
  EXPECT_FALSE(stage.is_open(0));
  EXPECT_EQ(stage.scene().box(BoxId(1)).centre.y, 1.5);
}

TEST(Stage, AnElevatorCarriesItsRiderThereAndBack) {
  for (const Vec3 travel : {Vec3{0, -8, 0}, {0, 8, 0}, {6, 3, -4}, {9, 0, 0}}) {
    Layout layout;
    layout.elevators = {{block({-2, -1, -2}, {2, 0, 2}), travel, 1, 0.5}};
    Stage stage = must(Stage::begin(layout, {}, {1, 0, 1}));
    EXPECT_EQ(frames_until(stage, {}, [&] { return stage.rests_for(0, true) > 0; }), 90);
    EXPECT_LT(length(stage.stance().feet - Vec3{1, 0, 1} - travel), 1e-6);
    frames_until(stage, {}, [&] { return stage.rests_for(0, false) > 0; });
    EXPECT_LT(length(stage.stance().feet - Vec3{1, 0, 1}), 1e-6);
  }
}

TEST(Stage, AnElevatorDoesNotCrushABodyBeneathIt) {
  Layout layout = {.boxes = {floor_box}};
  layout.elevators = {{block({-2, 5, -2}, {2, 6, 2}), {0, -5, 0}, 1, 0.5}};
  Stage stage = must(Stage::begin(layout, {}, {}));
  for (int i = 0; i < 300; ++i) stage.step({});
  EXPECT_EQ(stage.stance().feet, Vec3{});
  EXPECT_NEAR(stage.scene().box(BoxId(1)).centre.y, 2.5, 0.1);
}

TEST(Stage, ASpinnerChangesItsOutlineAndPushesABodyAside) {
  Layout layout = {.boxes = {floor_box}};
  layout.spinners = {{block({-4, 0, -0.2}, {4, 2, 0.2})}};
  Stage stage = must(Stage::begin(layout, {}, {0, 0, -3}));
  for (int i = 0; i < 60; ++i) {
    const Vec2 corner = stage.scene().outline(BoxId(1)).points()[0];
    stage.step({});
    const Outline& outline = stage.scene().outline(BoxId(1));
    ASSERT_NE(outline.points()[0], corner);
    ASSERT_LE(outline.depth({stage.stance().feet.x, stage.stance().feet.z}), -0.6);
  }
  EXPECT_NEAR(stage.scene().outline(BoxId(1)).depth({0, 3}), 0.2, 1e-9);
  EXPECT_LT(stage.stance().feet.x, -0.79);
}

TEST(Stage, ABodyRisesOnlyInAFloatZone) {
  const Layout layout = {.boxes = {floor_box}, .float_zones = {{{5, 10, 0}, {2, 10, 2}}}};
  Stage stage = must(Stage::begin(layout, {}, {}));
  stage.step({0, 1, 0});
  EXPECT_EQ(stage.stance().feet.y, 0);
  frames_until(stage, {1, 0, 0}, [&] { return stage.floats(); });
  for (int i = 0; i < 100; ++i) stage.step({0, i < 80 ? 1.0 : 0.0, 0});
  EXPECT_NEAR(stage.stance().feet.y, 8, 1e-9);
  frames_until(stage, {1, 0, 0}, [&] { return stage.stance().feet.y == 0; });
  EXPECT_TRUE(stage.step({}).dead);
}

TEST(Stage, ASendBackTiresAfterItsTimes) {
  const Layout layout = {.boxes = {floor_box},
                         .send_backs = {{{{5, 1, 0}, {0, 1, 3}}, {-1, 0, 0}, 2}}};
  Stage stage = must(Stage::begin(layout, {}, {}));
  std::vector<Vec3> ends;
  for (int i = 0; i < 200; ++i) {
    if (stage.step({1, 0, 0}).displaced) ends.push_back(stage.stance().feet);
  }
  EXPECT_THAT(ends, ElementsAre(Vec3{-1, 0, 0}, Vec3{-1, 0, 0}));
  EXPECT_GT(stage.stance().feet.x, 8);
}

TEST(Stage, AFrameAllocatesNothing) {
  Dice dice(1);
  Layout layout = {.triangles = triangles_of(clutter(dice, 20)), .boxes = clutter(dice, 20)};
  layout.boxes.push_back(floor_box);
  layout.spinners = {{block({-14, 0, -0.2}, {-10, 2, 0.2})}};
  Stage stage = must(Stage::begin(layout, {}, {-16, 0, 0}));
  stage.step({});
  EXPECT_EQ(allocations_in([&] {
              for (int i = 0; i < 300; ++i) stage.step({1, 0, 0});
            }),
            0);
}

}  // namespace
}  // namespace wend::test
