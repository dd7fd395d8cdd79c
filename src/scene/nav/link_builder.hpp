#pragma once

#include <vector>

#include "scene/nav/nav_graph.hpp"

namespace wend::scene {

/// Adds nodes to a graph, and the links between them that the body can take.
class LinkBuilder {
 public:
  explicit LinkBuilder(NavGraph& graph) : graph_(graph), probe_(graph.probe()) {}

  struct Joined {
    bool there = false;
    bool back = false;
  };

  [[nodiscard]] NavGraph& graph() const { return graph_; }
  [[nodiscard]] const MoveProbe& probe() const { return probe_; }

  std::uint32_t add_node(Vec3 feet);
  /// Also indexes the graph, and attaches the node.
  std::uint32_t add_attached(Vec3 feet);
  /// Tries both ways between two nodes, by way of a place where the body has stood. The links are
  /// copies of `model`, which must run from one to the other.
  Joined join(Link model);
  Joined join(std::uint32_t from, std::uint32_t to, Vec3 via) {
    return join({.from = from, .to = to, .via = via});
  }
  /// Joins a node to the nearest that it can get to, and to the nearest that can get to it. Only
  /// nodes that were there at the last `NavGraph::index` count.
  Joined attach(std::uint32_t node);
  /// Takes back the nodes and links that `add` adds, unless it returns true. Says which.
  bool all_or_nothing(FunctionRef<bool()> add);
  /// All the doors that the links from index `first` on enter. Nothing if they are too many.
  [[nodiscard]] std::optional<DoorSet> doors_since(std::size_t first) const;

 private:
  NavGraph& graph_;
  MoveProbe probe_;
  std::vector<Approach> near_;
};

/// Each of these adds one kind of way to a graph.
void add_portal_links(LinkBuilder& builder);
void add_float_links(LinkBuilder& builder);
void add_spinner_links(LinkBuilder& builder);
void add_elevator_links(LinkBuilder& builder);
void add_drop_links(LinkBuilder& builder);
void add_jump_links(LinkBuilder& builder);
/// The ends of send-backs, and the authored links. The setting's ends must have been set down.
void add_warp_links(LinkBuilder& builder);
/// Finds where the body can stand and touch a target, and best of all walk on from.
void add_target_node(LinkBuilder& builder, Target& target);
/// Moves the node of each target with a shape to a side that the start leads to, if it has one.
void approach_shapes(LinkBuilder& builder);
/// Looks for a jump that touches each target which only a jump may.
void leap_at_targets(LinkBuilder& builder);
/// Runs the conservative flood, probes each candidate link that it finds, and keeps as doubts those
/// that fail.
void probe_candidate_links(LinkBuilder& builder, const JumpLimits& jump);

}  // namespace wend::scene
