// The C interface's sight lines and fields of view.
#include "base/text.hpp"
#include "capi/game.hpp"

struct wend_view {
  /// Of a plain grid, from its `origin`.
  wend::grid::View shadowed;
  wend::grid::Square origin;
  /// Of any other tile map, as (y, x) in order.
  std::vector<std::pair<int32_t, int32_t>> listed;
  bool is_listed = false;
};

namespace wend::capi {
namespace {

[[noreturn]] void refuse_spot(const wend_game& game, const Spot& spot) {
  static_cast<void>(value_of(game.shared->level->see(spot, spot)));
  refuse("the spot is outside the map");
}

grid::Square square_inside(const wend_game& game, const Spot& spot) {
  const grid::Square square = square_in(*game.world, spot);
  if (!game.world->router().terrain().contains(square)) refuse_spot(game, spot);
  return square;
}

grid::Cone cone_of(const wend_cone& cone) {
  const Vec2 facing{checked(cone.facing_x, "cone->facing_x"),
                    checked(cone.facing_y, "cone->facing_y")};
  if (length(facing) == 0) refuse("a cone must face some way");
  if (checked(cone.degrees, "cone->degrees") < 0) refuse("cone->degrees must not be negative");
  return {facing, cone.degrees};
}

void list_view(const wend_game& game, const Spot& eye, uint32_t radius, wend_view& view) {
  const Level& level = *game.shared->level;
  if (level.about().kind != "tiles")
    unsupported(cat("a field of view needs a tile map, and this level is of the kind '",
                    level.about().kind, "'"));
  const std::vector<Seen> cells = value_of(level.view(eye, radius, game.navigator->doors()));
  view.is_listed = true;
  view.listed.clear();
  for (const Seen& seen : cells)
    view.listed.emplace_back(static_cast<int32_t>(seen.at.y), static_cast<int32_t>(seen.at.x));
  std::sort(view.listed.begin(), view.listed.end());
}

}  // namespace
}  // namespace wend::capi

using namespace wend::capi;

wend_status wend_game_see(const wend_game* game, const wend_spot* from, const wend_spot* to,
                          int32_t* clear, wend_vec3* end, wend_error** error) {
  return guarded(error, [&] {
    const wend::grid::World* const world = given(game, "game").world;
    const wend::Trip line{checked(from, "from"), checked(to, "to")};
    int32_t& answer = given(clear, "clear");
    if (world == nullptr) {
      const wend::Sight sight = value_of(game->navigator->see(line.from, line.to));
      answer = sight.clear ? 1 : 0;
      if (end != nullptr) *end = to_c(sight.at);
      return;
    }
    const wend::grid::Square eye = square_inside(*game, line.from);
    const wend::grid::Square target = square_inside(*game, line.to);
    const std::optional<wend::grid::Square> obstacle = world->shadows().obstacle(eye, target);
    answer = obstacle ? 0 : 1;
    if (end != nullptr) *end = point_in(*world, obstacle.value_or(target));
  });
}

wend_status wend_view_new(wend_view** view, wend_error** error) {
  return guarded(error, [&] {
    wend_view*& made = cleared(view, "view");
    made = new wend_view;
  });
}

void wend_view_free(wend_view* view) { delete view; }

wend_status wend_game_view(const wend_game* game, const wend_spot* eye, uint32_t radius,
                           const wend_cone* cone, wend_view* view, wend_error** error) {
  return guarded(error, [&] {
    const wend::Spot spot = checked(eye, "eye");
    wend_view& own = given(view, "view");
    if (given(game, "game").world == nullptr && cone == nullptr)
      return list_view(*game, spot, radius, own);
    const wend::grid::World& world = world_of(game, "cones");
    const wend::grid::Square square = square_inside(*game, spot);
    if (cone != nullptr) {
      world.shadows().cast(square, radius, cone_of(*cone), own.shadowed);
    } else {
      world.shadows().cast(square, radius, own.shadowed);
    }
    own.origin = world.origin();
    own.is_listed = false;
  });
}

int32_t wend_view_contains(const wend_view* view, int32_t x, int32_t y) {
  if (view == nullptr) return 0;
  if (view->is_listed)
    return std::binary_search(view->listed.begin(), view->listed.end(), std::pair(y, x)) ? 1 : 0;
  const auto along = [](int64_t at) {
    return static_cast<int32_t>(std::clamp<int64_t>(at, -1, wend::limits::cells));
  };
  return view->shadowed.contains(
             {along(int64_t{x} - view->origin.x), along(int64_t{y} - view->origin.y)})
             ? 1
             : 0;
}

size_t wend_view_cells(const wend_view* view, wend_cell* cells, size_t capacity) {
  size_t count = 0;
  const auto add = [&](int32_t x, int32_t y) {
    if (cells != nullptr && count < capacity) cells[count] = {x, y};
    ++count;
  };
  if (view == nullptr) return 0;
  if (view->is_listed) {
    for (const auto& [y, x] : view->listed) add(x, y);
  } else {
    view->shadowed.for_each(
        [&](wend::grid::Square cell) { add(cell.x + view->origin.x, cell.y + view->origin.y); });
  }
  return count;
}
