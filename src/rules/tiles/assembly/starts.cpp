#include "rules/tiles/assembly/starts.hpp"

#include <algorithm>
#include <cmath>

#include "base/text.hpp"
#include "level/positions.hpp"
#include "level/remedies.hpp"
#include "rules/tiles/assembly/assemble.hpp"
#include "rules/tiles/meaning/map_names.hpp"
#include "search/lists.hpp"
#include "text/fold.hpp"

namespace wend::tiles {
namespace {

int rank_of(const MapEntity& start) { return start.guessed_start ? start.guessed_start->rank : 0; }

bool may_be_a_start(const PlacedEntity& entity) {
  return entity.suspicion && entity.suspicion->looks.like(Looks::start);
}

class StartPlacer {
 public:
  StartPlacer(LevelData& level, const StartChoice& choice)
      : level_(level), about_(level.about), choice_(choice) {}

  Result<void> choose_starts(const std::string& asked) {
    // "start" is the level's own, unless something else bears that name.
    const bool given = !asked.empty() && (!same_word(asked, "start") || level_.find(asked));
    if (!given && choice_.place.empty()) {
      for (const EntityId a : marked_starts()) begin_at(a);
      if (!level_.starts.empty()) find_other_starts();
      return {};
    }
    const Result<std::vector<Cell>> cells = given ? level_.find(asked) : ruled_cells();
    if (!cells) return cells.error();
    begin_at(add_place(given ? asked : choice_.place, Role::start, *cells,
                       given ? map_holding(cells->front()) : choice_.map_index));
    return {};
  }

  Result<void> choose_goal(const std::string& asked) {
    if (asked.empty()) return {};
    const Result<std::vector<Cell>> cells = level_.find(asked);
    if (!cells) return cells.error();
    add_place(asked, Role::exit, *cells, map_holding(cells->front()));
    return {};
  }

 private:
  [[nodiscard]] std::uint32_t map_holding(Cell cell) const {
    std::uint32_t map_index = level_.home;
    for (std::uint32_t other = 0; other < level_.maps.size(); ++other) {
      if (!level_.is_in(map_index, cell) && level_.is_in(other, cell)) map_index = other;
    }
    return map_index;
  }

  // Where the rules name the map, the place is in that map, and in its own cells.
  Result<std::vector<Cell>> ruled_cells() {
    const std::uint32_t home = std::exchange(level_.home, choice_.map_index);
    Result<std::vector<Cell>> cells = level_.find(choice_.place);
    level_.home = home;
    if (!choice_.is_ruled) return cells;
    const SourceMap& source_map = level_.maps[choice_.map_index];
    const auto line = source_map.rules.lines.find(choice_.key);
    const Location where = line == source_map.rules.lines.end()
                               ? Location{source_map.map.file}
                               : Location{source_map.rules.file, line->second};
    if (const std::optional<Vec3> at = parse_position(choice_.place)) {
      const Area& area = source_map.map.area;
      const auto whole = [](double value) {
        return static_cast<int>(std::clamp(std::floor(value), -1e9, 1e9));
      };
      const Square square{whole(at->x), whole(at->y)};
      if (area.contains(square)) return std::vector{level_.cell(choice_.map_index, square)};
      return Error{cat("the start ", to_string(square), " is outside the map ", source_map.map.name,
                       ", whose own cells run from ", to_string(area.origin), " to ",
                       to_string(area.origin + Square{area.width - 1, area.height - 1})),
                   where};
    }
    if (cells && level_.is_in(choice_.map_index, cells->front())) return cells;
    std::vector<PlaceName> names = level_.entities.names({});
    for (const EntityId start : level_.entities.with(Role::start))
      names.push_back({"start", start.index(), Entities::role_rank});
    std::erase_if(names, [&](const PlaceName& name) {
      const PlacedEntity& entity = level_.entities[EntityId(name.place)];
      return entity.map_index != choice_.map_index || entity.cells.empty();
    });
    const Result<std::uint32_t> found =
        find_place(choice_.place, names, cat("[X, Y] in the map ", source_map.map.name), where);
    if (!found) return found.error();
    return level_.entities[EntityId(*found)].cells;
  }

  EntityId add_place(std::string_view place, Role role, const std::vector<Cell>& cells,
                     std::uint32_t map_index) {
    const Map& map = level_.maps[map_index].map;
    const Vec3 at = level_.board.position(cells.front());
    return level_.entities.add(
        {{chosen_end(role, place, at, 2, {map.file}, map.name)}, map_index, cells});
  }

  [[nodiscard]] std::vector<EntityId> marked_starts() {
    std::vector<EntityId> starts;
    bool elsewhere = false;
    for (const EntityId a : level_.entities.ids()) {
      const PlacedEntity& entity = level_.entities[a];
      if (!entity.is(Role::start)) continue;
      elsewhere = elsewhere || entity.map_index != choice_.map_index;
      if (entity.map_index != choice_.map_index) continue;
      if (!starts.empty() && rank_of(entity) < rank_of(level_.entities[starts[0]])) starts.clear();
      if (starts.empty() || rank_of(entity) == rank_of(level_.entities[starts[0]]))
        starts.push_back(a);
    }
    const std::string& map = level_.maps[choice_.map_index].map.name;
    if (starts.empty()) {
      ask_for_a_start(map);
      return {};
    }
    if (elsewhere && !choice_.is_ruled)
      note(about_.guesses,
           cat("play begins in ", map, ", the first of the maps that have a start"));
    const PlacedEntity& first = level_.entities[starts[0]];
    if (first.guessed_start) {
      note(about_.guesses, first.guessed_start->text);
      if (starts.size() > 1 && first.is_object) {
        about_.doubts.push_back(cat(starts.size(),
                                    " things look like the start; choose one with "
                                    "--start, or all with [[start]] in wend.toml"));
      }
    }
    return starts;
  }

