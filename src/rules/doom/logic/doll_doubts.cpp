#include "rules/doom/logic/doll_doubts.hpp"

#include <algorithm>
#include <optional>
#include <set>

#include "base/ranges.hpp"
#include "geom/lines.hpp"

namespace wend::doom {
namespace {

/// Between centres, for a barrel's blast to move a doll.
constexpr double blast_range = 160;

/// The sectors that join `first` by the lines that `passes`, and by teleports if asked.
std::set<SectorId> spread_from(const MapData& map_data, SectorId first, bool teleports,
                               FunctionRef<bool(LineId, SectorId, SectorId)> passes) {
  std::set<SectorId> reached = {first};
  std::vector<SectorId> open = {first};
  while (!open.empty()) {
    const SectorId sector = open.back();
    open.pop_back();
    for (const LineId line : map_data.lines_of(sector)) {
      std::vector<SectorId> next;
      if (teleports) next = teleported_to(map_data, line);
      const SectorId other = map_data.beyond(line, sector);
      if (other && passes(line, sector, other)) next.push_back(other);
      std::copy_if(next.begin(), next.end(), std::back_inserter(open),
                   [&](SectorId each) { return reached.insert(each).second; });
    }
  }
  return reached;
}

double distance_to_line(const MapData& map_data, LineId line, Vec2 point) {
  const auto [from, to] = map_data.ends_of(line);
  return length(nearest_between(from, to, point) - point);
}

}  // namespace

bool may_be_carried(const MapData& map_data, const PlacedThing& doll,
                    const std::vector<bool>& carrying) {
  return carrying[doll.sector.index()] ||
         ranges::any_of(map_data.lines_of(doll.sector), [&](LineId line) {
           const SectorId other = map_data.beyond(line, doll.sector);
           return other && carrying[other.index()] &&
                  distance_to_line(map_data, line, doll.at) < 2.0 * doll.radius;
         });
}

bool may_be_blasted(const MapData& map_data, const PlacedThing& doll) {
  // A blast needs a line of sight, so it never comes through a solid wall.
  const std::set<SectorId> in_range =
      spread_from(map_data, doll.sector, false, [&](LineId line, SectorId, SectorId) {
        return distance_to_line(map_data, line, doll.at) < 1.5 * blast_range;
      });
  return ranges::any_of(map_data.things(), [&](const PlacedThing& thing) {
    return thing.role == ThingRole::barrel && square_gap(thing.at, doll.at) < blast_range &&
           in_range.contains(thing.sector);
  });
}

std::set<SectorId> route_of(const MapData& map_data, const PlacedThing& rider,
                            const std::vector<bool>& carrying) {
  return spread_from(map_data, rider.sector, true, [&](LineId line, SectorId from, SectorId to) {
    return (map_data.plan().lines[line.index()].flags & sectors::flag::blocks) == 0 &&
           (from == rider.sector || carrying[from.index()] || carrying[to.index()]);
  });
}

DoubtSource doubt_about_rider(const MapData& map_data, const PlacedThing& rider,
                              const std::set<SectorId>& route) {
  const bool is_doll = rider.role == ThingRole::doll;
  DoubtSource doubt_source{thing_for(map_data, rider),
                           "may be carried or blown over lines, in a way that wend cannot follow"};
  std::set<LineId> lines;
  for (const SectorId sector : route) {
    lines.insert(map_data.lines_of(sector).begin(), map_data.lines_of(sector).end());
    if (is_doll && map_data.plan().sectors[sector.index()].special == damage_and_exit)
      doubt_source.ends_level = true;
  }
  std::optional<MapData> later;
  for (const LineId line : lines) {
    const std::int32_t number = map_data.plan().lines[line.index()].special;
    const bool needs_later = map_data.may_be_boom() && needs_boom(number);
    if (needs_later && !later)
      later.emplace(map_data.map(), Settings{Compat::mbf21, map_data.settings().skill});
    const MapData& rules = needs_later && later ? *later : map_data;
    const Special special = special_of(number, rules.settings().compat);
    if (special.trigger == Trigger::walk && (is_doll || special.monsters))
      add_effects(rules, line, doubt_source);
  }
  for (std::uint32_t i = 0; is_doll && i < map_data.things().size(); ++i) {
    const PlacedThing& thing = map_data.things()[i];
    if ((thing.role == ThingRole::key || thing.role == ThingRole::item) &&
        route.contains(thing.sector))
      doubt_source.pickups.push_back(i);
  }
  return doubt_source;
}

std::optional<DoubtSource> doubt_about_death(const MapData& map_data, const PlacedThing& doll,
                                             const std::set<SectorId>& route) {
  // Nobody dies on a floor that ends the level.
  const auto is_mortal_in = [&](SectorId sector) {
    return route.contains(sector) &&
           map_data.plan().sectors[sector.index()].special != damage_and_exit;
  };
  DoubtSource doubt_source{thing_for(map_data, doll),
                           "may be crushed or teleported onto, which kills the player"};
  for (std::uint32_t i = 0; i < map_data.plan().lines.size(); ++i) {
    const LineId line(i);
    const std::int32_t number = map_data.plan().lines[i].special;
    if (number == 0) continue;
    DoubtSource effects;
    add_effects(map_data, line, effects);
    const bool crushes = ranges::any_of(effects.motions, [&](const Motion& motion) {
      return motion.crushes && is_mortal_in(motion.sector);
    });
    const PlacedThing* landing =
        special_of(number, map_data.settings().compat).effect == Effect::teleport
            ? landing_of(map_data, line)
            : nullptr;
    // A doll that loops comes back to its own start.
    const bool lands_on_it = landing != nullptr && is_mortal_in(doll.sector) &&
                             square_gap(landing->at, doll.at) < 2.0 * doll.radius &&
                             !route.contains(map_data.facing(line, 0));
    if (crushes || lands_on_it) doubt_source.fatal.push_back(line);
  }
  return doubt_source.fatal.empty() ? std::nullopt : std::optional(doubt_source);
}

}  // namespace wend::doom
