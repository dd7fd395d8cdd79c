#pragma once

#include <span>
#include <string>
#include <string_view>

namespace wend {

/// ` (did you mean "lever"?)`, with the first of the names that `typed` is most likely a slip for,
/// or "" if it is near none. Letter case does not count.
[[nodiscard]] std::string did_you_mean(std::string_view typed, std::span<const std::string> names);

}  // namespace wend
