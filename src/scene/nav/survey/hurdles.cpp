#include "scene/nav/survey/hurdles.hpp"

#include <map>
#include <set>

#include "geom/lines.hpp"
#include "geom/trig.hpp"
#include "scene/nav/jump_links.hpp"
#include "search/heap.hpp"

namespace wend::scene {
namespace {

/// Each is about a second's worth.
constexpr std::size_t most_squeeze_spots = 200'000;
constexpr std::size_t most_border_pairs = 20'000'000;
constexpr int most_measures = 4000;

/// Where the ground ends along a line, or a wall stands on it.
struct GroundEnd {
  Vec3 at;
  bool is_walled = false;
};

GroundEnd ground_end(const NavGraph& graph, Vec3 at, Vec2 heading, double limit) {
  const BodyMetrics& metrics = graph.setting.metrics;
  const Vec3 step = {0, metrics.step + metrics.skin, 0};
  if (const auto ground = graph.solids.cast(at + step, at - step * 2, false)) at = ground->at;
  GroundEnd end{at};
  double stride = metrics.radius / 2;
  for (double gone = 0; stride > metrics.radius / 256;) {
    const Vec3 next = end.at + raised(heading * stride, 0);
    const bool is_walled = graph.solids.cast(end.at + step, next + step, true).has_value();
    const auto ground =
        is_walled ? std::nullopt : graph.solids.cast(next + step, next - step, false);
    if (ground && ground->normal.y >= metrics.walkable_normal_y && gone + stride <= limit) {
      end.at = ground->at;
      gone += stride;
    } else {
      end.is_walled = is_walled;
      stride /= 2;
    }
  }
  return end;
}

/// How near the body is to passing: 1 or more if it does.
double ease_of(const BodyMetrics& metrics, const Hurdle& squeeze) {
  if (squeeze.kind == Hurdle::Kind::steep) return metrics.body.slope / squeeze.size;
  return squeeze.size / (squeeze.kind == Hurdle::Kind::low ? metrics.height : 2 * metrics.radius);
}

/// Dijkstra's algorithm over the navmesh's cells, out from the borders of the parts that it has
/// come to. A cell costs more the less of the real body fits there.
class SqueezeSearch {
 public:
  SqueezeSearch(const NavGraph& graph, const Parts& parts)
      : graph_(graph),
        navmesh_(graph.navmesh),
        parts_(parts),
        real_(graph.setting.metrics),
        thin_(Body{.radius = real_.radius / 4,
                   .height = std::min(real_.height, std::max(real_.height / 3, 1.5 * real_.step)),
                   .step = real_.step,
                   .slope = 80}),
        borders_(parts.next.size()),
        is_reached_(parts.next.size()),
        found_(parts.next.size()) {
    for (int z = 0; z < navmesh_.depth; ++z) {
      for (int x = 0; x < navmesh_.width; ++x) {
        for (const FloorCell& floor_cell : navmesh_.floor_cells_at(x, z)) {
          if (floor_cell.border && floor_cell.polygon != nowhere)
            borders_[parts.of[floor_cell.polygon]].push_back(navmesh_.middle(x, z, floor_cell));
        }
      }
    }
  }

  std::vector<std::optional<Hurdle>> from(std::uint32_t part) && {
    reach(part, {}, 0);
    while (!open_.empty() && spots_.size() < most_squeeze_spots) {
      const auto [cost, index] = search::pop(open_);
      const std::uint32_t polygon = navmesh_.polygon_at(spots_[index].feet, real_.step);
      if (polygon != nowhere && spots_[index].parent != nowhere) {
        if (!is_reached_[parts_.of[polygon]]) reach(parts_.of[polygon], tightest_to(index), cost);
        continue;
      }
      for (const Vec2 way : {Vec2{1, 0}, {-1, 0}, {0, 1}, {0, -1}}) step(index, cost, way);
    }
    return std::move(found_);
  }

 private:
  struct Spot {
    Vec3 feet;
    std::uint32_t parent = nowhere;
    /// The one whose border the path began at.
    std::uint32_t part = 0;
  };

