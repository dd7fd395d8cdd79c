#include "rules/doom/logic/doubt_sources.hpp"

#include <algorithm>
#include <map>
#include <optional>
#include <set>
#include <utility>

#include "base/ranges.hpp"
#include "base/text.hpp"
#include "rules/doom/map/hexen_specials.hpp"
#include "rules/doom/map/special_table.hpp"

namespace wend::doom {
namespace {

constexpr std::string_view choose_rules = "; give --compat, or add a COMPLVL lump";

constexpr std::int32_t friction = 223;
/// The lengths of line at which a conveyor and a wind push half as hard as a player runs.
constexpr double strong_conveyor = 256;
constexpr double strong_wind = 96;
/// The first of the numbers that ID24 adds. Some of them need no tag.
constexpr std::int32_t first_of_id24 = 2048;

bool has_boom_effects(const MapData& map_data) {
  return map_data.settings().compat != Compat::vanilla || map_data.may_be_boom();
}

/// The latest rules that may apply.
Compat latest_rules(const MapData& map_data) {
  return map_data.may_be_mbf21() ? Compat::mbf21 : map_data.settings().compat;
}

bool is_wind(std::int32_t number) { return number >= 224 && number <= 226; }

// The speed of the others comes from a sector's movement, and so has no bound.
bool is_strong(const MapData& map_data, LineId line) {
  const std::int32_t number = map_data.plan().lines[line.index()].special;
  const auto [from, to] = map_data.ends_of(line);
  if (number == 252 || number == 253) return length(to - from) >= strong_conveyor;
  return is_wind(number) ? length(to - from) >= strong_wind : number != friction;
}

template <class Source>
void add_motions(const MapData& map_data, const Source& source, std::vector<Motion>& motions) {
  const auto heights = [&](SectorId sector) { return initial_heights(map_data, sector); };
  motions_of(map_data, source, {heights}, motions);
}

class DoubtFinder {
 public:
  explicit DoubtFinder(const MapData& map_data)
      : map_data_(map_data), lines_(map_data.plan().lines) {}

  std::vector<DoubtSource> all() && {
    add_lines();
    add_sectors();
    add_textures();
    add_stops();
    if (map_data_.map().dialect != Dialect::doom) add_later_engine();
    add_boss_actions();
    add_patched_pickups();
    return std::move(found_);
  }

 private:
  const MapData& boom() {
    if (map_data_.settings().compat != Compat::vanilla) return map_data_;
    if (!boom_) boom_.emplace(map_data_.map(), Settings{Compat::mbf21, map_data_.settings().skill});
    return *boom_;
  }

  [[nodiscard]] Thing thing_at(std::string_view noun, const std::string& subject, Vec2 at) const {
    return {subject, cat(noun, " (", subject, ")"), map_data_.map().source, {at.x, at.y, 0}};
  }

  DoubtSource& add(LineId line, std::string_view noun, std::string text) {
    return found_.emplace_back(DoubtSource{
        thing_at(noun, cat("line ", line.index()), map_data_.middle_of(line)), std::move(text)});
  }

  /// Lines with one special and one target are one doubt source. True for the first of them.
  bool is_first_of_its_kind(LineId id, const Special& special) {
    const sectors::Line& line = lines_[id.index()];
    const std::int64_t target =
        special.trigger == Trigger::door ? std::int64_t{map_data_.facing(id, 1).index()} : line.tag;
    return kinds_.try_emplace({line.special, target}, found_.size()).second;
  }

  void add_lines() {
    for (std::uint32_t i = 0; i < lines_.size(); ++i) {
      const LineId id(i);
      const sectors::Line& line = lines_[i];
      const Special special = special_of(line.special, Compat::mbf21);
      if (map_data_.may_be_boom() && needs_boom(line.special)) add_boom_line(id, special);
      if (has_boom_effects(map_data_) && special.pushes && line.tag != 0) add_pusher(id);
      if (map_data_.may_be_mbf21() && line.back && blocks_players_in_mbf21(line)) {
        add(id, "a flag of MBF21", cat("stops players under MBF21 alone", choose_rules)).walls = {
            id};
      }
      if (map_data_.may_be_boom() && line.special != 0 && (line.flags & passes_use) != 0) {
        add(id, "a flag of Boom", cat("lets use pass through under Boom alone", choose_rules))
            .pass_through = {id};
      }
    }
  }

