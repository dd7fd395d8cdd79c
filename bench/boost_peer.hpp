#pragma once

#include <cstddef>
#include <memory>

#include <wend/grid/terrain.hpp>

namespace wend::bench {

/// Boost.Graph on the open cells of a terrain: an `adjacency_list` with `double` weights, and
/// property maps that are allocated once.
class BoostPeer {
 public:
  BoostPeer(const grid::Terrain& terrain, grid::Moves moves);
  ~BoostPeer();

  /// Rebuilds the edges round a cell that was open at first, and has changed.
  void rewire(const grid::Terrain& terrain, grid::Square cell);

  /// By `astar_search` with the octile estimate, leaving by an exception at the goal. The path is
  /// read back too. Negative if there is none.
  double route(grid::Square from, grid::Square to);
  /// By `breadth_first_search`. Returns the number of cells reached.
  std::size_t flood(grid::Square from);

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace wend::bench
