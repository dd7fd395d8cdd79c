#include "rules/doom/nav/timed_search.hpp"

#include <algorithm>
#include <bit>
#include <utility>

#include "base/ranges.hpp"
#include "base/sorted.hpp"
#include "geom/lines.hpp"
#include "search/heap.hpp"

namespace wend::doom {
namespace {

/// Units a tic: what any player keeps up round corners, and what nobody can beat. The second allows
/// for ways through cells being longer than the shortest.
constexpr double sure_pace = 14;
constexpr double best_pace = 26;
/// Tics to get up to speed from standing or turning round, and from crossing a line that was put on
/// the way to its lift or door.
constexpr double standing_start = 8;
constexpr double flying_start = 3;
constexpr double frozen_by_teleport = 18;
constexpr std::size_t most_alike = 4;
/// If the mover does not come back, the search strays no further than this from it.
constexpr double widest_detour = 640;

Vec2 place_of(const Link& link, const Traversal& traversal) {
  return link.kind == Link::Kind::step ? (traversal.a + traversal.b) / 2 : traversal.a;
}

}  // namespace

bool narrow(GuardedLink& guarded, const Guard& guard, bool sure) {
  std::optional<Guard> narrower = conjoin(guarded.guard, guard);
  if (narrower) guarded = {guarded.link, std::move(*narrower), guarded.sure && sure};
  return narrower.has_value();
}

TimedSearch::Clock TimedSearch::Clock::after(double distance) const {
  return {sure + distance / sure_pace, best + distance / best_pace};
}

TimedSearch::TimedSearch(const NavGraph& graph, TimedLinkTable& table)
    : graph_(graph),
      table_(table),
      settled_(graph.regions.size()),
      sought_(graph.links.size()),
      seen_(graph.navmesh.cells().size()),
      queued_(seen_.size()) {
  std::vector<search::Lists::Entry> by_sector;
  std::vector<search::Lists::Entry> by_region;
  for (std::uint32_t g = 0; g < graph.links.size(); ++g) {
    const Link& link = graph.links[g];
    for (const SectorId sector : graph.conditions.sectors_of(link.condition))
      by_sector.emplace_back(sector.index(), g);
    if (link.to && link.to != link.from) by_region.emplace_back(link.from.index(), g);
    if (link.traversals.front().warps()) warps_.emplace_back(g);
  }
  links_by_sector_ = {graph.map_data.plan().sectors.size(), by_sector};
  links_by_region_ = {graph.regions.size(), by_region};
  std::vector<search::ListsOf<Exit>::Entry> exits;
  for (std::uint32_t cell = 0; cell < seen_.size(); ++cell) {
    for (const NavGraph::OutLink& out_link : graph.links_from(CellId(cell))) {
      const Link& link = graph[out_link.link];
      const Traversal& traversal = link.traversals[out_link.traversal];
      const bool stays = !link.to || (!link.moves() && traversal.to == traversal.from);
      exits.push_back({cell,
                       {out_link, link.condition, stays ? CellId() : traversal.to,
                        graph.conditions.windows(link.condition)}});
    }
  }
  exits_ = {seen_.size(), exits};
  for (const Link& link : graph.links)
    timed_by_condition_.resize(
        std::max<std::size_t>(timed_by_condition_.size(), link.condition.index() + 1));
}

void TimedSearch::set_timeline(const Mechanism& mechanism, const Timeline& timeline) {
  for (const auto& entry : timed_[timeline_]) timed_by_condition_[entry.first.index()] = nullptr;
  mechanism_ = &mechanism;
  timeline_ = &timeline;
  auto& timed = timed_[timeline_];
  all_objectives_.clear();
  discs_for_.clear();
  std::vector<LinkId> links;
  for (const PlaneMove& plane_move : timeline.plane_moves) {
    for (const std::uint32_t g : links_by_sector_[plane_move.motion.sector.index()])
      links.emplace_back(g);
  }
  sort_unique(links);
  for (const LinkId id : links) {
    const Link& link = graph_[id];
    const auto [entry, fresh] = timed.try_emplace(link.condition);
    timed_by_condition_[link.condition.index()] = &entry->second;
    if (fresh) entry->second = graph_.conditions.windows(link.condition, timeline);
    table_.work += fresh ? 40 * graph_.conditions.states_of(link.condition) : 1;
    if (table_.work > table_.most_work) return;
    std::uint64_t when = 0;
    for (const Window& window : entry->second) when |= window.lasts() ? 0 : window.when;
    if (when == 0 || link.kind == Link::Kind::kill) continue;
    all_objectives_.push_back({id, place_of(link, link.traversals.front()),
                               tic_of(time_samples - std::countl_zero(when)),
                               link.moves() && !does_more(link) ? link.to : RegionId()});
  }
}

bool TimedSearch::search_from(LinkId id, LineId line) {
  const Link& link = graph_[id];
  arrivals_.clear();
  objectives_.clear();
  starts_.clear();
  if (all_objectives_.empty()) return true;
  table_.work += all_objectives_.size();
  ++search_;
  settle_in(link.to);
  for (const Objective& objective : all_objectives_) {
    if (!is_pointless(objective)) objectives_.push_back(objective);
  }
  if (objectives_.empty()) return true;
  find_discs();
  for (const Guard& activation_guards :
       link.moves() ? graph_.sector_states.activation_guards(line) : std::vector<Guard>(1)) {
    GuardedLink guarded{id, link.guard, link.sure};
    if (narrow(guarded, activation_guards, true) && narrow(guarded, timeline_->guard, true))
      starts_.push_back(std::move(guarded));
  }
  if (starts_.empty()) return true;
  predecessors_.clear();
  guards_.clear();
  open_.clear();
  labels_.clear();
  left_ = objectives_.size();
  for (const Objective& objective : objectives_) sought_[objective.link.index()] = search_;
  met_a_timed_link_ = false;
  goal_ = discs_.front().first;
  max_distance_ = widest_detour;
  for (const auto& disc : discs_) {
    max_distance_ = std::max(
        max_distance_,
        length(disc.first - graph_.navmesh[link.traversals.front().to].middle) + widest_detour);
  }
  if (timeline_->returns()) max_distance_ = timeline_->tics * best_pace + widest_detour;
  for (const Traversal& traversal : link.traversals) {
    const bool warps = traversal.warps();
    const Vec2 at = warps ? graph_.navmesh[traversal.to].middle
                    : link.kind == Link::Kind::step
                        ? on_the_way(traversal.a, traversal.b, goal_, goal_)
                    : link.kind == Link::Kind::jump ? traversal.b
                                                    : traversal.a;
    const double frozen = warps ? frozen_by_teleport : 0;
    offer(
        {traversal.to,
         at,
         {frozen + (link.moves() && !warps && timeline_->returns() ? flying_start : standing_start),
          frozen}});
  }
  while (!open_.empty() && left_ > 0 && ++table_.work <= table_.most_work) {
    const Label label = labels_[static_cast<std::uint32_t>(search::pop(open_))];
    if (!is_undominated(label.cell, label.needs)) continue;
    Seen& seen = seen_[label.cell.index()];
    if (seen.search != search_) seen = {search_};
    seen.needs[seen.count++] = label.needs;
    expand(label);
  }
  return left_ == 0 || !met_a_timed_link_;
}

double TimedSearch::tic_of(int time_sample) const {
  return timeline_->tics * time_sample / (time_samples - 1);
}

bool TimedSearch::does_more(const Link& link) const {
  return std::any_of(link.lines.begin(), link.lines.end(), [&](LineId line) {
    const Mechanism* mechanism = graph_.sector_states.mechanism_of(line);
    return mechanism != mechanism_ && !mechanism->cases.empty();
  });
}

bool TimedSearch::is_pointless(const Objective& objective) const {
  return objective.end && settled_[objective.end.index()] == search_;
}

void TimedSearch::settle_in(RegionId start) {
  const auto left_open = [&](const Window& window) {
    return window.sure &&
           std::all_of(window.guard.begin(), window.guard.end(), [&](const Test& test) {
             return std::any_of(
                 timeline_->after.begin(), timeline_->after.end(),
                 [&](const Assign& a) { return a.var == test.var && test.passes(a.value); });
           });
  };
  const auto harmless = [&](LineId line) {
    const Mechanism* mechanism = graph_.sector_states.mechanism_of(line);
    return mechanism->harmless || (mechanism == mechanism_ && !timeline_->returns());
  };
  settled_[start.index()] = search_;
  for (std::vector<RegionId> open = {start}; !open.empty();) {
    const RegionId region = open.back();
    open.pop_back();
    for (const std::uint32_t g : links_by_region_[region.index()]) {
      const Link& link = graph_.links[g];
      const std::span<const Window> windows = graph_.conditions.windows(link.condition);
      if (settled_[link.to.index()] == search_ || link.kind != Link::Kind::step || !link.sure ||
          !link.guard.empty() || std::none_of(windows.begin(), windows.end(), left_open) ||
          !std::all_of(link.lines.begin(), link.lines.end(), harmless)) {
        continue;
      }
      settled_[link.to.index()] = search_;
      open.push_back(link.to);
    }
  }
}

void TimedSearch::find_discs() {
  std::vector<LinkId> links;
  links.reserve(objectives_.size());
  for (const Objective& objective : objectives_) links.push_back(objective.link);
  if (links == discs_for_) return;
  discs_for_ = std::move(links);
  discs_.clear();
  const auto add = [&](Vec2 at, double deadline) {
    for (auto& [centre, latest] : discs_) {
      if (dot(centre - at, centre - at) > 64 * 64) continue;
      latest = std::max(latest, deadline + length(centre - at) / best_pace);
      return;
    }
    discs_.emplace_back(at, deadline);
  };
  for (const Objective& objective : objectives_) {
    const Link& link = graph_[objective.link];
    for (const Traversal& traversal : link.traversals) {
      const double slack =
          link.kind == Link::Kind::step ? length(traversal.b - traversal.a) / 2 / best_pace : 0;
      add(place_of(link, traversal), objective.deadline + slack);
    }
  }
  const std::size_t direct = discs_.size();
  for (const LinkId id : warps_) {
    const Traversal& traversal = graph_[id].traversals.front();
    double latest = 0;
    for (std::size_t i = 0; i < direct; ++i) {
      const double far = length(discs_[i].first - graph_.navmesh[traversal.to].middle);
      latest = std::max(latest, discs_[i].second - far / best_pace + 8 - frozen_by_teleport);
    }
    if (latest > 0) add(traversal.a, latest);
  }
}

bool TimedSearch::is_undominated(CellId cell, std::uint64_t needs) const {
  const Seen& seen = seen_[cell.index()];
  if (seen.search != search_) return true;
  // The last slot is kept for a way that depends on no guard.
  if (seen.count + (needs == 0 ? 0 : 1) >= labels_a_cell) return false;
  return std::none_of(seen.needs.begin(), seen.needs.begin() + seen.count,
                      [&](std::uint64_t fewer) { return (fewer & ~needs) == 0; });
}

bool TimedSearch::is_beaten(CellId cell, std::uint64_t needs, double tic) const {
  const Queued& queued = queued_[cell.index()];
  return (queued.search == search_ && queued.tic <= tic && (queued.needs & ~needs) == 0) ||
         !is_undominated(cell, needs);
}

bool TimedSearch::may_reuse(LinkId id) const {
  if (table_.reusable == 0) return false;
  const std::vector<std::uint32_t>& started = table_.started_by[id.index()];
  return !started.empty() && started.front() < table_.reusable && id != starts_.front().link;
}

void TimedSearch::offer(const Label& label) {
  const auto in_time = [&](const std::pair<Vec2, double>& disc) {
    const double reach = std::min(max_distance_, (disc.second - label.clock.best) * best_pace);
    return reach >= 0 && dot(disc.first - label.at, disc.first - label.at) <= reach * reach;
  };
  if (is_beaten(label.cell, label.needs, label.clock.sure) || ranges::none_of(discs_, in_time))
    return;
  queued_[label.cell.index()] = {search_, label.needs, label.clock.sure};
  const std::uint64_t tic = std::bit_cast<std::uint32_t>(static_cast<float>(label.clock.sure));
  search::push(open_, tic << 32 | labels_.size());
  labels_.push_back(label);
}

void TimedSearch::expand(const Label& label) {
  for (const NavGraph::Neighbour& neighbour : graph_.neighbours_of(label.cell)) {
    if (is_beaten(neighbour.to, label.needs, label.clock.sure)) continue;
    const Portal& portal = graph_.navmesh.portals()[neighbour.portal];
    const Vec2 at = on_the_way(portal.p, portal.q, label.at, goal_);
    offer({neighbour.to, at, label.clock.after(length(at - label.at)), label.predecessor,
           label.needs});
  }
  for (const auto& [out_link, condition, to, at_rest] : exits_[label.cell.index()]) {
    met_a_timed_link_ = met_a_timed_link_ || at_rest.empty();
    const std::vector<Window>* timed = timed_by_condition_[condition.index()];
    const std::span<const Window> windows = timed != nullptr ? *timed : at_rest;
    if (windows.empty() ||
        (sought_[out_link.link.index()] != search_ &&
         (!to || is_beaten(to, label.needs, label.clock.sure)) && !may_reuse(out_link.link))) {
      table_.work += to ? windows.size() : 0;
      continue;
    }
    const Link& link = graph_[out_link.link];
    const Traversal& traversal = link.traversals[out_link.traversal];
    const Vec2 at = link.kind == Link::Kind::step
                        ? on_the_way(traversal.a, traversal.b, label.at, goal_)
                        : traversal.a;
    Label there = label;
    there.clock = label.clock.after(length(at - label.at));
    there.at = at;
    for (const Window& window : windows) take(there, out_link.link, traversal, window);
  }
}

std::optional<double> TimedSearch::next_chance(const Window& window, double tic) const {
  if (tic >= timeline_->tics) return window.lasts() ? std::optional(tic) : std::nullopt;
  const int time_sample = static_cast<int>(tic / timeline_->tics * (time_samples - 1));
  if ((window.when >> time_sample & 3) == 3) return tic;
  const std::uint64_t later = window.when >> (time_sample + 1);
  return later == 0 ? std::nullopt
                    : std::optional(tic_of(time_sample + 1 + std::countr_zero(later)));
}

std::uint64_t TimedSearch::bit_for(const Guard& guard) {
  const auto known = std::find(guards_.begin(), guards_.end(), guard);
  const auto index = static_cast<std::size_t>(known - guards_.begin());
  if (known == guards_.end()) guards_.push_back(guard);
  return std::uint64_t{2} << std::min<std::size_t>(index, 62);
}

void TimedSearch::append(Label& label, GuardedLink guarded) {
  const Link& link = graph_[guarded.link];
  if (!guarded.sure || link.needs_straferun || link.needs_blast) label.needs |= 1;
  if (!guarded.guard.empty()) label.needs |= bit_for(guarded.guard);
  for (const LineId line : link.lines) {
    const Mechanism* other = graph_.sector_states.mechanism_of(line);
    if (other != mechanism_ && !other->harmless)
      label.needs |= bit_for({{VarId(other->lines.front().index()), 0}});
  }
  predecessors_.push_back({label.predecessor, std::move(guarded)});
  label.predecessor = static_cast<std::uint32_t>(predecessors_.size() - 1);
}

void TimedSearch::take(Label label, LinkId id, const Traversal& traversal, const Window& window) {
  const Link& link = graph_[id];
  const bool fleeting = !window.lasts();
  const bool reuses = may_reuse(id);
  if (!fleeting && !reuses && (!link.to || (!link.moves() && traversal.to == traversal.from)))
    return;
  ++table_.work;
  if (!fleeting && !reuses && !is_undominated(traversal.to, label.needs)) return;
  if (link.kind == Link::Kind::jump)
    label.clock.sure += standing_start + traversal.run_up / sure_pace;
  const double slack = timeline_->tics / (time_samples - 1);
  const std::optional<double> sure = next_chance(window, label.clock.sure);
  const std::optional<double> best =
      next_chance(window, label.clock.best - std::min(label.clock.best, slack));
  GuardedLink guarded{id, link.guard, link.sure && sure.has_value()};
  if ((!best && !sure) || !narrow(guarded, window.guard, window.sure)) return;
  label.clock = {sure.value_or(label.clock.sure), std::max(label.clock.best, best.value_or(0))};
  if (reuses) follow_timed_links(label, guarded);

  const bool plain = label.needs == 0;
  append(label, std::move(guarded));
  if (fleeting) arrive(label, traversal, plain);
  if (!link.to || (!link.moves() && traversal.to == traversal.from)) return;
  label.cell = traversal.to;
  if (traversal.warps()) {
    label.at = graph_.navmesh[traversal.to].middle;
    label.clock = {label.clock.sure + frozen_by_teleport + standing_start,
                   label.clock.best + frozen_by_teleport};
  } else if (link.kind == Link::Kind::jump) {
    label.at = traversal.b;
    label.clock = label.clock.after(length(traversal.b - traversal.a));
  }
  offer(label);
}

void TimedSearch::follow_timed_links(const Label& from, const GuardedLink& first) {
  for (const std::uint32_t index : table_.started_by[first.link.index()]) {
    if (index >= table_.reusable) break;
    const TimedLink& timed_link = table_.timed_links[index];
    if (!timed_link.returns || timed_link.mechanism == mechanism_ ||
        !graph_[timed_link.chain.back().link].moves() || !graph_[timed_link.chain.back().link].to ||
        is_beaten(timed_link.finish.to, from.needs,
                  from.clock.sure + timed_link.tics + standing_start)) {
      continue;
    }
    Label label = from;
    GuardedLink guarded = first;
    if (!narrow(guarded, timed_link.chain.front().guard, timed_link.chain.front().sure)) continue;
    append(label, std::move(guarded));
    for (std::size_t i = 1; i < timed_link.chain.size(); ++i) append(label, timed_link.chain[i]);
    label.cell = timed_link.finish.to;
    label.at = graph_.navmesh[label.cell].middle;
    label.clock = {label.clock.sure + timed_link.tics + standing_start,
                   label.clock.best + timed_link.tics / 2};
    offer(label);
  }
}

bool TimedSearch::is_worth_keeping(LinkId id, std::uint64_t needs) {
  const Link& link = graph_[id];
  std::size_t alike = 0;
  for (const auto& [earlier, needed] : arrivals_) {
    const Link& other = graph_[earlier];
    const bool same_action =
        link.moves()
            ? other.moves() && (!does_more(link) || link.lines == other.lines)
            : link.kind == other.kind && link.subject == other.subject && link.lines == other.lines;
    if (!same_action ||
        (link.to && other.to ? !graph_.leads_to(other.to, link.to) : link.to != other.to))
      continue;
    if ((needed & ~needs) == 0) return false;
    if (link.to == other.to && ++alike == most_alike && needs != 0) return false;
  }
  arrivals_.emplace_back(id, needs);
  return true;
}

void TimedSearch::arrive(const Label& label, const Traversal& traversal, bool plain) {
  const GuardedLink& last = predecessors_[label.predecessor].guarded;
  const Link& link = graph_[last.link];
  if (sought_[last.link.index()] != search_) return;
  const auto finish = [&](LinkId id) {
    if (std::exchange(sought_[id.index()], 0) == search_) --left_;
  };
  if (label.needs == 0 && link.moves() && link.to) {
    settle_in(link.to);
    for (const Objective& objective : objectives_) {
      if (is_pointless(objective)) finish(objective.link);
    }
  }
  if (plain && last.sure && timed_by_condition_[link.condition.index()]->size() == 1)
    finish(last.link);
  if (!is_worth_keeping(last.link, label.needs)) return;
  TimedLink timed_link{{}, mechanism_, timeline_->returns(), traversal, label.clock.sure};
  for (std::uint32_t at = label.predecessor; at != none; at = predecessors_[at].before)
    timed_link.chain.push_back(predecessors_[at].guarded);
  timed_link.chain.emplace_back();
  std::reverse(timed_link.chain.begin(), timed_link.chain.end());
  for (const GuardedLink& start : starts_) {
    timed_link.chain.front() = start;
    if (!table_.known.insert(timed_link.chain).second) continue;
    table_.started_by[start.link.index()].push_back(
        static_cast<std::uint32_t>(table_.timed_links.size()));
    table_.timed_links.push_back(timed_link);
  }
}

}  // namespace wend::doom
