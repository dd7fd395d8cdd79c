#include "search/a_star.hpp"
#include "search/components.hpp"
#include "search/pockets.hpp"
#include "support/allocations.hpp"
#include "support/support.hpp"
#include <wend/search/best_first.hpp>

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

template <class C>
void expect_cheapest_paths() {
  search::BestFirst<C> search;
  for_all_seeds(1000, [&](Dice& dice, int size) {
    const Table costs = random_costs(dice, size, 9);
    const Table best = all_pairs(costs);
    const auto from = static_cast<std::uint32_t>(dice.below(static_cast<int>(costs.size())));
    // Never too high, but not consistent, so that closed nodes have to be opened again.
    std::vector<std::uint32_t> estimates;
    for (const auto& row : best)
      estimates.push_back(dice.below(row[0] == none ? 50 : static_cast<int>(row[0]) + 1));
    const auto budget = static_cast<std::uint32_t>(dice.below(40));
    search.reset(costs.size());
    search.add_source(from);
    search.run(
        budget,
        [&](std::uint32_t node, auto&& visit) {
          for (std::uint32_t next = 0; next < costs.size(); ++next) {
            if (costs[node][next] != none) visit(next, static_cast<C>(costs[node][next]));
          }
        },
        [&](std::uint32_t node) { return estimates[node]; },
        [](std::uint32_t node, C) { return node != 0; });
    ASSERT_EQ(search.is_closed(0), best[from][0] <= budget);
    if (!search.is_closed(0)) return;
    EXPECT_EQ(search.cost(0), static_cast<C>(best[from][0]));
    std::vector<std::uint32_t> back;
    search.trace(0, back, [](std::uint32_t node) { return node; });
    std::uint64_t sum = 0;
    for (std::size_t i = 1; i < back.size(); ++i) sum += costs[back[i]][back[i - 1]];
    EXPECT_EQ(back.back(), from);
    EXPECT_EQ(sum, best[from][0]);
  });
}

TEST(BestFirst, FindsTheCheapestPathInWholeCosts) { expect_cheapest_paths<search::Cost>(); }
TEST(BestFirst, FindsTheCheapestPathInRealCosts) { expect_cheapest_paths<double>(); }

TEST(BestFirst, KeepsTheDataOfTheBestPathAmongEdgesThatAreNotRefused) {
  // The data is how many edges the path has.
  search::BestFirst<double, std::size_t> search;
  for_all_seeds(1000, [&](Dice& dice, int size) {
    const Table costs = random_costs(dice, size, 9);
    Table allowed = costs;
    for (auto& row : allowed) {
      for (std::uint64_t& cost : row) cost = dice.percent(20) ? none : cost;
    }
    const auto explore = [&] {
      search.reset(costs.size());
      search.add_source(0);
      while (const std::optional<std::uint32_t> node = search.pop()) {
        for (std::uint32_t next = 0; next < costs.size(); ++next) {
          const double cost = search.cost(*node) + static_cast<double>(costs[*node][next]);
          if (allowed[*node][next] != none)
            search.offer(next, *node, cost, 0, search.data(*node) + 1);
        }
      }
    };
    explore();
    EXPECT_EQ(allocations_in(explore), 0U);
    const Table best = all_pairs(allowed);
    std::size_t reached = 0;
    for (std::uint32_t node = 0; node < costs.size(); ++node) {
      ASSERT_EQ(search.is_reached(node), best[0][node] != none);
      if (!search.is_reached(node)) continue;
      ++reached;
      std::vector<std::uint32_t> back;
      search.trace(node, back, [](std::uint32_t each) { return each; });
      EXPECT_EQ(search.cost(node), static_cast<double>(best[0][node]));
      EXPECT_EQ(search.data(node), back.size() - 1);
    }
    EXPECT_EQ(search.expanded(), reached);
  });
}

TEST(Pockets, AStepIsAstrayIfTheGoalIsOnlyBehindIt) {
  int astray = 0;
  for_all_seeds(200, [&](Dice& dice, int size) {
    const auto count = static_cast<std::uint32_t>(2 + size / 8);
    std::vector<search::Lists::Entry> ends;
    for (std::uint32_t i = 0; i < count; ++i) {
      const auto a = static_cast<std::uint32_t>(dice.below(static_cast<int>(count)));
      const auto b = static_cast<std::uint32_t>(dice.below(static_cast<int>(count)));
      ends.insert(ends.end(), {{a, b}, {b, a}});
    }
    const search::Pockets pockets({count, ends});
    for (const search::Lists::Entry& step : ends) {
      search::DisjointSets others(count);
      for (const auto& [a, b] : ends) {
        if (std::minmax(a, b) != std::minmax(step.first, step.second)) others.unite(a, b);
      }
      const std::uint32_t here = others.find(step.first);
      const std::uint32_t there = others.find(step.second);
      for (std::uint32_t goal = 0; goal < count; ++goal) {
        if (others.find(goal) != here && others.find(goal) != there) continue;
        ASSERT_EQ(pockets.is_astray(step.first, step.second, goal), others.find(goal) != there);
        astray += others.find(goal) != there ? 1 : 0;
      }
    }
  });
  EXPECT_GT(astray, 100);
}

template <class C>
std::vector<std::uint32_t> order_of_ties() {
  search::BestFirst<C> search;
  search.reset(3);
  search.offer(2, 2, 3, 2);
  search.offer(1, 1, 3, 2);
  search.offer(0, 0, 1, 4);
  std::vector<std::uint32_t> order;
  while (const std::optional<std::uint32_t> node = search.pop()) order.push_back(*node);
  return order;
}

TEST(BestFirst, BreaksTiesByNodeButPutsTheGreaterWholeCostFirst) {
  EXPECT_EQ(order_of_ties<double>(), (std::vector<std::uint32_t>{0, 1, 2}));
  EXPECT_EQ(order_of_ties<search::Cost>(), (std::vector<std::uint32_t>{1, 2, 0}));
}

}  // namespace
}  // namespace wend::test
