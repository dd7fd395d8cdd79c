// The members of `Walls` that move a body: the sweep, and the slide and bounce built on it.

#include "edges/contacts.hpp"
#include "edges/input.hpp"
#include "edges/touch.hpp"

namespace wend::edges {
namespace {

constexpr int most_slides = 16;
constexpr int most_bounces = 64;

struct Hit {
  Touch touch;
  const Piece* piece = nullptr;
  MaterialId material;
  /// Whether the path may begin within an epsilon of a wall.
  bool skirts = false;
};

bool is_beside(const Piece& piece, Vec2 point, double epsilon) {
  const Vec2 run = piece.b - piece.a;
  return piece.curved ||
         std::abs(cross(run, point - piece.a)) < epsilon * (std::abs(run.x) + std::abs(run.y));
}

Hit first_hit(const Walls& walls, const Cast& cast, double height) {
  const Geometry& geometry = walls.geometry();
  const double reach = cast.radius + 2 * geometry.epsilon;
  Hit hit;
  geometry.index.along(
      cast.ray.from, cast.ray.to, cast.radius, hit.touch.blocked, [&](std::uint32_t number) {
        const Piece& piece = geometry.pieces[number];
        if (cast.ray.passes(piece, reach)) return;
        const MaterialId material = obstacle_in(walls, piece, height);
        if (!material || &piece == hit.piece) return;
        hit.skirts = hit.skirts || is_beside(piece, cast.ray.from, geometry.epsilon);
        if (!touch(geometry, piece, cast, hit.touch)) return;
        hit.piece = &piece;
        hit.material = material;
      });
  return hit;
}

/// A sweep, with what it takes to carry on from it.
struct Advance {
  Sweep sweep;
  /// The share of the move that is still to go from where the body was left.
  double left = 0;
  double hollow = 0;
};

Advance advance(const Walls& walls, const Mover& mover, Vec2 move, const Body& body,
                bool identifies = true) {
  const Geometry& geometry = walls.geometry();
  const Tiling tiling = geometry.edges.window().tiling;
  const Vec2 end = mover.at + move;
  const auto moved_to = [&](Vec2 at) { return Mover{at, cell_at(tiling, at)}; };

  // The epsilon suits coordinates of the window's size, so only the part near it is tested.
  std::array<double, 2> part = {0, 1};
  const Box2 near = grown(geometry.index.bounds(), body.radius);
  if (!holds(near, mover.at) || !holds(near, end)) {
    const auto within = part_within(near, mover.at, end);
    if (!within) return {{moved_to(end)}};
    part = *within;
  }
  const Cast cast{Ray(mover.at + move * part[0], part[1] == 1 ? end : mover.at + move * part[1]),
                  body.radius, centre_of(tiling, mover.cell)};
  const Ray& ray = cast.ray;
  if (ray.size == 0) return {{end == mover.at ? mover : moved_to(end)}};
  const Hit hit = first_hit(walls, cast, body.height);
  if (hit.piece == nullptr) return {{moved_to(end)}};

  Touch met = hit.touch;
  Vec2 stop = ray.from + (ray.to - ray.from) * met.rest;
  const double closing = -dot(met.normal, ray.to - ray.from);
  // A body that is at rest against the wall already does not move at all.
  bool stays =
      met.rest * closing < geometry.epsilon / 2 && met.rest * ray.size < 64 * geometry.epsilon;
  // Rounding moves the stop off the path. From an epsilon away that is harmless, but it must not
  // wear a smaller gap down to nothing.
  if (!stays && hit.skirts) stays = !*walls.fits(stop, {0, body.height});
  if (stays) {
    stop = ray.from;
    met.exact = met.rest = 0;
  }
  // At a glancing angle the last two epsilons are a long way, and the body did not go it.
  const bool direct = met.exact <= 1 && (met.exact - met.rest) * ray.size < 1024 * geometry.epsilon;
  const auto of_move = [&](double of_ray) { return part[0] + (part[1] - part[0]) * of_ray; };
  const double fraction = of_move(direct ? met.exact : met.rest);
  Contact contact{
      geometry.nearest(*hit.piece, stop), met.normal, {hit.material, hit.piece->wall.surface}};
  if (identifies) identify(geometry, *hit.piece, contact);
  return {{stop == mover.at ? mover : moved_to(stop), fraction, contact},
          1 - of_move(met.rest),
          met.hollow};
}

/// Advances a motion, and notes in it where that left the body and what it met.
Result<Advance> advance_motion(const Walls& walls, Motion& motion, Vec2 move, const Body& body) {
  if (!is_sane(motion.mover.at) || !is_sane(motion.mover.at + move))
    return bad_number("a move's ends");
  const Advance last = advance(walls, motion.mover, move, body);
  motion.mover = last.sweep.mover;
  if (last.sweep.contact) motion.contact = last.sweep.contact;
  return last;
}

// Turns a move that leaves a contact so that it clears the wall: by an epsilon, against rounding,
// and inside an arc onto a chord, since a tangent would hit the arc again at once.
Vec2 lifted(const Walls& walls, const Advance& last, Vec2 move) {
  const Vec2 normal = last.sweep.contact->normal;
  const double size = length(move);
  if (last.hollow > 0 && size > 0) {
    const double sine = std::min(size / (2 * last.hollow), 0.5);
    const Vec2 tangent = move - normal * dot(move, normal);
    if (dot(move, normal) < sine * size)
      move = tangent * (std::sqrt(1 - sine * sine) * size / length(tangent)) + normal * sine * size;
  }
  return move + normal * walls.geometry().epsilon;
}

}  // namespace

bool is_clear(const Walls& walls, const Body& body, Vec2 from, Vec2 to) {
  return !advance(walls, {from, cell_at(walls.window().tiling, from)}, to - from, body, false)
              .sweep.contact;
}

Result<Sweep> Walls::sweep(const Mover& mover, Vec2 move, const Body& body) const {
  if (!is_sane(mover.at) || !is_sane(mover.at + move)) return bad_number("a move's ends");
  if (!is_sane(body)) return unsound_body();
  return advance(*this, mover, move, body).sweep;
}

Result<Motion> Walls::slide(const Mover& mover, Vec2 move, const Body& body) const {
  if (!is_sane(body)) return unsound_body();
  Motion motion{mover};
  Vec2 left = move;
  for (int i = 0; i < most_slides; ++i) {
    const Result<Advance> last = advance_motion(*this, motion, left, body);
    if (!last) return last.error();
    if (!last->sweep.contact) break;
    const Vec2 normal = motion.contact->normal;
    left = (left - normal * dot(left, normal)) * last->left;
    // Going on would be going back: the body is in a corner.
    if (dot(left, move) <= 0 || length(left) < geometry_->epsilon) break;
    left = lifted(*this, *last, left);
  }
  motion.velocity = motion.mover.at - mover.at;
  return motion;
}

Result<Motion> Walls::bounce(const Mover& mover, Vec2 velocity, double time,
                             const Body& body) const {
  if (!is_sane(body)) return unsound_body();
  if (time < 0) return Error{"a bounce's time must not be negative"};
  Motion motion{mover, velocity};
  Vec2 move = velocity * time;
  for (int i = 0; i < most_bounces; ++i) {
    const Result<Advance> last = advance_motion(*this, motion, move, body);
    if (!last) return last.error();
    if (!last->sweep.contact) break;
    const Vec2 normal = motion.contact->normal;
    const double restitution = material(motion.contact->wall.material).restitution;
    const double closing = std::min(0.0, dot(motion.velocity, normal));
    motion.velocity = motion.velocity - normal * (closing * (1 + restitution));
    time *= last->left;
    move = motion.velocity * time;
    if (length(move) < geometry_->epsilon) break;
    // A body that truly rebounds keeps its own course, however soon it meets the arc again.
    const bool skims = dot(motion.velocity, normal) < length(motion.velocity) / 64;
    move = skims ? lifted(*this, *last, move) : move;
  }
  return motion;
}

}  // namespace wend::edges
