#include "scene/collision/setting.hpp"

#include "base/text.hpp"
#include "geom/trig.hpp"

namespace wend::scene {
namespace {

Result<void> validate_course(const Box& box, Vec3 move, double seconds) {
  if (Result<void> valid = validate(box); !valid) return valid;
  if (!is_sane(move) || !is_sane(box.centre + move))
    return Error{"it must move to somewhere within 1e9 of the origin"};
  if (!(seconds > 0 && seconds <= 600))
    return Error{cat("its move must take more than 0 seconds and at most 600, not ", seconds)};
  return {};
}

template <class T>
void validate_all(const std::vector<T>& all, std::string_view kind, std::optional<Error>& error) {
  for (std::size_t i = 0; i < all.size() && !error; ++i) {
    if (const Result<void> valid = validate(all[i]); !valid)
      error = {cat(kind, " ", i, ": ", valid.error().message)};
  }
}

}  // namespace

Result<void> validate(const Door& door) {
  if (!(door.reach >= 0)) return Error{"its reach may not be below zero"};
  return validate_course(door.box, door.slide, door.seconds);
}

Result<void> validate(const Elevator& elevator) {
  if (!(elevator.wait >= 0 && elevator.wait <= 600))
    return Error{cat("its wait must be from 0 to 600 seconds, not ", elevator.wait)};
  if (elevator.travel == Vec3{}) return Error{"it must move"};
  return validate_course(elevator.box, elevator.travel, elevator.seconds);
}

Result<void> validate(const Spinner& spinner) {
  if (!is_sane(spinner.axis) || length(spinner.axis) == 0)
    return Error{"its axis must be finite, and not zero"};
  if (!(std::abs(spinner.rate) <= 3600))
    return Error{cat("its rate must be at most 3600 degrees a second, not ", spinner.rate)};
  return validate(spinner.box);
}

Result<void> validate(const Zone& zone) { return validate(Box{zone.centre, zone.half}); }

Result<void> validate(const SendBack& send_back) {
  if (!is_sane(send_back.to)) return Error{"where it sends to must be finite, and at most 1e9"};
  if (send_back.times > 63) return Error{"it can count at most 63 times"};
  return validate(send_back.zone);
}

Box opened(const Door& door, double share) {
  if (door.slide != Vec3{} || share == 0) return shifted(door.box, door.slide * share);
  return {raised(Outline(door.box).points()[0], bounds_of(door.box).low.y), {}};
}

Result<Setting> Setting::of(const Layout& layout, const Body& body) {
  if (const Result<void> valid = validate(body); !valid) return valid.error();
  std::optional<Error> error;
  validate_all(layout.doors, "door", error);
  validate_all(layout.elevators, "elevator", error);
  validate_all(layout.spinners, "spinner", error);
  validate_all(layout.float_zones, "float zone", error);
  validate_all(layout.send_backs, "send-back", error);
  validate_all(layout.ladders, "ladder", error);
  if (error) return *error;

  Setting setting{BodyMetrics(body), layout.boxes.size(), layout.doors, layout.elevators,
                  layout.spinners,   layout.send_backs,   layout.links};
  Heights all;
  for (const Zone& zone : layout.float_zones) {
    setting.float_zones.push_back(bounds_of(zone).grown(setting.metrics.skin));
    all.take(bounds_of(zone).low.y);
  }
  for (const Zone& ladder : layout.ladders) {
    const Vec3 reach = {2 * body.radius, setting.metrics.step, 2 * body.radius};
    setting.float_zones.push_back(
        bounds_of(Zone{ladder.centre, ladder.half + reach}).grown(2 * setting.metrics.skin));
    all.take(bounds_of(ladder).low.y);
  }
  for (const SendBack& send_back : layout.send_backs) {
    setting.triggers.push_back(setting.touching(bounds_of(send_back.zone)));
    all.take(bounds_of(send_back.zone).low.y);
  }
  for (const Triangle& triangle : layout.triangles) {
    for (const Vec3 corner : triangle) all.take(corner.y);
  }
  for (const Box& box : layout.boxes) all.take(bounds_of(box).low.y);
  for (const Door& door : layout.doors) all.take(setting.doorway(door).low.y);
  for (const Spinner& spinner : layout.spinners)
    all.take(spinner.box.centre.y - length(spinner.box.half));
  for (const Elevator& elevator : layout.elevators)
    all.take(bounds_of(elevator.box).low.y + std::min(0.0, elevator.travel.y));
  setting.bottom = all.low - body.height;
  return setting;
}

Bounds Setting::touching(const Bounds& box) const {
  return {box.low - Vec3{metrics.radius, metrics.height, metrics.radius},
          box.high + Vec3{metrics.radius, metrics.skin, metrics.radius}};
}

Bounds Setting::doorway(const Door& door) const {
  return touching(bounds_of(door.box).joined(bounds_of(opened(door))));
}

bool Setting::senses(const Door& door, Vec3 feet) const {
  const double reach = std::max(door.reach, 2 * metrics.radius);
  return doorway(door).squared_gap(feet) <= reach * reach;
}

void Setting::set_locks(std::span<const std::uint16_t> lockable, const Solids& still) {
  if (lockable.empty()) return;
  std::vector<Lock> all;
  all.reserve(lockable.size());
  for (const std::uint16_t i : lockable) {
    const Door& door = doors[i];
    all.push_back({i, box_of_mover(i), PlacedBox(door.box), PlacedBox(opened(door)),
                   doorway(door).grown(metrics.radius)});
  }
  locks = Locks(std::move(all), still, metrics);
}

bool Setting::floats(Vec3 feet) const {
  return std::any_of(float_zones.begin(), float_zones.end(),
                     [&](const Bounds& zone) { return zone.holds(feet); });
}

std::optional<Stance> Setting::settle(const Solids& solids, Vec3 at, double depth) const {
  const Character character(solids, metrics);
  const auto try_at = [&](Vec3 feet) {
    if (floats(feet) && character.fits(feet)) return std::optional(Stance{feet});
    return character.stand(feet, depth);
  };
  if (const std::optional<Stance> stance = try_at(at)) return stance;
  for (const double aside : {metrics.radius / 4, metrics.radius / 2}) {
    for (int turn = 0; turn < 8; ++turn) {
      if (const auto stance = try_at(at + raised(unit_at_degrees(45.0 * turn) * aside, 0)))
        return stance;
    }
  }
  return {};
}

Result<Stance> Setting::set_down(const Solids& solids, Vec3 at, std::string_view what) const {
  const auto fault = [&](std::string_view cause) {
    return Error{cat(what, " at (", at.x, ", ", at.y, ", ", at.z, ") ", cause)};
  };
  if (!is_sane(at)) return Error{cat(what, " must be finite, and at most 1e9")};
  const std::optional<Stance> stance = settle(solids, at, std::max(0.0, at.y - bottom));
  if (stance && !solids.encloses(stance->feet + Vec3{0, metrics.height / 2, 0})) return *stance;
  if (stance || !Character(solids, metrics).fits(at))
    return fault("is inside a wall, or too near one for the body to fit");
  return fault("has no ground beneath it on which the body fits");
}

bool Setting::enters(std::size_t send_back, Vec3 from, Vec3 to) const {
  const Bounds& trigger = triggers[send_back];
  return !clip_segment(trigger, from, to).empty() &&
         !(send_backs[send_back].is_teleport && trigger.holds(from));
}

Result<void> Setting::set_down_ends(const Solids& solids) {
  std::vector<std::pair<Vec3*, std::string>> ends;
  ends.reserve(send_backs.size() + 2 * links.size());
  for (std::size_t i = 0; i < send_backs.size(); ++i)
    ends.emplace_back(&send_backs[i].to, cat("the end of send-back ", i));
  for (std::size_t i = 0; i < links.size(); ++i) {
    ends.emplace_back(&links[i].from, cat("the beginning of link ", i));
    ends.emplace_back(&links[i].to, cat("the end of link ", i));
  }
  for (const auto& [end, what] : ends) {
    const Result<Stance> stance = set_down(solids, *end, what);
    if (!stance) return stance.error();
    *end = stance->feet;
  }
  return {};
}

Vec3 Setting::shift_for(const Stance& stance, Vec3 wish) const {
  const bool is_afloat = floats(stance.feet);
  if (!is_afloat) wish.y = 0;
  const double speed = stance.jumping && !is_afloat ? air_speed(metrics.body) : metrics.body.speed;
  return wish * (speed * Stage::frame_seconds / std::max(1.0, length(wish)));
}

Stride Setting::move(const Solids& solids, Stance& stance, Vec3 shift, double seconds,
                     double& gap) const {
  const Character character(solids, metrics);
  if (!floats(stance.feet))
    return character.walk(stance, stance.grounded || stance.jumping ? flat(shift) : Vec2{}, seconds,
                          gap);
  gap = 0;
  const Stride stride = character.fly(stance, shift);
  if (floats(stance.feet)) return stride;
  return {stride.refused, character.walk(stance, {}, seconds, gap).landed};
}

}  // namespace wend::scene
