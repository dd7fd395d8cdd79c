#pragma once

#include <string>

#include "formats/document/document.hpp"
#include <wend/formats/open.hpp>
#include <wend/rules/tiles/map.hpp>

namespace wend::formats {

/// A `NAME.wend.toml` that has a `[tiles]` table. What the file says of movement overrides `rules`,
/// and its waivers are added to theirs.
[[nodiscard]] tiles::RuledMap read_text_level(const Value& root, std::string name,
                                              tiles::Rules rules);

/// The same, with cells in place of the drawing. `[tiles]` may be left out.
[[nodiscard]] tiles::RuledMap read_cell_level(const Value& root, std::string name,
                                              tiles::Rules rules, const Cells& cells);

}  // namespace wend::formats
