#include <cmath>
#include <deque>
#include <future>
#include <limits>

#include "capi/handles.hpp"
#include "support/levels.hpp"

namespace wend::test::from_c {
namespace {

/// The start lies west of one shut door, which a player can open on the way.
struct Corridor {
  const char* text;
  const char* near;
  const char* far;
  double door_x;
  bool stops_sight;
};

const std::vector<Corridor> corridors = {
    {"version = 1\n[tiles]\nmap = 'SK.D...'", "0,0", "6,0", 3, true},
    {R"(version = 1
        walls = { shape = "square", size = [9, 3] }
        wall = [{ points = [[4, 0], [4, 3]] }]
        door = [{ at = [4, 1.5], width = 2 }]
        object = [{ class = "start", at = [1, 1.5] }])",
     "1,1.5", "7,1.5", 4, true},
    {R"(version = 1
        volume = { margin = 20 }
        rooms.hall = { box = [0, 0, 0, 1000, 100, 100] }
        places.dock = { at = [-700, 0, 0], roles = ["entrance"] }
        places.far = { at = [700, 0, 0] }
        barriers.gate = { sphere = [0, 0, 0, 200], opens_when = "reach entrance 300" })",
     "-700,0,0", "700,0,0", 0, false}};

TEST(CInterface, ADoorGovernsRoutesSightAndSteps) {
  for (const Corridor& corridor : corridors) {
    SCOPED_TRACE(corridor.text);
    Folder folder;
    const CLevel level = open_level(folder.write("a.wend.toml", corridor.text));
    ASSERT_EQ(wend_level_about(level.get())->door_count, 1U);
    EXPECT_EQ(wend_level_door(level.get(), 0)->starts_open, 0);
    const wend_spot near = located(level, corridor.near);
    const wend_spot far = located(level, corridor.far);
    const auto expect_door = [&](const CGame& game, bool open) {
      EXPECT_EQ(is_open(game, 0), open);
      EXPECT_EQ(routed(game, near, far).first, open ? WEND_ROUTE_FOUND : WEND_ROUTE_SHUT);
      EXPECT_EQ(in_sight(game, near, far), open || !corridor.stops_sight);
    };

    const CGame game = game_of(level);
    expect_door(game, false);
    call(wend_game_set_door, game.get(), 0, 1);
    expect_door(game, true);
    call(wend_game_set_door, game.get(), 0, 0);
    call(wend_game_spawn, game.get());
    EXPECT_LT(pushed(game, {1, 0, 0}, 200, true).x, corridor.door_x);
    expect_door(game, false);
    call(wend_game_set_door, game.get(), 0, 1);
    EXPECT_GT(pushed(game, {1, 0, 0}, 200).x, corridor.door_x);
    expect_door(game, true);

    const CGame unaided = game_of(level);
    expect_door(unaided, false);
    call(wend_game_spawn, unaided.get());
    EXPECT_GT(pushed(unaided, {1, 0, 0}, 200).x, corridor.door_x);
    expect_door(unaided, true);
  }
}

TEST(CInterface, ABodyWalksOutOfADoorThatShutsOnIt) {
  const CGame game = game_of(grid_level({"SD."}));
  call(wend_game_spawn, game.get());
  EXPECT_EQ(pushed(game, {1, 0, 0}, 1).x, 1);
  call(wend_game_set_door, game.get(), 0, 0);
  EXPECT_EQ(pushed(game, {1, 0, 0}, 1).x, 2);
  EXPECT_EQ(pushed(game, {-1, 0, 0}, 1).x, 2);
}

