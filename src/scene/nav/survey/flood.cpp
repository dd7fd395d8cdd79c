#include "scene/nav/survey/flood.hpp"

#include <map>
#include <unordered_set>

#include "scene/nav/jump_links.hpp"
#include "search/heap.hpp"

namespace wend::scene {

ConservativeFlood::ConservativeFlood(NavGraph& graph, const JumpLimits& jump)
    : graph_(graph),
      field_(graph.still, graph.setting, graph.navmesh, jump.height > 0),
      components_(graph.components()) {
  seed();
  spread();
  const std::vector<std::uint32_t> examined = drain();
  if (jump.height > 0 && !graph.start_nodes.empty()) find_jumps(*this, jump, examined);
  for (auto& [crossing, all] : jumps_) {
    std::stable_sort(all.begin(), all.end(), [](const CandidateJump& a, const CandidateJump& b) {
      return a.effort < b.effort;
    });
    const CandidateJump& best = all.front();
    graph_.jumps.push_back({best.from, best.to, position(supported_before(best.near)),
                            position(supported_before(best.far)), best.doors});
  }
}

std::vector<std::uint32_t> ConservativeFlood::drain() {
  std::vector<std::uint32_t> examined;
  while (!settled_.empty() || !landings_.empty()) {
    std::map<std::uint32_t, std::vector<Slide>> by_component;
    for (const std::uint32_t span : std::exchange(settled_, {})) {
      examine(span);
      examined.push_back(span);
      const Span& here = field_[span];
      by_component[component_of(here.owner)].push_back(
          {span, span, here.range.high, here.cost, false, here.doors});
    }
    for (const auto& [component, starts] : by_component) slide(starts);
    for (const Slide& landing : std::exchange(landings_, {})) {
      if (field_[landing.span].owner == nowhere) add_landing_node(landing);
      land(landing, landing.span);
    }
  }
  return examined;
}

void ConservativeFlood::add_landing_node(const Slide& landing) {
  const Span& span = field_[landing.span];
  const std::uint32_t source = field_[landing.source].owner;
  const auto [best, feet] =
      span.doors.empty() && !landing.jumped
          ? std::pair(landing.span,
                      graph_.probe().settle(field_.position(span), graph_.setting.metrics.step))
          : roomiest_of_region(landing.span);
  auto owner = static_cast<std::uint32_t>(graph_.nodes.size());
  // Ornate walls have hundreds of such spots. Counting them as one can only rule out less.
  if (!feet && !landing.jumped) {
    const bool needs_more = !field_[landing.source].doors.includes(landing.doors);
    owner = graph_.standable[source] || needs_more
                ? unstandable_nodes_.try_emplace({component_of(source), landing.doors}, owner)
                      .first->second
                : source;
  }
  if (owner == graph_.nodes.size()) {
    graph_.nodes.push_back(feet.value_or(position(best)));
    graph_.standable.push_back(feet.has_value());
  }
  give_owner(best, owner);
  give_owner(landing.span, owner);
}

void ConservativeFlood::give_owner(std::uint32_t span, std::uint32_t node) {
  if (field_[span].owner != nowhere) return;
  field_[span].owner = node;
  field_[span].cost = 0;
  offer(span);
  spread();
}

DoorSet ConservativeFlood::doors_across(const Span& span, Heights heights) {
  DoorSet doors;
  if (graph_.setting.locks.empty() || heights.empty()) return doors;
  layers_.clear();
  field_.add_layers(span.x, span.z, heights, layers_);
  for (const Heightfield::Layer& layer : layers_) doors.add(layer.doors);
  return doors;
}

std::uint32_t ConservativeFlood::component_of(std::uint32_t node) const {
  return node < components_.of.size() ? components_.of[node] : node;
}

template <class Visit>
void ConservativeFlood::each_within(const Bounds& box, Visit&& visit) {
  const auto [left, top] = field_.cell_of(box.low);
  const auto [right, bottom] = field_.cell_of(box.high);
  for (std::int32_t z = top; z <= bottom && !field_.spent(); ++z) {
    for (std::int32_t x = left; x <= right && !field_.spent(); ++x) {
      const Heightfield::Run run = field_.at(x, z);
      for (std::uint32_t span = run.begin; span < run.end; ++span) visit(span);
    }
  }
}

template <class Visit>
void ConservativeFlood::each_beside(std::uint32_t span, Visit&& visit) {
  const Span& here = field_[span];
  for (const auto& [dx, dz] : {std::pair(1, 0), {-1, 0}, {0, 1}, {0, -1}}) {
    const Heightfield::Run run = field_.at(here.x + dx, here.z + dz);
    for (std::uint32_t next = run.begin; next < run.end; ++next) visit(next);
  }
}

std::pair<std::uint32_t, std::optional<Vec3>> ConservativeFlood::roomiest_of_region(
    std::uint32_t first) {
  std::vector<std::uint32_t> region = {first};
  std::unordered_set<std::uint32_t> seen = {first};
  Vec3 middle;
  for (std::size_t i = 0; i < region.size(); ++i) {
    const Span& here = field_[region[i]];
    middle = middle + field_.position(here);
    each_beside(region[i], [&](std::uint32_t next) {
      const Span& there = field_[next];
      if (!there.steep && there.owner == nowhere && there.doors == here.doors &&
          there.range.meets(here.range) && seen.insert(next).second) {
        region.push_back(next);
      }
    });
  }
  middle = middle / static_cast<double>(region.size());
  const auto rank = [&](std::uint32_t span) {
    return std::tuple(field_[span].area_cost, length(position(span) - middle), span);
  };
  std::sort(region.begin(), region.end(),
            [&](std::uint32_t a, std::uint32_t b) { return rank(a) < rank(b); });
  std::uint32_t best = region[0];
  std::optional<Vec3> feet;
  for (std::size_t i = 0; i < std::min<std::size_t>(region.size(), 64) && !feet; ++i) {
    feet = graph_.probe().settle(position(region[i]), graph_.setting.metrics.step);
    if (feet) best = region[i];
  }
  return {best, feet};
}

void ConservativeFlood::add_region_node(std::uint32_t first) {
  const auto [best, feet] = roomiest_of_region(first);
  const auto node = static_cast<std::uint32_t>(graph_.nodes.size());
  graph_.nodes.push_back(feet.value_or(position(best)));
  graph_.standable.push_back(feet.has_value());
  give_owner(best, node);
  give_owner(first, node);
}

void ConservativeFlood::offer(std::uint32_t span) {
  const Span& which = field_[span];
  if (which.owner != nowhere && !which.examined) search::push(queue_, {which.cost, span});
}

// Within a polygon the ground is Recast's, so the flood begins at the polygons' borders and
// wherever else something may carry the body off.
void ConservativeFlood::seed() {
  const NavMesh& navmesh = graph_.navmesh;
  const auto offer_all = [&](const Bounds& box) {
    each_within(box, [&](std::uint32_t span) { offer(span); });
  };
  const double half = (navmesh.cell - field_.side()) / 2;
  for (int z = 0; z < navmesh.depth; ++z) {
    for (int x = 0; x < navmesh.width; ++x) {
      for (const FloorCell& floor_cell : navmesh.floor_cells_at(x, z)) {
        if (!floor_cell.border || floor_cell.polygon == nowhere) continue;
        const Vec3 middle = navmesh.middle(x, z, floor_cell);
        each_within(Bounds{middle, middle}.grown(half), [&](std::uint32_t span) {
          if (field_[span].owner == floor_cell.polygon) offer(span);
        });
      }
    }
  }
  for (const Bounds& box : field_.moving_supports()) offer_all(box);
  for (const Lock& lock : graph_.setting.locks.all()) offer_all(lock.approach);
  std::vector<Bounds> reaches;
  const BodyMetrics& metrics = graph_.setting.metrics;
  for (const Target& target : graph_.targets) {
    const Vec3 reach = cube(target.reach) + Vec3{metrics.radius, metrics.height, metrics.radius};
    offer_all(reaches.emplace_back(Bounds{target.extent.low - reach, target.extent.high + reach}));
  }
  targets_ = BoxTree(reaches);
  const Bounds all = graph_.solids.bounds();
  for (std::size_t i = 0; i < graph_.setting.triggers.size(); ++i) {
    const Bounds& box = graph_.setting.triggers[i];
    if (graph_.setting.send_backs[i].times != 0)
      offer_all({all.clamp(box.low), all.clamp(box.high)});
  }
  for (auto node = static_cast<std::uint32_t>(navmesh.polygons.size()); node < graph_.nodes.size();
       ++node) {
    const std::uint32_t span = span_at(graph_.nodes[node]);
    if (span == nowhere || !field_[span].doors.empty()) continue;
    if (Span& own = field_[span]; own.owner == nowhere) {
      own.owner = node;
      own.cost = 0;
    } else if (component_of(own.owner) != component_of(node)) {
      graph_.doubts.push_back({node, own.owner, graph_.nodes[node]});
      graph_.doubts.push_back({own.owner, node, graph_.nodes[node]});
    }
    offer(span);
  }
}

void ConservativeFlood::spread() {
  while (!queue_.empty()) {
    const std::uint32_t span = search::pop(queue_).second;
    Span& here = field_[span];
    if (std::exchange(here.examined, true)) continue;
    settled_.push_back(span);
    each_beside(span, [&](std::uint32_t next) {
      Span& there = field_[next];
      if (there.steep || there.examined || !there.range.meets(here.range)) return;
      if (there.doors != here.doors) return;
      // A step near the limit may be just over it.
      const double rise = std::min(std::abs(there.y - here.y) / graph_.setting.metrics.step, 2.0);
      const float cost =
          here.cost + there.area_cost + static_cast<float>(100 * rise * rise * rise * rise);
      if (cost < there.cost) {
        there.owner = here.owner;
        there.parent = span;
        there.cost = cost;
        offer(next);
      } else if (there.cost == 0 && here.cost > 0) {
        offer(next);
      }
    });
  }
}

void ConservativeFlood::examine(std::uint32_t span) {
  const Span& here = field_[span];
  each_beside(span, [&](std::uint32_t next) {
    const Span& there = field_[next];
    if (there.steep || !there.range.meets(here.range)) return;
    if (there.owner == nowhere && there.doors != here.doors) add_region_node(next);
    if (there.owner == nowhere || component_of(there.owner) == component_of(here.owner)) return;
    const float cost = here.cost + there.cost;
    const DoorSet doors = here.doors.with(there.doors);
    candidates_.push_back({here.owner, there.owner, cost, span, next, nowhere, doors});
    if (!there.examined)
      candidates_.push_back({there.owner, here.owner, cost, next, span, nowhere, doors});
  });
  const Slide from{span, span, here.range.high, here.cost, false, here.doors};
  fall(from, here.range, 0);
  touch_targets(from);
  touch_triggers(from);
}

void ConservativeFlood::land(const Slide& from, std::uint32_t span) {
  const std::uint32_t owner = field_[from.source].owner;
  const DoorSet doors = from.doors.with(field_[span].doors);
  if (field_[span].owner == nowhere) {
    landings_.push_back({span, from.source, from.cap, from.cost, from.jumped, doors});
    return;
  }
  const std::uint32_t other = field_[span].owner;
  if (component_of(other) == component_of(owner)) return;
  if (!from.jumped) {
    // Doors part the ground into many components, and one slide may come to each many times.
    if (!doors.empty() && !fallen_.emplace(from.source, component_of(other), doors).second) return;
    candidates_.push_back({owner, other, from.cost, from.source, nowhere, span, doors});
  } else {
    note_jump({owner, other, from.source, span, 0, doors});
  }
}

void ConservativeFlood::note_jump(CandidateJump jump) {
  constexpr std::size_t most_kept = 6;
  const BodyMetrics& metrics = graph_.setting.metrics;
  const Vec3 lands = position(jump.far);
  jump.effort = effort_of(metrics, position(jump.near), lands);
  std::vector<CandidateJump>& kept =
      jumps_[{component_of(jump.from), component_of(jump.to), jump.doors}];
  const auto is_easier = [&](const CandidateJump& other) { return other.effort <= jump.effort; };
  if (kept.size() == most_kept && std::all_of(kept.begin(), kept.end(), is_easier)) return;
  auto rival = std::find_if(kept.begin(), kept.end(), [&](const CandidateJump& other) {
    const Vec3 apart = position(other.far) - lands;
    return dot(apart, apart) < 16 * metrics.radius * metrics.radius;
  });
  if (rival == kept.end() && kept.size() < most_kept) return kept.push_back(jump);
  if (rival == kept.end()) {
    rival = std::max_element(kept.begin(), kept.end(),
                             [](const auto& a, const auto& b) { return a.effort < b.effort; });
  }
  if (jump.effort < rival->effort) *rival = jump;
}

std::uint32_t ConservativeFlood::supported_before(std::uint32_t span) const {
  while (!field_[span].supported && field_[span].parent != nowhere) span = field_[span].parent;
  return span;
}

void ConservativeFlood::fall(const Slide& from, Heights heights, double climb) {
  const Span& here = field_[from.span];
  const Heightfield::Run run = field_.at(here.x, here.z);
  for (std::uint32_t span = run.end; span-- > run.begin;) {
    const Span& below = field_[span];
    if (span == from.span || below.steep || below.free_range.low != here.free_range.low ||
        below.range.low > heights.high + climb) {
      continue;
    }
    if (!below.soft && heights.low - below.range.high > graph_.setting.metrics.body.drop) continue;
    Slide fallen = from;
    fallen.doors.add(doors_across(here, {below.range.high, heights.low}));
    land(fallen, span);
    // Ground that needs a door may not be there to end the fall.
    if (below.doors.empty()) return;
  }
}

void ConservativeFlood::touch_triggers(const Slide& from) {
  const Span& here = field_[from.span];
  const Bounds room = field_.room(here, {here.free_range.low, from.cap}).grown(field_.side() / 2);
  for (std::size_t i = 0; i < graph_.respawn_nodes.size(); ++i) {
    const Bounds& trigger = graph_.setting.triggers[i];
    if (!trigger.meets(room)) continue;
    const DoorSet doors =
        from.doors.with(doors_across(here, {trigger.high.y + field_.side() / 2, from.cap}));
    const std::uint32_t owner = field_[from.source].owner;
    if (from.jumped) {
      note_jump({owner, graph_.respawn_nodes[i], from.source, from.source, 0, doors});
    } else {
      candidates_.push_back(
          {owner, graph_.respawn_nodes[i], from.cost, from.source, nowhere, nowhere, doors});
    }
  }
}

// Slides that have passed different doors are flooded apart, so that none hides one that needs
// fewer.
void ConservativeFlood::slide(std::span<const Slide> starts) {
  std::map<DoorSet, std::vector<Slide>> put_off;
  if (graph_.setting.locks.empty()) return slide(starts, put_off);
  for (const Slide& start : starts) put_off[start.doors].push_back(start);
  while (!put_off.empty()) slide(put_off.extract(put_off.begin()).mapped(), put_off);
}

// On steep ground a body keeps at best the height that it came with.
void ConservativeFlood::slide(std::span<const Slide> starts,
                              std::map<DoorSet, std::vector<Slide>>& put_off) {
  const std::uint32_t stamp = starts.front().doors.empty()
                                  ? component_of(field_[starts.front().source].owner)
                                  : --last_stamp_;
  const double step = graph_.setting.metrics.step;
  std::vector<Slide> queue;
  std::map<std::pair<std::uint32_t, DoorSet>, double> entered;
  const auto enter = [&](const Slide& from, std::uint32_t span) {
    const Span& there = field_[span];
    const double cap = std::min(from.cap, there.range.high);
    if (!there.steep || there.range.low > cap || (there.slide == stamp && there.y >= cap)) return;
    // What a body may do on a door that opens is covered by the spans on its slide.
    if (there.face_of != DoorSet::none && from.doors.has(there.face_of)) return;
    Slide next = {span, from.source, cap, from.cost + 1, from.jumped, from.doors.with(there.doors)};
    const Span& here = field_[from.span];
    if (here.x == there.x && here.z == there.z) next.doors.add(doors_across(here, {cap, from.cap}));
    if (next.doors == from.doors) return search::push(queue, next);
    double& highest = entered.try_emplace({span, next.doors}, -infinity).first->second;
    if (cap > highest) put_off[next.doors].push_back(next);
    highest = std::max(highest, cap);
  };
  const auto sink = [&](const Slide& from) {
    const Span& here = field_[from.span];
    const Heightfield::Run run = field_.at(here.x, here.z);
    for (std::uint32_t span = run.begin; span < run.end; ++span) {
      if (field_[span].free_range.low == here.free_range.low) enter(from, span);
    }
  };
  for (const Slide& start : starts) sink(start);
  while (!queue.empty()) {
    const Slide from = search::pop(queue);
    Span& here = field_[from.span];
    if (std::exchange(here.slide, stamp) == stamp && here.y >= from.cap) continue;
    here.y = from.cap;
    const Heights heights = {here.range.low, from.cap};
    touch_targets(from);
    sink(from);
    fall(from, heights, step);
    touch_triggers(from);
    each_beside(from.span, [&](std::uint32_t next) {
      const Span& there = field_[next];
      if (there.steep && there.range.meets(heights)) enter(from, next);
      if (!there.steep && there.free_range.meets(heights) &&
          there.range.meets({heights.low, heights.high + step})) {
        land(from, next);
      }
    });
  }
}

std::uint32_t ConservativeFlood::span_at(Vec3 feet) {
  std::uint32_t found = nowhere;
  const double slack = graph_.setting.metrics.radius / 64;
  each_within({feet, feet}, [&](std::uint32_t span) {
    const Span& here = field_[span];
    if (here.steep || !here.range.meets({feet.y - slack, feet.y + slack})) return;
    if (found == nowhere || field_[found].doors.includes(here.doors)) found = span;
  });
  return found;
}

std::vector<std::uint32_t> ConservativeFlood::path_to(std::uint32_t span) const {
  std::vector<std::uint32_t> spans;
  for (; span != nowhere; span = field_[span].parent) spans.push_back(span);
  std::reverse(spans.begin(), spans.end());
  return spans;
}

void ConservativeFlood::touch_targets(const Slide& from) {
  // One may be touched in falling past it, too.
  const Span& here = field_[from.span];
  const Heights heights = {here.free_range.low, from.cap};
  if (graph_.setting.locks.empty())
    return touch_targets(field_.room(here, heights), from.source, from.jumped, {}, {});
  layers_.clear();
  field_.add_layers(here.x, here.z, heights, layers_);
  DoorSet doors = from.doors;
  for (auto layer = layers_.rbegin(); layer != layers_.rend(); ++layer) {
    doors.add(layer->doors);
    touch_targets(field_.room(here, layer->heights), from.source, from.jumped, doors,
                  here.doors.with(layer->doors));
  }
}

void ConservativeFlood::touch_targets(const Bounds& room, std::uint32_t source, bool jumped,
                                      DoorSet doors, DoorSet inside) {
  const std::uint32_t owner = field_[source].owner;
  const BodyMetrics& metrics = graph_.setting.metrics;
  const auto touch = [&](std::uint32_t i) {
    Target& target = graph_.targets[i];
    const auto is_known = [&](DoorSet needed) {
      return std::any_of(target.maybe.begin(), target.maybe.end(), [&](const Touch& known) {
        return known.node == owner && needed.includes(known.doors) && known.inside.includes(inside);
      });
    };
    if (is_known(doors) || !target.may_be_touched(metrics, room)) return;
    // No touch is made from lower than this, and the room may have no bottom.
    Bounds from = room;
    from.low.y = std::clamp(target.extent.low.y - metrics.height - target.reach, room.low.y,
                            std::max(room.low.y, room.high.y));
    const DoorSet needed = doors.with(graph_.setting.locks.between(from, target.extent));
    if (!is_known(needed))
      target.maybe.push_back(
          {owner, obstacle_on(source), jumped, needed, inside, position(source)});
  };
  targets_.each([&](const Bounds& box) { return box.meets(room); }, touch);
}

std::uint32_t ConservativeFlood::obstacle_on(std::uint32_t span) {
  if (graph_.setting.obstacles.empty()) return nowhere;
  std::vector<std::uint32_t> fresh;
  for (; span != nowhere && !obstacles_.contains(span); span = field_[span].parent)
    fresh.push_back(span);
  std::uint32_t found = span == nowhere ? nowhere : obstacles_[span];
  for (; !fresh.empty(); fresh.pop_back()) {
    const Span& here = field_[fresh.back()];
    if (found == nowhere)
      found = graph_.setting.obstacle_at(flat(field_.position(here)), here.range).value_or(found);
    obstacles_[fresh.back()] = found;
  }
  return found;
}

std::uint32_t ConservativeFlood::obstacle_on(const CandidateLink& candidate) {
  for (const std::uint32_t span : {candidate.near, candidate.far, candidate.landing}) {
    if (const std::uint32_t found = obstacle_on(span); found != nowhere) return found;
  }
  // It may also lie in the way of a fall, or be all that a span rests on.
  const Span& near = field_[candidate.near];
  Heights heights = near.range;
  if (candidate.landing != nowhere) heights.take(field_[candidate.landing].range.low);
  return graph_.setting.obstacle_at(flat(position(candidate.near)), heights, field_.side())
      .value_or(nowhere);
}

}  // namespace wend::scene
