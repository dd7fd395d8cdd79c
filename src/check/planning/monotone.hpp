#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "check/planning/hubs.hpp"

namespace wend::solver {

/// What is known of a task in which it never hurts to hold a key or to have a door open. A player
/// can then go wrong in two ways only: by a step with no way back, and by spending a key.
struct Monotone {
  enum class Kind : std::uint8_t {
    constant,
    flag,     ///< A key that was taken, or a door that a switch has opened for good.
    toggle,   ///< A door that is shut at first, and that a switch opens and shuts.
    door,     ///< A key was spent on it.
    counter,  ///< The keys to spend that are in hand.
  };

  /// Nothing if the task is not of that kind, or has an edge that is not sure.
  [[nodiscard]] static std::optional<Monotone> of(const Task& task);

  [[nodiscard]] bool is(VarId var, Kind kind) const { return kinds[var.index()] == kind; }
  [[nodiscard]] Test at_best(VarId var) const { return Test::is(var, best[var.index()]); }

  /// By variable. `best` is the value that opens ways.
  std::vector<Kind> kinds;
  std::vector<std::uint8_t> best;
  std::vector<Hubs::Counter> counters;
  /// By edge: whether it spends a key, and what surely has its best value after it.
  std::vector<bool> spends;
  std::vector<std::vector<VarId>> held_after;
  /// By edge: it spends nothing and can be taken back, so it never loses the game.
  std::vector<bool> is_harmless;
};

}  // namespace wend::solver
