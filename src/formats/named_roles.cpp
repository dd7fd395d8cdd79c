#include "formats/named_roles.hpp"

#include <algorithm>

#include "rules/tiles/meaning/matching.hpp"

namespace wend::formats {

NamedRoles::NamedRoles(const tiles::Rules& rules, std::string map_name, std::vector<Location>& used)
    : rules_(rules), map_{.name = std::move(map_name), .layers = {{}}}, used_(used) {}

std::optional<tiles::Role> NamedRoles::role_of(std::string_view name, std::string_view type) {
  const std::optional<PickedRole> picked = pick(name, type, {});
  return picked ? std::optional(picked->role) : std::nullopt;
}

std::optional<PickedRole> NamedRoles::pick(std::string_view name, std::string_view type,
                                           const tiles::Properties& properties) {
  const tiles::Object object{
      .name = std::string(name), .type = std::string(type), .properties = properties};
  const tiles::Candidate candidate(map_, object);
  std::optional<PickedRole> picked;
  for (const tiles::Meaning& meaning : rules_.meanings) {
    // A rule for tile shapes, names or single properties says nothing of the whole thing.
    if (meaning.shapes || meaning.names || !meaning.properties.empty()) continue;
    const std::optional<tiles::Properties> captured = candidate.match(meaning.selector);
    if (!captured) continue;
    if (std::find(used_.begin(), used_.end(), meaning.source) == used_.end())
      used_.push_back(meaning.source);
    if (picked && meaning.role != tiles::Role::ignored) continue;
    picked = {meaning.role};
    for (const auto& [field, recipe] : meaning.fields)
      picked->fields.all.push_back({field, candidate.field(meaning, *captured, field)});
  }
  return picked;
}

}  // namespace wend::formats
