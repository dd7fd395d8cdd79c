#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <vector>

#include "check/puzzle.hpp"

namespace wend::solver {

struct Position {
  std::uint32_t region = 0;
  std::vector<std::uint8_t> values;
};

struct Way {
  /// Indices into `Puzzle::edges`.
  std::vector<std::uint32_t> edges;
  Position end;
};

using Predicate = std::function<bool(std::uint32_t region, Values values)>;

enum class Strategy : std::uint8_t {
  /// The fewest changes of state, and then the fewest edges. Every order of every subset of the
  /// keys is a state of its own, so this suits small puzzles only.
  shortest,
  /// Makes any lasting change as soon as it can, and skips a state if one with the same and more
  /// enablers was tried. `arrived` must not turn false on gaining an enabler that is `allowed`.
  eager,
};

struct Quest {
  Position from;
  Predicate arrived;
  /// States that fail this are not entered. May be empty.
  Predicate allowed;
};

/// Searches state by state over sure edges. Gives up, with no way, after about `budget` steps.
[[nodiscard]] std::optional<Way> find_way(const Puzzle& puzzle, const Quest& quest,
                                          Strategy strategy, std::uint64_t budget);

}  // namespace wend::solver
