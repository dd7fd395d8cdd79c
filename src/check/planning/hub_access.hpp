#pragma once

#include <array>
#include <vector>

#include "check/planning/hubs.hpp"
#include "check/planning/state_sets.hpp"

namespace wend::solver {

/// Where a player can get to in the hubs, as sets of the values of the variables that are kept.
struct HubAccess {
  /// By region: those under which it can be reached from its home. `all` outside the hubs.
  std::vector<StateSets::Set> regions;
  /// By edge: those under which the player can stand before it with all that it needs fetched.
  std::vector<StateSets::Set> edges;
};

/// Over all edges, and then over the sure ones. It may collect the garbage of `sets`, and keeps
/// only the sets that it returns.
[[nodiscard]] std::array<HubAccess, 2> access_in(const Hubs& hubs, const Task& whole,
                                                 StateSets& sets);

}  // namespace wend::solver
