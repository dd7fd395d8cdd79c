#include "scene/nav/jump_links.hpp"

#include <map>

#include "geom/lines.hpp"
#include <wend/search/best_first.hpp>

namespace wend::scene {
namespace {

/// From one component to another, before the rest is left to the survey.
constexpr int most_failed_jumps = 6;

/// Until a jump comes down to `rise` above where it began. Negative if it never gets so high.
double flight_seconds(const Body& body, double rise) {
  const double speed = takeoff_speed(body);
  const double square = speed * speed - 2 * body.gravity * (rise - body.radius / 8);
  return square < 0 ? -1 : (speed + std::sqrt(square)) / body.gravity;
}

/// Where the body last stands, but for a frame, if it walks from `base` toward a point.
Vec3 brink_toward(const MoveProbe& probe, const BodyMetrics& metrics, Vec3 base, Vec3 toward) {
  std::array last = {base, base};
  bool is_over = false;
  probe.trace(base, toward, true, [&](const Stance& stance, Vec3 /*wish*/) {
    is_over = is_over || !stance.grounded || stance.feet.y < last[1].y - metrics.step / 2;
    if (!is_over) last = {last[1], stance.feet};
  });
  return last[0];
}

/// Proposes a jump straight out from every so often along the borders.
class BorderScout {
 public:
  explicit BorderScout(LinkBuilder& builder)
      : builder_(builder),
        graph_(builder.graph()),
        navmesh_(graph_.navmesh),
        metrics_(graph_.setting.metrics),
        components_(graph_.components()) {}

  void run() {
    const double spacing = 8 * metrics_.radius;
    std::vector<Proposal> proposals;
    for (const auto& [polygon, a, b] : navmesh_.borders(graph_.standable)) {
      const Vec2 edge = flat(b - a);
      if (length(edge) < 2 * navmesh_.cell) continue;
      const int count = static_cast<int>(length(edge) / spacing) + 1;
      for (int i = 0; i < count; ++i) {
        Vec3 at = a + (b - a) * ((i + 0.5) / count);
        at.y = navmesh_.height_of(polygon, at);
        scout(polygon, at, unit(Vec2{-edge.y, edge.x}), proposals);
      }
    }
    std::stable_sort(proposals.begin(), proposals.end(), [&](const Proposal& a, const Proposal& b) {
      return effort_of(metrics_, a.at, a.lands) < effort_of(metrics_, b.at, b.lands);
    });
    for (const Proposal& proposal : proposals) {
      int& failures = failures_[{components_.of[proposal.from], components_.of[proposal.to]}];
      if (failures < most_failed_jumps) failures = attempt(proposal) ? 0 : failures + 1;
    }
  }

 private:
  struct Proposal {
    std::uint32_t from = 0;
    std::uint32_t to = 0;
    Vec3 at;
    Vec3 lands;
  };

  /// Takes the nearest floor in range, on each storey that has one.
  void scout(std::uint32_t polygon, Vec3 at, Vec2 out, std::vector<Proposal>& proposals) {
    const Body& body = metrics_.body;
    // Both borders lie a radius and a cell within their edges, and the body's rim is over those.
    const double margins = 4 * metrics_.radius + 2 * navmesh_.cell;
    const auto range_at = [&](double rise) {
      return air_speed(body) * flight_seconds(body, rise) + margins;
    };
    const double furthest = range_at(-std::min(body.drop, at.y - graph_.setting.bottom));
    std::vector<double> storeys;
    for (int i = 2; i * navmesh_.cell <= furthest; ++i) {
      const auto [x, z] = navmesh_.cell_of(at + raised(out * (i * navmesh_.cell), 0));
      if (x < 0 || z < 0 || x >= navmesh_.width || z >= navmesh_.depth) return;
      for (const FloorCell& floor_cell : navmesh_.floor_cells_at(x, z)) {
        const Vec3 lands = navmesh_.middle(x, z, floor_cell);
        const double rise = lands.y - at.y;
        const auto is_near = [&](double y) { return std::abs(y - lands.y) < metrics_.height; };
        if (floor_cell.polygon == nowhere || rise > body.jump_height + navmesh_.rise ||
            rise < -body.drop || std::any_of(storeys.begin(), storeys.end(), is_near))
          continue;
        storeys.push_back(lands.y);
        if (i * navmesh_.cell <= range_at(rise - navmesh_.rise) && is_in_sight(at, lands) &&
            !is_a_short_walk(polygon, floor_cell.polygon, 3 * length(lands - at) + 8 * body.height))
          proposals.push_back({polygon, floor_cell.polygon, at, lands});
        // What lies beyond or beneath ground at this height is better reached from that.
        if (rise > -metrics_.height) return;
      }
    }
  }

  [[nodiscard]] bool is_in_sight(Vec3 at, Vec3 lands) const {
    const double highest = at.y + metrics_.body.jump_height + metrics_.height / 4;
    const double lowest = std::max(at.y, lands.y) + metrics_.height / 2;
    const auto is_clear = [&](double y) {
      return !graph_.solids.cast(raised(flat(at), y), raised(flat(lands), y), true) &&
             !graph_.solids.cast(raised(flat(lands), y), lands + Vec3{0, metrics_.step, 0}, true);
    };
    return is_clear(highest) || is_clear(lowest);
  }

