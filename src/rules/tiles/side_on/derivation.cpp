#include "rules/tiles/side_on/derivation.hpp"

#include <cmath>

#include "base/ranges.hpp"
#include "base/text.hpp"
#include "rules/tiles/side_on/frames.hpp"
#include "rules/tiles/side_on/side_doubts.hpp"

namespace wend::tiles {
namespace {

using side::Sensor;
using side::Survey;
using side::VertexId;

class SideWebBuilder {
 public:
  SideWebBuilder(const LevelData& level, const SideCourse& made, SideDerivation& derivation)
      : level_(level),
        made_(made),
        course_(made.course),
        derivation_(derivation),
        network_(derivation.network),
        survey_(network_.survey()),
        web_(derivation.web),
        story_(level.entities, derivation.logic, derivation.web),
        doubted_(level, made, derivation, touched_),
        words_(level, made),
        forms_(course_) {}

  void derive() {
    add_nodes();
    add_checkpoints();
    name_doubtful_legs();
    for (const side::SureLeg& leg : network_.sure_legs()) add_sure(leg);
    for (const side::DoubtfulLeg& leg : network_.doubtful_legs()) add_doubtful(leg);
    for (const auto& [id, gate] : derivation_.gates) add_landing(id, gate);
    if (!level_.starts.empty()) {
      add_starts();
      add_deaths();
    }
    for (const EntityId id : level_.entities.ids()) add_place(id);
    derivation_.story_nodes = story_.finish();
    doubted_.finish();
    derivation_.ends_by_leaving = doubted_.ends_by_leaving();
  }

 private:
  [[nodiscard]] Footing footing_of(VertexId vertex) const {
    return {derivation_.node_of(vertex), maps_[vertex.index()]};
  }
  [[nodiscard]] EntityId entity_at(VertexId vertex) const {
    return made_.entity_of(side::SensorId(survey_[vertex].index));
  }
  [[nodiscard]] const Condition& needs_of(EntityId id) const {
    const PlacedEntity& entity = level_.entities[id];
    return entity.event ? entity.event->needs : entity.needs;
  }

  void add_nodes() {
    derivation_.nodes.resize(survey_.size());
    maps_.resize(survey_.size());
    derivation_.nodes[Survey::death.index()] =
        web_.add(Node{.size = 0, .transit = surely_respawns_});
    for (std::size_t i = 0; i < maps_.size(); ++i) {
      const VertexId vertex(i);
      if (survey_[vertex].kind < side::Vertex::Kind::arrival || !network_.is_visited(vertex))
        continue;
      const std::uint32_t room = survey_.room_of(vertex);
      const side::Span* span = survey_.span_of(vertex);
      const bool counts = span != nullptr && !survey_.is_at_will(survey_[vertex].space);
      const double extent = counts ? length(span->box.high - span->box.low) : 0;
      derivation_.nodes[i] =
          web_.add(Node{point_of(square_of(level_, room, survey_.point_of(vertex))),
                        static_cast<std::uint64_t>(std::ceil(extent / course_.tile))});
      maps_[i] = span == nullptr ? made_.arrival_maps[survey_[vertex].index]
                                 : map_at(level_, room, survey_.point_of(vertex));
      if (span != nullptr) story_.add_uses_anywhere(footing_of(vertex));
    }
    for (const EntityId id : level_.entities.ids()) {
      const PlacedEntity& entity = level_.entities[id];
      // What nothing leads to is still what opens its doors.
      if (!derivation_.logic.use_of(id).effect.empty()) story_.forced_action_of(id);
      if (entity.event && entity.event->moves) derivation_.gates[id] = story_.gate_of(id);
      if (entity.is(Role::exit) || entity.is(Role::warp))
        derivation_.gates[id] =
            web_.add(Node{.at = entity.thing.at,
                          .size = 0,
                          .transit = made_.arrivals.contains(id) && !entity.is(Role::exit)});
    }
  }

