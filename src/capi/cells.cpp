// The C interface's plain grids: reading and editing their cells.
#include "base/text.hpp"
#include "capi/game.hpp"

namespace wend::capi {
namespace {

void note_other_walls(wend_game& game) {
  if (game.sim)
    unsupported(
        "a body knows only the level's own walls, so they cannot be edited once it is spawned");
  game.has_other_walls = true;
}

/// Calls `visit(cell, index)`.
template <class Visit>
void for_each_square(const grid::Terrain& terrain, const Visit& visit) {
  std::size_t index = 0;
  for (int y = 0; y < terrain.height(); ++y) {
    for (int x = 0; x < terrain.width(); ++x) visit(grid::Square{x, y}, index++);
  }
}

}  // namespace

const grid::World& world_of(const wend_game* game, std::string_view what) {
  if (given(game, "game").world == nullptr) {
    unsupported(cat(
        what,
        " need a plain grid: one top-down map of squares, with only walls and doors in the way"));
  }
  return *game->world;
}

std::span<const grid::Square> squares_in(const grid::World& world, const wend_cells* cells,
                                         std::vector<grid::Square>& squares) {
  if (cells == nullptr || cells->count == 0) return {};
  squares.clear();
  for (const wend_cell cell : std::span(&given(cells->items, "items"), cells->count))
    squares.push_back(square_in(world, {{1.0 * cell.x, 1.0 * cell.y}}));
  return squares;
}

}  // namespace wend::capi

using namespace wend::capi;

wend_status wend_game_area(const wend_game* game, wend_area* area, wend_error** error) {
  return guarded(error, [&] {
    const wend::grid::World& world = world_of(game, "arrays of cells");
    const wend::grid::Terrain& terrain = world.router().terrain();
    given(area, "area") = {world.origin().x, world.origin().y, terrain.width(), terrain.height()};
  });
}

wend_status wend_game_set_cell(wend_game* game, int32_t x, int32_t y, int32_t cost, int32_t opaque,
                               wend_error** error) {
  return guarded(error, [&] {
    const wend::grid::World& world = world_of(game, "edits");
    const wend::grid::Square cell = square_in(world, {{1.0 * x, 1.0 * y}});
    if (!world.router().terrain().contains(cell))
      refuse(wend::cat("cell (", x, ", ", y, ") is outside the map"));
    if (cost < 0 || cost > 255) refuse(wend::cat("a cost is from 0 to 255, not ", cost));
    if (world.router().terrain().is_open(cell) != (cost != 0)) note_other_walls(*game);
    own_navigator(*game).world()->set(cell, static_cast<uint8_t>(cost), opaque != 0);
  });
}

wend_status wend_game_set_cells(wend_game* game, const uint8_t* costs, const uint8_t* opaque,
                                wend_error** error) {
  return guarded(error, [&] {
    const std::span<const uint8_t> before = world_of(game, "edits").router().terrain().costs();
    const auto is_alike = [](uint8_t a, uint8_t b) { return (a == 0) == (b == 0); };
    if (!std::equal(before.begin(), before.end(), &given(costs, "costs"), is_alike))
      note_other_walls(*game);
    wend::grid::World& world = *own_navigator(*game).world();
    for_each_square(world.router().terrain(), [&](wend::grid::Square cell, std::size_t i) {
      world.set(cell, costs[i], opaque != nullptr ? opaque[i] != 0 : costs[i] == 0);
    });
  });
}

wend_status wend_game_cells(const wend_game* game, uint8_t* costs, uint8_t* opaque,
                            wend_error** error) {
  return guarded(error, [&] {
    const wend::grid::World& world = world_of(game, "arrays of cells");
    for_each_square(world.router().terrain(), [&](wend::grid::Square cell, std::size_t i) {
      if (costs != nullptr) costs[i] = world.router().terrain().cost(cell);
      if (opaque != nullptr) opaque[i] = world.is_opaque(cell) ? 1 : 0;
    });
  });
}
