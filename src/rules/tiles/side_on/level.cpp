#include "rules/tiles/side_on/level.hpp"

#include <mutex>

#include "base/ranges.hpp"
#include "base/text.hpp"
#include "level/levels.hpp"
#include "level/positions.hpp"
#include "rules/tiles/assembly/art.hpp"
#include "rules/tiles/side_on/frames.hpp"
#include "rules/tiles/side_on/wording.hpp"
#include <wend/level/sim.hpp>

namespace wend::tiles {
namespace {

class SideOnLevel final : public Level {
 public:
  SideOnLevel(LevelData level, SideCourse made)
      : level_(std::move(level)), made_(std::move(made)) {}

  [[nodiscard]] const side::Course& course() const { return made_.course; }
  [[nodiscard]] const About& about() const override { return level_.about; }
  [[nodiscard]] Web derive() const override { return derivation().web; }
  [[nodiscard]] Picture picture() const override {
    const SideOn all = side_on();
    const std::scoped_lock lock(mutex_);
    return draw(all);
  }
  [[nodiscard]] Art art(std::size_t pane) const override { return art_of(level_, pane); }
  [[nodiscard]] Result<std::unique_ptr<Sim>> play(const Web& /*web*/) const override {
    if (level_.starts.empty()) return Error{"no start was found", {level_.about.file}};
    return tiles::play(side_on());
  }

  [[nodiscard]] std::vector<Fact> facts() const override {
    const Area& area = level_.board.grids[level_.offsets[level_.home].grid].area();
    std::vector<Fact> facts = {
        {"shape", "square"},
        {"view", "side"},
        {"origin", to_string(area.origin)},
        figure("width", area.width),
        figure("height", area.height),
        figure("blocked",
               std::count(level_.board.kinds.begin(), level_.board.kinds.end(), CellKind::wall))};
    if (has_controller()) facts.push_back({"controller", words_.controller()});
    facts.push_back(figure("starts", level_.starts.size()));
    for (const Role role : all_roles) {
      const bool is_usual = role >= Role::exit && role <= Role::warp;
      if (is_usual || (is_for_a_side_view(role) && level_.entities.has(role)))
        facts.push_back(level_.entities.count_of(role));
    }
    return facts;
  }

  [[nodiscard]] std::vector<std::string> notes(const Plan& plan) const override {
    if (!has_controller()) return {};
    std::vector<std::string> notes = {words_.controller()};
    const SideDerivation& derived = derivation();
    const side::SureLeg* tightest = nullptr;
    for (const Step step : plan.steps) {
      const auto flight = derived.flights.find(step.leg);
      if (flight == derived.flights.end()) continue;
      const side::SureLeg& leg = *flight->second;
      const bool jumps =
          ranges::any_of(leg.script.holds, [](const side::Hold& hold) { return hold.keys.jump; });
      if (jumps && leg.is_one_flight &&
          JumpWords::spare_of(leg.tight) <
              (tightest != nullptr ? JumpWords::spare_of(tightest->tight) : side::unlimited))
        tightest = &leg;
    }
    if (tightest != nullptr) {
      const Thing thing =
          words_.thing_of(derived.network.survey().room_of(tightest->from), tightest->tight);
      const bool is_late = JumpWords::spare_of(tightest->tight) < 0;
      notes.push_back(cat(thing.label, " is the tightest on the way: it ",
                          is_late ? "must be made after the body has left the ground"
                                  : words_.measure_of(tightest->tight)));
    }
    const std::vector<WrittenJump>& jumps = made_.rules().jumps;
    for (std::size_t i = 0; i < jumps.size(); ++i) {
      if (!derived.jumps_used[i] && ranges::contains(level_.about.maps, jumps[i].map))
        notes.push_back(
            cat("the [[jump]] at ", to_string(jumps[i].source), " names no jump that is in doubt"));
    }
    return notes;
  }

