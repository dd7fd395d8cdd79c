#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "formats/document/document.hpp"

namespace wend::formats {

/// The JSON and the buffers of a `.gltf` or a `.glb`.
class GltfFile {
 public:
  explicit GltfFile(std::filesystem::path path);
  GltfFile(const GltfFile&) = delete;
  GltfFile& operator=(const GltfFile&) = delete;
  ~GltfFile() = default;

  [[nodiscard]] const Value& root() const { return document_.root; }
  /// Why its meshes cannot be read, such as instancing, if they cannot. Its nodes still can.
  [[nodiscard]] std::optional<Error> unread() const;
  /// The entry that `index` picks from one of the root's lists. `noun` names such an entry.
  [[nodiscard]] const Value& pick(const Value::Member& index, std::string_view list,
                                  std::string_view noun) const;
  /// Valid for as long as this object. A buffer is loaded when a view first needs it.
  [[nodiscard]] std::string_view bytes_of(const Value& view);

 private:
  void open_glb();
  void check_support() const;
  void keep(const Value& source, std::string bytes);
  [[nodiscard]] std::string_view stored_bytes_of(const Value& view);
  [[nodiscard]] std::string_view buffer_of(const Value& buffer);
  [[nodiscard]] std::string load(const Value& uri) const;

  std::filesystem::path path_;
  Document document_;
  /// The whole of a GLB, and its binary chunk.
  std::string glb_;
  std::optional<std::string_view> chunk_;
  /// By buffer, and by view for those that were compressed.
  std::map<const Value*, std::string> buffers_;
  std::size_t loaded_ = 0;
};

[[nodiscard]] std::uint32_t little_endian(std::string_view bytes);

}  // namespace wend::formats
