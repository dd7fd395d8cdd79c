#include "rules/scene/level_data.hpp"

#include "base/text.hpp"
#include "level/positions.hpp"
#include "rules/scene/causes.hpp"
#include <wend/base/limits.hpp>

namespace wend::scene {
namespace {

std::string rounded(double length) { return cat(std::round(length * 1000) / 1000); }

std::string body_guess(const Map& map, const Body& body) {
  const bool is_typed = !map.jump || map.jump->source == Jump::Source::level;
  const std::string jump =
      body.jump_height > 0
          ? cat(", jumps ", rounded(body.jump_height), " high",
                body.jump_across > 0 ? cat(" and ", rounded(body.jump_across), " far") : "")
      : !map.jump || map.jump->height ? ", cannot jump"
                                      : "";
  return cat("the body has radius ", rounded(body.radius), ", height ", rounded(body.height),
             ", step ", rounded(body.step), " and slope ", rounded(body.slope), jump,
             ", and survives a fall of ", rounded(body.drop), "; [body] in ",
             is_typed ? "the level" : "wend.toml", " sets that");
}

JumpLimits limits_of(const Jump& jump, const Measures& given, const Body& body) {
  // For a person, a ledge of 1.5 and a gap of 4.
  const double height = jump.height.value_or(body.height * 5 / 6);
  const double across = jump.across.value_or(std::max(body.height * 20 / 9, 2.5 * height));
  const bool may_survive = jump.source != Jump::Source::level && !given.drop;
  return {height, across, may_survive ? infinity : body.drop, jump.height.has_value()};
}

Result<Vec3> set_down(const Scene& scene, const Setting& setting, Vec3 at, std::string_view what,
                      const Location& where, bool may_be_in_a_teleport = false) {
  const Result<Stance> stance = setting.set_down(scene.solids(), at, what);
  if (!stance) return Error{stance.error().message, where};
  for (std::size_t i = 0; i < setting.triggers.size(); ++i) {
    if (setting.triggers[i].holds(stance->feet) &&
        !(may_be_in_a_teleport && setting.send_backs[i].is_teleport))
      return Error{cat(what, " at ", position_text(at, 3), " is inside a send-back or a hazard"),
                   where};
  }
  return stance->feet;
}

Location source_of(const Part& part, const Map& map) {
  return part.source.file.empty() ? Location{map.file} : part.source;
}

/// The unknown that a body which is put at `at` would rest on if it were solid, and fall through if
/// it were not.
std::optional<std::uint32_t> unknown_beneath(const Obstacles& unknowns, const BodyMetrics& metrics,
                                             Vec3 at, const Result<Vec3>& feet) {
  const double lowest = feet ? feet->y + metrics.step : -limits::coordinate;
  if (lowest > at.y + metrics.skin) return {};
  return unknowns.within(flat(at), metrics.radius / 2, {lowest, at.y + metrics.step});
}

/// Returns where the body stands at each start. `still` is the scene without its unknowns.
Result<std::vector<Vec3>> stands_of(LevelData& data, const Scene& still, const Setting& setting,
                                    const Obstacles& unknowns) {
  std::vector<Vec3> stands;
  const auto stand = [&](EntityId start, Vec3 feet) {
    data.entities[start].index = static_cast<std::uint32_t>(stands.size());
    stands.push_back(feet);
  };
  for (const EntityId start : data.starts) {
    const Thing& thing = data.entities[start].thing;
    const Result<Vec3> feet = set_down(still, setting, thing.at, "the start", thing.source);
    if (const auto beneath = unknown_beneath(unknowns, setting.metrics, thing.at, feet)) {
      const Unknown& unknown = data.map.unknowns[*beneath];
      doubt_level(data.about,
                  cat("the start rests on ", unknown.part.name, ", which ", unknown.text),
                  unknown.remedies);
      if (!feet) continue;
    }
    if (!feet) return feet.error();
    stand(start, *feet);
  }
  std::erase_if(data.starts, [&](EntityId start) { return data.entities[start].index == nowhere; });
  if (data.starts.empty()) return stands;
  for (const EntityId start : data.doubted_starts) {
    if (const Result<Vec3> feet = set_down(still, setting, data.entities[start].thing.at, "", {}))
      stand(start, *feet);
  }
  return stands;
}

/// Each becomes a send-back to the start, after the map's own.
void add_hazards(LevelData& data, Layout& layout) {
  if (data.starts.empty()) data.map.hazards.clear();
  for (const Hazard& hazard : data.map.hazards) {
    layout.send_backs.push_back({hazard.zone, data.entities[data.starts[0]].thing.at});
    data.map.send_backs.push_back(hazard.part);
  }
  data.map.layout.send_backs = layout.send_backs;
}

Result<void> validate_ends(const Map& map, const Scene& still, const Setting& setting) {
  for (std::size_t i = 0; i + map.hazards.size() < setting.send_backs.size(); ++i) {
    const SendBack& send_back = setting.send_backs[i];
    const Result<Vec3> end =
        set_down(still, setting, send_back.to,
                 send_back.is_teleport ? "the end of a teleport" : "the end of a send-back",
                 source_of(map.send_backs[i], map), send_back.is_teleport);
    if (!end) return end.error();
  }
  for (std::size_t i = 0; i < setting.links.size(); ++i) {
    for (const Vec3 at : {setting.links[i].from, setting.links[i].to}) {
      const Result<Vec3> end =
          set_down(still, setting, at, "an end of a link", source_of(map.links[i].part, map));
      if (!end) return end.error();
    }
  }
  return {};
}

/// The doors that a way cannot take for granted.
std::vector<std::uint16_t> lockable_doors(const LevelData& data) {
  std::vector<std::uint16_t> lockable;
  for (std::size_t i = 0; i < data.doors.size(); ++i) {
    const Entity& door = data.entities[data.doors[i]];
    if (door.ever_locked() || !door.doubt.empty() || data.map.doors[i].is_settable)
      lockable.push_back(static_cast<std::uint16_t>(i));
  }
  return lockable;
}

Result<Target> target_of(Vec3 at, double reach, std::span<const Triangle> shape) {
  Result<Obstacles> surface = Obstacles::of({&shape, 1});
  if (!surface) return surface.error();
  Target target{.at = at, .reach = reach, .shape = std::move(*surface)};
  if (!target.shape.empty()) target.extent = target.extent.joined(target.shape.solids().bounds());
  return target;
}

/// Those of the destinations, and then those of the unknowns that may carry the body off.
Result<std::vector<Target>> targets_of(LevelData& data, const Body& body) {
  std::vector<Target> targets;
  for (const EntityId id : data.destinations) {
    const PlacedEntity& entity = data.entities[id];
    Result<Target> target = target_of(entity.thing.at, entity.reach, entity.shape);
    if (!target) return target.error();
    target->ends = entity.ends_play && entity.doubt.empty() && !entity.is_guarded();
    targets.push_back(std::move(*target));
  }
  for (const Unknown& unknown : data.map.unknowns) {
    const bool carries =
        unknown.kind == Unknown::Kind::ladder || unknown.kind == Unknown::Kind::teleport;
    data.target_of.push_back(carries ? static_cast<std::uint32_t>(targets.size()) : nowhere);
    if (!carries) continue;
    Result<Target> target = target_of(unknown.at, body.radius, unknown.shape);
    if (!target) return target.error();
    target->sought = false;
    targets.push_back(std::move(*target));
  }
  return targets;
}

}  // namespace

Body body_of(const Map& map, const LevelOptions& options) {
  const Measures& given = map.body;
  const Body plain;
  const Body usual = map.in_metres ? Body{.radius = 0.3, .height = 1.8, .step = 0.35} : plain;
  Body body;
  body.radius = options.radius.value_or(given.radius.value_or(usual.radius));
  body.height = options.height.value_or(given.height.value_or(usual.height));
  const double scale = body.height / plain.height;
  body.step = options.step.value_or(given.step.value_or(
      usual.step < body.height ? usual.step : usual.step * (body.height / usual.height)));
  body.slope = options.slope.value_or(given.slope.value_or(plain.slope));
  body.drop = given.drop.value_or(plain.drop * scale);
  body.speed = given.speed.value_or(plain.speed * body.radius / plain.radius);
  body.gravity = given.gravity.value_or(plain.gravity * scale);
  if (map.jump && map.jump->height) {
    body.jump_height = *map.jump->height;
    body.jump_across = map.jump->across.value_or(0);
  }
  return body;
}

Moves reversed(Moves moves) {
  for (auto& [from, to] : moves) std::swap(from, to);
  return moves;
}

Moves LevelData::moves() const {
  Moves all;
  all.reserve(web.legs().size());
  for (const Leg& leg : web.legs()) all.emplace_back(leg.from.index(), leg.to.index());
  return all;
}

void doubt_level(About& about, std::string reason, std::span<const Remedy> remedies) {
  about.doubts.push_back(std::move(reason));
  about.remedies.insert(about.remedies.end(), remedies.begin(), remedies.end());
}

bool LevelData::has_no_exit() const {
  return entities.story().goals.empty() &&
         std::none_of(entities.begin(), entities.end(),
                      [](const PlacedEntity& entity) { return entity.ends_play; });
}

void LevelData::add_legs(const Leg& leg, const LegMoves& moves) {
  std::vector<EntityId> entered;
  DoubtId doubt = leg.doubt;
  for (const std::uint16_t door : moves.doors) {
    entered.push_back(doors[door]);
    if (!doubt) doubt = door_doubts[door];
  }
  Leg model = leg;
  model.doubt = doubt;
  if (!model.thing && !entered.empty()) model.thing = thing_id(entered[0]);
  if (!moves.used) {
    story_legs->add_passage(model, entered, {leg.to});
    return note_moves(moves);
  }
  Cascade leaving(web, model);
  leaving.require(entities[moves.used].needs);
  leaving.end_at(leg.to);
  note_moves(moves);
}

ThingId LevelData::add_spot(const std::string& kind, std::string_view what, Vec3 at,
                            ThingId part_of) {
  return web.add(
      Thing{kind, cat(what, " at ", spot_text(at)), {map.file}, at, map.name, true, part_of});
}

Result<LevelData> LevelData::of(Map map, const LevelOptions& options) {
  const Location file = {map.file};
  if (map.layout.triangles.empty() && map.layout.boxes.empty() && map.unknowns.empty())
    return Error{"there is no ground: it has no faces and no boxes", file};
  if (map.layout.doors.size() >= DoorSet::none)
    return Error{cat("a scene may have at most ", DoorSet::none - 1, " doors"), file};
  const Body body = body_of(map, options);
  std::vector<Triangle> triangles = std::exchange(map.layout.triangles, {});
  Layout layout = map.layout;
  layout.triangles = std::move(triangles);
  Result<Setting> setting = Setting::of(layout, body);
  if (!setting) return Error{setting.error().message, file};
  const Result<Scene> still = scene_of(layout);
  if (!still) return Error{still.error().message, file};
  if (!map.unknowns.empty()) map.layout.triangles = layout.triangles;
  std::vector<std::span<const Triangle>> shapes;
  for (const Unknown& unknown : map.unknowns) {
    shapes.emplace_back(unknown.shape);
    map.layout.triangles.insert(map.layout.triangles.end(), unknown.shape.begin(),
                                unknown.shape.end());
  }
  Result<Obstacles> obstacles = Obstacles::of(shapes);
  if (!obstacles) return Error{obstacles.error().message, file};
  Result<Scene> scene = obstacles->empty() ? still : scene_of(map.layout);
  if (!scene) return Error{scene.error().message, file};
  map.layout.triangles = std::vector<Triangle>();
  map.doors.resize(layout.doors.size(), {{"", file}});
  map.elevators.resize(layout.elevators.size(), {"", file});
  map.spinners.resize(layout.spinners.size(), {"", file});
  map.send_backs.resize(layout.send_backs.size(), {"", file});
  map.links.resize(layout.links.size(), {{"", file}});

  About about = {map.name, map.file, "scene", "polygon", 3, {map.name}, map.guesses};
  about.waivers = map.waivers;
  about.guesses.push_back(body_guess(map, body));
  for (const Unknown& unknown : map.unknowns) {
    if (unknown.kind == Unknown::Kind::unplaced)
      doubt_level(about, cat(unknown.part.name, " ", unknown.text), unknown.remedies);
  }
  LevelData data{std::move(about), std::move(map), std::move(*scene)};
  if (const Result<void> done = add_entities(data, options); !done) return done.error();
  if (data.map.jump) data.jump = limits_of(*data.map.jump, data.map.body, body);
  if (!(data.jump.height >= 0 && data.jump.across >= 0))
    return Error{"a jump's height and length may not be below zero", file};
  // Without an exit, the largest stretch of ground is where a player is free, so size must be area.
  if (data.has_no_exit()) data.about.measure = "cell";
  add_hazards(data, layout);
  if (!data.map.hazards.empty()) setting = Setting::of(layout, body);
  if (!setting) return Error{setting.error().message, file};
  if (const Result<void> valid = validate_ends(data.map, *still, *setting); !valid)
    return valid.error();
  const Result<std::vector<Vec3>> stands = stands_of(data, *still, *setting, *obstacles);
  if (!stands) return stands.error();
  if (!data.starts.empty())
    data.stage = *Stage::begin(layout, *still, body, data.entities[data.starts[0]].thing.at);
  Result<std::vector<Target>> targets = targets_of(data, body);
  if (!targets) return Error{targets.error().message, file};
  data.lockable = lockable_doors(data);
  Result<NavGraph> graph = NavGraph::build(layout, body, *stands, std::move(*targets),
                                           std::move(*obstacles), data.lockable, &*still);
  if (!graph) return Error{graph.error().message, file};
  data.graph = std::make_shared<NavGraph>(std::move(*graph));
  return data;
}

std::unique_ptr<LevelData> LevelData::surveyed() const {
  auto data = std::make_unique<LevelData>(*this);
  auto whole = std::make_shared<NavGraph>(*graph);
  whole->survey(jump);
  data->graph = std::move(whole);
  derive(*data);
  return data;
}

}  // namespace wend::scene
