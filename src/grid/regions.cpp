#include "grid/regions.hpp"

#include <algorithm>
#include <numeric>
#include <set>

#include "grid/memory.hpp"
#include "search/components.hpp"

namespace wend::grid {

Regions::Regions(const Steps& open, const DoorCells& doors) : patches_(open.size()) {
  // Unless corners are free, a diagonal step joins nothing that two straight ones do not.
  const unsigned backward = open.movement().corners == Corners::free ? 0b1100'0011 : 0b0100'0001;
  std::vector<std::uint8_t> in_door(open.size());
  for (const auto& [index, over] : doors) in_door[index] = 1;
  search::DisjointSets labels(1);
  std::vector<search::Lists::Entry> borders;
  for (std::uint32_t index = 0; index < open.size(); ++index) {
    if (open.cost(index) == Terrain::solid) continue;
    std::uint32_t label = 0;
    for (unsigned moves = open.moves(index) & backward; moves != 0; moves &= moves - 1) {
      const std::uint32_t other = index + open.delta(std::countr_zero(moves));
      if (in_door[index] != in_door[other] ||
          (in_door[index] != 0 && doors.at(index) != doors.at(other))) {
        borders.emplace_back(index, other);
        continue;
      }
      if (label != 0 && label != patches_[other]) labels.unite(label, patches_[other]);
      label = patches_[other];
    }
    patches_[index] = label != 0 ? label : labels.add();
  }
  const search::Components numbers = labels.numbered();
  for (std::uint32_t& patch : patches_) patch = numbers.of[patch];

  std::set<std::pair<std::uint32_t, std::uint32_t>> known;
  std::set<std::uint32_t> joined;
  for (const auto& [a, b] : borders) {
    if (!known.insert(std::minmax(patches_[a], patches_[b])).second) continue;
    joins_.push_back({patches_[a], patches_[b], a, b});
    joined.insert({patches_[a], patches_[b]});
  }
  joined_.assign(joined.begin(), joined.end());
  now_.resize(numbers.count);
  std::iota(now_.begin(), now_.end(), 0);
  rejoin(open);
  ever_ = now_;
}

void Regions::rejoin(const Steps& steps) {
  const auto root = [&](std::uint32_t patch) {
    while (now_[patch] != patch) patch = now_[patch] = now_[now_[patch]];
    return patch;
  };
  for (const std::uint32_t patch : joined_) now_[patch] = patch;
  for (const Join& join : joins_) {
    if (steps.cost(join.cell_a) == Terrain::solid || steps.cost(join.cell_b) == Terrain::solid)
      continue;
    const std::uint32_t a = root(join.a);
    const std::uint32_t b = root(join.b);
    now_[std::max(a, b)] = std::min(a, b);
  }
  // Every patch points to a lower one, so one pass upward leaves each pointing at its root.
  for (const std::uint32_t patch : joined_) now_[patch] = now_[now_[patch]];
}

std::size_t Regions::bytes() const {
  return bytes_of(patches_) + bytes_of(joins_) + bytes_of(joined_) + bytes_of(now_) +
         bytes_of(ever_);
}

}  // namespace wend::grid
