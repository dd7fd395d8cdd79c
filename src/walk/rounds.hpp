#pragma once

#include <vector>

#include "search/lists.hpp"
#include <wend/level/web.hpp>

namespace wend::walking {

/// Puts places in an order in which those that follow each other lie near each other: depth first
/// from a node, and along a Z-order curve within a large one. `legs` lists those to follow, by
/// node.
void sort_into_round(const Web& web, const search::Lists& legs, NodeId from,
                     std::vector<const Place*>& places);

}  // namespace wend::walking
