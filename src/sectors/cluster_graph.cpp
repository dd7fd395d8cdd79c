#include "sectors/cluster_graph.hpp"

#include <algorithm>
#include <map>
#include <tuple>

#include "base/ranges.hpp"
#include "search/components.hpp"

namespace wend::sectors {
namespace {

constexpr std::size_t cells_in_a_cluster = 48;

/// By cell, the largest tile that holds it and at most so many cells.
std::vector<std::uint32_t> tiles_of(const NavMesh& navmesh, std::size_t most_cells) {
  std::vector<std::uint32_t> tile_of(navmesh.cells.size());
  for (std::uint32_t i = 0; i < navmesh.tiles.size();) {
    const NavMesh::Tile& tile = navmesh.tiles[i];
    const bool is_whole = tile.end_cell - tile.first_cell <= most_cells || tile.end_tile == i + 1;
    if (is_whole) std::fill(tile_of.begin() + tile.first_cell, tile_of.begin() + tile.end_cell, i);
    i = is_whole ? tile.end_tile : i + 1;
  }
  return tile_of;
}

std::vector<bool> cells_that_move(const NavMesh& navmesh, const std::vector<bool>& moves) {
  const auto is_moving = [&](SectorId sector) -> bool { return moves[sector.index()]; };
  std::vector<bool> found;
  found.reserve(navmesh.cells.size());
  for (const NavMesh::Cell& cell : navmesh.cells)
    found.push_back(is_moving(cell.sector) || ranges::any_of(navmesh.sets[cell.set], is_moving));
  return found;
}

/// Of links that are alike, the one nearest to their middle, counting each by its width.
ClusterGraph::Link middle_of(std::span<const std::pair<ClusterGraph::Link, double>> alike) {
  Vec2 sum;
  double widths = 0;
  for (const auto& [link, width] : alike) {
    sum = sum + link.leaves * width;
    widths += width;
  }
  const auto off = [&](const auto& each) { return length(each.first.leaves * widths - sum); };
  return std::min_element(alike.begin(), alike.end(),
                          [&](const auto& a, const auto& b) { return off(a) < off(b); })
      ->first;
}

}  // namespace

ClusterGraph::ClusterGraph(const NavMesh& navmesh, const std::vector<bool>& moves,
                           std::size_t most_cells) {
  const std::vector<std::uint32_t> tile_of = tiles_of(navmesh, most_cells);
  const std::vector<bool> is_moving = cells_that_move(navmesh, moves);
  NavQuery query;
  query.reset(navmesh, navmesh.world->heights(), {});
  const auto kind_of = [&](std::uint32_t cell) {
    return std::pair(navmesh.cells[cell].set, navmesh.cells[cell].sector);
  };
  const auto is_at_a_warp = [&](std::uint32_t cell) {
    return !navmesh.warps_at[navmesh.cells[cell].set].empty();
  };
  search::DisjointSets joined(navmesh.cells.size());
  is_level_.reserve(navmesh.portals.size());
  for (const auto& [edge, a, b] : navmesh.portals) {
    const bool is_plain = !is_moving[a] && !is_moving[b] && !is_at_a_warp(a) && !is_at_a_warp(b);
    is_level_.push_back(kind_of(a) == kind_of(b) ||
                        (is_plain && query.can_step(a, b) && query.can_step(b, a)));
    if (tile_of[a] == tile_of[b] && is_level_.back()) joined.unite(a, b);
  }
  search::Components numbered = joined.numbered();
  cluster_of_ = std::move(numbered.of);

  using Kind = std::pair<std::uint32_t, SectorId>;
  std::map<std::tuple<std::uint32_t, std::uint32_t, Kind, Kind>,
           std::vector<std::pair<Link, double>>>
      alike;
  std::vector<std::uint32_t> landing;
  const auto add_step = [&](std::uint32_t from, const Segment& edge, std::uint32_t to) {
    const bool is_gated = is_moving[from] || is_moving[to];
    if (cluster_of_[from] == cluster_of_[to] || (!is_gated && !query.can_step(from, to))) return;
    const auto add = [&](std::uint32_t target, Vec2 arrives) {
      alike[{cluster_of_[from], cluster_of_[target], is_gated ? kind_of(from) : Kind(),
             is_gated ? kind_of(to) : Kind()}]
          .emplace_back(Link{cluster_of_[target], from, to, is_gated, edge.at(0.5), arrives},
                        length(edge.along()));
    };
    const bool warps = navmesh.for_each_warp_met(from, edge, to, [&](const Warp& warp) {
      navmesh.cells_at(warp.to, landing);
      for (const std::uint32_t target : landing) add(target, warp.to);
    });
    if (!warps) add(to, edge.at(0.5));
  };
  for (const NavMesh::Portal& portal : navmesh.portals) {
    add_step(portal.a, portal.edge, portal.b);
    add_step(portal.b, portal.edge, portal.a);
  }
  std::vector<search::ListsOf<Link>::Entry> entries;
  entries.reserve(alike.size());
  for (const auto& [key, links] : alike) entries.emplace_back(std::get<0>(key), middle_of(links));
  links_ = {numbered.count, entries};
}

Hierarchy::Hierarchy(const NavMesh& navmesh, std::vector<bool> moving)
    : moves(std::move(moving)),
      zones(navmesh, moves, navmesh.cells.size()),
      clusters(navmesh, moves, cells_in_a_cluster) {}

bool Hierarchy::holds_for(const World& world, std::span<const Heights> heights,
                          std::span<const Travel> travel) const {
  const std::span<const Heights> built = world.heights();
  for (std::size_t i = 0; i < built.size(); ++i) {
    const Travel now =
        travel.empty() ? Travel{heights[i].floor, heights[i].floor, heights[i].ceiling} : travel[i];
    if ((now.lowest_floor != built[i].floor || now.highest_floor != built[i].floor ||
         now.highest_ceiling != built[i].ceiling) &&
        !moves[i])
      return false;
  }
  return true;
}

}  // namespace wend::sectors
