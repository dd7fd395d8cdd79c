#include "formats/tiled_project.hpp"

#include "base/text.hpp"

namespace wend::formats {
namespace {

namespace fs = std::filesystem;

Document read_named(const fs::path& path, const Value& reference, std::string_view kind) {
  Document document = parse_xml_or_json(path, read_named_text(path, reference, kind));
  expect_tiled(document.root, kind);
  return document;
}

}  // namespace

void expect_tiled(const Value& root, std::string_view kind) {
  const std::string found = root.kind != Value::Kind::table ? "a list or a value"
                            : root.key.empty()              ? root["type"].text_or(kind)
                                                            : root.key;
  if (!same_word(trim(found), kind))
    root.refuse(cat("not a Tiled ", kind, ": it holds ", in_quotes(found)));
  const std::string version = root["version"].text_or("1");
  const std::vector<std::string_view> parts = split(version, ".");
  const auto part = [&](std::size_t i) {
    return i < parts.size() ? parse_number(parts[i]).value_or(0) : 0;
  };
  if (std::pair(part(0), part(1)) > std::pair(1.0, 12.0)) {
    root.refuse(cat("format version ", version, " is newer than 1.12, the latest that wend reads"));
  }
}

const TiledTileset& TiledProject::tileset(const fs::path& path, const Value& reference) {
  if (!tilesets_.contains(path)) {
    const Document document = read_named(path, reference, "tileset");
    if (const Value::Member other = document.root["source"])
      other->refuse("a tileset's own file may not name another as its source");
    tilesets_.emplace(path, read_tileset(document.root, types_));
  }
  return tilesets_.at(path);
}

const Value& TiledProject::object_template(const fs::path& path, const Value& reference) {
  if (!templates_.contains(path)) {
    Document document = read_named(path, reference, "template");
    if (const Value::Member other = (*document.root["object"])["template"])
      other->refuse("a template may not be made from another template");
    templates_.emplace(path, std::move(document));
  }
  return templates_.at(path).root;
}

TiledProject& TiledProjects::of(const fs::path& map) {
  const fs::path& file = file_above(folder_of(map));
  return projects_.try_emplace(file, file).first->second;
}

const fs::path& TiledProjects::file_above(const fs::path& folder) {
  if (const auto known = file_of_folder_.find(folder); known != file_of_folder_.end())
    return known->second;
  if (const Result<std::vector<fs::path>> entries = entries_of(folder)) {
    for (const fs::path& entry : *entries) {
      if (same_word(entry.extension().string(), ".tiled-project"))
        return file_of_folder_[folder] = entry;
    }
  }
  const fs::path above = folder.has_relative_path() ? file_above(folder.parent_path()) : fs::path();
  return file_of_folder_[folder] = above;
}

}  // namespace wend::formats
