#include "check/softlocks.hpp"

#include <algorithm>
#include <map>
#include <tuple>

#include "base/ranges.hpp"
#include "base/text.hpp"
#include "check/monotone_softlocks.hpp"
#include "check/relaxed_softlocks.hpp"

namespace wend::solver {
namespace {

/// Each takes a search of its own, and nobody reads more.
constexpr std::size_t most_reported = 1000;

/// The thing to blame, the region that is entered if there is no such thing, and whether it kills.
using Blame = std::tuple<ThingId, std::uint32_t, bool>;

ThingId whole_of(const Web& web, ThingId thing) {
  return web[thing].part_of ? web[thing].part_of : thing;
}

std::map<Blame, std::vector<Target>> fatal_steps_of(Analysis& analysis) {
  const Task& task = analysis.task();
  const std::vector<bool> deadly = deadly_regions(analysis.web(), task);
  std::map<Blame, std::vector<Target>> fatal_steps;
  for (std::uint32_t e = 0; e < task.edges.size(); ++e) {
    const Edge& edge = task.edges[e];
    if (!edge.sure) continue;
    const StateSets::Set states = analysis.explorer()->fatal_states(e, Explorer::Legs::sure);
    if (states == StateSets::none) continue;
    fatal_steps[{edge.cause, edge.cause ? 0 : edge.to, deadly[edge.to]}].push_back(
        {edge.from, states, e});
  }
  return fatal_steps;
}

// Whether any step that trust could make sure is ever fatal. Only a leg that forces something can
// be in doubt for what it assumes.
bool may_hide_more(Analysis& analysis) {
  Explorer& explorer = *analysis.explorer();
  const std::vector<Edge>& edges = analysis.task().edges;
  return std::any_of(edges.begin(), edges.end(), [&](const Edge& edge) {
    return (edge.sure || !analysis.web()[edge.step.leg].forces.empty()) &&
           explorer.fatal_states(static_cast<std::uint32_t>(&edge - edges.data()),
                                 Explorer::Legs::any) != StateSets::none;
  });
}

// The edges of a path that ends with one of the fatal steps. Empty if the budget runs out before
// one is found.
std::vector<std::uint32_t> path_through(Analysis& analysis, std::span<const Target> fatal_steps) {
  std::optional<Path> path = analysis.path_to(fatal_steps);
  if (!path) return {};
  path->edges.push_back(
      std::find_if(fatal_steps.begin(), fatal_steps.end(), [&](const Target& fatal_states) {
        return fatal_states.region == path->end.region &&
               analysis.explorer()->sets().holds(fatal_states.states, path->end.values);
      })->edge);
  return std::move(path->edges);
}

}  // namespace

Thing culprit_of(const Web& web, const Edge& edge) {
  if (edge.cause) return web[edge.cause];
  const NodeId node = web[edge.step.leg].to;
  return {cat("node ", node.index()), "a way with no way back", {}, web[node].at};
}

bool Softlocks::is_blamed(const Analysis& analysis, const Edge& edge, bool kills) const {
  const Task& task = analysis.task();
  if (edge.cause)
    return ranges::contains(blamed_, std::pair(whole_of(analysis.web(), edge.cause), kills));
  return std::any_of(entered_.begin(), entered_.end(), [&](const auto& entered) {
    return task.region_of[entered.first.index()] == edge.to && entered.second == kills;
  });
}

void Softlocks::add(const Analysis& analysis, PlanWriter& writer,
                    std::span<const std::uint32_t> edges, bool kills) {
  writer.follow(edges.first(edges.size() - 1));
  const bool rests = writer.follow_fatal(edges.back());
  std::vector<std::string> assumes = writer.assumes();
  Plan witness = writer.finish();

  const Edge& edge = analysis.task().edges[edges.back()];
  const Web& web = analysis.web();
  Thing about = culprit_of(web, edge);
  // Where one step sets off several things, the last is to blame.
  const bool sets_off = edge.step.leg && web[edge.step.leg].how != Move::use &&
                        web[web[edge.step.leg].to].transit && !witness.events.empty() &&
                        (edge.cause || witness.steps.back().leg != edge.step.leg);
  if (const ThingId cause = sets_off ? witness.events.back().thing : edge.cause) {
    if (ranges::contains(blamed_, std::pair(whole_of(web, cause), kills))) return;
    blamed_.emplace_back(whole_of(web, cause), kills);
    about = web[cause];
  } else {
    entered_.emplace_back(analysis.web()[edge.step.leg].to, kills);
    witness.events.push_back({cat("take ", about.label)});
  }
  std::string message =
      cat(kills ? "a player can die trapped" : "a player can get stuck", ": after ",
          last_event_of(witness), " ",
          safe_.open_world ? "no way leads back to the start or to the main part of the level"
          : safe_.has_goal ? "the goal cannot be reached"
                           : "no exit can be reached");
  if (!rests)
    message = cat("after ", last_event_of(witness), " events set each other off for ever");
  std::erase_if(assumes, [&](const std::string& assumption) {
    return std::count(assumed_.begin(), assumed_.end(), assumption) > 0;
  });
  if (!assumes.empty()) message += cat(", assuming that ", join(assumes, " and that "));
  findings_.push_back(make_finding(!rests  ? "warp-loop"
                                   : kills ? "death-trap"
                                           : "softlock",
                                   std::move(about), std::move(message)));
  findings_.back().witness = std::move(witness);
}

bool Softlocks::search_monotone(const Analysis& analysis, std::vector<Fate>& fates) {
  const Task& task = analysis.task();
  const std::optional<Monotone> monotone = Monotone::of(task);
  if (!monotone) return false;
  const std::vector<bool> deadly = deadly_regions(analysis.web(), task);
  MonotoneSoftlocks traps(task, *monotone, task.regions_of(safe_.nodes), analysis.budget());
  PlanWriter writer(analysis.web(), task);
  for (std::uint32_t e = 0; e < task.edges.size(); ++e) {
    const bool kills = deadly[task.edges[e].to];
    if (is_blamed(analysis, task.edges[e], kills)) continue;
    if (findings_.size() >= most_reported) return false;
    if (const std::optional<Path> path = traps.lost_by(e))
      add(analysis, writer, path->edges, kills);
  }
  std::vector<Fate> by_region;
  by_region.reserve(task.regions());
  for (std::uint32_t region = 0; region < task.regions(); ++region) {
    by_region.push_back(traps.fate_of(region));
    // The verdict took the region for reached, and so has missed any item that lies there.
    if (!traps.is_complete() ||
        (by_region.back() == Fate::unreached && analysis.coverage().regions[region]))
      return false;
  }
  for (std::size_t node = 0; node < fates.size(); ++node)
    fates[node] = std::max(fates[node], by_region[task.region_of[node]]);
  return true;
}

bool Softlocks::search_otherwise(const Analysis& analysis, std::vector<Fate>& fates) {
  if (!search_monotone(analysis, fates)) search_relaxed(analysis);
  return false;
}

void Softlocks::search_relaxed(const Analysis& analysis) {
  const Task& task = analysis.task();
  const std::vector<bool> deadly = deadly_regions(analysis.web(), task);
  RelaxedSoftlocks traps(analysis, task.regions_of(safe_.nodes));
  PlanWriter writer(analysis.web(), task);
  const auto is_new = [&](const Edge& edge) { return !is_blamed(analysis, edge, deadly[edge.to]); };
  while (const std::optional<Path> path = traps.next(is_new))
    add(analysis, writer, path->edges, deadly[task.edges[path->edges.back()].to]);
  complete_ = false;
}

bool Softlocks::search(Analysis& analysis, std::vector<Fate>& fates) {
  const Task& task = analysis.task();
  Explorer* explorer = analysis.explorer();
  if (explorer == nullptr || !explorer->explore_backward(task.regions_of(safe_.nodes)))
    return search_otherwise(analysis, fates);

  // A region counts as a trap only on the terms on which a finding would: if sure legs lead in.
  StateSets& sets = explorer->sets();
  std::vector<Fate> by_region(task.regions(), Fate::unreached);
  for (std::uint32_t region = 0; region < task.regions(); ++region) {
    const StateSets::Set lost =
        sets.subtract(explorer->possible(region), explorer->winning(region));
    const StateSets::Set surely_lost = sets.intersect(lost, explorer->certain(region));
    if (surely_lost == StateSets::none) continue;
    by_region[region] = lost == explorer->possible(region) ? Fate::trapped : Fate::risky;
  }
  // What lies under a doubted thing within a trap is part of that trap.
  for (const Edge& edge : task.edges) {
    if (edge.doubt && by_region[edge.from] == Fate::trapped &&
        explorer->winning(edge.to) == StateSets::none &&
        explorer->possible(edge.to) != StateSets::none)
      by_region[edge.to] = Fate::trapped;
  }
  std::map<Blame, std::vector<Target>> fatal_steps = fatal_steps_of(analysis);
  if (sets.spent()) return search_otherwise(analysis, fates);
  for (std::size_t node = 0; node < fates.size(); ++node) {
    // Past the last of several goals nothing is left to reach, and that is no trap.
    if (fates[node] != Fate::unreached || !explorer->is_sliced())
      fates[node] = std::max(fates[node], safe_.has_milestones
                                              ? Fate::unreached
                                              : by_region[explorer->anchor(task.region_of[node])]);
  }

  PlanWriter writer(analysis.web(), task);
  std::size_t tried = findings_.size();
  for (const auto& [blame, targets] : fatal_steps) {
    const bool kills = std::get<bool>(blame);
    if (is_blamed(analysis, task.edges[targets.front().edge], kills)) continue;
    if (++tried > most_reported) return complete_ = false;
    const std::vector<std::uint32_t> edges = path_through(analysis, targets);
    complete_ = complete_ && !edges.empty();
    if (!edges.empty()) add(analysis, writer, edges, kills);
  }
  return complete_ &&
         (by_region[task.start] != Fate::unreached || may_hide_more(analysis) || sets.spent());
}

}  // namespace wend::solver
