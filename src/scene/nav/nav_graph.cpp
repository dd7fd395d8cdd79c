#include "scene/nav/nav_graph.hpp"

namespace wend::scene {

std::vector<bool> reached_from(const search::Lists& next, std::span<const std::uint32_t> starts) {
  std::vector<bool> reached(next.size());
  for (std::vector<std::uint32_t> open(starts.begin(), starts.end()); !open.empty();) {
    const std::uint32_t key = open.back();
    open.pop_back();
    if (reached[key]) continue;
    reached[key] = true;
    open.insert(open.end(), next[key].begin(), next[key].end());
  }
  return reached;
}

DoorSet NavGraph::doors_at(Vec3 feet) const {
  if (setting.locks.empty()) return {};
  const std::optional<Stance> rest =
      Character(solids, setting.metrics).stand(feet, setting.metrics.skin);
  return setting.locks.entered_by({.feet = feet, .on = rest ? rest->on : BoxId()});
}

void NavGraph::approaches(Vec3 at, std::vector<Approach>& found) const {
  found.clear();
  const double reach = 5 * setting.metrics.radius;
  const auto offer = [&](std::uint32_t node, Vec3 via) {
    const Approach approach{node, via, length(via - at)};
    const auto same = std::find_if(found.begin(), found.end(),
                                   [&](const Approach& other) { return other.node == node; });
    if (same == found.end()) {
      found.push_back(approach);
    } else if (approach.distance < same->distance) {
      *same = approach;
    }
  };
  const std::uint32_t beneath = navmesh.polygon_at(at, probe().slack());
  if (beneath != nowhere) offer(beneath, at);
  const auto [column, row] = navmesh.cell_of(at);
  const auto cells = static_cast<std::int64_t>(reach / navmesh.cell) + 2;
  for (std::int64_t z = row - cells; z <= row + cells; ++z) {
    for (std::int64_t x = column - cells; x <= column + cells; ++x) {
      for (const FloorCell& floor_cell : navmesh.floor_cells_at(x, z)) {
        const Vec3 middle = navmesh.middle(x, z, floor_cell);
        if (floor_cell.polygon != nowhere && std::abs(middle.y - at.y) <= setting.metrics.height)
          offer(floor_cell.polygon, middle);
      }
    }
  }
  // Float grids can be coarse, so look further until something turns up.
  const std::size_t polygons = found.size();
  for (double far = reach; found.size() == polygons && far < 20 * reach; far *= 2) {
    off_mesh_nodes.each([&](const Bounds& box) { return box.squared_gap(at) <= far * far; },
                        [&](std::uint32_t i) {
                          const auto node = static_cast<std::uint32_t>(navmesh.polygons.size() + i);
                          if (standable[node])
                            found.push_back({node, nodes[node], length(nodes[node] - at)});
                        });
    if (!setting.floats(at)) break;
  }
  std::sort(found.begin(), found.end(), [](const Approach& a, const Approach& b) {
    return std::pair(a.distance, a.node) < std::pair(b.distance, b.node);
  });
  if (found.size() > 16) found.resize(16);
}

search::Components NavGraph::components() const {
  std::vector<search::Lists::Entry> entries;
  entries.reserve(links.size());
  for (const Link& link : links) {
    if (link.is_free()) entries.emplace_back(link.from, link.to);
  }
  return search::strong_components(search::Lists(nodes.size(), entries));
}

void NavGraph::index() {
  std::vector<Bounds> points;
  points.reserve(nodes.size() - navmesh.polygons.size());
  for (std::size_t i = navmesh.polygons.size(); i < nodes.size(); ++i)
    points.push_back({nodes[i], nodes[i]});
  off_mesh_nodes = BoxTree(points);
  std::stable_sort(links.begin(), links.end(),
                   [](const Link& a, const Link& b) { return a.from < b.from; });
  first.assign(nodes.size() + 1, 0);
  for (const Link& link : links) ++first[link.from + 1];
  std::partial_sum(first.begin(), first.end(), first.begin());
  std::vector<search::Lists::Entry> ends;
  ends.reserve(2 * links.size());
  for (const Link& link : links)
    ends.insert(ends.end(), {{link.from, link.to}, {link.to, link.from}});
  pockets = search::Pockets({nodes.size(), ends});
}

}  // namespace wend::scene
