// Applies a row of the table of specials to the sectors that it names.

#include <algorithm>
#include <limits>
#include <tuple>

#include "base/ranges.hpp"
#include "rules/doom/map/special_table.hpp"
#include "rules/doom/map/specials.hpp"

namespace wend::doom {
namespace {

class MotionStarter {
 public:
  /// `front` is the sector in front of the line, if a line set it off.
  MotionStarter(const MapData& map_data, const MapSnapshot& snapshot, const SpecialAction& action,
                SectorId front, std::vector<Motion>& out)
      : map_data_(map_data),
        snapshot_(snapshot),
        action_(action),
        front_(front),
        vanilla_(map_data.settings().compat == Compat::vanilla),
        surfaces_(snapshot.surfaces.empty() ? map_data.surfaces() : snapshot.surfaces),
        out_(out),
        first_(out.size()) {}

  void start(std::span<const SectorId> sectors) {
    SectorId last_step;
    for (const SectorId sector : sectors) {
      // Vanilla takes up its search for the tag after the last step that it built.
      if (vanilla_ && last_step && sector <= last_step) continue;
      if (busy(sector)) continue;
      switch (action_.effect) {
        case Effect::door:
        case Effect::ceiling:
        case Effect::crusher:
          move(sector, Plane::ceiling);
          break;
        case Effect::lift:
        case Effect::floor:
          move(sector, Plane::floor);
          break;
        case Effect::stairs:
          last_step = build_stairs(sector);
          break;
        case Effect::donut:
          start_donut(sector);
          break;
        case Effect::elevator:
          start_elevator(sector);
          break;
        default:
          return;
      }
    }
  }

 private:
  [[nodiscard]] bool busy(SectorId sector) const {
    // Only these two reach beyond the tagged sectors, and so can come to one twice.
    const bool spreads = action_.effect == Effect::stairs || action_.effect == Effect::donut;
    const std::span<const Motion> started = std::span(out_).subspan(first_);
    // Boom lets a floor and a ceiling move at once.
    const bool either = vanilla_ || action_.effect == Effect::elevator;
    const auto holds = [&](Plane plane) {
      return (either || plane == plane_moved_by(action_.effect)) && snapshot_.busy(sector, plane);
    };
    return holds(Plane::floor) || holds(Plane::ceiling) ||
           (spreads && ranges::find(started, sector, &Motion::sector) != started.end());
  }

  [[nodiscard]] Fixed height(SectorId sector, Plane plane) const {
    const Heights heights = snapshot_.heights(sector);
    return plane == Plane::floor ? heights.floor : heights.ceiling;
  }

  /// The furthest in `direction` of `best` and the neighbours' heights.
  [[nodiscard]] Fixed extreme(SectorId sector, Plane plane, int direction, Fixed best) const {
    for (const LineId line : map_data_.lines_of(sector)) {
      const SectorId other = map_data_.beyond(line, sector);
      if (!other) continue;
      const Fixed there = height(other, plane);
      best = direction > 0 ? std::max(best, there) : std::min(best, there);
    }
    return best;
  }

  [[nodiscard]] Fixed next(SectorId sector, Plane plane) const {
    const Fixed own = height(sector, plane);
    const auto before = [&](Fixed a, Fixed b) { return action_.direction > 0 ? a < b : a > b; };
    std::optional<Fixed> best;
    Fixed bar = own;
    int counted = 0;
    for (const LineId line : map_data_.lines_of(sector)) {
      const SectorId other = map_data_.beyond(line, sector);
      if (!other) continue;
      const Fixed there = height(other, plane);
      if (!before(bar, there)) continue;
      if (!best || before(there, *best)) best = there;
      // Vanilla's list of them overflows, and the rest must then be higher than the 22nd.
      if (++counted == 22 && vanilla_) bar = there;
    }
    return best.value_or(own);
  }

  struct Shortest {
    /// In whole units.
    int height = 32000;
    bool guessed = false;
  };