  void add_boom_line(LineId id, const Special& special) {
    const sectors::Line& line = lines_[id.index()];
    if (is_first_of_its_kind(id, special)) {
      add_effects(boom(), id,
                  add(id, cat("Boom's special ", line.special),
                      cat("does nothing in vanilla Doom", choose_rules)));
    }
    if (!special.teleports() || teleported_to(map_data_, id).empty()) return;
    DoubtSource& doubt_source = found_[kinds_.at({line.special, line.tag})];
    doubt_source.teleports.push_back(id);
    if (special.trigger == Trigger::walk) doubt_source.walls.push_back(id);
  }

  void add_pusher(LineId id) {
    const sectors::Line& line = lines_[id.index()];
    const bool strong = is_strong(map_data_, id);
    if (!pushers_.emplace(line.tag, strong).second) return;
    DoubtSource& doubt_source =
        add(id,
            line.special == friction ? "Boom's friction"
            : is_wind(line.special)  ? "Boom's wind"
                                     : "Boom's conveyor",
            "changes how the player moves, in a way that wend does not model");
    doubt_source.pushed.assign(map_data_.tagged(line.tag).begin(),
                               map_data_.tagged(line.tag).end());
    if (strong) doubt_source.barred = doubt_source.pushed;
    if (!strong) doubt_source.kind = Doubt::Kind::beyond;
  }

  void add_sectors() {
    for (std::uint32_t s = 0; s < map_data_.plan().sectors.size(); ++s) {
      const std::int32_t special = map_data_.plan().sectors[s].special;
      const std::span<const LineId> lines = map_data_.lines_of(SectorId(s));
      const bool may_kill = map_data_.may_be_mbf21() && (special & kills_at_once) != 0;
      if ((!may_kill && special != unknown_sector_special) || lines.empty()) continue;
      found_.push_back({.thing = thing_at(may_kill ? "a special of MBF21" : "a special",
                                          cat("sector ", s), map_data_.middle_of(lines[0])),
                        .text = may_kill ? cat("kills at once under MBF21 alone", choose_rules)
                                         : "is not modelled, and may bar the way",
                        .barred = {SectorId(s)},
                        .ends_level = may_kill && ends_level(special, Compat::mbf21)});
    }
  }

  void add_later_engine() {
    const MapThing* start = map_data_.start();
    found_.push_back({.thing = {"jumping", "a jump or a crouch", map_data_.map().source,
                                start != nullptr ? Vec3{start->at.x, start->at.y, 0} : Vec3()},
                      .text = "the engine may allow, and wend does not model",
                      .lets_jump = true});
    const std::vector<MapThing>& things = map_data_.map().things;
    const auto strange =
        ranges::find_if(things, [](const MapThing& thing) { return is_custom(thing.type); });
    if (strange == things.end()) return;
    found_.push_back({.thing = thing_at(cat("a thing of type ", strange->type),
                                        cat("thing ", strange - things.begin()), strange->at),
                      .text = "is not one of Doom's, and so may be any key",
                      .kind = Doubt::Kind::beyond,
                      .keys = 63});
  }

  // A line that can start the mover again makes up for one that stops it.
  void add_stops() {
    std::map<std::pair<std::int32_t, Effect>, bool> restarts;
    for (const sectors::Line& line : lines_) {
      const SpecialEntry entry = special_entry_of(line.special, map_data_.settings().compat);
      if (entry.action.cycle == Cycle::forever)
        restarts[{line.tag, entry.action.effect}] |= entry.repeats;
    }
    for (std::uint32_t i = 0; i < lines_.size(); ++i) {
      const Effect effect =
          special_entry_of(lines_[i].special, map_data_.settings().compat).action.effect;
      if (effect != Effect::stop_lift && effect != Effect::stop_crusher) continue;
      const std::int32_t tag = lines_[i].tag;
      const auto mover =
          restarts.find({tag, effect == Effect::stop_lift ? Effect::lift : Effect::crusher});
      if (mover == restarts.end() || mover->second) continue;
      restarts.erase(mover);
      add(LineId(i), "a trigger", "may stop a crusher or a lift for good, at any height")
          .barred.assign(map_data_.tagged(tag).begin(), map_data_.tagged(tag).end());
    }
  }

