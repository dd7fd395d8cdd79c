#pragma once

// Turns the scripts of riders into actions. Each script has a variable, which is the step that its
// rider has come to. A leg that opens a rider's gate also forces all that the rider then does, as
// if the player waited for it. That is sure. A player who does not wait may get somewhere before
// the rider shuts it, or be shut out, and that is in doubt: the same leg is added again without the
// rider's steps, and other unsure legs then take those one by one.

#include <map>
#include <span>
#include <vector>

#include "rules/doom/derive/actions.hpp"

namespace wend::doom {

class ScriptActions {
 public:
  ScriptActions(const NavGraph& graph, Labels& labels, Actions& actions, Web& web)
      : graph_(graph),
        states_(graph.sector_states),
        scripts_(graph.riders.scripts),
        labels_(labels),
        actions_(actions),
        web_(web) {}

  /// Adds the variables, which must come straight after those of `SectorStates`, and the actions.
  void build();

  /// Appends what lets riders through the gates that the line opens for a while. It must come
  /// before the line's own actions, which may use the line up.
  void add_releases(LineId line, const Guard& only_if, std::vector<ActionId>& forces);
  /// Appends what riders do once these mechanisms have been set off.
  void add_runs(std::span<const Mechanism* const> causes, std::vector<ActionId>& forces) const;
  /// What they do as play begins.
  [[nodiscard]] std::vector<ActionId> opening() const;

  /// Whether a player may gain by outrunning the script's rider.
  [[nodiscard]] bool may_be_outrun(std::size_t script) const { return may_be_outrun_[script]; }
  /// Such scripts with a step among the actions, in ascending order.
  [[nodiscard]] std::vector<std::size_t> outrun_in(std::span<const ActionId> forces) const;
  /// The same actions, but for the steps of those scripts.
  [[nodiscard]] std::vector<ActionId> without_steps_of(std::span<const std::size_t> scripts,
                                                       std::vector<ActionId> forces) const;
  /// Lists of actions, of which each takes the script at most one step on.
  [[nodiscard]] std::vector<std::vector<ActionId>> single_steps(std::size_t script) const;
  /// What the line does when a thing crosses it, where `only_if` holds.
  [[nodiscard]] std::vector<ActionId> crossing_by(const PlacedThing& thing, LineId line,
                                                  const Guard& only_if, const std::string& assumes);

 private:
  void add_step(std::size_t script, std::size_t index);
  [[nodiscard]] bool is_stirred_by(const RiderScript& script, const Mechanism& cause) const;
  void run(std::vector<std::size_t> queue, std::vector<ActionId>& forces) const;

  const NavGraph& graph_;
  const SectorStates& states_;
  const std::vector<RiderScript>& scripts_;
  Labels& labels_;
  Actions& actions_;
  Web& web_;
  /// By script, then by step. Each action is guarded by the rider's being at that step.
  std::vector<std::vector<std::vector<ActionId>>> steps_;
  std::vector<bool> may_be_outrun_;
  /// The script of each.
  std::map<ActionId, std::size_t> outrun_steps_;
};

}  // namespace wend::doom