  [[nodiscard]] Shortest shortest_texture(SectorId sector, Plane plane) const {
    const auto& known = map_data_.map().texture_heights;
    const auto tall = [&](const std::string& name, int otherwise) {
      const auto found = known.find(name);
      return found == known.end() ? otherwise : found->second;
    };
    // Vanilla measures a side without a texture by the first one of the game.
    const int blank =
        map_data_.map_number().episode == 0 ? tall("AASHITTY", 64) : tall("AASTINKY", 72);
    Shortest shortest;
    for (const LineId id : map_data_.lines_of(sector)) {
      if (!map_data_.beyond(id, sector)) continue;
      const sectors::Line& line = map_data_.plan().lines[id.index()];
      for (const sectors::SideId side_id : {line.front, line.back}) {
        if (!side_id) continue;
        const sectors::Side& side = map_data_.plan().sides[side_id.index()];
        const std::string& name = plane == Plane::floor ? side.lower : side.upper;
        if (name.empty() && !vanilla_) continue;
        shortest.height = std::min(shortest.height, name.empty() ? blank : tall(name, 128));
        shortest.guessed = shortest.guessed || (!name.empty() && !known.contains(name));
      }
    }
    return shortest;
  }

  [[nodiscard]] Fixed target_height(SectorId sector, Plane plane) const {
    const Heights own = snapshot_.heights(sector);
    const Fixed here = plane == Plane::floor ? own.floor : own.ceiling;
    constexpr Fixed far = 32000 * one;
    switch (action_.target_height) {
      case TargetHeight::here:
        return here;
      case TargetHeight::lowest_floor:
        return extreme(sector, Plane::floor, -1, own.floor);
      case TargetHeight::highest_floor:
        return extreme(sector, Plane::floor, 1, vanilla_ ? -500 * one : -far);
      case TargetHeight::next_floor:
        return next(sector, Plane::floor);
      case TargetHeight::lowest_ceiling:
        return extreme(sector, Plane::ceiling, -1,
                       vanilla_ ? std::numeric_limits<Fixed>::max() : far);
      case TargetHeight::lowest_ceiling_or_own:
        return extreme(sector, Plane::ceiling, -1, own.ceiling);
      case TargetHeight::highest_ceiling:
        return extreme(sector, Plane::ceiling, 1, vanilla_ ? 0 : -far);
      case TargetHeight::next_ceiling:
        return next(sector, Plane::ceiling);
      case TargetHeight::own_floor:
        return own.floor;
      case TargetHeight::own_ceiling:
        return own.ceiling;
      case TargetHeight::texture:
        return to_fixed(std::clamp(
                   (here >> 16) + action_.direction * shortest_texture(sector, plane).height,
                   -32000, 32000)) +
               (here & (one - 1));
      case TargetHeight::line_floor:
        return front_ ? height(front_, Plane::floor) : here;
      case TargetHeight::toggle:
        return here < own.ceiling ? own.ceiling
                                  : to_fixed(map_data_.plan().sectors[sector.index()].floor);
    }
    return here;
  }

  Motion& add(SectorId sector, Plane plane, int direction, Fixed target) {
    return out_.emplace_back(Motion{.sector = sector,
                                    .plane = plane,
                                    .cycle = action_.cycle,
                                    .direction = direction,
                                    .target = target,
                                    .rest = height(sector, plane),
                                    .speed = action_.speed,
                                    .wait = action_.wait,
                                    .crushes = action_.crushes,
                                    .changes_late = action_.changes_late,
                                    .contact = action_.contact,
                                    .effect = action_.effect});
  }

