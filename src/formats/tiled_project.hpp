#pragma once

#include <filesystem>
#include <map>
#include <string_view>

#include "formats/document.hpp"
#include "formats/tiled_properties.hpp"
#include "formats/tiled_tileset.hpp"

namespace wend::formats {

/// Refuses a file that holds no Tiled `kind` ("map", "tileset" or "template"), or is too new.
void expect_tiled(const Value& root, std::string_view kind);

/// What the maps of one project share, each read once. `reference` is the value that names a file.
class TiledProject {
 public:
  /// `file` is a `.tiled-project`, or empty for the maps that have none.
  explicit TiledProject(const std::filesystem::path& file) : types_(file) {}

  TiledTypes& types() { return types_; }
  const TiledTileset& tileset(const std::filesystem::path& path, const Value& reference);
  const Value& object_template(const std::filesystem::path& path, const Value& reference);

 private:
  TiledTypes types_;
  std::map<std::filesystem::path, TiledTileset> tilesets_;
  std::map<std::filesystem::path, Document> templates_;
};

class TiledProjects {
 public:
  /// The nearest one beside or above a map.
  TiledProject& of(const std::filesystem::path& map);

 private:
  const std::filesystem::path& file_above(const std::filesystem::path& folder);

  std::map<std::filesystem::path, std::filesystem::path> file_of_folder_;
  std::map<std::filesystem::path, TiledProject> projects_;
};

}  // namespace wend::formats
