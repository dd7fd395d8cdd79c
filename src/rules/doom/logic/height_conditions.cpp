#include "rules/doom/logic/height_conditions.hpp"

#include <algorithm>
#include <set>
#include <utility>

#include "base/ranges.hpp"
#include "base/sorted.hpp"

namespace wend::doom {
namespace {

constexpr std::size_t most_height_combinations = 2048;
constexpr std::size_t most_timed_combinations = 128;
/// A floor that never stops is looked at this many times on its way.
constexpr int phases = 16;

// Whether the floor may rise too near its ceiling for a body, by a motion that does not wait for
// one: it crushes, or is done at once.
bool may_rise_regardless(const SectorStates& sector_states, SectorId sector, int height) {
  const int ceiling = sector_states.initial_span(sector).ceiling;
  if (sector_states[sector].highest + height <= ceiling ||
      sector_states[sector].highest == sector_states[sector].lowest)
    return false;
  const auto does = [&](const PlaneMove& plane_move) {
    const Motion& motion = plane_move.motion;
    return motion.sector == sector && motion.plane == Plane::floor &&
           motion.target >> 16 > std::max(plane_move.from, ceiling - height) &&
           (motion.crushes || motion.direction < 0);
  };
  return ranges::any_of(sector_states.mechanisms(), [&](const Mechanism& mechanism) {
    return ranges::any_of(mechanism.cases,
                          [&](const Case& c) { return ranges::any_of(c.plane_moves, does); });
  });
}

}  // namespace

HeightConditions::HeightConditions(const SectorStates& sector_states, const BodySize& body)
    : sector_states_(sector_states), body_(body) {}

SectorSetId HeightConditions::add(const SectorSet& sector_set) {
  const auto [entry, fresh] = sector_set_ids_.try_emplace(sector_set, sector_sets_.size());
  if (fresh) sector_sets_.push_back(sector_set);
  return entry->second;
}

ConditionId HeightConditions::add(Condition condition) {
  // What nothing can change is settled now, so that most conditions come to be the same few.
  if (condition.clauses.empty() || (*this)[condition.from].moving.empty()) {
    const auto unused = [](SectorId) { return Span{}; };
    bool fails = false;
    std::erase_if(condition.clauses, [&](const Clause& clause) {
      if (!(*this)[clause.sector_set].moving.empty()) return false;
      fails = fails || !holds({condition.from, {clause}}, unused);
      return true;
    });
    if (fails || condition.clauses.empty()) condition = {add(SectorSet{{0, boundless}}), {}};
    if (fails) condition.clauses = {{.sector_set = condition.from, .floor_at_most = -1}};
  }
  const auto [entry, fresh] = condition_ids_.try_emplace(condition, conditions_.size());
  if (fresh) {
    sectors_.push_back(sectors_of(condition));
    conditions_.push_back(std::move(condition));
    rest_.push_back(with_doubts(entry->second, nullptr));
  }
  return entry->second;
}

void HeightConditions::include(SectorSet& sector_set, SectorId sector) const {
  if (sector_states_[sector].group) {
    const auto place = std::lower_bound(sector_set.moving.begin(), sector_set.moving.end(), sector);
    if (place == sector_set.moving.end() || *place != sector)
      sector_set.moving.insert(place, sector);
  } else {
    const Span span = sector_states_.initial_span(sector);
    sector_set.fixed = {std::max(sector_set.fixed.floor, span.floor),
                        std::min(sector_set.fixed.ceiling, span.ceiling)};
  }
}

Clause HeightConditions::entering(SectorSetId to, int fallen) const {
  return {to, body_.step - fallen, body_.height - fallen, body_.height};
}

std::pair<int, int> HeightConditions::floors_of(SectorSetId id) const {
  const SectorSet& sector_set = (*this)[id];
  std::pair floors(sector_set.fixed.floor, sector_set.fixed.floor);
  for (const SectorId sector : sector_set.moving) {
    floors = {std::max(floors.first, sector_states_[sector].lowest),
              std::max(floors.second, sector_states_[sector].highest)};
  }
  return floors;
}

Span HeightConditions::span_of(SectorSetId id, HeightsNow now) const {
  Span span = (*this)[id].fixed;
  for (const SectorId sector : (*this)[id].moving) {
    const Span other = now(sector);
    span = {std::max(span.floor, other.floor), std::min(span.ceiling, other.ceiling)};
  }
  return span;
}

bool HeightConditions::holds(const Condition& condition, HeightsNow now) const {
  const int feet = span_of(condition.from, now).floor;
  return std::all_of(condition.clauses.begin(), condition.clauses.end(), [&](const Clause& clause) {
    const Span span = span_of(clause.sector_set, now);
    return span.floor - feet <= clause.floor_at_most &&
           span.floor - feet >= clause.floor_at_least &&
           span.ceiling - feet >= clause.ceiling_at_least &&
           span.ceiling - span.floor >= clause.gap;
  });
}

bool HeightConditions::holds_from_within(const Condition& condition, HeightsNow now) const {
  const SectorSet& from = (*this)[condition.from];
  if (from.moving.empty()) return holds(condition, now);
  Span here = span_of(condition.from, now);
  if (here.ceiling - here.floor >= body_.height) return holds(condition, now);
  std::vector<Span> spans;
  spans.reserve(from.moving.size());
  for (const SectorId sector : from.moving) spans.push_back(now(sector));
  const auto yielded = [&](SectorId sector) {
    const auto own = std::lower_bound(from.moving.begin(), from.moving.end(), sector);
    return own != from.moving.end() && *own == sector ? spans[own - from.moving.begin()]
                                                      : now(sector);
  };
  // What meets the body gives way, in this order: a door that reopens, a lift that turns back, any
  // other ceiling, any other floor.
  for (int turn = 0; turn < 4 && here.ceiling - here.floor < body_.height; ++turn) {
    for (std::size_t i = 0; i < spans.size(); ++i) {
      const Mobility& mobility = sector_states_[from.moving[i]];
      const bool low = spans[i].ceiling - here.floor < body_.height;
      const bool high = here.ceiling - spans[i].floor < body_.height;
      if (low && (turn == 2 || (turn == 0 && mobility.ceiling_away)))
        spans[i].ceiling = mobility.open;
      if (high && turn == 1)
        spans[i].floor = std::min(spans[i].floor, mobility.floor_away.value_or(boundless));
      if (high && turn == 3)
        spans[i].floor = std::max(here.ceiling - body_.height, mobility.lowest);
    }
    here = span_of(condition.from, yielded);
  }
  return holds(condition, yielded);
}

bool HeightConditions::always(ConditionId id) const {
  const std::vector<Window>& open = rest_[id.index()];
  return !open.empty() && open.front().sure && open.front().guard.empty();
}

std::vector<Window> HeightConditions::windows(ConditionId id, const Timeline& timeline) const {
  return with_doubts(id, &timeline);
}

std::vector<SectorId> HeightConditions::sectors_of(const Condition& condition) const {
  std::vector<SectorId> sectors = (*this)[condition.from].moving;
  for (const Clause& clause : condition.clauses) {
    const std::vector<SectorId>& more = (*this)[clause.sector_set].moving;
    sectors.insert(sectors.end(), more.begin(), more.end());
  }
  sort_unique(sectors);
  return sectors;
}

std::size_t HeightConditions::states_of(ConditionId id) const {
  std::set<VarId> groups;
  for (const SectorId sector : sectors_of(id)) groups.insert(sector_states_[sector].group);
  std::size_t states = 1;
  for (const VarId group : groups)
    states = std::min(most_timed_combinations,
                      states * sector_states_.groups()[group.index()].rest_heights.size());
  return states;
}

bool HeightConditions::at_some_extreme(std::span<const SectorId> sectors,
                                       FunctionRef<bool(HeightsNow)> test) const {
  std::vector<std::vector<Span>> spans;
  std::size_t combinations = 1;
  for (const SectorId sector : sectors) {
    const Mobility& mobility = sector_states_[sector];
    std::set<Span> known;
    for (const std::vector<RestHeights>& rest_heights :
         sector_states_.groups()[mobility.group.index()].rest_heights) {
      const RestHeights& resting = rest_heights[mobility.member];
      for (const int floor : {resting.low.floor, mobility.lowest, mobility.highest}) {
        for (const int ceiling : {resting.low.ceiling, mobility.open})
          known.insert({floor, ceiling});
      }
    }
    spans.emplace_back(known.begin(), known.end());
    combinations *= known.size();
    if (mobility.unmodelled || mobility.loose_floor || combinations > most_height_combinations)
      return true;
  }
  std::vector<Span> combination(sectors.size());
  for (std::size_t count = 0; count < combinations; ++count) {
    std::size_t rest = count;
    for (std::size_t i = 0; i < combination.size(); rest /= spans[i++].size()) {
      combination[i] = spans[i][rest % spans[i].size()];
    }
    const auto now = [&](SectorId sector) {
      return combination[std::lower_bound(sectors.begin(), sectors.end(), sector) -
                         sectors.begin()];
    };
    if (test(now)) return true;
  }
  return false;
}

bool HeightConditions::level_with(SectorSetId a, SectorSetId b) const {
  const Condition there{a, {entering(b)}};
  const Condition back{b, {entering(a)}};
  const auto is_hindered = [&](SectorId sector) { return sector_states_[sector].hindered; };
  if (a != b && ranges::any_of(sectors_of(there), is_hindered)) return false;
  return a == b || !at_some_extreme(sectors_of(there), [&](HeightsNow now) {
           return !holds_from_within(there, now) || !holds_from_within(back, now);
         });
}

DoubtId HeightConditions::doubt_about(ConditionId id) const {
  DoubtId doubt;
  for (const SectorId sector : sectors_of(id)) {
    if (sector_states_[sector].hindered) return sector_states_[sector].doubt;
    if (!doubt) doubt = sector_states_[sector].doubt;
  }
  return doubt;
}

std::vector<Window> HeightConditions::with_doubts(ConditionId id, const Timeline* timeline) const {
  std::vector<Window> found = compute_windows(id, timeline);
  if (!doubt_about(id)) return found;
  const auto is_hindered = [&](SectorId sector) { return sector_states_[sector].hindered; };
  if (ranges::any_of(sectors_of(id), is_hindered)) {
    for (Window& window : found) window.sure = false;
  }
  const auto is_unguarded = [](const Window& window) {
    return window.guard.empty() && window.when == Window().when;
  };
  const auto may_hold = [&](HeightsNow now) { return holds_from_within((*this)[id], now); };
  if (ranges::none_of(found, is_unguarded) && at_some_extreme(sectors_of(id), may_hold))
    found.push_back({.sure = false});
  return found;
}

std::vector<Window> HeightConditions::compute_windows(ConditionId id,
                                                      const Timeline* timeline) const {
  struct MovingSector {
    const Mobility* mobility = nullptr;
    std::size_t axis = 0;
    std::vector<const PlaneMove*> plane_moves;
  };
  const Condition& condition = (*this)[id];
  const std::span<const SectorId> sectors = sectors_of(id);
  std::vector<MovingSector> moving_sectors;
  std::vector<Axis> axes;
  // Whether something else may happen to stand open: by a timer, or in a timeline of its own.
  bool may_be_open_anyway = false;
  bool timed = false;
  for (const SectorId sector : sectors) {
    MovingSector moving{&sector_states_[sector]};
    if (moving.mobility->unmodelled) return {{.sure = false}};

    const VarId group = moving.mobility->group;
    while (moving.axis < axes.size() && axes[moving.axis].var != group) ++moving.axis;
    if (moving.axis == axes.size()) {
      axes.push_back({group, static_cast<std::uint32_t>(
                                 sector_states_.groups()[group.index()].rest_heights.size())});
    }
    for (const PlaneMove& plane_move :
         timeline != nullptr ? timeline->plane_moves : std::span<const PlaneMove>()) {
      if (plane_move.motion.sector == sector) moving.plane_moves.push_back(&plane_move);
    }
    timed = timed || !moving.plane_moves.empty();
    const bool may_be_away = moving.mobility->floor_away || moving.mobility->ceiling_away;
    may_be_open_anyway = may_be_open_anyway || moving.mobility->on_timer ||
                         (timeline != nullptr && moving.plane_moves.empty() && may_be_away);
    moving_sectors.push_back(std::move(moving));
  }
  const bool may_be_caught = ranges::any_of((*this)[condition.from].moving, [&](SectorId sector) {
    return may_rise_regardless(sector_states_, sector, body_.height);
  });
  may_be_open_anyway = may_be_open_anyway || may_be_caught;
  const std::size_t most = timed ? most_timed_combinations : most_height_combinations;
  if (count_combinations(axes, most) > most && timed)
    return {{.when = ~std::uint64_t{0} >> 1, .sure = false}};
  if (count_combinations(axes, most) > most) return {{.sure = false}};

  std::vector<Span> spans(sectors.size());
  const auto now = [&](SectorId sector) {
    return spans[std::lower_bound(sectors.begin(), sectors.end(), sector) - sectors.begin()];
  };
  const auto holds_at = [&](std::span<const std::uint8_t> combination, double tic,
                            bool optimistic) {
    for (int phase = 0; phase <= phases; ++phase) {
      bool cycles = false;
      for (std::size_t i = 0; i < moving_sectors.size(); ++i) {
        const Mobility& mobility = *moving_sectors[i].mobility;
        const RestHeights& resting =
            sector_states_.groups()[mobility.group.index()]
                .rest_heights[combination[moving_sectors[i].axis]][mobility.member];
        cycles = cycles || resting.low.floor != resting.high.floor;
        spans[i] = {resting.low.floor + (resting.high.floor - resting.low.floor) * phase / phases,
                    optimistic && mobility.on_timer ? mobility.open : resting.high.ceiling};
        if (optimistic && timeline != nullptr && moving_sectors[i].plane_moves.empty()) {
          spans[i] = {mobility.floor_away.value_or(spans[i].floor),
                      std::max(mobility.ceiling_away.value_or(-boundless), spans[i].ceiling)};
        }
        for (const PlaneMove* plane_move : moving_sectors[i].plane_moves) {
          (plane_move->motion.plane == Plane::floor ? spans[i].floor : spans[i].ceiling) =
              plane_move->height_at(tic);
        }
      }
      const Span room =
          may_be_caught && !optimistic ? span_of(condition.from, now) : Span{0, boundless};
      if (room.ceiling - room.floor >= body_.height && holds_from_within(condition, now))
        return true;
      if (!cycles) break;
    }
    return false;
  };
  const auto tic_of = [&](int sample) { return timeline->tics * sample / (time_samples - 1); };
  // A bit for each sample by which some plane has moved since the one before.
  std::uint64_t moved = 1;
  for (const MovingSector& moving : moving_sectors) {
    for (const PlaneMove* plane_move : moving.plane_moves) {
      int before = plane_move->height_at(0);
      for (int sample = 1; sample < time_samples; ++sample) {
        const int height = plane_move->height_at(tic_of(sample));
        if (std::exchange(before, height) != height) moved |= std::uint64_t{1} << sample;
      }
    }
  }
  std::vector<Window> found;
  for (const bool optimistic : {false, true}) {
    if (optimistic && !may_be_open_anyway) break;
    const auto when = [&](std::span<const std::uint8_t> combination) {
      if (!timed) return holds_at(combination, 0, optimistic) ? ~std::uint64_t{0} : 0;
      std::uint64_t bits = 0;
      bool is_open = false;
      for (int sample = 0; sample < time_samples; ++sample) {
        if ((moved >> sample & 1) != 0) is_open = holds_at(combination, tic_of(sample), optimistic);
        if (is_open) bits |= std::uint64_t{1} << sample;
      }
      return bits;
    };
    for (Cube& cube : cover_with_cubes(axes, when)) {
      const auto same = [&](const Window& sure) {
        return sure.guard == cube.guard && (cube.answer & ~sure.when) == 0;
      };
      if (std::none_of(found.begin(), found.end(), same))
        found.push_back({std::move(cube.guard), cube.answer, !optimistic});
    }
  }
  return found;
}

}  // namespace wend::doom