  void move(SectorId sector, Plane plane) {
    const Fixed aim = target_height(sector, plane);
    Motion& motion = add(sector, plane, action_.direction, plus(aim, action_.offset * one));
    motion.guessed =
        action_.target_height == TargetHeight::texture && shortest_texture(sector, plane).guessed;
    if (action_.target_height == TargetHeight::highest_floor && plane == Plane::floor &&
        aim == motion.rest)
      motion.target = aim;
    if (action_.effect == Effect::door && action_.direction > 0)
      motion.rest = height(sector, Plane::floor);
    if (action_.effect == Effect::lift) {
      motion.target = std::min(motion.target, motion.rest);
      if (action_.cycle == Cycle::forever) motion.rest = extreme(sector, plane, 1, motion.rest);
    }
    const SectorId model = action_.model == Model::at_target    ? model_of(motion)
                           : action_.model == Model::line_front ? front_
                                                                : SectorId();
    if (!model) return;
    if (plane == Plane::floor) motion.flat = surfaces_[model.index()].flat;
    if (action_.inherit == Inherit::clear) motion.special = 0;
    if (action_.inherit == Inherit::copy) motion.special = surfaces_[model.index()].special;
  }

  [[nodiscard]] SectorId model_of(const Motion& motion) const {
    const std::span<const LineId> lines = map_data_.lines_of(motion.sector);
    std::size_t count = lines.size();
    for (std::size_t i = 0; i < count; ++i) {
      const SectorId other = map_data_.beyond(lines[i], motion.sector);
      if (!other) continue;
      if (height(other, motion.plane) == motion.target) return other;
      // Vanilla looks at no more lines than the last neighbour that it tried has.
      if (vanilla_) count = std::min(lines.size(), map_data_.lines_of(other).size());
    }
    return {};
  }

  /// Returns the last step.
  SectorId build_stairs(SectorId step) {
    const std::uint32_t flat = surfaces_[step.index()].flat;
    const Fixed rise = action_.offset * one;
    Fixed target = plus(height(step, Plane::floor), rise);
    for (const SectorId first = step;;) {
      add(step, Plane::floor, action_.direction, target).first_step = first;
      SectorId following;
      for (const LineId line : map_data_.lines_of(step)) {
        const SectorId other =
            map_data_.facing(line, 0) == step ? map_data_.beyond(line, step) : SectorId();
        if (!other || (!action_.any_flat && surfaces_[other.index()].flat != flat)) continue;
        const bool taken = busy(other);
        // Vanilla counts a step that it has to pass over.
        if (vanilla_ || !taken) target = plus(target, rise);
        if (taken) continue;
        following = other;
        break;
      }
      if (!following) return step;
      step = following;
    }
  }

  void start_donut(SectorId pillar) {
    const std::span<const LineId> lines = map_data_.lines_of(pillar);
    const SectorId ring = lines.empty() ? SectorId() : map_data_.beyond(lines[0], pillar);
    if (!ring || (!vanilla_ && busy(ring))) return;
    for (const LineId line : map_data_.lines_of(ring)) {
      const SectorId outside = map_data_.facing(line, 1);
      if (outside == pillar || (!outside && !vanilla_)) continue;
      // Vanilla also takes a solid wall for the outside, and then gives up.
      if (!outside) return;
      const Fixed target = height(outside, Plane::floor);
      Motion& rising = add(ring, Plane::floor, 1, target);
      rising.special = 0;
      rising.flat = surfaces_[outside.index()].flat;
      rising.changes_late = true;
      add(pillar, Plane::floor, -1, target);
      return;
    }
  }

  /// The plane that trails goes first, so a body that only just fits holds it up.
  void start_elevator(SectorId sector) {
    const Heights own = snapshot_.heights(sector);
    const Fixed floor = target_height(sector, Plane::floor);
    const int direction = floor > own.floor ? 1 : -1;
    if (direction > 0) add(sector, Plane::floor, direction, floor);
    add(sector, Plane::ceiling, direction, plus(floor, minus(own.ceiling, own.floor)));
    if (direction < 0) add(sector, Plane::floor, direction, floor);
  }

