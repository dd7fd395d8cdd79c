// Off-mesh links down from the navmesh's borders.

#include "geom/lines.hpp"
#include "scene/nav/link_builder.hpp"

namespace wend::scene {
namespace {

/// Walks straight out from a point on a polygon's border, and keeps the move if it is a drop, or
/// leads to ground that was not joined to the polygon.
void step_out(LinkBuilder& builder, const search::Components& components, std::uint32_t polygon,
              Vec3 at, Vec2 out) {
  NavGraph& graph = builder.graph();
  const MoveProbe& probe = builder.probe();
  const BodyMetrics& metrics = graph.setting.metrics;
  // Recast's border lies a radius and a cell or two within the edge, and the body falls a radius
  // beyond it.
  const Vec3 stride = raised(out * (2.5 * metrics.radius + 2 * graph.navmesh.cell), 0);
  const Vec3 chest = at + Vec3{0, (metrics.step + metrics.height) / 2, 0};
  if (graph.solids.cast(chest, chest + stride, true)) return;
  const std::optional<Vec3> brink = probe.settle(at, probe.slack());
  if (!brink) return;
  const ProbeResult result = probe.go(*brink, *brink + stride);
  if (!result.safe || result.trigger) return;
  if (!result.fell) {
    const std::uint32_t other = graph.navmesh.polygon_at(result.end, probe.slack());
    if (other == nowhere || components.of[other] == components.of[polygon]) return;
  }
  builder.all_or_nothing([&] {
    const std::uint32_t landing = builder.add_node(result.end);
    return builder.join(polygon, landing, *brink).there && builder.attach(landing).there;
  });
}

}  // namespace

void add_drop_links(LinkBuilder& builder) {
  const NavMesh& navmesh = builder.graph().navmesh;
  const search::Components components = builder.graph().components();
  const double spacing = 32 * navmesh.cell;
  // How far the borders have run since the last try. A try is made on the first edge of each
  // component, and then every so often.
  std::vector<double> run(components.count, spacing);
  for (const auto& [polygon, a, b] : navmesh.borders(builder.graph().standable)) {
    const Vec2 edge = flat(b - a);
    run[components.of[polygon]] += length(edge);
    if (run[components.of[polygon]] < spacing) continue;
    run[components.of[polygon]] = 0;
    Vec3 at = (a + b) / 2;
    at.y = navmesh.height_of(polygon, at);
    step_out(builder, components, polygon, at, unit(Vec2{-edge.y, edge.x}));
  }
}

}  // namespace wend::scene
