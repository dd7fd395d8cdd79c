#include "check/verdict.hpp"

#include <algorithm>
#include <set>
#include <utility>

#include "base/text.hpp"
#include "check/causes.hpp"
#include "check/places.hpp"
#include "check/plans.hpp"

namespace wend::solver {
namespace {

class Judge {
 public:
  Judge(Inquiry& inquiry, std::span<const Waiver> waivers)
      : inquiry_(inquiry),
        web_(inquiry.web()),
        puzzle_(inquiry.puzzle()),
        waivers_(waivers),
        causes_(web_, puzzle_, inquiry.coverage()),
        writer_(web_, puzzle_) {}

  Report run() && {
    for (const std::uint32_t region : puzzle_.region_of) {
      report_.fates.push_back(inquiry_.coverage().regions[region] ? Fate::reached
                                                                  : Fate::unreached);
    }
    const Places ends = ends_of(web_);
    if (!ends.empty()) judge_by_exits(ends);
    Places wanted = find_unreachable_items(ends.empty());
    if (ends.empty() && report_.verdict == Verdict::unknown) judge_by_items(std::move(wanted));
    return std::move(report_);
  }

 private:
  [[nodiscard]] bool lies_in(const Place& place, std::uint32_t region) const {
    return std::any_of(place.nodes.begin(), place.nodes.end(),
                       [&](NodeId node) { return puzzle_.region_of[node.index()] == region; });
  }

  void accept_plan() {
    report_.verdict = Verdict::completable;
    report_.assumes = writer_.assumes();
    report_.plan = writer_.finish();
  }

  void give_up(const Places& sought) {
    const Explorer* explorer = inquiry_.explorer();
    if (explorer == nullptr || !inquiry_.targets_of(sought).empty()) {
      report_.reasons.emplace_back("the solver's budget ran out before a way was found");
      return;
    }
    constexpr std::size_t most_named = 5;
    std::set<std::string> unsure;
    for (std::size_t e = 0; e < puzzle_.edges.size() && unsure.size() < most_named; ++e) {
      const Edge& edge = puzzle_.edges[e];
      const bool leaves_certainty = explorer->certain(edge.from) != StateSets::none;
      if (!edge.sure && inquiry_.coverage().edges[e] && leaves_certainty && edge.cause)
        unsure.insert(web_[edge.cause].label);
    }
    report_.reasons.push_back(cat(
        "every way to ", web_[sought.front()->thing].label, " depends on a step that may not work",
        unsure.empty() ? "" : ": ", join(std::vector(unsure.begin(), unsure.end()), ", ")));
  }

  // Of several exits, it tells of one that is behind a door, or else of the nearest.
  void condemn(const Places& ends) {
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
    const auto may_reach = [&](const Place* end) { return inquiry_.may_reach(*end); };
    if (std::none_of(ends.begin(), ends.end(), may_reach)) return condemn(ends);
    const std::optional<Way> way = inquiry_.way_to(inquiry_.targets_of(ends));
    if (!way) return give_up(ends);
    writer_.follow(way->edges);
    const auto end = std::find_if(ends.begin(), ends.end(), [&](const Place* place) {
      return lies_in(*place, way->end.region);
    });
    writer_.visit({end, 1});
    accept_plan();
  }

  /// Returns the items that may be reachable.
  Places find_unreachable_items(bool decisive) {
    Places wanted;
    for (const Place* item : places_of(web_, PlaceKind::item)) {
      ++report_.items;
      if (inquiry_.may_reach(*item)) {
        ++report_.items_reached;
        wanted.push_back(item);
        continue;
      }
      const Thing& thing = web_[item->thing];
      const std::string message = cat(thing.label, " ", causes_.explain(*item));
      report_.findings.push_back(make_finding("item-unreachable", thing, message));
      if (decisive && report_.reasons.empty() && !is_excused(thing, waivers_)) {
        report_.verdict = Verdict::not_completable;
        report_.reasons.push_back(cat("with no exit, every item must be reachable, but ", message));
      }
    }
    return wanted;
  }

  void judge_by_items(Places wanted) {
    if (wanted.empty()) {
      report_.reasons.emplace_back(nothing_to_reach);
      return;
    }
    for (Position at = inquiry_.beginning(); !wanted.empty();) {
      const std::vector<Target> targets = inquiry_.targets_of(wanted);
      std::optional<Way> way = inquiry_.way_nearby(at, targets);
      if (!way) {
        way = inquiry_.way_to(targets);
        if (!way) return give_up(wanted);
        if (at != inquiry_.beginning()) writer_.restart();
      }
      writer_.follow(way->edges);
      at = way->end;
      const auto here =
          std::stable_partition(wanted.begin(), wanted.end(),
                                [&](const Place* place) { return !lies_in(*place, at.region); });
      writer_.visit({here, wanted.end()});
      wanted.erase(here, wanted.end());
    }
    accept_plan();
  }

  Inquiry& inquiry_;
  const Web& web_;
  const Puzzle& puzzle_;
  std::span<const Waiver> waivers_;
  Causes causes_;
  PlanWriter writer_;
  Report report_;
};

}  // namespace

Report judge(Inquiry& inquiry, std::span<const Waiver> waivers) {
  return Judge(inquiry, waivers).run();
}

}  // namespace wend::solver
