#include "program.hpp"

#include "base/file.hpp"
#include "base/text.hpp"
#include "support/doom.hpp"

namespace wend::bench {

Ran run_wend(const std::string& arguments, const std::filesystem::path& scratch) {
  const std::filesystem::path out = scratch / "out.json";
  Ran ran{run_child(cat("'" WEND_PROGRAM "' ", arguments, " --jobs 1 --format json > '",
                        out.string(), "'")),
          nlohmann::json::array()};
  const Result<std::string> text = read_file(out);
  if (text && ran.spent.status >= 0 && ran.spent.status != 2)
    ran.levels = nlohmann::json::parse(*text).at("levels");
  return ran;
}

double yardstick(const std::filesystem::path& scratch) {
  double sum = 0;
  for (const int phase : {1, 2}) {
    double best = 1e30;
    for (int run = 0; run < 3; ++run) {
      const Spent spent =
          run_child(cat("zdbsp -E -b -t '", test::freedoom(phase).string(), "' -o '",
                        (scratch / "out.wad").string(), "' > /dev/null 2>&1"));
      if (spent.status != 0) return 0;
      best = std::min(best, spent.seconds);
    }
    sum += best;
  }
  return sum;
}

}  // namespace wend::bench
