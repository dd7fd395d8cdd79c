#pragma once

// The navmesh is built in configuration space. Each line and solid thing is inflated by the body's
// box (inflate.hpp), and the shapes are scan-converted, one row of samples at a time. A row is cut
// into intervals over which the body overlaps the same heights and lines. An interval extends the
// cell below it if that stays convex, and otherwise begins a new one. Cells that touch share a
// portal.

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <span>
#include <vector>

#include "rules/doom/logic/height_conditions.hpp"
#include "rules/doom/nav/cell_map.hpp"

namespace wend::doom {

/// A line that the body's box overlaps, and the side of it that its centre is on.
struct LineSide {
  LineId line;
  int side = 0;

  friend constexpr auto operator<=>(const LineSide&, const LineSide&) = default;
};

/// A convex patch of centres, at all of which the body meets the same heights and lines.
struct Cell {
  SectorSetId sector_set;
  /// For `NavMesh::line_sides_of`.
  std::uint32_t line_sides = 0;
  /// Under the centre. Sectors that nothing in the rules tells apart may share a cell.
  SectorId sector;
  std::uint32_t area = 0;
  Vec2 middle;
  /// The body fits here only once a barrel is gone.
  bool barrel = false;
  /// The other skills on which an obstacle stands here.
  Skills blocked = 0;
};

/// A box within a cell: its rows, and the columns that they all have, which may be none.
struct Core {
  std::int32_t left = 0;
  std::int32_t right = 0;
  std::int32_t bottom = 0;
  std::int32_t top = 0;

  [[nodiscard]] bool holds(Vec2 point) const {
    return point.x >= left && point.x < right && point.y >= bottom && point.y < top;
  }
};

/// The segment along which two cells meet.
struct Portal {
  std::array<CellId, 2> cells;
  Vec2 p;
  Vec2 q;
};

/// Every place where the body's centre can be, sampled in the middle of each square unit. That is
/// exact for a map on whole units: a gap of 33 holds one sample, and a gap of 32 none. Rows are
/// kept as runs, so the cost goes mostly with the length of the lines.
class NavMesh {
 public:
  NavMesh(const MapData& map_data, const SectorStates& sector_states, const BodySize& body,
          HeightConditions& conditions);

  /// True if the map was too large, in which case there are no cells.
  [[nodiscard]] bool gave_up() const { return gave_up_; }
  [[nodiscard]] std::span<const Cell> cells() const { return cells_; }
  [[nodiscard]] std::span<const Portal> portals() const { return portals_; }
  const Cell& operator[](CellId id) const { return cells_[id.index()]; }
  /// In ascending order.
  [[nodiscard]] std::span<const LineSide> line_sides_of(CellId id) const {
    return line_sides_[(*this)[id].line_sides];
  }

  /// Empty where a wall or a solid thing is in the way.
  [[nodiscard]] CellId at(Vec2 point) const { return map_.at(point); }
  [[nodiscard]] const Core& core_of(CellId id) const { return cores_[id.index()]; }
  /// The nearest sample with a cell, no further than `range` along either axis.
  [[nodiscard]] std::optional<Vec2> nearest(Vec2 point, double range) const;
  /// Gives each run with samples less than `range` from `point` along both axes, by its cell and
  /// its nearest sample.
  void around(Vec2 point, double range, FunctionRef<void(CellId, Vec2)> visit) const;

 private:
  friend class NavMeshBuilder;

  CellMap map_;
  std::vector<Cell> cells_;
  std::vector<Core> cores_;
  std::vector<Portal> portals_;
  std::vector<std::vector<LineSide>> line_sides_;
  bool gave_up_ = false;
};

}  // namespace wend::doom
