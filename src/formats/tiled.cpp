#include "formats/tiled.hpp"

#include <algorithm>

#include "base/file_limits.hpp"
#include "base/text.hpp"
#include "formats/cell_data.hpp"
#include "formats/tiled_objects.hpp"
#include "geom/polygon.hpp"
#include "geom/trig.hpp"
#include <wend/formats/tile_maps.hpp>

namespace wend::formats {
namespace {

namespace fs = std::filesystem;
using tiles::Area;
using tiles::Lattice;

// Either format may name a file of the other, under any extension.
Document parse_either(const fs::path& path, std::string_view text) {
  if (trim(text).empty()) throw Refusal("the file is empty", {path.generic_string(), 1});
  return trim(text).starts_with('<') ? parse_xml(path, text) : parse_json(path, text);
}

void expect_kind(const Value& root, std::string_view kind) {
  const std::string found = root.kind != Value::Kind::table ? "a list or a value"
                            : root.key.empty()              ? root["type"].text_or(kind)
                                                            : root.key;
  if (found != kind) root.refuse(cat("not a Tiled ", kind, ": it holds ", in_quotes(found)));
  const std::string version = root["version"].text_or("1");
  const std::vector<std::string_view> parts = split(version, ".");
  const auto part = [&](std::size_t i) {
    return i < parts.size() ? parse_number(parts[i]).value_or(0) : 0;
  };
  if (std::pair(part(0), part(1)) > std::pair(1.0, 12.0)) {
    root.refuse(cat("format version ", version, " is newer than 1.12, the latest that wend reads"));
  }
}

Vec2 size_of(const Value& holder, std::string_view width, std::string_view height) {
  return {static_cast<double>(holder[width].whole(1, 1'000'000)),
          static_cast<double>(holder[height].whole(1, 1'000'000))};
}

tiles::Tile read_tile(const Value& tile, Vec2 tile_size, std::optional<Vec2> diamond) {
  tiles::Tile read{.type = ObjectSource{tile}.type(), .properties = properties_of(tile)};
  const Value::Member image = tile["image"];
  if (tile["width"] && tile["height"]) {
    read.size = {tile["width"].number(), tile["height"].number()};
  } else if (tile["imagewidth"]) {
    read.size = {tile["imagewidth"].number(), tile["imageheight"].number()};
  } else if (image && image->kind == Value::Kind::table && (*image)["width"]) {
    read.size = {(*image)["width"].number(), (*image)["height"].number()};
  }
  if (!tile["objectgroup"]) return read;
  for (const Value* object : parts_of(*tile["objectgroup"], "objects", "object")) {
    tiles::Outline& shape = read.shapes.emplace_back(outline_of({*object}, diamond));
    if (!diamond) continue;
    // The shapes lie on a diamond at the foot of the image.
    const Vec2 top{diamond->x / 2, read.size.value_or(tile_size).y - diamond->y};
    for (Vec2& point : shape.points) point = top + to_screen(point, *diamond);
  }
  return read;
}

TiledTileset read_tileset(const Value& source) {
  TiledTileset read{{.name = source["name"].text_or("")}};
  read.set.tile_size = {source["tilewidth"].number_or(0), source["tileheight"].number_or(0)};
  if (const Value::Member offset = source["tileoffset"]) {
    read.set.offset = {(*offset)["x"].number_or(0), (*offset)["y"].number_or(0)};
  }
  if (const Value::Member alignment = source["objectalignment"]) {
    const std::size_t place =
        alignment.choice({"topleft", "top", "topright", "left", "center", "right", "bottomleft",
                          "bottom", "bottomright", "unspecified"});
    const std::size_t row = place / 3;
    if (place < 9)
      read.alignment = Vec2{static_cast<double>(place % 3), static_cast<double>(row)} / 2;
  }
  std::optional<Vec2> diamond;
  if (const Value::Member grid = source["grid"];
      grid && (*grid)["orientation"].text_or("") == "isometric") {
    diamond = size_of(*grid, "width", "height");
  }
  // Before Tiled 1.2, JSON tiles and their properties were tables by id.
  const auto id_of = [](const Value& tile) {
    const Value key{Value::Kind::scalar, tile.line, tile.file, "id", tile.key};
    const bool by_key = !tile.key.empty() && tile.key != "tile";
    return static_cast<std::uint32_t>(
        (by_key ? Value::Member(key) : tile["id"]).whole(0, tiles::gid_mask));
  };
  for (const Value* tile : parts_of(source, "tiles", "tile")) {
    read.set.tiles[id_of(*tile)] = read_tile(*tile, read.set.tile_size, diamond);
  }
  for (const Value& tile : source["tileproperties"].items()) {
    for (const Value& property : tile.children) {
      read.set.tiles[id_of(tile)].properties.all.push_back({property.key, {property.text}});
    }
  }
  return read;
}

Area span_of(const std::vector<Vec2>& corners, const Location& where) {
  if (corners.empty()) return {};
  const auto [low, high] = bounds_of(corners);
  const Area area{{static_cast<int>(low.x), static_cast<int>(low.y)},
                  static_cast<int>(high.x - low.x),
                  static_cast<int>(high.y - low.y)};
  checked_cells(area.width, area.height, where);
  return area;
}

}  // namespace

class TiledReader::MapReader {
 public:
  MapReader(TiledReader& shared, const fs::path& path)
      : shared_(shared),
        path_(path),
        document_(parse_either(path, read_text(path))),
        classes_(shared.classes_above(fs::absolute(path).lexically_normal().parent_path())) {}

