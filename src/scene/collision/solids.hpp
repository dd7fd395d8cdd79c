#pragma once

#include <memory>
#include <vector>

#include "geom/box_tree.hpp"
#include "scene/collision/convex2d.hpp"
#include <wend/scene/stage.hpp>

namespace wend::scene {

[[nodiscard]] Bounds bounds_of(const Box& box);
[[nodiscard]] inline Bounds bounds_of(const Zone& zone) {
  return {zone.centre - zone.half, zone.centre + zone.half};
}
/// Along the box's own axes, from its centre.
[[nodiscard]] inline Vec3 in_frame_of(const Box& box, Vec3 point) {
  const Vec3 offset = point - box.centre;
  return {dot(offset, box.rotation.x), dot(offset, box.rotation.y), dot(offset, box.rotation.z)};
}

/// Up to eight points, without allocating.
struct Footprint {
  std::array<Vec2, 8> points;
  std::size_t count = 0;

  [[nodiscard]] std::span<const Vec2> shape() const { return {points.data(), count}; }
};

struct Heights {
  double low = infinity;
  double high = -infinity;

  [[nodiscard]] bool empty() const { return low > high; }
  [[nodiscard]] bool meets(Heights other) const { return low <= other.high && other.low <= high; }
  void take(double y) {
    low = std::min(low, y);
    high = std::max(high, y);
  }
};

/// A triangle, or a face of a box.
struct Patch {
  std::span<const Vec3> corners;
  /// Of length 1. A triangle's points up, and a box's out.
  Vec3 normal;
  BoxId box = {};
  /// How far it is solid straight down: a box with a level top is that one patch.
  double thickness = 0;
  /// It is a triangle that is wound to face down.
  bool underside = false;

  [[nodiscard]] Footprint footprint() const;
  /// The part between two heights, seen from above. It may have no points.
  [[nodiscard]] Footprint slice(Heights band) const;
  /// Of the part that lies over a disc, thickness aside.
  [[nodiscard]] Heights heights_over(Vec2 centre, double radius) const;
  /// From a point to the shadow; 0 within it.
  [[nodiscard]] double gap(Vec2 point) const;

  struct Cover {
    double gap = infinity;
    Heights outer;
    Heights inner;
  };
  /// `gap`, and `heights_over` for two radii, in one pass. With a gap over `outer` it has nothing.
  [[nodiscard]] Cover cover_of(Vec2 centre, double outer, double inner) const;
};

struct Face {
  Triangle corners;
  /// As it is wound.
  Vec3 normal;
};

struct Mesh {
  /// The corners must be sane. Triangles without area are left out. `order` is as for `BoxTree`,
  /// and may be empty.
  static std::shared_ptr<const Mesh> of(std::span<const Triangle> triangles,
                                        std::span<const std::uint32_t> order = {});

  std::vector<Face> faces;
  BoxTree tree;
};

/// A box, with what is worked out once for each placement.
struct PlacedBox {
  explicit PlacedBox(const Box& given);

  Bounds bounds;
  /// One of its axes is upright, so its outline holds at every height.
  bool level;
  Outline outline;
  Box box;

  /// Corners of the face on one side of one axis: 0 to 5.
  [[nodiscard]] std::array<Vec3, 4> face(int side, Vec3& normal) const;

  template <class Visit>
  void each_face(BoxId id, Visit&& visit) const {
    for (int side = 0; side < 6; ++side) {
      Vec3 normal;
      const std::array<Vec3, 4> corners = face(side, normal);
      visit(Patch{corners, normal, id});
    }
  }

  /// The faces, or for a level box its top alone, with a thickness.
  template <class Visit>
  void each_patch(BoxId id, Visit&& visit) const {
    if (!level) return each_face(id, visit);
    const std::span<const Vec2> points = outline.points();
    std::array<Vec3, 6> top;
    for (std::size_t i = 0; i < points.size(); ++i) top[i] = raised(points[i], bounds.high.y);
    visit(Patch{{top.data(), points.size()}, {0, 1, 0}, id, bounds.high.y - bounds.low.y});
  }
};

struct Solids {
  Solids(std::shared_ptr<const Mesh> shared, std::span<const Box> given);

  std::shared_ptr<const Mesh> mesh;
  std::vector<PlacedBox> boxes;
  BoxTree tree;

  /// Of everything, or of the origin if there is nothing.
  [[nodiscard]] Bounds bounds() const;

  template <class Visit>
  void each_triangle(const Bounds& near, Visit&& visit) const {
    mesh->tree.each([&](const Bounds& box) { return box.meets(near); },
                    [&](std::uint32_t i) {
                      const Face& face = mesh->faces[i];
                      const bool under = face.normal.y < 0;
                      visit(Patch{face.corners, under ? -face.normal : face.normal, {}, 0, under});
                    });
  }

  template <class Visit>
  void each_box(const Bounds& near, Visit&& visit) const {
    tree.each([&](const Bounds& box) { return box.meets(near); },
              [&](std::uint32_t i) { visit(boxes[i], BoxId(i)); });
  }

  template <class Visit>
  void each_patch(const Bounds& near, Visit&& visit) const {
    each_triangle(near, visit);
    each_box(near, [&](const PlacedBox& placed, BoxId id) {
      const Vec2 middle = flat(near.centre());
      if (placed.level || -placed.outline.depth(middle) <= length(flat(near.high) - middle))
        placed.each_patch(id, visit);
    });
  }

  /// With `any`, not the first hit but whichever is found first.
  [[nodiscard]] std::optional<Hit> cast(Vec3 from, Vec3 to, bool any) const;
  /// Whether a point is within a closed block of triangles that stands on ground. Such a block is
  /// hollow to collision, and only its winding tells it from a room.
  [[nodiscard]] bool encloses(Vec3 point) const;
};

/// The fractions of a segment that lie within a box.
[[nodiscard]] Heights clip_segment(const Bounds& box, Vec3 from, Vec3 to);

}  // namespace wend::scene
