// Shortest routes on tiles: by `grid::Router` where the map is plain, and otherwise by A*.

#include <algorithm>
#include <cmath>
#include <numbers>
#include <unordered_map>

#include "base/parallel.hpp"
#include "base/ranges.hpp"
#include "grid/octile.hpp"
#include "rules/tiles/queries.hpp"
#include "search/a_star.hpp"
#include <wend/grid/router.hpp>

namespace wend::tiles {
namespace {

struct Scratch {
  grid::RouteScratch plain;
  search::Scratch general;
};

Square square_of(const Spot& spot) {
  return {static_cast<int>(std::floor(spot.at.x)), static_cast<int>(std::floor(spot.at.y))};
}

/// Routes with the doors fixed.
class TripRouter {
 public:
  TripRouter(const LevelData& level, std::span<const Cell> shut, bool all_warps)
      : level_(level), board_(level.board) {
    std::vector<CellKind> kinds = board_.kinds;
    std::replace(kinds.begin(), kinds.end(), CellKind::doorway, CellKind::floor);
    for (const EntityId a : level.entities.ids()) {
      const PlacedEntity& entity = level.entities[a];
      if (entity.is(Role::warp) && (all_warps || entity.is_allowed_at_first)) {
        for (const Cell cell : level.positions_at(entity, false)) warps_[cell].push_back(a);
        for (const Cell cell :
             entity.is_past_edge ? level.positions_at(entity, true) : std::vector<Cell>())
          edge_warps_[cell].push_back(a);
      }
    }
    for (const CellGrid& grid : has_ice_ ? board_.grids : std::vector<CellGrid>())
      longest_slide_ =
          std::max<std::size_t>(longest_slide_, grid.area().width + grid.area().height);
    for (const Cell cell : shut) kinds[cell] = CellKind::wall;
    if (!is_plain()) {
      movement_ = level.movement->over(board_, kinds);
      return;
    }
    router_.emplace(*grid::Router::over(terrain_of(board_.grids.front(), kinds),
                                        {*level.movement->as_grid_movement()}));
  }

  /// Gets ready for these trips, if that pays.
  void expect(std::span<const Trip> trips, std::span<const std::size_t> chosen) {
    if (!router_) return;
    const Square origin = board_.grids.front().area().origin;
    std::vector<grid::Query> queries;
    queries.reserve(chosen.size());
    for (const std::size_t i : chosen)
      queries.push_back({square_of(trips[i].from) - origin, square_of(trips[i].to) - origin});
    router_->prepare_for(queries);
  }

  /// Both ends must be on their grids.
  std::optional<Route> find(const Trip& trip, Scratch& scratch) const {
    if (router_) return find_plain(trip, scratch.plain);
    return find_general(board_.grids[trip.from.frame].cell(square_of(trip.from)),
                        board_.grids[trip.to.frame].cell(square_of(trip.to)), scratch.general);
  }

 private:
  [[nodiscard]] bool is_direct() const {
    return warps_.empty() && edge_warps_.empty() && !has_ice_;
  }

  [[nodiscard]] bool is_plain() const {
    return is_bare_squares(board_) && level_.movement->as_grid_movement() && is_direct();
  }

  std::optional<Route> find_plain(const Trip& trip, grid::RouteScratch& scratch) const {
    const Square origin = board_.grids.front().area().origin;
    if (router_->route(square_of(trip.from) - origin, square_of(trip.to) - origin, scratch) !=
        RouteStatus::found) {
      return {};
    }
    Route route{RouteStatus::found};
    route.points.reserve(scratch.points().size());
    for (const Square point : scratch.points()) route.points.push_back(point_of(point + origin));
    route.length = grid::length_through(scratch.points());
    return route;
  }

  [[nodiscard]] const std::vector<EntityId>& warps_at(Cell cell) const {
    const auto found = warps_.find(cell);
    return found == warps_.end() ? none_ : found->second;
  }

  [[nodiscard]] bool is_sent(Cell from, Cell to) const {
    const auto whole_of = [&](EntityId id) {
      return level_.entities[id].part_of ? level_.entities[id].part_of : id;
    };
    return ranges::any_of(warps_at(to), [&](EntityId id) {
      return !ranges::contains(warps_at(from), whole_of(id), whole_of);
    });
  }

