#pragma once

#include <cstdint>
#include <map>
#include <vector>

#include "grid/steps.hpp"

namespace wend::grid {

/// For each index at which the body would overlap doors, those doors in order.
using DoorCells = std::map<std::uint32_t, std::vector<std::uint32_t>>;

/// Which cells are joined. The floor is labelled once, in patches that doors divide, and only the
/// few joins between patches are looked at again when a door moves.
class Regions {
 public:
  /// `open` has every door open.
  Regions(const Steps& open, const DoorCells& doors);

  /// Call with the steps as they now are, at first and whenever a door has moved.
  void rejoin(const Steps& steps);

  /// Numbers that joined cells share: as the doors stand, and with all of them open. The cell must
  /// be open.
  [[nodiscard]] std::uint32_t now(std::uint32_t index) const { return now_[patches_[index]]; }
  [[nodiscard]] std::uint32_t ever(std::uint32_t index) const { return ever_[patches_[index]]; }
  /// Both are below this.
  [[nodiscard]] std::size_t count() const { return ever_.size(); }
  [[nodiscard]] std::size_t bytes() const;

 private:
  struct Join {
    std::uint32_t a;
    std::uint32_t b;
    /// A cell of each. The whole of a patch is open or shut together.
    std::uint32_t cell_a;
    std::uint32_t cell_b;
  };

  std::vector<std::uint32_t> patches_;
  std::vector<Join> joins_;
  std::vector<std::uint32_t> joined_;
  std::vector<std::uint32_t> now_;
  std::vector<std::uint32_t> ever_;
};

}  // namespace wend::grid
