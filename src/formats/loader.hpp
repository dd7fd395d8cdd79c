#pragma once

#include <filesystem>
#include <map>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "formats/named_roles.hpp"
#include "formats/native/rules.hpp"
#include "formats/native/sectors.hpp"
#include "formats/registry.hpp"
#include "formats/scope.hpp"
#include "formats/tiled/project.hpp"
#include <wend/base/function_ref.hpp>
#include <wend/formats/open.hpp>
#include <wend/rules/relic/relic.hpp>
#include <wend/rules/scene/map.hpp>
#include <wend/rules/tiles/map.hpp>
#include <wend/rules/walls/map.hpp>

// One call of `open`. It finds the level files, and has each one's format (see registry.hpp) read
// it and `add` what it holds. Most maps become a level at once. Tile maps wait until all are read,
// since warps and worlds join them into levels. A faulty file gives an error, and the rest go on.
namespace wend::formats {

class Loader {
 public:
  /// Both must outlive it.
  Loader(std::span<const std::filesystem::path> paths, const OpenOptions& options);

  Opened run() &&;
  /// For a level that is in no file, and that `load` adds. `name` is blamed for faults.
  Opened run_on(const std::filesystem::path& name, FunctionRef<void()> load);

  // The rest is for the formats' `load` functions.

  void add(tiles::RuledMap map) { tile_maps_.push_back(std::move(map)); }
  /// These skip a map that is not wanted.
  void add(relic::Relic relic, const tiles::Rules& rules);
  void add(walls::Map map, const tiles::Rules& rules);
  void add(SectorLevel level, const tiles::Rules& rules);
  void add(scene::Map map, const tiles::Rules& rules);

  /// Notes a story, whose maps must then exist.
  void add_story(const std::shared_ptr<const StoryFile>& story, const tiles::Rules& rules);
  /// Notes a logic file that lies among the levels, which some rules should then list.
  void pass_over_logic(const std::filesystem::path& file) { logic_met_.push_back(file); }
  [[nodiscard]] bool has_several_paths() const { return paths_.size() > 1; }

  /// Whether the options ask for a map that is a level by itself.
  bool is_wanted(const std::string& name);
  /// True only the first time that it is asked of a file, by any spelling of its path.
  bool is_new(const std::filesystem::path& path);
  /// The file is loaded again, as if asked for by name, if no other file holds a level.
  void keep_as_last_resort(const LevelFile& file) { last_resorts_.push_back(file); }
  /// For a waiver that only these levels can use, and that is stale if none does.
  void expect_use_of(Waiver waiver) { opened_.waivers.push_back(std::move(waiver)); }

  /// Refuses a faulty `wend.toml`. The result lives as long as the loader.
  const tiles::Rules& rules_for(const std::filesystem::path& level);
  [[nodiscard]] NamedRoles roles_in(std::string map_name, const tiles::Rules& rules) {
    return {rules, std::move(map_name), used_rules_};
  }

  /// Records an error once, though a faulty tileset is met again for each map that uses it.
  void fail(Error error);
  /// Runs `work`, and records a `Refusal` from it as an error.
  void guarded(const std::filesystem::path& file, FunctionRef<void()> work);

  Scope& scope() { return scope_; }
  TiledProjects& tiled_projects() { return tiled_projects_; }
  /// Those added so far.
  std::span<tiles::RuledMap> tile_maps() { return tile_maps_; }
  /// The meshes that scenes name.
  std::vector<std::filesystem::path>& scene_parts() { return scene_parts_; }

 private:
  Opened finish(const std::filesystem::path& blamed);
  void keep(Result<std::unique_ptr<Level>> level);
  void report_unused_rules(const tiles::Rules& rules);
  void report_unlisted_logic();
  void check_maps_of_stories();
  std::string why_no_level();

  std::span<const std::filesystem::path> paths_;
  const OpenOptions& options_;
  RulesFinder rules_;
  Scope scope_;
  /// By file.
  std::map<std::string, const tiles::Rules*> rules_met_;
  /// The rules that picked something outside the tile maps.
  std::vector<Location> used_rules_;
  TiledProjects tiled_projects_;
  std::set<std::filesystem::path> seen_;
  std::vector<tiles::RuledMap> tile_maps_;
  std::vector<std::filesystem::path> scene_parts_;
  std::vector<LevelFile> last_resorts_;
  std::vector<std::filesystem::path> logic_met_;
  /// The names to offer if `options_.level.map` picks nothing.
  std::vector<std::string> other_maps_;
  /// Each with the patterns of its rules' `elsewhere`.
  std::vector<std::pair<std::shared_ptr<const StoryFile>, tiles::Patterns>> stories_;
  /// Of every map that is no tile map.
  std::vector<std::string> map_names_;
  std::set<std::string> errors_recorded_;
  Opened opened_;
};

/// The first error, or else the one level of the file.
Result<std::unique_ptr<Level>> only_level(Opened opened, const std::filesystem::path& path);

}  // namespace wend::formats
