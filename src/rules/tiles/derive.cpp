#include <algorithm>
#include <set>
#include <unordered_map>

#include "rules/tiles/chart.hpp"

namespace wend::tiles {
namespace {

using Actors = std::vector<std::uint32_t>;

Web with_things(const World& world) {
  Web web;
  for (const Actor& actor : world.actors) web.add(actor.thing);
  return web;
}

class Deriver {
 public:
  Deriver(const World& world, Chart& chart)
      : world_(world),
        chart_(chart),
        triggers_(chart.triggers),
        zones_(chart.zones),
        web_(chart.web),
        locks_(chart.locks),
        standing_(chart.standing),
        pickups_(world.actors.size()) {}

  void derive() {
    add_nodes();
    for (std::uint32_t a = 0; a < world_.actors.size(); ++a) add_uses(a);
    for (std::uint32_t a = 0; a < world_.actors.size(); ++a) {
      if (world_.actors[a].is(Role::warp)) add_warp(a);
      add_place(a);
    }
    add_crossings();
    if (!world_.starts.empty()) add_starts();
  }

 private:
  [[nodiscard]] const Actors& actors_in(std::uint32_t zone) const {
    const auto found = triggers_.find(zones_.all[zone].first);
    return found == triggers_.end() ? nobody_ : found->second;
  }

  [[nodiscard]] ThingId first_with(Role role, const Actors& actors) const {
    for (const std::uint32_t a : actors) {
      if (world_.actors[a].is(role)) return ThingId(a);
    }
    return {};
  }

  [[nodiscard]] std::set<std::uint32_t> zones_at(const Actor& actor, bool beside) const {
    std::set<std::uint32_t> zones;
    for (const Cell cell : world_.stances_at(actor, beside)) zones.insert(zones_.of[cell]);
    return zones;
  }

  void add_nodes() {
    for (const Zones::Zone& zone : zones_.all) {
      standing_.push_back(web_.add(Node{world_.board.position(zone.first), zone.size}));
    }
    for (std::uint32_t zone = 0; zone < standing_.size(); ++zone) {
      const Actors& actors = actors_in(zone);
      if (first_with(Role::warp, actors) && !first_with(Role::exit, actors)) {
        standing_[zone] = web_.add(Node{web_[NodeId(zone)].at, 0});
      }
    }
  }

  void add_uses(std::uint32_t a) {
    const Actor& actor = world_.actors[a];
    Action action = locks_.use_of(a);
    if (action.effect.empty()) return;
    if (actor.is(Role::key) && !actor.from_next) {
      pickups_[a] = web_.add(std::move(action));
      return;
    }
    for (const std::uint32_t zone : zones_at(actor, actor.from_next)) {
      action.at = standing_[zone];
      web_.add(action);
    }
  }

  /// Puts the body down in a zone without walking there: it takes the keys, and meets no door.
  LegId add_arrival(Leg leg, Cell cell) {
    leg.to = standing_[zones_.of[cell]];
    for (const std::uint32_t a : actors_in(zones_.of[cell])) {
      if (pickups_[a]) leg.forces.push_back(pickups_[a]);
    }
    return web_.add(std::move(leg));
  }

  /// A node for an actor that is used, with legs from wherever it is used from.
  NodeId add_gate(std::uint32_t a, bool sure) {
    const Actor& actor = world_.actors[a];
    const NodeId gate = chart_.gates[a] = web_.add(Node{actor.thing.at, 0});
    if (!actor.from_next) return gate;
    for (const std::uint32_t zone : zones_at(actor, true)) {
      web_.add(Leg{.from = standing_[zone], .to = gate, .thing = ThingId(a), .sure = sure});
    }
    return gate;
  }

  [[nodiscard]] static bool works(const Actor& warp) {
    return warp.landing == Landing::floor || warp.landing == Landing::away;
  }

  void add_warp(std::uint32_t a) {
    const Actor& warp = world_.actors[a];
    const NodeId gate = add_gate(a, works(warp));
    for (const std::uint32_t zone : zones_at(warp, false)) {
      if (standing_[zone] == NodeId(zone)) continue;
      // Of several warps on one cell wend plays the first. A game might pick another.
      const bool sure = works(warp) && first_with(Role::warp, actors_in(zone)) == ThingId(a);
      web_.add(Leg{.from = NodeId(zone), .to = gate, .thing = ThingId(a), .sure = sure});
    }
    for (const Cell cell : warp.arrivals) {
      add_arrival({.from = gate, .thing = ThingId(a), .how = Move::warp}, cell);
    }
    if (warp.landing == Landing::away || warp.landing == Landing::unknown) {
      web_.add(Place{PlaceKind::exit, ThingId(a), {gate}});
    }
  }

