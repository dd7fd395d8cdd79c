#include <algorithm>
#include <map>
#include <set>

#include "base/spelling.hpp"
#include "base/text.hpp"
#include "formats/document.hpp"
#include "formats/rules_file.hpp"
#include "formats/scene_level.hpp"
#include "formats/sector_level.hpp"
#include "formats/text_level.hpp"
#include "formats/tiled.hpp"
#include "formats/volume_level.hpp"
#include "formats/wad.hpp"
#include "formats/wall_level.hpp"
#include <wend/formats/meshes.hpp>
#include <wend/formats/open.hpp>
#include <wend/formats/relics.hpp>
#include <wend/formats/tile_maps.hpp>
#include <wend/formats/wall_maps.hpp>
#include <wend/rules/tiles/levels.hpp>

namespace wend::formats {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view own_suffix = ".wend.toml";

// Worlds come first, so that their maps are read with their places, and meshes last, so that those
// which scenes name are known.
enum class Format : std::uint8_t {
  tiled_world,
  tiled,
  ldtk,
  moving_ai,
  universal_vtt,
  relic,
  wad,
  own,
  mesh
};

std::optional<Format> format_of(const fs::path& path) {
  const std::string name = lower(path.filename().string());
  if (name.ends_with(own_suffix)) return Format::own;
  if (name.ends_with(".world")) return Format::tiled_world;
  if (name.ends_with(".tmx") || name.ends_with(".tmj") || name.ends_with(".json"))
    return Format::tiled;
  if (name.ends_with(".ldtk")) return Format::ldtk;
  if (name.ends_with(".map")) return Format::moving_ai;
  if (name.ends_with(".amd")) return Format::relic;
  if (name.ends_with(".wad")) return Format::wad;
  if (name.ends_with(".obj") || name.ends_with(".gltf") || name.ends_with(".glb"))
    return Format::mesh;
  if (name.ends_with(".dd2vtt") || name.ends_with(".uvtt") || name.ends_with(".df2vtt"))
    return Format::universal_vtt;
  return {};
}

// Much else ends in .json, .map and .world, so in a folder those are taken only if they look the
// part. A map that is damaged still looks it, and is then refused aloud.
bool looks_like_a_level(const fs::path& path) {
  const std::string extension = lower(path.extension().string());
  if (extension == ".amd") return may_hold_relics(path);
  if (extension != ".json" && extension != ".map" && extension != ".world" && extension != ".obj")
    return format_of(path).has_value();
  const Result<std::string> text = read_text_file(path);
  if (!text) return true;
  const auto says = [&](std::string_view word) { return text->find(word) != std::string::npos; };
  if (extension == ".obj") return !says({"\0", 1}) && (text->starts_with("v ") || says("\nv "));
  if (extension == ".map") return lower(trim(*text).substr(0, 4)) == "type";
  if (extension == ".world") return says("\"maps\"") || says("\"patterns\"");
  return says("\"layers\"") &&
         (says("\"infinite\"") || says("\"tilelayer\"") || says("\"nextobjectid\""));
}

struct Source {
  fs::path path;
  Format format;
  bool in_folder;
};

class Opener {
 public:
  explicit Opener(const OpenOptions& options) : options_(options) {}

  Opened open(std::span<const fs::path> paths) && {
    if (!options_.rules.empty() && !rules_in(options_.rules))
      return {{}, {rules_in(options_.rules).error()}};
    for (const fs::path& path : paths) guarded([&] { list(path); });
    std::stable_partition(sources_.begin(), sources_.end(), [](const Source& source) {
      return source.format == Format::tiled_world;
    });
    std::stable_partition(sources_.begin(), sources_.end(),
                          [](const Source& source) { return source.format != Format::mesh; });
    for (const Source& source : sources_) guarded([&] { read(source); });
    if (opened_.levels.empty() && maps_.empty() && passed_over_.empty()) {
      for (const fs::path& path : props_)
        guarded([&] { add(or_refuse(read_mesh(path)), rules_for(path)); });
    }

    std::vector<std::string> names = std::move(passed_over_);
    for (const tiles::RuledMap& ruled : maps_) names.push_back(ruled.map.name);
    for (Result<std::unique_ptr<Level>>& level :
         tiles::make_levels(std::move(maps_), options_.level)) {
      if (level) {
        opened_.levels.push_back(std::move(*level));
      } else {
        fail(level.error());
      }
    }
    if (opened_.levels.empty() && opened_.errors.empty() && names.empty() && !paths.empty())
      fail({"no file here holds a level", {paths.front().generic_string()}});
    if (opened_.levels.empty() && opened_.errors.empty() && !paths.empty()) {
      const std::string hint = did_you_mean(options_.level.map, names);
      if (names.size() > 12) {
        names.resize(12);
        names.emplace_back("...");
      }
      fail({cat("no map is named ", in_quotes(options_.level.map), hint, "; there are ",
                join(names, ", ")),
            {paths.front().generic_string()}});
    }
    return std::move(opened_);
  }

