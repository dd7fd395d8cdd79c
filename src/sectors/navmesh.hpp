#pragma once

// An exact navmesh in configuration space. Each line and obstacle is inflated by the body's square
// into a hexagon, and the arrangement of the hexagons is cut into trapezoids (navmesh_builder.hpp).
// All over one trapezoid the body overlaps the same sectors, so whether it fits there, and whether
// it can step through a portal, is read from the heights at the time of the query (nav_query.hpp).
// The mesh is thus built once for a body's size, whatever doors and lifts do.

#include <cstdint>
#include <span>
#include <vector>

#include "search/lists.hpp"
#include "sectors/geometry.hpp"
#include <wend/sectors/router.hpp>

namespace wend::sectors {

/// Where the centre of one body can be, cut into trapezoids so that the body overlaps the same
/// sectors all over each. Heights play no part in it.
struct NavMesh {
  /// What is thinner than this is taken for a rounding error.
  static constexpr double sliver = 1e-5;

  struct Cell {
    /// Both run from west to east. The other two sides are upright.
    Segment south;
    Segment north;
    /// Into `sets`: the sectors of the lines that the body overlaps.
    std::uint32_t set = 0;
    /// Under the centre.
    SectorId sector = {};

    [[nodiscard]] Vec2 centre() const { return (south.at(0.5) + north.at(0.5)) / 2; }
  };

  struct Portal {
    Segment edge;
    /// The two cells.
    std::uint32_t a = 0;
    std::uint32_t b = 0;
  };

  /// A box of the k-d tree by which the work was divided. Its cells are a run, and so are the boxes
  /// within it, which follow it.
  struct Tile {
    Box box;
    std::uint32_t first_cell = 0;
    std::uint32_t end_cell = 0;
    std::uint32_t end_tile = 0;
  };

  static Result<NavMesh> of(const World& world, const Body& body, const Obstacles& obstacles,
                            std::span<const Warp> warps);

  /// Half the depth of the strip behind a warp's line, in which a centre is at the warp.
  [[nodiscard]] double warp_reach() const { return body.radius / 128; }

  /// Visits the warps to whose front a step between two cells comes up. False if there is none.
  bool for_each_warp_met(std::uint32_t from, const Segment& edge, std::uint32_t to,
                         FunctionRef<void(const Warp&)> visit) const;

  /// Replaces `found` with the cells that hold a point or have it on their edge.
  void cells_at(Vec2 point, std::vector<std::uint32_t>& found) const;

  const World* world = nullptr;
  Body body;
  /// The obstacles, as they stood. `walls` is by line.
  std::vector<bool> walls;
  Crowd crowd;

  /// In the order of their lines.
  std::vector<Warp> warps;

  std::vector<Cell> cells = {};
  std::vector<std::vector<SectorId>> sets = {};
  /// Beside each set, the warps that the centre is at.
  std::vector<std::vector<std::uint32_t>> warps_at = {};
  std::vector<Portal> portals = {};
  /// By cell.
  search::Lists portals_of = {};
  std::vector<Tile> tiles = {};
};

}  // namespace wend::sectors