  bool is_a_short_walk(std::uint32_t from, std::uint32_t to, double limit) {
    if (components_.of[from] != components_.of[to]) return false;
    bool is_found = false;
    search_.reset(graph_.nodes.size());
    search_.add_source(from);
    search_.run(
        limit,
        [&](std::uint32_t node, auto&& visit) {
          for (const Link& link : graph_.links_from(node)) {
            // The middle of a polygon may be far from where the body enters it, or leaves.
            const bool is_end = node == from || link.to == to;
            if (link.is_free())
              visit(link.to, is_end ? 0 : length(graph_.nodes[link.to] - graph_.nodes[node]));
          }
        },
        [](std::uint32_t /*node*/) { return 0.0; },
        [&](std::uint32_t node, double /*cost*/) { return !(is_found = node == to); });
    return is_found;
  }

  bool attempt(const Proposal& proposal) {
    const MoveProbe& probe = builder_.probe();
    const std::optional<Vec3> base = probe.settle(proposal.at, probe.slack());
    const std::optional<Vec3> beyond = probe.settle(proposal.lands, probe.slack());
    if (!base || !beyond) return false;
    const Vec3 edge = *base + raised(unit(flat(*beyond - *base)), 0) * (2 * metrics_.radius);
    return add_jump(builder_, *base, edge, *beyond,
                    [&](std::uint32_t takeoff, std::uint32_t landing) {
                      return builder_.join(landing, proposal.to, *beyond).there &&
                             builder_.join(proposal.from, takeoff, *base).there;
                    });
  }

  LinkBuilder& builder_;
  NavGraph& graph_;
  const NavMesh& navmesh_;
  const BodyMetrics& metrics_;
  search::Components components_;
  search::BestFirst<double> search_;
  std::map<std::pair<std::uint32_t, std::uint32_t>, int> failures_;
};

}  // namespace

double effort_of(const BodyMetrics& metrics, Vec3 from, Vec3 to) {
  const double rise = to.y - from.y;
  // Any jump is easier than one that ends in a deadly fall.
  const double deadly = -rise > metrics.body.drop ? 1000 * metrics.height - rise : 0;
  return length(flat(to - from)) + 2 * std::max(0.0, rise) + deadly;
}

Link jump_link(std::uint32_t from, std::uint32_t to, const Leap& leap, const ProbeResult& result) {
  return {from,       to,           LinkKind::jump,
          nowhere,    leap.from,    raised(leap.aim, result.end.y),
          result.end, result.doors, leap.delay};
}

bool add_jump(LinkBuilder& builder, Vec3 base, Vec3 edge, Vec3 to,
              FunctionRef<bool(std::uint32_t, std::uint32_t)> connect) {
  const BodyMetrics& metrics = builder.graph().setting.metrics;
  const MoveProbe& probe = builder.probe();
  const double radius = metrics.radius;
  const double speed = air_speed(metrics.body);
  const Vec3 heading = raised(unit(flat(to - base)), 0);
  const auto try_from = [&](Vec3 takeoff) {
    // On a slope, or from a floor cell, the height is only roughly known.
    const double seconds = flight_seconds(metrics.body, to.y - takeoff.y - metrics.step / 2);
    const double distance = length(flat(to - takeoff));
    if (seconds < 0 || distance - 3 * radius > speed * seconds) return false;
    const double exact = std::max(flight_seconds(metrics.body, to.y - takeoff.y), 0.0);
    const double spare = std::min(exact - (distance + radius) / speed, exact / 2);
    const auto late =
        static_cast<std::uint16_t>(std::clamp(spare / Stage::frame_seconds, 0.0, 600.0));
    // Setting out late keeps the head from under a ledge, and a short aim suits a small stone.
    const std::array<Leap, 3> leaps = {{{takeoff, flat(to + heading * radius)},
                                        {takeoff, flat(to), late},
                                        {takeoff, flat(to - heading * (radius / 2))}}};
    for (const Leap& leap : leaps) {
      const ProbeResult result = probe.leap(leap, to.y - probe.slack(), [](const Stance&, Vec3) {});
      if (!result.safe || length(flat(result.end - to)) > 4 * radius) continue;
      const bool is_added = builder.all_or_nothing([&] {
        const std::uint32_t first = builder.add_node(takeoff);
        const std::uint32_t last = builder.add_node(result.end);
        builder.graph().links.push_back(jump_link(first, last, leap, result));
        return connect(first, last);
      });
      if (is_added) return true;
    }
    return false;
  };
  if (try_from(base)) return true;
  const double run_up = std::max(0.0, dot(edge - base, heading)) + 2 * radius;
  const Vec3 brink = brink_toward(probe, metrics, base, base + heading * run_up);
  if (brink != base && try_from(brink)) return true;
  if (to.y <= base.y + metrics.step) return false;
  const std::optional<Vec3> behind = probe.settle(base - heading * (3 * radius), probe.slack());
  return behind && try_from(*behind);
}

void add_jump_links(LinkBuilder& builder) {
  if (takeoff_speed(builder.graph().setting.metrics.body) == 0) return;
  builder.graph().index();
  BorderScout(builder).run();
}

}  // namespace wend::scene
