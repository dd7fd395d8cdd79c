// What a game asks of the C interface in every frame, against plain searches.
#include <array>
#include <limits>
#include <numbers>

#include <nlohmann/json.hpp>

#include "capi/handles.hpp"
#include "cli/program.hpp"
#include "support/allocations.hpp"

namespace wend::test::from_c {
namespace {

constexpr double no_way = std::numeric_limits<double>::infinity();

struct Memory {
  Memory() {
    call(wend_scratch_new, &scratch);
    call(wend_view_new, &view);
  }
  Memory(const Memory&) = delete;
  Memory& operator=(const Memory&) = delete;
  ~Memory() {
    wend_scratch_free(scratch);
    wend_view_free(view);
  }

  wend_scratch* scratch = nullptr;
  wend_view* view = nullptr;
};

wend_spot spot_at(wend_cell cell) { return {{1.0 * cell.x, 1.0 * cell.y, 0}}; }

CLevel lettered_level(const std::string& cells, int width, const char* text, int layout = 0,
                      int body = 0) {
  const wend_grid grid{sizeof grid, reinterpret_cast<const uint8_t*>(cells.data()),
                       width,       static_cast<int>(cells.size()) / width,
                       nullptr,     layout,
                       body,        text};
  wend_level* level = nullptr;
  call(wend_level_from_grid, &grid, &level);
  return {level, wend_level_free};
}

/// A random game, and the same as plain costs.
struct Yard {
  Yard(Dice& dice, int size)
      : side(3 + size / 10), body(dice.percent(25) ? 2 : 1), is_eight_way(dice.percent(70)) {
    std::string cells;
    for (int i = 0; i < side * side; ++i)
      cells += dice.percent(12) ? '#' : dice.percent(5) ? 'D' : '.';
    level = lettered_level(cells, side, nullptr, is_eight_way ? 1 : 0, body);
    game = game_of(level);
    if (dice.percent(50)) call(wend_game_prepare, game.get());
    for (const char cell : cells) costs.push_back(cell == '#' ? 0 : 1);
    for (int edits = dice.below(3) * side; edits > 0; --edits) {
      const wend_cell cell = any(dice);
      costs[index(cell)] = static_cast<uint8_t>(dice.below(5));
      call(wend_game_set_cell, game.get(), cell.x, cell.y, costs[index(cell)],
           costs[index(cell)] == 0);
    }
    if (dice.percent(50)) call(wend_game_prepare, game.get());
    // Doors that touch are one door, so all are set alike.
    const bool open = dice.percent(50);
    for (std::size_t i = 0; i < wend_level_about(level.get())->door_count; ++i) {
      call(wend_game_set_door, game.get(), i, !open);
      call(wend_game_set_door, game.get(), i, open);
    }
    for (int i = 0; i < side * side; ++i) {
      if (cells[i] == 'D' && !open) costs[i] = 0;
    }
    for (int count = dice.below(side); count > 0; --count) blockers.push_back(any(dice));
  }

  wend_cell any(Dice& dice) const { return {dice.below(side), dice.below(side)}; }
  [[nodiscard]] int index(wend_cell cell) const { return cell.y * side + cell.x; }
  [[nodiscard]] bool covers(wend_cell at, wend_cell cell) const {
    return cell.x >= at.x && cell.y >= at.y && cell.x < at.x + body && cell.y < at.y + body;
  }
  [[nodiscard]] int cost(wend_cell at) const {
    if (at.x < 0 || at.y < 0 || at.x + body > side || at.y + body > side) return 0;
    int dearest = 0;
    for (int i = 0; i < body * body; ++i) {
      const int under = costs[index({at.x + i % body, at.y + i / body})];
      if (under == 0) return 0;
      dearest = std::max(dearest, under);
    }
    return dearest;
  }
  [[nodiscard]] double step(wend_cell from, int dx, int dy) const {
    const bool is_diagonal = dx != 0 && dy != 0;
    const int into = cost({from.x + dx, from.y + dy});
    if (into == 0 || (is_diagonal && (!is_eight_way || cost({from.x + dx, from.y}) == 0 ||
                                      cost({from.x, from.y + dy}) == 0)))
      return no_way;
    return into * (is_diagonal ? std::numbers::sqrt2 : 1);
  }

