#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "scene/nav/nav_graph.hpp"
#include <wend/scene/router.hpp>

// Obstacles and areas that are laid over a finished graph. Recast is not run again. Each polygon
// that a mark covers is cut into convex pieces along the mark's outline, which for an obstacle is
// grown by the body's radius. The pieces stand in for the polygon as nodes, and only the links of
// that polygon and its neighbours are made anew.
namespace wend::scene {

struct Mark {
  Box box;
  /// Empty for an obstacle.
  AreaId area = {};
};

/// By id. A gap is empty.
using Marks = std::vector<std::optional<Mark>>;

inline constexpr std::uint32_t most_areas = 255;

class Carving {
 public:
  /// `graph` must outlive it and its copies.
  explicit Carving(const NavGraph& graph);

  /// Gives the mark the lowest id that is free. Where areas overlap, the one with the highest
  /// number counts.
  MarkId add(const Mark& mark);
  /// There must be none yet.
  void put_all(const Marks& marks);
  void remove(MarkId id);
  [[nodiscard]] Marks marks() const;

  [[nodiscard]] std::size_t node_count() const { return edits_.size() + pieces_.size(); }
  [[nodiscard]] bool is_piece(std::uint32_t node) const { return node >= edits_.size(); }
  [[nodiscard]] std::span<const Link> links_from(std::uint32_t node) const {
    if (is_piece(node)) return piece(node).links;
    return edits_[node].is_relinked ? std::span(edits_[node].links) : graph_->links_from(node);
  }
  [[nodiscard]] Vec3 position(std::uint32_t node) const {
    return is_piece(node) ? piece(node).middle : graph_->nodes[node];
  }
  [[nodiscard]] AreaId area_of(std::uint32_t node) const {
    return is_piece(node) ? piece(node).area : AreaId(0);
  }
  /// What stands for a node of the graph at a point: itself, its nearest piece within `slack`, or
  /// `nowhere`.
  [[nodiscard]] std::uint32_t part_at(std::uint32_t node, Vec3 at, double slack) const;
  /// Visits the outline of each piece of a polygon, or its own.
  void each_part(std::uint32_t polygon,
                 FunctionRef<void(std::uint32_t node, std::span<const Vec2>)> visit) const;
  /// Whether a body touches an obstacle.
  [[nodiscard]] bool blocks(Vec3 feet) const;

 private:
  using Shape = std::vector<Vec2>;

  struct PlacedMark {
    Mark mark;
    PlacedBox placed;
    /// What it takes of the ground, wound as a polygon is.
    Shape shape;
    /// Of the feet of a body that it bears on.
    Bounds reach;
  };
  struct Piece {
    Shape shape;
    AreaId area;
    Vec3 middle = {};
    std::vector<Link> links = {};
  };
  /// What has become of a node of the graph.
  struct Edit {
    /// For a polygon, those that cover some of it. With any, it is in `pieces`.
    std::vector<MarkId> marks;
    std::vector<std::uint32_t> pieces;
    bool is_relinked = false;
    std::vector<Link> links;
  };

  [[nodiscard]] const Piece& piece(std::uint32_t node) const {
    return pieces_[node - edits_.size()];
  }
  Piece& piece(std::uint32_t node) { return pieces_[node - edits_.size()]; }
  [[nodiscard]] bool covers(const PlacedMark& mark, std::uint32_t polygon) const;
  [[nodiscard]] bool touches(const PlacedMark& mark, Vec3 from, Vec3 to, double rise) const;
  [[nodiscard]] bool is_blocked(const Link& link) const;
  [[nodiscard]] Vec3 on_floor(std::uint32_t polygon, Vec2 at) const;
  void put(MarkId id, const Mark& mark);
  /// Cuts and links anew all that the mark bears on, now that it is there or is gone.
  void update(MarkId id, const PlacedMark& mark, bool is_there);
  void cut(std::uint32_t polygon);
  void relink(std::uint32_t node);
  void add_portals(const Link& link);
  void join_pieces(std::uint32_t polygon);
  void add_link(const Link& link);

  const NavGraph* graph_;
  /// How far a point may be off a line and count as on it.
  double tolerance_;
  /// By node, those with a link to it.
  search::Lists sources_;
  /// Over the links that are no portals, and their indices in the graph.
  BoxTree off_mesh_tree_;
  std::vector<std::uint32_t> off_mesh_links_;
  std::vector<std::optional<PlacedMark>> marks_;
  std::vector<Edit> edits_;
  /// They are numbered as nodes after the graph's own.
  std::vector<Piece> pieces_;
  std::vector<std::uint32_t> spare_pieces_;
};

/// A graph, as its carving has left it if it has one.
struct GraphView {
  const NavGraph& graph;
  const Carving* carving = nullptr;

  [[nodiscard]] std::size_t node_count() const {
    return carving != nullptr ? carving->node_count() : graph.nodes.size();
  }
  [[nodiscard]] bool is_polygon(std::uint32_t node) const {
    return graph.is_polygon(node) || node >= graph.nodes.size();
  }
  [[nodiscard]] std::span<const Link> links_from(std::uint32_t node) const {
    return carving != nullptr ? carving->links_from(node) : graph.links_from(node);
  }
  [[nodiscard]] Vec3 position(std::uint32_t node) const {
    return carving != nullptr ? carving->position(node) : graph.nodes[node];
  }
  [[nodiscard]] AreaId area_of(std::uint32_t node) const {
    return carving != nullptr ? carving->area_of(node) : AreaId(0);
  }
  [[nodiscard]] std::uint32_t part_at(std::uint32_t node, Vec3 at) const {
    return carving != nullptr ? carving->part_at(node, at, graph.setting.metrics.radius / 2) : node;
  }
};

/// `costs` is as in `RouteFilter`.
[[nodiscard]] inline double cost_of(AreaId area, std::span<const double> costs) {
  return area.index() < costs.size() ? costs[area.index()] : 1;
}

}  // namespace wend::scene
