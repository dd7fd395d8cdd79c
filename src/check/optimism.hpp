#pragma once

#include <vector>

#include "check/puzzle.hpp"

namespace wend::solver {

/// What a player can get to and do. Whatever is false here is certainly impossible.
struct Coverage {
  std::vector<bool> regions;
  std::vector<bool> edges;
};

/// The outcome of play in which a variable keeps every value that it ever had, so that nothing is
/// used up and no way ever shuts. It takes time in proportion to the puzzle, not to its states.
[[nodiscard]] Coverage play_optimistically(const Puzzle& puzzle);

}  // namespace wend::solver
