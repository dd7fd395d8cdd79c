#include <deque>

#include "capi/boundary.hpp"
#include <wend/check/check.hpp>

/// The C structs point into the members before them.
struct wend_report {
  wend::Report source;
  std::string level_name;
  std::vector<std::string> guesses;
  std::deque<std::vector<const char*>> lists;
  wend_summary summary;
  std::vector<wend_finding> findings;
};

namespace wend::capi {
namespace {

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
  report.summary = {.verdict = code_of(source.verdict),
                    .cut_short = source.softlock_search == SoftlockSearch::cut_short ? 1 : 0,
                    .finding_count = source.findings.size(),
                    .reasons = list(report, source.reasons),
                    .plan = list(report, source.plan.events),
                    .assumes = list(report, source.assumes),
                    .guesses = list(report, report.guesses)};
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
    owned->source = wend::check(*shared.level, shared.web(), options);
    owned->level_name = shared.level->about().name;
    owned->guesses = shared.level->about().guesses;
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

void wend_report_free(wend_report* report) { delete report; }
