#include "formats/mesh/roles.hpp"

#include <algorithm>
#include <limits>
#include <set>

#include "base/text.hpp"
#include "formats/mesh/mechanisms.hpp"
#include "formats/mesh/unknowns.hpp"
#include "text/fold.hpp"

namespace wend::formats {
namespace {

using Grade = Marker::Grade;
using scene::Triangle;

constexpr std::size_t none = std::numeric_limits<std::size_t>::max();
/// About a second's worth. Hulls past it are taken to be hollow.
constexpr std::uint64_t most_hull_work = 50'000'000;
constexpr double bottomless = -std::numeric_limits<double>::infinity();

bool is_convex(std::span<const Triangle> shape) {
  return std::all_of(shape.begin(), shape.end(), [&](const Triangle& face) {
    const Vec3 normal = cross(face[1] - face[0], face[2] - face[0]);
    bool above = false;
    bool below = false;
    for (const Triangle& other : shape) {
      for (const Vec3 corner : other) {
        const double side = dot(corner - face[0], normal);
        const double slack = 1e-3 * length(normal) * length(corner - face[0]);
        above = above || side > slack;
        below = below || side < -slack;
      }
    }
    return !(above && below);
  });
}

/// The height of the highest triangle that is straight below a point.
double ground_below(std::span<const Triangle> shape, Vec3 at) {
  double highest = bottomless;
  for (const auto& [a, b, c] : shape) {
    const double whole = cross(b - a, c - a).y;
    if (whole == 0) continue;
    const double u = cross(at - a, c - a).y / whole;
    const double v = cross(b - a, at - a).y / whole;
    const double y = a.y + u * (b.y - a.y) + v * (c.y - a.y);
    if (u >= -1e-9 && v >= -1e-9 && u + v <= 1 + 1e-9 && y <= at.y) highest = std::max(highest, y);
  }
  return highest;
}

class NodeClassifier {
 public:
  NodeClassifier(MeshNodes file, NamedRoles* roles, scene::Map& map)
      : file_(std::move(file)),
        marks_(marks_of(file_, roles)),
        map_(map),
        height_(scene::body_of(map).height),
        classes_(file_.nodes.size()) {}

  void run() {
    find_hulls();
    measure_contents();
    mechanisms_ =
        gather_mechanisms(file_, marks_, [&](const Bounds& box) { return is_wall_sized(box); });
    for (std::size_t i = 0; i < classes_.size(); ++i) classify(i);
    add_places();
    add_mechanisms(file_, marks_, mechanisms_.all, map_);
    follow_collision();
    add_solids();
  }

 private:
  enum class Solidity : std::uint8_t {
    plain,  ///< Solid, unless the file marks its collision.
    solid,
    other,
  };

  /// What became of a node, and what its children take over from it.
  struct NodeClass {
    Solidity solidity = Solidity::other;
    bool ignored = false;
    bool dropped = false;
    bool walled = false;
    std::optional<bool> solid = {};
    /// Indices into `places_` and the map's unknowns.
    std::size_t place = none;
    std::size_t unknown = none;
  };

  struct Found {
    scene::Object object;
    Grade grade = Grade::plain;
    std::size_t node = 0;
    /// It is doubted as a key, whatever else the level has.
    bool is_key = false;
  };

  [[nodiscard]] std::span<const Triangle> shape_of(std::size_t i) const {
    return file_.shape_of(file_.nodes[i]);
  }

  [[nodiscard]] scene::Part part_of(std::size_t i) const {
    return {marks_[i].name, {file_.file, file_.nodes[i].line}};
  }

  /// Wider than any pickup or stand-in for the player, and too tall to step over.
  [[nodiscard]] bool is_wall_sized(const Bounds& box) const {
    const Vec3 size = box.high - box.low;
    return std::max(size.x, size.z) > 1.25 * height_ && size.y > height_ / 4;
  }

  void measure_contents() {
    contents_.resize(classes_.size());
    const auto add = [](std::optional<Bounds>& all, const std::optional<Bounds>& more) {
      if (more) all = all.value_or(*more).joined(*more);
    };
    for (std::size_t i = classes_.size(); i-- > 0;) {
      add(contents_[i], bounds_of(shape_of(i)));
      if (file_.nodes[i].parent != no_parent) add(contents_[file_.nodes[i].parent], contents_[i]);
    }
  }

