#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <unordered_map>
#include <vector>

namespace wend::scene {

/// A value for each cell of a grid without bounds, kept in tiles that are made on first use.
template <class T>
class CellTable {
 public:
  T& at(std::int32_t x, std::int32_t z) {
    const auto column = static_cast<std::uint32_t>(x);
    const auto row = static_cast<std::uint32_t>(z);
    const std::uint64_t key = std::uint64_t{column / side} << 32 | row / side;
    Recent& recent = recent_[row / side % side * side + column / side % side];
    if (recent.tile == nullptr || recent.key != key) recent = {key, &tiles_[key]};
    return (*recent.tile)[row % side * side + column % side];
  }

 private:
  static constexpr std::size_t side = 16;
  using Tile = std::array<T, side * side>;

  struct Recent {
    std::uint64_t key = 0;
    Tile* tile = nullptr;
  };

  std::unordered_map<std::uint64_t, Tile> tiles_;
  /// Most cells that are asked for lie near others that were.
  std::array<Recent, side * side> recent_ = {};
};

/// A list whose items stay where they are as it grows.
template <class T>
class StableList {
 public:
  [[nodiscard]] std::size_t size() const { return size_; }
  T& operator[](std::size_t i) { return (*chunks_[i / chunk])[i % chunk]; }
  const T& operator[](std::size_t i) const { return (*chunks_[i / chunk])[i % chunk]; }

  void push_back(const T& item) {
    if (size_ % chunk == 0) chunks_.push_back(std::make_unique<std::array<T, chunk>>());
    (*this)[size_++] = item;
  }

 private:
  static constexpr std::size_t chunk = 1024;

  std::vector<std::unique_ptr<std::array<T, chunk>>> chunks_;
  std::size_t size_ = 0;
};

}  // namespace wend::scene
