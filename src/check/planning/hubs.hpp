#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "check/planning/task.hpp"

// A hub is a part of the map in which a player can always go back: it has one way in, its home, and
// after each step within it some way leads back by what is then known to be open. There it does not
// matter where the player stands, nor whether they have yet taken what they can reach, for that can
// still be fetched. So the hub becomes one region, and the keys and switches that are used only in
// it stop being variables. What is left are the choices, such as the doors that keys were spent on.
namespace wend::solver {

/// What a variable is to its hub.
enum class Fetched : std::uint8_t {
  no,       ///< It stays a variable.
  flag,     ///< A key that is kept, a key to spend that was taken, or a door that a switch opens.
  counter,  ///< The keys in hand: those that were taken, less those that were spent.
};

struct Hubs {
  /// A region or a flag that a player gets by an edge, which then changes nothing that is kept.
  struct Gain {
    std::uint32_t edge = 0;
    /// Once it holds, it holds for as long as the player is in the hub.
    std::vector<Test> guard;
    /// A fact: the number of a region, or `fact_of` a flag.
    std::uint32_t gives = 0;
  };
  struct Counter {
    VarId var;
    /// One flag for each key, and one variable that is kept for each door.
    std::vector<VarId> keys;
    std::vector<VarId> doors;
  };

  [[nodiscard]] std::uint32_t fact_of(VarId flag) const { return task.regions() + flag.index(); }
  [[nodiscard]] std::size_t facts() const { return task.regions() + task.variables.size(); }
  [[nodiscard]] bool is(VarId var, Fetched kind) const { return fetched[var.index()] == kind; }

  /// It has the same regions, variables and edges by number. An edge that makes a choice or leaves
  /// a hub begins at its home, and has no test of what is fetched. The others lead nowhere.
  Task task;
  /// By region: its hub's home, or else itself.
  std::vector<std::uint32_t> home;
  std::vector<bool> is_in_hub;
  /// By variable. `best` is the value that opens ways.
  std::vector<Fetched> fetched;
  std::vector<std::uint8_t> best;
  std::vector<Counter> counters;
  std::vector<Gain> gains;
  /// By fact, the gains that begin at it or test it.
  search::Lists waiting;
};

/// Nothing if the task has no hub with something to fetch.
[[nodiscard]] std::optional<Hubs> find_hubs(const Task& task);

}  // namespace wend::solver
