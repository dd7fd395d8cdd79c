#pragma once

#include <set>
#include <utility>
#include <vector>

#include "report/html/canvas.hpp"
#include "report/report.hpp"

namespace wend::report {

/// A level's picture, cut into the sheets that the page shows one at a time.
struct Sheets {
  std::vector<PageJson> drawings;
  /// By map: whether play comes to any of its floor.
  std::vector<bool> is_reached;
  /// The maps that a warp leads from and to.
  std::set<std::pair<std::size_t, std::size_t>> links;
};

[[nodiscard]] Sheets sheets_of(const Checked& checked, Canvas& canvas);

}  // namespace wend::report
