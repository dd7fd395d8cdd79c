#include "formats/mesh/markers.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "base/ranges.hpp"
#include "base/text.hpp"
#include "text/fold.hpp"
#include "text/parse.hpp"

namespace wend::formats {
namespace {

using Grade = Marker::Grade;

bool is_one_of(std::string_view word, std::initializer_list<std::string_view> words) {
  return std::any_of(words.begin(), words.end(),
                     [&](std::string_view one) { return same_word(one, word); });
}

bool names_a_kind(std::string_view key) {
  return is_one_of(key, {"wend", "class", "type", "role", "tag"});
}

std::string_view class_of(const MeshNode& node) {
  for (const tiles::Property& extra : node.extras.all) {
    if (names_a_kind(extra.name)) return node.extras.text(extra.name);
  }
  return {};
}

/// Blender writes custom properties to `extras`, and Godot its metadata.
void read_extras(const MeshNode& node, Marks& marks) {
  const auto take = [&](std::string_view word) {
    const std::optional<Marker> marker = marker_in(word, true);
    if (marker && (!marks.marker || marker->grade < marks.marker->grade)) marks.marker = marker;
    if (!marks.look) marks.look = look_of(word);
    if (is_one_of(word, {"wall", "floor", "solid"})) marks.solid = true;
  };
  take(node.extras.text("wend"));
  bool is_guarded = false;
  for (const tiles::Property& extra : node.extras.all) {
    const std::string_view value = extra.values.empty() ? "" : trim(extra.values[0]);
    const std::optional<bool> flag = parse_flag(value);
    if (names_a_kind(extra.name)) {
      take(value);
    } else if (is_one_of(extra.name, {"solid", "collision", "collider", "collides", "collide"})) {
      marks.solid = flag != false && !same_word(value, "none");
    } else if (is_one_of(extra.name, {"key", "lock", "locked", "requires", "needs"})) {
      is_guarded = is_guarded || (flag != false && !value.empty());
    } else if (flag == true) {
      take(extra.name);
    }
  }
  const std::optional<Marker> own =
      marks.marker ? marks.marker : marker_in(node.name, node.has_shape);
  const std::optional<std::string> needs = condition_of(node.extras);
  if (own && own->grade != Grade::alike && own->role != Role::start && needs && !marks.look) {
    marks.needs = *needs;
    is_guarded = false;
  }
  if (is_guarded && !marks.look) marks.look = look_of(node.name).value_or(Look::door);
  // What its extras call a start or an exit is one, by whichever word.
  if (marks.marker && marks.marker->grade == Grade::usual) marks.marker->grade = Grade::plain;
}

/// The role, if it is one that a marker may have.
std::optional<Role> place_for(Role role) {
  if (role == Role::start || role == Role::exit || role == Role::item) return role;
  return {};
}

void apply_rule(Role role, Marks& marks) {
  marks.marker.reset();
  marks.look.reset();
  if (const std::optional<Role> place = place_for(role)) marks.marker = Marker{*place};
  if (role == Role::door || role == Role::oneway || role == Role::block || role == Role::ice)
    marks.look = Look::door;
  if (role == Role::key) marks.look = Look::key;
  if (role == Role::control || role == Role::event) marks.look = Look::trigger;
  if (role == Role::warp || role == Role::spring || role == Role::helper)
    marks.look = Look::teleport;
  if (role == Role::ladder) marks.look = Look::ladder;
  if (role == Role::hazard || role == Role::water) marks.look = Look::hazard;
  if (role == Role::mover) marks.look = Look::platform;
  if (role == Role::platform || role == Role::checkpoint || role == Role::ability)
    marks.look = Look::trigger;
}

Marks marks_of(const MeshNode& node, std::size_t index, bool is_group, NamedRoles* roles) {
  Marks marks{node.name.empty() ? cat("node ", index) : node.name};
  marks.import = import_of(node.name);
  if (marks.import == Import::plain) marks.import = import_of(node.mesh_name);
  read_extras(node, marks);
  const bool has_extras = marks.look || marks.solid == true;
  const bool is_stated = marks.marker && marks.marker->grade != Grade::alike;
  if (!is_stated) {
    std::optional<Marker> named = marker_in(node.name, node.has_shape || is_group);
    // "Exit" that is locked is not yet a way out.
    if (named && has_extras && marks.look != Look::trigger) named->grade = Grade::alike;
    if (named) marks.marker = named;
  }
  if (!marks.look && !has_extras) marks.look = look_of(node.name);
  if (marks.marker && marks.look == Look::door && (has_extras || !is_stated))
    marks.marker->grade = Grade::alike;
  if (node.is_fixture) {
    marks.marker.reset();
    if (!node.has_shape) marks.look.reset();
  }
  const std::optional<PickedRole> picked =
      roles != nullptr ? roles->pick(marks.name, class_of(node), node.extras) : std::nullopt;
  if (picked) {
    marks.picked = picked->role;
    apply_rule(picked->role, marks);
    if (const std::optional<std::string> needs = condition_of(picked->fields);
        needs && !needs->empty())
      marks.needs = *needs;
  }
  const bool is_a_place = marks.marker && marks.marker->grade != Grade::alike;
  if (!is_a_place) marks.declared = declaration_of(node, class_of(node), picked);
  if (marks.declared && !marks.look && marks.declared->role != Role::control &&
      marks.declared->role != Role::event)
    apply_rule(marks.declared->role, marks);
  if (!node.origin) marks.marker.reset();
  return marks;
}

/// A rule without `also` takes the place of its role's usual names, in a file where it picks a
/// node.
void drop_replaced(std::vector<Marks>& all, const tiles::Rules& rules) {
  for (const tiles::Meaning& meaning : rules.meanings) {
    const std::optional<Role> place = place_for(meaning.role);
    const auto is_picked = [&](const Marks& marks) { return marks.picked == meaning.role; };
    if (!place || meaning.also || std::none_of(all.begin(), all.end(), is_picked)) continue;
    for (Marks& marks : all) {
      if (!marks.picked && marks.marker && marks.marker->role == place) marks.marker.reset();
    }
  }
}

bool is_declared(const Marks& marks, Role role) {
  return marks.declared && marks.declared->role == role;
}

/// What a declared switch names is a door if it looks like one. Anything else that is named as a
/// target may open or move, and a door that something unknown works is not known either.
void follow_targets(const MeshNodes& file, std::vector<Marks>& all) {
  // By name, whether only declared switches name it.
  std::map<std::string, bool> targets;
  std::set<std::string> names;
  for (std::size_t i = 0; i < all.size(); ++i) {
    if (file.nodes[i].origin) names.insert(lower(all[i].name));
    if (all[i].picked == Role::ignored || all[i].look == Look::teleport) continue;
    const bool is_switch = is_declared(all[i], Role::control);
    for (const std::string& target :
         targets_in(is_switch ? all[i].declared->fields : file.nodes[i].extras)) {
      bool& is_known = targets.try_emplace(target, true).first->second;
      is_known = is_known && is_switch &&
                 ranges::any_of(all[i].declared->list("target"),
                                [&](const std::string& own) { return same_word(own, target); });
    }
  }
  for (std::size_t i = 0; i < all.size(); ++i) {
    Marks& marks = all[i];
    if (is_declared(marks, Role::warp) && !names.contains(lower(marks.declared->list("target")[0])))
      marks.declared.reset();
    const auto target = targets.find(lower(marks.name));
    const bool is_switched = target != targets.end() && target->second;
    if (is_switched && !marks.declared && !marks.picked && !marks.marker &&
        marks.look == Look::door)
      marks.declared = declaration_of(file.nodes[i], "door", {});
    if (is_declared(marks, Role::door) && !marks.declared->is_picked) {
      const Declaration& door = *marks.declared;
      const bool is_explained =
          is_switched || !door.list("key").empty() || !door.list("needs").empty();
      if ((target != targets.end() && !is_switched) || (door.flag("locked") && !is_explained))
        marks.declared.reset();
    }
    if (target != targets.end() && !marks.picked && !marks.marker && !marks.look)
      marks.look = Look::door;
  }
}

/// What looks like a key and is not declared may be the one that a door or an exit lacks.
void doubt_missing_keys(const MeshNodes& file, std::vector<Marks>& all) {
  if (ranges::none_of(
          all, [](const Marks& marks) { return marks.look == Look::key && !marks.declared; }))
    return;
  std::set<std::string> keys;
  for (const Marks& marks : all) {
    if (!is_declared(marks, Role::key)) continue;
    const std::vector<std::string> named = marks.declared->list("key");
    keys.insert(lower(named.empty() ? marks.name : named[0]));
  }
  for (std::size_t i = 0; i < all.size(); ++i) {
    Marks& marks = all[i];
    const tiles::Properties& fields =
        marks.declared ? marks.declared->fields : file.nodes[i].extras;
    const std::string key = lower(trim(fields.text("key")));
    if (key.empty() || keys.contains(key) || marks.picked) continue;
    marks.declared.reset();
    if (!std::exchange(marks.needs, {}).empty() && marks.marker) marks.marker->grade = Grade::alike;
  }
}

}  // namespace

std::vector<Marks> marks_of(const MeshNodes& file, NamedRoles* roles) {
  std::vector<bool> is_group(file.nodes.size());
  for (const MeshNode& node : file.nodes) {
    if (node.parent != no_parent) is_group[node.parent] = true;
  }
  std::vector<Marks> all;
  all.reserve(file.nodes.size());
  for (const MeshNode& node : file.nodes)
    all.push_back(marks_of(node, all.size(), is_group[all.size()], roles));
  if (roles != nullptr) drop_replaced(all, roles->rules());
  follow_targets(file, all);
  doubt_missing_keys(file, all);
  // A group that holds markers of its own kind is only their folder.
  for (std::size_t i = 0; i < all.size(); ++i) {
    const std::uint32_t parent = file.nodes[i].parent;
    if (parent == no_parent || file.nodes[parent].has_shape || !all[parent].marker) continue;
    const std::optional<Marker> own = all[i].marker;
    if (own && own->role == all[parent].marker->role && own->grade <= all[parent].marker->grade)
      all[parent].marker.reset();
  }
  return all;
}

}  // namespace wend::formats
