// Draws a side-on level: its terrain, a band over each span, and the arc of each sure leg.

#include <cmath>

#include "base/ranges.hpp"
#include "base/text.hpp"
#include "rules/tiles/assembly/panes.hpp"
#include "rules/tiles/side_on/frames.hpp"
#include "rules/tiles/side_on/level.hpp"

namespace wend::tiles {
namespace {

/// Rooms are drawn side by side in rows, at one unit to a cell.
class SidePicture {
 public:
  explicit SidePicture(const SideOn& side_on)
      : level_(side_on.level),
        made_(side_on.made),
        derivation_(side_on.derivation),
        survey_(derivation_.network.survey()) {
    const double row_width = 1.5 * std::sqrt(static_cast<double>(level_.board.kinds.size()));
    Vec2 cursor;
    double row_height = 0;
    for (const CellGrid& grid : level_.board.grids) {
      const Area& area = grid.area();
      if (cursor.x > 0 && cursor.x + area.width > row_width)
        cursor = {0, cursor.y + std::exchange(row_height, 0) + 6};
      origins_.push_back(cursor - Vec2{1.0 * area.origin.x, 1.0 * area.origin.y});
      cursor.x += area.width + 4;
      row_height = std::max<double>(row_height, area.height);
    }
  }

  /// A position in cells is the middle of that cell.
  [[nodiscard]] Vec2 place(std::uint32_t room, Vec3 at) const {
    return origins_[room] + Vec2{at.x + 0.5, at.y + 0.5};
  }

  Picture draw() && {
    for (std::uint32_t room = 0; room < origins_.size(); ++room) draw_room(room);
    for (std::size_t vertex = 0; vertex < derivation_.nodes.size(); ++vertex)
      draw_span(side::VertexId(vertex));
    side::Runner runner(survey_);
    for (const side::SureLeg& leg : derivation_.network.sure_legs()) {
      if (leg.via || leg.script.holds.empty() || leg.to == side::Survey::death) continue;
      add(Shape::Form::line, Ink::arc, survey_.room_of(leg.from),
          side::turns_of(side::arc_of(runner, leg), made_.course.tile / 20));
    }
    draw_things();
    for (std::uint32_t map_index = 0; map_index < level_.maps.size(); ++map_index) {
      const std::uint32_t room = level_.offsets[map_index].grid;
      picture_.panes.push_back(pane_of(level_, map_index, [&](Vec2 pixel) {
        return origins_[room] + projected(level_.board.grids[room].lattice(), false, pixel);
      }));
    }
    picture_.legend = {{Ink::arc, "sure jump"}};
    return std::move(picture_);
  }

 private:
  void add(Shape::Form form, Ink ink, std::uint32_t room, std::vector<Vec2> pixels,
           NodeId node = {}) {
    const CellGrid& grid = level_.board.grids[room];
    const Area& area = grid.area();
    const Vec2 cell = grid.lattice().cell;
    // A little of the sky is shown, for the arcs that go there.
    for (Vec2& point : pixels)
      point = origins_[room] + Vec2{std::clamp<double>(point.x / cell.x, area.origin.x - 1,
                                                       area.origin.x + area.width + 1),
                                    std::clamp<double>(point.y / cell.y, area.origin.y - 3,
                                                       area.origin.y + area.height + 1)};
    picture_.shapes.push_back({form, ink, std::move(pixels), "", node});
  }

  [[nodiscard]] static std::vector<Vec2> corners_of(const side::Part& part) {
    const auto [low, high] = part.box;
    return part.corners.empty() ? std::vector<Vec2>{low, {high.x, low.y}, high, {low.x, high.y}}
                                : part.corners;
  }

  void draw_part(std::uint32_t room, const side::Part& part) {
    using Kind = side::Part::Kind;
    std::vector<Vec2> corners = corners_of(part);
    const bool has_area =
        corners.size() > 2 && part.box.low.x < part.box.high.x && part.box.low.y < part.box.high.y;
    if (part.kind == Kind::wall && !part.gate)
      return add(has_area ? Shape::Form::polygon : Shape::Form::line, Ink::wall, room,
                 std::move(corners));
    if (part.kind == Kind::sensor &&
        (part.tag == 0 || made_.course.sensors[part.tag].kind != side::Sensor::Kind::hazard))
      return;
    constexpr std::array inks = {Ink::barrier, Ink::platform, Ink::ladder,
                                 Ink::spring,  Ink::water,    Ink::hazard};
    corners.push_back(corners.front());
    add(Shape::Form::line, inks[static_cast<int>(part.kind)], room, std::move(corners));
    std::vector<Vec2> path = {part.box.centre()};
    for (const Vec2 offset : part.path) path.push_back(part.box.centre() + offset);
    if (part.loops) path.push_back(path.front());
    if (part.moves()) add(Shape::Form::line, Ink::outline, room, std::move(path));
  }

