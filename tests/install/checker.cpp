// A tool that reads a level and checks it.

#include <cstdio>

#include <wend/check/check.hpp>
#include <wend/formats/open.hpp>

int main(int argc, char** argv) {
  if (argc != 2) return 2;
  const auto level = wend::formats::open_one(argv[1]);
  if (!level) {
    std::puts(to_string(level.error()).c_str());
    return 2;
  }
  return wend::check(**level, (*level)->derive()).verdict == wend::Verdict::completable ? 0 : 1;
}
