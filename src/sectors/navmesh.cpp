#include "sectors/navmesh.hpp"

#include <array>

#include "base/ranges.hpp"
#include "sectors/navmesh_builder.hpp"
#include <wend/base/limits.hpp>

namespace wend::sectors {
namespace {

search::Lists portals_by_cell(const NavMesh& navmesh) {
  std::vector<search::Lists::Entry> entries;
  entries.reserve(2 * navmesh.portals.size());
  for (auto i = static_cast<std::uint32_t>(navmesh.portals.size()); i-- > 0;) {
    for (const std::uint32_t cell : {navmesh.portals[i].a, navmesh.portals[i].b})
      entries.emplace_back(cell, i);
  }
  return {navmesh.cells.size(), entries};
}

}  // namespace

Result<NavMesh> NavMesh::of(const World& world, const Body& body, const Obstacles& obstacles,
                            std::span<const Warp> warps) {
  const bool sane = body.radius >= 0.01 && body.radius <= limits::coordinate && body.height >= 0 &&
                    body.step >= 0;
  if (!sane) return Error{"a body needs a radius of at least 0.01, and no negative height or step"};
  const Map& map = world.map();

  NavMesh navmesh{&world,
                  body,
                  std::vector<bool>(map.lines.size()),
                  Crowd(world.blocks().grid()),
                  {warps.begin(), warps.end()}};
  std::stable_sort(navmesh.warps.begin(), navmesh.warps.end(),
                   [](const Warp& a, const Warp& b) { return a.line < b.line; });
  std::vector<Hexagon> hexagons;
  const auto add = [&](Segment line, double radius, std::array<SectorId, 2> sectors) {
    if (line.from.x > line.to.x) std::swap(line.from, line.to);
    if (line.from != line.to) hexagons.push_back({line, radius, sectors});
  };
  for (std::size_t i = 0; i < map.lines.size(); ++i) {
    const LineId id(i);
    navmesh.walls[i] = stops(obstacles, map, id);
    add(segment_of(map, id), body.radius,
        navmesh.walls[i] ? std::array<SectorId, 2>{}
                         : std::array{facing(map, id, 0), facing(map, id, 1)});
  }
  for (std::size_t i = 0; i < warps.size(); ++i) {
    WEND_REQUIRE(navmesh.warps[i].line.index() < map.lines.size());
    const SectorId stand_in(map.sectors.size() + i);
    // Moved back until its front edge is the line.
    const Segment line = segment_of(map, navmesh.warps[i].line);
    const auto sign = [](double value) { return value > 0 ? 1.0 : value < 0 ? -1.0 : 0.0; };
    const Vec2 back = Vec2{-sign(line.along().y), sign(line.along().x)} * navmesh.warp_reach();
    add({line.from + back, line.to + back}, navmesh.warp_reach(), {stand_in, stand_in});
  }
  if (obstacles.crowd != nullptr) {
    std::vector<BodyId> bodies;
    obstacles.crowd->around({}, {}, infinity, bodies);
    for (const BodyId id : bodies) {
      if (!stops(obstacles, id)) continue;
      const Occupant& other = *obstacles.crowd->find(id);
      navmesh.crowd.put(id, other);
      hexagons.push_back({{other.at, other.at}, body.radius + other.radius, {}});
    }
  }
  if (!cut_into_cells(bounds_of(map), hexagons, navmesh))
    return Error{"the map is too intricate for routes with a body this size"};
  for (Cell& cell : navmesh.cells) cell.sector = world.sector_at(cell.centre());
  for (std::vector<SectorId>& set : navmesh.sets) {
    std::vector<std::uint32_t>& at = navmesh.warps_at.emplace_back();
    for (; !set.empty() && set.back().index() >= map.sectors.size(); set.pop_back())
      at.push_back(static_cast<std::uint32_t>(set.back().index() - map.sectors.size()));
  }
  navmesh.portals_of = portals_by_cell(navmesh);
  return navmesh;
}

bool NavMesh::for_each_warp_met(std::uint32_t from, const Segment& edge, std::uint32_t to,
                                FunctionRef<void(const Warp&)> visit) const {
  bool met = false;
  for (const std::uint32_t index : warps_at[cells[to].set]) {
    const Segment line = segment_of(world->map(), warps[index].line);
    const double ahead = cross(edge.at(0.5) - line.from, line.along()) / length(line.along());
    if (ahead < -sliver || ranges::contains(warps_at[cells[from].set], index)) continue;
    met = true;
    visit(warps[index]);
  }
  return met;
}

void NavMesh::cells_at(Vec2 point, std::vector<std::uint32_t>& found) const {
  found.clear();
  const auto within = [](double value, double low, double high) {
    return value >= low - sliver && value <= high + sliver;
  };
  for (std::uint32_t i = 0; i < tiles.size();) {
    const Tile& tile = tiles[i];
    const bool holds = within(point.x, tile.box.left, tile.box.right) &&
                       within(point.y, tile.box.bottom, tile.box.top);
    const bool leaf = tile.end_tile == i + 1;
    i = holds ? i + 1 : tile.end_tile;
    for (std::uint32_t c = tile.first_cell; holds && leaf && c < tile.end_cell; ++c) {
      const Cell& cell = cells[c];
      if (!within(point.x, cell.south.from.x, cell.south.to.x)) continue;
      const double t = std::clamp((point.x - cell.south.from.x) / cell.south.along().x, 0.0, 1.0);
      if (within(point.y, cell.south.at(t).y, cell.north.at(t).y)) found.push_back(c);
    }
  }
}

}  // namespace wend::sectors
