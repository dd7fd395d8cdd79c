#include <algorithm>
#include <bit>

#include "grid/bits.hpp"
#include <wend/grid/shadows.hpp>

namespace wend::grid {
namespace {

// The first cell from `at` to `last` whose bit is `wanted`, or else one past `last`.
template <bool wanted>
std::int32_t find(const std::uint8_t* line, std::int32_t at, std::int32_t last) {
  for (; at <= last; at += bits_in_a_load) {
    const std::uint64_t word = bits_at(line, at);
    const int found =
        std::countr_zero((wanted ? word : ~word) | std::uint64_t{1} << bits_in_a_load);
    if (found < bits_in_a_load) return std::min(at + found, last + 1);
  }
  return last + 1;
}

void fill(std::uint64_t* words, std::uint32_t first, std::uint32_t last) {
  std::uint64_t mask = ~std::uint64_t{0} << first % 64;
  for (std::uint32_t word = first / 64; word < last / 64; ++word)
    words[word] |= std::exchange(mask, ~std::uint64_t{0});
  words[last / 64] |= mask & ~std::uint64_t{0} >> (63 - last % 64);
}

}  // namespace

Shadows::Shadows(const Terrain& terrain) : size_{terrain.width(), terrain.height()} {
  for (int axis = 0; axis < 2; ++axis) {
    strides_[axis] = size_[axis] / 8 + 1;
    opaque_[axis].assign(strides_[axis] * size_[1 - axis] + 8, 0);
  }
  for (int y = 0; y < terrain.height(); ++y) {
    for (int x = 0; x < terrain.width(); ++x) set_opaque({x, y}, !terrain.is_open({x, y}));
  }
}

void Shadows::set_opaque(Square cell, bool opaque) {
  WEND_REQUIRE(cell.x >= 0 && cell.y >= 0 && cell.x < size_[0] && cell.y < size_[1]);
  set_bit(&opaque_[0][cell.y * strides_[0]], cell.x, opaque);
  set_bit(&opaque_[1][cell.x * strides_[1]], cell.y, opaque);
}

// Lines run along `axis`, and follow each other away from the eye in the direction `way`. A ray of
// slope rise / run is at `column` + `rest` / run - 1/2, so no step needs a division.
template <int axis, int way>
void Shadows::cast_quarter(Square eye, std::int32_t reach, View& view) const {
  using Ray = View::Ray;
  const std::int32_t along = axis == 0 ? eye.x : eye.y;
  const std::int32_t across = axis == 0 ? eye.y : eye.x;
  const std::int32_t window = axis == 0 ? view.corner_.x : view.corner_.y;
  const std::int32_t deepest = std::min(reach, way < 0 ? across : size_[1 - axis] - 1 - across);
  const std::int32_t end = size_[axis] - 1;
  const auto stride = way * static_cast<std::ptrdiff_t>(strides_[axis]);
  const auto words = way * static_cast<std::ptrdiff_t>(view.words_[axis]);
  const std::uint8_t* const opaque = &opaque_[axis][across * strides_[axis]];
  std::uint64_t* const seen =
      &view.bits_[(axis == 0 ? 0 : view.columns_) +
                  (across - (axis == 0 ? view.corner_.y : view.corner_.x)) * view.words_[axis]];
  const std::int32_t* const spans = view.spans_.data();
  const auto advance = [](Ray& ray) {
    ray.rest += ray.rise;
    const std::int32_t carry = (ray.rest >= ray.run ? 1 : 0) - (ray.rest < 0 ? 1 : 0);
    ray.column += carry;
    ray.rest -= carry * ray.run;
  };

  std::int32_t depth = 0;
  Ray low{0, 1, -2, 2};
  Ray high = low;
  for (;;) {
    while (depth++ < deepest) {
      advance(low);
      advance(high);
      const std::int32_t first = std::max(along + std::max(low.column, -spans[depth]), 0);
      const std::int32_t last = std::min(along - std::max(high.column, -spans[depth]), end);
      if (first > last) break;
      const std::uint8_t* const line = opaque + depth * stride;
      const auto is_wall = [&](std::int32_t at) { return (line[at >> 3] >> (at & 7) & 1) != 0; };
      // A floor cell at either end is seen only if the beam covers its centre.
      const bool dim_first =
          (first == along + low.column) & (2 * low.rest > low.run) & !is_wall(first);
      const bool dim_last =
          (last == along - high.column) & (2 * high.rest > high.run) & !is_wall(last);
      if (first + dim_first <= last - dim_last)
        fill(seen + depth * words, first + dim_first - window, last - dim_last - window);

      std::int32_t wall = find<true>(line, first, last);
      if (wall > last) continue;
      const auto edge = [&](std::int32_t column) {
        return Ray{column, 0, 2 * column - 1, 2 * depth};
      };
      std::int32_t floor = first;
      for (;;) {
        const std::int32_t next = find<false>(line, wall, last);
        if (next > last) break;
        if (wall > floor) view.beams_.push_back({depth, low, edge(along - wall + 1)});
        floor = next;
        low = edge(floor - along);
        wall = find<true>(line, floor, last);
      }
      if (wall == floor) break;
      if (wall <= last) high = edge(along - wall + 1);
    }
    if (view.beams_.empty()) return;
    depth = view.beams_.back().depth;
    low = view.beams_.back().low;
    high = view.beams_.back().high;
    view.beams_.pop_back();
  }
}

void Shadows::cast(Square eye, std::uint32_t radius, View& view) const {
  view.size_ = {0, 0};
  if (eye.x < 0 || eye.y < 0 || eye.x >= size_[0] || eye.y >= size_[1]) return;
  const std::int64_t bounded = std::min<std::int64_t>(radius, std::int64_t{size_[0]} + size_[1]);
  const auto reach = static_cast<std::int32_t>(bounded);
  if (view.radius_ != bounded) {
    view.radius_ = bounded;
    view.spans_.resize(reach + 1);
    for (std::int64_t depth = 0, span = reach; depth <= reach; ++depth) {
      while (span * span + depth * depth > bounded * bounded) --span;
      view.spans_[depth] = static_cast<std::int32_t>(span);
    }
  }
  view.corner_ = {std::max(eye.x - reach, 0), std::max(eye.y - reach, 0)};
  view.size_ = {std::min(eye.x + reach + 1, size_[0]) - view.corner_.x,
                std::min(eye.y + reach + 1, size_[1]) - view.corner_.y};
  view.words_ = {(view.size_[0] + 63U) / 64, (view.size_[1] + 63U) / 64};
  view.columns_ = view.words_[0] * view.size_[1];
  const std::size_t words = view.columns_ + view.words_[1] * view.size_[0];
  if (view.bits_.size() < words) view.bits_.resize(words);
  std::fill_n(view.bits_.begin(), words, 0);
  const Square centre = eye - view.corner_;
  fill(&view.bits_[centre.y * view.words_[0]], centre.x, centre.x);
  cast_quarter<0, -1>(eye, reach, view);
  cast_quarter<0, 1>(eye, reach, view);
  cast_quarter<1, -1>(eye, reach, view);
  cast_quarter<1, 1>(eye, reach, view);
}

}  // namespace wend::grid
