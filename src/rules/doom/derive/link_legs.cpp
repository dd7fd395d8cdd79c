// The legs for links and timed links: moves, switches, pickups and kills.

#include <algorithm>

#include "base/ranges.hpp"
#include "geom/lines.hpp"
#include "rules/doom/derive/web_builder.hpp"

namespace wend::doom {

void WebBuilder::find_easy_ways() {
  for (std::uint32_t i = 0; i < graph_.targets.size(); ++i) {
    if (graph_.key_in(graph_.targets[i])) keys_.push_back(i);
  }
  in_reach_.resize(graph_.targets.size());
  touched_at_.resize(graph_.targets.size());
  for (const Link& link : graph_.links) {
    if (link.kind == Link::Kind::touch && graph_.conditions.always(link.condition) && link.sure) {
      in_reach_[link.subject].push_back(link.from);
    }
    if (link.kind == Link::Kind::jump && link.sure && !link.needs_straferun &&
        graph_.conditions.always(link.condition)) {
      surely_jumped_.emplace(link.from, link.to);
    }
  }
}

bool WebBuilder::forces_pickup(const Link& link, std::uint32_t target) const {
  if (!link.moves() || link.lines.empty()) return false;
  const PlacedThing& key = *graph_.placed_thing_of(graph_.targets[target]);
  const auto near = [&](Vec2 at) {
    return square_gap(at, key.at) < graph_.body.radius + key.radius - 2;
  };
  const auto close = [&](const Traversal& traversal) {
    return near(traversal.b) && (link.kind == Link::Kind::jump || near(traversal.a));
  };
  const std::vector<RegionId>& level = in_reach_[target];
  return std::count(level.begin(), level.end(), link.to) > 0 &&
         std::all_of(link.traversals.begin(), link.traversals.end(), close);
}

Leg WebBuilder::leg_for(NodeId from, const GuardedLink& guarded) {
  const Link& link = graph_[guarded.link];
  Leg leg{.from = from, .guard = guarded.guard, .sure = guarded.sure, .doubt = doubt_of(guarded)};
  std::vector<const Mechanism*> causes;
  for (const LineId line : link.lines) {
    const Mechanism& mechanism = *sector_states_.mechanism_of(line);
    if (sector_states_[line].fatal) leg.doubt = sector_states_[line].fatal;
    causes.push_back(&mechanism);
    script_actions_.add_releases(line, {}, leg.forces);
    const std::vector<ActionId>& actions = actions_.of_line(line);
    leg.forces.insert(leg.forces.end(), actions.begin(), actions.end());
    if (!leg.thing || mechanism.ends_level || mechanism.cases.empty())
      leg.thing = labels_.of_line(line);
  }
  if (link.kind == Link::Kind::kill) {
    leg.forces = actions_.of_boss(link.subject);
    leg.thing = labels_.of_boss(link.subject);
    for (const Mechanism& mechanism : sector_states_.mechanisms()) {
      if (mechanism.boss) causes.push_back(&mechanism);
    }
  }
  script_actions_.add_runs(causes, leg.forces);
  const Traversal& traversal = link.traversals.front();
  const bool leaves = link.to && graph_.island_of(link.from) != graph_.island_of(link.to);
  if (traversal.warps()) {
    leg.how = Move::warp;
  } else if (link.moves() && link.to && (leaves || !guarded.guard.empty()) && leg.forces.empty()) {
    leg.thing = labels_.of_move(link, guarded.guard);
    if (link.kind == Link::Kind::jump) leg.how = Move::one_way;
  }
  for (const std::uint32_t target : keys_) {
    if (forces_pickup(link, target)) leg.forces.push_back(actions_.pickup_of(target));
  }
  if (link.needs_straferun) {
    if (!straferun_)
      straferun_ = web_.add(
          Action{.thing = leg.thing ? leg.thing : labels_.of_region(link.to, "a gap before"),
                 .assumes = "the player can leap while running and sidestepping at once"});
    leg.forces.push_back(straferun_);
  }
  if (link.needs_blast) {
    if (!blast_)
      blast_ = web_.add(Action{.thing = labels_.of_region(link.to, "a barrel in"),
                               .assumes = "the player shoots the barrels that are in the way"});
    leg.forces.push_back(blast_);
  }
  return leg;
}

void WebBuilder::touch(NodeId from, const GuardedLink& guarded) {
  const Link& link = graph_[guarded.link];
  const Target& target = graph_.targets[link.subject];
  const ThingId thing(link.subject);
  const NodeId home = Derivation::node_of(link.from);
  const bool plain = from == home && guarded.sure && guarded.guard.empty();
  const std::vector<RegionId>& easy = in_reach_[link.subject];
  if (!plain && std::any_of(easy.begin(), easy.end(), [&](RegionId r) {
        return graph_.island_of(link.from) == graph_.island_of(r);
      }))
    return;
  Leg leg{.from = from,
          .to = home,
          .guard = guarded.guard,
          .thing = thing,
          .sure = guarded.sure,
          .doubt = doubt_of(guarded)};
  switch (target.kind) {
    case Target::Kind::unknown_line:
      leg.to = anywhere(thing);
      leg.doubt = doubt_of(thing, "is not modelled");
      return add_leg(std::move(leg), guarded.link);
    case Target::Kind::doubted_teleport:
      if (const auto arrival = graph_.arrival_by(LineId(target.index))) {
        leg.to = Derivation::node_of(graph_.region_of(graph_.navmesh.at(arrival->first)));
        leg.how = Move::warp;
        leg.doubt = sector_states_[LineId(target.index)].teleport;
        add_leg(std::move(leg), guarded.link);
      }
      return;
    case Target::Kind::exit_sector:
      leg.to = exit_at(thing);
      return add_leg(std::move(leg), guarded.link);
    case Target::Kind::goal:
      if (touched_at_[link.subject].empty())
        touched_at_[link.subject].insert(add_node({}, false, target.at));
      leg.to = *touched_at_[link.subject].begin();
      return add_leg(std::move(leg), guarded.link);
    default:
      break;
  }
  if (graph_.key_in(target)) {
    Leg pickup = leg;
    pickup.forces = {actions_.pickup_of(link.subject)};
    const std::span<const DoubtSource> sources = sector_states_.doubt_sources();
    const auto mover = ranges::find_if(sources, [&](const DoubtSource& each) {
      return each.moves_pickups && target.kind == Target::Kind::pickup &&
             ranges::contains(each.pickups, target.index);
    });
    if (mover != sources.end()) pickup.doubt = DoubtId(mover - sources.begin());
    add_leg(std::move(pickup), guarded.link);
  }
  if (target.kind == Target::Kind::absent_key) return;
  if (!plain) {
    // A place is a set of nodes, so touching one on some condition is a node of its own.
    const auto [entry, fresh] = touch_nodes_.try_emplace({home, from, guarded.guard, guarded.sure});
    if (fresh) entry->second = add_node(link.from, false, graph_.middle_of(link.from));
    leg.to = entry->second;
    leg.thing = guarded.guard.empty() ? ThingId() : labels_.of_move(link, guarded.guard);
    add_leg(std::move(leg), guarded.link);
    add_leg({.from = entry->second, .to = home}, {});
    touched_at_[link.subject].insert(entry->second);
  } else {
    touched_at_[link.subject].insert(home);
  }
}

void WebBuilder::finish(NodeId from, const GuardedLink& guarded) {
  const Link& link = graph_[guarded.link];
  if (link.kind == Link::Kind::touch) return touch(from, guarded);
  if (link.kind == Link::Kind::jump && (!guarded.sure || link.needs_straferun) &&
      surely_jumped_.contains({link.from, link.to}))
    return;
  Leg leg = leg_for(from, guarded);
  leg.to = link.to ? Derivation::node_of(link.to) : exit_at(leg.thing);
  if (leg.from != leg.to || !leg.forces.empty() || link.moves())
    add_leg_and_outrun(std::move(leg), guarded.link);
}

void WebBuilder::add_timed_link(const TimedLink& timed_link) {
  const Link& first = graph_[timed_link.chain.front().link];
  const LineId cause = *std::find_if(first.lines.begin(), first.lines.end(), [&](LineId line) {
    return sector_states_.mechanism_of(line) == timed_link.mechanism;
  });
  NodeId at = Derivation::node_of(first.from);
  for (const GuardedLink& guarded :
       std::span(timed_link.chain).first(timed_link.chain.size() - 1)) {
    const RegionId region = graph_[guarded.link].to;
    Leg leg = leg_for(at, guarded);
    if (&guarded == timed_link.chain.data()) actions_.mention(cause, leg);
    // The guard and the lines are the same for all that share a node, and so is the deadline.
    const auto [entry, fresh] = timed_nodes_.try_emplace(
        {at, region, guarded.guard, guarded.sure, graph_[guarded.link].lines});
    if (fresh) {
      entry->second = add_node(region, true, graph_.middle_of(region));
      // A player who is too slow stays in the region, with the mechanism already set off.
      const ThingId blame = timed_link.mechanism->harmless
                                ? labels_.of_region(region, "a drop into")
                                : labels_.of_line(cause);
      add_leg({.from = entry->second, .to = Derivation::node_of(region), .thing = blame}, {});
    }
    at = leg.to = entry->second;
    add_leg_and_outrun(std::move(leg), guarded.link);
  }
  finish(at, timed_link.chain.back());
}

}  // namespace wend::doom
