#include "scene/nav/survey/heightfield.hpp"

#include <numbers>

#include <wend/base/limits.hpp>

namespace wend::scene {
namespace {

constexpr std::size_t most_field_cells = 3'000'000;
constexpr std::size_t most_spans = 4'000'000;
/// A face whose normal's y is less than this is a wall: only its top edge can hold a body up.
constexpr double sheer = 0.01;

Bounds top_of(const Box& box, Vec3 travel) {
  Bounds bounds = bounds_of(box);
  if (PlacedBox(box).level) bounds.low.y = bounds.high.y;
  return bounds.joined({bounds.low + travel, bounds.high + travel});
}

}  // namespace

Heightfield::Heightfield(const Solids& still, const Setting& setting, const NavMesh& navmesh,
                         bool has_air)
    : still_(still),
      setting_(setting),
      navmesh_(navmesh),
      side_(setting.metrics.radius / 2),
      has_air_(has_air) {
  const BodyMetrics& metrics = setting.metrics;
  const double corner = side_ / std::numbers::sqrt2;
  // A stride may carry the body over a gap a little wider than itself.
  const double stride = std::min(metrics.max_substep, metrics.body.speed * Stage::frame_seconds);
  inner_ = metrics.radius - corner;
  outer_ = metrics.radius + corner + stride / 2;

  rim_ = {metrics.radius + stride, 0, metrics.radius + stride};

  const auto add = [&](const Bounds& top) {
    moving_supports_.push_back({top.low - rim_, top.high + rim_});
  };
  for (std::size_t i = 0; i < setting.triggers.size(); ++i) {
    const auto ends_in_it = [&](const SendBack& other) {
      return setting.triggers[i].holds(other.to);
    };
    is_barred_.push_back(
        setting.send_backs[i].times == 0 &&
        std::none_of(setting.send_backs.begin(), setting.send_backs.end(), ends_in_it));
  }
  moving_supports_ = setting.float_zones;
  for (std::size_t i = 0; i < setting.doors.size(); ++i) {
    if (!setting.locks.has(i)) add(top_of(setting.doors[i].box, setting.doors[i].slide));
  }
  for (const Elevator& elevator : setting.elevators) add(top_of(elevator.box, elevator.travel));
  for (const Spinner& spinner : setting.spinners) {
    const Vec3 centre = spinner.box.centre;
    Bounds top = Bounds{centre, centre}.grown(length(spinner.box.half));
    if (flat(spinner.axis) == Vec2{}) {
      const Bounds still_top = top_of(spinner.box, {});
      top.low.y = still_top.low.y;
      top.high.y = still_top.high.y;
    }
    add(top);
  }
}

bool Heightfield::spent() const {
  return size_ >= most_field_cells || spans_.size() >= most_spans || air_.size() >= 2 * most_spans;
}

bool Heightfield::nearly_spent() const {
  return 10 * size_ >= 9 * most_field_cells ||
         10 * std::max(spans_.size(), air_.size() / 2) >= 9 * most_spans;
}

std::pair<std::int32_t, std::int32_t> Heightfield::cell_of(Vec3 point) const {
  const auto index = [&](double offset) {
    return static_cast<std::int32_t>(std::clamp(std::floor(offset / side_), -1e9, 1e9));
  };
  return {index(point.x - navmesh_.origin.x), index(point.z - navmesh_.origin.z)};
}

Vec3 Heightfield::position(const Span& span) const {
  return {navmesh_.origin.x + (span.x + 0.5) * side_, span.y,
          navmesh_.origin.z + (span.z + 0.5) * side_};
}

Bounds Heightfield::room(const Span& span, Heights heights) const {
  const Vec2 middle = flat(position(span));
  const Vec2 half = {side_ / 2, side_ / 2};
  return {raised(middle - half, heights.low), raised(middle + half, heights.high)};
}

// A body cannot rest on an edge that a wall rises from: the diagonal of a wall's two triangles, or
// the rim of a floor as seen from outside the room.
void Heightfield::hide_surfaces() {
  const BodyMetrics& metrics = setting_.metrics;
  const auto walls = std::partition(surfaces_.begin(), surfaces_.end(), [](const Surface& surface) {
    return std::abs(surface.up) < sheer;
  });
  for (Surface& surface : surfaces_) {
    if (surface.gap == 0) continue;
    const bool is_wall = std::abs(surface.up) < sheer;
    const Heights covered =
        is_wall ? Heights{surface.range.high + metrics.skin, surface.range.high + metrics.skin}
                : Heights{surface.range.low + metrics.height / 2,
                          surface.range.high + metrics.step + metrics.skin};
    surface.hidden = std::any_of(surfaces_.begin(), walls, [&](const Surface& wall) {
      return std::abs(wall.gap - surface.gap) < metrics.skin && wall.range.low <= covered.low &&
             wall.range.high > covered.high;
    });
  }
  // The other triangles of a block's underside lie further behind the same wall.
  for (auto rim = walls; rim != surfaces_.end(); ++rim) {
    if (!rim->hidden || !rim->underside) continue;
    for (auto surface = walls; surface != surfaces_.end(); ++surface) {
      if (surface->underside && surface->gap >= rim->gap &&
          surface->range.meets({rim->range.low - metrics.skin, rim->range.high + metrics.skin})) {
        surface->hidden = true;
      }
    }
  }
}

Bounds Heightfield::column_at(Vec2 middle) const {
  const Vec2 reach = {outer_, outer_};
  const double far = 4 * limits::coordinate;
  return {raised(middle - reach, -far), raised(middle + reach, far)};
}

Heightfield::Surface Heightfield::surface_of(const Patch& patch, const Patch::Cover& cover) {
  return {cover.outer, patch.thickness, cover.gap, patch.normal.y, false, false, patch.underside};
}

Heights Heightfield::blocked_by(const Patch& patch, const Patch::Cover& cover) const {
  const BodyMetrics& metrics = setting_.metrics;
  const Heights in = cover.inner;
  if (in.empty()) return {};
  return {in.low - patch.thickness - metrics.height + metrics.skin,
          in.high - metrics.step - metrics.skin};
}

// A lockable door is ground both as it stands when shut and anywhere on its slide.
void Heightfield::gather_locks(const Span& blank) {
  const Vec2 middle = flat(position(blank));
  const Bounds cell = room(blank, {-infinity, infinity});
  near_lock_ = false;
  setting_.locks.each_near(cell, [&](const Lock& lock) {
    near_lock_ = true;
    lock.shut.each_patch({}, [&](const Patch& patch) {
      const Patch::Cover cover = patch.cover_of(middle, outer_, inner_);
      if (!cover.outer.empty()) surfaces_.emplace_back(surface_of(patch, cover)).door = lock.door;
    });
    const Bounds top = top_of(lock.shut.box, setting_.doors[lock.door].slide);
    if (Bounds{top.low - rim_, top.high + rim_}.meets(cell)) {
      surfaces_.push_back(
          {.range = {top.low.y, top.high.y}, .thickness = -infinity, .door = lock.door});
    }
  });
}

std::span<const Heightfield::DoorRange> Heightfield::door_ranges_at(std::int32_t x,
                                                                    std::int32_t z) {
  if (setting_.locks.empty()) return {};
  const std::uint64_t key =
      std::uint64_t{static_cast<std::uint32_t>(x)} << 32 | static_cast<std::uint32_t>(z);
  if (const auto known = door_ranges_.find(key); known != door_ranges_.end()) return known->second;
  const Span blank{x, z};
  const Vec2 middle = flat(position(blank));
  std::vector<DoorRange>* ranges = nullptr;
  setting_.locks.each_near(room(blank, {-infinity, infinity}), [&](const Lock& lock) {
    ranges = &door_ranges_[key];
    lock.shut.each_patch({}, [&](const Patch& patch) {
      const Heights blocked = blocked_by(patch, patch.cover_of(middle, outer_, inner_));
      if (!blocked.empty()) ranges->push_back({blocked, lock.door});
    });
  });
  if (ranges == nullptr) return {};
  return *ranges;
}

void Heightfield::add_layers(std::int32_t x, std::int32_t z, Heights heights,
                             std::vector<Layer>& layers) {
  const std::span<const DoorRange> ranges = door_ranges_at(x, z);
  double low = heights.low;
  do {
    Layer layer{{low, heights.high}, heights.low};
    for (const auto& [blocked, door] : ranges) {
      if (blocked.high <= low || blocked.low >= heights.high) continue;
      if (blocked.low <= low) layer.doors.add(door);
      layer.heights.high =
          std::min(layer.heights.high, blocked.low <= low ? blocked.high : blocked.low);
    }
    layers.push_back(layer);
    low = layer.heights.high;
  } while (low < heights.high);
}

void Heightfield::gather(const Span& blank) {
  const Vec2 middle = flat(position(blank));
  const Bounds cell = room(blank, {-infinity, infinity});
  surfaces_.clear();
  blocked_.clear();
  const Bounds near = column_at(middle);
  const auto take = [&](const Patch& patch, bool blocks) {
    const Patch::Cover cover = patch.cover_of(middle, outer_, inner_);
    if (cover.outer.empty()) return;
    surfaces_.push_back(surface_of(patch, cover));
    if (const Heights blocked = blocked_by(patch, cover); blocks && !blocked.empty())
      blocked_.push_back(blocked);
  };
  still_.each_patch(near, [&](const Patch& patch) { take(patch, true); });
  hide_surfaces();
  setting_.obstacles.solids().each_triangle(near, [&](const Patch& patch) { take(patch, false); });
  gather_locks(blank);
  for (std::size_t i = 0; i < moving_supports_.size(); ++i) {
    if (moving_supports_[i].meets(cell)) {
      surfaces_.push_back({{moving_supports_[i].low.y, moving_supports_[i].high.y},
                           -infinity,
                           0,
                           1,
                           i < setting_.float_zones.size()});
    }
  }
  for (std::size_t i = 0; i < setting_.triggers.size(); ++i) {
    const Bounds& box = setting_.triggers[i];
    if (is_barred_[i] && box.holds(raised(flat(cell.low), box.low.y)) &&
        box.holds(raised(flat(cell.high), box.low.y))) {
      blocked_.push_back({box.low.y, box.high.y});
    }
  }
  std::sort(blocked_.begin(), blocked_.end(), [](Heights a, Heights b) {
    return std::pair(a.low, a.high) < std::pair(b.low, b.high);
  });
  // The order of steep surfaces decides how they join, so leave no tie to the standard library.
  std::sort(surfaces_.begin(), surfaces_.end(), [](const Surface& a, const Surface& b) {
    return std::tie(a.range.low, a.range.high, a.up) < std::tie(b.range.low, b.range.high, b.up);
  });
}

void Heightfield::finish(Span& span) const {
  const BodyMetrics& metrics = setting_.metrics;
  // The rim rests on the highest ground that it covers.
  std::pair best(-infinity, -infinity);
  double gap = infinity;
  for (const Surface& surface : surfaces_) {
    if (surface.hidden || surface.up < metrics.walkable_normal_y ||
        !surface.range.meets(span.range))
      continue;
    const bool moves = surface.thickness < 0;
    const bool of_lock = surface.door != DoorSet::none;
    // Where a door must be open its shut top is gone, and elsewhere its sliding top is.
    if (of_lock && span.doors.has(surface.door) != moves) continue;
    // A path should keep off a lockable door, which may not be there.
    gap = std::min(gap, of_lock ? outer_ : surface.gap);
    best =
        std::max(best, {moves ? -2 * outer_ : -std::max(surface.gap, inner_),
                        moves ? surface.range.low : (surface.range.low + surface.range.high) / 2});
  }
  if (near_lock_) gap = std::min(gap, outer_);
  span.y = std::clamp(best.second, span.range.low, span.range.high);
  span.supported = gap == 0;
  double squeeze = 0;
  for (const Surface& surface : surfaces_) {
    if (span.doors.has(surface.door)) continue;
    if (surface.thickness >= 0 && surface.range.high > span.range.high + metrics.step &&
        surface.range.low - surface.thickness < span.y + metrics.height - metrics.skin) {
      squeeze = std::max(squeeze, metrics.radius - surface.gap);
    }
  }
  span.area_cost = static_cast<float>(1 + (8 * gap + 64 * squeeze) / metrics.radius);

  if (span.x < 0 || span.z < 0 || !span.doors.empty()) return;
  const Heights near = {span.range.low - 2 * navmesh_.rise, span.range.high + 2 * navmesh_.rise};
  for (const FloorCell& floor_cell :
       navmesh_.floor_cells_at(span.x / navmesh_.coarseness, span.z / navmesh_.coarseness)) {
    const double y = navmesh_.origin.y + floor_cell.height * navmesh_.rise;
    if (floor_cell.polygon == nowhere || !near.meets({y, y}) || span.owner != nowhere) continue;
    span.owner = floor_cell.polygon;
    span.cost = 0;
    span.y = y;
  }
}

void Heightfield::add_spans(Span blank) {
  const BodyMetrics& metrics = setting_.metrics;
  const Heights free_range = blank.free_range;
  const std::size_t begin = fresh_.size();
  const auto add = [&](Heights range, bool soft, double bridge) {
    range = {std::max(range.low - metrics.skin, free_range.low),
             std::min(range.high + metrics.skin, free_range.high)};
    if (range.empty()) return;
    if (fresh_.size() == begin || fresh_.back().steep != blank.steep ||
        fresh_.back().face_of != blank.face_of || range.low > fresh_.back().range.high + bridge) {
      fresh_.push_back(blank);
    }
    fresh_.back().range.take(range.low);
    fresh_.back().range.take(range.high);
    fresh_.back().soft = fresh_.back().soft || soft;
  };
  for (const Surface& surface : surfaces_) {
    if (surface.door != DoorSet::none && surface.thickness < 0) continue;
    if (!surface.hidden && surface.up >= metrics.walkable_normal_y)
      add(surface.range, surface.soft, metrics.step);
  }
  const std::size_t firm = fresh_.size();

  blank.steep = true;
  for (const Surface& surface : surfaces_) {
    if (surface.hidden || surface.up >= metrics.walkable_normal_y || surface.up < -sheer) continue;
    Heights hung = {surface.range.low - metrics.step, surface.range.high - metrics.step};
    if (surface.up < sheer) {
      // The top of a wall that is also the edge of a floor is that floor.
      const auto capped = [&](const Span& floor) {
        return floor.range.meets({hung.high, surface.range.high});
      };
      const auto floors = fresh_.begin() + static_cast<std::ptrdiff_t>(begin);
      if (std::any_of(floors, floors + static_cast<std::ptrdiff_t>(firm - begin), capped)) continue;
      hung.low = std::max(hung.low, hung.high - 2 * outer_ * metrics.grade);
    }
    blank.face_of = surface.door;
    add(hung, false, 0);
  }
  if (near_lock_) add_door_spans(blank, begin);
  for (std::size_t i = begin; i < fresh_.size(); ++i) {
    if (!fresh_[i].steep) finish(fresh_[i]);
  }
}

void Heightfield::add_door_spans(const Span& blank, std::size_t begin) {
  std::vector<Span> whole(fresh_.begin() + static_cast<std::ptrdiff_t>(begin), fresh_.end());
  fresh_.resize(begin);
  for (const Surface& surface : surfaces_) {
    if (surface.door == DoorSet::none || surface.thickness >= 0) continue;
    Span on_door = blank;
    on_door.steep = false;
    on_door.face_of = DoorSet::none;
    on_door.range = {std::max(surface.range.low - setting_.metrics.skin, blank.free_range.low),
                     std::min(surface.range.high + setting_.metrics.skin, blank.free_range.high)};
    on_door.doors.add(surface.door);
    if (on_door.range.empty()) continue;
    // As in any span, ground within a step of it is part of it.
    const Heights near = {on_door.range.low - setting_.metrics.step,
                          on_door.range.high + setting_.metrics.step};
    for (const Span& other : whole) {
      if (other.steep || !other.range.meets(near)) continue;
      on_door.range.take(std::max(other.range.low, near.low));
      on_door.range.take(std::min(other.range.high, near.high));
    }
    whole.push_back(on_door);
  }
  for (const Span& span : whole) {
    layers_.clear();
    add_layers(span.x, span.z, span.range, layers_);
    for (const Layer& layer : layers_) {
      if (layer.doors.has(span.face_of)) continue;
      Span& part = fresh_.emplace_back(span);
      part.range = layer.heights;
      part.doors.add(layer.doors);
    }
  }
}

Heightfield::Cell Heightfield::work_out(std::int32_t x, std::int32_t z, Cell& cell) {
  if (spent()) return {0, 0};
  ++size_;
  Span blank{x, z};
  gather(blank);
  fresh_.clear();
  const std::size_t first_layer = air_.size();
  blocked_.push_back({infinity, infinity});
  double low = -infinity;
  for (const Heights blocked : blocked_) {
    if (blocked.low >= low) {
      blank.free_range = {low, blocked.low};
      add_spans(blank);
      if (has_air_) add_layers(x, z, blank.free_range, air_);
    }
    low = std::max(low, blocked.high);
  }
  // More storeys than a cell can count leave the survey unfinished.
  if (std::max(fresh_.size(), air_.size() - first_layer) > 255) size_ = most_field_cells;
  const auto packed = [](std::size_t first, std::size_t count) {
    return static_cast<std::uint32_t>(first << 8 | std::min<std::size_t>(count, 255));
  };
  cell = {packed(spans_.size(), fresh_.size()), packed(first_layer, air_.size() - first_layer)};
  for (const Span& span : fresh_) spans_.push_back(span);
  return cell;
}

}  // namespace wend::scene
