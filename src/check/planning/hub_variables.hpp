#pragma once

#include <cstdint>
#include <optional>
#include <set>
#include <span>
#include <vector>

#include "check/planning/hubs.hpp"
#include "search/components.hpp"

namespace wend::solver {

/// How the edges within each strong component of the map change the variables, and which of those
/// a player could fetch if the component were a hub.
class HubVariables {
 public:
  /// Both must outlive it. Only the edges that are `live` count.
  HubVariables(const Task& task, const search::Components& parts,
               std::span<const std::uint32_t> live);

  [[nodiscard]] Fetched fetched(VarId var) const { return uses_[var.index()].fetched; }
  /// The component in which a fetched variable is used.
  [[nodiscard]] std::uint32_t part_of(VarId var) const { return uses_[var.index()].part; }
  [[nodiscard]] std::uint8_t best(VarId var) const { return uses_[var.index()].best; }
  [[nodiscard]] bool is_toggle(VarId var) const { return uses_[var.index()].is_toggled; }
  [[nodiscard]] Hubs::Counter counter(VarId var) const;

  /// Whether the edge may change a variable that is not fetched.
  [[nodiscard]] bool is_choice(const Edge& edge) const;
  /// A guard under which the edge can be taken again and again without making a choice.
  [[nodiscard]] std::optional<std::vector<Test>> move_guard(const Edge& edge) const;
  /// The guard under which an effect of an edge that is no choice is there to be had.
  [[nodiscard]] std::vector<Test> gain_guard(const Edge& edge,
                                             const ConditionalEffect& effect) const;
  /// The variables that surely have their best value after the edge.
  [[nodiscard]] std::vector<VarId> best_after(const Edge& edge) const;
  /// Whether nothing in the edge's component takes the best value from the variable, unless the
  /// player works a switch of their own accord.
  [[nodiscard]] bool keeps_best(const Edge& edge, VarId var) const;
  [[nodiscard]] std::uint64_t allowed_by(const Test& test) const;

 private:
  struct Use {
    Fetched fetched = Fetched::flag;
    std::uint32_t part = ~0U;
    std::uint8_t best = 1;
    bool is_set = false;
    bool is_toggled = false;
    /// The one action that changes it, if there is but one.
    ActionId action;
    bool has_several_actions = false;
    /// For a door or a key: the counter that goes with every change of it.
    VarId counter;
    bool is_key = false;
    bool changes_alone = false;
  };

  void note_changes(const Edge& edge);
  void note_counting(const Edge& edge, const ConditionalEffect& effect);
  /// Keeps what the edge does not treat as a thing to fetch. True if that is news.
  bool keep_what_resists(const Edge& edge);
  bool keep(VarId var);

  [[nodiscard]] bool is_inner(const Edge& edge) const;
  /// More is better for it.
  [[nodiscard]] bool is_upward(const Test& test) const;
  [[nodiscard]] bool lasts(const Edge& edge, const Test& test) const;
  /// It says only that the effect has not happened yet.
  [[nodiscard]] bool is_not_yet(const Test& test, const ConditionalEffect& effect) const;
  [[nodiscard]] bool is_toggling(const Edge& edge, const Assign& assign) const;
  /// The door, if the effect surely opens one that is shut and spends one key of the counter.
  [[nodiscard]] VarId door_bought(const Edge& edge, const ConditionalEffect& effect,
                                  VarId counter) const;
  /// The flag, if the effect takes one key for the counter, and can do so only once.
  [[nodiscard]] VarId key_taken(const Edge& edge, const ConditionalEffect& effect,
                                VarId counter) const;
  [[nodiscard]] bool surely_happens(const Edge& edge, std::size_t index) const;

  const Task& task_;
  const search::Components& parts_;
  std::vector<Use> uses_;
  /// Each component with the variables that change within it, and with those that may lose their
  /// best value there.
  std::set<std::pair<std::uint32_t, VarId>> changes_;
  std::set<std::pair<std::uint32_t, VarId>> losses_;
};

}  // namespace wend::solver
