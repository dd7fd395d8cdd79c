#include "edges/tiling.hpp"

#include "edges/input.hpp"

namespace wend::edges {
namespace {

constexpr double half_width = std::numbers::sqrt3 / 2;

// Without a call into the C library, which a sweep would feel.
std::int32_t floor_of(double value) {
  const auto whole = static_cast<std::int32_t>(value);
  return whole - (value < whole ? 1 : 0);
}

// Centres and corners of hexes are whole multiples of half a width across and of a half down.
Vec2 hex_point(Cell cell, Cell offset) {
  return {(2.0 * cell.x + (cell.y & 1) + offset.x) * half_width, (3.0 * cell.y + offset.y) / 2};
}

}  // namespace

Cell neighbour(Tiling tiling, Cell cell, int side) {
  WEND_REQUIRE(side >= 0 && side < side_count(tiling));
  static constexpr std::array<Cell, 4> squares = {{{1, 0}, {0, -1}, {-1, 0}, {0, 1}}};
  static constexpr std::array<Cell, 6> hexes = {
      {{1, 0}, {0, -1}, {-1, -1}, {-1, 0}, {-1, 1}, {0, 1}}};
  if (tiling == Tiling::square) return cell + squares[side];
  return cell + hexes[side] + Cell{cell.y & hexes[side].y & 1, 0};
}

std::array<Vec2, 2> ends_of(Tiling tiling, Cell cell, int side) {
  WEND_REQUIRE(side >= 0 && side < side_count(tiling));
  static constexpr std::array<Vec2, 5> squares = {{{1, 1}, {1, 0}, {0, 0}, {0, 1}, {1, 1}}};
  static constexpr std::array<Cell, 7> hexes = {
      {{1, 1}, {1, -1}, {0, -2}, {-1, -1}, {-1, 1}, {0, 2}, {1, 1}}};
  if (tiling == Tiling::hex)
    return {hex_point(cell, hexes[side]), hex_point(cell, hexes[side + 1])};
  const Vec2 corner{static_cast<double>(cell.x), static_cast<double>(cell.y)};
  return {corner + squares[side], corner + squares[side + 1]};
}

Vec2 centre_of(Tiling tiling, Cell cell) {
  return tiling == Tiling::hex ? hex_point(cell, {}) : Vec2{cell.x + 0.5, cell.y + 0.5};
}

Cell cell_at(Tiling tiling, Vec2 point) {
  WEND_REQUIRE(is_sane(point / 2));
  if (tiling == Tiling::square) return {floor_of(point.x), floor_of(point.y)};
  // The nearest centre is in one of the two rows that the point lies between.
  const auto in_row = [&](std::int32_t row) {
    return Cell{floor_of(point.x * (0.5 / half_width) + 0.5 * (1 - (row & 1))), row};
  };
  const Cell above = in_row(floor_of(point.y * (1 / 1.5)));
  const Cell below = in_row(above.y + 1);
  const Vec2 up = point - hex_point(above, {});
  const Vec2 down = point - hex_point(below, {});
  return dot(up, up) < dot(down, down) ? above : below;
}

std::optional<int> side_toward(Tiling tiling, Cell a, Cell b) {
  for (int side = 0; side < side_count(tiling); ++side) {
    if (neighbour(tiling, a, side) == b) return side;
  }
  return {};
}

std::optional<EdgeKey> edge_key(Tiling tiling, Cell a, Cell b) {
  if (!side_toward(tiling, a, b)) return {};
  const std::int64_t columns = std::int64_t{a.x} + b.x;
  const std::int64_t rows = std::int64_t{a.y} + b.y;
  return tiling == Tiling::hex ? EdgeKey{2 * columns + (a.y & 1) + (b.y & 1), 3 * rows}
                               : EdgeKey{2 * columns + 2, 2 * rows + 2};
}

Vec2 midpoint_of(Tiling tiling, Cell a, Cell b) {
  return (centre_of(tiling, a) + centre_of(tiling, b)) / 2;
}

Box2 bounds_of(const Window& window) {
  const Vec2 low{static_cast<double>(window.origin.x), static_cast<double>(window.origin.y)};
  const Vec2 high{low.x + window.width, low.y + window.height};
  if (window.tiling == Tiling::square) return {low, high};
  return {{(2 * low.x - 1) * half_width, 1.5 * low.y - 1},
          {2 * high.x * half_width, 1.5 * high.y - 0.5}};
}

Window part_near(const Window& window, Box2 box) {
  const Vec2 pitch = pitch_of(window.tiling);
  const auto line = [](double at, std::int32_t first, std::int32_t count) {
    return floor_of(std::clamp<double>(at, first, first + count));
  };
  const Cell low{line(box.low.x / pitch.x - 1, window.origin.x, window.width),
                 line(box.low.y / pitch.y - 1, window.origin.y, window.height)};
  return {window.tiling, low, line(box.high.x / pitch.x + 2, window.origin.x, window.width) - low.x,
          line(box.high.y / pitch.y + 2, window.origin.y, window.height) - low.y};
}

std::optional<std::array<double, 2>> part_within(Box2 box, Vec2 from, Vec2 to) {
  double first = 0;
  double last = 1;
  for (const auto axis : {&Vec2::x, &Vec2::y}) {
    const double step = to.*axis - from.*axis;
    const double low = box.low.*axis - from.*axis;
    const double high = box.high.*axis - from.*axis;
    if (step == 0 && (low > 0 || high < 0)) return {};
    if (step == 0) continue;
    first = std::max(first, std::min(low / step, high / step));
    last = std::min(last, std::max(low / step, high / step));
  }
  if (first > last) return {};
  return std::array{first, last};
}

}  // namespace wend::edges
