#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <vector>

#include "scene/nav/nav_graph.hpp"
#include "scene/nav/survey/heightfield.hpp"
#include <wend/base/function_ref.hpp>

namespace wend::scene {

/// Floods the free ranges that a jump may pass through.
///
/// A jump is taken to be at its full height at once, to stay there for the first half of its length
/// and then to fall as a parabola. It may turn as it likes, and a ceiling over its start costs it
/// nothing. So it comes to all that a real jump does, and passes only what the survey's thin body
/// fits through.
class AirFlood {
 public:
  /// Where a jump may be: in a layer of a cell, with its feet no higher than `cap`.
  struct Flight {
    std::int32_t x = 0;
    std::int32_t z = 0;
    Heightfield::Layer layer;
    double cap = 0;
    /// The span that it left from.
    std::uint32_t source = 0;
    /// The lockable doors that it has passed.
    DoorSet doors;
  };

  AirFlood(Heightfield& field, const NavGraph& graph, const JumpLimits& jump);

  /// Visits all that jumps from firm `spans` come to, down to `drop` below them. False if the work
  /// that is allowed for all floods together runs out.
  bool flood(std::span<const std::uint32_t> spans, double drop,
             FunctionRef<void(const Flight&)> visit);

 private:
  struct FreeRange {
    /// The least `spent` of a way here in the flood numbered `flood`, and the best of those that
    /// had sunk.
    double spent = infinity;
    double sunk_spent = infinity;
    double sunk_to = -infinity;
    /// Of the highest jump that begins here in that flood.
    double apex = -infinity;
    std::uint32_t flood = 0;
  };

  struct Label {
    double apex = 0;
    double distance = 0;
    /// The distance, less what its height lets it fly further. A jump that begins no lower than
    /// another and has spent no more does all that the other could.
    double spent = 0;
    std::uint32_t free_range = 0;
    std::uint32_t source = 0;
    std::int32_t x = 0;
    std::int32_t z = 0;
    /// Once it has passed under something that is lower than where it began, it rises no more.
    double sunk_to = infinity;
  };

  /// As the present flood has left it.
  FreeRange& state_of(std::uint32_t free_range) {
    FreeRange& state = free_ranges_[free_range];
    if (state.flood != floods_) state = {.flood = floods_};
    return state;
  }
  Heightfield::Run air_at(std::int32_t x, std::int32_t z) {
    const Heightfield::Run run = field_.air_at(x, z);
    if (run.end > free_ranges_.size()) free_ranges_.resize(field_.air().size() + 4096);
    return run;
  }
  [[nodiscard]] double cap_of(double apex, double distance) const;
  /// Floods from `starts`, which have all passed `doors_`.
  bool flood_from(std::vector<Label> starts, FunctionRef<void(const Flight&)> visit);
  void spread(const Label& from);
  void enter_door(const Label& label, double cap);
  void offer(Label label);

  Heightfield& field_;
  const BodyMetrics& metrics_;
  double height_;
  double grain_;
  double half_;
  double half_flight_;
  /// The distance that a jump is taken to have gone as it begins.
  double begun_;
  double drop_ = 0;
  double bottom_;
  /// The corner cells of a box round all that there is. No way is shorter for leaving it.
  std::pair<std::int32_t, std::int32_t> first_;
  std::pair<std::int32_t, std::int32_t> last_;
  /// By layer of the field's air.
  std::vector<FreeRange> free_ranges_;
  /// Jumps that have passed different doors are flooded apart, so that none hides one that needs
  /// fewer. These are the doors of the present flood, and the starts of those to come.
  DoorSet doors_;
  std::map<DoorSet, std::vector<Label>> put_off_;
  bool has_locks_;
  /// By whole cells of distance, which no step is much short of. The order within one does not
  /// matter.
  std::vector<std::vector<Label>> open_;
  std::size_t nearest_ = 0;
  std::uint32_t floods_ = 0;
  std::size_t work_ = 0;
};

}  // namespace wend::scene
