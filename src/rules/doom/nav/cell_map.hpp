#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include <wend/base/function_ref.hpp>
#include <wend/base/id.hpp>
#include <wend/geom/vec.hpp>

namespace wend::doom {

struct Cell;
using CellId = Id<Cell>;

/// Which cell of a navmesh each sample is in. It is kept by tiles, and in each tile as rows of
/// runs. Rows that are alike share their runs.
class CellMap {
 public:
  /// No cell crosses a multiple of this, so that a cell says roughly where the body is.
  static constexpr int tile = 128;

  /// Samples of one row, within one tile.
  struct Stretch {
    std::int32_t from = 0;
    std::int32_t to = 0;
    CellId cell;
  };

  CellMap() = default;
  /// For the samples from `low` to `high`.
  CellMap(Vec2 low, Vec2 high);

  /// Rows are added from the bottom up, and each from left to right.
  void add_row(int y, std::span<const Stretch> stretches);

  [[nodiscard]] CellId at(Vec2 point) const {
    const Vec2 offset = point - corner_;
    if (!(offset.x >= 0 && offset.x < size_.x && offset.y >= 0 && offset.y < size_.y)) return {};
    const auto x = static_cast<std::uint32_t>(offset.x);
    const Run* run = runs_at(x, static_cast<std::uint32_t>(offset.y));
    while (run->end <= x % tile) ++run;
    return run->cell;
  }
  /// Gives the parts of a row's stretches that lie from `left` up to `right`.
  void each_in_row(int y, int left, int right, FunctionRef<void(const Stretch&)> visit) const;

 private:
  /// It begins where the one before it ends, and the last ends with the tile.
  struct Run {
    std::uint32_t end = tile;
    CellId cell = {};

    friend bool operator==(const Run&, const Run&) = default;
  };
  /// By row, the first of its `runs_`.
  using Rows = std::array<std::uint32_t, tile>;

  /// Of the tile's row that holds a sample, which is counted from the corner.
  [[nodiscard]] const Run* runs_at(std::uint32_t x, std::uint32_t y) const {
    return &runs_[rows_[tiles_[y / tile * across_ + x / tile]][y % tile]];
  }

  Vec2 corner_;
  Vec2 size_;
  std::size_t across_ = 0;
  /// Indices into `rows_`. The first of those, like the first run, is empty.
  std::vector<std::uint32_t> tiles_;
  std::vector<Rows> rows_ = {Rows{}};
  std::vector<Run> runs_ = {Run{}};
};

}  // namespace wend::doom