  [[nodiscard]] std::string why_cut_off(NodeId from, const Place& to) const override {
    const SideDerivation& derived = derivation();
    const std::scoped_lock lock(mutex_);
    // It makes spaces and floods as it goes, so it has a network of its own.
    if (!shortfalls_) shortfalls_ = std::make_unique<Explainer>(made_.course);
    const std::optional<side::Shortfall> found = shortfalls_->shortfalls.between(
        vertices_at(derived, from), [&](side::VertexId vertex) { return is_at(vertex, to); });
    if (!found || found->jumps.empty()) return "";
    return words_.text_of(*found) + missing_abilities(derived) + classes_near(found->jumps.front());
  }

  Result<Spot> locate(std::string_view place) const override {
    if (const std::optional<Vec3> at = parse_position(place))
      return Spot{*at, level_.offsets[level_.home].grid};
    const Result<std::vector<Cell>> cells = level_.find(place);
    if (!cells) return cells.error();
    const Cell cell = level_.position_on(*cells).value_or(cells->front());
    return Spot{level_.board.position(cell), level_.board.grid_index(cell)};
  }

  Result<std::vector<Route>> routes(std::span<const Trip> trips,
                                    const RouteOptions& options) const override {
    if (!has_controller())
      return Error{"a route in a side view needs a [controller]", {level_.about.file}};
    std::vector<Route> routes(trips.size());
    parallel_for(trips.size(), options.jobs, [&](std::size_t i, unsigned /*worker*/) {
      routes[i] = find_route(level_, made_, trips[i], options);
    });
    return routes;
  }

  Result<Sight> see(const Spot& from, const Spot& to, const OpenDoors& doors) const override {
    return tiles::see(level_, doors, from, to);
  }
  Result<std::vector<Seen>> view(const Spot& from, double range,
                                 const OpenDoors& doors) const override {
    return tiles::view(level_, doors, from, range);
  }
  Result<std::vector<LevelDoor>> doors() const override { return level_.entities.doors(); }

 private:
  struct Explainer {
    explicit Explainer(const side::Course& course)
        : network(course, side::Network::Stage::explored) {}

    side::Network network;
    side::Shortfalls shortfalls{network};
  };

  [[nodiscard]] bool has_controller() const { return !made_.rules().controller.empty(); }

  [[nodiscard]] const SideDerivation& derivation() const {
    const std::scoped_lock lock(mutex_);
    if (!derivation_) derivation_ = std::make_unique<SideDerivation>(level_, made_);
    return *derivation_;
  }
  [[nodiscard]] SideOn side_on() const { return {level_, made_, derivation()}; }

  // Both networks explore alike, so they give the same numbers to all that is explored.
  [[nodiscard]] std::vector<side::VertexId> vertices_at(const SideDerivation& derived,
                                                        NodeId node) const {
    const side::Survey& survey = shortfalls_->network.survey();
    std::vector<side::VertexId> found;
    for (std::size_t i = 0; node == derived.web.start() && i < level_.starts.size(); ++i)
      found.push_back(survey.vertex_of(made_.course.starts[i]));
    const auto own =
        static_cast<std::size_t>(ranges::find(derived.nodes, node) - derived.nodes.begin());
    if (own < derived.nodes.size() && own < shortfalls_size()) found.emplace_back(own);
    return found;
  }
  [[nodiscard]] std::size_t shortfalls_size() const { return shortfalls_->network.survey().size(); }

  /// Any exit is as good as another. A place without a thing is the start.
  [[nodiscard]] bool is_at(side::VertexId vertex, const Place& place) const {
    const side::Survey& survey = shortfalls_->network.survey();
    if (!place.thing) {
      const auto leads_there = [&](const side::SureLeg& leg) {
        return leg.to == vertex && leg.from == survey.vertex_of(made_.course.starts.front());
      };
      return survey.span_of(vertex) != nullptr &&
             ranges::any_of(derivation_->network.sure_legs(), leads_there);
    }
    return survey.sensor_of(vertex) != nullptr &&
           made_.entity_of(side::SensorId(survey[vertex].index)) == entity_id(place.thing);
  }

