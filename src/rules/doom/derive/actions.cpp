#include "rules/doom/derive/actions.hpp"

namespace wend::doom {

const char* verb_for(Trigger trigger) {
  switch (trigger) {
    case Trigger::door:
      return "use";
    case Trigger::press:
      return "press";
    case Trigger::shot:
      return "shoot";
    default:
      return "cross";
  }
}

void Actions::add_cases(const Mechanism& mechanism, Action action, std::vector<ActionId>& out) {
  const Guard armed = action.guard;
  for (const Case& c : mechanism.cases) {
    if (!c.changes) continue;
    action.guard = *conjoin(c.guard, armed);
    action.effect = {{c.group, c.becomes}};
    out.push_back(web_.add(action));
  }
}

const std::vector<ActionId>& Actions::of_line(LineId line) {
  const auto [entry, fresh] = line_actions_.try_emplace(line);
  if (!fresh) return entry->second;
  const Mechanism& mechanism = *sector_states_.mechanism_of(line);
  const Trigger trigger = mechanism.special.trigger;
  const bool teleports = mechanism.cases.empty();
  // The leg of a switch is itself guarded by the lock. A line is crossed whether it works or not.
  for (const Guard& guard :
       trigger == Trigger::walk ? sector_states_.activation_guards(line) : std::vector<Guard>(1)) {
    Action action{.guard = guard,
                  .thing = labels_.of_line(line),
                  .verb = teleports ? "take" : verb_for(trigger)};
    const VarId spent = sector_states_.spent(line);
    if (spent && !mechanism.used_up_if.empty()) {
      // Its cases may make the sectors busy, so the line notes beforehand that it works.
      constexpr std::uint8_t working = 2;
      action.effect = {{spent, working}};
      for (const Test& test : mechanism.used_up_if) {
        action.guard = *conjoin(guard, std::array{Test::is(spent, 0), test});
        entry->second.push_back(web_.add(action));
      }
      action.guard = {Test::is(spent, working)};
    }
    add_cases(mechanism, action, entry->second);
    if (!spent) continue;
    action.effect = {{spent}};
    entry->second.push_back(web_.add(std::move(action)));
  }
  return entry->second;
}

const std::vector<ActionId>& Actions::of_boss(std::uint32_t index) {
  const auto [entry, fresh] = boss_actions_.try_emplace(index);
  if (!fresh) return entry->second;
  const Mechanism& mechanism = sector_states_.mechanisms()[index];
  Action action{
      .thing = labels_.of_boss(index), .verb = "kill", .assumes = mechanism.boss->assumes};
  for (const Mechanism& other : sector_states_.mechanisms()) {
    if (other.boss && other.boss->type == mechanism.boss->type)
      add_cases(other, action, entry->second);
  }
  if (mechanism.ends_level) {
    action.effect = {{web_.add(Variable{"the boss is dead"})}};
    entry->second.push_back(web_.add(std::move(action)));
  }
  return entry->second;
}

ActionId Actions::pickup_of(std::uint32_t target) {
  const auto [entry, fresh] = pickups_.try_emplace(ThingId(target));
  if (fresh)
    entry->second = web_.add(
        Action{.guard = sector_states_.on(graph_.placed_thing_of(graph_.targets[target])->skills),
               .effect = {{graph_.key_in(graph_.targets[target])}},
               .thing = ThingId(target),
               .verb = "take"});
  return entry->second;
}

ActionId Actions::shared(Action action) {
  const Assign& effect = action.effect.front();
  const auto [entry, fresh] =
      shared_.try_emplace({action.thing, action.guard, effect.var, effect.value});
  if (fresh) entry->second = web_.add(std::move(action));
  return entry->second;
}

void Actions::mention(LineId line, Leg& leg) {
  const Special& special = sector_states_.mechanism_of(line)->special;
  if (!of_line(line).empty() || (special.trigger == Trigger::door && special.locks.empty())) return;
  const auto [entry, fresh] = mentions_.try_emplace(line);
  if (fresh)
    entry->second =
        web_.add(Action{.thing = labels_.of_line(line), .verb = verb_for(special.trigger)});
  leg.forces.push_back(entry->second);
}

}  // namespace wend::doom
