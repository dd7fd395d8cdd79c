#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "check/explorer.hpp"
#include "check/puzzle.hpp"
#include "check/ways.hpp"
#include <wend/level/sim.hpp>

namespace wend::walking {

/// Steps from where the body stands, and the place to touch after them, if any.
struct Course {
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

/// Finds courses over sure legs from anywhere in a web. The web's states are explored once at most;
/// a course costs only a search of the neighbourhood.
class Planner {
 public:
  /// `ends` are the places at which play is meant to end.
  Planner(const Web& web, std::span<const Place* const> ends, std::uint64_t budget);

  /// False only if no sure way from the start leads there.
  [[nodiscard]] bool may_reach(const Place& place);
  /// To one of the items: if it can, one that leaves the others and the exit within reach. Of those
  /// on one node it picks the nearest to `near`.
  [[nodiscard]] std::optional<Course> to_item(const Standing& from,
                                              std::span<const Place* const> items, Vec3 near);
  [[nodiscard]] std::optional<Course> to_end(const Standing& from,
                                             std::span<const Place* const> ends);
  [[nodiscard]] std::optional<Course> to_standing(const Standing& from, const Standing& to);
  /// Whether they differ only in variables that guard nothing.
  [[nodiscard]] bool alike(const State& a, const State& b) const;

  [[nodiscard]] const std::vector<Ban>& bans() const { return bans_; }
  void set_bans(std::vector<Ban> bans);

 private:
  using Regions = std::vector<bool>;

  void explore();
  void prepare();
  [[nodiscard]] solver::Position position_of(const Standing& standing) const;
  [[nodiscard]] bool is_banned(const Place* place, NodeId node) const;
  [[nodiscard]] Regions regions_of(std::span<const Place* const> places) const;
  /// Drops the regions that are plainly out of reach.
  void keep_hopeful(const solver::Position& from, Regions& regions);
  [[nodiscard]] bool can_win(std::uint32_t region, solver::Values values);
  [[nodiscard]] std::optional<solver::Way> search(const solver::Quest& quest,
                                                  std::uint64_t budget) const;
  [[nodiscard]] std::optional<solver::Way> search_hard(const solver::Position& from,
                                                       const Regions& sought);
  [[nodiscard]] std::optional<solver::Way> way_to_item(const solver::Position& from,
                                                       Regions sought);
  /// Goes by free legs to the nearest node that is sought, which must lie in the same region.
  template <class Sought>
  void stroll(NodeId& at, Sought&& sought, std::vector<Step>& steps) const;
  [[nodiscard]] std::vector<Step> steps_of(const solver::Way& way, NodeId& at) const;
  [[nodiscard]] Course course_of(const solver::Way& way, NodeId at,
                                 std::span<const Place* const> places, Vec3 near) const;

  const Web& web_;
  std::vector<const Place*> ends_;
  std::uint64_t budget_;
  /// With nothing banned.
  solver::Puzzle whole_;
  std::optional<solver::Explorer> explorer_;
  Regions reachable_;
  bool knows_winning_ = false;

  std::vector<Ban> bans_;
  bool prepared_ = false;
  /// Less what is banned. It has the same slots, and each region lies within one of the whole's.
  solver::Puzzle puzzle_;
  std::vector<std::uint32_t> whole_region_;
  /// The same with its unsure edges leading nowhere.
  solver::Puzzle sure_;
  search::Lists free_legs_;
  /// By region: sets of regions that edges join both ways, whatever their guards.
  std::vector<std::uint32_t> wing_;
};

}  // namespace wend::walking
