#include "report/html/canvas.hpp"

#include <algorithm>
#include <cmath>

#include "base/text.hpp"

namespace wend::report {

std::string line_of(const PageJson& json) {
  std::string line;
  for (const char c : json.dump(-1, ' ', true, PageJson::error_handler_t::replace)) {
    if (c == '<') {
      line += "\\u003c";
    } else {
      line += c;
    }
  }
  return line;
}

Canvas::Canvas(Picture picture) : picture_(std::move(picture)) {
  std::vector<Vec2> points;
  for (const Shape& shape : picture_.shapes) {
    if (shape.ink != Ink::caption || !has_maps())
      points.insert(points.end(), shape.points.begin(), shape.points.end());
  }
  sheets_ = {points.empty() ? Box2{} : bounds_of(points)};
  low_ = sheets_.front().low;
  if (!has_maps()) return;
  std::vector<std::vector<Vec2>> corners;
  for (const Pane& pane : picture_.panes) {
    corners.resize(std::max<std::size_t>(corners.size(), pane.sheet + 1));
    corners[pane.sheet].insert(corners[pane.sheet].end(), {pane.low, pane.high});
  }
  sheets_.clear();
  for (const std::vector<Vec2>& each : corners) sheets_.push_back(bounds_of(each));
}

Canvas::Point Canvas::whole(Vec2 point) const {
  const Vec2 at = (point - low_) * scale();
  return {std::llround(at.x), std::llround(at.y)};
}

PageJson Canvas::exact(Vec2 point) const {
  const Vec2 at = (point - low_) * scale();
  return PageJson::array({at.x, at.y});
}

PageJson Canvas::json_of(Box2 box) const {
  const auto [left, top] = whole(box.low);
  const auto [right, bottom] = whole(box.high);
  return {left, top, right, bottom};
}

std::string Canvas::path_of(std::span<const Vec2> points) const {
  auto [x, y] = whole(points.front());
  std::string path = cat("M", x, " ", y);
  for (std::size_t i = 1; i < points.size(); ++i) {
    const auto [next_x, next_y] = whole(points[i]);
    const std::int64_t dx = next_x - std::exchange(x, next_x);
    const std::int64_t dy = next_y - std::exchange(y, next_y);
    path += dy == 0 ? cat("h", dx) : dx == 0 ? cat("v", dy) : cat("l", dx, " ", dy);
  }
  return path;
}

// Shapes come map by map, so the search begins where the last one ended.
std::size_t Canvas::map_at(Vec2 point) {
  const std::size_t count = has_maps() ? picture_.panes.size() : 0;
  std::pair<double, std::size_t> nearest(std::numeric_limits<double>::infinity(), 0);
  for (std::size_t step = 0; step < count && nearest.first > 0; ++step) {
    const std::size_t i = (last_map_ + step) % count;
    const Pane& pane = picture_.panes[i];
    const double off = std::max(
        {pane.low.x - point.x, point.x - pane.high.x, pane.low.y - point.y, point.y - pane.high.y});
    nearest = std::min(nearest, {off, i});
  }
  return last_map_ = nearest.second;
}

std::vector<Vec2> Canvas::places_of(const Thing& thing) const {
  std::vector<Vec2> places;
  for (const Pane& pane : picture_.panes) {
    if (!has_maps() || pane.map == thing.map) places.push_back(pane.place(thing.at));
  }
  return places;
}

}  // namespace wend::report
