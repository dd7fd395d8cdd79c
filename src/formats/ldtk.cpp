#include <algorithm>
#include <cmath>
#include <map>

#include "base/file_limits.hpp"
#include "base/text.hpp"
#include "formats/cell_data.hpp"
#include "formats/document.hpp"
#include <wend/formats/tile_maps.hpp>

namespace wend::formats {
namespace {

namespace fs = std::filesystem;

// Each layer gets a tileset of its own, with this many ids.
constexpr std::uint32_t ids_in_a_layer = 1 << 20;

Vec2 pair_of(const Value::Member& member) {
  const std::vector<std::string> texts = member.texts();
  const std::optional<double> x = texts.size() == 2 ? parse_number(texts[0]) : std::nullopt;
  const std::optional<double> y = texts.size() == 2 ? parse_number(texts[1]) : std::nullopt;
  if (!x || !y || std::max(std::abs(*x), std::abs(*y)) > limits::coordinate) {
    member->refuse(cat(in_quotes(member->key), " must be two numbers"));
  }
  return {*x, *y};
}

void add_field(tiles::Properties& properties, tiles::Property& field, const Value& value) {
  if (value.kind == Value::Kind::scalar) {
    field.values.push_back(value.text);
  } else if (value.kind == Value::Kind::list) {
    for (const std::uint32_t number : value.packed) field.values.push_back(cat(number));
    for (const Value& item : value.children) add_field(properties, field, item);
  } else if (value.kind == Value::Kind::table && value["entityIid"]) {
    field.values.push_back(value["entityIid"].text());
  } else if (value.kind == Value::Kind::table && value["cx"]) {
    properties.all.push_back({field.name + ".x", {value["cx"].text()}});
    properties.all.push_back({field.name + ".y", {value["cy"].text()}});
  }
}

tiles::Properties fields_of(const Value& holder) {
  tiles::Properties properties;
  for (const Value& instance : holder["fieldInstances"].items()) {
    tiles::Property field{instance["__identifier"].text()};
    if (instance["__value"]) add_field(properties, field, *instance["__value"]);
    properties.all.push_back(std::move(field));
  }
  return properties;
}

class LdtkReader {
 public:
  explicit LdtkReader(const fs::path& path)
      : path_(path), project_(parse_json(path, read_text(path))) {}

  std::vector<tiles::Map> read() {
    const Value& root = project_.root;
    const std::string& version = root["jsonVersion"].text();
    if (parse_number(version.substr(0, version.find('.'))).value_or(0) > 1) {
      root["jsonVersion"]->refuse(
          cat("LDtk ", version, " is newer than 1.x, the latest that wend reads"));
    }
    // The finest IntGrid layer sets the size of a cell, so that no wall is too small to be seen.
    for (const Value& layer : (*root["defs"])["layers"].items()) {
      if (layer["__type"].text() != "IntGrid") continue;
      const auto size = static_cast<double>(layer["gridSize"].whole(1, 1'000'000));
      grid_ = grid_ == 0 ? size : std::min(grid_, size);
    }
    if (grid_ == 0) grid_ = static_cast<double>(root["defaultGridSize"].whole(1, 1'000'000));
    read_world(root);
    for (const Value& world : root["worlds"].items()) read_world(world);
    if (maps_.empty()) root.refuse("the project has no levels");
    return std::move(maps_);
  }

 private:
  void read_world(const Value& world) {
    const bool placed = world["worldLayout"] &&
                        world["worldLayout"].choice(
                            {"Free", "GridVania", "LinearHorizontal", "LinearVertical"}) < 2;
    for (const Value& level : world["levels"].items()) {
      tiles::Map map{.name = level["identifier"].text(),
                     .file = *project_.file,
                     .dialect = tiles::Map::Dialect::ldtk,
                     .lattice = {.cell = {grid_, grid_}}};
      map.area = {{},
                  static_cast<int>(std::ceil(level["pxWid"].whole() / grid_)),
                  static_cast<int>(std::ceil(level["pxHei"].whole() / grid_))};
      charge(checked_cells(map.area.width, map.area.height, level.where()), level);
      if (placed) {
        map.placement = {map.file,
                         world["identifier"].text_or(""),
                         level["worldDepth"] ? level["worldDepth"].whole() : 0,
                         {level["worldX"].number(), level["worldY"].number()}};
      }
      if (level["layerInstances"]) {
        read_contents(level, map);
      } else {
        const fs::path file = beside(path_, level["externalRelPath"].text());
        const Result<std::string> text = read_text_file(file);
        if (!text) {
          level["externalRelPath"]->refuse(
              cat("cannot use the level ", file.generic_string(), ": ", text.error().message));
        }
        read_contents(parse_json(file, *text).root, map);
      }
      maps_.push_back(std::move(map));
    }
  }

  void charge(std::size_t cells, const Value& source) {
    cells_ += static_cast<std::int64_t>(cells);
    if (cells_ > limits::layer_cells) {
      source.refuse(cat("the levels hold more than the limit of ", limits::layer_cells, " cells"));
    }
  }

