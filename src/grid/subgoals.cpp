#include "grid/subgoals.hpp"

#include "grid/octile.hpp"

namespace wend::grid {
namespace {

std::uint32_t length_of(std::uint32_t diagonal, std::uint32_t straight) {
  return static_cast<std::uint32_t>(diagonal * diagonal_cost + straight * straight_cost);
}

}  // namespace

Subgoals::Subgoals(const Steps& steps) : stops_(steps, Stops::At::corners), numbers_(steps.size()) {
  cells_.reserve(stops_.corners());
  for (std::uint32_t index = 0; index < steps.size(); ++index) {
    if (!is_corner(steps.moves(index))) continue;
    numbers_[index] = size();
    cells_.push_back(steps.cell(index));
  }
}

// Each run off the diagonal may be no longer than the last, or an obstacle or a subgoal would lie
// between its end and the cell.
template <int direction>
void Subgoals::look_along(const Steps& steps, Square cell, std::array<std::uint32_t, 2> limits,
                          std::vector<Link>& links) const {
  constexpr Square step = offset(static_cast<Compass>(direction));
  constexpr std::array ways = {direction / 2, (direction / 2 + 1) % 4};
  const std::array tracks = {stops_.track(ways[0]), stops_.track(ways[1])};
  const std::array strides = {stops_.stride(ways[0], step), stops_.stride(ways[1], step)};
  std::array bits = {stops_.bit(ways[0], cell), stops_.bit(ways[1], cell)};
  const std::uint32_t delta = steps.delta(direction);
  std::uint32_t index = steps.index(cell);
  std::uint8_t moves = steps.moves(index);
  for (std::uint32_t along = 1; (moves >> direction & 1) != 0; ++along) {
    moves = steps.moves(index += delta);
    if (is_corner(moves)) return links.push_back({numbers_[index], length_of(along, 0)});
    const auto look_aside = [&](int side) {
      if (limits[side] == 0) return;
      const std::uint32_t run = tracks[side].run(bits[side] += strides[side]);
      const bool within = run <= limits[side];
      limits[side] = std::min(limits[side], run - 1);
      if (within & tracks[side].is_open(bits[side] + run)) {
        links.push_back(
            {numbers_[index + run * steps.delta(2 * ways[side])], length_of(along, run)});
      }
    };
    look_aside(0);
    look_aside(1);
  }
}

void Subgoals::look_from(const Steps& steps, Square cell, std::vector<Link>& links) const {
  links.clear();
  std::array<std::uint32_t, 4> clear{};
  for (int way = 0; way < 4; ++way) {
    const std::uint32_t run = stops_.track(way).run(stops_.bit(way, cell));
    const std::uint32_t stop = steps.index(cell) + run * steps.delta(2 * way);
    if (steps.moves(stop) != 0) links.push_back({numbers_[stop], length_of(0, run)});
    clear[way] = run - 1;
  }
  look_along<1>(steps, cell, {clear[0], clear[1]}, links);
  look_along<3>(steps, cell, {clear[1], clear[2]}, links);
  look_along<5>(steps, cell, {clear[2], clear[3]}, links);
  look_along<7>(steps, cell, {clear[3], clear[0]}, links);
}

void Subgoals::enter_from(const Steps& steps, Square cell, std::vector<Link>& links) const {
  if (!is_corner(steps.moves(steps.index(cell)))) return look_from(steps, cell, links);
  links.assign(1, {numbers_[steps.index(cell)], 0});
}

bool Subgoals::is_direct(const Steps& steps, Square from, Square to) const {
  const Square turn = bend(from, to);
  const int slant = to.x > from.x ? (to.y > from.y ? 3 : 1) : (to.y > from.y ? 5 : 7);
  for (std::uint32_t index = steps.index(from); index != steps.index(turn);
       index += steps.delta(slant)) {
    if ((steps.moves(index) >> slant & 1) == 0) return false;
  }
  const int way = to.x != turn.x ? (to.x > turn.x ? 1 : 3) : (to.y > turn.y ? 2 : 0);
  for (std::uint32_t bit = stops_.bit(way, turn);;) {
    bit += stops_.track(way).run(bit);
    if (bit >= stops_.bit(way, to)) return true;
    if (!stops_.track(way).is_open(bit)) return false;
  }
}

}  // namespace wend::grid
