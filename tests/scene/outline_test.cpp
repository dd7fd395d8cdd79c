#include <algorithm>
#include <cmath>

#include "scene/shapes.hpp"

namespace wend::test {
namespace {

using scene::Box;
using scene::Outline;
using scene::Rotation;

void expect_points(const Outline& outline, const std::vector<Vec2>& points) {
  ASSERT_EQ(outline.points().size(), points.size());
  for (const Vec2 point : points) {
    EXPECT_TRUE(std::any_of(outline.points().begin(), outline.points().end(),
                            [&](Vec2 own) { return length(own - point) < 1e-12; }))
        << point.x << ", " << point.y;
  }
}

TEST(Outline, OfAnUnturnedBoxIsItsRectangle) {
  const Outline outline({{}, {1, 2, 3}});
  expect_points(outline, {{-1, -3}, {1, -3}, {1, 3}, {-1, 3}});
  EXPECT_EQ(outline.depth({0, 0}), 1);
  EXPECT_EQ(outline.depth({2, 0}), -1);
}

TEST(Outline, OfABoxOnItsSideEnds) {
  const Outline about_x({{}, {1, 2, 3}, Rotation::about({1, 0, 0}, 90)});
  expect_points(about_x, {{-1, -2}, {1, -2}, {1, 2}, {-1, 2}});
  EXPECT_EQ(about_x.depth({0, 1000}), -998);
  const Outline about_z({{}, {1, 2, 3}, Rotation::about({0, 0, 1}, 90)});
  expect_points(about_z, {{-2, -3}, {2, -3}, {2, 3}, {-2, 3}});
  EXPECT_EQ(about_z.depth({1000, 0}), -998);
}

TEST(Outline, OfACubeOnItsCornerIsARegularHexagon) {
  // Half-way between (1, 1, 1) and y, as a quaternion.
  const Rotation turn = Rotation::of_quaternion(cross({1, 1, 1}, {0, 1, 0}), std::sqrt(3.0) + 1);
  ASSERT_NEAR(turn({1, 1, 1}).y, std::sqrt(3.0), 1e-12);
  const Outline outline({{}, {1, 1, 1}, turn});
  ASSERT_THAT(outline.points(), SizeIs(6));
  double area = 0;
  Vec2 a = outline.points().back();
  for (const Vec2 b : outline.points()) {
    EXPECT_NEAR(length(b - a), length(b), 1e-12);
    area += cross(a, b) / 2;
    a = b;
  }
  EXPECT_NEAR(area, 4 * std::sqrt(3.0), 1e-12);
}

TEST(Outline, OfAnUprightWheelIsASegment) {
  const Outline outline({{}, {5, 5, 0}, Rotation::about({0, 0, 1}, 30)});
  const double half = 5 * (std::sqrt(3.0) / 2 + 0.5);
  expect_points(outline, {{-half, 0}, {half, 0}});
  EXPECT_EQ(outline.depth({1, 2}), -2);
  const auto crossing = outline.crossing({1, -1}, {1, 3});
  ASSERT_TRUE(crossing);
  EXPECT_NEAR(crossing->fraction, 0.25, 1e-12);
  EXPECT_EQ(crossing->normal, (Vec2{0, -1}));
  EXPECT_FALSE(outline.crossing({half + 0.01, -1}, {half + 0.01, 3}));
}

TEST(Outline, AStepMeetsTheFirstEdge) {
  const Outline outline({{}, {1, 2, 3}});
  const auto crossing = outline.crossing({-5, 0}, {5, 0});
  ASSERT_TRUE(crossing);
  EXPECT_DOUBLE_EQ(crossing->fraction, 0.4);
  EXPECT_EQ(crossing->normal, (Vec2{-1, 0}));
  EXPECT_FALSE(outline.crossing({-1, 0}, {-5, 0}));
  EXPECT_FALSE(outline.crossing({-1, 0}, {-1, 9}));
  EXPECT_EQ(outline.crossing({-1, 0}, {5, 0})->fraction, 0);
}

TEST(Outline, ADistantBoxOnItsSideBlocksNoStrip) {
  const Box lying = {{116800, 779, -28159}, {100, 300, 100}, Rotation::about({1, 0, 0}, 90)};
  EXPECT_FALSE(Outline(lying).crossing({116857, 3723}, {116000, 3723}, 50));

  const std::vector<Box> boxes = {lying, block({100000, 0, -40000}, {130000, 779, 10000})};
  const scene::Scene scene = must(scene::Scene::of({}, boxes));
  const scene::Body body = {.radius = 50, .height = 200, .step = 40};
  scene::Stance far = {{116857, 779, 3723}};
  EXPECT_FALSE(scene.walk(body, far, {-857, 0}, 1).refused);
  EXPECT_NEAR(far.feet.x, 116000, 1e-6);
  scene::Stance beside = {{117500, 779, -28400}};
  EXPECT_TRUE(scene.walk(body, beside, {-1000, 0}, 1).refused);
  EXPECT_NEAR(beside.feet.x, 116950, 0.01);
}

/// From the eight corners alone: the distance to the nearest line between two of them, or inside,
/// to the nearest such line that has all the corners on one side.
double plain_depth(const Box& box, Vec2 point) {
  std::vector<Vec2> corners;
  for (int i = 0; i < 8; ++i) {
    const Vec3 at = point_of(box, {i % 2 * 2 - 1.0, (i & 2) - 1.0, (i & 4) * 0.5 - 1});
    corners.push_back({at.x, at.z});
  }
  double outside = 1e9;
  double inside = 1e9;
  for (const Vec2 a : corners) {
    outside = std::min(outside, length(point - a));
    for (const Vec2 b : corners) {
      if (length(b - a) < 1e-6) continue;
      const Vec2 along = (b - a) / length(b - a);
      const double place = std::clamp(dot(point - a, along), 0.0, length(b - a));
      outside = std::min(outside, length(point - a - along * place));
      if (std::all_of(corners.begin(), corners.end(),
                      [&](Vec2 c) { return cross(along, c - a) > -1e-9; }))
        inside = std::min(inside, cross(along, point - a));
    }
  }
  return inside > 1e-9 && inside < 1e9 ? inside : -outside;
}

Box any_box(Dice& dice) {
  Vec3 half = any_point(dice, {0.1, 0.1, 0.1}, {4, 4, 4});
  if (dice.percent(25)) half.z = 0;
  return {any_point(dice, {-50, -50, -50}, {50, 50, 50}), half, any_rotation(dice)};
}

Vec2 around(Dice& dice, const Box& box) {
  return {box.centre.x + dice.real(-8, 8), box.centre.z + dice.real(-8, 8)};
}

TEST(Outline, DepthEqualsBruteForceAtAnyRotation) {
  for_all_seeds(400, [](Dice& dice, int) {
    const Box box = any_box(dice);
    const Outline outline(box);
    EXPECT_THAT(outline.points().size(), testing::AnyOf(2, 4, 6));
    EXPECT_GE(outline.depth({box.centre.x, box.centre.z}), -1e-12);
    for (const Vec2 corner : outline.points())
      EXPECT_LE(length(corner - Vec2{box.centre.x, box.centre.z}), length(box.half) + 1e-12);
    for (int i = 0; i < 10; ++i) {
      const Vec2 point = around(dice, box);
      EXPECT_NEAR(outline.depth(point), plain_depth(box, point), 1e-8);
    }
  });
}

TEST(Outline, CrossingEqualsBruteForceAtAnyRotation) {
  int contacts = 0;
  for_all_seeds(400, [&](Dice& dice, int) {
    const Box box = any_box(dice);
    const double radius = dice.percent(30) ? 0 : dice.real(0.1, 2);
    const Vec2 from = around(dice, box);
    const Vec2 to = around(dice, box);
    const auto gap = [&](double t) { return -plain_depth(box, from + (to - from) * t) - radius; };
    if (gap(0) <= 0) return;
    // The gap is convex, so thirds find its least and halves its first zero.
    double low = 0;
    double high = 1;
    for (int i = 0; i < 70; ++i) {
      const double third = (high - low) / 3;
      gap(low + third) < gap(high - third) ? high -= third : low += third;
    }
    const auto crossing = Outline(box).crossing(from, to, radius);
    ASSERT_EQ(crossing.has_value(), gap(high) < 1e-9);
    if (!crossing) return;
    ++contacts;
    low = 0;
    for (int i = 0; i < 50; ++i) (gap((low + high) / 2) > 1e-9 ? low : high) = (low + high) / 2;
    EXPECT_NEAR(crossing->fraction, high, 1e-6);
    // The distance grows at full rate along the normal, and along no other way.
    const Vec2 contact = from + (to - from) * crossing->fraction;
    EXPECT_NEAR(-plain_depth(box, contact + crossing->normal), radius + 1, 1e-6);
    EXPECT_LT(dot(crossing->normal, to - from), 0);
  });
  EXPECT_GT(contacts, 80);
}

}  // namespace
}  // namespace wend::test