  [[nodiscard]] std::vector<Assign> checkpoint_number(std::size_t number) const {
    std::vector<Assign> digits;
    for (const VarId digit : derivation_.checkpoint) {
      digits.push_back({digit, static_cast<std::uint8_t>(number % 64)});
      number /= 64;
    }
    return digits;
  }

  void add_checkpoints() {
    for (std::size_t most = made_.checkpoints.size(); most > 0; most /= 64)
      derivation_.checkpoint.push_back(web_.add(
          Variable{"checkpoint", static_cast<std::uint8_t>(std::min<std::size_t>(most + 1, 64))}));
    for (std::size_t i = 0; i < made_.checkpoints.size(); ++i) {
      const EntityId id = made_.checkpoints[i];
      checkpoints_[id] = web_.add(
          Action{.effect = checkpoint_number(i + 1), .thing = thing_id(id), .verb = "touch"});
    }
  }

  [[nodiscard]] Condition holding(std::size_t ability) const {
    const AbilitySource& source = made_.abilities[ability];
    if ((course_.held >> ability & 1) != 0) return {};
    return source.flag ? Condition(Test::at_least(source.flag, 1), web_[source.flag].values)
                       : derivation_.logic.holding(source.name);
  }

  /// The cases of one leg, one for each way through its doors, as far as its first effect.
  std::vector<Cascade> set_out(Leg model, side::Kit needs, side::Kit forbids,
                               side::GateSets::Set gates, const Condition& also = {}) {
    std::vector<Condition> parts = {also};
    for (std::size_t i = 0; i < made_.abilities.size(); ++i) {
      const bool is_needed = (needs >> i & 1) != 0;
      if (made_.abilities[i].is_doubted && (is_needed || (forbids >> i & 1) != 0)) {
        model.doubt = doubted_.doubt_of_ability(i);
      } else if (is_needed || (forbids >> i & 1) != 0) {
        parts.push_back(is_needed ? holding(i) : holding(i).negated());
      }
    }
    std::vector<EntityId> doors;
    for (const side::Setting setting : survey_.sets[gates]) {
      const GateSource& gate = made_.gates[setting.gate.index()];
      if (const DoubtId doubt = doubted_.doubt_of_gate(setting)) model.doubt = doubt;
      if (!setting.shut || !model.thing) model.thing = thing_id(gate.entity);
      model.how = Move::walk;
      if (!gate.is_door && gate.doubt_if_open) continue;
      if (!gate.is_door) {
        parts.push_back(setting.shut ? gate.is_shut : gate.is_shut.negated());
      } else if (!setting.shut) {
        doors.push_back(gate.entity);
      } else if (!gate.doubt_if_shut) {
        for (const Logic::DoorPassage& passage : derivation_.logic.passages({&gate.entity, 1})) {
          if (passage.sure) parts.push_back(passage.allowed.negated());
        }
      }
    }
    std::vector<Cascade> cases;
    for (const Logic::DoorPassage& passage : derivation_.logic.passages(doors)) {
      Cascade& cascade = cases.emplace_back(web_, passage.leg_like(model, doors));
      if (!passage.sure)
        cascade.distrust(passage.opened_by ? doubted_.doubt_of(passage.opened_by) : DoubtId());
      cascade.require(Condition::all_of({Condition::all_of(parts), passage.allowed}));
      story_.force(cascade, passage.forces);
    }
    return cases;
  }

  void touch(Cascade& cascade, EntityId item) {
    Cascade touching = cascade.fork(level_.entities[item].needs);
    if (!touching.is_over()) touched_[item].push_back(touching.pause());
    cascade.join(std::move(touching));
  }

  void meet(Cascade& cascade, EntityId id, Footing at) {
    const PlacedEntity& entity = level_.entities[id];
    if (cascade.is_over()) return;
    if (entity.is(Role::key) || entity.is_switch()) story_.pick_up(cascade, id);
    if (entity.is(Role::checkpoint)) story_.force(cascade, {&checkpoints_.at(id), 1});
    if (entity.is_touched()) touch(cascade, id);
    if (entity.event) story_.set_off(cascade, id, at);
    if (!entity.is(Role::exit) && !entity.is(Role::warp)) return;
    cascade.concern(thing_id(id));
    cascade.fork(entity.needs).end_at(derivation_.gates.at(id));
  }

