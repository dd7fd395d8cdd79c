#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "base/text.hpp"
#include "check/causes.hpp"
#include "check/explorer.hpp"
#include "check/optimism.hpp"
#include "check/ordering.hpp"
#include "check/plans.hpp"
#include "check/puzzle.hpp"
#include "check/ways.hpp"
#include <wend/check/check.hpp>

namespace wend {
namespace {

using solver::Position;
using solver::StateSets;
using solver::Strategy;
using solver::Values;
using solver::Way;

/// States that are sought in one region, and the edge to take from them, if any.
struct Target {
  std::uint32_t region = 0;
  StateSets::Set states = StateSets::all;
  std::uint32_t edge = 0;
};

void add(Report& report, Finding finding, std::span<const Waiver> waivers) {
  for (const Waiver& waiver : waivers) {
    if (!finding.waived && waiver.covers(finding)) finding.waived = waiver.reason;
  }
  (finding.waived ? report.waived : report.findings).push_back(std::move(finding));
}

class Checker {
 public:
  Checker(const Web& web, std::span<const Waiver> waivers, const CheckOptions& options,
          Report& report)
      : web_(web),
        waivers_(waivers),
        budget_(options.budget),
        report_(report),
        puzzle_(solver::with_slots_in_order(solver::Puzzle(web))),
        coverage_(solver::play_optimistically(puzzle_)),
        explorer_(puzzle_, budget_),
        writer_(web, puzzle_) {}

  void run() {
    explored_ = explorer_.go_forward();
    if (explored_) {
      solver::Coverage exact = explorer_.coverage();
      if (!explorer_.sets().spent()) coverage_ = std::move(exact);
    }
    for (const std::uint32_t region : puzzle_.region_of) {
      report_.fates.push_back(coverage_.regions[region] ? Fate::reached : Fate::unreached);
    }
    const solver::Causes causes(web_, puzzle_, coverage_);
    std::vector<const Place*> ends = places(PlaceKind::goal);
    if (ends.empty()) ends = places(PlaceKind::exit);
    if (!ends.empty()) {
      judge_by_exits(ends, causes);
      find_softlocks();
    }
    const std::vector<const Place*> wanted = find_unreachable_items(causes, ends.empty());
    if (ends.empty()) judge_by_items(wanted);
    measure();
  }

 private:
  [[nodiscard]] std::vector<const Place*> places(PlaceKind kind) const {
    std::vector<const Place*> found;
    for (const Place& place : web_.places()) {
      if (place.kind == kind) found.push_back(&place);
    }
    return found;
  }

  [[nodiscard]] std::uint32_t region_of(NodeId node) const {
    return puzzle_.region_of[node.index()];
  }

  [[nodiscard]] bool may_reach(const Place& place) const {
    return std::any_of(place.nodes.begin(), place.nodes.end(),
                       [&](NodeId node) { return coverage_.regions[region_of(node)]; });
  }

  [[nodiscard]] bool lies_in(const Place& place, std::uint32_t region) const {
    return std::any_of(place.nodes.begin(), place.nodes.end(),
                       [&](NodeId node) { return region_of(node) == region; });
  }

  [[nodiscard]] std::vector<Target> targets_of(std::span<const Place* const> sought) const {
    std::vector<Target> targets;
    for (const Place* place : sought) {
      for (const NodeId node : place->nodes) {
        const std::uint32_t region = region_of(node);
        const StateSets::Set states = explored_ ? explorer_.certain(region) : StateSets::all;
        if (states != StateSets::none) targets.push_back({region, states});
      }
    }
    return targets;
  }

  [[nodiscard]] Position beginning() const { return {puzzle_.start, puzzle_.initial_values()}; }

  solver::Predicate among(std::vector<Target> targets) {
    const auto by_region = [](const Target& a, const Target& b) { return a.region < b.region; };
    std::sort(targets.begin(), targets.end(), by_region);
    return [this, by_region, sorted = std::move(targets)](std::uint32_t region, Values values) {
      const auto [first, last] =
          std::equal_range(sorted.begin(), sorted.end(), Target{region}, by_region);
      return std::any_of(first, last, [&](const Target& target) {
        return explorer_.sets().holds(target.states, values);
      });
    };
  }

  std::optional<Way> shortest_if_small(const solver::Quest& quest) const {
    constexpr std::uint64_t small = 100'000;
    return find_way(puzzle_, quest, Strategy::shortest, std::min(budget_, small));
  }

