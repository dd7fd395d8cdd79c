#include <array>
#include <map>

#include "grid/boards.hpp"
#include "support/allocations.hpp"
#include <wend/grid/sight.hpp>
#include <wend/grid/travel.hpp>
#include <wend/search/graph.hpp>

namespace wend::test {
/// A square of a chess board with three layers.
struct Storey {
  int file = 0;
  int rank = 0;
  int layer = 0;

  friend auto operator<=>(Storey, Storey) = default;
  friend Storey operator+(Storey a, Storey b) {
    return {a.file + b.file, a.rank + b.rank, a.layer + b.layer};
  }
  friend Storey operator-(Storey a, Storey b) {
    return {a.file - b.file, a.rank - b.rank, a.layer - b.layer};
  }
};

/// A square of a 6 by 6 torus.
struct Wrapped {
  int x = 0;
  int y = 0;

  friend auto operator<=>(Wrapped, Wrapped) = default;
  friend Wrapped operator+(Wrapped a, Wrapped b) {
    return {(a.x + b.x + 6) % 6, (a.y + b.y + 6) % 6};
  }
  friend Wrapped operator-(Wrapped a, Wrapped b) { return a + Wrapped{-b.x, -b.y}; }
};

}  // namespace wend::test

template <>
struct std::hash<wend::test::Storey> {
  std::size_t operator()(wend::test::Storey c) const { return c.file + 8 * c.rank + 64 * c.layer; }
};
template <>
struct std::hash<wend::test::Wrapped> {
  std::size_t operator()(wend::test::Wrapped c) const { return c.x + 6 * c.y; }
};

