#include "scene/nav/move_probe.hpp"

#include "scene/nav/carving.hpp"

namespace wend::scene {

double MoveProbe::slack() const {
  const BodyMetrics& metrics = setting_.metrics;
  return std::min(metrics.step + metrics.radius * metrics.grade + metrics.height / 10,
                  0.9 * metrics.height);
}

bool MoveProbe::is_exposed(Vec3 feet) const {
  if (carving_ != nullptr && carving_->blocks(feet)) return true;
  if (keep_out_ == nullptr) return false;
  if (!setting_.obstacles.empty() && setting_.obstacle_at(flat(feet), {feet.y, feet.y}))
    return true;
  if (keep_out_->boxes.empty()) return false;
  const BodyMetrics& metrics = setting_.metrics;
  const Vec3 chest = feet + Vec3{0, metrics.height / 2, 0};
  return Character(*keep_out_, metrics)
             .overlap(flat(feet), {feet.y + metrics.skin, feet.y + metrics.height}) ||
         keep_out_->cast(chest, chest, true);
}

bool MoveProbe::note_triggers(Vec3 from, Vec3 to, ProbeResult& result) const {
  for (std::uint32_t i = 0; i < setting_.triggers.size(); ++i) {
    if ((!spent_.empty() && spent_[i] != 0) || result.trigger == i) continue;
    const Bounds& trigger = setting_.triggers[i];
    if (clip_segment(trigger.grown(setting_.metrics.radius / 2), from, to).empty()) continue;
    // To stray from the line here, or to go back onto a teleport, might be to set it off.
    result.plain = false;
    if (from == to ? !trigger.holds(to) : !setting_.enters(i, from, to)) continue;
    // A link is guarded by one send-back at most.
    if (result.trigger) return false;
    result.trigger = i;
    if (setting_.send_backs[i].times == 0) return false;
  }
  return true;
}

bool MoveProbe::may_enter(DoorSet doors) const {
  return barred_.empty() || std::none_of(doors.begin(), doors.end(),
                                         [&](std::uint16_t door) { return barred_[door] != 0; });
}

bool MoveProbe::note_doors(const Stance& stance, Vec3 last_stood, ProbeResult& result) const {
  const Locks& locks = setting_.locks;
  if (locks.empty()) return true;
  bool goes_on = true;
  locks.each_near({stance.feet, stance.feet}, [&](const Lock& lock) {
    // To stray from the line here might be to enter the door, and spend a key.
    result.plain = false;
    // A move that the open door turns aside would go otherwise with the door shut.
    if (locks.is_rubbed(lock, stance.feet)) goes_on = false;
    if (result.doors.has(lock.door) || !locks.is_entered(lock, stance)) return;
    // A falling body cannot wait for the door to open.
    if (!lock.approach.holds(last_stood) || !result.doors.add(lock.door)) goes_on = false;
  });
  return goes_on && may_enter(result.doors);
}

std::optional<Vec3> MoveProbe::settle(Vec3 at, double depth) const {
  // Rounding would drop a body that floats at the very bottom of its zone.
  const Vec3 hair = {0, setting_.metrics.radius / 256, 0};
  const bool is_at_the_bottom = setting_.floats(at) && !setting_.floats(at - hair) &&
                                !Character(solids_, setting_.metrics).stand(at, hair.y);
  const std::optional<Stance> stance =
      setting_.settle(solids_, is_at_the_bottom ? at + hair : at, depth);
  ProbeResult result;
  if (!stance || is_exposed(stance->feet) || !note_triggers(stance->feet, stance->feet, result))
    return {};
  if (!note_doors(*stance, stance->feet, result)) return {};
  return stance->feet;
}

bool MoveProbe::is_gentle(Vec3 from, Vec3 to, double stride) const {
  const BodyMetrics& metrics = setting_.metrics;
  const double rise = std::abs(to.y - from.y);
  if (rise <= metrics.skin) return true;
  // What a long stride takes for a slope may be a step to the shorter ones of play.
  const double played = metrics.body.speed * Stage::frame_seconds;
  if (rise > std::min(stride, played) * metrics.grade + metrics.skin) return false;
  // A perched body has no foothold for a corner that those would brush.
  return !Character(solids_, metrics).is_perched(to);
}

ProbeResult MoveProbe::trace(Vec3 from, Vec3 to, bool as_played,
                             FunctionRef<void(const Stance&, Vec3)> visit) const {
  const BodyMetrics& metrics = setting_.metrics;
  const double seconds = (as_played ? 1 : 2) * Stage::frame_seconds;
  const double played = metrics.body.speed * Stage::frame_seconds;
  ProbeResult result{from};
  Stance stance{from};
  Vec3 last_stood = from;
  if (!note_doors(stance, last_stood, result)) return result;
  double gap = metrics.radius / 2;
  double nearest = infinity;
  int idle = 0;
  const double most_moves =
      std::min(4000 + 64 * length(to - from) / (as_played ? played : metrics.max_substep), 1e8);
  for (std::int64_t move = 0; static_cast<double>(move) < most_moves; ++move) {
    const bool floats = setting_.floats(stance.feet);
    Vec3 shift;
    if (stance.grounded || floats) {
      const Vec3 rest = floats ? to - stance.feet : raised(flat(to - stance.feet), 0);
      const double left = length(rest);
      // Near an edge the strides shorten, so that none leaps a gap that play would fall into.
      const double stride =
          as_played
              ? played
              : std::min(metrics.max_substep, std::max(metrics.radius - gap, metrics.radius / 8));
      idle = left > nearest - stride / 8 ? idle + 1 : 0;
      nearest = std::min(nearest, left);
      if (left <= metrics.skin || idle > 2) {
        result.safe = true;
        result.arrived = length(to - stance.feet) <= 3 * metrics.skin;
        break;
      }
      shift = rest * (std::min(left, stride) / left);
    } else {
      nearest = infinity;
    }
    const Vec3 before = stance.feet;
    const Stride stride = setting_.move(solids_, stance, shift, seconds, gap);
    if (floats != setting_.floats(stance.feet)) {
      nearest = infinity;
      result.plain = false;
    }
    result.fell = result.fell || !stance.grounded;
    result.steady = result.steady && !result.fell && gap <= metrics.radius / 2;
    result.plain = result.plain && result.steady && !stride.refused &&
                   (floats || is_gentle(before, stance.feet, length(shift)));
    if (stance.grounded) last_stood = stance.feet;
    if (!note_doors(stance, last_stood, result) || is_exposed(stance.feet) ||
        !note_triggers(before, stance.feet, result) || setting_.kills(stance, stride)) {
      break;
    }
    visit(stance, shift / played);
  }
  result.end = stance.feet;
  return result;
}

ProbeResult MoveProbe::leap(const Leap& leap, double lowest,
                            FunctionRef<void(const Stance&, Vec3)> visit) const {
  constexpr int most_frames = 3600;
  const double stride = air_speed(setting_.metrics.body) * Stage::frame_seconds;
  ProbeResult result{.end = leap.from, .fell = true, .steady = false};
  Stance stance{leap.from};
  if (setting_.floats(leap.from) || !note_doors(stance, leap.from, result) ||
      !jump(setting_.metrics.body, stance))
    return result;
  Bounds passed = {leap.from, leap.from};
  for (int frame = 0; frame < most_frames && stance.jumping; ++frame) {
    const Vec3 before = stance.feet;
    const Vec2 rest = frame < leap.delay ? Vec2{} : leap.aim - flat(before);
    const Vec3 wish = raised(rest / std::max(stride, length(rest)), 0);
    double gap = 0;
    const Stride moved =
        setting_.move(solids_, stance, setting_.shift_for(stance, wish), Stage::frame_seconds, gap);
    if ((stance.fall_speed > 0 && stance.feet.y < lowest) || setting_.kills(stance, moved) ||
        !note_doors(stance, leap.from, result) || is_exposed(stance.feet) ||
        !note_triggers(before, stance.feet, result) || result.trigger)
      return result;
    passed = passed.joined({stance.feet, stance.feet});
    visit(stance, wish);
  }
  const auto is_too_far = [&](const Door& door) {
    return setting_.doorway(door).meets(passed) && !setting_.senses(door, leap.from);
  };
  result.end = stance.feet;
  result.plain = false;
  result.safe = stance.grounded && stance.feet.y >= lowest &&
                std::none_of(setting_.doors.begin(), setting_.doors.end(), is_too_far);
  return result;
}

ProbeResult MoveProbe::go(Vec3 from, Vec3 to) const {
  const auto unseen = [](const Stance& /*stance*/, Vec3 /*wish*/) {};
  const ProbeResult rough = trace(from, to, false, unseen);
  if (rough.plain || !rough.safe) return rough;
  ProbeResult played = trace(from, to, true, unseen);
  played.plain = false;
  return played;
}

ProbeResult MoveProbe::go_near(Vec3 from, Vec3 to) const {
  ProbeResult result = go(from, to);
  // Heading for where it was turned aside to is another move, and the one that will be made.
  if (result.safe && length(flat(to - result.end)) > 3 * setting_.metrics.skin &&
      length(flat(to - result.end)) <= setting_.metrics.radius / 2) {
    result = go(from, result.end);
    result.safe = result.arrived;
  }
  result.arrived = result.safe && length(flat(to - result.end)) <= setting_.metrics.radius / 2 &&
                   std::abs(to.y - result.end.y) <= slack();
  return result;
}

}  // namespace wend::scene
