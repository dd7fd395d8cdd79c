#include "formats/native/rules.hpp"

#include "base/ranges.hpp"
#include "base/text.hpp"
#include "formats/native/side_rules.hpp"
#include "formats/native/story.hpp"
#include "formats/native/version.hpp"
#include "formats/tile_maps.hpp"
#include "rules/tiles/meaning/default_rules.hpp"
#include "rules/tiles/meaning/matching.hpp"
#include "text/fold.hpp"

namespace wend::formats {
namespace {

namespace fs = std::filesystem;
using tiles::Role;

tiles::Patterns patterns_in(const Value::Member& member) {
  constexpr std::size_t longest = 1000;
  tiles::Patterns patterns = member.texts();
  for (const std::string& pattern : patterns) {
    if (pattern.size() > longest)
      member->refuse(cat("a pattern is longer than the limit of ", longest, " bytes"));
  }
  return patterns;
}

// TOML makes a table of `lock.key = "red"`, which here names a member of a class.
void add_wanted(tiles::Selector& selector, const std::string& name, const Value& wanted) {
  if (wanted.kind != Value::Kind::table) {
    selector.where[name] = patterns_in(wanted);
    return;
  }
  for (const Value& member : wanted.children)
    add_wanted(selector, cat(name, ".", member.key), member);
}

// An event's `on` says when it fires, unless it says what the rule picks.
bool picks_by_on(const Value& table, Role role) {
  const auto is_it = [&](const char* word) { return same_word(trim(table["on"].text()), word); };
  return table["on"] &&
         (role != Role::event || is_it("both") || is_it("tiles") || is_it("objects"));
}

std::string recipe_in(const Value& table, std::string_view field) {
  if (field == "path" || field == "inset") return numbers_as_text(table[field]);
  if (field != "set" && field != "clear" && field != "add") return table[field].text();
  std::vector<std::string> entries;
  for (Written& entry : entries_in(table[field])) entries.push_back(std::move(entry.text));
  return join(entries, ",");
}

tiles::Selector read_selector(const Value& table, Role role) {
  for (const char* key : {"layer", "class", "name", "tileset", "tile", "in", "object"}) {
    if (table[key] && table[key].texts().empty())
      table[key]->refuse(cat(in_quotes(key), " is an empty list; to allow any, leave it out"));
  }
  tiles::Selector selector{.layer = patterns_in(table["layer"]),
                           .type = patterns_in(table["class"]),
                           .name = patterns_in(table["name"]),
                           .tileset = patterns_in(table["tileset"]),
                           .tile = table["tile"].numbers(),
                           .in_map = patterns_in(table["in"]),
                           .object = patterns_in(table["object"])};
  if (picks_by_on(table, role)) {
    selector.on =
        static_cast<tiles::Selector::On>(table["on"].choice({"both", "tiles", "objects"}));
  }
  if (table["visible"]) selector.visible = table["visible"].flag();
  if (table["where"] && table["where"]->kind != Value::Kind::table) {
    table["where"]->refuse("\"where\" must be a table, such as { solid = true }");
  }
  for (const Value& wanted : table["where"].items()) add_wanted(selector, wanted.key, wanted);
  return selector;
}

tiles::Meaning read_meaning(const Value& table, Role role) {
  std::vector<std::string_view> fields = fields_of(role);
  if (role == Role::door) fields.emplace_back("timed");
  if (role == Role::warp) fields.emplace_back("faces");
  std::vector<std::string_view> keys = {"on",   "layer",   "class", "name", "tileset",
                                        "tile", "visible", "where", "in",   "object"};
  keys.insert(keys.end(), fields.begin(), fields.end());
  if (role == Role::wall || role == Role::ignored) keys.emplace_back("shapes");
  if (role == Role::ignored) keys.emplace_back("names");
  if (role == Role::control) keys.emplace_back("blocks");
  keys.emplace_back(role == Role::ignored ? "property" : "also");
  if (role != Role::wall && role != Role::floor && role != Role::ignored)
    keys.emplace_back("label");
  const bool is_used = role == Role::item || role == Role::key || role == Role::control ||
                       role == Role::exit || role == Role::warp || role == Role::event;
  if (is_used) keys.emplace_back("from_next");
  table.allow_only(keys);

  tiles::Meaning meaning{role, read_selector(table, role)};
  for (const std::string_view field : fields) {
    if (table[field] && !(field == "on" && picks_by_on(table, role)))
      meaning.fields[std::string(field)] = recipe_in(table, field);
  }
  if (table["label"]) meaning.fields["label"] = table["label"].text();
  meaning.shapes = table["shapes"].flag_or(false);
  meaning.names = table["names"].flag_or(false);
  meaning.blocks = table["blocks"].flag_or(false);
  if (table["from_next"]) meaning.from_next = table["from_next"].flag();
  meaning.also = table["also"].flag_or(false);
  meaning.properties = patterns_in(table["property"]);
  meaning.source = table.where();

  const tiles::Selector& s = meaning.selector;
  if (s.layer.empty() && s.type.empty() && s.name.empty() && s.tileset.empty() && s.tile.empty() &&
      s.where.empty() && s.object.empty() && s.in_map.empty() && !meaning.shapes &&
      meaning.properties.empty()) {
    table.refuse(
        cat("this [[", name_of(role),
            "]] would pick everything; give a layer, class, name, tileset, tile or where"));
  }
  return meaning;
}

std::string word_in(const Value::Member& member) { return std::string(trim(member.text_or(""))); }

/// `[[name]]` any number of times, or `[name]` once.
std::span<const Value> one_or_many(const Value::Member& member) {
  if (member && member->kind == Value::Kind::table) return {&*member, 1};
  return member.items();
}

tiles::MeshBody read_mesh_body(const Value& table) {
  table.allow_only({"radius", "height", "step", "slope", "jump_height", "jump_across", "drop"});
  const auto length = [&](const char* key) -> std::optional<double> {
    if (!table[key]) return {};
    if (table[key].number() < 0) table[key]->refuse(cat(in_quotes(key), " may not be negative"));
    return table[key].number();
  };
  return {length("radius"),      length("height"),      length("step"), length("slope"),
          length("jump_height"), length("jump_across"), length("drop")};
}

void note_lines(const Value& root, tiles::Rules& rules) {
  for (const Value& entry : root.children) {
    rules.lines[entry.key] = entry.line;
    if (entry.kind != Value::Kind::table) continue;
    for (const Value& member : entry.children)
      rules.lines[cat(entry.key, ".", member.key)] = member.line;
  }
}

// A file that is named twice is read once.
void add_logic(const fs::path& file, tiles::Rules& rules) {
  const auto is_it = [&](const std::string& other) {
    std::error_code error;
    return fs::equivalent(other, file, error);
  };
  if (ranges::any_of(rules.logic_files, is_it)) return;
  rules.stories.push_back(read_logic_file(file));
  rules.logic_files.push_back(file.generic_string());
}

tiles::Rules read_rules_file(const std::filesystem::path& path) {
  const Document document = read_native_file(path);
  const Value& root = document.root;
  root.allow_only({"version", "unmarked",  "movement", "play",       "starts",     "sides",
                   "wall",    "floor",     "start",    "exit",       "item",       "key",
                   "door",    "switch",    "warp",     "oneway",     "waiver",     "ignore",
                   "exclude", "elsewhere", "body",     "logic",      "vars",       "define",
                   "event",   "ice",       "block",    "assumes",    "controller", "abilities",
                   "jump",    "platform",  "ladder",   "slope",      "hazard",     "spring",
                   "mover",   "water",     "ability",  "checkpoint", "helper"});
  tiles::Rules rules{.waivers = read_waivers(root),
                     .exclude = patterns_in(root["exclude"]),
                     .elsewhere = patterns_in(root["elsewhere"]),
                     .file = path.generic_string()};
  note_lines(root, rules);
  if (root["body"]) rules.mesh_body = read_mesh_body(*root["body"]);
  rules.solid_unless_floor = root["unmarked"] && root["unmarked"].choice({"floor", "wall"}) == 1;
  read_movement(root, rules);
  if (const Value::Member play = root["play"]) {
    play->allow_only({"map", "start", "reach", "goal"});
    rules.reach_all_maps = (*play)["reach"] && (*play)["reach"].choice({"ending", "all-maps"}) == 1;
    rules.start_map = word_in((*play)["map"]);
    rules.start_at = trim(join((*play)["start"].texts(), ","));
  }
  if (root["starts"] && root["starts"]->kind != Value::Kind::table)
    root["starts"]->refuse("\"starts\" must be a table, with a place for each map");
  for (const Value& start : root["starts"].items())
    rules.starts[start.key] = trim(join(Value::Member(start).texts(), ","));
  if (const Value::Member sides = root["sides"]) {
    sides->allow_only({"enter", "leave", "slide"});
    rules.sides = {word_in((*sides)["enter"]), word_in((*sides)["leave"]),
                   word_in((*sides)["slide"])};
  }
  for (const Role role : tiles::all_roles) {
    for (const Value& table : one_or_many(root[name_of(role)])) {
      if (tiles::is_for_a_side_view(role) || table["timed"] || table["faces"])
        need_side_view(table, rules);
      if (!is_story_table(table, role)) rules.meanings.push_back(read_meaning(table, role));
    }
  }
  if (auto story = read_story(root, {.has_rules = true})) rules.stories.push_back(std::move(story));
  for (const std::string& name : root["logic"].texts()) {
    const fs::path file = beside(path, name);
    if (std::error_code error; !fs::exists(file, error))
      root["logic"]->refuse(cat("the logic file ", file.generic_string(), " does not exist"));
    add_logic(file, rules);
  }
  return rules;
}

}  // namespace

fs::path rules_file_above(const fs::path& level) {
  std::error_code error;
  for (fs::path folder = folder_of(level);; folder = folder.parent_path()) {
    const fs::path file = beside(folder / "", "wend.toml");
    if (fs::exists(file, error))
      return level.is_absolute() ? file : file.lexically_proximate(fs::current_path(error));
    if (!folder.has_relative_path()) return {};
  }
}

const Result<tiles::Rules>& RulesFinder::of(const fs::path& level) {
  const auto [entry, fresh] = file_of_folder_.try_emplace(level.parent_path(), forced_);
  fs::path& file = entry->second;
  if (fresh && file.empty()) file = rules_file_above(level);
  if (!rules_.contains(file)) {
    rules_.emplace(file, attempt(file, [&] {
                     tiles::Rules rules = file.empty() ? tiles::Rules{} : read_rules_file(file);
                     for (const fs::path& logic : logic_) add_logic(logic, rules);
                     return rules;
                   }));
  }
  return rules_.at(file);
}

void read_movement(const Value& root, tiles::Rules& rules) {
  if (const Value::Member table = root["movement"]) {
    table->allow_only({"view", "moves", "corners", "body", "edges", "death", "budget"});
    if ((*table)["view"]) rules.side_on = (*table)["view"].choice({"top-down", "side"}) == 1;
  }
  read_side_rules(root, rules);
  if (!root["movement"]) return;
  const Value& table = *root["movement"];
  if (table["moves"]) rules.moves = static_cast<grid::Moves>(table["moves"].choice({"4", "8"}));
  if (table["corners"]) {
    rules.corners =
        static_cast<grid::Corners>(table["corners"].choice({"strict", "loose", "free"}));
  }
  if (table["body"]) rules.body = static_cast<int>(table["body"].whole(1, tiles::largest_body));
}

std::vector<Waiver> read_waivers(const Value& root) {
  std::vector<Waiver> waivers;
  for (const Value& table : one_or_many(root["waiver"])) {
    table.allow_only({"rule", "subject", "map", "reason"});
    const Waiver& waiver = waivers.emplace_back(
        Waiver{lower(trim(table["rule"].text())), word_in(table["subject"]), word_in(table["map"]),
               table["reason"].text_or(""), table.where()});
    if (!find_rule(waiver.rule)) {
      std::vector<std::string> names;
      for (const Rule& rule : all_rules()) names.emplace_back(rule.name);
      table["rule"]->refuse(
          cat("unknown rule ", in_quotes(waiver.rule), "; the rules are ", join(names, ", ")));
    }
    if (trim(waiver.reason).empty()) table.refuse("a waiver must give a reason");
  }
  return waivers;
}

Result<tiles::Rules> read_rules(const std::filesystem::path& path) {
  return attempt(path, [&] { return read_rules_file(path); });
}

}  // namespace wend::formats
