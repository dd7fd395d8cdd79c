#include "grid/world.hpp"

#include <utility>

namespace wend::grid {

World::World(const Terrain& terrain, const RouterOptions& options, Square origin)
    : router_(*Router::over(terrain, options)),
      shadows_(terrain),
      origin_(origin),
      doors_(options.doors),
      shut_(doors_.empty() ? 0 : terrain.costs().size()) {
  opaque_.reserve(terrain.costs().size());
  for (const std::uint8_t cost : terrain.costs()) opaque_.push_back(cost == Terrain::solid);
  for (const Door& door : doors_) count_shut(door, door.open ? 0 : 1);
}

void World::set(Square cell, std::uint8_t cost, bool opaque) {
  router_.set(cell, cost);
  opaque_[index(cell)] = opaque;
  shadows_.set_opaque(cell, opaque || (!shut_.empty() && shut_[index(cell)] > 0));
}

void World::set_open(DoorId door, bool open) {
  if (std::exchange(doors_.at(door.index()).open, open) == open) return;
  router_.set_open(door, open);
  count_shut(doors_[door.index()], open ? -1 : 1);
}

void World::count_shut(const Door& door, int change) {
  for (const Square cell : door.cells) {
    shut_[index(cell)] += change;
    shadows_.set_opaque(cell, is_opaque(cell) || shut_[index(cell)] > 0);
  }
}

}  // namespace wend::grid
