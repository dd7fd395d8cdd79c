#include "rules/scene/doubts.hpp"

#include "base/text.hpp"
#include "level/positions.hpp"

namespace wend::scene {
namespace {

/// Each has a leg from every node. Once these are settled, the next come up.
constexpr std::size_t most_platforms = 4;

/// In a scene with locks. Each doubles the states in which the solver looks for traps.
constexpr std::size_t most_close_calls = 6;

}  // namespace

DoubtId DoubtBuilder::doubt_of(std::uint32_t unknown) {
  if (doubts_[unknown]) return doubts_[unknown];
  const Unknown& which = data_.map.unknowns[unknown];
  const std::string& name = which.part.name;
  const ThingId thing = web_.add(Thing{name, name, which.part.source, which.at, data_.map.name});
  return doubts_[unknown] = web_.add(Doubt{thing, which.text, which.remedies});
}

void DoubtBuilder::add_leg(NodeId from, NodeId to, DoubtId doubt, DoorSet doors, ThingId thing) {
  data_.add_legs(
      {.from = from, .to = to, .thing = thing ? thing : web_[doubt].thing, .doubt = doubt},
      {.doors = doors});
}

void DoubtBuilder::add_way(NodeId from, NodeId to, std::uint32_t obstacle, DoorSet doors,
                           FunctionRef<ThingId()> gap) {
  if (obstacle != nowhere) return add_leg(from, to, doubt_of(obstacle), doors);
  const ThingId thing = gap();
  if (!may_hide_a_trap(from, to))
    return data_.add_legs({.from = from, .to = to, .thing = thing, .sure = false},
                          {.doors = doors});
  add_leg(from, to, close_call(thing), doors, thing);
}

// Past the limit, close calls share one doubt: the body can take all of them, or none.
DoubtId DoubtBuilder::close_call(ThingId thing) {
  const std::string text = "the body may or may not be able to take";
  if (graph_.setting.locks.empty() || ++close_calls_ <= most_close_calls)
    return web_.add(Doubt{thing, text});
  if (!other_close_calls_) {
    Thing some = web_[thing];
    some.label = cat("one of several close calls, such as ", some.label);
    other_close_calls_ = web_.add(Doubt{web_.add(std::move(some)), text});
  }
  return other_close_calls_;
}

// A close call keeps a pit from being a softlock, so it has to keep the level from passing too.
// With locks any ground may be a pit, for a player who lacks a key, and the solver must tell.
bool DoubtBuilder::may_hide_a_trap(NodeId from, NodeId to) const {
  if (from.index() < trapped_.size() && trapped_[from.index()]) return true;
  return from.index() < played_.size() && played_[from.index()] &&
         (to.index() >= leads_on_.size() || leads_on_[to.index()]);
}

std::vector<std::uint32_t> DoubtBuilder::homes() const {
  std::vector<std::uint32_t> nodes;
  nodes.reserve(data_.starts.size());
  for (const EntityId start : data_.starts) nodes.push_back(data_.web_node(start).index());
  return nodes;
}

std::set<NodeId> DoubtBuilder::nodes_that_matter() const {
  std::set<NodeId> nodes;
  for (const std::uint32_t home : homes()) nodes.emplace(home);
  for (const Place& place : web_.places()) nodes.insert(place.nodes.begin(), place.nodes.end());
  for (const Action& action : web_.actions()) {
    if (action.at) nodes.insert(action.at);
  }
  return nodes;
}

void DoubtBuilder::follow_sure_legs() {
  if (data_.starts.empty()) return;
  const std::size_t count = web_.nodes().size();
  const search::Lists next(count, data_.moves());
  const std::vector<std::uint32_t> own = homes();
  reached_ = reached_from(next, own);
  std::vector<std::uint32_t> havens;
  for (const Target& target : graph_.targets) {
    if (target.ends && target.node != nowhere) havens.push_back(data_.web_node_of[target.node]);
  }
  if (data_.has_no_exit()) {
    std::uint32_t largest = own[0];
    for (std::uint32_t i = 0; i < count; ++i) {
      if (reached_[i] && web_.nodes()[i].size > web_.nodes()[largest].size) largest = i;
    }
    havens = own;
    havens.push_back(largest);
  }
  const std::vector<bool> free =
      reached_from(search::Lists(count, reversed(data_.moves())), havens);
  if (std::none_of(own.begin(), own.end(), [&](std::uint32_t home) { return free[home]; })) return;
  free_ = free;
  std::vector<std::uint32_t> starts;
  starts.reserve(graph_.start_nodes.size());
  for (const std::uint32_t start : graph_.start_nodes) starts.push_back(data_.web_node_of[start]);
  const std::vector<bool> played = reached_from(next, starts);
  // A spot without a polygon is only where the body happened to land. A start is no such spot.
  std::vector<std::uint32_t> pits;
  for (std::uint32_t i = 0; i < count; ++i) {
    const bool is_home = std::count(own.begin(), own.end(), i) > 0;
    if (played[i] && !free[i] && (web_.nodes()[i].size > 0 || is_home)) pits.push_back(i);
  }
  trapped_ = reached_from(next, pits);
  if (graph_.setting.locks.empty()) return;
  played_ = played;
  find_ways_out(havens);
}

void DoubtBuilder::find_ways_out(std::span<const std::uint32_t> havens) {
  Moves all = data_.moves();
  for (const DoubtedLink& doubt : graph_.doubts)
    all.emplace_back(data_.web_node_of[doubt.from], data_.web_node_of[doubt.to]);
  for (const DoubtedJump& jump : graph_.jumps)
    all.emplace_back(data_.web_node_of[jump.from], data_.web_node_of[jump.to]);
  std::vector<std::uint32_t> ends(havens.begin(), havens.end());
  for (const Target& target : graph_.targets) {
    if (!target.ends && target.sought) continue;
    for (const Touch& touch : target.maybe) ends.push_back(data_.web_node_of[touch.node]);
  }
  leads_on_ = reached_from(search::Lists(web_.nodes().size(), reversed(std::move(all))), ends);
}

std::set<std::pair<NodeId, DoorSet>> DoubtBuilder::ground_at(std::uint32_t unknown) const {
  std::set<std::pair<NodeId, DoorSet>> ground;
  if (data_.target_of[unknown] == nowhere) return ground;
  for (const Touch& touch : graph_.targets[data_.target_of[unknown]].maybe)
    ground.emplace(node(touch.node), touch.doors);
  return ground;
}

void DoubtBuilder::add_ladders() {
  for (std::uint32_t i = 0; i < data_.map.unknowns.size(); ++i) {
    if (data_.map.unknowns[i].kind != Unknown::Kind::ladder) continue;
    const std::set<std::pair<NodeId, DoorSet>> ground = ground_at(i);
    if (ground.size() < 2) continue;
    const NodeId rungs = web_.add(Node{data_.map.unknowns[i].at, 0});
    for (const auto& [end, doors] : ground) {
      add_leg(end, rungs, doubt_of(i), doors);
      add_leg(rungs, end, doubt_of(i), doors);
    }
  }
}

// What may lead anywhere need only lead to the places that a verdict is about, and to its own kind.
// A leg into every hollow block would make a trap of each.
void DoubtBuilder::add_teleports() {
  std::vector<std::tuple<NodeId, std::uint32_t, DoorSet>> ways_in;
  std::set<NodeId> ends = nodes_that_matter();
  std::size_t platforms = 0;
  for (std::uint32_t i = 0; i < data_.map.unknowns.size(); ++i) {
    const Unknown::Kind kind = data_.map.unknowns[i].kind;
    if (kind == Unknown::Kind::teleport) {
      for (const auto& [near, doors] : ground_at(i)) {
        ways_in.emplace_back(near, i, doors);
        ends.insert(near);
      }
    } else if (kind == Unknown::Kind::platform && platforms++ < most_platforms) {
      for (const std::uint32_t any : std::set(data_.web_node_of.begin(), data_.web_node_of.end()))
        ways_in.emplace_back(NodeId(any), i, DoorSet());
    }
  }
  if (ways_in.empty()) return;
  const NodeId between = web_.add(Node{web_[web_.start()].at, 0});
  for (const auto& [from, unknown, doors] : ways_in)
    add_leg(from, between, doubt_of(unknown), doors);
  for (const NodeId end : ends)
    data_.add_legs(
        {.from = between, .to = end, .thing = web_[doubt_of(std::get<1>(ways_in[0]))].thing});
}

void DoubtBuilder::add_starts() {
  for (const EntityId id : data_.doubted_starts) {
    const PlacedEntity& start = data_.entities[id];
    const Vec3 at = start.thing.at;
    const std::string name = start.name.empty() ? "the start" : start.name;
    const ThingId thing = web_.add(Thing{name, cat(name, " at ", position_text(at, 3)),
                                         start.thing.source, at, data_.map.name});
    const bool stands = start.index != nowhere;
    const DoubtId doubt =
        web_.add(Doubt{thing,
                       stands ? "may be where play begins"
                              : "may be where play begins, and the body cannot stand there",
                       start.remedies, Doubt::Kind::start});
    const NodeId there = stands ? data_.web_node(id) : web_.add(Node{at, 0});
    if (there != web_.start()) add_leg(web_.start(), there, doubt);
  }
}

void DoubtBuilder::finish() {
  add_ladders();
  add_teleports();
  add_jumps();
  add_starts();
}

}  // namespace wend::scene
