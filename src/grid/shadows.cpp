#include <algorithm>
#include <bit>

#include "geom/trig.hpp"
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

void Shadows::cast(Square eye, std::uint32_t radius, const Cone& cone, View& view) const {
  WEND_REQUIRE(length(cone.facing) > 0 && cone.degrees >= 0);
  cast(eye, radius, view);
  if (cone.degrees >= 360) return;
  const Vec2 facing = cone.facing / length(cone.facing);
  // A centre on the very edge is inside, however the cosine rounds.
  const double least = unit_at_degrees(cone.degrees / 2).x - 1e-12;
  view.for_each([&](Square cell) {
    const Vec2 away{1.0 * (cell.x - eye.x), 1.0 * (cell.y - eye.y)};
    if (dot(away, facing) >= least * length(away)) return;
    const Square at = cell - view.corner_;
    view.bits_[at.y * view.words_[0] + at.x / 64] &= ~(std::uint64_t{1} << at.x % 64);
    view.bits_[view.columns_ + at.x * view.words_[1] + at.y / 64] &=
        ~(std::uint64_t{1} << at.y % 64);
  });
}

bool Shadows::is_opaque(Square cell) const {
  return (opaque_[0][cell.y * strides_[0] + cell.x / 8] >> cell.x % 8 & 1) != 0;
}

std::optional<Square> Shadows::obstacle(Square eye, Square target) const {
  WEND_REQUIRE(std::min({eye.x, eye.y, target.x, target.y}) >= 0 &&
               std::max(eye.x, target.x) < size_[0] && std::max(eye.y, target.y) < size_[1]);
  const int lean = std::abs(target.y - eye.y) - std::abs(target.x - eye.x);
  const std::optional<Square> found = obstacle_along(eye, target, lean >= 0);
  // A diagonal lies in two quarters.
  return found && lean == 0 ? obstacle_along(eye, target, false) : found;
}

// Casts the one beam that would fall on the target. It is less than a cell wide, so walls only trim
// its edges. Slopes are `rise / (2 * run)`, mirrored so that the target's is not below zero.
std::optional<Square> Shadows::obstacle_along(Square eye, Square target, bool by_rows) const {
  struct Slope {
    std::int64_t rise;
    std::int64_t run;
    [[nodiscard]] bool is_below(Slope other) const { return rise * other.run < other.rise * run; }
  };
  const Square span = target - eye;
  const Square sign{span.x < 0 ? -1 : 1, span.y < 0 ? -1 : 1};
  const std::int64_t deepest = std::abs(by_rows ? span.y : span.x);
  const std::int64_t side = std::abs(by_rows ? span.x : span.y);
  const auto cell_at = [&](std::int64_t depth, std::int64_t column) {
    return Square{eye.x + sign.x * static_cast<std::int32_t>(by_rows ? column : depth),
                  eye.y + sign.y * static_cast<std::int32_t>(by_rows ? depth : column)};
  };
  const Slope centre{2 * side, deepest};
  const bool is_wall = is_opaque(target);
  Slope low{2 * side - 1, deepest};
  Slope high{std::min(2 * side + 1, 2 * deepest), deepest};
  std::int64_t first = 0;
  std::int64_t last = 0;
  for (std::int64_t depth = 1; depth < deepest; ++depth) {
    while (!low.is_below({2 * first + 1, depth})) ++first;
    while (Slope{2 * last + 1, depth}.is_below(high)) ++last;
    if (is_opaque(cell_at(depth, first))) {
      low = {2 * first + 1, depth};
      if (!low.is_below(high) || (!is_wall && centre.is_below(low))) return cell_at(depth, first);
    }
    if (is_opaque(cell_at(depth, last))) {
      high = {2 * last - 1, depth};
      if (!low.is_below(high) || (!is_wall && high.is_below(centre))) return cell_at(depth, last);
      --last;
    }
  }
  return {};
}

}  // namespace wend::grid
