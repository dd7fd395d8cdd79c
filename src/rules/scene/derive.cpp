// Derives a scene's web from its navigation graph.

#include <map>
#include <set>

#include "base/text.hpp"
#include "geom/trig.hpp"
#include "rules/scene/causes.hpp"
#include "rules/scene/doubts.hpp"

namespace wend::scene {
namespace {

class WebBuilder {
 public:
  explicit WebBuilder(LevelData& data) : data_(data), graph_(*data.graph), web_(data.web) {}

  void run() {
    add_things();
    StoryLegs story(data_.entities, *data_.logic, web_);
    data_.story_legs = &story;
    add_nodes();
    find_pits();
    add_ways();
    data_.story_nodes = story.finish();
    data_.story_legs = nullptr;
    data_.note_moves({});
  }

 private:
  void add_ways() {
    for (std::size_t i = 0, count = web_.nodes().size(); i < count; ++i)
      data_.story_legs->add_uses_anywhere({NodeId(i)});
    data_.note_moves({});
    for (const Link& link : graph_.links) add_link(link);
    doubts_.follow_sure_legs();
    for (const DoubtedLink& doubt : graph_.doubts) add_doubt(doubt);
    add_door_exits();
    for (const EntityId id : data_.destinations) {
      const PlacedEntity& entity = data_.entities[id];
      if (entity.is_switch() || entity.event) {
        add_uses(id);
      } else {
        add_place(id);
      }
      if (entity.is(Role::key)) add_uses(id);
    }
    if (data_.starts.empty()) return;
    add_starts();
    doubts_.finish();
    if (!graph_.surveyed) add_unsurveyed();
    web_.set_start(data_.story_legs->add_opening({data_.source = web_.start()}));
  }

  [[nodiscard]] NodeId node(std::uint32_t nav_node) const { return data_.web_node(nav_node); }

  ThingId add_thing(std::string_view kind, std::size_t index, const Part& part, Vec3 at) {
    return web_.add(thing_of(kind, index, part, at, data_.map));
  }

  [[nodiscard]] bool is_hazard(std::size_t send_back) const {
    return send_back + data_.map.hazards.size() >= data_.map.layout.send_backs.size();
  }

  void add_things() {
    web_ = data_.entities.begin_web();
    data_.logic = std::make_shared<Logic>(data_.entities, web_);
    data_.ends.resize(data_.destinations.size());
    for (const EntityId id : data_.doors) {
      const Entity& door = data_.entities[id];
      data_.door_doubts.push_back(door.doubt.empty()
                                      ? DoubtId()
                                      : web_.add(Doubt{thing_id(id), door.doubt, door.remedies}));
    }
    const Layout& layout = data_.map.layout;
    for (std::size_t i = 0; i < layout.spinners.size(); ++i)
      spinners_.push_back(
          add_thing("spinner", i, data_.map.spinners[i], layout.spinners[i].box.centre));
    for (std::size_t i = 0; i < layout.elevators.size(); ++i)
      elevators_.push_back(
          add_thing("elevator", i, data_.map.elevators[i], layout.elevators[i].box.centre));
    for (std::size_t i = 0; i < layout.send_backs.size(); ++i) {
      const SendBack& send_back = layout.send_backs[i];
      const char* kind = is_hazard(i) ? "hazard" : send_back.is_teleport ? "teleport" : "send-back";
      const ThingId thing = add_thing(kind, i, data_.map.send_backs[i], send_back.zone.centre);
      send_backs_.push_back(thing);
      VarId& counter = data_.counters.emplace_back();
      ActionId& count = counts_.emplace_back();
      if (is_hazard(i))
        count = web_.add(
            Action{.thing = thing, .assumes = "a player who dies keeps what they have gained"});
      if (send_back.times == 0) continue;
      counter =
          web_.add(Variable{web_[thing].label, static_cast<std::uint8_t>(send_back.times + 1)});
      count = web_.add(Action{{}, {}, {{counter, 1, Change::add}}, thing, "run into"});
    }
  }

  [[nodiscard]] bool is_over_a_deadly_fall(Vec3 feet) const {
    const Setting& setting = graph_.setting;
    for (int turn = 0; turn < 8; ++turn) {
      const Vec2 out = unit_at_degrees(45.0 * turn) * (5 * setting.metrics.radius);
      const ProbeResult result = graph_.probe().go(feet, feet + raised(out, 0));
      const double deadly = std::max(feet.y - setting.metrics.body.drop, setting.bottom);
      if (!result.safe && !result.trigger && result.end.y < deadly) return true;
    }
    return false;
  }

