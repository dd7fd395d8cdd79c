#include "volume/roadmap_builder.hpp"

#include <numeric>

#include "volume/repair.hpp"
#include "volume/sampling.hpp"

namespace wend::volume {
namespace {

constexpr double span_in_steps = 3;
constexpr double merge_in_steps = 0.3;
constexpr std::size_t degree_cap = 10;
/// How many of its nearest a node looks at, so that one that sees few of them still costs little.
constexpr std::size_t candidates = 32;
constexpr double prune_slack = 1.06;

// Steps a point off the rock, toward the clearance of the lane.
Vec3 nudged(const Roadmap& roadmap, Vec3 point) {
  const Space& space = *roadmap.space;
  double stride = roadmap.options.lane / 2;
  if (stride == 0) return point;
  double clearance = space.clearance(point).low;
  for (int round = 0; round < 4 && clearance < roadmap.options.lane; ++round, stride /= 2) {
    const Vec3 from = point;
    for (int i = 0; i < 6; ++i) {
      Vec3 probe = from;
      probe.*axes[i / 2] += i % 2 == 0 ? stride : -stride;
      const double there = space.clearance(probe).low;
      if (there <= clearance + epsilon || !space.joins(from, probe, roadmap.options.margin))
        continue;
      clearance = there;
      point = probe;
    }
  }
  return point;
}

class Sampler {
 public:
  explicit Sampler(Roadmap& roadmap) : roadmap_(roadmap), space_(*roadmap.space) {}

  void run() {
    for (const Vertex& vertex : roadmap_.vertices)
      samples_.emplace_back(vertex.at, NodeKind::place);
    for (const Portal& portal : space_.portals) {
      if (portal.doorway) offer(*portal.doorway, NodeKind::doorway);
    }
    for (const RoundedShape& solid : space_.solids.all) {
      for (const Vec3 point : skirt_of(solid, roadmap_.options.margin)) {
        if (space_.inside(point, 1.5 * roadmap_.options.margin)) offer(point, NodeKind::skirt);
      }
    }
    for (const RoundedShape* room : rooms_within_budget()) {
      for (const Vec3 point : spine_of(*room, roadmap_.options.step)) offer(point, NodeKind::spine);
    }
    add_unmerged();
  }

 private:
  void offer(Vec3 point, NodeKind kind) {
    if (const std::optional<Vec3> at = space_.nearest_inside(point, roadmap_.options.margin))
      samples_.emplace_back(nudged(roadmap_, *at), kind);
  }

  // Grows the step for as long as that helps. If there are still too many rooms to give each a
  // spine, the smallest go without: their doorways lead through them.
  std::vector<const RoundedShape*> rooms_within_budget() {
    double& step = roadmap_.options.step;
    const auto total = [&](double at_step) {
      double count = 0;
      for (const RoundedShape& room : space_.rooms.all) count += spine_count(room, at_step);
      return count;
    };
    auto left = static_cast<double>(roadmap_.options.node_budget);
    const double enough = std::max(left, total(infinity));
    while (total(step) > enough) step *= 1.5;
    std::vector<const RoundedShape*> rooms;
    rooms.reserve(space_.rooms.all.size());
    for (const RoundedShape& room : space_.rooms.all) rooms.push_back(&room);
    std::sort(rooms.begin(), rooms.end(), [](const RoundedShape* a, const RoundedShape* b) {
      return std::pair(-a->inradius(), a) < std::pair(-b->inradius(), b);
    });
    std::size_t kept = 0;
    while (kept < rooms.size() && (left -= spine_count(*rooms[kept], step)) >= 0) ++kept;
    rooms.resize(kept);
    return rooms;
  }

  // A spine node gives way to an earlier node close by that it sees. The other kinds mark ways
  // through, and give way only to one on the same spot.
  void add_unmerged() {
    std::vector<Bounds> spots;
    spots.reserve(samples_.size());
    for (const auto& [at, kind] : samples_) spots.push_back({at, at});
    const BoxTree tree(spots);
    std::vector<bool> kept(samples_.size());
    for (std::size_t i = 0; i < samples_.size(); ++i) {
      const Vec3 at = samples_[i].first;
      const NodeKind kind = samples_[i].second;
      const double reach =
          kind == NodeKind::spine ? merge_in_steps * roadmap_.options.step : epsilon;
      const auto near = [&](const Bounds& box) { return box.squared_gap(at) <= reach * reach; };
      kept[i] = kind == NodeKind::place || !tree.any(near, [&](std::uint32_t other) {
        return kept[other] && space_.sees(at, samples_[other].first, roadmap_.options.margin);
      });
      if (kept[i] && kind != NodeKind::place) roadmap_.add_derived(at, kind);
    }
  }