  /// By Bellman and Ford. Blockers under the body at `spared` do not count.
  [[nodiscard]] std::vector<double> costs_from(wend_cell start,
                                               const std::vector<wend_cell>& spared,
                                               int free = -1) const {
    std::vector<double> found(costs.size(), no_way);
    if (cost(start) != 0) found[index(start)] = 0;
    const auto is_barred = [&](wend_cell at) {
      return index(at) != free &&
             std::any_of(blockers.begin(), blockers.end(), [&](wend_cell blocker) {
               return covers(at, blocker) &&
                      std::none_of(spared.begin(), spared.end(),
                                   [&](wend_cell end) { return covers(end, blocker); });
             });
    };
    for (bool changed = true; std::exchange(changed, false);) {
      for (int i = 0; i < 9 * side * side; ++i) {
        const wend_cell from{i / 9 % side, i / 9 / side};
        const wend_cell to{from.x + i % 3 - 1, from.y + i / 3 % 3 - 1};
        const double total = found[index(from)] + step(from, to.x - from.x, to.y - from.y);
        if (total == no_way || total >= found[index(to)] - 1e-9 || is_barred(to)) continue;
        found[index(to)] = total;
        changed = true;
      }
    }
    return found;
  }

  int side;
  int body;
  bool is_eight_way;
  CLevel level{nullptr, wend_level_free};
  CGame game{nullptr, wend_game_free};
  std::vector<uint8_t> costs;
  std::vector<wend_cell> blockers;
};

testing::Matcher<double> costs_about(double cost) { return testing::DoubleNear(cost, 1e-3); }

TEST(CGameLoop, RoutesRangesAndFlowsAreTheCheapestAfterEditsAndRoundBlockers) {
  const Memory memory;
  for_all_seeds(150, [&](Dice& dice, int size) {
    const Yard yard(dice, size);
    const wend_cells blockers{yard.blockers.size(), yard.blockers.data()};
    const wend_cell start = yard.any(dice);
    const wend_cell goal = yard.any(dice);
    const wend_spot from = spot_at(start);
    const wend_spot to = spot_at(goal);

    const wend_route* route = nullptr;
    call(wend_game_find, yard.game.get(), &from, &to, &blockers, memory.scratch, &route);
    EXPECT_THAT(route->answer == WEND_ROUTE_FOUND ? route->cost : no_way,
                costs_about(yard.costs_from(start, {start, goal})[yard.index(goal)]));
    double drawn = 0;
    for (std::size_t i = 1; i < route->point_count; ++i)
      drawn += std::hypot(route->points[i].x - route->points[i - 1].x,
                          route->points[i].y - route->points[i - 1].y);
    EXPECT_NEAR(route->length, drawn, 1e-9);

    const double most = dice.below(12) + 0.01;
    const wend_reached* reached = nullptr;
    std::size_t count = 0;
    call(wend_game_range, yard.game.get(), &from, most, &blockers, memory.scratch, &reached,
         &count);
    const std::vector<double> away = yard.costs_from(start, {start});
    EXPECT_EQ(count,
              std::count_if(away.begin(), away.end(), [&](double cost) { return cost <= most; }));
    for (const wend_reached& each : std::span(reached, count))
      EXPECT_THAT(each.cost, costs_about(away[yard.index(each.cell)]));

    std::vector<double> costs(yard.costs.size());
    std::vector<int8_t> steps(2 * costs.size());
    const wend_cells goals{1, &goal};
    call(wend_game_flow, yard.game.get(), &goals, &blockers, memory.scratch, costs.data(),
         steps.data());
    const std::size_t at = yard.index(start);
    EXPECT_THAT(costs[at],
                costs_about(yard.costs_from(start, {}, yard.index(goal))[yard.index(goal)]));
    if (costs[at] == 0 || costs[at] == no_way) return;
    const wend_cell next{start.x + steps[2 * at], start.y + steps[2 * at + 1]};
    EXPECT_THAT(yard.step(start, next.x - start.x, next.y - start.y) + costs[yard.index(next)],
                costs_about(costs[at]));
  });
}

TEST(CGameLoop, SightAgreesWithTheFieldOfViewAndWithCones) {
  const Memory memory;
  for_all_seeds(300, [&](Dice& dice, int size) {
    const int side = 2 + size / 3;
    const int clutter = dice.between(2, 40);
    const int layout = dice.percent(10) ? WEND_GRID_HEX : WEND_GRID_EIGHT_WAY;
    std::string cells;
    for (int i = 0; i < side * side; ++i)
      cells += dice.percent(clutter) ? "#D"[dice.below(2)] : '.';
    const CGame game = game_of(lettered_level(cells, side, nullptr, layout));
    const wend_spot eye = spot_at({dice.below(side), dice.below(side)});
    call(wend_game_view, game.get(), &eye, 1000, nullptr, memory.view);
    std::size_t seen = 0;
    for (int i = 0; i < side * side; ++i) {
      const bool clear = in_sight(game, eye, spot_at({i % side, i / side}));
      ASSERT_EQ(wend_view_contains(memory.view, i % side, i / side) != 0, clear) << i;
      seen += clear ? 1 : 0;
    }
    EXPECT_EQ(wend_view_cells(memory.view, nullptr, 0), seen);
    if (layout == WEND_GRID_HEX) return;

    const double heading = dice.real(-3, 3);
    const wend_cone cone{std::cos(heading), std::sin(heading), dice.real(0, 360)};
    call(wend_game_view, game.get(), &eye, 9, &cone, memory.view);
    for (int i = 0; i < side * side; ++i) {
      const wend_spot target = spot_at({i % side, i / side});
      const Vec2 away{target.at.x - eye.at.x, target.at.y - eye.at.y};
      const double off =
          std::abs(std::remainder(std::atan2(away.y, away.x) - heading, 2 * std::numbers::pi));
      const bool inside =
          length(away) == 0 || (length(away) <= 9 && off <= cone.degrees * std::numbers::pi / 360);
      ASSERT_EQ(wend_view_contains(memory.view, i % side, i / side) != 0,
                inside && in_sight(game, eye, target));
    }
  });
}

TEST(CGameLoop, WarmQueriesAllocateNothing) {
  const Memory memory;
  const CGame game = game_of(grid_level({"S....", ".#D#.", "....."}, WEND_GRID_EIGHT_WAY));
  const wend_spot from{};
  const wend_spot to{{4, 2, 0}};
  const std::array<wend_cell, 2> units = {{{1, 0}, {0, 2}}};
  const wend_cells blockers{units.size(), units.data()};
  const wend_cone cone{1, 0, 90};
  const auto frame = [&] {
    const wend_route* route = nullptr;
    const wend_reached* reached = nullptr;
    std::size_t count = 0;
    std::array<double, 15> costs{};
    call(wend_game_find, game.get(), &from, &to, &blockers, memory.scratch, &route);
    EXPECT_EQ(route->answer, WEND_ROUTE_SHUT);
    call(wend_game_find, game.get(), &from, &to, nullptr, memory.scratch, &route);
    call(wend_game_range, game.get(), &from, 3, &blockers, memory.scratch, &reached, &count);
    call(wend_game_flow, game.get(), &blockers, nullptr, memory.scratch, costs.data(), nullptr);
    call(wend_game_view, game.get(), &from, 9, &cone, memory.view);
    EXPECT_FALSE(in_sight(game, from, {{2, 2, 0}}));
  };
  frame();
  EXPECT_EQ(allocations_in(frame), 0U);
}

TEST(CGameLoop, ACloneHasCellsOfItsOwnAndABodyOnlyTheLevels) {
  const CGame game = game_of(grid_level({"S.."}));
  call(wend_game_set_cell, game.get(), 1, 0, 0, 0);
  wend_game* made = nullptr;
  call(wend_game_clone, game.get(), &made);
  const CGame copy(made, wend_game_free);
  const std::array<uint8_t, 3> costs = {1, 7, 1};
  const std::array<uint8_t, 3> smoke = {0, 1, 0};
  call(wend_game_set_cells, made, costs.data(), smoke.data());
  EXPECT_EQ(routed(game, {}, {{2, 0, 0}}).first, WEND_ROUTE_NO_WAY);
  EXPECT_EQ(routed(copy, {}, {{2, 0, 0}}), std::pair(int{WEND_ROUTE_FOUND}, 2.0));
  EXPECT_TRUE(in_sight(game, {}, {{2, 0, 0}}) && !in_sight(copy, {}, {{2, 0, 0}}));
  std::array<uint8_t, 3> read{};
  call(wend_game_cells, made, read.data(), nullptr);
  EXPECT_EQ(read, costs);
  EXPECT_THAT(failure(wend_game_spawn, game.get()), HasSubstr("3 a body knows only"));

  const CGame played = game_of(grid_level({"S.."}));
  call(wend_game_spawn, played.get());
  EXPECT_EQ(failure(wend_game_set_cell, played.get(), 1, 0, 5, 0), "");
  EXPECT_THAT(failure(wend_game_set_cell, played.get(), 1, 0, 0, 1),
              HasSubstr("3 a body knows only"));
  EXPECT_THAT(failure(wend_game_set_cell, played.get(), 3, 0, 1, 0),
              HasSubstr("1 cell (3, 0) is outside"));
  EXPECT_THAT(
      failure(wend_game_set_cell, game_of(grid_level({"."}, WEND_GRID_HEX)).get(), 0, 0, 1, 0),
      HasSubstr("3 edits need a plain grid"));
}

TEST(CGameLoop, EveryKindOfSpaceRoutesAsTheCommandDoesPreparedOrNot) {
  for (const char* name : {"keep.wend.toml", "hive.wend.toml", "pumphouse.wend.toml",
                           "cliffs.wend.toml", "station/1-hangar.wend.toml"}) {
    const std::string path = (project("examples/levels") / name).string();
    const CLevel level = open_level(path);
    const CGame game = game_of(level);
    const nlohmann::json wanted = nlohmann::json::parse(
        wend({"route", path, "--from", "start", "--to", "exit", "--format", "json"})
            .out)["routes"][0];
    for (int pass = 0; pass < 2; ++pass) {
      const auto [answer, length] = routed(game, located(level, "start"), located(level, "exit"));
      EXPECT_EQ((std::array{"no-way", "found", "shut"}.at(answer)), wanted["status"]) << name;
      EXPECT_NEAR(length, wanted.value("length", 0.0), 1e-6) << name;
      call(wend_game_prepare, game.get());
    }
  }
}

TEST(CFromMemory, ASceneHasDoorsThatGovernRoutesSightAndSteps) {
  const std::array<double, 12> corners = {0, 0, 0, 20, 0, 0, 20, 0, 4, 0, 0, 4};
  std::array<uint32_t, 6> indices = {0, 2, 1, 0, 3, 2};
  const wend_mesh mesh{sizeof mesh, corners.data(), 4, indices.data(), 2, "hall", R"(
      door = [{ low = [10, 0, -1], high = [10.5, 3, 5], slide = [0, 4, 0] }]
      object = [{ class = "start", at = [2, 0, 2] }, { class = "exit", at = [18, 0, 2] }])"};
  wend_level* made = nullptr;
  call(wend_level_from_mesh, &mesh, &made);
  const CLevel level(made, wend_level_free);
  EXPECT_EQ(wend_report_summary(checked(level).get())->verdict, WEND_VERDICT_COMPLETABLE);
  const CGame game = game_of(level);
  call(wend_game_spawn, game.get());
  for (const bool open : {false, true}) {
    call(wend_game_set_door, game.get(), 0, open);
    EXPECT_EQ(routed(game, {{2, 0, 2}}, {{18, 0, 2}}).first,
              open ? WEND_ROUTE_FOUND : WEND_ROUTE_SHUT);
    EXPECT_EQ(in_sight(game, {{2, 0, 2}}, {{18, 0, 2}}), open);
    EXPECT_EQ(pushed(game, {1, 0, 0}, 100).x > 10, open);
  }
  indices[5] = 4;
  EXPECT_THAT(failure(wend_level_from_mesh, &mesh, &made), HasSubstr("1 triangle 1 has vertex 4"));
}

TEST(CFromMemory, ASideOnGridIsCheckedAndItsBodyJumps) {
  const std::string cells =
      "..........."
      "..........."
      "..........."
      "..........."
      "S.K......DE"
      "####...####"
      "####!!!####";
  const auto verdict = [&](const char* text) {
    return wend_report_summary(checked(lettered_level(cells, 11, text)).get())->verdict;
  };
  const char* const agile = "controller = { jump_height = 2, jump_across = 5 }";
  EXPECT_EQ(verdict(agile), WEND_VERDICT_COMPLETABLE);
  EXPECT_EQ(verdict("controller = { jump_height = 1, jump_across = 1.5 }"),
            WEND_VERDICT_NOT_COMPLETABLE);
  const CGame game = game_of(lettered_level(cells, 11, agile));
  call(wend_game_spawn, game.get());
  const double ground = pushed(game, {}, 5).y;
  const wend_intent jump{.size = sizeof jump, .jump = 1};
  for (int i = 0; i < 10; ++i) call(wend_game_step, game.get(), &jump);
  EXPECT_LT(wend_game_body(game.get())->spot.at.y, ground - 0.5);
}

TEST(CFromMemory, ATextGivesTheWholeReportOfItsFile) {
  for (const char* name :
       {"broken/ledge.wend.toml", "broken/well.wend.toml", "levels/pumphouse.wend.toml"}) {
    const std::string path = (project("examples") / name).string();
    const std::string stem = std::filesystem::path(name).stem().stem().string();
    wend_level* made = nullptr;
    call(wend_level_from_text, contents(path).c_str(), stem.c_str(), nullptr, &made);
    const CReport report = checked(CLevel(made, wend_level_free));
    const char* text = nullptr;
    call(wend_report_json, report.get(), &text);
    std::string wanted = wend({"check", path, "--format", "json"}).out;
    while (wanted.find(path) != std::string::npos)
      wanted.replace(wanted.find(path), path.size(), stem);
    EXPECT_EQ(text, wanted);
    call(wend_report_svg, report.get(), &text);
    EXPECT_THAT(text, HasSubstr("<svg"));
  }
  wend_level* made = nullptr;
  EXPECT_THAT(failure(wend_level_from_text, "version = 1\n[tiles]\nmap = '''\nS?'''", "cave",
                      nullptr, &made),
              testing::StartsWith("2 cave:4:2: "));
}

TEST(CFromMemory, TheStructsOfTheFirstReleaseAreAccepted) {
  const std::array<uint8_t, 2> cells = {WEND_CELL_START, WEND_CELL_FLOOR};
  const wend_grid grid{offsetof(wend_grid, text), cells.data(), 2, 1, nullptr, 0, 0, "not read"};
  wend_level* made = nullptr;
  call(wend_level_from_grid, &grid, &made);
  const CGame game = game_of(CLevel(made, wend_level_free));
  call(wend_game_spawn, game.get());
  const wend_intent east{offsetof(wend_intent, jump), {1, 0, 0}};
  call(wend_game_step, game.get(), &east);
  EXPECT_EQ(wend_game_body(game.get())->spot.at.x, 1);
}

}  // namespace
}  // namespace wend::test::from_c