TEST(CInterface, RoutesAndStepsOnAGridAgreeWithBreadthFirstSearch) {
  for_all_seeds(60, [](Dice& dice, int size) {
    const int side = 3 + size / 14;
    std::vector<std::string> rows(side, std::string(side, '.'));
    for (int y = 0; y < side; ++y) {
      for (int x = 0; x < side; ++x) {
        if (dice.percent(20)) rows[y][x] = '#';
        if ((x + y) % 4 == 1 && y % 2 == 0 && dice.percent(60)) rows[y][x] = 'D';
      }
    }
    rows[0][0] = 'S';
    const CLevel level = grid_level(rows);
    const CGame game = game_of(level);
    call(wend_game_spawn, game.get());
    for (std::size_t i = 0; const wend_door* door = wend_level_door(level.get(), i); ++i) {
      const bool open = dice.percent(50);
      call(wend_game_set_door, game.get(), i, open);
      rows[static_cast<int>(door->at.y)][static_cast<int>(door->at.x)] = open ? '.' : '#';
    }
    const auto is_floor = [&](int x, int y) {
      return x >= 0 && y >= 0 && x < side && y < side && rows[y][x] != '#';
    };
    const std::vector<std::pair<int, int>> ways = {{1, 0}, {0, 1}, {-1, 0}, {0, -1}};
    std::vector<int> steps(side * side, -1);
    steps[0] = 0;
    for (std::deque<int> open = {0}; !open.empty(); open.pop_front()) {
      for (const auto& [dx, dy] : ways) {
        const int x = open.front() % side + dx;
        const int y = open.front() / side + dy;
        if (!is_floor(x, y) || steps[y * side + x] >= 0) continue;
        steps[y * side + x] = steps[open.front()] + 1;
        open.push_back(y * side + x);
      }
    }
    for (int i = 0, x = 0, y = 0; i < 40; ++i) {
      const int column = dice.below(side);
      const int row = dice.below(side);
      const auto [answer, length] = routed(game, {}, {{1.0 * column, 1.0 * row, 0}});
      EXPECT_EQ(answer == WEND_ROUTE_FOUND ? length : -1, steps[row * side + column]);
      const auto [dx, dy] = ways[dice.below(4)];
      if (is_floor(x + dx, y + dy)) std::tie(x, y) = std::pair(x + dx, y + dy);
      const wend_vec3 at = pushed(game, {1.0 * dx, 1.0 * dy, 0}, 1);
      EXPECT_TRUE(at.x == x && at.y == y);
    }
  });
}

TEST(CInterface, AGridHasThreeLayouts) {
  const auto across = [](int layout) {
    return routed(game_of(grid_level({"...", "...", "..."}, layout)), {}, {{2, 2, 0}}).second;
  };
  EXPECT_DOUBLE_EQ(across(WEND_GRID_FOUR_WAY), 4);
  EXPECT_DOUBLE_EQ(across(WEND_GRID_EIGHT_WAY), std::sqrt(8.0));
  EXPECT_DOUBLE_EQ(across(WEND_GRID_HEX), 3);
}

TEST(CInterface, AReportOutlivesItsLevel) {
  const CReport report = checked(open_level(project("examples/broken/ledge.wend.toml")));
  const wend_summary& summary = *wend_report_summary(report.get());
  EXPECT_EQ(summary.verdict, WEND_VERDICT_COMPLETABLE);
  EXPECT_THAT(summary.plan.items[summary.plan.count - 1], HasSubstr("exit"));
  const wend_finding& finding = *wend_report_finding(report.get(), 0);
  EXPECT_STREQ(finding.rule, "softlock");
  EXPECT_EQ(finding.severity, WEND_SEVERITY_ERROR);
  EXPECT_THAT(finding.file, HasSubstr("ledge.wend.toml"));
  EXPECT_GT(finding.line * finding.witness.count, 0U);
  EXPECT_EQ(wend_report_finding(report.get(), summary.finding_count), nullptr);

  const auto verdict = [](const char* row) {
    return wend_report_summary(checked(grid_level({row})).get())->verdict;
  };
  EXPECT_EQ(verdict("SD*E"), WEND_VERDICT_COMPLETABLE);
  EXPECT_EQ(verdict("S#E"), WEND_VERDICT_NOT_COMPLETABLE);
  EXPECT_EQ(verdict(".#E"), WEND_VERDICT_UNKNOWN);
}

