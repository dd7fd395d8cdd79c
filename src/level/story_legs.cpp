#include "level/story_legs.hpp"

#include <algorithm>

#include "base/ranges.hpp"
#include "base/sorted.hpp"

namespace wend {
namespace {

/// The most actions that stand side by side for one condition.
constexpr std::size_t most_actions = 12;

bool tests_any(const Condition& condition, const std::set<VarId>& variables) {
  bool found = false;
  condition.for_each_test([&](const Test& test) { found = found || variables.contains(test.var); });
  return found;
}

std::set<VarId> variables_of(std::span<const Assign> effect) {
  std::set<VarId> variables;
  for (const Assign& assign : effect) variables.insert(assign.var);
  return variables;
}

}  // namespace

StoryLegs::StoryLegs(const Entities& entities, const Logic& logic, Web& web)
    : entities_(entities),
      story_(entities.story()),
      logic_(logic),
      web_(web),
      goal_nodes_(story_.goals.size()) {
  for (std::size_t goal = 0; goal < story_.goals.size(); ++goal) {
    story_.goals[goal].holds.for_each_test(
        [&](const Test& test) { goals_by_variable_.emplace(test.var, goal); });
  }
}

NodeId StoryLegs::add_transit(Vec3 at) {
  return web_.add(Node{.at = at, .size = 0, .transit = true});
}

NodeId StoryLegs::gate_of(EntityId event) {
  NodeId& gate = gates_[event];
  if (!gate) gate = add_transit(entities_[event].thing.at);
  return gate;
}

Action StoryLegs::action_of(EntityId id) const {
  const Entity& entity = entities_[id];
  if (!entity.event) return logic_.use_of(id);
  return {.effect = entity.event->effect,
          .thing = thing_id(id),
          .assumes = entity.event->assumes,
          .text = entity.event->text,
          .is_vouched_for = true};
}

ActionId StoryLegs::forced_action_of(EntityId id) {
  ActionId& action = forced_[id];
  if (!action) action = web_.add(action_of(id));
  return action;
}

bool StoryLegs::bears_on_a_goal(std::span<const Assign> effect) const {
  return ranges::any_of(
      effect, [&](const Assign& assign) { return goals_by_variable_.contains(assign.var); });
}

void StoryLegs::test_goal(Cascade& cascade, std::size_t goal) {
  const Goal& given = story_.goals[goal];
  if (!given.reached) {
    if (!nodes_.goal) nodes_.goal = web_.add(Node{entities_[given.entity].thing.at, 0});
    goal_nodes_[goal] = {nodes_.goal};
    Cascade won = cascade.fork(given.holds);
    won.concern(thing_id(given.entity));
    won.end_at(nodes_.goal);
    return;
  }
  Cascade reached = cascade.fork(Condition::all_of({given.holds, {Test::is(given.reached, 0), 2}}));
  if (reached.is_over()) return;
  ActionId& action = forced_[given.entity];
  if (!action)
    action = web_.add(Action{{}, {}, {{given.reached}}, thing_id(given.entity), "reach"});
  reached.concern(thing_id(given.entity));
  reached.force(action);
  goal_nodes_[goal].push_back(reached.pause());
  cascade.join(std::move(reached));
}

void StoryLegs::begin(Cascade& cascade) {
  cascade.is_unsettled = true;
  const std::vector<std::uint8_t> initial = story_.initial_values();
  for (std::size_t goal = 0; goal < story_.goals.size(); ++goal) {
    if (story_.goals[goal].holds.holds(initial)) test_goal(cascade, goal);
  }
}

void StoryLegs::force(Cascade& cascade, std::span<const ActionId> actions) {
  std::vector<std::size_t> goals;
  for (const ActionId action : actions) {
    cascade.force(action);
    for (const Assign& assign : web_[action].effect) {
      for (auto [entry, end] = goals_by_variable_.equal_range(assign.var); entry != end; ++entry)
        goals.push_back(entry->second);
    }
  }
  sort_unique(goals);
  for (const std::size_t goal : goals) test_goal(cascade, goal);
}

void StoryLegs::pick_up(Cascade& cascade, EntityId key) {
  if (logic_.use_of(key).effect.empty()) return;
  Cascade taken = cascade.fork(entities_[key].needs);
  const ActionId action = forced_action_of(key);
  force(taken, {&action, 1});
  cascade.join(std::move(taken));
}

bool StoryLegs::fire(Cascade& cascade, EntityId event, Footing at) {
  const StoryEvent& given = *entities_[event].event;
  const ActionId action = forced_action_of(event);
  force(cascade, {&action, 1});
  if (given.moves) cascade.end_at(gate_of(event));
  if (given.opens && !cascade.is_over()) {
    NodeId& opening = openings_[{given.opens, at.node}];
    if (!opening) pending_.push_back({opening = add_transit(web_[at.node].at), at, given.opens});
    cascade.end_at(opening);
  }
  return cascade.is_over();
}

void StoryLegs::set_off(Cascade& cascade, EntityId event, Footing at) {
  if (cascade.is_over()) return;
  const StoryEvent& given = *entities_[event].event;
  const auto terms = given.needs.terms(most_actions);
  const bool counts = ranges::any_of(
      given.effect, [](const Assign& assign) { return assign.change != Change::set; });
  // An event that only sets things needs no branch, and comes to no harm by firing for two terms.
  if (terms && !given.moves && !given.opens && !bears_on_a_goal(given.effect) &&
      (!counts || terms->size() == 1)) {
    ActionId& first = forced_[event];
    for (std::size_t i = 0; i < terms->size(); ++i) {
      if (!first || first.index() + i == web_.actions().size()) {
        Action action = action_of(event);
        action.guard = (*terms)[i];
        const ActionId added = web_.add(std::move(action));
        if (!first) first = added;
      }
      cascade.force(ActionId(first.index() + i));
    }
    return;
  }
  cascade.concern(thing_id(event));
  Cascade fired = cascade.fork(given.needs);
  if (!fired.is_over() && !fire(fired, event, at)) cascade.join(std::move(fired));
}

std::vector<EntityId> StoryLegs::enabled_by(std::set<VarId> written, std::uint32_t map) const {
  const std::vector<EntityId>& all = story_.events_of(map).automatic;
  std::vector<bool> enabled(all.size());
  for (bool grew = !written.empty(); std::exchange(grew, false);) {
    for (std::size_t i = 0; i < all.size(); ++i) {
      const StoryEvent& event = *entities_[all[i]].event;
      if (enabled[i] || !tests_any(event.needs, written)) continue;
      enabled[i] = grew = true;
      written.merge(variables_of(event.effect));
    }
  }
  std::vector<EntityId> found;
  for (std::size_t i = 0; i < all.size(); ++i) {
    if (enabled[i]) found.push_back(all[i]);
  }
  return found;
}

void StoryLegs::rest(Cascade cascade, Footing at) {
  if (cascade.is_over()) return;
  std::vector<EntityId> automatic = cascade.is_unsettled
                                        ? story_.events_of(at.map).automatic
                                        : enabled_by(std::move(cascade.written), at.map);
  if (automatic.empty()) return cascade.end_at(at.node);
  NodeId& node = settling_[{at.node, automatic}];
  if (!node)
    pending_.push_back({node = add_transit(web_[at.node].at), at, {}, std::move(automatic)});
  cascade.end_at(node);
}

void StoryLegs::write_automatic(const Pending& pending) {
  Cascade cascade(web_, {.from = pending.node, .how = Move::forced});
  for (const EntityId event : pending.automatic) {
    cascade.concern(thing_id(event));
    Cascade fired = cascade.fork(entities_[event].event->needs);
    if (!fired.is_over() && !fire(fired, event, pending.at)) fired.end_at(pending.node);
  }
  cascade.end_at(pending.at.node);
}

void StoryLegs::write_dialogue(const Pending& pending) {
  const Dialogue& dialogue = story_.dialogues[pending.dialogue.index()];
  Cascade cascade(web_, {.from = pending.node, .how = Move::forced});
  cascade.is_unsettled = true;
  for (const EntityId event : dialogue.on_arrival) set_off(cascade, event, pending.at);
  if (dialogue.choices.empty()) return rest(std::move(cascade), pending.at);
  const NodeId choosing = nodes_.dialogues[{pending.dialogue, pending.at.node}] =
      web_.add(Node{web_[pending.node].at, 0});
  cascade.end_at(choosing);
  for (const EntityId event : dialogue.choices) {
    Cascade chosen(web_, {.from = choosing, .thing = thing_id(event), .how = Move::use});
    chosen.is_unsettled = true;
    chosen.require(entities_[event].event->needs);
    if (!chosen.is_over() && !fire(chosen, event, pending.at)) rest(std::move(chosen), pending.at);
  }
}

void StoryLegs::add_passage(const Leg& model, std::span<const EntityId> doors, Footing end) {
  for (const Logic::DoorPassage& passage : logic_.passages(doors)) {
    Cascade cascade(web_, passage.leg_like(model, doors));
    cascade.require(passage.allowed);
    if (!passage.sure) cascade.distrust({});
    force(cascade, passage.forces);
    rest(std::move(cascade), end);
  }
}

void StoryLegs::add_use(EntityId id, Footing at) {
  const Entity& entity = entities_[id];
  Action action = action_of(id);
  if (!entity.event && action.effect.empty()) return;
  const Condition& needs = entity.event ? entity.event->needs : entity.needs;
  const auto terms = needs.terms(most_actions);
  const bool leads_on = (entity.event && (entity.event->moves || entity.event->opens)) ||
                        bears_on_a_goal(action.effect) ||
                        !enabled_by(variables_of(action.effect), at.map).empty();
  if (terms && !leads_on) {
    action.at = at.node;
    for (const Condition::Term& term : *terms) {
      Action one = action;
      one.guard.insert(one.guard.end(), term.begin(), term.end());
      web_.add(std::move(one));
    }
    return;
  }
  Cascade cascade(web_, {.from = at.node, .thing = thing_id(id), .how = Move::use});
  cascade.require(Condition::all_of({needs, Condition::of(web_, action.guard)}));
  if (cascade.is_over()) return;
  if (!entity.event) {
    const ActionId forced = forced_action_of(id);
    force(cascade, {&forced, 1});
  } else if (fire(cascade, id, at)) {
    return;
  }
  rest(std::move(cascade), at);
}

void StoryLegs::add_uses_anywhere(Footing at) {
  for (const EntityId event : story_.events_of(at.map).used_anywhere) add_use(event, at);
}

NodeId StoryLegs::add_visit(EntityId item, NodeId from, DoubtId doubt) {
  Cascade cascade(web_, {.from = from, .thing = thing_id(item), .how = Move::use, .doubt = doubt});
  cascade.require(entities_[item].needs);
  const NodeId touched = cascade.pause();
  cascade.end_at(from);
  return touched;
}

NodeId StoryLegs::add_opening(Footing first) {
  if (story_.goals.empty() && story_.events_of(first.map).automatic.empty()) return first.node;
  const NodeId opening = add_transit(web_[first.node].at);
  Cascade cascade(web_, {.from = opening, .how = Move::forced});
  begin(cascade);
  rest(std::move(cascade), first);
  return opening;
}

StoryNodes StoryLegs::finish() {
  for (; !pending_.empty(); pending_.pop_front()) {
    const Pending& next = pending_.front();
    if (next.dialogue) {
      write_dialogue(next);
    } else {
      write_automatic(next);
    }
  }
  for (std::size_t goal = 0; goal < story_.goals.size(); ++goal) {
    const Goal& given = story_.goals[goal];
    Place place{given.reached ? PlaceKind::milestone : PlaceKind::goal, thing_id(given.entity),
                goal_nodes_[goal]};
    // A goal that nothing bears on still has a leg, whose guard tells what is missing.
    if (place.nodes.empty() && web_.start()) {
      place.nodes = {web_.add(Node{entities_[given.entity].thing.at, 0})};
      Cascade never(web_, {.from = web_.start(), .thing = place.thing, .how = Move::forced});
      never.require(given.holds);
      never.end_at(place.nodes.front());
    }
    web_.add(std::move(place));
  }
  for (const EntityId id : entities_.with(Role::event)) {
    // One whose condition cannot hold has its finding already.
    if (entities_[id].event->needs.may_hold()) web_.add(Place{PlaceKind::event, thing_id(id)});
  }
  return std::move(nodes_);
}

}  // namespace wend
