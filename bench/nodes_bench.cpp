#include <cstdio>

#include "base/text.hpp"
#include "bench.hpp"
#include "child.hpp"
#include <wend/formats/doom_maps.hpp>

namespace wend::bench {
namespace {

namespace fs = std::filesystem;

constexpr int node_runs = 3;

/// Of every map, as read back from the file. 0 if one cannot be read.
double segs_in(const fs::path& wad) {
  const auto maps = formats::read_wad(wad);
  if (!maps) return 0;
  double segs = 0;
  for (const Result<doom::Map>& map : *maps) {
    if (!map) return 0;
    if (const std::optional<sectors::Tree>& tree = map->plan.tree)
      segs += static_cast<double>(tree->segs.size());
  }
  return segs;
}

// Both read the IWAD and write a new one. wend also builds blockmaps, which `-b` spares zdbsp.
void compare_with_zdbsp(const fs::path& iwad, const fs::path& out, Scorecard& card) {
  double theirs = 1e30;
  for (int run = 0; run < node_runs; ++run) {
    const std::string command =
        cat("zdbsp -E -b -t '", iwad.string(), "' -o '", out.string(), "' > /dev/null 2>&1");
    const Spent spent = run_child(command);
    if (spent.status != 0) return card.wrong("zdbsp failed");
    theirs = std::min(theirs, spent.seconds);
  }
  const double their_segs = segs_in(out);
  bool built = true;
  const double ours =
      best_seconds(node_runs, [&] { built = built && formats::rebuild_nodes(iwad, out); });
  const double our_segs = segs_in(out);
  if (!built || our_segs == 0 || their_segs == 0) return card.wrong("a WAD cannot be read back");
  const std::string name = iwad.filename().string();
  std::printf("%s: wend %.3f s, %.0f segs; zdbsp %.3f s, %.0f segs\n", name.c_str(), ours, our_segs,
              theirs, their_segs);
  card.at_least(cat(name, ", speed, times zdbsp"), theirs / ours, 2);
  card.at_most(cat(name, ", segs, in percent of zdbsp's"), 100 * our_segs / their_segs, 100);
}

}  // namespace

void bench_nodes(Scorecard& card) {
  const fs::path folder = "/usr/share/games/doom";
  const fs::path out = fs::temp_directory_path() / cat("wend-nodes-", getpid(), ".wad");
  for (const char* name : {"freedoom1.wad", "freedoom2.wad"})
    compare_with_zdbsp(folder / name, out, card);
  fs::remove(out);
}

}  // namespace wend::bench