TEST(CInterface, ASearchThatWasCutShortSaysWhatToDo) {
  Folder folder;
  const CLevel level =
      open_level(folder.write("a.wend.toml", "version = 1\n[tiles]\nmap = 'SK.D.E'"));
  wend_report* made = nullptr;
  call(wend_level_check, level.get(), 1, &made);
  const CReport hurried(made, wend_report_free);
  EXPECT_EQ(wend_report_summary(hurried.get())->cut_short, 1);
  EXPECT_THAT(wend_report_summary(hurried.get())->advice, HasSubstr("larger budget"));
  const CReport whole = checked(level);
  EXPECT_EQ(wend_report_summary(whole.get())->cut_short, 0);
  EXPECT_STREQ(wend_report_summary(whole.get())->advice, "");
  EXPECT_EQ(wend_report_doubt(whole.get(), 0), nullptr);
  EXPECT_EQ(wend_report_remedy(whole.get(), 0), nullptr);
}

TEST(CInterface, AnUnknownHasItsDoubtAndRemediesThatSettleIt) {
  Folder folder;
  const std::filesystem::path file =
      folder.write("a.tmx", tmx({"#.....#"}, object(1, "start", 1, 0) + object(2, "exit", 5, 0) +
                                                 object(3, "Gate", 3, 0)));
  const CReport report = checked(open_level(file));
  const wend_summary& summary = *wend_report_summary(report.get());
  ASSERT_EQ(summary.doubt_count, 1U);
  const wend_doubt& doubt = *wend_report_doubt(report.get(), 0);
  EXPECT_STREQ(doubt.subject, "object 3");
  EXPECT_EQ(doubt.file, file);
  EXPECT_EQ(doubt.at.x, 3);
  ASSERT_GT(summary.remedy_count, 0U);
  for (std::size_t i = 0; i < summary.remedy_count; ++i) {
    const wend_remedy& remedy = *wend_report_remedy(report.get(), i);
    folder.write("wend.toml", std::string("version = 1\n") + remedy.lines);
    EXPECT_NE(wend_report_summary(checked(open_level(file)).get())->verdict, WEND_VERDICT_UNKNOWN)
        << remedy.when;
  }
}

TEST(CInterface, AnErrorNamesFilePlaceAndCause) {
  Folder folder;
  const std::string path = folder.write("a.wend.toml", "version = 1\n[tiles]\nmap = '''\nS?E'''");
  const CLevel other = grid_level({"."});
  wend_level* level = other.get();
  wend_error* error = nullptr;
  ASSERT_EQ(wend_level_open(path.c_str(), nullptr, &level, &error), WEND_BAD_INPUT);
  EXPECT_EQ(level, nullptr);
  EXPECT_EQ(error->file, path);
  EXPECT_THAT(error->cause, HasSubstr("not in the legend"));
  EXPECT_EQ(std::pair(error->line, error->column), std::pair(4U, 2U));
  EXPECT_EQ(error->text, path + ":4:2: " + error->cause);
  wend_error_free(error);
}

