#include "check/ordering.hpp"

#include <algorithm>
#include <numeric>

namespace wend::solver {
namespace {

struct Mean {
  void add(double value) {
    sum += value;
    ++count;
  }
  [[nodiscard]] double value() const { return count == 0 ? 0 : sum / count; }

  double sum = 0;
  double count = 0;
};

}  // namespace

std::vector<std::uint32_t> tour_of(const Puzzle& puzzle) {
  std::vector<std::uint32_t> tour = {puzzle.start};
  std::vector<bool> seen(puzzle.regions());
  std::vector<std::pair<std::uint32_t, std::size_t>> path = {{puzzle.start, 0}};
  seen[puzzle.start] = true;
  while (!path.empty()) {
    auto& [region, next] = path.back();
    if (next == puzzle.out[region].size()) {
      path.pop_back();
      if (!path.empty()) tour.push_back(path.back().first);
      continue;
    }
    const std::uint32_t to = puzzle.edges[puzzle.out[region][next++]].to;
    if (seen[to]) continue;
    seen[to] = true;
    tour.push_back(to);
    path.emplace_back(to, 0);
  }
  return tour;
}

// Regions begin on a line in the order of the tour. Then each slot moves to the middle of where it
// is used, and each region toward its slots and neighbours (Aloul et al., "FORCE", GLSVLSI 2003).
Puzzle with_slots_in_order(Puzzle puzzle) {
  constexpr int rounds = 40;
  std::vector<Mean> regions(puzzle.regions());
  double next = 0;
  for (const std::uint32_t region : tour_of(puzzle)) {
    if (regions[region].count == 0) regions[region].add(next++);
  }
  std::vector<Mean> slots(puzzle.slots.size());
  for (int round = 0; round < rounds && slots.size() > 2; ++round) {
    std::fill(slots.begin(), slots.end(), Mean{});
    for (const Edge& edge : puzzle.edges) {
      if (regions[edge.from].count == 0) continue;
      edge.for_each_slot([&](VarId slot) { slots[slot.index()].add(regions[edge.from].value()); });
    }
    std::vector<Mean> moved(regions.size());
    for (const Edge& edge : puzzle.edges) {
      if (regions[edge.from].count == 0) continue;
      moved[edge.from].add(regions[edge.to].value());
      moved[edge.to].add(regions[edge.from].value());
      edge.for_each_slot([&](VarId slot) { moved[edge.from].add(slots[slot.index()].value()); });
    }
    regions = std::move(moved);
  }
  std::vector<std::uint32_t> order(slots.size());
  std::iota(order.begin(), order.end(), 0);
  std::stable_sort(order.begin(), order.end(), [&](std::uint32_t a, std::uint32_t b) {
    return slots[a].value() < slots[b].value();
  });
  puzzle.reorder(order);
  return puzzle;
}

}  // namespace wend::solver
