#include "scene/nav/survey/air_flood.hpp"

#include <numbers>
#include <utility>

namespace wend::scene {
namespace {

/// A few seconds' worth.
constexpr std::size_t most_work = 12'000'000;
/// A line along rows and diagonals is at most this much longer than a straight one.
constexpr double detour = 1.0824;

}  // namespace

AirFlood::AirFlood(Heightfield& field, const NavGraph& graph, const JumpLimits& jump)
    : field_(field),
      metrics_(graph.setting.metrics),
      height_(std::max(jump.height, metrics_.step)),
      grain_(height_ / 16),
      half_(std::max(jump.across / 2, 2 * metrics_.radius)),
      half_flight_(flight_length(metrics_.radius, jump.across) / 2),
      // The body's rim is over the ground at both ends, and it may be anywhere in a cell.
      begun_(2 * metrics_.radius - 1.5 * field.side()),
      bottom_(graph.setting.bottom),
      has_locks_(!graph.setting.locks.empty()) {
  const Setting& setting = graph.setting;
  Bounds all = graph.solids.bounds();
  if (!setting.obstacles.empty()) all = all.joined(setting.obstacles.solids().bounds());
  for (const Bounds& box : field.moving_supports()) all = all.joined(box);
  for (const Bounds& box : setting.triggers) all = all.joined(box);
  for (const Lock& lock : setting.locks.all()) all = all.joined(lock.approach);
  for (const Target& target : graph.targets) all = all.joined(target.extent);
  first_ = field.cell_of(all.grown(3 * metrics_.radius).low);
  last_ = field.cell_of(all.grown(3 * metrics_.radius).high);
}

double AirFlood::cap_of(double apex, double distance) const {
  // The length may be that of the gap, or that of the flight of the body's middle.
  const double beyond = std::max(
      0.0, std::min(distance / half_, (distance - 2 * metrics_.radius) / half_flight_) - 1);
  return apex - height_ * beyond * beyond;
}

// Higher jumps are flooded first, so a free range needs another visit only by one that has spent
// less.
void AirFlood::offer(Label label) {
  FreeRange& free_range = state_of(label.free_range);
  if (free_range.spent <= label.spent) return;
  if (label.sunk_to == infinity) {
    free_range.spent = label.spent;
  } else {
    if (free_range.sunk_spent <= label.spent + metrics_.skin && free_range.sunk_to >= label.sunk_to)
      return;
    // It goes on with the best of both, or two ways would take turns to replace each other.
    const double saved = std::max(0.0, label.spent - free_range.sunk_spent);
    label.distance = std::max(label.distance - saved, begun_);
    free_range.sunk_spent = label.spent = std::min(label.spent, free_range.sunk_spent);
    free_range.sunk_to = label.sunk_to = std::max(label.sunk_to, free_range.sunk_to);
  }
  const auto bucket =
      static_cast<std::size_t>((label.distance - begun_) * detour / field_.side() + 1e-6);
  if (bucket >= open_.size()) open_.resize(bucket + 1);
  open_[bucket].push_back(label);
  nearest_ = std::min(nearest_, bucket);
}

void AirFlood::enter_door(const Label& label, double cap) {
  const Heightfield::Layer& layer = field_.air()[label.free_range];
  if (std::max(layer.heights.low, layer.floor + metrics_.step) > cap) return;
  const DoorSet doors = doors_.with(layer.doors);
  if (doors == doors_) return offer(label);
  put_off_[doors].push_back(label);
}

void AirFlood::spread(const Label& from) {
  const Heights here = field_.air()[from.free_range].heights;
  const double lowest = std::max(from.apex - height_ - drop_, bottom_);
  // For a step in place, along a row and along a diagonal.
  const std::array distances = {from.distance, from.distance + field_.side() / detour,
                                from.distance + field_.side() * std::numbers::sqrt2 / detour};
  std::array<double, 3> caps = {};
  for (std::size_t i = 0; i < caps.size(); ++i)
    caps[i] = std::min(cap_of(from.apex, distances[i]), from.sunk_to);
  for (const auto& [dx, dz] :
       {std::pair(1, 0), {-1, 0}, {0, 1}, {0, -1}, {1, 1}, {1, -1}, {-1, 1}, {-1, -1}, {0, 0}}) {
    // The layers of one cell touch only where a door parts them.
    const bool stays = dx == 0 && dz == 0;
    if (stays && !has_locks_) break;
    const double distance = distances[dx * dx + dz * dz];
    const double cap = caps[dx * dx + dz * dz];
    if (cap < lowest || from.x + dx < first_.first || from.x + dx > last_.first ||
        from.z + dz < first_.second || from.z + dz > last_.second)
      continue;
    const double spent = from.spent + (distance - from.distance);
    const Heightfield::Run run = air_at(from.x + dx, from.z + dz);
    for (std::uint32_t free_range = run.begin; free_range < run.end; ++free_range) {
      // A jump that begins here, and as high, does all that this one could.
      const FreeRange& known = state_of(free_range);
      const bool in_door = has_locks_ && !field_.air()[free_range].doors.empty();
      if (!in_door && (known.spent <= spent + metrics_.skin || known.apex >= cap)) continue;
      // A free range begins a step below its ground, and the feet have to clear the ground itself.
      const Heights there = field_.air()[free_range].heights;
      if (!there.meets(here) || (there.low + metrics_.step > cap && !in_door)) continue;
      Label next = {from.apex,   distance,    spent,       free_range,
                    from.source, from.x + dx, from.z + dz, from.sunk_to};
      if (there.high < from.apex - height_ - grain_ - 2 * metrics_.step)
        next.sunk_to =
            std::min(next.sunk_to, std::ceil((there.high + metrics_.step) / grain_) * grain_);
      if (in_door) {
        enter_door(next, cap);
      } else {
        offer(next);
      }
    }
  }
}

bool AirFlood::flood(std::span<const std::uint32_t> spans, double drop,
                     FunctionRef<void(const Flight&)> visit) {
  drop_ = drop;
  for (const std::uint32_t index : spans) {
    const Span& span = field_[index];
    const Heightfield::Run run = air_at(span.x, span.z);
    for (std::uint32_t free_range = run.begin; free_range < run.end; ++free_range) {
      const Heightfield::Layer& layer = field_.air()[free_range];
      if (layer.floor != span.free_range.low || !layer.heights.meets(span.range)) continue;
      // Rounded up, so that a slope is a few floods and not one for each span.
      const double apex = std::ceil((span.range.high + height_) / grain_) * grain_;
      const double depth = std::clamp(apex - bottom_, 0.0, height_ + drop_);
      const double gain = std::min(half_, half_flight_) * std::sqrt(depth / height_);
      put_off_[span.doors.with(layer.doors)].push_back(
          {apex, begun_, begun_ - gain, free_range, index, span.x, span.z});
    }
  }
  while (!put_off_.empty()) {
    auto next = put_off_.extract(put_off_.begin());
    doors_ = next.key();
    if (!flood_from(std::move(next.mapped()), visit)) return false;
  }
  return true;
}

bool AirFlood::flood_from(std::vector<Label> starts, FunctionRef<void(const Flight&)> visit) {
  ++floods_;
  std::stable_sort(starts.begin(), starts.end(),
                   [](const Label& a, const Label& b) { return a.apex > b.apex; });
  const auto fly = [&](const Label& label) {
    visit({label.x, label.z, field_.air()[label.free_range],
           std::min(cap_of(label.apex, label.distance), label.sunk_to), label.source, doors_});
    spread(label);
    return ++work_ <= most_work && !field_.nearly_spent();
  };
  const auto is_fresh = [&](const Label& label) { return label.distance == begun_; };
  for (const Label& start : starts) {
    FreeRange& state = state_of(start.free_range);
    if (is_fresh(start)) state.apex = std::max(state.apex, start.apex);
  }
  for (std::size_t i = 0; i < starts.size();) {
    // No way is shorter than a fresh one, so those need not wait.
    for (const double apex = starts[i].apex; i < starts.size() && starts[i].apex == apex; ++i) {
      if (!is_fresh(starts[i])) {
        offer(starts[i]);
        continue;
      }
      FreeRange& state = state_of(starts[i].free_range);
      if (state.spent <= starts[i].spent) continue;
      state.spent = starts[i].spent;
      if (!fly(starts[i])) return false;
    }
    for (; nearest_ < open_.size(); ++nearest_) {
      while (!open_[nearest_].empty()) {
        const Label label = open_[nearest_].back();
        open_[nearest_].pop_back();
        if (label.spent <= free_ranges_[label.free_range].spent && !fly(label)) return false;
      }
    }
  }
  return true;
}

}  // namespace wend::scene
