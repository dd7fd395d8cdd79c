#include "rules/tiles/assembly/panes.hpp"

#include <algorithm>

namespace wend::tiles {

Vec2 projected(const Lattice& lattice, bool tilted, Vec2 pixels) {
  const Vec2 flat = lattice.kind == Lattice::Kind::square
                        ? Vec2{pixels.x / lattice.cell.x, pixels.y / lattice.cell.y}
                        : pixels / std::min(lattice.cell.x, lattice.cell.y);
  return tilted ? Vec2{flat.x - flat.y, (flat.x + flat.y) * 0.6} : flat;
}

Pane pane_of(const LevelData& level, std::uint32_t map_index, FunctionRef<Vec2(Vec2)> place) {
  const Map& map = level.maps[map_index].map;
  const MapOffset offset = level.offsets[map_index];
  const Lattice& lattice = level.board.grids[offset.grid].lattice();
  std::vector<Vec2> rim;
  for (const int x : {0, 1, map.area.width - 2, map.area.width - 1}) {
    for (const int y : {0, 1, map.area.height - 2, map.area.height - 1}) {
      const Square cell = map.area.origin + Square{x, y};
      if (!map.area.contains(cell) && !rim.empty()) continue;
      for (const Vec2 corner : corners_of(lattice, cell + offset.shift))
        rim.push_back(place(corner));
    }
  }
  const auto middle = [&](int x, int y) { return place(centre_of(lattice, {x, y})); };
  const Vec2 origin = middle(0, 0);
  const Vec2 across = (middle(2, 0) - origin) / 2;
  const Vec2 down = (middle(0, 2) - origin) / 2;
  const Box2 box = bounds_of(rim);
  return {.map = map.name,
          .sheet = offset.grid,
          .low = box.low,
          .high = box.high,
          .origin = origin,
          .axes = {across, down, {}},
          .staggers = {middle(1, 0) - origin - across, middle(0, 1) - origin - down}};
}

}  // namespace wend::tiles
