#include "rules/doom/nav/rider_scripts.hpp"

#include <algorithm>
#include <set>

#include "base/ranges.hpp"
#include "geom/lines.hpp"
#include "rules/doom/logic/doll_doubts.hpp"

namespace wend::doom {
namespace {

constexpr std::size_t most_traced_monsters = 64;
/// Of riders that are neither dolls nor keys. The rest are in doubt.
constexpr std::size_t most_traced_things = 256;
/// How far a rider that a thing has stopped may be from touching it, at the last point of its
/// trail.
constexpr int trail_slack = 32;

/// What a script reads and changes, for telling whether two could race each other.
struct Reach {
  std::set<VarId> gates;
  std::set<std::uint32_t> releases;
  std::set<VarId> moved;
  bool runs_at_once = false;
};

Reach reach_of(const RiderScript& script, const SectorStates& states) {
  Reach reach{.runs_at_once = !script.steps.empty() && !script.steps.front().is_gate()};
  for (const ScriptStep& step : script.steps) {
    for (const SectorId sector : step.sectors) reach.gates.insert(states[sector].group);
    for (const Release& release : step.releases) reach.releases.insert(release.mechanism);
    if (!step.line) continue;
    for (const Case& c : states.mechanism_of(step.line)->cases) {
      if (c.changes) reach.moved.insert(c.group);
    }
  }
  return reach;
}

template <class Set>
bool have_any_in_common(const Set& a, const Set& b) {
  return ranges::any_of(a, [&](const auto& each) { return b.contains(each); });
}

/// Whether both may be under way at once and move the same sectors, so that timing decides.
bool may_race(const Reach& a, const Reach& b) {
  const bool overlap_in_time =
      (a.runs_at_once && b.runs_at_once) || have_any_in_common(a.gates, b.gates) ||
      have_any_in_common(a.releases, b.releases) || have_any_in_common(a.moved, b.gates) ||
      have_any_in_common(b.moved, a.gates);
  return overlap_in_time && ranges::any_of(a.moved, [&](VarId group) {
           return b.moved.contains(group) && !a.gates.contains(group) && !b.gates.contains(group);
         });
}

class ScriptFinder {
 public:
  ScriptFinder(const std::shared_ptr<const MapData>& map_data,
               std::vector<DoubtSource>& doubt_sources, std::vector<bool> carrying)
      : map_data_(*map_data),
        start_(map_data),
        doubt_sources_(doubt_sources),
        carrying_(std::move(carrying)) {}

  RiderScripts all() && {
    choose_riders();
    doubt_deaths();
    // A doubt about one rider may spoil the script of another, and renumbers the groups.
    for (;;) {
      const std::size_t known = doubt_sources_.size();
      const SectorStates states(map_data_, doubt_sources_);
      trace_all(states);
      if (doubt_sources_.size() == known) add_leftovers(states);
      if (doubt_sources_.size() > known) continue;
      std::erase_if(found_.scripts, [](const RiderScript& script) { return script.steps.empty(); });
      trace_monsters(states);
      return std::move(found_);
    }
  }

 private:
  [[nodiscard]] const PlacedThing& thing_at(std::uint32_t index) const {
    return map_data_.things()[index];
  }

  void choose_riders() {
    DoubtSource items{.kind = Doubt::Kind::beyond};
    std::size_t others = 0;
    for (std::uint32_t i = 0; i < map_data_.things().size(); ++i) {
      const PlacedThing& thing = thing_at(i);
      const bool rides = ranges::contains(start_.blockmap().riders(), i);
      const bool is_doll = thing.role == ThingRole::doll;
      const bool may_stray =
          is_doll &&
          (may_be_blasted(map_data_, thing) ||
           (!rides && map_data_.may_be_boom() && may_be_carried(map_data_, thing, carrying_)));
      const bool is_spare = !is_doll && thing.role != ThingRole::key;
      others += rides && is_spare ? 1 : 0;
      if (may_stray || (rides && is_spare && others > most_traced_things)) {
        give_up_on(i);
      } else if (rides) {
        riders_.push_back(i);
      }
      if (rides && thing.role == ThingRole::item) items.pickups.push_back(i);
    }
    if (items.pickups.empty()) return;
    items.thing = thing_for(map_data_, thing_at(items.pickups.front()));
    items.text = "lies on a conveyor, which may bring it to the player";
    doubt_sources_.push_back(std::move(items));
  }

