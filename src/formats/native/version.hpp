#pragma once

#include <filesystem>
#include <string_view>

#include "formats/document/document.hpp"

namespace wend::formats {

/// How the name of a level in wend's own format ends.
inline constexpr std::string_view native_suffix = ".wend.toml";

/// Parses a `wend.toml` or a `NAME.wend.toml`. One from a later wend is refused as that, whatever
/// else it holds.
[[nodiscard]] Document read_native_file(const std::filesystem::path& path);
[[nodiscard]] Document parse_native(const std::filesystem::path& path, std::string_view text);
/// The same for a logic file, which is JSON if it begins with a brace, under any name.
[[nodiscard]] Document read_native_toml_or_json(const std::filesystem::path& path);

}  // namespace wend::formats
