#pragma once

#include <cstdint>

namespace wend {

/// The answer to a request for a route, in any kind of space. Only `found` and `nearest` come with
/// points: wend never offers part of a way as if it were the way.
enum class RouteStatus : std::uint8_t {
  found,
  shut,           ///< A way exists, but a door across it is closed.
  no_way,         ///< Opening every door would not help.
  start_blocked,  ///< The body does not fit at the start. Tested before the goal.
  goal_blocked,
  nearest,  ///< Only from queries that ask for it: the route ends short of the goal.
};

}  // namespace wend
