#include "support/support.hpp"
#include <wend/scene/router.hpp>

// The snippet that 1.1 added to docs/scenes.md.
namespace wend::test::running_router {
namespace {

using namespace scene;

TEST(SceneRouter, AsTheGuideShowsIt) {
  Router router =
      must(Router::over({.boxes = {{.centre = {15, -0.5, 10}, .half = {15, 0.5, 10}}}}));
  RouteScratch scratch;
  // [snippet running]
  const MarkId crate = router.add_obstacle({.centre = {15, 1, 5}, .half = {1, 1, 3}});
  router.add_area({.centre = {15, 0, 15}, .half = {4, 1, 5}}, AreaId(1));
  const std::array costs = {1.0, 5.0};  // plain ground, and mud
  const std::optional<Vec3> goal = router.nearest({40, 2, 5}, 20);
  if (goal) router.route({2, 0, 5}, *goal, scratch, {.costs = costs, .jumps = false});
  router.remove(crate);

  const std::string bytes = router.save();
  const Result<Router> loaded = Router::load(bytes);
  // [end]
  EXPECT_GT(scratch.points().size(), 2);
  ASSERT_EQ(loaded->route({2, 0, 5}, {28, 0, 5}, scratch), RouteStatus::found);
  EXPECT_NEAR(scratch.length(), 26, 1e-9);
}

}  // namespace
}  // namespace wend::test::running_router
