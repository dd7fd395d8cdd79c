#include "rules/tiles/assembly/story_cells.hpp"

#include <algorithm>
#include <set>

#include "base/ranges.hpp"

namespace wend::tiles {
namespace {

std::vector<Cell> cells_of_map(const LevelData& level, std::uint32_t map_index) {
  std::vector<Cell> cells;
  for_each_cell(level.maps[map_index].map.area,
                [&](Square square) { cells.push_back(level.cell(map_index, square)); });
  return cells;
}

bool is_entered(const Entity& entity) {
  return entity.event && entity.event->on == Trigger::enter && !entity.event->is_placeless;
}

/// Tells whether a second step among some events can do what the first did not.
class Repetition {
 public:
  explicit Repetition(const LevelData& level) : entities_(level.entities) {}

  [[nodiscard]] bool matters(const CellRules& rules) const {
    std::set<VarId> touched;
    for (const EntityId id : rules.events) {
      const StoryEvent& event = *entities_[id].event;
      const bool counts = ranges::any_of(
          event.effect, [](const Assign& assign) { return assign.change != Change::set; });
      if (entities_[id].heading || writes_any(id, touched) ||
          ((counts || event.opens) && !disables_itself(event)))
        return true;
      event.needs.for_each_test([&](const Test& test) { touched.insert(test.var); });
      for (const Assign& assign : event.effect) touched.insert(assign.var);
    }
    const Story::MapEvents& others = entities_.story().events_of(rules.map);
    const auto disturbs = [&](EntityId id) { return writes_any(id, touched); };
    const auto opens = [&](EntityId id) -> bool { return bool{entities_[id].event->opens}; };
    return ranges::any_of(others.automatic, disturbs) ||
           ranges::any_of(others.used_anywhere, disturbs) || ranges::any_of(rules.events, opens);
  }

 private:
  [[nodiscard]] bool writes_any(EntityId id, const std::set<VarId>& variables) const {
    const StoryEvent& event = *entities_[id].event;
    return (event.opens && !variables.empty()) ||
           ranges::any_of(event.effect,
                          [&](const Assign& assign) { return variables.contains(assign.var); });
  }

  const EntityList<PlacedEntity>& entities_;
};

void set_apart_by_rules(LevelData& level) {
  CellRuleTable& table = level.cell_rules;
  const Repetition repetition(level);
  std::map<std::uint32_t, bool> is_apart;
  for (Cell cell = 0; cell < level.board.kinds.size(); ++cell) {
    const CellRules& rules = table.at(cell);
    if (rules.covers.empty() && rules.events.empty() && !rules.ice) continue;
    const auto [entry, fresh] = is_apart.try_emplace(table.number_at(cell));
    if (fresh) {
      const bool may_shut = !rules.events.empty() ||
                            !level.entities.story().events_of(rules.map).used_anywhere.empty();
      entry->second = rules.ice || (!rules.covers.empty() && may_shut) ||
                      (!rules.events.empty() && repetition.matters(rules));
    }
    if (entry->second) table.set_apart(cell);
    if (rules.covers.empty() || level.movement->body() == 1) continue;
    for (const Cell position : level.movement->positions_over(level.board, cell))
      table.set_apart(position);
  }
}

// Where the story may move on, or the body land, the next step may be refused or set something off.
void set_apart_by_deeds(LevelData& level) {
  std::set<Cell> in_exits;
  for (const PlacedEntity& entity : level.entities) {
    if (!entity.is(Role::exit) || !entity.is_guarded()) continue;
    for (const Cell cell : level.positions_at(entity, false)) in_exits.insert(cell);
  }
  const auto note = [&](Cell cell) {
    const CellRules& rules = level.cell_rules.at(cell);
    if (!rules.covers.empty() || !rules.events.empty() || in_exits.contains(cell))
      level.cell_rules.set_apart(cell);
  };
  for (const Start& start : level.starts) note(start.cell);
  for (const PlacedEntity& entity : level.entities) {
    std::for_each(entity.arrivals.begin(), entity.arrivals.end(), note);
    if (entity.is(Role::key) || entity.is(Role::control) || entity.has_lock() ||
        (entity.event && entity.event->on == Trigger::use)) {
      for (const Cell cell : level.positions_at(entity, entity.from_next)) note(cell);
    }
  }
}

}  // namespace

void lay_covers(LevelData& level) {
  const auto needs_rules = [](const PlacedEntity& entity) {
    return entity.cover_order > 0 || entity.is(Role::event) || entity.is(Role::ice) ||
           entity.is(Role::block);
  };
  if (ranges::none_of(level.entities, needs_rules)) return;
  CellRuleTable& table = level.cell_rules;
  table.cover(level.board.kinds.size());
  for (std::uint32_t map = 0; map < level.maps.size(); ++map)
    table.change(cells_of_map(level, map), [map](CellRules& rules) { rules.map = map; });

  std::vector<std::pair<std::uint32_t, EntityId>> covers;
  for (const EntityId id : level.entities.ids()) {
    if (level.entities[id].cover_order > 0) covers.emplace_back(level.entities[id].cover_order, id);
  }
  std::sort(covers.begin(), covers.end());
  for (const auto& [order, id] : covers) {
    std::vector<Cell> walls = level.entities[id].cells;
    std::erase_if(walls, [&](Cell cell) { return level.board.is_floor(cell); });
    table.change(walls, [](CellRules& rules) { rules.is_wall_beneath = true; });
    table.change(level.entities[id].cells,
                 [cover = id](CellRules& rules) { rules.covers.push_back(cover); });
    for (const Cell cell : level.entities[id].cells) level.board.kinds[cell] = CellKind::doorway;
  }
}

void lay_events_and_ice(LevelData& level) {
  CellRuleTable& table = level.cell_rules;
  if (table.empty()) return;
  for (const EntityId id : level.entities.ids()) {
    const PlacedEntity& entity = level.entities[id];
    if (entity.is(Role::ice))
      table.change(level.positions_at(entity, false), [id](CellRules& rules) { rules.ice = id; });
    if (!is_entered(entity)) continue;
    table.change(entity.written_event->place.is_whole_map() ? cells_of_map(level, entity.map_index)
                                                            : level.positions_at(entity, false),
                 [id](CellRules& rules) { rules.events.push_back(id); });
  }
  set_apart_by_rules(level);
  set_apart_by_deeds(level);
  for (const BlockRoom& room : level.blocks.rooms) {
    for (const Cell cell : room.cells) table.set_apart(cell);
  }
}

}  // namespace wend::tiles
