#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "formats/mesh/nodes.hpp"
#include "formats/named_roles.hpp"

// The nodes whose part in play a file states, in their extras or through a rule: keys, doors,
// switches, events, teleports, links, ladders and hazards. A node that only looks like one, or
// whose statement leaves something out, is not declared, and stays in doubt.
namespace wend::formats {

struct Declaration {
  Role role = Role::door;
  /// For a warp: the player chooses to take it.
  bool is_link = false;
  /// Its extras, with a rule's fields in place of those of the same names.
  tiles::Properties fields = {};
  /// A rule has given it its role.
  bool is_picked = false;

  [[nodiscard]] std::vector<std::string> list(std::string_view name) const;
  [[nodiscard]] bool flag(std::string_view name) const;
};

/// `kind` is the node's class.
[[nodiscard]] std::optional<Declaration> declaration_of(const MeshNode& node, std::string_view kind,
                                                        const std::optional<PickedRole>& picked);

/// For an exit or an item: the condition that its `needs` and its `key` make. Nothing if its extras
/// speak of some other lock.
[[nodiscard]] std::optional<std::string> condition_of(const tiles::Properties& fields);

/// The names that a node's extras give as what it works or leads to.
[[nodiscard]] std::vector<std::string> targets_in(const tiles::Properties& fields);

}  // namespace wend::formats
