// Turns the declared nodes of a mesh file into the doors, objects and events of a scene.

#include "formats/mesh/mechanisms.hpp"

#include <map>

#include "base/ranges.hpp"
#include "base/text.hpp"
#include "level/story/story_file.hpp"
#include "text/fold.hpp"

namespace wend::formats {
namespace {

constexpr std::size_t most_mechanisms = 1000;

/// The least box around a shape that is upright, and in line with one of its first edges.
scene::Box upright_box_of(std::span<const scene::Triangle> shape) {
  scene::Box best;
  double least_area = std::numeric_limits<double>::infinity();
  const auto try_along = [&](Vec3 edge) {
    const double size = length(Vec2{edge.x, edge.z});
    if (size < 1e-9) return;
    const Vec3 x = Vec3{edge.x, 0, edge.z} / size;
    const scene::Rotation axes = {x, {0, 1, 0}, cross(x, {0, 1, 0})};
    std::optional<Bounds> box;
    for (const scene::Triangle& triangle : shape) {
      for (const Vec3 corner : triangle) {
        const Vec3 local = {dot(corner, axes.x), corner.y, dot(corner, axes.z)};
        box = box.value_or(Bounds{local, local}).joined({local, local});
      }
    }
    const Vec3 half = (box->high - box->low) / 2;
    const double area = (half.x + 1e-6) * (half.z + 1e-6);
    if (area >= least_area * (1 - 1e-6)) return;
    least_area = area;
    best = {axes(box->centre()), half, axes};
  };
  try_along({1, 0, 0});
  for (const auto& [a, b, c] : shape.first(std::min<std::size_t>(shape.size(), 32))) {
    for (const Vec3 edge : {b - a, c - b, a - c}) try_along(edge);
  }
  return best;
}

scene::Zone zone_around(const Bounds& box) { return {box.centre(), (box.high - box.low) / 2}; }

/// Whether a box can stand for the shape of what has a role.
bool fills_its_box(Role role, std::span<const scene::Triangle> shape) {
  if (role == Role::key || role == Role::control || role == Role::event) return true;
  const std::optional<Bounds> box = bounds_of(shape);
  if (!box) return role == Role::warp;
  const Vec3 size = box->high - box->low;
  if (role == Role::door) return true;
  if (role == Role::ladder) return std::max(size.x, size.z) <= size.y;
  std::array<double, 2> covered = {};
  for (const auto& [a, b, c] : shape) {
    const double area = cross(b - a, c - a).y / 2;
    covered[area > 0 ? 1 : 0] += std::abs(area);
  }
  // A disc fills 0.79 of its square.
  return std::max(covered[0], covered[1]) >= (role == Role::warp ? 0.7 : 0.95) * size.x * size.z;
}

Mechanisms with_children(const MeshNodes& file, std::vector<Marks>& marks,
                         FunctionRef<bool(const Bounds&)> is_wall_sized) {
  Mechanisms found{.of = std::vector(marks.size(), Mechanisms::none)};
  std::vector<bool> is_left_out(marks.size());
  for (std::size_t i = 0; i < marks.size(); ++i) {
    const MeshNode& node = file.nodes[i];
    const std::span<const scene::Triangle> shape = file.shape_of(node);
    is_left_out[i] = marks[i].picked ? marks[i].picked == Role::ignored
                                     : marks[i].import == Import::dropped ||
                                           (node.parent != no_parent && is_left_out[node.parent]);
    if (is_left_out[i]) marks[i].declared.reset();
    if (marks[i].declared) {
      found.of[i] = found.all.size();
      found.all.push_back({i});
    } else if (node.parent != no_parent && found.of[node.parent] != Mechanisms::none &&
               !is_left_out[i] && !marks[i].picked && !marks[i].marker && !is_building(node.name)) {
      const Role role = marks[found.all[found.of[node.parent]].node].declared->role;
      const bool is_small = role == Role::key || role == Role::control || role == Role::event;
      if (!is_small || shape.empty() || !is_wall_sized(*bounds_of(shape)))
        found.of[i] = found.of[node.parent];
    }
    if (found.of[i] == Mechanisms::none) continue;
    std::vector<scene::Triangle>& whole = found.all[found.of[i]].shape;
    whole.insert(whole.end(), shape.begin(), shape.end());
  }
  return found;
}

/// A target that is a node but no door is in doubt already. One that is nothing is a broken
/// reference.
void drop_doubted_targets(std::vector<Marks>& marks) {
  std::map<std::string, bool> is_door;
  for (const Marks& one : marks)
    is_door[lower(one.name)] |= one.declared && one.declared->role == Role::door;
  for (Marks& one : marks) {
    if (!one.declared || one.declared->role != Role::control) continue;
    std::vector<std::string> targets = one.declared->list("target");
    std::erase_if(targets, [&](const std::string& target) {
      const auto found = is_door.find(lower(target));
      return found != is_door.end() && !found->second;
    });
    std::vector<tiles::Property>& fields = one.declared->fields.all;
    fields.insert(fields.begin(), {"target", targets});
    if (targets.empty()) one.declared.reset();
  }
}

class MechanismAdder {
 public:
  MechanismAdder(const MeshNodes& file, std::span<const Marks> marks, scene::Map& map)
      : file_(file), marks_(marks), map_(map), body_(scene::body_of(map)) {}

