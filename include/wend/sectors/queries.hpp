#pragma once

#include <cstdint>

#include <wend/base/result.hpp>
#include <wend/sectors/map.hpp>

namespace wend::sectors {

/// Refuses an index out of range, a number that is not finite or is past `limits::coordinate`, and
/// nodes that are not a tree. Every other function takes only maps that pass.
Result<void> validate(const Map& map);

/// 0 if `point` is on the right of the line through `at`, facing `along`, and 1 if on the left. A
/// point exactly on it counts as west of an upright line, south of a level one, and left of others.
[[nodiscard]] int side_of(Vec2 at, Vec2 along, Vec2 point);
[[nodiscard]] int side_of(const Map& map, LineId line, Vec2 point);

/// The sector that side 0 or 1 of a line faces. Empty if it has no such side.
[[nodiscard]] inline SectorId facing(const Map& map, LineId line, int side) {
  const SideId id = side == 0 ? map.lines[line.index()].front : map.lines[line.index()].back;
  return id ? map.sides[id.index()].sector : SectorId{};
}

/// Both answer for any point, also one outside the level.
[[nodiscard]] std::uint32_t subsector_at(const Tree& tree, Vec2 point);
[[nodiscard]] SectorId sector_at(const Tree& tree, Vec2 point);

}  // namespace wend::sectors
