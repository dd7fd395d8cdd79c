#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <tuple>
#include <unordered_map>
#include <vector>

#include "scene/nav/heightfield.hpp"
#include "scene/nav/nav_graph.hpp"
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

  AirFlood(Heightfield& field, const Setting& setting, const JumpLimits& jump);

  /// Visits all that jumps from firm `spans` come to. False if the work that is allowed for all
  /// floods together runs out.
  bool flood(std::span<const std::uint32_t> spans, FunctionRef<void(const Flight&)> visit);

 private:
  /// Or one layer of it, where a door parts it.
  struct FreeRange {
    Heights heights;
    /// The shortest way here in the flood numbered `flood`, and the last that had sunk.
    double distance = infinity;
    double sunk_distance = infinity;
    double sunk_to = -infinity;
    std::uint32_t flood = 0;
    bool in_door = false;
  };

  struct Label {
    double apex = 0;
    double distance = 0;
    std::uint32_t free_range = 0;
    std::uint32_t source = 0;
    std::int32_t x = 0;
    std::int32_t z = 0;
    /// Once it has passed under something that is lower than where it began, it rises no more.
    double sunk_to = infinity;

    friend bool operator>(const Label& a, const Label& b) {
      return std::tie(a.distance, a.free_range, b.sunk_to, a.source) >
             std::tie(b.distance, b.free_range, a.sunk_to, b.source);
    }
  };

  static constexpr int tile = 8;
  using Tile = std::array<Heightfield::Run, static_cast<std::size_t>(tile) * tile>;

  Heightfield::Run free_ranges_at(std::int32_t x, std::int32_t z);
  [[nodiscard]] double cap_of(double apex, double distance) const;
  /// Floods from `starts`, which have all passed `doors_`.
  bool flood_from(std::vector<Label> starts, FunctionRef<void(const Flight&)> visit);
  void spread(const Label& from);
  void enter_door(const Label& label, double cap);
  [[nodiscard]] Heightfield::Layer layer_of(std::uint32_t free_range) const;
  void offer(const Label& label);

  Heightfield& field_;
  const BodyMetrics& metrics_;
  double height_;
  double grain_;
  double half_;
  double half_flight_;
  double drop_;
  double bottom_;
  std::unordered_map<std::uint64_t, Tile> tiles_;
  std::pair<const std::uint64_t, Tile>* last_tile_ = nullptr;
  std::vector<FreeRange> free_ranges_;
  /// One for each of those, in a scene with locks.
  std::vector<Heightfield::Layer> layers_;
  std::vector<Heightfield::Layer> gathered_;
  /// Jumps that have passed different doors are flooded apart, so that none hides one that needs
  /// fewer. These are the doors of the present flood, and the starts of those to come.
  DoorSet doors_;
  std::map<DoorSet, std::vector<Label>> put_off_;
  bool has_locks_;
  /// A heap, with the shortest distance on top.
  std::vector<Label> open_;
  std::uint32_t floods_ = 0;
  std::size_t work_ = 0;
};

}  // namespace wend::scene
