#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "report/report.hpp"

// What the parts of a picture are called. The SVG and the page each give those names a look.
namespace wend::report {

/// Of a polygon: wall, unsolved, or the name of its floor's fate.
[[nodiscard]] std::string_view fill_of(const Shape& shape, const Report& report);
/// Of a line or an arrow.
[[nodiscard]] std::string_view stroke_of(const Shape& shape);
/// Of a mark.
[[nodiscard]] std::string_view symbol_of(Ink ink);

/// A polygon's corners, in an order that lets overlapping polygons fill as one.
[[nodiscard]] std::vector<Vec2> clockwise(std::vector<Vec2> corners);
/// Their mean. There must be some.
[[nodiscard]] Vec2 middle_of(std::span<const Vec2> corners);
/// The frames at which a body's line starts afresh: after a warp, or where the picture goes on in
/// another panel. `points` are the playthrough's spots on the picture.
[[nodiscard]] std::vector<std::size_t> breaks_in(const Playthrough& play,
                                                 std::span<const Vec2> points);
/// Where a finding is drawn, if it is about anything in the picture.
[[nodiscard]] std::optional<Vec2> place_of(const Finding& finding, const Web& web,
                                           const Picture& picture);

}  // namespace wend::report
