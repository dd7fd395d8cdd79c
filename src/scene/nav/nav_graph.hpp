#pragma once

#include <cstdint>
#include <vector>

#include "scene/nav/move_probe.hpp"
#include "scene/nav/navmesh.hpp"
#include "search/components.hpp"
#include "search/pockets.hpp"

// The navigation graph of a scene: a navmesh with off-mesh links, of which every link has been
// tested.
//
// Recast builds the navmesh, with doors open and with the space that elevators and spinners sweep
// left out. Each polygon becomes a node, and each shared edge a portal link. Off-mesh nodes and
// links are then added for float zones, spinners, elevators, starts, targets, drops and
// jumps, in that order. A link is kept only if a `MoveProbe` has moved the character along it with
// the collision code of play, so the graph under-approximates where the body can go. `survey` adds
// the matching over-approximation as doubts (flood.hpp). Paths are found by A* and string pulling
// (path_query.hpp).
//
// The navmesh also leaves out each door that may be locked. The ways through it are off-mesh links,
// and each link and doubt lists the lockable doors that it needs.
namespace wend::scene {

enum class LinkKind : std::uint8_t {
  portal,  ///< Across the edge that two polygons share.
  walk,    ///< Straight, on foot or afloat.
  drop,
  ride,
  dash,  ///< Past a spinner, when the moment has come.
  sent,  ///< Into a send-back that never tires.
  jump,
  authored,
};

/// A move that the body has made: from one node straight to `via`, and straight on to the other.
struct Link {
  std::uint32_t from = 0;
  std::uint32_t to = 0;
  LinkKind kind = LinkKind::walk;
  /// The send-back that it touches. For a ride, twice the elevator, plus 1 from its far end.
  /// For a dash, the spinner, and for an authored link its index.
  std::uint32_t mechanism = nowhere;
  Vec3 via = {};
  /// The ends of a portal. For a ride or a dash, where the feet are at its start and end. For
  /// `sent`, `left` is what to head for from `via`, and for a jump its aim.
  Vec3 left = {};
  Vec3 right = {};
  /// The lockable doors that it enters. It can be made whenever all of them open.
  DoorSet doors = {};
  /// As in `Leap`.
  std::uint16_t delay = 0;

  /// It can be taken at any time, and changes nothing.
  [[nodiscard]] bool is_free() const { return mechanism == nowhere && doors.empty(); }
  [[nodiscard]] bool is_timed() const { return kind == LinkKind::ride || kind == LinkKind::dash; }
  /// It takes more than heading for its end.
  [[nodiscard]] bool is_special() const { return kind >= LinkKind::ride; }
  [[nodiscard]] Leap leap() const { return {via, flat(left), delay}; }
};

/// A move that could be neither made nor ruled out.
struct DoubtedLink {
  std::uint32_t from = 0;
  std::uint32_t to = 0;
  Vec3 at;
  bool falls = false;
  /// The obstacle on the way, if there is one.
  std::uint32_t obstacle = nowhere;
  /// It cannot be made unless all of these open.
  DoorSet doors = {};
};

/// A move that only a jump may make.
struct DoubtedJump {
  std::uint32_t from = 0;
  std::uint32_t to = 0;
  /// On the ground at each end, where the jump looks easiest.
  Vec3 at;
  Vec3 lands;
  DoorSet doors = {};
};

/// A move that begins in some doors, and that a body on which they were shut may still make.
struct DoorExit {
  DoubtedLink link;
  DoorSet inside;
};

/// A node from which a target may be touched.
struct Touch {
  std::uint32_t node = 0;
  std::uint32_t obstacle = nowhere;
  bool jumps = false;
  /// As in `DoubtedLink`, and those of them that the body is in at the time.
  DoorSet doors = {};
  DoorSet inside = {};
  /// Where the body last stood.
  Vec3 from = {};
};

/// The most that a jump may do. With a height of 0 there is none.
struct JumpLimits {
  /// The tallest ledge, and the widest gap between floors of one height.
  double height = 0;
  double across = 0;
  /// The longest fall that it may end in.
  double drop = 0;
  /// Whether to look for jumps even where the body needs none.
  bool always = false;
};

/// Something to be touched.
struct Target {
  Vec3 at;
  /// How far beyond the body it may be.
  double reach = 0;
  /// Where the body has stood and touched it, and the nodes from which it may be able to.
  std::uint32_t node = nowhere;
  std::vector<Touch> maybe = {};
  /// Touching this counts too. It may be empty.
  Obstacles shape = {};
  /// Of `at` and the shape.
  Bounds extent = {at, at};
  /// False for one that the body need not get to, and that has no `node`.
  bool sought = true;
  /// Touching it ends play.
  bool ends = false;
  /// The jump from `node` that touches it, if it takes one. It ends on the same ground.
  std::optional<Leap> leap = {};

