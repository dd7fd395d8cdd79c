#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>

#include <wend/walk/walk.hpp>

namespace wend::walking {

/// How an attempt to follow a way came out.
enum class Progress : std::uint8_t {
  arrived,
  displaced,
  dropped,
  stuck,
  kept_waiting,
  /// Play has ended, or the walk's frames are spent.
  over,
};

/// Turns waypoints into inputs for one playthrough, and records every frame.
class Controller {
 public:
  Controller(std::unique_ptr<Sim> sim, const WalkOptions& options, std::uint64_t most_frames);

  [[nodiscard]] const Sim& sim() const { return *sim_; }
  [[nodiscard]] const Observation& seen() const { return seen_; }
  [[nodiscard]] std::uint64_t frames() const { return record_.intents.size(); }
  [[nodiscard]] bool can_play() const {
    return seen_.outcome == Outcome::playing && frames() < most_frames_;
  }
  /// The place that the last way was last refused entry to.
  [[nodiscard]] std::optional<Vec3> refusal() const { return refusal_; }

  void choose_start(LegId leg);
  Progress follow(const Way& way);
  /// Waits for a falling body to land.
  void settle();
  /// Makes a short move: ahead, back, left or right for 0 to 3.
  void nudge(unsigned which);
  /// Goes straight to a point if it is near.
  void close_in(Vec3 target);
  void note(std::string text);
  Playthrough finish() &&;

 private:
  /// The segment from one waypoint to the next.
  struct Line {
    Vec3 from;
    Vec3 to;
    double within = 0;
  };

  void play(const Intent& intent);
  Progress go(Vec3 from, const Waypoint& point, std::uint64_t patience);
  Progress use_and_wait(const Waypoint& point);
  [[nodiscard]] bool has_dropped(const Line& line) const;
  Intent steer(const Line& line);
  Intent steer_coarsely(const Line& line);
  /// The part of a vector that the stick can do something about.
  [[nodiscard]] Vec3 steerable_part(Vec3 vector) const;
  [[nodiscard]] Vec3 right_of(Vec3 forward) const;

  std::unique_ptr<Sim> sim_;
  const WalkOptions& options_;
  std::uint64_t most_frames_;
  Stature stature_;
  Gait gait_;
  Observation seen_;
  Vec3 camera_;
  std::optional<Vec3> refusal_;
  Playthrough record_;
};

}  // namespace wend::walking
