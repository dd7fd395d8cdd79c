#include "check/causes.hpp"

#include <algorithm>
#include <deque>
#include <set>

#include "base/text.hpp"

namespace wend::solver {

bool leads_anywhere(const Web& web, const Leg& leg) {
  return !leg.sure && !leg.thing && leg.how != Move::begin && web[leg.from].size == 0;
}

Causes::Causes(const Web& web, const Task& task, const Coverage& coverage, const Level* level)
    : web_(web),
      task_(task),
      coverage_(coverage),
      level_(level),
      approaches_(task.regions()),
      wrong_way_(task.regions()) {
  find_approaches();
  find_wrong_ways();
}

void Causes::find_approaches() {
  std::deque<std::uint32_t> open;
  for (std::uint32_t region = 0; region < task_.regions(); ++region) {
    if (!is_reached(region)) continue;
    approaches_[region].obstacles = 0;
    open.push_back(region);
  }
  while (!open.empty()) {
    const std::uint32_t region = open.front();
    open.pop_front();
    const Approach so_far = approaches_[region];
    for (const std::uint32_t e : task_.out[region]) {
      const Edge& edge = task_.edges[e];
      const std::uint32_t obstacles = so_far.obstacles + (edge.guard.empty() ? 0 : 1);
      if (obstacles >= approaches_[edge.to].obstacles) continue;
      approaches_[edge.to] = {obstacles, is_reached(region) ? e : so_far.first};
      open.insert(edge.guard.empty() ? open.begin() : open.end(), edge.to);
    }
  }
}

void Causes::find_wrong_ways() {
  // Legs out come first, so that what lies past an exit is not blamed on its way back.
  std::vector<search::Lists::Entry> ends;
  for (std::uint32_t i = 0; i < web_.legs().size(); ++i) {
    ends.emplace_back(task_.region_of[web_.legs()[i].from.index()], i);
  }
  for (std::uint32_t i = 0; i < web_.legs().size(); ++i) {
    ends.emplace_back(task_.region_of[web_.legs()[i].to.index()], i);
  }
  const search::Lists legs_at(task_.regions(), ends);
  // Something may end the level wherever the player is, which says little of where they are.
  spread_wrong_ways(legs_at, false);
  spread_wrong_ways(legs_at, true);
}

void Causes::spread_wrong_ways(const search::Lists& legs_at, bool through_endings) {
  const auto approached = [&](std::uint32_t region) {
    return approaches_[region].obstacles != no_way;
  };
  std::deque<std::uint32_t> open;
  for (std::uint32_t region = 0; region < task_.regions(); ++region) {
    if (approached(region) || wrong_way_[region]) open.push_back(region);
  }
  for (; !open.empty(); open.pop_front()) {
    for (const std::uint32_t leg : legs_at[open.front()]) {
      const Leg& way = web_.legs()[leg];
      if (leads_anywhere(web_, way) || (!through_endings && task_.ends_play[way.to.index()]))
        continue;
      for (const NodeId end : {way.from, way.to}) {
        const std::uint32_t region = task_.region_of[end.index()];
        if (approached(region) || wrong_way_[region]) continue;
        wrong_way_[region] = approached(open.front()) ? LegId(leg) : wrong_way_[open.front()];
        open.push_back(region);
      }
    }
  }
}

Causes::Approach Causes::approach_to(const Place& place) const {
  Approach best;
  for (const NodeId node : place.nodes) {
    const Approach& approach = approaches_[task_.region_of[node.index()]];
    if (approach.obstacles < best.obstacles) best = approach;
  }
  return best;
}

std::string Causes::explain(const Place& place) {
  const Approach best = approach_to(place);
  if (level_ != nullptr && best.obstacles == no_way) {
    if (const std::string why = level_->why_cut_off(web_.start(), place); !why.empty())
      return "is out of reach: " + why;
  }
  if (place.nodes.empty()) return "lies where the body cannot stand";
  if (task_.has_story && best.obstacles != no_way) {
    if (!chains_) chains_.emplace(web_, task_, coverage_);
    if (std::optional<std::string> chain = chains_->explain(place)) return std::move(*chain);
  }
  if (best.obstacles == no_way && place.kind == PlaceKind::map)
    return "has no way in that can be reached from the start";
  if (best.obstacles == no_way) return why_apart(place);
  const Edge& obstacle = task_.edges[best.first];
  return cat("lies behind ", obstacle.cause ? web_[obstacle.cause].label : "a way that is shut",
             why_shut(obstacle, place));
}

std::string Causes::why_apart(const Place& place) const {
  for (const NodeId node : place.nodes) {
    const LegId id = wrong_way_[task_.region_of[node.index()]];
    if (!id) continue;
    const Leg& leg = web_[id];
    if (task_.ends_play[leg.from.index()]) return "lies beyond the exit, where play ends";
    if (!leg.thing) return "lies behind a one-way step that leads out from it, and not in";
    return cat("lies on the wrong side of ", web_[leg.thing].label);
  }
  return "is sealed off: no way leads to it";
}

std::string Causes::why_shut(const Edge& obstacle, const Place& place) const {
  // A door may have several legs: one for standing open, one for each kind of key.
  std::vector<Test> needs;
  for (const std::uint32_t e : task_.out[obstacle.from]) {
    const Edge& edge = task_.edges[e];
    if (edge.cause != obstacle.cause || edge.to != obstacle.to) continue;
    for (Test test : edge.guard) {
      const StateVariable& variable = task_.variables[test.var.index()];
      test.var = variable.source;
      if (web_[test.var].kind == Variable::Kind::block)
        return ", and no order of pushes clears the way";
      if (!test.passes(variable.initial)) needs.push_back(test);
    }
  }
  if (needs.empty()) return ", which is always shut by the time the player gets there";

  std::set<ThingId> openers;
  for (const Action& action : web_.actions()) {
    for (const Assign& assign : action.effect) {
      const bool helps = std::any_of(needs.begin(), needs.end(), [&](const Test& need) {
        if (need.var != assign.var) return false;
        const Variable& variable = web_[need.var];
        // Taking one from a counter is the use of a key, and no source of one.
        const bool takes = std::any_of(
            action.guard.begin(), action.guard.end(),
            [&](const Test& t) { return t.var == need.var && !t.passes(variable.initial); });
        return !takes && need.passes(assign.applied(variable.initial, variable.values));
      });
      if (helps && action.thing != obstacle.cause) openers.insert(action.thing);
    }
  }
  if (openers.empty()) return ", which nothing opens";

  for (std::uint32_t e = 0; e < task_.edges.size(); ++e) {
    if (!coverage_.edges[e]) continue;
    const Step step = task_.edges[e].step;
    for (const ActionId action : step.leg ? web_[step.leg].forces : std::vector{step.action}) {
      if (!openers.contains(web_[action].thing)) continue;
      return cat(", and ", web_[web_[action].thing].label,
                 " is used up, undone or out of reach whenever the player gets there");
    }
  }
  if (openers.contains(place.thing)) return ", its own door";
  const std::string& first = web_[*openers.begin()].label;
  if (openers.size() == 1) return cat(", and ", first, ", which opens it, cannot be reached");
  return cat(", and neither ", first, " nor anything else that opens it can be reached");
}

}  // namespace wend::solver
