#include "formats/volume_level.hpp"

#include "base/text.hpp"
#include "formats/rules_file.hpp"

namespace wend::formats {
namespace {

std::vector<double> numbers_of(const Value& list, std::size_t count, std::string_view meaning) {
  std::vector<double> numbers;
  for (const std::string& text : Value::Member(list).texts()) {
    Value one = {Value::Kind::scalar, list.line, list.file, list.key, text};
    numbers.push_back(Value::Member(one).number());
  }
  if (numbers.size() != count) {
    list.refuse(cat(in_quotes(list.key), " needs ", count, " numbers (", meaning, "), not ",
                    numbers.size()));
  }
  return numbers;
}

Vec3 position_of(const Value& list) {
  const std::vector<double> numbers = numbers_of(list, 3, "x, y, z");
  return {numbers[0], numbers[1], numbers[2]};
}

volume::Primitive shape_in(const Value& table) {
  std::optional<volume::Primitive> shape;
  for (const ShapeWord& kind : {sphere_word, box_word, capsule_word}) {
    if (!table[kind.word]) continue;
    const Value& list = *table[kind.word];
    if (shape) list.refuse("give only one of sphere, box and capsule");
    shape = shape_of(kind, numbers_of(list, kind.count, kind.numbers), list.where());
  }
  if (!shape) table.refuse("give a sphere, a box or a capsule");
  return *shape;
}

relic::Part part_of(const Value& table) {
  if (table.kind != Value::Kind::table) table.refuse(cat(in_quotes(table.key), " must be a table"));
  if (table.key.empty() || table.key.starts_with('@'))
    table.refuse(cat("a key may not be empty or begin with @: ", in_quotes(table.key)));
  return {table.key, table["name"].text_or(table.key), table.where()};
}

std::optional<relic::Trigger> trigger_of(const Value::Member& member) {
  if (!member) return {};
  return relic::parse_trigger(member.text(), member->where());
}

void read_contents(const Value& table, Vec3 at, relic::Relic& relic) {
  if (table["item"]) {
    relic.contents.push_back({part_of(table), at, table["item"].text()});
    relic.contents.back().starts = trigger_of(table["starts_when"]);
  } else if (table["starts_when"]) {
    table["starts_when"]->refuse("\"starts_when\" needs an item");
  }
}

std::span<const Value> entries_of(const Value::Member& table) {
  if (table && table->kind != Value::Kind::table)
    table->refuse(cat(in_quotes(table->key), " must be a table with a key for each"));
  return table.items();
}

double size_of(const Value::Member& member, double fallback) {
  const double size = member.number_or(fallback);
  if (size <= 0) member->refuse(cat("a size must be above zero, not ", size));
  return size;
}

}  // namespace

volume::Primitive shape_of(const ShapeWord& kind, std::span<const double> numbers,
                           const Location& where) {
  const auto triple = [&](std::size_t i) {
    return Vec3{numbers[i], numbers[i + 1], numbers[i + 2]};
  };
  volume::Primitive shape = volume::Sphere{triple(0), numbers[3]};
  if (kind.word == box_word.word) shape = volume::Box{triple(0), triple(3)};
  if (kind.word == capsule_word.word) shape = volume::Capsule{triple(0), triple(3), numbers[6]};
  if (const Result<void> valid = validate(shape); !valid)
    throw Refusal(valid.error().message, where);
  return shape;
}

void add_passage(relic::Relic& relic, const relic::Part& from, std::string_view to, double radius,
                 const Location& where) {
  const auto centre = [&](std::string_view key) {
    bool is_other_room = false;
    for (const relic::Piece& room : relic.rooms) {
      if (room.key != key) continue;
      if (const auto* ball = std::get_if<volume::Sphere>(&room.shape)) return ball->centre;
      is_other_room = true;
    }
    throw Refusal(
        cat("a passage needs a chamber at each end, and ", in_quotes(key),
            is_other_room ? " is not a sphere; other rooms join by overlapping" : " is unknown"),
        where);
  };
  const Vec3 a = centre(from.key);
  const Vec3 b = centre(to);
  const volume::Primitive shape =
      shape_of(capsule_word, {{a.x, a.y, a.z, b.x, b.y, b.z, radius}}, where);
  relic.rooms.push_back({{cat(from.key, "-", to), cat("the passage to ", to), where}, shape});
}

relic::Relic read_volume_level(const Value& root, std::string name) {
  root.allow_only({"version", "volume", "rooms", "solids", "places", "barriers", "waiver"});
  const Value& settings = *root["volume"];
  settings.allow_only({"origin", "margin", "step"});
  relic::Relic relic = {{name, std::move(name), settings.where()}};
  if (settings["origin"]) relic.origin = position_of(*settings["origin"]);
  relic.margin = settings["margin"].number_or(relic.margin);
  if (relic.margin < 0) settings["margin"]->refuse("the margin may not be below zero");
  relic.step = size_of(settings["step"], relic.step);
  relic.waivers = read_waivers(root);

  const std::span<const Value> rooms = entries_of(root["rooms"]);
  for (const Value& room : rooms) {
    relic::Part part = part_of(room);
    room.allow_only({"name", "sphere", "box", "capsule", "passages", "item", "starts_when"});
    relic.rooms.push_back({std::move(part), shape_in(room)});
    read_contents(room, centre_of(relic.rooms.back().shape), relic);
  }
  for (const Value& room : rooms) {
    for (const Value& to : entries_of(room["passages"]))
      add_passage(relic, part_of(room), to.key, Value::Member(to).number(), to.where());
  }
  for (const Value& solid : entries_of(root["solids"])) {
    relic::Part part = part_of(solid);
    solid.allow_only({"name", "sphere", "box", "capsule"});
    relic.solids.push_back({std::move(part), shape_in(solid)});
  }
  for (const Value& place : entries_of(root["places"])) {
    relic::Point point = {part_of(place)};
    place.allow_only({"name", "at", "roles", "hidden", "item", "starts_when"});
    point.at = position_of(*place["at"]);
    point.hidden = place["hidden"].flag_or(false);
    for (const std::string& role : place["roles"].texts()) point.roles.push_back(lower(role));
    read_contents(place, point.at, relic);
    relic.points.push_back(std::move(point));
  }
  for (const Value& table : entries_of(root["barriers"])) {
    relic::Part part = part_of(table);
    table.allow_only({"name", "sphere", "opens_when", "clear_with"});
    relic.barriers.push_back({std::move(part), std::get<volume::Sphere>(shape_in(table)),
                              trigger_of(table["opens_when"]), table["clear_with"].texts()});
    if (table["clear_with"]) relic.barriers.back().clear_source = table["clear_with"]->where();
  }
  return relic;
}

}  // namespace wend::formats
