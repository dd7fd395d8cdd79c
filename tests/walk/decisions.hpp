#pragma once

#include <string>
#include <string_view>
#include <vector>

#include <wend/walk/walk.hpp>

namespace wend::test {

inline std::vector<std::string> decisions_of(const Walk& walk, std::string_view prefix = "") {
  std::vector<std::string> lines;
  for (const Playthrough& play : walk.playthroughs) {
    for (const Decision& decision : play.decisions) {
      if (decision.text.starts_with(prefix)) lines.push_back(decision.text);
    }
  }
  return lines;
}

}  // namespace wend::test
