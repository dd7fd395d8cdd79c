#include <algorithm>
#include <array>
#include <optional>

#include "base/parallel.hpp"
#include "grid/flood.hpp"
#include "grid/hub_labels.hpp"
#include "grid/jump_search.hpp"
#include "grid/landmarks.hpp"
#include "grid/octile.hpp"
#include "grid/regions.hpp"
#include "grid/smoothing.hpp"
#include "grid/step_search.hpp"
#include <wend/grid/router.hpp>

namespace wend::grid {
namespace {

/// What a step costs the body when it lands with its top left cell here.
std::uint8_t cost_for_body(const Terrain& terrain, Square anchor, int body) {
  std::uint8_t dearest = 0;
  for (int y = 0; y < body; ++y) {
    for (int x = 0; x < body; ++x) {
      const std::uint8_t cost = terrain.cost(anchor + Square{x, y});
      if (cost == Terrain::solid) return cost;
      dearest = std::max(dearest, cost);
    }
  }
  return dearest;
}

Steps steps_for(const Terrain& terrain, const RouterOptions& options) {
  if (options.body == 1) return {terrain, options.movement};
  Terrain anchors = terrain;
  for (int y = 0; y < terrain.height(); ++y) {
    for (int x = 0; x < terrain.width(); ++x)
      anchors.set({x, y}, cost_for_body(terrain, {x, y}, options.body));
  }
  return {anchors, options.movement};
}

/// Calls `visit` for each place where the body would cover the cell.
template <class Visit>
void for_each_anchor(Square cell, int body, Visit&& visit) {
  for (int y = std::max(cell.y - body + 1, 0); y <= cell.y; ++y) {
    for (int x = std::max(cell.x - body + 1, 0); x <= cell.x; ++x) visit(Square{x, y});
  }
}

std::uint64_t squared(Square a, Square b) {
  const auto x = static_cast<std::uint64_t>(std::abs(std::int64_t{a.x} - b.x));
  const auto y = static_cast<std::uint64_t>(std::abs(std::int64_t{a.y} - b.y));
  return x * x + y * y;
}

}  // namespace

struct Router::Parts {
  Parts(Terrain given, RouterOptions chosen)
      : terrain(std::move(given)), options(std::move(chosen)), steps(steps_for(terrain, options)) {
    if (!options.doors.empty()) with_doors_open = steps;
    for (std::uint32_t door = 0; door < options.doors.size(); ++door) {
      for (const Square cell : options.doors[door].cells) {
        for_each_anchor(cell, options.body, [&](Square anchor) {
          std::vector<std::uint32_t>& over = door_cells[steps.index(anchor)];
          if (over.empty() || over.back() != door) over.push_back(door);
        });
      }
    }
    for (const auto& [index, over] : door_cells) refresh(steps.cell(index));
    if (steps.is_octile()) stops.emplace(steps, Stops::At::turns);
    label_regions();
  }

  [[nodiscard]] const Steps& open() const { return with_doors_open ? *with_doors_open : steps; }

  [[nodiscard]] bool fits(const Steps& in, Square cell) const {
    return terrain.contains(cell) && in.cost(in.index(cell)) != Terrain::solid;
  }

  // Jumps stop at every corner, so where corners are thick they gain nothing and cost more.
  [[nodiscard]] bool jumps() const {
    return stops && steps.is_uniform() && 4 * stops->corners() <= steps.open_cells();
  }

  void label_regions() {
    regions.emplace(open(), door_cells);
    regions->rejoin(steps);
    regions_exact = true;
  }

  /// Brings one place up to date with the open steps and the doors over it.
  void refresh(Square anchor) {
    const std::uint32_t index = steps.index(anchor);
    const auto over = door_cells.find(index);
    const bool shut = over != door_cells.end() &&
                      std::any_of(over->second.begin(), over->second.end(),
                                  [&](std::uint32_t door) { return !options.doors[door].open; });
    put(anchor, shut ? Terrain::solid : open().cost(index));
  }

  void put(Square anchor, std::uint8_t cost) {
    if (cost == steps.cost(steps.index(anchor))) return;
    steps.set(anchor, cost);
    if (stops) stops->update(steps, anchor);
  }

  std::uint64_t search(Square from, Square to, detail::RouteMemory& memory,
                       std::vector<Square>& points) const {
    if (labels) return labels->route(steps, from, to, memory, points);
    const Landmarks* const guide = landmarks ? &*landmarks : nullptr;
    return jumps() ? jump_search(steps, *stops, guide, from, to, memory, points)
                   : step_search(steps, guide, from, to, memory, points);
  }