  void reach(std::uint32_t first, const std::optional<Hurdle>& tightest, double cost) {
    for (std::vector open = {first}; !open.empty();) {
      const std::uint32_t part = open.back();
      open.pop_back();
      if (is_reached_[part]) continue;
      is_reached_[part] = true;
      found_[part] = tightest;
      open.insert(open.end(), parts_.next[part].begin(), parts_.next[part].end());
      for (const Vec3 middle : borders_[part]) {
        if (const auto stance = Character(graph_.solids, thin_).stand(middle, real_.step))
          add({stance->feet, nowhere, part}, cost);
      }
    }
  }

  void add(const Spot& spot, double cost) {
    search::push(open_, {cost, static_cast<std::uint32_t>(spots_.size())});
    spots_.push_back(spot);
  }

  [[nodiscard]] std::array<std::int64_t, 3> key_of(Vec3 feet) const {
    const Vec3 cell = (feet - navmesh_.origin) * 2 / real_.radius;
    return {std::llround(cell.x - 0.25), std::llround(cell.z - 0.25),
            std::llround(feet.y * 2 / real_.height)};
  }

  void step(std::uint32_t index, double cost, Vec2 way) {
    const Spot here = spots_[index];
    const Vec2 shift = way * (real_.radius / 2);
    const Vec3 aim = here.feet + raised(shift, 0);
    const std::uint32_t polygon = navmesh_.polygon_at(aim, real_.step);
    if ((polygon != nowhere && is_reached_[parts_.of[polygon]]) || seen_.contains(key_of(aim)))
      return;
    Stance stance{here.feet};
    double gap = 0;
    if (Character(graph_.solids, thin_).walk(stance, shift, 0, gap).refused || !stance.grounded ||
        !seen_.insert(key_of(stance.feet)).second)
      return;
    const std::optional<Clearance> touch =
        Character(graph_.solids, real_)
            .overlap(flat(stance.feet), {stance.feet.y + real_.step, stance.feet.y + real_.height});
    const double lack = touch ? 1 - std::max(touch->distance, 0.0) / real_.radius : 0;
    add({stance.feet, index, here.part}, cost + 1 + 100 * lack * lack);
  }

  [[nodiscard]] std::optional<Hurdle> tightest_to(std::uint32_t index) const {
    std::optional<Hurdle> tightest = found_[spots_[index].part];
    for (; index != nowhere; index = spots_[index].parent) {
      const std::optional<Hurdle> here = squeeze_at(graph_, spots_[index].feet);
      if (here && ease_of(real_, *here) < (tightest ? ease_of(real_, *tightest) + 1e-3 : 1))
        tightest = here;
    }
    return tightest;
  }

  const NavGraph& graph_;
  const NavMesh& navmesh_;
  const Parts& parts_;
  const BodyMetrics& real_;
  BodyMetrics thin_;
  /// By part.
  std::vector<std::vector<Vec3>> borders_;
  std::vector<bool> is_reached_;
  std::vector<std::optional<Hurdle>> found_;
  std::vector<Spot> spots_;
  std::set<std::array<std::int64_t, 3>> seen_;
  std::vector<std::pair<double, std::uint32_t>> open_;
};

/// Prim's algorithm over the parts, in which two are as far apart as their nearest borders.
class LeapSearch {
 public:
  LeapSearch(const NavGraph& graph, const Parts& parts)
      : graph_(graph),
        parts_(parts),
        borders_(parts.next.size()),
        is_reached_(parts.next.size()),
        found_(parts.next.size()) {
    for (const auto& [polygon, from, to] : graph.navmesh.borders(graph.standable))
      borders_[parts.of[polygon]].push_back({from, to});
    std::vector<bool> has_polygon(borders_.size());
    for (std::size_t part = 0; part < borders_.size(); ++part)
      has_polygon[part] = !borders_[part].empty();
    for (std::size_t node = graph.navmesh.polygons.size(); node < graph.nodes.size(); ++node) {
      if (graph.standable[node] && !has_polygon[parts.of[node]])
        borders_[parts.of[node]].push_back({graph.nodes[node], graph.nodes[node]});
    }
  }

