#include "check/optimism.hpp"

#include <algorithm>

namespace wend::solver {

Coverage play_optimistically(const Puzzle& puzzle) {
  std::vector<search::Lists::Entry> uses;
  for (std::uint32_t e = 0; e < puzzle.edges.size(); ++e) {
    puzzle.edges[e].for_each_slot([&](VarId slot) { uses.emplace_back(slot.index(), e); });
  }
  const search::Lists users(puzzle.slots.size(), uses);
  std::vector<std::uint64_t> held;
  held.reserve(puzzle.slots.size());
  for (const Slot& slot : puzzle.slots) held.push_back(std::uint64_t{1} << slot.initial);

  Coverage coverage{std::vector<bool>(puzzle.regions()), std::vector<bool>(puzzle.edges.size())};
  std::vector<std::uint32_t> untried;
  const auto reach = [&](std::uint32_t region) {
    if (coverage.regions[region]) return;
    coverage.regions[region] = true;
    untried.insert(untried.end(), puzzle.out[region].begin(), puzzle.out[region].end());
  };
  const auto allows = [&](std::span<const Test> guard) {
    return std::all_of(guard.begin(), guard.end(), [&](const Test& test) {
      return (held[test.var.index()] & test.allowed) != 0;
    });
  };
  const auto gain = [&](const Assign& assign) {
    const std::uint32_t slot = assign.var.index();
    const std::uint64_t before = held[slot];
    const unsigned values = puzzle.slots[slot].values;
    for (unsigned value = 0; value < values; ++value) {
      if ((before >> value & 1) != 0)
        held[slot] |= std::uint64_t{1} << assign.applied(value, values);
    }
    if (held[slot] != before) untried.insert(untried.end(), users[slot].begin(), users[slot].end());
  };

  reach(puzzle.start);
  while (!untried.empty()) {
    const std::uint32_t e = untried.back();
    untried.pop_back();
    const Edge& edge = puzzle.edges[e];
    if (!coverage.regions[edge.from] || !allows(edge.guard)) continue;
    coverage.edges[e] = true;
    for (const Deed& deed : edge.deeds) {
      if (allows(deed.guard)) std::for_each(deed.effect.begin(), deed.effect.end(), gain);
    }
    reach(edge.to);
  }
  return coverage;
}

}  // namespace wend::solver
