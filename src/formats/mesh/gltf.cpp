// Reads the node tree of a glTF file.

#include <algorithm>

#include "base/text.hpp"
#include "formats/mesh/gltf_meshes.hpp"
#include "formats/mesh/gltf_physics.hpp"
#include "formats/mesh/nodes.hpp"
#include "formats/native/fields.hpp"
#include "text/fold.hpp"
#include <wend/base/limits.hpp>

// The tree of nodes in a glTF file: where each stands, with its shape and its extras.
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

tiles::Properties extras_of(const Value& node) {
  tiles::Properties extras;
  if (!node["extras"] || node["extras"]->kind != Value::Kind::table) return extras;
  for (const Value& extra : node["extras"]->children) {
    tiles::Property property{std::string(trim(extra.key))};
    if (same_word(property.name, "wend"))
      static_cast<void>(
          Value::Member(extra).choice({"start", "exit", "item", "key", "door", "switch", "event",
                                       "teleport", "link", "ladder", "hazard"}));
    if (extra.kind == Value::Kind::scalar) property.values.push_back(extra.text);
    for (const Value& item : extra.children) {
      if (item.kind == Value::Kind::scalar) property.values.push_back(item.text);
    }
    extras.all.push_back(std::move(property));
  }
  return extras;
}

bool is_fixture(const Value& node) {
  const std::span<const Value> extensions = node["extensions"].items();
  return node["camera"] || std::any_of(extensions.begin(), extensions.end(), [](const Value& one) {
           return one.key.find("_light") != std::string::npos ||
                  one.key.find("_audio") != std::string::npos;
         });
}

class NodeReader {
 public:
  explicit NodeReader(const std::filesystem::path& path)
      : file_(path),
        nodes_(file_.root()["nodes"].items()),
        read_{.file = path.generic_string(), .unread = file_.unread()},
        met_(nodes_.size()),
        is_joint_(nodes_.size()),
        courses_(nodes_.size()) {}

  MeshNodes run() && {
    const Value& root = file_.root();
    for (const Value& skin : root["skins"].items()) {
      for (const std::size_t joint : nodes_in(skin["joints"])) is_joint_[joint] = true;
    }
    if (!read_.unread) read_animations();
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
    return std::move(read_);
  }

 private:
  struct Waiting {
    std::size_t node = 0;
    Transform frame = {};
    /// Among the nodes that have been read.
    std::uint32_t parent = no_parent;
  };

  [[nodiscard]] std::vector<std::uint32_t> nodes_in(const Value::Member& list) const {
    std::vector<std::uint32_t> indices = list.numbers();
    for (const std::uint32_t index : indices) {
      if (index >= nodes_.size())
        list->refuse(cat("node ", index, " is out of range: there are ", nodes_.size()));
    }
    return indices;
  }

  void read_animations() {
    for (const Value& animation : file_.root()["animations"].items()) {
      const std::span<const Value> samplers = animation["samplers"].items();
      for (const Value& channel : animation["channels"].items()) {
        const Value& target = *channel["target"];
        if (!target["node"]) continue;
        const Value& node = file_.pick(target["node"], "nodes", "node");
        const Vec3 rest = transform_of(node).origin;
        std::optional<Bounds>& course = courses_[&node - nodes_.data()];
        if (!course) course = Bounds{};
        if (target["path"].text() != "translation") continue;
        const Value& sampler = samplers[channel["sampler"].whole(0, std::ssize(samplers) - 1)];
        if (const std::optional<Bounds> keys = meshes_.bounds_of(sampler["output"]))
          course = course->joined({keys->low - rest, keys->high - rest});
      }
    }
  }