namespace wend::test {
namespace {

template <class C>
Travel<C> travel(const Board<C>& board,
                 std::type_identity_t<TravelRules<C>> rules = {.cost = flat_cost(10)}) {
  return must(Travel<C>::over(board, std::move(rules)));
}

/// "steps cost", or "none".
template <class C>
std::string trip(const Travel<C>& travel, std::type_identity_t<C> from,
                 std::type_identity_t<C> to) {
  Trail<C> trail;
  if (travel.route(from, to, trail) != RouteStatus::found)
    return trail.path.empty() ? "none" : "part of a way";
  return std::to_string(trail.path.size() - 1) + " " + std::to_string(trail.cost);
}

TEST(OwnCoords, ThreeLayerChess) {
  std::vector<Storey> cells;
  Space<Storey> space{{}, {[](Storey a, Storey b) {
                        const Storey d = a - b;
                        return static_cast<std::uint32_t>(
                            std::max({std::abs(d.file), std::abs(d.rank), std::abs(d.layer)}));
                      }}};
  for (int i = 0; i < 192; ++i) {
    cells.push_back({i % 8, i / 8 % 8, i / 64});
    if (i < 27 && i != 13) space.directions.push_back({i % 3 - 1, i / 3 % 3 - 1, i / 9 - 1});
  }
  const Board<Storey> board = must(Board<Storey>::of(cells, space));
  std::vector<Index> out;
  EXPECT_EQ(ring(board, at(board, {4, 4, 1}), 1).size(), 26U);
  ray(board, at(board, {0, 0, 0}), 25, out);
  EXPECT_THAT(cells_of(board, out), ElementsAre(Storey{1, 1, 1}, Storey{2, 2, 2}));
  EXPECT_EQ(board.offset(at(board, {1, 0, 0}), {0, 1, 2}), at(board, {1, 1, 2}));
  const auto only_by_the_top = [](Storey cell) { return cell.file != 1 || cell.layer == 2; };
  EXPECT_EQ(trip(travel(board, {only_by_the_top}), {0, 0, 0}, {2, 0, 0}), "4 4");
  EXPECT_THAT(refusal(sees(board, board.index(0), board.index(9), {})), HasSubstr("no lines"));
}

TEST(OwnCoords, ATorus) {
  std::vector<Wrapped> cells(36);
  for (int i = 0; i < 36; ++i) cells[i] = {i % 6, i / 6};
  const auto distance = [](Wrapped a, Wrapped b) {
    const Wrapped d = a - b;
    return static_cast<std::uint32_t>(std::min(d.x, 6 - d.x) + std::min(d.y, 6 - d.y));
  };
  const Board<Wrapped> board =
      must(Board<Wrapped>::of(cells, {{{1, 0}, {0, 1}, {5, 0}, {0, 5}}, {distance}}));
  EXPECT_EQ(trip(travel(board), {0, 0}, {5, 5}), "2 20");
  EXPECT_EQ(range(board, board.index(0), 0, 1).size(), 5U);
  std::vector<Index> out;
  ray(board, board.index(2), 0, out);
  EXPECT_THAT(out, SizeIs(5));
  run(board, board.index(2), 0, [](Wrapped) { return true; }, out);
  EXPECT_THAT(out, SizeIs(6));
}

TEST(Travel, FindsTheCheapestPath) {
  EXPECT_EQ(trip(travel(four(8, 8)), {0, 0}, {3, 4}), "7 70");
  EXPECT_EQ(trip(travel(four(8, 8), {}), {0, 0}, {7, 7}), "14 14");
  EXPECT_EQ(trip(travel(four(8, 8)), {2, 2}, {2, 2}), "0 0");
  EXPECT_EQ(
      trip(travel(four(5, 3), {.cost = cost_to_enter([](Square c) { return c.y == 0 ? 10 : 30; })}),
           {0, 1}, {4, 1}),
      "6 80");
  const auto chute = travel(four(8, 8), {.cost = [](Square, Square to, std::size_t way) {
                              return to != Square{2, 2} ? 10 : way == 2 ? 1 : 50;
                            }});
  EXPECT_EQ(trip(chute, {2, 1}, {2, 3}), "2 11");
  EXPECT_EQ(trip(chute, {2, 3}, {2, 1}), "4 40");
}

TEST(Travel, ClimbsCornersAndLargeBodies) {
  const auto cliff =
      travel(four(4, 1), {.height = [](Square c) { return c.x == 2 ? 3 : 0; }, .climb = 1});
  EXPECT_EQ(trip(cliff, {0, 0}, {2, 0}), "none");
  EXPECT_EQ(trip(cliff, {2, 0}, {0, 0}), "2 2");
  for (const auto& [corners, past_one, past_two] : {std::tuple(Corners::strict, "2 2", "none"),
                                                    {Corners::loose, "1 1", "none"},
                                                    {Corners::free, "1 1", "1 1"}}) {
    EXPECT_EQ(
        trip(travel(eight(3, 3), {.open = all_but({{1, 0}}), .corners = corners}), {0, 0}, {1, 1}),
        past_one);
    EXPECT_EQ(trip(travel(eight(3, 3), {.open = all_but({{1, 0}, {0, 1}}), .corners = corners}),
                   {0, 0}, {1, 1}),
              past_two);
  }
  const auto ogre =
      travel(four(5, 4), {.open = all_but({{2, 1}}), .body = {{1, 0}, {0, 1}, {1, 1}}});
  EXPECT_EQ(trip(ogre, {0, 0}, {3, 0}), "7 7");
  EXPECT_FALSE(ogre.fits({4, 0}));
}

TEST(Travel, ReachableAndReaching) {
  Trail<Square> trail;
  EXPECT_EQ(travel(four(9, 9)).reachable({4, 4}, 30, trail), RouteStatus::found);
  EXPECT_THAT(trail.reached, SizeIs(25));
  const auto stuck =
      travel(four(3, 3), {.cost = [](Square, Square, std::size_t) { return std::nullopt; }});
  EXPECT_EQ(stuck.cheapest(), 0U);
  EXPECT_EQ(trip(stuck, {0, 0}, {1, 0}), "none");
  EXPECT_EQ(stuck.reachable({1, 1}, 99, trail), RouteStatus::found);
  EXPECT_THAT(trail.reached, ElementsAre(Reach<Square>{{1, 1}, 0}));
  const auto falls = travel(must(Board<Square>::of(four(1, 4).cells(), {{{0, 1}}, manhattan()})));
  EXPECT_EQ(falls.reaching({0, 3}, 100, trail), RouteStatus::found);
  EXPECT_THAT(trail.reached, SizeIs(4));
  EXPECT_EQ(falls.reachable({0, 3}, 100, trail), RouteStatus::found);
  EXPECT_THAT(trail.reached, SizeIs(1));
  EXPECT_TRUE(falls.is_connected());
  EXPECT_FALSE(falls.is_connected(true));
}

TEST(Travel, ComponentsFollowTheMovementRule) {
  const auto split = travel(four(5, 3), {all_but({{2, 0}, {2, 1}, {2, 2}})});
  EXPECT_EQ(split.component({0, 0}).size(), 6U);
  EXPECT_EQ(split.component({4, 0}).size(), 6U);
  EXPECT_EQ(split.component({2, 0}).size(), 0U);
  EXPECT_FALSE(split.is_connected());
  EXPECT_TRUE(travel(four(5, 3), {all_but({{2, 0}, {2, 2}})}).is_connected(true));
  EXPECT_FALSE(travel(eight(2, 2), {all_but({{1, 0}, {0, 1}})}).is_connected()) << "G6";
}

TEST(Travel, RefusesACostThatCouldOverflow) {
  EXPECT_EQ(search::dearest_step(64), 68'174'084U);
  EXPECT_EQ(search::dearest_step(40'000), 107'376U);
  EXPECT_EQ(search::dearest_step(1 << 24), 256U);
  EXPECT_EQ(refusal(Travel<Square>::over(four(8, 8), {.cost = flat_cost(68'174'084)})), "");
  EXPECT_THAT(refusal(Travel<Square>::over(four(8, 8), {.cost = flat_cost(68'174'085)})),
              HasSubstr("could overflow"));
  EXPECT_EQ(
      trip(travel(four(4, 1), {.cost = flat_cost(UINT32_MAX - 1), .cheapest = 5}), {0, 0}, {3, 0}),
      "3 4294967295");
}

// G7 and G8.
TEST(Travel, ExpandsOnlyThePathOnOpenGround) {
  Trail<Square> trail;
  EXPECT_EQ(travel(four(256, 256)).route({0, 0}, {255, 255}, trail), RouteStatus::found);
  EXPECT_EQ(trail.search.expanded(), 511U);
  const auto octile =
      travel(eight(256, 256),
             {.cost = [](Square, Square, std::size_t way) { return way % 2 == 0 ? 10 : 14; }});
  EXPECT_EQ(octile.route({0, 0}, {255, 128}, trail), RouteStatus::found);
  EXPECT_EQ(trail.search.expanded(), 256U);
  EXPECT_EQ(trail.cost, 3062U);
}

// G9.
TEST(Travel, AChaseAlongTheRouteGetsRoundAWall) {
  const auto walled = travel(four(5, 5), {all_but({{2, 0}, {2, 1}, {2, 2}, {2, 3}})});
  Trail<Square> trail;
  EXPECT_EQ(walled.toward({1, 0}, {3, 0}, 3, Approach::as_the_crow_flies, trail),
            RouteStatus::nearest);
  EXPECT_THAT(trail.path, ElementsAre(Square{1, 0}));
  std::vector<Cost> turns;
  for (Square chaser{1, 0}; chaser != Square{3, 0} && turns.size() < 9;
       chaser = trail.path.back()) {
    EXPECT_EQ(walled.toward(chaser, {3, 0}, 3, Approach::along_the_route, trail),
              turns.size() < 3 ? RouteStatus::nearest : RouteStatus::found);
    turns.push_back(trail.cost);
  }
  EXPECT_THAT(turns, ElementsAre(3, 3, 3, 1));
}

TEST(Travel, NearestHasAStatusOfItsOwnAndABlockedStartAlwaysTheSame) {
  Trail<Square> trail;
  const auto row = travel(four(4, 1), {all_but({{3, 0}})});
  EXPECT_EQ(row.route({0, 0}, {3, 0}, trail), RouteStatus::goal_blocked);
  EXPECT_EQ(row.nearest({0, 0}, {3, 0}, trail), RouteStatus::nearest);
  EXPECT_EQ(trail.path.back(), (Square{2, 0}));
  for (const Board<Square>& board : {four(5, 5), eight(5, 5)}) {
    EXPECT_EQ(travel(board, {all_but({{2, 2}})}).nearest({0, 2}, {2, 2}, trail),
              RouteStatus::nearest);
    EXPECT_EQ(trail.path.back(), (Square{1, 2}));
  }
  for (const Square start : {Square{3, 0}, Square{9, 9}}) {
    for (const RouteStatus status :
         {row.route(start, start, trail), row.nearest(start, {0, 0}, trail),
          row.reachable(start, 9, trail),
          row.toward(start, {0, 0}, 9, Approach::as_the_crow_flies, trail),
          row.toward(start, {0, 0}, 9, Approach::along_the_route, trail)}) {
      EXPECT_EQ(status, RouteStatus::start_blocked);
    }
    EXPECT_TRUE(trail.path.empty() && trail.reached.empty());
  }
}

template <class C>
void compare_with_relaxation(const Board<C>& board, Dice& dice) {
  constexpr std::uint64_t none = 1ULL << 40;
  const int count = static_cast<int>(board.size());
  const std::array least = {dice.below(9), dice.below(15)};
  std::vector<std::vector<std::uint64_t>> step(count, std::vector(count, none));
  const auto open = CellMap<bool>::from(board, [&](C) { return dice.percent(85); });
  for (int a = 0; a < count; ++a) {
    board.for_each_step(board.index(a), [&](Index b, std::size_t way) {
      if (dice.percent(85)) step[a][b.number()] = least[way % 2] + dice.below(6);
    });
  }
  const auto cost = [&](C from, C to, std::size_t) -> std::optional<Cost> {
    const std::uint64_t known = step[at(board, from).number()][at(board, to).number()];
    return known == none ? std::nullopt : std::optional(static_cast<Cost>(known));
  };
  const auto rules =
      travel(board, {[&](C cell) { return open[at(board, cell)]; }, cost, Corners::free});
  auto best = step;
  for (int a = 0; a < count; ++a) {
    best[a][a] = 0;
    for (int b = 0; b < count && !open[board.index(a)]; ++b) best[a][b] = best[b][a] = none;
  }
  for (int via = 0; via < count; ++via) {
    for (int i = 0; i < count * count; ++i)
      best[i / count][i % count] =
          std::min(best[i / count][i % count], best[i / count][via] + best[via][i % count]);
  }

  const int a = dice.below(count);
  const int other = dice.below(count);
  const std::span<const C> cells = board.cells();
  const Islands<C> islands = rules.islands();
  FlowField<C> field;
  rules.flow(std::array{cells[a], cells[other]}, field);
  Trail<C> trail;
  for (int b = 0; b < count; ++b) {
    ASSERT_EQ(rules.route(cells[a], cells[b], trail) == RouteStatus::found ? trail.cost : none,
              best[a][b]);
    Cost sum = 0;
    for (std::size_t i = 1; i < trail.path.size(); ++i)
      sum += cost(trail.path[i - 1], trail.path[i], 0).value();
    ASSERT_EQ(sum, trail.cost);
    ASSERT_EQ(islands.connected(cells[a], cells[b]), best[a][b] != none && best[b][a] != none);
    ASSERT_EQ(field.cost(cells[b]) ? *field.cost(cells[b]) : none,
              std::min(best[b][a], best[b][other]));
    if (const auto next = field.next(cells[b]); next && b != a && b != other) {
      ASSERT_EQ(*field.cost(cells[b]), cost(cells[b], *next, 0).value() + *field.cost(*next));
    }
  }
  const Cost budget = dice.below(40);
  for (const bool outward : {true, false}) {
    static_cast<void>(outward ? rules.reachable(cells[a], budget, trail)
                              : rules.reaching(cells[a], budget, trail));
    std::map<C, std::uint64_t> expected;
    std::map<C, std::uint64_t> found;
    for (int b = 0; b < count; ++b) {
      if (const std::uint64_t total = outward ? best[a][b] : best[b][a]; total <= budget)
        expected[cells[b]] = total;
    }
    for (const Reach<C>& reach : trail.reached) found[reach.at] = reach.cost;
    ASSERT_EQ(found, expected);
    ASSERT_TRUE(std::is_sorted(trail.reached.begin(), trail.reached.end(),
                               [](const auto& x, const auto& y) { return x.cost < y.cost; }));
  }
}

TEST(Travel, EqualsRelaxingEveryPair) {
  for_all_seeds(200, [](Dice& dice, int size) {
    compare_with_relaxation(
        must(rectangle(1 + size / 16, dice.between(1, 6), static_cast<Moves>(dice.below(2)))),
        dice);
    compare_with_relaxation(must(hexagon(size / 30)), dice);
  });
}

TEST(Travel, WarmQueriesAllocateNothing) {
  const auto rules = travel(eight(20, 20), {all_but({{5, 5}, {6, 5}})});
  const Islands<Square> islands = rules.islands();
  Trail<Square> trail;
  FlowField<Square> field;
  const auto ask = [&] {
    rules.flow(std::array{Square{1, 1}}, field);
    EXPECT_TRUE(rules.route({0, 0}, {19, 12}, trail) == RouteStatus::found &&
                rules.reaching({3, 3}, UINT32_MAX, trail) == RouteStatus::found &&
                rules.nearest({0, 0}, {5, 5}, trail) == RouteStatus::nearest &&
                islands.connected({0, 0}, {9, 9}) && field.next({8, 8}));
  };
  EXPECT_GT(allocations_in(ask), 0U);
  EXPECT_EQ(allocations_in(ask), 0U);
}

TEST(Graphs, RouteWithoutGeometry) {
  using Graph = search::Graph<char>;
  const Graph graph = must(Graph::of(std::vector<Graph::Edge>{
      {'A', 'B', 4}, {'A', 'C', 1}, {'C', 'B', 2}, {'B', 'D', 5}, {'B', 'D', 6}, {'Z', 'Z', 9}}));
  EXPECT_THAT(graph.keys(), ElementsAre('A', 'B', 'C', 'D', 'Z'));
  Trail<char> trail;
  EXPECT_EQ(graph.route('A', 'D', trail), RouteStatus::found);
  EXPECT_THAT(trail.path, ElementsAre('A', 'C', 'B', 'D'));
  EXPECT_EQ(trail.cost, 8U);
  EXPECT_EQ(graph.route('D', 'A', trail), RouteStatus::no_way);
  EXPECT_EQ(graph.route('?', 'A', trail), RouteStatus::start_blocked);
  EXPECT_EQ(graph.reaching('B', 2, trail), RouteStatus::found);
  EXPECT_THAT(trail.reached, ElementsAre(Reach<char>{'B', 0}, Reach<char>{'C', 2}));
  EXPECT_EQ(graph.reachable('A', 3, trail), RouteStatus::found);
  EXPECT_THAT(trail.reached, SizeIs(3));
  EXPECT_EQ(must(Graph::of(std::vector<Graph::Edge>{{'A', 'B', 1}, {'B', 'C', 1}, {'A', 'C', 3}}))
                .route('A', 'C', trail),
            RouteStatus::found);
  EXPECT_EQ(trail.cost, 2U);
  EXPECT_THAT(refusal(Graph::of(std::vector<Graph::Edge>{{'A', 'B', UINT32_MAX}, {'B', 'C', 1}})),
              HasSubstr("could overflow"));
}

}  // namespace
}  // namespace wend::test
