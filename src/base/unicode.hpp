#pragma once

#include <cstddef>
#include <string>
#include <string_view>

// As much of Unicode as it takes to compare names: UTF-8, and the letters of the Latin, Greek and
// Cyrillic alphabets, kana and Hangul.
namespace wend {

struct Character {
  char32_t code = 0;
  /// In bytes. 0 if the text is empty or does not start with well-formed UTF-8.
  std::size_t length = 0;
};

[[nodiscard]] Character first_character(std::string_view text);
void append_character(std::string& out, char32_t code);

/// The small form of a capital letter, and any other character as it is.
[[nodiscard]] char32_t small_letter(char32_t code);

/// With each letter and the accents that follow it made one character, as in Unicode's form NFC.
/// macOS spells the names of files with the two apart.
[[nodiscard]] std::string composed(std::string text);

}  // namespace wend
