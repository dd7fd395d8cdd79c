#include "boost_peer.hpp"

#include <numbers>
#include <vector>

#include <boost/graph/adjacency_list.hpp>
#include <boost/graph/astar_search.hpp>
#include <boost/graph/breadth_first_search.hpp>

namespace wend::bench {
namespace {

using grid::Square;
// Directed, since a step costs what the cell entered does. It is also the quickest form.
using Graph = boost::adjacency_list<boost::vecS, boost::vecS, boost::directedS, boost::no_property,
                                    boost::property<boost::edge_weight_t, double>>;

struct Arrived : std::exception {};

struct StopAtGoal : boost::default_astar_visitor {
  void examine_vertex(std::size_t vertex, const Graph& /*graph*/) const {
    if (vertex == goal) throw Arrived();
  }
  std::size_t goal;
};

struct Octile : boost::astar_heuristic<Graph, double> {
  double operator()(std::size_t vertex) const {
    const int dx = std::abs((*cells)[vertex].x - goal.x);
    const int dy = std::abs((*cells)[vertex].y - goal.y);
    return std::max(dx, dy) + (std::numbers::sqrt2 - 1) * std::min(dx, dy);
  }
  const std::vector<Square>* cells;
  Square goal;
};

struct Count : boost::default_bfs_visitor {
  void discover_vertex(std::size_t /*vertex*/, const Graph& /*graph*/) const { ++*count; }
  std::size_t* count;
};

}  // namespace

struct BoostPeer::Parts {
  [[nodiscard]] std::size_t vertex(Square cell) const { return vertices[cell.y * width + cell.x]; }

  void add_edges(const grid::Terrain& terrain, Square cell) {
    for (int d = 0; d < 8 && terrain.is_open(cell); d += moves == grid::Moves::four ? 2 : 1) {
      const Square next = cell + offset(static_cast<grid::Compass>(d));
      if (terrain.is_open(next) && terrain.is_open({cell.x, next.y}) &&
          terrain.is_open({next.x, cell.y})) {
        boost::add_edge(vertex(cell), vertex(next),
                        terrain.cost(next) * (d % 2 == 0 ? 1 : std::numbers::sqrt2), graph);
      }
    }
  }

  grid::Moves moves{};
  int width = 0;
  Graph graph;
  std::vector<Square> cells;
  std::vector<std::size_t> vertices;
  std::vector<std::size_t> parents;
  std::vector<double> distances;
  std::vector<double> ranks;
  std::vector<boost::default_color_type> colours;
  std::vector<Square> path;
};

BoostPeer::BoostPeer(const grid::Terrain& terrain, grid::Moves moves)
    : parts_(std::make_unique<Parts>()) {
  Parts& p = *parts_;
  p.width = terrain.width();
  for (int y = 0; y < terrain.height(); ++y) {
    for (int x = 0; x < terrain.width(); ++x) {
      p.vertices.push_back(p.cells.size());
      if (terrain.is_open({x, y})) p.cells.push_back({x, y});
    }
  }
  p.graph = Graph(p.cells.size());
  p.moves = moves;
  for (const Square cell : p.cells) p.add_edges(terrain, cell);
  p.parents.resize(p.cells.size());
  p.distances.resize(p.cells.size());
  p.ranks.resize(p.cells.size());
  p.colours.resize(p.cells.size());
}

BoostPeer::~BoostPeer() = default;

void BoostPeer::rewire(const grid::Terrain& terrain, Square cell) {
  for (int n = 0; n < 9; ++n) {
    const Square near = cell + Square{n % 3 - 1, n / 3 - 1};
    if (near != cell && !terrain.is_open(near)) continue;
    boost::clear_out_edges(parts_->vertex(near), parts_->graph);
    parts_->add_edges(terrain, near);
  }
}

double BoostPeer::route(Square from, Square to) {
  Parts& p = *parts_;
  try {
    boost::astar_search(p.graph, p.vertex(from), Octile{{}, &p.cells, to},
                        boost::predecessor_map(p.parents.data())
                            .distance_map(p.distances.data())
                            .rank_map(p.ranks.data())
                            .color_map(p.colours.data())
                            .visitor(StopAtGoal{{}, p.vertex(to)}));
  } catch (const Arrived&) {
    p.path.assign(1, to);
    for (std::size_t at = p.vertex(to); at != p.parents[at]; at = p.parents[at]) {
      p.path.push_back(p.cells[p.parents[at]]);
    }
    return p.distances[p.vertex(to)];
  }
  return -1;
}

std::size_t BoostPeer::flood(Square from) {
  std::size_t count = 0;
  boost::breadth_first_search(parts_->graph, parts_->vertex(from),
                              boost::visitor(Count{{}, &count}).color_map(parts_->colours.data()));
  return count;
}

}  // namespace wend::bench