  void ask_for_a_start(const std::string& map) {
    about_.doubts.emplace_back(
        "no start was found; mark one, give --start, or add [play] or [[start]] to wend.toml");
    const auto likely =
        std::find_if(level_.entities.begin(), level_.entities.end(), may_be_a_start);
    if (likely != level_.entities.end())
      about_.remedies.push_back(likely->suspicion->remedies.front());
    about_.remedies.push_back(
        {"with the cell in which play begins", cat("[starts]\n", toml_text(map), " = [X, Y]\n")});
  }

  // A patch of start tiles is that many starts; an object is one, however large.
  void begin_at(EntityId a) {
    const PlacedEntity& entity = level_.entities[a];
    const std::size_t before = level_.starts.size();
    for (const Cell cell : entity.cells) {
      const std::optional<Cell> position = level_.position_on({cell});
      if (position && (!entity.is_object || level_.starts.size() == before))
        level_.starts.push_back({*position, a});
    }
    if (level_.starts.size() == before) {
      about_.doubts.push_back(cat("the body does not fit at ", entity.thing.label,
                                  ": it is in a wall or outside the map"));
    }
  }

  // By map, whether warps or borders lead from it to the map in which play begins.
  [[nodiscard]] std::vector<bool> maps_before_the_first() const {
    const std::vector<MapOffset>& offsets = level_.offsets;
    std::vector<search::Lists::Entry> backwards;
    for (const PlacedEntity& entity : level_.entities) {
      if (entity.is(Role::warp) && entity.to_map_index)
        backwards.emplace_back(offsets[*entity.to_map_index].grid, offsets[entity.map_index].grid);
    }
    const search::Lists sources(level_.board.grids.size(), backwards);
    std::vector<bool> leads(sources.size());
    std::vector<std::uint32_t> open = {offsets[choice_.map_index].grid};
    while (!open.empty()) {
      const std::uint32_t grid = open.back();
      open.pop_back();
      if (!leads[grid]) open.insert(open.end(), sources[grid].begin(), sources[grid].end());
      leads[grid] = true;
    }
    std::vector<bool> by_map;
    by_map.reserve(offsets.size());
    for (const MapOffset& frame : offsets) by_map.push_back(leads[frame.grid]);
    return by_map;
  }

  // The first map by name need not be the first in play. Any map that leads to it might be.
  void find_other_starts() {
    const int rank = rank_of(level_.entities[level_.starts.front().entity]);
    const std::vector<bool> earlier = maps_before_the_first();
    for (const EntityId a : level_.entities.ids()) {
      const PlacedEntity& entity = level_.entities[a];
      const bool here = entity.map_index == choice_.map_index;
      const bool is_rival = entity.is(Role::start) && !here && rank_of(entity) == rank;
      if (!(is_rival || may_be_a_start(entity)) || !earlier[entity.map_index] ||
          (choice_.is_ruled && !here))
        continue;
      if (const std::optional<Cell> position = level_.position_on(entity.cells))
        level_.other_starts.push_back({*position, a});
    }
  }

  LevelData& level_;
  About& about_;
  const StartChoice& choice_;
};

}  // namespace

StartChoice start_choice_of(const std::vector<SourceMap>& maps) {
  StartChoice choice;
  std::optional<int> best;
  for (std::uint32_t s = 0; s < maps.size(); ++s) {
    for (const MapEntity& entity : maps[s].entities) {
      if (!entity.is(Role::start) || (best && rank_of(entity) >= *best)) continue;
      best = rank_of(entity);
      choice.map_index = s;
    }
  }
  const Rules& rules = maps[choice.map_index].rules;
  const std::optional<std::uint32_t> ruled = map_called(maps, rules.start_map);
  if (ruled || rules.start_map.empty())
    choice = {ruled.value_or(choice.map_index), ruled.has_value(), rules.start_at, "play.start"};
  if ((best && !ruled) || !choice.place.empty()) return choice;
  for (std::uint32_t s = 0; s < maps.size(); ++s) {
    const auto is_start = [](const MapEntity& entity) { return entity.is(Role::start); };
    if (ruled &&
        (s != *ruled || std::any_of(maps[s].entities.begin(), maps[s].entities.end(), is_start)))
      continue;
    for (const auto& [map, place] : maps[s].rules.starts) {
      if (is_called(maps[s].map, map)) return {s, true, place, cat("starts.", map)};
    }
  }
  return choice;
}

Result<void> place_start_and_goal(LevelData& level, const StartChoice& choice,
                                  const LevelOptions& options) {
  StartPlacer placer(level, choice);
  if (Result<void> done = placer.choose_starts(options.start); !done) return done;
  return placer.choose_goal(options.goal);
}

}  // namespace wend::tiles
