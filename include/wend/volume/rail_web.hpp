#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <wend/base/result.hpp>
#include <wend/base/route_status.hpp>
#include <wend/volume/volume.hpp>

namespace wend::volume {

/// A point that an author named. Its key may not be empty or begin with `@`.
struct Place {
  std::string key;
  Vec3 at;
  std::vector<std::string> roles = {};
  std::string display = {};
  /// Left out of the list of destinations. Routes pay no heed.
  bool hidden = false;
};

/// A ball that no route enters while it is shut. It is no rock: it keeps no margin and hides
/// nothing. One that is about as wide as the passage or doorway that it stands in shuts that from
/// wall to wall. A route goes round one that is under three quarters as wide.
struct Barrier {
  std::string key;
  Sphere sphere;
  std::string display = {};
  bool open = false;
  /// The game's own id for it.
  std::optional<std::uint64_t> object = {};
};

enum class NodeKind : std::uint8_t {
  place,
  doorway,  ///< Where two rooms meet, or in a gap that a search found.
  skirt,    ///< Beside a solid or a barrier.
  spine,    ///< Spread through a room.
  content,  ///< Attached after the build.
};

/// `at` is where the node was moved to, to keep the margin.
struct RailNode : Place {
  NodeKind kind = NodeKind::place;

  /// Whether the game gave it, and wend did not derive it.
  [[nodiscard]] bool authored() const { return kind == NodeKind::content || !key.starts_with('@'); }
  /// Whether it is a destination.
  [[nodiscard]] bool listed() const {
    return (kind == NodeKind::place || kind == NodeKind::content) && !hidden;
  }
};

/// A straight way between two nodes, in both directions.
struct RailLeg {
  std::string from;
  std::string to;
  Vec3 start;
  Vec3 end;
  /// The least along it.
  double clearance = 0;
  double cost = 0;
  /// The barriers across it, and whether any of them is shut.
  std::vector<std::string> barriers;
  bool cut = false;
};

/// What is left empty matches every node.
struct NodeFilter {
  std::optional<NodeKind> kind = {};
  std::string role = {};
  std::optional<bool> listed = {};
};

/// Lengths are in the volume's own units.
struct WebOptions {
  /// The clearance that every node and leg keeps: the traveller's radius.
  double margin = 20;
  /// The spacing of spine nodes.
  double step = 450;
  /// The clearance that routes prefer. A leg with less costs up to three times its length. At 0
  /// routes are simply short. It never decides whether there is a route.
  double lane = 140;
  /// The most spine nodes. The step grows until they fit.
  std::size_t node_budget = 320;
};

/// The web as it is now, with every barrier taken as open.
struct WebStats {
  double margin = 0;
  double step = 0;
  double lane = 0;
  std::size_t nodes = 0;
  std::size_t legs = 0;
  std::size_t legs_before_pruning = 0;
  std::size_t pruned = 0;
  /// Of one node from another, in building and editing.
  std::size_t sight_tests = 0;
  /// Derived nodes that were dropped for having no leg.
  std::size_t strays = 0;
  /// Authored nodes that have none.
  std::vector<std::string> orphans;
  std::size_t components = 0;
  /// Legs that were added to join what the others left apart.
  std::size_t bridges = 0;
  std::size_t legs_under_lane = 0;
  double least_leg_clearance = 0;
  double least_node_clearance = 0;
  double build_seconds = 0;
};

struct WebDump {
  WebStats stats;
  std::vector<RailNode> nodes;
  std::vector<RailLeg> legs;
  std::vector<Barrier> barriers;
};

enum class Barriers : std::uint8_t { as_they_stand, all_open };

/// The memory of a route, and its answer. Reuse it, one for each thread.
class RouteScratch {
 public:
  RouteScratch();
  RouteScratch(RouteScratch&&) noexcept;
  RouteScratch& operator=(RouteScratch&&) noexcept;
  ~RouteScratch();

  /// The start, each turn, and the goal. Empty unless the route was found.
  [[nodiscard]] std::span<const Vec3> points() const;
  [[nodiscard]] double length() const;

