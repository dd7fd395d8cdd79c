#include "grid/steps.hpp"

#include <algorithm>

namespace wend::grid {

Steps::Steps(const Terrain& terrain, Movement movement)
    : movement_(movement),
      stride_(terrain.width() + 2),
      costs_(std::size_t{stride_} * (terrain.height() + 2)),
      moves_(costs_.size()),
      even_(costs_.size()) {
  for (int d = 0; d < 8; ++d) deltas_[d] = index(offset(static_cast<Compass>(d))) - index({0, 0});
  for (int y = 0; y < terrain.height(); ++y) {
    std::copy_n(terrain.costs().begin() + y * terrain.width(), terrain.width(),
                costs_.begin() + index({0, y}));
  }
  for (int y = 0; y < terrain.height(); ++y) survey(index({0, y}), terrain.width());
  for (const std::uint8_t cost : costs_) ++census_[cost];
  find_range();
}

void Steps::set(Square cell, std::uint8_t cost) {
  std::uint8_t& held = costs_[index(cell)];
  const bool last_of_its_cost = --census_[held] == 0;
  const bool first_of_its_cost = census_[cost]++ == 0;
  held = cost;
  const int left = std::max(cell.x - 1, 0);
  const int right = std::min(cell.x + 1, static_cast<int>(stride_) - 3);
  for (int y = std::max(cell.y - 1, 0); y <= std::min(cell.y + 1, static_cast<int>(rows()) - 3);
       ++y) {
    survey(index({left, y}), right - left + 1);
  }
  if (last_of_its_cost || first_of_its_cost) find_range();
}

// Free of branches, so that the compiler does many cells at a time.
void Steps::survey(std::uint32_t first, std::uint32_t count) {
  const std::uint8_t* const above = &costs_[first - stride_ - 1];
  const std::uint8_t* const level = above + stride_;
  const std::uint8_t* const below = level + stride_;
  std::uint8_t* const moves = &moves_[first];
  std::uint8_t* const even = &even_[first];
  const std::uint8_t allowed = movement_.moves == Moves::four ? 0x55 : 0xFF;
  const std::uint8_t always = movement_.corners == Corners::free ? 0xFF : 0x55;
  const std::uint8_t one_will_do = movement_.corners == Corners::loose ? 0xFF : 0;
  const auto round = [&](std::size_t x) {
    return std::array{above[x + 1], above[x + 2], level[x + 2], below[x + 2],
                      below[x + 1], below[x],     level[x],     above[x]};
  };
  for (std::size_t x = 0; x < count; ++x) {
    const std::array costs = round(x);
    std::uint8_t open = 0;
    for (int d = 0; d < 8; ++d) open |= static_cast<std::uint8_t>(costs[d] != 0 ? 1 << d : 0);
    const auto left = static_cast<std::uint8_t>(open << 1);
    const auto right = static_cast<std::uint8_t>(open >> 1 | open << 7);
    moves[x] = (level[x + 1] != 0 ? allowed : 0) & open &
               (always | (left & right) | ((left | right) & one_will_do));
  }
  for (std::size_t x = 0; x < count; ++x) {
    std::uint8_t differ = 0;
    for (const std::uint8_t cost : round(x))
      differ |= static_cast<std::uint8_t>(cost != 0 ? cost ^ level[x + 1] : 0);
    even[x] = differ == 0 ? 1 : 0;
  }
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
