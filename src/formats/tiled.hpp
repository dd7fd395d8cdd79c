#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "formats/document.hpp"
#include <wend/rules/tiles/map.hpp>

namespace wend::formats {

/// The default properties of each class, from a Tiled project.
using ClassDefaults = std::map<std::string, tiles::Properties>;

struct TiledTileset {
  tiles::Tileset set;
  /// Where a tile object hangs from, as a fraction of its size. Unset, the map's kind decides.
  std::optional<Vec2> alignment;
};

/// Reads Tiled's maps, and keeps the tilesets, templates and projects that they share.
class TiledReader {
 public:
  tiles::Map read_map(const std::filesystem::path& path);

 private:
  class MapReader;

  /// `reference` is the value that names the file.
  const Value& side_file(const std::filesystem::path& path, const Value& reference,
                         std::string_view kind);
  const TiledTileset& tileset_file(const std::filesystem::path& path, const Value& reference);
  const ClassDefaults& classes_above(const std::filesystem::path& folder);

  std::map<std::filesystem::path, Document> documents_;
  std::map<std::filesystem::path, TiledTileset> tilesets_;
  std::map<std::filesystem::path, ClassDefaults> classes_;
};

/// A map of a `.world` file, at a position in pixels on screen.
struct WorldEntry {
  std::filesystem::path file;
  Vec2 at;
  Location source;
};

[[nodiscard]] std::vector<WorldEntry> read_tiled_world(const std::filesystem::path& path);

}  // namespace wend::formats
