// `wend check`: checks each level, applies the baseline and waivers, and sets the exit status.
#include <algorithm>
#include <optional>
#include <ostream>
#include <set>

#include "base/text.hpp"
#include "cli/commands.hpp"
#include "cli/interrupts.hpp"
#include "cli/levels.hpp"
#include "cli/outputs.hpp"
#include "report/baseline.hpp"
#include "report/stale_waivers.hpp"
#include "text/unicode.hpp"

namespace wend::cli {
namespace {

Status status_of(std::span<const report::Checked> levels, bool fail_on_warning) {
  Status status = Status::passed;
  for (const report::Checked& checked : levels) {
    const Report& report = checked.report;
    const bool faulty =
        std::any_of(report.findings.begin(), report.findings.end(), [&](const Finding& finding) {
          return finding.severity == Severity::error || fail_on_warning;
        });
    const Verdict verdict = checked.verdict_known ? Verdict::completable : report.verdict;
    if (faulty || verdict == Verdict::not_completable) return Status::failed;
    if (verdict == Verdict::unknown || checked.cut_short()) status = Status::unknown;
  }
  return status;
}

/// All that a report reads of a web, so that a run over many levels need not keep the rest.
Web things_of(const Web& web) {
  Web things;
  for (const Thing& thing : web.things()) things.add(thing);
  for (const Doubt& doubt : web.doubts()) things.add(doubt);
  return things;
}

using Paths = std::vector<std::filesystem::path>;

/// One run of `wend check`.
class Check {
 public:
  Check(const Request& request, Streams streams, std::optional<report::Baseline> baseline)
      : request_(request),
        streams_(streams),
        baseline_(std::move(baseline)),
        opened_(open_all(request, streams)),
        levels_(opened_.levels.size()),
        sections_(levels_.size()) {}

  Status run() && {
    for_each_level(opened_, "checking", request_, streams_, [&](std::size_t i) {
      levels_[i] = check_level(*opened_.levels[i], request_);
      if (baseline_) baseline_->apply(levels_[i]);
      finish_level(i);
    });
    // What seems unused may be for a level that was left out, or for play from the usual start.
    const bool whole = has_every_level() && is_usual_play();
    if (whole) add_stale_waivers();
    if (baseline_ && is_usual_play())
      stale_ = baseline_->find_stale(levels_, whole ? paths_checked() : Paths());

    streams_.out << results();
    if (const Result<void> written = write_page(request_, sections_, opened_.errors, stale_);
        !written)
      return refuse(written.error(), streams_);
    if (!request_.new_baseline.empty()) return write_baseline();
    return opened_.errors.empty() ? status_of(levels_, request_.fail_on_warning)
                                  : Status::bad_input;
  }

 private:
  [[nodiscard]] bool has_every_level() const {
    return opened_.errors.empty() && request_.shard.count == 1 && request_.open.level.map.empty();
  }

  [[nodiscard]] bool is_usual_play() const {
    return request_.open.level.start.empty() && request_.open.level.goal.empty();
  }

  /// With the files of rules, which may lie above them.
  [[nodiscard]] Paths paths_checked() const {
    Paths paths = request_.paths;
    for (const Waiver& waiver : opened_.waivers) paths.emplace_back(waiver.source.file);
    for (const Finding& unused : opened_.findings) paths.emplace_back(unused.about.source.file);
    return paths;
  }

  /// Makes the level's part of the page, which is the last use of its whole web.
  void finish_level(std::size_t i) {
    if (!request_.html.empty())
      sections_[i] = report::html_section(levels_[i], nullptr, request_.art);
    levels_[i].web = things_of(levels_[i].web);
  }

  void add_stale_waivers() {
    std::set<std::size_t> changed;
    for (auto& [finding, level, misspelled] :
         report::find_stale_waivers(opened_.waivers, opened_.findings, levels_)) {
      if (misspelled)
        refuse(opened_.errors.emplace_back(Error{finding.message, finding.about.source}), streams_);
      Report& report = levels_[level].report;
      (finding.waived ? report.waived : report.findings).push_back(std::move(finding));
      changed.insert(level);
    }
    for (const std::size_t i : changed) {
      if (baseline_) baseline_->excuse_findings(levels_[i]);
      if (request_.html.empty()) continue;
      levels_[i].web = levels_[i].level->derive();
      finish_level(i);
    }
  }

  [[nodiscard]] std::string results() const {
    const std::span<const Error> errors = opened_.errors;
    const Format format = request_.format;
    if (format == Format::json) return report::check_json(levels_, errors, stale_);
    if (format == Format::sarif) return report::check_sarif(levels_, errors, stale_, WEND_VERSION);
    if (format == Format::github) return report::check_github(levels_, errors, stale_);
    return report::check_text(levels_, errors, stale_, streams_.out_colour);
  }

  Status write_baseline() {
    const std::string& file = request_.new_baseline;
    if (!opened_.errors.empty()) {
      return refuse(
          {"not written, since it could be incomplete; fix the input errors above first", {file}},
          streams_);
    }
    const Result<std::size_t> count =
        uninterrupted([&] { return report::Baseline::write(file, levels_, paths_checked()); });
    if (!count) return refuse(count.error(), streams_);
    if (request_.format == Format::text) {
      streams_.out << cat("wrote ", printable(file), ", with ", *count,
                          *count == 1 ? " entry\n" : " entries\n");
    }
    return Status::passed;
  }

  const Request& request_;
  Streams streams_;
  std::optional<report::Baseline> baseline_;
  formats::Opened opened_;
  std::vector<report::Checked> levels_;
  std::vector<report::HtmlSection> sections_;
  std::vector<report::StaleEntry> stale_;
};

}  // namespace

Status run_check(const Request& request, Streams streams) {
  if (const Result<void> allowed = check_not_an_input(request, request.new_baseline); !allowed)
    return refuse(allowed.error(), streams);
  if (request.baseline.empty()) return Check(request, streams, {}).run();
  Result<report::Baseline> baseline = report::Baseline::read(request.baseline);
  if (!baseline) return refuse(baseline.error(), streams);
  return Check(request, streams, std::move(*baseline)).run();
}

}  // namespace wend::cli
