#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "sectors/nav_query.hpp"

// Hierarchical search (Botea, Mueller and Schaeffer, "Near optimal hierarchical path-finding",
// 2004). Cells between which the body can always go both ways are joined into clusters. Where a
// sector moves, a link between clusters is gated: it is judged at the heights of the query.
namespace wend::sectors {

class ClusterGraph {
 public:
  struct Link {
    std::uint32_t to = 0;
    /// The step between two cells that stands for it.
    std::uint32_t from_cell = 0;
    std::uint32_t to_cell = 0;
    bool is_gated = false;
    /// They differ only at a warp.
    Vec2 leaves;
    Vec2 arrives;
  };

  /// `moves` is by sector. A cluster keeps within a tile of at most `most_cells`.
  ClusterGraph(const NavMesh& navmesh, const std::vector<bool>& moves, std::size_t most_cells);

  [[nodiscard]] std::size_t size() const { return links_.size(); }
  [[nodiscard]] std::uint32_t cluster_of(std::uint32_t cell) const { return cluster_of_[cell]; }
  [[nodiscard]] std::span<const Link> links(std::uint32_t cluster) const { return links_[cluster]; }
  /// Whether a body that fits on one side of the portal can always cross it, and meets no warp.
  [[nodiscard]] bool is_level(std::uint32_t portal) const { return is_level_[portal]; }

 private:
  std::vector<bool> is_level_;
  std::vector<std::uint32_t> cluster_of_;
  search::ListsOf<Link> links_;
};

/// What `Router::prepare` keeps.
struct Hierarchy {
  Hierarchy(const NavMesh& navmesh, std::vector<bool> moving);

  /// Whether all the other sectors are as the world has them. One of the two spans is empty.
  [[nodiscard]] bool holds_for(const World& world, std::span<const Heights> heights,
                               std::span<const Travel> travel) const;

  std::vector<bool> moves;
  /// Clusters as large as can be, which say quickly whether there is a way.
  ClusterGraph zones;
  /// Clusters of about a room, which say where it runs.
  ClusterGraph clusters;
};

}  // namespace wend::sectors
