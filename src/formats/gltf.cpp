#include <algorithm>

#include "base/text.hpp"
#include "formats/gltf_meshes.hpp"
#include "formats/level_tables.hpp"
#include "formats/meshes.hpp"
#include <wend/base/limits.hpp>

// The tree of nodes in a glTF file: where each mesh stands, and which nodes mark places.
namespace wend::formats {
namespace {

struct Transform {
  /// Any linear map, and not a rotation alone.
  scene::Rotation axes;
  Vec3 origin;

  [[nodiscard]] Vec3 operator()(Vec3 point) const { return axes(point) + origin; }
};

Transform transform_of(const Value& node) {
  if (node["matrix"]) {
    const std::vector<double> m = numbers_of(node["matrix"], 16, "four columns");
    return {{{m[0], m[1], m[2]}, {m[4], m[5], m[6]}, {m[8], m[9], m[10]}}, {m[12], m[13], m[14]}};
  }
  scene::Rotation turn;
  if (node["rotation"]) {
    const std::vector<double> q = numbers_of(node["rotation"], 4, "x, y, z, w");
    const Vec3 xyz = {q[0], q[1], q[2]};
    if (dot(xyz, xyz) + q[3] * q[3] < 1e-12)
      node["rotation"]->refuse("a rotation may not be all zeros");
    turn = scene::Rotation::of_quaternion(xyz, q[3]);
  }
  const Vec3 scale = node["scale"] ? triple_of(node["scale"]) : Vec3{1, 1, 1};
  return {{turn.x * scale.x, turn.y * scale.y, turn.z * scale.z},
          node["translation"] ? triple_of(node["translation"]) : Vec3{}};
}

/// Blender writes custom properties to `extras`, and Godot its metadata.
std::optional<scene::Role> role_of(const Value& node) {
  if (node["extras"] && node["extras"]->kind == Value::Kind::table) {
    for (const Value& extra : node["extras"]->children) {
      if (same_word(trim(extra.key), "wend"))
        return static_cast<scene::Role>(Value::Member(extra).choice({"start", "exit", "item"}));
    }
    for (const Value& extra : node["extras"]->children) {
      const std::string key = lower(trim(extra.key));
      if (extra.kind != Value::Kind::scalar) continue;
      const bool names_a_kind = key == "class" || key == "type" || key == "role" || key == "tag";
      if (const auto role = role_in(extra.text, true); role && names_a_kind) return role;
      if (const auto role = role_in(key, true); role && parse_flag(extra.text) == true) return role;
    }
  }
  // An empty node that holds others is a group, unless its name says no more than its role.
  return role_in(node["name"].text_or(""), node["mesh"] || !node["children"].numbers().empty());
}

class NodeReader {
 public:
  NodeReader(const std::filesystem::path& path, scene::Map& map)
      : file_(path), nodes_(file_.root()["nodes"].items()), map_(map), met_(nodes_.size()) {}

  void run() {
    const Value& root = file_.root();
    if (root["scenes"].items().empty()) {
      std::vector<bool> is_child(nodes_.size());
      for (const Value& node : nodes_) {
        for (const std::size_t child : nodes_in(node["children"])) is_child[child] = true;
      }
      for (std::size_t i = 0; i < nodes_.size(); ++i) {
        if (!is_child[i]) read_tree(i);
      }
      // A ring of nodes has no root, and reading any of them shows the fault.
      for (std::size_t i = 0; i < nodes_.size(); ++i) {
        if (!met_[i]) read_tree(i);
      }
    } else {
      const Value& shown =
          root["scene"] ? file_.pick(root["scene"], "scenes", "scene") : root["scenes"].items()[0];
      for (const std::size_t top : nodes_in(shown["nodes"])) read_tree(top);
    }
  }

 private:
  struct Waiting {
    std::size_t node = 0;
    Transform parent = {};
    /// It is part of the mark of a place, so it is not solid.
    bool marks = false;
  };

  [[nodiscard]] std::vector<std::uint32_t> nodes_in(const Value::Member& list) const {
    std::vector<std::uint32_t> indices = list.numbers();
    for (const std::uint32_t index : indices) {
      if (index >= nodes_.size())
        list->refuse(cat("node ", index, " is out of range: there are ", nodes_.size()));
    }
    return indices;
  }

  void read_tree(std::size_t top) {
    for (std::vector<Waiting> waiting = {{top}}; !waiting.empty();) {
      const Waiting next = waiting.back();
      waiting.pop_back();
      const Value& node = nodes_[next.node];
      if (met_[next.node])
        node.refuse(cat("node ", next.node, " has two parents, or is its own ancestor"));
      met_[next.node] = true;
      const Transform own = transform_of(node);
      const Transform to_world = {own.axes.then(next.parent.axes), next.parent(own.origin)};
      const std::optional<scene::Role> role = next.marks ? std::nullopt : role_of(node);
      if (role) {
        Mark mark;
        place_mesh(node, to_world, [&](const scene::Triangle& triangle) { mark.add(triangle); });
        add_place({*role,
                   {std::string(trim(node["name"].text_or(""))), node.where()},
                   mark.foot().value_or(to_world.origin)},
                  map_);
      } else if (!next.marks) {
        place_mesh(node, to_world, [&](const scene::Triangle& triangle) {
          map_.layout.triangles.push_back(triangle);
          if (map_.layout.triangles.size() > most_triangles)
            check_triangles(map_.layout.triangles.size(), node.where());
        });
      }
      const std::vector<std::uint32_t> children = nodes_in(node["children"]);
      for (auto child = children.rbegin(); child != children.rend(); ++child)
        waiting.push_back({*child, to_world, next.marks || role});
    }
  }

  void place_mesh(const Value& node, Transform to_world,
                  FunctionRef<void(const scene::Triangle&)> visit) {
    if (!node["mesh"]) return;
    if (node["extensions"] && (*node["extensions"])["EXT_mesh_gpu_instancing"])
      node.refuse("\"EXT_mesh_gpu_instancing\" is not read; export without it");
    if (node["skin"]) {
      // Joints place a skinned mesh, and its node does not.
      to_world = {};
      constexpr std::string_view guess = "skinned meshes stand as they were bound to their joints";
      if (std::count(map_.guesses.begin(), map_.guesses.end(), guess) == 0)
        map_.guesses.emplace_back(guess);
    }
    const bool mirrored = dot(cross(to_world.axes.x, to_world.axes.y), to_world.axes.z) < 0;
    meshes_.for_each_triangle(node, [&](scene::Triangle triangle) {
      if (mirrored) std::swap(triangle[0], triangle[1]);
      for (Vec3& corner : triangle) {
        corner = to_world(corner);
        if (!(length(corner) <= limits::coordinate))
          node.refuse("this node lies more than 1e9 away");
      }
      visit(triangle);
    });
  }

  GltfFile file_;
  GltfMeshes meshes_{file_};
  std::span<const Value> nodes_;
  scene::Map& map_;
  std::vector<bool> met_;
};

}  // namespace

void read_gltf(const std::filesystem::path& path, scene::Map& map) { NodeReader(path, map).run(); }

}  // namespace wend::formats
