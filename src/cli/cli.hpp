#pragma once

#include <iosfwd>
#include <string>
#include <vector>

namespace wend::cli {

/// The whole program: `arguments` are those after its name, and the result is its exit status.
int run(std::vector<std::string> arguments, std::ostream& out, std::ostream& err);

}  // namespace wend::cli
