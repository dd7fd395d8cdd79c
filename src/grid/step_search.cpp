#include "grid/step_search.hpp"

#include <bit>

#include "grid/octile.hpp"

namespace wend::grid {

std::uint64_t step_search(const Steps& steps, Square from, Square to, search::Scratch& scratch,
                          std::vector<Square>& points) {
  const auto edges = [&](std::uint32_t node, auto&& visit) {
    for (unsigned moves = steps.moves(node); moves != 0; moves &= moves - 1) {
      const int direction = std::countr_zero(moves);
      const std::uint32_t next = node + steps.delta(direction);
      visit(next, steps.cost(next) * (direction % 2 == 0 ? straight_cost : diagonal_cost));
    }
  };
  const bool four = steps.movement().moves == Moves::four;
  const auto estimate = [&](std::uint32_t node) {
    const Square away = steps.cell(node) - to;
    return steps.cheapest() *
           (four ? (std::abs(away.x) + std::abs(away.y)) * straight_cost : octile(away.x, away.y));
  };
  const search::Extent extent{steps.size(), 2 * diagonal_cost * steps.dearest(),
                              straight_cost * steps.cheapest() / 4};
  const std::uint64_t cost =
      search::a_star(extent, steps.index(from), steps.index(to), edges, estimate, scratch);
  if (cost == search::Visits::unreached) return cost;
  for (std::uint32_t at = steps.index(to); at != steps.index(from);
       at = scratch.visits.parent(at)) {
    extend(points, steps.cell(at));
  }
  extend(points, from);
  std::reverse(points.begin(), points.end());
  return cost;
}

}  // namespace wend::grid