  void run(std::span<const Mechanism> mechanisms) {
    for (std::size_t i = file_.nodes.size(); i-- > 0;) {
      const std::optional<Bounds> box = bounds_of(file_.shape_of(file_.nodes[i]));
      if (const std::optional<Vec3>& origin = file_.nodes[i].origin)
        spots_[lower(marks_[i].name)] = box ? foot_of(*box) : *origin;
    }
    // A body arrives on top of a pad.
    for (const Mechanism& each : mechanisms) {
      const std::optional<Bounds> box = bounds_of(each.shape);
      if (box)
        spots_[lower(marks_[each.node].name)] =
            foot_of(*box) + Vec3{0, std::min(box->high.y - box->low.y, body_.step), 0};
    }
    for (const Mechanism& each : mechanisms) add(each, *marks_[each.node].declared);
    if (std::max({map_.layout.doors.size(), map_.layout.send_backs.size(), map_.layout.links.size(),
                  map_.layout.ladders.size(), map_.hazards.size()}) > most_mechanisms) {
      throw Refusal(cat("a scene may have at most ", most_mechanisms,
                        " each of doors, teleports, links, ladders and hazards"),
                    {file_.file});
    }
    if (!story_.events.empty())
      map_.stories.push_back(std::make_shared<StoryFile>(std::move(story_)));
  }

