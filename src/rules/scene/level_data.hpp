#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "level/story_legs.hpp"
#include "scene/nav/nav_graph.hpp"
#include <wend/level/sim.hpp>
#include <wend/rules/scene/map.hpp>

namespace wend::scene {

/// An object or a door. Its position is `thing.at`.
struct PlacedEntity : Entity {
  /// As in `Object`.
  double reach = 0;
  std::vector<Triangle> shape = {};
  bool may_be_aim = false;
  /// Using it ends play. An exit does, unless it is only doubted and items make the verdict.
  bool ends_play = false;
  /// Its index among the graph's targets, or for a start among its start nodes. It may be
  /// `nowhere`.
  std::uint32_t index = nowhere;
};

using Moves = std::vector<search::Lists::Entry>;

[[nodiscard]] Moves reversed(Moves moves);

/// What the body does to take a leg.
struct LegMoves {
  /// It takes any one of these.
  std::vector<const Link*> links = {};
  /// It means to be sent back.
  bool sent = false;
  /// It goes to this and uses it: an exit, or an authored link.
  EntityId used = {};
  /// The lockable doors that guard the leg.
  DoorSet doors = {};
};

/// A map with its ways found. The first nodes of its web are the graph's components.
struct LevelData {
  static Result<LevelData> of(Map map, const LevelOptions& options);

  /// With every way found or doubted, and with its web.
  [[nodiscard]] std::unique_ptr<LevelData> surveyed() const;

  About about;
  /// Without its triangles, which the scenes hold.
  Map map;
  /// As play begins, and with the unknowns as they are drawn.
  Scene scene;
  std::shared_ptr<const NavGraph> graph = {};
  /// At the first start. Empty without one.
  std::optional<Stage> stage = {};
  EntityList<PlacedEntity> entities{PlainDoors::open};
  /// Each must work.
  std::vector<EntityId> starts = {};
  /// Markers in a mesh at which play may begin instead.
  std::vector<EntityId> doubted_starts = {};
  /// The exits, items, keys, switches and events with a place, which are the graph's first targets.
  std::vector<EntityId> destinations = {};
  /// By door of the layout.
  std::vector<EntityId> doors = {};
  /// Those of them at which the navmesh is cut, so that they can be shut.
  std::vector<std::uint16_t> lockable = {};
  /// By authored link.
  std::vector<EntityId> links = {};
  EntityId goal = {};
  /// By unknown, the target that tells from where it may be boarded, or `nowhere`.
  std::vector<std::uint32_t> target_of = {};
  JumpLimits jump = {};

  /// This and the rest are empty until it is surveyed. `logic` refers to `entities`, so surveyed
  /// data must stay where it is.
  Web web = {};
  std::shared_ptr<const Logic> logic = {};
  /// Only while the web is derived.
  StoryLegs* story_legs = nullptr;
  StoryNodes story_nodes = {};
  /// Where the player takes over.
  NodeId source = {};
  /// By nav node.
  std::vector<std::uint32_t> web_node_of = {};
  /// By leg.
  std::vector<LegMoves> leg_moves = {};
  /// By target, the node that using it leads to.
  std::vector<NodeId> ends = {};
  /// By send-back, the variable that counts its uses.
  std::vector<VarId> counters = {};
  /// By door of the layout, for those that have a `doubt`.
  std::vector<DoubtId> door_doubts = {};

  /// Reads a place's name or `X,Y,Z`.
  Result<Vec3> locate(std::string_view place) const;
  [[nodiscard]] bool has_no_exit() const;
  [[nodiscard]] NodeId web_node(std::uint32_t nav_node) const {
    return NodeId(web_node_of[nav_node]);
  }
  /// The start must have a place to stand.
  [[nodiscard]] NodeId web_node(EntityId start) const {
    return web_node(graph->start_nodes[entities[start].index]);
  }
  /// The ends of each leg of the web.
  [[nodiscard]] Moves moves() const;
  /// Adds a copy of the leg for each way of getting through `moves.doors`.
  void add_legs(const Leg& leg, const LegMoves& moves = {});
  /// Notes the moves of the legs that were added since any last were.
  void note_moves(const LegMoves& moves) { leg_moves.resize(web.legs().size(), moves); }
  /// Adds to the web something that has no name but its place.
  ThingId add_spot(const std::string& kind, std::string_view what, Vec3 at, ThingId part_of = {});
};

/// Fills in the entities and the lists of them, as the options have it.
Result<void> add_entities(LevelData& data, const LevelOptions& options);
/// Makes the verdict `unknown`.
void doubt_level(About& about, std::string reason, std::span<const Remedy> remedies);
/// How findings speak of something of a kind. Without a name it goes by `index`.
[[nodiscard]] Thing thing_of(std::string_view kind, std::size_t index, const Part& part, Vec3 at,
                             const Map& map);
/// Fills in the web and all that follows it.
void derive(LevelData& data);
[[nodiscard]] Picture draw(const LevelData& data);
[[nodiscard]] std::vector<Vec2> on_picture(const LevelData& data, std::span<const Spot> spots);
[[nodiscard]] std::unique_ptr<Sim> play(const LevelData& data);

}  // namespace wend::scene
