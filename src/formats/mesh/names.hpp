#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include <wend/rules/scene/map.hpp>

// What the names in a mesh file say. A name is read as words, which marks, digits and capitals
// part.
namespace wend::formats {

struct Marker {
  /// From the surest down.
  enum class Grade : std::uint8_t {
    plain,   ///< `Exit`, `Exit.001`, `PlayerStart`.
    usual,   ///< Another word for the same: `Goal`, `Spawn`.
    worded,  ///< An empty node with any word after the role: `exit_cellar`.
    alike,   ///< It only looks like one: `Exit_Door`, `Exti`.
  };

  Role role = Role::item;
  Grade grade = Grade::plain;
};

/// A shape takes fewer words beside its role than an empty node: `start_room` is more likely a
/// room.
[[nodiscard]] std::optional<Marker> marker_in(std::string_view name, bool has_shape);

/// Whether a name is that of a light, a sign, a sound or the like.
[[nodiscard]] bool is_decoration(std::string_view name);

[[nodiscard]] bool is_switch(std::string_view name);

/// Whether a name is that of a part of a building, such as `Door_Frame`.
[[nodiscard]] bool is_building(std::string_view name);

/// What a thing may be, other than plain ground or wall.
enum class Look : std::uint8_t { door, key, trigger, hazard, loose, ladder, teleport, platform };

[[nodiscard]] std::optional<Look> look_of(std::string_view name);

/// What an engine's importer makes of a name.
enum class Import : std::uint8_t {
  plain,
  solid,    ///< Godot's `-col` and `-colonly`.
  convex,   ///< Godot's `-convcol` and `-convcolonly`.
  perhaps,  ///< `_col`, which Godot takes for `-col`, and which may also be short for column.
  loose,    ///< Godot's `-rigid` and `-vehicle`.
  air,      ///< Godot's `-navmesh` and `-occonly`.
  dropped,  ///< Godot's `-noimp`, which goes for the node's children too.
};

[[nodiscard]] Import import_of(std::string_view name);

/// For one of Unreal's hulls, such as `UCX_Rock_01`, the rest of its name: `Rock_01`.
[[nodiscard]] std::optional<std::string_view> hulled_by(std::string_view name);

}  // namespace wend::formats