  /// A dialogue waits until the body is at rest.
  void meet_all(Cascade& cascade, std::span<const side::SensorId> sensors, Footing at) {
    for (const bool dialogues : {false, true}) {
      for (const side::SensorId sensor : sensors) {
        const PlacedEntity& entity = level_.entities[made_.entity_of(sensor)];
        if ((entity.event && entity.event->opens) == dialogues)
          meet(cascade, made_.entity_of(sensor), at);
      }
    }
  }

  /// Ends the legs at a span, at death, or in a sensor that ends a flight.
  void end_at(Cascade cascade, VertexId to, Footing from) {
    if (to == Survey::death) return cascade.end_at(derivation_.node_of(to));
    if (survey_.sensor_of(to) != nullptr) {
      meet(cascade, entity_at(to), from);
      return cascade.end_at(from.node);
    }
    cascade.is_unsettled = cascade.is_unsettled || from.map != maps_[to.index()];
    story_.rest(std::move(cascade), footing_of(to));
  }

  /// All the legs into one component have one thing, so that one pit is one finding.
  ThingId thing_into(VertexId from, VertexId to, side::Kit kit, bool is_notable) {
    if (survey_.span_of(to) == nullptr) return {};
    const VertexId component = network_.component_of(to, kit);
    if (component == network_.component_of(from, kit) && !is_notable) return {};
    ThingId& thing = things_[{is_notable ? to : component, is_notable}];
    if (!thing)
      thing = web_.add(
          words_.thing_into(survey_.room_of(to), survey_.point_of(from), survey_.point_of(to)));
    return thing;
  }

  void add_at_rest(const side::SureLeg& leg) {
    const Footing at = footing_of(leg.from);
    const EntityId id = made_.entity_of(leg.script.wanted);
    const PlacedEntity& entity = level_.entities[id];
    if (!derivation_.touches.emplace(std::pair(at.node, id), &leg).second) return;
    if (leg.via || entity.is_touched())
      touched_[id].push_back(entity.is_guarded() ? story_.add_visit(id, at.node) : at.node);
    if (leg.via) return;
    const std::size_t first = web_.actions().size();
    story_.add_use(id, at);
    for (std::size_t action = first; action < web_.actions().size(); ++action)
      derivation_.uses.emplace(action, &leg);
  }

  void add_flight(const side::SureLeg& leg) {
    const Footing from = footing_of(leg.from);
    const bool ends = survey_.sensor_of(leg.to) != nullptr;
    const bool changes_form = ranges::any_of(
        leg.script.holds, [](const side::Hold& hold) { return hold.form.has_value(); });
    const bool is_notable = (leg.needs & ~course_.held) != 0 && !changes_form &&
                            (leg.needs & course_.passive_abilities()) == 0;
    Leg model{.from = from.node, .how = Move::jump};
    if (leg.met.empty()) model.thing = thing_into(leg.from, leg.to, leg.kit, is_notable);
    if (leg.wears_down) model.doubt = doubted_.doubt_of_wearing_down();
    for (const side::SensorId sensor : leg.met) {
      if (course_[sensor].kind == Sensor::Kind::used &&
          doubted_.doubt_on_use(made_.entity_of(sensor)))
        model.doubt = doubted_.doubt_on_use(made_.entity_of(sensor));
    }
    if (ends && doubted_.doubt_on_use(entity_at(leg.to)))
      model.doubt = doubted_.doubt_on_use(entity_at(leg.to));
    for (Cascade& cascade : set_out(model, leg.needs, leg.forbids, leg.gates,
                                    ends ? needs_of(entity_at(leg.to)) : Condition())) {
      if (leg.via) touch(cascade, made_.entity_of(leg.via));
      meet_all(cascade, leg.met, survey_.span_of(leg.to) != nullptr ? footing_of(leg.to) : from);
      end_at(std::move(cascade), leg.to, from);
    }
  }

