#include "formats/loader.hpp"

#include "base/ranges.hpp"
#include "base/text.hpp"
#include "formats/document/document.hpp"
#include "formats/native/version.hpp"
#include "formats/native/volume.hpp"
#include "level/story/binding.hpp"
#include "rules/tiles/meaning/map_names.hpp"
#include "rules/tiles/meaning/unused_rules.hpp"
#include "text/fold.hpp"
#include "text/spelling.hpp"

namespace wend::formats {

namespace fs = std::filesystem;

namespace {

void refuse_story_in(const std::string& map, const char* kind, const tiles::Rules& rules) {
  for (const auto& story : is_story_of(rules.stories, map) ? rules.stories : StoryFiles()) {
    if (story->events.empty() && story->walls.empty() && story->goals.empty()) continue;
    throw Refusal(cat("the story cannot be played in ", map, ", since ", kind,
                      " has a logic of its own; keep the story's rules apart from it"),
                  !story->goals.empty()    ? story->goals.front().where
                  : !story->events.empty() ? story->events.front().place.where
                                           : story->walls.front().place.where);
  }
}

// The names of the levels in the folders of files that were asked for.
std::set<std::string> names_beside(std::span<const fs::path> paths) {
  std::set<std::string> names;
  for (const fs::path& path : paths) {
    if (std::error_code error; fs::is_directory(path, error)) continue;
    const fs::path folder = folder_of(path);
    for (const LevelFile& file : find_level_files({&folder, 1}).files) {
      const std::string name = file.path.filename().string();
      names.insert(lower(name));
      names.insert(lower(name.ends_with(native_suffix)
                             ? name.substr(0, name.size() - native_suffix.size())
                             : file.path.stem().string()));
    }
  }
  return names;
}

}  // namespace

Loader::Loader(std::span<const fs::path> paths, const OpenOptions& options)
    : paths_(paths),
      options_(options),
      rules_(options.rules, options.logic),
      scope_(paths, rules_) {}

Opened Loader::run() && {
  if (!options_.rules.empty() && !rules_.of({})) return {{}, {rules_.of({}).error()}};
  if (paths_.empty()) return {};
  for (const Error& error : scope_.found().errors) fail(error);
  for (const LevelFile& file : scope_.found().files) {
    if (is_new(file.path)) guarded(file.path, [&] { file.format->load(*this, file); });
  }
  if (opened_.levels.empty() && tile_maps_.empty() && other_maps_.empty()) {
    for (LevelFile& file : std::exchange(last_resorts_, {})) {
      file.in_folder = false;
      guarded(file.path, [&] { file.format->load(*this, file); });
    }
  }
  return finish(paths_.front());
}

Opened Loader::run_on(const fs::path& name, FunctionRef<void()> load) {
  guarded(name, load);
  return finish(name);
}

Opened Loader::finish(const fs::path& blamed) {
  // A file that could not be read may be the one that a rule or a story is for.
  if (opened_.errors.empty()) {
    check_maps_of_stories();
    if (!opened_.errors.empty()) return {{}, std::move(opened_.errors)};
    for (const auto& entry : rules_met_) report_unused_rules(*entry.second);
    report_unlisted_logic();
  }
  for (const tiles::RuledMap& ruled : tile_maps_) other_maps_.push_back(ruled.map.name);
  guarded(blamed, [&] {
    for (auto& level : tiles::make_levels(std::move(tile_maps_), options_.level))
      keep(std::move(level));
  });
  if (opened_.levels.empty() && opened_.errors.empty())
    fail({why_no_level(), {blamed.generic_string()}});
  return std::move(opened_);
}

const tiles::Rules& Loader::rules_for(const fs::path& level) {
  const Result<tiles::Rules>& rules = rules_.of(level);
  if (!rules) throw Refusal(rules.error().message, rules.error().where);
  if (!rules->file.empty()) rules_met_.try_emplace(rules->file, &*rules);
  for (const auto& story : rules->stories) add_story(story, *rules);
  return *rules;
}

void Loader::add_story(const std::shared_ptr<const StoryFile>& story, const tiles::Rules& rules) {
  if (ranges::none_of(stories_, [&](const auto& each) { return each.first == story; }))
    stories_.emplace_back(story, rules.elsewhere);
}

void Loader::report_unlisted_logic() {
  std::vector<fs::path> listed = options_.logic;
  for (const auto& [file, rules] : rules_met_)
    listed.insert(listed.end(), rules->logic_files.begin(), rules->logic_files.end());
  for (const fs::path& file : logic_met_) {
    std::error_code error;
    if (ranges::any_of(listed,
                       [&](const fs::path& other) { return fs::equivalent(other, file, error); }))
      continue;
    const std::string name = file.filename().string();
    opened_.findings.push_back(make_finding("unused-rule", {name, name, {file.generic_string()}},
                                            "this logic file was not read; list it under `logic` "
                                            "in wend.toml, or give it with --logic"));
  }
}

void Loader::check_maps_of_stories() {
  constexpr std::size_t most_errors = 20;
  std::vector<std::string> names = map_names_;
  for (const tiles::RuledMap& ruled : tile_maps_) names.push_back(ruled.map.name);
  std::set<std::string> known;
  for (const std::string& name : names) known.insert(lower(name));
  std::optional<std::set<std::string>> beside;
  for (const auto& [story, elsewhere] : stories_) {
    for (const Written& map : story->maps()) {
      const auto is_it = [&](const tiles::RuledMap& ruled) {
        return is_called(ruled.map, map.text);
      };
      if (opened_.errors.size() >= most_errors || !known.insert(lower(map.text)).second ||
          ranges::any_of(tile_maps_, is_it) || tiles::is_listed(elsewhere, map.text))
        continue;
      if (!beside) beside = names_beside(paths_);
      if (!beside->contains(lower(map.text)))
        fail({cat("no map is named ", in_quotes(map.text), did_you_mean(map.text, names)),
              map.where});
    }
  }
}

void Loader::fail(Error error) {
  if (errors_recorded_.insert(to_string(error)).second) opened_.errors.push_back(std::move(error));
}

void Loader::guarded(const fs::path& file, FunctionRef<void()> work) {
  const Result<bool> done = attempt(file, [&] {
    work();
    return true;
  });
  if (!done) fail(done.error());
}

void Loader::add(relic::Relic relic, const tiles::Rules& rules) {
  if (!is_wanted(relic.key)) return;
  refuse_story_in(relic.key, "a volume", rules);
  relic.waivers.insert(relic.waivers.end(), rules.waivers.begin(), rules.waivers.end());
  NamedRoles roles = roles_in(relic.key, rules);
  add_rulings(relic, roles);
  keep(relic::make_level(std::move(relic), options_.level));
}

void Loader::add(walls::Map map, const tiles::Rules& rules) {
  if (!is_wanted(map.name)) return;
  map.waivers.insert(map.waivers.end(), rules.waivers.begin(), rules.waivers.end());
  map.stories = rules.stories;
  keep(walls::make_level(std::move(map), options_.level));
}

void Loader::add(SectorLevel level, const tiles::Rules& rules) {
  if (!is_wanted(level.map.name)) return;
  refuse_story_in(level.map.name, "a map of sectors", rules);
  std::vector<Waiver>& waivers = level.annotations.waivers;
  waivers.insert(waivers.end(), rules.waivers.begin(), rules.waivers.end());
  opened_.levels.push_back(or_refuse(doom::make_level(
      std::move(level.map), options_.level, options_.doom, std::move(level.annotations))));
}

void Loader::add(scene::Map map, const tiles::Rules& rules) {
  if (!is_wanted(map.name)) return;
  map.waivers.insert(map.waivers.end(), rules.waivers.begin(), rules.waivers.end());
  map.stories.insert(map.stories.begin(), rules.stories.begin(), rules.stories.end());
  keep(scene::make_level(std::move(map), options_.level));
}

bool Loader::is_wanted(const std::string& name) {
  map_names_.push_back(name);
  if (options_.level.map.empty() || same_word(options_.level.map, name)) return true;
  other_maps_.push_back(name);
  return false;
}

bool Loader::is_new(const fs::path& path) {
  std::error_code error;
  const fs::path real = fs::weakly_canonical(path, error);
  return seen_.insert(error ? path : real).second;
}

void Loader::keep(Result<std::unique_ptr<Level>> level) {
  if (level) return opened_.levels.push_back(std::move(*level));
  fail(level.error());
}

std::string Loader::why_no_level() {
  std::vector<std::string>& names = other_maps_;
  if (names.empty()) return "no file here holds a level";
  const std::string hint = did_you_mean(options_.level.map, names);
  if (names.size() > 12) {
    names.resize(12);
    names.emplace_back("...");
  }
  return cat("no map is named ", in_quotes(options_.level.map), hint, "; there are ",
             join(names, ", "));
}

// Only a check of all that a rules file governs can tell that some rule matches nothing.
void Loader::report_unused_rules(const tiles::Rules& rules) {
  std::vector<const tiles::Map*> maps;
  for (const tiles::RuledMap& ruled : tile_maps_) {
    if (ruled.rules.file == rules.file) maps.push_back(&ruled.map);
  }
  if (!scope_.covers(rules, !options_.rules.empty())) return;
  tiles::UnusedRules unused = tiles::find_unused_rules(rules, maps, used_rules_);
  for (const std::string& pattern : scope_.unused_exclusions(rules)) {
    unused.findings.push_back(
        make_finding("unused-rule", {pattern, pattern, {rules.file, rules.lines.at("exclude")}},
                     cat("`exclude` lists ", in_quotes(pattern), ", which matches no level file")));
  }
  for (Error& error : unused.errors) fail(std::move(error));
  opened_.findings.insert(opened_.findings.end(), unused.findings.begin(), unused.findings.end());
  opened_.waivers.insert(opened_.waivers.end(), rules.waivers.begin(), rules.waivers.end());
}

}  // namespace wend::formats
