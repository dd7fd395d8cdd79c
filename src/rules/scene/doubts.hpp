#pragma once

#include <set>
#include <vector>

#include "rules/scene/level_data.hpp"
#include "scene/nav/survey/hurdles.hpp"

namespace wend::scene {

/// Adds to a level's web the legs that hang on its unknowns, its doubted starts and a jump.
class DoubtBuilder {
 public:
  explicit DoubtBuilder(LevelData& data) : data_(data), graph_(*data.graph), web_(data.web) {}

  /// Once the web has all its sure legs between nav nodes, and no others.
  void follow_sure_legs();
  [[nodiscard]] bool is_surely_reached(std::uint32_t nav_node) const {
    return nav_node != nowhere && !reached_.empty() && reached_[data_.web_node_of[nav_node]];
  }
  /// A way that the survey could not rule out, past an obstacle or `nowhere`. `gap` is only called
  /// for the latter.
  void add_way(NodeId from, NodeId to, std::uint32_t obstacle, DoorSet doors,
               FunctionRef<ThingId()> gap);
  /// Notes a jump that touches the web's next place. `aloft` is one of that place's nodes.
  void note_reach(const Touch& touch, NodeId aloft, Vec3 at);
  /// Notes a jump that touches a key or a switch, which is used at `aloft`.
  void note_use(const Touch& touch, NodeId aloft, Vec3 at);
  /// Once the web has its start and all its places.
  void finish();

 private:
  struct JumpLeg {
    NodeId from;
    NodeId to;
    Vec3 at;
    Vec3 lands;
    /// The place that it only touches, or `nowhere`.
    std::uint32_t place = nowhere;
    DoorSet doors = {};
    /// It touches something at `lands`, and does not land there.
    bool touches = false;
  };

  /// A way that play needs, and has not without jumps.
  struct Quest {
    std::uint32_t from = 0;
    std::vector<std::uint32_t> to;
  };

  [[nodiscard]] NodeId node(std::uint32_t nav_node) const { return data_.web_node(nav_node); }
  DoubtId doubt_of(std::uint32_t unknown);
  void add_leg(NodeId from, NodeId to, DoubtId doubt, DoorSet doors = {}, ThingId thing = {});
  /// Each node from which an unknown may be touched, with the doors that this needs.
  [[nodiscard]] std::set<std::pair<NodeId, DoorSet>> ground_at(std::uint32_t unknown) const;
  /// The nodes of the starts that must work.
  [[nodiscard]] std::vector<std::uint32_t> homes() const;
  /// The nodes of those starts, of the places and of the actions.
  [[nodiscard]] std::set<NodeId> nodes_that_matter() const;
  void find_ways_out(std::span<const std::uint32_t> havens);
  [[nodiscard]] bool may_hide_a_trap(NodeId from, NodeId to) const;
  DoubtId close_call(ThingId thing);
  void add_ladders();
  void add_teleports();
  void add_starts();

  // jump_doubts.cpp
  [[nodiscard]] Moves moves_with_jumps() const;
  void keep_new_jumps();
  void keep_useful_jumps();
  [[nodiscard]] bool is_a_long_fall(const JumpLeg& leg) const;
  [[nodiscard]] Hurdle hurdle_of(const JumpLeg& leg) const;
  [[nodiscard]] Quest quest() const;
  /// The jumps of the easiest way, from the last to the first.
  [[nodiscard]] std::vector<const JumpLeg*> easiest_jumps(const Quest& quest) const;
  [[nodiscard]] const JumpLeg& likeliest_of(std::span<const JumpLeg* const> legs) const;
  [[nodiscard]] Remedy body_remedy(const std::string& when, const std::string& lines) const;
  /// For a body whose jump is not stated, and for one whose jump is.
  DoubtId doubt_about_any_jump(std::span<const JumpLeg* const> legs);
  DoubtId doubt_about_close_jump(std::span<const JumpLeg* const> legs);
  void add_unbounded_jumps();
  void add_jumps();

  LevelData& data_;
  const NavGraph& graph_;
  Web& web_;
  /// By unknown.
  std::vector<DoubtId> doubts_ = std::vector<DoubtId>(data_.map.unknowns.size());
  std::vector<JumpLeg> jump_legs_;
  std::size_t close_calls_ = 0;
  DoubtId other_close_calls_;
  /// By node of ground: whether sure legs lead to it, and whether none of them leads out again.
  std::vector<bool> reached_;
  std::vector<bool> trapped_;
  /// Whether they lead from it to an exit, or without one to the start or the largest ground.
  std::vector<bool> free_;
  /// Only in a scene with locks: whether sure legs lead to it from any start, and whether any way
  /// leads on from it to something of use. Both take every door as open.
  std::vector<bool> played_;
  std::vector<bool> leads_on_;
};

}  // namespace wend::scene