  /// What a node's own animation adds to its parent's, along the scene's axes.
  [[nodiscard]] std::optional<Bounds> travel_of(const Waiting& next) const {
    std::optional<Bounds> travel;
    if (next.parent != no_parent) travel = read_.nodes[next.parent].travel;
    const std::optional<Bounds>& course = courses_[next.node];
    if (!course) return travel;
    std::vector<scene::Triangle> faces = faces_of(*course);
    for (scene::Triangle& face : faces) {
      for (Vec3& corner : face) corner = next.frame.axes(corner);
    }
    const Bounds own = *bounds_of(faces);
    const Bounds before = travel.value_or(Bounds{});
    if (!(length(own.high - own.low) <= limits::coordinate))
      nodes_[next.node].refuse("this node moves more than 1e9 away");
    return Bounds{before.low + own.low, before.high + own.high};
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
      const Transform to_world = {own.axes.then(next.frame.axes), next.frame(own.origin)};
      const auto index = static_cast<std::uint32_t>(read_.nodes.size());
      read_.nodes.push_back(read_node(next, to_world));
      const std::vector<std::uint32_t> children = nodes_in(node["children"]);
      for (auto child = children.rbegin(); child != children.rend(); ++child)
        waiting.push_back({*child, to_world, index});
    }
  }

  MeshNode read_node(const Waiting& next, const Transform& to_world) {
    const Value& node = nodes_[next.node];
    const Physics physics = physics_of(file_, node);
    const auto& [x, y, z] = to_world.axes;
    MeshNode read{.name = std::string(trim(node["name"].text_or(""))),
                  .line = node.line,
                  .parent = next.parent,
                  .origin = to_world.origin,
                  .scale = most(x, -x) + most(y, -y) + most(z, -z),
                  .begin = read_.triangles.size(),
                  .extras = extras_of(node),
                  .travel = travel_of(next),
                  .collider = physics.collider,
                  .has_shape = node["mesh"] || physics.box || physics.holder != nullptr,
                  .is_fixture = is_joint_[next.node] || is_fixture(node),
                  .is_loose = physics.moves || node["skin"]};
    // Some exporters turn a light or a camera by putting it on a child.
    const std::vector<std::uint32_t> children = nodes_in(node["children"]);
    if (!read.has_shape && children.size() == 1 && is_fixture(nodes_[children[0]]) &&
        nodes_[children[0]]["name"].text_or("") == read.name + "_Orientation") {
      read.is_fixture = true;
    }
    if (node["mesh"])
      read.mesh_name = file_.pick(node["mesh"], "meshes", "mesh")["name"].text_or("");
    // Joints place a skinned mesh, and its node does not.
    if (!read_.unread) add_shape(node, physics, node["skin"] ? Transform{} : to_world);
    read.end = read_.triangles.size();
    return read;
  }

  /// A node's collider takes the place of its mesh.
  void add_shape(const Value& node, const Physics& physics, const Transform& to_world) {
    const bool mirrored = dot(cross(to_world.axes.x, to_world.axes.y), to_world.axes.z) < 0;
    const auto add = [&](scene::Triangle triangle) {
      if (mirrored) std::swap(triangle[0], triangle[1]);
      for (Vec3& corner : triangle) {
        corner = to_world(corner);
        if (!(length(corner) <= limits::coordinate))
          node.refuse("this node lies more than 1e9 away");
      }
      read_.triangles.push_back(triangle);
      if (read_.triangles.size() > most_triangles)
        check_triangles(read_.triangles.size(), node.where());
    };
    const Value& holder = physics.holder != nullptr ? *physics.holder : node;
    if (physics.box) {
      for (const scene::Triangle& face : faces_of(*physics.box)) add(face);
    } else if (holder["mesh"]) {
      meshes_.for_each_triangle(holder, add);
    }
  }

  GltfFile file_;
  GltfMeshes meshes_{file_};
  std::span<const Value> nodes_;
  MeshNodes read_;
  std::vector<bool> met_;
  std::vector<bool> is_joint_;
  /// How far animations carry each node, in its parent's frame.
  std::vector<std::optional<Bounds>> courses_;
};

}  // namespace

MeshNodes read_gltf(const std::filesystem::path& path) { return NodeReader(path).run(); }

}  // namespace wend::formats
