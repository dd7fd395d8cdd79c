#include <map>

#include "base/text.hpp"
#include "formats/gltf_data.hpp"
#include "formats/scene_level.hpp"
#include <wend/base/limits.hpp>

namespace wend::formats {
namespace {

struct Transform {
  /// Any linear map, and not a rotation alone.
  scene::Rotation axes;
  Vec3 origin;

  [[nodiscard]] Vec3 operator()(Vec3 point) const { return axes(point) + origin; }
};

std::vector<double> numbers_or(const Value::Member& list, std::vector<double> numbers) {
  if (!list) return numbers;
  const std::vector<std::string> texts = list.texts();
  if (texts.size() != numbers.size())
    list->refuse(
        cat(in_quotes(list->key), " needs ", numbers.size(), " numbers, not ", texts.size()));
  for (std::size_t i = 0; i < texts.size(); ++i) {
    const Value one = {Value::Kind::scalar, list->line, list->file, list->key, texts[i]};
    numbers[i] = Value::Member(one).number();
  }
  return numbers;
}

Transform transform_of(const Value& node) {
  if (node["matrix"]) {
    const std::vector<double> m = numbers_or(node["matrix"], std::vector<double>(16));
    return {{{m[0], m[1], m[2]}, {m[4], m[5], m[6]}, {m[8], m[9], m[10]}}, {m[12], m[13], m[14]}};
  }
  const std::vector<double> t = numbers_or(node["translation"], {0, 0, 0});
  const std::vector<double> q = numbers_or(node["rotation"], {0, 0, 0, 1});
  const std::vector<double> s = numbers_or(node["scale"], {1, 1, 1});
  const Vec3 xyz = {q[0], q[1], q[2]};
  if (dot(xyz, xyz) + q[3] * q[3] < 1e-12)
    node["rotation"]->refuse("a rotation may not be all zeros");
  const scene::Rotation turn = scene::Rotation::of_quaternion(xyz, q[3]);
  return {{turn.x * s[0], turn.y * s[1], turn.z * s[2]}, {t[0], t[1], t[2]}};
}

/// Blender writes custom properties to `extras`, and Godot its metadata.
std::optional<scene::Role> role_of(const Value& node) {
  if (node["extras"] && node["extras"]->kind == Value::Kind::table) {
    const Value& extras = *node["extras"];
    if (extras["wend"])
      return static_cast<scene::Role>(extras["wend"].choice({"start", "exit", "item"}));
    for (const Value& extra : extras.children) {
      const std::string key = lower(extra.key);
      if (extra.kind != Value::Kind::scalar) continue;
      const bool names_a_kind = key == "class" || key == "type" || key == "role" || key == "tag";
      if (const auto role = role_in(extra.text, true); role && names_a_kind) return role;
      if (const auto role = role_in(key, true); role && parse_flag(extra.text) == true) return role;
    }
  }
  return role_in(node["name"].text_or(""), static_cast<bool>(node["mesh"]));
}

class NodeReader {
 public:
  NodeReader(const std::filesystem::path& path, scene::Map& map)
      : data_(path), nodes_(data_.root()["nodes"].items()), map_(map), met_(nodes_.size()) {}

  void run() {
    const Value& root = data_.root();
    if (root["scenes"].items().empty()) {
      std::vector<bool> is_child(nodes_.size());
      for (const Value& node : nodes_) {
        for (const std::size_t child : nodes_in(node["children"])) is_child[child] = true;
      }
      for (std::size_t i = nodes_.size(); i-- > 0;) {
        if (!is_child[i]) waiting_.push_back({i});
      }
    } else {
      const std::size_t shown =
          root["scene"] ? index_into(root["scene"], root["scenes"], "scene") : 0;
      add_all(root["scenes"].items()[shown]["nodes"], {});
    }
    while (!waiting_.empty()) {
      const Waiting next = waiting_.back();
      waiting_.pop_back();
      read(next);
    }
  }

 private:
  struct Waiting {
    std::size_t node = 0;
    Transform parent = {};
    /// It is part of the mark of a place, so it is not solid.
    bool marks = false;
  };

  [[nodiscard]] std::vector<std::size_t> nodes_in(const Value::Member& list) const {
    std::vector<std::size_t> indices;
    for (const std::string& text : list.texts()) {
      const Value one = {Value::Kind::scalar, list->line, list->file, list->key, text};
      indices.push_back(index_into(one, data_.root()["nodes"], "node"));
    }
    return indices;
  }

  void add_all(const Value::Member& list, Waiting like) {
    const std::vector<std::size_t> indices = nodes_in(list);
    for (auto index = indices.rbegin(); index != indices.rend(); ++index) {
      like.node = *index;
      waiting_.push_back(like);
    }
  }

  [[nodiscard]] std::vector<scene::Triangle> triangles_of(const Value& node,
                                                          const Transform& to_world) {
    if (!node["mesh"]) return {};
    if (node["extensions"] && (*node["extensions"])["EXT_mesh_gpu_instancing"])
      node.refuse("\"EXT_mesh_gpu_instancing\" is not read; export without it");
    const std::size_t mesh = index_into(node["mesh"], data_.root()["meshes"], "mesh");
    if (!meshes_.contains(mesh)) meshes_[mesh] = data_.triangles_of(mesh);
    std::vector<scene::Triangle> triangles = meshes_[mesh];
    count_ += triangles.size();
    if (count_ > most_triangles)
      node.refuse(cat("a scene may have at most ", most_triangles, " triangles"));
    const bool mirrored = dot(cross(to_world.axes.x, to_world.axes.y), to_world.axes.z) < 0;
    for (scene::Triangle& triangle : triangles) {
      if (mirrored) std::swap(triangle[0], triangle[1]);
      for (Vec3& corner : triangle) {
        corner = to_world(corner);
        if (!(length(corner) <= limits::coordinate))
          node.refuse("this node lies more than 1e9 away");
      }
    }
    return triangles;
  }

  void read(const Waiting& next) {
    const Value& node = nodes_[next.node];
    if (met_[next.node])
      node.refuse(cat("node ", next.node, " has two parents, or is its own ancestor"));
    met_[next.node] = true;
    const Transform own = transform_of(node);
    const Transform to_world = {own.axes.then(next.parent.axes), next.parent(own.origin)};
    const std::vector<scene::Triangle> triangles = triangles_of(node, to_world);
    const std::string name = node["name"].text_or("");
    std::optional<scene::Role> role = next.marks ? std::nullopt : role_of(node);
    // An empty node that holds others is a group, unless its name says no more than its role.
    if (role && node["children"] && !node["extras"] && !role_in(name, true)) role.reset();
    if (role) {
      std::vector<Vec3> corners;
      for (const scene::Triangle& triangle : triangles)
        corners.insert(corners.end(), triangle.begin(), triangle.end());
      map_.objects.push_back(
          {*role, {name, node.where()}, corners.empty() ? to_world.origin : foot_of(corners)});
    } else if (!next.marks) {
      map_.layout.triangles.insert(map_.layout.triangles.end(), triangles.begin(), triangles.end());
    }
    add_all(node["children"], {0, to_world, next.marks || role});
  }

  GltfData data_;
  std::span<const Value> nodes_;
  scene::Map& map_;
  std::vector<bool> met_;
  std::vector<Waiting> waiting_;
  std::map<std::size_t, std::vector<scene::Triangle>> meshes_;
  std::size_t count_ = 0;
};

}  // namespace

void read_gltf(const std::filesystem::path& path, scene::Map& map) { NodeReader(path, map).run(); }

}  // namespace wend::formats
