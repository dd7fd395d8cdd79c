#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "check/planning/explorer.hpp"
#include "check/planning/state_search.hpp"
#include "check/planning/task.hpp"
#include <wend/level/sim.hpp>
#include <wend/search/best_first.hpp>

namespace wend::walking {

/// Steps from where the body stands, and the place to touch after them, if any.
struct Subplan {
  std::vector<Step> steps;
  const Place* place = nullptr;
};

/// Something that the body could not do: a step, or else touching a place from one of its nodes.
struct Ban {
  Step step;
  const Place* place = nullptr;
  NodeId node;

  friend bool operator==(const Ban& a, const Ban& b) {
    return a.step.leg == b.step.leg && a.step.action == b.step.action && a.place == b.place &&
           a.node == b.node;
  }
};

/// What becomes of play by a step. Says whether the step could be taken.
bool advance(const Web& web, Step step, Standing& standing);

/// Finds subplans over sure legs from anywhere in a web. The web's states are explored once at
/// most; a subplan costs only a search of the neighbourhood.
class Planner {
 public:
  /// `ends` are the places at which play is meant to end.
  Planner(const Web& web, std::span<const Place* const> ends, std::uint64_t budget);

  /// False only if no sure way from the start leads there.
  [[nodiscard]] bool may_reach(const Place& place);
  /// To one of the items: if it can, one that leaves the others and the exit within reach. Of those
  /// on one node it picks the nearest to `near`.
  [[nodiscard]] std::optional<Subplan> to_item(const Standing& from,
                                               std::span<const Place* const> items, Vec3 near);
  /// If there are many of the items that the body can go to and fro between, takes those out and
  /// gives them in a good order.
  [[nodiscard]] std::vector<const Place*> take_round(NodeId from, std::vector<const Place*>& items);
  [[nodiscard]] std::optional<Subplan> to_end(const Standing& from,
                                              std::span<const Place* const> ends);
  [[nodiscard]] std::optional<Subplan> to_standing(const Standing& from, const Standing& to);
  /// Whether they differ only in variables that guard nothing.
  [[nodiscard]] bool alike(const State& a, const State& b) const;

  [[nodiscard]] const std::vector<Ban>& bans() const { return bans_; }
  void set_bans(std::vector<Ban> bans);

 private:
  using Regions = std::vector<bool>;

  void explore();
  void prepare();
  [[nodiscard]] solver::SearchState state_of(const Standing& standing) const;
  [[nodiscard]] bool is_banned(const Place* place, NodeId node) const;
  [[nodiscard]] Regions regions_of(std::span<const Place* const> places) const;
  /// Drops the regions that are plainly out of reach.
  void keep_reachable(const solver::SearchState& from, Regions& regions);
  [[nodiscard]] bool can_win(std::uint32_t region, solver::Values values);
  [[nodiscard]] std::optional<solver::Path> search(const solver::SearchQuery& query,
                                                   std::uint64_t budget) const;
  [[nodiscard]] std::optional<solver::Path> search_fully(const solver::SearchState& from,
                                                         const Regions& sought);
  [[nodiscard]] std::optional<solver::Path> path_to_item(const solver::SearchState& from,
                                                         Regions sought);
  /// Goes by free legs to the nearest of some nodes, which are sorted and lie in the same region.
  /// In a node that has very many legs, the body is taken to be `near` a point.
  void append_free_legs(NodeId& at, std::span<const NodeId> sought, Vec3 near,
                        std::vector<Step>& steps);
  [[nodiscard]] std::vector<Step> steps_of(const solver::Path& path, NodeId& at);
  [[nodiscard]] Subplan subplan_of(const solver::Path& path, NodeId at,
                                   std::span<const Place* const> places, Vec3 near);

  const Web& web_;
  std::vector<const Place*> ends_;
  std::uint64_t budget_;
  /// With nothing banned.
  solver::Task whole_;
  std::optional<solver::Explorer> explorer_;
  Regions reachable_;
  bool knows_winning_ = false;

  std::vector<Ban> bans_;
  bool prepared_ = false;
  /// Less what is banned. It has the same variables, and each region lies within one of the
  /// whole's.
  solver::Task task_;
  std::vector<std::uint32_t> whole_region_;
  /// The same with its unsure edges leading nowhere.
  solver::Task sure_;
  /// By the node that they leave, and by the one that they enter.
  search::Lists free_legs_;
  search::Lists free_legs_in_;
  /// Keeps the leg by which each node was reached.
  search::BestFirst<double, LegId> leg_search_;
  /// By region: sets of regions that edges join both ways, whatever their guards.
  std::vector<std::uint32_t> component_;
};

}  // namespace wend::walking