  tiles::Map read() && {
    const Value& root = document_.root;
    expect_kind(root, "map");
    map_.name = path_.stem().string();
    map_.file = *document_.file;
    read_lattice(root);
    map_.properties = properties_of(root);
    inherit(map_.properties, root["class"].text_or(""));
    std::vector<const Value*> tilesets = parts_of(root, "tilesets", "tileset");
    const auto first_gid = [](const Value* set) {
      return static_cast<std::uint32_t>((*set)["firstgid"].whole(1, tiles::gid_mask));
    };
    std::stable_sort(tilesets.begin(), tilesets.end(),
                     [&](const Value* a, const Value* b) { return first_gid(a) < first_gid(b); });
    for (const Value* set : tilesets) add_tileset(*set, path_, first_gid(set));
    read_layers(root, {});
    if (root["infinite"].flag_or(false)) {
      map_.area = span_of(extremes_, root.where());
    } else {
      map_.area = {{}, root["width"].whole(), root["height"].whole()};
      checked_cells(map_.area.width, map_.area.height, root.where());
    }
    return std::move(map_);
  }

 private:
  void inherit(tiles::Properties& properties, const std::string& type) const {
    if (const auto found = classes_.find(type); found != classes_.end())
      properties.inherit(found->second);
  }

  void read_lattice(const Value& root) {
    const std::size_t orientation = root["orientation"].choice(
        {"orthogonal", "oblique", "isometric", "staggered", "hexagonal"});
    Lattice& lattice = map_.lattice;
    lattice.cell = size_of(root, "tilewidth", "tileheight");
    if (orientation == 2) {
      map_.diamond = lattice.cell;
      lattice.cell.x = lattice.cell.y;
    }
    if (orientation < 3) return;
    lattice.kind = orientation == 3 ? Lattice::Kind::staggered : Lattice::Kind::hex;
    lattice.shifts_columns = root["staggeraxis"] && root["staggeraxis"].choice({"x", "y"}) == 0;
    lattice.shifts_even = root["staggerindex"] && root["staggerindex"].choice({"even", "odd"}) == 0;
    if (orientation == 4 && root["hexsidelength"]) {
      lattice.side = static_cast<double>(root["hexsidelength"].whole(0, 1'000'000));
    }
  }