 private:
  template <class Work>
  void guarded(Work&& work) {
    try {
      work();
    } catch (const Refusal& refusal) {
      fail({refusal.what(), refusal.where});
    }
  }

  // A faulty rules file or tileset is met once for each map that uses it, and told once.
  void fail(Error error) {
    if (told_.insert(to_string(error)).second) opened_.errors.push_back(std::move(error));
  }

  void list(const fs::path& path) {
    std::error_code error;
    if (fs::is_directory(path, error)) {
      const std::size_t before = sources_.size();
      list_folder(path);
      if (sources_.size() == before)
        throw Refusal("no level files in this folder", {path.generic_string()});
    } else if (const std::optional<Format> format = format_of(path)) {
      sources_.push_back({path, *format, false});
    } else {
      throw Refusal(!fs::exists(path, error)
                        ? "no such file"
                        : "not a kind of file that wend reads: .tmx, .tmj, "
                          ".json, .world, .ldtk, .map, .dd2vtt, .uvtt, .df2vtt, .amd, .wad, .obj, "
                          ".gltf, .glb or NAME.wend.toml",
                    {path.generic_string()});
    }
  }

  void list_folder(const fs::path& folder) {
    std::vector<fs::path> entries;
    std::error_code error;
    for (fs::directory_iterator entry(folder, error); !error && entry != fs::directory_iterator();
         entry.increment(error)) {
      entries.push_back(entry->path());
    }
    if (error) fail({cat("cannot read the folder: ", error.message()), {folder.generic_string()}});
    std::sort(entries.begin(), entries.end());
    for (const fs::path& path : entries) {
      const std::string name = path.filename().string();
      if (name.starts_with('.') || name == "node_modules") continue;
      if (!fs::is_directory(path, error)) {
        if (looks_like_a_level(path))
          sources_.push_back({path.lexically_normal(), *format_of(path), true});
      } else if (!fs::is_symlink(path, error)) {
        list_folder(path);
      }
    }
  }

  const Result<tiles::Rules>& rules_in(const fs::path& file) {
    if (!rules_.contains(file)) rules_.emplace(file, read_rules(file));
    return rules_.at(file);
  }

  tiles::Rules rules_for(const fs::path& level) {
    if (!options_.rules.empty()) return or_refuse(rules_in(options_.rules));
    std::error_code error;
    for (fs::path folder = fs::absolute(level).lexically_normal(); folder.has_relative_path();) {
      folder = folder.parent_path();
      const fs::path file = folder / "wend.toml";
      if (!fs::exists(file, error)) continue;
      return or_refuse(
          rules_in(level.is_absolute() ? file : file.lexically_proximate(fs::current_path())));
    }
    return {};
  }

  bool is_new(const fs::path& path) {
    std::error_code error;
    const fs::path real = fs::weakly_canonical(path, error);
    return seen_.insert(error ? path : real).second;
  }

  void read(const Source& source) {
    const fs::path& path = source.path;
    if (!is_new(path)) return;
    if (source.format == Format::tiled_world) return read_world(path);
    tiles::Rules rules = rules_for(path);
    if (source.format == Format::tiled) {
      maps_.push_back({tiled_.read_map(path), std::move(rules), source.in_folder});
    } else if (source.format == Format::ldtk) {
      for (tiles::Map& map : or_refuse(read_ldtk(path)))
        maps_.push_back({std::move(map), rules, true});
    } else if (source.format == Format::moving_ai) {
      maps_.push_back({or_refuse(read_moving_ai(path)), {.moves = grid::Moves::eight}});
    } else if (source.format == Format::relic) {
      RelicFile file = read_relics(path);
      for (Error& error : file.errors) fail(std::move(error));
      for (relic::Relic& relic : file.relics) add(std::move(relic), rules);
    } else if (source.format == Format::wad) {
      read_doom_maps(source, rules);
    } else if (source.format == Format::mesh) {
      add_mesh(source, rules);
    } else if (source.format == Format::universal_vtt) {
      add(or_refuse(read_universal_vtt(path)), rules);
    } else {
      const Document document = parse_toml(path, read_text(path));
      if (!document.root["version"]) document.root.refuse("a level begins with version = 1");
      check_version(document.root);
      const std::string name = path.filename().string();
      const std::string stem = name.substr(0, name.size() - own_suffix.size());
      if (document.root["volume"]) return add(read_volume_level(document.root, stem), rules);
      if (document.root["scene"]) return add(read_scene_level(document.root, stem, parts_), rules);
      if (document.root["walls"]) return add(read_wall_level(document.root, stem), rules);
      if (document.root["sectors"]) return add(read_sector_level(document.root, stem), rules);
      maps_.push_back(read_text_level(document.root, stem, std::move(rules)));
      maps_.back().whole_game = source.in_folder;
    }
  }

  /// For a level that stands alone.
  bool is_wanted(const std::string& name) {
    if (options_.level.map.empty() || same_word(options_.level.map, name)) return true;
    passed_over_.push_back(name);
    return false;
  }