  [[nodiscard]] std::optional<std::uint32_t> node_beyond(EntityId id, Cell goal) const {
    const PlacedEntity& warp = level_.entities[id];
    if (warp.landing != Landing::floor) return {};
    const Cell cell = warp.arrivals.front();
    return 2 * cell + (cell != goal && level_.is_chained(warp, warps_at(cell)) ? 1 : 0);
  }

  // Node 2c stands on cell c, and node 2c + 1 has just stepped onto a warp there.
  std::optional<Route> find_general(Cell from, Cell to, search::Scratch& scratch) const {
    const auto edges = [&](std::uint32_t node, auto&& visit) {
      const Cell cell = node / 2;
      if (node % 2 == 1) {
        for (const EntityId a : warps_at(cell)) {
          if (const std::optional<std::uint32_t> landing = node_beyond(a, to)) visit(*landing, 0);
        }
        return;
      }
      if (const auto off = edge_warps_.find(cell); off != edge_warps_.end()) {
        if (const auto landing = node_beyond(off->second.front(), to))
          visit(*landing, grid::straight_cost);
      }
      const CellGrid& grid = board_.grid_of(cell);
      const std::array<Cell, 8>& deltas = grid.deltas(grid.square(cell));
      const auto move = [&](Cell next, Compass direction, std::size_t cells) {
        for (; has_ice_ && level_.cell_rules.at(next).ice && !is_sent(cell, next) &&
               has(movement_->steps(next), direction);
             ++cells)
          next = grid.step(next, direction);
        const bool sent = next != to && is_sent(cell, next);
        const bool is_side = has(sides_of(grid.lattice()), direction);
        visit(2 * next + (sent ? 1 : 0),
              cells * (is_side ? grid::straight_cost : grid::diagonal_cost));
      };
      for_each_direction(movement_->steps(cell), [&](Compass direction) {
        move(cell + deltas[static_cast<int>(direction)], direction, 1);
      });
      if (movement_->link_sources().empty()) return;
      movement_->for_each_link(cell, [&](const MovementModel::Link& link) {
        if (link.sure) move(link.to, link.direction, link.passed.size() + 1);
      });
    };
    const CellGrid& grid = board_.grid_of(to);
    const bool direct =
        is_direct() && board_.grids.size() == 1 && grid.lattice().kind == Lattice::Kind::square;
    const auto estimate = [&](std::uint32_t node) -> std::uint64_t {
      if (!direct) return 0;
      const Square away = grid.square(node / 2) - grid.square(to);
      return grid::octile(away.x, away.y);
    };
    const search::Extent extent{
        2 * board_.kinds.size(),
        2 * (movement_->longest_link() + longest_slide_ + 1) * grid::diagonal_cost,
        grid::straight_cost / 4};
    if (!movement_->stands(from) || search::a_star(extent, 2 * from, 2 * to, edges, estimate,
                                                   scratch) == search::Visits::unreached) {
      return {};
    }
    std::vector<std::uint32_t> nodes = {2 * to};
    while (nodes.back() != 2 * from) nodes.push_back(scratch.visits.parent(nodes.back()));
    std::reverse(nodes.begin(), nodes.end());
    return route_through(nodes, scratch.visits);
  }

  [[nodiscard]] Route route_through(const std::vector<std::uint32_t>& nodes,
                                    const search::Visits& visits) const {
    Route route{RouteStatus::found};
    int straight = 0;
    int diagonal = 0;
    for (std::size_t i = 0; i < nodes.size(); ++i) {
      const std::uint64_t cost = i == 0 ? 0 : visits.cost(nodes[i]) - visits.cost(nodes[i - 1]);
      const bool is_straight = cost % grid::straight_cost == 0;
      (is_straight ? straight : diagonal) +=
          static_cast<int>(cost / (is_straight ? grid::straight_cost : grid::diagonal_cost));
      const Cell cell = nodes[i] / 2;
      // Where rows are staggered, a straight line between two turns would not name the cells.
      const bool midway = cost != 0 && i + 1 < nodes.size() && nodes[i] % 2 == 0 &&
                          board_.grid_of(cell).lattice().kind == Lattice::Kind::square &&
                          cell - nodes[i - 1] / 2 == nodes[i + 1] / 2 - cell;
      if (!midway) route.points.push_back(board_.position(cell));
    }
    route.length = straight + diagonal * std::numbers::sqrt2;
    return route;
  }

