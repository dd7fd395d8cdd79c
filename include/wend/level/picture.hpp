#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include <wend/geom/vec.hpp>
#include <wend/level/web.hpp>

namespace wend {

/// What a shape stands for. The drawing format chooses how that looks.
enum class Ink : std::uint8_t {
  floor,
  wall,
  start,
  exit,
  item,
  key,
  door,
  control,
  warp,
  one_way,
  caption,
  outline,  ///< The edge of a room, where rooms overlap in the view.
  leg,      ///< A way that wend derived.
  severed,  ///< Such a way, with a shut barrier across it.
  barrier,
  place,
  hidden,  ///< Marks a place that the player is not told of.
};

struct Shape {
  enum class Form : std::uint8_t {
    polygon,
    line,   ///< Through all the points.
    arrow,  ///< From the first point to the second.
    mark,   ///< A symbol at the one point.
    text,   ///< Starts at the one point.
  };

  Form form = Form::polygon;
  Ink ink = Ink::wall;
  std::vector<Vec2> points;
  /// The words of a `text`; for other forms, a name to show on request.
  std::string text;
  /// For floor, the node whose fate colours it.
  NodeId node;
};

/// A level as a plain list of shapes, back to front, with y pointing down.
struct Picture {
  std::vector<Shape> shapes;
  /// A length that suits symbols and lettering: the side of a cell, for a tile map.
  double unit = 1;
  /// Where each thing of the level's web is drawn, by `ThingId`.
  std::vector<Vec2> things;
};

}  // namespace wend
