#pragma once

#include <iosfwd>
#include <string>
#include <vector>

namespace wend::cli {

/// The whole program: `arguments` are those after its name, and the result is its exit status.
/// Progress is shown on `err` only if that is a terminal.
int run(std::vector<std::string> arguments, std::ostream& out, std::ostream& err,
        bool err_is_terminal = false);

}  // namespace wend::cli
