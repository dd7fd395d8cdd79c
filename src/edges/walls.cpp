#include "edges/contacts.hpp"
#include "edges/geometry.hpp"
#include "edges/input.hpp"

namespace wend::edges {

Walls::Walls(const Blueprint& blueprint)
    : geometry_(std::make_shared<Geometry>(blueprint)),
      materials_(blueprint.materials().begin(), blueprint.materials().end()) {}

const EdgeSet& Walls::edges() const { return geometry_->edges; }

std::size_t Walls::edge_count(FeatureId feature) const {
  WEND_REQUIRE(feature.index() < geometry_->edge_counts.size());
  return geometry_->edge_counts[feature.index()];
}

Result<void> Walls::set(MaterialId id, const Material& material) {
  if (id.index() >= materials_.size()) return Error{"no such material"};
  Result<void> valid = validate_material(material);
  if (valid) materials_[id.index()] = material;
  return valid;
}

std::optional<Contact> Walls::collide(Cell from, Cell to) const {
  const Edge wall = edges().between(from, to);
  if (!wall.material) return {};
  const Vec2 start = centre_of(window().tiling, from);
  const Vec2 step = centre_of(window().tiling, to) - start;
  // An edge names one wall. If that one is open, another may still come between the centres.
  if (!material(wall.material).solid) {
    const Result<Sweep> swept = sweep({start, from}, step);
    return swept ? swept->contact : std::nullopt;
  }
  Contact contact{start + step / 2, -step / length(step), wall, CellPair{from, to}};
  if (!wall.surface) return contact;
  const Surface& surface = geometry_->surfaces[wall.surface.index()];
  if (const Vec2 normal = surface.normal(contact.point); normal != Vec2{}) {
    contact.point = surface.point(surface.parameter(contact.point));
    contact.normal = dot(normal, step) > 0 ? -normal : normal;
  }
  constexpr double near = 1e-6;
  geometry_->index.along(contact.point, contact.point, near, 1, [&](std::uint32_t number) {
    const Piece& piece = geometry_->pieces[number];
    if (!contact.feature && piece.wall.surface == wall.surface &&
        length(geometry_->nearest(piece, contact.point) - contact.point) < near)
      contact.feature = feature_of(*geometry_, piece, wall.material);
  });
  return contact;
}

Result<Mover> Walls::place(Vec2 at) const {
  if (!is_sane(at)) return bad_number("a position");
  return Mover{at, cell_at(window().tiling, at)};
}

Result<bool> Walls::fits(Vec2 at, const Body& body) const {
  if (!is_sane(at)) return bad_number("a position");
  if (!is_sane(body)) return unsound_body();
  bool clear = true;
  geometry_->index.along(at, at, body.radius, 1, [&](std::uint32_t number) {
    const Piece& piece = geometry_->pieces[number];
    if (length(geometry_->nearest(piece, at) - at) < body.radius + geometry_->epsilon / 2 &&
        obstacle_in(*this, piece, body.height)) {
      clear = false;
    }
  });
  return clear;
}

MaterialId obstacle_in(const Walls& walls, const Piece& piece, double height) {
  const Geometry& geometry = walls.geometry();
  const MaterialId floor = geometry.material_at(piece, 0);
  if (walls.material(floor).solid) return floor;
  // Higher up, the material changes only where a feature begins or has just ended.
  for (const Feature& patch : geometry.patches[piece.patches]) {
    for (const double z : {patch.low, std::nextafter(patch.high, height)}) {
      const MaterialId id = geometry.material_at(piece, z);
      if (z >= 0 && z < height && walls.material(id).solid && z < walls.material(id).height)
        return id;
    }
  }
  return {};
}

}  // namespace wend::edges
