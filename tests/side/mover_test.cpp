// The mover that a game links.

#include "support/allocations.hpp"
#include "support/support.hpp"
#include <wend/side/mover.hpp>

namespace wend::test {
namespace {

TEST(SideMover, RefusesWhatMakesNoSense) {
  EXPECT_THAT(refusal(side::Mover::of({.rate = -60})), HasSubstr("\"rate\" must be above zero"));
  EXPECT_THAT(refusal(side::Mover::of({.run = std::nan("")})), HasSubstr("\"run\""));
  EXPECT_THAT(refusal(side::Terrain::of({{.box = {{1, 0}, {0, 1}}}})), HasSubstr("inside out"));
  EXPECT_THAT(refusal(side::Terrain::of({{.corners = {{0, 0}, {4, 0}, {1, 1}, {0, 4}}}})),
              HasSubstr("not convex"));
}

// The walls are tested one by one, by the true shapes, without the terrain's grid.
TEST(SideMover, NeverEntersAWallAndAllocatesNothing) {
  for_all_seeds(100, [](Dice& dice, int size) {
    std::vector<side::Part> parts = {{.box = {{-1, -1}, {0, 201}}},
                                     {.box = {{200, -1}, {201, 201}}},
                                     {.box = {{0, -1}, {200, 0}}},
                                     {.box = {{0, 200}, {200, 201}}}};
    for (int i = 0; i < size / 4; ++i) {
      const Vec2 low{dice.real(0, 200), dice.real(40, 200)};
      const Vec2 high = low + Vec2{dice.real(0.1, 50), dice.real(0.1, 30)};
      side::Part& part = parts.emplace_back(side::Part{.box = {low, high}});
      if (dice.percent(50)) part.corners = {low, high, {dice.real(0, 200), high.y + 1}};
    }
    const side::Terrain terrain = must(side::Terrain::of(parts));
    const side::Mover mover = must(side::Mover::of(
        {.run = dice.real(50, 3000), .jump = dice.real(100, 3000), .step_up = dice.real(0, 6)}));
    const auto resolution = static_cast<side::Resolution>(dice.below(4));
    side::Body body{{100, 20}};
    side::Input input;
    int overlaps = 0;
    int differences = 0;
    const auto play = [&] {
      for (int tick = 0; tick < 500; ++tick) {
        if (dice.percent(10)) input = {dice.real(-1, 1), 0, dice.percent(50)};
        side::Body swept = body;
        const side::Events events = mover.step(terrain, swept, input);
        mover.step(terrain, body, input, {}, resolution);
        differences +=
            events.has(side::Events::met_corner) || length(swept.at - body.at) < 1e-5 ? 0 : 1;
        const side::Box box = side::box_of(body.at, mover.controller().size).grown({-1e-4, -1e-4});
        for (std::size_t i = 0; i < parts.size(); ++i)
          overlaps += terrain.overlaps(side::PartId(i), box) ? 1 : 0;
      }
    };
    EXPECT_EQ(allocations_in(play), 0U);
    EXPECT_EQ(overlaps, 0);
    EXPECT_EQ(differences, 0) << "resolutions differ away from any corner";
    EXPECT_TRUE(body.at.x > 0 && body.at.x < 200 && body.at.y > 0 && body.at.y <= 200 + 1e-6);
  });
}

}  // namespace
}  // namespace wend::test
