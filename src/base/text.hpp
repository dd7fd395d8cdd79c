#pragma once

#include <concepts>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

// Small text helpers. None depends on the locale, and letter case means ASCII.
namespace wend {

inline void append(std::string& out, std::string_view text) { out += text; }
/// The shortest form that reads back as the same number.
void append(std::string& out, double number);
template <std::integral T>
void append(std::string& out, T number) {
  out += std::to_string(number);
}

template <class... Parts>
[[nodiscard]] std::string cat(const Parts&... parts) {
  std::string out;
  (append(out, parts), ...);
  return out;
}

[[nodiscard]] std::string lower(std::string_view text);
[[nodiscard]] bool same_word(std::string_view a, std::string_view b);
[[nodiscard]] std::string_view trim(std::string_view text);
/// The trimmed, non-empty pieces between any of `separators`.
[[nodiscard]] std::vector<std::string_view> split(std::string_view text,
                                                  std::string_view separators);
/// Every line, empty ones too, without its LF or CRLF.
[[nodiscard]] std::vector<std::string_view> lines_of(std::string_view text);
[[nodiscard]] std::string join(std::span<const std::string> parts, std::string_view separator);
/// "1 key", "2 keys".
[[nodiscard]] std::string counted(std::uint64_t count, std::string_view noun);
/// In quotes, and cut short if it is too long for a message.
[[nodiscard]] std::string in_quotes(std::string_view text);

/// A finite number that fills the whole text, spaces aside.
[[nodiscard]] std::optional<double> parse_number(std::string_view text);
/// true, yes, on or 1, and their opposites, in any case.
[[nodiscard]] std::optional<bool> parse_flag(std::string_view text);

/// Bytes in the well-formed UTF-8 character that `text` starts with, or 0 if there is none.
[[nodiscard]] std::size_t character_length(std::string_view text);
/// Valid UTF-8 on one line: control characters and stray bytes become `\xNN`, so that text from a
/// level cannot drive a terminal.
[[nodiscard]] std::string printable(std::string_view text);

}  // namespace wend
