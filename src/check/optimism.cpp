#include "check/optimism.hpp"

#include <algorithm>

namespace wend::solver {
namespace {

class Optimist {
 public:
  explicit Optimist(const Puzzle& puzzle)
      : puzzle_(puzzle),
        coverage_{std::vector<bool>(puzzle.regions()), std::vector<bool>(puzzle.edges.size())},
        watchers_(puzzle.slots.size()),
        rank_(puzzle.slots.size()),
        needs_(puzzle.regions()) {
    for (const Slot& slot : puzzle.slots) held_.push_back(std::uint64_t{1} << slot.initial);
    for (std::uint32_t e = 0; e < puzzle.edges.size(); ++e) {
      const Edge& edge = puzzle.edges[e];
      for (const Test& test : edge.guard) watchers_[test.var.index()].push_back(e);
      for (const Deed& deed : edge.deeds) {
        for (const Test& test : deed.guard) watchers_[test.var.index()].push_back(e);
        for (const Assign& assign : deed.effect) watchers_[assign.var.index()].push_back(e);
      }
    }
  }

  Optimism play() && {
    reach(puzzle_.start, 0);
    // Walk as far as the values held allow before gaining more, so that each region is credited to
    // the earliest change that opens it.
    for (std::size_t gained = 0; !walks_.empty() || gained < gains_.size();) {
      if (walks_.empty()) {
        const Gain gain = gains_[gained++];
        receive(gain);
        continue;
      }
      const std::uint32_t edge = walks_.back();
      walks_.pop_back();
      attempt(edge);
    }
    return {std::move(coverage_), order()};
  }

 private:
  struct Gain {
    Assign assign;
    std::uint32_t needs;
  };

  [[nodiscard]] bool allows(std::span<const Test> guard) const {
    return std::all_of(guard.begin(), guard.end(), [&](const Test& test) {
      return (held_[test.var.index()] & test.allowed) != 0;
    });
  }

  [[nodiscard]] std::uint64_t held_after(const Assign& assign) const {
    const std::uint8_t values = puzzle_.slots[assign.var.index()].values;
    std::uint64_t held = held_[assign.var.index()];
    for (unsigned value = 0; value < values; ++value) {
      if ((held >> value & 1) != 0) held |= std::uint64_t{1} << assign.applied(value, values);
    }
    return held;
  }

  void reach(std::uint32_t region, std::uint32_t needs) {
    if (coverage_.regions[region]) return;
    coverage_.regions[region] = true;
    needs_[region] = needs;
    walks_.insert(walks_.end(), puzzle_.out[region].begin(), puzzle_.out[region].end());
  }

  void attempt(std::uint32_t e) {
    const Edge& edge = puzzle_.edges[e];
    if (!coverage_.regions[edge.from] || !allows(edge.guard)) return;
    coverage_.edges[e] = true;
    std::uint32_t needs = needs_[edge.from];
    for (const Test& test : edge.guard) {
      const std::uint32_t slot = test.var.index();
      if (!test.passes(puzzle_.slots[slot].initial)) needs = std::max(needs, rank_[slot]);
    }
    for (const Deed& deed : edge.deeds) {
      if (!allows(deed.guard)) continue;
      for (const Assign& assign : deed.effect) {
        if (held_after(assign) != held_[assign.var.index()]) gains_.push_back({assign, needs});
      }
    }
    reach(edge.to, needs);
  }

  void receive(const Gain& gain) {
    const std::uint32_t slot = gain.assign.var.index();
    const std::uint64_t held = held_after(gain.assign);
    if (held == held_[slot]) return;
    held_[slot] = held;
    if (rank_[slot] == 0) {
      ranked_.push_back(slot);
      rank_[slot] = static_cast<std::uint32_t>(ranked_.size());
      prerequisites_.emplace_back(gain.needs, rank_[slot]);
    }
    walks_.insert(walks_.end(), watchers_[slot].begin(), watchers_[slot].end());
  }

  // Depth first through the tree in which a change hangs from the last one that it needed.
  [[nodiscard]] std::vector<std::uint32_t> order() const {
    const search::Lists opens(ranked_.size() + 1, prerequisites_);
    std::vector<std::uint32_t> order;
    for (std::vector<std::uint32_t> stack = {0}; !stack.empty();) {
      const std::uint32_t rank = stack.back();
      stack.pop_back();
      if (rank != 0) order.push_back(ranked_[rank - 1]);
      stack.insert(stack.end(), opens[rank].rbegin(), opens[rank].rend());
    }
    for (std::uint32_t slot = 0; slot < rank_.size(); ++slot) {
      if (rank_[slot] == 0) order.push_back(slot);
    }
    return order;
  }

  const Puzzle& puzzle_;
  Coverage coverage_;
  std::vector<std::uint64_t> held_;
  std::vector<std::vector<std::uint32_t>> watchers_;
  std::vector<std::uint32_t> walks_;
  std::vector<Gain> gains_;
  // A slot's rank counts from 1 in the order of first change; 0 is "never" and "needs nothing".
  std::vector<std::uint32_t> rank_;
  std::vector<std::uint32_t> ranked_;
  std::vector<std::uint32_t> needs_;
  std::vector<search::Lists::Entry> prerequisites_;
};

}  // namespace

Optimism play_optimistically(const Puzzle& puzzle) { return Optimist(puzzle).play(); }

}  // namespace wend::solver