  void find_hulls() {
    for (const MeshNode& node : file_.nodes) {
      const std::optional<std::string_view> rest = hulled_by(node.name);
      if (!rest || !node.has_shape) continue;
      hulled_.insert(lower(*rest));
      // A mesh's several hulls are numbered.
      const std::size_t mark = rest->find_last_not_of("0123456789");
      if (mark != std::string_view::npos && ((*rest)[mark] == '_' || (*rest)[mark] == '.'))
        hulled_.insert(lower(rest->substr(0, mark)));
    }
  }

  /// A node that is declared is neither solid nor in doubt, but for a pad that is low enough to be
  /// the floor.
  void take_part(std::size_t i) {
    const Mechanism& whole = mechanisms_.all[mechanisms_.of[i]];
    const Declaration& declared = *marks_[whole.node].declared;
    const std::optional<Bounds> box = bounds_of(whole.shape);
    const bool may_be_a_pad = declared.role == Role::warp || declared.role == Role::control ||
                              declared.role == Role::event;
    if (box && may_be_a_pad && box->high.y - box->low.y <= scene::body_of(map_).step &&
        !is_air(i)) {
      classes_[i].solidity = Solidity::solid;
    } else if (box && i == whole.node && is_wall_sized(*box) && !is_air(i) &&
               (declared.role == Role::key || declared.role == Role::control ||
                declared.role == Role::event)) {
      add_unknown(wall_or_air(part_of(i), "is as large as a wall"), i, shape_of(i));
    }
  }

  void classify(std::size_t i) {
    const MeshNode& node = file_.nodes[i];
    const Marks& marks = marks_[i];
    NodeClass& own = classes_[i];
    if (node.parent != no_parent) own = classes_[node.parent];
    own.solidity = Solidity::other;
    if (marks.picked) {
      own = {.ignored = marks.picked == Role::ignored,
             .walled = marks.picked == Role::wall || marks.picked == Role::floor};
    } else {
      own.dropped = own.dropped || marks.import == Import::dropped;
      if (marks.solid) own.solid = marks.solid;
    }
    if (own.ignored) return;
    if (mechanisms_.of[i] != Mechanisms::none) return take_part(i);
    if (marks.marker && marks.marker->grade != Grade::alike) return mark(i);
    if (own.place != none && !marks.look && joins_marker(i)) return;
    if (own.dropped) return;
    if (marks.look == Look::key && node.origin) {
      add_place(i, {Role::item, Grade::alike}).is_key = true;
    } else if (marks.marker) {
      add_place(i, *marks.marker);
    }
    if (own.walled && (marks.picked || !marks.look)) return make_wall(i);
    sort_shape(i);
  }

  Found& add_place(std::size_t i, Marker marker) {
    const MeshNode& node = file_.nodes[i];
    const std::optional<Bounds> box = bounds_of(shape_of(i));
    scene::Object object{marker.role,
                         {node.name, part_of(i).source},
                         box ? foot_of(*box) : node.origin.value_or(Vec3{})};
    object.needs = marks_[i].needs;
    if (marker.role != Role::start) object.shape.assign(shape_of(i).begin(), shape_of(i).end());
    // What may be solid has to be touched from outside.
    if (box && marker.grade == Grade::alike) object.reach = height_ / 10;
    return places_.emplace_back(Found{std::move(object), marker.grade, i});
  }

  void mark(std::size_t i) {
    classes_[i].place = places_.size();
    classes_[i].unknown = none;
    Found& found = add_place(i, *marks_[i].marker);
    move_to_contents(found);
    const std::optional<Bounds> box = bounds_of(shape_of(i));
    const bool is_air = marks_[i].picked || classes_[i].dropped || classes_[i].solid == false ||
                        file_.nodes[i].collider == Collider::trigger;
    // An exit that bars a way ends play for whoever comes up to it.
    if (!box || !is_wall_sized(*box) || is_air || found.object.role == Role::exit) return;
    if (found.object.role == Role::start &&
        std::count_if(places_.begin(), places_.end(),
                      [](const Found& each) { return each.object.role == Role::start; }) == 1 &&
        is_all_the_ground(found))
      return;
    found.object.reach = height_ / 10;
    add_unknown(marker_or_wall(part_of(i), found.object.role), i, shape_of(i));
  }

