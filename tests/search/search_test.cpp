#include "search/a_star.hpp"
#include "search/components.hpp"
#include "support/support.hpp"

namespace wend::test {
namespace {

using Table = std::vector<std::vector<std::uint64_t>>;
constexpr std::uint64_t none = search::Visits::unreached;

Table random_costs(Dice& dice, int size, int dearest) {
  const int count = 1 + size / 6;
  Table costs(count, std::vector(count, none));
  for (int edges = dice.below(3 * count); edges > 0; --edges) {
    costs[dice.below(count)][dice.below(count)] = dice.below(dearest + 1);
  }
  return costs;
}

Table all_pairs(Table best) {
  for (std::size_t i = 0; i < best.size(); ++i) best[i][i] = 0;
  for (std::size_t via = 0; via < best.size(); ++via) {
    for (auto& row : best) {
      for (std::size_t to = 0; to < best.size(); ++to) {
        if (row[via] != none && best[via][to] != none)
          row[to] = std::min(row[to], row[via] + best[via][to]);
      }
    }
  }
  return best;
}

TEST(Components, AreTheNodesThatReachEachOther) {
  for_all_seeds(500, [](Dice& dice, int size) {
    const Table costs = random_costs(dice, size, 1);
    const Table best = all_pairs(costs);
    std::vector<search::Lists::Entry> edges;
    for (std::uint32_t a = 0; a < costs.size(); ++a) {
      for (std::uint32_t b = 0; b < costs.size(); ++b) {
        if (costs[a][b] != none) edges.emplace_back(a, b);
      }
    }
    const search::Components found = search::strong_components({costs.size(), edges});
    for (std::size_t a = 0; a < costs.size(); ++a) {
      for (std::size_t b = 0; b < costs.size(); ++b) {
        ASSERT_EQ(found.of[a] == found.of[b], best[a][b] != none && best[b][a] != none);
        ASSERT_TRUE(best[a][b] == none || found.of[a] >= found.of[b]);
      }
    }
  });
}

TEST(AStar, IsOptimalHoweverWideItsBuckets) {
  search::Scratch scratch;
  for_all_seeds(1000, [&](Dice& dice, int size) {
    const int dearest = dice.percent(50) ? 9 : 1'000'000'000;
    const Table costs = random_costs(dice, size, dearest);
    const auto from = static_cast<std::uint32_t>(dice.below(static_cast<int>(costs.size())));
    const auto edges = [&](std::uint32_t node, auto&& visit) {
      for (std::uint32_t next = 0; next < costs.size(); ++next) {
        if (costs[node][next] != none) visit(next, costs[node][next]);
      }
    };
    const search::Extent extent{costs.size(), static_cast<std::uint64_t>(dearest),
                                static_cast<std::uint64_t>(dice.below(dearest))};
    EXPECT_EQ(search::a_star(
                  extent, from, 0, edges, [](std::uint32_t) { return 0U; }, scratch),
              all_pairs(costs)[from][0]);
  });
}

}  // namespace
}  // namespace wend::test
