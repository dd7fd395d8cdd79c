#pragma once

#include <cstdint>
#include <vector>

#include "rules/scene/level_data.hpp"

namespace wend::scene {

/// Sorts the ground that a drawing shows into panels, in which none of it lies over any other.
/// Ground that is joined stays in one panel wherever it can, however it rises and falls.
class Storeys {
 public:
  explicit Storeys(const LevelData& data);

  /// There is at least one.
  [[nodiscard]] std::size_t size() const { return heights_.size(); }
  /// Of a panel's ground.
  [[nodiscard]] Heights operator[](std::size_t storey) const { return heights_[storey]; }
  /// `nowhere` for one that is not shown.
  [[nodiscard]] std::uint32_t of(std::uint32_t polygon) const { return storey_of_[polygon]; }
  /// That of the nearest ground, and rather below than above.
  [[nodiscard]] std::size_t at(Vec3 point) const;

 private:
  /// Puts the polygons that are joined to `first` in panels, from the lowest up.
  void spread_from(std::uint32_t first, const search::Lists& overlapping,
                   const std::vector<bool>& is_shown);

  const NavGraph& graph_;
  std::vector<Heights> heights_;
  std::vector<std::uint32_t> storey_of_;
};

}  // namespace wend::scene
