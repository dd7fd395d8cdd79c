#include "grid/jump_search.hpp"

#include "grid/octile.hpp"

namespace wend::grid {
namespace {

constexpr std::uint64_t unreached = search::Visits::unreached;

constexpr auto onward = [] {
  std::array<std::array<std::uint8_t, 256>, 4> table{};
  for (int way = 0; way < 4; ++way) {
    for (unsigned moves = 0; moves < 256; ++moves)
      table[way][moves] = static_cast<std::uint8_t>(onward_moves(moves, 2 * way));
  }
  return table;
}();

class Jumper {
 public:
  Jumper(const Steps& steps, const Stops& stops, const Landmarks* landmarks, Square to,
         search::Scratch& scratch)
      : steps_(steps),
        stops_(stops),
        landmarks_(landmarks),
        to_(to),
        goal_(steps.index(to)),
        scratch_(scratch),
        straight_(straight_cost * steps.cheapest()),
        diagonal_(diagonal_cost * steps.cheapest()) {
    for (int way = 0; way < 4; ++way) goal_bits_[way] = stops.bit(way, to);
  }

  std::uint64_t search(Square from, std::uint64_t& work) {
    const std::uint32_t start = steps_.index(from);
    scratch_.visits.reset(steps_.size());
    scratch_.visits.improve(start, 0, start);
    if (start == goal_) return 0;
    scratch_.queue.reset(estimate(start, from),
                         2 * diagonal_ * std::max(steps_.stride(), steps_.rows()), straight_);
    expand(start, from, steps_.moves(start), 0);
    while (!scratch_.queue.empty() && scratch_.queue.floor() < best_) {
      const search::Waiting waiting = scratch_.queue.pop();
      const std::uint32_t node = waiting.node >> 2;
      const std::uint64_t cost = scratch_.visits.cost(node);
      if (static_cast<std::uint32_t>(cost) != waiting.cost) continue;
      const Square cell = steps_.cell(node);
      if (best_ != unreached && cost + estimate(node, cell) >= best_) continue;
      // A jump takes about as long as this many steps.
      work += 4;
      expand(node, cell, onward[waiting.node & 3][steps_.moves(node)], cost);
    }
    return best_;
  }

 private:
  [[nodiscard]] std::uint64_t estimate(std::uint32_t index, Square cell) const {
    const std::uint64_t open_ground = octile(cell.x - to_.x, cell.y - to_.y) * steps_.cheapest();
    return landmarks_ == nullptr ? open_ground
                                 : std::max(open_ground, landmarks_->estimate(index, goal_));
  }

  void expand(std::uint32_t node, Square cell, unsigned moves, std::uint64_t cost) {
    parent_ = node;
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
      const std::uint64_t total = cost + to_goal * straight_;
      if (scratch_.visits.improve(goal_, total, parent_)) best_ = total;
      return;
    }
    const std::uint32_t stop = index + run * steps_.delta(direction);
    if (steps_.moves(stop) == 0) return;
    const std::uint64_t total = cost + run * straight_;
    if (!scratch_.visits.improve(stop, total, parent_)) return;
    const auto length = static_cast<int>(run);
    scratch_.queue.push(
        total + estimate(stop, {cell.x + step.x * length, cell.y + step.y * length}),
        {stop << 2 | way, static_cast<std::uint32_t>(total)});
  }

  template <int direction>
  void diagonal(Square cell, std::uint32_t index, std::uint64_t cost) {
    constexpr Square step = offset(static_cast<Compass>(direction));
    do {
      cell = {cell.x + step.x, cell.y + step.y};
      index += steps_.delta(direction);
      cost += diagonal_;
      straight<direction - 1>(cell, index, cost);
      straight<(direction + 1) % 8>(cell, index, cost);
    } while ((steps_.moves(index) >> direction & 1) != 0);
  }

  const Steps& steps_;
  const Stops& stops_;
  const Landmarks* landmarks_;
  Square to_;
  std::uint32_t goal_;
  std::array<std::uint32_t, 4> goal_bits_{};
  search::Scratch& scratch_;
  std::uint64_t straight_;
  std::uint64_t diagonal_;
  std::uint32_t parent_ = 0;
  std::uint64_t best_ = unreached;
};

}  // namespace

std::uint64_t jump_search(const Steps& steps, const Stops& stops, const Landmarks* landmarks,
                          Square from, Square to, detail::RouteMemory& memory,
                          std::vector<Square>& points) {
  const std::uint64_t cost =
      Jumper(steps, stops, landmarks, to, memory.search).search(from, memory.work);
  if (cost == unreached) return cost;
  points.push_back(to);
  for (std::uint32_t at = steps.index(to); at != steps.index(from);) {
    at = memory.search.visits.parent(at);
    extend(points, bend(steps.cell(at), points.back()));
    extend(points, steps.cell(at));
  }
  std::reverse(points.begin(), points.end());
  return cost;
}

}  // namespace wend::grid
