// Builds a `Geometry`: cuts the walls of a blueprint into segments and arcs.

#include <algorithm>
#include <map>
#include <numbers>

#include "edges/touch.hpp"
#include "geom/lines.hpp"

namespace wend::edges {
namespace {

/// The farthest that a surface may be from the midpoint of an edge that it stands for.
constexpr double surface_reach = 2;

double circumference_of(const Surface& circle) { return 2 * std::numbers::pi * circle.scalar(); }

bool is_circle(const Surface& surface) { return surface.kind() == Surface::Kind::circle; }

// The first parameter at or after `floor` that names the same point of a circle.
double wrapped(const Surface& circle, double parameter, double floor) {
  return parameter -
         std::floor((parameter - floor) / circumference_of(circle)) * circumference_of(circle);
}

bool covers(const Feature& feature, const Surface& surface, double parameter) {
  if (is_circle(surface)) return wrapped(surface, parameter, feature.from) <= feature.to;
  return parameter >= feature.from && parameter <= feature.to;
}

// Turns a blueprint into pieces.
class PieceBuilder {
 public:
  PieceBuilder(const Blueprint& blueprint, Geometry& geometry)
      : blueprint_(blueprint),
        geometry_(geometry),
        tiling_(blueprint.edges().window().tiling),
        features_on_(blueprint.surfaces().size()) {
    for (std::uint32_t f = 0; f < blueprint.features().size(); ++f)
      features_on_[blueprint.features()[f].surface.index()].push_back(f);
  }

  void add_edges() {
    const std::vector<EdgeSet::Entry> walls = blueprint_.edges().walls();
    std::vector<Span> stretches;
    std::map<std::pair<double, double>, Foot> feet;
    for (const EdgeSet::Entry& entry : walls) {
      if (!stands_on_surface(entry)) continue;
      const auto [a, b] = ends_of(tiling_, entry.cell, entry.side);
      stretches.push_back(span_facing(entry.edge, a, b));
      const Surface& surface = geometry_.surfaces[entry.edge.surface.index()];
      for (const Vec2 corner : {a, b}) {
        const Foot foot{entry.edge, surface.point(surface.parameter(corner))};
        join(feet.try_emplace({corner.x, corner.y}, foot).first->second, foot);
      }
    }
    for (const EdgeSet::Entry& entry : walls) {
      if (stands_on_surface(entry)) continue;
      const auto [a, b] = ends_of(tiling_, entry.cell, entry.side);
      add(a, b, entry.edge, false, entry.edge.surface ? parameter_of(entry) : 0);
      for (const Vec2 corner : {a, b}) {
        const auto other = feet.find({corner.x, corner.y});
        if (other != feet.end()) join(other->second, {{entry.edge.material}, corner});
      }
    }
    add_merged(std::move(stretches));
  }

  // Splits the span wherever a feature begins or ends, and a circle's at each quadrant.
  void add_span(const Span& span) {
    const Surface& surface = geometry_.surfaces[span.wall.surface.index()];
    const bool curved = is_circle(surface);
    std::vector<double> cuts;
    const auto cut_at = [&](double parameter) {
      cuts.push_back(curved ? wrapped(surface, parameter, span.from) : parameter);
    };
    for (const std::uint32_t f : features_on_[span.wall.surface.index()]) {
      cut_at(blueprint_.features()[f].from);
      cut_at(blueprint_.features()[f].to);
    }
    for (int quadrant = 0; curved && quadrant < 4; ++quadrant)
      cut_at(circumference_of(surface) / 4 * quadrant);
    std::sort(cuts.begin(), cuts.end());
    double from = span.from;
    Vec2 a = span.first;
    for (const double to : cuts) {
      // A feature that ends where the wall does must not leave a sliver of wall beyond it.
      if (to < from + geometry_.epsilon || to > span.to - geometry_.epsilon) continue;
      const Vec2 b = surface.point(to);
      add(a, b, span.wall, curved, (from + to) / 2);
      from = to;
      a = b;
    }
    add(a, span.last, span.wall, curved, (from + span.to) / 2);
  }

  // Writes the pieces from `first` on to the edges whose cells' centres they come between.
  void trace(std::size_t first) {
    for_each_edge(geometry_.edges.window(), [&](Cell a, Cell b) {
      const Ray link(centre_of(tiling_, a), centre_of(tiling_, b));
      geometry_.index.along(link.from, link.to, 0, 1, [&](std::uint32_t number) {
        if (number < first) return;
        const Piece& piece = geometry_.pieces[number];
        for_each_crossing(geometry_, piece, link, [&](double /*distance*/) {
          const Edge winner = nearer_of(geometry_.edges.between(a, b), piece.wall,
                                        midpoint_of(tiling_, a, b), geometry_.surfaces);
          WEND_REQUIRE(geometry_.edges.set(a, b, winner));
        });
      });
    });
  }

  void mark_features() {
    for (EdgeSet::Entry entry : geometry_.edges.walls()) {
      if (!entry.edge.surface) continue;
      for (const std::uint32_t f : features_at(entry.edge.surface, parameter_of(entry))) {
        ++geometry_.edge_counts[f];
        entry.edge.material = blueprint_.features()[f].material;
      }
      WEND_REQUIRE(geometry_.edges.set(entry.cell, beyond(entry), entry.edge));
    }
  }

