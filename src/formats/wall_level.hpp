#pragma once

#include <string>

#include "formats/document.hpp"
#include <wend/rules/walls/map.hpp>

namespace wend::formats {

/// Reads a `NAME.wend.toml` that has a `[walls]` table.
[[nodiscard]] walls::Map read_wall_level(const Value& root, std::string name);

}  // namespace wend::formats
