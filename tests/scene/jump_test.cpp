#include "scene/shapes.hpp"
#include <wend/scene/stage.hpp>

// The library's character in the air, and on things that move.
namespace wend::test::jumping {
namespace {

using namespace scene;

const Body hopper = {
    .radius = 0.3, .height = 1.8, .step = 0.35, .speed = 3, .jump_height = 1, .jump_across = 3};

/// Whether a run along x, with a jump at any one frame of it, comes to rest beyond `x`.
bool some_jump_passes(const std::vector<Box>& boxes, double x) {
  const Stage first = must(Stage::begin({.boxes = boxes}, hopper, {3, 0, 2}));
  for (int takeoff = 0; takeoff < 60; ++takeoff) {
    Stage stage = first;
    for (int frame = 0; frame < 150; ++frame) {
      stage.step({1, 0, 0}, frame == takeoff);
      if (stage.stance().grounded && stage.stance().feet.x > x) return true;
    }
  }
  return false;
}

TEST(SceneJump, ClearsItsLedgeAndItsGapAndNoMore) {
  const Box near = block({0, -1, 0}, {5, 0, 4});
  EXPECT_TRUE(some_jump_passes({near, block({5, -1, 0}, {30, 0.99, 4})}, 5));
  EXPECT_FALSE(some_jump_passes({near, block({5, -1, 0}, {30, 1.01, 4})}, 5));
  EXPECT_TRUE(some_jump_passes({near, block({7.85, -1, 0}, {30, 0, 4})}, 8));
  EXPECT_FALSE(some_jump_passes({near, block({8.01, -1, 0}, {30, 0, 4})}, 8));
}

TEST(SceneJump, EndsAtACeilingAndBeginsOnlyOnTheGround) {
  const Scene scene =
      must(Scene::of({}, std::array{block({0, -1, 0}, {9, 0, 9}), block({0, 2.2, 0}, {9, 3, 9})}));
  Stance stance = {{4, 0, 4}};
  EXPECT_FALSE(jump(Body(), stance));
  ASSERT_TRUE(jump(hopper, stance));
  double highest = 0;
  for (int frame = 0; frame < 60 && !stance.grounded; ++frame) {
    EXPECT_FALSE(jump(hopper, stance));
    scene.walk(hopper, stance, {}, 1.0 / 60);
    highest = std::max(highest, stance.feet.y);
  }
  EXPECT_NEAR(highest, 0.4, 1e-9);
  EXPECT_EQ(stance.feet, (Vec3{4, 0, 4}));
}

TEST(SceneJump, NeverPutsTheBodyInAnything) {
  for_all_seeds(20, [&](Dice& dice, int /*size*/) {
    std::vector boxes = {block({-9, -1, -9}, {9, 0, 9})};
    while (boxes.size() < 12) {
      const Box box = {any_point(dice, {-4, 0, -4}, {4, 3, 4}),
                       any_point(dice, {0.1, 0.1, 0.1}, {1, 1, 1}), any_rotation(dice)};
      if (Outline(box).depth({0, 0}) < -0.5) boxes.push_back(box);
    }
    Stage stage = must(Stage::begin({.boxes = boxes}, hopper, {0, 0, 0}));
    Vec3 wish;
    for (int frame = 0; frame < 600; ++frame) {
      if (frame % 20 == 0) wish = any_point(dice, {-4, 0, -4}, {4, 0, 4}) - stage.stance().feet;
      stage.step(wish, dice.percent(10));
      const Vec3 feet = stage.stance().feet;
      for (const Vec3 aside : {Vec3{0.29, 0, 0}, {-0.29, 0, 0}, {0, 0, 0.29}, {0, 0, -0.29}})
        ASSERT_TRUE(
            stage.scene().sees(feet + Vec3{0, 0.36, 0} + aside, feet + Vec3{0, 1.79, 0} - aside));
    }
  });
}

TEST(SceneRider, IsCarriedAlongAndRoundByItsBox) {
  const Box before = block({-4, -1, -4}, {4, 0, 4});
  Scene scene = must(Scene::of({}, {&before, 1}));
  Stance rider = scene.stand(hopper, {3, 0, 0}, 1).value_or(Stance{});
  Stance bystander = {.feet = {20, 0, 0}};
  scene.place(BoxId(0),
              {before.centre + Vec3{1, -0.5, 0}, before.half, Rotation::about({0, 1, 0}, 90)});
  EXPECT_TRUE(scene.carry(hopper, rider, BoxId(0), before));
  EXPECT_TRUE(scene.carry(hopper, bystander, BoxId(0), before));
  EXPECT_LT(length(rider.feet - Vec3{1, -0.5, -3}), 1e-9);
  EXPECT_EQ(bystander.feet, (Vec3{20, 0, 0}));
}

}  // namespace
}  // namespace wend::test::jumping
