#include "formats/native/scene.hpp"

#include <set>

#include "base/text.hpp"
#include "formats/mesh/meshes.hpp"
#include "formats/native/fields.hpp"
#include "formats/native/objects.hpp"
#include "formats/native/rules.hpp"
#include "formats/native/story.hpp"
#include "geom/bounds.hpp"

namespace wend::formats {
namespace {

constexpr std::size_t most_boxes = 100'000;
constexpr std::size_t most_movers = 1000;
constexpr std::size_t most_meshes = 1000;

template <class T>
T valid(T thing, const Value& table) {
  or_refuse_at(validate(thing), table);
  return thing;
}

/// The tables of a list, each with no keys but `keys` and a name.
std::span<const Value> named(std::span<const Value> tables, std::vector<std::string_view> keys) {
  keys.emplace_back("name");
  for (const Value& table : tables) table.allow_only(keys);
  return tables;
}

/// Likewise, with the keys of a box.
std::span<const Value> boxed(const Value::Member& list, std::vector<std::string_view> keys,
                             std::size_t most = most_movers) {
  keys.insert(keys.end(), {"low", "high", "centre", "half"});
  return named(tables_of(list, most), std::move(keys));
}

scene::Zone zone_of(const Value& table) {
  if (!table["low"] && !table["high"])
    return valid(scene::Zone{triple_of(table["centre"]), triple_of(table["half"])}, table);
  if (table["centre"] || table["half"]) table.refuse("give low and high, or centre and half");
  const Vec3 low = triple_of(table["low"]);
  const Vec3 high = triple_of(table["high"]);
  if (least(low, high) != low) table.refuse("\"low\" may not be above \"high\" along any axis");
  return valid(scene::Zone{(low + high) / 2, (high - low) / 2}, table);
}

scene::Box box_of(const Value& table) {
  const scene::Zone zone = zone_of(table);
  const Vec3 turn = table["turn"] ? triple_of(table["turn"]) : Vec3{};
  using scene::Rotation;
  return {zone.centre, zone.half,
          Rotation::about({1, 0, 0}, turn.x)
              .then(Rotation::about({0, 1, 0}, turn.y))
              .then(Rotation::about({0, 0, 1}, turn.z))};
}

/// A plank whose top runs from one point to another.
scene::Box ramp_of(const Value& table) {
  const Vec3 from = triple_of(table["from"]);
  const Vec3 along = triple_of(table["to"]) - from;
  const Vec3 side = cross(along, {0, 1, 0});
  if (length(side) == 0) table.refuse("a ramp's ends may not lie one above the other");
  const double width = table["width"].number();
  const double thickness = table["thickness"].number_or(width / 10);
  scene::Rotation axes = {along / length(along), {}, side / length(side)};
  axes.y = cross(axes.z, axes.x);
  return valid(scene::Box{from + along / 2 - axes.y * (thickness / 2),
                          Vec3{length(along), thickness, width} / 2, axes},
               table);
}

scene::Part scene_part_of(const Value& table) { return {table["name"].text_or(""), table.where()}; }

scene::Object scene_object_of(const Value& table) {
  const Role role =
      class_of(table, {Role::start, Role::exit, Role::item, Role::key, Role::control});
  Entity entity = read_entity(table, role, {"class", "at", "reach"});
  return {.role = role,
          .part = scene_part_of(table),
          .at = triple_of(table["at"]),
          .reach = table["reach"] ? measure_of(table["reach"]) : 0,
          .key = std::move(entity.key),
          .spent = entity.spent,
          .targets = std::move(entity.targets),
          .operation = entity.operation,
          .once = entity.once,
          .needs = std::move(entity.written_needs.text)};
}

void read_body(const Value& table, scene::Map& map) {
  table.allow_only({"radius", "height", "step", "slope", "drop", "speed", "gravity", "jump_height",
                    "jump_across"});
  if (table["jump_across"] || table["jump_height"]) {
    map.jump = {measure_of(table["jump_height"])};
    if (table["jump_across"]) map.jump->across = measure_of(table["jump_across"]);
  }
  scene::Measures& body = map.body;
  for (const auto& [key, measure] : {std::pair("radius", &body.radius),
                                     {"height", &body.height},
                                     {"step", &body.step},
                                     {"slope", &body.slope},
                                     {"drop", &body.drop},
                                     {"speed", &body.speed},
                                     {"gravity", &body.gravity}}) {
    if (table[key]) *measure = measure_of(table[key]);
  }
}

void read_meshes(const Value::Member& list, NamedRoles* roles, scene::Map& map,
                 std::vector<std::filesystem::path>& meshes) {
  const std::vector<std::string> names = list.texts();
  if (names.size() > most_meshes)
    list->refuse(cat("a scene may name at most ", most_meshes, " meshes"));
  std::set<std::filesystem::path> read;
  for (const std::string& name : names) {
    const std::filesystem::path file = beside(map.file, name);
    if (std::error_code error; !std::filesystem::exists(file, error))
      list->refuse(cat("cannot use the mesh ", file.generic_string(), ": no such file"));
    if (read.insert(file).second) add_mesh(meshes.emplace_back(file), roles, map);
  }
}

void read_movers(const Value& root, scene::Map& map) {
  scene::Layout& layout = map.layout;
  for (const Value& table : tables_of(root["door"], most_movers)) {
    Entity entity = read_entity(
        table, Role::door, {"low", "high", "centre", "half", "turn", "slide", "reach", "seconds"});
    scene::Door door = {box_of(table), table["slide"] ? triple_of(table["slide"]) : Vec3()};
    const double scale = map.body.radius ? *map.body.radius / scene::Body().radius : 1;
    door.reach = table["reach"].number_or(door.reach * scale);
    door.seconds = table["seconds"].number_or(door.seconds);
    layout.doors.push_back(valid(door, table));
    map.doors.push_back({scene_part_of(table), std::move(entity.key), entity.open,
                         std::move(entity.written_needs.text)});
  }
  for (const Value& table : boxed(root["elevator"], {"turn", "travel", "seconds", "wait"})) {
    scene::Elevator elevator = {box_of(table), triple_of(table["travel"])};
    elevator.seconds = table["seconds"].number_or(elevator.seconds);
    elevator.wait = table["wait"].number_or(elevator.wait);
    layout.elevators.push_back(valid(elevator, table));
    map.elevators.push_back(scene_part_of(table));
  }
  for (const Value& table : boxed(root["spinner"], {"turn", "axis", "rate"})) {
    scene::Spinner spinner = {box_of(table)};
    if (table["axis"]) spinner.axis = triple_of(table["axis"]);
    spinner.rate = table["rate"].number_or(spinner.rate);
    layout.spinners.push_back(valid(spinner, table));
    map.spinners.push_back(scene_part_of(table));
  }
  for (const Value& table : boxed(root["float_zone"], {}))
    layout.float_zones.push_back(zone_of(table));
  for (const Value& table : boxed(root["send_back"], {"to", "times"})) {
    const auto times = static_cast<unsigned>(table["times"] ? table["times"].whole(1, 63) : 0);
    layout.send_backs.push_back(
        valid(scene::SendBack{zone_of(table), triple_of(table["to"]), times}, table));
    map.send_backs.push_back(scene_part_of(table));
  }
}

void read_links(const Value& root, scene::Map& map) {
  scene::Layout& layout = map.layout;
  for (const Value& table : boxed(root["ladder"], {})) layout.ladders.push_back(zone_of(table));
  for (const Value& table : boxed(root["hazard"], {}))
    map.hazards.push_back({scene_part_of(table), zone_of(table)});
  for (const Value& table : boxed(root["teleport"], {"to"})) {
    layout.send_backs.push_back(
        valid(scene::SendBack{zone_of(table), triple_of(table["to"]), 0, true}, table));
    map.send_backs.push_back(scene_part_of(table));
  }
  for (const Value& table : named(tables_of(root["link"], most_movers),
                                  {"from", "to", "both_ways", "needs", "unless"})) {
    layout.links.push_back(
        {triple_of(table["from"]), triple_of(table["to"]), table["both_ways"].flag_or(false)});
    map.links.push_back({scene_part_of(table), condition_in(table, "needs").text});
  }
}

}  // namespace

scene::Map read_scene_level(const Value& root, std::string name,
                            std::vector<std::filesystem::path>& meshes, NamedRoles* roles) {
  allow_with_story(root, {"version", "scene", "body", "door", "elevator", "spinner", "float_zone",
                          "send_back", "ladder", "teleport", "link", "hazard", "object", "waiver"});
  const Value& still = *root["scene"];
  still.allow_only({"mesh", "boxes", "ramps"});
  scene::Map map{std::move(name), *root.file};
  map.waivers = read_waivers(root);
  if (root["body"]) read_body(*root["body"], map);
  for (const Value& table : tables_of(root["object"]))
    map.objects.push_back(scene_object_of(table));
  read_meshes(still["mesh"], roles, map, meshes);
  for (const Value& table : boxed(still["boxes"], {"turn"}, most_boxes))
    map.layout.boxes.push_back(box_of(table));
  for (const Value& table :
       named(tables_of(still["ramps"], most_boxes), {"from", "to", "width", "thickness"}))
    map.layout.boxes.push_back(ramp_of(table));
  read_movers(root, map);
  read_links(root, map);
  return map;
}

}  // namespace wend::formats
