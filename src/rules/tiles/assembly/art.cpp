#include "rules/tiles/assembly/art.hpp"

#include <algorithm>
#include <map>

#include "rules/tiles/assembly/panes.hpp"
#include "text/text_file.hpp"

namespace wend::tiles {
namespace {

class ArtBuilder {
 public:
  ArtBuilder(const Map& map, Square shift)
      : map_(map), origin_(centre_of(map.lattice, Square{} - shift)) {}

  Art build() && {
    for (const Scenery& scenery : map_.scenery) add_scenery(scenery);
    for (std::size_t i = 0; i < map_.layers.size(); ++i) {
      if (!map_.layers[i].visible) continue;
      add_cells(map_.layers[i]);
      for (const Object& object : map_.objects) {
        if (object.layer == i) add_object(object);
      }
    }
    return std::move(art_);
  }

 private:
  /// A parallelogram in the map's pixels: its top left corner, and its top and left sides.
  struct Frame {
    Vec2 corner;
    Vec2 across;
    Vec2 down;
  };

  [[nodiscard]] Frame upright(Vec2 bottom_left, Vec2 size) const {
    const Vec2 down = map_.from_screen({0, size.y});
    return {bottom_left - down, map_.from_screen({size.x, 0}), down};
  }

  void add_scenery(const Scenery& scenery) {
    const Vec2 size = scenery.image->tile_size;
    for (const Scenery::Piece& piece : scenery.pieces) {
      const Vec2 corner = scenery.offset + Vec2{1.0 * piece.x, 1.0 * piece.y};
      add(*scenery.image, piece.tile, {corner, {size.x, 0}, {0, size.y}}, scenery.opacity);
    }
  }

  // An image stands on the bottom left of the box round its cell.
  void add_cells(const Layer& layer) {
    const Vec2 box = map_.diamond.value_or(map_.lattice.cell);
    const auto width = static_cast<std::size_t>(layer.area.width);
    for (std::size_t i = 0; i < layer.gids.size(); ++i) {
      const Tileset* set = map_.tileset_of(layer.gids[i]);
      if (set == nullptr) continue;
      const Tile* tile = map_.tile_of(layer.gids[i]);
      Vec2 size = tile != nullptr && tile->size ? *tile->size : set->tile_size;
      if ((layer.gids[i] & gid_swap_axes) != 0 && map_.lattice.kind != Lattice::Kind::hex)
        std::swap(size.x, size.y);
      const Square cell =
          layer.area.origin + Square{static_cast<int>(i % width), static_cast<int>(i / width)};
      const Vec2 foot = centre_of(map_.lattice, cell) + layer.offset +
                        map_.from_screen(Vec2{-box.x, box.y} / 2 + set->offset);
      add_gid(layer.gids[i], upright(foot, size), layer.opacity);
    }
  }

  void add_object(const Object& object) {
    const std::vector<Vec2>& points = object.outline.points;
    const Tileset* set = map_.tileset_of(object.gid);
    if (set == nullptr || points.size() != 4) return;
    Frame frame{points[0], points[1] - points[0], points[3] - points[0]};
    // There the outline is the diamond at its foot.
    if (map_.diamond) {
      const Tile* tile = map_.tile_of(object.gid);
      const Vec2 image = tile != nullptr && tile->size ? *tile->size : set->tile_size;
      const double width = frame.across.x * map_.diamond->x / map_.diamond->y;
      frame = upright(points[2] - map_.from_screen({width / 2, 0}),
                      image * (width / std::max(image.x, 1.0)));
    }
    add_gid(object.gid, frame, map_.layers[object.layer].opacity);
  }

  void add_gid(std::uint32_t gid, const Frame& frame, double opacity) {
    const Tileset& set = *map_.tileset_of(gid);
    const Tile* tile = map_.tile_of(gid);
    // On hexes that bit is a turn of 60 degrees, which is not drawn.
    if (map_.lattice.kind == Lattice::Kind::hex) gid &= ~gid_swap_axes;
    if (tile != nullptr && tile->image) {
      add(*tile->image, gid & ~gid_mask, frame, opacity);
    } else if (set.image) {
      add(*set.image, gid - set.first_gid, frame, opacity);
    }
  }

  void add(const Image& image, std::uint32_t tile, Frame frame, double opacity) {
    if (image.reference.empty() || image.tile_size.x < 1 || image.tile_size.y < 1) return;
    const auto [entry, is_new] =
        numbers_.try_emplace(&image, static_cast<std::uint32_t>(art_.images.size()));
    if (is_new) {
      art_.images.push_back(
          {beside(image.named_in, image.reference).lexically_normal().generic_string(),
           image.transparent});
    }
    for (const auto& [bit, side] :
         {std::pair(gid_mirror_x, &frame.across), {gid_mirror_y, &frame.down}}) {
      if ((tile & bit) == 0) continue;
      frame.corner = frame.corner + *side;
      *side = -*side;
    }
    if ((tile & gid_swap_axes) != 0) std::swap(frame.across, frame.down);
    const std::uint32_t row = (tile & gid_mask) / image.columns;
    const std::uint32_t column = (tile & gid_mask) % image.columns;
    const auto drawn = [&](Vec2 pixels) {
      return projected(map_.lattice, map_.diamond.has_value(), pixels);
    };
    art_.sprites.push_back({entry->second,
                            image.margin + Vec2{column * (image.tile_size.x + image.spacing),
                                                row * (image.tile_size.y + image.spacing)},
                            image.tile_size, drawn(frame.corner - origin_), drawn(frame.across),
                            drawn(frame.down), std::clamp(opacity, 0.0, 1.0)});
  }

  const Map& map_;
  /// The pixel of the map that is at the origin of its pane.
  Vec2 origin_;
  Art art_;
  std::map<const Image*, std::uint32_t> numbers_;
};

}  // namespace

Art art_of(const LevelData& level, std::size_t map_index) {
  return ArtBuilder(level.maps[map_index].map, level.offsets[map_index].shift).build();
}

}  // namespace wend::tiles
