#pragma once

#include <filesystem>

#include <wend/base/result.hpp>
#include <wend/rules/scene/map.hpp>

namespace wend::formats {

/// The triangles and places of a Wavefront `.obj`, a `.gltf` or a `.glb`. Materials and images are
/// not read.
Result<scene::Map> read_mesh(const std::filesystem::path& path);

}  // namespace wend::formats
