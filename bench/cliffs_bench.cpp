// The inputs on which a check is most apt to take long, or much memory.

#include <cstdio>
#include <fstream>

#include "base/text.hpp"
#include "bench.hpp"
#include "geom/trig.hpp"
#include "program.hpp"

namespace wend::bench {
namespace {

namespace fs = std::filesystem;

/// A corridor of keys, each before its door, with a pit by the start.
void write_chain(const fs::path& file, int keys) {
  std::string row;
  std::string legend;
  for (int i = 0; i < 2 * keys; ++i) {
    std::array<char, 8> sign{};
    std::snprintf(sign.data(), sign.size(), "\\u%04X", 0x4E00U + (i & 0x3FFF));
    row += sign.data();
    legend += cat("\"", sign.data(), "\" = { class = '", i % 2 == 0 ? "key" : "door", "', key = 'k",
                  i / 2, "' }\n");
  }
  const std::string wall(2 * keys + 1, '#');
  std::ofstream(file) << cat("version = 1\n[tiles]\nmap = \"\"\"\nS", row, "E\nv", wall, "\n.",
                             wall, "\"\"\"\n[legend]\n", legend);
}

/// Rolling ground of 500 by 500, in two million triangles.
void write_terrain(const fs::path& file) {
  constexpr int side = 1000;
  std::ofstream out(file);
  for (int z = 0; z <= side; ++z) {
    for (int x = 0; x <= side; ++x) {
      const double y = 2 * unit_at_degrees(2.5 * x).y * unit_at_degrees(1.8 * z).x;
      out << "v " << x / 2.0 << ' ' << y << ' ' << z / 2.0 << '\n';
    }
  }
  for (int z = 0; z < side; ++z) {
    for (int x = 0; x < side; ++x) {
      const int a = z * (side + 1) + x + 1;
      out << "f " << a << ' ' << a + side + 1 << ' ' << a + side + 2 << ' ' << a + 1 << '\n';
    }
  }
}

void time_dungeons(const fs::path& scratch, double z, Scorecard& card) {
  write_chain(scratch / "keys-3000.wend.toml", 3000);
  std::vector<fs::path> dungeons(fs::directory_iterator(corpus() / ".." / "cases" / "solver"), {});
  std::sort(dungeons.begin(), dungeons.end());
  dungeons.push_back(scratch / "keys-3000.wend.toml");
  for (const fs::path& dungeon : dungeons) {
    const std::string name = dungeon.filename().string();
    const Ran ran = run_wend(cat("check '", dungeon.string(), "'"), scratch);
    if (ran.levels.size() != 1 || ran.spent.status != 1) {
      card.wrong(cat(name, ": its pit was not found"));
      continue;
    }
    std::printf("%s: %.2f Z, %.0f MB\n", name.c_str(), ran.spent.seconds / z, ran.spent.megabytes);
    card.at_most(cat(name, ": searches that were cut short"),
                 ran.levels[0].at("softlock_search") == "complete" ? 0 : 1, 0);
    if (!name.starts_with("small-keys")) continue;
    card.at_most(cat(name, ": Z"), ran.spent.seconds / z, 3);
    card.at_most(cat(name, ": MB"), ran.spent.megabytes, 500);
  }
}

void time_doom_maps(const fs::path& scratch, double z, Scorecard& card) {
  double slowest = 0;
  for (const fs::path& file : fs::recursive_directory_iterator(corpus() / "doom")) {
    if (file.extension() != ".wad") continue;
    const Ran ran = run_wend(cat("check '", file.string(), "'"), scratch);
    if (ran.levels.size() != 1 || ran.levels[0].at("verdict") == "not-completable")
      card.wrong(cat(file.filename().string(), " is refused or condemned"));
    if (ran.spent.seconds > z)
      std::printf("%s: %.1f Z\n", file.filename().c_str(), ran.spent.seconds / z);
    slowest = std::max(slowest, ran.spent.seconds / z);
  }
  card.at_most("the slowest Doom map of the corpus: Z", slowest, 3);
}

}  // namespace

void bench_cliffs(Scorecard& card) {
  const fs::path scratch = fs::temp_directory_path() / cat("wend-cliffs-", getpid());
  fs::create_directories(scratch);
  if (const double z = yardstick(scratch); z > 0) {
    std::printf("Z is %.2f s\n", z);
    time_dungeons(scratch, z, card);
    time_doom_maps(scratch, z, card);
  } else {
    card.wrong("Freedoom or zdbsp is not installed");
  }
  write_terrain(scratch / "terrain.obj");
  const Ran ran = run_wend(
      cat("check '", (scratch / "terrain.obj").string(), "' --start 36,1,36 --goal 468,0,468"),
      scratch);
  if (ran.spent.status != 0) card.wrong("the terrain does not pass");
  card.at_most("a terrain of 2 million triangles: MB", ran.spent.megabytes, 600);
  fs::remove_all(scratch);
}

}  // namespace wend::bench
