// The public `check`: the verdict, the softlocks, and the doubts and waivers that bear on them.

#include <algorithm>
#include <memory>
#include <set>
#include <utility>

#include "base/ranges.hpp"
#include "base/text.hpp"
#include "check/analysis.hpp"
#include "check/doubted_softlocks.hpp"
#include "check/doubts.hpp"
#include "check/idle_events.hpp"
#include "check/missable_items.hpp"
#include "check/places.hpp"
#include "check/softlocks.hpp"
#include "check/verdict.hpp"
#include <wend/check/check.hpp>

namespace wend {
namespace {

using Assumptions = std::set<std::string>;

/// A verdict, and the analysis that earned it.
struct Judgement {
  std::unique_ptr<solver::Analysis> analysis;
  Report report;
  bool trusts_all = false;
};

// The legs that assume anything but what is `granted`.
solver::Exclusions exclusions_beyond(const Web& web, const Assumptions& granted) {
  solver::Exclusions exclusions;
  for (std::size_t i = 0; i < web.legs().size(); ++i) {
    const Leg& leg = web.legs()[i];
    const auto is_doubted = [&](ActionId action) {
      return !web[action].assumes.empty() && !web[action].is_vouched_for &&
             !granted.contains(web[action].assumes);
    };
    if (leg.sure && std::any_of(leg.forces.begin(), leg.forces.end(), is_doubted))
      exclusions.legs.emplace_back(i);
  }
  return exclusions;
}

// Takes on trust no more than the verdict needs.
Judgement judge_with_fewest_assumptions(const Web& web, const Level* level,
                                        std::span<const Waiver> waivers, std::uint64_t budget) {
  const auto rule = [&](const solver::Exclusions& exclusions) {
    auto analysis = std::make_unique<solver::Analysis>(web, exclusions, budget);
    solver::Places places = solver::places_of(web, PlaceKind::map);
    for (const Place* item : solver::places_of(web, PlaceKind::item)) places.push_back(item);
    const bool is_settled = analysis->settle(places);
    Report report = judge(*analysis, waivers, level);
    if (!is_settled) report.unsearched.emplace_back("whether every item and map can be reached");
    return Judgement{std::move(analysis), std::move(report), exclusions.legs.empty()};
  };
  Judgement best = rule(exclusions_beyond(web, {}));
  if (best.trusts_all || best.report.verdict != Verdict::unknown) return best;
  // One analysis may take all the memory that is allowed, so no two are held at once.
  best.analysis.reset();
  best = rule({});
  solver::Exclusions exclusions;
  for (const std::string& spared : std::vector(best.report.assumes)) {
    Assumptions rest(best.report.assumes.begin(), best.report.assumes.end());
    if (rest.erase(spared) == 0 || rest.empty()) continue;
    best.analysis.reset();
    Judgement fewer = rule(exclusions_beyond(web, rest));
    if (fewer.report.verdict != Verdict::completable) continue;
    best = std::move(fewer);
    exclusions = exclusions_beyond(web, rest);
  }
  if (!best.analysis) best.analysis = std::make_unique<solver::Analysis>(web, exclusions, budget);
  return best;
}

// A broken warp is an error if a player can take it. If that hangs on a doubt, so does the pass.
void check_broken_warps(Judgement& judgement, std::span<const Waiver> waivers,
                        std::vector<Finding>& own) {
  solver::Analysis& analysis = *judgement.analysis;
  const Web& web = analysis.web();
  for (const Place* warp : solver::places_of(web, PlaceKind::broken_warp)) {
    if (!analysis.may_reach(*warp)) continue;
    const Thing& thing = web[warp->thing];
    const auto finding = std::find_if(own.begin(), own.end(), [&](const Finding& each) {
      return (each.rule == "missing-map" || each.rule == "warp-into-wall") &&
             solver::is_about(each, thing);
    });
    if (finding == own.end() || solver::waiver_for(*finding, waivers) != nullptr) continue;
    if (analysis.surely_reaches(*warp)) {
      finding->severity = Severity::error;
    } else if (judgement.report.verdict == Verdict::completable) {
      solver::report_unknown(judgement.report, web,
                             cat("whether a player can take the broken ", thing.label),
                             solver::critical_steps_to(analysis, {warp}));
    }
  }
}

// The finding for a trap that hangs on nothing but a variant of the level, if it does.
std::optional<Finding> finding_in_variant(const Web& web, const solver::DoubtedSoftlock& trap) {
  const Doubt& doubt = web[trap.doubts.front()];
  if (trap.doubts.size() > 1 || doubt.kind != Doubt::Kind::variant) return {};
  const Thing& variant = web[doubt.thing];
  const std::string where = cat(" on ", variant.label, ", which ", doubt.text);
  if (trap.culprit.subject == variant.subject)
    return make_finding("exit-unreachable", variant, cat("no exit can be reached", where));
  return make_finding("softlock", trap.culprit,
                      cat("a player can get stuck after ", trap.culprit.label, where));
}

// A pass must hold whatever the doubted things turn out to do.
void check_doubted_softlocks(const Web& web, const std::vector<DoubtId>& doubts,
                             const solver::SafeNodes& safe, std::span<const Waiver> waivers,
                             std::uint64_t budget, Report& report) {
  const auto traps = solver::find_doubted_softlocks(web, doubts, safe, budget);
  if (!traps) {
    solver::report_unknown(
        report, web, "the solver's budget ran out, and whether a player can get stuck", {doubts});
    return;
  }
  constexpr std::size_t most_reasons = 5;
  std::vector<std::string> unfinishable;
  for (const solver::DoubtedSoftlock& trap : *traps) {
    const auto is_known = [&](const Finding& finding) {
      return finding.rule == "softlock" && solver::is_about(finding, trap.culprit);
    };
    if (std::any_of(report.findings.begin(), report.findings.end(), is_known)) continue;
    if (std::optional<Finding> finding = finding_in_variant(web, trap)) {
      if (finding->rule != "softlock" && solver::waiver_for(*finding, waivers) == nullptr)
        unfinishable.push_back(finding->message);
      report.findings.push_back(std::move(*finding));
    } else if (const Waiver* waiver =
                   solver::waiver_for(make_finding("softlock", trap.culprit, ""), waivers)) {
      report.waivers_used.push_back(waiver->source);
    } else if (report.reasons.size() < most_reasons) {
      solver::report_unknown(report, web,
                             cat("whether a player can get stuck after ", trap.culprit.label),
                             {trap.doubts});
    }
  }
  if (unfinishable.empty()) return;
  report.verdict = Verdict::not_completable;
  report.reasons = std::move(unfinishable);
  report.remedies.clear();
  report.doubted.clear();
}

// A player may also do what the verdict does without, such as kill a boss that is not in the way.
void add_softlocks(const Web& web, const solver::SafeNodes& safe, Judgement& judgement,
                   std::uint64_t budget) {
  Report& report = judgement.report;
  solver::Softlocks softlocks(safe, report.assumes);
  const bool may_be_more = softlocks.search(*judgement.analysis, report.fates);
  judgement.analysis.reset();
  if (may_be_more && !judgement.trusts_all) {
    solver::Analysis trusting(web, {}, budget);
    softlocks.search(trusting, report.fates);
  }
  report.softlock_search =
      softlocks.complete() ? SoftlockSearch::complete : SoftlockSearch::cut_short;
  const auto items =
      std::find_if(report.findings.begin(), report.findings.end(),
                   [](const Finding& finding) { return finding.rule == "item-unreachable"; });
  report.findings.insert(items, softlocks.findings().begin(), softlocks.findings().end());
}

// Any push there might be the one that traps the player.
void note_unsolved_puzzles(Judgement& judgement, std::span<const Waiver> waivers) {
  const Web& web = judgement.analysis->web();
  for (const Place* puzzle : solver::places_of(web, PlaceKind::puzzle)) {
    if (!judgement.analysis->may_reach(*puzzle)) continue;
    const Thing& thing = web[puzzle->thing];
    if (const Waiver* waiver = solver::waiver_for(make_finding("softlock", thing, ""), waivers)) {
      judgement.report.waivers_used.push_back(waiver->source);
      continue;
    }
    judgement.report.unsearched.push_back(
        !puzzle->assumes.empty()
            ? puzzle->assumes
            : cat("whether a player can get stuck by pushing blocks in the room of ", thing.label,
                  thing.map.empty() ? "" : " in " + thing.map,
                  ", which has too many states for any budget; ",
                  "if that is meant, add a [[waiver]] of softlock for the block"));
  }
}

void add_story_findings(Judgement& judgement) {
  solver::Analysis& analysis = *judgement.analysis;
  Report& report = judgement.report;
  for (Finding& finding : solver::find_idle_events(analysis))
    report.findings.push_back(std::move(finding));
  const std::span<const Variable> variables = analysis.web().variables();
  if (ranges::none_of(variables, [](const Variable& variable) { return variable.is_named(); }))
    return;
  const solver::Explorer* explorer = analysis.explorer();
  report.tiers = {.variables = static_cast<std::uint32_t>(variables.size()),
                  .sliced_variables = static_cast<std::uint32_t>(
                      explorer != nullptr ? explorer->task().variables_in_use() : 0)};
}

void measure(const Web& web, Report& report) {
  search::DisjointSets joined(web.nodes().size());
  for (const Leg& leg : web.legs()) joined.unite(leg.from.index(), leg.to.index());
  std::set<std::uint32_t> pockets;
  for (std::uint32_t node = 0; node < web.nodes().size(); ++node) {
    const std::uint64_t size = web.nodes()[node].size;
    if (report.fates[node] != Fate::unreached) report.reached += size;
    if (report.fates[node] == Fate::trapped) report.trapped += size;
    if (size > 0) pockets.insert(joined.find(node));
  }
  pockets.erase(joined.find(web.start().index()));
  report.sealed_pockets = static_cast<std::uint32_t>(pockets.size());
}

// Adds the level's own findings, and sets aside all that a waiver covers. An item that the level's
// rules already give an error for is not reported a second time.
void settle_findings(const std::vector<Finding>& own, std::span<const Waiver> waivers,
                     Report& report) {
  std::vector<Finding> all = std::exchange(report.findings, {});
  for (const Finding& fault : own) {
    if (fault.severity != Severity::error || fault.waived ||
        solver::waiver_for(fault, waivers) != nullptr)
      continue;
    std::erase_if(all, [&](const Finding& finding) {
      return finding.rule == "item-unreachable" && solver::is_about(finding, fault.about);
    });
    if (fault.rule != "no-exit") continue;
    report.verdict = Verdict::not_completable;
    report.reasons = {fault.message};
    report.remedies.clear();
    report.doubted.clear();
  }
  all.insert(all.end(), own.begin(), own.end());
  std::vector<Location>& used = report.waivers_used;
  for (Finding& finding : all) {
    for (const Waiver& waiver : waivers) {
      if (!waiver.covers(finding)) continue;
      if (!finding.waived) finding.waived = waiver.reason;
      if (std::find(used.begin(), used.end(), waiver.source) == used.end())
        used.push_back(waiver.source);
    }
    (finding.waived ? report.waived : report.findings).push_back(std::move(finding));
  }
}

void explain_softlocks(const Level& level, const Web& web, Report& report) {
  const solver::Places ends = solver::ends_of(web);
  const Place start{.nodes = {web.start()}};
  for (Finding& finding : report.findings) {
    if (finding.rule != "softlock" || finding.witness.steps.empty()) continue;
    const Step last = finding.witness.steps.back();
    const std::string why = level.why_cut_off(last.leg ? web[last.leg].to : web[last.action].at,
                                              ends.empty() ? start : *ends.front());
    if (!why.empty()) finding.message += "; " + why;
  }
}

Report solve(const Level* level, const Web& web, const CheckOptions& options) {
  const About none;
  const About& about = level != nullptr ? level->about() : none;
  const std::vector<Waiver> waivers = solver::waivers_of(about);
  std::vector<Finding> own = about.findings;
  Report report{.reasons = about.doubts, .remedies = about.remedies};
  if (report.reasons.empty() && !web.start()) report.reasons.emplace_back(solver::no_start);
  if (report.reasons.empty()) {
    Judgement judgement = judge_with_fewest_assumptions(web, level, waivers, options.budget);
    check_broken_warps(judgement, waivers, own);
    note_unsolved_puzzles(judgement, waivers);
    add_story_findings(judgement);
    const solver::SafeNodes safe = solver::safe_nodes_of(*judgement.analysis, about.open_world);
    const std::vector<DoubtId> doubts =
        solver::doubts_that_may_trap(web, judgement.analysis->task(), safe);
    add_softlocks(web, safe, judgement, options.budget);
    report = std::move(judgement.report);
    if (!doubts.empty() && report.verdict == Verdict::completable &&
        report.softlock_search == SoftlockSearch::complete)
      check_doubted_softlocks(web, doubts, safe, waivers, options.budget, report);
    if (report.tiers) {
      report.tiers->plan = !report.plan.steps.empty();
      report.tiers->exact = report.softlock_search == SoftlockSearch::complete;
    }
    if (options.missable) solver::find_missable_items(web, safe, options.budget, report);
    if (!report.unsearched.empty()) report.softlock_search = SoftlockSearch::cut_short;
    measure(web, report);
    if (level != nullptr) explain_softlocks(*level, web, report);
  }
  settle_findings(own, waivers, report);
  if (report.verdict != Verdict::completable) {
    report.plan = {};
    report.assumes.clear();
  }
  if (level != nullptr) report.notes = level->notes(report.plan);
  if (report.verdict != Verdict::completable) return report;
  std::erase_if(report.assumes,
                [&](const std::string& each) { return ranges::contains(about.assumes, each); });
  report.assumes.insert(report.assumes.begin(), about.assumes.begin(), about.assumes.end());
  return report;
}

}  // namespace

Report check(const Level& level, const Web& web, const CheckOptions& options) {
  return solve(&level, web, options);
}

Report check(const Web& web, const CheckOptions& options) { return solve(nullptr, web, options); }

}  // namespace wend
