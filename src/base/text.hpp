#pragma once

#include <concepts>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

// Small text helpers. None depends on the locale.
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

[[nodiscard]] bool is_ascii(std::string_view text);
/// The form in which names are compared: small letters, with their accents composed.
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
/// ` (write decimals with a point: 1.5)` if a decimal comma is all that is wrong with it, or "".
[[nodiscard]] std::string comma_hint(std::string_view number);
/// true, yes, on or 1, and their opposites, in any case.
[[nodiscard]] std::optional<bool> parse_flag(std::string_view text);

/// Valid UTF-8 on one line: control characters and stray bytes become `\xNN`, so that text from a
/// level cannot drive a terminal.
[[nodiscard]] std::string printable(std::string_view text);

}  // namespace wend
