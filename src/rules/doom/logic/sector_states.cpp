#include "rules/doom/logic/sector_states.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>

#include "base/ranges.hpp"
#include "base/text.hpp"
#include "rules/doom/logic/state_enumeration.hpp"

namespace wend::doom {
namespace {

// Whether a way that was open before the motion may be shut after it.
bool may_bar(const Motion& motion, const Span& first) {
  if (motion.plane == Plane::floor) return motion.cycle == Cycle::once;
  if (motion.cycle == Cycle::forever) return false;
  // A door opens to 4 below its neighbours.
  const Fixed end = motion.cycle == Cycle::once ? motion.target : motion.rest;
  return motion.guessed || (motion.cycle == Cycle::once && motion.direction < 0) ||
         end >> 16 < first.ceiling - 4;
}

}  // namespace

void SectorStates::read_sectors(const MapData& map_data) {
  const sectors::Map& plan = map_data.plan();
  const bool foreign = map_data.map().dialect != Dialect::doom;
  bool anything_may_move = map_data.map().scripted;
  std::vector<SectorId> unmodelled;
  for (std::uint32_t i = 0; i < plan.lines.size(); ++i) {
    if (!is_unknown(map_data, LineId(i))) continue;
    // Which argument of a foreign special is a tag is not known either.
    anything_may_move = anything_may_move || foreign;
    const std::int32_t tag = plan.lines[i].tag;
    if (tag != 0)
      unmodelled.insert(unmodelled.end(), map_data.tagged(tag).begin(), map_data.tagged(tag).end());
    if (tag == 0 && map_data.facing(LineId(i), 1))
      unmodelled.push_back(map_data.facing(LineId(i), 1));
  }
  for (const sectors::Sector& sector : plan.sectors) {
    Span span{static_cast<int>(std::floor(sector.floor)),
              static_cast<int>(std::floor(sector.ceiling))};
    Mobility mobility{.open = span.ceiling, .lowest = span.floor, .highest = span.floor};
    mobility.unmodelled = anything_may_move && sector.tag != 0;
    // Boom keeps flags of its own above the old numbers.
    const bool flagged = map_data.may_be_boom() || map_data.settings().compat != Compat::vanilla;
    const std::int32_t special = flagged ? sector.special & 31 : sector.special;
    if (special == door_shuts_by_timer || special == door_opens_by_timer) {
      mobility.on_timer = true;
      if (special == door_opens_by_timer) {
        const auto heights = [&](SectorId other) { return initial_heights(map_data, other); };
        mobility.open =
            std::max(span.ceiling, open_height(map_data, SectorId(first_.size()), heights) >> 16);
      }
      span.ceiling = span.floor;
    }
    first_.push_back(span);
    sectors_.push_back(mobility);
  }
  for (const SectorId sector : unmodelled) sectors_[sector.index()].unmodelled = true;
}

void SectorStates::apply_doubt_source(const MapData& map_data, DoubtId doubt) {
  const DoubtSource& doubt_source = doubt_sources_[doubt.index()];
  const auto touch = [&](Mobility& mobility, bool hinders) {
    if (!mobility.doubt || (hinders && !mobility.hindered)) mobility.doubt = doubt;
    mobility.hindered = mobility.hindered || hinders;
  };
  for (const Motion& motion : doubt_source.motions) {
    Mobility& mobility = sectors_[motion.sector.index()];
    touch(mobility, doubt_source.hinders && may_bar(motion, initial_span(motion.sector)));
    if (motion.plane == Plane::floor) {
      mobility.loose_floor = true;
      mobility.lowest = std::min({mobility.lowest, motion.target >> 16, motion.rest >> 16});
      mobility.highest = std::max({mobility.highest, motion.target >> 16, motion.rest >> 16});
      continue;
    }
    // Its neighbours may have moved by the time that it does.
    mobility.open = std::max(mobility.open, motion.target >> 16);
    for (const LineId line : map_data.lines_of(motion.sector)) {
      const SectorId other = map_data.beyond(line, motion.sector);
      if (other && motion.direction > 0)
        mobility.open = std::max(mobility.open, initial_span(other).ceiling - 4);
    }
  }
  if (doubt_source.lets_jump) jump_doubt_ = doubt;
  for (const SectorId sector : doubt_source.barred) touch(sectors_[sector.index()], true);
  for (const SectorId sector : doubt_source.pushed) sectors_[sector.index()].push = doubt;
  for (const LineId line : doubt_source.walls) line_doubts_[line.index()].wall = doubt;
  for (const LineId line : doubt_source.fatal) line_doubts_[line.index()].fatal = doubt;
  for (const LineId line : doubt_source.teleports) line_doubts_[line.index()].teleport = doubt;
  for (const LineId line : doubt_source.pass_through)
    line_doubts_[line.index()].pass_through = doubt;
}

void SectorStates::gather_mechanisms(const MapData& map_data) {
  const std::vector<sectors::Line>& lines = map_data.plan().lines;
  mechanism_of_.resize(lines.size());
  spent_.resize(lines.size());
  std::map<std::pair<std::int32_t, std::int64_t>, std::size_t> known;
  for (std::uint32_t i = 0; i < lines.size(); ++i) {
    if (lines[i].special == 0) continue;
    Special special = special_of(lines[i].special, map_data.settings().compat);
    if (special.trigger == Trigger::none || special.effect == Effect::nothing ||
        special.effect == Effect::unknown) {
      continue;
    }
    const std::int64_t target = special.trigger == Trigger::door
                                    ? std::int64_t{map_data.facing(LineId(i), 1).index()}
                                    : lines[i].tag;
    const auto [entry, fresh] = known.try_emplace({lines[i].special, target}, known.size());
    if (fresh) {
      const bool exit = special.effect == Effect::exit;
      mechanisms_.push_back({.special = std::move(special), .ends_level = exit});
    }
    mechanisms_[entry->second].lines.emplace_back(i);
    mechanism_of_[i] = Id<Mechanism>(entry->second);
  }
  for (Boss& boss : bosses_of(map_data)) {
    const bool ends_level = boss.ends_level;
    mechanisms_.push_back({.boss = std::move(boss), .ends_level = ends_level});
  }
  const auto brain =
      std::find_if(map_data.things().begin(), map_data.things().end(),
                   [](const PlacedThing& thing) { return thing.role == ThingRole::brain; });
  if (brain == map_data.things().end()) return;
  mechanisms_.push_back(
      {.boss = Boss{brain->type, "the brain is destroyed", true}, .ends_level = true});
}

void SectorStates::add_keys() {
  constexpr std::array colours = {"blue", "yellow", "red"};
  for (unsigned colour = 0; colour < colours.size(); ++colour) {
    const auto card = static_cast<Keys>(1U << colour);
    const auto skull = static_cast<Keys>(8U << colour);
    bool asked = false;
    bool apart = false;
    for (const Mechanism& mechanism : mechanisms_) {
      for (const Keys lock : mechanism.special.locks) {
        asked = asked || (lock & (card | skull)) != 0;
        apart = apart || ((lock & card) != 0) != ((lock & skull) != 0);
      }
    }
    const auto add = [&](int keys, std::string_view kind) {
      keys_.emplace_back(static_cast<Keys>(keys), VarId(variables_.size()));
      variables_.push_back({cat("the ", colours[colour], " ", kind)});
    };
    if (asked && !apart) add(card | skull, "key");
    if (apart) add(card, "card");
    if (apart) add(skull, "skull");
  }
}

void SectorStates::note_extremes(const MapData& map_data, Mechanism& mechanism) {
  for (const Case& c : mechanism.cases) {
    mechanism.harmless = mechanism.harmless && !c.changes;
    for (const PlaneMove& plane_move : c.plane_moves) {
      const Motion& motion = plane_move.motion;
      Mobility& mobility = sectors_[motion.sector.index()];
      for (const Fixed end :
           {motion.target, motion.cycle == Cycle::once ? motion.target : motion.rest}) {
        if (motion.plane == Plane::ceiling) {
          mobility.open = std::max(mobility.open, end >> 16);
        } else {
          mobility.lowest = std::min(mobility.lowest, end >> 16);
          mobility.highest = std::max(mobility.highest, end >> 16);
        }
      }
      if (motion.cycle == Cycle::and_back && motion.target >> 16 != plane_move.from) {
        (motion.plane == Plane::floor ? mobility.floor_away : mobility.ceiling_away) =
            motion.target >> 16;
      }
      if (!motion.crushes) continue;
      mobility.crushes = true;
      for (const PlacedThing& thing : map_data.things()) {
        if (thing.role == ThingRole::brain && thing.sector == motion.sector)
          mechanism.ends_level = true;
      }
    }
  }
}

SectorStates::SectorStates(const MapData& map_data, std::vector<DoubtSource> doubt_sources)
    : doubt_sources_(std::move(doubt_sources)),
      line_doubts_(map_data.plan().lines.size()),
      own_skill_(static_cast<std::uint8_t>(map_data.settings().skill - 1)) {
  read_sectors(map_data);
  for (std::size_t i = 0; i < doubt_sources_.size(); ++i) apply_doubt_source(map_data, DoubtId(i));
  gather_mechanisms(map_data);
  StateEnumerator enumerator(map_data, *this);
  for (const SectorGroup& group : groups_) {
    variables_.push_back(
        {cat("sector ", group.sectors.front().index()),
         static_cast<std::uint8_t>(std::max<std::size_t>(2, group.rest_heights.size()))});
  }
  add_keys();
  for (Mechanism& mechanism : mechanisms_) {
    note_extremes(map_data, mechanism);
    mechanism.timelines = timelines_of(mechanism.cases);
    if (mechanism.special.repeats || mechanism.ends_level || !enumerator.could_act_again(mechanism))
      continue;
    mechanism.can_be_wasted = true;
    for (const LineId line : mechanism.lines) watch(line);
  }
}

const Mechanism* SectorStates::mechanism_of(LineId line) const {
  const Id<Mechanism> id = mechanism_of_[line.index()];
  return id ? &mechanisms_[id.index()] : nullptr;
}

bool may_shut_a_way(const Mechanism& mechanism) {
  return ranges::any_of(mechanism.cases, [&](const Case& c) {
    return c.changes && ranges::any_of(c.plane_moves, [&](const PlaneMove& move) {
             return move.motion.plane == Plane::floor || move.motion.target >> 16 < move.from;
           });
  });
}

VarId SectorStates::watch(LineId line) {
  if (!spent(line)) {
    Mechanism& mechanism = mechanisms_[mechanism_of_[line.index()].index()];
    mechanism.harmless = false;
    spent_[line.index()] = VarId(variables_.size());
    variables_.push_back({cat("line ", line.index(), " used up"),
                          static_cast<std::uint8_t>(mechanism.used_up_if.empty() ? 2 : 3)});
  }
  return spent(line);
}

VarId SectorStates::holding(Keys key) const {
  for (const auto& [keys, var] : keys_) {
    if ((keys & key) != 0) return var;
  }
  return {};
}

std::vector<Guard> SectorStates::activation_guards(LineId line) const {
  std::vector<Guard> ways(1);
  if (mechanism_of(line)->can_be_wasted) ways[0].push_back(Test::is(spent(line), 0));
  for (const Keys lock : mechanism_of(line)->special.locks) {
    std::vector<Guard> unlocked;
    for (const auto& [keys, var] : keys_) {
      if ((keys & lock) == 0) continue;
      for (const Guard& way : ways) unlocked.push_back(*conjoin(way, std::array{Test::is(var, 1)}));
    }
    ways = std::move(unlocked);
  }
  return ways;
}

Guard SectorStates::tell_apart(Skills skills) {
  if (skills == every_skill) return {};
  told_apart_.insert(skills);
  if (!skill_) {
    skill_ = VarId(variables_.size());
    variables_.push_back({"the skill", 5, own_skill_});
  }
  return on(skills);
}

Guard SectorStates::on(Skills skills) const {
  return skills == every_skill ? Guard() : Guard{{skill_, skills}};
}

std::vector<Skills> SectorStates::other_skills() const {
  std::vector<Skills> groups;
  for (unsigned skill = 0; skill < 5; ++skill) {
    unsigned alike = every_skill;
    for (const unsigned skills : told_apart_)
      alike &= (skills >> skill & 1) != 0 ? skills : ~skills;
    if ((alike >> own_skill_ & 1) == 0 && !ranges::contains(groups, alike))
      groups.push_back(static_cast<Skills>(alike));
  }
  return groups;
}

}  // namespace wend::doom
