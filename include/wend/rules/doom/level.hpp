#pragma once

#include <map>
#include <memory>
#include <string>
#include <vector>

#include <wend/level/level.hpp>
#include <wend/rules/doom/map.hpp>

namespace wend::doom {

/// What is said about a map that a WAD has no room for.
struct Annotations {
  /// More names for places, in small letters: "gate" for "sector 3".
  std::map<std::string, std::string> names = {};
  std::vector<Waiver> waivers = {};
};

/// Refuses a map that is not valid, and builds a tree if it has none. It costs little: the web is
/// made only by `derive`, `picture` and `play`.
Result<std::unique_ptr<Level>> level_of(Map map, const Settings& settings,
                                        const LevelOptions& options, Annotations annotations = {});

}  // namespace wend::doom