  [[nodiscard]] bool is_touched(const BodyMetrics& metrics, Vec3 feet) const;
  /// With a little to spare, for a body that stops short.
  [[nodiscard]] bool is_well_touched(const BodyMetrics& metrics, Vec3 feet) const;
  /// Whether a body whose feet are somewhere in `room` may touch it.
  [[nodiscard]] bool may_be_touched(const BodyMetrics& metrics, const Bounds& room) const;
};

/// How a position is joined to a node: straight to `via`, and straight on.
struct Approach {
  std::uint32_t node = nowhere;
  Vec3 via;
  double distance = 0;
};

/// How many boxes of `NavGraph::keep_out` stand for each spinner, after one for each elevator.
inline constexpr int spinner_poses = 72;

/// Whether a body that sets out at full speed gets by a spinner that stands as `now`.
[[nodiscard]] bool can_dash(const Setting& setting, const Spinner& spinner, const Box& now,
                            Vec3 from, Vec3 to);

/// How long a body is given to get on or off an elevator.
[[nodiscard]] double boarding_seconds(const BodyMetrics& metrics, Vec3 from, Vec3 to);

/// For each key of `next`, whether its lists lead there from any of `starts`.
[[nodiscard]] std::vector<bool> reached_from(const search::Lists& next,
                                             std::span<const std::uint32_t> starts);

/// Places where the body has stood, and the moves between them.
struct NavGraph {
  /// `stands` must be where the body fits. They become the nodes in `start_nodes`.
  /// `lockable` is as for `Setting::set_locks`. `triangles` is a scene made from the layout's, if
  /// there is one.
  static Result<NavGraph> build(const Layout& layout, const Body& body,
                                std::span<const Vec3> stands, std::vector<Target> targets,
                                Obstacles obstacles = {},
                                std::span<const std::uint16_t> lockable = {},
                                const Scene* triangles = nullptr);

  /// With its solids, and no navmesh or node.
  static NavGraph bare(Setting setting, const Solids& still);

  /// Adds the ways that Recast does not propose, and a doubt for each that cannot be ruled out. It
  /// takes several times as long as building.
  void survey(const JumpLimits& jump = {});

  Setting setting;
  /// All that never moves.
  Solids still;
  /// The same, and the doors as they stand when open.
  Solids solids;
  /// The space that elevators and spinners sweep.
  Solids keep_out;
  NavMesh navmesh = {};

  /// The first are the polygons' middles, in their order.
  std::vector<Vec3> nodes = {};
  /// False for a node where the body does not fit, which only doubts touch.
  std::vector<bool> standable = {};
  /// In order of `from`; `first` is where each node's begin.
  std::vector<Link> links = {};
  std::vector<std::uint32_t> first = {};
  std::vector<DoubtedLink> doubts = {};
  std::vector<DoubtedJump> jumps = {};
  std::vector<DoorExit> door_exits = {};
  std::vector<std::uint32_t> start_nodes = {};
  /// Where each send-back puts the body.
  std::vector<std::uint32_t> respawn_nodes = {};
  std::vector<Target> targets = {};
  /// Over the nodes that are no polygon's.
  BoxTree off_mesh_nodes = {};
  search::Pockets pockets = {};
  std::size_t cubes = 0;
  /// Until a survey has run to its end, there may be ways that no doubt stands for.
  bool surveyed = false;
  /// False if the search for jumps was given up, so that one may lead anywhere.
  bool jumps_bounded = true;

  [[nodiscard]] bool is_polygon(std::uint32_t node) const { return node < navmesh.polygons.size(); }
  [[nodiscard]] MoveProbe probe(std::span<const char> spent = {}) const {
    return {setting, solids, &keep_out, spent};
  }
  [[nodiscard]] std::span<const Link> links_from(std::uint32_t node) const {
    return {links.data() + first[node], links.data() + first[node + 1]};
  }
  /// The lockable doors that a body at rest has entered.
  [[nodiscard]] DoorSet doors_at(Vec3 feet) const;
  /// The nodes that may be joined to a position, nearest first.
  void approaches(Vec3 at, std::vector<Approach>& found) const;
  /// The sets of nodes that free links join both ways.
  [[nodiscard]] search::Components components() const;
  /// Makes `off_mesh_nodes`, `pockets` and `first` cover what has been added.
  void index();
};

}  // namespace wend::scene
