#include "rules/scene/site.hpp"
#include "rules/scene/waypoints.hpp"

namespace wend::scene {
namespace {

/// Finds one way, from where the body is.
class WayFinder {
 public:
  WayFinder(const Site& site, const Stage& stage)
      : site_(site),
        graph_(*site.graph),
        stage_(stage),
        spent_(spent_in(graph_, stage)),
        pilot_(graph_.pilot(spent_)),
        pathfinder_(graph_, pilot_, memory_) {}

  /// How the body is joined to a node, or to any.
  struct Outset {
    End end;
    /// The ride that it must finish first.
    const Link* aboard = nullptr;
  };

  std::optional<Outset> outset(NodeId node) {
    const auto wanted = [&](std::uint32_t stop) {
      return !node || site_.node_of[stop] == node.index();
    };
    const Stance& stance = stage_.stance();
    if (!stance.grounded) return {};
    if (stance.feet == graph_.stops[graph_.anchors[0]] && wanted(graph_.anchors[0]))
      return Outset{{graph_.anchors[0], stance.feet, stance.feet}};
    if (const std::optional<End> end = pathfinder_.end_at(stance.feet, false, wanted))
      return Outset{*end};
    // A body that has strayed into the path of a moving box may leave it.
    const Pilot heedless(graph_.setting, graph_.solids, nullptr, spent_);
    if (const auto end = Pathfinder(graph_, heedless, memory_).end_at(stance.feet, false, wanted))
      return Outset{*end};
    const std::size_t first = graph_.setting.still_boxes + graph_.setting.doors.size();
    for (const Link& link : graph_.links) {
      if (link.manner == Manner::ride && stance.on == BoxId(first + link.thing / 2) &&
          wanted(link.to))
        return Outset{{link.to, graph_.stops[link.to], graph_.stops[link.to]}, &link};
    }
    return {};
  }

  /// Takes a leg if one is given, and otherwise touches the place.
  Way find(const Errand& errand) {
    const LegId leg = errand.steps.empty() ? LegId() : errand.steps[0].leg;
    const Deed* deed = leg ? &site_.deeds[leg.index()] : nullptr;
    std::uint32_t goal = nowhere;
    const Link* link = nullptr;
    if (deed != nullptr && !deed->links.empty()) {
      link = nearest(deed->links, errand.bans);
      goal = link->from;
    } else if (deed != nullptr && deed->exit != nowhere) {
      goal = graph_.landmarks[deed->exit].stop;
    } else if (errand.steps.empty() && errand.place != nullptr) {
      goal = graph_.landmarks[errand.place->thing.index()].stop;
    }
    if (goal == nowhere) return {.failure = "the body has never made that move"};
    const std::optional<Outset> from = outset(NodeId(site_.node_of[goal]));
    if (!from) return {.failure = "the body is on no ground that leads there"};

    End to{goal, graph_.stops[goal], graph_.stops[goal]};
    const auto allowed = [&](const Link& next) {
      return next.is_free() && site_.node_of[next.to] == site_.node_of[goal] &&
             !is_banned(next, errand.bans);
    };
    if (!pathfinder_.search(from->end, to, allowed))
      return {.failure = "every way there is banned"};
    if (link != nullptr && !deed->sent) {
      memory_.links.push_back(link);
      to = {link->to, graph_.stops[link->to], graph_.stops[link->to]};
    }
    pathfinder_.pull(from->end, to);
    // After a refusal, keep to the points between which the body is known to get.
    pathfinder_.rehearse(errand.bans.empty());

    Waypoints points(graph_, pilot_, stage_.stance().feet);
    if (from->aboard != nullptr) points.alight(*from->aboard);
    for (const Stretch& stretch : memory_.stretches) {
      if (stretch.timed != nullptr) {
        points.take(*stretch.timed);
      } else {
        points.go(stretch.to);
      }
    }
    if (link != nullptr && deed->sent) {
      points.go(link->via);
      points.charge(link->manner == Manner::sent ? link->left : graph_.stops[link->to]);
    }
    Way way{std::move(points).finish(), {}, leg ? 1U : 0U, !leg};
    if (link == nullptr) {
      way.points.back().within =
          std::min(way.points.back().within, graph_.setting.build.radius / 16);
      way.points.back().use = leg || errand.place->kind != PlaceKind::item;
      way.points.back().with = leg ? ThingId(deed->exit) : errand.place->thing;
    }
    return way;
  }

 private:
  static std::vector<char> spent_in(const Graph& graph, const Stage& stage) {
    std::vector<char> spent;
    for (const SendBack& send_back : graph.setting.send_backs) {
      const bool tired = send_back.times != 0 && stage.times_sent(spent.size()) == send_back.times;
      spent.push_back(tired ? 1 : 0);
    }
    return spent;
  }

