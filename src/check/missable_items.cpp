#include "check/missable_items.hpp"

#include <algorithm>

#include "base/ranges.hpp"
#include "base/text.hpp"
#include "check/places.hpp"
#include "check/plans.hpp"
#include "check/web_copy.hpp"

namespace wend::solver {
namespace {

// The same web, with a last variable that says whether the body has been where it must touch the
// item: on one of its nodes that is no larger than a cell.
Web with_touching_of(const Web& web, const Place& item) {
  Web extended = without_legs(web);
  const VarId touched = extended.add(Variable{});
  const ActionId touch = extended.add(Action{.effect = {{touched}}, .thing = item.thing});
  for (Leg leg : web.legs()) {
    if (web[leg.to].size <= 1 && ranges::contains(item.nodes, leg.to)) leg.forces.push_back(touch);
    extended.add(std::move(leg));
  }
  // A variable counts only if it guards something.
  extended.add(Leg{.from = item.nodes.front(),
                   .to = extended.add(Node{.size = 0}),
                   .guard = {Test::is(touched, 1)},
                   .sure = false});
  return extended;
}

// By region: whoever is there has left play, or is on the way out and cannot turn back.
std::vector<bool> ending_regions(const Web& web, const Task& task) {
  std::vector<std::uint64_t> size(task.regions());
  std::vector<bool> ending(task.regions());
  for (std::size_t node = 0; node < web.nodes().size(); ++node) {
    size[task.region_of[node]] += web.nodes()[node].size;
    if (task.ends_play[node]) ending[task.region_of[node]] = true;
  }
  const auto ends = [&](std::uint32_t e) -> bool { return ending[task.edges[e].to]; };
  // No free leg leads to a region with a higher number.
  for (std::uint32_t region = 0; region < task.regions(); ++region) {
    if (size[region] <= 1 && !task.out[region].empty() && ranges::all_of(task.out[region], ends))
      ending[region] = true;
  }
  return ending;
}

/// False if the budget ran out.
bool search_for_loss(const Web& web, const Place& item, const SafeNodes& safe, std::uint64_t budget,
                     Report& report) {
  const Web extended = with_touching_of(web, item);
  std::vector<NodeId> sought = item.nodes;
  sought.emplace_back(web.nodes().size());
  Analysis analysis(extended, {.watched = VarId(web.variables().size())}, budget, sought);
  const Task& task = analysis.task();
  Explorer* explorer = analysis.explorer();
  if (explorer == nullptr || !explorer->explore_backward(task.regions_of(safe.nodes)) ||
      !explorer->explore_toward(task.regions_of(item.nodes)))
    return false;
  const auto touched =
      ranges::find(task.variables, VarId(web.variables().size()), &StateVariable::source);
  const std::vector<bool> ending = ending_regions(extended, task);
  PlanWriter writer(extended, task);
  for (std::uint32_t e = 0; e < task.edges.size(); ++e) {
    if (!task.edges[e].sure || ending[task.edges[e].to]) continue;
    std::vector<Test> untouched;
    if (touched != task.variables.end() &&
        !explorer->task().variables[touched - task.variables.begin()].is_sliced_off)
      untouched = {Test::is(VarId(touched - task.variables.begin()), 0)};
    const Target losing{task.edges[e].from, explorer->losing_states(e, untouched), e};
    if (explorer->sets().spent()) return false;
    if (losing.states == StateSets::none) continue;
    const std::optional<Path> path = analysis.path_to({&losing, 1});
    if (!path) return false;
    writer.follow(path->edges);
    writer.follow_fatal(e);
    const bool ends_play = task.ends_play[writer.at().index()];
    Plan witness = writer.finish();
    if (ends_play) continue;
    const Thing& thing = web[item.thing];
    const std::string step = witness.events.empty() || !task.edges[e].cause
                                 ? "a step with no way back"
                                 : last_event_of(witness);
    report.findings.push_back(make_finding(
        "missable-item", thing,
        cat(thing.label, " can be missed for good: after ", step, " no way leads to it")));
    report.findings.back().witness = std::move(witness);
    break;
  }
  return true;
}

}  // namespace

void find_missable_items(const Web& web, const SafeNodes& safe, std::uint64_t budget,
                         Report& report) {
  Places items = places_of(web, PlaceKind::item);
  std::erase_if(items, [&](const Place* item) {
    const auto is_reached = [&](NodeId node) {
      return report.fates[node.index()] != Fate::unreached;
    };
    return item->doubt || ranges::none_of(item->nodes, is_reached);
  });
  for (std::size_t i = 0; i < items.size(); ++i) {
    if (search_for_loss(web, *items[i], safe, budget, report)) continue;
    report.unsearched.push_back(cat("whether ", web[items[i]->thing].label,
                                    i + 1 < items.size() ? ", or a later item," : "",
                                    " can be missed"));
    return;
  }
}

}  // namespace wend::solver
