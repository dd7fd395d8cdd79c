#include "support/support.hpp"
#include <wend/side/mover.hpp>

// The snippet of docs/side-on.md.
namespace wend::test {
namespace {

TEST(SideMover, JumpsAsGodotDoes) {
  // [snippet jump]
  const side::Terrain terrain = *side::Terrain::of({{.box = {{0, 160}, {640, 176}}}});
  const side::Mover mover = *side::Mover::of({.gravity = 980, .run = 300, .jump = 400});
  side::Body body{.at = {32, 160}};
  mover.step(terrain, body, {});  // It finds the ground.
  double top = body.at.y;
  do {
    mover.step(terrain, body, {.x = 1, .jump = true});
    top = std::min(top, body.at.y);
  } while (!body.is_grounded());
  // [end]
  EXPECT_NEAR(160 - top, 85, 0.01);
  EXPECT_NEAR(body.at.x - 32, 250, 0.01);
}

}  // namespace
}  // namespace wend::test