 private:
  void add(const Mechanism& mechanism, const Declaration& declared) {
    const MeshNode& node = file_.nodes[mechanism.node];
    const scene::Part part = {marks_[mechanism.node].name, {file_.file, node.line}};
    const std::optional<Bounds> box = bounds_of(mechanism.shape);
    const Vec3 at = box ? foot_of(*box) : *node.origin;
    const std::string key(trim(declared.fields.text("key")));
    tiles::Properties conditions;
    for (const tiles::Property& field : declared.fields.all) {
      const bool has_own_key = declared.role == Role::door || declared.role == Role::key;
      if (same_word(field.name, "needs") || (same_word(field.name, "key") && !has_own_key))
        conditions.all.push_back(field);
    }
    const std::string needs = condition_of(conditions).value_or("");
    scene::Object object{.role = declared.role,
                         .part = part,
                         .at = at,
                         .reach = body_.radius / 4,
                         .shape = mechanism.shape,
                         .needs = needs};
    switch (declared.role) {
      case Role::door:
        map_.doors.resize(map_.layout.doors.size());
        map_.doors.push_back({part, key, declared.flag("open"), needs});
        map_.layout.doors.push_back({upright_box_of(mechanism.shape), {}, 8 * body_.radius, 0.05});
        return;
      case Role::key:
        object.key = key.empty() ? part.name : key;
        object.spent = declared.flag("spent");
        return map_.objects.push_back(std::move(object));
      case Role::control:
        object.targets = declared.list("target");
        object.once = declared.flag("once");
        object.operation = operation_of(declared, part);
        return map_.objects.push_back(std::move(object));
      case Role::event:
        return add_event(declared, part, at, needs);
      case Role::ladder:
        return map_.layout.ladders.push_back(zone_around(*box));
      case Role::hazard:
        return map_.hazards.push_back({part, zone_around(*box)});
      default:
        break;
    }
    const Vec3 to = spots_.at(lower(declared.list("target")[0]));
    if (declared.is_link) {
      map_.links.resize(map_.layout.links.size());
      map_.links.push_back({part, needs});
      map_.layout.links.push_back({spots_.at(lower(part.name)), to, declared.flag("both_ways")});
      return;
    }
    map_.send_backs.resize(map_.layout.send_backs.size());
    map_.send_backs.push_back(part);
    map_.layout.send_backs.push_back(
        {zone_around(box.value_or(Bounds{at, at}.grown(body_.radius))), to, 0, true});
  }

  static Operation operation_of(const Declaration& declared, const scene::Part& part) {
    const std::string action = lower(trim(declared.fields.text("action")));
    if (action.empty() || action == "open") return Operation::open;
    if (action == "close") return Operation::close;
    if (action == "toggle") return Operation::toggle;
    throw Refusal(
        cat("the action of ", part.name, " must be open, close or toggle, not ", in_quotes(action)),
        part.source);
  }

  void add_event(const Declaration& declared, const scene::Part& part, Vec3 at,
                 const std::string& needs) {
    const auto written = [&](std::string_view field) {
      std::vector<Written> entries;
      for (std::string& text : declared.list(field))
        entries.push_back({std::move(text), part.source});
      return entries;
    };
    story_.events.push_back({.name = part.name,
                             .place = {.map = map_.name,
                                       .numbers = {at.x, at.y, at.z},
                                       .where = part.source,
                                       .map_where = part.source},
                             .needs = {needs, part.source},
                             .set = written("set"),
                             .clear = written("clear"),
                             .add = written("add"),
                             .once = declared.flag("once"),
                             .source = part.source});
  }

  const MeshNodes& file_;
  std::span<const Marks> marks_;
  scene::Map& map_;
  scene::Body body_;
  /// By name in lower case, where a body is put that is sent to a node.
  std::map<std::string, Vec3> spots_;
  StoryFile story_;
};

}  // namespace

Mechanisms gather_mechanisms(const MeshNodes& file, std::vector<Marks>& marks,
                             FunctionRef<bool(const Bounds&)> is_wall_sized) {
  Mechanisms found = with_children(file, marks, is_wall_sized);
  const std::size_t count = found.all.size();
  for (const Mechanism& each : found.all) {
    std::optional<Declaration>& declared = marks[each.node].declared;
    if (!declared->is_link && !fills_its_box(declared->role, each.shape)) declared.reset();
  }
  drop_doubted_targets(marks);
  const auto is_declared = [](const Marks& one) { return one.declared.has_value(); };
  if (static_cast<std::size_t>(std::count_if(marks.begin(), marks.end(), is_declared)) == count)
    return found;
  return with_children(file, marks, is_wall_sized);
}

void add_mechanisms(const MeshNodes& file, std::span<const Marks> marks,
                    std::span<const Mechanism> mechanisms, scene::Map& map) {
  if (!mechanisms.empty()) MechanismAdder(file, marks, map).run(mechanisms);
}

}  // namespace wend::formats