  void add_place(std::uint32_t a) {
    const Actor& actor = world_.actors[a];
    const bool exit = actor.is(Role::exit);
    if (!exit && !actor.is(Role::item) && !actor.is(Role::key)) return;
    Place place{actor.is_goal ? PlaceKind::goal
                : exit        ? PlaceKind::exit
                              : PlaceKind::item,
                ThingId(a)};
    for (const std::uint32_t zone : zones_at(actor, false)) {
      place.nodes.emplace_back(zone);
      if (standing_[zone] != NodeId(zone)) place.nodes.push_back(standing_[zone]);
    }
    if (actor.from_next && exit) {
      place.nodes.push_back(add_gate(a, true));
    } else if (actor.from_next) {
      for (const std::uint32_t zone : zones_at(actor, true)) place.nodes.push_back(standing_[zone]);
    }
    web_.add(std::move(place));
  }

  void add_crossings() {
    std::unordered_map<Cell, ThingId> ledges;
    for (std::uint32_t a = 0; a < world_.actors.size(); ++a) {
      const Actor& actor = world_.actors[a];
      if (!actor.is(Role::oneway) && !actor.is_ledge) continue;
      for (const Cell cell : world_.stances_at(actor, false)) ledges.try_emplace(cell, ThingId(a));
    }
    std::set<std::tuple<std::uint32_t, std::uint32_t, bool, ThingId>> known;
    for (const Zones::Crossing& step : zones_.crossings) {
      ThingId ledge;
      for (const Cell cell : {step.from, step.to}) {
        if (const auto found = ledges.find(cell); step.one_way && found != ledges.end()) {
          ledge = found->second;
        }
      }
      const std::uint32_t from = zones_.of[step.from];
      const std::uint32_t to = zones_.of[step.to];
      if (known.emplace(from, to, step.one_way, ledge).second) add_crossing(from, to, ledge);
    }
  }

  // Only what the body was not already on takes effect, so it may walk out of a door that shut on
  // it, and across a wide warp that it arrived on.
  void add_crossing(std::uint32_t from, std::uint32_t to, ThingId ledge) {
    const Actors& before = actors_in(from);
    Actors fresh;
    std::set_difference(actors_in(to).begin(), actors_in(to).end(), before.begin(), before.end(),
                        std::back_inserter(fresh));
    Actors doors;
    std::vector<ActionId> pickups;
    bool sure = true;
    for (const std::uint32_t a : fresh) {
      const Actor& actor = world_.actors[a];
      if (actor.ever_shut()) doors.push_back(a);
      if (pickups_[a]) pickups.push_back(pickups_[a]);
      if (actor.is(Role::warp) && standing_[to] != NodeId(to)) sure = sure && works(actor);
    }
    const ThingId warp = first_with(Role::warp, fresh);
    if (warp && standing_[to] != NodeId(to))
      sure = sure && works(world_.actors[first_with(Role::warp, actors_in(to)).index()]);
    Leg model{standing_[from], warp ? NodeId(to) : standing_[to]};
    for (const ThingId thing : {first_with(Role::door, doors), ledge, warp,
                                first_with(Role::door, before), first_with(Role::warp, before)}) {
      if (!model.thing) model.thing = thing;
    }
    if (ledge && model.thing == ledge) model.how = Move::one_way;
    for (Passage& passage : locks_.passages(doors)) {
      Leg leg = model;
      leg.guard = std::move(passage.guard);
      leg.forces = std::move(passage.forces);
      leg.forces.insert(leg.forces.end(), pickups.begin(), pickups.end());
      leg.sure = sure && passage.sure;
      web_.add(std::move(leg));
    }
  }

  void add_starts() {
    const NodeId source = web_.add(Node{world_.board.position(world_.starts.front().cell), 0});
    web_.set_start(source);
    for (const Start& start : world_.starts) {
      const ThingId thing = world_.starts.size() > 1 ? ThingId(start.actor) : ThingId();
      chart_.beginnings.push_back(
          add_arrival({.from = source, .thing = thing, .how = Move::begin}, start.cell));
    }
  }

  const World& world_;
  Chart& chart_;
  const Triggers& triggers_;
  const Zones& zones_;
  Web& web_;
  const Locks& locks_;
  std::vector<NodeId>& standing_;
  std::vector<ActionId> pickups_;

  Actors nobody_;
};

}  // namespace

Chart::Chart(const World& world)
    : triggers(triggers_of(world)),
      zones(world.board, *world.footing, triggers),
      web(with_things(world)),
      locks(world, web) {
  Deriver(world, *this).derive();
}

Web derive(const World& world) { return Chart(world).web; }

}  // namespace wend::tiles
