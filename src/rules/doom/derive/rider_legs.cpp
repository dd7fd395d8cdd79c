// The legs for what rides on conveyors: exits that a doll crosses, a player who outruns one, and
// the lines that a monster is carried over.

#include "base/ranges.hpp"
#include "base/text.hpp"
#include "rules/doom/derive/web_builder.hpp"

namespace wend::doom {

DoubtId WebBuilder::doubt_about_outrunning(std::size_t script) {
  return doubt_of(labels_.of_rider(graph_.riders.scripts[script].thing),
                  "may shut the way before the player gets there, and wend does not time that");
}

void WebBuilder::add_leg_and_outrun(Leg leg, LinkId link) {
  const std::vector<std::size_t> outrun = script_actions_.outrun_in(leg.forces);
  if (outrun.empty()) return add_leg(std::move(leg), link);
  add_leg(leg, link);
  Leg hasty = leg;
  if (hasty.how == Move::begin) hasty.how = Move::walk;
  for (const std::size_t script : outrun) {
    hasty.forces = script_actions_.without_steps_of({&script, 1}, leg.forces);
    if (leg.sure && !leg.doubt) hasty.doubt = doubt_about_outrunning(script);
    hasty.sure = false;
    if (leg.thing) releases_.try_emplace(script, leg.thing);
    add_leg(hasty, link);
  }
  if (outrun.size() == 1) return;
  hasty.forces = script_actions_.without_steps_of(outrun, leg.forces);
  hasty.doubt = leg.doubt;
  add_leg(std::move(hasty), link);
}

void WebBuilder::add_rider_legs() {
  for (std::size_t i = 0; i < graph_.riders.scripts.size(); ++i) {
    const RiderScript& script = graph_.riders.scripts[i];
    const LineId last = script.steps.back().line;
    if (last && sector_states_.mechanism_of(last)->ends_level) {
      const ThingId exit = labels_.of_line(last);
      const Test is_over = Test::is(graph_.stage_of(i), static_cast<unsigned>(script.steps.size()));
      for (const NodeId island : islands_)
        add_leg({.from = island, .to = exit_at(exit), .guard = {is_over}, .thing = exit}, {});
    }
    if (!script_actions_.may_be_outrun(i)) continue;
    const DoubtId doubt = doubt_about_outrunning(i);
    const ThingId blame = releases_.try_emplace(i, web_[doubt].thing).first->second;
    for (const std::vector<ActionId>& forces : script_actions_.single_steps(i)) {
      for (const NodeId island : islands_)
        add_leg({.from = island, .to = island, .forces = forces, .thing = blame, .doubt = doubt},
                {});
    }
  }
  for (const DoubtSource& doubt_source : sector_states_.doubt_sources()) {
    if (doubt_source.line) add_carried_monster(*sector_states_.mechanism_of(doubt_source.line));
  }
}

// It is plain if the monster waits only at gates that stay open.
void WebBuilder::add_carried_monster(const Mechanism& mechanism) {
  for (const RiderScript& script : graph_.riders.of_monsters) {
    std::optional<Guard> guard = Guard();
    for (const ScriptStep& step : script.steps) {
      if (step.is_gate()) guard = step.open.empty() ? std::nullopt : conjoin(*guard, step.open[0]);
      if (!guard) break;
      if (!step.line || sector_states_.mechanism_of(step.line) != &mechanism) continue;
      std::vector<ActionId> forces = script_actions_.crossing_by(
          map_data_.things()[script.thing], step.line, {},
          cat("a conveyor carries a monster over line ", step.line.index()));
      if (forces.empty()) return;
      script_actions_.add_runs(std::array{&mechanism}, forces);
      const ThingId thing = labels_.of_line(step.line);
      for (const NodeId island : islands_)
        add_leg({.from = island, .to = island, .guard = *guard, .forces = forces, .thing = thing},
                {});
      return;
    }
  }
}

}  // namespace wend::doom
