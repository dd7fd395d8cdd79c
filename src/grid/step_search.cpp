#include "grid/step_search.hpp"

#include <array>
#include <bit>

#include "grid/octile.hpp"

namespace wend::grid {
namespace {

constexpr auto step_onward = tabulate(onward_moves);

// The moves worth making from a cell come to in a direction. A move is left out if the cell before
// has a cheaper way to where it leads, or for a diagonal move one as cheap that ends straight.
// Since a straight move is never left out on a tie, some cheapest way to every cell remains.
inline unsigned worthwhile(const Steps& steps, std::uint32_t index, int direction) {
  const unsigned moves = steps.moves(index);
  unsigned worth = step_onward[direction][moves];
  if (steps.is_even(index)) return worth;
  const std::uint64_t here = steps.cost(index);
  const auto cost = [&](int turn) -> std::uint64_t {
    return steps.cost(index + steps.delta((direction + turn) & 7));
  };
  const auto bit_if = [&](int turn, bool wanted) {
    return (wanted ? 1U : 0U) << ((direction + turn) & 7);
  };
  for (const int side : {-1, 1}) {
    const std::uint64_t beside = cost(2 * side);
    if (direction % 2 == 1) {
      worth |= bit_if(2 * side,
                      straight_cost * (cost(3 * side) + beside) > diagonal_cost * (here + beside));
    } else {
      const std::uint64_t ahead = cost(side);
      worth |= bit_if(2 * side, diagonal_cost * beside >= straight_cost * (here + beside)) |
               bit_if(side, diagonal_cost * beside + straight_cost * ahead >
                                straight_cost * here + diagonal_cost * ahead);
    }
  }
  return worth & moves;
}

constexpr auto offsets = [] {
  std::array<Square, 8> table{};
  for (int direction = 0; direction < 8; ++direction)
    table[direction] = offset(static_cast<Compass>(direction));
  return table;
}();

// A cell's word holds its cost, and in the low three bits the direction that it was come to in.
// `estimate(index, dx, dy)` is given how far the cell is from the goal.
template <class Estimate>
std::uint64_t search(const Steps& steps, Square from, Square to, const Estimate& estimate,
                     std::uint64_t grain, std::span<const std::uint32_t> barred,
                     detail::RouteMemory& memory) {
  memory.costs.reset(steps.size());
  std::uint64_t* const words = memory.costs.words();
  const std::uint64_t epoch = memory.costs.epoch();
  search::BucketQueue<search::Waiting>& queue = memory.search.queue;
  const std::uint32_t start = steps.index(from);
  const std::uint32_t goal = steps.index(to);
  const bool prunes = steps.is_octile() && barred.empty();
  // No way can better a cost of nothing.
  for (const std::uint32_t index : barred) words[index] = epoch;
  words[start] = epoch;
  if (start == goal) return 0;
  const std::uint64_t least = estimate(start, from.x - to.x, from.y - to.y);
  const int run = prunes ? 12 : 1;
  queue.reset(least, 2 * diagonal_cost * steps.dearest() * run, grain * steps.cheapest());
  queue.push(least, {start, 0});

  std::uint64_t best = search::Visits::unreached;
  std::uint64_t expanded = 0;
  while (!queue.empty() && queue.floor() < best) {
    const search::Waiting waiting = queue.pop();
    const std::uint32_t index = waiting.node;
    const std::uint64_t cost = (words[index] - epoch) >> 3;
    if (static_cast<std::uint32_t>(cost) != waiting.cost) continue;
    const Square cell = steps.cell(index);
    const int dx = cell.x - to.x;
    const int dy = cell.y - to.y;
    if (best != search::Visits::unreached && cost + estimate(index, dx, dy) >= best) continue;
    ++expanded;
    unsigned moves = steps.moves(index);
    if (prunes && index != start)
      moves = worthwhile(steps, index, static_cast<int>(words[index] & 7));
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
        if (along < run && worthwhile(steps, next, direction) == 1U << direction) continue;
        queue.push(total + estimate(next, dx + along * offsets[direction].x,
                                    dy + along * offsets[direction].y),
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
                          detail::RouteMemory& memory, std::vector<Square>& points,
                          std::span<const std::uint32_t> barred) {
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
  // The better the estimate, the more is lost by straying from its order.
  const std::uint64_t cost =
      landmarks != nullptr
          ? search(steps, from, to, guided, straight_cost / 8, barred, memory)
          : search(steps, from, to, open_ground, straight_cost / 2, barred, memory);
  if (cost == search::Visits::unreached) return cost;

  int heading = -1;
  for (std::uint32_t index = steps.index(to); index != steps.index(from);
       index -= steps.delta(heading)) {
    const auto direction = static_cast<int>(memory.costs.words()[index] & 7);
    if (direction != std::exchange(heading, direction)) points.push_back(steps.cell(index));
  }
  points.push_back(from);
  std::reverse(points.begin(), points.end());
  return cost;
}

}  // namespace wend::grid
