#include "scene/collision/character.hpp"

#include <utility>

#include "geom/trig.hpp"

namespace wend::scene {
namespace {

Bounds column(Vec2 at, double reach, Heights band) {
  return {{at.x - reach, band.low, at.y - reach}, {at.x + reach, band.high, at.y + reach}};
}

/// What any body can step, and all that one can in a jump.
double least_step(const Body& body) { return std::min(body.radius / 16, body.height / 2); }

}  // namespace

double takeoff_speed(const Body& body) {
  return std::sqrt(2 * body.gravity * std::max(0.0, body.jump_height - least_step(body)));
}

BodyMetrics::BodyMetrics(const Body& given)
    : body(given),
      radius(given.radius),
      height(given.height),
      step(std::max(given.step, least_step(given))),
      skin(radius * 1e-4),
      epsilon(radius * 1e-5) {
  const Vec2 unit = unit_at_degrees(given.slope);
  // Meshes come in single precision, and a ramp at exactly the limit is meant to be walked.
  walkable_normal_y = unit.x - 1e-6;
  grade = unit.y / unit.x;
  max_substep = std::min(radius / 2, step / std::max(grade, 1e-3));
}

GroundContact Character::ground_contact(Vec2 at, double radius, double y, double depth) const {
  const double hips = y + metrics_.step + 2 * metrics_.epsilon;
  GroundContact best;
  double hung = -infinity;
  solids_.each_patch(column(at, radius, {y - depth, hips}), [&](const Patch& patch) {
    if (patch.normal.y < -1e-9) return;
    const Heights heights = patch.heights_over(at, radius);
    if (heights.empty() || heights.high > hips) return;
    if (patch.normal.y < metrics_.walkable_normal_y) {
      hung = std::max(hung, std::min(y, heights.high - metrics_.step));
      return;
    }
    if (best.gap > 0 && heights.high >= y - metrics_.step)
      best.gap = std::min(best.gap, patch.gap(at));
    // Of boxes that are flush, the last carries the body, since moving boxes are listed last.
    const bool later = patch.box && (!best.box || best.box < patch.box);
    if (heights.high > best.y + (later ? -metrics_.epsilon : metrics_.epsilon))
      best.box = patch.box;
    best.y = std::max(best.y, heights.high);
    best.firm = true;
  });
  if (hung > best.y + 2 * metrics_.epsilon) best = {hung};
  return best.y < y - depth ? GroundContact{} : best;
}

template <class Visit>
void Character::each_obstacle(Vec2 at, double reach, Heights band, double ground_from,
                              Visit&& visit) const {
  const auto visit_slice = [&](const Patch& patch) {
    const Footprint part = patch.slice(
        {patch.normal.y >= metrics_.walkable_normal_y ? ground_from : band.low, band.high});
    if (part.count > 0) visit(part.shape());
  };
  const Bounds near = column(at, reach, {ground_from, band.high});
  solids_.each_triangle(near, visit_slice);
  solids_.each_box(near, [&](const PlacedBox& placed, BoxId id) {
    if (placed.level || (placed.bounds.low.y >= band.low && placed.bounds.high.y <= band.high)) {
      visit(placed.outline.points());
    } else if (-placed.outline.depth(at) <= reach) {
      placed.each_face(id, visit_slice);
    }
  });
}

std::optional<Clearance> Character::overlap(Vec2 at, Heights band) const {
  Clearance deepest;
  each_obstacle(at, metrics_.radius, band, band.low, [&](std::span<const Vec2> shape) {
    const Clearance one = clearance(shape, at);
    if (one.distance < deepest.distance) deepest = one;
  });
  if (deepest.distance < metrics_.radius) return deepest;
  return {};
}

bool Character::fits(Vec3 feet) const {
  const Vec3 chest = feet + Vec3{0, (metrics_.step + metrics_.height) / 2, 0};
  // A body wholly within a leaning box touches none of its faces.
  return !overlap(flat(feet), hard_part(feet.y)) && !solids_.cast(chest, chest, true) &&
         ground_contact(flat(feet), metrics_.radius, feet.y, 0).y <= feet.y + metrics_.epsilon;
}

bool Character::is_perched(Vec3 feet) const {
  const double core = metrics_.radius / 2;
  return !ground_contact(flat(feet), core, feet.y, core * metrics_.grade + metrics_.skin).firm;
}

Vec2 Character::slide(Vec3 feet, Vec2 shift, bool climbing, bool& refused) const {
  const Heights band = hard_part(feet.y);
  const double radius = metrics_.radius + metrics_.skin;
  const Vec2 wanted = shift;
  Vec2 at = flat(feet);
  // Two walls make a corner, and a third try finds that out.
  for (int turn = 0; turn < 3 && dot(shift, wanted) > 1e-6 * dot(wanted, wanted); ++turn) {
    SweepHit first{infinity};
    each_obstacle(at + shift / 2, radius + length(shift) / 2, band,
                  climbing ? band.low : feet.y + metrics_.epsilon,
                  [&](std::span<const Vec2> shape) {
                    const std::optional<SweepHit> one = sweep(shape, at, shift, radius);
                    if (one && one->fraction < first.fraction) first = *one;
                  });
    if (first.fraction > 1) return at + shift;
    refused = true;
    at = at + shift * first.fraction;
    shift = shift * (1 - first.fraction);
    // A little more than the part into the wall goes, or rounding would meet the wall again.
    shift = shift - first.normal * (dot(shift, first.normal) * (1 + 1e-6));
  }
  return at;
}

GroundContact Character::advance(Vec3& feet, Vec2 shift, bool& refused) const {
  const double depth = metrics_.step + metrics_.epsilon;
  Vec2 at = slide(feet, shift, true, refused);
  GroundContact on = ground_contact(at, metrics_.radius, feet.y, depth);
  if (on.y > feet.y + metrics_.epsilon) {
    // A step is taken from the ground near the body's middle. Otherwise any wall with a row of
    // shallow ledges would be a ladder.
    const auto has_foothold = [&] {
      const double core = metrics_.radius / 2;
      return on.y <= ground_contact(flat(feet), core, feet.y, depth + core * metrics_.grade).y +
                         depth + core * metrics_.grade;
    };
    const bool gentle = on.y - feet.y <= length(at - flat(feet)) * metrics_.grade + metrics_.skin;
    if (overlap(at, {hard_part(feet.y).high, hard_part(on.y).high}) ||
        (!gentle && !has_foothold())) {
      at = slide(feet, shift, false, refused);
      on = ground_contact(at, metrics_.radius, feet.y, depth);
      on.y = std::min(on.y, feet.y);
    }
  }
  feet = raised(at, std::max(feet.y, on.y));
  return on;
}

void Character::rest(Stance& stance, const GroundContact& on, double seconds) const {
  stance = {raised(flat(stance.feet), on.y), true, on.box};
  if (on.firm) return;
  const double hips = on.y + metrics_.step;
  const std::optional<Clearance> touch =
      overlap(flat(stance.feet), {hips - metrics_.radius / 16, hips});
  const double slip = std::min(metrics_.max_substep, metrics_.body.speed * seconds);
  if (!touch || slip <= 0) return;
  const Vec2 before = flat(stance.feet);
  bool refused = false;
  const GroundContact next = advance(stance.feet, touch->normal * slip, refused);
  if (next.y > -infinity) stance.feet.y = next.y;
  // A body that cannot slip is wedged, and may walk out.
  const bool wedged = dot(flat(stance.feet) - before, touch->normal) < slip / 4;
  stance.grounded = next.firm || (wedged && next.y > -infinity);
  stance.on = next.box;
}

int Character::pieces_of(double distance) const {
  // Longer pieces follow the ground less closely, and are still swept.
  return static_cast<int>(
      std::clamp(std::ceil(distance / metrics_.max_substep - 1e-9), 1.0, 4096.0));
}

double Character::rise_from(Vec3 feet, double rise) const {
  double y = feet.y + rise;
  const double head = feet.y + metrics_.height;
  solids_.each_patch(column(flat(feet), metrics_.radius, {head - metrics_.epsilon, head + rise}),
                     [&](const Patch& patch) {
                       const Heights heights = patch.heights_over(flat(feet), metrics_.radius);
                       if (heights.high > hard_part(feet.y).low + metrics_.skin)
                         y = std::clamp(heights.low - patch.thickness - metrics_.height, feet.y, y);
                     });
  return y;
}

Stride Character::leap(Stance& stance, Vec2 shift, double seconds, double& gap) const {
  BodyMetrics stiff = metrics_;
  stiff.step = least_step(metrics_.body);
  const Character rigid(solids_, stiff);
  Stride stride;
  const int pieces = pieces_of(length(shift));
  const double moment = seconds / pieces;
  for (int piece = 0; piece < pieces && stance.jumping; ++piece) {
    const double takeoff = stance.feet.y + stance.fallen;
    if (shift != Vec2{}) rigid.advance(stance.feet, shift / pieces, stride.refused);
    const double speed = stance.fall_speed + metrics_.body.gravity * moment;
    const double fall = (std::exchange(stance.fall_speed, speed) + speed) / 2 * moment;
    if (fall < 0) {
      const double y = rigid.rise_from(stance.feet, -fall);
      if (y < stance.feet.y - fall) stance.fall_speed = 0;
      stance.feet.y = y;
    } else {
      const GroundContact on =
          rigid.ground_contact(flat(stance.feet), metrics_.radius, stance.feet.y, fall);
      if (on.firm) {
        stance = {raised(flat(stance.feet), on.y), true, on.box};
        stride.landed = std::max(0.0, takeoff - on.y);
        gap = on.gap;
        break;
      }
      // On what is too steep to stand on, the jump becomes a fall.
      stance.jumping = on.y == -infinity;
      if (stance.jumping) stance.feet.y -= fall;
    }
    stance.fallen = takeoff - stance.feet.y;
  }
  return stride;
}

Stride Character::walk(Stance& stance, Vec2 shift, double seconds, double& gap) const {
  if (stance.jumping) return leap(stance, shift, seconds, gap);
  Stride stride;
  const int pieces = pieces_of(length(shift));
  const double moment = seconds / pieces;
  for (int piece = 0; piece < pieces; ++piece) {
    GroundContact on = advance(stance.feet, shift / pieces, stride.refused);
    if (stance.fall_speed > 0 || on.y == -infinity) {
      const double speed = stance.fall_speed + metrics_.body.gravity * moment;
      const double fall = (stance.fall_speed + speed) / 2 * moment;
      on = ground_contact(flat(stance.feet), metrics_.radius, stance.feet.y, fall);
      if (on.y == -infinity) {
        stance = {stance.feet - Vec3{0, fall, 0}, false, {}, speed, stance.fallen + fall};
        continue;
      }
      stride.landed = std::max(stride.landed, stance.fallen + stance.feet.y - on.y);
    }
    gap = on.gap;
    rest(stance, on, moment);
  }
  return stride;
}

Stride Character::fly(Stance& stance, Vec3 shift) const {
  Stride stride;
  Vec3 feet = stance.feet;
  const int pieces = pieces_of(length(flat(shift)));
  const double rise = shift.y / pieces;
  for (int piece = 0; piece < pieces; ++piece) {
    advance(feet, flat(shift) / pieces, stride.refused);
    double y = feet.y + rise;
    if (rise < 0) {
      y = std::max(y,
                   std::min(feet.y, ground_contact(flat(feet), metrics_.radius, feet.y, -rise).y));
    } else if (rise > 0) {
      y = rise_from(feet, rise);
    }
    stride.refused = stride.refused || y != feet.y + rise;
    feet.y = y;
  }
  stance = {feet};
  return stride;
}

bool Character::make_room(Stance& stance) const {
  Vec3 feet = stance.feet;
  for (int push = 0; push < 4; ++push) {
    const std::optional<Clearance> touch = overlap(flat(feet), hard_part(feet.y));
    if (!touch) {
      const double y = std::max(feet.y, ground_contact(flat(feet), metrics_.radius, feet.y, 0).y);
      if (y > feet.y && overlap(flat(feet), hard_part(y))) return false;
      stance.feet = raised(flat(feet), y);
      return true;
    }
    // No push is long enough to be a leap: a box that comes down on the body has no room.
    if (touch->distance < 0) return false;
    bool refused = false;
    const double depth = metrics_.radius + metrics_.skin - touch->distance;
    feet = raised(slide(feet, touch->normal * depth, true, refused), feet.y);
  }
  return false;
}

bool Character::carry(Stance& stance, BoxId id, const Box& before, const Box& now) const {
  Stance moved = stance;
  if (stance.on == id) {
    const Vec3 local = in_frame_of(before, stance.feet);
    fly(moved, now.centre - before.centre + (now.rotation(local) - before.rotation(local)));
    moved.on = id;
  }
  if (!make_room(moved)) return false;
  stance = moved;
  return true;
}

std::optional<Stance> Character::stand(Vec3 feet, double depth) const {
  // On a slope, the rim rests higher than the ground under the middle.
  for (const double lift : {0.0, metrics_.radius * metrics_.grade}) {
    const GroundContact on =
        ground_contact(flat(feet), metrics_.radius, feet.y + lift, depth + lift);
    const Vec3 at = raised(flat(feet), on.y);
    if (!on.firm || !fits(at)) continue;
    const double head = at.y + metrics_.height;
    if (feet.y + metrics_.step > head && overlap(flat(at), {head, feet.y + metrics_.step}))
      continue;
    return Stance{at, true, on.box};
  }
  return {};
}

}  // namespace wend::scene