  /// Lists the places where the body would cover a blocker that it does not cover at `ends`.
  void bar(Blockers blockers, std::span<const Square> ends,
           std::vector<std::uint32_t>& barred) const {
    barred.clear();
    for (const Square blocker : blockers) {
      const auto covers = [&](Square end) {
        const Square within = blocker - end;
        return std::min(within.x, within.y) >= 0 && std::max(within.x, within.y) < options.body;
      };
      if (!terrain.contains(blocker) || std::any_of(ends.begin(), ends.end(), covers)) continue;
      for_each_anchor(blocker, options.body,
                      [&](Square anchor) { barred.push_back(steps.index(anchor)); });
    }
    std::sort(barred.begin(), barred.end());
  }

  [[nodiscard]] bool crosses(std::span<const Square> points,
                             std::span<const std::uint32_t> barred) const {
    for (std::size_t i = 1; i < points.size() && !barred.empty(); ++i) {
      const Square run = points[i] - points[i - 1];
      const Square step{std::clamp(run.x, -1, 1), std::clamp(run.y, -1, 1)};
      for (Square at = points[i - 1]; at != points[i]; at = at + step) {
        if (std::binary_search(barred.begin(), barred.end(), steps.index(at))) return true;
      }
    }
    return false;
  }

  void prepare_labels(Budget budget) {
    if (!labels && options.doors.empty() && steps.is_octile() && steps.is_uniform())
      labels = HubLabels::build(steps, budget);
  }

  void prepare_landmarks(Budget budget) {
    if (!labels && !landmarks) landmarks = Landmarks::build(open(), *regions, budget);
  }

