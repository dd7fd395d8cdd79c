#include "formats/tiled/tileset.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "formats/tile_limits.hpp"
#include "formats/tiled/shapes.hpp"
#include "text/fold.hpp"

namespace wend::formats {
namespace {

// A tile of a collection is the whole of its image, unless it says how much it takes of it.
std::optional<Vec2> own_size(const Value& tile) {
  const auto extent = [&](std::string_view name, std::string_view json_name) {
    if (tile[name]) return tile[name].number();
    if (tile[json_name]) return tile[json_name].number();
    const Value::Member image = tile["image"];
    return image && image->kind == Value::Kind::table ? (*image)[name].number_or(0) : 0;
  };
  const Vec2 size{extent("width", "imagewidth"), extent("height", "imageheight")};
  return size.x >= 1 && size.y >= 1 ? std::optional(size) : std::nullopt;
}

// XML has an element for the image, and JSON has members beside its name.
std::shared_ptr<const tiles::Image> image_of(const Value& holder, Vec2 tile_size) {
  const Value::Member member = holder["image"];
  if (!member) return {};
  const bool is_element = member->kind == Value::Kind::table;
  const double margin = holder["margin"].any_number_or(0);
  tiles::Image image{
      .reference = (is_element ? (*member)["source"] : member).any_text(),
      .named_in = *holder.file,
      .transparent = (is_element ? (*member)["trans"] : holder["transparentcolor"]).any_text(),
      .margin = {holder["x"].any_number_or(margin), holder["y"].any_number_or(margin)},
      .tile_size = tile_size,
      .spacing = holder["spacing"].any_number_or(0)};
  const double width = (is_element ? (*member)["width"] : holder["imagewidth"]).any_number_or(0);
  const double fitting =
      (width - margin + image.spacing) / std::max(tile_size.x + image.spacing, 1.0);
  image.columns =
      static_cast<std::uint32_t>(std::max(holder["columns"].any_number_or(fitting), 1.0));
  return std::make_shared<const tiles::Image>(std::move(image));
}

void read_shapes(const Value& source, Vec2 size, std::optional<Vec2> diamond, tiles::Tile& tile) {
  if (!source["objectgroup"]) return;
  for (const Value* object : source["objectgroup"]->parts("objects", "object")) {
    if (!tile.unreadable) tile.unreadable = ObjectSource{*object}.unknown_shape();
    tiles::Outline& shape = tile.shapes.emplace_back(outline_of({*object}, diamond));
    if (!diamond) continue;
    // The shapes lie on a diamond at the foot of the image.
    const Vec2 top{diamond->x / 2, size.y - diamond->y};
    for (Vec2& point : shape.points) point = top + to_screen(point, *diamond);
  }
}

TileStyle style_of(const Value& source) {
  TileStyle style;
  if (const Value::Member alignment = source["objectalignment"]) {
    const std::size_t place =
        alignment.choice({"topleft", "top", "topright", "left", "center", "right", "bottomleft",
                          "bottom", "bottomright", "unspecified"});
    const std::size_t row = place / 3;
    if (place < 9)
      style.alignment = Vec2{static_cast<double>(place % 3), static_cast<double>(row)} / 2;
  }
  style.fits_grid =
      source["tilerendersize"] && source["tilerendersize"].choice({"tile", "grid"}) == 1;
  style.keeps_aspect =
      source["fillmode"] && source["fillmode"].choice({"stretch", "preserve-aspect-fit"}) == 1;
  return style;
}

// Before Tiled 1.2, JSON tiles and their properties were tables by id.
std::uint32_t id_of(const Value& tile) {
  const Value key{Value::Kind::scalar, tile.line, tile.file, "id", tile.key};
  const bool by_key = !tile.key.empty() && tile.key != "tile";
  return static_cast<std::uint32_t>(
      (by_key ? Value::Member(key) : tile["id"]).whole(0, tiles::gid_mask));
}

}  // namespace

Vec2 TileStyle::drawn_size(Vec2 image, Vec2 box) const {
  return keeps_aspect ? image * std::min(box.x / image.x, box.y / image.y) : box;
}

Vec2 size_of(const Value& holder, std::string_view width, std::string_view height) {
  return {static_cast<double>(holder[width].whole(1, 1'000'000)),
          static_cast<double>(holder[height].whole(1, 1'000'000))};
}

TiledTileset read_tileset(const Value& source, TiledTypes& types) {
  tiles::Tileset set{.name = source["name"].text_or("")};
  set.tile_size = {source["tilewidth"].number_or(0), source["tileheight"].number_or(0)};
  if (const Value::Member offset = source["tileoffset"])
    set.offset = {(*offset)["x"].number_or(0), (*offset)["y"].number_or(0)};
  set.image = image_of(source, set.tile_size);
  std::optional<Vec2> diamond;
  if (const Value::Member grid = source["grid"];
      grid && same_word(trim((*grid)["orientation"].text_or("")), "isometric")) {
    diamond = size_of(*grid, "width", "height");
  }
  SizeBudget budget;
  for (const Value* entry : source.parts("tiles", "tile")) {
    tiles::Tile& tile = set.tiles[id_of(*entry)];
    tile = {.type = ObjectSource{*entry}.type(),
            .properties = types.properties_of(*entry),
            .size = own_size(*entry)};
    tile.image = image_of(*entry, tile.size.value_or(set.tile_size));
    read_shapes(*entry, tile.size.value_or(set.tile_size), diamond, tile);
    budget.spend(tile, *entry);
  }
  for (const Value& tile : source["tileproperties"].items()) {
    for (const Value& property : tile.children)
      set.tiles[id_of(tile)].properties.all.push_back({property.key, {property.text}});
  }
  return {std::move(set), style_of(source)};
}

void fit_to_grid(tiles::Tileset& set, const TileStyle& style, Vec2 cell) {
  const auto scaled = [&](Vec2 point, Vec2 image) {
    const Vec2 drawn = style.drawn_size(image, cell);
    return Vec2{point.x * drawn.x / image.x, point.y * drawn.y / image.y};
  };
  if (set.tile_size.x < 1 || set.tile_size.y < 1) set.tile_size = cell;
  for (auto& [id, tile] : set.tiles) {
    const Vec2 image = std::exchange(tile.size, std::nullopt).value_or(set.tile_size);
    const Vec2 margin = (cell - style.drawn_size(image, cell)) / 2;
    for (tiles::Outline& shape : tile.shapes) {
      for (Vec2& point : shape.points) point = margin + scaled(point, image);
    }
  }
  set.offset = scaled(set.offset, set.tile_size);
  set.tile_size = cell;
}

}  // namespace wend::formats
