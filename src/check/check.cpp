#include <algorithm>
#include <memory>
#include <set>
#include <utility>

#include "check/inquiry.hpp"
#include "check/places.hpp"
#include "check/softlocks.hpp"
#include "check/verdict.hpp"
#include <wend/check/check.hpp>

namespace wend {
namespace {

using Assumptions = std::set<std::string>;

/// A verdict, and the inquiry that earned it.
struct Ruling {
  std::unique_ptr<solver::Inquiry> inquiry;
  Report report;
  bool trusts_all = false;
};

// The legs that assume anything but what is `granted`.
solver::Doubts doubts_beyond(const Web& web, const Assumptions& granted) {
  solver::Doubts doubts;
  for (std::size_t i = 0; i < web.legs().size(); ++i) {
    const Leg& leg = web.legs()[i];
    const auto is_doubted = [&](ActionId action) {
      return !web[action].assumes.empty() && !granted.contains(web[action].assumes);
    };
    if (leg.sure && std::any_of(leg.forces.begin(), leg.forces.end(), is_doubted))
      doubts.legs.emplace_back(i);
  }
  return doubts;
}

// Takes on trust no more than the verdict needs.
Ruling rule_warily(const Web& web, std::span<const Waiver> waivers, std::uint64_t budget) {
  const auto rule = [&](const solver::Doubts& doubts) {
    auto inquiry = std::make_unique<solver::Inquiry>(web, doubts, budget);
    Report report = judge(*inquiry, waivers);
    return Ruling{std::move(inquiry), std::move(report), doubts.legs.empty()};
  };
  Ruling best = rule(doubts_beyond(web, {}));
  if (best.trusts_all || best.report.verdict != Verdict::unknown) return best;
  // One inquiry may take all the memory that is allowed, so no two are held at once.
  best.inquiry.reset();
  best = rule({});
  solver::Doubts doubts;
  for (const std::string& spared : std::vector(best.report.assumes)) {
    Assumptions rest(best.report.assumes.begin(), best.report.assumes.end());
    if (rest.erase(spared) == 0 || rest.empty()) continue;
    best.inquiry.reset();
    Ruling fewer = rule(doubts_beyond(web, rest));
    if (fewer.report.verdict != Verdict::completable) continue;
    best = std::move(fewer);
    doubts = doubts_beyond(web, rest);
  }
  if (!best.inquiry) best.inquiry = std::make_unique<solver::Inquiry>(web, doubts, budget);
  return best;
}

// A player may also do what the verdict does without, such as kill a boss that is not in the way.
void add_softlocks(const Web& web, Ruling& ruling, std::uint64_t budget) {
  Report& report = ruling.report;
  solver::Softlocks softlocks(report.assumes);
  const bool may_be_more = softlocks.search(*ruling.inquiry, report.fates);
  ruling.inquiry.reset();
  if (may_be_more && !ruling.trusts_all) {
    solver::Inquiry trusting(web, {}, budget);
    softlocks.search(trusting, report.fates);
  }
  report.softlock_search =
      softlocks.complete() ? SoftlockSearch::complete : SoftlockSearch::cut_short;
  const auto items =
      std::find_if(report.findings.begin(), report.findings.end(),
                   [](const Finding& finding) { return finding.rule == "item-unreachable"; });
  report.findings.insert(items, softlocks.findings().begin(), softlocks.findings().end());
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
void settle_findings(const About& about, std::span<const Waiver> waivers, Report& report) {
  const auto waiver_for = [&](const Finding& finding) {
    return std::find_if(waivers.begin(), waivers.end(),
                        [&](const Waiver& waiver) { return waiver.covers(finding); });
  };
  std::vector<Finding> all = std::exchange(report.findings, {});
  for (const Finding& own : about.findings) {
    if (own.severity != Severity::error || own.waived || waiver_for(own) != waivers.end()) continue;
    std::erase_if(all, [&](const Finding& finding) {
      return finding.rule == "item-unreachable" && solver::is_about(finding, own.about);
    });
  }
  all.insert(all.end(), about.findings.begin(), about.findings.end());
  for (Finding& finding : all) {
    const auto waiver = waiver_for(finding);
    if (!finding.waived && waiver != waivers.end()) finding.waived = waiver->reason;
    (finding.waived ? report.waived : report.findings).push_back(std::move(finding));
  }
}

Report solve(const About& about, const Web& web, const CheckOptions& options) {
  const std::vector<Waiver> waivers = solver::waivers_of(about);
  Report report;
  report.reasons = about.doubts;
  if (report.reasons.empty() && !web.start()) report.reasons.emplace_back(solver::no_start);
  if (report.reasons.empty()) {
    Ruling ruling = rule_warily(web, waivers, options.budget);
    if (!solver::ends_of(web).empty()) add_softlocks(web, ruling, options.budget);
    report = std::move(ruling.report);
    measure(web, report);
  }
  settle_findings(about, waivers, report);
  return report;
}

}  // namespace

Report check(const Level& level, const Web& web, const CheckOptions& options) {
  return solve(level.about(), web, options);
}

Report check(const Web& web, const CheckOptions& options) { return solve({}, web, options); }

}  // namespace wend
