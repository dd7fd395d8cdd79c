#include "formats/mesh/declarations.hpp"

#include <array>

#include "base/ranges.hpp"
#include "base/text.hpp"
#include "formats/mesh/names.hpp"
#include "text/fold.hpp"
#include "text/parse.hpp"

namespace wend::formats {
namespace {

std::optional<Declaration> declared_by_class(std::string_view kind) {
  constexpr auto words =
      std::to_array<std::pair<std::string_view, Role>>({{"door", Role::door},
                                                        {"gate", Role::door},
                                                        {"key", Role::key},
                                                        {"switch", Role::control},
                                                        {"lever", Role::control},
                                                        {"button", Role::control},
                                                        {"event", Role::event},
                                                        {"teleport", Role::warp},
                                                        {"teleporter", Role::warp},
                                                        {"warp", Role::warp},
                                                        {"link", Role::warp},
                                                        {"ladder", Role::ladder},
                                                        {"hazard", Role::hazard}});
  for (const auto& [word, role] : words) {
    if (same_word(trim(kind), word)) return Declaration{role, word == "link"};
  }
  return {};
}

/// A name says no more than what a node looks like, but with the role's own field it says enough.
std::optional<Declaration> declared_by_name(const MeshNode& node) {
  const std::optional<Look> look = look_of(node.name);
  const auto has = [&](std::string_view field) { return !trim(node.extras.text(field)).empty(); };
  if (look == Look::key && has("key")) return Declaration{Role::key};
  if (look == Look::teleport && has("target")) return Declaration{Role::warp};
  if (is_switch(node.name) && has("target")) return Declaration{Role::control};
  if (look == Look::door && (has("key") || has("needs"))) return Declaration{Role::door};
  return {};
}

/// Whether an extra that wend does not read may keep the thing from working.
bool has_other_lock(const tiles::Properties& fields, bool is_explained) {
  return ranges::any_of(fields.all, [&](const tiles::Property& field) {
    const std::string name = lower(field.name);
    const std::string_view value = field.values.empty() ? "" : trim(field.values[0]);
    if (name == "key" || name == "needs" || value.empty() || parse_flag(value) == false)
      return false;
    if (name == "locked" && is_explained) return false;
    return ranges::any_of(
        std::array{"key", "lock", "requir", "need", "condition", "unless", "cost"},
        [&](const char* part) { return name.find(part) != std::string::npos; });
  });
}

}  // namespace

std::vector<std::string> Declaration::list(std::string_view name) const {
  const tiles::Property* field = fields.find(name);
  std::vector<std::string> values;
  for (const std::string& value : field != nullptr ? field->values : std::vector<std::string>()) {
    for (const std::string_view part : split(value, ",")) {
      if (!trim(part).empty()) values.emplace_back(trim(part));
    }
  }
  return values;
}

bool Declaration::flag(std::string_view name) const {
  return parse_flag(trim(fields.text(name))).value_or(false);
}

std::optional<Declaration> declaration_of(const MeshNode& node, std::string_view kind,
                                          const std::optional<PickedRole>& picked) {
  std::optional<Declaration> declared;
  if (picked) {
    const std::array roles = {Role::door, Role::key,    Role::control, Role::event,
                              Role::warp, Role::ladder, Role::hazard};
    if (!ranges::contains(roles, picked->role)) return {};
    declared = {picked->role, same_word(trim(kind), "link"), picked->fields, true};
  } else {
    declared = declared_by_class(kind);
    if (!declared && !node.is_fixture) declared = declared_by_name(node);
  }
  if (!declared || !node.origin) return {};
  declared->fields.inherit(node.extras);
  const auto has = [&](std::string_view field) { return !declared->list(field).empty(); };
  const bool moves_the_story = has("set") || has("clear") || has("add");
  if (declared->role == Role::control && moves_the_story && !has("target"))
    declared->role = Role::event;
  // Whether a door is locked for a reason is known only once all the switches are.
  if (!picked && has_other_lock(declared->fields, declared->role == Role::door)) return {};
  if (moves_the_story != (declared->role == Role::event)) return {};
  const bool has_condition = has("needs") || has("key");
  switch (declared->role) {
    case Role::warp:
      if (declared->list("target").size() != 1 || (has_condition && !declared->is_link)) return {};
      break;
    case Role::ladder:
    case Role::hazard:
      if (has_condition) return {};
      break;
    default:
      break;
  }
  return declared;
}

std::optional<std::string> condition_of(const tiles::Properties& fields) {
  std::vector<std::string> parts;
  if (const tiles::Property* needs = fields.find("needs")) {
    for (const std::string& value : needs->values) {
      if (!trim(value).empty()) parts.push_back(cat("(", value, ")"));
    }
  }
  if (const std::string_view key = trim(fields.text("key")); !key.empty()) {
    if (key.find('\'') != std::string_view::npos) return {};
    parts.push_back(cat("'", key, "'"));
  }
  if (has_other_lock(fields, !parts.empty())) return {};
  return join(parts, " and ");
}

std::vector<std::string> targets_in(const tiles::Properties& fields) {
  std::vector<std::string> all;
  const Declaration holder{.fields = fields};
  for (const char* name : {"target", "targets", "opens", "toggles"}) {
    for (const std::string& target : holder.list(name)) all.push_back(lower(target));
  }
  return all;
}

}  // namespace wend::formats
