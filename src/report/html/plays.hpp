#pragma once

#include <memory>

#include "report/html/canvas.hpp"
#include "report/report.hpp"

namespace wend::report {

/// Playthroughs as the page plays them. Each is null if it cannot be shown.
class Plays {
 public:
  /// All must outlive it. `walked` may be null.
  Plays(const Checked& checked, const Walked* walked, const Canvas& canvas)
      : checked_(checked), walked_(walked), canvas_(canvas) {}

  [[nodiscard]] PageJson of(const Playthrough& play);
  /// With the frame of each of its steps. The first few that the walk has not played are played
  /// now.
  [[nodiscard]] PageJson way_into(const Finding& finding);

 private:
  [[nodiscard]] const Sim* sim();

  const Checked& checked_;
  const Walked* walked_;
  const Canvas& canvas_;
  std::optional<Result<std::unique_ptr<Sim>>> sim_;
  int replays_left_ = 20;
};

}  // namespace wend::report
