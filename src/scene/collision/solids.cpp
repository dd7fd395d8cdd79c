#include "scene/collision/solids.hpp"

#include <utility>

#include "geom/lines.hpp"

namespace wend::scene {
namespace {

/// The part of a ray at either end in which a surface does not count.
constexpr double graze = 1e-9;

// Möller and Trumbore, Journal of Graphics Tools 1997. Edges are widened by a hair, so that no ray
// passes between neighbours.
std::optional<double> pierce(const Face& face, Vec3 from, Vec3 along) {
  if (std::abs(dot(face.normal, along)) <= 1e-12 * length(along)) return {};
  const Vec3 first = face.corners[1] - face.corners[0];
  const Vec3 second = face.corners[2] - face.corners[0];
  const Vec3 offset = from - face.corners[0];
  const Vec3 p = cross(along, second);
  const Vec3 q = cross(offset, first);
  const double scale = 1 / dot(first, p);
  const double u = dot(offset, p) * scale;
  const double v = dot(along, q) * scale;
  const double fraction = dot(second, q) * scale;
  if (u >= -graze && v >= -graze && u + v <= 1 + graze && fraction > graze && fraction < 1 - graze)
    return fraction;
  return {};
}

std::optional<Hit> pierce(const Box& box, Vec3 from, Vec3 along) {
  Hit hit{0, from, length(along) > 0 ? along / -length(along) : Vec3{0, 1, 0}};
  double leave = 1;
  for (const auto& [axis, half] :
       {std::pair(box.rotation.x, box.half.x), std::pair(box.rotation.y, box.half.y),
        std::pair(box.rotation.z, box.half.z)}) {
    const double offset = dot(from - box.centre, axis);
    const double speed = dot(along, axis);
    if (std::abs(speed) <= 1e-12 * length(along)) {
      if (std::abs(offset) >= half * (1 - graze)) return {};
      continue;
    }
    const double side = speed > 0 ? -1 : 1;
    if (const double enter = (side * half - offset) / speed; enter > hit.fraction)
      hit = {enter, from + along * enter, axis * side};
    leave = std::min(leave, (-side * half - offset) / speed);
  }
  if (hit.fraction > leave || leave <= graze || hit.fraction >= 1 - graze) return {};
  return hit;
}

}  // namespace

Bounds bounds_of(const Box& box) {
  const auto size = [](Vec3 v) { return most(v, -v); };
  const Vec3 reach = size(box.rotation.x) * box.half.x + size(box.rotation.y) * box.half.y +
                     size(box.rotation.z) * box.half.z;
  return {box.centre - reach, box.centre + reach};
}

Heights clip_segment(const Bounds& box, Vec3 from, Vec3 to) {
  Heights span{0, 1};
  for (const auto axis : {&Vec3::x, &Vec3::y, &Vec3::z}) {
    const double speed = to.*axis - from.*axis;
    if (speed == 0) {
      if (from.*axis < box.low.*axis || from.*axis > box.high.*axis) return {};
      continue;
    }
    const double a = (box.low.*axis - from.*axis) / speed;
    const double b = (box.high.*axis - from.*axis) / speed;
    span = {std::max(span.low, std::min(a, b)), std::min(span.high, std::max(a, b))};
  }
  return span;
}

Footprint Patch::footprint() const {
  Footprint footprint;
  for (const Vec3 corner : corners) footprint.points[footprint.count++] = flat(corner);
  return footprint;
}

Footprint Patch::slice(Heights band) const {
  Footprint part;
  Vec3 a = corners.back();
  for (const Vec3 b : corners) {
    const bool rising = a.y < b.y;
    for (const double y : {rising ? band.low : band.high, rising ? band.high : band.low}) {
      if ((a.y < y && y < b.y) || (b.y < y && y < a.y))
        part.points[part.count++] = flat(a) + flat(b - a) * ((y - a.y) / (b.y - a.y));
    }
    if (b.y >= band.low && b.y <= band.high) part.points[part.count++] = flat(b);
    a = b;
    // Rounding could bend a quadrilateral so that it crosses a height more than twice.
    if (part.count + 3 > part.points.size()) break;
  }
  return part;
}

Heights Patch::heights_over(Vec2 centre, double radius) const {
  Heights heights;
  Vec3 a = corners.back();
  for (const Vec3 b : corners) {
    const Vec2 edge = flat(b - a);
    const Vec2 offset = flat(a) - centre;
    const double whole = dot(edge, edge);
    const double miss = cross(offset, edge);
    if (whole == 0) {
      if (dot(offset, offset) <= radius * radius) {
        heights.take(a.y);
        heights.take(b.y);
      }
    } else if (const double room = radius * radius * whole - miss * miss; room >= 0) {
      const double root = std::sqrt(room);
      const double enter = std::max(0.0, (-dot(offset, edge) - root) / whole);
      const double leave = std::min(1.0, (-dot(offset, edge) + root) / whole);
      if (enter <= leave) {
        heights.take(a.y + (b.y - a.y) * enter);
        heights.take(a.y + (b.y - a.y) * leave);
      }
    }
    a = b;
  }
  if (std::abs(normal.y) < 1e-9) return heights;
  // What is not on an edge is on the rim, straight uphill or downhill.
  const double lean = length(flat(normal));
  if (lean == 0 && !heights.empty()) return heights;
  const Footprint whole = footprint();
  const Vec2 downhill = lean == 0 ? Vec2{} : flat(normal) * (radius / lean);
  for (const Vec2 point : {centre + downhill, centre - downhill}) {
    if (surrounds(whole.shape(), point))
      heights.take(a.y - dot(flat(normal), point - flat(a)) / normal.y);
    if (lean == 0) break;
  }
  return heights;
}

double Patch::gap(Vec2 point) const {
  const Footprint whole = footprint();
  if (surrounds(whole.shape(), point)) return 0;
  double nearest = infinity;
  Vec2 a = whole.shape().back();
  for (const Vec2 b : whole.shape()) {
    const Vec2 away = point - a - nearest_between({}, b - a, point - a);
    nearest = std::min(nearest, dot(away, away));
    a = b;
  }
  return std::sqrt(nearest);
}

Patch::Cover Patch::cover_of(Vec2 centre, double outer, double inner) const {
  Cover cover;
  const bool is_level = flat(normal) == Vec2{};
  double nearest = infinity;
  Heights sides{0, 0};
  double girth = 0;
  Vec3 a = corners.back();
  for (const Vec3 b : corners) {
    const Vec2 edge = flat(b - a);
    const Vec2 offset = flat(a) - centre;
    const double whole = dot(edge, edge);
    const double miss = cross(offset, edge);
    const double along = -dot(offset, edge);
    const double from = std::exchange(a, b).y;
    sides.take(miss);
    girth += whole;
    if (miss * miss > outer * outer * whole) continue;
    const double square = along <= 0       ? dot(offset, offset)
                          : along >= whole ? dot(offset + edge, offset + edge)
                                           : miss * miss / whole;
    nearest = std::min(nearest, square);
    const auto take = [&](double radius, Heights& heights) {
      if (is_level || square > radius * radius) return;
      const double root = std::sqrt(std::max(0.0, radius * radius * whole - miss * miss));
      heights.take(from +
                   (b.y - from) * (along - root <= 0 ? 0 : std::min(1.0, (along - root) / whole)));
      heights.take(from + (b.y - from) *
                              (along + root >= whole ? 1 : std::max(0.0, (along + root) / whole)));
    };
    take(outer, cover.outer);
    take(inner, cover.inner);
  }
  const bool holds_centre =
      (sides.low == 0 || sides.high == 0) && sides.high - sides.low > 1e-9 * girth;
  if (!holds_centre && nearest > outer * outer) return {};
  cover.gap = holds_centre ? 0 : std::sqrt(nearest);
  if (is_level) {
    cover.outer.take(a.y);
    if (cover.gap <= inner) cover.inner = cover.outer;
  }
  if (is_level || std::abs(normal.y) < 1e-9) return cover;
  // What is not on an edge is on the rim, straight uphill or downhill.
  const Footprint whole = footprint();
  const Vec2 downhill = flat(normal) / length(flat(normal));
  const auto take_rim = [&](double radius, Heights& heights) {
    const bool is_within = holds_centre && nearest > radius * radius;
    for (const Vec2 point : {centre + downhill * radius, centre - downhill * radius}) {
      if (is_within || surrounds(whole.shape(), point))
        heights.take(a.y - dot(flat(normal), point - flat(a)) / normal.y);
    }
  };
  take_rim(outer, cover.outer);
  if (cover.gap <= inner) take_rim(inner, cover.inner);
  return cover;
}

PlacedBox::PlacedBox(const Box& given)
    : bounds(bounds_of(given)),
      level(std::min({length(flat(given.rotation.x)), length(flat(given.rotation.y)),
                      length(flat(given.rotation.z))}) <= 1e-12),
      outline(given),
      box(given) {}

std::array<Vec3, 4> PlacedBox::face(int side, Vec3& normal) const {
  const std::array axes = {box.rotation.x, box.rotation.y, box.rotation.z};
  const std::array halves = {box.half.x, box.half.y, box.half.z};
  const int i = side / 2;
  normal = side % 2 == 0 ? axes[i] : -axes[i];
  const Vec3 middle = box.centre + normal * halves[i];
  const Vec3 u = axes[(i + 1) % 3] * halves[(i + 1) % 3];
  const Vec3 v = axes[(i + 2) % 3] * halves[(i + 2) % 3];
  return {middle + u + v, middle - u + v, middle - u - v, middle + u - v};
}

std::shared_ptr<const Mesh> Mesh::of(std::span<const Triangle> triangles,
                                     std::span<const std::uint32_t> order) {
  const auto each_face = [&](auto&& visit) {
    for (const Triangle& triangle : triangles) {
      const auto& [a, b, c] = triangle;
      const Vec3 normal = cross(b - a, c - a);
      const double size = length(normal);
      if (size > 1e-12 * (dot(b - a, b - a) + dot(c - a, c - a)))
        visit(Face{triangle, normal / size});
    }
  };
  auto mesh = std::make_shared<Mesh>();
  // The bounds are gone before the faces are made, which lowers the peak of memory.
  {
    std::vector<Bounds> bounds;
    bounds.reserve(triangles.size());
    each_face([&](const Face& face) {
      const auto& [a, b, c] = face.corners;
      bounds.push_back({least(a, least(b, c)), most(a, most(b, c))});
    });
    mesh->tree = order.size() == bounds.size() ? BoxTree(bounds, order) : BoxTree(bounds);
  }
  mesh->faces.reserve(triangles.size());
  each_face([&](const Face& face) { mesh->faces.push_back(face); });
  return mesh;
}

Solids::Solids(std::shared_ptr<const Mesh> shared, std::span<const Box> given)
    : mesh(std::move(shared)), boxes(given.begin(), given.end()) {
  std::vector<Bounds> all;
  all.reserve(boxes.size());
  for (const PlacedBox& placed : boxes) all.push_back(placed.bounds);
  tree = BoxTree(all);
}

Bounds Solids::bounds() const {
  std::optional<Bounds> all;
  const auto take = [&](const Bounds& root) {
    all = all ? all->joined(root) : root;
    return false;
  };
  mesh->tree.each(take, [](std::uint32_t) {});
  tree.each(take, [](std::uint32_t) {});
  return all.value_or(Bounds{});
}

std::optional<Hit> Solids::cast(Vec3 from, Vec3 to, bool any) const {
  const Vec3 along = to - from;
  std::optional<Hit> first;
  Ray ray(from, to);
  const auto wanted = [&](const Bounds& box) { return ray.nears(box, 0); };
  const auto offer = [&](const Hit& hit) {
    if (!first || hit.fraction < first->fraction) {
      first = hit;
      ray = Ray(from, hit.at);
    }
    return any;
  };
  const bool done = tree.any(wanted, [&](std::uint32_t i) {
    std::optional<Hit> hit = pierce(boxes[i].box, from, along);
    if (hit) hit->box = BoxId(i);
    return hit && offer(*hit);
  });
  if (done) return first;
  mesh->tree.any(wanted, [&](std::uint32_t i) {
    const Face& face = mesh->faces[i];
    const std::optional<double> fraction = pierce(face, from, along);
    return fraction && offer({*fraction, from + along * *fraction,
                              dot(face.normal, along) > 0 ? -face.normal : face.normal});
  });
  return first;
}

bool Solids::encloses(Vec3 point) const {
  const Bounds all = bounds().joined({point, point});
  const double far = 2 * length(all.high - all.low) + 1;
  // Of faces at the same distance, one that faces the point wins.
  const auto meets_back = [&](Vec3 direction) {
    const Ray ray(point, point + direction * far);
    double front = infinity;
    double back = infinity;
    mesh->tree.each([&](const Bounds& box) { return ray.nears(box, 0); },
                    [&](std::uint32_t i) {
                      const Face& face = mesh->faces[i];
                      double& nearest = dot(face.normal, direction) > 0 ? back : front;
                      nearest = std::min(nearest,
                                         pierce(face, point, direction * far).value_or(infinity));
                    });
    return back < front * (1 - 1e-6);
  };
  return meets_back({0, 1, 0}) && meets_back({1, 0, 0}) && meets_back({-1, 0, 0}) &&
         meets_back({0, 0, 1}) && meets_back({0, 0, -1}) && !meets_back({0, -1, 0});
}

}  // namespace wend::scene