TEST(CInterface, MistakesInACallAreRefused) {
  const CLevel level = grid_level({"SD."});
  const CGame owned = game_of(level);
  wend_game* game = owned.get();
  call(wend_game_spawn, game);
  wend_level* made = nullptr;
  wend_game* other = nullptr;
  wend_report* report = nullptr;
  wend_route* route = nullptr;
  wend_spot spot{};
  int32_t flag = 0;
  const double nan = std::numeric_limits<double>::quiet_NaN();
  const wend_spot nowhere{{nan, 0, 0}};
  const wend_spot elsewhere{{}, 7};
  const wend_intent idle{sizeof idle};
  const wend_intent wild{sizeof wild, {0, nan, 0}};
  const wend_intent unsized{};
  const wend_open_options shapeless{.size = sizeof shapeless, .radius = &nan};
  const wend_open_options too_hard{.size = sizeof too_hard, .skill = 6};
  const uint8_t cells[] = {0, 9};
  const auto from_grid = [&](wend_grid grid) {
    grid.size = sizeof grid;
    return failure(wend_level_from_grid, &grid, &made);
  };
  const std::vector<std::pair<std::string, const char*>> cases = {
      {failure(wend_level_open, nullptr, nullptr, &made), "1 path is null"},
      {failure(wend_level_open, "a", nullptr, nullptr), "1 level is null"},
      {failure(wend_level_open, "a", &shapeless, &made), "1 options->radius must be a number"},
      {failure(wend_level_open, "a", &too_hard, &made), "1 options->skill"},
      {failure(wend_level_from_grid, nullptr, &made), "1 grid is null"},
      {from_grid({.width = 1, .height = 1}), "1 grid->cells is null"},
      {from_grid({0, cells, 2, 1}), "1 cell (1, 0) is 9"},
      {from_grid({0, cells, -1, -1}), "1 a grid has from 1 to"},
      {from_grid({0, cells, 65536, 65536}), "1 a grid has from 1 to"},
      {from_grid({0, cells, 1, 1, nullptr, 3}), "1 grid->layout is 3"},
      {from_grid({0, cells, 1, 1, nullptr, 0, 33}), "1 grid->body"},
      {failure(wend_level_locate, nullptr, "0,0", &spot), "1 level is null"},
      {failure(wend_level_locate, level.get(), nullptr, &spot), "1 place is null"},
      {failure(wend_level_locate, level.get(), "0,0", nullptr), "1 spot is null"},
      {failure(wend_level_locate, level.get(), "attic", &spot), "2 "},
      {failure(wend_level_check, nullptr, 0, &report), "1 level is null"},
      {failure(wend_level_check, level.get(), 0, nullptr), "1 report is null"},
      {failure(wend_game_new, nullptr, &other), "1 level is null"},
      {failure(wend_game_clone, nullptr, &other), "1 game is null"},
      {failure(wend_game_set_door, nullptr, 0, 1), "1 game is null"},
      {failure(wend_game_set_door, game, 1, 1), "1 there is no door 1: the level has 1 door"},
      {failure(wend_game_door_is_open, game, 1, &flag), "1 there is no door 1"},
      {failure(wend_game_door_is_open, game, 0, nullptr), "1 open is null"},
      {failure(wend_game_route, nullptr, &spot, &spot, &route), "1 game is null"},
      {failure(wend_game_route, game, nullptr, &spot, &route), "1 from is null"},
      {failure(wend_game_route, game, &spot, &nowhere, &route), "1 to must be a number"},
      {failure(wend_game_see, game, &spot, &spot, nullptr, nullptr), "1 clear is null"},
      {failure(wend_game_see, game, &spot, &elsewhere, &flag, nullptr),
       "2 grid: the level has no frame 7"},
      {failure(wend_game_spawn, nullptr), "1 game is null"},
      {failure(wend_game_spawn, game_of(grid_level({".."})).get()), "2 grid: no start"},
      {failure(wend_game_step, game_of(level).get(), &idle), "1 there is no body yet"},
      {failure(wend_game_step, game, nullptr), "1 intent is null"},
      {failure(wend_game_step, game, &wild), "1 intent->wish must be a number"},
      {failure(wend_game_step, game, &unsized), "1 intent->size is 0"}};
  for (const auto& [got, wanted] : cases) EXPECT_THAT(got, testing::StartsWith(wanted));
  EXPECT_EQ(routed(owned, elsewhere, spot).first, WEND_ROUTE_START_BLOCKED);
  EXPECT_TRUE(!wend_level_about(nullptr) && !wend_level_door(nullptr, 0) &&
              !wend_report_summary(nullptr) && !wend_report_finding(nullptr, 0) &&
              !wend_game_body(nullptr));
}

