#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <vector>

#include "check/planning/hubs.hpp"
#include "check/planning/relaxation.hpp"
#include "check/planning/slice.hpp"
#include "check/planning/state_search.hpp"
#include "check/planning/state_sets.hpp"
#include "check/planning/task.hpp"

// Symbolic reachability (Burch et al., "Symbolic model checking", LICS 1990), with the region kept
// explicit: each region has one decision diagram, the set of states that play can have there.
//
// Forward, each edge adds the image of the set at its tail to the set at its head, until nothing
// grows. That is done over sure edges, and then over all. Backward, the exits begin with every
// state, and each edge adds the preimage of its head's set, within what is reachable, to its
// tail's: those states are winning. A softlock is an edge from a winning state to one that is not.
//
// Regions are swept along an Euler tour of a depth-first tree, in alternate directions, and only
// edges whose source set has grown are applied again. So a few sweeps are usually enough. Narrow
// regions lie between the others, and pass on what they get at once. Whenever the work has
// doubled, the variables are sifted into an order that suits the latest set.
//
// The regions of a hub (hubs.hpp) are searched as one, and their sets say nothing of what is
// fetched there.
namespace wend::solver {

/// Works out every state that play can come to, and every state from which it can end well. Nothing
/// is fired greedily, so the answers hold for spent keys, toggles and closers too.
class Explorer {
 public:
  using Set = StateSets::Set;

  enum class Legs : std::uint8_t { any, sure };

  /// If regions are `sought`, and the task is a story that is too large to search quickly, only the
  /// slice for them is searched; if it is no story, hubs are looked for. `task` must outlive it.
  Explorer(const Task& task, std::uint64_t budget, std::vector<bool> sought = {});
  Explorer(const Explorer&) = delete;
  Explorer& operator=(const Explorer&) = delete;

  /// The whole, or the slice.
  [[nodiscard]] const Task& task() const { return slice_ ? slice_->task : whole_; }
  [[nodiscard]] bool is_sliced() const { return slice_.has_value(); }
  /// Null if there are none.
  [[nodiscard]] const Hubs* hubs() const { return hubs_ ? &*hubs_ : nullptr; }
  /// The task whose states the sets hold: the whole, the slice, or that of the hubs.
  [[nodiscard]] const Task& searched() const { return hubs_ ? hubs_->task : task(); }
  /// The region itself, or the one that it hangs from if it was sliced off. It then has no states.
  [[nodiscard]] std::uint32_t anchor(std::uint32_t region) const {
    return slice_ ? slice_->anchor[region] : region;
  }

  /// Fills `possible` and `certain`. False if the budget ran out.
  bool explore_forward();
  /// Fills `winning`, after `explore_forward`. False if the budget ran out.
  bool explore_backward(const std::vector<bool>& exits);
  /// Finds likewise the states that lead to other regions, for `losing_states`.
  bool explore_toward(const std::vector<bool>& regions);

  /// The states of a region that can be reached over any legs, and over sure ones.
  [[nodiscard]] Set possible(std::uint32_t region) const { return tables_[any_legs][region]; }
  [[nodiscard]] Set certain(std::uint32_t region) const {
    return tables_[whole_.all_sure ? any_legs : sure_legs][region];
  }
  /// Among the possible states of a region, those from which an exit may be reached. What it says
  /// of impossible ones is arbitrary.
  [[nodiscard]] Set winning(std::uint32_t region) const { return tables_[to_exit][region]; }

  /// Of what was sliced off, it is that of the relaxation.
  [[nodiscard]] Coverage coverage();
  /// Whether the edge's effect at that index happens in some run.
  [[nodiscard]] bool may_have_effect(const Edge& edge, std::size_t index);
  /// The winning states, reached over such legs, in which taking the edge leads to a state that is
  /// not winning.
  [[nodiscard]] Set fatal_states(std::uint32_t e, Legs legs);
  /// The certain states in which taking the edge keeps the player winning, and loses the regions of
  /// `explore_toward`. The tests must hold before and after.
  [[nodiscard]] Set losing_states(std::uint32_t e, std::span<const Test> tests);

  /// The edges of `searched()` that lead from the start to a certain state. Nothing if the budget
  /// ran out.
  [[nodiscard]] std::optional<std::vector<std::uint32_t>> trace_back(SearchState end);

  StateSets& sets() { return sets_; }

 private:
  // Indices into `tables_`, which are kept together so that garbage is collected from all at once.
  static constexpr std::size_t any_legs = 0;
  static constexpr std::size_t sure_legs = 1;
  static constexpr std::size_t to_exit = 2;
  static constexpr std::size_t to_other = 3;
  // With hubs, the two tables of a `HubAccess` for each kind of `Legs`.
  static constexpr std::size_t hub_regions = 4;
  static constexpr std::size_t hub_edges = 6;

  [[nodiscard]] std::uint32_t home(std::uint32_t region) const {
    return hubs_ ? hubs_->home[region] : anchor(region);
  }
  /// From one of those tables, or `all` if there are no hubs.
  [[nodiscard]] Set access(std::size_t table, Legs legs, std::uint32_t index) const {
    return hubs_ ? tables_[table + static_cast<std::size_t>(legs)][index] : StateSets::all;
  }
  /// The states in which a player who came over such legs can try the edge.
  Set before(std::uint32_t e, Legs legs);
  /// With what the edge needs fetched in hand.
  Set ready_for(std::uint32_t e, Set set);
  Set only(Values values);

  /// A table's set at the edge's head, or backward at its tail, with what the edge adds to it.
  Set grown_by(std::uint32_t e, std::size_t which);
  /// Grows one of the tables until no edge adds to it.
  void propagate(std::size_t which);

  bool run_forward(std::uint64_t budget);
  bool run_backward(const std::vector<bool>& regions, std::size_t which);

  const Task& whole_;
  std::uint64_t budget_;
  std::vector<bool> sought_;
  std::optional<Slice> slice_;
  std::optional<Hubs> hubs_;
  StateSets sets_;
  std::array<std::vector<Set>, 8> tables_;
  std::vector<std::uint32_t> tour_;
  /// By edge, for those that have effects.
  std::vector<std::optional<StateSets::Transition>> transitions_;
};

}  // namespace wend::solver
