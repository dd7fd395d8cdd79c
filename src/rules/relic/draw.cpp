#include <cmath>

#include "geom/polygon.hpp"
#include "geom/trig.hpp"
#include "rules/relic/level_data.hpp"

namespace wend::relic {
namespace {

using volume::RoundedShape;

/// Looks along one axis.
struct View {
  const char* caption;
  double Vec3::* down;
  /// -1 where that axis points up the page.
  double sign;
  Vec2 offset = {};

  [[nodiscard]] Vec2 operator()(Vec3 at) const { return offset + Vec2{at.x, sign * (at.*down)}; }
};

Bounds bounds_of(const LevelData& level) {
  const std::vector<RoundedShape>& rooms = level.roadmap().space->rooms.all;
  Bounds bounds = rooms.empty() ? Bounds{{}, {1, 1, 1}} : rooms.front().bounds();
  for (const RoundedShape& room : rooms) {
    bounds = {least(bounds.low, room.bounds().low), most(bounds.high, room.bounds().high)};
  }
  return bounds;
}

View from_above(const Bounds& bounds) {
  return {
      "from above: x to the right, z up the page", &Vec3::z, -1, {-bounds.low.x, bounds.high.z}};
}

// All outlines wind the same way, so that overlapping ones fill as one.
std::vector<Vec2> outline_of(const RoundedShape& shape, const View& view) {
  const Vec2 a = view(shape.a);
  const Vec2 b = view(shape.b);
  if (shape.box) {
    const auto [top, bottom] = std::minmax(a.y, b.y);
    return {{a.x, top}, {b.x, top}, {b.x, bottom}, {a.x, bottom}, {a.x, top}};
  }
  const Vec2 along = a == b ? Vec2{1, 0} : (b - a) / length(b - a);
  std::vector<Vec2> points;
  for (const double side : {1.0, -1.0}) {
    for (int degrees = -90; degrees <= 90; degrees += 10)
      points.push_back((side > 0 ? b : a) + rotated(along, degrees) * (side * shape.radius));
  }
  points.push_back(points.front());
  return points;
}

std::vector<Vec2> outline_of(const volume::Plug& plug, const View& view) {
  if (plug.outline.empty()) return outline_of({plug.bounds.low, plug.bounds.high, 0, true}, view);
  std::vector<Vec2> points;
  points.reserve(plug.outline.size() + 1);
  for (const Vec3 corner : plug.outline) points.push_back(view(corner));
  points.push_back(points.front());
  return points;
}

class Painter {
 public:
  explicit Painter(const LevelData& level) : level_(level), roadmap_(level.roadmap()) {}

  Picture run() && {
    const Bounds bounds = bounds_of(level_);
    const Vec3 size = bounds.high - bounds.low;
    picture_.unit = std::max({size.x / 46, size.y / 36, size.z / 36});
    right_ = std::max(size.x, 36 * picture_.unit);
    const double gap = 3 * picture_.unit;
    const View top = from_above(bounds);
    const View side = {"from the side: x to the right, y up the page",
                       &Vec3::y,
                       -1,
                       {-bounds.low.x, size.z + gap + bounds.high.y}};
    add(Shape::Form::text, Ink::caption, {{0, -gap / 3}}, top.caption);
    add(Shape::Form::text, Ink::caption, {{0, size.z + gap * 2 / 3}}, side.caption);
    for (const View& view : {top, side}) {
      paint_space(view);
      paint_web(view);
      add_pane(view, bounds);
    }
    const Web web = derive(level_);
    for (const Thing& thing : web.things())
      picture_.things.push_back(top(thing.at - level_.relic.origin));
    return std::move(picture_);
  }

 private:
  Shape& add(Shape::Form shape, Ink ink, std::vector<Vec2> points, std::string text = {}) {
    return picture_.shapes.emplace_back(Shape{shape, ink, std::move(points), std::move(text)});
  }