  /// A group that was never moved has no position of its own, so its place is where its shapes are.
  void move_to_contents(Found& found) const {
    const MeshNode& node = file_.nodes[found.node];
    const std::optional<Vec3> base =
        node.parent == no_parent ? Vec3{} : file_.nodes[node.parent].origin;
    if (node.has_shape || node.origin != base) return;
    const std::optional<Bounds>& box = contents_[found.node];
    if (!box || box->grown(height_ / 10).holds(found.object.at)) return;
    if (!is_wall_sized(*box)) {
      found.object.at = foot_of(*box);
    } else if (found.object.role != Role::start && !marks_[found.node].picked) {
      found.grade = Grade::alike;
      found.object.shape = faces_of(*box);
    }
  }

  /// A marker's child is part of the mark if it stands on the marker's own spot.
  bool joins_marker(std::size_t i) {
    const std::optional<Bounds> box = bounds_of(shape_of(i));
    if (!box || marks_[i].picked || marks_[i].import != Import::plain) return false;
    scene::Object& object = places_[classes_[i].place].object;
    const bool is_trigger = file_.nodes[i].collider == Collider::trigger;
    const Vec3 gap = box->clamp(object.at) - object.at;
    const double near = height_ / 10;
    const bool is_on_it = std::abs(gap.x) + std::abs(gap.z) <= near && gap.y <= height_ &&
                          box->high.y > object.at.y + near;
    if (!is_trigger && (!is_on_it || file_.nodes[i].collider != Collider::none)) return false;
    if (!is_trigger && is_wall_sized(*box) && classes_[i].solid != false) {
      add_unknown(wall_or_air(part_of(i), "is part of a marker, and as large as a wall"), i,
                  shape_of(i));
    } else if (object.role != Role::start) {
      object.shape.insert(object.shape.end(), shape_of(i).begin(), shape_of(i).end());
    }
    return true;
  }

  void make_wall(std::size_t i) {
    classes_[i].solidity = Solidity::solid;
    if (!marks_[i].picked || !is_placeholder(i)) return;
    const std::vector<Triangle> box = placeholder(i);
    extra_.insert(extra_.end(), box.begin(), box.end());
  }

  /// An empty node may stand for something that the game puts there.
  [[nodiscard]] bool is_placeholder(std::size_t i) const {
    const MeshNode& node = file_.nodes[i];
    const bool is_group = i + 1 < classes_.size() && file_.nodes[i + 1].parent == i;
    return node.origin && !node.has_shape && !is_group && !node.is_fixture;
  }

  /// The cube that Blender draws for an empty.
  [[nodiscard]] std::vector<Triangle> placeholder(std::size_t i) const {
    const MeshNode& node = file_.nodes[i];
    const Vec3 half = most(node.scale, cube(height_ / 2));
    return faces_of({*node.origin - half, *node.origin + half});
  }

  [[nodiscard]] bool is_air(std::size_t i) const {
    const MeshNode& node = file_.nodes[i];
    return classes_[i].solid == false || node.collider == Collider::trigger ||
           marks_[i].import == Import::air ||
           (!hulled_.empty() && hulled_.contains(lower(node.name)));
  }

