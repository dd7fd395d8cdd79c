// Levels that a program holds in memory: the text of a `NAME.wend.toml`, cells, or triangles.

#include "base/text.hpp"
#include "formats/loader.hpp"
#include "formats/native/scene.hpp"
#include "formats/native/story.hpp"
#include "formats/native/tiles.hpp"
#include "formats/native/version.hpp"

namespace wend::formats {
namespace {

/// `load(loader, root, rules)` adds the level. No `wend.toml` counts unless the options name it.
template <class Load>
Result<std::unique_ptr<Level>> open_parsed(std::string_view text, const std::string& name,
                                           const OpenOptions& options, const Load& load) {
  const std::filesystem::path path = std::u8string(name.begin(), name.end());
  Loader loader({}, options);
  return only_level(
      loader.run_on(path,
                    [&] {
                      Document document = parse_native(path, or_refuse(decode_text(text, path)));
                      load(loader, document.root,
                           options.rules.empty() ? tiles::Rules{} : loader.rules_for(path));
                    }),
      path);
}

void add_scene(Loader& loader, const Value& root, const std::string& name, tiles::Rules rules,
               std::span<const scene::Triangle> triangles) {
  add_own_story(loader, root, name, false, rules);
  NamedRoles roles = loader.roles_in(name, rules);
  scene::Map map = read_scene_level(root, name, loader.scene_parts(), &roles);
  map.layout.triangles.insert(map.layout.triangles.end(), triangles.begin(), triangles.end());
  map.doors.resize(map.layout.doors.size(), {{"", {map.file}}});
  for (scene::DoorObject& door : map.doors) door.is_settable = true;
  loader.add(std::move(map), rules);
}

}  // namespace

Result<std::unique_ptr<Level>> open_text(std::string_view text, const std::string& name,
                                         const OpenOptions& options) {
  return open_parsed(text, name, options, [&](Loader& loader, Value& root, tiles::Rules rules) {
    if (!root["version"]) root.refuse("a level begins with version = 1");
    if (root["scene"]) return add_scene(loader, root, name, std::move(rules), {});
    load_native_level(loader, {*root.file, nullptr, false}, root, name, std::move(rules));
  });
}

Result<std::unique_ptr<Level>> open_cells(const Cells& cells, std::string_view text,
                                          const std::string& name, const OpenOptions& options) {
  return open_parsed(text, name, options, [&](Loader& loader, Value& root, tiles::Rules rules) {
    add_own_story(loader, root, name, true, rules);
    loader.add(read_cell_level(root, name, std::move(rules), cells));
  });
}

Result<std::unique_ptr<Level>> open_triangles(std::span<const scene::Triangle> triangles,
                                              std::string_view text, const std::string& name,
                                              const OpenOptions& options) {
  return open_parsed(text, name, options, [&](Loader& loader, Value& root, tiles::Rules rules) {
    if (!root["scene"]) root.children.push_back({Value::Kind::table, 0, root.file, "scene"});
    add_scene(loader, root, name, std::move(rules), triangles);
  });
}

}  // namespace wend::formats
