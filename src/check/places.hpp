#pragma once

#include <span>
#include <vector>

#include <wend/level/finding.hpp>
#include <wend/level/level.hpp>
#include <wend/level/web.hpp>

// What a web asks a player to reach. A check and a walk must agree on it.
namespace wend::solver {

using Places = std::vector<const Place*>;

inline constexpr const char* no_start = "no start was found";
inline constexpr const char* nothing_to_reach =
    "there is nothing to reach: no exit and no item was found";

[[nodiscard]] Places places_of(const Web& web, PlaceKind kind);
/// The goals or, if there are none, the exits.
[[nodiscard]] Places ends_of(const Web& web);

/// The level's waivers, ready for `covers`. The things of a level of one map need not name it, so a
/// waiver that names such a level is returned as one for any map.
[[nodiscard]] std::vector<Waiver> waivers_of(const About& about);
/// Whether a waiver says that the item is meant to be out of reach.
[[nodiscard]] bool is_excused(const Thing& item, std::span<const Waiver> waivers);
[[nodiscard]] bool is_about(const Finding& finding, const Thing& thing);

}  // namespace wend::solver
