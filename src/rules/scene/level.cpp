// A scene as a `Level`: facts, routes and sight.

#include "base/lazy.hpp"
#include "geom/lines.hpp"
#include "level/levels.hpp"
#include "level/navigator.hpp"
#include "level/positions.hpp"
#include "rules/scene/causes.hpp"
#include "scene/nav/routes/route_query.hpp"

namespace wend::scene {
namespace {

/// For `route_each`.
struct Scratch {
  RouteMemory memory;

  [[nodiscard]] std::span<const Vec3> points() const { return memory.points; }
  [[nodiscard]] double length() const { return length_of(points()); }
};

class SceneLevel final : public Level {
 public:
  explicit SceneLevel(LevelData data) : data_(std::move(data)) {}

  [[nodiscard]] const About& about() const override { return data_.about; }
  [[nodiscard]] Web derive() const override { return surveyed().web; }
  [[nodiscard]] Picture picture() const override { return draw(surveyed()); }

  [[nodiscard]] Result<std::unique_ptr<Sim>> play(const Web& /*web*/) const override {
    if (!data_.stage) return Error{"no start was found; give one with --start", {data_.map.file}};
    return scene::play(surveyed());
  }

  [[nodiscard]] std::string why_cut_off(NodeId from, const Place& to) const override {
    return cut_offs_.explain(surveyed(), from, to);
  }

  [[nodiscard]] std::vector<Fact> facts() const override {
    const NavGraph& graph = *data_.graph;
    const Layout& layout = data_.map.layout;
    const Body& body = graph.setting.metrics.body;
    const Bounds bounds = data_.scene.solids().bounds();
    const auto objects = [&](Role role) {
      return std::count_if(data_.map.objects.begin(), data_.map.objects.end(),
                           [&](const Object& object) { return object.role == role; });
    };
    const auto links = [&](LinkKind kind) {
      return std::count_if(graph.links.begin(), graph.links.end(),
                           [&](const Link& link) { return link.kind == kind; });
    };
    return {{"low", position_text(bounds.low, 3)},
            {"high", position_text(bounds.high, 3)},
            figure("triangles", graph.solids.mesh->faces.size()),
            figure("boxes", layout.boxes.size()),
            figure("doors", layout.doors.size()),
            figure("elevators", layout.elevators.size()),
            figure("spinners", layout.spinners.size()),
            figure("float_zones", layout.float_zones.size()),
            figure("send_backs", layout.send_backs.size()),
            figure("ladders", layout.ladders.size()),
            figure("starts", objects(Role::start)),
            figure("exits", objects(Role::exit)),
            figure("items", objects(Role::item)),
            data_.entities.count_of(Role::key),
            data_.entities.count_of(Role::control),
            figure("radius", body.radius),
            figure("height", body.height),
            figure("step", body.step),
            figure("slope", body.slope),
            figure("drop", body.drop),
            figure("jump_height", body.jump_height),
            figure("jump_across", body.jump_across),
            figure("cell", graph.navmesh.cell),
            figure("polygons", graph.navmesh.polygons.size()),
            figure("cubes", graph.cubes),
            figure("links", graph.links.size()),
            figure("drops", links(LinkKind::drop)),
            figure("jumps", links(LinkKind::jump))};
  }

  Result<Spot> locate(std::string_view place) const override {
    const Result<Vec3> at = data_.locate(place);
    if (!at) return at.error();
    return Spot{*at};
  }

  Result<std::vector<Route>> routes(std::span<const Trip> trips,
                                    const RouteOptions& options) const override {
    const Bars bars = bars_of(options);
    return route_each<Scratch>(trips, options.jobs, [&](const Trip& trip, Scratch& scratch) {
      return find(trip, bars, scratch);
    });
  }

  Result<Sight> see(const Spot& from, const Spot& to, const OpenDoors& doors) const override {
    return see_in(scene_with(doors), from, to);
  }

  Result<std::vector<Seen>> view(const Spot& from, double range,
                                 const OpenDoors& doors) const override {
    const Scene scene = scene_with(doors);
    const Vec3 eye = eyes(from.at);
    std::vector<Seen> seen;
    for (const Object& object : data_.map.objects) {
      if (length(object.at - from.at) > range || !scene.sees(eye, eyes(object.at))) continue;
      const std::string& name = object.part.name;
      seen.push_back({object.at, name.empty() ? name_of(object.role) : name});
    }
    return seen;
  }

  Result<std::vector<LevelDoor>> doors() const override {
    std::vector<LevelDoor> doors;
    doors.reserve(data_.lockable.size());
    for (const std::uint16_t door : data_.lockable) {
      const Thing& thing = data_.entities[data_.doors[door]].thing;
      doors.push_back({thing.subject, thing.at, data_.entities.starts_open(data_.doors[door])});
    }
    return doors;
  }

  [[nodiscard]] std::unique_ptr<Navigator> navigator() const override {
    return std::make_unique<SceneNavigator>(*this);
  }

 private:
  /// What a route may not use, by door and by authored link.
  struct Bars {
    bool open_all = false;
    std::vector<char> doors = {};
    std::vector<char> links = {};
  };

  class SceneNavigator final : public Navigator {
   public:
    explicit SceneNavigator(const SceneLevel& level)
        : Navigator(level), owner_(level), bars_(level.bars_of({})), scene_(level.data_.scene) {}

    [[nodiscard]] std::unique_ptr<Navigator> clone() const override {
      return std::make_unique<SceneNavigator>(*this);
    }
    void prepare() override {
      static_cast<void>(owner_.surveyed());
      if (!owner_.data_.graph->setting.obstacles.empty()) static_cast<void>(owner_.unobstructed());
    }
    Result<void> route(const Trip& trip, TripScratch& scratch) const override {
      auto& memory = scratch.memory<Scratch>();
      copy_route(owner_.find(trip, bars_, memory), memory, scratch.route);
      return {};
    }
    Result<Sight> see(const Spot& from, const Spot& to) const override {
      return owner_.see_in(scene_, from, to);
    }

