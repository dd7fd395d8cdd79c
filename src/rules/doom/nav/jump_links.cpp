// Jump links: runs off ledges. Each is a ray from the ledge, followed until the body would land.
#include <algorithm>
#include <array>
#include <cmath>
#include <unordered_map>
#include <unordered_set>

#include "rules/doom/nav/nav_graph.hpp"

namespace wend::doom {
namespace {

/// What a tic adds to the speed by running and sidestepping at once.
constexpr double straferun_thrust = 2;
/// What a tic on the ground leaves of it.
constexpr double friction = 0.90625;
/// The speed with the widest sidestep that the engine takes. No jump is faster.
constexpr double fastest = 23.6;
/// The engine's limit along both axes at once, to which a conveyor, a wind or ice may bring a body.
constexpr double fastest_pushed = 42.5;
/// How far such a push is still felt.
constexpr double push_range = 128;
constexpr double longest_run_up = 448;
/// A player who straferuns also times their strides, so that the last one ends near the ledge.
constexpr double timed_stride = 0.5;
constexpr double stride = 4;
constexpr double longest_flight = 1200;
constexpr std::size_t most_kept = 8;

// How far the body has dropped when it makes its nth move after the one that left the ledge.
int fall_before(int move) { return move < 2 ? 0 : (move - 1) * (move + 2) / 2; }

double speed_after(double run_up, double thrust) {
  double speed = thrust;
  for (double gone = speed; gone < run_up; gone += speed) speed = speed * friction + thrust;
  return speed;
}

struct RayCell {
  CellId cell;
  double far = 0;
};

struct Flight {
  Traversal traversal;
  bool sure = true;
  bool needs_straferun = false;
  /// Each change of sector set, with how far the body has dropped by then.
  std::vector<std::pair<SectorSetId, int>> over;
  std::vector<LineId> lines;
  DoubtId push = {};
};

class JumpLinkBuilder {
 public:
  JumpLinkBuilder(NavGraph& graph, const HighTargets& high_targets)
      : graph_(graph),
        navmesh_(graph.navmesh),
        conditions_(graph.conditions),
        high_targets_(high_targets) {
    for (const Cell& cell : navmesh_.cells())
      floors_.push_back(conditions_.floors_of(cell.sector_set));
    for (const DoubtSource& doubt_source : graph.sector_states.doubt_sources())
      any_push_ = any_push_ || !doubt_source.pushed.empty();
    under_target_.resize(floors_.size());
    for (const auto& entry : high_targets) under_target_[entry.first.index()] = true;
  }

  void from_ledge(const Portal& portal, CellId from, CellId to) {
    if (!graph_.region_of(from) || !may_fall(from, to)) return;
    const Vec2 along = portal.q - portal.p;
    Vec2 outward{along.y, -along.x};
    if (dot(outward, navmesh_[to].middle - navmesh_[from].middle) < 0) outward = -outward;
    const double width = length(along);
    const int points = static_cast<int>(width / 12) + 1;
    const int wind = (nearest_heading(outward) + 16) % 256 / 32;
    for (int i = 0; i < points; ++i) {
      const Vec2 takeoff = portal.p + along * ((i + 0.5) / points);
      const auto square = [](double x) {
        return static_cast<std::uint64_t>(x / 12 + 4096) & 0x3FFF;
      };
      const std::uint64_t key = std::uint64_t{navmesh_[from].sector_set.index()} << 32 |
                                wind << 28 | square(takeoff.x) << 14 | square(takeoff.y);
      if (!tried_.insert(key).second) continue;
      for (int turn = 0; turn < 256; turn += 16) {
        // Between the eight winds, each point looks a little to one side of the last.
        const Vec2 direction = heading(turn % 32 == 0 ? turn : turn + (i % 3 - 1) * 8);
        if (dot(direction, outward) >= 0.3 * width) from_point(takeoff, direction, from);
      }
    }
  }

  void finish() {
    for (std::vector<Flight>& flights : kept_) {
      for (Flight& flight : flights) add(flight);
    }
  }

 private:
  [[nodiscard]] const SectorSet& sector_set_of(CellId cell) const {
    return conditions_[navmesh_[cell].sector_set];
  }

