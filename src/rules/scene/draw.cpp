// Draws a scene from above.

#include <set>

#include "base/text.hpp"
#include "geom/trig.hpp"
#include "rules/scene/storeys.hpp"

namespace wend::scene {
namespace {

using Form = Shape::Form;

/// Thins out marks that would overprint: one is taken in each cube of a lattice.
class Spacing {
 public:
  explicit Spacing(double side) : side_(side) {}
  bool takes(Vec3 at) {
    const Vec3 cube = at / side_;
    return taken_.insert({std::llround(cube.x), std::llround(cube.y), std::llround(cube.z)}).second;
  }

 private:
  double side_;
  std::set<std::array<std::int64_t, 3>> taken_;
};

/// Seen from above, with ground that lies over other ground in a panel of its own.
class Painter {
 public:
  explicit Painter(const LevelData& data)
      : data_(data),
        graph_(*data.graph),
        navmesh_(graph_.navmesh),
        metrics_(graph_.setting.metrics),
        all_(data.scene.solids().bounds()),
        storeys_(data) {
    const Vec3 size = all_.high - all_.low;
    picture_.unit = std::max(1.5 * metrics_.radius, std::max(size.x, size.z) / 48);
  }

  [[nodiscard]] Vec2 place(Vec3 at) const { return place(flat(at), storeys_.at(at)); }

  Picture run() && {
    for (std::size_t storey = 0; storey < storeys_.size(); ++storey) draw_storey(storey);
    draw_moves();
    add_anchors();
    for (const EntityId id : data_.starts) mark(Ink::start, data_.entities[id].thing.at, "start");
    for (const EntityId id : data_.destinations) {
      const PlacedEntity& entity = data_.entities[id];
      const bool counts_as_item = entity.is(Role::exit) && !entity.ends_play;
      mark(counts_as_item ? Ink::item : ink_of(entity).value_or(Ink::item), entity.thing.at,
           entity.thing.label);
    }
    for (const Thing& thing : data_.web.things()) picture_.things.push_back(place(thing.at));
    picture_.legend = {{Ink::leg, "float zone"},
                       {Ink::severed, "send-back or hazard"},
                       {Ink::barrier, "door or moving box"},
                       {Ink::arc, "jump"}};
    return std::move(picture_);
  }

 private:
  [[nodiscard]] Vec2 place(Vec2 at, std::size_t storey) const {
    const Vec3 size = all_.high - all_.low + cube(3 * picture_.unit);
    const auto row = static_cast<std::size_t>(std::max(1.0, 80 * picture_.unit / size.x));
    const std::size_t line = storey / row;
    return at +
           Vec2{size.x * static_cast<double>(storey % row), size.z * static_cast<double>(line)};
  }
  void add(Form form, Ink ink, std::span<const Vec2> points, std::size_t storey, NodeId node = {}) {
    Shape& shape = picture_.shapes.emplace_back(Shape{form, ink, {}, "", node});
    for (const Vec2 point : points) shape.points.push_back(place(point, storey));
    if (form == Form::line && points.size() > 2) shape.points.push_back(shape.points.front());
  }

  void mark(Ink ink, Vec3 at, std::string text) {
    picture_.shapes.push_back({Form::mark, ink, {place(at)}, std::move(text)});
  }

  void add_anchors() {
    const auto stride = static_cast<int>(std::max(1.0, picture_.unit / navmesh_.cell));
    for (int z = 0; z < navmesh_.depth; z += stride) {
      for (int x = 0; x < navmesh_.width; x += stride) {
        for (const FloorCell& floor_cell : navmesh_.floor_cells_at(x, z)) {
          if (floor_cell.polygon == nowhere || storeys_.of(floor_cell.polygon) == nowhere) continue;
          const Vec3 at = navmesh_.middle(x, z, floor_cell);
          picture_.anchors.push_back({at, place(flat(at), storeys_.of(floor_cell.polygon))});
        }
      }
    }
  }