  // The shortest way from the start if the puzzle is small. Otherwise a way that makes the fewest
  // lasting changes, which the sets of states tell us exactly.
  std::optional<Way> way_to(const std::vector<Target>& targets) {
    if (targets.empty()) return {};
    solver::Quest quest{beginning(), among(targets)};
    if (std::optional<Way> way = shortest_if_small(quest)) return way;
    if (explored_) {
      std::vector<std::uint8_t> leanest;
      std::size_t fewest = ~std::size_t{0};
      for (const Target& target : targets) {
        std::vector<std::uint8_t> values = explorer_.sets().leanest(target.states);
        std::size_t changes = 0;
        for (std::size_t i = 0; i < values.size(); ++i) {
          if (puzzle_.slots[i].lasting && values[i] != puzzle_.slots[i].initial) ++changes;
        }
        if (changes < fewest) leanest = std::move(values);
        fewest = std::min(fewest, changes);
      }
      quest.allowed = [this, leanest](std::uint32_t /*region*/, Values values) {
        for (std::size_t i = 0; i < values.size(); ++i) {
          const solver::Slot& slot = puzzle_.slots[i];
          if (slot.lasting && values[i] != slot.initial && values[i] != leanest[i]) return false;
        }
        return true;
      };
    }
    return find_way(puzzle_, quest, Strategy::eager, budget_);
  }

  void accept_plan() {
    report_.verdict = Verdict::completable;
    report_.assumes = writer_.assumes();
    report_.plan = writer_.finish();
  }

  void give_up(std::span<const Place* const> sought) {
    writer_.finish();
    if (!explored_ || !targets_of(sought).empty()) {
      report_.reasons.emplace_back("the solver's budget ran out before a way was found");
      return;
    }
    std::set<std::string> unsure;
    for (std::size_t e = 0; e < puzzle_.edges.size(); ++e) {
      const solver::Edge& edge = puzzle_.edges[e];
      const bool leaves_certainty = explorer_.certain(edge.from) != StateSets::none;
      if (!edge.sure && coverage_.edges[e] && leaves_certainty && edge.cause && unsure.size() < 5) {
        unsure.insert(web_[edge.cause].label);
      }
    }
    report_.reasons.push_back(cat(
        "every way to ", web_[sought.front()->thing].label, " depends on a step that may not work",
        unsure.empty() ? "" : ": ", join(std::vector(unsure.begin(), unsure.end()), ", ")));
  }

  void judge_by_exits(std::span<const Place* const> ends, const solver::Causes& causes) {
    if (std::none_of(ends.begin(), ends.end(), [&](const Place* p) { return may_reach(*p); })) {
      // Of several exits, tell of one that is behind a door, or else of the nearest.
      const auto rank = [&](const Place* place) {
        return std::pair(!causes.is_behind_something(*place),
                         length(web_[place->thing].at - web_[web_.start()].at));
      };
      const Place& place =
          **std::min_element(ends.begin(), ends.end(),
                             [&](const Place* a, const Place* b) { return rank(a) < rank(b); });
      const std::string message =
          cat(ends.size() == 1 ? "" : cat("none of the ", ends.size(), " exits can be reached: "),
              web_[place.thing].label, " ", causes.explain(place));
      report_.verdict = Verdict::not_completable;
      report_.reasons.push_back(message);
      add(report_, make_finding("exit-unreachable", web_[place.thing], message), waivers_);
    } else if (const std::optional<Way> way = way_to(targets_of(ends))) {
      writer_.follow(way->edges);
      writer_.visit(**std::find_if(ends.begin(), ends.end(), [&](const Place* place) {
        return lies_in(*place, way->end.region);
      }));
      accept_plan();
    } else {
      give_up(ends);
    }
  }

  /// Returns the items that may be reachable.
  std::vector<const Place*> find_unreachable_items(const solver::Causes& causes, bool decisive) {
    std::vector<const Place*> wanted;
    for (const Place* item : places(PlaceKind::item)) {
      ++report_.items;
      if (may_reach(*item)) {
        ++report_.items_reached;
        wanted.push_back(item);
        continue;
      }
      const std::size_t before = report_.findings.size();
      const Thing& thing = web_[item->thing];
      const std::string message = cat(thing.label, " ", causes.explain(*item));
      add(report_, make_finding("item-unreachable", thing, message), waivers_);
      if (decisive && report_.findings.size() > before && report_.reasons.empty()) {
        report_.verdict = Verdict::not_completable;
        report_.reasons.push_back(cat("with no exit, every item must be reachable, but ", message));
      }
    }
    return wanted;
  }

