// The public `Scene`, and the validation of bodies and boxes.

#include "base/text.hpp"
#include "scene/collision/character.hpp"
#include "scene/collision/setting.hpp"
#include <wend/base/limits.hpp>

namespace wend::scene {

Result<void> validate(const Body& body) {
  for (const auto& [name, size] :
       {std::pair("radius", body.radius), std::pair("height", body.height),
        std::pair("speed", body.speed), std::pair("gravity", body.gravity)}) {
    if (!(size >= 1e-6 && size <= limits::coordinate))
      return Error{cat("the body's ", name, " must be from 0.000001 to 1e9, not ", size)};
  }
  // Ways are tried frame by frame, which would never end.
  if (body.speed < body.radius / 100)
    return Error{cat("the body's speed must be at least a hundredth of its radius of ", body.radius,
                     ", not ", body.speed)};
  if (!(body.step >= 0 && body.step < body.height))
    return Error{cat("the body's step must be at least 0 and less than its height of ", body.height,
                     ", not ", body.step)};
  if (!(body.slope >= 0 && body.slope <= 80))
    return Error{cat("the body's slope must be from 0 to 80 degrees, not ", body.slope)};
  if (!(body.drop >= 0)) return Error{cat("the body's drop must be at least 0, not ", body.drop)};
  for (const auto& [name, size] :
       {std::pair("jump_height", body.jump_height), std::pair("jump_across", body.jump_across)}) {
    if (!(size >= 0 && size <= 1000 * body.height))
      return Error{
          cat("the body's ", name, " must be from 0 to 1000 times its height, not ", size)};
  }
  return {};
}

bool jump(const Body& body, Stance& stance) {
  const double speed = takeoff_speed(body);
  if (!stance.grounded || speed == 0) return false;
  stance = {.feet = stance.feet, .grounded = false, .fall_speed = -speed, .jumping = true};
  return true;
}

// The body's rim is over the ground at both ends, and the last move may come a frame late.
double air_speed(const Body& body) {
  const double seconds = 2 * takeoff_speed(body) / body.gravity + 2 * Stage::frame_seconds;
  return flight_length(body.radius, body.jump_across) / seconds;
}

Result<void> validate(const Box& box) {
  if (!is_sane(box.centre) || !is_sane(box.half))
    return Error{"a box's centre and size must be finite, and at most 1e9"};
  if (std::min({box.half.x, box.half.y, box.half.z}) < 0)
    return Error{"a box's half-extents may not be below zero"};
  const auto& [x, y, z] = box.rotation;
  const double error = std::abs(dot(x, x) - 1) + std::abs(dot(y, y) - 1) + std::abs(dot(z, z) - 1) +
                       std::abs(dot(x, y)) + std::abs(dot(y, z)) + std::abs(dot(z, x));
  if (!(error < 1e-5)) return Error{"a box's axes must have length 1 and be at right angles"};
  return {};
}

Result<Scene> Scene::with_boxes(std::span<const Box> boxes) const {
  for (std::size_t i = 0; i < boxes.size(); ++i) {
    if (const Result<void> valid = validate(boxes[i]); !valid)
      return Error{cat("box ", i, ": ", valid.error().message)};
  }
  return Scene(std::make_unique<Solids>(solids_->mesh, boxes));
}

Result<Scene> Scene::of(std::span<const Triangle> triangles, std::span<const Box> boxes) {
  for (std::size_t i = 0; i < triangles.size(); ++i) {
    const auto& [a, b, c] = triangles[i];
    if (!is_sane(a) || !is_sane(b) || !is_sane(c))
      return Error{cat("triangle ", i, ": its corners must be finite, and at most 1e9")};
  }
  return Scene(std::make_unique<Solids>(Mesh::of(triangles), std::span<const Box>()))
      .with_boxes(boxes);
}

Scene::Scene(std::unique_ptr<Solids> solids) : solids_(std::move(solids)) {}
Scene::Scene(const Scene& other) : solids_(std::make_unique<Solids>(*other.solids_)) {}
Scene::Scene(Scene&& other) noexcept = default;
Scene::~Scene() = default;

Scene& Scene::operator=(Scene other) noexcept {
  solids_.swap(other.solids_);
  return *this;
}

const Box& Scene::box(BoxId id) const {
  WEND_REQUIRE(id.index() < solids_->boxes.size());
  return solids_->boxes[id.index()].box;
}

const Outline& Scene::outline(BoxId id) const {
  WEND_REQUIRE(id.index() < solids_->boxes.size());
  return solids_->boxes[id.index()].outline;
}

void Scene::place(BoxId id, const Box& box) {
  WEND_REQUIRE(id.index() < solids_->boxes.size() && is_sane(box.centre) && is_sane(box.half));
  const PlacedBox& placed = solids_->boxes[id.index()] = PlacedBox(box);
  solids_->tree.move(id.index(), placed.bounds);
}

std::optional<Stance> Scene::stand(const Body& body, Vec3 feet, double depth) const {
  return Character(*solids_, BodyMetrics(body)).stand(feet, depth);
}

Stride Scene::walk(const Body& body, Stance& stance, Vec2 shift, double seconds) const {
  WEND_REQUIRE(std::isfinite(length(shift)) && std::isfinite(seconds) && seconds >= 0);
  double gap = 0;
  return Character(*solids_, BodyMetrics(body)).walk(stance, shift, seconds, gap);
}

Stride Scene::fly(const Body& body, Stance& stance, Vec3 shift) const {
  WEND_REQUIRE(std::isfinite(length(shift)));
  return Character(*solids_, BodyMetrics(body)).fly(stance, shift);
}

bool Scene::carry(const Body& body, Stance& stance, BoxId id, const Box& before) const {
  return Character(*solids_, BodyMetrics(body)).carry(stance, id, before, box(id));
}

bool Scene::make_room(const Body& body, Stance& stance) const {
  return Character(*solids_, BodyMetrics(body)).make_room(stance);
}

std::optional<Hit> Scene::cast(Vec3 from, Vec3 to) const { return solids_->cast(from, to, false); }

bool Scene::sees(Vec3 from, Vec3 to) const { return !solids_->cast(from, to, true); }

}  // namespace wend::scene
