#include "check/doubted_softlocks.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "base/sorted.hpp"
#include "check/planning/ordering.hpp"
#include "check/softlocks.hpp"
#include "check/web_copy.hpp"

namespace wend::solver {
namespace {

bool is_passage(const Web& web, DoubtId doubt) {
  return doubt && web[doubt].kind == Doubt::Kind::passage;
}

// By edge: whether it changes nothing, and whoever has taken it can step back, whatever the doubts.
std::vector<bool> harmless_edges(const Web& web, const Task& task) {
  // The one doubt that every way into a region has, as under a crate. Whoever is there passed it.
  std::vector<DoubtId> passed(task.regions());
  for (std::uint32_t region = 0; region < task.regions(); ++region) {
    const std::span<const std::uint32_t> in = task.in[region];
    if (in.empty() || region == task.start) continue;
    const DoubtId first = task.edges[in.front()].doubt;
    const auto has_it = [&](std::uint32_t e) { return task.edges[e].doubt == first; };
    if (std::all_of(in.begin(), in.end(), has_it)) passed[region] = first;
  }
  const auto is_plain = [&](const Edge& edge) {
    return edge.guard.empty() && edge.effects.empty() && (edge.sure || is_passage(web, edge.doubt));
  };
  std::set<std::tuple<std::uint32_t, std::uint32_t, DoubtId>> plain;
  for (const Edge& edge : task.edges) {
    if (is_plain(edge)) plain.emplace(edge.from, edge.to, edge.doubt);
  }
  std::vector<bool> harmless;
  for (const Edge& edge : task.edges) {
    const auto leads_back = [&](DoubtId doubt) {
      return plain.contains({edge.to, edge.from, doubt});
    };
    harmless.push_back(is_plain(edge) &&
                       (leads_back({}) || leads_back(edge.doubt) || leads_back(passed[edge.from])));
  }
  return harmless;
}

// The same web, with a variable for each of `doubts` after its own, that guards the doubt's legs.
Web with_variables_for(const Web& web, std::span<const DoubtId> doubts) {
  Web extended = without_legs(web);
  std::map<DoubtId, VarId> variables;
  for (const DoubtId doubt : doubts) variables[doubt] = extended.add(Variable{});
  for (Leg leg : web.legs()) {
    if (const auto found = variables.find(leg.doubt); found != variables.end()) {
      leg.guard.push_back(Test::is(found->second, 1));
      leg.doubt = {};
      leg.sure = true;
    }
    extended.add(std::move(leg));
  }
  return extended;
}

}  // namespace

// Regions at which nothing happens are grouped by the harmless edges between them. A group that
// touches one eventful region is a dead end, from which a player can always walk back.
std::vector<DoubtId> doubts_that_may_trap(const Web& web, const Task& task, const SafeNodes& safe) {
  if (web.doubts().empty()) return {};
  const std::vector<bool> harmless = harmless_edges(web, task);
  std::vector<bool> eventful = task.regions_of(safe.nodes);
  eventful[task.start] = true;
  for (const Leg& leg : web.legs()) {
    if (leg.doubt && web[leg.doubt].is_start()) eventful[task.region_of[leg.to.index()]] = true;
  }
  for (std::size_t e = 0; e < task.edges.size(); ++e) {
    if (!harmless[e]) eventful[task.edges[e].from] = eventful[task.edges[e].to] = true;
  }
  search::DisjointSets groups(task.regions());
  for (const Edge& edge : task.edges) {
    if (!eventful[edge.from] && !eventful[edge.to]) groups.unite(edge.from, edge.to);
  }
  std::map<std::uint32_t, std::set<std::uint32_t>> touched;
  for (const Edge& edge : task.edges) {
    if (eventful[edge.from] && !eventful[edge.to]) touched[groups.find(edge.to)].insert(edge.from);
  }
  std::vector<DoubtId> doubts;
  for (const Edge& edge : task.edges) {
    const std::uint32_t quiet = eventful[edge.from] ? edge.to : edge.from;
    if (is_passage(web, edge.doubt) && (eventful[quiet] || touched[groups.find(quiet)].size() > 1))
      doubts.push_back(edge.doubt);
  }
  for (std::size_t d = 0; d < web.doubts().size(); ++d) {
    if (web.doubts()[d].is_start()) doubts.emplace_back(d);
  }
  sort_unique(doubts);
  return doubts;
}

std::optional<std::vector<DoubtedSoftlock>> find_doubted_softlocks(const Web& web,
                                                                   std::span<const DoubtId> doubts,
                                                                   const SafeNodes& safe,
                                                                   std::uint64_t budget) {
  const Web extended = with_variables_for(web, doubts);
  const Task task =
      with_variables_ordered(Task(extended, {.first_unknown = VarId(web.variables().size())}));
  std::map<DoubtId, std::size_t> variables;
  for (std::size_t s = 0; s < task.variables.size(); ++s) {
    const StateVariable& variable = task.variables[s];
    if (variable.unknown) variables[doubts[variable.source.index() - web.variables().size()]] = s;
  }
  Explorer explorer(task, budget, task.regions_of(safe.nodes));
  if (!explorer.explore_forward() || !explorer.explore_backward(task.regions_of(safe.nodes)))
    return {};

  StateSets& sets = explorer.sets();
  const std::vector<bool> deadly = deadly_regions(extended, task);
  std::vector<DoubtedSoftlock> traps;
  std::set<ThingId> blamed;
  for (std::uint32_t e = 0; e < task.edges.size(); ++e) {
    const Edge& edge = task.edges[e];
    if (!edge.sure || deadly[edge.to] || blamed.contains(edge.cause)) continue;
    const StateSets::Set fatal_states = explorer.fatal_states(e, Explorer::Legs::sure);
    if (sets.spent()) return {};
    if (fatal_states == StateSets::none) continue;
    // To blame are the doubts that the player must pass to get here, and those that would let them
    // out.
    std::vector<std::uint8_t> values = sets.cheapest_member(fatal_states);
    DoubtedSoftlock trap{culprit_of(extended, edge)};
    for (const auto& [doubt, variable] : variables) {
      const std::uint8_t was = std::exchange(values[variable], 1);
      if (was == 0 && sets.holds(fatal_states, values)) continue;
      values[variable] = was;
      trap.doubts.push_back(doubt);
    }
    if (trap.doubts.empty()) continue;
    if (edge.cause) blamed.insert(edge.cause);
    traps.push_back(std::move(trap));
  }
  return traps;
}

}  // namespace wend::solver