  void add_pane(const View& view, const Bounds& bounds) {
    const Vec3 origin = level_.relic.origin;
    const auto axis = [&](Vec3 unit) { return view(unit) - view({}); };
    const Box2 box = wend::bounds_of(std::array{view(bounds.low), view(bounds.high)});
    picture_.panes.push_back({.low = box.low,
                              .high = box.high,
                              .origin = view(-origin),
                              .axes = {axis({1, 0, 0}), axis({0, 1, 0}), axis({0, 0, 1})}});
    for (const auto& vertex : roadmap_.vertices)
      picture_.anchors.push_back({vertex.at + origin, view(vertex.at)});
  }

  void paint_space(const View& view) {
    const std::vector<RoundedShape>& rooms = roadmap_.space->rooms.all;
    for (std::uint32_t i = 0; i < rooms.size(); ++i) {
      // A room takes the fate of the node nearest to its middle.
      volume::Neighbour middle(infinity, 0);
      for (const std::uint32_t node : roadmap_.nodes_in({&i, 1}))
        middle = std::min(middle, {length(roadmap_.vertices[node].at - rooms[i].centre()), node});
      Shape& floor = add(Shape::Form::polygon, Ink::floor, outline_of(rooms[i], view));
      if (middle.first < infinity) floor.node = NodeId(middle.second);
      add(Shape::Form::line, Ink::outline, outline_of(rooms[i], view));
    }
    for (const RoundedShape& solid : roadmap_.space->solids.all)
      add(Shape::Form::polygon, Ink::wall, outline_of(solid, view));
  }

  void paint_web(const View& view) {
    for (const Ink ink : {Ink::leg, Ink::severed}) {
      for (const volume::Edge& rail : roadmap_.edges) {
        if ((rail.shut > 0) == (ink == Ink::severed))
          add(Shape::Form::line, ink,
              {view(roadmap_.vertices[rail.a].at), view(roadmap_.vertices[rail.b].at)});
      }
    }
    for (const volume::BarrierShape& barrier_shape : roadmap_.barrier_set.shapes->all) {
      add(Shape::Form::line, Ink::barrier, outline_of(barrier_shape.ball, view));
      for (const volume::Plug& plug : barrier_shape.plugs)
        add(Shape::Form::line, Ink::barrier, outline_of(plug, view));
    }
    for (const Point& point : level_.relic.points) {
      const std::uint32_t node = level_.node_of(point);
      const Vec2 at = view(roadmap_.vertices[node].at);
      add(Shape::Form::mark, node == level_.start ? Ink::start : Ink::place, {at}, point.display);
      if (point.hidden) add(Shape::Form::mark, Ink::hidden, {at}, point.display);
      label(at, point.key);
    }
  }

  // Beside its place, and moved down past any label that is there already.
  void label(Vec2 place, const std::string& text) {
    const double unit = picture_.unit;
    const double width = 0.45 * unit * static_cast<double>(text.size());
    Vec3 at = {place.x + 0.6 * unit, place.y + 0.9 * unit};
    if (at.x + width > right_) at.x = place.x - 0.6 * unit - width;
    Bounds box;
    const auto taken = [&](const Bounds& other) { return other.meets(box); };
    for (int tries = 0; tries < 4; ++tries, at.y += 0.85 * unit) {
      box = {at, at + Vec3{width, 0.8 * unit}};
      if (std::none_of(labels_.begin(), labels_.end(), taken)) break;
    }
    labels_.push_back(box);
    add(Shape::Form::text, Ink::place, {{box.low.x, box.low.y}}, text);
  }

  const LevelData& level_;
  const volume::Roadmap& roadmap_;
  Picture picture_;
  double right_ = 0;
  std::vector<Bounds> labels_;
};

}  // namespace

std::vector<Vec2> on_picture(const LevelData& level, std::span<const Spot> spots) {
  const View top = from_above(bounds_of(level));
  std::vector<Vec2> points;
  points.reserve(spots.size());
  for (const Spot& spot : spots) points.push_back(top(spot.at - level.relic.origin));
  return points;
}

Picture draw(const LevelData& level) { return Painter(level).run(); }

}  // namespace wend::relic