  const LevelData& level_;
  const Board& board_;
  std::unordered_map<Cell, std::vector<EntityId>> warps_;
  /// By the cells that the body walks off from.
  std::unordered_map<Cell, std::vector<EntityId>> edge_warps_;
  std::vector<EntityId> none_;
  bool has_ice_ = level_.entities.has(Role::ice);
  std::size_t longest_slide_ = 0;
  std::optional<grid::Router> router_;
  std::unique_ptr<MovementModel> movement_;
};

bool fits(const LevelData& level, const Spot& spot) {
  const Result<Square> square = level.square_at(spot);
  return square && level.movement->stands(level.board.grids[spot.frame].cell(*square));
}

/// `no_way` unless an end is blocked.
RouteStatus status_of_ends(const LevelData& level, const Trip& trip) {
  if (!fits(level, trip.from)) return RouteStatus::start_blocked;
  return fits(level, trip.to) ? RouteStatus::no_way : RouteStatus::goal_blocked;
}

}  // namespace

bool is_bare_squares(const Board& board) {
  const auto blank = [](const std::vector<Directions>& sides) {
    return std::count(sides.begin(), sides.end(), 0) == std::ssize(sides);
  };
  return board.grids.size() == 1 && board.grids[0].lattice().kind == Lattice::Kind::square &&
         blank(board.cut) && blank(board.no_entry) && blank(board.no_exit);
}

grid::Terrain terrain_of(const CellGrid& cells, const std::vector<CellKind>& kinds) {
  grid::Terrain terrain = *grid::Terrain::filled(cells.area().width, cells.area().height);
  for_each_cell(cells.area(), [&](Square square) {
    if (kinds[cells.cell(square)] < CellKind::doorway)
      terrain.set(square - cells.area().origin, grid::Terrain::solid);
  });
  return terrain;
}

TripFinder finder_of(const LevelData& level, const OpenDoors& doors) {
  const std::vector<Cell> shut = level.shut_cells(doors);
  const auto standing = std::make_shared<const TripRouter>(level, shut, false);
  const auto opened = shut.empty() && level.is_plain() ? nullptr
                                                       : std::make_shared<const TripRouter>(
                                                             level, std::span<const Cell>(), true);
  return [&level, standing, opened](const Trip& trip, TripScratch& scratch) {
    scratch.route = {status_of_ends(level, trip)};
    if (scratch.route.status != RouteStatus::no_way) return;
    if (std::optional<Route> found = standing->find(trip, scratch.memory<Scratch>())) {
      scratch.route = std::move(*found);
    } else if (opened && opened->find(trip, scratch.memory<Scratch>())) {
      scratch.route.status = RouteStatus::shut;
    }
  };
}

std::vector<Route> find_routes(const LevelData& level, std::span<const Trip> trips,
                               const RouteOptions& options) {
  std::vector<Route> routes(trips.size());
  std::vector<std::size_t> pending;
  for (std::size_t i = 0; i < trips.size(); ++i) {
    routes[i].status = status_of_ends(level, trips[i]);
    if (routes[i].status == RouteStatus::no_way) pending.push_back(i);
  }
  std::vector<Scratch> scratches(worker_count(options.jobs, pending.size()));
  const auto search = [&](std::span<const Cell> shut, bool all_warps, const auto& on_found) {
    if (pending.empty()) return;
    TripRouter router(level, shut, all_warps);
    router.expect(trips, pending);
    parallel_for(pending.size(), options.jobs, [&](std::size_t i, unsigned worker) {
      if (std::optional<Route> route = router.find(trips[pending[i]], scratches[worker])) {
        routes[pending[i]] = on_found(std::move(*route));
      }
    });
    std::erase_if(pending, [&](std::size_t i) { return routes[i].status != RouteStatus::no_way; });
  };
  const std::vector<Cell> shut =
      options.open_all ? std::vector<Cell>() : level.shut_cells(options.doors);
  search(shut, options.open_all, [](Route route) { return route; });
  if (!shut.empty() || !level.is_plain())
    search({}, true, [](const Route&) { return Route{RouteStatus::shut}; });
  return routes;
}

}  // namespace wend::tiles
