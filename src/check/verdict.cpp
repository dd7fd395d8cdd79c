#include "check/verdict.hpp"

#include <algorithm>
#include <utility>

#include "base/text.hpp"
#include "check/causes.hpp"
#include "check/doubts.hpp"
#include "check/places.hpp"
#include "check/plans.hpp"

namespace wend::solver {
namespace {

constexpr std::string_view finishing = "whether the level can be finished";

class Judge {
 public:
  Judge(Analysis& analysis, std::span<const Waiver> waivers, const Level* level)
      : analysis_(analysis),
        web_(analysis.web()),
        task_(analysis.task()),
        waivers_(waivers),
        causes_(web_, task_, analysis.coverage(), level),
        writer_(web_, task_) {}

  Report run() && {
    mark_reached();
    const Places ends = ends_of(web_);
    if (!ends.empty()) judge_by_exits(ends);
    Places wanted = find_unreachable_objectives(!ends.empty());
    find_unreachable_maps();
    if (ends.empty() && report_.verdict == Verdict::unknown) judge_by_objectives(std::move(wanted));
    if (report_.verdict == Verdict::completable) doubt_the_rest(!ends.empty());
    return std::move(report_);
  }

 private:
  // A doubted warp may lead anywhere, which is no reason to show everywhere as reached.
  void mark_reached() {
    std::vector<bool> reached = analysis_.coverage().regions;
    if (!web_.doubts().empty()) {
      const auto is_a_way = [&](const Edge& edge) {
        return edge.sure || !leads_anywhere(web_, web_[edge.step.leg]);
      };
      const Coverage plain =
          Relaxation(task_).reach_from(task_.start, task_.initial_values(), is_a_way);
      for (std::size_t region = 0; region < reached.size(); ++region)
        reached[region] = reached[region] && plain.regions[region];
    }
    const auto is_sure = [](const Edge& edge) { return edge.sure; };
    const std::vector<bool> sure =
        std::all_of(task_.edges.begin(), task_.edges.end(), is_sure)
            ? reached
            : Relaxation(task_).reach_from(task_.start, task_.initial_values(), is_sure).regions;
    const Explorer* explorer = analysis_.is_explored_whole() ? analysis_.explorer() : nullptr;
    for (const std::uint32_t region : task_.region_of) {
      report_.fates.push_back(reached[region] ? Fate::reached : Fate::unreached);
      const bool is_certain =
          explorer != nullptr ? explorer->certain(region) != StateSets::none : sure[region];
      report_.in_doubt.push_back(reached[region] && !is_certain);
    }
  }

  [[nodiscard]] bool lies_in(const Place& place, std::uint32_t region) const {
    return std::any_of(place.nodes.begin(), place.nodes.end(),
                       [&](NodeId node) { return task_.region_of[node.index()] == region; });
  }

  void accept_plan() {
    report_.verdict = Verdict::completable;
    report_.assumes = writer_.assumes();
    report_.plan = writer_.finish();
  }

  void give_up(const Places& sought) {
    const Explorer* explorer = analysis_.explorer();
    if (explorer == nullptr || !analysis_.targets_of(sought).empty()) {
      report_.reasons.emplace_back("the solver's budget ran out before a way was found");
      return;
    }
    report_unknown(
        report_, web_,
        cat("every way to ", sought.size() > 1 ? "an exit" : web_[sought.front()->thing].label),
        critical_steps_to(analysis_, sought));
  }

  // The place may be none at all, so being out of reach is no fault.
  void doubt(const Place& place) {
    if (analysis_.may_reach(place)) return give_up({&place});
    report_unknown(report_, web_, finishing, {{place.doubt}});
    if (!place.nodes.empty())
      report_.reasons.push_back(cat(web_[place.thing].label, " ", causes_.explain(place)));
  }

  // Of several exits, it reports one that is behind a door, or else of the nearest.
  void report_not_completable(const Places& ends) {
    const auto rank = [&](const Place* place) {
      return std::pair(!causes_.is_behind_something(*place),
                       length(web_[place->thing].at - web_[web_.start()].at));
    };
    const Place& place =
        **std::min_element(ends.begin(), ends.end(),
                           [&](const Place* a, const Place* b) { return rank(a) < rank(b); });
    const std::string message =
        cat(ends.size() == 1 ? "" : cat("none of the ", ends.size(), " exits can be reached: "),
            web_[place.thing].label, " ", causes_.explain(place));
    report_.verdict = Verdict::not_completable;
    report_.reasons.push_back(message);
    report_.findings.push_back(make_finding("exit-unreachable", web_[place.thing], message));
  }

  void judge_by_exits(const Places& ends) {
    const auto may_reach = [&](const Place* place) { return analysis_.may_reach(*place); };
    Places open;
    std::copy_if(ends.begin(), ends.end(), std::back_inserter(open), may_reach);
    if (open.empty()) return judge_without_a_way(ends);
    find_spare_exits(ends);
    const std::optional<Path> path = analysis_.path_to(analysis_.targets_of(open));
    if (!path) return give_up(open);
    writer_.follow(path->edges);
    const auto end = std::find_if(open.begin(), open.end(), [&](const Place* place) {
      return lies_in(*place, path->end.region);
    });
    writer_.visit({end, 1});
    accept_plan();
    if (!(*end)->assumes.empty()) {
      report_.assumes.push_back((*end)->assumes);
    } else if ((*end)->doubt) {
      report_.assumes.push_back(cat(web_[(*end)->thing].label, " ends play"));
    }
  }