  Terrain terrain;
  RouterOptions options;
  /// For the body, with the doors as they stand.
  Steps steps;
  std::optional<Steps> with_doors_open;
  DoorCells door_cells;
  std::optional<Stops> stops;
  /// Gone once a cell is opened. Once one is closed, cells that it joins may in truth be apart.
  std::optional<Regions> regions;
  bool regions_exact = false;
  std::optional<Landmarks> landmarks;
  std::optional<HubLabels> labels;
};

RouteScratch::RouteScratch() : memory_(std::make_unique<detail::RouteMemory>()) {}
RouteScratch::RouteScratch(RouteScratch&&) noexcept = default;
RouteScratch& RouteScratch::operator=(RouteScratch&&) noexcept = default;
RouteScratch::~RouteScratch() = default;

Result<Router> Router::over(Terrain terrain, RouterOptions options) {
  if (options.body < 1) return Error{"the body must be at least one cell wide"};
  for (const Door& door : options.doors) {
    for (const Square cell : door.cells) {
      if (!terrain.contains(cell))
        return Error{"a door's cell " + to_string(cell) + " is outside the terrain"};
    }
  }
  return Router(std::make_unique<Parts>(std::move(terrain), std::move(options)));
}

Router::Router(std::unique_ptr<Parts> parts) : parts_(std::move(parts)) {}
Router::Router(const Router& other) : parts_(std::make_unique<Parts>(*other.parts_)) {}
Router::Router(Router&&) noexcept = default;
Router& Router::operator=(Router&&) noexcept = default;
Router::~Router() = default;

const Terrain& Router::terrain() const { return parts_->terrain; }

Tier Router::tier() const {
  if (parts_->labels) return Tier::labels;
  if (parts_->landmarks) return Tier::landmarks;
  return parts_->jumps() ? Tier::jumps : Tier::steps;
}

std::size_t Router::bytes() const {
  const Parts& p = *parts_;
  const auto of = [](const auto& part) { return part ? part->bytes() : 0; };
  return p.terrain.costs().size() + p.steps.bytes() + of(p.with_doors_open) + of(p.stops) +
         of(p.regions) + of(p.landmarks) + of(p.labels);
}

Tier Router::prepare(const Preparation& preparation) {
  Parts& p = *parts_;
  const Budget whole(preparation.seconds, preparation.bytes);
  if (!p.regions_exact) p.label_regions();
  // Some of the time is kept back, in case labels fail.
  if (preparation.up_to == Tier::labels)
    p.prepare_labels({0.75 * preparation.seconds - whole.elapsed(), preparation.bytes});
  if (preparation.up_to >= Tier::landmarks) p.prepare_landmarks(whole);
  if (p.labels) p.landmarks.reset();
  return tier();
}

Tier Router::prepare_for(std::span<const Query> queries) {
  constexpr std::size_t samples = 16;
  Parts& p = *parts_;
  if (queries.size() < 4 * samples) return tier();
  if (!p.regions_exact) p.label_regions();
  RouteScratch scratch;
  for (std::size_t i = 0; i < samples; ++i) {
    const Query& query = queries[(2 * i + 1) * queries.size() / (2 * samples)];
    static_cast<void>(route(query.from, query.to, scratch));
  }
  const std::uint64_t ahead = scratch.memory_->work * queries.size() / samples;
  const Preparation limits;
  // Roughly what each takes, in the same units: it depends on the map, so labels may yet give up.
  const std::uint64_t for_labels =
      p.stops ? std::uint64_t{p.stops->corners()} * 150 + p.steps.size() : 0;
  const std::uint64_t for_landmarks = std::uint64_t{p.steps.open_cells()} * 50;
  if (ahead > for_labels) p.prepare_labels({limits.seconds, limits.bytes, ahead / 2});
  if (ahead > 2 * for_landmarks) p.prepare_landmarks({limits.seconds, limits.bytes});
  return tier();
}

void Router::set(Square cell, std::uint8_t cost) {
  Parts& p = *parts_;
  p.terrain.set(cell, cost);
  for_each_anchor(cell, p.options.body, [&](Square anchor) {
    const std::uint8_t before = p.open().cost(p.steps.index(anchor));
    const std::uint8_t after = cost_for_body(p.terrain, anchor, p.options.body);
    if (after == before) return;
    p.labels.reset();
    if (before == Terrain::solid || (after != Terrain::solid && after < before))
      p.landmarks.reset();
    if (before == Terrain::solid || after == Terrain::solid) p.regions_exact = false;
    if (before == Terrain::solid) p.regions.reset();
    if (!p.with_doors_open) return p.put(anchor, after);
    p.with_doors_open->set(anchor, after);
    p.refresh(anchor);
  });
}

void Router::set_open(DoorId door, bool open) {
  Parts& p = *parts_;
  WEND_REQUIRE(door.index() < p.options.doors.size());
  Door& changed = p.options.doors[door.index()];
  if (std::exchange(changed.open, open) == open) return;
  for (const Square cell : changed.cells) {
    for_each_anchor(cell, p.options.body, [&](Square anchor) { p.refresh(anchor); });
  }
  if (p.regions_exact) p.regions->rejoin(p.steps);
}

RouteStatus Router::route(Square from, Square to, RouteScratch& scratch) const {
  const Parts& p = *parts_;
  scratch.points_.clear();
  scratch.cost_ = 0;
  if (!p.fits(p.open(), from)) return RouteStatus::start_blocked;
  if (!p.fits(p.open(), to)) return RouteStatus::goal_blocked;
  const std::uint32_t start = p.steps.index(from);
  const std::uint32_t goal = p.steps.index(to);
  if (p.regions && p.regions->ever(start) != p.regions->ever(goal)) return RouteStatus::no_way;
  if (p.fits(p.steps, from) && p.fits(p.steps, to) &&
      (!p.regions_exact || p.regions->now(start) == p.regions->now(goal))) {
    if (const std::uint64_t cost = p.search(from, to, *scratch.memory_, scratch.points_);
        cost != search::Visits::unreached) {
      scratch.cost_ = static_cast<double>(cost) / straight_cost;
      return RouteStatus::found;
    }
  }
  const bool doors_to_blame =
      p.with_doors_open &&
      (p.regions_exact || step_search(p.open(), nullptr, from, to, *scratch.memory_,
                                      scratch.points_) != search::Visits::unreached);
  scratch.points_.clear();
  return doors_to_blame ? RouteStatus::shut : RouteStatus::no_way;
}

// Most routes miss every blocker, and the router's fastest method finds those.
RouteStatus Router::route(Square from, Square to, Blockers blockers, RouteScratch& scratch) const {
  const Parts& p = *parts_;
  const RouteStatus status = route(from, to, scratch);
  if (status != RouteStatus::found || blockers.empty()) return status;
  detail::RouteMemory& memory = *scratch.memory_;
  p.bar(blockers, std::array{from, to}, memory.barred);
  if (!p.crosses(scratch.points_, memory.barred)) return status;
  scratch.points_.clear();
  const std::uint64_t cost = step_search(p.steps, p.landmarks ? &*p.landmarks : nullptr, from, to,
                                         memory, scratch.points_, memory.barred);
  const bool found = cost != search::Visits::unreached;
  scratch.cost_ = found ? static_cast<double>(cost) / straight_cost : 0;
  return found ? RouteStatus::found : RouteStatus::shut;
}

void Router::range(Square from, double most, Blockers blockers, RouteScratch& scratch) const {
  const Parts& p = *parts_;
  WEND_REQUIRE(most >= 0);
  scratch.reached_.clear();
  if (!p.fits(p.steps, from)) return;
  p.bar(blockers, {&from, 1}, scratch.memory_->barred);
  flood(p.steps, std::array{p.steps.index(from)}, Heading::away, most, *scratch.memory_,
        scratch.reached_);
}

void Router::flow(std::span<const Square> goals, Blockers blockers, RouteScratch& scratch) const {
  const Parts& p = *parts_;
  detail::RouteMemory& memory = *scratch.memory_;
  scratch.reached_.clear();
  memory.nodes.clear();
  for (const Square goal : goals) {
    if (p.fits(p.steps, goal)) memory.nodes.push_back(p.steps.index(goal));
  }
  p.bar(blockers, {}, memory.barred);
  flood(p.steps, memory.nodes, Heading::toward, std::numeric_limits<double>::infinity(), memory,
        scratch.reached_);
}

bool Router::connected(Square a, Square b, RouteScratch& scratch) const {
  const Parts& p = *parts_;
  const bool joined =
      p.fits(p.steps, a) && p.fits(p.steps, b) &&
      (p.regions_exact ? p.regions->now(p.steps.index(a)) == p.regions->now(p.steps.index(b))
                       : route(a, b, scratch) == RouteStatus::found);
  scratch.points_.clear();
  scratch.cost_ = 0;
  return joined;
}

RouteStatus Router::nearest(Square from, Square target, RouteScratch& scratch) const {
  const Parts& p = *parts_;
  const RouteStatus status = route(from, target, scratch);
  if (status == RouteStatus::found || !p.fits(p.steps, from))
    return status == RouteStatus::goal_blocked ? RouteStatus::shut : status;
  detail::RouteMemory& memory = *scratch.memory_;
  // Aiming at the border floods all that can be reached.
  if (!p.regions_exact) step_search(p.steps, nullptr, from, {-1, -1}, memory, scratch.points_);
  const auto is_reached = [&](Square cell) {
    if (!p.fits(p.steps, cell)) return false;
    const std::uint32_t index = p.steps.index(cell);
    return p.regions_exact ? p.regions->now(index) == p.regions->now(p.steps.index(from))
                           : memory.costs.is_fresh(memory.costs.words()[index]);
  };

  // Rings spread from the cell of the map that is nearest to the target, until none can do better.
  const Square centre{std::clamp(target.x, 0, terrain().width() - 1),
                      std::clamp(target.y, 0, terrain().height() - 1)};
  std::uint64_t least = squared(from, target);
  std::vector<std::uint32_t>& ties = memory.ties;
  ties.clear();
  for (std::int32_t r = 0; squared(centre, target) + squared({r, 0}, {}) <= least &&
                           r < std::max(terrain().width(), terrain().height());
       ++r) {
    for (int y = std::max(centre.y - r, 0); y <= std::min(centre.y + r, terrain().height() - 1);
         ++y) {
      const bool whole_row = std::abs(y - centre.y) == r;
      const int right = std::min(centre.x + r, terrain().width() - 1);
      for (int x = whole_row ? std::max(centre.x - r, 0) : centre.x - r; x <= right;
           x += whole_row ? 1 : 2 * r) {
        if (!is_reached({x, y}) || squared({x, y}, target) > least) continue;
        if (squared({x, y}, target) < least) ties.clear();
        least = squared({x, y}, target);
        ties.push_back(p.steps.index({x, y}));
      }
    }
  }
  std::pair<double, std::uint32_t> best(std::numeric_limits<double>::infinity(), ties.front());
  for (std::size_t i = 0; ties.size() > 1 && i < ties.size(); ++i) {
    static_cast<void>(route(from, p.steps.cell(ties[i]), scratch));
    best = std::min(best, {scratch.cost(), ties[i]});
  }
  static_cast<void>(route(from, p.steps.cell(best.second), scratch));
  return RouteStatus::nearest;
}

std::vector<Answer> Router::route_all(std::span<const Query> queries, unsigned jobs) const {
  std::vector<Answer> answers(queries.size());
  std::vector<RouteScratch> scratches(worker_count(jobs, queries.size()));
  parallel_for(queries.size(), jobs, [&](std::size_t i, unsigned worker) {
    RouteScratch& scratch = scratches[worker];
    const RouteStatus status = route(queries[i].from, queries[i].to, scratch);
    answers[i] = {status, scratch.cost(), scratch.points_};
  });
  return answers;
}

void Router::smooth(std::span<const Square> points, double clearance,
                    std::vector<Square>& out) const {
  WEND_REQUIRE(clearance >= 0);
  for (std::size_t i = 0; i < points.size(); ++i) {
    const Square before = points[i == 0 ? 0 : i - 1];
    WEND_REQUIRE(terrain().contains(points[i]) &&
                 (bend(before, points[i]) == before || bend(before, points[i]) == points[i]));
  }
  grid::smooth(parts_->steps, points, clearance, out);
}

}  // namespace wend::grid
