#pragma once

#include <string>

#include "formats/document.hpp"
#include <wend/rules/walls/map.hpp>

namespace wend::formats {

/// Reads a `NAME.wend.toml` that has a `[walls]` table.
[[nodiscard]] walls::Map read_wall_level(const Value& root, std::string name);

/// What a builder returned. Its error, which knows no file, is refused at `source`.
template <class T>
T granted(Result<T>&& result, const Value& source) {
  if (!result) source.refuse(result.error().message);
  if constexpr (!std::is_void_v<T>) return *std::move(result);
}

}  // namespace wend::formats