  void sort_shape(std::size_t i) {
    const MeshNode& node = file_.nodes[i];
    const Marks& marks = marks_[i];
    NodeClass& own = classes_[i];
    const std::span<const Triangle> shape = shape_of(i);
    if (node.collider == Collider::unread) {
      add_unknown(unread_collider(part_of(i)), i, {});
      return;
    }
    if (marks.look && !(is_air(i) && only_bars(*marks.look))) {
      const bool is_guessed = is_placeholder(i) && marks.look != Look::key;
      own.unknown = add_unknown(look_alike(part_of(i), *marks.look, is_guessed), i,
                                is_guessed ? placeholder(i) : std::vector<Triangle>());
    } else if (is_air(i)) {
      return;
    } else if (own.unknown == none && node.travel) {
      own.unknown = add_unknown(animated(part_of(i), *node.travel), i, {});
    } else if (own.unknown == none && (node.is_loose || marks.import == Import::loose)) {
      own.unknown = add_unknown(wall_or_air(part_of(i), "may not stay where it stands"), i, {});
    }
    if (own.unknown != none) return grow_unknown(own.unknown, i);

    const bool is_marked = marks.import == Import::solid || marks.import == Import::convex;
    if (node.collider == Collider::rough || (is_marked && is_placeholder(i))) {
      add_unknown(rough_collider(part_of(i)), i,
                  shape.empty() ? placeholder(i) : std::vector(shape.begin(), shape.end()));
      return;
    }
    if (shape.empty()) return;
    const bool is_hull = node.collider == Collider::hull || marks.import == Import::convex;
    if (is_hull) hull_work_ += std::uint64_t{shape.size()} * shape.size();
    if (is_hull && (hull_work_ > most_hull_work || !is_convex(shape)))
      add_unknown(hollow_hull(part_of(i)), i, faces_of(*bounds_of(shape)));
    const bool is_collider =
        is_marked || marks.import == Import::perhaps || node.collider != Collider::none;
    own.solidity =
        is_collider || own.solid || hulled_by(node.name) ? Solidity::solid : Solidity::plain;
    if (is_collider) colliders_.push_back(i);
  }

  std::size_t add_unknown(scene::Unknown unknown, std::size_t i, std::span<const Triangle> shape) {
    if (map_.unknowns.size() >= most_places) {
      throw Refusal(cat("a scene's meshes may have at most ", most_places,
                        " nodes that look like doors, triggers and the like"),
                    unknown.part.source);
    }
    unknown.shape.assign(shape.begin(), shape.end());
    const std::optional<Bounds> box = bounds_of(shape.empty() ? shape_of(i) : shape);
    const bool is_empty = !file_.nodes[i].has_shape;
    unknown.at = box && !is_empty ? foot_of(*box) : file_.nodes[i].origin.value_or(Vec3{});
    map_.unknowns.push_back(std::move(unknown));
    return map_.unknowns.size() - 1;
  }

  /// Adds a node's shape, and all that an animation sweeps with it.
  void grow_unknown(std::size_t unknown, std::size_t i) {
    std::vector<Triangle>& shape = map_.unknowns[unknown].shape;
    shape.insert(shape.end(), shape_of(i).begin(), shape_of(i).end());
    const std::optional<Bounds> box = bounds_of(shape_of(i));
    const std::optional<Bounds>& travel = file_.nodes[i].travel;
    if (!box || !travel || travel->low == travel->high) return;
    const std::vector<Triangle> swept =
        faces_of({box->low + travel->low, box->high + travel->high});
    shape.insert(shape.end(), swept.begin(), swept.end());
  }

  /// Of each role, the surest names in the file make the places, and lesser ones are doubted.
  void add_places() {
    const auto best = [&](Role role) {
      Grade grade = Grade::alike;
      for (const Found& found : places_) {
        if (found.object.role == role) grade = std::min(grade, found.grade);
      }
      return grade;
    };
    const Grade start = best(Role::start);
    const Grade exit = best(Role::exit);
    const auto is_sure_start = [&](const Found& found) {
      return found.object.role == Role::start && found.grade == start && start != Grade::alike;
    };
    const auto first = std::find_if(places_.begin(), places_.end(), is_sure_start);
    if (first != places_.end()) {
      stand_on_pad(*first);
      start_ = first->object.at;
    }
    for (Found& found : places_) {
      const Role role = found.object.role;
      const bool is_alike = found.grade == Grade::alike;
      // Beside a real start or exit, a shape that only shares a word with one is scenery.
      const bool is_scenery = role == Role::start ? start != Grade::alike
                              : role == Role::item
                                  ? exit != Grade::alike && !found.is_key
                                  : exit != Grade::alike && !is_placeholder(found.node);
      if (is_alike && is_scenery) continue;
      const bool is_lesser =
          role != Role::item && found.grade > (role == Role::start ? start : exit);
      add_marker_doubt(found.object, marks_[found.node].name, is_alike || is_lesser, found.is_key);
      found.object.may_be_aim = role == Role::exit && is_lesser && found.grade == Grade::usual;
      if (map_.objects.size() >= most_places)
        throw Refusal(cat("a scene's meshes may mark at most ", most_places, " places"),
                      found.object.part.source);
      map_.objects.push_back(std::move(found.object));
    }
  }

