#include "check/doubts.hpp"

#include <algorithm>
#include <set>
#include <utility>

#include "base/ranges.hpp"
#include "base/sorted.hpp"
#include "base/text.hpp"

namespace wend::solver {
namespace {

constexpr std::size_t most_named = 5;

/// Unsure edges stand or fall together if they have one doubt or, without one, one cause. Those
/// without a doubt sort first, and so are the first to be done without: they have no remedy.
using EdgeGroup = std::tuple<bool, DoubtId, ThingId>;

EdgeGroup group_of(const Edge& edge) {
  return {static_cast<bool>(edge.doubt), edge.doubt, edge.doubt ? ThingId() : edge.cause};
}

// The shortest tail of the list with which the relaxation still gets there begins with one that is
// needed. That is kept, and the same is done with what follows it (after Junker, "QuickXplain",
// AAAI 2004).
std::vector<EdgeGroup> fewest_of(const std::vector<EdgeGroup>& all, const Task& task,
                                 std::span<const NodeId> sought) {
  constexpr std::size_t most_needed = 20;
  std::vector<search::Lists::Entry> entries;
  for (std::uint32_t e = 0; e < task.edges.size(); ++e) {
    if (task.edges[e].sure) continue;
    const auto group = std::lower_bound(all.begin(), all.end(), group_of(task.edges[e]));
    if (group != all.end() && *group == group_of(task.edges[e]))
      entries.emplace_back(group - all.begin(), e);
  }
  const search::Lists edges_of(all.size(), entries);
  const Relaxation relaxation(task);
  std::vector<EdgeGroup> needed;
  std::vector<bool> is_needed(task.edges.size());
  std::size_t next = 0;
  while (next < all.size() && needed.size() < most_needed) {
    std::vector<bool> is_usable = is_needed;
    std::size_t tail = all.size();
    const auto lengthen_tail = [&](const Coverage& so_far) -> std::span<const std::uint32_t> {
      const auto is_reached = [&](NodeId node) {
        return so_far.regions[task.region_of[node.index()]];
      };
      if (tail == next || ranges::any_of(sought, is_reached)) return {};
      for (const std::uint32_t e : edges_of[--tail]) is_usable[e] = true;
      return edges_of[tail];
    };
    const auto usable = [&](const Edge& edge) {
      return edge.sure || is_usable[&edge - task.edges.data()];
    };
    static_cast<void>(
        relaxation.reach_from(task.start, task.initial_values(), usable, lengthen_tail));
    if (tail == all.size()) return needed;
    needed.push_back(all[tail]);
    for (const std::uint32_t e : edges_of[tail]) is_needed[e] = true;
    next = tail + 1;
  }
  needed.insert(needed.end(), all.begin() + static_cast<std::ptrdiff_t>(next), all.end());
  return needed;
}

}  // namespace

CriticalSteps critical_steps_to(Analysis& analysis, const Places& sought) {
  const Task& task = analysis.task();
  std::vector<EdgeGroup> all;
  std::vector<EdgeGroup> first_met;
  for (std::size_t e = 0; e < task.edges.size(); ++e) {
    const Edge& edge = task.edges[e];
    if (edge.sure || !analysis.coverage().edges[e]) continue;
    all.push_back(group_of(edge));
    if (analysis.explorer() == nullptr ||
        analysis.explorer()->certain(analysis.explorer()->anchor(edge.from)) != StateSets::none)
      first_met.push_back(all.back());
  }
  sort_unique(all);
  sort_unique(first_met);
  const std::vector<EdgeGroup> fewest = fewest_of(all, task, nodes_of(sought));
  CriticalSteps critical;
  // The relaxation needs none where the sure way fails by a key that is used up.
  for (const auto& [named, doubt, cause] : fewest.empty() ? first_met : fewest) {
    if (named) critical.doubts.push_back(doubt);
    if (cause) critical.others.push_back(cause);
  }
  return critical;
}

void report_unknown(Report& report, const Web& web, std::string_view question,
                    const CriticalSteps& critical) {
  report.verdict = Verdict::unknown;
  std::size_t named = 0;
  for (const DoubtId id : critical.doubts) {
    const Doubt& doubt = web[id];
    if (std::count(report.doubted.begin(), report.doubted.end(), doubt.thing) > 0) continue;
    if (++named > most_named) continue;
    report.reasons.push_back(
        cat(question, " depends on ", web[doubt.thing].label, ", which ", doubt.text));
    std::vector<Remedy> remedies = doubt.remedies;
    for (Remedy& remedy : remedies) {
      if (critical.doubts.size() > 1 || !report.doubted.empty())
        remedy.when = cat("for ", web[doubt.thing].label, ", ", remedy.when);
    }
    report.doubted.push_back(doubt.thing);
    add_remedies(report, remedies);
  }
  if (named > most_named)
    report.reasons.push_back(
        cat("it also depends on ", counted(named - most_named, "more such thing")));
  if (critical.others.empty() && !critical.doubts.empty()) return;

  std::set<std::string> labels;
  for (const ThingId thing : critical.others) {
    if (labels.size() < most_named && labels.insert(web[thing].label).second)
      report.doubted.push_back(thing);
  }
  report.reasons.push_back(cat(question, " depends on a step that may not work",
                               labels.empty() ? "" : ": ",
                               join(std::vector(labels.begin(), labels.end()), ", ")));
}

void add_remedies(Report& report, const std::vector<Remedy>& remedies) {
  for (const Remedy& remedy : remedies) {
    const auto is_same = [&](const Remedy& other) { return other.lines == remedy.lines; };
    if (std::none_of(report.remedies.begin(), report.remedies.end(), is_same))
      report.remedies.push_back(remedy);
  }
}

}  // namespace wend::solver