  void judge_by_items(std::vector<const Place*> wanted) {
    if (report_.verdict == Verdict::not_completable) return;
    if (wanted.empty()) {
      report_.reasons.emplace_back("there is nothing to reach: no exit and no item was found");
      return;
    }
    for (Position at = beginning(); !wanted.empty();) {
      const std::vector<Target> targets = targets_of(wanted);
      const solver::Quest quest{at, among(targets)};
      std::optional<Way> way = shortest_if_small(quest);
      if (!way) way = find_way(puzzle_, quest, Strategy::eager, budget_ / 100);
      if (!way) {
        way = way_to(targets);
        if (!way) return give_up(wanted);
        if (at.region != puzzle_.start || at.values != puzzle_.initial_values()) writer_.restart();
      }
      writer_.follow(way->edges);
      at = way->end;
      const auto here =
          std::stable_partition(wanted.begin(), wanted.end(),
                                [&](const Place* place) { return !lies_in(*place, at.region); });
      std::for_each(here, wanted.end(), [&](const Place* place) { writer_.visit(*place); });
      wanted.erase(here, wanted.end());
    }
    accept_plan();
  }

  void find_softlocks() {
    report_.softlock_search = SoftlockSearch::cut_short;
    std::vector<bool> exits(puzzle_.regions());
    std::vector<bool> deadly(puzzle_.regions());
    for (std::size_t node = 0; node < web_.nodes().size(); ++node) {
      if (puzzle_.ends_play[node]) exits[puzzle_.region_of[node]] = true;
      if (web_.nodes()[node].deadly) deadly[puzzle_.region_of[node]] = true;
    }
    if (!explored_ || !explorer_.go_backward(exits)) return;
    for (bool spread = true; std::exchange(spread, false);) {
      for (const solver::Edge& edge : puzzle_.edges) {
        if (deadly[edge.from] || !deadly[edge.to] || !edge.sure || !edge.guard.empty()) continue;
        deadly[edge.from] = spread = true;
      }
    }

    StateSets& sets = explorer_.sets();
    std::vector<Fate> fates = report_.fates;
    for (std::size_t node = 0; node < fates.size(); ++node) {
      const std::uint32_t region = puzzle_.region_of[node];
      const StateSets::Set lost =
          sets.without(explorer_.possible(region), explorer_.winning(region));
      if (lost == StateSets::none) continue;
      fates[node] = lost == explorer_.possible(region) ? Fate::trapped : Fate::risky;
    }
    // One finding for each thing to blame. Edges that cross no thing go by where they lead.
    std::map<std::tuple<ThingId, std::uint32_t, bool>, std::vector<Target>> brinks;
    for (std::uint32_t e = 0; e < puzzle_.edges.size(); ++e) {
      const solver::Edge& edge = puzzle_.edges[e];
      const StateSets::Set states = explorer_.brink(edge);
      if (states == StateSets::none) continue;
      brinks[{edge.cause, edge.cause ? 0 : edge.to, deadly[edge.to]}].push_back(
          {edge.from, states, e});
    }
    if (sets.spent()) return;

    report_.fates = std::move(fates);
    report_.softlock_search = SoftlockSearch::complete;
    // Each takes a search of its own, and nobody reads more.
    constexpr std::size_t most_reported = 1000;
    std::size_t reported = 0;
    for (const auto& [cause, targets] : brinks) {
      if (++reported > most_reported) {
        report_.softlock_search = SoftlockSearch::cut_short;
        return;
      }
      report_softlock(targets, std::get<2>(cause));
    }
  }