  [[nodiscard]] bool may_fall(CellId from, CellId to) const {
    const SectorSet& here = sector_set_of(from);
    const SectorSet& there = sector_set_of(to);
    const int lowest = floors_[to.index()].first;
    return here.fixed.floor > lowest ||
           std::any_of(here.moving.begin(), here.moving.end(), [&](SectorId sector) {
             return graph_.sector_states[sector].highest > lowest &&
                    !std::binary_search(there.moving.begin(), there.moving.end(), sector);
           });
  }

  // The cells that the fastest body passes over before it lands or is stopped.
  void fly(Vec2 takeoff, Vec2 direction, CellId from, double speed) {
    ray_.clear();
    const int top = floors_[from.index()].second;
    CellId last = from;
    const auto feet_at = [&](int i) {
      return top - fall_before(static_cast<int>(i * stride / speed));
    };
    // The strides to a unit along an axis, less a hair.
    const auto rate = [](double x) { return x == 0 ? longest_flight : 0.999 / (x * stride); };
    const Vec2 strides = {rate(direction.x), rate(direction.y)};
    for (int i = 0; i * stride < longest_flight; ++i) {
      const double far = 1.5 + i * stride;
      const Vec2 at = takeoff + direction * far;
      const CellId cell = navmesh_.at(at);
      if (!cell) return;
      const int floor = floors_[cell.index()].first;
      if (floor > feet_at(i) + graph_.body.step) return;
      if (cell != last) ray_.push_back({cell, far});
      last = cell;
      if (const Core& core = navmesh_.core_of(cell); core.holds(at)) {
        i += static_cast<int>(
            std::min(((direction.x < 0 ? core.left : core.right) - at.x) * strides.x,
                     ((direction.y < 0 ? core.bottom : core.top) - at.y) * strides.y));
      }
      if (floor >= feet_at(i)) return;
    }
  }

  // Whether all that moves there is a door that opens for anyone, from either side.
  [[nodiscard]] bool in_plain_door(CellId cell) const {
    const std::vector<SectorId>& moving = sector_set_of(cell).moving;
    if (moving.size() != 1) return false;
    const std::span<const LineId> lines = graph_.map_data.lines_of(moving.front());
    return std::count_if(lines.begin(), lines.end(), [&](LineId line) {
             const Mechanism* mechanism = graph_.sector_states.mechanism_of(line);
             return mechanism != nullptr && mechanism->special.trigger == Trigger::door &&
                    mechanism->special.repeats && mechanism->special.locks.empty() &&
                    graph_.map_data.facing(line, 1) == moving.front();
           }) > 1;
  }

  [[nodiscard]] double run_up(Vec2 takeoff, Vec2 direction, CellId from) const {
    std::vector<LineId> lines;
    CellId last = from;
    double gone = 0;
    for (; gone < longest_run_up; gone += 2 * stride) {
      const CellId cell = navmesh_.at(takeoff - direction * (gone + 2 * stride + 1));
      if (!cell || navmesh_[cell].barrel) break;
      graph_.crossed(cell, last, lines);
      const bool still = sector_set_of(cell).moving.empty() && sector_set_of(last).moving.empty();
      const int rise = floors_[last.index()].second - floors_[cell.index()].second;
      const RegionId there = graph_.region_of(cell);
      const RegionId here = graph_.region_of(last);
      const bool joined = (graph_.island_of(there) == graph_.island_of(here) &&
                           (still || rise == 0 || there == here)) ||
                          (rise == 0 && in_plain_door(cell) != in_plain_door(last));
      const bool harmless = std::all_of(lines.begin(), lines.end(), [&](LineId line) {
        const Mechanism& mechanism = *graph_.sector_states.mechanism_of(line);
        return mechanism.harmless && !mechanism.cases.empty();
      });
      if (!joined || !harmless || rise < 0 || rise > graph_.body.step ||
          sector_set_of(cell).fixed.ceiling < floors_[last.index()].second + graph_.body.height) {
        break;
      }
      last = cell;
    }
    return gone;
  }

