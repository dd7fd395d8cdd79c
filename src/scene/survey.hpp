#pragma once

#include <cstdint>
#include <map>
#include <queue>
#include <vector>

#include "scene/columns.hpp"
#include "scene/graph.hpp"

namespace wend::scene {

/// A move between two stops that the survey cannot rule out.
struct Lead {
  std::uint32_t from = 0;
  std::uint32_t to = 0;
  float cost = 0;
  /// The last perch that is `from`'s, and for a level move the first that is `to`'s.
  std::uint32_t near = nowhere;
  std::uint32_t far = nowhere;

  /// It goes over an edge, or into a send-back.
  [[nodiscard]] bool falls() const { return far == nowhere; }
};

/// Floods all that a body might reach beyond Recast's polygons, and counts each perch with the
/// nearest stop. Wherever play can take a body from one stop's perches to another's, there is a
/// lead, so a level that cannot be finished even over leads cannot be finished.
class Survey {
 public:
  /// Adds a stop to the graph for each patch of footing that can only be fallen onto, and tells
  /// each landmark from where it may be touched.
  explicit Survey(Graph& graph);

  [[nodiscard]] std::vector<Lead>& leads() { return leads_; }
  /// The perch of a body at rest, or `nowhere`.
  [[nodiscard]] std::uint32_t perch_at(Vec3 feet);
  [[nodiscard]] const Perch& operator[](std::uint32_t perch) const { return columns_[perch]; }
  /// The perches from one that is its owner's own to this one.
  [[nodiscard]] std::vector<std::uint32_t> trail(std::uint32_t perch) const;
  [[nodiscard]] Vec3 position(std::uint32_t perch) const {
    return columns_.position(columns_[perch]);
  }
  [[nodiscard]] const Columns& columns() const { return columns_; }

 private:
  struct Slide {
    std::uint32_t perch;
    /// The firm perch that it began on, and the greatest height that is left to it.
    std::uint32_t source;
    double cap;
    float cost;
  };

  template <class Visit>
  void each_within(const Bounds& box, Visit&& visit);
  template <class Visit>
  void each_beside(std::uint32_t perch, Visit&& visit);
  void seed();
  /// Gives an owner to a perch that can only be fallen onto.
  void colonize(const Slide& landing);
  void offer(std::uint32_t perch);
  void spread();
  void examine(std::uint32_t perch);
  void slide(std::span<const std::uint32_t> sources);
  /// From heights in a perch's slot to the first firm perch that the body survives falling on.
  void fall(const Slide& from, Heights heights, double climb);
  void touch_triggers(const Slide& from);
  void touch_landmarks(const Slide& from);
  void land(const Slide& from, std::uint32_t perch);
  [[nodiscard]] std::uint32_t component_of(std::uint32_t stop) const;

  Graph& graph_;
  Columns columns_;
  search::Components components_;
  BoxTree landmarks_;
  using Entry = std::pair<float, std::uint32_t>;
  std::priority_queue<Entry, std::vector<Entry>, std::greater<>> queue_;
  /// Those that `spread` has settled, and that nothing has been asked of yet.
  std::vector<std::uint32_t> settled_;
  /// Falls onto perches that have no owner yet.
  std::vector<Slide> landings_;
  std::vector<Lead> leads_;
  /// By component, the one stop for all the footing that it may fall onto and no body fits on.
  std::map<std::uint32_t, std::uint32_t> phantoms_;
};

}  // namespace wend::scene
