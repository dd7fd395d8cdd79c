// Draws a level of thin walls from above.

#include <algorithm>

#include "rules/walls/free_space_tree.hpp"

namespace wend::walls {
namespace {

using Form = Shape::Form;

// The free-space tree knows only where the body's centre can be. For the picture, each zone is
// spread from there up to the walls, over a raster whose steps hide under the walls' lines.
void draw_floor(const LevelData& level, Picture& picture) {
  const FreeSpaceTree tree(level);
  const Vec2 size = level.area.high - level.area.low;
  const double step = std::max(
      {picture.unit / 8, std::sqrt(size.x * size.y / 1e6), std::max(size.x, size.y) / 1e5});
  const int width = static_cast<int>(std::ceil(size.x / step));
  const int height = static_cast<int>(std::ceil(size.y / step));
  const auto point = [&](double x, double y) {
    return level.area.low + Vec2{size.x * x / width, size.y * y / height};
  };
  const auto centre = [&](int pixel) {
    const int row = pixel / width;
    return point(pixel % width + 0.5, row + 0.5);
  };
  std::vector<NodeId> nodes(static_cast<std::size_t>(width) * height);
  std::vector<int> queue;
  for (int pixel = 0; pixel < std::ssize(nodes); ++pixel) {
    const std::optional<std::uint32_t> zone = tree.zone_at(centre(pixel));
    if (!zone || !tree.zones()[*zone].fits || !tree.zones()[*zone].doors.empty()) continue;
    nodes[pixel] = NodeId(*zone);
    queue.push_back(pixel);
  }
  for (std::size_t i = 0; i < queue.size(); ++i) {
    const int pixel = queue[i];
    const int column = pixel % width;
    for (const int next : {column > 0 ? pixel - 1 : -1, column + 1 < width ? pixel + 1 : -1,
                           pixel - width, pixel + width}) {
      if (next < 0 || next >= std::ssize(nodes) || nodes[next]) continue;
      const edges::Mover mover = *level.shut.place(centre(pixel));
      if (level.shut.sweep(mover, centre(next) - mover.at, {0, level.body.height})->contact)
        continue;
      nodes[next] = nodes[pixel];
      queue.push_back(next);
    }
  }
  for (int y = 0; y < height; ++y) {
    for (int x = 0, end = 0; x < width; x = end) {
      const NodeId node = nodes[y * width + x];
      while (end < width && nodes[y * width + end] == node) ++end;
      picture.shapes.push_back({Form::polygon,
                                Ink::floor,
                                {point(x, y), point(end, y), point(end, y + 1), point(x, y + 1)},
                                "",
                                node});
    }
  }
}

std::vector<Vec2> points_along(const edges::Geometry& geometry, const edges::Piece& piece,
                               double spacing) {
  const auto steps = static_cast<int>(std::clamp(length(piece.b - piece.a) / spacing, 1.0, 4096.0));
  std::vector<Vec2> points;
  for (int i = 0; i <= steps; ++i)
    points.push_back(geometry.nearest(piece, piece.a + (piece.b - piece.a) * i / steps));
  return points;
}

// A wall that stops both the body and its sight is a line, and one that stops either is dotted.
void draw_walls(const LevelData& level, Picture& picture) {
  const edges::Geometry& geometry = level.walls.geometry();
  for (const edges::Piece& piece : geometry.pieces) {
    if (piece.wall.material == level.fence) continue;
    const edges::Material& seen =
        level.walls.material(geometry.material_at(piece, level.body.height));
    const bool hides = seen.opacity >= edges::View{}.threshold && seen.height > level.body.height;
    const bool stops = static_cast<bool>(obstacle_in(level.walls, piece, level.body.height));
    if (hides && stops) {
      picture.shapes.push_back({Form::line, Ink::wall,
                                piece.curved ? points_along(geometry, piece, picture.unit / 4)
                                             : std::vector{piece.a, piece.b}});
    } else if (hides || stops) {
      for (const Vec2 dot : points_along(geometry, piece, picture.unit / 3))
        picture.shapes.push_back({Form::line, Ink::wall, {dot, dot}});
    }
  }
}

}  // namespace

Picture draw(const LevelData& level) {
  Picture picture{.unit = edges::pitch_of(level.walls.window().tiling).x / 2};
  picture.panes.push_back({.low = level.area.low, .high = level.area.high});
  draw_floor(level, picture);
  draw_walls(level, picture);
  for (const EntityId id : level.entities.ids()) {
    const PlacedEntity& entity = level.entities[id];
    picture.things.push_back(entity.at);
    if (!entity.thing.has_position) continue;
    const bool begins = std::count(level.starts.begin(), level.starts.end(), id) > 0;
    if (const std::optional<Ink> ink = begins ? Ink::start : ink_of(entity))
      picture.shapes.push_back({Form::mark, *ink, {entity.at}, entity.thing.label});
  }
  return picture;
}

}  // namespace wend::walls
