#pragma once

#include <cstdint>
#include <filesystem>
#include <initializer_list>
#include <memory>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "text/text_file.hpp"
#include <wend/base/result.hpp>

// XML, JSON and TOML are all parsed into one kind of tree, whose accessors refuse what is missing
// or malformed with its file and line. Inside this folder a refusal is thrown; `attempt` turns it
// into a `Result` at the border.
namespace wend::formats {

struct Refusal : std::runtime_error {
  Refusal(const std::string& message, Location at) : runtime_error(message), where(std::move(at)) {}
  Location where;
};

/// `file` is blamed if memory runs out.
template <class Read>
auto attempt(const std::filesystem::path& file, Read&& read) -> Result<decltype(read())> {
  try {
    return read();
  } catch (const Refusal& refusal) {
    return Error{refusal.what(), refusal.where};
  } catch (const std::bad_alloc&) {
    return Error{"there is not enough memory to read it", {file.generic_string()}};
  }
}

template <class T>
T or_refuse(Result<T> result) {
  if (!result) throw Refusal(result.error().message, result.error().where);
  return std::move(*result);
}

/// A value, a list or a table. An XML element is a table of its attributes and child elements.
/// Numbers and flags are kept as text, so it makes no difference whether a file quotes them.
struct Value {
  enum class Kind : std::uint8_t { absent, scalar, list, table };

  /// The member with this key. One that is missing or null is `absent`, and remembers where it was
  /// looked for.
  class Member;
  Member operator[](std::string_view name) const;

  [[nodiscard]] Location where() const { return {*file, line}; }
  [[noreturn]] void refuse(const std::string& cause) const { throw Refusal(cause, where()); }
  /// Refuses a table that has any other key, and suggests those that it may have.
  void allow_only(std::span<const std::string_view> keys) const;
  void allow_only(std::initializer_list<std::string_view> keys) const {
    allow_only(std::span(keys.begin(), keys.size()));
  }
  /// The members of the JSON list called `list`, and the XML child elements called `tag`.
  [[nodiscard]] std::vector<const Value*> parts(std::string_view list, std::string_view tag) const;

  Kind kind = Kind::absent;
  std::uint32_t line = 0;
  const std::string* file = nullptr;
  std::string key;
  std::string text;
  std::vector<Value> children;
  /// Stands in for `children` while a list holds nothing but whole numbers.
  std::vector<std::uint32_t> packed;
};

class Value::Member {
 public:
  Member(const Value& holder, std::string_view name, const Value* found)
      : holder_(holder), name_(name), found_(found) {}
  /// An element of a list, or any value already in hand.
  Member(const Value& value) : Member(value, value.key, &value) {}

  explicit operator bool() const { return found_ != nullptr && found_->kind != Kind::absent; }
  /// These refuse a member that is absent.
  const Value& operator*() const;
  const Value* operator->() const { return &**this; }
  [[nodiscard]] const std::string& text() const;
  [[nodiscard]] double number() const;
  [[nodiscard]] std::int64_t whole(std::int64_t least, std::int64_t most) const;
  [[nodiscard]] std::int32_t whole() const;
  [[nodiscard]] bool flag() const;
  /// The position of the text among `words`, in any letter case.
  [[nodiscard]] std::size_t choice(std::span<const std::string_view> words) const;
  [[nodiscard]] std::size_t choice(std::initializer_list<std::string_view> words) const {
    return choice(std::span(words.begin(), words.size()));
  }

  [[nodiscard]] std::string text_or(std::string_view fallback) const;
  [[nodiscard]] double number_or(double fallback) const;
  /// For what only a drawing needs, and so must never cause a refusal: whatever is not a number
  /// within `limits::coordinate` gives the fallback, and whatever is not a scalar gives "".
  [[nodiscard]] double any_number_or(double fallback) const;
  [[nodiscard]] std::string any_text() const;
  [[nodiscard]] bool flag_or(bool fallback) const { return *this ? flag() : fallback; }
  /// The tables of a list, or the members of a table. Empty if absent.
  [[nodiscard]] std::span<const Value> items() const;
  /// A list of scalars, or one scalar alone. Empty if absent.
  [[nodiscard]] std::vector<std::string> texts() const;
  [[nodiscard]] std::vector<std::uint32_t> numbers() const;

 private:
  [[noreturn]] void expected(std::string_view what) const;

  const Value& holder_;
  std::string_view name_;
  const Value* found_;
};

/// A parsed file.
struct Document {
  explicit Document(const std::filesystem::path& path)
      : file(std::make_unique<std::string>(path.generic_string())) {}

  std::unique_ptr<const std::string> file;
  Value root;
};

[[nodiscard]] inline std::string read_text(const std::filesystem::path& path) {
  return or_refuse(read_text_file(path));
}

/// The bytes of a text file that `reference` names. If it cannot be read, the refusal is placed at
/// `reference`, and calls the file a `kind`.
[[nodiscard]] std::string read_named_file(const std::filesystem::path& path, const Value& reference,
                                          std::string_view kind);

/// Counts lines up to offsets that never go back.
class LineCounter {
 public:
  explicit LineCounter(std::string_view text) : text_(text) {}
  std::uint32_t at(std::size_t offset);

 private:
  std::string_view text_;
  std::size_t offset_ = 0;
  std::uint32_t line_ = 1;
};

/// Refuses a table that gives one key two values: readers differ on which counts.
void check_keys(const Value& table);
/// Refuses a file that is nested deeper, or has more values, than the limits allow.
void check_growth(std::size_t depth, std::size_t values, const std::string& file,
                  std::uint32_t line);

/// Offered each table of a JSON list. It may add numbers to the list's `packed` to stand for the
/// table, and then returns true.
using Packer = bool (*)(Value& list, const Value& table);

[[nodiscard]] Document parse_json(const std::filesystem::path& path, std::string_view text,
                                  Packer packer = nullptr);
[[nodiscard]] Document parse_toml(const std::filesystem::path& path, std::string_view text);
/// Takes the bytes as saved, in UTF-8, UTF-16, UTF-32 or declared Latin-1. The root is the
/// document's one element, with its tag as the key. The `gid`s of the `<tile>` elements in a
/// `<data>` or `<chunk>` are packed.
[[nodiscard]] Document parse_xml(const std::filesystem::path& path, std::string_view bytes);
/// Whichever the bytes are, under any file name.
[[nodiscard]] Document parse_xml_or_json(const std::filesystem::path& path, std::string_view bytes);
[[nodiscard]] Document read_xml_or_json(const std::filesystem::path& path);

}  // namespace wend::formats
