// Probes the conservative flood's candidate links, and makes each a link or a doubt.

#include <map>
#include <set>

#include "base/ranges.hpp"
#include "geom/lines.hpp"
#include "scene/nav/jump_links.hpp"
#include "scene/nav/path_follower.hpp"
#include "scene/nav/survey/flood.hpp"

namespace wend::scene {
namespace {

/// Which keys lead to which, as moves between them are added.
class Reachability {
 public:
  explicit Reachability(std::size_t keys) : next_(keys), reached_(keys) {}

  void add(std::uint32_t from, std::uint32_t to) {
    if (from != to && next_[from].insert(to).second) last_from_ = nowhere;
  }

  bool leads(std::uint32_t from, std::uint32_t to) {
    if (std::exchange(last_from_, from) == from) return reached_[to];
    reached_.assign(reached_.size(), false);
    for (std::vector open = {from}; !open.empty();) {
      const std::uint32_t key = open.back();
      open.pop_back();
      if (reached_[key]) continue;
      reached_[key] = true;
      open.insert(open.end(), next_[key].begin(), next_[key].end());
    }
    return reached_[to];
  }

 private:
  std::vector<std::set<std::uint32_t>> next_;
  /// From `last_from_`.
  std::vector<bool> reached_;
  std::uint32_t last_from_ = nowhere;
};

class CandidateProber {
 public:
  CandidateProber(LinkBuilder& builder, const JumpLimits& jump)
      : builder_(builder),
        graph_(builder.graph()),
        probe_(builder.probe()),
        radius_(graph_.setting.metrics.radius),
        first_flooded_(static_cast<std::uint32_t>(graph_.nodes.size())),
        flood_(graph_, jump),
        components_(graph_.components()),
        joined_(components_.count) {}

  void run() {
    const auto nodes = static_cast<std::uint32_t>(graph_.nodes.size());
    std::vector<CandidateLink>& candidates = flood_.candidates();
    // Level ways first, since each may make many drops needless.
    std::stable_sort(candidates.begin(), candidates.end(),
                     [](const CandidateLink& a, const CandidateLink& b) {
                       return std::pair(a.falls(), a.cost) < std::pair(b.falls(), b.cost);
                     });
    for (const Link& link : graph_.links) {
      if (link.is_free())
        attempts_[{components_.of[link.from], components_.of[link.to], {}}].done = true;
    }
    for (const CandidateLink& candidate : candidates) consider(candidate);
    if (takeoff_speed(graph_.setting.metrics.body) > 0) try_jumps();
    for (const auto& [ends, attempts] : attempts_) {
      if (!attempts.done) graph_.doubts.push_back(attempts.doubt);
    }
    if (!graph_.setting.obstacles.empty()) add_obstructed(candidates);
    add_door_exits(candidates);
    // One link joins a door to a component, but a route needs one on each side that it lies on.
    for (std::uint32_t node = first_flooded_; node < nodes; ++node) {
      if (graph_.standable[node] && !graph_.doors_at(graph_.nodes[node]).empty())
        builder_.attach(node);
    }
    // A node that was added on the way may lead wherever its span may.
    for (std::uint32_t node = nodes; node < graph_.nodes.size(); ++node) {
      const std::uint32_t span = flood_.span_at(graph_.nodes[node]);
      if (span == nowhere || flood_[span].owner == nowhere) continue;
      // Only links lead to this node, so the doors that it is in are known to open.
      const DoorSet doors = flood_[span].doors.with(graph_.doors_at(graph_.nodes[node]));
      graph_.doubts.push_back(
          {node, flood_[span].owner, graph_.nodes[node], false, flood_.obstacle_on(span), doors});
    }
    graph_.surveyed = !flood_.field().spent();
  }

 private:
  /// From one component to another, through some doors.
  using Crossing = std::tuple<std::uint32_t, std::uint32_t, DoorSet>;

