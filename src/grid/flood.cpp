#include "grid/flood.hpp"

#include <algorithm>
#include <bit>
#include <functional>

#include "grid/octile.hpp"

namespace wend::grid {

// A cell's word holds its cost, and in the low three bits the direction that it was come to in.
void flood(const Steps& steps, std::span<const std::uint32_t> sources, Heading heading, double most,
           detail::RouteMemory& memory, std::vector<Reached>& reached) {
  memory.costs.reset(steps.size());
  std::uint64_t* const words = memory.costs.words();
  const std::uint64_t epoch = memory.costs.epoch();
  auto& heap = memory.heap;
  heap.clear();
  const auto offer = [&](std::uint32_t index, std::uint64_t cost, int direction) {
    const std::uint64_t word = epoch + (cost << 3);
    if ((word | 7) >= words[index] || static_cast<double>(cost) / straight_cost > most) return;
    words[index] = word | direction;
    heap.emplace_back(cost, index);
    std::push_heap(heap.begin(), heap.end(), std::greater());
  };
  for (const std::uint32_t source : sources) offer(source, 0, 0);

  while (!heap.empty()) {
    std::pop_heap(heap.begin(), heap.end(), std::greater());
    const auto [cost, index] = heap.back();
    heap.pop_back();
    if ((words[index] - epoch) >> 3 != cost) continue;
    const bool is_barred =
        cost > 0 && std::binary_search(memory.barred.begin(), memory.barred.end(), index);
    if (is_barred && heading == Heading::away) continue;
    const std::uint32_t back = cost > 0 ? steps.delta(static_cast<int>(words[index] & 7)) : 0;
    reached.push_back(
        {steps.cell(index), steps.cell(index - back), static_cast<double>(cost) / straight_cost});
    if (is_barred) continue;
    for (unsigned moves = steps.moves(index); moves != 0; moves &= moves - 1) {
      const int direction = std::countr_zero(moves);
      const std::uint32_t next = index + steps.delta(direction);
      const std::uint64_t length = direction % 2 == 0 ? straight_cost : diagonal_cost;
      offer(next, cost + length * steps.cost(heading == Heading::away ? next : index), direction);
    }
  }
}

}  // namespace wend::grid