  void doubt_deaths() {
    std::vector<std::pair<const PlacedThing*, std::set<SectorId>>> routes;
    std::set<SectorId> ridden;
    for (const PlacedThing& thing : map_data_.things()) {
      if (thing.role != ThingRole::doll) continue;
      const bool moves = may_be_carried(map_data_, thing, carrying_);
      routes.emplace_back(&thing,
                          moves ? route_of(map_data_, thing, carrying_) : std::set{thing.sector});
      if (moves) ridden.insert(routes.back().second.begin(), routes.back().second.end());
    }
    for (const auto& [doll, route] : routes) {
      std::optional<DoubtSource> death = doubt_about_death(map_data_, *doll, route);
      if (!death) continue;
      death->kills_unaided = ranges::any_of(
          death->fatal, [&](LineId line) { return ridden.contains(map_data_.facing(line, 0)); });
      doubt_sources_.push_back(std::move(*death));
    }
  }

  void give_up_on(std::uint32_t index) {
    const PlacedThing& thing = thing_at(index);
    // Things that begin in one sector have one route.
    if (thing.role == ThingRole::doll || doubted_sectors_.insert(thing.sector).second) {
      DoubtSource doubt_source =
          doubt_about_rider(map_data_, thing, route_of(map_data_, thing, carrying_));
      if (thing.role == ThingRole::doll || !doubt_source.motions.empty())
        doubt_sources_.push_back(std::move(doubt_source));
    }
    if (thing.role != ThingRole::key) return;
    doubt_sources_.push_back({.thing = thing_for(map_data_, thing),
                              .text = "is carried off by a conveyor, and wend does not follow it",
                              .pickups = {index},
                              .moves_pickups = true});
  }

  [[nodiscard]] std::vector<bool> unruly_sectors(const SectorStates& states) const {
    std::vector<bool> unruly(map_data_.plan().sectors.size());
    for (std::size_t s = 0; s < unruly.size(); ++s)
      unruly[s] = states[SectorId(s)].unmodelled || states[SectorId(s)].on_timer;
    for (const DoubtSource& doubt_source : doubt_sources_) {
      for (const Motion& motion : doubt_source.motions)
        unruly[motion.sector.index()] = unruly[motion.sector.index()] || !doubt_source.is_scripted;
    }
    return unruly;
  }

  [[nodiscard]] bool comes_near(const RiderScript& script, Vec2 at, int radius) const {
    const double room = thing_at(script.thing).radius + radius - 0.5;
    return ranges::any_of(script.trail, [&](Vec2 point) { return square_gap(point, at) < room; });
  }

  [[nodiscard]] bool depends_on_skill(const RiderScript& script) const {
    const auto is_missing_key = [&](std::uint32_t i) {
      return thing_at(i).key != 0 && thing_at(i).skills != every_skill;
    };
    const PlacedThing& rider = thing_at(script.thing);
    if ((!script.steps.empty() && rider.skills != every_skill) ||
        ranges::any_of(script.pickups, is_missing_key))
      return true;
    std::optional<std::set<SectorId>> route;
    const auto changes_its_way = [&](const PlacedThing& other) {
      if (other.skills == every_skill || other.index == rider.index) return false;
      if (other.role != ThingRole::landing) {
        return (other.solid() || other.role == ThingRole::monster) &&
               comes_near(script, other.at, other.radius + (other.solid() ? trail_slack : 0));
      }
      if (!route) route = route_of(map_data_, rider, carrying_);
      return ranges::any_of(*route, [&](SectorId sector) {
        return ranges::any_of(map_data_.lines_of(sector), [&](LineId line) {
          const sectors::Line& drawn = map_data_.plan().lines[line.index()];
          return drawn.special != 0 &&
                 drawn.tag == map_data_.plan().sectors[other.sector.index()].tag;
        });
      });
    };
    return ranges::any_of(map_data_.things(), changes_its_way) ||
           ranges::any_of(map_data_.absent(), changes_its_way);
  }

  /// The trace had no monsters in it, and no other rider.
  [[nodiscard]] bool is_crowded(const RiderScript& script) const {
    if (!thing_at(script.thing).solid()) return false;
    for (std::uint32_t i = 0; i < map_data_.things().size(); ++i) {
      const PlacedThing& other = thing_at(i);
      const bool is_in_the_way = other.role == ThingRole::monster ||
                                 (other.solid() && ranges::contains(start_.blockmap().riders(), i));
      if (i != script.thing && is_in_the_way && comes_near(script, other.at, other.radius))
        return true;
    }
    return ranges::any_of(found_.scripts, [&](const RiderScript& other) {
      const PlacedThing& thing = thing_at(other.thing);
      return other.thing != script.thing && thing.solid() &&
             ranges::any_of(other.trail,
                            [&](Vec2 point) { return comes_near(script, point, thing.radius); });
    });
  }

