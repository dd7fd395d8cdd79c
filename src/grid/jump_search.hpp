#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <cstring>
#include <vector>

#include "grid/steps.hpp"
#include <wend/search/a_star.hpp>

namespace wend::grid {

/// Where a straight run must stop, a bit for each cell and each of the four ways: at a wall, or
/// just past a corner. Every way is laid out to run toward higher bits, so that one load and a
/// count of zeros cover 56 cells.
class Stops {
 public:
  /// `steps` must be for eight moves with strict corners.
  explicit Stops(const Steps& steps);

  /// Call after a cell of `steps` has changed.
  void update(const Steps& steps, Square cell);

  /// The bit of a cell for a way: a `Compass` direction halved.
  [[nodiscard]] std::uint32_t bit(int way, Square cell) const {
    const std::uint32_t x = cell.x + 1;
    const std::uint32_t y = cell.y + 1;
    const std::uint32_t forward = way % 2 == 0 ? x * height_ + y : y * width_ + x;
    return way == 1 || way == 2 ? forward : width_ * height_ - 1 - forward;
  }

  /// Steps from a cell to the next stop, at least 1.
  [[nodiscard]] std::uint32_t run(int way, std::uint32_t bit) const {
    static_assert(std::endian::native == std::endian::little);
    for (std::uint32_t at = bit + 1;; at += 56) {
      std::uint64_t word = 0;
      std::memcpy(&word, &stops_[way][at >> 3], sizeof word);
      word >>= at & 7;
      if (word != 0) return at + std::countr_zero(word) - bit;
    }
  }

  [[nodiscard]] std::uint32_t longest_side() const { return std::max(width_, height_); }

 private:
  void mark(const Steps& steps, Square cell);

  std::uint32_t width_;
  std::uint32_t height_;
  std::array<std::vector<std::uint8_t>, 4> stops_;
};

/// Block jump-point search that skips the turning points of diagonals (Harabor and Grastien, ICAPS
/// 2014), for uniform costs. Returns the length in the units of `straight_cost` and fills `points`,
/// or returns `Visits::unreached`.
std::uint64_t jump_search(const Steps& steps, const Stops& stops, Square from, Square to,
                          search::Scratch& scratch, std::vector<Square>& points);

}  // namespace wend::grid
