#include <algorithm>
#include <filesystem>

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "report/lines.hpp"
#include "report/report.hpp"
#include "report/rules.hpp"

// Findings for a CI system to show beside the lines at fault: SARIF, and GitHub's own commands.
namespace wend::report {
namespace {

namespace fs = std::filesystem;
using Json = nlohmann::ordered_json;

// A verdict that fails a run with no finding to show for it is told as if it were a rule.
constexpr std::pair<Rule, Advice> verdict_rules[] = {
    {{"not-completable", Severity::error},
     {"The level cannot be finished.", "Open a way to what the message names."}},
    {{"unknown", Severity::warning},
     {"wend cannot tell whether the level can be finished.",
      "Supply what the message asks for, in the level or in wend.toml."}}};

struct Note {
  Finding finding;
  std::string text;
  Location where;
};

Note note_of(const Finding& finding, const Checked& checked) {
  const About& about = checked.level->about();
  Lines lines;
  lines.add(about.name, ": ", finding.message);
  const std::vector<Event>& events = finding.witness.events;
  for (std::size_t i = 0; i < events.size(); ++i) {
    lines.add(i + 1, ". ", events[i].text,
              events[i].thing ? where_is(checked.web[events[i].thing], about) : "");
  }
  if (const std::string where = where_is(finding.about, about);
      events.empty() && !where.empty() && find_rule(finding.rule) && finding.rule != "missing-map")
    lines.add("It is", where, ".");
  lines.text.pop_back();
  const Location& source = finding.about.source;
  return {finding, lines.text, source.file.empty() ? Location{about.file} : source};
}

// What a waiver or the baseline covers is left out. SARIF could mark it as suppressed, but GitHub
// pays no heed to that and raises an alert.
std::vector<Note> notes_of(const Checked& checked) {
  const Report& report = checked.report;
  std::vector<Note> notes;
  notes.reserve(report.findings.size() + 1);
  for (const Finding& finding : report.findings) notes.push_back(note_of(finding, checked));
  if (checked.verdict_known) return notes;
  const bool unknown = report.verdict == Verdict::unknown;
  const bool shown = std::any_of(notes.begin(), notes.end(), [](const Note& note) {
    return note.finding.severity == Severity::error;
  });
  if (unknown || (report.verdict == Verdict::not_completable && !shown)) {
    const Rule rule = verdict_rules[unknown ? 1 : 0].first;
    const std::string message = cat(rule.name, ", because ", join(report.reasons, ", and "));
    notes.push_back(note_of({std::string(rule.name), rule.severity, message}, checked));
  }
  return notes;
}

// Both formats want a path from the root of the checkout, which is where a CI job runs.
std::string path_of(const std::string& file) {
  const fs::path path = fs::path(file).lexically_normal();
  std::error_code error;
  const fs::path within = path.lexically_relative(fs::current_path(error));
  return (within.empty() || *within.begin() == ".." ? path : within).generic_string();
}

template <class Test>
std::string percent_encoded(std::string_view text, Test needs_it) {
  std::string out;
  for (const char c : text)
    out += needs_it(c) ? fmt::format("%{:02X}", static_cast<unsigned char>(c)) : std::string(1, c);
  return out;
}

Json locations_of(const Location& where) {
  if (where.file.empty()) return Json::array();
  const std::string path = percent_encoded(path_of(where.file), [](char c) {
    const bool plain = (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9');
    return !plain && std::string_view("/-._~").find(c) == std::string_view::npos;
  });
  Json place = {{"artifactLocation", {{"uri", path.starts_with('/') ? "file://" + path : path}}}};
  // GitHub shows no result that lacks a line, so one about a whole file, or in a WAD, is on the
  // first.
  place["region"]["startLine"] = std::max(where.line, 1U);
  if (where.line != 0 && where.column != 0) place["region"]["startColumn"] = where.column;
  return Json::array({{{"physicalLocation", std::move(place)}}});
}

// In a SARIF message, brackets would make a link and braces a placeholder.
Json message_of(std::string_view text) {
  std::string out;
  for (const char c : text) {
    if (c == '[' || c == ']' || c == '\\') out += '\\';
    if (c == '{' || c == '}') out += c;
    out += c;
  }
  return {{"text", out}};
}

Json rules_described() {
  Json rules = Json::array();
  const auto describe = [&](const Rule& rule, const Advice& advice) {
    rules.push_back({{"id", rule.name},
                     {"shortDescription", {{"text", advice.means}}},
                     {"fullDescription", {{"text", advice.means}}},
                     {"help", {{"text", advice.fix}}},
                     {"defaultConfiguration", {{"level", name_of(rule.severity)}}}});
  };
  for (const Rule& rule : all_rules()) describe(rule, advice_for(rule.name));
  for (const auto& [rule, advice] : verdict_rules) describe(rule, advice);
  return rules;
}

std::string command(Severity severity, const Location& where, std::string_view title,
                    std::string_view text) {
  const auto escaped = [](std::string_view words, std::string_view special) {
    return percent_encoded(words,
                           [&](char c) { return special.find(c) != std::string_view::npos; });
  };
  std::string line = cat("::", name_of(severity), " ");
  if (!where.file.empty())
    line += cat("file=", escaped(printable(path_of(where.file)), "%:,"), ",");
  if (where.line != 0) line += cat("line=", where.line, ",");
  if (where.column != 0) line += cat("col=", where.column, ",");
  return cat(line, "title=", title, "::", escaped(text, "%\r\n"), "\n");
}

}  // namespace

std::string check_sarif(std::span<const Checked> levels, std::span<const Error> errors,
                        std::string_view version) {
  Json results = Json::array();
  for (const Checked& checked : levels) {
    for (const Note& note : notes_of(checked)) {
      const Finding& finding = note.finding;
      results.push_back(
          {{"ruleId", finding.rule},
           {"level", name_of(finding.severity)},
           {"message", message_of(note.text)},
           {"locations", locations_of(note.where)},

           {"properties",
            {{"level", checked.level->about().name}, {"subject", finding.about.subject}}}});
    }
  }
  Json failures = Json::array();
  for (const Error& error : errors) {
    failures.push_back({{"level", "error"},
                        {"message", message_of(printable(error.message))},
                        {"locations", locations_of(error.where)}});
  }
  const Json invocation = {{"executionSuccessful", errors.empty()},
                           {"toolExecutionNotifications", std::move(failures)}};
  const Json run = {
      {"tool",
       {{"driver", {{"name", "wend"}, {"version", version}, {"rules", rules_described()}}}}},
      {"invocations", Json::array({invocation})},
      {"columnKind", "unicodeCodePoints"},
      {"results", std::move(results)}};
  const Json log = {{"$schema",
                     "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/"
                     "sarif-schema-2.1.0.json"},
                    {"version", "2.1.0"},
                    {"runs", Json::array({run})}};
  return log.dump(2, ' ', true, Json::error_handler_t::replace) + "\n";
}

std::string check_github(std::span<const Checked> levels, std::span<const Error> errors) {
  std::string text;
  for (const Error& error : errors)
    text += command(Severity::error, error.where, "wend", printable(error.message));
  for (const Checked& checked : levels) {
    for (const Note& note : notes_of(checked))
      text += command(note.finding.severity, note.where, note.finding.rule, note.text);
  }
  return text + check_summary(levels, errors);
}

}  // namespace wend::report
