#include "formats/mesh/unknowns.hpp"

#include "base/text.hpp"
#include "level/entities.hpp"
#include "level/remedies.hpp"

namespace wend::formats {
namespace {

using scene::Unknown;

Remedy remedy(std::string when, std::string_view role, std::string_view name) {
  return {std::move(when), role_table(role, picking("name", name))};
}

Unknown unknown(scene::Part part, std::string_view text, std::string if_air, std::string if_solid,
                Unknown::Kind kind = Unknown::Kind::obstacle) {
  std::vector remedies = {remedy(std::move(if_air), "ignore", part.name),
                          remedy(std::move(if_solid), "wall", part.name)};
  return {kind, std::move(part), std::string(text), std::move(remedies)};
}

Unknown helper(scene::Part part, std::string_view text, Unknown::Kind kind) {
  return unknown(std::move(part), text, "if it plays no part",
                 "if it is only solid, and stays where it stands", kind);
}

constexpr std::string_view ladder_text = "looks like a ladder, and may be climbed";

Unknown or_else(Unknown unknown, std::string when, std::string_view role) {
  unknown.remedies.push_back(remedy(std::move(when), role, unknown.part.name));
  return unknown;
}

std::string one(Role role) { return cat(role == Role::start ? "a " : "an ", name_of(role)); }

}  // namespace

bool only_bars(Look look) {
  return look == Look::door || look == Look::key || look == Look::trigger || look == Look::loose;
}

Unknown look_alike(scene::Part part, Look look, bool is_guessed) {
  switch (look) {
    case Look::door:
      return unknown(std::move(part), "looks like a door, and may be open or shut",
                     "if a player can always open it", "if it never opens");
    case Look::key:
      return wall_or_air(std::move(part), "looks like a key, and may or may not be solid");
    case Look::trigger:
      return wall_or_air(std::move(part), "looks like a trigger, and may or may not be solid");
    case Look::hazard:
      return or_else(
          unknown(std::move(part), "looks like water or a hazard, and may not be safe to touch",
                  "if the body passes through it unharmed", "if it is safe and solid"),
          "if it kills", "hazard");
    case Look::loose:
      return wall_or_air(std::move(part), "looks as if it can be moved or broken");
    case Look::ladder:
      if (is_guessed) return helper(std::move(part), ladder_text, Unknown::Kind::teleport);
      return or_else(helper(std::move(part), ladder_text, Unknown::Kind::ladder),
                     "if it is a ladder", "ladder");
    case Look::teleport:
      return helper(std::move(part), "looks as if it carries the body elsewhere",
                    Unknown::Kind::teleport);
    case Look::platform:
      break;
  }
  return helper(std::move(part), "looks like a moving platform, and its course is not known",
                Unknown::Kind::platform);
}

Unknown wall_or_air(scene::Part part, std::string_view text) {
  return unknown(std::move(part), text, "if the body passes through it", "if it is always solid");
}

Unknown marker_or_wall(scene::Part part, Role role) {
  std::vector remedies = {remedy("if it is only a marker", name_of(role), part.name),
                          remedy("if it is solid, and no marker", "wall", part.name)};
  return {Unknown::Kind::obstacle, std::move(part),
          cat("is named as ", one(role), ", and is as large as a wall"), std::move(remedies)};
}

Unknown animated(scene::Part part, const Bounds& travel) {
  return helper(std::move(part), "is animated, and may bar a way or carry the body",
                travel.low == travel.high ? Unknown::Kind::obstacle : Unknown::Kind::ladder);
}

Unknown rough_collider(scene::Part part) {
  return unknown(std::move(part), "is a collider of which only a box around it is known",
                 "if it plays no part", "if that box is near enough");
}

Unknown hollow_hull(scene::Part part) {
  return unknown(std::move(part), "collides as its convex hull, which may fill its hollows",
                 "if it plays no part", "if it collides as it is drawn");
}

Unknown unread_collider(scene::Part part) {
  std::vector remedies = {remedy("if it plays no part", "ignore", part.name)};
  return {Unknown::Kind::unplaced, std::move(part), "has a collider whose shape is not read",
          std::move(remedies)};
}

void add_marker_doubt(scene::Object& marker, std::string_view name, bool is_doubted, bool is_key) {
  const Role role = marker.role;
  if (!is_doubted && role != Role::start) return;
  if (is_doubted) marker.doubt = cat("looks like ", is_key ? "a key" : one(role));
  if (role == Role::start) {
    marker.remedies = {{"if play always begins there", cat("[[start]]\n", picking("name", name))},
                       remedy("if play never begins there", "ignore", name)};
    return;
  }
  marker.remedies = {
      remedy(role == Role::exit ? "if it is an exit" : "if a player should be able to get it",
             name_of(role), name),
      remedy("if it plays no part", "ignore", name)};
}

}  // namespace wend::formats
