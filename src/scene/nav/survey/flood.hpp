#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <tuple>
#include <unordered_map>
#include <vector>

#include "scene/nav/nav_graph.hpp"
#include "scene/nav/survey/heightfield.hpp"

// The conservative flood, which the docs call the survey. The navmesh leaves out places that the
// body can reach, so the lack of a link proves nothing. The flood supplies the proof.
//
// It works on a heightfield that is built for a body too thin for walls and too wide for ground, so
// every position of the real body lies in some span. Dijkstra's algorithm runs from all nav nodes
// at once and gives each span to the nearest. Where the spans of two strongly connected components
// meet, or a fall or a slide leads from one to the other, it notes a candidate link. A probe with
// the real body then makes that a link (candidate_links.cpp), or else it stays as a doubt. Jumps
// are a second flood, through the free ranges above the spans (air_flood.hpp).
//
// A span that a shut lockable door rules out is marked with that door. The flood does not spread
// between spans of different marks, so those in a door get a node of their own. Every candidate
// link lists the doors of the spans that it joins, and those that it falls or slides through.
namespace wend::scene {

/// A move between two nodes that the flood cannot rule out.
struct CandidateLink {
  std::uint32_t from = 0;
  std::uint32_t to = 0;
  float cost = 0;
  /// The last span that is `from`'s, and for a level move the first that is `to`'s.
  std::uint32_t near = nowhere;
  std::uint32_t far = nowhere;
  /// For a fall, the span that it ends on.
  std::uint32_t landing = nowhere;
  /// As in `DoubtedLink`.
  DoorSet doors = {};

  /// It goes over an edge, or into a send-back.
  [[nodiscard]] bool falls() const { return far == nowhere; }
};

/// A jump that the flood cannot rule out.
struct CandidateJump {
  std::uint32_t from = 0;
  std::uint32_t to = 0;
  /// The spans that it leaves and lands on. Into a send-back, both are the first.
  std::uint32_t near = nowhere;
  std::uint32_t far = nowhere;
  double effort = 0;
  DoorSet doors = {};
};

/// Floods all that a body might reach beyond Recast's polygons, and counts each span with the
/// nearest node. Wherever play can take a body from one node's spans to another's, there is a
/// candidate link, so a level that cannot be finished even over those cannot be finished.
class ConservativeFlood {
 public:
  /// Adds a node to the graph for each patch of ground that can only be fallen onto, and tells
  /// each target from where it may be touched. Adds the graph's jumps too.
  ConservativeFlood(NavGraph& graph, const JumpLimits& jump);

  [[nodiscard]] std::vector<CandidateLink>& candidates() { return candidates_; }
  /// From one component to another through some doors, the easiest few that lie apart.
  using Jumps =
      std::map<std::tuple<std::uint32_t, std::uint32_t, DoorSet>, std::vector<CandidateJump>>;
  [[nodiscard]] const Jumps& jumps() const { return jumps_; }
  /// The nearest span on the path to this one that has ground under its middle, or else the first.
  [[nodiscard]] std::uint32_t supported_before(std::uint32_t span) const;
  /// The span of a body at rest, or `nowhere`. One that needs no door comes first.
  [[nodiscard]] std::uint32_t span_at(Vec3 feet);
  [[nodiscard]] const Span& operator[](std::uint32_t span) const { return field_[span]; }
  /// The spans from one that is its owner's own to this one.
  [[nodiscard]] std::vector<std::uint32_t> path_to(std::uint32_t span) const;
  [[nodiscard]] Vec3 position(std::uint32_t span) const { return field_.position(field_[span]); }
  /// An obstacle on a span's path or on a candidate link, or `nowhere`.
  [[nodiscard]] std::uint32_t obstacle_on(std::uint32_t span);
  [[nodiscard]] std::uint32_t obstacle_on(const CandidateLink& candidate);
  [[nodiscard]] const Heightfield& field() const { return field_; }

 private:
  friend class JumpFinder;

