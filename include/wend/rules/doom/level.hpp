#pragma once

#include <map>
#include <memory>
#include <string>
#include <vector>

#include <wend/level/level.hpp>
#include <wend/level/sim.hpp>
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
Result<std::unique_ptr<Level>> make_level(Map map, const LevelOptions& options = {},
                                          const Settings& settings = {},
                                          Annotations annotations = {});

/// The bytes of a demo, without monsters, in which the level's player is given these inputs. It is
/// an error if an unmodified engine might play it otherwise than the level's `Sim` does.
Result<std::string> demo_of(const Level& level, std::span<const Intent> intents);

}  // namespace wend::doom
