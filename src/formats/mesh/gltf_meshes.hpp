#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string_view>
#include <utility>
#include <vector>

#include "formats/mesh/gltf_buffers.hpp"
#include "formats/mesh/gltf_compression.hpp"
#include "geom/bounds.hpp"
#include <wend/base/function_ref.hpp>
#include <wend/scene/scene.hpp>

namespace wend::formats {

/// The triangles of a glTF file's meshes. Numbers are read where they lie, so the work done is in
/// proportion to the triangles asked for, and that is what is limited.
class GltfMeshes {
 public:
  explicit GltfMeshes(GltfFile& file) : file_(file) {}

  /// Those of a node's mesh, in the node's own space. Points and lines are left out.
  void for_each_triangle(const Value& node, FunctionRef<void(const scene::Triangle&)> visit);
  /// Of the points of an accessor. Nothing if it has none.
  [[nodiscard]] std::optional<Bounds> bounds_of(const Value::Member& index);

 private:
  /// Elements of one or three numbers each, in a buffer. Without bytes, they are all 0.
  struct Run {
    [[nodiscard]] double at(std::size_t element, std::size_t part = 0) const;

    std::string_view bytes;
    std::size_t stride = 0;
    std::int64_t type = 0;
    bool normalized = false;
  };

  struct Accessor {
    [[nodiscard]] double at(std::size_t element, std::size_t part = 0) const;
    [[nodiscard]] Vec3 point(std::size_t i) const { return {at(i, 0), at(i, 1), at(i, 2)}; }

    std::size_t count = 0;
    Run dense;
    /// The elements that `sparse` replaces, in rising order.
    std::vector<std::uint32_t> replaced = {};
    Run sparse = {};
  };

  struct Primitive {
    const Value* source = nullptr;
    std::int64_t mode = 0;
    std::size_t triangles = 0;
    const Accessor* positions = nullptr;
    const Accessor* indices = nullptr;
    /// If it is set, it stands for both of those.
    std::optional<DracoMesh> decoded = {};
  };

  struct Mesh {
    std::vector<Primitive> primitives;
    std::vector<double> weights;
  };

  /// A morph target's displacements, and its weight.
  using Morph = std::pair<const Accessor*, double>;

  void charge(std::size_t triangles, const Value& source);
  [[nodiscard]] Run run_of(const Value& place, const Value& typed, std::size_t count,
                           std::size_t width);
  [[nodiscard]] const Accessor& accessor(const Value::Member& index, std::size_t width);
  [[nodiscard]] const Mesh& mesh_of(const Value& node);
  [[nodiscard]] std::vector<Morph> morphs_of(const Primitive& primitive,
                                             const std::vector<double>& weights);

  GltfFile& file_;
  std::map<const Value*, Accessor> accessors_;
  std::map<const Value*, Mesh> meshes_;
  std::size_t charged_ = 0;
};

}  // namespace wend::formats
