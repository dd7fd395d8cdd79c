#include "rules/doom/derive/script_actions.hpp"

#include "base/ranges.hpp"
#include "base/sorted.hpp"
#include "base/text.hpp"

namespace wend::doom {
namespace {

/// Of one script after one leg, as riders set each other off.
constexpr int most_runs = 3;

}  // namespace

void ScriptActions::build() {
  for (const RiderScript& script : scripts_) {
    const PlacedThing& thing = graph_.map_data.things()[script.thing];
    web_.add(Variable{thing_for(graph_.map_data, thing).label,
                      static_cast<std::uint8_t>(script.steps.size() + 1)});
    steps_.emplace_back(script.steps.size());
    may_be_outrun_.push_back(ranges::any_of(script.steps, [&](const ScriptStep& step) {
      return step.line && may_shut_a_way(*states_.mechanism_of(step.line));
    }));
  }
  for (std::size_t script = 0; script < scripts_.size(); ++script) {
    for (std::size_t step = 0; step < steps_[script].size(); ++step) add_step(script, step);
  }
}

std::vector<ActionId> ScriptActions::crossing_by(const PlacedThing& thing, LineId line,
                                                 const Guard& only_if, const std::string& assumes) {
  std::vector<ActionId> actions;
  add_releases(line, only_if, actions);
  for (const ActionId own : actions_.of_line(line)) {
    Action action = web_[own];
    const std::optional<Guard> guard = conjoin(action.guard, only_if);
    if (!guard) continue;
    action.guard = *guard;
    action.assumes = assumes;
    action.text = cat("wait for ", thing_for(graph_.map_data, thing).label, " to cross ",
                      web_[action.thing].label);
    actions.push_back(web_.add(std::move(action)));
  }
  return actions;
}

void ScriptActions::add_step(std::size_t script, std::size_t index) {
  const ScriptStep& step = scripts_[script].steps[index];
  const PlacedThing& thing = graph_.map_data.things()[scripts_[script].thing];
  const VarId stage = graph_.stage_of(script);
  const Guard here{Test::is(stage, static_cast<unsigned>(index))};
  std::vector<ActionId> actions;
  if (step.line) actions = crossing_by(thing, step.line, here, "");
  for (Keys key = 1; key < 64; key *= 2) {
    const VarId held = states_.holding(step.keys & key);
    if (!held) continue;
    actions.push_back(web_.add(Action{.guard = here,
                                      .effect = {{held}},
                                      .thing = labels_.of_rider(scripts_[script].thing),
                                      .verb = cat("get ", web_[held].name, " by")}));
  }
  const Assign goes_on{stage, static_cast<std::uint8_t>(scripts_[script].after(index))};
  for (const Guard& guard : step.is_gate() ? step.open : std::vector<Guard>(1))
    actions.push_back(web_.add(Action{.guard = *conjoin(guard, here),
                                      .effect = {goes_on},
                                      .thing = labels_.of_rider(scripts_[script].thing),
                                      .verb = ""}));
  for (const ActionId action : actions) {
    if (may_be_outrun_[script]) outrun_steps_[action] = script;
  }
  steps_[script][index] = std::move(actions);
}

void ScriptActions::add_releases(LineId line, const Guard& only_if, std::vector<ActionId>& forces) {
  for (std::size_t script = 0; script < scripts_.size(); ++script) {
    const VarId stage = graph_.stage_of(script);
    // From the last to the first, so that one opening lets a rider through one gate.
    for (std::size_t index = scripts_[script].steps.size(); index-- > 0;) {
      for (const Release& release : scripts_[script].steps[index].releases) {
        if (&states_.mechanisms()[release.mechanism] != states_.mechanism_of(line)) continue;
        for (const Guard& works : states_.activation_guards(line)) {
          std::optional<Guard> guard = Guard{Test::is(stage, static_cast<unsigned>(index))};
          for (const Guard* more : {&works, &release.guard, &only_if})
            guard = guard ? conjoin(*guard, *more) : guard;
          if (!guard) continue;
          const auto next = static_cast<std::uint8_t>(scripts_[script].after(index));
          forces.push_back(
              actions_.shared({.guard = *guard,
                               .effect = {{stage, next}},
                               .thing = labels_.of_line(line),
                               .verb = verb_for(states_.mechanism_of(line)->special.trigger)}));
        }
      }
    }
  }
}

bool ScriptActions::is_stirred_by(const RiderScript& script, const Mechanism& cause) const {
  return ranges::any_of(script.steps, [&](const ScriptStep& step) {
    return ranges::any_of(step.sectors, [&](SectorId sector) {
      return ranges::contains(cause.cases, states_[sector].group, &Case::group);
    });
  });
}

void ScriptActions::run(std::vector<std::size_t> queue, std::vector<ActionId>& forces) const {
  std::vector<int> runs(scripts_.size());
  for (std::size_t next = 0; next < queue.size(); ++next) {
    const std::size_t script = queue[next];
    const RiderScript& running = scripts_[script];
    // A rider that waits partway round a loop goes on past its end.
    for (const std::size_t first :
         {std::size_t{0}, running.loops_to.value_or(running.steps.size())}) {
      for (const std::vector<ActionId>& step : std::span(steps_[script]).subspan(first))
        forces.insert(forces.end(), step.begin(), step.end());
    }
    for (std::size_t other = 0; other < scripts_.size(); ++other) {
      const auto stirs = [&](const ScriptStep& step) {
        return step.line && is_stirred_by(scripts_[other], *states_.mechanism_of(step.line));
      };
      if (other != script && !ranges::contains(std::span(queue).subspan(next), other) &&
          ranges::any_of(running.steps, stirs) && ++runs[other] <= most_runs)
        queue.push_back(other);
    }
  }
}

void ScriptActions::add_runs(std::span<const Mechanism* const> causes,
                             std::vector<ActionId>& forces) const {
  std::vector<std::size_t> stirred;
  for (std::size_t script = 0; script < scripts_.size(); ++script) {
    const auto stirs = [&](const Mechanism* cause) {
      return is_stirred_by(scripts_[script], *cause);
    };
    if (ranges::any_of(causes, stirs)) stirred.push_back(script);
  }
  run(std::move(stirred), forces);
}

std::vector<ActionId> ScriptActions::opening() const {
  const State initial(web_);
  std::vector<std::size_t> free;
  for (std::size_t script = 0; script < scripts_.size(); ++script) {
    const auto is_due = [&](ActionId action) { return initial.allows(web_[action].guard); };
    if (ranges::any_of(steps_[script].front(), is_due)) free.push_back(script);
  }
  std::vector<ActionId> forces;
  run(std::move(free), forces);
  return forces;
}

std::vector<std::size_t> ScriptActions::outrun_in(std::span<const ActionId> forces) const {
  std::vector<std::size_t> scripts;
  for (const ActionId action : forces) {
    if (const auto step = outrun_steps_.find(action); step != outrun_steps_.end())
      scripts.push_back(step->second);
  }
  sort_unique(scripts);
  return scripts;
}

std::vector<ActionId> ScriptActions::without_steps_of(std::span<const std::size_t> scripts,
                                                      std::vector<ActionId> forces) const {
  std::erase_if(forces, [&](ActionId action) {
    const auto step = outrun_steps_.find(action);
    return step != outrun_steps_.end() && ranges::contains(scripts, step->second);
  });
  return forces;
}

std::vector<std::vector<ActionId>> ScriptActions::single_steps(std::size_t script) const {
  // In reverse, no step leads to one that is still to be tried. The end of a loop would.
  std::vector<std::vector<ActionId>> lists(1);
  for (std::size_t index = steps_[script].size(); index-- > 0;) {
    lists.back().insert(lists.back().end(), steps_[script][index].begin(),
                        steps_[script][index].end());
    if (scripts_[script].after(index) <= index) lists.emplace_back();
  }
  // Whoever it sets off may as well run at once, unless they can be outrun too.
  for (std::vector<ActionId>& list : lists) {
    std::vector<const Mechanism*> causes;
    for (const ScriptStep& step : scripts_[script].steps) {
      if (step.line) causes.push_back(states_.mechanism_of(step.line));
    }
    std::vector<ActionId> runs;
    add_runs(causes, runs);
    runs = without_steps_of(outrun_in(runs), runs);
    list.insert(list.end(), runs.begin(), runs.end());
  }
  return lists;
}

}  // namespace wend::doom