  [[nodiscard]] DoubtId push_before(Vec2 takeoff, Vec2 direction) const {
    if (!any_push_) return {};
    for (int i = 0; 2 * stride * i < push_range; ++i) {
      const CellId cell = navmesh_.at(takeoff - direction * (1.5 + 2 * stride * i));
      if (!cell) break;
      for (const SectorId sector : sector_set_of(cell).moving) {
        if (graph_.sector_states[sector].push) return graph_.sector_states[sector].push;
      }
    }
    return {};
  }

  void from_point(Vec2 takeoff, Vec2 direction, CellId over) {
    const CellId from = navmesh_.at(takeoff - direction * 1.5);
    if (!from || navmesh_[from].sector_set != navmesh_[over].sector_set) return;
    const DoubtId push = push_before(takeoff, direction);
    const double top_speed = push || graph_.sector_states.jump_doubt() ? fastest_pushed : fastest;
    fly(takeoff, direction, from, top_speed);
    const RegionId home = graph_.region_of(from);
    bool promising = false;
    for (const RayCell& entry : ray_) {
      promising = promising || !graph_.leads_to(home, graph_.region_of(entry.cell));
      if (under_target_[entry.cell.index()]) add_midair_pickups(takeoff, from, entry);
    }
    if (!promising || ray_.size() < 2) return;
    const double room = run_up(takeoff, direction, from);
    const double speed = speed_after(room, plain_thrust);
    const double straferun_speed = speed_after(room, straferun_thrust);
    Flight flight{{from, {}, {}, takeoff, {}, 0, static_cast<float>(room)}};
    // A slower body ducks under what a faster one would hit.
    for (const double pace : {speed, speed / 2, speed / 4, straferun_speed, top_speed}) {
      flight.push = push || pace != top_speed ? push : graph_.sector_states.jump_doubt();
      flight.sure = pace != top_speed && !push;
      flight.needs_straferun = pace == straferun_speed && !push;
      flight.traversal.speed = static_cast<float>(pace);
      follow(flight, direction, pace == speed ? 0 : 40);
    }
  }

  void add_midair_pickups(Vec2 takeoff, CellId from, const RayCell& entry) {
    const int feet =
        floors_[from.index()].second - fall_before(static_cast<int>(entry.far / fastest));
    const RegionId home = graph_.region_of(from);
    for (auto [it, end] = high_targets_.equal_range(entry.cell); it != end; ++it) {
      const auto [target, height] = it->second;
      if (height > feet + graph_.body.height) continue;
      graph_.add(
          {Link::Kind::touch, home, home, conditions_.add(Condition{}), false, {}, {}, target},
          {from, from, from, takeoff, graph_.targets[target].at});
    }
  }

  // Keeps each landing along the ray that walking would not give.
  void follow(Flight& flight, Vec2 direction, double penalty) {
    const BodySize& body = graph_.body;
    const CellId from = flight.traversal.from;
    const RegionId home = graph_.region_of(from);
    // The heights of the ledge from which the flight so far is possible.
    auto [least, most] = floors_[from.index()];
    bool moving = !sector_set_of(from).moving.empty();
    bool walkable = true;
    std::uint64_t signature = moving ? navmesh_[from].sector_set.index() : 0;
    flight.over.clear();
    flight.lines.clear();
    CellId last = from;
    for (const auto& [cell, far] : ray_) {
      const double speed = flight.traversal.speed;
      const int fallen = fall_before(static_cast<int>(
          flight.sure ? std::ceil(far / speed - (flight.needs_straferun ? timed_stride : 0))
                      : std::max(0.0, far - stride) / speed));
      const SectorSet& sector_set = sector_set_of(cell);
      const int floor = floors_[cell.index()].first;
      least = std::max(least, floor - body.step + fallen);
      most = std::min(most, sector_set.fixed.ceiling - body.height + fallen);
      if (least > most ||
          (flight.sure &&
           (navmesh_[cell].barrel || graph_.doubt_between(last, cell) ||
            (fallen == 0 && graph_.peril_in(cell) != Peril::none &&
             floors_[cell.index()].second >= floors_[flight.traversal.from.index()].first))))
        return;
      walkable = walkable && floor - floors_[last.index()].first <= body.step &&
                 sector_set.fixed.ceiling - floors_[last.index()].first >= body.height;
      if (navmesh_[cell].sector_set != navmesh_[last].sector_set) {
        flight.over.emplace_back(navmesh_[cell].sector_set, fallen);
        for (const SectorId sector : sector_set.moving)
          signature |= std::uint64_t{1} << (20 + sector.index() % 43);
        moving = moving || !sector_set.moving.empty();
      }
      const std::size_t lines = flight.lines.size();
      graph_.crossed(last, cell, flight.lines);
      const RegionId region = graph_.region_of(cell);
      const bool fresh = region != graph_.region_of(last) || flight.lines.size() > lines;
      if (fresh && (moving || !walkable) && flight.over.size() > 1 &&
          !graph_.leads_to(home, region)) {
        flight.traversal.beyond = flight.traversal.to = cell;
        flight.traversal.b = flight.traversal.a + direction * far;
        const int spare = std::min(most - (floor - body.step + fallen), 24);
        flight.traversal.cost = static_cast<float>(penalty + far / 2 + 4 * (24 - spare));
        keep(flight, {home, region, signature + flight.lines.size() * 7919, flight.sure,
                      flight.needs_straferun});
      }
      for (std::size_t i = lines; i < flight.lines.size(); ++i) {
        if (graph_.sector_states.mechanism_of(flight.lines[i])->cases.empty()) return;
      }
      last = cell;
    }
  }

