#include "formats/mesh/meshes.hpp"

#include <algorithm>

#include "formats/mesh/roles.hpp"
#include "text/fold.hpp"
#include <wend/formats/meshes.hpp>

namespace wend::formats {
namespace {

bool is_obj(const std::filesystem::path& path) {
  return same_word(path.extension().string(), ".obj");
}

MeshNodes read_nodes(const std::filesystem::path& path) {
  if (is_obj(path)) return read_obj(path);
  const std::string extension = lower(path.extension().string());
  if (extension == ".gltf" || extension == ".glb") return read_gltf(path);
  throw Refusal("a mesh is an .obj, a .gltf or a .glb", {path.generic_string()});
}

/// With its body, and nothing in it yet.
scene::Map empty_level(const std::filesystem::path& path, const tiles::Rules& rules) {
  const tiles::MeshBody& body = rules.mesh_body;
  scene::Map map{path.stem().string(), path.generic_string()};
  map.body = {body.radius, body.height, body.step, body.slope, body.drop};
  map.in_metres = !is_obj(path);
  using Source = scene::Jump::Source;
  map.jump = {body.jump_height, body.jump_across,
              rules.lines.contains("body") ? Source::body_table : Source::rules};
  return map;
}

/// One name that looks like a marker's is common in a prop. A start and an exit together are not.
bool marks_a_place(const scene::Map& map) {
  const auto has = [&](auto&& holds) {
    return std::any_of(map.objects.begin(), map.objects.end(), holds);
  };
  return has([](const scene::Object& object) {
           return object.doubt.empty() && object.role <= Role::item;
         }) ||
         (has([](const scene::Object& object) { return object.role == Role::start; }) &&
          has([](const scene::Object& object) { return object.role == Role::exit; }));
}

}  // namespace

void add_mesh(const std::filesystem::path& path, NamedRoles* roles, scene::Map& map) {
  MeshNodes file = read_nodes(path);
  if (file.unread) throw Refusal(file.unread->message, file.unread->where);
  add_nodes(std::move(file), roles, map);
}

Result<scene::Map> read_mesh(const std::filesystem::path& path) {
  return attempt(path, [&] {
    scene::Map map = empty_level(path, {});
    add_mesh(path, nullptr, map);
    return map;
  });
}

std::optional<scene::Map> read_mesh_level(const std::filesystem::path& path, NamedRoles& roles,
                                          bool unless_prop) {
  scene::Map map = empty_level(path, roles.rules());
  MeshNodes file = read_nodes(path);
  const std::optional<Error> unread = file.unread;
  add_nodes(std::move(file), &roles, map);
  if (unless_prop && !marks_a_place(map)) return {};
  if (unread) throw Refusal(unread->message, unread->where);
  const bool is_bare = map.objects.size() == 1 && map.layout.triangles.empty();
  if (unless_prop && is_bare) return {};
  return map;
}

}  // namespace wend::formats
