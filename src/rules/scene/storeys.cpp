#include "rules/scene/storeys.hpp"

#include "base/ranges.hpp"
#include "base/sorted.hpp"
#include "search/heap.hpp"

namespace wend::scene {
namespace {

/// Roofs and the like are left out: ground is shown if the body may get to it, or if it is on a
/// level with such ground or with a place.
std::vector<bool> shown_polygons(const LevelData& data) {
  const NavGraph& graph = *data.graph;
  const std::size_t polygons = graph.navmesh.polygons.size();
  std::vector<bool> reached(data.web.nodes().size(), true);
  if (!data.starts.empty()) {
    const std::uint32_t start = data.web.start().index();
    reached = reached_from(search::Lists(reached.size(), data.moves()), {&start, 1});
  }
  std::vector<double> levels;
  levels.reserve(data.destinations.size());
  for (const EntityId id : data.destinations) levels.push_back(data.entities[id].thing.at.y);
  for (std::uint32_t i = 0; i < polygons; ++i) {
    if (reached[data.web_node_of[i]]) levels.push_back(graph.nodes[i].y);
  }
  std::sort(levels.begin(), levels.end());
  const double near = graph.setting.metrics.step / 2;
  std::vector<bool> is_shown(polygons);
  for (std::uint32_t i = 0; i < polygons; ++i) {
    const auto level = std::lower_bound(levels.begin(), levels.end(), graph.nodes[i].y - near);
    is_shown[i] = graph.standable[i] && level != levels.end() && *level <= graph.nodes[i].y + near;
  }
  return is_shown;
}

search::Lists overlapping_polygons(const NavMesh& navmesh) {
  std::vector<search::Lists::Entry> overlaps;
  for (std::size_t cell = 0; cell + 1 < navmesh.first.size(); ++cell) {
    for (std::uint32_t a = navmesh.first[cell]; a < navmesh.first[cell + 1]; ++a) {
      for (std::uint32_t b = navmesh.first[cell]; b < navmesh.first[cell + 1]; ++b) {
        const search::Lists::Entry pair(navmesh.floor_cells[a].polygon,
                                        navmesh.floor_cells[b].polygon);
        if (a != b && pair.first != nowhere && pair.second != nowhere) overlaps.push_back(pair);
      }
    }
  }
  sort_unique(overlaps);
  return {navmesh.polygons.size(), overlaps};
}

}  // namespace

Storeys::Storeys(const LevelData& data)
    : graph_(*data.graph), storey_of_(graph_.navmesh.polygons.size(), nowhere) {
  const std::vector<bool> is_shown = shown_polygons(data);
  const search::Lists overlapping = overlapping_polygons(graph_.navmesh);
  std::vector<std::uint32_t> order;
  for (std::uint32_t i = 0; i < is_shown.size(); ++i) {
    if (is_shown[i]) order.push_back(i);
  }
  std::stable_sort(order.begin(), order.end(), [&](std::uint32_t a, std::uint32_t b) {
    return graph_.nodes[a].y < graph_.nodes[b].y;
  });
  for (const std::uint32_t polygon : order) {
    if (storey_of_[polygon] == nowhere) spread_from(polygon, overlapping, is_shown);
  }
  const double bottom = data.scene.solids().bounds().low.y;
  if (heights_.empty()) heights_.push_back({bottom, bottom});
}

void Storeys::spread_from(std::uint32_t first, const search::Lists& overlapping,
                          const std::vector<bool>& is_shown) {
  const auto each_beside = [&](std::uint32_t polygon, auto&& visit) {
    const Polygon& shape = graph_.navmesh.polygons[polygon];
    for (const std::uint32_t next : std::span(shape.across).first(shape.count)) {
      if (next != nowhere && is_shown[next] && storey_of_[next] == nowhere) visit(next);
    }
  };
  const auto is_taken = [&](std::uint32_t polygon, std::uint32_t storey) {
    return ranges::any_of(overlapping[polygon],
                          [&](std::uint32_t other) { return storey_of_[other] == storey; });
  };
  // The whole patch begins in the first panel that has room for it.
  constexpr std::uint32_t gathered = nowhere - 1;
  std::vector patch = {first};
  storey_of_[first] = gathered;
  for (std::size_t i = 0; i < patch.size(); ++i)
    each_beside(patch[i],
                [&](std::uint32_t next) { storey_of_[patch.emplace_back(next)] = gathered; });
  std::uint32_t lowest = 0;
  while (ranges::any_of(patch, [&](std::uint32_t polygon) { return is_taken(polygon, lowest); }))
    ++lowest;
  for (const std::uint32_t polygon : patch) storey_of_[polygon] = nowhere;

  std::vector<std::tuple<std::uint32_t, double, std::uint32_t>> open = {{lowest, 0, first}};
  while (!open.empty()) {
    const auto entry = search::pop(open);
    const std::uint32_t storey = std::get<0>(entry);
    const std::uint32_t polygon = std::get<2>(entry);
    if (storey_of_[polygon] != nowhere) continue;
    if (is_taken(polygon, storey)) {
      search::push(open, {storey + 1, std::get<1>(entry), polygon});
      continue;
    }
    storey_of_[polygon] = storey;
    if (heights_.size() <= storey) heights_.resize(storey + 1);
    heights_[storey].take(graph_.nodes[polygon].y);
    each_beside(polygon, [&](std::uint32_t next) {
      search::push(open, {storey, graph_.nodes[next].y, next});
    });
  }
}

std::size_t Storeys::at(Vec3 point) const {
  if (heights_.size() == 1) return 0;
  const NavMesh& navmesh = graph_.navmesh;
  const double step = graph_.setting.metrics.step;
  std::uint32_t nearest = 0;
  double reach = infinity;
  navmesh.tree.around(point, reach, [&](std::uint32_t polygon) {
    if (storey_of_[polygon] == nowhere) return;
    const Clearance outside = clearance(navmesh.footprint_of(polygon).shape(), flat(point));
    const double aside = std::max(outside.distance, 0.0);
    const Vec3 over = raised(flat(point) - outside.normal * aside, graph_.nodes[polygon].y);
    const double rise = navmesh.height_of(polygon, over) - point.y;
    const double distance = length(Vec2{aside, rise > step ? 8 * rise : rise});
    if (distance >= reach) return;
    reach = distance;
    nearest = storey_of_[polygon];
  });
  return nearest;
}

}  // namespace wend::scene
