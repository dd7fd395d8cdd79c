#pragma once

#include <optional>
#include <span>
#include <vector>

#include "scene/nav/nav_graph.hpp"

// Measures what stops the body, so that a finding can say what to change. No verdict rests on this.
namespace wend::scene {

struct Hurdle {
  enum class Kind : std::uint8_t { gap, ledge, wall, fall, narrow, low, steep };

  Kind kind = Kind::gap;
  Vec3 at;
  /// From edge to edge, and how much higher the far side is. For a wall, that is its top.
  double across = 0;
  double rise = 0;
  /// The width, the headroom or the slope in degrees, for the last three kinds.
  double size = 0;
};

/// What lies on the straight line between two points of the ground. Nothing if a wall shuts it.
[[nodiscard]] std::optional<Hurdle> hurdle_between(const NavGraph& graph, Vec3 from, Vec3 to);

/// Why the body does not fit or cannot stand at a point of the ground, or only just does.
[[nodiscard]] std::optional<Hurdle> squeeze_at(const NavGraph& graph, Vec3 feet);

/// Sets of nodes, and the ways from one to another.
struct Parts {
  /// By node.
  std::span<const std::uint32_t> of;
  const search::Lists& next;
};

/// By part: the tightest place on the roomiest way there from `from`, for a thin, low body that
/// walks any slope. Empty where it finds no way, or none is needed.
[[nodiscard]] std::vector<std::optional<Hurdle>> squeezes_from(const NavGraph& graph,
                                                               const Parts& parts,
                                                               std::uint32_t from);

/// By part: the hardest hurdle on the easiest way there from `from`, for a body that jumps
/// anything.
[[nodiscard]] std::vector<std::optional<Hurdle>> leaps_from(const NavGraph& graph,
                                                            const Parts& parts, std::uint32_t from);

/// For choosing between hurdles that take a jump.
[[nodiscard]] double effort_of(const BodyMetrics& metrics, const Hurdle& hurdle);

}  // namespace wend::scene
