#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include <wend/level/level.hpp>
#include <wend/scene/stage.hpp>

namespace wend::scene {

enum class Role : std::uint8_t { start, exit, item };

/// What a finding calls something, and where it points.
struct Part {
  /// Empty for a thing that goes by its kind and index.
  std::string name;
  Location source = {};
};

/// A body takes an item by touching it, and leaves by pressing use while it touches an exit.
struct Object {
  Role role = Role::item;
  Part part;
  Vec3 at;
  /// How far beyond the body it still counts as touched.
  double reach = 0;
};

/// The body of a level. What is left out is as in `Body`, with the speed in proportion to the
/// radius, and gravity and the drop to the height.
struct Measures {
  std::optional<double> radius;
  std::optional<double> height;
  std::optional<double> step;
  std::optional<double> slope;
  std::optional<double> drop;
  std::optional<double> speed;
  std::optional<double> gravity;
};

/// A layout and what is in it.
struct Map {
  std::string name;
  std::string file;
  Layout layout;
  std::vector<Object> objects;
  Measures body;
  /// In the order of the layout's lists. They may be shorter.
  std::vector<Part> doors;
  std::vector<Part> elevators;
  std::vector<Part> spinners;
  std::vector<Part> send_backs;
  std::vector<std::string> guesses;
  std::vector<Waiver> waivers;
};

/// Refuses a start, or the end of a send-back, where the body cannot stand or is sent away at once.
Result<std::unique_ptr<Level>> make_level(Map map, const LevelOptions& options = {});

}  // namespace wend::scene
