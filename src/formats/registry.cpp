#include "formats/registry.hpp"

#include <algorithm>

#include "base/ranges.hpp"
#include "base/text.hpp"
#include "formats/document/document.hpp"
#include "formats/loader.hpp"
#include "formats/mesh/meshes.hpp"
#include "formats/native/scene.hpp"
#include "formats/native/sectors.hpp"
#include "formats/native/story.hpp"
#include "formats/native/tiles.hpp"
#include "formats/native/version.hpp"
#include "formats/native/volume.hpp"
#include "formats/native/walls.hpp"
#include "formats/relic/relics.hpp"
#include "formats/tile_maps.hpp"
#include "formats/tiled/load.hpp"
#include "formats/tiled/map.hpp"
#include "formats/universal_vtt.hpp"
#include "formats/wad/archive.hpp"
#include "text/fold.hpp"

namespace wend::formats {
namespace {

namespace fs = std::filesystem;

bool mentions(std::string_view text, std::string_view word) {
  return text.find(word) != std::string_view::npos;
}

bool looks_like_world(std::string_view /*ending*/, std::string_view text) {
  return trim(text).starts_with('{') || mentions(text, "\"maps\"") ||
         mentions(text, "\"patterns\"");
}

bool looks_like_ldtk(std::string_view /*ending*/, std::string_view text) {
  return mentions(text, "\"jsonVersion\"") &&
         (mentions(text, "\"LDtk Project JSON\"") ||
          (mentions(text, "\"defs\"") && mentions(text, "\"layerInstances\"")));
}

bool looks_like_vtt(std::string_view /*ending*/, std::string_view text) {
  return mentions(text, "\"line_of_sight\"") && mentions(text, "\"map_size\"");
}

bool looks_like_tiled(std::string_view ending, std::string_view text) {
  if (ending == ".xml") return mentions(text, "<map") && mentions(text, "tilewidth=");
  return mentions(text, "\"compressionlevel\"") ||
         (mentions(text, "\"layers\"") &&
          (mentions(text, "\"infinite\"") || mentions(text, "\"tilelayer\"") ||
           mentions(text, "\"nextobjectid\"")));
}

bool looks_like_moving_ai(std::string_view /*ending*/, std::string_view text) {
  const std::string start = lower(trim(text).substr(0, 7));
  return start.starts_with("type") || start == "height " || start.starts_with("width ");
}

bool looks_like_relics(std::string_view /*ending*/, std::string_view text) {
  return may_hold_relics(text);
}

// A compiler's object file has the same ending.
bool looks_like_obj(std::string_view /*ending*/, std::string_view text) {
  if (text.ends_with('\0')) return false;
  for (std::size_t at = 0; at < text.size();) {
    const std::size_t end = std::min(text.find_first_of("\r\n", at), text.size());
    const std::string_view line = trim(text.substr(at, end - at));
    if (line.starts_with("v ") || line.starts_with("v\t")) return true;
    at = end + 1;
  }
  return false;
}

void load_ldtk(Loader& loader, const LevelFile& file) {
  const tiles::Rules& rules = loader.rules_for(file.path);
  for (tiles::Map& map : or_refuse(read_ldtk(file.path))) loader.add({std::move(map), rules, true});
}

void load_vtt(Loader& loader, const LevelFile& file) {
  const tiles::Rules& rules = loader.rules_for(file.path);
  NamedRoles roles = loader.roles_in(file.path.stem().string(), rules);
  loader.add(read_vtt_level(file.path, roles), rules);
}

void load_moving_ai(Loader& loader, const LevelFile& file) {
  // No rule applies to these maps, but a faulty wend.toml is still reported.
  loader.rules_for(file.path);
  loader.add({or_refuse(read_moving_ai(file.path)), {.moves = grid::Moves::eight}});
}

void load_relics(Loader& loader, const LevelFile& file) {
  const tiles::Rules& rules = loader.rules_for(file.path);
  RelicFile read = read_relics(file.path);
  for (Error& error : read.errors) loader.fail(std::move(error));
  for (relic::Relic& relic : read.relics) loader.add(std::move(relic), rules);
}

void load_wad(Loader& loader, const LevelFile& file) {
  const tiles::Rules& rules = loader.rules_for(file.path);
  bool any = false;
  const auto wanted = [&](const std::string& name) {
    any = true;
    return loader.is_wanted(name);
  };
  for (Result<doom::Map>& map : or_refuse(read_wad_maps(file.path, wanted)))
    loader.guarded(file.path,
                   [&] { loader.add(SectorLevel{or_refuse(std::move(map)), {}}, rules); });
  // In a folder it is taken for a WAD of pictures or sounds.
  if (!any && !file.in_folder)
    throw Refusal("there are no maps in this WAD", {file.path.generic_string()});
}

// In a folder, a mesh that a scene names is part of that scene, and one that marks no place is
// taken for a prop unless there is nothing else.
void load_mesh(Loader& loader, const LevelFile& file) {
  const tiles::Rules& rules = loader.rules_for(file.path);
  const auto is_this = [&](const fs::path& part) {
    std::error_code error;
    return fs::equivalent(part, file.path, error);
  };
  const std::vector<fs::path>& parts = loader.scene_parts();
  if (file.in_folder && std::any_of(parts.begin(), parts.end(), is_this)) return;
  NamedRoles roles = loader.roles_in(file.path.stem().string(), rules);
  std::optional<scene::Map> map = read_mesh_level(file.path, roles, file.in_folder);
  if (!map) return loader.keep_as_last_resort(file);
  loader.add(std::move(*map), rules);
}

// It is read all the same, since it may be a level with a table misspelt.
void pass_over_logic(Loader& loader, const LevelFile& file) {
  static_cast<void>(read_logic_file(file.path));
  if (file.in_folder || loader.has_several_paths()) return loader.pass_over_logic(file.path);
  throw Refusal("this is a logic file, and no level; check its maps, and name it after --logic",
                {file.path.generic_string()});
}

void load_native(Loader& loader, const LevelFile& file) {
  const Document document = read_native_file(file.path);
  const Value& root = document.root;
  const auto is_here = [&](const NativeKind& kind) { return static_cast<bool>(root[kind.table]); };
  if (ranges::none_of(all_native_kinds(), is_here) && has_story_tables(root))
    return pass_over_logic(loader, file);
  if (!root["version"]) root.refuse("a level begins with version = 1");
  tiles::Rules rules = loader.rules_for(file.path);
  for (Waiver& waiver : read_waivers(root)) {
    if (file.in_folder) loader.expect_use_of(std::move(waiver));
  }
  std::string name = file.path.filename().string();
  name.resize(name.size() - native_suffix.size());
  load_native_level(loader, file, root, name, std::move(rules));
}

std::vector<tiles::Map> ldtk_maps(const fs::path& path, TiledProjects& /*projects*/) {
  return or_refuse(read_ldtk(path));
}

std::vector<tiles::Map> tiled_maps(const fs::path& path, TiledProjects& projects) {
  std::vector<tiles::Map> maps;
  maps.push_back(read_tiled_map(path, projects));
  return maps;
}

// Of the rows that share an ending, the first that a file looks like takes it.
constexpr Format format_table[] = {
    {.name = "ldtk",
     .endings = ".ldtk",
     .shared_endings = ".json",
     .looks_like = looks_like_ldtk,
     .editor = Format::Editor::ldtk,
     .load = load_ldtk,
     .read_for_init = ldtk_maps},
    {.name = "universal_vtt",
     .endings = ".dd2vtt .uvtt .df2vtt",
     .shared_endings = ".json",
     .looks_like = looks_like_vtt,
     .load = load_vtt},
    {.name = "tiled",
     .endings = ".tmx .tmj",
     .shared_endings = ".json .xml",
     .looks_like = looks_like_tiled,
     .editor = Format::Editor::tiled,
     .load = load_tiled_map,
     .read_for_init = tiled_maps},
    {.name = "tiled_world",
     .shared_endings = ".world",
     .looks_like = looks_like_world,
     .order = Format::Order::container,
     .load = load_tiled_world},
    {.name = "moving_ai",
     .shared_endings = ".map",
     .looks_like = looks_like_moving_ai,
     .load = load_moving_ai},
    {.name = "amd", .shared_endings = ".amd", .looks_like = looks_like_relics, .load = load_relics},
    {.name = "wad", .endings = ".wad .pk3", .load = load_wad},
    {.name = "mesh",
     .endings = ".gltf .glb",
     .shared_endings = ".obj",
     .looks_like = looks_like_obj,
     .order = Format::Order::part,
     .load = load_mesh},
    {.name = "native", .endings = native_suffix, .load = load_native},
};

void load_volume(Loader& loader, const NativeFile& native) {
  loader.add(read_volume_level(native.root, native.name), native.rules);
}

void load_scene(Loader& loader, const NativeFile& native) {
  NamedRoles roles = loader.roles_in(native.name, native.rules);
  loader.add(read_scene_level(native.root, native.name, loader.scene_parts(), &roles),
             native.rules);
}

void load_walls(Loader& loader, const NativeFile& native) {
  loader.add(read_wall_level(native.root, native.name), native.rules);
}

void load_sectors(Loader& loader, const NativeFile& native) {
  loader.add(read_sector_level(native.root, native.name), native.rules);
}

void load_tiles(Loader& loader, const NativeFile& native) {
  tiles::RuledMap map = read_text_level(native.root, native.name, native.rules);
  map.whole_game = loader.scope().is_with_its_folder(native.file);
  loader.add(std::move(map));
}

// A file with two of the tables is refused by the first one's reader, as having an unknown key.
constexpr NativeKind native_table[] = {
    {"volume", load_volume},   {"scene", load_scene}, {"walls", load_walls},
    {"sectors", load_sectors}, {"tiles", load_tiles},
};

}  // namespace

std::span<const Format> all_formats() { return format_table; }

std::span<const NativeKind> all_native_kinds() { return native_table; }

void add_own_story(Loader& loader, const Value& root, const std::string& name, bool has_tiles,
                   tiles::Rules& rules) {
  if (auto story = read_story(root, {name, has_tiles}))
    loader.add_story(rules.stories.emplace_back(std::move(story)), rules);
}

void load_native_level(Loader& loader, const LevelFile& file, const Value& root,
                       const std::string& name, tiles::Rules rules) {
  add_own_story(loader, root, name, static_cast<bool>(root["tiles"]), rules);
  std::vector<std::string> tables;
  for (const NativeKind& kind : all_native_kinds()) {
    if (root[kind.table]) return kind.load(loader, {file, root, name, rules});
    tables.push_back(cat("[", kind.table, "]"));
  }
  root.refuse(cat("a level has one of the tables ", join(tables, ", ")));
}

std::vector<std::string_view> endings_of(const Format& format) {
  std::vector<std::string_view> endings = split(format.endings, " ");
  for (const std::string_view ending : split(format.shared_endings, " ")) endings.push_back(ending);
  return endings;
}

}  // namespace wend::formats