   private:
    void follow_doors() override {
      bars_ = owner_.bars_of({.doors = doors()});
      scene_ = owner_.scene_with(doors());
    }

    const SceneLevel& owner_;
    Bars bars_;
    Scene scene_;
  };

  [[nodiscard]] Bars bars_of(const RouteOptions& options) const {
    WEND_REQUIRE(options.doors.empty() || options.doors.size() == data_.lockable.size());
    Bars bars{options.open_all};
    if (!data_.graph->setting.locks.empty() && !options.open_all) {
      for (const EntityId door : data_.doors)
        bars.doors.push_back(data_.entities.starts_open(door) ? 0 : 1);
      for (std::size_t i = 0; i < options.doors.size(); ++i)
        bars.doors[data_.lockable[i]] = options.doors[i] ? 0 : 1;
    }
    for (const EntityId link : data_.links)
      bars.links.push_back(options.open_all || data_.entities[link].is_allowed_at_first ? 0 : 1);
    return bars;
  }

  RouteStatus find(const Trip& trip, const Bars& bars, Scratch& scratch) const {
    const Setting& setting = data_.graph->setting;
    const bool has_unknowns = !setting.obstacles.empty();
    const Vec3 from = stand_by(trip.from);
    const Vec3 to = stand_by(trip.to);
    const auto over = [&](const NavGraph& graph, std::span<const char> barred) {
      return find_route({graph}, {from, to, true, {}, barred, bars.links}, scratch.memory);
    };
    if (has_unknowns && bars.open_all && unobstructed()) return over(*unobstructed(), {});
    // Most ways through lockable doors are found only by the survey.
    RouteStatus status = setting.locks.empty() ? over(*data_.graph, {}) : RouteStatus::no_way;
    if (status == RouteStatus::no_way) status = over(*surveyed().graph, bars.doors);
    if (status != RouteStatus::no_way) return status;
    const bool is_shut =
        (!bars.doors.empty() && over(*surveyed().graph, {}) == RouteStatus::found) ||
        (has_unknowns && unobstructed() && over(*unobstructed(), {}) == RouteStatus::found);
    return is_shut ? RouteStatus::shut : status;
  }

  /// With no list, every door is in its place, as in the first frame.
  [[nodiscard]] Scene scene_with(const OpenDoors& open) const {
    WEND_REQUIRE(open.empty() || open.size() == data_.lockable.size());
    Scene scene = data_.scene;
    const Layout& layout = data_.map.layout;
    for (std::size_t i = 0; i < open.size(); ++i) {
      if (!open[i]) continue;
      const Door& door = layout.doors[data_.lockable[i]];
      scene.place(BoxId(layout.boxes.size() + data_.lockable[i]),
                  {door.box.centre + door.slide, door.slide == Vec3{} ? Vec3{} : door.box.half,
                   door.box.rotation});
    }
    return scene;
  }

  [[nodiscard]] Sight see_in(const Scene& scene, const Spot& from, const Spot& to) const {
    const std::optional<Hit> hit = scene.cast(eyes(from.at), eyes(to.at));
    return {!hit, hit ? hit->at : to.at};
  }

  /// Sight and most routes do without the survey, so it waits until something needs it.
  [[nodiscard]] const LevelData& surveyed() const {
    return *surveyed_.get([&] { return data_.surveyed(); });
  }

  /// A graph that takes every unknown for air and every door as open. Empty if Recast cannot make
  /// one.
  [[nodiscard]] const std::optional<NavGraph>& unobstructed() const {
    return unobstructed_.get([&]() -> std::optional<NavGraph> {
      Layout layout = data_.map.layout;
      for (const Face& face : data_.graph->still.mesh->faces)
        layout.triangles.push_back(face.corners);
      Result<NavGraph> graph = NavGraph::build(layout, data_.graph->setting.metrics.body, {}, {});
      if (!graph) return {};
      graph->survey();
      return std::move(*graph);
    });
  }

  /// A point on the ground is a body's feet, and any other is itself.
  [[nodiscard]] Vec3 eyes(Vec3 at) const {
    const Vec3 up = {0, data_.graph->setting.metrics.height, 0};
    const std::optional<Hit> ground = data_.scene.cast(at + up / 20, at - up / 20);
    if (!ground || ground->fraction == 0) return at;
    const std::optional<Hit> ceiling = data_.scene.cast(at + up / 20, at + up * 0.9);
    return ceiling ? (at + ceiling->at) / 2 : at + up * 0.9;
  }

  /// A place may lie where the body cannot, on a shelf say. Its route is to where it is touched.
  [[nodiscard]] Vec3 stand_by(const Spot& spot) const {
    const NavGraph& graph = *data_.graph;
    for (const EntityId id : data_.destinations) {
      const Target& target = graph.targets[data_.entities[id].index];
      if (target.at == spot.at && target.node != nowhere && id != data_.goal)
        return graph.nodes[target.node];
    }
    return spot.at;
  }

  LevelData data_;
  Lazy<std::unique_ptr<LevelData>> surveyed_;
  mutable CutOffs cut_offs_;
  Lazy<std::optional<NavGraph>> unobstructed_;
};

}  // namespace

Result<std::unique_ptr<Level>> make_level(Map map, const LevelOptions& options) {
  Result<LevelData> data = LevelData::of(std::move(map), options);
  if (!data) return data.error();
  return std::unique_ptr<Level>(std::make_unique<SceneLevel>(std::move(*data)));
}

}  // namespace wend::scene
