#include "rules/doom/nav/cell_map.hpp"

#include <algorithm>
#include <cmath>

namespace wend::doom {

CellMap::CellMap(Vec2 low, Vec2 high) {
  const auto tile_before = [](Vec2 point) {
    return Vec2{std::floor(point.x / tile), std::floor(point.y / tile)} * tile;
  };
  corner_ = tile_before(low);
  size_ = tile_before(high) + Vec2{tile, tile} - corner_;
  across_ = static_cast<std::size_t>(size_.x / tile);
  tiles_.resize(across_ * static_cast<std::size_t>(size_.y / tile));
}

void CellMap::add_row(int y, std::span<const Stretch> stretches) {
  const auto row = static_cast<std::uint32_t>(y - static_cast<int>(corner_.y));
  for (auto next = stretches.begin(); next != stretches.end();) {
    const int left = next->from & -tile;
    const auto first = static_cast<std::uint32_t>(runs_.size());
    int end = left;
    for (; next != stretches.end() && next->from < left + tile; ++next) {
      if (next->from > end) runs_.push_back({static_cast<std::uint32_t>(next->from - left)});
      end = next->to;
      runs_.push_back({static_cast<std::uint32_t>(end - left), next->cell});
    }
    if (end < left + tile) runs_.emplace_back();

    std::uint32_t& index =
        tiles_[row / tile * across_ + (left - static_cast<int>(corner_.x)) / tile];
    if (index == 0) {
      index = static_cast<std::uint32_t>(rows_.size());
      rows_.emplace_back();
    }
    Rows& rows = rows_[index];
    const std::uint32_t below = row % tile == 0 ? 0 : rows[row % tile - 1];
    const bool is_alike = std::equal(runs_.begin() + first, runs_.end(), runs_.begin() + below);
    rows[row % tile] = is_alike ? below : first;
    if (is_alike) runs_.resize(first);
  }
}

void CellMap::each_in_row(int y, int left, int right,
                          FunctionRef<void(const Stretch&)> visit) const {
  if (y < corner_.y || y >= corner_.y + size_.y) return;
  const auto origin = static_cast<int>(corner_.x);
  left = std::max(left, origin);
  right = std::min(right, origin + static_cast<int>(size_.x));
  for (int side = left & -tile; side < right; side += tile) {
    const Run* run = runs_at(side - origin, y - static_cast<int>(corner_.y));
    for (int from = side; from < std::min(right, side + tile); ++run) {
      const int to = side + static_cast<int>(run->end);
      if (run->cell && to > left) visit({std::max(from, left), std::min(to, right), run->cell});
      from = to;
    }
  }
}

}  // namespace wend::doom