  [[nodiscard]] std::string missing_abilities(const SideDerivation& derived) const {
    std::vector<std::string> names;
    for (std::size_t i = 0; i < made_.abilities.size(); ++i) {
      if ((derived.network.obtainable() >> i & 1) == 0) names.push_back(made_.abilities[i].name);
    }
    return names.empty()
               ? ""
               : cat("; no item that grants ", join(names, " or "), " can be reached first");
  }

  [[nodiscard]] std::string classes_near(const side::Shortfall::Jump& jump) const {
    const double far = 8 * made_.course.tile;
    const side::Box near = side::Box{jump.tight.from, jump.tight.from}
                               .joined({jump.tight.to, jump.tight.to})
                               .grown({far, far});
    std::set<std::string> classes;
    std::vector<std::size_t> next(level_.maps.size());
    for (const PlacedEntity& entity : level_.entities) {
      const std::vector<Object>& objects = level_.maps[entity.map_index].map.objects;
      if (next[entity.map_index] == objects.size()) continue;
      const Object& object = objects[next[entity.map_index]++];
      const std::string& called = object.type.empty() ? object.name : object.type;
      const std::optional<side::Box> box =
          entity.roles == 0 && !called.empty() ? box_of(level_, entity) : std::nullopt;
      if (box && level_.offsets[entity.map_index].grid == jump.room && near.overlaps(*box) &&
          classes.size() < 5)
        classes.insert(in_quotes(called));
    }
    if (classes.empty()) return "";
    return cat("; these are near it and have no role: ",
               join(std::vector(classes.begin(), classes.end()), ", "));
  }

  LevelData level_;
  SideCourse made_;
  JumpWords words_{level_, made_};
  /// Both are made when they are first needed.
  mutable std::mutex mutex_;
  mutable std::unique_ptr<const SideDerivation> derivation_;
  mutable std::unique_ptr<Explainer> shortfalls_;
};

void ask_for_a_controller(LevelData& level, std::optional<side::Clearance> needed) {
  const std::string lacks = "the level is side-on, and has no [controller]";
  level.about.doubts.push_back(needed ? cat(lacks, "; it can be finished if the jump is ",
                                            needed->height, " high and ", needed->across, " across")
                                      : lacks);
  const side::Clearance shown = needed.value_or(side::Clearance{3.5, 5});
  level.about.remedies.push_back(
      {"with the game's own jump, in tiles",
       cat("[controller]\njump_height = ", shown.height, "\njump_across = ", shown.across, "\n")});
}

void doubt_tight_starts(LevelData& level, const SideCourse& made) {
  side::Forms forms(made.course);
  for (std::size_t i = 0; i < level.starts.size(); ++i) {
    const side::ArrivalId start = made.course.starts[i];
    if (side::place_at(made.course, start,
                       forms.at(start, made.course.held).controller.size * 0.9999))
      continue;
    level.about.doubts.push_back(cat("the body does not fit at ",
                                     level.entities[level.starts[i].entity].thing.label,
                                     ": it is in a wall by more than the slack"));
    return;
  }
}

}  // namespace

Result<std::unique_ptr<Level>> as_side_on_level(LevelData level,
                                                const std::set<std::string>& granted) {
  suspect_unplayable(level);
  const std::shared_ptr<const SideRules>& rules = level.maps[level.home].rules.side;
  std::optional<side::Clearance> sketch;
  if (!rules || rules->controller.empty()) {
    sketch = level.about.doubts.empty() ? jump_needed_by(level, granted) : std::nullopt;
    ask_for_a_controller(level, sketch);
    sketch = sketch.value_or(side::Clearance{3.5, 5});
  }
  Result<SideCourse> made = course_of(level, granted, sketch);
  if (!made) return made.error();
  if (!level.about.doubts.empty()) made->course.budget = 0;
  if (!sketch) doubt_tight_starts(level, *made);
  return std::unique_ptr<Level>(std::make_unique<SideOnLevel>(std::move(level), std::move(*made)));
}

const side::Course* course_in(const Level& level) {
  return level.about().is_side_on ? &static_cast<const SideOnLevel&>(level).course() : nullptr;
}

}  // namespace wend::tiles
