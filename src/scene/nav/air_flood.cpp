#include "scene/nav/air_flood.hpp"

#include <numbers>

#include "search/heap.hpp"

namespace wend::scene {
namespace {

/// A few seconds' worth.
constexpr std::size_t most_work = 12'000'000;
constexpr std::size_t most_free_ranges = 6'000'000;
/// A line along rows and diagonals is at most this much longer than a straight one.
constexpr double detour = 1.0824;

}  // namespace

AirFlood::AirFlood(Heightfield& field, const Setting& setting, const JumpLimits& jump)
    : field_(field),
      metrics_(setting.metrics),
      height_(std::max(jump.height, metrics_.step)),
      grain_(height_ / 16),
      half_(std::max(jump.across / 2, 2 * metrics_.radius)),
      half_flight_(flight_length(metrics_.radius, jump.across) / 2),
      drop_(jump.drop),
      bottom_(setting.bottom),
      has_locks_(!setting.locks.empty()) {}

Heightfield::Run AirFlood::free_ranges_at(std::int32_t x, std::int32_t z) {
  const auto column = static_cast<std::uint32_t>(x);
  const auto row = static_cast<std::uint32_t>(z);
  if (const std::uint64_t key = std::uint64_t{column / tile} << 32 | row / tile;
      last_tile_ == nullptr || last_tile_->first != key) {
    last_tile_ = &*tiles_.try_emplace(key).first;
  }
  // Every cell has the sky at least, so an empty run is one that has not been worked out.
  Heightfield::Run& run = last_tile_->second[row % tile * tile + column % tile];
  if (run.begin == run.end) {
    gathered_.clear();
    field_.add_free_ranges(x, z, gathered_);
    run.begin = static_cast<std::uint32_t>(free_ranges_.size());
    for (const Heightfield::Layer& layer : gathered_)
      free_ranges_.push_back({.heights = layer.heights, .in_door = !layer.doors.empty()});
    if (has_locks_) layers_.insert(layers_.end(), gathered_.begin(), gathered_.end());
    run.end = static_cast<std::uint32_t>(free_ranges_.size());
  }
  return run;
}

double AirFlood::cap_of(double apex, double distance) const {
  // The length may be that of the gap, or that of the flight of the body's middle.
  const double beyond = std::max(
      0.0, std::min(distance / half_, (distance - 2 * metrics_.radius) / half_flight_) - 1);
  return apex - height_ * beyond * beyond;
}

// Higher jumps are flooded first, so a free range needs another visit only by a shorter way.
void AirFlood::offer(const Label& label) {
  FreeRange& free_range = free_ranges_[label.free_range];
  if (free_range.flood != floods_)
    free_range = {.heights = free_range.heights, .flood = floods_, .in_door = free_range.in_door};
  if (free_range.distance <= label.distance) return;
  if (label.sunk_to == infinity) {
    free_range.distance = label.distance;
  } else {
    if (free_range.sunk_distance <= label.distance && free_range.sunk_to >= label.sunk_to) return;
    free_range.sunk_distance = label.distance;
    free_range.sunk_to = label.sunk_to;
  }
  search::push(open_, label);
}

Heightfield::Layer AirFlood::layer_of(std::uint32_t free_range) const {
  const Heights heights = free_ranges_[free_range].heights;
  return has_locks_ ? layers_[free_range] : Heightfield::Layer{heights, heights.low};
}

void AirFlood::enter_door(const Label& label, double cap) {
  const Heightfield::Layer& layer = layers_[label.free_range];
  if (std::max(layer.heights.low, layer.floor + metrics_.step) > cap) return;
  const DoorSet doors = doors_.with(layer.doors);
  if (doors == doors_) return offer(label);
  put_off_[doors].push_back(label);
}

void AirFlood::spread(const Label& from) {
  const Heights here = free_ranges_[from.free_range].heights;
  for (const auto& [dx, dz] :
       {std::pair(1, 0), {-1, 0}, {0, 1}, {0, -1}, {1, 1}, {1, -1}, {-1, 1}, {-1, -1}, {0, 0}}) {
    // The layers of one cell touch only where a door parts them.
    const bool stays = dx == 0 && dz == 0;
    if (stays && !has_locks_) break;
    Label next = from;
    next.x += dx;
    next.z += dz;
    if (!stays)
      next.distance += field_.side() * (dx != 0 && dz != 0 ? std::numbers::sqrt2 : 1) / detour;
    const double cap = std::min(cap_of(from.apex, next.distance), from.sunk_to);
    if (cap < std::max(from.apex - height_ - drop_, bottom_)) continue;
    const Heightfield::Run run = free_ranges_at(next.x, next.z);
    for (next.free_range = run.begin; next.free_range < run.end; ++next.free_range) {
      // A free range begins a step below its ground, and the feet have to clear the ground itself.
      const Heights there = free_ranges_[next.free_range].heights;
      const bool in_door = free_ranges_[next.free_range].in_door;
      if (!there.meets(here) || (there.low + metrics_.step > cap && !in_door)) continue;
      next.sunk_to = from.sunk_to;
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

bool AirFlood::flood(std::span<const std::uint32_t> spans, FunctionRef<void(const Flight&)> visit) {
  // The body's rim is over the ground at both ends, and it may be anywhere in a cell.
  const double begun = 2 * metrics_.radius - 1.5 * field_.side();
  for (const std::uint32_t index : spans) {
    const Span& span = field_[index];
    const Heightfield::Run run = free_ranges_at(span.x, span.z);
    for (std::uint32_t free_range = run.begin; free_range < run.end; ++free_range) {
      const Heightfield::Layer layer = layer_of(free_range);
      if (layer.floor != span.free_range.low || !layer.heights.meets(span.range)) continue;
      // Rounded up, so that a slope is a few floods and not one for each span.
      const double apex = std::ceil((span.range.high + height_) / grain_) * grain_;
      put_off_[span.doors.with(layer.doors)].push_back(
          {apex, begun, free_range, index, span.x, span.z});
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
  for (std::size_t i = 0; i < starts.size();) {
    for (const double apex = starts[i].apex; i < starts.size() && starts[i].apex == apex; ++i)
      offer(starts[i]);
    while (!open_.empty()) {
      const Label label = search::pop(open_);
      if (label.distance > free_ranges_[label.free_range].distance) continue;
      if (++work_ > most_work || free_ranges_.size() > most_free_ranges) return false;
      visit({label.x, label.z, layer_of(label.free_range),
             std::min(cap_of(label.apex, label.distance), label.sunk_to), label.source, doors_});
      spread(label);
    }
  }
  return true;
}

}  // namespace wend::scene
