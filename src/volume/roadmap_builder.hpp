#pragma once

#include <span>

#include "volume/roadmap.hpp"

namespace wend::volume {

/// Fills an empty roadmap with nodes and edges. The keys of the places must differ.
void build_roadmap(Roadmap& roadmap, std::span<const Place> places);

/// Adds barriers, in place of any with their keys, and the ways round them.
void add_barriers(Roadmap& roadmap, std::span<const Barrier> barriers);

/// Adds a node, and joins it to the web if any way does.
std::uint32_t add_content(Roadmap& roadmap, Place content, NodeKind kind = NodeKind::content);

}  // namespace wend::volume
