#pragma once

#include <vector>

#include "formats/document.hpp"
#include <wend/level/finding.hpp>
#include <wend/rules/tiles/rules.hpp>

// The tables that `wend.toml` and `NAME.wend.toml` have in common.
namespace wend::formats {

/// Refuses a file that a later wend wrote.
void check_version(const Value& root);

/// Reads `[movement]`, if it is there.
void read_movement(const Value& root, tiles::Rules& rules);

/// Reads each `[[waiver]]`.
[[nodiscard]] std::vector<Waiver> read_waivers(const Value& root);

/// The fields that things of a role have, whether in a rule or in a legend.
[[nodiscard]] std::vector<std::string_view> fields_of(tiles::Role role);

}  // namespace wend::formats
