#pragma once

#include <cstdint>
#include <vector>

#include <wend/base/function_ref.hpp>
#include <wend/base/result.hpp>
#include <wend/sectors/map.hpp>

namespace wend::sectors {

/// A fresh tree for a valid map, whatever tree it has. Lines of no length get no segs. Refuses a
/// map that has no others, and one whose lines cross so often that the tree would be absurd.
Result<Tree> build_tree(const Map& map);

/// Calls `visit(subsector)` from near to far, until it returns false. The far side of each cut is
/// entered only if `wanted(its box)`, which is asked when the near side is done. `stack` is working
/// memory.
void walk(const Tree& tree, Vec2 eye, FunctionRef<bool(const Box&)> wanted,
          FunctionRef<bool(std::uint32_t)> visit, std::vector<const Node::Child*>& stack);

/// The convex floor of each subsector of a map that has a tree. Empty for one that has no area.
[[nodiscard]] std::vector<std::vector<Vec2>> outlines(const Map& map);

}  // namespace wend::sectors
