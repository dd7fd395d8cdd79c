#include <algorithm>
#include <numbers>

#include "base/text.hpp"
#include "edges/angle.hpp"
#include "edges/input.hpp"
#include "geom/trig.hpp"
#include <wend/edges/surface.hpp>

namespace wend::edges {

Error unsound(const char* what) {
  return {cat(what, " must be finite, and at most ", limits::coordinate, " in size")};
}

Error unsound_body() { return {"a body's radius must be finite, and its sizes not negative"}; }

Result<void> check_material(const Material& material) {
  for (const auto& [name, share] :
       {std::pair("opacity", material.opacity), std::pair("permeability", material.permeability),
        std::pair("restitution", material.restitution)}) {
    if (share >= 0 && share <= 1) continue;
    return Error{cat("a material's ", name, " must be from 0 to 1, not ", share)};
  }
  if (material.height >= 0 && material.sound_loss >= 0) return {};
  return Error{"a material's height and sound loss must be 0 or more"};
}

Result<Surface> Surface::line(Vec2 normal, double offset) {
  if (!is_sound(normal)) return unsound("a line's normal");
  const double size = length(normal);
  if (size < 1e-150) return Error{"a line's normal has no length"};
  // A line through the farthest corner allowed is farther from the origin than either coordinate.
  if (!is_sound(offset / size / 2)) return unsound("a line's offset");
  return Surface(Kind::line, normal / size, offset / size);
}

Result<Surface> Surface::circle(Vec2 centre, double radius) {
  if (!is_sound(centre) || !is_sound(radius)) return unsound("a circle's centre and radius");
  if (radius < 1e-9) return Error{cat("a circle's radius must be at least 1e-9, not ", radius)};
  return Surface(Kind::circle, centre, radius);
}

double Surface::distance(Vec2 point) const {
  if (kind_ == Kind::none) return std::numeric_limits<double>::infinity();
  return std::abs((kind_ == Kind::line ? dot(vector_, point) : length(point - vector_)) - scalar_);
}

Vec2 Surface::normal(Vec2 point) const {
  if (kind_ != Kind::circle) return vector_;
  const double away = length(point - vector_);
  return away == 0 ? Vec2{} : (point - vector_) / away;
}

double Surface::parameter(Vec2 point) const {
  return kind_ == Kind::circle ? scalar_ * angle_of(point - vector_) : cross(vector_, point);
}

Vec2 Surface::point(double parameter) const {
  if (kind_ != Kind::circle) return vector_ * scalar_ + Vec2{-vector_.y, vector_.x} * parameter;
  return vector_ + unit_at_degrees(parameter / scalar_ * (180 / std::numbers::pi)) * scalar_;
}

bool Junction::position_holds(double tolerance) const {
  return first.distance(at) <= tolerance && second.distance(at) <= tolerance;
}

bool Junction::tangent_holds() const {
  const Vec2 a = first.normal(at);
  const Vec2 b = second.normal(at);
  if (!is_sound(at) || a == Vec2{} || b == Vec2{}) return false;
  return (std::abs(dot(a, b)) > 0.999) == (kind == Kind::smooth);
}

}  // namespace wend::edges
