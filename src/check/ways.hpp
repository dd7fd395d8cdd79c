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

  friend bool operator==(const Position&, const Position&) = default;
};

struct Way {
  /// Indices into `Puzzle::edges`.
  std::vector<std::uint32_t> edges;
  Position end;
};

using Predicate = std::function<bool(std::uint32_t region, Values values)>;

struct Quest {
  Position from;
  Predicate arrived;
  /// States that fail this are not entered. May be empty.
  Predicate allowed;
};

/// Holds for states that have made no lasting change which `end` lacks. `puzzle` must outlive it.
[[nodiscard]] Predicate may_come_to(const Puzzle& puzzle, std::vector<std::uint8_t> end);

// Both search state by state over sure edges, and give up after about `budget` steps.

/// The fewest changes of state, and then the fewest edges. Every order of every subset of the keys
/// is a state of its own, so it also gives up on any puzzle that is not small.
[[nodiscard]] std::optional<Way> find_shortest_way(const Puzzle& puzzle, const Quest& quest,
                                                   std::uint64_t budget);
/// Makes any lasting change as soon as it can, and skips a state if one with the same and more
/// enablers was tried. `arrived` must not turn false on gaining an enabler that is `allowed`.
[[nodiscard]] std::optional<Way> find_eager_way(const Puzzle& puzzle, const Quest& quest,
                                                std::uint64_t budget);

}  // namespace wend::solver