  /// The height of the highest ground that one node has under a start.
  [[nodiscard]] double ground_in(std::size_t i, Vec3 start) const {
    return ground_below(shape_of(i), start + Vec3{0, height_ / 4, 0});
  }

  [[nodiscard]] bool is_all_the_ground(const Found& start) const {
    for (std::size_t i = 0; i < classes_.size(); ++i) {
      if (i != start.node && ground_in(i, start.object.at) > bottomless) return false;
    }
    return true;
  }

  /// A start with nothing under it is the ground that play begins on.
  void stand_on_pad(Found& start) {
    const std::optional<Bounds> box = bounds_of(shape_of(start.node));
    if (!box || !is_all_the_ground(start)) return;
    classes_[start.node].solidity = Solidity::solid;
    start.object.at.y = box->high.y;
  }

  /// Where a file marks its collision, the other meshes are only to be looked at. Godot's suffixes
  /// say so by themselves, and other marks do if the start stands on one.
  void follow_collision() {
    if (colliders_.empty()) return;
    const bool is_godot = std::any_of(colliders_.begin(), colliders_.end(), [&](std::size_t i) {
      return marks_[i].import == Import::solid || marks_[i].import == Import::convex;
    });
    double marked = bottomless;
    std::pair plain(bottomless, none);
    for (std::size_t i = 0; i < classes_.size() && start_; ++i) {
      const bool counts = is_godot || std::binary_search(colliders_.begin(), colliders_.end(), i);
      if (classes_[i].solidity == Solidity::solid && counts)
        marked = std::max(marked, ground_in(i, *start_));
      if (classes_[i].solidity == Solidity::plain)
        plain = std::max(plain, {ground_in(i, *start_), i});
    }
    const bool is_on_plain = plain.first > marked + height_ / 4;
    if (!is_godot && (is_on_plain || marked == bottomless)) return;
    if (is_on_plain) {
      add_unknown(wall_or_air(part_of(plain.second), "is not marked for collision, as others are"),
                  plain.second, shape_of(plain.second));
    }
    std::size_t count = 0;
    for (NodeClass& own : classes_) {
      if (own.solidity != Solidity::plain) continue;
      own.solidity = Solidity::other;
      ++count;
    }
    if (count == 0) return;
    map_.guesses.push_back(cat("the file marks its collision, so meshes without a mark (", count,
                               " here) are not solid; [[wall]] in wend.toml makes one solid"));
  }

  /// In place, since the triangles may take most of the memory that is allowed.
  void add_solids() {
    std::vector<Triangle>& kept = file_.triangles;
    std::size_t count = 0;
    for (std::size_t i = 0; i < classes_.size(); ++i) {
      if (classes_[i].solidity == Solidity::other) continue;
      for (const Triangle& triangle : shape_of(i)) kept[count++] = triangle;
    }
    kept.resize(count);
    kept.insert(kept.end(), extra_.begin(), extra_.end());
    std::vector<Triangle>& all = map_.layout.triangles;
    check_triangles(all.size() + kept.size(), {file_.file});
    if (all.empty()) return all.swap(kept);
    all.insert(all.end(), kept.begin(), kept.end());
  }

  MeshNodes file_;
  std::vector<Marks> marks_;
  scene::Map& map_;
  double height_;
  std::vector<NodeClass> classes_;
  std::vector<Found> places_;
  Mechanisms mechanisms_;
  std::optional<Vec3> start_;
  /// The names of meshes that Unreal's hulls stand for.
  std::set<std::string> hulled_;
  /// The nodes that are marked for collision, in rising order.
  std::vector<std::size_t> colliders_;
  /// Solid triangles that no node has.
  std::vector<Triangle> extra_;
  /// By node, the bounds of its own shape and those of all below it.
  std::vector<std::optional<Bounds>> contents_;
  std::uint64_t hull_work_ = 0;
};

}  // namespace

void add_nodes(MeshNodes file, NamedRoles* roles, scene::Map& map) {
  NodeClassifier(std::move(file), roles, map).run();
}

}  // namespace wend::formats
