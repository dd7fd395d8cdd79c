#include "rules/tiles/arrivals.hpp"

#include "base/ranges.hpp"

namespace wend::tiles {

std::span<const NodeId> Arrivals::passing(std::uint32_t zone) const {
  const auto found = passing_.find(zone);
  return found == passing_.end() ? std::span<const NodeId>() : found->second;
}

Footing Arrivals::footing_at(Cell cell) const {
  return {derivation_.standing[derivation_.zones.of[cell]], level_.cell_rules.at(cell).map};
}

std::vector<EntityId> Arrivals::doors_among(std::span<const EntityId> entities) const {
  std::vector<EntityId> doors;
  for (const EntityId id : entities) {
    if (level_.entities[id].ever_locked()) doors.push_back(id);
  }
  return doors;
}

Arrivals::Entry Arrivals::entry_by(Cell from, std::span<const Cell> passed, Cell to,
                                   Compass direction) const {
  Entry entry{to, fresh_triggers(level_.entities, derivation_.triggers, from, passed, to)};
  entry.enters_map = level_.cell_rules.at(from).map != level_.cell_rules.at(to).map;
  entry.fires_warp =
      ranges::any_of(entry.fresh, [&](EntityId id) { return level_.entities[id].is(Role::warp); });
  entry.heading = direction;
  return entry;
}

void Arrivals::go_through(Cascade cascade, const Logic::DoorPassage& passage, const Entry& entry) {
  story_.force(cascade, passage.forces);
  enter(std::move(cascade), entry);
}

void Arrivals::cross(const Leg& model, const Zones::Crossing& crossing) {
  const Entry entry = entry_by(crossing.from, crossing.passed, crossing.to, crossing.direction);
  BlockLegs& blocks = derivation_.blocks;
  const Condition open = level_.is_shut(crossing.to).negated();
  // A leg that no run takes lets a finding name the wall.
  if (open.is_never() && !derivation_.web.variables().empty()) {
    Leg barred = model;
    barred.to = footing_at(crossing.to).node;
    barred.guard = {Test::never()};
    derivation_.web.add(std::move(barred));
  }
  const Condition taken = blocks.is_taken(crossing.to);
  const std::optional<Cell> beyond =
      taken.is_never() ? std::nullopt : pushed_to(level_, crossing.to, crossing.direction);
  const std::vector<EntityId> doors = doors_among(entry.fresh);
  for (const Logic::DoorPassage& passage : derivation_.logic.passages(doors)) {
    Cascade cascade(derivation_.web, passage.leg_like(model, doors));
    if (!passage.sure)
      cascade.distrust(passage.opened_by ? doubted_.doubt_of(passage.opened_by) : DoubtId());
    if (beyond && blocks.is_in_a_room(*beyond)) {
      const ActionId push = blocks.push(crossing.to, *beyond, crossing.direction);
      Cascade pushing = cascade;
      pushing.concern(derivation_.web[push].thing);
      pushing.require(
          Condition::all_of({passage.allowed, open, taken, blocks.is_room_for_one(*beyond)}));
      pushing.force(push);
      go_through(std::move(pushing), passage, entry);
    }
    cascade.concern(blocks.thing_of(crossing.to));
    cascade.require(Condition::all_of({passage.allowed, open, taken.negated()}));
    go_through(std::move(cascade), passage, entry);
  }
}

void Arrivals::land(Cascade cascade, EntityId sender) {
  const PlacedEntity& given = level_.entities[sender];
  const Cell cell = given.arrivals.front();
  const std::span<const EntityId> there = triggers_at(derivation_.triggers, cell);
  const Entry entry{cell,
                    {there.begin(), there.end()},
                    level_.enters_a_map_by(given),
                    level_.is_chained(given, there)};
  cascade.is_unsettled = true;
  if (const DoubtId doubt = doubted_.doubt_at(derivation_.zones.of[cell])) cascade.distrust(doubt);
  const std::vector<EntityId> doors = level_.locks_met_by(given, there);
  for (const Logic::DoorPassage& passage : derivation_.logic.passages(doors)) {
    Cascade through = cascade;
    if (!passage.sure)
      through.distrust(passage.opened_by ? doubted_.doubt_of(passage.opened_by) : DoubtId());
    through.require(passage.allowed);
    go_through(std::move(through), passage, entry);
  }
  if (doors.empty()) return;
  cascade.distrust(doubted_.doubt_of_landing_in(sender, doors.front()));
  enter(std::move(cascade), entry);
}

void Arrivals::begin(Cascade cascade, Cell cell) {
  const std::span<const EntityId> there = triggers_at(derivation_.triggers, cell);
  story_.begin(cascade);
  enter(std::move(cascade), {cell, {there.begin(), there.end()}});
}

void Arrivals::enter(Cascade cascade, const Entry& entry) {
  if (cascade.is_over()) return;
  const CellRules& rules = level_.cell_rules.at(entry.cell);
  const Footing footing = footing_at(entry.cell);
  if (entry.enters_map) {
    cascade.is_unsettled = true;
    story_.force(cascade, derivation_.blocks.resets_of(rules.map));
  }
  // What is touched on the way counts, though the body may not stop here.
  const auto is_touched = [&](EntityId id) { return level_.entities[id].is_touched(); };
  const auto may_end_play = [&](EntityId id) {
    return level_.entities[id].is(Role::exit) || level_.entities[id].is(Role::key);
  };
  const std::span<const EntityId> there = triggers_at(derivation_.triggers, entry.cell);
  const bool may_go_on = !rules.events.empty() || rules.ice || entry.fires_warp ||
                         ranges::any_of(there, may_end_play) ||
                         !level_.entities.story().events_of(rules.map).automatic.empty();
  if (may_go_on && !level_.is_plain() && (entry.enters_map || ranges::any_of(there, is_touched)))
    passing_[derivation_.zones.of[entry.cell]].push_back(cascade.pause());
  for (const EntityId id : entry.fresh) {
    const PlacedEntity& entity = level_.entities[id];
    if (entity.is(Role::key) && !entity.from_next) story_.pick_up(cascade, id);
  }
  for (const EntityId event : rules.events) {
    const std::optional<Compass> heading = level_.entities[event].heading;
    if (!heading || heading == entry.heading) story_.set_off(cascade, event, footing);
  }
  meet_exits(cascade, entry.cell);
  if (entry.fires_warp) meet_warps(cascade, entry.cell);
  if (cascade.is_over()) return;
  if (!rules.ice || !entry.heading) return story_.rest(std::move(cascade), footing);
  const Slide slide(entry.cell, *entry.heading);
  NodeId& node = slides_[slide];
  if (!node) {
    node = derivation_.web.add(
        Node{.at = level_.board.position(entry.cell), .size = 0, .transit = true});
    unwritten_.push_back(slide);
  }
  cascade.end_at(node);
}

void Arrivals::meet_exits(Cascade& cascade, Cell cell) {
  for (const EntityId id : triggers_at(derivation_.triggers, cell)) {
    const PlacedEntity& exit = level_.entities[id];
    if (!exit.is(Role::exit)) continue;
    if (!exit.is_guarded()) return cascade.end_at(NodeId(derivation_.zones.of[cell]));
    cascade.concern(thing_id(id));
    cascade.fork(exit.needs).end_at(derivation_.gates.at(id));
  }
}

void Arrivals::meet_warps(Cascade& cascade, Cell cell) {
  for (const EntityId id : triggers_at(derivation_.triggers, cell)) {
    const PlacedEntity& warp = level_.entities[id];
    if (!warp.is(Role::warp) || warp.is(Role::exit)) continue;
    if (!warp.is_guarded()) return cascade.end_at(NodeId(derivation_.zones.of[cell]));
    cascade.concern(thing_id(id));
    cascade.fork(warp.needs).end_at(derivation_.gates.at(id));
  }
}

void Arrivals::write_slide(Slide slide, NodeId node) {
  const auto [cell, direction] = slide;
  Cascade stopping(derivation_.web, {.from = node, .how = Move::forced});
  stopping.is_unsettled = true;
  const std::optional<Cell> next = level_.move_from(cell, direction);
  if (!next) return story_.rest(std::move(stopping), footing_at(cell));
  const Entry entry = entry_by(cell, {}, *next, direction);
  const Condition open =
      Condition::any_of({level_.is_shut(*next), derivation_.blocks.is_taken(*next)}).negated();
  const std::vector<EntityId> doors = doors_among(entry.fresh);
  const std::vector<Logic::DoorPassage> passages = derivation_.logic.passages(doors);
  if (!doors.empty()) stopping.concern(thing_id(doors.front()));
  // If it is not known whether the body goes on, it is not known that it stops either.
  const DoubtId doubt =
      doubted_.doubt_of_step(derivation_.zones.of[cell], derivation_.zones.of[*next]);
  if (doubt || ranges::any_of(passages, [](const auto& passage) { return !passage.sure; })) {
    for (const Logic::DoorPassage& passage : passages) {
      Cascade going = stopping;
      going.distrust(doubt);
      going.require(Condition::all_of({passage.allowed, open}));
      go_through(std::move(going), passage, entry);
    }
    stopping.distrust({});
  } else {
    for (const Logic::DoorPassage& passage : passages)
      go_through(stopping.fork(Condition::all_of({passage.allowed, open})), passage, entry);
  }
  story_.rest(std::move(stopping), footing_at(cell));
}

void Arrivals::finish() {
  for (; !unwritten_.empty(); unwritten_.pop_front())
    write_slide(unwritten_.front(), slides_.at(unwritten_.front()));
}

}  // namespace wend::tiles