  void add_sure(const side::SureLeg& leg) {
    const std::size_t first = web_.legs().size();
    const bool is_at_rest = leg.script.holds.empty() && leg.from == leg.to &&
                            !doubted_.doubt_on_use(made_.entity_of(leg.script.wanted));
    (this->*(is_at_rest ? &SideWebBuilder::add_at_rest : &SideWebBuilder::add_flight))(leg);
    for (std::size_t i = first; i < web_.legs().size(); ++i) {
      if (web_.legs()[i].from == derivation_.node_of(leg.from))
        derivation_.flights.emplace(i, &leg);
    }
  }

  /// Where a body may have touched an item. No leg leads on from there.
  NodeId node_by(EntityId item) {
    NodeId& node = perhaps_touched_[item];
    if (!node) touched_[item].push_back(node = web_.add(Node{level_.entities[item].thing.at, 0}));
    return node;
  }

  // Only a doubtful leg leads to `hub`, so the legs from it may be sure: they stand or fall with
  // it.
  void add_onward(const side::DoubtfulLeg& doubtful, Footing hub) {
    for (const side::PossibleLeg& next : doubtful.leg->onward) {
      if (next.to == doubtful.leg->to) continue;
      const ThingId thing = thing_into(doubtful.from, next.to, doubtful.kit, false);
      add_possible({.from = hub.node, .thing = thing, .how = Move::jump},
                   {doubtful.from, next.kit_after, &next}, 0, hub, true);
    }
  }

  void add_possible(Leg model, const side::DoubtfulLeg& doubtful, side::Kit forbids, Footing from,
                    bool is_onward) {
    const side::PossibleLeg& leg = *doubtful.leg;
    const Sensor* sensor = survey_.sensor_of(leg.to);
    const EntityId id = sensor == nullptr ? EntityId() : entity_at(leg.to);
    const bool is_item = sensor != nullptr && sensor->kind == Sensor::Kind::passive;
    const bool goes_on = sensor != nullptr && sensor->has_effect() && !sensor->may_end;
    if (is_item && is_onward) model.sure = false;
    Footing hub = from;
    if (goes_on && !is_onward) hub.node = web_.add(Node{level_.entities[id].thing.at, 0});
    for (Cascade& cascade :
         set_out(model, doubtful.kit, forbids, leg.gates, id ? needs_of(id) : Condition())) {
      if (is_item) {
        cascade.end_at(node_by(id));
      } else if (goes_on) {
        meet(cascade, id, hub);
        story_.rest(std::move(cascade), hub);
      } else {
        end_at(std::move(cascade), leg.to, from);
      }
    }
    if (hub.node != from.node) add_onward(doubtful, hub);
  }

  [[nodiscard]] Doubt::Kind kind_of(const side::DoubtfulLeg& doubtful) const {
    const side::PossibleLeg& leg = *doubtful.leg;
    const Sensor* sensor = survey_.sensor_of(leg.to);
    const double spare = JumpWords::spare_of(leg.tight);
    const bool is_dead_end = sensor != nullptr && sensor->kind == Sensor::Kind::passive;
    const bool wears_down = leg.to == Survey::death && leg.help &&
                            course_[leg.help].harm == Sensor::Harm::wears_down &&
                            leg.kind == side::PossibleLeg::Kind::flight && spare > 0;
    // Nothing is searched from where no sure leg leads, so only a jump that is short tells of a
    // trap there.
    return is_dead_end || wears_down || (!doubtful.is_near && spare >= 0) ? Doubt::Kind::beyond
                                                                          : Doubt::Kind::passage;
  }

