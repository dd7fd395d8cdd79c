#include "rules/tiles/side_on/shapes.hpp"

#include <algorithm>
#include <tuple>

#include "base/ranges.hpp"
#include "base/sorted.hpp"
#include "geom/polygon.hpp"

namespace wend::tiles {
namespace {

bool is_a_box(const std::vector<Vec2>& points) {
  const auto [low, high] = bounds_of(points);
  for (std::size_t i = 0; i < points.size(); ++i) {
    const Vec2 a = points[i];
    const Vec2 b = points[(i + 1) % points.size()];
    const bool on_side = (a.x == b.x && (a.x == low.x || a.x == high.x)) ||
                         (a.y == b.y && (a.y == low.y || a.y == high.y));
    if (!on_side) return false;
  }
  return true;
}

/// By the even-odd rule, a trapezoid between each two upright lines through corners.
std::vector<std::vector<Vec2>> trapezoids_in(const std::vector<Vec2>& points) {
  std::vector<double> stops;
  stops.reserve(points.size());
  for (const Vec2 point : points) stops.push_back(point.x);
  sort_unique(stops);
  std::vector<std::vector<Vec2>> found;
  for (std::size_t i = 1; i < stops.size(); ++i) {
    const double left = stops[i - 1];
    const double right = stops[i];
    // The heights of each side that crosses the strip, at its left and its right.
    std::vector<std::pair<double, double>> sides;
    for (std::size_t k = 0; k < points.size(); ++k) {
      const Vec2 a = points[k];
      const Vec2 b = points[(k + 1) % points.size()];
      if (std::min(a.x, b.x) > left || std::max(a.x, b.x) < right) continue;
      const auto at = [&](double x) {
        return x == b.x ? b.y : a.y + (b.y - a.y) * (x - a.x) / (b.x - a.x);
      };
      sides.emplace_back(at(left), at(right));
    }
    std::sort(sides.begin(), sides.end(),
              [](auto a, auto b) { return a.first + a.second < b.first + b.second; });
    for (std::size_t k = 1; k < sides.size(); k += 2) {
      // Sides that cross each other are taken as the hull of both.
      const auto [top_left, bottom_left] = std::minmax(sides[k - 1].first, sides[k].first);
      const auto [top_right, bottom_right] = std::minmax(sides[k - 1].second, sides[k].second);
      found.push_back(
          {{left, top_left}, {right, top_right}, {right, bottom_right}, {left, bottom_left}});
    }
  }
  return found;
}

}  // namespace

std::vector<side::Box> joined_boxes(std::vector<side::Box> boxes, bool in_rows) {
  using Axis = double Vec2::*;
  for (const auto& [along, across] :
       {std::pair<Axis, Axis>{&Vec2::x, &Vec2::y}, {&Vec2::y, &Vec2::x}}) {
    if (!in_rows && along == &Vec2::x) continue;
    const auto rank = [row = along, band = across](const side::Box& box) {
      return std::tuple(box.low.*band, box.high.*band, box.low.*row, box.high.*row);
    };
    std::sort(boxes.begin(), boxes.end(),
              [&](const auto& a, const auto& b) { return rank(a) < rank(b); });
    std::vector<side::Box> joined;
    for (const side::Box& box : boxes) {
      side::Box* last = joined.empty() ? nullptr : &joined.back();
      if (last != nullptr && last->low.*across == box.low.*across &&
          last->high.*across == box.high.*across && box.low.*along <= last->high.*along) {
        *last = last->joined(box);
      } else {
        joined.push_back(box);
      }
    }
    boxes = std::move(joined);
  }
  return boxes;
}

void add_parts(std::span<const Outline> outlines, const side::Part& model,
               std::vector<side::Part>& parts) {
  std::vector<side::Box> boxes;
  const auto add = [&](std::vector<Vec2> corners) {
    if (is_a_box(corners)) {
      const auto [low, high] = bounds_of(corners);
      // Each row of platforms is one of its own.
      return boxes.push_back(
          {low, {high.x, model.kind == side::Part::Kind::platform ? low.y : high.y}});
    }
    parts.emplace_back(model).corners = std::move(corners);
  };
  for (const Outline& outline : outlines) {
    const std::vector<Vec2>& points = outline.points;
    if (points.empty()) continue;
    if (!outline.closed && points.size() > 1) {
      for (std::size_t i = 1; i < points.size(); ++i) add({points[i - 1], points[i]});
    } else if (points.size() <= 3 || is_a_box(points)) {
      add(points);
    } else {
      for (std::vector<Vec2>& corners : trapezoids_in(points)) add(std::move(corners));
    }
  }
  for (const side::Box& box : joined_boxes(std::move(boxes))) parts.emplace_back(model).box = box;
}

}  // namespace wend::tiles
