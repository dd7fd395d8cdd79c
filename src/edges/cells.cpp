#include "base/text.hpp"
#include "edges/input.hpp"
#include "edges/tiling.hpp"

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

Result<void> check_window(const Window& window) {
  if (window.width < 1 || window.height < 1 ||
      std::int64_t{window.width} * window.height > limits::cells) {
    return Error{cat("a window must have from 1 to ", limits::cells, " cells, not ", window.width,
                     " by ", window.height)};
  }
  const Box2 box = bounds_of(window);
  if (!is_sound(box.low) || !is_sound(box.high)) return unsound("a window's coordinates");
  return {};
}

// A cell owns the first half of its sides. A ring of cells round the window owns the rest.
std::optional<std::size_t> slot_of(const Window& window, Cell a, Cell b) {
  if (!window.contains(a) && !window.contains(b)) return {};
  const std::optional<int> side = side_toward(window.tiling, a, b);
  if (!side) return {};
  const int owned = side_count(window.tiling) / 2;
  const Cell owner = (*side < owned ? a : b) - window.origin + Cell{1, 1};
  return (static_cast<std::size_t>(owner.y) * (window.width + 2) + owner.x) * owned + *side % owned;
}

std::int64_t steps_between(Tiling tiling, Cell a, Cell b) {
  const std::int64_t down = std::int64_t{b.y} - a.y;
  const std::int64_t across = std::int64_t{b.x} - a.x;
  if (tiling == Tiling::square) return std::abs(across) + std::abs(down);
  const std::int64_t slant = across - (b.y >> 1) + (a.y >> 1);
  return std::max({std::abs(slant), std::abs(down), std::abs(slant + down)});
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
  WEND_REQUIRE(is_sound(point / 2));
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

CellSet::CellSet(const Window& window)
    : window_(window), members_(static_cast<std::size_t>(window.width) * window.height) {}

Result<CellSet> CellSet::over(const Window& window) {
  if (const Result<void> sound = check_window(window); !sound) return sound.error();
  return CellSet(window);
}

bool CellSet::contains(Cell cell) const {
  return window_.contains(cell) && members_[number_in(window_, cell)];
}

std::vector<Cell> CellSet::cells() const {
  std::vector<Cell> cells;
  for_each_cell(window_, [&](Cell cell) {
    if (contains(cell)) cells.push_back(cell);
  });
  return cells;
}

void CellSet::put(Cell cell, bool member) {
  if (contains(cell) == member) return;
  members_[number_in(window_, cell)] = member;
  size_ = member ? size_ + 1 : size_ - 1;
}

Result<void> CellSet::set(Cell cell, bool member) {
  if (!window_.contains(cell)) return Error{cat(to_string(cell), " is outside the window")};
  put(cell, member);
  return {};
}

void CellSet::add_disk(Cell centre, std::int32_t steps) {
  if (steps < 0) return;
  const Vec2 at = centre_of(window_.tiling, centre);
  for_each_cell(part_near(window_, grown({at, at}, 2.0 * steps)), [&](Cell cell) {
    if (steps_between(window_.tiling, centre, cell) <= steps) put(cell, true);
  });
}

Result<void> CellSet::add_circle(Vec2 centre, double radius) {
  if (!is_sound(centre) || !is_sound(radius)) return unsound("a circle's centre and radius");
  if (radius < 0) return Error{"a circle's radius must not be negative"};
  const double slack = 1e-9 + 0x1p-50 * (std::abs(centre.x) + std::abs(centre.y));
  for_each_cell(part_near(window_, grown({centre, centre}, radius)), [&](Cell cell) {
    if (length(centre_of(window_.tiling, cell) - centre) <= radius + slack) put(cell, true);
  });
  return {};
}

Result<EdgeSet> EdgeSet::over(const Window& window) {
  if (const Result<void> sound = check_window(window); !sound) return sound.error();
  return EdgeSet(window);
}

Edge EdgeSet::between(Cell a, Cell b) const {
  const std::optional<std::size_t> slot = slot_of(window_, a, b);
  return slot && !slots_.empty() ? kinds_[slots_[*slot]] : Edge{};
}

Result<void> EdgeSet::set(Cell a, Cell b, Edge edge) {
  const std::optional<std::size_t> slot = slot_of(window_, a, b);
  if (!slot) {
    const bool outside = !window_.contains(a) && !window_.contains(b);
    return Error{cat(to_string(a), " and ", to_string(b),
                     outside ? " are outside the window" : " are not neighbours")};
  }
  if (edge.surface && !edge.material) return Error{"a wall needs a material"};
  std::uint32_t kind = 0;
  if (edge.material) {
    kind = numbers_.try_emplace(edge, static_cast<std::uint32_t>(kinds_.size())).first->second;
    if (kind == kinds_.size()) kinds_.push_back(edge);
  }
  slots_.resize(static_cast<std::size_t>(window_.width + 2) * (window_.height + 2) *
                side_count(window_.tiling) / 2);
  size_ = size_ + (kind != 0 ? 1 : 0) - (slots_[*slot] != 0 ? 1 : 0);
  slots_[*slot] = kind;
  return {};
}

std::vector<EdgeSet::Entry> EdgeSet::walls() const {
  const int owned = side_count(window_.tiling) / 2;
  std::vector<Entry> walls;
  walls.reserve(size_);
  for (int slot = 0; slot < std::ssize(slots_); ++slot) {
    if (slots_[slot] == 0) continue;
    const Cell owner{slot / owned % (window_.width + 2), slot / owned / (window_.width + 2)};
    walls.push_back({window_.origin + owner - Cell{1, 1}, slot % owned, kinds_[slots_[slot]]});
  }
  return walls;
}

}  // namespace wend::edges
