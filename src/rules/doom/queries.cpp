#include "rules/doom/queries.hpp"

#include <algorithm>
#include <deque>

#include "base/text.hpp"
#include "level/place_names.hpp"
#include "level/positions.hpp"
#include "rules/doom/draw.hpp"
#include "rules/doom/map/specials.hpp"
#include "text/fold.hpp"
#include "text/parse.hpp"
#include <wend/level/level.hpp>
#include <wend/sectors/tree.hpp>

namespace wend::doom {

MapQueries::MapQueries(const MapData& map_data, const sectors::Body& body,
                       const std::map<std::string, std::string>& names)
    : map_data_(map_data),
      body_(body),
      names_(names),
      world_(*sectors::World::of(map_data.plan())),
      crowd_(world_.blocks().grid()) {
  for (const PlacedThing& thing : map_data.things()) {
    if (thing.solid()) crowd_.put(sectors::BodyId(thing.index), {thing.at, 1.0 * thing.radius});
  }
}

std::vector<sectors::Travel> MapQueries::travel() const {
  std::vector<sectors::Travel> travel;
  for (const sectors::Heights& now : world_.heights())
    travel.push_back({now.floor, now.floor, now.ceiling});
  const auto heights = [&](SectorId sector) { return initial_heights(map_data_, sector); };
  std::vector<Motion> motions;
  const auto take_motions = [&] {
    for (const Motion& motion : motions) {
      sectors::Travel& range = travel[motion.sector.index()];
      for (const Fixed end :
           {motion.target, motion.cycle == Cycle::once ? motion.target : motion.rest}) {
        const double height = 1.0 * end / one;
        if (motion.plane == Plane::ceiling) {
          range.highest_ceiling = std::max(range.highest_ceiling, height);
        } else {
          range.lowest_floor = std::min(range.lowest_floor, height);
          range.highest_floor = std::max(range.highest_floor, height);
        }
      }
    }
    motions.clear();
  };
  for (std::size_t i = 0; i < map_data_.plan().lines.size(); ++i) {
    if (map_data_.plan().lines[i].special != 0)
      motions_of(map_data_, LineId(i), {heights}, motions);
    take_motions();
  }
  for (const Boss& boss : bosses_of(map_data_)) motions_of(map_data_, boss, {heights}, motions);
  take_motions();
  return travel;
}

std::vector<sectors::Warp> MapQueries::warps() const {
  std::vector<sectors::Warp> warps;
  for (std::size_t i = 0; i < map_data_.plan().lines.size(); ++i) {
    if (ink_of(map_data_, LineId(i)) != Ink::warp) continue;
    const Special special =
        special_of(map_data_.plan().lines[i].special, map_data_.settings().compat);
    if (special.effect != Effect::teleport || special.trigger != Trigger::walk) continue;
    if (const PlacedThing* landing = landing_of(map_data_, LineId(i)))
      warps.push_back({LineId(i), landing->at});
  }
  return warps;
}

bool MapQueries::fits(Vec2 at) const {
  sectors::Scratch scratch;
  const sectors::Fit fit = world_.fit(at, body_.radius, world_.heights(), scratch, {&crowd_});
  return world_.holds(at) && !fit.line && !fit.body && fit.ceiling - fit.floor >= body_.height &&
         fit.floor - world_.heights()[fit.sector.index()].floor <= body_.step;
}

// On it if it is there to be crossed, and else in front of it and within reach.
Vec2 MapQueries::by_line(LineId id) const {
  const Vec2 middle = map_data_.middle_of(id);
  const Vec2 along = (map_data_.ends_of(id).second - middle) * 2;
  if (along == Vec2{}) return middle;
  const Vec2 ahead = Vec2{along.y, -along.x} / length(along);
  for (int distance = 0; distance < 64; distance += distance == 0 ? 1 : 4) {
    for (const double shift : {0.0, -0.25, 0.25, -0.45, 0.45}) {
      const Vec2 at = middle + along * shift + ahead * distance;
      const Vec2 whole{std::round(at.x), std::round(at.y)};
      if (fits(whole)) return whole;
    }
  }
  return middle;
}

Result<Vec2> MapQueries::in_sector(SectorId sector) const {
  const std::vector<std::vector<Vec2>> floors = sectors::outlines(world_.map());
  std::optional<Vec2> best;
  std::pair<bool, double> merit;
  for (std::size_t i = 0; i < floors.size(); ++i) {
    const std::vector<Vec2>& floor = floors[i];
    if (world_.tree().subsectors[i].sector != sector || floor.empty()) continue;
    Vec2 sum;
    double area = 0;
    for (std::size_t k = 0; k < floor.size(); ++k) {
      sum = sum + floor[k];
      area += cross(floor[k], floor[(k + 1) % floor.size()]);
    }
    const Vec2 centre = sum / static_cast<double>(floor.size());
    if (const std::pair own{fits(centre), area}; !best || own > merit) {
      best = centre;
      merit = own;
    }
  }
  if (!best) return Error{cat("sector ", sector.index(), " has no floor")};
  return *best;
}

Result<Vec2> MapQueries::numbered(std::string_view kind, double number) const {
  const std::size_t count = kind == "thing"  ? map_data_.map().things.size()
                            : kind == "line" ? map_data_.plan().lines.size()
                                             : map_data_.plan().sectors.size();
  if (number < 0 || number >= static_cast<double>(count) || number != std::floor(number))
    return Error{
        cat("there is no ", kind, " ", number, ": the map has ", counted(count, kind), ", from 0")};
  const auto index = static_cast<std::size_t>(number);
  if (kind == "thing") return map_data_.map().things[index].at;
  return kind == "line" ? by_line(LineId(index)) : in_sector(SectorId(index));
}

Result<Vec2> MapQueries::exit() const {
  LineId found;
  for (std::size_t i = 0; i < map_data_.plan().lines.size(); ++i) {
    if (ink_of(map_data_, LineId(i)) == Ink::exit &&
        (!found || is_secret_exit(map_data_.plan().lines[found.index()].special)))
      found = LineId(i);
  }
  if (!found) return Error{"the map has no exit line"};
  return by_line(found);
}

Result<Vec2> MapQueries::find(std::string_view place) const {
  if (const std::optional<Vec3> at = parse_position(place)) return Vec2{at->x, at->y};
  std::string name = lower(trim(place));
  if (const auto known = names_.find(name); known != names_.end()) name = known->second;
  const std::vector<std::string_view> words = split(name, " ");
  if (words.size() == 2 && (words[0] == "thing" || words[0] == "line" || words[0] == "sector")) {
    if (const std::optional<double> number = parse_number(words[1]))
      return numbered(words[0], *number);
  }

  // A key's place is its number among the things.
  const std::span<const PlacedThing> things = map_data_.things();
  const auto the_start = static_cast<std::uint32_t>(things.size());
  const std::uint32_t the_exit = the_start + 1;
  std::vector<PlaceName> names = {{"start", the_start}, {"exit", the_exit}};
  std::deque<std::string> short_names;
  for (std::uint32_t i = 0; i < things.size(); ++i) {
    if (things[i].role != ThingRole::key) continue;
    const std::string_view colour = split(things[i].name, " ").front();
    names.push_back({things[i].name, i});
    names.push_back({colour, i});
    names.push_back({short_names.emplace_back(cat(colour, " key")), i});
  }
  // None of these matches, but a message may suggest one.
  std::uint32_t next = the_exit;
  for (const auto& [own, meaning] : names_) names.push_back({own, ++next});

  const Result<std::uint32_t> found = find_place(name, names, "X,Y, thing N, line N, sector N", {});
  if (!found) return found.error();
  if (*found < the_start) return things[*found].at;
  if (*found == the_exit) return exit();
  if (*found > the_exit) return Error{cat(in_quotes(name), " names no place")};
  if (map_data_.start() == nullptr) return Error{"the map has no start for player 1"};
  return map_data_.start()->at;
}

}  // namespace wend::doom