  const MapData& map_data_;
  const MapSnapshot& snapshot_;
  const SpecialAction& action_;
  SectorId front_;
  bool vanilla_;
  std::span<const Surface> surfaces_;
  std::vector<Motion>& out_;
  std::size_t first_;
};

}  // namespace

void motions_of(const MapData& map_data, LineId line, const MapSnapshot& snapshot,
                std::vector<Motion>& out) {
  const sectors::Line& drawn = map_data.plan().lines[line.index()];
  const Compat compat = map_data.settings().compat;
  SpecialEntry entry = special_entry_of(drawn.special, compat);
  const SectorId back = map_data.facing(line, 1);
  std::span<const SectorId> sectors;
  if (entry.trigger == Trigger::door) {
    sectors = {&back, back ? 1U : 0U};
  } else if (drawn.tag != 0 || compat == Compat::vanilla) {
    // In vanilla, a line without a tag moves every sector without one.
    sectors = map_data.tagged(drawn.tag);
  }
  if (sectors.empty()) return;
  SpecialAction& action = entry.action;
  if (action.effect == Effect::stairs && is_generalized(drawn.special) &&
      entry.trigger != Trigger::door) {
    const std::int64_t risen = std::int64_t{snapshot.heights(sectors.front()).floor} -
                               initial_heights(map_data, sectors.front()).floor;
    if (snapshot.stairs_go_back.value_or(entry.repeats && risen * action.direction > 0)) {
      action.direction = -action.direction;
      action.offset = -action.offset;
    }
  }
  MotionStarter(map_data, snapshot, action, map_data.facing(line, 0), out).start(sectors);
  if (!action.lowers_floor) return;
  constexpr std::int32_t floor_to_lowest = 82;
  const SpecialAction lowering = special_entry_of(floor_to_lowest, compat).action;
  MotionStarter(map_data, snapshot, lowering, {}, out).start(sectors);
}

Fixed open_height(const MapData& map_data, SectorId sector,
                  FunctionRef<Heights(SectorId)> heights) {
  const SpecialEntry door = special_entry_of(1, map_data.settings().compat);
  std::vector<Motion> motions;
  MotionStarter(map_data, {heights}, door.action, {}, motions).start({&sector, 1});
  return motions.front().target;
}

const PlacedThing* landing_of(const MapData& map_data, LineId line, int skill) {
  const sectors::Line& drawn = map_data.plan().lines[line.index()];
  const bool by_id = special_entry_of(drawn.special, Compat::mbf21).action.names_landing;
  const PlacedThing* first = nullptr;
  const int bit = (skill == 0 ? map_data.settings().skill : skill) - 1;
  for (const std::span<const PlacedThing> things : {map_data.things(), map_data.absent()}) {
    for (const PlacedThing& thing : things) {
      if (thing.role != ThingRole::landing || (thing.skills >> bit & 1) == 0 ||
          drawn.tag != (by_id ? map_data.map().things[thing.index].id
                              : map_data.plan().sectors[thing.sector.index()].tag))
        continue;
      if (first == nullptr ||
          std::tie(thing.sector, thing.index) < std::tie(first->sector, first->index))
        first = &thing;
    }
  }
  return first;
}

LineId destination_line_of(const MapData& map_data, LineId line) {
  const std::vector<sectors::Line>& lines = map_data.plan().lines;
  const std::int32_t tag = lines[line.index()].tag;
  for (std::size_t other = 0; other < lines.size() && tag != 0; ++other) {
    if (other != line.index() && lines[other].tag == tag && lines[other].back) return LineId(other);
  }
  return {};
}

void motions_of(const MapData& map_data, const Boss& boss, const MapSnapshot& snapshot,
                std::vector<Motion>& out) {
  const SpecialEntry entry = special_entry_of(boss.special, map_data.settings().compat);
  MotionStarter(map_data, snapshot, entry.action, {}, out).start(map_data.tagged(boss.tag));
}

}  // namespace wend::doom