  void add_nodes() {
    search::Components components = graph_.components();
    const bool by_cells = data_.has_no_exit();
    std::vector<Node> nodes(components.count, {{}, 0});
    for (auto nav_node = static_cast<std::uint32_t>(graph_.nodes.size()); nav_node-- > 0;) {
      Node& own = nodes[components.of[nav_node]];
      own.at = graph_.nodes[nav_node];
      if (graph_.is_polygon(nav_node) && graph_.standable[nav_node] && !by_cells) ++own.size;
    }
    for (const FloorCell& floor_cell : graph_.navmesh.floor_cells) {
      if (by_cells && floor_cell.polygon != nowhere)
        ++nodes[components.of[floor_cell.polygon]].size;
    }
    // Whoever lands on a narrow ledge over a deadly fall starts again, and is not stuck.
    for (std::uint32_t nav_node = 0; nav_node < graph_.nodes.size() && by_cells; ++nav_node) {
      Node& own = nodes[components.of[nav_node]];
      if (own.size == 0 && !own.deadly && graph_.standable[nav_node])
        own.deadly = is_over_a_deadly_fall(graph_.nodes[nav_node]);
    }
    for (const Node& one : nodes) web_.add(one);
    data_.web_node_of = std::move(components.of);
  }

  /// A pit is ground from which no way leads to an exit, or without one to a start, together with
  /// all such ground that is joined to it.
  void find_pits() {
    Moves moves;
    const auto note = [&](const auto& all) {
      for (const auto& move : all)
        moves.emplace_back(node(move.from).index(), node(move.to).index());
    };
    note(graph_.links);
    note(graph_.doubts);
    std::vector<std::uint32_t> havens;
    for (const Target& target : graph_.targets) {
      if (target.ends && target.node != nowhere) havens.push_back(node(target.node).index());
    }
    for (const std::uint32_t start : graph_.start_nodes) havens.push_back(node(start).index());
    const std::size_t count = web_.nodes().size();
    const std::vector<bool> free = reached_from(search::Lists(count, reversed(moves)), havens);
    pits_ = search::DisjointSets(count);
    for (const auto& [from, to] : moves) {
      if (!free[from] && !free[to]) pits_.unite(from, to);
    }
  }

  /// All the ways into one pit are parts of one thing, and so make one finding.
  ThingId add_way_down(const Link& link) {
    ThingId& first = ways_in_[pits_.find(node(link.to).index())];
    const ThingId thing = link.kind == LinkKind::jump
                              ? data_.add_spot("jump", "the jump", link.via, first)
                              : data_.add_spot("ledge", "the ledge", link.via, first);
    if (!first) first = thing;
    return thing;
  }

  void add_unsure(NodeId from, NodeId to, ThingId thing) {
    data_.add_legs({.from = from, .to = to, .thing = thing, .sure = false});
  }

  /// Links that come to the same share their legs.
  template <class Make>
  void share(const Link& link, NodeId to, bool sent, Make&& make) {
    const std::tuple key(node(link.from), to, link.mechanism,
                         link.is_timed() ? link.kind : LinkKind::walk, sent, link.doors);
    const auto [found, fresh] = legs_.try_emplace(key);
    auto& [begin, end] = found->second;
    if (fresh) {
      Leg leg = make();
      leg.from = node(link.from);
      leg.to = to;
      begin = data_.leg_moves.size();
      data_.add_legs(leg, {.sent = sent, .doors = link.doors});
      end = data_.leg_moves.size();
    }
    for (std::size_t i = begin; i < end; ++i) data_.leg_moves[i].links.push_back(&link);
  }

  void add_link(const Link& link) {
    const NodeId to = node(link.to);
    const bool leaves = node(link.from) != to;
    if (link.is_free()) {
      if (!leaves) return;
      share(link, to, false,
            [&] { return Leg{.thing = add_way_down(link), .how = Move::one_way}; });
    } else if (link.kind == LinkKind::authored) {
      if (!leaves) return;
      const EntityId used = data_.links[link.mechanism];
      data_.add_legs(
          {.from = node(link.from), .to = to, .thing = thing_id(used), .how = Move::warp},
          {.links = {&link}, .used = used});
    } else if (link.mechanism == nowhere) {
      if (!leaves) return;
      share(link, to, false,
            [&] { return Leg{.how = link.kind >= LinkKind::drop ? Move::one_way : Move::walk}; });
    } else if (link.kind == LinkKind::dash) {
      if (!leaves) return;
      share(link, to, false,
            [&] { return Leg{.thing = spinners_[link.mechanism], .how = Move::one_way}; });
    } else if (link.kind == LinkKind::ride || link.kind == LinkKind::sent) {
      if (!leaves) return;
      const bool sent = link.kind == LinkKind::sent;
      share(link, to, sent, [&] {
        Leg leg{.thing = sent ? send_backs_[link.mechanism] : elevators_[link.mechanism / 2],
                .how = Move::warp};
        if (sent && is_hazard(link.mechanism)) leg.forces = {counts_[link.mechanism]};
        return leg;
      });
    } else {
      const Test spent = Test::is(data_.counters[link.mechanism],
                                  data_.map.layout.send_backs[link.mechanism].times);
      const ThingId thing = send_backs_[link.mechanism];
      if (leaves) share(link, to, false, [&] { return Leg{.guard = {spent}, .thing = thing}; });
      share(link, node(graph_.respawn_nodes[link.mechanism]), true, [&] {
        return Leg{.guard = {{spent.var, spent.allowed - 1}},
                   .forces = {counts_[link.mechanism]},
                   .thing = thing,
                   .how = Move::warp};
      });
    }
  }