  std::vector<std::optional<Hurdle>> from(std::uint32_t part) && {
    const BodyMetrics& metrics = graph_.setting.metrics;
    reach(part, {});
    for (int measures = 0; !open_.empty() && measures < most_measures;) {
      const Hop hop = hops_[search::pop(open_).second];
      if (is_reached_[hop.to]) continue;
      ++measures;
      const std::optional<Hurdle> hurdle = hurdle_between(graph_, hop.at, hop.lands);
      if (!hurdle) continue;
      const std::optional<Hurdle> before = found_[hop.from];
      const bool is_harder = !before || effort_of(metrics, *hurdle) > effort_of(metrics, *before);
      reach(hop.to, is_harder ? hurdle : before);
    }
    return std::move(found_);
  }

 private:
  using Edge = std::array<Vec3, 2>;

  struct Hop {
    std::uint32_t from = 0;
    std::uint32_t to = 0;
    Vec3 at;
    Vec3 lands;
  };

  void reach(std::uint32_t first, const std::optional<Hurdle>& hardest) {
    std::vector<std::uint32_t> fresh;
    for (std::vector open = {first}; !open.empty();) {
      const std::uint32_t part = open.back();
      open.pop_back();
      if (is_reached_[part]) continue;
      is_reached_[part] = true;
      found_[part] = hardest;
      fresh.push_back(part);
      open.insert(open.end(), parts_.next[part].begin(), parts_.next[part].end());
    }
    for (std::uint32_t to = 0; to < borders_.size(); ++to) {
      if (!is_reached_[to]) propose(fresh, to);
    }
  }

  /// The nearest pair may have a wall between them, so the next few are kept too.
  void propose(std::span<const std::uint32_t> sources, std::uint32_t to) {
    constexpr std::size_t most_kept = 6;
    std::vector<std::pair<double, Hop>> best;
    for (const Edge& far : borders_[to]) {
      std::pair nearest(infinity, Hop());
      for (const std::uint32_t from : sources) {
        pairs_ += borders_[from].size();
        if (pairs_ > most_border_pairs) break;
        for (const Edge& near : borders_[from]) {
          const Vec3 first = nearest_between(near[0], near[1], (far[0] + far[1]) / 2);
          const Vec3 lands = nearest_between(far[0], far[1], first);
          const Vec3 at = nearest_between(near[0], near[1], lands);
          const double effort = effort_of(graph_.setting.metrics, at, lands);
          if (effort < nearest.first) nearest = {effort, {from, to, at, lands}};
        }
      }
      if (nearest.first < infinity) best.push_back(nearest);
    }
    std::stable_sort(best.begin(), best.end(),
                     [](const auto& a, const auto& b) { return a.first < b.first; });
    for (const auto& [effort, hop] : std::span(best).first(std::min(best.size(), most_kept))) {
      search::push(open_, {effort, hops_.size()});
      hops_.push_back(hop);
    }
  }