  void add(relic::Relic relic, const tiles::Rules& rules) {
    if (!is_wanted(relic.key)) return;
    relic.waivers.insert(relic.waivers.end(), rules.waivers.begin(), rules.waivers.end());
    guarded([&] {
      opened_.levels.push_back(or_refuse(relic::make_level(std::move(relic), options_.level)));
    });
  }

  void add(walls::Map map, const tiles::Rules& rules) {
    if (!is_wanted(map.name)) return;
    map.waivers.insert(map.waivers.end(), rules.waivers.begin(), rules.waivers.end());
    opened_.levels.push_back(or_refuse(walls::make_level(std::move(map), options_.level)));
  }

  void add(SectorLevel level, const tiles::Rules& rules) {
    if (!is_wanted(level.map.name)) return;
    std::vector<Waiver>& waivers = level.annotations.waivers;
    waivers.insert(waivers.end(), rules.waivers.begin(), rules.waivers.end());
    opened_.levels.push_back(or_refuse(doom::make_level(
        std::move(level.map), options_.level, options_.doom, std::move(level.annotations))));
  }

  void read_doom_maps(const Source& source, const tiles::Rules& rules) {
    bool any = false;
    const auto wanted = [&](const std::string& name) {
      any = true;
      return is_wanted(name);
    };
    for (Result<doom::Map>& map : or_refuse(read_wad_maps(source.path, wanted)))
      guarded([&] { add(SectorLevel{or_refuse(std::move(map)), {}}, rules); });
    // In a folder it is taken for a WAD of pictures or sounds.
    if (!any && !source.in_folder)
      throw Refusal("there are no maps in this WAD", {source.path.generic_string()});
  }

  void add(scene::Map map, const tiles::Rules& rules) {
    if (!is_wanted(map.name)) return;
    map.waivers.insert(map.waivers.end(), rules.waivers.begin(), rules.waivers.end());
    opened_.levels.push_back(or_refuse(scene::make_level(std::move(map), options_.level)));
  }

  // In a folder, a mesh that a scene names is part of that scene, and one that marks no place is
  // taken for a prop unless there is nothing else.
  void add_mesh(const Source& source, const tiles::Rules& rules) {
    const auto is_this = [&](const fs::path& part) {
      std::error_code error;
      return fs::equivalent(part, source.path, error);
    };
    if (source.in_folder && std::any_of(parts_.begin(), parts_.end(), is_this)) return;
    scene::Map map = or_refuse(read_mesh(source.path));
    if (source.in_folder && map.objects.empty()) return props_.push_back(source.path);
    add(std::move(map), rules);
  }

  void read_world(const fs::path& path) {
    const std::size_t first = maps_.size();
    std::vector<Finding> missing;
    for (const WorldEntry& entry : read_tiled_world(path)) {
      if (std::error_code error; !fs::exists(entry.file, error)) {
        const std::string name = entry.file.filename().string();
        missing.push_back(make_finding(
            "missing-map", {name, name, entry.source},
            cat("the world lists ", entry.file.generic_string(), ", which does not exist")));
        continue;
      }
      if (!is_new(entry.file)) continue;
      guarded([&] {
        tiles::Map map = tiled_.read_map(entry.file);
        // On screen, an isometric map's cell (0, 0) is at the top, as far in as the map is deep.
        const Vec2 corner{map.diamond ? map.area.height * map.diamond->x / 2 : 0, 0};
        map.placement = {.file = path.generic_string(), .at = map.from_screen(entry.at + corner)};
        maps_.push_back({std::move(map), rules_for(entry.file), true});
      });
    }
    if (missing.empty()) return;
    if (maps_.size() == first) throw Refusal(missing.front().message, missing.front().about.source);
    for (Finding& finding : missing) finding.about.map = maps_[first].map.name;
    maps_[first].findings = std::move(missing);
  }

  const OpenOptions& options_;
  std::vector<Source> sources_;
  std::set<fs::path> seen_;
  std::map<fs::path, Result<tiles::Rules>> rules_;
  TiledReader tiled_;
  std::vector<tiles::RuledMap> maps_;
  /// Meshes that scenes name, and meshes in folders that mark no place.
  std::vector<fs::path> parts_;
  std::vector<fs::path> props_;

  std::vector<std::string> passed_over_;
  std::set<std::string> told_;
  Opened opened_;
};

}  // namespace

Opened open(std::span<const fs::path> paths, const OpenOptions& options) {
  return Opener(options).open(paths);
}

Result<std::unique_ptr<Level>> open_one(const fs::path& path, const OpenOptions& options) {
  Opened opened = open({&path, 1}, options);
  if (!opened.errors.empty()) return opened.errors.front();
  if (opened.levels.size() == 1) return std::move(opened.levels.front());
  std::vector<std::string> names;
  names.reserve(opened.levels.size());
  for (const std::unique_ptr<Level>& level : opened.levels)
    names.push_back(level->about().maps.front());
  return Error{cat("holds ", names.size(), " levels; choose one with --map: ", join(names, ", ")),
               {path.generic_string()}};
}

}  // namespace wend::formats
