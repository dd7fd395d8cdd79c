#pragma once

#include <limits>
#include <span>
#include <vector>

#include "formats/mesh/markers.hpp"
#include <wend/base/function_ref.hpp>
#include <wend/rules/scene/map.hpp>

namespace wend::formats {

/// A declared node, with the triangles of all that is part of it.
struct Mechanism {
  std::size_t node = 0;
  std::vector<scene::Triangle> shape = {};
};

struct Mechanisms {
  static constexpr std::size_t none = std::numeric_limits<std::size_t>::max();

  std::vector<Mechanism> all;
  /// By node, the one that it is part of.
  std::vector<std::size_t> of;
};

/// A declared node takes in its children, but for a frame, a wall and what has a role of its own.
/// One for whose shape no box can stand loses its declaration, and a switch its targets that are
/// then no doors.
[[nodiscard]] Mechanisms gather_mechanisms(const MeshNodes& file, std::vector<Marks>& marks,
                                           FunctionRef<bool(const Bounds&)> is_wall_sized);

/// Adds each to the map as its declaration says. The map's body must be set.
void add_mechanisms(const MeshNodes& file, std::span<const Marks> marks,
                    std::span<const Mechanism> mechanisms, scene::Map& map);

}  // namespace wend::formats
