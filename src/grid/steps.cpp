#include "grid/steps.hpp"

#include <bit>

namespace wend::grid {

Steps::Steps(const Terrain& terrain, Movement movement)
    : movement_(movement),
      stride_(terrain.width() + 2),
      costs_(std::size_t{stride_} * (terrain.height() + 2)),
      moves_(costs_.size()) {
  for (int d = 0; d < 8; ++d) deltas_[d] = index(offset(static_cast<Compass>(d))) - index({0, 0});
  for (int y = 0; y < terrain.height(); ++y) {
    const auto row =
        terrain.costs().subspan(static_cast<std::size_t>(y) * terrain.width(), terrain.width());
    std::copy(row.begin(), row.end(), costs_.begin() + index({0, y}));
  }
  for (std::uint32_t i = 0; i < costs_.size(); ++i) {
    ++census_[costs_[i]];
    moves_[i] = moves_from(i);
  }
  find_range();
}

void Steps::set(Square cell, std::uint8_t cost) {
  const std::uint32_t at = index(cell);
  const bool range_changes = --census_[costs_[at]] == 0 || census_[cost] == 0;
  ++census_[cost];
  costs_[at] = cost;
  moves_[at] = moves_from(at);
  for (const std::uint32_t delta : deltas_) moves_[at + delta] = moves_from(at + delta);
  if (range_changes) find_range();
}

std::uint8_t Steps::moves_from(std::uint32_t index) const {
  if (costs_[index] == Terrain::solid) return 0;
  std::uint8_t open = 0;
  for (int d = 0; d < 8; ++d) {
    open |= static_cast<std::uint8_t>(costs_[index + deltas_[d]] != Terrain::solid ? 1 << d : 0);
  }
  constexpr std::uint8_t straight = 0x55;
  if (movement_.moves == Moves::four) return open & straight;
  const std::uint8_t left = std::rotl(open, 1);
  const std::uint8_t right = std::rotr(open, 1);
  if (movement_.corners == Corners::strict) return open & (straight | (left & right));
  if (movement_.corners == Corners::loose) return open & (straight | left | right);
  return open;
}

void Steps::find_range() {
  cheapest_ = dearest_ = 0;
  for (int cost = 1; cost < 256; ++cost) {
    if (census_[cost] == 0) continue;
    dearest_ = static_cast<std::uint8_t>(cost);
    if (cheapest_ == 0) cheapest_ = dearest_;
  }
  if (cheapest_ == 0) cheapest_ = dearest_ = 1;
}

}  // namespace wend::grid
