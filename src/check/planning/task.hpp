#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <vector>

#include "base/ranges.hpp"
#include "search/components.hpp"
#include <wend/level/web.hpp>

namespace wend::solver {

using Values = std::span<const std::uint8_t>;

/// An action's effect on the variables that matter. It happens only if the guard holds.
struct ConditionalEffect {
  std::vector<Test> guard;
  std::vector<Assign> assigns;
  ActionId action = {};
};

/// A leg between regions, or an action that may be chosen within one.
struct Edge {
  std::uint32_t from = 0;
  std::uint32_t to = 0;
  std::vector<Test> guard;
  std::vector<ConditionalEffect> effects;
  bool sure = true;
  Step step;
  /// What to blame if taking this edge is fatal. May be empty.
  ThingId cause;
  DoubtId doubt = {};
  /// It goes on from one of several goals, so it is no fault if no other is left after it.
  bool leaves_a_goal = false;
  /// No run takes it. It is kept only so that a finding can tell why.
  bool is_dead = false;

  [[nodiscard]] bool changes_something() const {
    return std::any_of(effects.begin(), effects.end(),
                       [](const ConditionalEffect& effect) { return !effect.assigns.empty(); });
  }
  [[nodiscard]] bool assigns(VarId var) const {
    return std::any_of(effects.begin(), effects.end(), [&](const ConditionalEffect& effect) {
      return ranges::contains(effect.assigns, var, &Assign::var);
    });
  }
  /// Visits each variable that it tests or changes, some perhaps twice.
  template <class Visit>
  void for_each_variable(Visit&& visit) const {
    for (const Test& test : guard) visit(test.var);
    for (const ConditionalEffect& effect : effects) {
      for (const Test& test : effect.guard) visit(test.var);
      for (const Assign& assign : effect.assigns) visit(assign.var);
    }
  }
};

/// A variable of the web that matters to some guard.
struct StateVariable {
  VarId source;
  std::uint8_t values = 2;
  std::uint8_t initial = 0;
  /// Changes once at most: a key taken, a door opened for good.
  bool irreversible = false;
  /// Irreversible, and its change never shuts a way nor forces anything.
  bool enabler = false;
  /// Play may begin with any of its values.
  bool unknown = false;
  /// A question will be asked about its value.
  bool is_watched = false;
  /// It is in no guard and no effect of a slice, or of a task with hubs.
  bool is_sliced_off = false;
};

/// Parts of a web that are not to be relied on.
struct Exclusions {
  /// Taken as merely possible.
  std::vector<LegId> legs;
  /// Cannot be chosen. A leg may still force them.
  std::vector<ActionId> actions;
  /// Leaves in every event of the story, though nothing may depend on it.
  bool keeps_every_event = false;
  /// This variable of the web and all after it may begin with any value.
  VarId first_unknown = {};
  /// A question will be asked about the value of this one.
  VarId watched = {};
};

[[nodiscard]] inline bool holds(std::span<const Test> guard, Values values) {
  return std::all_of(guard.begin(), guard.end(),
                     [&](const Test& test) { return test.passes(values[test.var.index()]); });
}

/// Whether the action changes nothing, and is there only to say what a leg takes on trust.
[[nodiscard]] inline bool is_only_assumed(const Action& action) {
  return action.effect.empty() && !action.assumes.empty() && !action.is_vouched_for;
}

class ValueRanges;

/// A web reduced to a planning task over multi-valued state variables. Nodes between which the body
/// moves freely are one region, and variables that guard nothing are gone. A `VarId` in here
/// indexes `variables`, and not those of the web. In a story, so are the tests that no run can
/// fail.
struct Task {
  Task() = default;
  explicit Task(const Web& web, const Exclusions& exclusions = {});

  [[nodiscard]] std::uint32_t regions() const { return static_cast<std::uint32_t>(out.size()); }
  [[nodiscard]] std::vector<std::uint8_t> initial_values() const;
  /// Takes the edge if its guard holds, and says whether it did.
  bool take(const Edge& edge, std::span<std::uint8_t> values) const;
  /// Whether taking the edge would change a variable, its guard aside.
  [[nodiscard]] bool changes(const Edge& edge, Values values) const;
  /// Those that are not sliced off.
  [[nodiscard]] std::size_t variables_in_use() const;
  /// By region, whether it holds one of the nodes.
  [[nodiscard]] std::vector<bool> regions_of(std::span<const NodeId> nodes) const;
  /// By node, the legs out of it that its region is made of.
  [[nodiscard]] search::Lists inner_legs(const Web& web) const;
  /// Puts variable `order[i]` in place `i`.
  void reorder(std::span<const std::uint32_t> order);
  /// Gives the variables of the edges new numbers, and drops the effects on those that get none.
  void rename(std::span<const VarId> renumbered);
  /// Fills in `out` and `in`, with the edges that are `listed`.
  void index_edges(const std::vector<bool>& listed);

  std::vector<StateVariable> variables;
  std::vector<Edge> edges;
  /// Indices into `edges`, by region.
  search::Lists out;
  search::Lists in;
  std::uint32_t start = 0;
  bool all_sure = true;
  /// Some variable is a story's or a block's, so taking all that can be had is no way to play.
  bool has_story = false;
  /// By region, in a story: it is one cell at most, such as a doorway or a step of a dialogue.
  std::vector<bool> is_narrow;
  /// By `NodeId`.
  std::vector<std::uint32_t> region_of;
  std::vector<bool> ends_play;
  /// By `LegId`: sure, unguarded, and it changes nothing that matters.
  std::vector<bool> is_free;

 private:
  /// `known_values` may be null.
  Task(const Web& web, const Exclusions& exclusions, const ValueRanges* known_values);
};

}  // namespace wend::solver
