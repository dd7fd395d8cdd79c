// The C interface's check, and its report as C structs.
#include "report/report.hpp"

#include <array>
#include <deque>

#include "base/lazy.hpp"
#include "capi/boundary.hpp"

/// The C structs point into the members before them.
struct wend_report {
  std::shared_ptr<const wend::capi::SharedLevel> shared;
  wend::Lazy<std::string> json;
  wend::Lazy<std::string> svg;
  wend::Report source;
  std::string level_name;
  std::vector<std::string> guesses;
  std::vector<wend::Thing> doubted;
  std::deque<std::vector<const char*>> lists;
  wend_summary summary;
  std::vector<wend_finding> findings;
  std::vector<wend_doubt> doubts;
  std::vector<wend_remedy> remedies;
};

namespace wend::capi {
namespace {

constexpr const char* cut_short_advice =
    "the search for softlocks was cut short, so there may be more than is reported: give a larger "
    "budget; if that does not help, check the level in parts, each with its own start and goal";

const char* text_of(const std::string& text) { return text.c_str(); }
const char* text_of(const Event& event) { return event.text.c_str(); }

template <class Item>
wend_texts list(wend_report& owner, const std::vector<Item>& items) {
  std::vector<const char*>& texts = owner.lists.emplace_back();
  for (const Item& item : items) texts.push_back(text_of(item));
  return {texts.size(), texts.data()};
}

int32_t code_of(Verdict verdict) {
  if (verdict == Verdict::unknown) return WEND_VERDICT_UNKNOWN;
  return verdict == Verdict::completable ? WEND_VERDICT_COMPLETABLE : WEND_VERDICT_NOT_COMPLETABLE;
}

void describe(wend_report& report) {
  const Report& source = report.source;
  const bool cut_short = source.softlock_search == SoftlockSearch::cut_short;
  report.summary = {.verdict = code_of(source.verdict),
                    .cut_short = cut_short ? 1 : 0,
                    .finding_count = source.findings.size(),
                    .reasons = list(report, source.reasons),
                    .plan = list(report, source.plan.events),
                    .assumes = list(report, source.assumes),
                    .guesses = list(report, report.guesses),
                    .advice = cut_short ? cut_short_advice : "",
                    .doubt_count = report.doubted.size(),
                    .remedy_count = source.remedies.size()};
  for (const Thing& thing : report.doubted) {
    report.doubts.push_back({.label = thing.label.c_str(),
                             .subject = thing.subject.c_str(),
                             .map = (thing.map.empty() ? report.level_name : thing.map).c_str(),
                             .at = to_c(thing.at),
                             .file = thing.source.file.c_str(),
                             .line = thing.source.line,
                             .column = thing.source.column});
  }
  for (const Remedy& remedy : source.remedies)
    report.remedies.push_back({.when = remedy.when.c_str(), .lines = remedy.lines.c_str()});
  for (const Finding& finding : source.findings) {
    const Thing& about = finding.about;
    report.findings.push_back({.rule = finding.rule.c_str(),
                               .severity = finding.severity == Severity::error
                                               ? WEND_SEVERITY_ERROR
                                               : WEND_SEVERITY_WARNING,
                               .message = finding.message.c_str(),
                               .subject = about.subject.c_str(),
                               .map = (about.map.empty() ? report.level_name : about.map).c_str(),
                               .at = to_c(about.at),
                               .file = about.source.file.c_str(),
                               .line = about.source.line,
                               .column = about.source.column,
                               .witness = list(report, finding.witness.events)});
  }
}

report::Checked checked_of(const wend_report& report) {
  return {report.shared->level.get(), report.shared->web(), report.source};
}

}  // namespace
}  // namespace wend::capi

using namespace wend::capi;

wend_status wend_level_check(const wend_level* level, uint64_t budget, wend_report** report,
                             wend_error** error) {
  return guarded(error, [&] {
    wend_report*& made = cleared(report, "report");
    const SharedLevel& shared = *given(level, "level").shared;
    wend::CheckOptions options;
    if (budget != 0) options.budget = budget;
    auto owned = std::make_unique<wend_report>();
    owned->shared = level->shared;
    owned->source = wend::check(*shared.level, shared.web(), options);
    owned->level_name = shared.level->about().name;
    owned->guesses = shared.level->about().guesses;
    for (const wend::ThingId thing : owned->source.doubted)
      owned->doubted.push_back(shared.web()[thing]);
    describe(*owned);
    made = owned.release();
  });
}

const wend_summary* wend_report_summary(const wend_report* report) {
  return report != nullptr ? &report->summary : nullptr;
}

const wend_finding* wend_report_finding(const wend_report* report, size_t index) {
  return report != nullptr && index < report->findings.size() ? &report->findings[index] : nullptr;
}

const wend_doubt* wend_report_doubt(const wend_report* report, size_t index) {
  return report != nullptr && index < report->doubts.size() ? &report->doubts[index] : nullptr;
}

const wend_remedy* wend_report_remedy(const wend_report* report, size_t index) {
  return report != nullptr && index < report->remedies.size() ? &report->remedies[index] : nullptr;
}

wend_status wend_report_json(const wend_report* report, const char** json, wend_error** error) {
  return guarded(error, [&] {
    const char*& text = cleared(json, "json");
    const auto write = [&] {
      return wend::report::check_json(std::array{checked_of(*report)}, {}, {});
    };
    text = given(report, "report").json.get(write).c_str();
  });
}

wend_status wend_report_svg(const wend_report* report, const char** svg, wend_error** error) {
  return guarded(error, [&] {
    const char*& text = cleared(svg, "svg");
    const auto draw = [&] { return wend::report::svg(checked_of(*report)); };
    text = given(report, "report").svg.get(draw).c_str();
  });
}

void wend_report_free(wend_report* report) { delete report; }