  void add_doubt(const DoubtedLink& doubt) {
    doubts_.add_way(node(doubt.from), node(doubt.to), doubt.obstacle, doubt.doors,
                    [&] { return data_.add_spot("gap", label_of(doubt), doubt.at); });
  }

  [[nodiscard]] std::string label_of(const DoubtedLink& doubt) const {
    std::string label = doubt.falls ? "an untried fall" : "a narrow or moving way";
    if (const std::optional<Hurdle> squeeze =
            doubt.falls ? std::nullopt : squeeze_at(graph_, doubt.at))
      label = cat(name_of(*squeeze), " (", need_at(*squeeze, data_), ")");
    const Lock* near = nullptr;
    graph_.setting.locks.each_near({doubt.at, doubt.at}, [&](const Lock& lock) {
      if (near == nullptr || lock.door < near->door) near = &lock;
    });
    if (near == nullptr) return label;
    const Entity& door = data_.entities[data_.doors[near->door]];
    return cat(label, doubt.doors.has(near->door) ? " through " : " over or past ",
               door.name.empty() ? "the door" : door.thing.label);
  }

  /// Those of `doors` that using the entity may lock.
  [[nodiscard]] DoorSet locked_by(const Entity& control, DoorSet doors) const {
    DoorSet locked;
    const bool shuts = control.is_switch() && control.operation != Operation::open;
    const bool moves_the_story = control.event || control.is(Role::key);
    for (const std::uint16_t door : doors) {
      if ((shuts &&
           std::count(control.aimed_at.begin(), control.aimed_at.end(), data_.doors[door]) > 0) ||
          (moves_the_story && data_.entities[data_.doors[door]].is_guarded()))
        locked.add(door);
    }
    return locked;
  }

  // A body that locks a door while it stands in it may walk out on either side.
  void add_door_exits() {
    std::set<std::uint16_t> held;
    for (const EntityId id : data_.destinations) {
      const PlacedEntity& entity = data_.entities[id];
      for (const Touch& touch : graph_.targets[entity.index].maybe) {
        const DoorSet locked = locked_by(entity, touch.inside);
        held.insert(locked.begin(), locked.end());
      }
    }
    for (const auto& [link, inside] : graph_.door_exits) {
      DoorSet others;
      for (const std::uint16_t door : link.doors) {
        if (!inside.has(door) || !held.contains(door)) others.add(door);
      }
      if (others == link.doors) continue;
      data_.add_legs({.from = node(link.from),
                      .to = node(link.to),
                      .thing = data_.add_spot("gap", "the way out of a closing door", link.at),
                      .sure = false},
                     {.doors = others});
    }
  }

  /// Makes the thing for an unsure touch when it is first needed.
  [[nodiscard]] auto last_stretch_to(const Target& target) {
    return [this, &target, gap = ThingId()]() mutable {
      return gap = gap ? gap : data_.add_spot("gap", "the last stretch", target.at);
    };
  }

  void add_use(EntityId id, NodeId at) {
    data_.story_legs->add_use(id, {at});
    data_.note_moves({.used = id});
  }

  /// Of a key, a switch or an event.
  void add_uses(EntityId id) {
    const PlacedEntity& entity = data_.entities[id];
    if (!entity.event && data_.logic->use_of(id).effect.empty()) return;
    const Target& target = graph_.targets[entity.index];
    NodeId sure;
    if (target.node != nowhere &&
        locked_by(entity, graph_.doors_at(graph_.nodes[target.node])).empty()) {
      sure = node(target.node);
      add_use(id, sure);
    }
    auto last_stretch = last_stretch_to(target);
    std::set<std::pair<NodeId, DoorSet>> known;
    for (const Touch& touch : target.maybe) {
      const NodeId near = node(touch.node);
      if (near == sure || !known.emplace(near, touch.doors).second) continue;
      // Each doubtful approach has a node of its own, since a shared one would join them.
      const NodeId aside = web_.add(Node{target.at, 0});
      add_use(id, aside);
      if (touch.jumps) {
        doubts_.note_use(touch, aside, target.at);
      } else {
        doubts_.add_way(near, aside, touch.obstacle, touch.doors, [&] { return last_stretch(); });
      }
      data_.add_legs({.from = aside, .to = near});
    }
  }