  Roadmap& roadmap_;
  const Space& space_;
  std::vector<std::pair<Vec3, NodeKind>> samples_;
};

// Joins each node to its nearest in sight, and leaves out what a short way round makes needless.
void connect_neighbours(Roadmap& roadmap) {
  std::vector<std::vector<Neighbour>> next(roadmap.vertices.size());
  std::vector<std::tuple<double, std::uint32_t, std::uint32_t>> pairs;
  const auto find = [&](std::uint32_t a, std::uint32_t b) {
    return std::find_if(next[a].begin(), next[a].end(), [&](Neighbour n) { return n.second == b; });
  };
  std::vector<Neighbour> found;
  for (std::uint32_t a = 0; a < next.size(); ++a) {
    if (next[a].size() >= degree_cap) continue;
    roadmap.nearest(roadmap.vertices[a].at, candidates, span_in_steps * roadmap.options.step,
                    found);
    for (const auto& [distance, b] : found) {
      if (next[a].size() >= degree_cap) break;
      if (find(a, b) != next[a].end() || !roadmap.in_sight(a, b)) continue;
      next[a].emplace_back(distance, b);
      next[b].emplace_back(distance, a);
      pairs.emplace_back(distance, a, b);
    }
  }
  roadmap.stats.legs_before_pruning = pairs.size();

  // Shortest first, and judged by edges that are kept, so that detours do not add up.
  std::sort(pairs.begin(), pairs.end());
  for (const auto& [distance, a, c] : pairs) {
    bool needless = false;
    for (const std::uint32_t id : roadmap.vertices[a].edges) {
      const Edge& first = roadmap.edges[id];
      const std::optional<std::uint32_t> second = roadmap.edge_between(first.other(a), c);
      if (!second) continue;
      const Edge& rest = roadmap.edges[*second];
      needless =
          roadmap.cost(first.length, first.clearance) + roadmap.cost(rest.length, rest.clearance) <=
          prune_slack * distance;
      if (needless) break;
    }
    if (needless) {
      ++roadmap.stats.pruned;
    } else {
      roadmap.join(a, c);
    }
  }
}

template <class Keyed>
std::vector<std::uint32_t> in_key_order(std::span<const Keyed> items) {
  std::vector<std::uint32_t> order(items.size());
  std::iota(order.begin(), order.end(), 0);
  std::sort(order.begin(), order.end(),
            [&](std::uint32_t a, std::uint32_t b) { return items[a].key < items[b].key; });
  return order;
}

}  // namespace

void build_roadmap(Roadmap& roadmap, std::span<const Place> places) {
  for (const std::uint32_t i : in_key_order(places))
    roadmap.vertices[roadmap.add_authored(places[i], NodeKind::place)].serial = i;
  Sampler(roadmap).run();
  roadmap.index_nodes();
  connect_neighbours(roadmap);
  for (std::uint32_t room = 0; room < roadmap.space->rooms.all.size(); ++room)
    repair_rooms(roadmap, {&room, 1}, roadmap.barrier_set);
  repair(roadmap, roadmap.barrier_set);

  std::vector<bool> stray(roadmap.vertices.size());
  for (std::size_t node = 0; node < stray.size(); ++node) {
    stray[node] = !roadmap.nodes[node].authored() && roadmap.vertices[node].edges.empty();
    if (stray[node]) ++roadmap.stats.strays;
  }
  if (roadmap.stats.strays > 0) roadmap.erase(stray);
}

void add_barriers(Roadmap& roadmap, std::span<const Barrier> barriers) {
  if (barriers.empty()) return;
  std::map<std::string_view, const Barrier*> added;
  for (const Barrier& barrier : barriers) added[barrier.key] = &barrier;
  std::erase_if(roadmap.barriers, [&](const Barrier& old) { return added.contains(old.key); });
  const auto first = static_cast<std::uint32_t>(roadmap.barriers.size());
  for (const auto& [key, barrier] : added) roadmap.barriers.push_back(*barrier);
  roadmap.place_barriers();

  BarrierSet shut = roadmap.barrier_set.all(true);
  BarrierSet open = roadmap.barrier_set.all(false);
  for (std::uint32_t i = first; i < roadmap.barriers.size(); ++i) {
    const RoundedShape ball = roadmap.barrier_set[i].ball;
    for (const Vec3 point : skirt_of(ball, roadmap.options.margin)) {
      if (!roadmap.space->inside(point, roadmap.options.margin)) continue;
      const std::uint32_t node = roadmap.add_derived(point, NodeKind::skirt);
      roadmap.join_nearby(node, degree_cap, infinity);
    }
    // With it shut or open, and its neighbours shut or open.
    const std::vector<std::uint32_t> rooms = roadmap.space->rooms_at({ball.a, ball.radius});
    repair_rooms(roadmap, rooms, shut);
    shut.shut[i] = false;
    open.shut[i] = true;
    repair_rooms(roadmap, rooms, shut);
    repair_rooms(roadmap, rooms, open);
    shut.shut[i] = true;
    open.shut[i] = false;
  }
  repair(roadmap, shut);
}

std::uint32_t add_content(Roadmap& roadmap, Place content, NodeKind kind) {
  const std::uint32_t node = roadmap.add_authored(std::move(content), kind);
  if (!roadmap.vertices[node].fits) return node;
  const Vec3 at = roadmap.vertices[node].at;
  roadmap.join_nearby(node, roadmap.vertices.size(), span_in_steps * roadmap.options.step);
  const auto joined = [&](const BarrierSet& barrier_set) {
    const std::vector<std::uint32_t>& edges = roadmap.vertices[node].edges;
    return barrier_set.depth(at) > 0 ||
           std::any_of(edges.begin(), edges.end(), [&](std::uint32_t edge) {
             return !barrier_set.cut(at, roadmap.vertices[roadmap.edges[edge].other(node)].at);
           });
  };
  for (const BarrierSet& barrier_set :
       {roadmap.barrier_set.all(false), roadmap.barrier_set, roadmap.barrier_set.all(true)}) {
    if (!joined(barrier_set))
      repair_rooms(roadmap, roadmap.space->rooms_at({at, epsilon}), barrier_set);
    if (!joined(barrier_set)) repair(roadmap, barrier_set);
  }
  return node;
}

}  // namespace wend::volume
