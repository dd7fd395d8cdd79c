#include "grid/step_search.hpp"

#include <array>
#include <bit>

#include "grid/octile.hpp"

namespace wend::grid {
namespace {

constexpr std::uint64_t unreached = search::Visits::unreached;

// The moves worth making, by evenness, by direction of arrival and by the moves that there are.
// Among uneven costs, only what the last cell could reach by a straight step is left out.
constexpr auto worthwhile = [] {
  std::array<std::array<std::array<std::uint8_t, 256>, 8>, 2> table{};
  for (int direction = 0; direction < 8; ++direction) {
    const unsigned behind = std::rotl<std::uint8_t>(0b0011'1000, direction);
    for (unsigned moves = 0; moves < 256; ++moves) {
      table[0][direction][moves] = static_cast<std::uint8_t>(moves & ~behind);
      table[1][direction][moves] = static_cast<std::uint8_t>(onward_moves(moves, direction));
    }
  }
  return table;
}();

constexpr std::array<int, 8> across = {0, 1, 1, 1, 0, -1, -1, -1};
constexpr std::array<int, 8> down = {-1, -1, 0, 1, 1, 1, 0, -1};

// A cell's word holds its cost, and in the low three bits the direction that it was come to in.
// `estimate(index, dx, dy)` is given how far the cell is from the goal.
template <class Estimate>
std::uint64_t search(const Steps& steps, Square from, Square to, const Estimate& estimate,
                     std::uint64_t grain, detail::RouteMemory& memory) {
  memory.minima.reset(steps.size());
  std::uint64_t* const words = memory.minima.words();
  const std::uint64_t epoch = memory.minima.epoch();
  search::BucketQueue<search::Waiting>& queue = memory.search.queue;
  const std::uint32_t start = steps.index(from);
  const std::uint32_t goal = steps.index(to);
  const bool prunes = steps.is_octile();
  words[start] = epoch;
  if (start == goal) return 0;
  const std::uint64_t least = estimate(start, from.x - to.x, from.y - to.y);
  const int run = prunes ? 12 : 1;
  queue.reset(least, 2 * diagonal_cost * steps.dearest() * run, grain * steps.cheapest());
  queue.push(least, {start, 0});

  std::uint64_t best = unreached;
  std::uint64_t expanded = 0;
  while (!queue.empty() && queue.floor() < best) {
    const search::Waiting waiting = queue.pop();
    const std::uint32_t index = waiting.node;
    const std::uint64_t cost = (words[index] - epoch) >> 3;
    if (static_cast<std::uint32_t>(cost) != waiting.cost) continue;
    const Square cell = steps.cell(index);
    const int dx = cell.x - to.x;
    const int dy = cell.y - to.y;
    if (best != unreached && cost + estimate(index, dx, dy) >= best) continue;
    ++expanded;
    unsigned moves = steps.moves(index);
    if (prunes && index != start)
      moves = worthwhile[steps.is_even(index) ? 1 : 0][words[index] & 7][moves];
    for (; moves != 0; moves &= moves - 1) {
      const int direction = std::countr_zero(moves);
      const std::uint32_t delta = steps.delta(direction);
      const std::uint64_t length = direction % 2 == 0 ? straight_cost : diagonal_cost;
      std::uint32_t next = index;
      std::uint64_t total = cost;
      // A cell whose only worthwhile move is straight on need not wait in the queue.
      for (int along = 1;; ++along) {
        next += delta;
        total += steps.cost(next) * length;
        const std::uint64_t word = epoch + (total << 3);
        if ((word | 7) >= words[next]) break;
        words[next] = word | direction;
        if (next == goal) best = total;
        if (along < run && worthwhile[steps.is_even(next) ? 1 : 0][direction][steps.moves(next)] ==
                               1U << direction)
          continue;
        queue.push(
            total + estimate(next, dx + along * across[direction], dy + along * down[direction]),
            {next, static_cast<std::uint32_t>(total)});
        break;
      }
    }
  }
  memory.work += expanded;
  return best;
}

}  // namespace

std::uint64_t step_search(const Steps& steps, const Landmarks* landmarks, Square from, Square to,
                          detail::RouteMemory& memory, std::vector<Square>& points) {
  const std::uint64_t straight = straight_cost * steps.cheapest();
  const std::uint64_t detour =
      (steps.movement().moves == Moves::four ? straight_cost : diagonal_cost - straight_cost) *
      steps.cheapest();
  const auto open_ground = [=](std::uint32_t /*index*/, int dx, int dy) {
    const std::uint64_t x = std::abs(dx);
    const std::uint64_t y = std::abs(dy);
    return std::max(x, y) * straight + std::min(x, y) * detour;
  };
  const auto guided = [=, goal = steps.index(to)](std::uint32_t index, int dx, int dy) {
    return std::max(open_ground(index, dx, dy), landmarks->estimate(index, goal));
  };
  // The better the estimate, the more cells share a bucket, and the finer they must be sorted.
  const std::uint64_t cost = landmarks != nullptr
                                 ? search(steps, from, to, guided, straight_cost / 8, memory)
                                 : search(steps, from, to, open_ground, straight_cost / 2, memory);
  if (cost == unreached) return cost;

  int heading = -1;
  for (std::uint32_t index = steps.index(to); index != steps.index(from);
       index -= steps.delta(heading)) {
    const auto direction = static_cast<int>(memory.minima.words()[index] & 7);
    if (direction != std::exchange(heading, direction)) points.push_back(steps.cell(index));
  }
  points.push_back(from);
  std::reverse(points.begin(), points.end());
  return cost;
}

}  // namespace wend::grid