  void draw_room(std::uint32_t room) {
    std::vector<std::string> names;
    for (std::uint32_t map_index = 0; map_index < level_.maps.size(); ++map_index) {
      if (level_.offsets[map_index].grid != room) continue;
      names.push_back(level_.maps[map_index].map.name);
      std::vector<Vec2> rim = corners_of({.box = box_of_map(level_, map_index)});
      rim.push_back(rim.front());
      add(Shape::Form::line, Ink::outline, room, std::move(rim));
    }
    const Square first = level_.board.grids[room].area().origin;
    if (origins_.size() > 1)
      picture_.shapes.push_back(
          {Shape::Form::text,
           Ink::caption,
           {place(room, point_of(first)) - Vec2{0.5, 1.2}},
           names.size() > 1 ? cat(names[0], " and ", names.size() - 1, " more") : names[0]});
    for (const side::Part& part : made_.course.rooms[room].terrain.parts()) {
      if (!part.slick) draw_part(room, part);
    }
  }

  void draw_span(side::VertexId vertex) {
    const side::Span* span = survey_.span_of(vertex);
    if (span == nullptr || !span->is_safe) return;
    const std::uint32_t room = survey_.room_of(vertex);
    const side::Space& space = survey_.space(survey_[vertex].space);
    const NodeId node = derivation_.node_of(vertex);
    if (!node && survey_.is_at_will(survey_[vertex].space)) return;
    const Vec2 up{0, -0.6 * std::min(space.size.y, made_.course.tile)};
    if (span->ladder)
      return add(Shape::Form::polygon, Ink::floor, room,
                 corners_of({.box = span->box.grown({-up.y / 3, 0})}), node);
    for (const std::uint32_t i : span->stretches) {
      const side::Stretch& stretch = space.stretches[i];
      const side::Line& floor = space.slabs.pieces[stretch.piece].floor;
      const Vec2 left{stretch.left, floor.at(stretch.left)};
      const Vec2 right{stretch.right, floor.at(stretch.right)};
      // The top of the map's own edge is no ground to show.
      if (!node &&
          !level_.board.grids[room].area().contains(square_of(level_, room, (left + right) / 2)))
        continue;
      add(Shape::Form::polygon, Ink::floor, room, {left, right, right + up, left + up}, node);
    }
  }

  void draw_things() {
    for (const Thing& thing : derivation_.web.things()) {
      const auto map = ranges::find_if(
          level_.maps, [&](const SourceMap& each) { return each.map.name == thing.map; });
      picture_.things.push_back(place(
          map == level_.maps.end() ? 0 : level_.offsets[map - level_.maps.begin()].grid, thing.at));
    }
    for (const EntityId id : level_.entities.ids()) {
      const PlacedEntity& entity = level_.entities[id];
      const Vec2 at = picture_.things[id.index()] =
          place(level_.offsets[entity.map_index].grid, entity.thing.at);
      const std::optional<Ink> ink = ink_of(entity);
      if (!ink || entity.cells.empty() || (ink == Ink::door && !entity.ever_locked())) continue;
      picture_.shapes.push_back({Shape::Form::mark, *ink, {at}, entity.thing.label});
      if (ink != Ink::warp || entity.arrivals.empty()) continue;
      const Cell landing = entity.arrivals.front();
      picture_.shapes.back().points.push_back(
          place(level_.board.grid_index(landing), level_.board.position(landing)));
    }
    for (const Start& start : level_.starts)
      picture_.shapes.push_back(
          {Shape::Form::mark,
           Ink::start,
           {place(level_.board.grid_index(start.cell), level_.board.position(start.cell))},
           "start"});
  }

  const LevelData& level_;
  const SideCourse& made_;
  const SideDerivation& derivation_;
  const side::Survey& survey_;
  /// By room, where its cell (0, 0) is drawn.
  std::vector<Vec2> origins_;
  Picture picture_;
};

}  // namespace

Picture draw(const SideOn& side_on) { return SidePicture(side_on).draw(); }

std::vector<Vec2> on_picture(const SideOn& side_on, std::span<const Spot> spots) {
  const SidePicture picture(side_on);
  std::vector<Vec2> points;
  points.reserve(spots.size());
  for (const Spot& spot : spots) points.push_back(picture.place(spot.frame, spot.at));
  return points;
}

}  // namespace wend::tiles