  void trace_all(const SectorStates& states) {
    const std::vector<bool> unruly = unruly_sectors(states);
    std::set<std::uint32_t> failed;
    std::vector<Reach> reaches;
    found_.scripts.clear();
    for (const std::uint32_t thing : riders_) {
      std::optional<RiderScript> script = trace_rider(start_, states, unruly, thing);
      if (!script || (thing_at(thing).role == ThingRole::key && script->trail.size() > 1) ||
          depends_on_skill(*script)) {
        failed.insert(thing);
      } else if (thing_at(thing).role == ThingRole::doll || !script->steps.empty()) {
        reaches.push_back(reach_of(*script, states));
        found_.scripts.push_back(std::move(*script));
      }
    }
    for (std::size_t a = 0; a < found_.scripts.size(); ++a) {
      if (is_crowded(found_.scripts[a])) failed.insert(found_.scripts[a].thing);
      for (std::size_t b = 0; b < a; ++b) {
        if (may_race(reaches[a], reaches[b]))
          failed.insert({found_.scripts[a].thing, found_.scripts[b].thing});
      }
    }
    for (const std::uint32_t thing : failed) give_up_on(thing);
    std::erase_if(riders_, [&](std::uint32_t thing) { return failed.contains(thing); });
    std::erase_if(found_.scripts,
                  [&](const RiderScript& script) { return failed.contains(script.thing); });
  }

  /// A door or lift that a rider opens for a while changes no variable, so it is only possible.
  void add_leftovers(const SectorStates& states) {
    for (const RiderScript& script : found_.scripts) {
      if (!has_leftovers_.insert(script.thing).second) continue;
      for (const bool is_scripted : {true, false}) {
        DoubtSource doubt_source{
            .thing = thing_for(map_data_, thing_at(script.thing)),
            .text = "opens a door or a lift for a while, and wend does not time the run to it",
            .kind = Doubt::Kind::beyond,
            .hinders = false,
            .is_scripted = is_scripted};
        if (is_scripted) doubt_source.pickups = script.pickups;
        for (const ScriptStep& step : script.steps) {
          if (step.line && ranges::contains(script.repeated, step.line) != is_scripted)
            add_timed_motions(*states.mechanism_of(step.line), doubt_source.motions);
        }
        if (!doubt_source.motions.empty() || !doubt_source.pickups.empty())
          doubt_sources_.push_back(std::move(doubt_source));
      }
    }
  }

  static void add_timed_motions(const Mechanism& mechanism, std::vector<Motion>& motions) {
    for (const Case& c : mechanism.cases) {
      for (const PlaneMove& move : c.plane_moves) {
        if (move.motion.cycle == Cycle::and_back) motions.push_back(move.motion);
      }
    }
  }

  void trace_monsters(const SectorStates& states) {
    const auto has_a_line = [](const DoubtSource& each) { return static_cast<bool>(each.line); };
    if (ranges::none_of(doubt_sources_, has_a_line)) return;
    const std::vector<bool> unruly = unruly_sectors(states);
    std::size_t traced = 0;
    for (std::uint32_t i = 0; i < map_data_.things().size(); ++i) {
      const PlacedThing& thing = thing_at(i);
      if (thing.role != ThingRole::monster || flies(thing) || thing.skills != every_skill ||
          !carrying_[thing.sector.index()] || ++traced > most_traced_monsters)
        continue;
      if (std::optional<RiderScript> script = trace_rider(start_, states, unruly, i))
        found_.of_monsters.push_back(std::move(*script));
    }
  }

  const MapData& map_data_;
  const Game start_;
  std::vector<DoubtSource>& doubt_sources_;
  std::vector<bool> carrying_;
  /// Those that no trace has failed for.
  std::vector<std::uint32_t> riders_;
  std::set<std::uint32_t> has_leftovers_;
  std::set<SectorId> doubted_sectors_;
  RiderScripts found_;
};

}  // namespace

RiderScripts find_rider_scripts(const std::shared_ptr<const MapData>& map_data,
                                std::vector<DoubtSource>& doubt_sources) {
  std::vector<bool> carrying = carrying_sectors(*map_data);
  if (!ranges::contains(carrying, true) &&
      !ranges::contains(map_data->things(), ThingRole::doll, &PlacedThing::role))
    return {};
  return ScriptFinder(map_data, doubt_sources, std::move(carrying)).all();
}

}  // namespace wend::doom