  [[nodiscard]] bool is_banned(const Link& link, std::span<const Vec3> bans) const {
    return std::any_of(bans.begin(), bans.end(), [&](Vec3 ban) {
      return length(link.via - ban) <= graph_.setting.build.radius;
    });
  }

  [[nodiscard]] const Link* nearest(std::span<const Link* const> links,
                                    std::span<const Vec3> bans) const {
    const auto rank = [&](const Link* link) {
      return std::pair(is_banned(*link, bans), length(link->via - stage_.stance().feet));
    };
    return *std::min_element(links.begin(), links.end(),
                             [&](const Link* a, const Link* b) { return rank(a) < rank(b); });
  }

  const Site& site_;
  const Graph& graph_;
  const Stage& stage_;
  std::vector<char> spent_;
  Pilot pilot_;
  RouteMemory memory_;
  Pathfinder pathfinder_;
};

class SceneSim final : public Sim {
 public:
  explicit SceneSim(const Site& site)
      : site_(site), stage_(*site.stage), touched_(site.targets.size()) {
    seen_ = {.spot = {stage_.stance().feet}, .facing = {1, 0, 0}};
    touch({});
  }

  Observation step(const Intent& intent) override {
    if (seen_.outcome != Outcome::playing) return seen_;
    const Frame frame = stage_.step(is_sane(intent.wish) ? intent.wish : Vec3{});
    const Stance& stance = stage_.stance();
    seen_.velocity = frame.displaced ? Vec3{} : stance.feet - seen_.spot.at;
    seen_.spot.at = stance.feet;
    if (intent.face && is_sane(*intent.face) && length(*intent.face) > 0)
      seen_.facing = *intent.face / length(*intent.face);
    seen_.grounded = stance.grounded || stage_.floats();
    seen_.refused = frame.refused;
    seen_.displaced = frame.displaced;
    if (frame.dead) {
      seen_.outcome = Outcome::dead;
    } else {
      touch(intent);
    }
    return seen_;
  }

  [[nodiscard]] Observation observe() const override { return seen_; }
  [[nodiscard]] std::unique_ptr<Sim> clone() const override {
    return std::make_unique<SceneSim>(*this);
  }

  [[nodiscard]] Standing standing() const override {
    Standing standing{left_by_, State(site_.web)};
    for (std::size_t i = 0; i < site_.counters.size(); ++i) {
      if (site_.counters[i])
        standing.state.set(site_.counters[i], static_cast<std::uint8_t>(stage_.times_sent(i)));
    }
    if (seen_.outcome != Outcome::playing) return standing;
    if (const auto outset = WayFinder(site_, stage_).outset({}))
      standing.node = NodeId(site_.node_of[outset->end.stop]);
    return standing;
  }

  [[nodiscard]] bool is_on(NodeId node) const override {
    if (seen_.outcome != Outcome::playing) return node == left_by_;
    return node && WayFinder(site_, stage_).outset(node);
  }

  [[nodiscard]] bool touched(ThingId thing) const override {
    return thing.index() < touched_.size() && touched_[thing.index()];
  }

  [[nodiscard]] Way way(const Errand& errand) const override {
    return WayFinder(site_, stage_).find(errand);
  }

  [[nodiscard]] bool ready(std::uint32_t awaited) const override {
    return Waypoints::has_come(*site_.graph, stage_, awaited);
  }

  [[nodiscard]] std::vector<Vec2> on_picture(std::span<const Spot> spots) const override {
    return scene::on_picture(site_, spots);
  }

  [[nodiscard]] Stature stature() const override {
    const Body& body = site_.graph->setting.build.body;
    return {body.radius, body.speed * Stage::frame_seconds, 2 * body.radius, Gait::gravity};
  }

 private:
  void touch(const Intent& intent) {
    const Graph& graph = *site_.graph;
    for (std::size_t i = 0; i < touched_.size() && seen_.outcome == Outcome::playing; ++i) {
      if (!graph.landmarks[i].is_touched(graph.setting.build, stage_.stance().feet)) continue;
      if (site_.targets[i].role != Role::item) {
        if (!intent.use || (intent.with && intent.with != ThingId(i))) continue;
        seen_.outcome = Outcome::finished;
        left_by_ = site_.ends[i];
      }
      touched_[i] = true;
    }
  }

  const Site& site_;
  Stage stage_;
  Observation seen_;
  std::vector<bool> touched_;
  NodeId left_by_;
};

}  // namespace

std::unique_ptr<Sim> make_sim(const Site& site) { return std::make_unique<SceneSim>(site); }

}  // namespace wend::scene
