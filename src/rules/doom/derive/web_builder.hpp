#pragma once

#include <map>
#include <set>
#include <string>
#include <tuple>
#include <vector>

#include "rules/doom/derive/actions.hpp"
#include "rules/doom/derive/derivation.hpp"
#include "rules/doom/derive/exits.hpp"
#include "rules/doom/derive/script_actions.hpp"
#include "rules/doom/nav/timed_links.hpp"

namespace wend::doom {

/// Fills in the web of a derivation from its nav graph.
class WebBuilder {
 public:
  explicit WebBuilder(Derivation& derivation);

  void build();

 private:
  // web_builder.cpp
  NodeId add_node(RegionId region, bool timed, Vec2 at, std::uint64_t size = 0);
  void add_leg(Leg leg, LinkId link);
  void add_regions();
  NodeId exit_at(ThingId thing);
  void add_start();
  void add_places();
  ThingId thing_of(const Ending& ending);
  /// An exit that nothing leads to is still an exit. Each is named after a part that has a way in.
  void add_exits();

  // link_legs.cpp
  void find_easy_ways();
  /// Whether a line cannot be crossed by this link without picking the key up.
  [[nodiscard]] bool forces_pickup(const Link& link, std::uint32_t target) const;
  [[nodiscard]] Leg leg_for(NodeId from, const GuardedLink& guarded);
  void touch(NodeId from, const GuardedLink& guarded);
  /// Adds the leg for a link that ends in a region's own node, where no timer is running.
  void finish(NodeId from, const GuardedLink& guarded);
  void add_timed_link(const TimedLink& timed_link);

  // doubt_legs.cpp
  /// Whatever is not modelled may lead anywhere, or end the level.
  NodeId anywhere(ThingId because);
  NodeId unseen_exit(ThingId near);
  /// Made when it is first asked for.
  DoubtId doubt_of(ThingId thing, std::string text, Doubt::Kind kind = Doubt::Kind::passage);
  /// The doubt that keeps a link from being sure. Empty if it is merely a close call.
  DoubtId doubt_of(const GuardedLink& guarded);
  /// Play begins with what riders do unprompted, and with a choice of skill. The skills that were
  /// not asked for only have to work too.
  void add_beginnings();
  /// What a doubt source may do for the player, wherever they are.
  void add_doubt_source(DoubtId doubt);
  void doubt_everything(std::string subject, std::string label, std::string text);
  /// Where any item may be had, by what is not modelled.
  NodeId any_item_node();

  // rider_legs.cpp
  DoubtId doubt_about_outrunning(std::size_t script);
  /// Adds the leg, and one on which the player does not wait for the riders that it sets off.
  void add_leg_and_outrun(Leg leg, LinkId link);
  void add_rider_legs();
  void add_carried_monster(const Mechanism& mechanism);

  Derivation& derivation_;
  Web& web_;
  const NavGraph& graph_;
  const MapData& map_data_;
  const SectorStates& sector_states_;
  Labels labels_{graph_, web_};
  Actions actions_{graph_, labels_, web_};
  ScriptActions script_actions_{graph_, labels_, actions_, web_};
  std::map<std::tuple<NodeId, NodeId, bool, Guard, std::vector<ActionId>, DoubtId>, std::size_t>
      legs_;

  std::vector<std::uint32_t> keys_;

  std::map<ThingId, NodeId> exits_;
  std::map<std::tuple<NodeId, NodeId, Guard, bool>, NodeId> touch_nodes_;
  std::map<std::tuple<NodeId, RegionId, Guard, bool, std::vector<LineId>>, NodeId> timed_nodes_;
  std::set<std::pair<RegionId, RegionId>> surely_jumped_;
  /// By target: the regions from which it can always be touched, and all the nodes that do.
  std::vector<std::vector<RegionId>> in_reach_;
  std::vector<std::set<NodeId>> touched_at_;
  /// One node of each island.
  std::vector<NodeId> islands_;
  std::map<ThingId, DoubtId> doubts_;
  /// By script that may be outrun, the first thing that sets its rider off.
  std::map<std::size_t, ThingId> releases_;
  ThingId unseen_exit_;
  NodeId anywhere_;
  NodeId any_item_node_;
  ActionId straferun_;
  ActionId blast_;
};

}  // namespace wend::doom
