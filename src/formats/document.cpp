#include "formats/document.hpp"

#include <algorithm>
#include <cmath>

#include "base/text.hpp"
#include <wend/base/limits.hpp>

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
    child.refuse(cat("unknown key ", in_quotes(child.key), "; the keys here are ", listed(keys)));
  }
}

void Value::push(Value child) {
  if (kind == Kind::list) {
    for (const std::uint32_t number : std::exchange(packed, {})) {
      children.push_back({Kind::scalar, line, file, "", cat(number)});
    }
  }
  children.push_back(std::move(child));
}

void Value::push_number(std::uint32_t number, std::uint32_t at_line) {
  if (children.empty()) return packed.push_back(number);
  children.push_back({Kind::scalar, at_line, file, "", cat(number)});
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

std::size_t Value::Member::choice(std::initializer_list<std::string_view> words) const {
  const auto* const word = std::find_if(
      words.begin(), words.end(), [&](std::string_view w) { return same_word(w, trim(text())); });
  if (word == words.end()) expected(cat("one of ", listed({words.begin(), words.size()})));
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

std::uint32_t LineCounter::at(std::size_t offset) {
  for (; offset_ < std::min(offset, text_.size()); ++offset_) {
    if (text_[offset_] == '\n') ++line_;
  }
  return line_;
}

}  // namespace wend::formats
