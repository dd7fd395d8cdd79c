#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include <wend/scene/scene.hpp>

// NOLINTBEGIN(readability-identifier-naming): these are Detour's names.
class dtNavMesh;
class dtNavMeshQuery;
// NOLINTEND(readability-identifier-naming)

namespace wend::bench {

struct Pair {
  Vec3 from;
  Vec3 to;
};

/// Recast and Detour by themselves, for wend's default body and with the settings of Recast's demo:
/// cells of 0.3 by 0.2, watershed regions and a detail mesh.
class DetourPeer {
 public:
  explicit DetourPeer(std::span<const scene::Triangle> triangles);

  [[nodiscard]] int polygons() const { return polygons_; }
  /// The length of the straight path, if there is a complete one. Moves both ends onto the mesh.
  std::optional<double> route(Pair& pair) const;
  /// Pairs at least a body's height apart that a complete path joins, spread evenly over the mesh's
  /// area. They are the same every time.
  [[nodiscard]] std::vector<Pair> seeded_pairs(std::size_t count) const;

 private:
  std::shared_ptr<dtNavMesh> mesh_;
  std::shared_ptr<dtNavMeshQuery> query_;
  int polygons_ = 0;
};

/// Recast's rebuild of each tile of 48 cells that a box touches, from the triangles near that tile,
/// with Detour's data for it: what a game that uses tiles pays for an obstacle.
class TileRebuild {
 public:
  /// Sorts the triangles into tiles, which is not part of the cost.
  TileRebuild(std::span<const scene::Triangle> triangles, const scene::Box& box);

  /// Returns how many polygons it made.
  int run() const;
  [[nodiscard]] std::size_t tiles() const { return tiles_.size(); }

 private:
  struct Tile {
    Vec3 low;
    Vec3 high;
    std::vector<scene::Triangle> triangles;
  };

  scene::Box box_;
  std::vector<Tile> tiles_;
};

/// The rows of a `.pairs.tsv`.
[[nodiscard]] std::vector<Pair> listed_pairs(const std::filesystem::path& path);

}  // namespace wend::bench
