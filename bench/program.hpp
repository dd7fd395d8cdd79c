#pragma once

#include <filesystem>
#include <string>

#include <nlohmann/json.hpp>

#include "child.hpp"

namespace wend::bench {

struct Ran {
  Spent spent;
  /// Empty if the program refused its input or crashed.
  nlohmann::json levels;
};

/// Runs `wend` on one thread. `scratch` is a folder for its output.
Ran run_wend(const std::string& arguments, const std::filesystem::path& scratch);

/// The yardstick Z: the seconds that `zdbsp -E -b -t` takes over both Freedoom IWADs, each at its
/// best of three. It is 0 if that cannot be run.
double yardstick(const std::filesystem::path& scratch);

}  // namespace wend::bench
