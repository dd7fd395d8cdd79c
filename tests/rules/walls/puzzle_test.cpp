#include "support/puzzle.hpp"

#include <map>
#include <set>

#include "base/text.hpp"
#include "support/levels.hpp"
#include <wend/rules/walls/map.hpp>
#include <wend/walk/walk.hpp>

// The random puzzles that hold tiles to a brute force, built again of thin walls.
namespace wend::test {
namespace {

/// Walls have no warps and no one-ways. Starts, doors and keys that are spent take their places.
Puzzle puzzle_for_walls(Dice& dice, int size) {
  const std::array<PuzzleCell, 5> others = {{{'S'}, {'d', 0}, {'d', 0}, {'k', 0, true}, {'.'}}};
  Puzzle puzzle = random_puzzle(dice, size);
  for (PuzzleCell& cell : puzzle.cells) {
    if (cell.kind == 'w' || cell.kind == 'o') cell = others[dice.below(5)];
    if (cell.kind == 's' && cell.targets.empty()) cell = {};
  }
  return puzzle;
}

int tripled(const Puzzle& puzzle, int cell) {
  return (cell / puzzle.width * 3 + 1) * puzzle.width * 3 + cell % puzzle.width * 3 + 1;
}

/// Each cell becomes 3 by 3, so that on tiles too the body can walk round a key or an exit.
Puzzle with_room_to_pass(const Puzzle& puzzle) {
  Puzzle large{puzzle.width * 3, puzzle.height * 3};
  large.cells.resize(puzzle.cells.size() * 9);
  for (int c = 0; c < std::ssize(puzzle.cells); ++c) {
    const char kind = puzzle.cells[c].kind;
    for (const int dy : {-1, 0, 1}) {
      for (const int dx : {-1, 0, 1}) {
        if (kind == '#' || (kind == 'd' && dx != 0 && dy != 0))
          large.cells[tripled(puzzle, c) + dy * large.width + dx].kind = '#';
      }
    }
    PuzzleCell& middle = large.cells[tripled(puzzle, c)] = puzzle.cells[c];
    for (int& target : middle.targets) target = tripled(puzzle, target);
  }
  return large;
}

/// A wall or a door is a cross from corner to corner of its cell.
walls::Map wall_map_of(const Puzzle& puzzle) {
  const std::map<char, Role> roles = {{'S', Role::start}, {'E', Role::exit}, {'i', Role::item},
                                      {'k', Role::key},   {'d', Role::door}, {'s', Role::control}};
  walls::Map map = walls::map_of(
      must(edges::Blueprint::over({edges::Tiling::square, {}, puzzle.width, puzzle.height})));
  map.body.radius = 0.15;
  const auto cross = [&](Vec2 at, edges::MaterialId material) {
    must(map.blueprint.segment(at - Vec2{0.5, 0.5}, at + Vec2{0.5, 0.5}, material));
    must(map.blueprint.segment(at - Vec2{0.5, -0.5}, at + Vec2{0.5, -0.5}, material));
  };
  // A level with no wall at all is in doubt.
  must(map.blueprint.segment(map.low, {map.high.x, map.low.y}, edges::plain_wall));
  for (int c = 0; c < std::ssize(puzzle.cells); ++c) {
    const PuzzleCell& cell = puzzle.cells[c];
    const Vec2 at = centre_of(edges::Tiling::square, {c % puzzle.width, c / puzzle.width});
    if (cell.kind == '#') cross(at, edges::plain_wall);
    if (!roles.contains(cell.kind)) continue;
    walls::Object object{.role = roles.at(cell.kind),
                         .name = cat(tripled(puzzle, c)),
                         .at = at,
                         .key = cell.key >= 0 ? cat("k", cell.key) : "",
                         .open = cell.kind == 'd' && cell.flag,
                         .operation = static_cast<Operation>(cell.kind == 's' ? cell.mode : 0),
                         .spent = cell.kind == 'k' && cell.flag,
                         .once = cell.kind == 's' && cell.flag};
    for (const int target : cell.targets) object.targets.push_back(cat(tripled(puzzle, target)));
    if (cell.kind == 'd') cross(at, object.material = must(map.blueprint.add(edges::Material{})));
    map.objects.push_back(std::move(object));
  }
  return map;
}

std::set<std::string> blamed_in(const Report& report) {
  std::set<std::string> blamed;
  for (const Finding& finding : report.findings) {
    if (finding.rule != "broken-reference")
      blamed.insert(finding.rule + " " + finding.about.subject);
  }
  return blamed;
}

TEST(WallPuzzles, GiveTheSameFindingsAsOnTiles) {
  const tiles::Rules rules{.meanings = {{Role::start, {.type = {"start"}}}}, .side_on = false};
  std::map<std::string, int> seen;
  const auto property = [&](Dice& dice, int size) {
    const Puzzle puzzle = puzzle_for_walls(dice, size);
    const Report on_tiles = checked(*level_of({{tile_map_of(with_room_to_pass(puzzle)), rules}}));
    const std::unique_ptr<Level> level = must(walls::make_level(wall_map_of(puzzle)));
    const Web web = level->derive();
    const Report report = check(*level, web);
    ASSERT_EQ(report.verdict, on_tiles.verdict)
        << join(report.reasons, "; ") << " | " << join(on_tiles.reasons, "; ");
    ASSERT_EQ(report.softlock_search, on_tiles.softlock_search);
    ASSERT_EQ(blamed_in(report), blamed_in(on_tiles));
    for (const Finding& finding : report.findings) {
      ++seen[finding.rule];
      if (finding.rule == "softlock") ++seen[finding.about.label.substr(0, 4)];
    }
    if (report.verdict != Verdict::completable) return;
    const Walk tour = must(walk(*level, web, {.plan = &report.plan}));
    ASSERT_TRUE(tour.walked());
    ++seen["walked"];
  };
  for_all_seeds(1500, property, {{4075238645841851348U, 80}});
  for (const char* kind :
       {"exit-unreachable", "item-unreachable", "door", "swit", "star", "walked"})
    EXPECT_GT(seen[kind], 5) << kind;
}

}  // namespace
}  // namespace wend::test
