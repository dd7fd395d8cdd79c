#include "formats/tiled_objects.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "base/text.hpp"
#include "geom/trig.hpp"
#include <wend/base/limits.hpp>

namespace wend::formats {
namespace {

std::string type_of(const Value& property) {
  const std::string type = property["type"].text_or("string");
  constexpr std::array known = {"string", "int",    "float", "bool", "color",
                                "file",   "object", "class", "list"};
  if (std::find(known.begin(), known.end(), type) == known.end()) {
    property.refuse(cat("unknown property type ", in_quotes(type)));
  }
  return type;
}

void add_list(tiles::Properties& properties, const std::string& name,
              const std::vector<const Value*>& items) {
  tiles::Properties found;
  for (const Value* item : items) add_property(found, name, *item);
  tiles::Property list{name};
  for (const tiles::Property& item : found.all) {
    if (item.name == name) {
      list.values.insert(list.values.end(), item.values.begin(), item.values.end());
    } else {
      properties.all.push_back(item);
    }
  }
  properties.all.push_back(std::move(list));
}

// The value of a class property in JSON, whose members state no types.
void add_members(tiles::Properties& properties, const std::string& name, const Value& value) {
  for (const Value& member : value.children) {
    const std::string path = cat(name, ".", member.key);
    if (member.kind == Value::Kind::scalar) properties.all.push_back({path, {member.text}});
    if (member.kind == Value::Kind::list)
      add_list(properties, path, parts_of(value, member.key, ""));
    if (member.kind == Value::Kind::table) add_members(properties, path, member);
  }
}

std::vector<Vec2> points_of(const Value& shape) {
  std::vector<Vec2> points;
  if (shape.kind == Value::Kind::list) {
    for (const Value& point : Value::Member(shape).items()) {
      points.push_back({point["x"].number(), point["y"].number()});
    }
    return points;
  }
  for (const std::string_view pair : split(shape["points"].text(), " \t\n")) {
    const std::vector<std::string_view> parts = split(pair, ",");
    const std::optional<double> x = parts.size() == 2 ? parse_number(parts[0]) : std::nullopt;
    const std::optional<double> y = parts.size() == 2 ? parse_number(parts[1]) : std::nullopt;
    if (!x || !y || std::max(std::abs(*x), std::abs(*y)) > limits::coordinate) {
      shape.refuse(cat(in_quotes(pair), " is not a point"));
    }
    points.push_back({*x, *y});
  }
  return points;
}

// A box whose corners are quarter ellipses with the given radii.
std::vector<Vec2> rounded_box(Vec2 size, Vec2 radii) {
  constexpr int steps = 12;
  std::vector<Vec2> points;
  for (int quarter = 0; quarter < 4; ++quarter) {
    const Vec2 centre{quarter == 0 || quarter == 3 ? size.x - radii.x : radii.x,
                      quarter < 2 ? size.y - radii.y : radii.y};
    for (int step = 0; step <= steps; ++step) {
      const Vec2 unit = unit_at_degrees(90.0 * (quarter * steps + step) / steps);
      points.push_back(centre + Vec2{unit.x * radii.x, unit.y * radii.y});
    }
  }
  return points;
}

// In XML a shape is an empty element, and in JSON a flag.
bool is_marked(const Value::Member& shape) {
  return shape && (shape->kind != Value::Kind::scalar || shape.flag());
}

void refuse_unknown_shapes(const Value& object) {
  constexpr std::array known = {"properties", "propertytypes", "ellipse", "capsule", "point",
                                "polygon",    "polyline",      "text",    "image"};
  for (const Value& child : object.children) {
    if (child.kind == Value::Kind::scalar || child.kind == Value::Kind::absent) continue;
    if (std::find(known.begin(), known.end(), child.key) == known.end()) {
      child.refuse(cat("unknown kind of object ", in_quotes(child.key)));
    }
  }
}

}  // namespace

std::vector<const Value*> parts_of(const Value& parent, std::string_view list,
                                   std::string_view tag) {
  std::vector<const Value*> parts;
  for (const Value& item : parent[list].items()) parts.push_back(&item);
  for (const Value& child : parent.children) {
    if (child.key == tag && child.kind == Value::Kind::table) parts.push_back(&child);
  }
  return parts;
}

void add_property(tiles::Properties& properties, const std::string& name, const Value& property) {
  const std::string type = type_of(property);
  if (type == "class") {
    if (property["value"]) add_members(properties, name, *property["value"]);
    for (const tiles::Property& member : properties_of(property).all) {
      properties.all.push_back({cat(name, ".", member.name), member.values});
    }
  } else if (type == "list") {
    add_list(properties, name, parts_of(property, "value", "item"));
  } else {
    const std::string value = property["value"].text_or(property.text);
    properties.all.push_back({name, {type == "object" && value == "0" ? "" : value}});
  }
}

tiles::Properties properties_of(const Value& holder) {
  tiles::Properties properties;
  for (const Value& property : holder["properties"].items()) {
    // Before Tiled 1.2, JSON properties were a plain table.
    if (property.kind == Value::Kind::scalar) {
      properties.all.push_back({property.key, {property.text}});
    } else {
      add_property(properties, property["name"].text(), property);
    }
  }
  return properties;
}

std::string ObjectSource::type() const {
  for (const Value* holder : {&instance, base}) {
    if (holder == nullptr) continue;
    std::string type = (*holder)["type"].text_or("");
    if (type.empty()) type = (*holder)["class"].text_or("");
    if (!type.empty()) return type;
  }
  return "";
}

Vec2 to_screen(Vec2 vector, Vec2 diamond) {
  return {(vector.x - vector.y) * diamond.x / (2 * diamond.y), (vector.x + vector.y) / 2};
}

tiles::Outline outline_of(const ObjectSource& source, std::optional<Vec2> diamond) {
  refuse_unknown_shapes(source.instance);
  if (source.base != nullptr) refuse_unknown_shapes(*source.base);
  const Vec2 size{source["width"].number_or(0), source["height"].number_or(0)};
  tiles::Outline outline;
  if (source["polygon"]) {
    outline.points = points_of(*source["polygon"]);
  } else if (source["polyline"]) {
    outline = {points_of(*source["polyline"]), false};
  } else if (is_marked(source["point"]) || size == Vec2{}) {
    outline.points = {{}};
  } else if (is_marked(source["ellipse"])) {
    outline.points = rounded_box(size, size / 2);
  } else if (is_marked(source["capsule"])) {
    const double radius = std::min(size.x, size.y) / 2;
    outline.points = rounded_box(size, {radius, radius});
  } else {
    outline.points = {{}, {size.x, 0}, size, {0, size.y}};
  }

  const Vec2 at{source["x"].number_or(0), source["y"].number_or(0)};
  const double rotation = source["rotation"].number_or(0);
  const tiles::Map plane{.diamond = diamond};
  for (Vec2& point : outline.points) {
    // An object turns on screen, not on the ground.
    if (rotation != 0)
      point = plane.from_screen(rotated(diamond ? to_screen(point, *diamond) : point, rotation));
    point = point + at;
  }
  return outline;
}

}  // namespace wend::formats
