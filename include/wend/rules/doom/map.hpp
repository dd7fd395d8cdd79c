#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include <wend/base/error.hpp>
#include <wend/sectors/map.hpp>

namespace wend::doom {

/// An entry of a map's THINGS.
struct MapThing {
  Vec2 at;
  std::int32_t degrees = 0;
  std::int32_t type = 0;
  /// As in the Doom layout: 1 easy, 2 medium, 4 hard, 8 ambush, 16 not in a game for one.
  std::uint32_t flags = 7;  ///< Bits 16 to 20 each leave it out of one skill, from 1 to 5.
};

/// What the numbers in `Line::special` and `Sector::special` mean.
enum class Dialect : std::uint8_t {
  doom,
  foreign,  ///< Those of Hexen or a later engine, which wend does not model.
};

/// One map as its file has it.
struct Map {
  /// "MAP01".
  std::string name;
  Location source;
  sectors::Map plan;
  std::vector<MapThing> things;
  Dialect dialect = Dialect::doom;
  /// It has scripts, which may move any tagged sector or end the level.
  bool scripted = false;
  /// The words of the BLOCKMAP lump, which decide the order in which lines are met. May be empty.
  std::vector<std::uint16_t> blockmap = {};
  /// By name in capitals, for floors that rise by the height of a texture. May be empty.
  std::map<std::string, std::int32_t> texture_heights = {};
  /// What was sloppy, but could be read.
  std::vector<std::string> notes = {};
};

enum class Compat : std::uint8_t { vanilla, boom };

struct Settings {
  Compat compat = Compat::vanilla;
  /// From 1 to 5, as the engine's `-skill`: 1 and 2 take the easy things, 3 the medium ones.
  int skill = 4;
};

}  // namespace wend::doom