  void report_softlock(const std::vector<Target>& targets, bool kills) {
    const std::optional<Way> way = way_to(targets);
    if (!way) {
      report_.softlock_search = SoftlockSearch::cut_short;
      return;
    }
    const Target& last = *std::find_if(targets.begin(), targets.end(), [&](const Target& target) {
      return target.region == way->end.region &&
             explorer_.sets().holds(target.states, way->end.values);
    });
    writer_.follow(way->edges);
    writer_.follow_fatal(last.edge);
    Plan witness = writer_.finish();

    const solver::Edge& edge = puzzle_.edges[last.edge];
    Thing about;
    if (edge.cause) {
      about = web_[edge.cause];
    } else {
      const NodeId node = web_[edge.step.leg].to;
      about = {cat("node ", node.index()), "a way with no way back", {}, web_[node].at};
      witness.events.push_back({cat("take ", about.label)});
    }
    const std::string message =
        cat(kills ? "a player can die trapped: " : "a player can get stuck: ", "after \"",
            witness.events.back().text, "\" no exit can be reached");
    Finding finding = make_finding(kills ? "death-trap" : "softlock", std::move(about), message);
    finding.witness = std::move(witness);
    add(report_, std::move(finding), waivers_);
  }

  void measure() {
    search::DisjointSets joined(web_.nodes().size());
    for (const Leg& leg : web_.legs()) joined.unite(leg.from.index(), leg.to.index());
    std::set<std::uint32_t> pockets;
    for (std::uint32_t node = 0; node < web_.nodes().size(); ++node) {
      const std::uint64_t size = web_.nodes()[node].size;
      if (report_.fates[node] != Fate::unreached) report_.reached += size;
      if (report_.fates[node] == Fate::trapped) report_.trapped += size;
      if (size > 0) pockets.insert(joined.find(node));
    }
    pockets.erase(joined.find(web_.start().index()));
    report_.sealed_pockets = static_cast<std::uint32_t>(pockets.size());
  }

  const Web& web_;
  std::span<const Waiver> waivers_;
  std::uint64_t budget_;
  Report& report_;
  solver::Puzzle puzzle_;
  solver::Coverage coverage_;
  solver::Explorer explorer_;
  solver::PlanWriter writer_;
  bool explored_ = false;
};

std::set<std::string> assumptions_in(const Web& web) {
  std::set<std::string> all;
  for (const Leg& leg : web.legs()) {
    for (const ActionId action : leg.forces) all.insert(web[action].assumes);
  }
  all.erase("");
  return all;
}

// The same web, in which a leg is merely possible if it assumes anything but what is `granted`.
Web doubting(const Web& web, const std::set<std::string>& granted) {
  Web copy;
  for (const Thing& thing : web.things()) copy.add(thing);
  for (const Node& node : web.nodes()) copy.add(node);
  for (const Variable& variable : web.variables()) copy.add(variable);
  for (const Action& action : web.actions()) copy.add(action);
  for (const Place& place : web.places()) copy.add(place);
  for (Leg leg : web.legs()) {
    for (const ActionId action : leg.forces) {
      leg.sure = leg.sure && (web[action].assumes.empty() || granted.contains(web[action].assumes));
    }
    copy.add(std::move(leg));
  }
  copy.set_start(web.start());
  return copy;
}

// Takes on trust no more than the verdict needs.
Report solve_warily(const Web& web, std::span<const Waiver> waivers, const CheckOptions& options) {
  const auto granting = [&](const std::set<std::string>& granted, bool all) {
    Report report;
    const Web wary = all ? Web() : doubting(web, granted);
    Checker(all ? web : wary, waivers, options, report).run();
    return report;
  };
  const std::set<std::string> all = assumptions_in(web);
  Report best = granting({}, all.empty());
  if (all.empty() || best.verdict != Verdict::unknown) return best;
  best = granting(all, true);
  for (const std::string& spared : std::vector(best.assumes)) {
    std::set<std::string> rest(best.assumes.begin(), best.assumes.end());
    if (rest.erase(spared) == 0 || rest.empty()) continue;
    Report fewer = granting(rest, false);
    if (fewer.verdict == Verdict::completable) best = std::move(fewer);
  }
  return best;
}

Report solve(const About& about, const Web& web, const CheckOptions& options) {
  Report report;
  report.reasons = about.doubts;
  if (report.reasons.empty() && !web.start()) report.reasons.emplace_back("no start was found");
  if (report.reasons.empty()) report = solve_warily(web, about.waivers, options);
  for (const Finding& finding : about.findings) add(report, finding, about.waivers);
  return report;
}

}  // namespace

Report check(const Level& level, const Web& web, const CheckOptions& options) {
  return solve(level.about(), web, options);
}

Report check(const Web& web, const CheckOptions& options) { return solve({}, web, options); }

}  // namespace wend