  void add_textures() {
    std::vector<Motion> motions;
    std::set<SectorId> told;
    const auto take_guesses = [&] {
      for (const Motion& motion : std::exchange(motions, {})) {
        if (!motion.guessed || !told.insert(motion.sector).second) continue;
        found_.push_back(
            {.thing = thing_at(motion.plane == Plane::floor ? "a floor" : "a ceiling",
                               cat("sector ", motion.sector.index()),
                               map_data_.middle_of(map_data_.lines_of(motion.sector).front())),
             .text = "moves by the height of a texture that this file does not define; give --iwad",
             .motions = {motion}});
      }
    };
    for (std::uint32_t i = 0; i < lines_.size(); ++i) {
      if (special_entry_of(lines_[i].special, map_data_.settings().compat).action.target_height !=
              TargetHeight::texture ||
          !is_first_of_its_kind(LineId(i),
                                special_of(lines_[i].special, map_data_.settings().compat)))
        continue;
      add_motions(map_data_, LineId(i), motions);
      take_guesses();
    }
    for (const Boss& boss : bosses_of(map_data_)) add_motions(map_data_, boss, motions);
    take_guesses();
  }

  void add_boss_actions() {
    for (const BossAction& action : map_data_.map().boss_actions) {
      if (is_modelled(action, map_data_.settings().compat)) continue;
      DoubtSource doubt_source{
          {action.lump, cat("a boss action in ", action.lump), map_data_.map().source},
          action.special ? cat("sets off special ", *action.special, " with tag ", action.tag,
                               " when monsters die, and wend does not follow that")
                         : "may move any tagged sector or end the level"};
      const Effect effect =
          action.special ? special_of(*action.special, Compat::boom).effect : Effect::unknown;
      doubt_source.ends_level = effect == Effect::exit || effect == Effect::unknown;
      if (effect == Effect::unknown) {
        move_every_tagged_sector(doubt_source);
      } else {
        add_motions(boom(), Boss{.special = action.special.value_or(0), .tag = action.tag},
                    doubt_source.motions);
      }
      found_.push_back(std::move(doubt_source));
    }
  }

  void move_every_tagged_sector(DoubtSource& doubt_source) const {
    doubt_source.hinders = false;
    for (std::uint32_t s = 0; s < map_data_.plan().sectors.size(); ++s) {
      const Fixed floor = initial_heights(map_data_, SectorId(s)).floor;
      if (map_data_.plan().sectors[s].tag != 0)
        doubt_source.motions.push_back({.sector = SectorId(s), .target = floor, .rest = floor});
    }
  }

  // What a pickup gives goes by its sprite, and wend does not read frames.
  void add_patched_pickups() {
    std::set<std::int32_t> types;
    for (const ThingPatch& patch : map_data_.map().thing_patches) {
      if (patch.new_sprite) types.insert(patch.type);
    }
    for (const PlacedThing& thing : map_data_.things()) {
      if (thing.role != ThingRole::item ||
          types.erase(map_data_.map().things[thing.index].type) == 0)
        continue;
      found_.push_back({.thing = thing_for(map_data_, thing),
                        .text = "has another sprite from DEHACKED, and so may be any key",
                        .kind = Doubt::Kind::beyond,
                        .keys = 63});
    }
  }