 private:
  friend class RailWeb;
  std::unique_ptr<struct RouteState> state_;
};

/// A roadmap of every way through a volume, derived once. The same parts give the same web in any
/// order and at any origin. Threads may share a web that nobody is changing.
///
/// An unknown key gives nothing, false or an empty list. Once the volume is edited or destroyed the
/// web is stale, and all that rests on geometry (whatever returns a `Result`) is an error.
class RailWeb {
 public:
  static Result<RailWeb> over(const Volume& volume, std::span<const Place> places,
                              std::span<const Barrier> barriers = {},
                              const WebOptions& options = {});

  RailWeb(RailWeb&&) noexcept;
  RailWeb& operator=(RailWeb&&) noexcept;
  ~RailWeb();

  [[nodiscard]] bool stale() const;
  [[nodiscard]] double lane() const;
  Result<WebStats> stats() const;
  Result<WebDump> dump() const;

  /// Finds a route that keeps the margin and enters no shut barrier, and pulls it tight. A start
  /// too near rock, or in it, is left by a first leg to the nearest point inside. A goal position
  /// must itself be inside.
  ///
  /// Allocates nothing once `scratch` is warm, unless no node is in sight of an end. The web is
  /// then copied, to search for a path to that end.
  Result<RouteStatus> route(Vec3 from, Vec3 to, RouteScratch& scratch,
                            Barriers barriers = Barriers::as_they_stand) const;
  Result<RouteStatus> route(Vec3 from, std::string_view to, RouteScratch& scratch,
                            Barriers barriers = Barriers::as_they_stand) const;
  /// The keys of all that is joined to a node, itself included.
  Result<std::vector<std::string>> reachable(std::string_view key,
                                             Barriers barriers = Barriers::as_they_stand) const;
  Result<std::optional<RailLeg>> leg(std::string_view from, std::string_view to) const;

  /// Pointers to nodes and barriers last until one is added or removed.
  [[nodiscard]] const RailNode* node(std::string_view key) const;
  /// In the order in which they were made.
  [[nodiscard]] std::vector<const RailNode*> nodes(const NodeFilter& filter = {}) const;
  /// Adds a node without a rebuild, in place of any with the same key. One of a kind other than
  /// `place` and `content` only serves routes, and is no destination.
  Result<void> attach(Place content, NodeKind kind = NodeKind::content);
  /// Removes an authored node. What was joined through it stays joined.
  Result<bool> detach(std::string_view key);
  /// True for any authored node.
  bool hide(std::string_view key);
  bool reveal(std::string_view key);
  /// Reveals each hidden node that has a role and is within `range` of a traveller, and gives their
  /// keys. One with no role waits for `reveal`.
  std::vector<std::string> reveal_near(Vec3 traveller, double range = 1200);
  [[nodiscard]] bool is_hidden(std::string_view key) const;

  /// Replaces any with the same key, and looks for ways round it. Giving many to `over` is faster.
  Result<void> add_barrier(Barrier barrier);
  [[nodiscard]] const Barrier* barrier(std::string_view key) const;
  [[nodiscard]] std::vector<const Barrier*> barriers() const;
  [[nodiscard]] std::vector<const Barrier*> shut_barriers() const;
  /// True only if it was shut. Opening and shutting touch nothing but the legs that it cuts.
  bool open(std::string_view key);
  /// True for any known barrier.
  bool shut(std::string_view key);
  [[nodiscard]] bool is_open(std::string_view key) const;
  /// The node to work on a barrier from: outside it, and reachable from `from` if that is given.
  /// Null if there is none.
  Result<const RailNode*> approach(std::string_view key, std::optional<Vec3> from = {}) const;
  bool set_object(std::string_view key, std::uint64_t object);
  [[nodiscard]] const Barrier* of_object(std::uint64_t object) const;

 private:
  friend class Roadmap;
  explicit RailWeb(std::unique_ptr<class Roadmap> roadmap);

  std::unique_ptr<Roadmap> roadmap_;
};

}  // namespace wend::volume