  using Key = std::tuple<RegionId, RegionId, std::uint64_t, bool, bool>;

  void keep(const Flight& flight, const Key& key) {
    const auto [entry, fresh] = known_.try_emplace(key, kept_.size());
    if (fresh) kept_.emplace_back();
    std::vector<Flight>& rivals = kept_[entry->second];
    if (rivals.size() < (flight.sure ? most_kept : 2)) return rivals.push_back(flight);
    Flight& worst = *std::max_element(
        rivals.begin(), rivals.end(),
        [](const Flight& a, const Flight& b) { return a.traversal.cost < b.traversal.cost; });
    if (flight.traversal.cost < worst.traversal.cost) worst = flight;
  }

  void add(Flight& flight) {
    const SectorSetId ledge = navmesh_[flight.traversal.from].sector_set;
    Condition condition{ledge, {}};
    std::vector<Condition> steps;
    for (const auto& [sector_set, fallen] : flight.over) {
      condition.clauses.push_back(conditions_.entering(sector_set, fallen));
      steps.push_back({steps.empty() ? ledge : steps.back().clauses[0].sector_set,
                       {conditions_.entering(sector_set)}});
    }
    const bool gains = conditions_.at_some_extreme(
        conditions_.sectors_of(condition), [&](HeightConditions::HeightsNow now) {
          const Span here = conditions_.span_of(ledge, now);
          return here.ceiling - here.floor >= graph_.body.height &&
                 conditions_.holds(condition, now) &&
                 !std::all_of(steps.begin(), steps.end(),
                              [&](const Condition& step) { return conditions_.holds(step, now); });
        });
    if (!gains) return;
    graph_.add_move({Link::Kind::jump,
                     graph_.region_of(flight.traversal.from),
                     graph_.region_of(flight.traversal.to),
                     conditions_.add(std::move(condition)),
                     flight.sure,
                     std::move(flight.lines),
                     {},
                     0,
                     flight.needs_straferun,
                     {},
                     flight.push},
                    flight.traversal);
  }

  NavGraph& graph_;
  const NavMesh& navmesh_;
  HeightConditions& conditions_;
  const HighTargets& high_targets_;
  bool any_push_ = false;
  /// By cell.
  std::vector<std::pair<int, int>> floors_;
  std::vector<bool> under_target_;
  std::unordered_set<std::uint64_t> tried_;
  std::vector<RayCell> ray_;
  std::map<Key, std::size_t> known_;
  std::vector<std::vector<Flight>> kept_;
};

}  // namespace

void add_jump_links(NavGraph& graph, const HighTargets& high_targets) {
  JumpLinkBuilder builder(graph, high_targets);
  for (const Portal& portal : graph.navmesh.portals()) {
    builder.from_ledge(portal, portal.cells[0], portal.cells[1]);
    builder.from_ledge(portal, portal.cells[1], portal.cells[0]);
  }
  builder.finish();
}

}  // namespace wend::doom