  void judge_without_a_way(const Places& ends) {
    if (ends.front()->doubt) return doubt(*ends.front());
    CriticalSteps other_ends;
    for (const Place* exit : places_of(web_, ends.front()->kind)) {
      if (exit->doubt && analysis_.may_reach(*exit)) other_ends.doubts.push_back(exit->doubt);
    }
    if (other_ends.doubts.empty()) return report_not_completable(ends);
    report_unknown(report_, web_, finishing, other_ends);
  }

  void find_spare_exits(const Places& ends) {
    for (const Place* end : ends) {
      const bool marked = end->kind == PlaceKind::exit && !end->doubt && end->assumes.empty();
      if (!marked || analysis_.may_reach(*end)) continue;
      const Thing& thing = web_[end->thing];
      report_.findings.push_back(make_finding("spare-exit-unreachable", thing,
                                              cat(thing.label, " ", causes_.explain(*end))));
    }
  }

  const Finding& report_unreachable(const Place& objective) {
    const Thing& thing = web_[objective.thing];
    const char* verb = objective.kind == PlaceKind::map ? " is never entered: it " : " ";
    Finding& finding = report_.findings.emplace_back(make_finding(
        rule_of(objective), thing, cat(thing.label, verb, causes_.explain(objective))));
    if (objective.required) finding.severity = Severity::error;
    return finding;
  }

  /// Returns those that may be reachable.
  Places find_unreachable_objectives(bool has_ends) {
    Places wanted;
    for (const Place* objective : objectives_of(web_)) {
      const bool is_item = objective->kind == PlaceKind::item;
      const bool decisive = decides(*objective, has_ends, has_milestones_);
      report_.items += is_item ? 1 : 0;
      if (analysis_.may_reach(*objective)) {
        report_.items_reached += is_item ? 1 : 0;
        if (!is_waived_doubt(*objective) && decisive) wanted.push_back(objective);
        continue;
      }
      const Finding& finding = report_unreachable(*objective);
      if (decisive && report_.reasons.empty() && waiver_for(finding, waivers_) == nullptr) {
        report_.verdict = Verdict::not_completable;
        report_.reasons.push_back(objective->kind == PlaceKind::milestone
                                      ? finding.message
                                      : cat("with no exit, every ", is_item ? "item" : "map",
                                            " must be reachable, but ", finding.message));
      }
    }
    return wanted;
  }

  // What is allowed to be out of reach may also be in doubt.
  bool is_waived_doubt(const Place& objective) {
    const Waiver* waiver = unreachable_waiver_for(web_, objective, waivers_);
    if (waiver == nullptr || analysis_.surely_reaches(objective)) return false;
    report_.waivers_used.push_back(waiver->source);
    return true;
  }

  void find_unreachable_maps() {
    for (const Place* map : places_of(web_, PlaceKind::map)) {
      if (!map->required && !analysis_.may_reach(*map)) report_unreachable(*map);
    }
  }

  // Places that the plan does without, and that would fail the level if they were out of reach.
  void doubt_the_rest(bool has_ends) {
    const bool items_decide = !has_ends && !has_milestones_;
    for (const Place& place : web_.places()) {
      const bool maybe_item = place.kind == PlaceKind::item && place.doubt && items_decide;
      const bool needed_map = place.required && has_ends && analysis_.may_reach(place);
      if (!(maybe_item || needed_map) || analysis_.surely_reaches(place) || is_waived_doubt(place))
        continue;
      return doubt(place);
    }
  }

  void judge_by_objectives(Places wanted) {
    if (wanted.empty()) return find_nothing_to_reach();
    for (SearchState at = analysis_.initial_state(); !wanted.empty();) {
      const std::vector<Target> targets = analysis_.targets_of(wanted);
      std::optional<Path> path = analysis_.path_nearby(at, targets);
      if (!path) {
        path = analysis_.path_to(targets);
        if (!path) return give_up({wanted.front()});
        if (at != analysis_.initial_state()) writer_.restart();
      }
      writer_.follow(path->edges);
      at = path->end;
      const auto here =
          std::stable_partition(wanted.begin(), wanted.end(),
                                [&](const Place* place) { return !lies_in(*place, at.region); });
      writer_.visit({here, wanted.end()});
      wanted.erase(here, wanted.end());
    }
    accept_plan();
  }

  void find_nothing_to_reach() {
    report_.reasons.emplace_back(nothing_to_reach);
    constexpr std::size_t most_remedies = 6;
    for (const Place* item : places_of(web_, PlaceKind::item)) {
      if (item->doubt && !item->nodes.empty() && report_.remedies.size() < most_remedies)
        add_remedies(report_, web_[item->doubt].remedies);
    }
    if (places_of(web_, PlaceKind::map).empty()) return;
    add_remedies(report_, {{"if the game has no ending, and every map should be entered",
                            "[play]\nreach = \"all-maps\"\n"}});
  }

  Analysis& analysis_;
  const Web& web_;
  const Task& task_;
  std::span<const Waiver> waivers_;
  bool has_milestones_ = !places_of(web_, PlaceKind::milestone).empty();
  Causes causes_;
  PlanWriter writer_;
  Report report_;
};

}  // namespace

Report judge(Analysis& analysis, std::span<const Waiver> waivers, const Level* level) {
  return Judge(analysis, waivers, level).run();
}

}  // namespace wend::solver