  struct Slide {
    std::uint32_t span;
    /// The firm span that it began on, and the greatest height that is left to it.
    std::uint32_t source;
    double cap;
    float cost;
    bool jumped = false;
    /// The lockable doors that it has passed.
    DoorSet doors = {};

    /// The highest comes first, so that each span is met with the most height that it can be.
    friend bool operator>(const Slide& a, const Slide& b) {
      return std::tie(b.cap, a.cost, a.span, a.source) > std::tie(a.cap, b.cost, b.span, b.source);
    }
  };

  template <class Visit>
  void each_within(const Bounds& box, Visit&& visit);
  template <class Visit>
  void each_beside(std::uint32_t span, Visit&& visit);
  void seed();
  /// Follows up all that has been settled or landed on, and returns the spans that it examined.
  std::vector<std::uint32_t> drain();
  /// Gives an owner to a span that can only be fallen onto.
  void add_landing_node(const Slide& landing);
  /// Gives an owner to a span that is in a door or only comes after one, and to all those like it
  /// that it is joined to. The node is put where the body has most room.
  void add_region_node(std::uint32_t first);
  /// Of the unowned spans that are joined to `first` and need the same doors, the best for a node,
  /// and where the body stands there if it can.
  std::pair<std::uint32_t, std::optional<Vec3>> roomiest_of_region(std::uint32_t first);
  /// Unless it has one.
  void give_owner(std::uint32_t span, std::uint32_t node);
  /// The doors that a body passes as it falls through some heights of a span's cell.
  [[nodiscard]] DoorSet doors_across(const Span& span, Heights heights);
  void offer(std::uint32_t span);
  void spread();
  void examine(std::uint32_t span);
  /// All `starts` must have their sources in one component.
  void slide(std::span<const Slide> starts);
  /// For `starts` that have passed the same doors. Slides into further doors are left in `put_off`.
  void slide(std::span<const Slide> starts, std::map<DoorSet, std::vector<Slide>>& put_off);
  /// From heights in a span's free range to the first firm span that the body survives falling on.
  void fall(const Slide& from, Heights heights, double climb);
  void touch_triggers(const Slide& from);
  void touch_targets(const Slide& from);
  void touch_targets(const Bounds& room, std::uint32_t source, bool jumped, DoorSet doors,
                     DoorSet inside);
  void land(const Slide& from, std::uint32_t span);
  void note_jump(CandidateJump jump);
  [[nodiscard]] std::uint32_t component_of(std::uint32_t node) const;

  NavGraph& graph_;
  Heightfield field_;
  search::Components components_;
  BoxTree targets_;
  /// A heap of spans, each after its cost.
  std::vector<std::pair<float, std::uint32_t>> queue_;
  /// Those that `spread` has settled, and that nothing has been asked of yet.
  std::vector<std::uint32_t> settled_;
  /// Falls onto spans that have no owner yet.
  std::vector<Slide> landings_;
  std::vector<CandidateLink> candidates_;
  /// By component and doors, the one node for all the ground that it may fall onto and no body fits
  /// on.
  std::map<std::pair<std::uint32_t, DoorSet>, std::uint32_t> unstandable_nodes_;
  Jumps jumps_;
  /// The source span, the landing component and the doors of each fall that needs a door.
  std::set<std::tuple<std::uint32_t, std::uint32_t, DoorSet>> fallen_;
  /// For slides that have passed a door. It counts down, and so is no component's number.
  std::uint32_t last_stamp_ = nowhere;
  std::vector<Heightfield::Layer> layers_;
  /// What `obstacle_on` has found, by span.
  std::unordered_map<std::uint32_t, std::uint32_t> obstacles_;
};

/// Adds to a flood's graph each jump that may lead from ground that play may come to. `examined`
/// is every span that has been flooded.
void find_jumps(ConservativeFlood& flood, const JumpLimits& jump,
                std::span<const std::uint32_t> examined);

}  // namespace wend::scene
