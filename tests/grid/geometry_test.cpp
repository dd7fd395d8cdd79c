#include <cmath>
#include <iterator>
#include <map>

#include "grid/boards.hpp"
#include "grid/plain_routes.hpp"
#include "support/allocations.hpp"
#include <wend/grid/layout.hpp>
#include <wend/grid/shadows.hpp>
#include <wend/grid/sight.hpp>

namespace wend::test {
namespace {

TEST(Coords, AreSaturatingVectors) {
  EXPECT_EQ((Hex{3, -5}.s()), 2);
  EXPECT_EQ((Hex{1, 2} + Hex{3, 4}), (Hex{4, 6}));
  EXPECT_EQ((Hex{1, 2} - Hex{3, 4}), (Hex{-2, -2}));
  EXPECT_EQ((Square{INT32_MAX, 0} + offset(Compass::e)), (Square{INT32_MAX, 0}));
  EXPECT_EQ(to_string(Hex{3, -5}), "(3, -5)");
  EXPECT_THAT(squares(Moves::eight).directions,
              ElementsAre(Square{0, -1}, Square{1, -1}, Square{1, 0}, Square{1, 1}, Square{0, 1},
                          Square{-1, 1}, Square{-1, 0}, Square{-1, -1}));
  EXPECT_THAT(hexes().directions,
              ElementsAre(Hex{1, 0}, Hex{0, 1}, Hex{-1, 1}, Hex{-1, 0}, Hex{0, -1}, Hex{1, -1}));
}

TEST(Metrics, MeasureAndCountWithoutOverflow) {
  EXPECT_EQ(manhattan().distance({0, 0}, {1, 1}), 2U);
  EXPECT_EQ(manhattan().distance({0, 0}, {3, 4}), 7U);
  EXPECT_EQ(chebyshev().distance({0, 0}, {1, 1}), 1U);
  EXPECT_EQ(chebyshev().distance({0, 0}, {3, 4}), 4U);
  EXPECT_EQ(hex_metric().distance({0, 0}, {3, 0}), 3U);
  EXPECT_EQ(manhattan().distance({INT32_MIN, INT32_MIN}, {INT32_MAX, INT32_MAX}), UINT32_MAX);
  EXPECT_EQ(manhattan().count_within(3), 25U);
  EXPECT_EQ(chebyshev().count_within(3), 49U);
  EXPECT_EQ(hex_metric().count_within(3), 37U);
  EXPECT_EQ(chebyshev().count_within(UINT32_MAX), UINT64_MAX);
}

TEST(Boards, HaveTheirShapesAndNumbering) {
  const Board<Square> oblong = four(5, 3);
  EXPECT_EQ(oblong.size(), 15U);
  EXPECT_THAT(cells_of(oblong, {oblong.index(0), oblong.index(4), oblong.index(5)}),
              ElementsAre(Square{0, 0}, Square{4, 0}, Square{0, 1}));
  for (int radius = 0; radius < 5; ++radius) {
    EXPECT_EQ(must(disc(radius, Moves::four)).size(), (std::array{1U, 5U, 13U, 29U, 49U}[radius]));
    EXPECT_EQ(must(hexagon(radius)).size(), (std::array{1U, 7U, 19U, 37U, 61U}[radius]));
  }
  EXPECT_EQ(must(disc(3, Moves::four)).cells()[0], (Square{0, -3}));
  EXPECT_TRUE(must(disc(5, Moves::four)).contains({3, 4}));
  EXPECT_EQ(refusal(must(disc(5, Moves::four)).at({4, 4})), "(4, 4) is not on the board");
  EXPECT_EQ(must(hex_rectangle(20, 12, Stagger::odd_r)).size(), 240U);
  EXPECT_EQ(four(0, 7).size(), 0U);
  const auto neighbours = [](const auto& board, auto cell) {
    int count = 0;
    board.for_each_step(at(board, cell), [&](Index, std::size_t) { ++count; });
    return count;
  };
  EXPECT_EQ(neighbours(must(hexagon(2)), Hex{2, 0}), 3);
  EXPECT_EQ(neighbours(eight(3, 3), Square{1, 1}), 8);
  EXPECT_EQ(neighbours(eight(3, 3), Square{0, 0}), 3);
}

struct Endless {
  // NOLINTBEGIN(readability-identifier-naming)
  using value_type = Square;
  using difference_type = std::ptrdiff_t;
  // NOLINTEND(readability-identifier-naming)
  Square operator*() const { return {}; }
  Endless& operator++() { return *this; }
  void operator++(int) {}
};

TEST(Boards, RefuseWhatWouldMisleadASearch) {
  EXPECT_THAT(refusal(disc(2048, Moves::four)), HasSubstr("over the limit"));
  EXPECT_THAT(refusal(hexagon(2365)), HasSubstr("over the limit"));
  EXPECT_THAT(refusal(hexagon(-1)), HasSubstr("negative"));
  EXPECT_THAT(
      refusal(Board<Square>::of(Endless(), std::unreachable_sentinel, squares(Moves::four))),
      HasSubstr("over the limit"));
  EXPECT_THAT(refusal(Board<Square>::of(four(2, 2).cells(),
                                        {squares(Moves::eight).directions, manhattan()})),
              HasSubstr("longer than 1"));
  const Space<int> halving{{-1}, {[](int, int) { return 0U; }}, [](int x, int) { return x / 2; }};
  EXPECT_THAT(refusal(Board<int>::of(std::vector{0, 1, 2, 3, 4}, halving)),
              HasSubstr("not undone"));
  const Space<int> clamped{
      {-1, 1}, {[](int, int) { return 0U; }}, [](int x, int d) { return std::clamp(x + d, 0, 4); }};
  EXPECT_EQ(refusal(Board<int>::of(std::vector{0, 1, 2, 3, 4}, clamped)), "");
}

TEST(Regions, AreBoardsThatRememberTheirRoot) {
  const Board<Square> root = four(4, 4);
  const Board<Square> corner = root.region(
      std::vector{at(root, {1, 1}), at(root, {3, 3}), at(root, {1, 0}), at(root, {1, 1})});
  EXPECT_THAT(corner.cells(), ElementsAre(Square{1, 0}, Square{1, 1}, Square{3, 3}));
  EXPECT_EQ(corner.distance(corner.index(0), corner.index(2)), 5U);
  EXPECT_EQ(corner.step(corner.index(0), 2), corner.index(1));
  EXPECT_FALSE(corner.step(corner.index(0), 1));
  const Board<Square> inner = range(corner, corner.index(1), 0, 1);
  EXPECT_EQ(inner.root().size(), 16U);
  EXPECT_EQ(inner.to_root(inner.index(1)), at(root, {1, 1}));
  EXPECT_FALSE(inner.from_root(at(root, {3, 3})));
  EXPECT_EQ(root.filtered(all_but({{0, 0}})).root().size(), 15U);
}

TEST(CellMaps, LineUpWithABoardRebuiltFromItsCells) {
  const Board<Hex> board = must(hexagon(2));
  CellMap<int> heights = CellMap<int>::from(board, [](Hex cell) { return cell.q * 10 + cell.r; });
  heights[at(board, {0, 0})] = 99;
  const Board<Hex> loaded = must(Board<Hex>::of(board.cells(), hexes()));
  EXPECT_EQ(CellMap<int>(heights.values())[at(loaded, {1, -2})], 8);
  EXPECT_EQ(heights[at(loaded, {0, 0})], 99);
  CellMap<bool> flags(board, false);
  flags[board.index(3)] = true;
  EXPECT_EQ(std::count(flags.values().begin(), flags.values().end(), true), 1);
}

TEST(IndexDeathTest, FromAnotherBoardIsCaughtOrCostsNothing) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  const Index stray = four(3, 2).index(4);
  EXPECT_DEATH(static_cast<void>(four(2, 2).cell(stray)), "misused");
#ifdef NDEBUG
  static_assert(sizeof(Index) == 4);
#else
  EXPECT_DEATH(static_cast<void>(four(2, 3).cell(stray)), "tag");
  EXPECT_DEATH(static_cast<void>(CellMap<int>(four(2, 3), 0)[stray]), "tag");
#endif
}

TEST(Geometry, RaysRunsAndOffsets) {
  std::vector<Index> out;
  const Board<Square> chess = eight(8, 8);
  ray(chess, at(chess, {0, 7}), 1, out);
  EXPECT_THAT(cells_of(chess, out), AllOf(SizeIs(7), Contains(Square{1, 6})));
  EXPECT_EQ(chess.cell(out[0]), (Square{1, 6}));
  const Board<Square> holed = four(5, 1).filtered(all_but({{2, 0}}));
  ray(holed, at(holed, {0, 0}), 1, out);
  EXPECT_THAT(out, SizeIs(1));
  EXPECT_EQ(holed.offset(at(holed, {0, 0}), {3, 0}), at(holed, {3, 0}));
  const Board<Square> eastward =
      must(Board<Square>::of(four(9, 9).cells(), {{{1, 0}}, manhattan()}));
  run(eastward, at(eastward, {4, 4}), 0, among({{2, 4}, {3, 4}, {5, 4}, {6, 4}}), out);
  EXPECT_THAT(cells_of(eastward, out),
              ElementsAre(Square{2, 4}, Square{3, 4}, Square{4, 4}, Square{5, 4}, Square{6, 4}));
}

TEST(Geometry, ARangeCostsItsOwnSizeOrTheBoards) {
  EXPECT_EQ(range(four(7, 7), at(four(7, 7), {3, 3}), 1, 2).size(), 12U);
  EXPECT_EQ(range(eight(7, 7), at(eight(7, 7), {3, 3}), 1, 2).size(), 24U);
  EXPECT_EQ(range(eight(7, 7), at(eight(7, 7), {3, 3}), 2, 1).size(), 0U);
  std::size_t measured = 0;
  Space<Square> space = squares(Moves::eight);
  space.metric.distance = [&, plain = space.metric.distance](Square a, Square b) {
    return ++measured, plain(a, b);
  };
  const Board<Square> board = must(Board<Square>::of(eight(100, 100).cells(), space));
  std::vector<Index> out;
  for (const auto& [least, most, work] :
       {std::tuple(0U, 2U, 25U), {40U, 40U, 320U}, {0U, UINT32_MAX, 10'000U}}) {
    measured = 0;
    range(board, at(board, {50, 50}), least, most, out);
    EXPECT_EQ(measured, work);
  }
}

template <class C>
void compare_ranges(const Board<C>& whole, Dice& dice) {
  const Board<C> board = whole.filtered([&](C cell) { return cell == C{} || dice.percent(80); });
  const Index centre = board.index(dice.below(static_cast<int>(board.size())));
  const std::uint32_t least = dice.below(6);
  const std::uint32_t most = dice.below(9);
  const Board<C> expected = board.filtered([&](C cell) {
    return std::clamp(board.distance(centre, at(board, cell)), least, std::max(least, most)) ==
               board.distance(centre, at(board, cell)) &&
           least <= most;
  });
  EXPECT_THAT(range(board, centre, least, most).cells(),
              testing::ElementsAreArray(expected.cells()));
}

TEST(Geometry, RangesEqualAScan) {
  for_all_seeds(100, [](Dice& dice, int size) {
    compare_ranges(must(disc(size / 10, static_cast<Moves>(dice.below(2)))), dice);
    compare_ranges(must(hexagon(size / 10)), dice);
  });
}

template <class C>
std::vector<C> line_on(const Board<C>& board, std::type_identity_t<C> from,
                       std::type_identity_t<C> to) {
  std::vector<Index> out;
  EXPECT_EQ(refusal(line(board, at(board, from), at(board, to), out)), "");
  return cells_of(board, out);
}

TEST(Lines, TakeTheNearestCells) {
  EXPECT_THAT(line_on(eight(4, 4), {0, 0}, {3, 1}),
              ElementsAre(Square{0, 0}, Square{1, 0}, Square{2, 1}, Square{3, 1}));
  EXPECT_THAT(line_on(four(4, 4), {0, 0}, {2, 2}),
              ElementsAre(Square{0, 0}, Square{1, 1}, Square{2, 2}));
  EXPECT_THAT(line_on(must(hexagon(3)), {0, 0}, {3, -1}),
              ElementsAre(Hex{0, 0}, Hex{1, 0}, Hex{2, -1}, Hex{3, -1}));
  const std::vector<Square> apart = {
      {INT32_MIN, INT32_MIN}, {7, 7}, {7, 8}, {-5, -5}, {INT32_MAX, INT32_MAX}};
  EXPECT_THAT(line_on(must(Board<Square>::of(apart, squares(Moves::eight))), apart[4], apart[0]),
              ElementsAre(apart[4], apart[1], apart[3], apart[0]));
}

template <class C>
void check_line(const Board<C>& board, C from, C to, C shift, auto&& miss) {
  const std::vector<C> cells = line_on(board, from, to);
  std::vector<C> other = line_on(board, to + shift, from + shift);
  std::reverse(other.begin(), other.end());
  for (C& cell : other) cell = cell - shift;
  ASSERT_EQ(cells, other);
  const std::uint32_t n = board.space().metric.distance(from, to);
  for (std::uint32_t t = 0; t < n; ++t) {
    const double least = std::transform_reduce(
        cells.begin(), cells.end(), 1e9, [](double a, double b) { return std::min(a, b); },
        [&](C cell) { return miss(cell - from, to - from, 1.0 * t / n); });
    ASSERT_LE(least, 1 + 1e-9);
  }
}

// G1 and G2.
TEST(Lines, HaveOneShapeWhereverTheyLieAndWhicheverWayTheyRun) {
  const Board<Square> squares4 = must(disc(60, Moves::four));
  const Board<Square> squares8 = must(disc(60, Moves::eight));
  const Board<Hex> hexes6 = must(hexagon(90));
  // 1 on the border of the cell.
  const auto off_square = [](Square c, Square d, double k) {
    return 2 * std::max(std::abs(d.x * k - c.x), std::abs(d.y * k - c.y));
  };
  const auto off_hex = [](Hex c, Hex d, double k) {
    const double q = d.q * k - c.q;
    const double r = d.r * k - c.r;
    return std::max({std::abs(q - r), std::abs(2 * q + r), std::abs(q + 2 * r)});
  };
  check_line(squares8, {0, 0}, {2, 1}, {-2, -1}, off_square);
  check_line(hexes6, {0, 0}, {1, 1}, {1, 0}, off_hex);
  for_all_seeds(1000, [&](Dice& dice, int /*size*/) {
    std::array<int, 6> n{};
    for (int i = 0; i < 6; ++i) n[i] = dice.between(-10, 10) * (i < 4 ? 1 : 3);
    check_line(dice.percent(50) ? squares4 : squares8, {n[0], n[1]}, {n[2], n[3]}, {n[4], n[5]},
               off_square);
    check_line(hexes6, {n[0], n[1]}, {n[2], n[3]}, {n[4], n[5]}, off_hex);
  });
}

bool looks(const Board<Square>& board, Square eye, Square target, const SightRules<Square>& rules) {
  return must(sees(board, at(board, eye), at(board, target), rules));
}

TEST(Sight, APillarIsSeenAndHidesWhatIsBehindIt) {
  const Board<Square> board = eight(5, 5);
  const Board<Square> view = must(view_by_lines(board, at(board, {0, 2}), 4, {among({{2, 2}})}));
  EXPECT_TRUE(view.contains({2, 2}) && view.contains({0, 2}));
  EXPECT_FALSE(view.contains({4, 2}));
  EXPECT_THAT(refusal(view_by_lines(board, board.index(0), 65, {})), HasSubstr("at most 64"));
  const SightRules<Square> mirror{
      .hides = [](Square eye, Square cell, Square) { return cell.x == 2 && eye.x < 2; }};
  EXPECT_FALSE(looks(board, {0, 0}, {4, 0}, mirror));
  EXPECT_TRUE(looks(board, {4, 0}, {0, 0}, mirror));
}

TEST(Sight, GoesOverLowGround) {
  const auto ground = [](Square cell) { return cell == Square{4, 1} ? 5 : 0; };
  SightRules<Square> rules{.top = ground,
                           .eye_level = [&](Square cell) { return ground(cell) + 1; }};
  EXPECT_FALSE(looks(eight(9, 3), {0, 1}, {8, 1}, rules));
  EXPECT_TRUE(looks(eight(9, 3), {0, 1}, {3, 1}, rules));
  rules.eye_level = [](Square cell) { return cell.x == 0 ? 10 : 1; };
  EXPECT_TRUE(looks(eight(9, 3), {0, 1}, {8, 1}, rules));
  // Products of 65 bits: half way between the extremes, the line is at -0.5.
  const Board<Square> vast = must(Board<Square>::of(
      std::vector<Square>{{-INT32_MAX, 0}, {0, 0}, {INT32_MAX, 0}}, squares(Moves::eight)));
  for (const int top : {-1, 0}) {
    EXPECT_EQ(looks(vast, vast.cells()[0], vast.cells()[2],
                    {.top = [=](Square) { return top; },
                     .eye_level = [](Square c) { return c.x < 0 ? INT32_MIN : INT32_MAX; }}),
              top < 0);
  }
}

TEST(Sight, IsMutual) {
  for_all_seeds(200, [](Dice& dice, int /*size*/) {
    const Board<Square> board =
        must(rectangle(8, 8, static_cast<Moves>(dice.below(2)))).filtered([&](Square) {
          return dice.percent(90);
        });
    const auto tops = CellMap<int>::from(board, [&](Square) { return dice.below(6); });
    const auto top = [&](Square cell) { return tops[at(board, cell)]; };
    const SightRules<Square> rules{.top = top,
                                   .eye_level = [&](Square c) { return top(c) + 2; },
                                   .gaps = static_cast<Corners>(dice.below(3)),
                                   .absent_blocks = dice.percent(50)};
    for (const Square cell : board.cells())
      ASSERT_EQ(looks(board, board.cells()[9], cell, rules),
                looks(board, cell, board.cells()[9], rules));
  });
}

// G3.
TEST(Sight, DoesNotCrossASealedDiagonalWall) {
  for (const Board<Square>& board : {eight(9, 9), four(9, 9)}) {
    std::map<Corners, int> pairs;
    for (const Square a : board.cells()) {
      for (const Square b : board.cells()) {
        for (const Corners gaps : {Corners::strict, Corners::loose, Corners::free}) {
          if (a.x + a.y < 8 && b.x + b.y > 8 &&
              looks(board, a, b, {.opaque = [](Square c) { return c.x + c.y == 8; }, .gaps = gaps}))
            ++pairs[gaps];
        }
      }
    }
    EXPECT_EQ(pairs[Corners::strict] + pairs[Corners::loose], 0);
    EXPECT_GT(pairs[Corners::free], 100);
  }
}

// G5.
TEST(Sight, TheCallerSaysWhetherAbsentCellsBlock) {
  const Board<Square> floor = eight(5, 3).filtered(all_but({{2, 1}}));
  EXPECT_TRUE(looks(floor, {0, 1}, {4, 1}, {}));
  EXPECT_FALSE(looks(floor, {0, 1}, {4, 1}, {.absent_blocks = true}));
}

// G4.
TEST(Shadows, ShowEveryWallOfARoomFromAnywhereInIt) {
  Terrain room = must(Terrain::filled(11, 11, Terrain::solid));
  for (int i = 0; i < 81; ++i) room.set({1 + i % 9, 1 + i / 9}, 1);
  View view;
  for (int i = 0; i < 81; ++i) {
    Shadows(room).cast({1 + i % 9, 1 + i / 9}, UINT32_MAX, view);
    int walls = 0;
    view.for_each([&](Square cell) { walls += room.is_open(cell) ? 0 : 1; });
    EXPECT_EQ(walls, 40);
  }
  Shadows(room).cast({11, 0}, 5, view);
  EXPECT_FALSE(view.contains({10, 0}));
}

// Whether light reaches a cell, after taking away the shadow that each nearer wall casts from the
// line across its middle.
bool is_lit(const Terrain& terrain, Square eye, Square ahead, int depth, int column) {
  const Square across{ahead.y, ahead.x};
  const auto cell = [&](int d, int c) {
    return eye + Square{ahead.x * d + across.x * c, ahead.y * d + across.y * c};
  };
  std::vector<std::pair<double, double>> light = {{-1, 1}};
  for (int d = 1; d < depth; ++d) {
    for (int c = -d; c <= d; ++c) {
      if (terrain.is_open(cell(d, c))) continue;
      std::vector<std::pair<double, double>> left;
      for (const auto& [low, high] : light) {
        if (low < (c - 0.5) / d) left.emplace_back(low, std::min(high, (c - 0.5) / d));
        if (high > (c + 0.5) / d) left.emplace_back(std::max(low, (c + 0.5) / d), high);
      }
      light = left;
    }
  }
  return std::any_of(light.begin(), light.end(), [&](const auto& beam) {
    return terrain.is_open(cell(depth, column))
               ? beam.first <= 1.0 * column / depth && 1.0 * column / depth <= beam.second
               : (column + 0.5) / depth > beam.first && beam.second > (column - 0.5) / depth;
  });
}

TEST(Shadows, EqualSubtractingEachWallsShadowAndAreSymmetric) {
  View view;
  View back;
  for_all_seeds(250, [&](Dice& dice, int size) {
    Terrain terrain = random_terrain(dice, size, 1);
    if (dice.percent(3)) terrain = must(Terrain::filled(150, 140));
    Shadows shadows(terrain);
    for (int edit = 0; edit < terrain.width() / 4; ++edit) {
      const Square cell = any_cell(dice, terrain);
      shadows.set_opaque(cell, terrain.is_open(cell));
      terrain.set(cell, terrain.is_open(cell) ? 0 : 1);
    }
    const Square eye = any_cell(dice, terrain);
    const int radius = dice.percent(50) ? dice.below(15) : 300;
    shadows.cast(eye, radius, view);
    for (int query = 0; query < 60; ++query) {
      const Square cell = any_cell(dice, terrain);
      const auto [x, y] = cell - eye;
      const bool lit = (x == 0 && y == 0) ||
                       (y != 0 && std::abs(y) >= std::abs(x) &&
                        is_lit(terrain, eye, {0, y / std::abs(y)}, std::abs(y), y > 0 ? x : -x)) ||
                       (x != 0 && std::abs(x) >= std::abs(y) &&
                        is_lit(terrain, eye, {x / std::abs(x), 0}, std::abs(x), x > 0 ? y : -y));
      ASSERT_EQ(view.contains(cell), lit && x * x + y * y <= radius * radius) << eye << cell;
      shadows.cast(cell, radius, back);
      ASSERT_TRUE(!terrain.is_open(eye) || !terrain.is_open(cell) ||
                  view.contains(cell) == back.contains(eye));
    }
  });
}

TEST(Geometry, WarmQueriesAllocateNothingWhateverTheRadius) {
  const Board<Square> board = eight(30, 30);
  const SightRules<Square> rules{among({{4, 4}, {9, 3}})};
  Terrain terrain = must(Terrain::filled(30, 30));
  terrain.set({4, 4}, 0);
  const Shadows shadows(terrain);
  std::vector<Index> out;
  View view;
  const auto ask = [&](std::uint32_t radius) {
    range(board, board.index(40), 0, radius, out);
    ray(board, board.index(40), 3, out);
    EXPECT_TRUE(line(board, board.index(40), board.index(800), out) &&
                view_by_lines(board, board.index(40), 9, rules, out));
    shadows.cast({6, 7}, radius, view);
  };
  EXPECT_GT(allocations_in([&] { ask(60); }), 0U);
  EXPECT_EQ(allocations_in([&] { ask(5), ask(UINT32_MAX); }), 0U);
}

TEST(Layouts, PickTheCellUnderAPixel) {
  const SquareLayout tiles = must(SquareLayout::of({32, 32}));
  EXPECT_EQ(tiles.pick({40, 40}), (Square{1, 1}));
  EXPECT_EQ(tiles.pick({-5, 40}), (Square{-1, 1}));
  EXPECT_EQ(tiles.pick(tiles.centre({8'388'609, 0})), (Square{8'388'609, 0})) << "G10";
  EXPECT_EQ(tiles.pick({std::nan(""), -1e300}), (Square{(1 << 30) - 1, 1 - (1 << 30)}));
  EXPECT_THAT(tiles.corners({1, 0}),
              ElementsAre(Vec2{32, 0}, Vec2{64, 0}, Vec2{64, 32}, Vec2{32, 32}));
  EXPECT_THAT(must(HexLayout::of(HexTop::pointy, {10, 10})).corners({0, 0}),
              Contains(Vec2{0, -10}));
  EXPECT_EQ(must(HexLayout::of(HexTop::pointy, {20, 20})).pick({140, 0}), (Hex{4, 0}));
  EXPECT_THAT(refusal(HexLayout::of(HexTop::flat, {0, 1})), HasSubstr("zero"));
  for_all_seeds(300, [](Dice& dice, int /*size*/) {
    const HexLayout layout =
        must(HexLayout::of(static_cast<HexTop>(dice.below(2)), {dice.real(1, 50), dice.real(1, 50)},
                           {dice.real(-99, 99), 7}));
    const Hex cell{dice.between(-999, 999), dice.between(-999, 999)};
    for (const Vec2 corner : layout.corners(cell)) {
      EXPECT_EQ(layout.pick(corner + (layout.centre(cell) - corner) * 0.01), cell);
      EXPECT_NE(layout.pick(corner - (layout.centre(cell) - corner) * 0.01), cell);
    }
    const auto stagger = static_cast<Stagger>(dice.below(4));
    EXPECT_EQ(from_offset(to_offset(cell, stagger), stagger), cell);
  });
}

TEST(Layouts, TheFourOffsetConventions) {
  EXPECT_EQ(to_offset({2, -1}, Stagger::odd_r), (Square{1, 1}));
  EXPECT_EQ(to_offset({2, -1}, Stagger::even_r), (Square{2, 1}));
  EXPECT_EQ(to_offset({2, -1}, Stagger::odd_q), (Square{1, 1}));
  EXPECT_EQ(to_offset({2, -1}, Stagger::even_q), (Square{1, 2}));
}

}  // namespace
}  // namespace wend::test
