#include "grid/jump_search.hpp"

#include "grid/octile.hpp"

namespace wend::grid {
namespace {

constexpr std::uint64_t unreached = search::Visits::unreached;

// The moves worth making from a cell come to by a straight run: on, and round any corner just
// passed.
unsigned turns(const Steps& steps, std::uint32_t index, int direction) {
  const unsigned here = steps.moves(index);
  const unsigned opened = here & ~unsigned{steps.moves(index - steps.delta(direction))};
  unsigned wanted = 0;
  for (const int side : {-1, 1}) {
    const unsigned across = 1U << ((direction + 2 * side) & 7);
    if ((opened & across) != 0) wanted |= across | 1U << ((direction + side) & 7);
  }
  return (wanted | 1U << direction) & here;
}

class Jumper {
 public:
  Jumper(const Steps& steps, const Stops& stops, Square to, search::Scratch& scratch)
      : steps_(steps), stops_(stops), to_(to), goal_(steps.index(to)), scratch_(scratch) {
    for (int way = 0; way < 4; ++way) goal_bits_[way] = stops.bit(way, to);
  }

  std::uint64_t search(Square from) {
    const std::uint32_t start = steps_.index(from);
    scratch_.visits.reset(steps_.size());
    scratch_.visits.improve(start, 0, start);
    if (start == goal_) return 0;
    scratch_.queue.reset(octile(from.x - to_.x, from.y - to_.y),
                         2 * diagonal_cost * stops_.longest_side(), straight_cost);
    expand(start, steps_.moves(start), 0);
    while (!scratch_.queue.empty() && scratch_.queue.floor() < best_) {
      const search::Waiting waiting = scratch_.queue.pop();
      const std::uint32_t node = waiting.node >> 2;
      const std::uint64_t cost = scratch_.visits.cost(node);
      if (static_cast<std::uint32_t>(cost) != waiting.cost) continue;
      expand(node, turns(steps_, node, static_cast<int>(waiting.node & 3) * 2), cost);
    }
    return best_;
  }

 private:
  void expand(std::uint32_t node, unsigned moves, std::uint64_t cost) {
    parent_ = node;
    const Square cell = steps_.cell(node);
    if ((moves & 1) != 0) straight<0>(cell, node, cost);
    if ((moves & 4) != 0) straight<2>(cell, node, cost);
    if ((moves & 16) != 0) straight<4>(cell, node, cost);
    if ((moves & 64) != 0) straight<6>(cell, node, cost);
    if ((moves & 2) != 0) diagonal<1>(cell, node, cost);
    if ((moves & 8) != 0) diagonal<3>(cell, node, cost);
    if ((moves & 32) != 0) diagonal<5>(cell, node, cost);
    if ((moves & 128) != 0) diagonal<7>(cell, node, cost);
  }

  template <int direction>
  void straight(Square cell, std::uint32_t index, std::uint64_t cost) {
    constexpr int way = direction / 2;
    constexpr Square step = offset(static_cast<Compass>(direction));
    const std::uint32_t bit = stops_.bit(way, cell);
    const std::uint32_t run = stops_.run(way, bit);
    if (const std::uint32_t to_goal = goal_bits_[way] - bit; to_goal <= run) {
      const std::uint64_t total = cost + to_goal * straight_cost;
      if (scratch_.visits.improve(goal_, total, parent_)) best_ = total;
      return;
    }
    const std::uint32_t stop = index + run * steps_.delta(direction);
    if (steps_.moves(stop) == 0) return;
    const std::uint64_t total = cost + run * straight_cost;
    if (!scratch_.visits.improve(stop, total, parent_)) return;
    const auto length = static_cast<int>(run);
    scratch_.queue.push(
        total + octile(cell.x + step.x * length - to_.x, cell.y + step.y * length - to_.y),
        {stop << 2 | way, static_cast<std::uint32_t>(total)});
  }

  template <int direction>
  void diagonal(Square cell, std::uint32_t index, std::uint64_t cost) {
    constexpr Square step = offset(static_cast<Compass>(direction));
    do {
      cell = {cell.x + step.x, cell.y + step.y};
      index += steps_.delta(direction);
      cost += diagonal_cost;
      straight<direction - 1>(cell, index, cost);
      straight<(direction + 1) % 8>(cell, index, cost);
    } while ((steps_.moves(index) >> direction & 1) != 0);
  }

  const Steps& steps_;
  const Stops& stops_;
  Square to_;
  std::uint32_t goal_;
  std::array<std::uint32_t, 4> goal_bits_{};
  search::Scratch& scratch_;
  std::uint32_t parent_ = 0;
  std::uint64_t best_ = unreached;
};

}  // namespace

Stops::Stops(const Steps& steps)
    : width_(steps.stride()), height_(static_cast<std::uint32_t>(steps.size() / steps.stride())) {
  stops_.fill(std::vector<std::uint8_t>(steps.size() / 8 + 16, 0xFF));
  for (int y = 0; y + 2 < static_cast<int>(height_); ++y) {
    for (int x = 0; x + 2 < static_cast<int>(width_); ++x) {
      if (steps.cost(steps.index({x, y})) != Terrain::solid) mark(steps, {x, y});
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
  for (int way = 0; way < 4; ++way) {
    const bool stop = steps.cost(index) == Terrain::solid ||
                      (turns(steps, index, way * 2) & ~(1U << way * 2)) != 0;
    const std::uint32_t at = bit(way, cell);
    std::uint8_t& byte = stops_[way][at >> 3];
    byte = static_cast<std::uint8_t>((byte & ~(1U << (at & 7))) | (stop ? 1U << (at & 7) : 0));
  }
}

std::uint64_t jump_search(const Steps& steps, const Stops& stops, Square from, Square to,
                          search::Scratch& scratch, std::vector<Square>& points) {
  const std::uint64_t cost = Jumper(steps, stops, to, scratch).search(from);
  if (cost == unreached) return cost;
  points.push_back(to);
  for (std::uint32_t at = steps.index(to); at != steps.index(from);) {
    const Square end = steps.cell(at);
    at = scratch.visits.parent(at);
    const Square begin = steps.cell(at);
    const Square span = end - begin;
    const int slant = std::min(std::abs(span.x), std::abs(span.y));
    extend(points, {begin.x + sign(span.x) * slant, begin.y + sign(span.y) * slant});
    extend(points, begin);
  }
  std::reverse(points.begin(), points.end());
  return cost;
}

}  // namespace wend::grid
