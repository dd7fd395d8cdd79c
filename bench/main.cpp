#include <array>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <string>
#include <vector>

#include "bench.hpp"

namespace wend::bench {

double geometric_mean(std::span<const double> values) {
  double sum = 0;
  for (const double value : values) sum += std::log(value);
  return std::exp(sum / static_cast<double>(values.size()));
}

void Scorecard::at_least(std::string_view what, double measured, double target) {
  judge(what, measured, "at least", target, measured >= target);
}

void Scorecard::at_most(std::string_view what, double measured, double target) {
  judge(what, measured, "at most", target, measured <= target);
}

void Scorecard::judge(std::string_view what, double measured, const char* relation, double target,
                      bool met) {
  std::printf("%-6s %s: %.2f (target: %s %g)\n", met ? "met" : "MISSED", std::string(what).c_str(),
              measured, relation, target);
  passed_ = passed_ && met;
}

void Scorecard::wrong(std::string_view what) {
  std::printf("WRONG  %s\n", std::string(what).c_str());
  passed_ = false;
}

std::filesystem::path project() { return WEND_SOURCE_DIR; }

std::filesystem::path corpus() {
  const char* given = std::getenv("WEND_CORPUS");
  return given != nullptr ? given : WEND_SOURCE_DIR "/../shared/corpus";
}

}  // namespace wend::bench

int main(int argc, char** argv) {
  using namespace wend::bench;
  struct Benchmark {
    std::string_view name;
    void (*run)(Scorecard&);
  };
  // Those that measure memory come first: the others leave the heap large and full of holes.
  constexpr std::array all = {
      Benchmark{"growth", bench_growth},       Benchmark{"check", bench_check},
      Benchmark{"stories", bench_stories},     Benchmark{"side-on", bench_side_on},
      Benchmark{"routes", bench_routes},       Benchmark{"terrain", bench_terrain},
      Benchmark{"view", bench_view},           Benchmark{"volumes", bench_volumes},
      Benchmark{"edges", bench_edges},         Benchmark{"nodes", bench_nodes},
      Benchmark{"doom", bench_doom},           Benchmark{"scenes", bench_scenes},
      Benchmark{"meshes", bench_meshes},       Benchmark{"cliffs", bench_cliffs},
      Benchmark{"any-angle", bench_any_angle}, Benchmark{"c", bench_c},
      Benchmark{"python", bench_python},
  };
  const std::vector<std::string_view> wanted(argv + 1, argv + argc);
  for (const std::string_view name : wanted) {
    if (std::any_of(all.begin(), all.end(), [&](const Benchmark& b) { return b.name == name; }))
      continue;
    std::fprintf(stderr, "no benchmark is named %s; there are:", std::string(name).c_str());
    for (const Benchmark& benchmark : all)
      std::fprintf(stderr, " %s", std::string(benchmark.name).c_str());
    std::fprintf(stderr, "\n");
    return 2;
  }
  std::setvbuf(stdout, nullptr, _IOLBF, 0);
  Scorecard card;
  for (const Benchmark& benchmark : all) {
    if (!wanted.empty() && std::count(wanted.begin(), wanted.end(), benchmark.name) == 0) continue;
    std::printf("\n== %s\n", std::string(benchmark.name).c_str());
    benchmark.run(card);
  }
  return card.passed() ? 0 : 1;
}
