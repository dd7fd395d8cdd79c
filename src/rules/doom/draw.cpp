#include "rules/doom/draw.hpp"

#include <algorithm>
#include <set>
#include <tuple>

#include "base/text.hpp"
#include "geom/polygon.hpp"
#include "rules/doom/derive/derivation.hpp"
#include "rules/doom/map/specials.hpp"
#include <wend/sectors/tree.hpp>
#include <wend/sectors/world.hpp>

namespace wend::doom {
namespace {

using Form = Shape::Form;

// A sector that is too thin to have a node, such as a door or a stair, takes the node of a
// neighbour that it is level with.
std::vector<NodeId> spread(const MapData& map_data, std::span<const NodeId> own) {
  const sectors::Map& plan = map_data.plan();
  const sectors::Body body;
  std::vector<NodeId> nodes(own.begin(), own.end());
  std::vector<SectorId> queue;
  for (std::size_t i = 0; i < nodes.size(); ++i) {
    if (nodes[i]) queue.emplace_back(i);
  }
  for (std::size_t i = 0; i < queue.size(); ++i) {
    const SectorId from = queue[i];
    for (const LineId line : map_data.lines_of(from)) {
      const SectorId to = map_data.beyond(line, from);
      if (!to || nodes[to.index()] || (plan.lines[line.index()].flags & sectors::flag::blocks) != 0)
        continue;
      const sectors::Sector& next = plan.sectors[to.index()];
      const bool roomy = next.ceiling - next.floor >= body.height || next.tag != 0 ||
                         ink_of(map_data, line) == Ink::door;
      if (!roomy || std::abs(next.floor - plan.sectors[from.index()].floor) > body.step) continue;
      nodes[to.index()] = nodes[from.index()];
      queue.push_back(to);
    }
  }
  return nodes;
}

void draw_floors(sectors::Map plan, std::span<const NodeId> nodes, Picture& picture) {
  // A file's own tree has rounded cuts, which would show as slivers outside the walls.
  if (Result<sectors::Tree> exact = sectors::build_tree(plan)) plan.tree = std::move(*exact);
  WEND_REQUIRE(plan.tree.has_value());
  std::vector<std::vector<Vec2>> floors = sectors::outlines(plan);
  for (std::size_t i = 0; i < floors.size(); ++i) {
    if (floors[i].empty()) continue;
    for (Vec2& point : floors[i]) point = on_picture(point);
    picture.shapes.push_back({Form::polygon, Ink::floor, std::move(floors[i]), "",
                              nodes[plan.tree->subsectors[i].sector.index()]});
  }
}

// What never lets a body by is a wall. The edges of steps and doors are faint.
void draw_lines(const MapData& map_data, Picture& picture) {
  const sectors::Map& plan = map_data.plan();
  for (const Ink ink : {Ink::outline, Ink::wall}) {
    for (std::size_t i = 0; i < plan.lines.size(); ++i) {
      const sectors::Line& line = plan.lines[i];
      const bool solid = !line.back || (line.flags & sectors::flag::blocks) != 0;
      if (solid != (ink == Ink::wall)) continue;
      if (!solid) {
        const sectors::Sector& front = plan.sectors[map_data.facing(LineId(i), 0).index()];
        const sectors::Sector& back = plan.sectors[map_data.facing(LineId(i), 1).index()];
        if (front.floor == back.floor && std::min(front.ceiling, back.ceiling) > front.floor)
          continue;
      }
      const auto [from, to] = map_data.ends_of(LineId(i));
      picture.shapes.push_back({Form::line, ink, {on_picture(from), on_picture(to)}});
    }
  }
}

// The lines round one door, lift or teleporter share a mark.
void mark_lines(const MapData& map_data, Picture& picture) {
  std::set<std::tuple<std::int32_t, std::int32_t, SectorId>> marked;
  for (std::size_t i = 0; i < map_data.plan().lines.size(); ++i) {
    const LineId id(i);
    const sectors::Line& line = map_data.plan().lines[i];
    const std::optional<Ink> ink = ink_of(map_data, id);
    if (!ink ||
        (line.back && !marked.emplace(line.special, line.tag, map_data.facing(id, 1)).second))
      continue;
    picture.shapes.push_back(
        {Form::mark, *ink, {on_picture(map_data.middle_of(id))}, label_of(*ink, id)});
    const Special special = special_of(line.special, map_data.settings().compat);
    const PlacedThing* landing =
        special.effect == Effect::teleport ? landing_of(map_data, id) : nullptr;
    if (landing != nullptr) picture.shapes.back().points.push_back(on_picture(landing->at));
  }
}

void mark_things(const MapData& map_data, Picture& picture) {
  for (const PlacedThing& thing : map_data.things()) {
    const Vec2 at = on_picture(thing.at);
    if (thing.solid()) {
      const double r = thing.radius;
      picture.shapes.push_back(
          {Form::polygon,
           Ink::wall,
           {at + Vec2{r, r}, at + Vec2{-r, r}, at - Vec2{r, r}, at + Vec2{r, -r}}});
    } else if (thing.role == ThingRole::key || thing.role == ThingRole::item) {
      picture.shapes.push_back(
          {Form::mark, thing.role == ThingRole::key ? Ink::key : Ink::item, {at}, label_of(thing)});
    }
  }
}

}  // namespace

std::optional<Ink> ink_of(const MapData& map_data, LineId line) {
  const std::int32_t number = map_data.plan().lines[line.index()].special;
  if (number == 0) return {};
  const Special special = special_of(number, map_data.settings().compat);
  if (special.trigger == Trigger::none || special.effect == Effect::nothing) return {};
  if (special.effect == Effect::exit) return Ink::exit;
  if (special.teleports()) return Ink::warp;
  if (special.trigger == Trigger::walk) return {};
  return special.trigger == Trigger::door ? Ink::door : Ink::control;
}

std::string label_of(Ink ink, LineId line) {
  const char* noun = ink == Ink::exit   ? "exit"
                     : ink == Ink::door ? "door"
                     : ink == Ink::warp ? "teleporter"
                                        : "switch";
  return cat(noun, " (line ", line.index(), ")");
}

std::string label_of(const PlacedThing& thing) {
  return *thing.name == '\0' ? cat("thing ", thing.index)
                             : cat(thing.name, " (thing ", thing.index, ")");
}

WebLayout layout_of(const Derivation& derivation) {
  const NavGraph& graph = derivation.graph();
  WebLayout layout{std::vector<NodeId>(graph.map_data.plan().sectors.size())};
  std::vector<std::uint32_t> largest(layout.nodes.size());
  for (std::size_t c = 0; c < graph.navmesh.cells().size(); ++c) {
    const Cell& cell = graph.navmesh.cells()[c];
    const RegionId region = graph.region_of(CellId(c));
    if (!region || cell.area <= largest[cell.sector.index()]) continue;
    largest[cell.sector.index()] = cell.area;
    layout.nodes[cell.sector.index()] = Derivation::node_of(region);
  }
  for (const Thing& thing : derivation.web().things())
    layout.things.push_back({thing.at.x, thing.at.y});
  return layout;
}

Picture draw(const MapData& map_data, const WebLayout& layout, std::optional<Vec2> start) {
  const Box2 box = bounds_of(map_data.plan().vertices);
  Picture picture{
      .unit = std::max({24.0, (box.high.x - box.low.x) / 160, (box.high.y - box.low.y) / 160})};
  picture.panes.push_back({.low = on_picture({box.low.x, box.high.y}),
                           .high = on_picture({box.high.x, box.low.y}),
                           .axes = {on_picture({1, 0}), on_picture({0, 1}), {}}});
  draw_floors(map_data.plan(), spread(map_data, layout.nodes), picture);
  draw_lines(map_data, picture);
  mark_things(map_data, picture);
  mark_lines(map_data, picture);
  if (start) picture.shapes.push_back({Form::mark, Ink::start, {on_picture(*start)}, "start"});
  for (const Vec2 at : layout.things) picture.things.push_back(on_picture(at));
  return picture;
}

}  // namespace wend::doom
