#include "rules/scene/path_query.hpp"

#include "rules/scene/waypoints.hpp"

namespace wend::scene {

WayPlanner::WayPlanner(const LevelData& data, const Stage& stage)
    : data_(data),
      graph_(*data.graph),
      stage_(stage),
      spent_(spent_in(graph_, stage)),
      probe_(graph_.probe(spent_)),
      query_({graph_}, probe_, memory_) {
  if (graph_.setting.locks.empty()) return;
  barred_.assign(graph_.setting.doors.size(), 1);
  for (const std::uint16_t door : graph_.setting.locks.entered_by(stage.stance()))
    barred_[door] = 0;
  probe_.bar(barred_);
}

std::optional<WayPlanner::Departure> WayPlanner::departure(NodeId node) {
  const auto wanted = [&](std::uint32_t nav_node) {
    return !node || data_.web_node_of[nav_node] == node.index();
  };
  const Stance& stance = stage_.stance();
  if (!stance.grounded) return {};
  for (const EntityId id : data_.starts) {
    const std::uint32_t start = graph_.start_nodes[data_.entities[id].index];
    if (stance.feet == graph_.nodes[start] && wanted(start))
      return Departure{{start, stance.feet, stance.feet}};
  }
  if (const std::optional<PathEnd> end = query_.end_at(stance.feet, false, wanted))
    return Departure{*end};
  // Links end at a node's own point, which may be far from any floor cell of a thin polygon.
  for (std::uint32_t own = 0; node && own < graph_.nodes.size(); ++own) {
    const Vec3 at = graph_.nodes[own];
    if (!wanted(own) || length(at - stance.feet) > graph_.setting.metrics.radius / 2) continue;
    const ProbeResult result = probe_.go(stance.feet, at);
    if (result.arrived && !result.trigger) return Departure{{own, stance.feet, at}};
  }
  // A body that has strayed into the path of a moving box may leave it.
  MoveProbe unguarded(graph_.setting, graph_.solids, nullptr, spent_);
  unguarded.bar(barred_);
  if (const auto end = PathQuery({graph_}, unguarded, memory_).end_at(stance.feet, false, wanted))
    return Departure{*end};

  for (const Link& link : graph_.links) {
    if (link.kind == LinkKind::ride &&
        stance.on == graph_.setting.box_of_elevator(link.mechanism / 2) && wanted(link.to))
      return Departure{{link.to, graph_.nodes[link.to], graph_.nodes[link.to]}, &link};
  }
  return {};
}

Way WayPlanner::find(const Errand& errand) {
  const Step step = errand.steps.empty() ? Step{} : errand.steps[0];
  const LegMoves* moves = step.leg ? &data_.leg_moves[step.leg.index()] : nullptr;
  // What is to be used or touched, if the step is no move from node to node.
  EntityId object;
  if (moves != nullptr) {
    object = moves->used;
  } else if (step.action) {
    object = entity_id(data_.web[step.action].thing);
  } else if (errand.place != nullptr) {
    object = entity_id(errand.place->thing);
  }
  std::uint32_t goal = nowhere;
  const Link* link = nullptr;
  if (moves != nullptr && !moves->links.empty()) {
    link = nearest(moves->links, errand.bans);
    goal = link->from;
  } else if (object) {
    goal = graph_.targets[data_.entities[object].index].node;
  }
  if (goal == nowhere) return {.failure = "the body has never made that move"};
  const std::optional<Departure> from = departure(NodeId(data_.web_node_of[goal]));
  if (!from) return {.failure = "the body is on no ground that leads there"};

  PathEnd to{goal, graph_.nodes[goal], graph_.nodes[goal]};
  const auto allowed = [&](const Link& next) {
    return next.is_free() && data_.web_node_of[next.to] == data_.web_node_of[goal] &&
           !is_banned(next, errand.bans);
  };
  if (!query_.search(from->end, to, allowed)) return {.failure = "every way there is banned"};
  if (link != nullptr) {
    for (const std::uint16_t door : link->doors) barred_[door] = 0;
  }
  const bool is_used = link == nullptr || link->kind == LinkKind::authored;
  if (!is_used && !moves->sent) {
    memory_.links.push_back(link);
    to = {link->to, graph_.nodes[link->to], graph_.nodes[link->to]};
  }
  query_.string_pull(from->end, to);
  // After a refusal, keep to the points between which the body is known to get.
  query_.rehearse(errand.bans.empty());

  Waypoints points(graph_, probe_, stage_.stance().feet);
  if (from->aboard != nullptr) points.alight(*from->aboard);
  for (const Segment& segment : memory_.segments) {
    if (segment.special != nullptr) {
      points.take(*segment.special);
    } else {
      points.go(segment.to);
    }
  }
  if (link != nullptr && moves->sent) {
    points.go(link->via);
    points.charge(link->kind == LinkKind::sent ? link->left : graph_.nodes[link->to]);
  }
  const bool presses_use = !errand.steps.empty() || errand.place->kind != PlaceKind::item;
  const Target* target = link == nullptr ? &graph_.targets[data_.entities[object].index] : nullptr;
  const bool leaps = target != nullptr && target->leap;
  if (leaps) points.jump(*target->leap, target, presses_use ? thing_id(object) : ThingId());
  Way way{std::move(points).finish(), {}, errand.steps.empty() ? 0U : 1U, errand.steps.empty()};
  if (is_used && !leaps) {
    way.points.back().within =
        std::min(way.points.back().within, graph_.setting.metrics.radius / 16);
    way.points.back().use = presses_use;
    way.points.back().with = thing_id(object);
  }
  return way;
}

std::vector<char> WayPlanner::spent_in(const NavGraph& graph, const Stage& stage) {
  std::vector<char> spent;
  for (const SendBack& send_back : graph.setting.send_backs) {
    const bool tired = send_back.times != 0 && stage.times_sent(spent.size()) == send_back.times;
    spent.push_back(tired ? 1 : 0);
  }
  return spent;
}

bool WayPlanner::is_banned(const Link& link, std::span<const Vec3> bans) const {
  return std::any_of(bans.begin(), bans.end(), [&](Vec3 ban) {
    return length(link.via - ban) <= graph_.setting.metrics.radius;
  });
}

const Link* WayPlanner::nearest(std::span<const Link* const> links,
                                std::span<const Vec3> bans) const {
  const auto rank = [&](const Link* link) {
    return std::pair(is_banned(*link, bans), length(link->via - stage_.stance().feet));
  };
  return *std::min_element(links.begin(), links.end(),
                           [&](const Link* a, const Link* b) { return rank(a) < rank(b); });
}

}  // namespace wend::scene
