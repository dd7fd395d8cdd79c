#include "formats/native/version.hpp"

#include "base/text.hpp"
#include "text/parse.hpp"

namespace wend::formats {
namespace {

constexpr int latest_version = 1;

void refuse_if_newer(std::string_view version, const Location& where) {
  if (parse_number(version).value_or(0) <= latest_version) return;
  throw Refusal(cat("version ", trim(version), " is newer than ", latest_version,
                    ", the latest that this wend reads"),
                where);
}

// A later wend may allow what this one cannot even parse.
void look_for_newer(std::string_view text, Location at) {
  for (const std::string_view line : lines_of(text)) {
    ++at.line;
    if (trim(line).starts_with('[')) return;
    const std::vector<std::string_view> words = split(line.substr(0, 100), "=#\"'");
    if (words.size() >= 2 && words[0] == "version" && !trim(line).starts_with('#'))
      refuse_if_newer(words[1], at);
  }
}

void check_version(const Value& root) {
  const Value::Member version = root["version"];
  if (!version) return;
  refuse_if_newer(version.text(), version->where());
  if (parse_number(version.text()) != latest_version)
    version->refuse(cat("\"version\" must be 1, not ", in_quotes(version.text())));
}

}  // namespace

Document parse_native(const std::filesystem::path& path, std::string_view text) {
  Result<Document> document = attempt(path, [&] { return parse_toml(path, text); });
  if (!document) {
    look_for_newer(text, {path.generic_string()});
  } else {
    check_version(document->root);
  }
  return or_refuse(std::move(document));
}

Document read_native_file(const std::filesystem::path& path) {
  return parse_native(path, read_text(path));
}

Document read_native_toml_or_json(const std::filesystem::path& path) {
  const std::string text = read_text(path);
  if (!trim(text).starts_with('{')) return parse_native(path, text);
  Document document = parse_json(path, text);
  check_version(document.root);
  return document;
}

}  // namespace wend::formats
