#pragma once

#include <cstdint>
#include <vector>

#include "check/planning/monotone.hpp"
#include "check/planning/state_sets.hpp"

// The exact set of states in a region must say of every key that the player could have fetched it,
// and that is what makes its diagram large. This bound says only that the player holds all that
// some way there takes: the keys to its doors, the keys to the doors before those, and so on. It
// allows any keys beyond them, so it is small.
//
// What more is true of real states is kept apart, as invariants: whoever holds a key has come from
// where it lay, and the keys in hand are those taken less those spent. `narrowed` applies one only
// when a state that is about to be believed breaks it.
namespace wend::solver {

/// A superset of the states that play can come to, in a monotone task.
class ReachBound {
 public:
  using Set = StateSets::Set;

  /// Both must outlive it.
  ReachBound(const Task& task, const Monotone& monotone, std::uint64_t budget);

  /// It also holds for play that begins with doors open that keys are spent on.
  [[nodiscard]] Set at(std::uint32_t region) const { return tables_[bounds][region]; }
  /// Adds what is true of all real states.
  void assume(Set invariant) { tables_[invariants].push_back(invariant); }
  /// Takes impossible states from a set until its cheapest member breaks no invariant.
  [[nodiscard]] Set narrowed(std::uint32_t region, Set set);

  StateSets& sets() { return sets_; }
  /// Makes room for sets that must outlast `tidy` and `narrowed`, and gives its number.
  std::size_t add_table(std::size_t size);
  std::vector<Set>& table(std::size_t number) { return tables_[number]; }
  /// Collects garbage if that is due. Only the sets in tables keep their meaning.
  void tidy();

 private:
  // `earned` is by variable: what the player held on getting it. From `first_since` on there is a
  // table for each variable, by region: what they hold on coming there from where they got it.
  enum Table : std::uint8_t { bounds, earned, invariants, in_hand, first_since };

  [[nodiscard]] Set where(const Test& test) { return sets_.where({&test, 1}); }
  /// Of those in the set, the states that hold the variables and what it took to get them.
  [[nodiscard]] Set holding(Set set, std::span<const VarId> variables);
  /// The states of the set that may pass the guard.
  [[nodiscard]] Set passing(Set set, std::span<const Test> guard);
  [[nodiscard]] Set whatever(Set set, VarId var);
  [[nodiscard]] Set after(std::uint32_t e, Set set);
  /// True if that is news.
  bool note_what_is_earned(const Edge& edge);
  /// True if the table grew.
  bool spread(std::size_t table);
  [[nodiscard]] Set since(VarId var, std::uint32_t region);
  [[nodiscard]] Set balanced(const Hubs::Counter& counter);
  /// By variable: whether some way from where it is got to the region is open to the member.
  [[nodiscard]] std::vector<bool> got_on_the_way(std::uint32_t region, Values member) const;
  /// Applies to `in_hand` an invariant that the member breaks. False if there is none.
  bool rule_out(std::uint32_t region, Values member);

  const Task& task_;
  const Monotone& monotone_;
  StateSets sets_;
  std::vector<std::vector<Set>> tables_;
};

}  // namespace wend::solver
