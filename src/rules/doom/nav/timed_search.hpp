#pragma once

// A label-setting search with time windows. It starts at a link that sets a mechanism off, and
// spreads over the navmesh in order of arrival time. A label holds two times, at a pace that any
// player keeps up and at one that none can beat, and the set of guards that its way depends on. A
// cell keeps a few labels, none of which needs all the guards of an earlier one. A label that can
// reach no objective by its deadline is pruned. Each arrival at a link that is open only for a
// while gives a `TimedLink`: a sure one if the slower time is within the window.

#include <array>
#include <cstdint>
#include <map>
#include <set>
#include <vector>

#include "rules/doom/nav/timed_links.hpp"

namespace wend::doom {

/// The timed links found so far, and the work that has gone into them.
struct TimedLinkTable {
  std::vector<TimedLink> timed_links = {};
  std::set<std::vector<GuardedLink>> known = {};
  /// By link: the timed links that it starts.
  std::vector<std::vector<std::uint32_t>> started_by;
  /// The timed links that may be used as moves are those before this.
  std::size_t reusable = 0;
  std::size_t work = 0;
  std::size_t most_work = 0;
};

/// Adds to what a link depends on. False, with it unchanged, if it could then never be taken.
bool narrow(GuardedLink& guarded, const Guard& guard, bool sure);

/// Searches the cells from a link that sets a mechanism off, for all that can be reached in time.
class TimedSearch {
 public:
  TimedSearch(const NavGraph& graph, TimedLinkTable& table);

  /// Finds the links that a timeline opens for a while.
  void set_timeline(const Mechanism& mechanism, const Timeline& timeline);
  /// False if some objective that may be within reach was not met by a way that needs no guard.
  bool search_from(LinkId id, LineId line);
  /// Whether the last search began, and found no timed link.
  [[nodiscard]] bool found_nothing() const { return arrivals_.empty() && !starts_.empty(); }
  /// Those that lead to another region.
  [[nodiscard]] std::span<const std::uint32_t> links_out_of(RegionId region) const {
    return links_by_region_[region.index()];
  }

 private:
  static constexpr std::uint32_t none = ~0U;
  static constexpr std::size_t labels_a_cell = 3;

  /// A link that the timeline opens for a while.
  struct Objective {
    LinkId link;
    Vec2 at;
    double deadline = 0;
    /// The region whose being settled makes it pointless, if that would.
    RegionId end = {};
  };

  /// The time of arrival at the sure pace and at the best, in tics since the timeline began.
  struct Clock {
    double sure = 0;
    double best = 0;

    [[nodiscard]] Clock after(double distance) const;
  };

  struct Label {
    CellId cell;
    Vec2 at;
    Clock clock;
    /// The last link taken, as an index into `predecessors_`.
    std::uint32_t predecessor = none;
    /// A bit for each guard, change of state or doubt that the way here depends on.
    std::uint64_t needs = 0;
  };

  /// What is asked first of a way out of a cell, kept together.
  struct Exit {
    NavGraph::OutLink out_link;
    ConditionId condition;
    /// Empty if it leads to no other cell.
    CellId to;
    /// Those that it has at rest.
    std::span<const Window> windows;
  };

  struct Seen {
    std::uint32_t search = 0;
    std::uint32_t count = 0;
    std::array<std::uint64_t, labels_a_cell> needs{};
  };
  /// The last label to be queued for a cell.
  struct Queued {
    std::uint32_t search = 0;
    std::uint64_t needs = 0;
    double tic = 0;
  };
  struct Predecessor {
    std::uint32_t before = none;
    GuardedLink guarded;
  };

  [[nodiscard]] double tic_of(int time_sample) const;
  /// Whether it sets off anything but the mechanism that is already at work.
  [[nodiscard]] bool does_more(const Link& link) const;
  [[nodiscard]] bool is_pointless(const Objective& objective) const;
  /// Marks where plain moves lead from a region, once the timeline is over.
  void settle_in(RegionId start);
  /// Finds the discs that the body must stay within to meet some objective in time.
  void find_discs();
  [[nodiscard]] bool is_undominated(CellId cell, std::uint64_t needs) const;
  /// Whether a label that has been queued or expanded there needs no more, and comes no later.
  [[nodiscard]] bool is_beaten(CellId cell, std::uint64_t needs, double tic) const;
  void offer(const Label& label);
  void expand(const Label& label);
  /// Whether the link begins timed links that may be used as moves.
  [[nodiscard]] bool may_reuse(LinkId id) const;
  /// The first tic from `tic` on that lies in the window, if any.
  [[nodiscard]] std::optional<double> next_chance(const Window& window, double tic) const;
  std::uint64_t bit_for(const Guard& guard);
  /// Appends a link to the label's way, noting what it depends on.
  void append(Label& label, GuardedLink guarded);
  void take(Label label, LinkId id, const Traversal& traversal, const Window& window);
  void follow_timed_links(const Label& from, const GuardedLink& first);
  /// A timed link is kept unless one that needs no more guards has the same outcome.
  bool is_worth_keeping(LinkId id, std::uint64_t needs);
  void arrive(const Label& label, const Traversal& traversal, bool plain);

  const NavGraph& graph_;
  TimedLinkTable& table_;
  search::Lists links_by_sector_;
  search::Lists links_by_region_;
  /// By cell.
  search::ListsOf<Exit> exits_;
  std::vector<LinkId> warps_;
  /// By region: the last search in which it was found to be reachable without a deadline.
  std::vector<std::uint32_t> settled_;
  /// By link: the search in which it is an objective that is not yet done.
  std::vector<std::uint32_t> sought_;
  std::vector<Seen> seen_;
  std::vector<Queued> queued_;

  std::map<const Timeline*, std::map<ConditionId, std::vector<Window>>> timed_;

  // Of the current timeline.
  const Mechanism* mechanism_ = nullptr;
  const Timeline* timeline_ = nullptr;
  /// By condition: its entry in `timed_`, or null.
  std::vector<const std::vector<Window>*> timed_by_condition_;
  std::vector<Objective> all_objectives_;

  // Of one search.
  std::uint32_t search_ = 0;
  std::vector<GuardedLink> starts_;
  std::vector<Objective> objectives_;
  std::size_t left_ = 0;
  bool met_a_timed_link_ = false;
  /// A centre, and the last tic at which to be there.
  std::vector<std::pair<Vec2, double>> discs_;
  /// The objectives that they were found for.
  std::vector<LinkId> discs_for_;
  /// How far from every disc's centre the search may go.
  double max_distance_ = 0;
  Vec2 goal_;
  std::vector<Predecessor> predecessors_;
  std::vector<Guard> guards_;
  std::vector<std::pair<LinkId, std::uint64_t>> arrivals_;
  /// A heap. Each entry is a label's sure time, as the bits of a float, above its index.
  std::vector<std::uint64_t> open_;
  std::vector<Label> labels_;
};

}  // namespace wend::doom