  // A report does without the earliest doubts if it can, so the least likely come first.
  void name_doubtful_legs() {
    std::vector<const side::DoubtfulLeg*> all;
    for (const side::DoubtfulLeg& doubtful : network_.doubtful_legs()) {
      if (doubted_.written_for(doubtful) == nullptr) all.push_back(&doubtful);
    }
    const auto rank = [&](const side::DoubtfulLeg* doubtful) {
      const side::PossibleLeg& leg = *doubtful->leg;
      const side::Tightness ends = doubted_.ends_of(*doubtful);
      return std::tuple(leg.onward.empty(), leg.help || leg.kind == side::PossibleLeg::Kind::flight,
                        -length(ends.to - ends.from));
    };
    std::stable_sort(all.begin(), all.end(), [&](auto* a, auto* b) { return rank(a) < rank(b); });
    for (const side::DoubtfulLeg* doubtful : all)
      jump_doubts_[doubtful] = doubted_.doubt_of_leg(*doubtful, kind_of(*doubtful));
  }

  void add_doubtful(const side::DoubtfulLeg& doubtful) {
    const side::PossibleLeg& leg = *doubtful.leg;
    const Footing from = footing_of(doubtful.from);
    Leg model{.from = from.node, .how = Move::jump};
    if (const WrittenJump* written = doubted_.written_for(doubtful)) {
      if (!written->works) return;
      const ThingId thing = web_.add(words_.thing_of(survey_.room_of(doubtful.from), leg.tight));
      model.forces = {
          web_.add(Action{.thing = thing,
                          .verb = "make",
                          .assumes = cat("the jump from ", to_string(written->from), " to ",
                                         to_string(written->to), " can be made")})};
    } else {
      model.doubt = jump_doubts_.at(&doubtful);
    }
    model.thing = thing_into(doubtful.from, leg.to, doubtful.kit, false);
    add_possible(std::move(model), doubtful, course_.passive_abilities() & ~doubtful.kit, from,
                 false);
  }

  /// `sender` is empty for a start or a checkpoint.
  void arrive(Cascade cascade, side::ArrivalId arrival, EntityId sender) {
    const VertexId vertex = survey_.vertex_of(arrival);
    if (!derivation_.node_of(vertex)) return;
    std::vector<side::SensorId> met =
        side::sensors_at(course_, arrival, forms_.at(arrival, course_.held));
    std::erase_if(met, [&](side::SensorId sensor) {
      const PlacedEntity& entity = level_.entities[made_.entity_of(sensor)];
      const bool chains = sender && (entity.chains || level_.entities[sender].chains);
      return entity.is(Role::warp) && !entity.is(Role::exit) && !chains;
    });
    cascade.is_unsettled = true;
    meet_all(cascade, met, footing_of(vertex));
    story_.rest(std::move(cascade), footing_of(vertex));
  }

  void add_landing(EntityId id, NodeId gate) {
    const auto arrival = made_.arrivals.find(id);
    if (arrival != made_.arrivals.end() && !level_.entities[id].is(Role::exit))
      arrive({web_, {.from = gate, .thing = thing_id(id), .how = Move::warp}}, arrival->second, id);
  }

  void add_starts() {
    web_.set_start(web_.add(Node{level_.board.position(level_.starts.front().cell), 0}));
    for (std::size_t i = 0; i < course_.starts.size(); ++i) {
      const bool is_other = i >= level_.starts.size();
      if (is_other && !level_.has_exit()) break;
      const EntityId start =
          is_other ? level_.other_starts[i - level_.starts.size()].entity : level_.starts[i].entity;
      Cascade cascade(web_,
                      {.from = web_.start(),
                       .thing = is_other || level_.starts.size() > 1 ? thing_id(start) : ThingId(),
                       .how = Move::begin,
                       .doubt = is_other ? doubted_.doubt_of_starting_at(start) : DoubtId()});
      const std::size_t first = web_.legs().size();
      story_.begin(cascade);
      arrive(std::move(cascade), course_.starts[i], {});
      for (std::size_t leg = first; !is_other && leg < web_.legs().size(); ++leg)
        derivation_.beginnings.emplace(leg, i);
    }
  }