  const NavGraph& graph_;
  const Parts& parts_;
  /// By part.
  std::vector<std::vector<Edge>> borders_;
  std::vector<bool> is_reached_;
  std::vector<std::optional<Hurdle>> found_;
  std::vector<Hop> hops_;
  std::vector<std::pair<double, std::size_t>> open_;
  std::size_t pairs_ = 0;
};

}  // namespace

std::optional<Hurdle> hurdle_between(const NavGraph& graph, Vec3 from, Vec3 to) {
  const BodyMetrics& metrics = graph.setting.metrics;
  const double distance = length(flat(to - from));
  const Vec2 heading = unit(flat(to - from));
  const GroundEnd near = ground_end(graph, from, heading, distance);
  const GroundEnd far = ground_end(graph, to, -heading, distance);
  Hurdle hurdle{Hurdle::Kind::gap, near.at, std::max(0.0, dot(flat(far.at - near.at), heading)),
                far.at.y - near.at.y};
  // Under an overhang the two ends have passed each other, and the way up is at the upper one.
  const Vec3 aside = raised(heading * (metrics.radius / 32), 0);
  const Vec3 first =
      (hurdle.across == 0 && hurdle.rise > 0 ? raised(flat(far.at), near.at.y) : near.at) - aside;
  const Vec3 last =
      (hurdle.across == 0 && hurdle.rise < 0 ? raised(flat(near.at), far.at.y) : far.at) + aside;
  const auto is_clear = [&](Vec3 a, Vec3 b) { return !graph.solids.cast(a, b, true); };
  const auto is_over = [&](double y) {
    return is_clear(raised(flat(first), y), raised(flat(last), y));
  };
  const double floor = std::max(near.at.y, far.at.y) + metrics.radius / 16;
  double top = floor;
  for (int i = 1; !is_over(top); ++i) {
    if (i > 16) return {};
    top = floor + i * metrics.height / 4;
  }
  for (double cut = metrics.height / 8; top > floor && cut > metrics.radius / 256; cut /= 2) {
    if (is_over(top - cut)) top -= cut;
  }
  const Vec3 step = {0, metrics.step, 0};
  if (!is_clear(first + step, raised(flat(first), top + metrics.height / 2)) ||
      !is_clear(last + step, raised(flat(last), top + metrics.height / 2)))
    return {};
  if (top > floor + metrics.step) {
    hurdle.kind = Hurdle::Kind::wall;
    hurdle.rise = top - near.at.y;
    if (near.is_walled) hurdle.across = 0;
  } else if (-hurdle.rise > metrics.body.drop) {
    hurdle.kind = Hurdle::Kind::fall;
  } else if (hurdle.across < 2 * metrics.radius && hurdle.rise > metrics.step) {
    hurdle.kind = Hurdle::Kind::ledge;
  } else if (hurdle.across < metrics.radius) {
    return {};
  }
  return hurdle;
}

std::optional<Hurdle> squeeze_at(const NavGraph& graph, Vec3 feet) {
  const BodyMetrics& metrics = graph.setting.metrics;
  const Vec3 step = {0, metrics.step, 0};
  if (const auto ground = graph.solids.cast(feet + step, feet - step * 2, false)) {
    feet = ground->at;
    int degrees = 0;
    while (degrees < 90 && unit_at_degrees(degrees + 0.5).x > ground->normal.y) ++degrees;
    if (ground->normal.y < metrics.walkable_normal_y)
      return Hurdle{.kind = Hurdle::Kind::steep, .at = feet, .size = 1.0 * std::max(degrees, 1)};
  }
  if (const auto ceiling = graph.solids.cast(feet + step, feet + Vec3{0, metrics.height, 0}, false))
    return Hurdle{.kind = Hurdle::Kind::low, .at = feet, .size = ceiling->at.y - feet.y};
  BodyMetrics wide = metrics;
  wide.radius *= 1.125;
  const auto room_at = [&](Vec2 at) {
    const Heights band = {feet.y + metrics.step + metrics.skin,
                          feet.y + metrics.height - metrics.skin};
    return Character(graph.solids, wide).overlap(at, band);
  };
  Vec2 at = flat(feet);
  std::optional<Clearance> room = room_at(at);
  if (!room || room->distance <= 0) return {};
  const Vec2 away = room->normal;
  for (double stride = metrics.radius / 4; stride > metrics.radius / 512;) {
    const std::optional<Clearance> next = room_at(at + away * stride);
    if (!next) return {};
    if (next->distance > room->distance + stride / 2) {
      at = at + away * stride;
      room = next;
    } else {
      stride /= 2;
    }
  }
  // In a corner the second wall is not across from the first.
  const std::optional<Clearance> other = room_at(at + away * (metrics.radius / 64));
  if (!other || dot(other->normal, away) > -0.8) return {};
  return Hurdle{.kind = Hurdle::Kind::narrow, .at = raised(at, feet.y), .size = 2 * room->distance};
}

std::vector<std::optional<Hurdle>> squeezes_from(const NavGraph& graph, const Parts& parts,
                                                 std::uint32_t from) {
  return SqueezeSearch(graph, parts).from(from);
}

std::vector<std::optional<Hurdle>> leaps_from(const NavGraph& graph, const Parts& parts,
                                              std::uint32_t from) {
  return LeapSearch(graph, parts).from(from);
}

double effort_of(const BodyMetrics& metrics, const Hurdle& hurdle) {
  return effort_of(metrics, Vec3{}, Vec3{hurdle.across, hurdle.rise, 0});
}

}  // namespace wend::scene
