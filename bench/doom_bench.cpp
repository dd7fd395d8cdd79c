#include <cstdio>

#include <nlohmann/json.hpp>

#include "base/file.hpp"
#include "base/text.hpp"
#include "bench.hpp"
#include "program.hpp"
#include "support/doom.hpp"

namespace wend::bench {
namespace {

namespace fs = std::filesystem;
using nlohmann::json;

struct Tally {
  double zdbsp = 0;
  double check = 0;
  double megabytes = 0;
  int completable = 0;
  int need_no_kill = 0;
  int finished = 0;
  std::vector<double> walks = {};
};

void walk_map(const fs::path& iwad, const std::string& name, const fs::path& scratch, Tally& tally,
              Scorecard& card) {
  const Ran ran = run_wend(
      cat("walk '", iwad.string(), "' --map ", name, " --lmp '", scratch.string(), "'"), scratch);
  const Result<std::string> demo = read_file(scratch / cat(name, ".lmp"));
  if (ran.levels.size() != 1 || !demo) return card.wrong(cat(name, " has no demo"));
  const json& level = ran.levels[0];
  const bool walked = level.at("walked");
  const int exit_tics = test::replay(iwad, *demo).exit_tics;
  if (walked != (exit_tics > 0)) card.wrong(cat("wend and the engine disagree about ", name));
  const std::string needs = walked ? "" : level.at("not_walked").at(0).value("needs", "");
  tally.need_no_kill += needs.empty() ? 1 : 0;
  tally.finished += exit_tics > 0 ? 1 : 0;
  tally.walks.push_back(ran.spent.seconds);
  tally.megabytes = std::max(tally.megabytes, ran.spent.megabytes);
  std::printf("%-5s %5d tics, %2d recoveries, %5.2f s: %s\n", name.c_str(),
              level.at("frames").get<int>(), level.at("recoveries").get<int>(), ran.spent.seconds,
              walked          ? "the engine leaves the level"
              : needs.empty() ? "NOT WALKED"
                              : cat("needs that ", needs).c_str());
}

}  // namespace

void bench_doom(Scorecard& card) {
  if (!test::has_doom()) return card.wrong("Freedoom or dsda-doom is not installed");
  const fs::path scratch = fs::temp_directory_path() / cat("wend-doom-", getpid());
  fs::create_directories(scratch);
  Tally tally{.zdbsp = yardstick(scratch)};
  for (const int phase : {1, 2}) {
    const fs::path iwad = test::freedoom(phase);
    const Ran checked = run_wend(cat("check '", iwad.string(), "'"), scratch);
    tally.check += checked.spent.seconds;
    tally.megabytes = std::max(tally.megabytes, checked.spent.megabytes);
    for (const json& level : checked.levels) {
      tally.completable += level.at("verdict") == "completable" ? 1 : 0;
      if (level.at("verdict") == "not-completable")
        card.wrong(cat(level.at("name").get<std::string>(), " is called impossible"));
      walk_map(iwad, level.at("name"), scratch, tally, card);
    }
  }
  fs::remove_all(scratch);
  if (tally.walks.empty() || tally.zdbsp == 0) return card.wrong("wend or zdbsp did not run");
  std::sort(tally.walks.begin(), tally.walks.end());
  const double median = tally.walks[tally.walks.size() / 2];
  std::printf(
      "both IWADs: check %.1f s, zdbsp %.2f s; a walk takes %.2f s in the median, and at most %.1f "
      "s\n",
      tally.check, tally.zdbsp, median, tally.walks.back());
  card.at_least("maps that are completable, of 68", tally.completable, 66);
  card.at_most("a full check, times zdbsp", tally.check / tally.zdbsp, 5);
  card.at_least(cat("maps that the engine finishes, of ", tally.need_no_kill, " that need no kill"),
                tally.finished, 63);
  card.at_most("the median walk, in runs of zdbsp over one IWAD", median / (tally.zdbsp / 2), 10);
  card.at_most("peak memory, MB", tally.megabytes, 1024);
}

}  // namespace wend::bench
