#include <map>

#include "edges/yard.hpp"

namespace wend::test::contacts {
namespace {

using namespace edges;

TEST(EdgeKey, IsOneForEachEdgeFromEitherSide) {
  for (const auto& [tiling, sides] : {std::pair(Tiling::square, 4), std::pair(Tiling::hex, 6)}) {
    std::map<EdgeKey, Vec2> midpoints;
    for (int i = 0; i < 36; ++i) {
      const Cell a{i % 6 - 3, i / 6 - 3};
      int neighbours = 0;
      for (int j = 0; j < 25; ++j) {
        const Cell b = a + Cell{j % 5 - 2, j / 5 - 2};
        const std::optional<EdgeKey> key = edge_key(tiling, a, b);
        EXPECT_EQ(key, edge_key(tiling, b, a));
        if (!key) continue;
        ++neighbours;
        const Vec2 middle = (centre_of(tiling, a) + centre_of(tiling, b)) / 2;
        EXPECT_LT(length(midpoint_of(tiling, a, b) - middle), 1e-12);
        EXPECT_LT(length(midpoints.try_emplace(*key, middle).first->second - middle), 1e-12);
      }
      EXPECT_EQ(neighbours, sides);
    }
  }
}

TEST(Sweep, SaysWhichEdgeAndFeatureItHit) {
  for (const Tiling tiling : {Tiling::square, Tiling::hex}) {
    Blueprint plan = must(Blueprint::over({tiling, {-8, -8}, 17, 17}));
    const MaterialId stone = must(plan.add(Material{.height = 3}));
    const MaterialId oak = must(plan.add(Material{.sound_loss = 15}));
    const SurfaceId tower = must(plan.arc({0, 0}, 4, 0, 360, stone));
    const FeatureId door = must(plan.add(Feature{tower, -0.9, 0.9, oak, 0, 2}));
    const Walls walls(plan);
    const auto hit = [&](Vec2 move) {
      return must(walls.sweep(must(walls.place({0, 0})), move, {.radius = 0.25, .height = 1.8}));
    };
    EXPECT_EQ(hit({6, 0}).contact.value().feature, door);
    EXPECT_FALSE(hit({-6, 0}).contact.value().feature);
    for_all_seeds(50, [&](Dice& dice, int /*size*/) {
      const double angle = dice.real(0, 6.28);
      const Sweep swept = hit(Vec2{std::cos(angle), std::sin(angle)} * 6);
      const CellPair edge = swept.contact.value().edge.value();
      EXPECT_TRUE(walls.collide(edge.from, edge.to));
      EXPECT_LE(length(centre_of(tiling, edge.from)), length(centre_of(tiling, edge.to)));
      EXPECT_LT(length(midpoint_of(tiling, edge.from, edge.to) - swept.mover.at), 1.6);
    });
  }
}

}  // namespace
}  // namespace wend::test::contacts
