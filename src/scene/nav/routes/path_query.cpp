#include "scene/nav/routes/path_query.hpp"

#include <utility>

namespace wend::scene {
namespace {

/// The point of a portal nearest to the straight way between two others.
Vec3 entry(const Link& link, Vec3 from, Vec3 goal) {
  const Vec2 along = flat(goal - from);
  const double left = cross(along, flat(link.left - from));
  const double right = cross(along, flat(link.right - from));
  // A portal that leads away from the goal is entered at its middle.
  const double share = left > right ? std::clamp(left / (left - right), 0.1, 0.9) : 0.5;
  return link.left + (link.right - link.left) * share;
}

}  // namespace

std::optional<PathEnd> PathQuery::end_at(Vec3 feet, bool arriving,
                                         FunctionRef<bool(std::uint32_t)> wanted) {
  graph_.approaches(feet, memory_.near);
  const auto passes = [&](Vec3 a, Vec3 b) {
    const ProbeResult result = arriving ? probe_.go(b, a) : probe_.go(a, b);
    return result.arrived && !result.trigger && !result.fell;
  };
  for (const Approach& approach : memory_.near) {
    if (!wanted(approach.node)) continue;
    const std::optional<Vec3> via = approach.distance > 0 && graph_.is_polygon(approach.node)
                                        ? probe_.settle(approach.via, probe_.slack())
                                        : approach.via;
    if (!via) continue;
    const std::uint32_t node = view_.part_at(approach.node, *via);
    // A piece is convex, and its middle is nowhere that the body has stood.
    if (node != nowhere && passes(feet, *via) &&
        (node != approach.node || passes(*via, graph_.nodes[node])))
      return PathEnd{node, feet, *via};
  }
  return {};
}

// A polygon is entered at a point that depends on the way in, and so does its estimate. Two ways to
// one node are therefore compared by length plus estimate, which is the cost that `BestFirst`
// holds.
bool PathQuery::search(const PathEnd& from, const PathEnd& to, LinkFilter allowed) {
  auto& search = memory_.search;
  memory_.links.clear();
  search.reset(view_.node_count());
  search.offer(from.node, from.node, 0, 0, {nullptr, 0, from.via});
  for (;;) {
    const std::optional<std::uint32_t> node = search.pop();
    if (!node) return false;
    if (*node == to.node) break;
    const RouteMemory::Arrival here = search.data(*node);
    const double cost = cost_in(*node);
    for (const Link& link : view_.links_from(*node)) {
      if (search.is_reached(link.to) &&
          (search.is_closed(link.to) || search.data(link.to).length <= here.length)) {
        continue;
      }
      // The way round an obstacle may lead through a pocket.
      if (view_.carving == nullptr && graph_.pockets.is_astray(*node, link.to, to.node)) continue;
      if (!allowed(link) || cost_in(link.to) == infinity) continue;
      Vec3 at = link.kind == LinkKind::portal ? entry(link, here.at, to.via) : link.via;
      double total = here.length + length(at - here.at) * cost;
      if (link.kind != LinkKind::portal && !view_.is_polygon(link.to)) {
        at = graph_.nodes[link.to];
        const bool warps = link.kind == LinkKind::sent || link.kind == LinkKind::authored;
        if (!warps) total += length(at - link.via);
        // A walk that is not much longer is better than a jump.
        if (link.kind == LinkKind::jump) total += graph_.setting.metrics.height;
      }
      const double left = length(to.via - at) * (link.to == to.node ? cost_in(link.to) : 1);
      search.offer(link.to, *node, total + left, 0, {&link, total, at});
    }
  }
  for (std::uint32_t node = to.node; node != from.node; node = search.parent(node))
    memory_.links.push_back(search.data(node).link);
  std::reverse(memory_.links.begin(), memory_.links.end());
  return true;
}

// The funnel of Lee and Preparata, Networks 1984, restarted at each turn.
void PathQuery::string_pull(const PathEnd& from, const PathEnd& to, bool to_rehearse) {
  RouteMemory& m = memory_;
  m.chain.clear();
  m.portals.clear();
  const auto pass = [&](Vec3 at, Vec3 left, Vec3 right, std::uint32_t node,
                        const Link* special = nullptr) {
    m.portals.push_back({left, right, static_cast<std::uint32_t>(m.chain.size()), special,
                         node != nowhere && view_.is_polygon(node) ? node : nowhere});
    if (to_rehearse) m.chain.push_back({at, special});
  };
  const auto visit = [&](std::uint32_t node, const Link* special = nullptr) {
    if (!view_.is_polygon(node)) {
      const Vec3& at = graph_.nodes[node];
      return pass(at, at, at, nowhere, special);
    }
    if (to_rehearse) m.chain.push_back({view_.position(node)});
  };
  pass(from.at, from.at, from.at, nowhere);
  pass(from.via, from.via, from.via, from.node);
  visit(from.node);
  for (const Link* link : m.links) {
    if (link->kind == LinkKind::portal) {
      pass(link->via, link->left, link->right, link->to);
    } else {
      pass(link->via, link->via, link->via, nowhere);
    }
    visit(link->to, link->is_special() ? link : nullptr);
  }
  pass(to.via, to.via, to.via, to.node);
  pass(to.at, to.at, to.at, nowhere);

  m.turns.assign(1, m.portals[0]);
  std::size_t left = 0;
  std::size_t right = 0;
  const auto turn = [&](std::size_t portal, Vec3 at) {
    m.turns.push_back(
        {at, at, m.portals[portal].place, m.portals[portal].special, m.portals[portal].polygon});
    return left = right = portal;
  };
  for (std::size_t i = 1, apex = 0; i < m.portals.size(); ++i) {
    const RouteMemory::Portal& portal = m.portals[i];
    const Vec2 origin = flat(m.turns.back().left);
    const Vec2 to_left = left == apex ? Vec2{} : flat(m.portals[left].left) - origin;
    const Vec2 to_right = right == apex ? Vec2{} : flat(m.portals[right].right) - origin;
    if (cross(to_left, flat(portal.right) - origin) > 0) {
      i = apex = turn(left, m.portals[left].left);
    } else if (cross(to_right, flat(portal.left) - origin) < 0) {
      i = apex = turn(right, m.portals[right].right);
    } else if (portal.left == portal.right) {
      apex = turn(i, portal.left);
    } else {
      if (cross(to_right, flat(portal.right) - origin) >= 0) right = i;
      if (cross(to_left, flat(portal.left) - origin) <= 0) left = i;
    }
  }
}

bool PathQuery::is_clear(std::uint32_t first, Vec3 from, std::uint32_t last, Vec3 to,
                         LinkFilter allowed) const {
  const Vec2 along = flat(to - from);
  std::uint32_t before = nowhere;
  for (std::size_t hops = 0; hops < view_.node_count() && cost_in(first) == 1; ++hops) {
    if (first == last) return true;
    const Link* exit = nullptr;
    for (const Link& link : view_.links_from(first)) {
      if (link.kind != LinkKind::portal) continue;
      if (link.left == to || link.right == to) return true;
      if (link.to != before && cross(along, flat(link.left - from)) >= 0 &&
          cross(along, flat(link.right - from)) <= 0 &&
          cross(flat(link.right - link.left), flat(to - link.left)) > 0)
        exit = &link;
    }
    if (exit == nullptr || !allowed(*exit)) return false;
    before = std::exchange(first, exit->to);
  }
  return false;
}

void PathQuery::cut_corners(LinkFilter allowed) {
  std::vector<RouteMemory::Portal>& turns = memory_.turns;
  std::size_t kept = 0;
  for (std::size_t i = 1; i < turns.size(); ++i) {
    const RouteMemory::Portal& before = turns[kept];
    const bool is_needless =
        i + 1 < turns.size() && before.polygon != nowhere && turns[i + 1].polygon != nowhere &&
        is_clear(before.polygon, before.left, turns[i + 1].polygon, turns[i + 1].left, allowed);
    if (!is_needless) turns[++kept] = turns[i];
  }
  turns.resize(kept + 1);
}

bool PathQuery::walk_turns() {
  RouteMemory& m = memory_;
  const auto attempt = [&](Vec3 to, bool exact, bool careful) {
    const Vec3 from = m.segments.back().to;
    const ProbeResult result = exact ? probe_.go(from, to) : probe_.go_near(from, to);
    if (!result.arrived || result.trigger || (careful && !result.steady)) return false;
    if (result.end != from) m.segments.push_back({exact ? to : result.end});
    return true;
  };
  std::uint32_t place = 0;
  for (const RouteMemory::Portal& turn : std::span(m.turns).subspan(1)) {
    const Segment& known = m.chain[turn.place];
    if (known.special != nullptr) {
      m.segments.push_back(known);
    } else if (!attempt(turn.left, turn.left == known.to, turn.place > place + 1)) {
      while (place < turn.place) {
        std::uint32_t next = std::min(place + 6, turn.place);
        while (next > place && !attempt(m.chain[next].to, true, next > place + 1)) --next;
        // The portal beside the last turn is a step back, but a sure one.
        if (next == place) {
          if (m.segments.back().to == m.chain[place].to || !attempt(m.chain[place].to, true, false))
            return false;
          m.segments.back().to = m.chain[place].to;
        }
        place = next;
      }
    }
    place = turn.place;
  }
  return true;
}

void PathQuery::rehearse(bool taut) {
  RouteMemory& m = memory_;
  m.segments.assign(1, m.chain.front());
  if (taut && walk_turns()) return;
  m.segments.resize(1);
  for (const Segment& segment : m.chain) {
    if (segment.to != m.segments.back().to) m.segments.push_back(segment);
  }
}

void PathQuery::straighten_flights() {
  std::vector<Segment>& all = memory_.segments;
  std::size_t kept = 0;
  for (std::size_t i = 1; i < all.size(); ++i) {
    if (i + 1 < all.size() && graph_.setting.floats(all[i].to)) {
      const ProbeResult result = probe_.go(all[kept].to, all[i + 1].to);
      if (all[i].special == nullptr && all[i + 1].special == nullptr && result.arrived &&
          result.plain && !result.trigger) {
        continue;
      }
    }
    all[++kept] = all[i];
  }
  all.resize(kept + 1);
}

}  // namespace wend::scene
