#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <wend/rules/tiles/map.hpp>
#include <wend/rules/tiles/rules.hpp>

namespace wend::formats {

/// What a rule makes of a thing.
struct PickedRole {
  tiles::Role role = tiles::Role::wall;
  /// Those that the rule itself gives.
  tiles::Properties fields = {};
};

/// Applies a `wend.toml` to things that are in no tile map, such as a portal or a node of a mesh.
/// They are picked as objects are, by `name`, `class`, `where` and `in`.
class NamedRoles {
 public:
  /// The source of each rule that picks something is added to `used`. Both must outlive this.
  NamedRoles(const tiles::Rules& rules, std::string map_name, std::vector<Location>& used);

  [[nodiscard]] const tiles::Rules& rules() const { return rules_; }
  /// That of the first rule that picks the thing, though `[[ignore]]` comes before any other.
  std::optional<tiles::Role> role_of(std::string_view name, std::string_view type);
  std::optional<PickedRole> pick(std::string_view name, std::string_view type,
                                 const tiles::Properties& properties);

 private:
  const tiles::Rules& rules_;
  tiles::Map map_;
  std::vector<Location>& used_;
};

}  // namespace wend::formats
