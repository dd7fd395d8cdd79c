#include "walk/planner.hpp"

#include <algorithm>
#include <map>
#include <utility>

#include "base/ranges.hpp"
#include "check/places.hpp"
#include "check/planning/ordering.hpp"
#include "check/planning/relaxation.hpp"
#include "walk/rounds.hpp"
#include <wend/base/result.hpp>

namespace wend::walking {
namespace {

using solver::SearchState;
using solver::Task;
using solver::Values;

/// The budget of a search that has another to fall back on.
constexpr std::uint64_t short_budget = 1'000'000;
/// Of items, or of legs from one node: more than are worth looking through for every subplan.
constexpr std::size_t very_many = 128;

solver::Exclusions exclusions_of(std::span<const Ban> bans) {
  solver::Exclusions exclusions;
  for (const Ban& ban : bans) {
    if (ban.step.leg) exclusions.legs.push_back(ban.step.leg);
    if (ban.step.action) exclusions.actions.push_back(ban.step.action);
  }
  return exclusions;
}

Task sure_part(Task task) {
  for (solver::Edge& edge : task.edges) {
    if (edge.sure) continue;
    edge.to = edge.from;
    edge.effects.clear();
  }
  return task;
}

bool any(const std::vector<bool>& set) {
  return std::find(set.begin(), set.end(), true) != set.end();
}

// A greedy path makes every irreversible change that it can. This does without each round trip in
// turn, the last first, and keeps to that if the rest still works.
void drop_detours(const Task& task, const solver::SearchQuery& query, solver::Path& path) {
  std::vector<std::uint32_t>& edges = path.edges;
  std::uint64_t work = 0;
  const auto works_without = [&](std::size_t first, std::size_t last) {
    std::vector<std::uint8_t> values = query.from.values;
    for (std::size_t i = 0; i < edges.size(); ++i, ++work) {
      if (i >= first && i <= last) continue;
      const solver::Edge& edge = task.edges[edges[i]];
      if (!task.take(edge, values) || (query.allowed && !query.allowed(edge.to, values)))
        return false;
    }
    if (!query.is_goal(path.end.region, values)) return false;
    path.end.values = std::move(values);
    return true;
  };
  for (std::size_t first = edges.size(); first-- > 0 && work < 10 * short_budget;) {
    for (std::size_t last = edges.size(); last-- > first;) {
      if (task.edges[edges[last]].to != task.edges[edges[first]].from ||
          !works_without(first, last)) {
        continue;
      }
      edges.erase(edges.begin() + static_cast<std::ptrdiff_t>(first),
                  edges.begin() + static_cast<std::ptrdiff_t>(last + 1));
      break;
    }
  }
}

solver::SearchQuery into(const std::vector<bool>& regions, const SearchState& from,
                         solver::Predicate allowed = {}) {
  return {from, [&regions](std::uint32_t region, Values /*values*/) { return regions[region]; },
          std::move(allowed), regions};
}

}  // namespace

bool advance(const Web& web, Step step, Standing& standing) {
  if (step.action)
    return web[step.action].at == standing.node && standing.state.perform(web, step.action);
  if (!step.leg) return false;
  const Leg& leg = web[step.leg];
  if (leg.from != standing.node || !standing.state.allows(leg.guard)) return false;
  standing.node = leg.to;
  for (const ActionId action : leg.forces) standing.state.perform(web, action);
  return true;
}

Planner::Planner(const Web& web, std::span<const Place* const> ends, std::uint64_t budget)
    : web_(web),
      ends_(ends.begin(), ends.end()),
      budget_(budget),
      whole_(solver::with_variables_ordered(Task(web))),
      task_(whole_),
      sure_(whole_) {}

void Planner::set_bans(std::vector<Ban> bans) {
  bans_ = std::move(bans);
  prepared_ = false;
}

void Planner::explore() {
  if (explorer_) return;
  explorer_.emplace(whole_, budget_, solver::regions_to_keep(web_, whole_));
  const bool is_explored = explorer_->explore_forward();
  reachable_ = solver::relaxed_coverage(sure_part(whole_)).regions;
  if (!is_explored) return;
  for (std::uint32_t region = 0; region < whole_.regions(); ++region) {
    if (explorer_->certain(explorer_->anchor(region)) == solver::StateSets::none)
      reachable_[region] = false;
  }
  Regions exits(whole_.regions());
  for (const Place* end : ends_) {
    for (const NodeId node : end->nodes) exits[whole_.region_of[node.index()]] = true;
  }
  knows_winning_ = any(exits) && explorer_->explore_backward(exits);
}

void Planner::prepare() {
  if (std::exchange(prepared_, true)) return;
  task_ = bans_.empty() ? whole_ : Task(web_, exclusions_of(bans_));
  std::vector<std::uint32_t> renumbered(web_.variables().size());
  for (std::uint32_t variable = 0; variable < task_.variables.size(); ++variable)
    renumbered[task_.variables[variable].source.index()] = variable;
  std::vector<std::uint32_t> order;
  order.reserve(whole_.variables.size());
  for (const solver::StateVariable& variable : whole_.variables)
    order.push_back(renumbered[variable.source.index()]);
  task_.reorder(order);
  sure_ = sure_part(task_);

  whole_region_.assign(task_.regions(), 0);
  for (std::size_t node = 0; node < web_.nodes().size(); ++node)
    whole_region_[task_.region_of[node]] = whole_.region_of[node];
  free_legs_ = task_.inner_legs(web_);
  std::vector<search::Lists::Entry> links;
  for (std::size_t node = 0; node < free_legs_.size(); ++node) {
    for (const std::uint32_t leg : free_legs_[node])
      links.emplace_back(web_.legs()[leg].to.index(), leg);
  }
  free_legs_in_ = {free_legs_.size(), links};
  links.clear();
  links.reserve(sure_.edges.size());
  for (const solver::Edge& edge : sure_.edges) links.emplace_back(edge.from, edge.to);
  component_ = search::strong_components({task_.regions(), links}).of;
}

bool Planner::may_reach(const Place& place) {
  explore();
  return std::any_of(place.nodes.begin(), place.nodes.end(),
                     [&](NodeId node) { return reachable_[whole_.region_of[node.index()]]; });
}

bool Planner::alike(const State& a, const State& b) const {
  return std::all_of(whole_.variables.begin(), whole_.variables.end(),
                     [&](const solver::StateVariable& variable) {
                       return a[variable.source] == b[variable.source];
                     });
}

SearchState Planner::state_of(const Standing& standing) const {
  SearchState state{task_.region_of[standing.node.index()]};
  for (const solver::StateVariable& variable : task_.variables)
    state.values.push_back(standing.state[variable.source]);
  return state;
}

bool Planner::is_banned(const Place* place, NodeId node) const {
  return std::find(bans_.begin(), bans_.end(), Ban{{}, place, node}) != bans_.end();
}

Planner::Regions Planner::regions_of(std::span<const Place* const> places) const {
  Regions regions(task_.regions());
  for (const Place* place : places) {
    for (const NodeId node : place->nodes) {
      if (!is_banned(place, node)) regions[task_.region_of[node.index()]] = true;
    }
  }
  return regions;
}

void Planner::keep_reachable(const SearchState& from, Regions& regions) {
  sure_.start = from.region;
  for (std::size_t i = 0; i < from.values.size(); ++i) sure_.variables[i].initial = from.values[i];
  const Regions relaxed = solver::relaxed_coverage(sure_).regions;
  for (std::size_t region = 0; region < regions.size(); ++region)
    regions[region] = regions[region] && relaxed[region];
}

bool Planner::can_win(std::uint32_t region, Values values) {
  return !knows_winning_ ||
         explorer_->sets().holds(explorer_->winning(explorer_->anchor(whole_region_[region])),
                                 values);
}

std::optional<solver::Path> Planner::search(const solver::SearchQuery& query,
                                            std::uint64_t budget) const {
  std::optional<solver::Path> path = find_shortest_path(task_, query, budget_);
  if (path) return path;
  // A guided search does far more work for each state, and needs far fewer.
  path = find_greedy_path(task_, query, std::min(budget_, task_.has_story ? 10 * budget : budget));
  if (path) drop_detours(task_, query, *path);
  return path;
}

// From the start, the explored sets tell which irreversible changes lead to a region.
std::optional<solver::Path> Planner::search_fully(const SearchState& from, const Regions& sought) {
  if (!any(sought)) return {};
  if (auto path = search(into(sought, from), 2 * short_budget)) return path;
  if (from.region != task_.start || from.values != task_.initial_values()) return {};
  explore();
  std::uint32_t region = 0;
  while (region < sought.size() && !(sought[region] && reachable_[whole_region_[region]])) ++region;
  if (region == sought.size()) return {};
  if (!explorer_->sets().spent() && !explorer_->is_sliced()) {
    const solver::Predicate minimal = can_still_become(
        explorer_->searched(),
        explorer_->sets().cheapest_member(explorer_->certain(whole_region_[region])));
    if (auto path = find_greedy_path(task_, into(sought, from, minimal), budget_)) return path;
  }
  return find_greedy_path(task_, into(sought, from), budget_);
}

// Each try gives up more than the one before: the way back, then the exit, then play itself.
std::optional<solver::Path> Planner::path_to_item(const SearchState& from, Regions sought) {
  if (sought[from.region]) return solver::Path{{}, from};
  keep_reachable(from, sought);
  Regions ending(sought.size());
  for (std::size_t node = 0; node < task_.region_of.size(); ++node) {
    const std::uint32_t region = task_.region_of[node];
    if (!task_.ends_play[node] || !sought[region]) continue;
    ending[region] = true;
    sought[region] = false;
  }
  // No edge leads to a component with a higher number, so the highest are the ones to be left
  // behind.
  std::map<std::uint32_t, std::vector<std::uint32_t>, std::greater<>> components;
  for (std::uint32_t region = 0; region < sought.size(); ++region) {
    if (sought[region]) components[component_[region]].push_back(region);
  }
  const bool winning = can_win(from.region, from.values);
  const auto safe = [&](std::uint32_t region, Values values) {
    return !winning || can_win(region, values);
  };
  constexpr int most_components = 3;
  int tried = 0;
  for (const auto& [number, regions] : components) {
    if (++tried > most_components) break;
    const std::uint32_t component = number;
    Regions near(sought.size());
    for (const std::uint32_t region : regions) near[region] = true;
    const auto allowed = [&](std::uint32_t region, Values values) {
      return component_[region] >= component && safe(region, values);
    };
    if (auto path = search(into(near, from, allowed), short_budget)) return path;
  }
  if (tried > most_components) {
    if (auto path = search(into(sought, from, safe), short_budget)) return path;
  }
  if (auto path = search_fully(from, sought)) return path;
  return search_fully(from, ending);
}

void Planner::append_free_legs(NodeId& at, std::span<const NodeId> sought, Vec3 near,
                               std::vector<Step>& steps) {
  leg_search_.reset(web_.nodes().size());
  leg_search_.add_source(at.index());
  NodeId end;
  const auto offer = [&](std::uint32_t i, Vec3 from) {
    const Leg& leg = web_.legs()[i];
    const bool is_free = leg.how == Move::warp || free_legs_[leg.to.index()].size() > very_many;
    const double distance = is_free ? 0 : length(web_[leg.to].at - from);
    leg_search_.offer(leg.to.index(), end.index(), leg_search_.cost(end.index()) + distance, 0,
                      LegId(i));
  };
  const auto offer_sought = [&] {
    bool is_any = false;
    for (const NodeId node : sought) {
      for (const std::uint32_t i : free_legs_in_[node.index()]) {
        if (web_.legs()[i].from != end) continue;
        offer(i, near);
        is_any = true;
      }
    }
    return is_any;
  };
  for (;;) {
    const std::optional<std::uint32_t> node = leg_search_.pop();
    WEND_REQUIRE(node.has_value());
    end = NodeId(*node);
    if (ranges::binary_search(sought, end)) break;
    if (free_legs_[*node].size() > very_many && offer_sought()) continue;
    for (const std::uint32_t i : free_legs_[*node]) offer(i, web_[end].at);
  }
  const auto first = static_cast<std::ptrdiff_t>(steps.size());
  for (NodeId node = end; node != at; node = web_[steps.back().leg].from)
    steps.push_back({leg_search_.data(node.index())});
  std::reverse(steps.begin() + first, steps.end());
  at = end;
}

std::vector<Step> Planner::steps_of(const solver::Path& path, NodeId& at) {
  std::vector<Step> steps;
  for (const std::uint32_t edge : path.edges) {
    const Step step = task_.edges[edge].step;
    const NodeId from = step.leg ? web_[step.leg].from : web_[step.action].at;
    append_free_legs(at, {&from, 1}, web_[from].at, steps);
    steps.push_back(step);
    if (step.leg) at = web_[step.leg].to;
  }
  return steps;
}

Subplan Planner::subplan_of(const solver::Path& path, NodeId at,
                            std::span<const Place* const> places, Vec3 near) {
  Subplan subplan{steps_of(path, at)};
  const auto distance = [&](const Place* place) { return length(web_[place->thing].at - near); };
  std::map<NodeId, const Place*> nearest;
  for (const Place* place : places) {
    for (const NodeId node : place->nodes) {
      if (task_.region_of[node.index()] != path.end.region || is_banned(place, node)) continue;
      const Place*& rival = nearest[node];
      if (rival == nullptr || distance(place) < distance(rival)) rival = place;
    }
  }
  std::vector<NodeId> nodes;
  nodes.reserve(nearest.size());
  for (const auto& entry : nearest) nodes.push_back(entry.first);
  append_free_legs(at, nodes, near, subplan.steps);
  subplan.place = nearest[at];
  return subplan;
}

std::optional<Subplan> Planner::to_item(const Standing& from, std::span<const Place* const> items,
                                        Vec3 near) {
  explore();
  prepare();
  const std::optional<solver::Path> path = path_to_item(state_of(from), regions_of(items));
  if (!path) return {};
  return subplan_of(*path, from.node, items, near);
}

std::vector<const Place*> Planner::take_round(NodeId from, std::vector<const Place*>& items) {
  if (items.size() <= very_many) return {};
  prepare();
  const auto is_here = [&](const Place* item) {
    return ranges::any_of(item->nodes, [&](NodeId node) {
      return task_.region_of[node.index()] == task_.region_of[from.index()];
    });
  };
  std::vector<const Place*> round;
  std::copy_if(items.begin(), items.end(), std::back_inserter(round), is_here);
  if (round.size() <= very_many) return {};
  std::erase_if(items, is_here);
  sort_into_round(web_, free_legs_, from, round);
  return round;
}

std::optional<Subplan> Planner::to_end(const Standing& from, std::span<const Place* const> ends) {
  prepare();
  const SearchState state = state_of(from);
  Regions sought = regions_of(ends);
  keep_reachable(state, sought);
  if (!any(sought) || !can_win(state.region, state.values)) return {};
  const auto safe = [this](std::uint32_t region, Values values) { return can_win(region, values); };
  std::optional<solver::Path> path;
  if (knows_winning_) path = search(into(sought, state, safe), 10 * short_budget);
  if (!path) path = search_fully(state, sought);
  if (!path) return {};
  return subplan_of(*path, from.node, ends, web_[from.node].at);
}

std::optional<Subplan> Planner::to_standing(const Standing& from, const Standing& to) {
  prepare();
  const SearchState end = state_of(to);
  const auto is_goal = [&](std::uint32_t region, Values values) {
    return region == end.region && std::equal(values.begin(), values.end(), end.values.begin());
  };
  solver::SearchQuery query{state_of(from), is_goal, can_still_become(task_, end.values),
                            task_.regions_of({&to.node, 1})};
  for (std::size_t v = 0; v < end.values.size(); ++v)
    query.wanted.push_back(Test::is(VarId(v), end.values[v]));
  const std::optional<solver::Path> path = search(query, 10 * short_budget);
  if (!path) return {};
  NodeId at = from.node;
  Subplan subplan{steps_of(*path, at)};
  append_free_legs(at, {&to.node, 1}, web_[to.node].at, subplan.steps);
  return subplan;
}

}  // namespace wend::walking