  const MapData& map_data_;
  const std::vector<sectors::Line>& lines_;
  /// The same map under Boom's rules. Few maps need it.
  std::optional<MapData> boom_;
  std::vector<DoubtSource> found_;
  /// By special and target, an index into `found_`.
  std::map<std::pair<std::int32_t, std::int64_t>, std::size_t> kinds_;
  /// The tag and the strength of each that was met.
  std::set<std::pair<std::int32_t, bool>> pushers_;
};

}  // namespace

std::vector<DoubtSource> doubt_sources_of(const MapData& map_data) {
  return DoubtFinder(map_data).all();
}

bool is_unknown(const MapData& map_data, LineId line) {
  const sectors::Line& drawn = map_data.plan().lines[line.index()];
  if (special_of(drawn.special, Compat::mbf21).effect != Effect::unknown) return false;
  if (is_translated(drawn.special) || drawn.special >= first_of_id24)
    return has_boom_effects(map_data);
  // A number with nothing to act on is a leftover, and so is any that the stated engine lacks.
  return drawn.tag != 0 && !map_data.has_stated_rules();
}

bool may_end(const MapData& map_data) {
  const sectors::Map& plan = map_data.plan();
  const Compat compat = latest_rules(map_data);
  for (std::uint32_t i = 0; i < plan.lines.size(); ++i) {
    if (is_unknown(map_data, LineId(i)) ||
        special_of(plan.lines[i].special, compat).effect == Effect::exit)
      return true;
  }
  const auto ends = [&](const sectors::Sector& sector) {
    return ends_level(sector.special, compat) || sector.special == unknown_sector_special;
  };
  const auto may_exit = [](const BossAction& action) {
    const Effect effect = special_of(action.special.value_or(-1), Compat::boom).effect;
    return effect == Effect::exit || effect == Effect::unknown;
  };
  return map_data.map().scripted || ranges::any_of(plan.sectors, ends) ||
         ranges::any_of(map_data.map().boss_actions, may_exit) ||
         ranges::any_of(bosses_of(map_data), &Boss::ends_level) ||
         ranges::contains(map_data.things(), ThingRole::brain, &PlacedThing::role);
}

void add_effects(const MapData& map_data, LineId line, DoubtSource& doubt_source) {
  const std::int32_t number = map_data.plan().lines[line.index()].special;
  if (special_of(number, map_data.settings().compat).effect == Effect::exit)
    doubt_source.exits.push_back(line);
  const std::size_t first = doubt_source.motions.size();
  add_motions(map_data, line, doubt_source.motions);
  for (const Motion& motion : std::span(doubt_source.motions).subspan(first)) {
    const auto is_crushed = [&](const PlacedThing& thing) {
      return thing.role == ThingRole::brain && thing.sector == motion.sector;
    };
    if (motion.crushes && ranges::any_of(map_data.things(), is_crushed))
      doubt_source.ends_level = true;
  }
}

std::vector<bool> carrying_sectors(const MapData& map_data) {
  std::vector<bool> carrying(map_data.plan().sectors.size());
  if (!has_boom_effects(map_data)) return carrying;
  std::set<std::int32_t> tags = {0};
  for (const sectors::Line& line : map_data.plan().lines) {
    if (line.special == friction || !special_entry_of(line.special, Compat::boom).action.pushes ||
        !tags.insert(line.tag).second)
      continue;
    for (const SectorId sector : map_data.tagged(line.tag)) carrying[sector.index()] = true;
  }
  return carrying;
}

std::vector<SectorId> teleported_to(const MapData& map_data, LineId line) {
  const std::int32_t number = map_data.plan().lines[line.index()].special;
  const Special for_things = special_for_things(number, Compat::boom);
  const Effect effect =
      (for_things.teleports() ? for_things : special_of(number, Compat::boom)).effect;
  if (effect == Effect::teleport) {
    if (const PlacedThing* landing = landing_of(map_data, line)) return {landing->sector};
  } else if (effect == Effect::line_teleport) {
    if (const LineId destination = destination_line_of(map_data, line))
      return {map_data.facing(destination, 0), map_data.facing(destination, 1)};
  }
  return {};
}

Thing thing_for(const MapData& map_data, const PlacedThing& thing) {
  const std::string subject = cat("thing ", thing.index);
  return {subject,
          cat(thing.name, " (", subject, ")"),
          map_data.map().source,
          {thing.at.x, thing.at.y, 0}};
}

}  // namespace wend::doom
