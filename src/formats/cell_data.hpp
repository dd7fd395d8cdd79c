#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "formats/document.hpp"

namespace wend::formats {

/// The `count` gids of a Tiled layer or chunk, in any encoding and compression that Tiled writes.
/// `data` is an XML `<data>` or `<chunk>`, or the `data` member of a JSON one.
[[nodiscard]] std::vector<std::uint32_t> decode_cells(const Value& data, std::string_view encoding,
                                                      std::string_view compression,
                                                      std::size_t count);

/// Refuses a size that is negative or over `limits::cells`, and returns the number of cells.
std::size_t checked_cells(std::int64_t width, std::int64_t height, const Location& where);

}  // namespace wend::formats
