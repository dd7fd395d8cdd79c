#pragma once

#include <iosfwd>
#include <string>
#include <string_view>
#include <vector>

namespace wend::cli {

/// Where the program's output goes.
struct Surroundings {
  bool out_is_terminal = false;
  bool err_is_terminal = false;
  /// The environment's NO_COLOR and TERM.
  std::string_view no_color = {};
  std::string_view term = {};
};

/// The whole program: `arguments` are those after its name, and the result is its exit status.
int run(std::vector<std::string> arguments, std::ostream& out, std::ostream& err,
        const Surroundings& surroundings = {});

}  // namespace wend::cli
