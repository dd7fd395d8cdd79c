#include "report/baseline.hpp"

#include <algorithm>
#include <array>
#include <set>
#include <utility>

#include <nlohmann/json.hpp>

#include "base/file.hpp"
#include "base/text.hpp"
#include "base/text_file.hpp"
#include "level/positions.hpp"

namespace wend::report {
namespace {

namespace fs = std::filesystem;
using Json = nlohmann::ordered_json;
using Entry = Baseline::Entry;

constexpr int version = 1;
constexpr std::array fields = {
    std::pair("file", &Entry::file),   std::pair("map", &Entry::map),
    std::pair("rule", &Entry::rule),   std::pair("subject", &Entry::subject),
    std::pair("label", &Entry::label), std::pair("at", &Entry::at)};

fs::path real_folder_of(const fs::path& file) {
  std::error_code error;
  return fs::weakly_canonical(fs::absolute(file).parent_path(), error);
}

// The file itself may be a link, so only its folder is resolved.
std::string seen_from(const fs::path& folder, const fs::path& file) {
  return printable(
      (real_folder_of(file) / file.filename()).lexically_proximate(folder).generic_string());
}

Entry entry_of(const Finding& finding, const About& about, const fs::path& folder) {
  const Thing& thing = finding.about;
  return {seen_from(folder, thing.source.file.empty() ? about.file : thing.source.file),
          printable(thing.map.empty() ? about.name : thing.map),
          finding.rule,
          printable(thing.subject),
          printable(thing.label),
          position_text(thing.at, about.dimensions)};
}

Entry entry_of(Verdict verdict, const About& about, const fs::path& folder) {
  return {seen_from(folder, about.file), printable(about.name), std::string(name_of(verdict))};
}

// As entries are compared. File systems differ on letter case and on how accents are coded.
Entry plain(Entry entry) {
  for (const auto& [name, field] : fields) entry.*field = lower(trim(entry.*field));
  return entry;
}

// From the surest likeness to the weakest. A thing that was moved keeps its subject or its label,
// and one that was renamed or renumbered keeps its place.
bool alike(const Entry& a, const Entry& b, int pass) {
  const bool subject = a.subject == b.subject;
  const bool at = a.at == b.at;
  return a.file == b.file && a.map == b.map && a.rule == b.rule &&
         std::array{subject && at, subject, at, a.label == b.label}[pass];
}

}  // namespace

Result<Baseline> Baseline::read(const fs::path& file) {
  const Result<std::string> text = read_text_file(file);
  if (!text) return text.error();
  const auto refusal = [&](std::string cause, std::uint32_t line = 0) {
    return Error{std::move(cause), {file.generic_string(), line}};
  };
  const auto parts_values = [](char c) { return c == '[' || c == '{' || c == ','; };
  if (std::cmp_greater(std::count_if(text->begin(), text->end(), parts_values), limits::values))
    return refusal(cat("holds more than the limit of ", limits::values, " values"));
  // The ordered kind copies its members as it grows, which deep nesting would make recurse.
  nlohmann::json json;
  try {
    json = nlohmann::json::parse(*text);
  } catch (const nlohmann::json::parse_error& error) {
    const std::string_view before = std::string_view(*text).substr(0, error.byte - 1);
    return refusal("not a baseline: this is not JSON",
                   1 + static_cast<std::uint32_t>(std::count(before.begin(), before.end(), '\n')));
  } catch (const nlohmann::json::out_of_range&) {
    return refusal("not a baseline: a number is too large");
  }
  const auto number_in = [](const nlohmann::json& value) {
    if (value.is_string()) return parse_number(value.get<std::string>()).value_or(0);
    return value.is_number() ? value.get<double>() : 0;
  };
  const double found = json.contains("wend_baseline") ? number_in(json["wend_baseline"]) : 0;
  if (found < 1) return refusal("not a baseline: it has no version in \"wend_baseline\"");
  if (found > version) {
    return refusal(cat("baseline version ", found, " is newer than ", version,
                       ", the latest that this wend reads"));
  }
  if (!json["known"].is_array()) return refusal("\"known\" must be a list");

  Baseline baseline;
  baseline.folder_ = real_folder_of(file);
  for (const nlohmann::json& each : json["known"]) {
    Entry entry;
    const std::string which = cat("entry ", baseline.entries_.size() + 1);
    for (const auto& [name, field] : fields) {
      if (!each.contains(name) || each[name].is_null()) continue;
      if (!each[name].is_string()) return refusal(cat(which, ": \"", name, "\" must be text"));
      entry.*field = each[name].get<std::string>();
    }
    entry = plain(std::move(entry));
    if (entry.file.empty() || entry.rule.empty())
      return refusal(cat(which, " needs a \"file\" and a \"rule\""));
    if (!find_rule(entry.rule) && entry.rule != name_of(Verdict::unknown) &&
        entry.rule != name_of(Verdict::not_completable))
      return refusal(cat(which, ": there is no rule or verdict named ", in_quotes(entry.rule)));
    baseline.entries_.emplace(entry.map, entry);
  }
  return baseline;
}

Result<std::size_t> Baseline::write(const fs::path& file, std::span<const Checked> levels) {
  if (std::error_code error; fs::exists(file, error)) {
    if (const Result<Baseline> old = read(file); !old)
      return Error{cat(old.error().message, "; it was left as it is"), old.error().where};
  }
  const fs::path folder = real_folder_of(file);
  std::vector<Entry> entries;
  for (const Checked& checked : levels) {
    const About& about = checked.level->about();
    if (checked.report.verdict != Verdict::completable)
      entries.push_back(entry_of(checked.report.verdict, about, folder));
    for (const Finding& finding : checked.report.findings)
      entries.push_back(entry_of(finding, about, folder));
  }
  // In order and one to a line, so that a change to the file can be reviewed and merged.
  std::sort(entries.begin(), entries.end());
  std::string text = cat("{\"wend_baseline\": ", version, ", \"known\": [");
  for (const Entry& entry : entries) {
    Json json;
    for (const auto& [name, field] : fields) {
      if (!(entry.*field).empty()) json[name] = entry.*field;
    }
    text += cat(&entry == entries.data() ? "\n  " : ",\n  ", json.dump());
  }
  if (const Result<void> written = write_file(file, text + "\n]}\n"); !written)
    return written.error();
  return entries.size();
}

void Baseline::apply(Checked& checked) const {
  const About& about = checked.level->about();
  std::vector<Finding>& findings = checked.report.findings;
  const Entry verdict = plain(entry_of(checked.report.verdict, about, folder_));
  std::vector<Entry> found;
  std::set<std::string> maps = {verdict.map};
  std::set<std::string> files = {verdict.file};
  for (const std::string& map : about.maps) maps.insert(lower(trim(printable(map))));
  std::set<std::string> sources = {""};
  for (const Thing& thing : checked.web.things()) {
    if (sources.insert(thing.source.file).second)
      files.insert(lower(trim(seen_from(folder_, thing.source.file))));
  }
  for (const Finding& finding : findings) {
    const Entry& entry = found.emplace_back(plain(entry_of(finding, about, folder_)));
    maps.insert(entry.map);
    files.insert(entry.file);
  }
  std::vector<const Entry*> unused;
  for (const std::string& map : maps) {
    for (auto [entry, end] = entries_.equal_range(map); entry != end; ++entry) {
      if (files.contains(entry->second.file)) unused.push_back(&entry->second);
    }
  }
  const auto use = [&](const auto& fits) {
    const auto entry = std::find_if(unused.begin(), unused.end(), fits);
    if (entry == unused.end()) return false;
    unused.erase(entry);
    return true;
  };

  // A level that could not be finished is none the worse for being in doubt.
  checked.verdict_known =
      checked.report.verdict != Verdict::completable && use([&](const Entry* entry) {
        return entry->rule == verdict.rule || entry->rule == name_of(Verdict::not_completable);
      });
  std::vector<bool> known(findings.size());
  for (int pass = 0; pass < 4; ++pass) {
    for (std::size_t i = 0; i < findings.size(); ++i)
      known[i] = known[i] || use([&](const Entry* entry) { return alike(*entry, found[i], pass); });
  }
  std::vector<Finding> fresh;
  for (std::size_t i = 0; i < findings.size(); ++i)
    (known[i] ? checked.known : fresh).push_back(std::move(findings[i]));
  findings = std::move(fresh);
  checked.mended = unused.size();
}

}  // namespace wend::report