  void read_contents(const Value& level, tiles::Map& map) {
    map.properties = fields_of(level);
    const std::span<const Value> layers = Value::Member(*level["layerInstances"]).items();
    if (layers.size() > tiles::gid_mask / ids_in_a_layer)
      level.refuse("the level has too many layers");
    for (auto source = layers.rbegin(); source != layers.rend(); ++source) read_layer(*source, map);
  }

  void read_layer(const Value& source, tiles::Map& map) {
    const std::size_t kind = source["__type"].choice({"Entities", "IntGrid", "Tiles", "AutoLayer"});
    const auto size = static_cast<double>(source["__gridSize"].whole(1, 1'000'000));
    tiles::Layer& layer =
        map.layers.emplace_back(tiles::Layer{.name = source["__identifier"].text(),
                                             .visible = source["visible"].flag_or(true),
                                             .offset = {source["__pxTotalOffsetX"].number_or(0),
                                                        source["__pxTotalOffsetY"].number_or(0)},
                                             .source = source.where()});
    if (kind == 0) {
      for (const Value& entity : source["entityInstances"].items()) read_entity(entity, map);
      return;
    }
    if (size != grid_) layer.cell = {size, size};
    layer.area = {{}, source["__cWid"].whole(), source["__cHei"].whole()};
    const std::size_t count = checked_cells(layer.area.width, layer.area.height, source.where());
    charge(count, source);
    const auto first_gid = static_cast<std::uint32_t>(1 + map.tilesets.size() * ids_in_a_layer);
    tiles::Tileset& set =
        map.tilesets.emplace_back(tiles::Tileset{layer.name, first_gid, {size, size}});
    if (kind == 1) {
      layer.gids = decode_cells(*source["intGridCsv"], "", "", count);
      for (std::uint32_t& gid : layer.gids) {
        if (gid >= ids_in_a_layer) source.refuse(cat("the IntGrid value ", gid, " is too large"));
        if (gid != 0) gid += first_gid;
      }
      for (const Value& value :
           definition("layers", source["layerDefUid"])["intGridValues"].items()) {
        set.tiles[value["value"].numbers().at(0)].type = value["identifier"].text_or("");
      }
    } else {
      layer.gids.resize(count);
      read_tiles(source, kind == 2 ? "gridTiles" : "autoLayerTiles", layer, set);
    }
  }

  // A tile's enum tags become properties that are true.
  void read_tiles(const Value& source, std::string_view list, tiles::Layer& layer,
                  tiles::Tileset& set) const {
    for (const Value& tile : source[list].items()) {
      const Vec2 at = pair_of(tile["px"]) / set.tile_size.x;
      const tiles::Square square{static_cast<int>(std::round(at.x)),
                                 static_cast<int>(std::round(at.y))};
      if (!layer.area.contains(square)) continue;
      layer.gids[square.y * layer.area.width + square.x] =
          set.first_gid + static_cast<std::uint32_t>(tile["t"].whole(0, ids_in_a_layer - 1));
    }
    if (!source["__tilesetDefUid"]) return;
    const Value& tileset = definition("tilesets", source["__tilesetDefUid"]);
    set.name = tileset["identifier"].text();
    for (const Value& tag : tileset["enumTags"].items()) {
      for (const std::uint32_t id : tag["tileIds"].numbers()) {
        set.tiles[id].properties.all.push_back({tag["enumValueId"].text(), {"true"}});
      }
    }
  }

  [[nodiscard]] const Value& definition(std::string_view list, const Value::Member& uid) const {
    for (const Value& candidate : (*project_.root["defs"])[list].items()) {
      if (candidate["uid"].text() == uid.text()) return candidate;
    }
    uid->refuse(cat("none of the project's ", list, " has the uid ", uid.text()));
  }

  void read_entity(const Value& entity, tiles::Map& map) {
    tiles::Object object{.id = entity["iid"].text_or(""),
                         .type = entity["__identifier"].text(),
                         .properties = fields_of(entity),
                         .layer = map.layers.size() - 1,
                         .source = entity.where()};
    object.name = object.properties.text("name");
    object.number = cat(object.type, " ", ++entities_[object.type]);
    object.properties.inherit({{{"tags", entity["__tags"].texts()}}});
    const Vec2 size{entity["width"].number(), entity["height"].number()};
    const Vec2 pivot = pair_of(entity["__pivot"]);
    const Vec2 low =
        pair_of(entity["px"]) + map.layers.back().offset - Vec2{pivot.x * size.x, pivot.y * size.y};
    object.outline.points = {low, low + Vec2{size.x, 0}, low + size, low + Vec2{0, size.y}};
    map.objects.push_back(std::move(object));
  }

  fs::path path_;
  Document project_;
  double grid_ = 0;
  std::int64_t cells_ = 0;
  std::map<std::string, int> entities_;
  std::vector<tiles::Map> maps_;
};

}  // namespace

Result<std::vector<tiles::Map>> read_ldtk(const fs::path& path) {
  return attempt(path, [&] { return LdtkReader(path).read(); });
}

}  // namespace wend::formats
