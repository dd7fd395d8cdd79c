#include "sectors/geometry.hpp"
#include <wend/sectors/tree.hpp>

namespace wend::sectors {
namespace {

/// What is on the right of `cut` in a convex polygon.
std::vector<Vec2> clipped(const std::vector<Vec2>& polygon, const Segment& cut) {
  std::vector<Vec2> kept;
  const double tolerance = 1e-6 * length(cut.along());
  for (std::size_t i = 0; i < polygon.size(); ++i) {
    const Segment edge{polygon[i], polygon[(i + 1) % polygon.size()]};
    const double a = cross(cut.along(), edge.from - cut.from);
    const double b = cross(cut.along(), edge.to - cut.from);
    if (a <= tolerance) kept.push_back(edge.from);
    if (std::min(a, b) < -tolerance && std::max(a, b) > tolerance)
      kept.push_back(edge.at(a / (a - b)));
  }
  if (kept.size() < 3) kept.clear();
  return kept;
}

std::span<const Seg> segs_of(const Tree& tree, std::uint32_t subsector) {
  const Subsector& leaf = tree.subsectors[subsector];
  return std::span(tree.segs).subspan(leaf.first_seg, leaf.segs);
}

Node::Child root_of(const Tree& tree) {
  if (tree.nodes.empty()) return {{}, 0, true};
  return {{}, static_cast<std::uint32_t>(tree.nodes.size() - 1), false};
}

}  // namespace

void walk(const Tree& tree, Vec2 eye, FunctionRef<bool(const Box&)> wanted,
          FunctionRef<bool(std::uint32_t)> visit, std::vector<const Node::Child*>& stack) {
  stack.clear();
  for (Node::Child at = root_of(tree);; stack.pop_back()) {
    while (!at.leaf) {
      const Node& node = tree.nodes[at.index];
      const int near = side_of(node.at, node.along, eye);
      stack.push_back(&node.children[1 - near]);
      at = node.children[near];
    }
    if (!visit(at.index)) return;
    while (!stack.empty() && !wanted(stack.back()->box)) stack.pop_back();
    if (stack.empty()) return;
    at = *stack.back();
  }
}

std::vector<std::vector<Vec2>> outlines(const Map& map) {
  WEND_REQUIRE(map.tree.has_value());
  const Tree& tree = *map.tree;
  const Box box = bounds_of(map);
  std::vector<std::vector<Vec2>> floors(tree.subsectors.size());
  std::vector<std::pair<Node::Child, std::vector<Vec2>>> open = {{root_of(tree),
                                                                  {{box.left, box.bottom},
                                                                   {box.right, box.bottom},
                                                                   {box.right, box.top},
                                                                   {box.left, box.top}}}};
  while (!open.empty()) {
    auto [at, region] = std::move(open.back());
    open.pop_back();
    if (at.leaf) {
      for (const Seg& seg : segs_of(tree, at.index)) {
        if (seg.line) region = clipped(region, whole_line_of(map, seg));
      }
      floors[at.index] = std::move(region);
      continue;
    }
    const Node& node = tree.nodes[at.index];
    open.emplace_back(node.children[0], clipped(region, {node.at, node.at + node.along}));
    open.emplace_back(node.children[1], clipped(region, {node.at + node.along, node.at}));
  }
  return floors;
}

Result<World> World::of(Map map) {
  if (const Result<void> valid = validate(map); !valid) return valid.error();
  if (!map.tree) {
    Result<Tree> tree = build_tree(map);
    if (!tree) return tree.error();
    map.tree = std::move(*tree);
  }
  return World(std::move(map));
}

World::World(Map map)
    : map_(std::move(map)),
      blocks_(map_),
      bounds_(bounds_of(map_)),
      lines_of_(map_.sectors.size()) {
  for (const Sector& sector : map_.sectors) heights_.push_back({sector.floor, sector.ceiling});
  for (std::size_t i = 0; i < map_.lines.size(); ++i) {
    const SectorId front = facing(map_, LineId(i), 0);
    const SectorId back = facing(map_, LineId(i), 1);
    lines_of_[front.index()].emplace_back(i);
    if (back && back != front) lines_of_[back.index()].emplace_back(i);
  }
}

const Tree& World::tree() const {
  WEND_REQUIRE(map_.tree.has_value());
  return *map_.tree;
}

std::span<const LineId> World::lines_of(SectorId sector) const { return lines_of_[sector.index()]; }

SectorId World::sector_at(Vec2 point) const { return sectors::sector_at(tree(), point); }

bool World::holds(Vec2 point) const {
  const bool within = point.x >= bounds_.left && point.x <= bounds_.right &&
                      point.y >= bounds_.bottom && point.y <= bounds_.top;
  if (!within) return false;
  // A point on a cut is given to one side, which may be the void behind a wall along that cut.
  constexpr double hair = 1e-6;
  for (const Vec2 nudge : {Vec2{}, Vec2{hair, hair / 3}, Vec2{-hair / 3, hair},
                           Vec2{-hair, -hair / 3}, Vec2{hair / 3, -hair}}) {
    const std::span<const Seg> segs = segs_of(tree(), subsector_at(tree(), point + nudge));
    const auto is_behind = [&](const Seg& seg) {
      if (!seg.line || map_.lines[seg.line.index()].back) return false;
      const Segment wall = whole_line_of(map_, seg);
      return cross(wall.along(), point - wall.from) > 0;
    };
    if (std::none_of(segs.begin(), segs.end(), is_behind)) return true;
  }
  return false;
}

std::optional<Opening> World::opening(LineId line, std::span<const Heights> heights) const {
  WEND_REQUIRE(heights.size() == heights_.size());
  const SectorId behind = facing(map_, line, 1);
  if (!behind) return {};
  const Heights& front = heights[facing(map_, line, 0).index()];
  const Heights& back = heights[behind.index()];
  return Opening{std::max(front.floor, back.floor), std::min(front.ceiling, back.ceiling),
                 std::min(front.floor, back.floor)};
}

}  // namespace wend::sectors
