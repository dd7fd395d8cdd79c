// Makes entities of a scene's objects and doors, and of the start and the goal that a caller names.

#include "base/text.hpp"
#include "level/positions.hpp"
#include "level/references.hpp"
#include "level/story/binding.hpp"
#include "rules/scene/level_data.hpp"
#include "text/fold.hpp"

namespace wend::scene {
namespace {

/// Where items make the verdict, what only looks like an exit has to be within reach as they do.
bool do_exits_end_play(const Map& map, const LevelOptions& options) {
  const auto has = [&](Role role) {
    return std::any_of(map.objects.begin(), map.objects.end(), [&](const Object& object) {
      return object.role == role && object.doubt.empty();
    });
  };
  return !options.goal.empty() || has(Role::exit) || !has(Role::item);
}

Thing typed_thing(const Entity& entity, Role role, const Part& part, Vec3 at, const Map& map) {
  Thing thing = object_thing(entity, role,
                             part.source.file.empty() ? Location{map.file} : part.source, at, 3);
  thing.map = map.name;
  return thing;
}

EntityId add_destination(LevelData& data, PlacedEntity entity) {
  entity.index = static_cast<std::uint32_t>(data.destinations.size());
  return data.destinations.emplace_back(data.entities.add(std::move(entity)));
}

Result<void> add_object(LevelData& data, const Object& object, bool exits_end_play) {
  const Role role = object.role;
  if (!is_sane(object.at) || !(object.reach >= 0 && object.reach <= 1e9))
    return Error{"a place and its reach must be finite, and at most 1e9", object.part.source};
  const bool is_place = role == Role::exit || role == Role::item;
  if (!is_place && role != Role::start && role != Role::key && role != Role::control)
    return Error{cat("an object in a scene cannot be a ", name_of(role)), object.part.source};
  PlacedEntity entity{{.name = object.part.name,
                       .key = object.key,
                       .spent = object.spent,
                       .operation = object.operation,
                       .once = object.once,
                       .targets = object.targets,
                       .doubt = object.doubt,
                       .remedies = object.remedies,
                       .written_needs = {object.needs, object.part.source}},
                      object.reach,
                      object.shape,
                      object.may_be_aim,
                      role == Role::exit && exits_end_play};
  entity.give(role);
  const std::size_t index = data.destinations.size();
  if (is_place) {
    // What only looks like an exit or an item goes by its name alone.
    const bool is_sure = object.doubt.empty() || object.part.name.empty();
    const std::string kind = is_sure ? name_of(entity.ends_play ? Role::exit : Role::item) : "";
    entity.thing = thing_of(kind, index, object.part, object.at, data.map);
  } else {
    if (role == Role::control) entity.number = cat("switch ", index);
    if (role == Role::start) entity.number = cat("start ", data.entities.size() - index);
    entity.thing = typed_thing(entity, role, object.part, object.at, data.map);
    if (role == Role::key && lower(entity.thing.label).find(lower(object.key)) == std::string::npos)
      entity.thing.label += cat(" (", object.key, ")");
  }
  if (role != Role::start) {
    add_destination(data, std::move(entity));
    return {};
  }
  // A second marker in a mesh may be where an enemy spawns, and its remedies would settle that.
  const bool is_sure = object.doubt.empty() && (object.remedies.empty() || data.starts.empty());
  (is_sure ? data.starts : data.doubted_starts).push_back(data.entities.add(std::move(entity)));
  return {};
}

void add_doors(LevelData& data) {
  for (std::size_t i = 0; i < data.map.doors.size(); ++i) {
    const DoorObject& door = data.map.doors[i];
    const Box& box = data.map.layout.doors[i].box;
    PlacedEntity entity{{.name = door.part.name,
                         .number = cat("door ", i),
                         .key = door.key,
                         .open = door.open,
                         .written_needs = {door.needs, door.part.source}}};
    entity.give(Role::door);
    entity.thing = typed_thing(entity, Role::door, door.part,
                               raised(flat(box.centre), bounds_of(box).low.y), data.map);
    data.doors.push_back(data.entities.add(std::move(entity)));
  }
}

void add_links(LevelData& data) {
  for (std::size_t i = 0; i < data.map.links.size(); ++i) {
    const LinkObject& link = data.map.links[i];
    PlacedEntity entity{{.name = link.part.name, .written_needs = {link.needs, link.part.source}}};
    entity.give(Role::warp);
    entity.thing = thing_of("link", i, link.part, data.map.layout.links[i].from, data.map);
    data.links.push_back(data.entities.add(std::move(entity)));
  }
}

void report_doubted_starts(LevelData& data) {
  for (const EntityId id : data.doubted_starts) {
    const Entity& other = data.entities[id];
    if (!data.starts.empty()) {
      data.about.guesses.push_back(cat("play begins at the first start, and not at the one at ",
                                       position_text(other.thing.at, 3)));
    } else {
      doubt_level(data.about, cat("no start was found, though ", other.name, " ", other.doubt),
                  std::span(other.remedies).first(other.remedies.empty() ? 0 : 1));
    }
  }
}

Result<PlacedEntity> end_at(const LevelData& data, std::string_view place, Role role) {
  const Result<Vec3> at = data.locate(place);
  if (!at) return at.error();
  return PlacedEntity{chosen_end(role, place, *at, 3, {data.map.file}, data.map.name)};
}

Result<void> add_goal(LevelData& data, const std::string& place) {
  Result<PlacedEntity> goal = end_at(data, place, Role::exit);
  if (!goal) return goal.error();
  // Baselines know a scene's goal by what was asked for.
  goal->thing = thing_of("goal", 0, {place, {data.map.file}}, goal->thing.at, data.map);
  goal->ends_play = true;
  for (const Object& object : data.map.objects) {
    if (object.at == goal->thing.at) goal->reach = std::max(goal->reach, object.reach);
  }
  data.goal = add_destination(data, std::move(*goal));
  return {};
}

Result<void> add_story_entity(LevelData& data, Entity entity, const WrittenPlace* place) {
  if (place == nullptr) {
    data.entities.add({std::move(entity)});
    return {};
  }
  const std::vector<double>& numbers = place->numbers;
  if (place->object.empty() && numbers.size() != 3)
    return Error{"in a scene, \"at\" must be [X, Y, Z] or a name", place->where};
  const Result<Vec3> at =
      numbers.empty() ? data.locate(place->object) : Vec3{numbers[0], numbers[1], numbers[2]};
  if (!at) return Error{at.error().message, place->where};
  entity.thing.at = *at;
  add_destination(data, {std::move(entity)});
  return {};
}

}  // namespace

Thing thing_of(std::string_view kind, std::size_t index, const Part& part, Vec3 at,
               const Map& map) {
  if (part.name.empty())
    return {cat(kind, " ", index), std::string(kind), part.source, at, map.name};
  const bool says_kind = lower(part.name).starts_with(kind);
  return {part.name, says_kind ? part.name : cat(kind, " ", part.name), part.source, at, map.name};
}

Result<void> add_entities(LevelData& data, const LevelOptions& options) {
  const bool exits_end_play = do_exits_end_play(data.map, options);
  for (const bool starts : {false, true}) {
    for (const Object& object : data.map.objects) {
      if ((object.role == Role::start) != starts) continue;
      if (Result<void> added = add_object(data, object, exits_end_play); !added) return added;
    }
  }
  add_doors(data);
  add_links(data);
  aim_switches(data.entities, data.about);
  const auto add = [&](Entity entity, const WrittenPlace* place) {
    return add_story_entity(data, std::move(entity), place);
  };
  if (Result<void> added = add_story_without_cells(data.map.stories, options.goal.empty(),
                                                   data.entities, add, data.about);
      !added)
    return added;
  report_missing_keys(data.entities, data.about);
  if (!options.start.empty()) {
    Result<PlacedEntity> start = end_at(data, options.start, Role::start);
    if (!start) return start.error();
    data.starts = {data.entities.add(std::move(*start))};
    data.doubted_starts.clear();
  }
  report_doubted_starts(data);
  if (options.goal.empty()) return {};
  return add_goal(data, options.goal);
}

Result<Vec3> LevelData::locate(std::string_view place) const {
  const std::optional<Vec3> at = parse_position(place);
  if (at && split(place, ",").size() == 3) return *at;
  const std::vector<EntityId>& first = starts.empty() ? doubted_starts : starts;
  const Result<std::uint32_t> found =
      find_place(place, entities.names(first.empty() ? EntityId() : first[0]), "X,Y,Z", {map.file});
  if (found) return entities[EntityId(*found)].thing.at;
  if (!at) return found.error();
  return Error{cat("a position in a scene is X,Y,Z with y up, not ", in_quotes(place)), {map.file}};
}

}  // namespace wend::scene
