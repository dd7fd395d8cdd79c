#pragma once

#include "scene/nav/link_builder.hpp"

// Jumps that the body has made. They are proposed straight out from the navmesh's borders as the
// graph is built, and by the survey wherever else one may lead. Each is played frame by frame from
// a few points of its run-up, and kept only if the body walks on from where it lands.
namespace wend::scene {

/// For putting jumps in order, from the easiest.
[[nodiscard]] double effort_of(const BodyMetrics& metrics, Vec3 from, Vec3 to);

[[nodiscard]] Link jump_link(std::uint32_t from, std::uint32_t to, const Leap& leap,
                             const ProbeResult& result);

/// Looks for a jump to about `to`, by a body that stands at `base` and whose ground ends at about
/// `edge`. It adds a node for each end, and `connect` must join those to the graph or else return
/// false. Says whether a link was added.
bool add_jump(LinkBuilder& builder, Vec3 base, Vec3 edge, Vec3 to,
              FunctionRef<bool(std::uint32_t takeoff, std::uint32_t landing)> connect);

}  // namespace wend::scene
