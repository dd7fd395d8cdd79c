#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "formats/document.hpp"
#include <wend/rules/tiles/map.hpp>

// The parts of Tiled's format that maps, tilesets and templates share, in XML and JSON alike.
namespace wend::formats {

/// The members of a JSON list, or the XML child elements with a tag.
[[nodiscard]] std::vector<const Value*> parts_of(const Value& parent, std::string_view list,
                                                 std::string_view tag);

[[nodiscard]] tiles::Properties properties_of(const Value& holder);
/// Adds a property in the JSON form, whose value may be a list or a class.
void add_property(tiles::Properties& properties, const std::string& name, const Value& property);

/// An object, and the template that fills in what it leaves out.
struct ObjectSource {
  const Value& instance;
  const Value* base = nullptr;

  Value::Member operator[](std::string_view name) const {
    return base == nullptr || instance[name] ? instance[name] : (*base)[name];
  }
  [[nodiscard]] std::string type() const;
};

/// The outline of an object that shows no tile, turned and placed. `diamond` is the size of a cell
/// on screen if the object's coordinates are isometric.
[[nodiscard]] tiles::Outline outline_of(const ObjectSource& source, std::optional<Vec2> diamond);

/// A vector on an isometric plane, as it shows on screen.
[[nodiscard]] Vec2 to_screen(Vec2 vector, Vec2 diamond);

}  // namespace wend::formats
