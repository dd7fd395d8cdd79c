#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include <wend/grid/coords.hpp>
#include <wend/grid/terrain.hpp>

namespace wend::grid {

/// A terrain laid out for searching: a solid border all round, so that no step needs a bounds
/// check, and for each cell a byte of the steps that may be taken from it.
class Steps {
 public:
  Steps(const Terrain& terrain, Movement movement);

  void set(Square cell, std::uint8_t cost);

  [[nodiscard]] Movement movement() const { return movement_; }
  [[nodiscard]] std::size_t size() const { return costs_.size(); }
  [[nodiscard]] std::uint32_t stride() const { return stride_; }
  [[nodiscard]] std::uint32_t index(Square cell) const {
    return static_cast<std::uint32_t>(cell.y + 1) * stride_ +
           static_cast<std::uint32_t>(cell.x + 1);
  }
  [[nodiscard]] Square cell(std::uint32_t index) const {
    return {static_cast<std::int32_t>(index % stride_) - 1,
            static_cast<std::int32_t>(index / stride_) - 1};
  }
  /// What a step in a direction adds to an index.
  [[nodiscard]] std::uint32_t delta(int direction) const { return deltas_[direction]; }
  [[nodiscard]] std::uint8_t cost(std::uint32_t index) const { return costs_[index]; }
  /// Bit `d` is set if `Compass(d)` may be taken.
  [[nodiscard]] std::uint8_t moves(std::uint32_t index) const { return moves_[index]; }
  /// The lowest and highest costs of open cells; 1 if there are none.
  [[nodiscard]] std::uint8_t cheapest() const { return cheapest_; }
  [[nodiscard]] std::uint8_t dearest() const { return dearest_; }

 private:
  [[nodiscard]] std::uint8_t moves_from(std::uint32_t index) const;
  void find_range();

  Movement movement_;
  std::uint32_t stride_;
  std::array<std::uint32_t, 8> deltas_{};
  std::vector<std::uint8_t> costs_;
  std::vector<std::uint8_t> moves_;
  std::array<std::uint32_t, 256> census_{};
  std::uint8_t cheapest_ = 1;
  std::uint8_t dearest_ = 1;
};

}  // namespace wend::grid
