#include "formats/scene_level.hpp"

#include "base/text.hpp"
#include "formats/rules_file.hpp"
#include "geom/bounds.hpp"
#include <wend/formats/meshes.hpp>

namespace wend::formats {
namespace {

void add_mesh(const std::filesystem::path& path, scene::Map& map) {
  const std::string extension = lower(path.extension().string());
  if (extension == ".obj") return read_obj(path, map);
  if (extension == ".gltf" || extension == ".glb") return read_gltf(path, map);
  throw Refusal("a mesh is an .obj, a .gltf or a .glb", {path.generic_string()});
}

Vec3 triple_of(const Value::Member& member) {
  const Value& list = *member;
  std::vector<double> numbers;
  for (const std::string& text : member.texts()) {
    const Value one = {Value::Kind::scalar, list.line, list.file, list.key, text};
    numbers.push_back(Value::Member(one).number());
  }
  if (numbers.size() != 3)
    list.refuse(cat(in_quotes(list.key), " needs 3 numbers (x, y, z), not ", numbers.size()));
  return {numbers[0], numbers[1], numbers[2]};
}

template <class T>
T valid(T thing, const Value& table) {
  if (const Result<void> result = validate(thing); !result) table.refuse(result.error().message);
  return thing;
}

/// The tables of a list, each with no keys but `keys`, and those of a box if `boxed`.
std::span<const Value> tables_of(const Value::Member& list, std::vector<std::string_view> keys,
                                 bool boxed = true) {
  if (list && (list->kind != Value::Kind::list || !list->packed.empty()))
    list->refuse(cat(in_quotes(list->key), " must be a list of tables"));
  keys.emplace_back("name");
  if (boxed) keys.insert(keys.end(), {"low", "high", "centre", "half"});
  for (const Value& table : list.items()) {
    if (table.kind != Value::Kind::table)
      table.refuse(cat(in_quotes(list->key), " must be a list of tables"));
    table.allow_only(keys);
  }
  return list.items();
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

scene::Part part_of(const Value& table) { return {table["name"].text_or(""), table.where()}; }

void read_body(const Value& table, scene::Measures& body) {
  table.allow_only({"radius", "height", "step", "slope", "drop", "speed", "gravity"});
  for (const auto& [key, measure] : {std::pair("radius", &body.radius),
                                     {"height", &body.height},
                                     {"step", &body.step},
                                     {"slope", &body.slope},
                                     {"drop", &body.drop},
                                     {"speed", &body.speed},
                                     {"gravity", &body.gravity}}) {
    if (!table[key]) continue;
    *measure = table[key].number();
    if (**measure < 0) table[key]->refuse(cat("the body's ", key, " may not be below zero"));
  }
}

void read_movers(const Value& root, scene::Map& map) {
  scene::Layout& layout = map.layout;
  for (const Value& table : tables_of(root["door"], {"turn", "slide", "reach", "seconds"})) {
    scene::Door door = {box_of(table), triple_of(table["slide"])};
    const double scale = map.body.radius ? *map.body.radius / scene::Body().radius : 1;
    door.reach = table["reach"].number_or(door.reach * scale);
    door.seconds = table["seconds"].number_or(door.seconds);
    layout.doors.push_back(valid(door, table));
    map.doors.push_back(part_of(table));
  }
  for (const Value& table : tables_of(root["elevator"], {"turn", "travel", "seconds", "wait"})) {
    scene::Elevator elevator = {box_of(table), triple_of(table["travel"])};
    elevator.seconds = table["seconds"].number_or(elevator.seconds);
    elevator.wait = table["wait"].number_or(elevator.wait);
    layout.elevators.push_back(valid(elevator, table));
    map.elevators.push_back(part_of(table));
  }
  for (const Value& table : tables_of(root["spinner"], {"turn", "axis", "rate"})) {
    scene::Spinner spinner = {box_of(table)};
    if (table["axis"]) spinner.axis = triple_of(table["axis"]);
    spinner.rate = table["rate"].number_or(spinner.rate);
    layout.spinners.push_back(valid(spinner, table));
    map.spinners.push_back(part_of(table));
  }
  for (const Value& table : tables_of(root["float_zone"], {}))
    layout.float_zones.push_back(zone_of(table));
  for (const Value& table : tables_of(root["send_back"], {"to", "times"})) {
    const auto times = static_cast<unsigned>(table["times"] ? table["times"].whole(1, 63) : 0);
    layout.send_backs.push_back(
        valid(scene::SendBack{zone_of(table), triple_of(table["to"]), times}, table));
    map.send_backs.push_back(part_of(table));
  }
}

}  // namespace

std::optional<scene::Role> role_in(std::string_view name, bool has_shape) {
  const std::string text = lower(trim(name));
  for (const auto& [word, role] :
       {std::pair<std::string_view, scene::Role>("start", scene::Role::start),
        {"exit", scene::Role::exit},
        {"item", scene::Role::item}}) {
    if (!text.starts_with(word)) continue;
    const std::string_view rest = std::string_view(text).substr(word.size());
    if (rest.find_first_not_of(" ._-:0123456789") == std::string_view::npos) return role;
    if (!has_shape && std::string_view(" ._-:").find(rest[0]) != std::string_view::npos)
      return role;
  }
  return {};
}

Vec3 foot_of(std::span<const Vec3> points) {
  Bounds bounds = {points.front(), points.front()};
  for (const Vec3 point : points) bounds = bounds.joined({point, point});
  return {bounds.centre().x, bounds.low.y, bounds.centre().z};
}

Result<scene::Map> read_mesh(const std::filesystem::path& path) {
  return attempt(path, [&] {
    scene::Map map{path.stem().string(), path.generic_string()};
    add_mesh(path, map);
    return map;
  });
}

scene::Map read_scene_level(const Value& root, std::string name,
                            std::vector<std::filesystem::path>& meshes) {
  root.allow_only({"version", "scene", "body", "door", "elevator", "spinner", "float_zone",
                   "send_back", "object", "waiver"});
  const Value& still = *root["scene"];
  still.allow_only({"mesh", "boxes", "ramps"});
  scene::Map map{std::move(name), *root.file};
  map.waivers = read_waivers(root);
  if (root["body"]) read_body(*root["body"], map.body);
  for (const Value& table : tables_of(root["object"], {"class", "at", "reach"}, false)) {
    const auto role = static_cast<scene::Role>(table["class"].choice({"start", "exit", "item"}));
    map.objects.push_back(
        {role, part_of(table), triple_of(table["at"]), table["reach"].number_or(0)});
  }
  for (const std::string& file : still["mesh"].texts())
    add_mesh(meshes.emplace_back(beside(map.file, file)), map);
  for (const Value& table : tables_of(still["boxes"], {"turn"}))
    map.layout.boxes.push_back(box_of(table));
  for (const Value& table : tables_of(still["ramps"], {"from", "to", "width", "thickness"}, false))
    map.layout.boxes.push_back(ramp_of(table));
  read_movers(root, map);
  return map;
}

}  // namespace wend::formats