  /// What has been tried for one crossing.
  struct Attempts {
    DoubtedLink doubt;
    std::vector<Vec3> tries = {};
    bool done = false;
  };

  [[nodiscard]] Crossing crossing_of(const CandidateLink& candidate) const {
    return {components_.of[candidate.from], components_.of[candidate.to], candidate.doors};
  }

  [[nodiscard]] DoubtedLink doubt_of(const CandidateLink& candidate,
                                     std::uint32_t obstacle = nowhere) const {
    return {candidate.from,    candidate.to, flood_.position(candidate.near),
            candidate.falls(), obstacle,     candidate.doors};
  }

  void add_door_exits(std::span<const CandidateLink> candidates) {
    std::set<Crossing> known;
    for (const CandidateLink& candidate : candidates) {
      const DoorSet inside = flood_[candidate.near].doors;
      if (!inside.empty() && known.insert(crossing_of(candidate)).second)
        graph_.door_exits.push_back({doubt_of(candidate), inside});
    }
  }

  /// Adds a doubt for each candidate that came to nothing and passes an obstacle.
  void add_obstructed(std::span<const CandidateLink> candidates) {
    for (const CandidateLink& candidate : candidates) {
      const auto attempts = attempts_.find(crossing_of(candidate));
      if (attempts == attempts_.end() || attempts->second.done) continue;
      if (const std::uint32_t obstacle = flood_.obstacle_on(candidate); obstacle != nowhere)
        graph_.doubts.push_back(doubt_of(candidate, obstacle));
    }
  }

  void consider(const CandidateLink& candidate) {
    const std::uint32_t from = components_.of[candidate.from];
    const std::uint32_t to = components_.of[candidate.to];
    if (joined_.find(from) == joined_.find(to)) return;
    const Vec3 at = flood_.position(candidate.near);
    Attempts& attempts =
        attempts_.try_emplace(crossing_of(candidate), Attempts{doubt_of(candidate)}).first->second;
    const auto is_near = [&](Vec3 other) { return length(other - at) < 2 * radius_; };
    // Doors multiply the crossings between two stretches of ground.
    const std::size_t most_tries = candidate.doors.empty() ? 12 : 3;
    // A fall is always tried, since the body may land where no node is yet.
    if (attempts.done || attempts.tries.size() >= most_tries || !graph_.standable[candidate.from] ||
        (!graph_.standable[candidate.to] && (!candidate.falls() || attempts.tries.size() >= 2)) ||
        std::any_of(attempts.tries.begin(), attempts.tries.end(), is_near)) {
      return;
    }
    attempts.tries.push_back(at);
    const std::size_t links = graph_.links.size();
    // A way through a door does not stand for the ways that may lead round it or over it.
    const auto needs_no_other_door = [&] {
      const std::optional<DoorSet> doors = builder_.doors_since(links);
      return doors && candidate.doors.includes(*doors);
    };
    if (candidate.falls()) {
      attempts.done = step_off(candidate) == to && needs_no_other_door();
      return;
    }
    std::vector<Vec3> points = positions(flood_.path_to(candidate.near));
    const std::vector<Vec3> beyond = positions(flood_.path_to(candidate.far));
    points.insert(points.end(), beyond.rbegin(), beyond.rend());
    const LinkBuilder::Joined joined =
        follow(candidate.from, points, candidate.to, attempts.tries.size() <= 2);
    // Nor does a way through a send-back.
    const bool clear =
        needs_no_other_door() &&
        std::all_of(graph_.links.begin() + static_cast<std::ptrdiff_t>(links), graph_.links.end(),
                    [](const Link& link) { return link.mechanism == nowhere; });
    attempts.done = joined.there && clear;
    if (!attempts.done || !joined.back) return;
    if (candidate.doors.empty()) {
      joined_.unite(from, to);
    } else {
      attempts_[{to, from, candidate.doors}].done = true;
    }
  }

