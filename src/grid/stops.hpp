#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <vector>

#include "grid/bits.hpp"
#include "grid/steps.hpp"

namespace wend::grid {

/// Whether a cell with these eight strict moves lies diagonally off the corner of an obstacle.
constexpr bool is_corner(std::uint8_t moves) {
  return (std::rotl(moves, 1) & std::rotr(moves, 1) & ~moves & 0xAA) != 0;
}

/// Where a straight run must stop, a bit for each cell and each of the four ways. Every way is laid
/// out to run toward higher bits, so that one load and a count of zeros cover 56 cells.
class Stops {
 public:
  /// Besides walls.
  enum class At : std::uint8_t {
    turns,    ///< Just past a corner, where a route might turn round it.
    corners,  ///< At every corner, from whichever side.
  };

  /// `steps` must be octile.
  Stops(const Steps& steps, At kind);

  /// Call after a cell of `steps` has changed.
  void update(const Steps& steps, Square cell);

  /// The bit of a cell for a way: a `Compass` direction halved.
  [[nodiscard]] std::uint32_t bit(int way, Square cell) const {
    const std::uint32_t x = cell.x + 1;
    const std::uint32_t y = cell.y + 1;
    const std::uint32_t forward = way % 2 == 0 ? x * height_ + y : y * width_ + x;
    return way == 1 || way == 2 ? forward : width_ * height_ - 1 - forward;
  }

  /// What a step in a direction adds to a cell's bit for a way.
  [[nodiscard]] std::uint32_t stride(int way, Square step) const {
    return bit(way, step) - bit(way, {0, 0});
  }

  /// The stops of one way. Held in a local, it stays in registers through a loop.
  struct Track {
    /// Steps from a cell to the next stop, at least 1.
    [[nodiscard]] std::uint32_t run(std::uint32_t bit) const {
      for (std::uint32_t at = bit + 1;; at += bits_in_a_load) {
        if (const std::uint64_t word = bits_at(stops, at); word != 0)
          return at + std::countr_zero(word) - bit;
      }
    }
    [[nodiscard]] bool is_open(std::uint32_t bit) const {
      return (walls[bit / 8] >> bit % 8 & 1) == 0;
    }

    const std::uint8_t* stops;
    const std::uint8_t* walls;
  };
  [[nodiscard]] Track track(int way) const { return {stops_[way].data(), walls_[way].data()}; }

  /// How many open cells a run may stop at.
  [[nodiscard]] std::uint32_t corners() const { return corners_; }
  [[nodiscard]] std::size_t bytes() const { return 8 * stops_[0].size() + ways_.size(); }

 private:
  void mark(const Steps& steps, Square cell);

  At kind_;
  std::uint32_t width_;
  std::uint32_t height_;
  std::array<std::vector<std::uint8_t>, 4> stops_;
  std::array<std::vector<std::uint8_t>, 4> walls_;
  /// The same by cell, so that an edit touches only the bits that change.
  std::vector<std::uint8_t> ways_;
  std::uint32_t corners_ = 0;
};

}  // namespace wend::grid
