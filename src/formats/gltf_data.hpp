#pragma once

#include <filesystem>
#include <memory>
#include <vector>

#include "formats/document.hpp"
#include <wend/scene/scene.hpp>

namespace tinygltf {
class Model;
}

namespace wend::formats {

/// A `.gltf` or a `.glb`. tinygltf finds its buffers and meshes. It passes over a value of the
/// wrong type in silence and checks no index, so the nodes are read from the JSON itself, and every
/// index is checked here.
class GltfData {
 public:
  explicit GltfData(const std::filesystem::path& path);
  GltfData(const GltfData&) = delete;
  GltfData& operator=(const GltfData&) = delete;
  ~GltfData();

  [[nodiscard]] const Value& root() const { return document_.root; }
  /// Points and lines are left out.
  [[nodiscard]] std::vector<scene::Triangle> triangles_of(std::size_t mesh) const;

 private:
  /// The numbers of an accessor whose elements have `width` each.
  [[nodiscard]] std::vector<double> numbers_of(const Value::Member& index, int width) const;

  Document document_;
  std::unique_ptr<tinygltf::Model> model_;
};

/// A whole number that picks one of a list's items.
[[nodiscard]] std::size_t index_into(const Value::Member& index, const Value::Member& list,
                                     std::string_view what);

}  // namespace wend::formats
