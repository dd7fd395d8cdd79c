#include "formats/document/document.hpp"

#include <algorithm>
#include <cmath>

#include "base/file_limits.hpp"
#include "base/text.hpp"
#include "text/fold.hpp"
#include "text/parse.hpp"
#include "text/spelling.hpp"

namespace wend::formats {
namespace {

std::string listed(std::span<const std::string_view> words) {
  return join(std::vector<std::string>(words.begin(), words.end()), ", ");
}

}  // namespace

Value::Member Value::operator[](std::string_view name) const {
  if (kind != Kind::table) {
    refuse(cat(key.empty() ? "this" : in_quotes(key), " must be a table with ", in_quotes(name),
               " in it"));
  }
  for (const Value& child : children) {
    if (child.key == name) return {*this, name, &child};
  }
  return {*this, name, nullptr};
}

void Value::allow_only(std::span<const std::string_view> keys) const {
  if (kind != Kind::table) refuse(cat(key.empty() ? "this" : in_quotes(key), " must be a table"));
  for (const Value& child : children) {
    if (std::find(keys.begin(), keys.end(), child.key) != keys.end()) continue;
    const std::vector<std::string> names(keys.begin(), keys.end());
    child.refuse(cat("unknown key ", in_quotes(child.key), did_you_mean(child.key, names),
                     "; the keys here are ", listed(keys)));
  }
}

std::vector<const Value*> Value::parts(std::string_view list, std::string_view tag) const {
  std::vector<const Value*> found;
  for (const Value& item : (*this)[list].items()) found.push_back(&item);
  for (const Value& child : children) {
    if (child.key == tag && child.kind == Kind::table) found.push_back(&child);
  }
  return found;
}

const Value& Value::Member::operator*() const {
  if (!*this) holder_.refuse(cat(name_.empty() ? "a value" : in_quotes(name_), " is missing"));
  return *found_;
}

void Value::Member::expected(std::string_view what) const {
  const Value& value = **this;
  value.refuse(cat(name_.empty() ? "this value" : in_quotes(name_), " must be ", what,
                   value.kind == Kind::scalar ? ", not " + in_quotes(value.text) : "",
                   comma_hint(value.text)));
}

const std::string& Value::Member::text() const {
  if ((*this)->kind != Kind::scalar) expected("a single value");
  return found_->text;
}

std::string Value::Member::text_or(std::string_view fallback) const {
  return *this ? text() : std::string(fallback);
}

double Value::Member::number() const {
  const std::optional<double> number = parse_number(text());
  if (!number) expected("a number");
  if (std::abs(*number) > limits::coordinate) expected(cat("within ", limits::coordinate, " of 0"));
  return *number;
}

// Null is how many programs write a number that is not finite.
std::string Value::Member::any_text() const {
  return *this && found_->kind == Kind::scalar ? found_->text : "";
}

double Value::Member::any_number_or(double fallback) const {
  const std::optional<double> number = parse_number(any_text());
  return number && std::abs(*number) <= limits::coordinate ? *number : fallback;
}

double Value::Member::number_or(double fallback) const {
  if (found_ == nullptr) return fallback;
  if (!*this) found_->refuse(cat(in_quotes(name_), " must be a number, not null"));
  return number();
}

std::int64_t Value::Member::whole(std::int64_t least, std::int64_t most) const {
  const std::optional<double> number = parse_number(text());
  if (!number || *number != std::floor(*number) || *number < static_cast<double>(least) ||
      *number > static_cast<double>(most)) {
    expected(cat("a whole number from ", least, " to ", most));
  }
  return static_cast<std::int64_t>(*number);
}

std::int32_t Value::Member::whole() const {
  constexpr std::int64_t most = 100'000'000;
  return static_cast<std::int32_t>(whole(-most, most));
}

bool Value::Member::flag() const {
  const std::optional<bool> flag = parse_flag(text());
  if (!flag) expected("true or false");
  return *flag;
}

std::size_t Value::Member::choice(std::span<const std::string_view> words) const {
  const auto word = std::find_if(words.begin(), words.end(),
                                 [&](std::string_view w) { return same_word(w, trim(text())); });
  if (word == words.end()) expected(cat("one of ", listed(words)));
  return word - words.begin();
}

std::span<const Value> Value::Member::items() const {
  if (!*this) return {};
  if (found_->kind == Kind::scalar || !found_->packed.empty()) expected("a list of tables");
  return found_->children;
}

std::vector<std::string> Value::Member::texts() const {
  if (!*this) return {};
  if (found_->kind != Kind::list) return {text()};
  check_growth(0, found_->packed.size(), *found_->file, found_->line);
  std::vector<std::string> texts;
  texts.reserve(found_->packed.size() + found_->children.size());
  for (const std::uint32_t number : found_->packed) texts.push_back(cat(number));
  for (const Value& child : found_->children) texts.push_back(Member(child, name_, &child).text());
  return texts;
}

std::vector<std::uint32_t> Value::Member::numbers() const {
  if (!*this) return {};
  if (found_->kind != Kind::list) return {static_cast<std::uint32_t>(whole(0, 0xFFFF'FFFF))};
  std::vector<std::uint32_t> numbers = found_->packed;
  for (const Value& child : found_->children) {
    numbers.push_back(
        static_cast<std::uint32_t>(Member(child, name_, &child).whole(0, 0xFFFF'FFFF)));
  }
  return numbers;
}

std::string read_named_file(const std::filesystem::path& path, const Value& reference,
                            std::string_view kind) {
  Result<std::string> text = read_text_bytes(path);
  if (!text) {
    reference.refuse(
        cat("cannot use the ", kind, " ", path.generic_string(), ": ", text.error().message));
  }
  return std::move(*text);
}

void check_keys(const Value& table) {
  // Tables are small, and in one that is not, a repeat is most likely near its original.
  constexpr std::size_t reach = 32;
  for (std::size_t i = 1; i < table.children.size(); ++i) {
    const Value& later = table.children[i];
    if (later.kind != Value::Kind::scalar) continue;
    for (std::size_t j = i - std::min(i, reach); j < i; ++j) {
      const Value& earlier = table.children[j];
      if (earlier.key == later.key && earlier.kind == later.kind && earlier.text != later.text)
        later.refuse(cat(in_quotes(later.key), " is given twice, with different values"));
    }
  }
}

void check_growth(std::size_t depth, std::size_t values, const std::string& file,
                  std::uint32_t line) {
  if (depth > limits::nesting)
    throw Refusal(cat("nested more than ", limits::nesting, " deep"), {file, line});
  if (values > limits::values)
    throw Refusal(cat("holds more than the limit of ", limits::values, " values"), {file, line});
}

Document parse_xml_or_json(const std::filesystem::path& path, std::string_view bytes) {
  // All that can come before the first tag, in any encoding of XML.
  constexpr std::string_view lead(" \t\r\n\0\xEF\xBB\xBF\xFE\xFF", 10);
  const std::size_t first = bytes.find_first_not_of(lead);
  if (first != std::string_view::npos && bytes[first] == '<') return parse_xml(path, bytes);
  return parse_json(path, or_refuse(decode_text(bytes, path)));
}

Document read_xml_or_json(const std::filesystem::path& path) {
  return parse_xml_or_json(path, or_refuse(read_text_bytes(path)));
}

std::uint32_t LineCounter::at(std::size_t offset) {
  for (; offset_ < std::min(offset, text_.size()); ++offset_) {
    if (text_[offset_] == '\n') ++line_;
  }
  return line_;
}

}  // namespace wend::formats
