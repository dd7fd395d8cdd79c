#pragma once

#include <optional>
#include <string>
#include <vector>

#include "formats/mesh/declarations.hpp"
#include "formats/mesh/names.hpp"
#include "formats/mesh/nodes.hpp"
#include "formats/named_roles.hpp"

namespace wend::formats {

/// All that `wend.toml`, its extras and its name say of one node, in that order of rank.
struct Marks {
  /// What a rule picks it by: its name, or else "node 3".
  std::string name;
  /// The role that a rule gives it.
  std::optional<Role> picked = {};
  std::optional<Marker> marker = {};
  std::optional<Look> look = {};
  Import import = Import::plain;
  /// Whether its extras say that it is solid, or that it is not.
  std::optional<bool> solid = {};
  /// If it is set, `look` says what the node is taken for should it turn out not to be usable.
  std::optional<Declaration> declared = {};
  /// For an exit or an item.
  std::string needs = {};
};

/// One for each node. `roles` may be null.
[[nodiscard]] std::vector<Marks> marks_of(const MeshNodes& file, NamedRoles* roles);

}  // namespace wend::formats
