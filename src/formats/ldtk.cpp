#include "formats/ldtk.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "base/file_limits.hpp"
#include "base/text.hpp"
#include "formats/document/document.hpp"
#include "formats/tile_limits.hpp"
#include "formats/tile_maps.hpp"
#include "text/parse.hpp"

namespace wend::formats {
namespace {

namespace fs = std::filesystem;

// Each layer gets a tileset of its own, with this many ids.
constexpr std::uint32_t ids_in_a_layer = 1 << 20;

Vec2 pair_of(const Value::Member& member) {
  const Value& list = *member;
  if (list.packed.size() == 2 && std::max(list.packed[0], list.packed[1]) <= limits::coordinate)
    return {static_cast<double>(list.packed[0]), static_cast<double>(list.packed[1])};
  if (list.kind != Value::Kind::list || list.children.size() != 2)
    list.refuse(cat(in_quotes(list.key), " must be two numbers"));
  const auto number = [&](const Value& item) {
    return Value::Member(list, list.key, &item).number();
  };
  return {number(list.children[0]), number(list.children[1])};
}

// Most of a project is its tiles, so each is kept as just three numbers: x and y in pixels, and id.
// The id has the bits that mirror a gid.
bool pack_tile(Value& list, const Value& tile) {
  if (list.key != "gridTiles" && list.key != "autoLayerTiles") return false;
  const Vec2 at = pair_of(tile["px"]);
  const auto flips = static_cast<std::int64_t>(tile["f"].any_number_or(0));
  const std::int64_t mirrors =
      (flips & 1) * tiles::gid_mirror_x | (flips >> 1 & 1) * tiles::gid_mirror_y;
  for (const auto number : {static_cast<std::int64_t>(at.x), static_cast<std::int64_t>(at.y),
                            tile["t"].whole(0, ids_in_a_layer - 1) | mirrors}) {
    list.packed.push_back(static_cast<std::uint32_t>(number));
  }
  return true;
}

/// Where the cells of the layer that holds a thing lie among those of its map.
struct LayerGrid {
  double scale = 1;
  Vec2 shift;
};

void add_field(tiles::Properties& properties, tiles::Property& field, const Value& value,
               const LayerGrid& grid) {
  if (value.kind == Value::Kind::scalar) {
    field.values.push_back(value.text);
  } else if (value.kind == Value::Kind::list) {
    for (const std::uint32_t number : value.packed) field.values.push_back(cat(number));
    for (const Value& item : value.children) add_field(properties, field, item, grid);
  } else if (value.kind == Value::Kind::table && value["entityIid"]) {
    field.values.push_back(value["entityIid"].text());
  } else if (value.kind == Value::Kind::table && value["cx"]) {
    const Vec2 cell =
        Vec2{value["cx"].number() + 0.5, value["cy"].number() + 0.5} * grid.scale + grid.shift;
    for (const auto& [axis, number] : {std::pair(".x", cell.x), {".y", cell.y}}) {
      const std::string name = field.name + axis;
      // The points of a path make two lists.
      auto found = std::find_if(properties.all.rbegin(), properties.all.rend(),
                                [&](const tiles::Property& p) { return p.name == name; });
      (found == properties.all.rend() ? properties.all.emplace_back(tiles::Property{name}) : *found)
          .values.push_back(cat(std::floor(number)));
    }
  }
}

tiles::Properties fields_of(const Value& holder, const LayerGrid& grid) {
  tiles::Properties properties;
  for (const Value& instance : holder["fieldInstances"].items()) {
    tiles::Property field{instance["__identifier"].text()};
    if (instance["__value"]) add_field(properties, field, *instance["__value"], grid);
    properties.all.push_back(std::move(field));
    check_count(properties, holder);
  }
  return properties;
}

/// What a layer's or a tileset's definition says of each IntGrid value or tile.
struct Definition {
  std::string name;
  std::map<std::uint32_t, tiles::Tile> tiles;
  std::shared_ptr<const tiles::Image> image = {};
};

// A tile's enum tags become properties that are true.
Definition read_definition(const Value& source) {
  Definition definition{source["identifier"].text_or("")};
  for (const Value& value : source["intGridValues"].items()) {
    const auto id = static_cast<std::uint32_t>(value["value"].whole(0, ids_in_a_layer - 1));
    definition.tiles[id].type = value["identifier"].text_or("");
  }
  SizeBudget budget;
  for (const Value& tag : source["enumTags"].items()) {
    const tiles::Tile tagged{.properties = {{{tag["enumValueId"].text(), {"true"}}}}};
    for (const std::uint32_t id : tag["tileIds"].numbers()) {
      budget.spend(tagged, tag);
      definition.tiles[id].properties.all.push_back(tagged.properties.all[0]);
    }
  }
  const double size = source["tileGridSize"].any_number_or(0);
  const double padding = source["padding"].any_number_or(0);
  definition.image = std::make_shared<const tiles::Image>(tiles::Image{
      .reference = source["relPath"].any_text(),
      .named_in = *source.file,
      .margin = {padding, padding},
      .tile_size = {size, size},
      .spacing = source["spacing"].any_number_or(0),
      .columns = static_cast<std::uint32_t>(std::max(source["__cWid"].any_number_or(1), 1.0))});
  return definition;
}

tiles::Scenery scenery_of(const Value& layer, const Definition& tileset, Vec2 offset,
                          std::span<const std::uint32_t> packed) {
  tiles::Scenery scenery{tileset.image, offset, layer["__opacity"].any_number_or(1)};
  scenery.pieces.reserve(packed.size() / 3);
  for (std::size_t i = 0; i + 2 < packed.size(); i += 3) {
    scenery.pieces.push_back({static_cast<std::int32_t>(packed[i]),
                              static_cast<std::int32_t>(packed[i + 1]), packed[i + 2]});
  }
  return scenery;
}

class LdtkReader {
 public:
  explicit LdtkReader(const fs::path& path)
      : path_(path), project_(parse_json(path, read_text(path), pack_tile)) {}