  void add_place(EntityId id) {
    const PlacedEntity& entity = data_.entities[id];
    const Target& target = graph_.targets[entity.index];
    const bool is_item = !entity.ends_play;
    // Out of reach, what may be the real aim leaves the verdict open, whatever exits there are.
    const bool decides =
        entity.may_be_aim && !data_.goal && !doubts_.is_surely_reached(target.node);
    const PlaceKind kind = entity.is_goal || decides ? PlaceKind::goal : PlaceKind::exit;
    Place place{is_item ? PlaceKind::item : kind, thing_id(id)};
    if (!entity.doubt.empty())
      place.doubt = web_.add(Doubt{place.thing, entity.doubt, entity.remedies});
    // A shape that only looks like an exit may as well be a room, so getting there proves nothing.
    const DoubtId unproven = entity.shape.empty() ? DoubtId() : place.doubt;
    // Leaving is a choice, so an exit is a node beside the ground and closes no way across it.
    const auto beside = [&] { return place.nodes.emplace_back(web_.add(Node{target.at, 0})); };
    std::set<std::pair<NodeId, DoorSet>> known;
    if (target.node != nowhere) {
      const NodeId near = node(target.node);
      known.insert({near, {}});
      if (is_item) {
        place.nodes = {near};
      } else {
        data_.add_legs({.from = near, .to = data_.ends[entity.index] = beside(), .doubt = unproven},
                       {.used = id});
      }
    }
    for (const Touch& touch : target.maybe) {
      const NodeId near = node(touch.node);
      if (known.contains({near, {}}) || !known.emplace(near, touch.doors).second) continue;
      if (touch.jumps) {
        doubts_.note_reach(touch, beside(), target.at);
      } else if (unproven && !is_item && touch.obstacle == nowhere) {
        data_.add_legs({.from = near, .to = beside(), .doubt = unproven}, {.doors = touch.doors});
      } else {
        auto last_stretch = last_stretch_to(target);
        const auto gap = [&] { return last_stretch(); };
        doubts_.add_way(near, beside(), touch.obstacle, touch.doors, gap);
        if (is_item) doubts_.add_way(place.nodes.back(), near, touch.obstacle, {}, gap);
      }
    }
    // A teleport that may lead anywhere needs somewhere to lead to.
    if (place.nodes.empty() && !data_.map.unknowns.empty()) beside();
    if (entity.is_guarded()) guard(id, place);
    web_.add(std::move(place));
  }

  // The sure way to an exit has its guard already. Every other node gets one more beyond it.
  void guard(EntityId id, Place& place) {
    for (NodeId& at : place.nodes) {
      if (!place.ends_play()) {
        at = data_.story_legs->add_visit(id, at);
        data_.note_moves({.used = id});
      } else if (at != data_.ends[data_.entities[id].index]) {
        const NodeId near = std::exchange(at, web_.add(Node{web_[at].at, 0}));
        data_.add_legs({.from = near, .to = at, .sure = false}, {.used = id});
      }
    }
  }

  void add_starts() {
    if (data_.starts.size() == 1) return web_.set_start(data_.web_node(data_.starts[0]));
    web_.set_start(web_.add(Node{data_.entities[data_.starts[0]].thing.at, 0}));
    for (const EntityId start : data_.starts) {
      data_.add_legs({.from = web_.start(),
                      .to = data_.web_node(start),
                      .thing = thing_id(start),
                      .how = Move::begin});
    }
  }

  /// With the survey unfinished, nothing can be ruled out.
  void add_unsurveyed() {
    const ThingId rest = web_.add(
        Thing{"gap", "ground that is too vast to survey", {data_.map.file}, {}, data_.map.name});
    const std::size_t count = web_.nodes().size();
    const NodeId anywhere = web_.add(Node{{}, 0});
    for (std::size_t i = 0; i < count; ++i) {
      add_unsure(NodeId(i), anywhere, rest);
      add_unsure(anywhere, NodeId(i), rest);
    }
  }

  LevelData& data_;
  const NavGraph& graph_;
  Web& web_;
  DoubtBuilder doubts_{data_};
  std::vector<ThingId> elevators_;
  std::vector<ThingId> spinners_;
  std::vector<ThingId> send_backs_;
  /// By send-back, what happens as it is set off.
  std::vector<ActionId> counts_;
  search::DisjointSets pits_;
  std::map<std::uint32_t, ThingId> ways_in_;
  std::map<std::tuple<NodeId, NodeId, std::uint32_t, LinkKind, bool, DoorSet>,
           std::pair<std::size_t, std::size_t>>
      legs_;
};

}  // namespace

void derive(LevelData& data) { WebBuilder(data).run(); }

}  // namespace wend::scene