  void add_tileset(const Value& entry, const fs::path& named_in, std::uint32_t first_gid) {
    const fs::path file = entry["source"] ? beside(named_in, entry["source"].text()) : fs::path();
    TiledTileset read =
        file.empty() ? read_tileset(entry) : shared_.tileset_file(file, *entry["source"]);
    read.set.first_gid = first_gid;
    for (auto& [id, tile] : read.set.tiles) inherit(tile.properties, tile.type);
    map_.tilesets.push_back(std::move(read.set));
    alignments_.push_back(read.alignment);
    tileset_files_.push_back(file);
  }

  void read_layers(const Value& parent, const tiles::Layer& group) {
    const bool xml = !document_.root.key.empty();
    for (const Value& source : xml ? parent.children : parent["layers"]->children) {
      if (xml && source.kind != Value::Kind::table) continue;
      const std::string kind = xml ? source.key : source["type"].text();
      if (kind == "properties" || kind == "tileset" || kind == "editorsettings") continue;
      tiles::Layer layer{.name = source["name"].text_or(""),
                         .visible = group.visible && source["visible"].flag_or(true),
                         .properties = properties_of(source),
                         .source = source.where()};
      inherit(layer.properties, source["class"].text_or(""));
      layer.properties.inherit(group.properties);
      layer.offset = group.offset + map_.from_screen({source["offsetx"].number_or(0),
                                                      source["offsety"].number_or(0)});
      if (kind == "group") {
        read_layers(source, layer);
      } else if (kind == "layer" || kind == "tilelayer") {
        read_cells(source, xml ? *source["data"] : source, layer);
        map_.layers.push_back(std::move(layer));
      } else if (kind == "objectgroup") {
        map_.layers.push_back(std::move(layer));
        for (const Value* object : parts_of(source, "objects", "object")) read_object(*object);
      } else if (kind != "imagelayer") {
        source.refuse(cat("unknown kind of layer ", in_quotes(kind)));
      }
    }
  }

  /// `data` is whatever names the encoding: an XML `<data>`, or the JSON layer itself.
  void read_cells(const Value& source, const Value& data, tiles::Layer& layer) {
    const auto decode = [&](const Value& holder, const Area& area) {
      const std::size_t count = checked_cells(area.width, area.height, holder.where());
      charge(count, holder);
      return decode_cells(holder["data"] ? *holder["data"] : holder, data["encoding"].text_or(""),
                          data["compression"].text_or(""), count);
    };
    const std::vector<const Value*> chunks = parts_of(data, "chunks", "chunk");
    const bool infinite = document_.root["infinite"].flag_or(false);
    if (!infinite && chunks.empty()) {
      layer.area = {{}, source["width"].whole(), source["height"].whole()};
      layer.gids = decode(data, layer.area);
      return;
    }
    if (chunks.empty() && (data["data"] || !trim(data.text).empty() || !data.packed.empty())) {
      source.refuse("the map is infinite, but this layer is not in chunks");
    }
    std::vector<std::pair<tiles::Square, std::uint32_t>> cells;
    std::vector<Vec2> corners;
    for (const Value* chunk : chunks) {
      const Area area{{(*chunk)["x"].whole(), (*chunk)["y"].whole()},
                      (*chunk)["width"].whole(),
                      (*chunk)["height"].whole()};
      int i = 0;
      for (const std::uint32_t gid : decode(*chunk, area)) {
        const tiles::Square at = area.origin + tiles::Square{i % area.width, i / area.width};
        ++i;
        if (gid == 0) continue;
        cells.emplace_back(at, gid);
        corners.insert(corners.end(), {{at.x + 0.0, at.y + 0.0}, {at.x + 1.0, at.y + 1.0}});
        const auto [low, high] = bounds_of(corners);
        corners = {low, high};
      }
    }
    layer.area = span_of(corners, source.where());
    charge(layer.area.width * layer.area.height, source);
    layer.gids.resize(layer.area.width * layer.area.height);
    for (const auto& [at, gid] : cells) {
      layer.gids[(at.y - layer.area.origin.y) * layer.area.width + at.x - layer.area.origin.x] =
          gid;
    }
    extremes_.insert(extremes_.end(), corners.begin(), corners.end());
  }

