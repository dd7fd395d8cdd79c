#pragma once

#include <optional>
#include <string>
#include <string_view>

#include <wend/geom/vec.hpp>

namespace wend {

/// Reads `X,Y` (with z as 0) or `X,Y,Z`.
[[nodiscard]] std::optional<Vec3> parse_position(std::string_view text);
/// `(X, Y)` or `(X, Y, Z)`, to three decimals at most.
[[nodiscard]] std::string position_text(Vec3 at, int dimensions);

}  // namespace wend