  [[nodiscard]] std::vector<Vec3> positions(std::span<const std::uint32_t> spans) const {
    std::vector<Vec3> points;
    points.reserve(spans.size());
    for (const std::uint32_t span : spans) points.push_back(flood_.position(span));
    return points;
  }

  /// Joins two nodes along a path that begins near one and ends near the other.
  LinkBuilder::Joined follow(std::uint32_t from, std::span<const Vec3> points, std::uint32_t to,
                             bool may_search = false) {
    std::vector<Vec3> stands = follower_.follow(points, may_search);
    if (stands.empty()) return {};
    if (stands.size() == 1) return builder_.join(from, to, stands[0]);
    if (stands.size() == 2) stands.push_back(stands.back());
    LinkBuilder::Joined all = {true, true};
    const auto join = [&](std::uint32_t next, Vec3 via) {
      const LinkBuilder::Joined one = builder_.join(from, next, via);
      all = {all.there && one.there, all.back && one.back};
      // Where the middle of a polygon is no place to set out from, its neighbour's may be.
      if (!one.there && graph_.is_polygon(from)) builder_.attach(next);
      if (!one.there && graph_.is_polygon(next)) builder_.attach(from);
      from = next;
    };
    for (std::size_t i = 1; i + 1 < stands.size(); ++i)
      join(builder_.add_node(stands[i]), stands[i == 1 ? 0 : i]);
    join(to, stands.back());
    return all;
  }

  /// Walks over the edge that a candidate points to. Returns the component that the body came to.
  std::uint32_t step_off(const CandidateLink& candidate) {
    std::vector<std::uint32_t> path = flood_.path_to(candidate.near);
    const Vec3 edge = flood_.position(candidate.near);
    const Vec3 behind =
        path.size() > 1 ? flood_.position(path[path.size() - std::min<std::size_t>(path.size(), 5)])
                        : graph_.nodes[candidate.from];
    if (flat(edge) == flat(behind)) return nowhere;
    const Vec3 heading = raised(unit(flat(edge - behind)), 0);
    while (path.size() > 1 && !flood_[path.back()].supported) path.pop_back();
    if (path.size() <= 4) path.resize(1);
    const std::vector<Vec3> points = positions(path);
    const std::vector<Vec3> stands = follower_.follow(points, false);
    if (stands.empty()) return nowhere;

    const Vec3 brink = stands.back();
    const Vec3 aim = edge + heading * (1.5 * radius_);
    ProbeResult result = probe_.go(brink, aim);
    const bool sent = result.trigger && graph_.setting.send_backs[*result.trigger].times == 0;
    if (!sent && (!result.safe || !result.fell)) return nowhere;
    // A slide may end beyond the aim, and a fall onto a float zone ends at its top.
    if (const std::optional<Vec3> rest = probe_.settle(result.end, radius_); rest && !sent)
      result.end = *rest;
    if (!sent && !probe_.go(brink, result.end).arrived) return nowhere;

    std::uint32_t from = candidate.from;
    if (path.size() > 1 || sent) {
      from = builder_.add_node(brink);
      if (!follow(candidate.from, points, from).there) return nowhere;
    }
    if (sent) {
      const std::uint32_t to = graph_.respawn_nodes[*result.trigger];
      graph_.links.push_back(
          {from, to, LinkKind::sent, *result.trigger, brink, aim, {}, result.doors});
      return components_.of[to];
    }
    const std::uint32_t span = flood_.span_at(result.end);
    if (span == nowhere || flood_[span].owner == nowhere) return nowhere;
    const std::uint32_t landing = builder_.add_node(result.end);
    if (!builder_.join(from, landing, brink).there) return nowhere;
    if (walk_on(landing, span) && !result.trigger) return components_.of[flood_[span].owner];
    builder_.attach(landing);
    return nowhere;
  }