  void charge(std::size_t cells, const Value& source) {
    cells_ += static_cast<std::int64_t>(cells);
    if (cells_ > limits::layer_cells) {
      source.refuse(cat("the layers hold more than the limit of ", limits::layer_cells, " cells"));
    }
  }

  // A template numbers its tiles by a tileset of its own, which the map need not list.
  std::uint32_t gid_from_template(const Value& root, const fs::path& file) {
    const auto gid = (*root["object"])["gid"].numbers().front();
    const Value& entry = *root["tileset"];
    const fs::path source = beside(file, entry["source"].text());
    const auto index = static_cast<std::size_t>(
        std::find(tileset_files_.begin(), tileset_files_.end(), source) - tileset_files_.begin());
    if (index == tileset_files_.size()) {
      constexpr std::uint32_t room = 1 << 20;
      const std::uint32_t first =
          (map_.tilesets.empty() ? 1 : map_.tilesets.back().first_gid) + room;
      if (first + room > tiles::gid_mask) entry.refuse("there are too many tilesets");
      add_tileset(entry, file, first);
    }
    const auto first =
        static_cast<std::uint32_t>(entry["firstgid"].whole(1, gid & tiles::gid_mask));
    return gid - first + map_.tilesets[index].first_gid;
  }

  void read_object(const Value& instance) {
    ObjectSource source{instance};
    tiles::Object object{.id = instance["id"].text_or(""),
                         .layer = map_.layers.size() - 1,
                         .source = instance.where()};
    object.properties = properties_of(instance);
    if (instance["gid"])
      object.gid = static_cast<std::uint32_t>(instance["gid"].whole(0, 0xFFFF'FFFF));
    if (const Value::Member name = instance["template"]) {
      const fs::path file = beside(path_, name.text());
      const Value& root = shared_.side_file(file, *name, "template");
      source.base = &*root["object"];
      object.properties.inherit(properties_of(*source.base));
      if (!instance["gid"] && source["gid"]) object.gid = gid_from_template(root, file);
    }
    object.name = source["name"].text_or("");
    object.number = cat("object ", object.id.empty() ? cat(map_.objects.size() + 1) : object.id);
    object.type = source.type();
    if (const tiles::Tile* tile = map_.tile_of(object.gid)) {
      if (object.type.empty()) object.type = tile->type;
      object.properties.inherit(tile->properties);
    }
    inherit(object.properties, object.type);
    if (map_.tileset_of(object.gid) != nullptr) {
      place_tile_object(source, object);
    } else if (object.gid != 0) {
      instance.refuse(cat(object.number, " shows tile ", object.gid & tiles::gid_mask,
                          ", which is in no tileset"));
    } else {
      object.outline = outline_of(source, map_.diamond);
      for (Vec2& point : object.outline.points) point = point + map_.layers.back().offset;
    }
    map_.objects.push_back(std::move(object));
  }

  void place_tile_object(const ObjectSource& source, tiles::Object& object) const {
    const tiles::Tileset& set = *map_.tileset_of(object.gid);
    const tiles::Tile* tile = map_.tile_of(object.gid);
    Vec2 image = tile != nullptr && tile->size ? *tile->size : set.tile_size;
    if (image.x < 1 || image.y < 1) image = map_.lattice.cell;
    Vec2 size{source["width"].number_or(0), source["height"].number_or(0)};
    if (size == Vec2{}) size = image;
    const Vec2 anchor =
        alignments_[&set - map_.tilesets.data()].value_or(Vec2{map_.diamond ? 0.5 : 0, 1});
    const Vec2 at =
        Vec2{source["x"].number_or(0), source["y"].number_or(0)} + map_.layers.back().offset;
    const double rotation = source["rotation"].number_or(0);
    const auto place = [&](Vec2 pixel) {
      pixel = pixel + set.offset;
      const Vec2 scaled{pixel.x * size.x / image.x - anchor.x * size.x,
                        pixel.y * size.y / image.y - anchor.y * size.y};
      return at + map_.from_screen(rotated(scaled, rotation));
    };
    if (map_.diamond) {
      // The image stands upright. What it covers of the ground is the diamond at its foot.
      const Vec2 foot = place({image.x / 2, image.y});
      const double side = size.x * map_.diamond->y / map_.diamond->x;
      object.outline.points = {foot - Vec2{side, side}, foot - Vec2{0, side}, foot,
                               foot - Vec2{side, 0}};
    } else {
      object.outline.points = {place({}), place({image.x, 0}), place(image), place({0, image.y})};
    }
    if (tile != nullptr) object.shapes = tile->shapes;
    for (tiles::Outline& shape : object.shapes) {
      for (Vec2& point : shape.points) {
        Vec2 part{point.x / image.x, point.y / image.y};
        if ((object.gid & tiles::gid_swap_axes) != 0) std::swap(part.x, part.y);
        if ((object.gid & tiles::gid_mirror_x) != 0) part.x = 1 - part.x;
        if ((object.gid & tiles::gid_mirror_y) != 0) part.y = 1 - part.y;
        point = place({part.x * image.x, part.y * image.y});
      }
    }
  }

  TiledReader& shared_;
  fs::path path_;
  Document document_;
  const ClassDefaults& classes_;
  tiles::Map map_;
  // These two run beside `map_.tilesets`.
  std::vector<std::optional<Vec2>> alignments_;
  std::vector<fs::path> tileset_files_;
  std::vector<Vec2> extremes_;
  std::int64_t cells_ = 0;
};

tiles::Map TiledReader::read_map(const fs::path& path) { return MapReader(*this, path).read(); }

const Value& TiledReader::side_file(const fs::path& path, const Value& reference,
                                    std::string_view kind) {
  auto found = documents_.find(path);
  if (found == documents_.end()) {
    const Result<std::string> text = read_text_file(path);
    if (!text)
      reference.refuse(
          cat("cannot use the ", kind, " ", path.generic_string(), ": ", text.error().message));
    found = documents_.emplace(path, parse_either(path, *text)).first;
  }
  expect_kind(found->second.root, kind);
  return found->second.root;
}

const TiledTileset& TiledReader::tileset_file(const fs::path& path, const Value& reference) {
  if (!tilesets_.contains(path))
    tilesets_.emplace(path, read_tileset(side_file(path, reference, "tileset")));
  return tilesets_.at(path);
}

const ClassDefaults& TiledReader::classes_above(const fs::path& folder) {
  if (const auto known = classes_.find(folder); known != classes_.end()) return known->second;
  std::vector<fs::path> projects;
  std::error_code error;
  for (fs::directory_iterator entry(folder, error); !error && entry != fs::directory_iterator();
       entry.increment(error)) {
    if (entry->path().extension() == ".tiled-project") projects.push_back(entry->path());
  }
  ClassDefaults classes;
  if (!projects.empty()) {
    const fs::path& path = *std::min_element(projects.begin(), projects.end());
    const Document project = parse_json(path, read_text(path));
    for (const Value& type : project.root["propertyTypes"].items()) {
      for (const Value& member : type["members"].items()) {
        add_property(classes[type["name"].text()], member["name"].text(), member);
      }
    }
  } else if (folder.has_relative_path()) {
    classes = classes_above(folder.parent_path());
  }
  return classes_[folder] = std::move(classes);
}

Result<tiles::Map> read_tiled(const fs::path& path) {
  return attempt(path, [&] { return TiledReader().read_map(path); });
}

}  // namespace wend::formats