  /// Whether some of a storey's ground lies over or under a box.
  [[nodiscard]] bool is_passed(const PlacedBox& box, std::size_t storey) const {
    const auto [left, top] = navmesh_.cell_of(box.bounds.low);
    const auto [right, bottom] = navmesh_.cell_of(box.bounds.high);
    for (std::int64_t z = top; z <= bottom; ++z) {
      for (std::int64_t x = left; x <= right; ++x) {
        for (const FloorCell& floor_cell : navmesh_.floor_cells_at(x, z)) {
          if (floor_cell.polygon != nowhere && storeys_.of(floor_cell.polygon) == storey &&
              box.outline.depth(flat(navmesh_.middle(x, z, floor_cell))) > 0) {
            return true;
          }
        }
      }
    }
    return false;
  }

  void draw_storey(std::size_t storey) {
    const Heights floor = storeys_[storey];
    for (std::uint32_t i = 0; i < navmesh_.polygons.size(); ++i) {
      if (storeys_.of(i) == storey)
        add(Form::polygon, Ink::floor, navmesh_.footprint_of(i).shape(), storey,
            NodeId(data_.web_node_of[i]));
    }
    const Heights band = {floor.low + metrics_.step, floor.high + metrics_.height};
    // What stands on the ground of another panel is drawn there.
    const auto stands_here = [&](const Bounds& box) {
      return box.low.y <= band.low || storeys_.at(raised(flat(box.centre()), box.low.y)) == storey;
    };
    for (const Face& face : graph_.solids.mesh->faces) {
      if (std::abs(face.normal.y) >= metrics_.walkable_normal_y) continue;
      const Footprint part = Patch{face.corners}.slice(band);
      const auto& [a, b, c] = face.corners;
      if (part.count > 1 && stands_here({least(a, least(b, c)), most(a, most(b, c))}))
        add(Form::line, Ink::outline, part.shape(), storey);
    }
    for (const Face& face : graph_.setting.obstacles.solids().mesh->faces) {
      const Footprint part = Patch{face.corners}.slice({floor.low - metrics_.step, band.high});
      if (part.count > 1 && std::abs(face.normal.y) < metrics_.walkable_normal_y)
        add(Form::line, Ink::barrier, part.shape(), storey);
    }
    for (std::size_t i = 0; i < graph_.setting.still_boxes; ++i) {
      const PlacedBox& box = graph_.solids.boxes[i];
      if (box.bounds.high.y < floor.low - metrics_.step / 2 || box.bounds.low.y >= band.high ||
          !stands_here(box.bounds))
        continue;
      const std::span<const Vec2> outline = box.outline.points();
      if (box.bounds.high.y <= band.low || is_passed(box, storey)) {
        add(Form::line, Ink::outline, outline, storey);
      } else {
        add(outline.size() > 2 ? Form::polygon : Form::line, Ink::wall, outline, storey);
      }
    }
    if (storeys_.size() == 1) return;
    const auto brief = [](double y) { return std::round(y * 10) / 10 + 0.0; };
    picture_.shapes.push_back(
        {Form::text,
         Ink::caption,
         {place(flat(all_.low) - Vec2{0, picture_.unit / 2}, storey)},
         cat("y = ", brief(floor.low),
             brief(floor.low) == brief(floor.high) ? "" : cat(" to ", brief(floor.high)))});
  }

  void draw_box(const Box& box, Ink ink, const std::string& caption, double y) {
    const std::size_t storey = storeys_.at(raised(flat(box.centre), y));
    add(Form::line, ink, Outline(box).points(), storey);
    if (!caption.empty()) {
      picture_.shapes.push_back(
          {Form::text,
           Ink::place,
           {place(flat(bounds_of(box).low), storey) + Vec2{0.2, 0.9} * picture_.unit},
           caption});
    }
  }

  /// In the panels of its bottom and its top.
  void draw_zone(const Zone& zone, Ink ink, const std::string& caption) {
    const Bounds box = bounds_of(zone);
    draw_box({zone.centre, zone.half}, ink, caption, box.low.y);
    const Vec2 middle = flat(zone.centre);
    if (storeys_.at(raised(middle, box.high.y)) != storeys_.at(raised(middle, box.low.y)))
      draw_box({zone.centre, zone.half}, ink, caption, box.high.y);
  }

