#pragma once

#include <set>
#include <string>

#include "report/html/canvas.hpp"

namespace wend::report {

/// The game's own art on one sheet, or null if it has none. Adds the files that it draws from.
[[nodiscard]] PageJson art_on(const Level& level, const Canvas& canvas, std::size_t sheet,
                              std::set<std::string>& files);

/// By file, the image as a `data:` address. Left out are those that cannot be read, those that are
/// no PNG, JPEG, GIF, BMP or WebP, and any past the limit on their size in all.
[[nodiscard]] PageJson images_in(const std::set<std::string>& files);

}  // namespace wend::report
