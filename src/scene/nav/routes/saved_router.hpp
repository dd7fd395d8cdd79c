#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "scene/nav/carving.hpp"

// The bytes of a saved router: "wendnav" and a zero, a version in four bytes, the parts in the
// order of `transfer` in saved_router.cpp, and a checksum of all before it in eight bytes. Numbers
// are little-endian, reals are IEEE doubles, and a list begins with its length in four bytes.
namespace wend::scene {

struct SavedRouter {
  NavGraph graph;
  Marks marks;
};

/// The graph must be a router's, which has no locks, targets or unknown obstacles.
[[nodiscard]] std::string write_router(const NavGraph& graph, const Marks& marks);
Result<SavedRouter> read_router(std::string_view bytes);

[[nodiscard]] std::uint64_t checksum_of(std::string_view bytes);

}  // namespace wend::scene