  /// Joins a node to the owner of the span that it is in.
  bool walk_on(std::uint32_t landing, std::uint32_t span) {
    const std::uint32_t owner = flood_[span].owner;
    std::vector<Vec3> onward = positions(flood_.path_to(span));
    std::reverse(onward.begin(), onward.end());
    onward.front() = graph_.nodes[landing];
    return graph_.standable[owner] && follow(landing, onward, owner).there;
  }

  bool try_jump(const CandidateJump& jump) {
    // On the way out to a polygon's own edge, the run-up does as well as any path.
    constexpr std::size_t short_path = 8;
    std::vector<std::uint32_t> path = flood_.path_to(flood_.supported_before(jump.near));
    path.resize(path.size() <= short_path ? 1 : path.size() - 3);
    const std::vector<Vec3> points = positions(path);
    const std::vector<Vec3> stands = follower_.follow(points, false);
    if (stands.empty()) return false;
    const auto connect = [&](std::uint32_t takeoff, std::uint32_t landing) {
      const std::uint32_t span = flood_.span_at(graph_.nodes[landing]);
      if (span == nowhere || flood_[span].owner == nowhere ||
          components_.of[flood_[span].owner] != components_.of[jump.to] || !walk_on(landing, span))
        return false;
      if (path.size() == 1) return builder_.join(jump.from, takeoff, stands.back()).there;
      const std::uint32_t base = builder_.add_node(stands.back());
      return follow(jump.from, points, base).there &&
             builder_.join(base, takeoff, stands.back()).there;
    };
    return add_jump(builder_, stands.back(), flood_.position(jump.near),
                    flood_.position(flood_.supported_before(jump.far)), connect);
  }

  /// The easiest come first, and none is tried that free links have made needless, or that no link
  /// leads to.
  void try_jumps() {
    std::vector<const std::vector<CandidateJump>*> waiting;
    for (const auto& [crossing, jumps] : flood_.jumps()) {
      if (jumps[0].near != jumps[0].far) waiting.push_back(&jumps);
    }
    std::stable_sort(waiting.begin(), waiting.end(), [](const auto* a, const auto* b) {
      return a->front().effort < b->front().effort;
    });
    const search::Components now = graph_.components();
    Reachability free(now.count);
    Reachability any(now.count);
    for (const Link& link : graph_.links) {
      if (link.is_free()) free.add(now.of[link.from], now.of[link.to]);
      any.add(now.of[link.from], now.of[link.to]);
    }
    const auto is_settled = [&](const std::vector<CandidateJump>* jumps) {
      const std::uint32_t from = now.of[jumps->front().from];
      const std::uint32_t to = now.of[jumps->front().to];
      if (free.leads(from, to)) return true;
      const auto leads_there = [&](std::uint32_t start) { return any.leads(now.of[start], from); };
      if (ranges::none_of(graph_.start_nodes, leads_there)) return false;
      const std::size_t links = graph_.links.size();
      const auto is_made = [&](const CandidateJump& jump) {
        return graph_.standable[jump.from] && graph_.standable[jump.to] && try_jump(jump);
      };
      if (ranges::none_of(*jumps, is_made)) return true;
      any.add(from, to);
      const auto is_free = [](const Link& link) { return link.is_free(); };
      if (ranges::all_of(std::span(graph_.links).subspan(links), is_free)) free.add(from, to);
      return true;
    };
    while (std::erase_if(waiting, is_settled) > 0) {
    }
  }

  LinkBuilder& builder_;
  NavGraph& graph_;
  const MoveProbe& probe_;
  double radius_;
  PathFollower follower_{probe_, radius_};
  /// The first node that the flood added.
  std::uint32_t first_flooded_;
  ConservativeFlood flood_;
  search::Components components_;
  search::DisjointSets joined_;
  std::map<Crossing, Attempts> attempts_;
};

}  // namespace

void probe_candidate_links(LinkBuilder& builder, const JumpLimits& jump) {
  CandidateProber(builder, jump).run();
}

}  // namespace wend::scene
