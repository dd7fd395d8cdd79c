#pragma once

#include <cstdint>
#include <limits>

#include <wend/base/id.hpp>
#include <wend/base/result.hpp>
#include <wend/geom/vec.hpp>

namespace wend::edges {

/// The true shape of a wall: an endless line or a whole circle. A point of it is named by its
/// parameter, which is a length along it.
class Surface {
 public:
  enum class Kind : std::uint8_t { none, line, circle };

  /// No shape: it is infinitely far from every point, and its other answers are zero.
  Surface() = default;
  /// The points `p` with `dot(normal, p) == offset`. The normal may have any length but zero. The
  /// parameter runs along (-normal.y, normal.x), from the point nearest the origin.
  static Result<Surface> line(Vec2 normal, double offset);
  /// The parameter runs from the +x side toward +y, and is within half a turn of zero.
  static Result<Surface> circle(Vec2 centre, double radius);

  [[nodiscard]] Kind kind() const { return kind_; }
  /// A line's unit normal, or a circle's centre.
  [[nodiscard]] Vec2 vector() const { return vector_; }
  /// A line's offset along its unit normal, or a circle's radius.
  [[nodiscard]] double scalar() const { return scalar_; }

  [[nodiscard]] double distance(Vec2 point) const;
  /// A line's is the same on both sides. A circle's points outward, and is zero at its centre.
  [[nodiscard]] Vec2 normal(Vec2 point) const;
  [[nodiscard]] double parameter(Vec2 point) const;
  [[nodiscard]] Vec2 point(double parameter) const;

 private:
  Surface(Kind kind, Vec2 vector, double scalar) : kind_(kind), vector_(vector), scalar_(scalar) {}

  Kind kind_ = Kind::none;
  Vec2 vector_;
  double scalar_ = 0;
};

/// What a wall is made of. The defaults stop everything.
struct Material {
  /// Stops bodies.
  bool solid = true;
  /// Sight, sound and flow pass over the wall at this height and above. Bodies do not climb.
  double height = std::numeric_limits<double>::infinity();
  /// From 0 to 1.
  double opacity = 1;
  /// In decibels.
  double sound_loss = std::numeric_limits<double>::infinity();
  /// The share of water or air that gets through, from 0 to 1.
  double permeability = 0;
  /// The share of a body's speed into the wall that it has coming off, from 0 to 1.
  double restitution = 0;

  friend constexpr bool operator==(const Material&, const Material&) = default;
};

/// Stops nothing: an open door.
inline constexpr Material air{false, 0, 0, 0, 1, 0};

using SurfaceId = Id<Surface>;
using MaterialId = Id<Material>;

/// The material that every blueprint begins with: `Material{}`.
inline constexpr MaterialId plain_wall{0};

/// A claim about how two surfaces meet.
struct Junction {
  enum class Kind : std::uint8_t {
    smooth,  ///< The tangents are within 2.56 degrees of each other.
    corner,  ///< They are not.
  };

  Surface first;
  Surface second;
  Vec2 at;
  Kind kind = Kind::corner;

  /// Whether both surfaces pass within `tolerance` of the point.
  [[nodiscard]] bool position_holds(double tolerance) const;
  [[nodiscard]] bool tangent_holds() const;
};

}  // namespace wend::edges