  void add_deaths() {
    if (!network_.is_visited(Survey::death)) return;
    const NodeId dead = derivation_.node_of(Survey::death);
    const auto after = [&](std::size_t checkpoint, DoubtId doubt) {
      Leg leg{.from = dead, .how = Move::forced, .doubt = doubt};
      for (const Assign& digit : checkpoint_number(checkpoint))
        leg.guard.push_back(Test::is(digit.var, digit.value));
      return leg;
    };
    const auto respawn = [&](std::size_t checkpoint, side::ArrivalId arrival, EntityId at) {
      Leg leg = after(checkpoint, surely_respawns_ ? DoubtId() : doubted_.doubt_of_respawn());
      if (surely_respawns_)
        leg.forces = {
            web_.add(Action{.thing = thing_id(at),
                            .text = cat("die, and go on from ", level_.entities[at].thing.label)})};
      arrive({web_, std::move(leg)}, arrival, {});
    };
    const bool has_state = web_.variables().size() > derivation_.checkpoint.size();
    const bool restarts = has_state && made_.rules().death == SideRules::Death::restarts;
    for (std::size_t i = 0; i < level_.starts.size() && !restarts; ++i)
      respawn(0, course_.starts[i], level_.starts[i].entity);
    for (std::size_t i = 0; i < made_.checkpoints.size(); ++i)
      respawn(i + 1, made_.arrivals.at(made_.checkpoints[i]), made_.checkpoints[i]);
    if (!has_state || course_.death_keeps_items) return;
    Leg afresh = after(0, doubted_.doubt_of_restart());
    Action reset{.thing = web_[afresh.doubt].thing, .text = "die, and begin again"};
    for (std::size_t var = 0; var < web_.variables().size(); ++var)
      reset.effect.push_back({VarId(var), web_.variables()[var].initial});
    afresh.forces = {web_.add(std::move(reset))};
    afresh.to = web_.start();
    web_.add(std::move(afresh));
  }

  void add_place(EntityId id) {
    const PlacedEntity& entity = level_.entities[id];
    Place place{PlaceKind::item, thing_id(id)};
    if (const auto found = touched_.find(id); found != touched_.end()) place.nodes = found->second;
    if (entity.is_map) {
      place.kind = PlaceKind::map;
      place.required = level_.maps[entity.map_index].rules.reach_all_maps;
      for (std::size_t i = 0; i < maps_.size(); ++i) {
        if (i > 0 && derivation_.nodes[i] && maps_[i] == entity.map_index)
          place.nodes.push_back(derivation_.nodes[i]);
      }
    } else if (entity.is(Role::exit)) {
      place = {entity.is_goal ? PlaceKind::goal : PlaceKind::exit,
               thing_id(id),
               {derivation_.gates.at(id)}};
      if (entity.is_assumed_exit) {
        place.assumes = cat(entity.thing.label, " ends play");
        place.doubt = doubted_.doubt_of(id);
      }
    } else if (!entity.is_touched()) {
      return;
    }
    // It is somewhere, though no leg leads there.
    if (place.nodes.empty() && (entity.is_map || !entity.cells.empty()))
      place.nodes = {node_by(id)};
    web_.add(std::move(place));
  }

  const LevelData& level_;
  const SideCourse& made_;
  const side::Course& course_;
  SideDerivation& derivation_;
  const side::Network& network_;
  const Survey& survey_;
  Web& web_;
  StoryLegs story_;
  std::map<EntityId, std::vector<NodeId>> touched_;
  SideDoubts doubted_;
  JumpWords words_;
  side::Forms forms_;

  bool surely_respawns_ = course_.death_keeps_items && level_.starts.size() == 1;
  /// By vertex.
  std::vector<std::uint32_t> maps_;
  std::map<EntityId, ActionId> checkpoints_;
  std::map<const side::DoubtfulLeg*, DoubtId> jump_doubts_;
  std::map<EntityId, NodeId> perhaps_touched_;
  std::map<std::pair<VertexId, bool>, ThingId> things_;
};

}  // namespace

SideDerivation::SideDerivation(const LevelData& level, const SideCourse& made)
    : network(made.course),
      web(level.entities.begin_web()),
      logic(level.entities, web),
      jumps_used(made.rules().jumps.size()) {
  SideWebBuilder(level, made, *this).derive();
}

}  // namespace wend::tiles
