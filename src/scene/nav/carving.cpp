#include "scene/nav/carving.hpp"

#include "base/ranges.hpp"
#include "base/sorted.hpp"
#include "geom/lines.hpp"

namespace wend::scene {
namespace {

/// In radii. A route keeps a little further from an obstacle than the body must.
constexpr double carved_margin = 1.02;

/// How far a point is outside the edge from `a` to `b`.
double beyond_edge(Vec2 a, Vec2 b, Vec2 point) { return cross(b - a, point - a) / length(b - a); }

/// The parts of a convex shape within an edge's line, and beyond it. Either may be empty.
std::array<std::vector<Vec2>, 2> split_by(std::span<const Vec2> shape, Vec2 a, Vec2 b,
                                          double tolerance) {
  const auto offset_of = [&](Vec2 point) {
    const double offset = beyond_edge(a, b, point);
    return std::abs(offset) <= tolerance ? 0 : offset;
  };
  std::array<std::vector<Vec2>, 2> parts;
  std::array<bool, 2> has_area = {};
  Vec2 last = shape.back();
  double before = offset_of(last);
  for (const Vec2 point : shape) {
    const double offset = offset_of(point);
    if (before * offset < 0) {
      for (std::vector<Vec2>& part : parts)
        part.push_back(last + (point - last) * (before / (before - offset)));
    }
    if (offset <= 0) parts[0].push_back(point);
    if (offset >= 0) parts[1].push_back(point);
    if (offset != 0) has_area[offset > 0 ? 1 : 0] = true;
    last = point;
    before = offset;
  }
  for (int side = 0; side < 2; ++side) {
    if (!has_area[side]) parts[side].clear();
  }
  return parts;
}

/// What two convex shapes have in common. The rest of the first is added to `rest`, in pieces.
std::vector<Vec2> overlap_of(std::span<const Vec2> shape, std::span<const Vec2> cutter,
                             double tolerance, std::vector<std::vector<Vec2>>& rest) {
  std::vector<Vec2> left(shape.begin(), shape.end());
  for (std::size_t i = 0; i < cutter.size() && !left.empty(); ++i) {
    auto [within, beyond] = split_by(left, cutter[i], cutter[(i + 1) % cutter.size()], tolerance);
    if (!beyond.empty()) rest.push_back(std::move(beyond));
    left = std::move(within);
  }
  return left;
}

/// The shares of a segment between which it lies in a convex shape, or on its edge.
Heights stretch_in(std::span<const Vec2> shape, Vec2 from, Vec2 to, double tolerance) {
  Heights shares{0, 1};
  Vec2 a = shape.back();
  for (const Vec2 b : shape) {
    const double first = beyond_edge(a, b, from) - tolerance;
    const double last = beyond_edge(a, b, to) - tolerance;
    a = b;
    if (first > 0 && last > 0) return {};
    if (first > 0) shares.low = std::max(shares.low, first / (first - last));
    if (last > 0) shares.high = std::min(shares.high, first / (first - last));
  }
  return shares;
}

/// An outline with each edge moved out by `margin`, and each corner cut off at that distance.
std::vector<Vec2> grown_outline(const Box& box, double margin, double least) {
  const Outline outline(Box{box.centre, most(box.half, cube(least)), box.rotation});
  std::vector<Vec2> points(outline.points().begin(), outline.points().end());
  if (cross(points[1] - points[0], points[2] - points[0]) > 0)
    std::reverse(points.begin(), points.end());
  if (margin == 0) return points;
  std::vector<Vec2> grown;
  for (std::size_t i = 0; i < points.size(); ++i) {
    const auto normal_of = [&](std::size_t edge) {
      const Vec2 along = points[(edge + 1) % points.size()] - points[edge % points.size()];
      return unit(Vec2{-along.y, along.x});
    };
    const std::array normals = {normal_of(i + points.size() - 1), normal_of(i)};
    const Vec2 between = unit(normals[0] + normals[1]);
    for (const Vec2 normal : normals) {
      const Vec2 corner = points[i] + (normal + between) * (margin / (1 + dot(normal, between)));
      if (grown.empty() || length(corner - grown.back()) > least) grown.push_back(corner);
    }
  }
  return grown;
}

Vec2 mean_of(std::span<const Vec2> shape) {
  Vec2 sum;
  for (const Vec2 point : shape) sum = sum + point;
  return sum / static_cast<double>(shape.size());
}

Bounds extent_of(std::span<const Vec2> shape, Heights heights) {
  Bounds box = {raised(shape[0], heights.low), raised(shape[0], heights.high)};
  for (const Vec2 point : shape)
    box = box.joined({raised(point, heights.low), raised(point, heights.high)});
  return box;
}

/// Where an off-mesh link's move begins and ends, leaving out what lies on polygons.
std::array<Vec3, 2> ends_of(const NavGraph& graph, const Link& link) {
  return {graph.is_polygon(link.from) ? link.via : graph.nodes[link.from],
          graph.is_polygon(link.to) ? link.via : graph.nodes[link.to]};
}

}  // namespace

Carving::Carving(const NavGraph& graph)
    : graph_(&graph), tolerance_(graph.setting.metrics.epsilon), edits_(graph.nodes.size()) {
  std::vector<search::Lists::Entry> sources;
  std::vector<Bounds> boxes;
  for (const Link& link : graph.links) {
    sources.emplace_back(link.to, link.from);
    if (link.kind == LinkKind::portal) continue;
    const auto [from, to] = ends_of(graph, link);
    Bounds& box = boxes.emplace_back(
        Bounds{least(link.via, least(from, to)), most(link.via, most(from, to))});
    if (link.kind == LinkKind::jump) box.high.y += graph.setting.metrics.body.jump_height;
    off_mesh_links_.push_back(static_cast<std::uint32_t>(&link - graph.links.data()));
  }
  sources_ = {graph.nodes.size(), sources};
  off_mesh_tree_ = BoxTree(boxes);
}

MarkId Carving::add(const Mark& mark) {
  const auto gap = std::find_if(marks_.begin(), marks_.end(), [](const auto& one) { return !one; });
  const MarkId id(gap - marks_.begin());
  put(id, mark);
  return id;
}

void Carving::put(MarkId id, const Mark& mark) {
  const BodyMetrics& metrics = graph_->setting.metrics;
  const PlacedBox placed(mark.box);
  Shape shape =
      grown_outline(mark.box, mark.area ? 0 : carved_margin * metrics.radius, metrics.radius / 64);
  // A floor cell's height is rounded up.
  const Bounds reach =
      extent_of(shape, {placed.bounds.low.y - (mark.area ? metrics.step : metrics.height),
                        placed.bounds.high.y + 1.5 * graph_->navmesh.rise});
  if (marks_.size() <= id.index()) marks_.resize(id.index() + 1);
  update(id, marks_[id.index()].emplace(PlacedMark{mark, placed, std::move(shape), reach}), true);
}

void Carving::remove(MarkId id) {
  WEND_REQUIRE(id.index() < marks_.size());
  const std::optional<PlacedMark> mark = std::exchange(marks_[id.index()], {});
  WEND_REQUIRE(mark.has_value());
  update(id, *mark, false);
}

void Carving::put_all(const Marks& marks) {
  for (std::size_t i = 0; i < marks.size(); ++i) {
    if (marks[i]) put(MarkId(i), *marks[i]);
  }
}

Marks Carving::marks() const {
  Marks all(marks_.size());
  for (std::size_t i = 0; i < all.size(); ++i) {
    if (marks_[i]) all[i] = marks_[i]->mark;
  }
  return all;
}

Vec3 Carving::on_floor(std::uint32_t polygon, Vec2 at) const {
  return raised(at, graph_->navmesh.height_of(polygon, raised(at, graph_->nodes[polygon].y)));
}

bool Carving::covers(const PlacedMark& mark, std::uint32_t polygon) const {
  std::vector<Shape> rest;
  const Shape common =
      overlap_of(graph_->navmesh.footprint_of(polygon).shape(), mark.shape, tolerance_, rest);
  if (common.empty()) return false;
  Heights floor;
  const Vec2 middle = mean_of(common);
  for (const Vec2 corner : common) floor.take(on_floor(polygon, (corner * 3 + middle) / 4).y);
  return floor.meets({mark.reach.low.y, mark.reach.high.y});
}

void Carving::update(MarkId id, const PlacedMark& mark, bool is_there) {
  const auto meets = [&](const Bounds& box) { return box.meets(mark.reach); };
  std::vector<std::uint32_t> stale;
  graph_->navmesh.tree.each(meets, [&](std::uint32_t polygon) {
    std::vector<MarkId>& own = edits_[polygon].marks;
    if (is_there ? !graph_->standable[polygon] || !covers(mark, polygon) : std::erase(own, id) == 0)
      return;
    if (is_there) own.insert(std::upper_bound(own.begin(), own.end(), id), id);
    cut(polygon);
    stale.push_back(polygon);
    stale.insert(stale.end(), sources_[polygon].begin(), sources_[polygon].end());
  });
  off_mesh_tree_.each(
      meets, [&](std::uint32_t i) { stale.push_back(graph_->links[off_mesh_links_[i]].from); });
  sort_unique(stale);
  for (const std::uint32_t node : stale) relink(node);
}

void Carving::cut(std::uint32_t polygon) {
  Edit& edit = edits_[polygon];
  spare_pieces_.insert(spare_pieces_.end(), edit.pieces.rbegin(), edit.pieces.rend());
  edit.pieces.clear();
  if (edit.marks.empty()) return;
  const Footprint whole = graph_->navmesh.footprint_of(polygon);
  std::vector<Piece> parts = {{{whole.shape().begin(), whole.shape().end()}, AreaId(0)}};
  std::vector<Shape> rest;
  for (const MarkId id : edit.marks) {
    const PlacedMark& mark = *marks_[id.index()];
    for (std::size_t i = parts.size(); i-- > 0;) {
      if (!extent_of(parts[i].shape, {-infinity, infinity}).meets(mark.reach)) continue;
      rest.clear();
      Shape common = overlap_of(parts[i].shape, mark.shape, tolerance_, rest);
      if (common.empty()) continue;
      const AreaId area = parts[i].area;
      for (Shape& shape : rest) parts.push_back({std::move(shape), area});
      if (mark.mark.area) {
        parts[i] = {std::move(common), std::max(area, mark.mark.area)};
      } else {
        parts.erase(parts.begin() + static_cast<std::ptrdiff_t>(i));
      }
    }
  }
  for (Piece& part : parts) {
    part.middle = on_floor(polygon, mean_of(part.shape));
    if (spare_pieces_.empty()) {
      spare_pieces_.push_back(static_cast<std::uint32_t>(node_count()));
      pieces_.emplace_back();
    }
    piece(edit.pieces.emplace_back(spare_pieces_.back())) = std::move(part);
    spare_pieces_.pop_back();
  }
}

void Carving::each_part(std::uint32_t polygon,
                        FunctionRef<void(std::uint32_t, std::span<const Vec2>)> visit) const {
  if (edits_[polygon].marks.empty())
    return visit(polygon, graph_->navmesh.footprint_of(polygon).shape());
  for (const std::uint32_t node : edits_[polygon].pieces) visit(node, piece(node).shape);
}

std::uint32_t Carving::part_at(std::uint32_t node, Vec3 at, double slack) const {
  if (edits_[node].marks.empty()) return node;
  std::uint32_t found = nowhere;
  for (const std::uint32_t part : edits_[node].pieces) {
    const double distance = clearance(piece(part).shape, flat(at)).distance;
    if (distance > slack) continue;
    slack = distance;
    found = part;
  }
  return found;
}

bool Carving::touches(const PlacedMark& mark, Vec3 from, Vec3 to, double rise) const {
  const Bounds swept = {least(from, to), most(from, to) + Vec3{0, rise, 0}};
  if (mark.mark.area || !mark.reach.meets(swept)) return false;
  const double radius = graph_->setting.metrics.radius;
  return -mark.placed.outline.depth(flat(from)) < radius ||
         (flat(from) != flat(to) && mark.placed.outline.crossing(flat(from), flat(to), radius));
}

bool Carving::blocks(Vec3 feet) const {
  const auto is_touched = [&](const std::optional<PlacedMark>& mark) {
    return mark && touches(*mark, feet, feet, 0);
  };
  const std::uint32_t polygon = graph_->navmesh.polygon_at(feet, graph_->setting.metrics.step);
  if (polygon == nowhere || !surrounds(graph_->navmesh.footprint_of(polygon).shape(), flat(feet)))
    return ranges::any_of(marks_, is_touched);
  return ranges::any_of(edits_[polygon].marks,
                        [&](MarkId id) { return is_touched(marks_[id.index()]); });
}

bool Carving::is_blocked(const Link& link) const {
  const std::array ends = ends_of(*graph_, link);
  const bool warps = link.kind == LinkKind::sent || link.kind == LinkKind::authored;
  const double rise = link.kind == LinkKind::jump ? graph_->setting.metrics.body.jump_height : 0;
  return ranges::any_of(marks_, [&](const std::optional<PlacedMark>& mark) {
    return mark && (touches(*mark, ends[0], link.via, 0) ||
                    touches(*mark, warps ? ends[1] : link.via, ends[1], rise));
  });
}

void Carving::add_link(const Link& link) {
  (is_piece(link.from) ? piece(link.from).links : edits_[link.from].links).push_back(link);
}

void Carving::add_portals(const Link& link) {
  if (edits_[link.from].marks.empty() && edits_[link.to].marks.empty()) return add_link(link);
  const Vec3 along = link.right - link.left;
  const auto stretch_of = [&](std::span<const Vec2> shape) {
    return stretch_in(shape, flat(link.left), flat(link.right), 2 * tolerance_);
  };
  std::vector<std::pair<std::uint32_t, Heights>> beyond;
  each_part(link.to, [&](std::uint32_t node, std::span<const Vec2> shape) {
    if (const Heights shares = stretch_of(shape); !shares.empty())
      beyond.emplace_back(node, shares);
  });
  each_part(link.from, [&](std::uint32_t node, std::span<const Vec2> shape) {
    const Heights own = stretch_of(shape);
    for (const auto& [other, shares] : beyond) {
      const Heights common = {std::max(own.low, shares.low), std::min(own.high, shares.high)};
      if (common.empty() || (common.high - common.low) * length(along) < 100 * tolerance_) continue;
      Link part = link;
      part.from = node;
      part.to = other;
      part.left = link.left + along * common.low;
      part.right = link.left + along * common.high;
      part.via = on_floor(link.from, flat(part.left + part.right) / 2);
      add_link(part);
    }
  });
}

void Carving::join_pieces(std::uint32_t polygon) {
  const std::vector<std::uint32_t>& nodes = edits_[polygon].pieces;
  std::vector<Bounds> boxes;
  boxes.reserve(nodes.size());
  for (const std::uint32_t node : nodes)
    boxes.push_back(extent_of(piece(node).shape, {0, 0}).grown(2 * tolerance_));
  for (std::size_t i = 0; i < nodes.size(); ++i) {
    for (std::size_t j = 0; j < i; ++j) {
      if (!boxes[i].meets(boxes[j])) continue;
      const Shape& shape = piece(nodes[i]).shape;
      for (std::size_t n = 0; n < shape.size(); ++n) {
        const Vec2 a = shape[n];
        const Vec2 along = shape[(n + 1) % shape.size()] - a;
        const Heights shares = stretch_in(piece(nodes[j]).shape, a, a + along, 2 * tolerance_);
        if (shares.empty() || (shares.high - shares.low) * length(along) < 100 * tolerance_)
          continue;
        const Vec3 left = on_floor(polygon, a + along * shares.low);
        const Vec3 right = on_floor(polygon, a + along * shares.high);
        const Vec3 via = on_floor(polygon, flat(left + right) / 2);
        add_link({nodes[i], nodes[j], LinkKind::portal, nowhere, via, left, right});
        add_link({nodes[j], nodes[i], LinkKind::portal, nowhere, via, right, left});
      }
    }
  }
}

void Carving::relink(std::uint32_t node) {
  Edit& edit = edits_[node];
  edit.is_relinked = true;
  edit.links.clear();
  for (const std::uint32_t part : edit.pieces) piece(part).links.clear();
  join_pieces(node);
  const double slack = 2 * graph_->navmesh.cell;
  for (Link link : graph_->links_from(node)) {
    if (link.kind == LinkKind::portal) {
      add_portals(link);
    } else if (!is_blocked(link)) {
      link.from = part_at(link.from, link.via, slack);
      link.to = part_at(link.to, link.via, slack);
      if (link.from != nowhere && link.to != nowhere) add_link(link);
    }
  }
}

}  // namespace wend::scene
