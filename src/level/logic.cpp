#include "level/logic.hpp"

#include <algorithm>

#include "base/ranges.hpp"
#include "base/text.hpp"
#include "text/fold.hpp"

namespace wend {

std::set<std::string> wanted_keys(const Entities& entities) {
  std::set<std::string> names;
  for (const EntityId id : entities.ids()) {
    const Entity& entity = entities[id];
    if ((entity.has_lock() || entity.is(Role::ability)) && !entity.key.empty())
      names.insert(lower(entity.key));
  }
  for (const auto& entry : entities.story().keys) names.insert(entry.first);
  return names;
}

Logic::Logic(const Entities& entities, Web& web, std::span<const Flag> flags)
    : entities_(entities),
      web_(web),
      flags_(flags.size()),
      doors_(entities.size()),
      uses_(entities.size()) {
  // Each flag is the variable with its own number.
  WEND_REQUIRE(web.variables().empty() && (flags.empty() || entities.story().variables.empty()));
  for (const Variable& variable : entities.story().variables) web.add(variable);
  for (const Flag& flag : flags) web.add(Variable{flag.name});
  add_keys(web);
  for (const EntityId id : entities.ids()) {
    if (entities[id].has_lock()) add_door(id, web);
  }
  for (const EntityId id : entities.ids()) {
    if (entities[id].is_switch()) add_switch(id, web);
  }
}

void Logic::add_keys(Web& web) {
  std::map<std::string, std::vector<EntityId>> by_name;
  for (const EntityId id : entities_.with(Role::key))
    by_name[lower(entities_[id].key)].push_back(id);
  for (const std::string& name : wanted_keys(entities_)) {
    const std::vector<EntityId>& named = by_name[name];
    const auto spent = static_cast<std::size_t>(std::count_if(
        named.begin(), named.end(), [&](EntityId id) { return entities_[id].spent; }));
    KeyVariables& keys = keys_[name];
    keys.uncounted = spent >= 64;
    if (const auto told = entities_.story().keys.find(name); told != entities_.story().keys.end()) {
      keys = {told->second.kept, told->second.count, false, told->second.is_cleared};
    } else {
      if (spent < named.size() || named.empty()) keys.kept = web.add(Variable{cat("key ", name)});
      if (spent > 0 && !keys.uncounted)
        keys.count = web.add(Variable{cat("keys ", name), static_cast<std::uint8_t>(spent + 1)});
    }
    for (const EntityId id : named) {
      Action& take = uses_[id.index()] = {.thing = thing_id(id), .verb = "take"};
      const bool is_counted = entities_[id].spent && keys.count;
      if (is_counted || keys.is_cleared) {
        const VarId taken = web.add(Variable{cat(entities_[id].thing.label, " taken")});
        used_.emplace_back(id, taken);
        take.guard = {Test::is(taken, 0)};
        take.effect = {{taken}};
      }
      if (is_counted) take.effect.push_back({keys.count, 1, Change::add});
      if (!entities_[id].spent) take.effect.push_back({keys.kept});
    }
  }
}

// A door that only a kept key opens needs no variable: whoever has opened it still has the key.
void Logic::add_door(EntityId id, Web& web) {
  const Entity& given = entities_[id];
  DoorVariables& door = doors_[id.index()];
  if (!given.key.empty()) door.keys = &keys_.at(lower(given.key));
  const bool spends = door.keys != nullptr && door.keys->count;
  const bool latches = door.keys != nullptr && door.keys->is_cleared;
  if (given.switched || spends || latches)
    door.open = web.add(Variable{given.thing.label, 2, static_cast<std::uint8_t>(given.open)});
  if (door.open) changing_doors_.push_back(id);
  if (latches) door.latch = web.add(Action{{}, {}, {{door.open}}, thing_id(id), "open"});
  if (!spends) return;
  const VarId count = door.keys->count;
  door.unlock = web.add(
      Action{.guard = {Test::at_least(count, 1)},
             .effect = {{door.open},
                        {count, static_cast<std::uint8_t>(web[count].values - 1), Change::add}},
             .thing = thing_id(id),
             .verb = "open"});
}

void Logic::add_switch(EntityId id, Web& web) {
  const Entity& control = entities_[id];
  Action& use = uses_[id.index()];
  use.thing = thing_id(id);
  bool can_be_undone = false;
  for (const EntityId target : std::set(control.aimed_at.begin(), control.aimed_at.end())) {
    const VarId open = doors_[target.index()].open;
    if (!open) continue;
    can_be_undone = can_be_undone || entities_[target].closable;
    use.effect.push_back({open, static_cast<std::uint8_t>(control.operation != Operation::close),
                          control.operation == Operation::toggle ? Change::add : Change::set});
  }
  // Opening what can never shut again is the same once or twice.
  if (control.once && can_be_undone) {
    const VarId used = web.add(Variable{cat(control.thing.label, " used")});
    used_.emplace_back(id, used);
    use.guard.push_back(Test::is(used, 0));
    use.effect.push_back({used});
  }
}

Condition Logic::holding(const std::string& key) const {
  const auto keys = keys_.find(lower(key));
  std::vector<Condition> ways;
  for (const VarId var : keys == keys_.end() ? std::vector<VarId>()
                                             : std::vector{keys->second.kept, keys->second.count}) {
    if (var) ways.emplace_back(Test::at_least(var, 1), web_[var].values);
  }
  return Condition::any_of(std::move(ways));
}

Action Logic::raising(FlagId flag, const Cause& cause) {
  Action action{.effect = {{VarId(flag.index())}},
                .thing = cause.thing,
                .verb = cause.verb,
                .assumes = cause.assumes};
  if (cause.after) action.guard.push_back(is_raised(cause.after));
  return action;
}

void Logic::describe(const LogicState& played, State& state) const {
  for (std::size_t v = 0; v < played.values_.size(); ++v) state.set(VarId(v), played.values_[v]);
  for (std::size_t flag = 0; flag < flags_; ++flag)
    state.set(VarId(flag), played.is_raised(FlagId(flag)) ? 1 : 0);
  for (const auto& [name, held] : played.keys_) {
    const auto keys = keys_.find(name);
    if (keys == keys_.end()) continue;
    if (keys->second.kept) state.set(keys->second.kept, held.kept ? 1 : 0);
    if (keys->second.count) state.set(keys->second.count, static_cast<std::uint8_t>(held.to_spend));
  }
  for (const EntityId door : changing_doors_)
    state.set(doors_[door.index()].open, played.marks_[door.index()].unlocked ? 1 : 0);
  for (const auto& [id, used] : used_) state.set(used, played.marks_[id.index()].used ? 1 : 0);
}

Leg Logic::DoorPassage::leg_like(Leg model, std::span<const EntityId> doors) const {
  if (spent_on && ranges::contains(doors, model.thing, thing_id)) model.thing = thing_id(spent_on);
  return model;
}

std::vector<Logic::DoorPassage> Logic::passages(std::span<const EntityId> doors) const {
  constexpr std::size_t most = 256;
  std::vector<DoorPassage> ways(1);
  for (const EntityId id : doors) {
    const Entity& given = entities_[id];
    for (DoorPassage& way : ways) way.allowed = Condition::all_of({way.allowed, given.needs});
    if (!given.has_lock()) continue;
    const DoorVariables& door = doors_[id.index()];
    std::vector<DoorPassage> longer;
    for (const DoorPassage& way : ways) {
      const auto extend = [&](const std::vector<Test>& guard, ActionId forced = {}) {
        longer.push_back(way);
        longer.back().allowed = Condition::all_of({way.allowed, Condition::of(web_, guard)});
        if (forced) longer.back().forces.push_back(forced);
      };
      if (door.open) extend({Test::is(door.open, 1)});
      if (given.opened_by) extend({is_raised(given.opened_by)});
      if (given.may_open_by) longer.push_back({way.allowed, way.forces, false, given.may_open_by});
      if (door.keys == nullptr) continue;
      if (door.keys->kept) extend({Test::is(door.keys->kept, 1)}, door.latch);
      if (door.keys->uncounted) longer.push_back({way.allowed, way.forces, false, way.opened_by});
      if (!door.unlock) continue;
      const auto spent_already = std::count_if(doors.begin(), doors.end(), [&](EntityId other) {
        const DoorVariables& earlier = doors_[other.index()];
        return earlier.keys == door.keys &&
               std::count(way.forces.begin(), way.forces.end(), earlier.unlock) > 0;
      });
      std::vector<Test> spending = {
          Test::is(door.open, 0),
          Test::at_least(door.keys->count, static_cast<unsigned>(spent_already) + 1)};
      if (door.keys->kept) spending.push_back(Test::is(door.keys->kept, 0));
      if (given.opened_by) spending.push_back(Test::is(VarId(given.opened_by.index()), 0));
      extend(spending, door.unlock);
      longer.back().spent_on = id;
    }
    if (longer.size() > most) return {{.sure = false}};
    ways = std::move(longer);
  }
  return ways;
}

}  // namespace wend