  std::vector<tiles::Map> read() {
    const Value& root = project_.root;
    const std::string& version = root["jsonVersion"].text();
    if (parse_number(version.substr(0, version.find('.'))).value_or(0) > 1) {
      root["jsonVersion"]->refuse(
          cat("LDtk ", version, " is newer than 1.x, the latest that wend reads"));
    }
    for (const char* list : {"layers", "tilesets"}) {
      for (const Value& source : (*root["defs"])[list].items())
        definitions_[{list, source["uid"].whole()}] = read_definition(source);
    }
    // The finest IntGrid layer sets the size of a cell, so that no wall is too small to be seen.
    for (const Value& layer : (*root["defs"])["layers"].items()) {
      if (kind_of(layer) != Kind::int_grid) continue;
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
  enum class Kind : std::uint8_t { entities, int_grid, tiles, auto_layer };

  static Kind kind_of(const Value& layer) {
    return static_cast<Kind>(layer["__type"].choice({"Entities", "IntGrid", "Tiles", "AutoLayer"}));
  }

  void read_world(const Value& world) {
    const bool placed = world["worldLayout"] &&
                        world["worldLayout"].choice(
                            {"Free", "GridVania", "LinearHorizontal", "LinearVertical"}) < 2;
    for (const Value& level : world["levels"].items()) {
      if (maps_.size() == limits::maps)
        level.refuse(cat("the project has more than the limit of ", limits::maps, " levels"));
      tiles::Map map{.name = std::string(trim(level["identifier"].text())),
                     .file = *project_.file,
                     .dialect = tiles::Map::Dialect::ldtk,
                     .lattice = {.cell = {grid_, grid_}}};
      map.area = {{},
                  static_cast<int>(std::ceil(level["pxWid"].whole() / grid_)),
                  static_cast<int>(std::ceil(level["pxHei"].whole() / grid_))};
      budget_.spend(map.area, level);
      if (placed) {
        map.placement = {map.file,
                         world["identifier"].text_or(""),
                         level["worldDepth"] ? level["worldDepth"].whole() : 0,
                         {level["worldX"].number(), level["worldY"].number()}};
      }
      if (level["layerInstances"]) {
        read_contents(level, map);
      } else {
        read_contents(read_external(level["externalRelPath"]).root, map);
      }
      maps_.push_back(std::move(map));
    }
  }

  Document read_external(const Value::Member& reference) {
    const fs::path file = beside(path_, reference.text());
    const std::string text =
        or_refuse(decode_text(read_named_file(file, *reference, "level"), file));
    if (std::error_code error; !externals_.insert(fs::canonical(file, error)).second && !error)
      reference->refuse(cat("another level is also kept in ", file.generic_string()));
    return parse_json(file, text, pack_tile);
  }

  void read_contents(const Value& level, tiles::Map& map) {
    map.properties = fields_of(level, {});
    budget_.spend(map.properties, level);
    const std::span<const Value> layers = Value::Member(*level["layerInstances"]).items();
    for (auto source = layers.rbegin(); source != layers.rend(); ++source) read_layer(*source, map);
  }

  void read_layer(const Value& source, tiles::Map& map) {
    const Kind kind = kind_of(source);
    const auto size = static_cast<double>(source["__gridSize"].whole(1, 1'000'000));
    tiles::Layer layer{.name = source["__identifier"].text(),
                       .visible = source["visible"].flag_or(true),
                       .offset = {source["__pxTotalOffsetX"].number_or(0),
                                  source["__pxTotalOffsetY"].number_or(0)},
                       .source = source.where()};
    if (kind == Kind::entities) {
      const LayerGrid grid{size / grid_, layer.offset / grid_};
      map.layers.push_back(std::move(layer));
      for (const Value& entity : source["entityInstances"].items()) read_entity(entity, grid, map);
      return;
    }
    if (size != grid_) layer.cell = {size, size};
    layer.area = {{}, source["__cWid"].whole(), source["__cHei"].whole()};
    if (kind == Kind::int_grid) read_values(source, layer, map);
    read_tiles(source, kind, layer, map);
  }

  void read_values(const Value& source, tiles::Layer layer, tiles::Map& map) {
    const std::size_t count = budget_.spend(layer.area, source);
    layer.gids = Value::Member(*source["intGridCsv"]).numbers();
    if (layer.gids.size() != count) {
      source["intGridCsv"]->refuse(cat("the layer has ", counted(layer.gids.size(), "cell"),
                                       ", but its size calls for ", count));
    }
    tiles::Tileset& set = add_tileset(source, layer.name, map);
    set.tiles = definition("layers", source["layerDefUid"]).tiles;
    for (const auto& [id, tile] : set.tiles) budget_.spend(tile, source);
    for (std::uint32_t& gid : layer.gids) {
      if (gid >= ids_in_a_layer) source.refuse(cat("the IntGrid value ", gid, " is too large"));
      if (gid != 0) gid += set.first_gid;
    }
    map.layers.push_back(std::move(layer));
  }

  // Tiles may be stacked in a cell, and then make several layers of one name. Those that an IntGrid
  // layer draws are only its picture, unless they have tags.
  void read_tiles(const Value& source, Kind kind, tiles::Layer layer, tiles::Map& map) {
    const Definition none{layer.name};
    const Value::Member uid = source["__tilesetDefUid"];
    const Definition& tileset = uid ? definition("tilesets", uid) : none;
    const Value::Member list = source[kind == Kind::tiles ? "gridTiles" : "autoLayerTiles"];
    if (list && uid && layer.visible)
      map.scenery.push_back(scenery_of(source, tileset, layer.offset, list->packed));
    if (kind == Kind::int_grid) {
      if (tileset.tiles.empty()) return;
      layer.name += " tiles";
    }
    tiles::Tileset& set = add_tileset(source, tileset.name, map);
    const std::size_t bottom = map.layers.size();
    const auto add_layer = [&] {
      if (map.layers.size() == bottom + limits::nesting)
        source.refuse(cat("more than the limit of ", limits::nesting, " tiles lie in one cell"));
      budget_.spend(layer, source);
      map.layers.emplace_back(layer).gids.resize(budget_.spend(layer.area, source));
    };
    add_layer();
    if (!list) return;
    const std::vector<std::uint32_t>& packed = list->packed;
    if (list->kind != Value::Kind::list || !list->children.empty() || packed.size() % 3 != 0)
      list->refuse(cat(in_quotes(list->key), " must be a list of tiles"));
    const auto cell = [&](std::uint32_t pixel) {
      return static_cast<int>(std::round(static_cast<std::int32_t>(pixel) / set.tile_size.x));
    };
    for (std::size_t i = 0; i < packed.size(); i += 3) {
      const tiles::Square at{cell(packed[i]), cell(packed[i + 1])};
      const auto tagged = tileset.tiles.find(packed[i + 2] & tiles::gid_mask);
      if (!layer.area.contains(at) || (kind == Kind::int_grid && tagged == tileset.tiles.end()))
        continue;
      if (tagged != tileset.tiles.end() && set.tiles.insert(*tagged).second)
        budget_.spend(tagged->second, source);
      const std::size_t index = at.y * layer.area.width + at.x;
      std::size_t top = bottom;
      while (top < map.layers.size() && map.layers[top].gids[index] != 0) ++top;
      if (top == map.layers.size()) add_layer();
      map.layers[top].gids[index] = set.first_gid + packed[i + 2] % ids_in_a_layer;
    }
  }

  static tiles::Tileset& add_tileset(const Value& layer, const std::string& name, tiles::Map& map) {
    if (map.tilesets.size() == tiles::gid_mask / ids_in_a_layer)
      layer.refuse(cat("the level has more than the limit of ", map.tilesets.size(), " layers"));
    const double size = layer["__gridSize"].number();
    const auto first_gid = static_cast<std::uint32_t>(1 + map.tilesets.size() * ids_in_a_layer);
    return map.tilesets.emplace_back(tiles::Tileset{name, first_gid, {size, size}});
  }

  [[nodiscard]] const Definition& definition(std::string_view list,
                                             const Value::Member& uid) const {
    const auto found = definitions_.find({list, uid.whole()});
    if (found == definitions_.end())
      uid->refuse(cat("none of the project's ", list, " has the uid ", uid.text()));
    return found->second;
  }

  void read_entity(const Value& entity, const LayerGrid& grid, tiles::Map& map) {
    tiles::Object object{.id = std::string(trim(entity["iid"].text_or(""))),
                         .type = std::string(trim(entity["__identifier"].text())),
                         .properties = fields_of(entity, grid),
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
    budget_.spend(object, entity);
    map.objects.push_back(std::move(object));
  }

  fs::path path_;
  Document project_;
  /// By the list in `defs` and the uid.
  std::map<std::pair<std::string_view, std::int32_t>, Definition> definitions_;
  double grid_ = 0;
  SizeBudget budget_;
  std::set<fs::path> externals_;
  std::map<std::string, int> entities_;
  std::vector<tiles::Map> maps_;
};

}  // namespace

fs::path ldtk_backup_folder(const fs::path& project) {
  const Document document = parse_json(project, read_text(project), pack_tile);
  return beside(project,
                document.root["backupRelPath"].text_or(project.stem().string() + "/backups"));
}

Result<std::vector<tiles::Map>> read_ldtk(const fs::path& path) {
  return attempt(path, [&] { return LdtkReader(path).read(); });
}

}  // namespace wend::formats