 private:
  /// Where the wall of an edge ends, for one of the edge's corners.
  struct Foot {
    Edge wall;
    Vec2 at;
  };

  [[nodiscard]] Cell beyond(const EdgeSet::Entry& entry) const {
    return neighbour(tiling_, entry.cell, entry.side);
  }

  [[nodiscard]] double parameter_of(const EdgeSet::Entry& entry) const {
    return blueprint_.surface(entry.edge.surface)
        .parameter(midpoint_of(tiling_, entry.cell, beyond(entry)));
  }

  [[nodiscard]] bool stands_on_surface(const EdgeSet::Entry& entry) const {
    return blueprint_.surface(entry.edge.surface)
               .distance(midpoint_of(tiling_, entry.cell, beyond(entry))) <= surface_reach;
  }

  [[nodiscard]] Span span_facing(Edge wall, Vec2 a, Vec2 b) const {
    const Surface& surface = geometry_.surfaces[wall.surface.index()];
    const auto [from, to] = std::minmax({surface.parameter(a), surface.parameter(b)});
    if (is_circle(surface) && to - from > circumference_of(surface) / 2)
      return {wall, to, from + circumference_of(surface)};
    return {wall, from, to};
  }

  // Edges that share a corner but not a surface end at different points. A short wall between the
  // two keeps a room closed that is closed as edges. It is of the later edge's material, unless
  // that one might be walked through.
  void join(const Foot& first, const Foot& second) {
    if (first.wall.surface == second.wall.surface || first.at == second.at) return;
    const bool open = !blueprint_.materials()[second.wall.material.index()].solid;
    add(first.at, second.at, {(open ? first : second).wall.material}, false, 0);
  }

  void add_merged(std::vector<Span> stretches) {
    std::sort(stretches.begin(), stretches.end(), [](const Span& a, const Span& b) {
      return std::tie(a.wall, a.from, a.to) < std::tie(b.wall, b.from, b.to);
    });
    for (auto next = stretches.begin(); next != stretches.end();) {
      Span run = *next;
      for (; next != stretches.end() && next->wall == run.wall && next->from <= run.to; ++next)
        run.to = std::max(run.to, next->to);
      const Surface& surface = geometry_.surfaces[run.wall.surface.index()];
      if (is_circle(surface)) run.to = std::min(run.to, run.from + circumference_of(surface));
      run.first = surface.point(run.from);
      run.last = surface.point(run.to);
      if (run.first != run.last || run.to - run.from > geometry_.epsilon) add_span(run);
    }
  }

  [[nodiscard]] std::vector<std::uint32_t> features_at(SurfaceId id, double parameter) const {
    std::vector<std::uint32_t> found;
    if (!id) return found;
    for (const std::uint32_t f : features_on_[id.index()]) {
      if (covers(blueprint_.features()[f], geometry_.surfaces[id.index()], parameter))
        found.push_back(f);
    }
    return found;
  }

  void add(Vec2 a, Vec2 b, Edge wall, bool curved, double parameter) {
    if (a == b) return;
    Piece& piece = geometry_.pieces.emplace_back(Piece{a, b, wall, 0, curved});
    const std::vector<std::uint32_t> over = features_at(wall.surface, parameter);
    if (over.empty()) return;
    piece.patches = static_cast<std::uint32_t>(geometry_.patches.size());
    std::vector<Feature>& patches = geometry_.patches.emplace_back();
    for (const std::uint32_t f : over) patches.push_back(blueprint_.features()[f]);
    geometry_.patch_ids.emplace_back(over.begin(), over.end());
  }

  const Blueprint& blueprint_;
  Geometry& geometry_;
  Tiling tiling_;
  std::vector<std::vector<std::uint32_t>> features_on_;
};

double epsilon_of(const Blueprint& blueprint) {
  const auto size_of = [](Vec2 p) { return std::max(std::abs(p.x), std::abs(p.y)); };
  const Box2 box = grown(bounds_of(blueprint.edges().window()), 4);
  double largest = std::max(size_of(box.low), size_of(box.high));
  for (const Surface& surface : blueprint.surfaces()) {
    if (is_circle(surface))
      largest = std::max(largest, size_of(surface.vector()) + surface.scalar());
  }
  return largest * 0x1p-47;
}

}  // namespace

Geometry::Geometry(const Blueprint& blueprint)
    : edges(blueprint.edges()),
      surfaces(blueprint.surfaces().begin(), blueprint.surfaces().end()),
      edge_counts(blueprint.features().size()),
      epsilon(epsilon_of(blueprint)) {
  PieceBuilder builder(blueprint, *this);
  builder.add_edges();
  const std::size_t written = pieces.size();
  for (const Span& span : blueprint.spans()) builder.add_span(span);
  pieces.shrink_to_fit();
  index = Index(*this);
  if (written < pieces.size()) builder.trace(written);
  if (!edge_counts.empty()) builder.mark_features();
}

Vec2 Geometry::nearest(const Piece& piece, Vec2 point) const {
  if (!piece.curved) return nearest_between(piece.a, piece.b, point);
  const Surface& circle = surface_of(piece);
  if (point != circle.vector() && faces(piece, circle.vector(), point))
    return circle.vector() + circle.normal(point) * circle.scalar();
  return length(point - piece.a) <= length(point - piece.b) ? piece.a : piece.b;
}

}  // namespace wend::edges
