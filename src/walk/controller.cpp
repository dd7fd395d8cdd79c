#include "walk/controller.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

#include "geom/lines.hpp"

namespace wend::walking {
namespace {

constexpr Vec3 up = {0, 1, 0};
/// Shares of a step: what rounding may leave of one, and how near a waypoint must be met by
/// default.
constexpr double rounding = 1e-9;
constexpr double exactly = 1.0 / 1024;

}  // namespace

Controller::Controller(std::unique_ptr<Sim> sim, const WalkOptions& options,
                       std::uint64_t most_frames)
    : sim_(std::move(sim)),
      options_(options),
      most_frames_(most_frames),
      stature_(sim_->stature()),
      gait_(stature_.gait),
      seen_(sim_->observe()),
      camera_(seen_.facing) {
  record_.spots = {seen_.spot};
}

void Controller::choose_start(LegId leg) {
  if (frames() > 0) return;
  sim_->choose_start(record_.start = leg);
  seen_ = sim_->observe();
  record_.spots = {seen_.spot};
}

void Controller::note(std::string text) {
  record_.decisions.push_back({frames(), std::move(text)});
}

Playthrough Controller::finish() && {
  record_.outcome = seen_.outcome;
  return std::move(record_);
}

void Controller::play(const Intent& intent) {
  seen_ = sim_->step(intent);
  record_.intents.push_back(intent);
  if (seen_.displaced) record_.landings.push_back(record_.spots.size());
  record_.spots.push_back(seen_.spot);
}

Progress Controller::follow(const Way& way) {
  record_.ways.push_back({frames(), way.points, way.scripts});
  refusal_.reset();
  for (const Intent& intent : way.rehearsed) {
    if (!can_play()) return Progress::over;
    play(intent);
  }
  if (!way.rehearsed.empty()) camera_ = seen_.facing;
  Vec3 from = seen_.spot.at;
  for (const Waypoint& point : way.points) {
    Progress progress = go(from, point, options_.stuck_frames);
    if (progress == Progress::arrived) progress = use_and_wait(point);
    if (progress != Progress::arrived) return progress;
    for (const Intent& intent : point.inputs) {
      if (!can_play()) return Progress::over;
      play(intent);
      if (seen_.displaced) return Progress::displaced;
    }
    // A wait may have been a ride.
    from = point.awaits != 0 || !point.inputs.empty() ? seen_.spot.at : point.spot.at;
  }
  return seen_.outcome == Outcome::playing ? Progress::arrived : Progress::over;
}

void Controller::settle() {
  for (std::uint32_t frame = 0; frame < options_.wait_frames && can_play() && !seen_.grounded;
       ++frame) {
    play({});
  }
}

void Controller::nudge(unsigned which) {
  const Vec3 camera = camera_;
  const Vec3 ahead = unit(steerable_part(camera), {1, 0, 0});
  const Vec3 way = std::array{ahead, -ahead, -right_of(ahead), right_of(ahead)}[which];
  const Vec3 from = seen_.spot.at;
  const double distance = options_.nudge.value_or(stature_.cell);
  go(from, {{from + way * distance}, gait_, distance / 4}, options_.stuck_frames / 8);
  settle();
  camera_ = camera;
}

void Controller::close_in(Vec3 target) {
  const Vec3 from = seen_.spot.at;
  if (length(steerable_part(target - from)) > options_.last_stretch.value_or(2 * stature_.cell))
    return;
  note("go on to the target itself");
  go(from, {{from + steerable_part(target - from)}, gait_}, options_.stuck_frames);
}

Progress Controller::go(Vec3 from, const Waypoint& point, std::uint64_t patience) {
  gait_ = point.gait;
  const Line line{from, point.spot.at, point.within > 0 ? point.within : stature_.speed * exactly};
  // A long line counts as a waypoint every so often. Only a new nearest approach passes one, so
  // going to and fro does not.
  const double milestone =
      std::min(stature_.cell, stature_.speed * static_cast<double>(patience) / 8);
  double nearest = length(line.to - seen_.spot.at);
  std::uint64_t idle = 0;
  std::uint64_t airborne = 0;
  for (;;) {
    const Vec3 at = seen_.spot.at;
    const bool same_storey = gait_ != Gait::gravity || point.awaits != 0 ||
                             std::abs(line.to.y - at.y) <= line.within + 2 * stature_.radius;
    const bool over_it = length(steerable_part(line.to - at)) <= line.within;
    if (over_it && same_storey && (seen_.grounded || gait_ == Gait::flying))
      return Progress::arrived;
    if (!can_play()) return Progress::over;
    if (idle >= patience) return Progress::stuck;
    if (airborne >= options_.wait_frames) return Progress::dropped;

    const Intent intent = over_it ? Intent{} : steer(line);
    const bool was_falling = !seen_.grounded;
    play(intent);
    if (seen_.displaced) return Progress::displaced;
    if (seen_.refused) refusal_ = seen_.spot.at + unit(intent.wish, {}) * stature_.cell;
    if (was_falling && seen_.grounded && has_dropped(line)) return Progress::dropped;
    ++(seen_.grounded ? idle : airborne);
    if (const double left = length(line.to - seen_.spot.at); left <= nearest - milestone) {
      nearest = left;
      idle = 0;
    }
  }
}

bool Controller::has_dropped(const Line& line) const {
  if (gait_ != Gait::gravity) return false;
  const Vec3 at = seen_.spot.at;
  const Vec3 run = steerable_part(line.to - line.from);
  const double share =
      dot(run, run) > 0 ? std::clamp(dot(at - line.from, run) / dot(run, run), 0.0, 1.0) : 1;
  // A way that leads over a ledge means the body to land at the height of its end.
  const double height = std::min(line.to.y, line.from.y + (line.to.y - line.from.y) * share);
  return at.y < height - options_.drop.value_or(1.5 * stature_.radius);
}

Progress Controller::use_and_wait(const Waypoint& point) {
  if (point.use) {
    if (!can_play()) return Progress::over;
    play({.use = true, .with = point.with});
    if (seen_.displaced) return Progress::displaced;
  }
  if (point.awaits == 0 || sim_->ready(point.awaits)) return Progress::arrived;
  note("wait");
  const std::uint64_t last = frames() + options_.wait_frames + point.delay;
  while (!sim_->ready(point.awaits)) {
    if (!can_play()) return Progress::over;
    if (frames() >= last) return Progress::kept_waiting;
    play({});
    if (seen_.displaced) return Progress::displaced;
  }
  return Progress::arrived;
}

Vec3 Controller::steerable_part(Vec3 vector) const {
  if (gait_ == Gait::planar) vector.z = 0;
  if (gait_ == Gait::gravity) vector.y = 0;
  return vector;
}

Vec3 Controller::right_of(Vec3 forward) const {
  return unit(cross(forward, gait_ == Gait::planar ? Vec3{0, 0, 1} : up), {1, 0, 0});
}

Intent Controller::steer(const Line& line) {
  if (options_.stick == Stick::eight_way) return steer_coarsely(line);
  const Vec3 rest = steerable_part(line.to - seen_.spot.at);
  camera_ = unit(rest, camera_);
  return {rest / std::max(length(rest), stature_.speed), camera_};
}

Intent Controller::steer_coarsely(const Line& line) {
  const Vec3 at = seen_.spot.at;
  const Vec3 rest = steerable_part(line.to - at);
  const Vec3 run = steerable_part(line.to - line.from);
  const Vec3 heading = unit(run, unit(rest, {}));
  const double step = std::min(length(rest), stature_.speed);
  camera_ = unit(steerable_part(camera_), heading);

  const bool sloping =
      gait_ == Gait::gravity && std::abs(line.to.y - line.from.y) > options_.slope * length(run);
  const double ahead = dot(rest, heading);
  const double reach = sloping ? options_.look_ahead.value_or(3 * stature_.radius) : ahead;
  if (sloping && ahead > reach && dot(camera_, heading) < 1 - rounding) {
    camera_ = heading;
    return {{}, camera_};
  }
  const Vec3 aim = unit(ahead > reach ? rest - heading * (ahead - reach) : rest, {});
  const auto off_line = [&](Vec3 point) {
    const Vec3 offset = steerable_part(point - line.to);
    return length(offset - heading * dot(offset, heading));
  };
  const double allowed =
      std::max(options_.drift.value_or(line.within), off_line(at)) + stature_.speed * rounding;
  // Among slopes and corners, a line with no leeway is followed as it was rehearsed.
  if (stature_.gait == Gait::gravity &&
      options_.drift.value_or(line.within) < stature_.speed / 16) {
    camera_ = unit(rest, camera_);
    return {camera_ * (step / stature_.speed), camera_};
  }

  const Vec3 right = right_of(camera_);
  const int rises = gait_ == Gait::flying ? 1 : 0;
  std::optional<Vec3> best;
  // Any of the eight is within 22.5 degrees of one that is this near to the aim.
  double best_match = 0.7;
  for (int forward = -1; forward <= 1; ++forward) {
    for (int side = -1; side <= 1; ++side) {
      for (int rise = -rises; rise <= rises; ++rise) {
        const Vec3 way =
            unit(unit(camera_ * forward + right * side, {}) + cross(right, camera_) * rise, {});
        if (dot(way, aim) <= best_match || off_line(at + way * step) > allowed) continue;
        // A short step must be the last one.
        if (step < stature_.speed && length(rest - way * step) > line.within) continue;
        best = way;
        best_match = dot(way, aim);
      }
    }
  }
  if (!best) best = camera_ = unit(rest, {});
  return {*best * (step / stature_.speed), camera_};
}

}  // namespace wend::walking
