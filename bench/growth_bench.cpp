#include <array>
#include <cstdio>

#include "base/file.hpp"
#include "base/text.hpp"
#include "bench.hpp"
#include "child.hpp"
#include "mazes.hpp"
#include <wend/formats/open.hpp>
#include <wend/walk/walk.hpp>

// What ten times the level costs, from the file to the answer, in each kind of space.
namespace wend::bench {
namespace {

struct Kind {
  const char* name;
  std::string (*maze)(int side);
  /// Of the usual maze. One with 19/6 of that side has 10.03 times the rooms.
  int side;
  const char* extension = ".wend.toml";
};

struct Job {
  const char* name;
  /// Whether the answer was right.
  bool (*run)(const Level&);
};

bool check_it(const Level& level) {
  const Report report = check(level, level.derive());
  return report.verdict == Verdict::completable && report.items_reached == report.items &&
         report.softlock_search != SoftlockSearch::cut_short;
}

bool route_it(const Level& level) {
  const Trip trip{*level.locate("start"), *level.locate("exit")};
  return (*level.routes({&trip, 1}, {.open_all = true})).front().status == RouteStatus::found;
}

bool walk_it(const Level& level) {
  return walk(level, level.derive(), {.straight = true})->walked();
}

bool tour_it(const Level& level) { return walk(level, level.derive())->walked(); }

using Files = std::array<std::filesystem::path, 2>;

Files scratch_files(const char* extension) {
  const auto file = [&](int i) {
    return std::filesystem::temp_directory_path() / cat("wend-bench-", getpid(), "-", i, extension);
  };
  return {file(0), file(1)};
}

// The two sizes take turns, so that a busy spell slows both.
std::array<Spent, 2> measure(const Files& files, const Job& job) {
  std::array<Spent, 2> best;
  for (std::size_t run = 0; run < 10; ++run) {
    const Spent spent = run_forked([&] {
      const Result<std::unique_ptr<Level>> level = formats::open_one(files[run % 2]);
      if (!level) std::fprintf(stderr, "%s\n", to_string(level.error()).c_str());
      return level && job.run(**level);
    });
    if (spent.status != 0) return {};
    if (run < 2 || spent.seconds < best[run % 2].seconds) best[run % 2] = spent;
  }
  return best;
}

/// Removes the files afterwards.
void compare(const char* name, const Files& files, std::array<int, 2> sizes,
             std::initializer_list<Job> jobs, double most_time, Scorecard& card) {
  for (const Job& job : jobs) {
    const std::string what = cat(name, ", ", job.name);
    const std::array<Spent, 2> spent = measure(files, job);
    if (spent[0].status != 0) card.wrong(what);
    std::printf("%-15s %4d: %7.1f ms %6.1f MB; %4d: %7.1f ms %6.1f MB\n", what.c_str(), sizes[0],
                spent[0].seconds * 1e3, spent[0].megabytes, sizes[1], spent[1].seconds * 1e3,
                spent[1].megabytes);
    card.at_most(what + ": times the time", spent[1].seconds / spent[0].seconds, most_time);
    card.at_most(what + ": times the memory", spent[1].megabytes / spent[0].megabytes, 12);
  }
  for (const std::filesystem::path& file : files) std::filesystem::remove_all(file);
}

}  // namespace

void bench_growth(Scorecard& card) {
  for (const Kind& kind : {Kind{"tiles", tile_maze, 12}, Kind{"walls", wall_maze, 6},
                           Kind{"sectors", sector_maze, 12, ".wad"}, Kind{"scene", scene_maze, 6},
                           Kind{"volume", volume_maze, 6}}) {
    const std::array sides = {kind.side, kind.side * 19 / 6};
    const Files files = scratch_files(kind.extension);
    for (std::size_t i = 0; i < 2; ++i) WEND_REQUIRE(write_file(files[i], kind.maze(sides[i])));
    // Sorting and searching make it n log n, and the larger level outgrows the caches.
    compare(kind.name, files, {sides[0] * sides[0], sides[1] * sides[1]},
            {{"check", check_it}, {"route", route_it}, {"walk", walk_it}}, 15, card);
  }
  constexpr std::array<int, 2> maps = {300, 3000};
  const Files folders = scratch_files("");
  for (std::size_t i = 0; i < 2; ++i) {
    std::filesystem::create_directories(folders[i]);
    for (int map = 0; map < maps[i]; ++map) {
      WEND_REQUIRE(write_file(folders[i] / cat("m", map, ".wend.toml"), warp_room(map, maps[i])));
    }
  }
  compare("maps", folders, maps, {{"check", check_it}, {"tour", tour_it}}, 14, card);

  const Files fields = scratch_files(".wend.toml");
  constexpr std::array<int, 2> items = {500, 5000};
  for (std::size_t i = 0; i < 2; ++i) WEND_REQUIRE(write_file(fields[i], item_field(items[i])));
  compare("items", fields, items, {{"tour", tour_it}}, 14, card);
}

}  // namespace wend::bench
