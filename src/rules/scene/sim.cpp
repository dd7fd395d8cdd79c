// A scene as a `Sim`.

#include "geom/lines.hpp"
#include "level/sim_base.hpp"
#include "rules/scene/path_query.hpp"
#include "rules/scene/waypoints.hpp"

namespace wend::scene {
namespace {

/// A door opens for a body that could pass it, and a key is spent as the body enters. Items are
/// touched. Keys, switches and exits are used.
class SceneSim final : public SimBase {
 public:
  explicit SceneSim(const LevelData& data)
      : SimBase(data.entities, {1, 0, 0}),
        data_(data),
        setting_(data.graph->setting),
        stage_(*data.stage),
        facing_(seen_.facing),
        is_choosing_(data.starts.size() > 1) {
    test_goals();
    settle();
    if (!is_choosing_) touch({});
    set_locks();
  }

  [[nodiscard]] std::unique_ptr<Sim> clone() const override {
    return std::make_unique<SceneSim>(*this);
  }

  void choose_start(LegId leg) override {
    if (!is_choosing_ || data_.web[leg].how != Move::begin) return;
    stage_ = *data_.stage->with_start(data_.web[data_.web[leg].thing].at);
    is_choosing_ = false;
    touch({});
    set_locks();
  }

  [[nodiscard]] Standing standing() const override {
    Standing standing{is_choosing_ ? data_.source : left_by_, State(data_.web)};
    data_.logic->describe(state_, standing.state);
    for (std::size_t i = 0; i < data_.counters.size(); ++i) {
      if (data_.counters[i])
        standing.state.set(data_.counters[i], static_cast<std::uint8_t>(stage_.times_sent(i)));
    }
    if (!is_choosing_ && is_playing()) {
      if (const auto departure = WayPlanner(data_, stage_).departure({}))
        standing.node = data_.web_node(departure->end.node);
    }
    standing.node = node_in_story(standing.node, data_.story_nodes);
    return standing;
  }

  [[nodiscard]] bool is_on(NodeId node) const override {
    if (is_choosing_ || !is_playing() || is_held()) return node == standing().node;
    return node && WayPlanner(data_, stage_).departure(node);
  }

  [[nodiscard]] Way way(const Errand& errand) const override {
    if (std::optional<Way> in_place = way_in_place(errand, data_.web)) return std::move(*in_place);
    return WayPlanner(data_, stage_).find(errand);
  }

  [[nodiscard]] bool ready(std::uint32_t awaited) const override {
    return Waypoints::has_come(*data_.graph, stage_, awaited);
  }

  [[nodiscard]] std::vector<Vec2> on_picture(std::span<const Spot> spots) const override {
    return scene::on_picture(data_, spots);
  }

  [[nodiscard]] Stature stature() const override {
    const Body& body = setting_.metrics.body;
    return {body.radius, body.speed * Stage::frame_seconds, 2 * body.radius, Gait::gravity};
  }

  [[nodiscard]] OpenDoors open_doors() const override {
    OpenDoors open;
    open.reserve(data_.lockable.size());
    for (const std::uint16_t door : data_.lockable) {
      const EntityId id = data_.doors[door];
      open.push_back(state_.is_open(id) || (state_.yields_freely(id) && stage_.is_open(door)));
    }
    return open;
  }
  Result<void> set_door(std::size_t door, bool open) override {
    WEND_REQUIRE(door < data_.lockable.size());
    state_.set_door(data_.doors[data_.lockable[door]], open);
    set_locks();
    return {};
  }

 private:
  [[nodiscard]] Spot spot() const override { return {stage_.stance().feet}; }

  void advance(const Intent& intent) override {
    is_choosing_ = false;
    const Vec3 before = stage_.stance().feet;
    const Frame frame =
        stage_.step(is_sane(intent.wish) ? intent.wish : Vec3{}, intent.jump && !is_jump_held_);
    is_jump_held_ = intent.jump;
    const Stance& stance = stage_.stance();
    if (intent.face && is_sane(*intent.face)) facing_ = unit(*intent.face, facing_);
    seen_.facing = facing_;
    seen_.velocity = frame.displaced ? Vec3{} : stance.feet - before;
    seen_.grounded = stance.grounded || stage_.floats();
    seen_.refused = frame.refused;
    seen_.displaced = frame.displaced;
    if (frame.dead) {
      seen_.outcome = Outcome::dead;
      return;
    }
    spend_keys();
    touch(intent);
    if (intent.use && is_playing()) take_a_link(intent.with);
    set_locks();
  }

  void update_doors() override { set_locks(); }

  void take_a_link(ThingId with) {
    for (std::size_t i = 0; i < data_.links.size() && !seen_.displaced; ++i) {
      const EntityId id = data_.links[i];
      seen_.displaced = (!with || with == thing_id(id)) && state_.allows(id) && stage_.take_link(i);
    }
  }

  void spend_keys() {
    const Stance& stance = stage_.stance();
    setting_.locks.each_near({stance.feet, stance.feet}, [&](const Lock& lock) {
      if (!stage_.is_locked(lock.door) && setting_.locks.is_entered(lock, stance))
        state_.pass({&data_.doors[lock.door], 1});
    });
    test_goals();
  }

  // Of the doors that would take a key, the nearest open first, for as long as the keys would last.
  void set_locks() {
    const Vec3 feet = stage_.stance().feet;
    std::vector<std::pair<double, std::uint16_t>> wanting;
    for (const Lock& lock : setting_.locks.all()) {
      const bool is_free = state_.yields_freely(data_.doors[lock.door]);
      stage_.lock(lock.door, !is_free);
      if (!is_free && setting_.senses(setting_.doors[lock.door], feet))
        wanting.emplace_back(setting_.touching(lock.shut.bounds).squared_gap(feet), lock.door);
    }
    if (wanting.empty()) return;
    std::sort(wanting.begin(), wanting.end());
    LogicState tried = state_;
    for (const auto& [gap, door] : wanting) stage_.lock(door, !tried.pass({&data_.doors[door], 1}));
  }

  [[nodiscard]] bool is_in_reach(const Target& target) const {
    const Vec3 feet = stage_.stance().feet;
    if (!target.is_touched(setting_.metrics, feet)) return false;
    bool hidden = false;
    setting_.locks.each_between({feet, feet}, target.extent, [&](const Lock& lock) {
      hidden = hidden || !state_.yields_freely(data_.doors[lock.door]);
    });
    return !hidden;
  }

  void touch(const Intent& intent) {
    for (const EntityId id : data_.destinations) {
      const PlacedEntity& entity = data_.entities[id];
      if (!is_playing() || is_held() || !state_.allows(id) ||
          !is_in_reach(data_.graph->targets[entity.index]))
        continue;
      const bool is_used = intent.use && (!intent.with || intent.with == thing_id(id));
      if (!entity.ends_play) {
        state_.touch(id);
        if (is_used && use(id) && entity.event) return;
      } else if (is_used) {
        left_by_ = data_.ends[entity.index];
        return leave_by(id);
      }
    }
  }

  const LevelData& data_;
  const Setting& setting_;
  Stage stage_;
  Vec3 facing_;
  /// There are several starts, and the body is at the first only until another is chosen.
  bool is_choosing_;
  bool is_jump_held_ = false;
  NodeId left_by_;
};

}  // namespace

std::unique_ptr<Sim> play(const LevelData& data) { return std::make_unique<SceneSim>(data); }

}  // namespace wend::scene
