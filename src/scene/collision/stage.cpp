// Plays a layout frame by frame: doors, elevators, spinners and send-backs.

#include "scene/collision/setting.hpp"

namespace wend::scene {
namespace {

std::int64_t frames_in(double seconds) {
  return std::max<std::int64_t>(1, std::llround(seconds / Stage::frame_seconds));
}

double part(std::int64_t frames, std::int64_t whole) {
  return std::clamp(static_cast<double>(frames) / static_cast<double>(whole), 0.0, 1.0);
}

/// Frames of resting and then crossing once.
std::int64_t half_course(const Elevator& elevator) {
  return frames_in(elevator.wait) + frames_in(elevator.seconds);
}

std::vector<Box> boxes_in(const Layout& layout) {
  std::vector<Box> boxes = layout.boxes;
  for (const Door& door : layout.doors) boxes.push_back(door.box);
  for (const Elevator& elevator : layout.elevators) boxes.push_back(elevator.box);
  for (const Spinner& spinner : layout.spinners) boxes.push_back(spinner.box);
  return boxes;
}

}  // namespace

Result<Scene> scene_of(const Layout& layout) {
  return Scene::of(layout.triangles, boxes_in(layout));
}

Stage::Stage(std::shared_ptr<const Setting> setting, Scene scene, const Stance& stance)
    : setting_(std::move(setting)),
      scene_(std::move(scene)),
      stance_(stance),
      clocks_(setting_->doors.size() + setting_->elevators.size() + setting_->spinners.size()),
      sent_(setting_->send_backs.size()),
      locked_(setting_->doors.size()) {}

Result<Stage> Stage::begin(const Layout& layout, const Body& body, Vec3 start) {
  const Result<Scene> triangles = Scene::of(layout.triangles, {});
  if (!triangles) return triangles.error();
  return begin(layout, *triangles, body, start);
}

Result<Stage> Stage::begin(const Layout& layout, const Scene& triangles, const Body& body,
                           Vec3 start) {
  Result<Setting> setting = Setting::of(layout, body);
  if (!setting) return setting.error();
  Result<Scene> scene = triangles.with_boxes(boxes_in(layout));
  if (!scene) return scene.error();
  const Result<Stance> stance = setting->set_down(scene->solids(), start, "the start");
  if (!stance) return stance.error();
  if (const Result<void> done = setting->set_down_ends(scene->solids()); !done) return done.error();
  return Stage(std::make_shared<Setting>(std::move(*setting)), std::move(*scene), *stance);
}

Result<Stage> Stage::with_start(Vec3 start) const {
  const Result<Stance> stance = setting_->set_down(scene_.solids(), start, "the start");
  if (!stance) return stance.error();
  Stage other = *this;
  other.stance_ = *stance;
  return other;
}

// A door that slid shut could be raced through, or ridden upward, and no plan would know of that.
void Stage::shut_at_once(std::size_t door) {
  if (clocks_[door] == 0) return;
  const BodyMetrics& metrics = setting_->metrics;
  const Box& box = setting_->doors[door].box;
  const Vec3 feet = stance_.feet;
  // Only a body whose middle is in the doorway holds the door, and the survey knows it to be there.
  const Heights hard = {feet.y + metrics.step + 2 * metrics.skin,
                        feet.y + metrics.height - 2 * metrics.skin};
  if (overlaps(PlacedBox(box), flat(feet), metrics.radius / 4, hard)) return;
  scene_.place(setting_->box_of_mover(door), box);
  clocks_[door] = 0;
  if (setting_->touching(bounds_of(box)).holds(feet))
    Character(scene_.solids(), metrics).make_room(stance_);
}

void Stage::move_box(std::size_t mover, std::int64_t clock, const Box& box) {
  const BoxId id = setting_->box_of_mover(mover);
  const Box before = scene_.box(id);
  scene_.place(id, box);
  const Bounds near = setting_->touching(bounds_of(before).joined(bounds_of(box)));
  // A door that shrinks away takes nobody with it.
  if (near.holds(stance_.feet) && box.half != Vec3{} &&
      !Character(scene_.solids(), setting_->metrics).carry(stance_, id, before, box))
    return scene_.place(id, before);
  clocks_[mover] = clock;
}

void Stage::move_boxes() {
  std::size_t mover = 0;
  for (const Door& door : setting_->doors) {
    if (locked_[mover]) {
      shut_at_once(mover++);
      continue;
    }
    const bool near = setting_->senses(door, stance_.feet);
    const std::int64_t whole = frames_in(door.seconds);
    const std::int64_t clock = std::clamp<std::int64_t>(clocks_[mover] + (near ? 1 : -1), 0, whole);
    if (clock != clocks_[mover]) move_box(mover, clock, opened(door, part(clock, whole)));
    ++mover;
  }
  for (const Elevator& elevator : setting_->elevators) {
    const std::int64_t half = half_course(elevator);
    const std::int64_t clock = (clocks_[mover] + 1) % (2 * half);
    const double gone = part(clock % half - frames_in(elevator.wait), frames_in(elevator.seconds));
    move_box(mover++, clock,
             shifted(elevator.box, elevator.travel * (clock < half ? gone : 1 - gone)));
  }
  for (const Spinner& spinner : setting_->spinners) {
    const std::int64_t clock = clocks_[mover] + 1;
    const double degrees = spinner.rate * frame_seconds * static_cast<double>(clock);
    move_box(mover++, clock, turned(spinner, spinner.box, degrees));
  }
}

Frame Stage::step(Vec3 wish, bool jumps) {
  WEND_REQUIRE(std::isfinite(length(wish)));
  if (dead_) return {.dead = true};
  const Vec3 before = stance_.feet;
  move_boxes();
  if (jumps && !floats()) jump(setting_->metrics.body, stance_);
  const Vec3 shift = setting_->shift_for(stance_, wish);
  double gap = 0;
  const Stride stride = setting_->move(scene_.solids(), stance_, shift, frame_seconds, gap);

  for (std::size_t i = 0; i < sent_.size(); ++i) {
    const SendBack& send_back = setting_->send_backs[i];
    if (send_back.times != 0 && sent_[i] == send_back.times) continue;
    if (!setting_->enters(i, before, stance_.feet)) continue;
    ++sent_[i];
    stance_ = {send_back.to};
    return {stride.refused, true};
  }
  dead_ = setting_->kills(stance_, stride);
  return {stride.refused, false, dead_};
}

bool Stage::take_link(std::size_t link) {
  const AuthoredLink& which = setting_->links.at(link);
  const auto is_at = [&](Vec3 end) {
    return length(flat(end - stance_.feet)) <= setting_->metrics.radius &&
           std::abs(end.y - stance_.feet.y) <= setting_->metrics.step;
  };
  const bool forward = is_at(which.from);
  if (dead_ || !stance_.grounded || !(forward || (which.both_ways && is_at(which.to))))
    return false;
  stance_ = {forward ? which.to : which.from};
  return true;
}

bool Stage::floats() const { return setting_->floats(stance_.feet); }

bool Stage::is_open(std::size_t door) const {
  WEND_REQUIRE(door < setting_->doors.size());
  return clocks_[door] == frames_in(setting_->doors[door].seconds);
}

double Stage::rests_for(std::size_t elevator, bool far_end) const {
  WEND_REQUIRE(elevator < setting_->elevators.size());
  const Elevator& which = setting_->elevators[elevator];
  const std::int64_t since =
      clocks_[setting_->doors.size() + elevator] - (far_end ? half_course(which) : 0);
  if (since < 0) return 0;
  return std::max(0.0, static_cast<double>(frames_in(which.wait) - since) * frame_seconds);
}

}  // namespace wend::scene
