#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "formats/document.hpp"
#include <wend/rules/scene/map.hpp>

namespace wend::formats {

inline constexpr std::size_t most_triangles = 4'000'000;

/// A `NAME.wend.toml` that has a `[scene]` table. Adds the mesh files that it names to `meshes`.
[[nodiscard]] scene::Map read_scene_level(const Value& root, std::string name,
                                          std::vector<std::filesystem::path>& meshes);

/// Both add to `map`.
void read_obj(const std::filesystem::path& path, scene::Map& map);
void read_gltf(const std::filesystem::path& path, scene::Map& map);

/// What a name in a mesh file makes of its bearer. Any word may follow the role in the name of an
/// empty node: `item_key`. A shape takes only a number, since `start_room` is more likely a room.
[[nodiscard]] std::optional<scene::Role> role_in(std::string_view name, bool has_shape);

/// A place that a shape marks: the middle of its base.
[[nodiscard]] Vec3 foot_of(std::span<const Vec3> points);

}  // namespace wend::formats
