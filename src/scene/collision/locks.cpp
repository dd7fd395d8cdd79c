#include "scene/collision/locks.hpp"

namespace wend::scene {

bool overlaps(const PlacedBox& box, Vec2 at, double radius, Heights band) {
  if (!band.meets({box.bounds.low.y, box.bounds.high.y}) || -box.outline.depth(at) >= radius)
    return false;
  if (box.level) return true;
  // A cylinder wholly within the box touches none of its faces.
  bool found =
      Bounds{-box.box.half, box.box.half}.holds(in_frame_of(box.box, raised(at, band.low)));
  box.each_face({}, [&](const Patch& face) {
    const Footprint part = face.slice(band);
    found = found || (part.count > 0 && clearance(part.shape(), at).distance < radius);
  });
  return found;
}

Locks::Locks(std::vector<Lock> locks, Solids still, const BodyMetrics& metrics)
    : locks_(std::move(locks)), still_(std::move(still)), metrics_(metrics) {
  std::vector<Bounds> approaches;
  approaches.reserve(locks_.size());
  for (const Lock& lock : locks_) approaches.push_back(lock.approach);
  tree_ = BoxTree(approaches);
}

bool Locks::has(std::size_t door) const {
  return std::any_of(locks_.begin(), locks_.end(),
                     [&](const Lock& lock) { return lock.door == door; });
}

bool Locks::is_entered(const Lock& lock, const Stance& stance) const {
  const Vec3 feet = stance.feet;
  if (overlaps(lock.shut, flat(feet), metrics_.radius,
               {feet.y + metrics_.skin, feet.y + metrics_.height - metrics_.skin})) {
    return true;
  }
  // A door that is flush with a floor counts as what the body stands on, though the floor would do.
  return stance.on == lock.box && !Character(still_, metrics_).stand(feet, metrics_.skin);
}

DoorSet Locks::entered_by(const Stance& stance) const {
  DoorSet doors;
  each_near({stance.feet, stance.feet}, [&](const Lock& lock) {
    if (is_entered(lock, stance)) doors.add(lock.door);
  });
  return doors;
}

bool Locks::is_rubbed(const Lock& lock, Vec3 feet) const {
  return overlaps(
      lock.open, flat(feet), metrics_.radius + 2 * metrics_.skin,
      {feet.y + metrics_.step + metrics_.skin, feet.y + metrics_.height - metrics_.skin});
}

// The points that a convex box hides from a point form a convex set, so the corners decide.
bool Locks::hides(const Lock& lock, const Bounds& room, const Bounds& extent) const {
  const Box& box = lock.shut.box;
  // A switch on the door's face is not behind it, and a key on the floor is not beneath it.
  const Vec3 half = most(box.half - cube(metrics_.skin), {});
  const Vec3 lift = {0, 4 * metrics_.skin, 0};
  for (const double x : {room.low.x, room.high.x}) {
    for (const double y : {room.low.y, room.high.y}) {
      for (const double z : {room.low.z, room.high.z}) {
        const Vec3 middle = {x, y + metrics_.height / 2, z};
        const Vec3 aim = extent.clamp(middle) + lift;
        if (clip_segment({-half, half}, in_frame_of(box, middle), in_frame_of(box, aim)).empty())
          return false;
      }
    }
  }
  return true;
}

DoorSet Locks::between(const Bounds& room, const Bounds& extent) const {
  DoorSet doors;
  each_between(room, extent, [&](const Lock& lock) { doors.add(lock.door); });
  return doors;
}

}  // namespace wend::scene
