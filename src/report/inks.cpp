#include "report/inks.hpp"

#include <algorithm>
#include <array>

namespace wend::report {

std::string_view fill_of(const Shape& shape, const Report& report) {
  if (shape.ink != Ink::floor) return "wall";
  if (report.fates.empty()) return "unsolved";
  if (!shape.node) return "unreached";
  if (report.in_doubt[shape.node.index()] && report.fates[shape.node.index()] == Fate::reached)
    return "doubted";
  return std::array{"unreached", "reached", "risky",
                    "trapped"}[static_cast<int>(report.fates[shape.node.index()])];
}

std::string_view symbol_of(Ink ink) {
  switch (ink) {
    case Ink::start:
      return "start";
    case Ink::exit:
      return "exit";
    case Ink::key:
      return "key";
    case Ink::door:
      return "door";
    case Ink::control:
      return "switch";
    case Ink::warp:
      return "warp";
    case Ink::place:
      return "place";
    case Ink::hidden:
      return "hidden";
    case Ink::ice:
      return "ice";
    case Ink::block:
      return "block";
    default:
      return "item";
  }
}

std::string_view stroke_of(const Shape& shape) {
  if (shape.form == Shape::Form::arrow) return shape.ink == Ink::warp ? "arrow jump" : "arrow";
  switch (shape.ink) {
    case Ink::outline:
      return "outline";
    case Ink::leg:
      return "leg";
    case Ink::severed:
      return "severed";
    case Ink::barrier:
      return "barrier";
    case Ink::platform:
      return "platform";
    case Ink::ladder:
      return "ladder";
    case Ink::hazard:
      return "hazard";
    case Ink::water:
      return "water";
    case Ink::spring:
      return "spring";
    case Ink::arc:
      return "arc";
    default:
      return "line";
  }
}

std::vector<Vec2> clockwise(std::vector<Vec2> corners) {
  double area = 0;
  for (std::size_t i = 2; i < corners.size(); ++i)
    area += cross(corners[i - 1] - corners[0], corners[i] - corners[0]);
  if (area < 0) std::reverse(corners.begin(), corners.end());
  return corners;
}

std::optional<Vec2> place_of(const Finding& finding, const Web& web, const Picture& picture) {
  const std::span<const Thing> things = web.things();
  std::optional<Vec2> place;
  for (std::size_t i = 0; i < things.size(); ++i) {
    if (things[i].at != finding.about.at || things[i].map != finding.about.map) continue;
    if (things[i].label == finding.about.label) return picture.things[i];
    if (things[i].subject == finding.about.subject) place = picture.things[i];
  }
  if (place || finding.witness.steps.empty() || !finding.witness.steps.back().leg) return place;
  // A step that crosses no thing is shown by the floor that it leads to.
  const NodeId node = web[finding.witness.steps.back().leg].to;
  for (const Shape& shape : picture.shapes) {
    if (shape.node == node && !shape.points.empty()) return middle_of(shape.points);
  }
  return {};
}

std::vector<std::size_t> breaks_in(const Playthrough& play, std::span<const Vec2> points) {
  // No picture stretches a move this much.
  constexpr double stretch = 8;
  std::vector<std::size_t> breaks;
  for (std::size_t i = 1; i < points.size(); ++i) {
    if (std::binary_search(play.landings.begin(), play.landings.end(), i) ||
        length(points[i] - points[i - 1]) >
            stretch * length(play.spots[i].at - play.spots[i - 1].at))
      breaks.push_back(i);
  }
  return breaks;
}

Vec2 middle_of(std::span<const Vec2> corners) {
  Vec2 sum;
  for (const Vec2 corner : corners) sum = sum + corner;
  return sum / static_cast<double>(corners.size());
}

}  // namespace wend::report
