#pragma once

#include <algorithm>
#include <ctime>
#include <filesystem>
#include <span>
#include <string_view>

namespace wend::bench {

/// Of this thread, so that other work on the machine counts as little as it can.
inline double cpu_seconds() {
  timespec now{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
  return static_cast<double>(now.tv_sec) + static_cast<double>(now.tv_nsec) * 1e-9;
}

template <class Work>
double best_seconds(int runs, Work&& work) {
  double best = 1e30;
  for (int run = 0; run < runs; ++run) {
    const double begin = cpu_seconds();
    work();
    best = std::min(best, cpu_seconds() - begin);
  }
  return best;
}

[[nodiscard]] double geometric_mean(std::span<const double> values);

/// Gathers a benchmark's outcome. A wrong answer fails the run, and so does a missed target.
class Scorecard {
 public:
  void at_least(std::string_view what, double measured, double target);
  void at_most(std::string_view what, double measured, double target);
  void wrong(std::string_view what);

  [[nodiscard]] bool passed() const { return passed_; }

 private:
  void judge(std::string_view what, double measured, const char* relation, double target, bool met);

  bool passed_ = true;
};

[[nodiscard]] std::filesystem::path project();
[[nodiscard]] std::filesystem::path corpus();

void bench_routes(Scorecard& card);
void bench_terrain(Scorecard& card);
void bench_view(Scorecard& card);
void bench_check(Scorecard& card);
void bench_stories(Scorecard& card);
void bench_side_on(Scorecard& card);
void bench_volumes(Scorecard& card);
void bench_edges(Scorecard& card);
void bench_any_angle(Scorecard& card);
void bench_nodes(Scorecard& card);
void bench_doom(Scorecard& card);
void bench_cliffs(Scorecard& card);
void bench_scenes(Scorecard& card);
void bench_meshes(Scorecard& card);
void bench_growth(Scorecard& card);
void bench_c(Scorecard& card);
void bench_python(Scorecard& card);

}  // namespace wend::bench
