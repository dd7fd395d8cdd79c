#include "grid/stops.hpp"

namespace wend::grid {
namespace {

// A bit for each way that stops, and one more that tells a wall from a corner.
constexpr std::uint8_t wall = 0b1'1111;

constexpr auto ways_that_stop = [] {
  std::array<std::array<std::uint8_t, 256>, 2> table{};
  for (unsigned moves = 0; moves < 256; ++moves) {
    for (int way = 0; way < 4; ++way) {
      const bool can_arrive = (moves >> (2 * way + 4) % 8 & 1) != 0;
      const bool turns = can_arrive && (onward_moves(moves, 2 * way) & ~(1U << 2 * way)) != 0;
      table[0][moves] |= static_cast<std::uint8_t>(turns ? 1 << way : 0);
    }
    table[1][moves] = is_corner(static_cast<std::uint8_t>(moves)) ? 0b1111 : 0;
  }
  return table;
}();

}  // namespace

Stops::Stops(const Steps& steps, At kind)
    : kind_(kind), width_(steps.stride()), height_(steps.rows()), ways_(steps.size()) {
  stops_.fill(std::vector<std::uint8_t>(steps.size() / 8 + 16));
  walls_ = stops_;
  for (int y = -1; y + 1 < static_cast<int>(height_); ++y) {
    for (int x = -1; x + 1 < static_cast<int>(width_); ++x) {
      if (steps.moves(steps.index({x, y})) != 0xFF) mark(steps, {x, y});
    }
  }
}

void Stops::update(const Steps& steps, Square cell) {
  for (int y = cell.y - 1; y <= cell.y + 1; ++y) {
    for (int x = cell.x - 1; x <= cell.x + 1; ++x) mark(steps, {x, y});
  }
}

void Stops::mark(const Steps& steps, Square cell) {
  const std::uint32_t index = steps.index(cell);
  const std::uint8_t ways = steps.cost(index) == Terrain::solid
                                ? wall
                                : ways_that_stop[static_cast<int>(kind_)][steps.moves(index)];
  const std::uint8_t before = std::exchange(ways_[index], ways);
  if (ways == before) return;
  if (ways != 0 && ways != wall) ++corners_;
  if (before != 0 && before != wall) --corners_;
  for (int way = 0; way < 4; ++way) {
    const std::uint32_t at = bit(way, cell);
    set_bit(stops_[way].data(), at, (ways >> way & 1) != 0);
    set_bit(walls_[way].data(), at, ways == wall);
  }
}

}  // namespace wend::grid
