#include "rules/scene/site.hpp"

#include "base/spelling.hpp"
#include "base/text.hpp"
#include "level/positions.hpp"

namespace wend::scene {
namespace {

Body body_of(const Measures& given, const LevelOptions& options) {
  const Body usual;
  Body body;
  body.radius = options.radius.value_or(given.radius.value_or(usual.radius));
  body.height = options.height.value_or(given.height.value_or(usual.height));
  const double scale = body.height / usual.height;
  body.step = options.step.value_or(
      given.step.value_or(usual.step < body.height ? usual.step : usual.step * scale));
  body.slope = given.slope.value_or(usual.slope);
  body.drop = given.drop.value_or(usual.drop * scale);
  body.speed = given.speed.value_or(usual.speed * body.radius / usual.radius);
  body.gravity = given.gravity.value_or(usual.gravity * scale);
  return body;
}

/// Sorts the map's objects into a start and targets, as the options have it.
Result<void> cast(Site& site, const LevelOptions& options) {
  for (const Object& object : site.map.objects) {
    if (!is_sane(object.at) || !(object.reach >= 0 && object.reach <= 1e9))
      return Error{"a place and its reach must be finite, and at most 1e9", object.part.source};
    if (object.role != Role::start) {
      site.targets.push_back(object);
    } else if (!site.start) {
      site.start = object;
    } else if (options.start.empty()) {
      site.about.guesses.push_back(cat("play begins at the first start, and not at the one at ",
                                       position_text(object.at, 3)));
    }
  }
  if (!options.start.empty()) {
    const Result<Vec3> at = site.locate(options.start);
    if (!at) return at.error();
    site.start = {Role::start, {"", {site.map.file}}, *at};
  }
  if (!options.goal.empty()) {
    const Result<Vec3> at = site.locate(options.goal);
    if (!at) return at.error();
    Object goal = {Role::exit, {options.goal, {site.map.file}}, *at};
    for (const Object& object : site.map.objects) {
      if (object.at == *at) goal.reach = std::max(goal.reach, object.reach);
    }
    site.goal = static_cast<std::uint32_t>(site.targets.size());
    site.targets.push_back(goal);
  }
  return {};
}

Result<Vec3> set_down(const Site& site, const Setting& setting, Vec3 at, std::string_view what,
                      Location where) {
  if (where.file.empty()) where.file = site.map.file;
  const Result<Stance> stance = setting.set_down(site.scene.solids(), at, what);
  if (!stance) return Error{stance.error().message, where};
  const auto holds = [&](const Bounds& trigger) { return trigger.holds(stance->feet); };
  if (std::any_of(setting.triggers.begin(), setting.triggers.end(), holds))
    return Error{cat(what, " at ", position_text(at, 3), " is inside a send-back"), where};
  return stance->feet;
}

}  // namespace

std::string_view name_of(Role role) {
  return role == Role::start ? "start" : role == Role::exit ? "exit" : "item";
}

Result<Vec3> Site::locate(std::string_view place) const {
  if (same_word(place, "start") && start) return start->at;
  for (const Object& object : map.objects) {
    if (same_word(object.part.name, place)) return object.at;
  }
  for (const Object& object : map.objects) {
    if (same_word(name_of(object.role), place)) return object.at;
  }
  const std::optional<Vec3> at = parse_position(place);
  if (at && split(place, ",").size() == 3) return *at;
  std::vector<std::string> names;
  for (const Object& object : map.objects)
    names.insert(names.end(), {object.part.name, std::string(name_of(object.role))});
  return Error{at ? cat("a position in a scene is X,Y,Z with y up, not ", in_quotes(place))
                  : cat("no place is named ", in_quotes(place), did_you_mean(place, names),
                        ", and it is not X,Y,Z"),
               {map.file}};
}

Result<Site> Site::of(Map map, const LevelOptions& options) {
  const Location file = {map.file};
  if (map.layout.triangles.empty() && map.layout.boxes.empty())
    return Error{"there is no ground: it has no faces and no boxes", file};
  const Body body = body_of(map.body, options);
  const Layout layout = map.layout;
  map.layout.triangles = {};
  const Result<Setting> setting = Setting::of(layout, body);
  if (!setting) return Error{setting.error().message, file};
  Result<Scene> scene = scene_of(layout);
  if (!scene) return Error{scene.error().message, file};
  map.doors.resize(layout.doors.size(), {"", file});
  map.elevators.resize(layout.elevators.size(), {"", file});
  map.spinners.resize(layout.spinners.size(), {"", file});
  map.send_backs.resize(layout.send_backs.size(), {"", file});

  About about = {map.name, map.file, "scene", "polygon", 3, {map.name}, map.guesses};
  about.waivers = map.waivers;
  Site site{std::move(about), std::move(map), std::move(*scene)};
  if (const Result<void> done = cast(site, options); !done) return done.error();
  for (std::size_t i = 0; i < layout.send_backs.size(); ++i) {
    const Result<Vec3> end = set_down(site, *setting, layout.send_backs[i].to,
                                      "the end of a send-back", site.map.send_backs[i].source);
    if (!end) return end.error();
  }
  std::vector<Vec3> stands;
  if (site.start) {
    const Result<Vec3> feet =
        set_down(site, *setting, site.start->at, "the start", site.start->part.source);
    if (!feet) return feet.error();
    stands.push_back(*feet);
    site.stage = *Stage::begin(layout, body, site.start->at);
  }
  std::vector<Landmark> landmarks;
  landmarks.reserve(site.targets.size());
  for (const Object& target : site.targets) landmarks.push_back({target.at, target.reach});
  Result<Graph> graph = Graph::weave(layout, body, stands, std::move(landmarks));
  if (!graph) return Error{graph.error().message, file};
  site.graph = std::make_shared<Graph>(std::move(*graph));
  return site;
}

Site Site::surveyed() const {
  Site site = *this;
  auto whole = std::make_shared<Graph>(*graph);
  whole->survey();
  site.graph = std::move(whole);
  derive(site);
  return site;
}

}  // namespace wend::scene
