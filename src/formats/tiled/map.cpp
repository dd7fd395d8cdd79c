#include "formats/tiled/map.hpp"

#include <algorithm>
#include <cmath>

#include "base/text.hpp"
#include "formats/tile_limits.hpp"
#include "formats/tile_maps.hpp"
#include "formats/tiled/automapping.hpp"
#include "formats/tiled/layers.hpp"
#include "formats/tiled/shapes.hpp"
#include "text/fold.hpp"

namespace wend::formats {
namespace {

namespace fs = std::filesystem;
using tiles::Lattice;

std::uint32_t first_gid_of(const Value& entry) {
  return static_cast<std::uint32_t>(entry["firstgid"].whole(1, tiles::gid_mask));
}

std::uint32_t gid_of(const Value& object) {
  return object["gid"] ? static_cast<std::uint32_t>(object["gid"].whole(0, 0xFFFF'FFFF)) : 0;
}

// Tiled lays interlocking cells out in whole pixels. A cell is a straight part and two slopes of
// equal length, so an odd pixel that is left over is dropped from every row or column.
double in_whole_halves(double size, double straight) {
  const double laid = straight + 2 * std::trunc((size - straight) / 2);
  return laid < 1 ? size : laid;
}

class MapReader {
 public:
  MapReader(const fs::path& path, const Value& root, TiledProject& project)
      : path_(path), root_(root), project_(project), types_(project.types()) {}

  tiles::Map read() && {
    map_.name = path_.stem().string();
    map_.file = *root_.file;
    read_lattice();
    infinite_ = root_["infinite"].flag_or(false);
    if (!infinite_) map_.area = {{}, root_["width"].whole(), root_["height"].whole()};
    checked_cells(map_.area.width, map_.area.height, root_.where());
    map_.properties = properties_with_class(root_);
    std::vector<const Value*> tilesets = root_.parts("tilesets", "tileset");
    std::stable_sort(tilesets.begin(), tilesets.end(), [](const Value* a, const Value* b) {
      return first_gid_of(*a) < first_gid_of(*b);
    });
    for (const Value* entry : tilesets) add_tileset(*entry, path_, first_gid_of(*entry));
    read_layers(root_, {});
    checked_cells(map_.area.width, map_.area.height, root_.where());
    finish_tilesets();
    return std::move(map_);
  }

 private:
  tiles::Properties properties_with_class(const Value& holder) {
    tiles::Properties properties = types_.properties_of(holder);
    properties.inherit(project_.defaults_of(holder["class"].text_or(""), holder));
    return properties;
  }

  void read_lattice() {
    enum class Orientation : std::uint8_t { orthogonal, oblique, isometric, staggered, hexagonal };
    const auto orientation = static_cast<Orientation>(root_["orientation"].choice(
        {"orthogonal", "oblique", "isometric", "staggered", "hexagonal"}));
    Lattice& lattice = map_.lattice;
    lattice.cell = tile_size_ = size_of(root_, "tilewidth", "tileheight");
    if (orientation == Orientation::isometric) {
      map_.diamond = lattice.cell;
      lattice.cell.x = lattice.cell.y;
    }
    if (orientation < Orientation::staggered) return;
    const bool hex = orientation == Orientation::hexagonal;
    lattice.kind = hex ? Lattice::Kind::hex : Lattice::Kind::staggered;
    lattice.shifts_columns = root_["staggeraxis"] && root_["staggeraxis"].choice({"x", "y"}) == 0;
    lattice.shifts_even =
        root_["staggerindex"] && root_["staggerindex"].choice({"even", "odd"}) == 0;
    if (hex && root_["hexsidelength"])
      lattice.side = static_cast<double>(root_["hexsidelength"].whole(0, 1'000'000));
    lattice.cell = {in_whole_halves(tile_size_.x, lattice.shifts_columns ? lattice.side : 0),
                    in_whole_halves(tile_size_.y, lattice.shifts_columns ? 0 : lattice.side)};
  }

  void add_tileset(const Value& entry, const fs::path& named_in, std::uint32_t first_gid) {
    TiledTileset read;
    const Value::Member source = entry["source"];
    if (source && source.text() == automapping_tileset) {
      read.set.name = "Automapping Rules";
    } else if (source) {
      const fs::path file = beside(named_in, source.text());
      read = project_.tileset(file, *source);
      first_gids_.emplace(file, first_gid);
    } else {
      read = read_tileset(entry, types_);
    }
    for (const auto& [id, tile] : read.set.tiles) budget_.spend(tile, entry);
    read.set.first_gid = first_gid;
    map_.tilesets.push_back(std::move(read.set));
    styles_.push_back(read.style);
  }

  // Objects take a tile at its own size and without its class's defaults, so these come last.
  void finish_tilesets() {
    for (std::size_t i = 0; i < styles_.size(); ++i) {
      tiles::Tileset& set = map_.tilesets[i];
      for (auto& [id, tile] : set.tiles) {
        const tiles::Properties& defaults = project_.defaults_of(tile.type, root_);
        budget_.spend(defaults, root_);
        tile.properties.inherit(defaults);
      }
      if (styles_[i].fits_grid) fit_to_grid(set, styles_[i], tile_size_);
    }
  }

  void read_layers(const Value& parent, const tiles::Layer& group) {
    const bool xml = !root_.key.empty();
    for (const Value& source : Value::Member(xml ? parent : *parent["layers"]).items()) {
      if (xml && source.kind != Value::Kind::table) continue;
      const std::string kind = xml ? source.key : lower(trim(source["type"].text()));
      if (kind == "properties" || kind == "tileset" || kind == "editorsettings") continue;
      tiles::Layer layer{.name = source["name"].text_or(""),
                         .visible = group.visible && source["visible"].flag_or(true),
                         .properties = properties_with_class(source),
                         .source = source.where()};
      layer.properties.inherit(group.properties);
      layer.labels = group.labels;
      layer.opacity = group.opacity * source["opacity"].any_number_or(1);
      for (const std::string& label : {group.name, source["class"].text_or("")}) {
        // Few are needed, and groups may nest deeply.
        if (!label.empty() && label.size() < 100 && layer.labels.size() < 8)
          layer.labels.push_back(label);
      }
      layer.offset = group.offset + map_.from_screen({source["offsetx"].number_or(0),
                                                      source["offsety"].number_or(0)});
      budget_.spend(layer, source);
      if (kind == "group") {
        read_layers(source, layer);
      } else if (kind == (xml ? "layer" : "tilelayer")) {
        read_cells(source, infinite_, budget_, layer);
        if (infinite_) map_.area = spanning(map_.area, layer.area);
        map_.layers.push_back(std::move(layer));
      } else if (kind == "objectgroup") {
        map_.layers.push_back(std::move(layer));
        for (const Value* object : source.parts("objects", "object")) read_object(*object);
      } else if (kind == "imagelayer") {
        map_.image_layers.push_back(std::move(layer));
      } else {
        source.refuse(cat("unknown kind of layer ", in_quotes(kind)));
      }
    }
  }

  // A template numbers its tiles by a tileset of its own, which the map need not list.
  std::uint32_t gid_in_map(std::uint32_t gid, const Value& entry, const fs::path& template_file) {
    const fs::path file = beside(template_file, entry["source"].text());
    if (!first_gids_.contains(file)) {
      constexpr std::uint32_t room = 1 << 20;
      const std::uint32_t first =
          (map_.tilesets.empty() ? 1 : map_.tilesets.back().first_gid) + room;
      if (first + room > tiles::gid_mask) entry.refuse("there are too many tilesets");
      add_tileset(entry, template_file, first);
    }
    const auto first =
        static_cast<std::uint32_t>(entry["firstgid"].whole(1, gid & tiles::gid_mask));
    return gid - first + first_gids_.at(file);
  }

  struct Template {
    const Value* object;
    tiles::Properties properties;
    /// As the map numbers it, or 0.
    std::uint32_t gid;
  };

  const Template& template_at(const Value::Member& reference) {
    if (const auto known = templates_.find(reference.text()); known != templates_.end())
      return known->second;
    const fs::path file = beside(path_, reference.text());
    const Value& root = project_.object_template(file, *reference);
    const Value& object = *root["object"];
    const std::uint32_t gid = gid_of(object);
    Template read{&object, types_.properties_of(object),
                  gid == 0 ? 0 : gid_in_map(gid, *root["tileset"], file)};
    return templates_.emplace(reference.text(), std::move(read)).first->second;
  }

  void read_object(const Value& instance) {
    ObjectSource source{instance};
    tiles::Object object{.id = std::string(trim(instance["id"].text_or(""))),
                         .properties = types_.properties_of(instance),
                         .gid = gid_of(instance),
                         .layer = map_.layers.size() - 1,
                         .source = instance.where()};
    if (instance["template"]) {
      const Template& base = template_at(instance["template"]);
      source.base = base.object;
      object.properties.inherit(base.properties);
      if (!instance["gid"]) object.gid = base.gid;
    }
    object.name = source["name"].text_or("");
    object.number = cat("object ", object.id.empty() ? cat(map_.objects.size() + 1) : object.id);
    object.type = source.type();
    if (const tiles::Tile* tile = map_.tile_of(object.gid)) {
      if (object.type.empty()) object.type = tile->type;
      object.properties.inherit(tile->properties);
    }
    object.properties.inherit(project_.defaults_of(object.type, instance));
    if (const tiles::Tileset* set = map_.tileset_of(object.gid)) {
      place_tile_object(source, map_, styles_[set - map_.tilesets.data()], object);
    } else if (object.gid != 0) {
      instance.refuse(cat(object.number, " shows tile ", object.gid & tiles::gid_mask,
                          ", which is in no tileset"));
    } else {
      object.outline = outline_of(source, map_.diamond);
      object.unreadable = source.unknown_shape();
      for (Vec2& point : object.outline.points) point = point + map_.layers.back().offset;
    }
    budget_.spend(object, instance);
    map_.objects.push_back(std::move(object));
  }

  const fs::path& path_;
  const Value& root_;
  TiledProject& project_;
  TiledTypes& types_;
  SizeBudget budget_;
  tiles::Map map_;
  bool infinite_ = false;
  /// As the map states it, on screen.
  Vec2 tile_size_;
  /// Runs beside `map_.tilesets`.
  std::vector<TileStyle> styles_;
  /// Of each tileset that has a file of its own.
  std::map<fs::path, std::uint32_t> first_gids_;
  /// By the reference as it is written.
  std::map<std::string, Template> templates_;
};

}  // namespace

tiles::Map read_tiled_map(const fs::path& path, TiledProjects& projects) {
  const Document document = read_xml_or_json(path);
  expect_tiled(document.root, "map");
  return MapReader(path, document.root, projects.of(path)).read();
}

Result<tiles::Map> read_tiled(const fs::path& path) {
  TiledProjects projects;
  return attempt(path, [&] { return read_tiled_map(path, projects); });
}

}  // namespace wend::formats
