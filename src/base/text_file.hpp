#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include <wend/base/result.hpp>

// Every text reader comes through here, so that none has to know how or where a file was saved.
namespace wend {

/// Well-formed UTF-8 with LF line ends, composed accents and no byte-order mark, from UTF-8 or
/// UTF-16 with any line ends. A byte that is not UTF-8 is read as Windows-1252.
[[nodiscard]] std::string decode_text(std::string bytes);

/// `read_file`, and then `decode_text`.
Result<std::string> read_text_file(const std::filesystem::path& path);

/// The file that `reference`, written in the file `from`, would lead to on Windows or macOS:
/// backslashes part folders, and if no name is spelled just so, one will do that differs in letter
/// case, in the coding of accents, or in spaces at its ends. Failing that, the path as written.
[[nodiscard]] std::filesystem::path beside(const std::filesystem::path& from,
                                           std::string_view reference);

}  // namespace wend