TEST(CInterface, ANewerCallerWorksUntilItSetsANewField) {
  const CGame game = game_of(grid_level({"S."}));
  call(wend_game_spawn, game.get());
  struct {
    wend_intent known;
    double added;
  } newer{{sizeof newer, {1, 0, 0}}, 0};
  EXPECT_EQ(failure(wend_game_step, game.get(), &newer.known), "");
  newer.added = 1;
  EXPECT_THAT(failure(wend_game_step, game.get(), &newer.known),
              HasSubstr("3 intent sets a field"));
}

TEST(CInterface, EveryKindOfSpaceStandsWildNumbers) {
  Folder folder;
  const std::vector<std::filesystem::path> paths = {
      project("examples/levels/hive.wend.toml"), folder.write("a.wend.toml", corridors[1].text),
      folder.write("b.wend.toml", corridors[2].text),
      project("examples/levels/pumphouse.wend.toml"),
      project("examples/levels/station/1-hangar.wend.toml")};
  for (const std::filesystem::path& path : paths) {
    SCOPED_TRACE(path);
    const CLevel level = open_level(path);
    const CGame game = game_of(level);
    const std::string kind = wend_level_about(level.get())->kind;
    if (kind == "scene") {
      EXPECT_THAT(failure(wend_game_set_door, game.get(), 9, 1),
                  testing::StartsWith("1 there is no door 9"));
    }
    call(wend_game_spawn, game.get());
    for (const double size : {1e9, -1e9, 1e-320}) {
      const wend_spot far{{size, size, -size}};
      const wend_spot home = wend_game_body(game.get())->spot;
      if (std::abs(size) > 1) {
        EXPECT_NE(routed(game, home, far).first, WEND_ROUTE_FOUND);
        // In a volume, a start that lies outside is joined to the nearest point inside.
        EXPECT_EQ(routed(game, far, home).first == WEND_ROUTE_FOUND, kind == "volume");
      }
      int32_t clear = 0;
      const wend_status seen = wend_game_see(game.get(), &far, &home, &clear, nullptr, nullptr);
      EXPECT_TRUE(seen == WEND_OK || seen == WEND_BAD_INPUT);

      const wend_intent intent{sizeof intent, far.at, far.at, 1, 1};
      call(wend_game_step, game.get(), &intent);
      EXPECT_LT(std::abs(wend_game_body(game.get())->spot.at.x - home.at.x), 50);
    }
  }
}

TEST(CInterface, OptionsReachTheLevel) {
  const std::filesystem::path path = project("examples/levels/pumphouse.wend.toml");
  const double radius = 500;
  const wend_open_options fat{.size = sizeof fat, .radius = &radius};
  const auto verdict = [](const CLevel& level) {
    return wend_report_summary(checked(level).get())->verdict;
  };
  EXPECT_EQ(verdict(open_level(path)), WEND_VERDICT_COMPLETABLE);
  EXPECT_NE(verdict(open_level(path, &fat)), WEND_VERDICT_COMPLETABLE);
}

TEST(CInterface, ThreadsShareALevel) {
  const CLevel level = open_level(project("examples/levels/keep.wend.toml"));
  const auto work = [&] {
    const CGame game = game_of(level);
    call(wend_game_spawn, game.get());
    return wend_report_summary(checked(level).get())->verdict;
  };
  std::future<int32_t> other = std::async(std::launch::async, work);
  EXPECT_EQ(work(), WEND_VERDICT_COMPLETABLE);
  EXPECT_EQ(other.get(), WEND_VERDICT_COMPLETABLE);
}

TEST(CInterface, AnErrorIsUtf8WhateverBytesItQuotes) {
  Folder folder;
  const std::string path = folder.write("a.map", "type octile\nheight 1\nwidth 2\nmap\n.\xE9\n");
  wend_level* level = nullptr;
  wend_error* error = nullptr;
  ASSERT_EQ(wend_level_open(path.c_str(), nullptr, &level, &error), WEND_BAD_INPUT);
  EXPECT_THAT(error->cause, HasSubstr(R"("\xe9" is no terrain)"));
  EXPECT_THAT(error->text, Not(HasSubstr("\xE9")));
  wend_error_free(error);
}

}  // namespace
}  // namespace wend::test::from_c
