#pragma once

#include <cstdint>
#include <vector>

#include "scene/collision/setting.hpp"
#include <wend/base/function_ref.hpp>

namespace wend::scene {

/// How a try at going straight to a point came out.
struct ProbeResult {
  Vec3 end;
  /// It came to rest, alive and clear of moving boxes and obstacles.
  bool safe = false;
  bool arrived = false;
  bool fell = false;
  /// Its middle was never far from the ground, so a small error would not have made it fall.
  bool steady = true;
  /// Nothing turned it aside, and it took no step and hung on no edge. It can then go back the same
  /// way, and need not keep to the very same line.
  bool plain = true;
  /// The send-back that it touched. One that never tires ends the probe.
  std::optional<std::uint32_t> trigger;
  /// The lockable doors that it entered.
  DoorSet doors;
};

/// A jump, as the walker makes it: after `delay` frames it heads for `aim` at full speed, and stops
/// over it.
struct Leap {
  Vec3 from;
  Vec2 aim;
  std::uint16_t delay = 0;
};

class Carving;

/// Tries moves with the body that play uses, in a scene whose doors stand open.
class MoveProbe {
 public:
  /// `spent` says which send-backs to pass over; it may be empty.
  MoveProbe(const Setting& setting, const Solids& solids, const Solids* keep_out,
            std::span<const char> spent = {})
      : setting_(setting), solids_(solids), keep_out_(keep_out), spent_(spent) {}

  /// Makes each move fail that enters a lockable door for which `barred` is not 0. It must outlive
  /// the probe.
  void bar(std::span<const char> barred) { barred_ = barred; }
  /// Makes each move fail that touches one of its obstacles. It must outlive the probe.
  void avoid(const Carving* carving) { carving_ = carving; }
  [[nodiscard]] bool may_enter(DoorSet doors) const;

  /// To where the body has stood before. A move that is not plain is made again, frame by frame.
  [[nodiscard]] ProbeResult go(Vec3 from, Vec3 to) const;
  /// To within half a radius of a point whose height is only roughly known.
  [[nodiscard]] ProbeResult go_near(Vec3 from, Vec3 to) const;
  /// One try, showing each position on the way with the wish that made it. It takes long strides,
  /// or else those of play.
  ProbeResult trace(Vec3 from, Vec3 to, bool as_played,
                    FunctionRef<void(const Stance&, Vec3)> visit) const;
  /// Shows each frame of a jump, with the wish that made it. The jump is `safe` if it ends on firm
  /// ground no lower than `lowest`, sets nothing off, and passes only doors that open for a body at
  /// its start.
  ProbeResult leap(const Leap& leap, double lowest,
                   FunctionRef<void(const Stance&, Vec3)> visit) const;
  /// Where the body can stand at about a point, out of harm's way.
  [[nodiscard]] std::optional<Vec3> settle(Vec3 at, double depth) const;
  /// How far a rough height may be off.
  [[nodiscard]] double slack() const;

 private:
  [[nodiscard]] bool is_exposed(Vec3 feet) const;
  /// Whether a stride kept to the ground as any shorter ones would.
  [[nodiscard]] bool is_gentle(Vec3 from, Vec3 to, double stride) const;
  /// False if the probe is over.
  bool note_triggers(Vec3 from, Vec3 to, ProbeResult& result) const;
  /// Likewise. `last_stood` is where the body was last on the ground.
  bool note_doors(const Stance& stance, Vec3 last_stood, ProbeResult& result) const;

  const Setting& setting_;
  const Solids& solids_;
  const Solids* keep_out_;
  std::span<const char> spent_;
  std::span<const char> barred_;
  const Carving* carving_ = nullptr;
};

}  // namespace wend::scene
