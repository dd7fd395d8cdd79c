#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "formats/document/document.hpp"
#include <wend/geom/vec.hpp>

// The two kinds of compression that glTF has, each through its own library. A build may leave
// either out.
namespace wend::formats {

inline constexpr std::string_view meshopt_extension = "EXT_meshopt_compression";
inline constexpr std::string_view draco_extension = "KHR_draco_mesh_compression";

/// False for any other extension too.
[[nodiscard]] bool can_decompress(std::string_view extension);

/// The bytes of a buffer view. `extension` is its `meshopt_extension`.
[[nodiscard]] std::string decode_meshopt(const Value& extension, std::string_view bytes);

struct DracoMesh {
  std::vector<Vec3> points;
  /// Three for each triangle.
  std::vector<std::uint32_t> corners;
};

/// `extension` is a primitive's `draco_extension`.
[[nodiscard]] DracoMesh decode_draco(const Value& extension, std::string_view bytes);

}  // namespace wend::formats