  /// Of jumps that lie close together, only the first.
  void draw_jumps() {
    Spacing spacing(3 * picture_.unit);
    for (const Link& link : graph_.links) {
      if (link.kind == LinkKind::jump && spacing.takes((link.via + link.right) / 2))
        add(Form::line, Ink::arc, std::array{flat(link.via), flat(link.right)},
            storeys_.at(link.via));
    }
  }

  void draw_moves() {
    const Setting& setting = graph_.setting;
    for (std::size_t i = 0; i < setting.doors.size(); ++i) {
      const Box& box = setting.doors[i].box;
      draw_box(box, Ink::barrier, "", bounds_of(box).low.y);
      const Entity& door = data_.entities[data_.doors[i]];
      mark(Ink::door, door.thing.at,
           door.key.empty() ? door.name : cat(door.thing.label, ", which needs key ", door.key));
    }
    for (const Elevator& elevator : setting.elevators) {
      for (const Box& box : {elevator.box, shifted(elevator.box, elevator.travel)})
        draw_box(box, Ink::barrier, "elevator", bounds_of(box).high.y);
    }
    for (const Spinner& spinner : setting.spinners) {
      const double y = bounds_of(spinner.box).low.y;
      draw_box(spinner.box, Ink::barrier, "", y);
      std::vector<Vec2> circle;
      for (int turn = 0; turn < 36 && flat(spinner.axis) == Vec2{}; ++turn) {
        const double reach = length(Outline(spinner.box).points()[0] - flat(spinner.box.centre));
        circle.push_back(flat(spinner.box.centre) + unit_at_degrees(10.0 * turn) * reach);
      }
      add(Form::line, Ink::outline, circle, storeys_.at(raised(flat(spinner.box.centre), y)));
    }
    for (const Zone& zone : data_.map.layout.float_zones) draw_zone(zone, Ink::leg, "float");
    for (const Zone& zone : data_.map.layout.ladders) draw_zone(zone, Ink::ladder, "ladder");
    for (const AuthoredLink& link : setting.links)
      picture_.shapes.push_back({Form::arrow, Ink::warp, {place(link.from), place(link.to)}});
    draw_jumps();
    for (std::size_t i = 0; i < setting.send_backs.size(); ++i) {
      const SendBack& send_back = setting.send_backs[i];
      const Vec3 at = send_back.zone.centre - Vec3{0, send_back.zone.half.y, 0};
      draw_box({send_back.zone.centre, send_back.zone.half}, Ink::severed, "", at.y);
      if (i + data_.map.hazards.size() >= setting.send_backs.size()) continue;
      picture_.shapes.push_back({Form::arrow, Ink::warp, {place(at), place(send_back.to)}});
      mark(Ink::warp, at, data_.map.send_backs[i].name);
      picture_.shapes.back().points.push_back(place(send_back.to));
    }
    draw_one_way_legs();
  }

  void draw_one_way_legs() {
    Spacing spacing(3 * picture_.unit);
    for (std::size_t i = 0; i < data_.leg_moves.size(); ++i) {
      if (data_.web.legs()[i].how != Move::one_way) continue;
      const Link& link = *data_.leg_moves[i].links.front();
      if (link.kind == LinkKind::jump ||
          (graph_.is_polygon(link.from) && storeys_.of(link.from) == nowhere))
        continue;
      const std::array ends = {flat(link.via), flat(graph_.nodes[link.to])};
      if (ends[0] != ends[1] && spacing.takes(link.via))
        add(Form::arrow, Ink::one_way, ends, storeys_.at(link.via));
    }
  }

  const LevelData& data_;
  const NavGraph& graph_;
  const NavMesh& navmesh_;
  const BodyMetrics& metrics_;
  Bounds all_;
  Storeys storeys_;
  Picture picture_;
};

}  // namespace

Picture draw(const LevelData& data) { return Painter(data).run(); }

std::vector<Vec2> on_picture(const LevelData& data, std::span<const Spot> spots) {
  const Painter painter(data);
  std::vector<Vec2> points;
  points.reserve(spots.size());
  for (const Spot& spot : spots) points.push_back(painter.place(spot.at));
  return points;
}

}  // namespace wend::scene
