#include "rules/doom/logic/state_enumeration.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <tuple>
#include <utility>

#include "base/ranges.hpp"

namespace wend::doom {
namespace {

constexpr std::size_t most_values = 64;
/// Of the groups that one group's targets are read from.
constexpr std::size_t most_source_combinations = 256;
/// Of one mechanism and one group. Past any of these limits a group is taken to go anywhere.
constexpr std::size_t most_cases = 64;
/// Times that a mechanism is tried in some state.
constexpr std::size_t most_work = 300'000;

int& plane_of(Span& span, Plane plane) { return plane == Plane::floor ? span.floor : span.ceiling; }

void apply(const Motion& motion, RestHeights& resting) {
  const int target = motion.target >> 16;
  const int rest = motion.cycle == Cycle::once ? target : motion.rest >> 16;
  const bool forever = motion.cycle == Cycle::forever;
  plane_of(resting.low, motion.plane) = forever ? std::min(target, rest) : rest;
  plane_of(resting.high, motion.plane) = forever ? std::max(target, rest) : rest;
}

bool same_way(const PlaneMove& a, const PlaneMove& b) {
  return std::tie(a.motion.sector, a.from, a.motion.target, a.motion.rest) ==
         std::tie(b.motion.sector, b.from, b.motion.target, b.motion.rest);
}

bool admits(const Guard& guard, VarId var, unsigned value) {
  return std::all_of(guard.begin(), guard.end(),
                     [&](const Test& test) { return test.var != var || test.passes(value); });
}

// The engine reads every height before it moves any, but a leg's actions are done in turn. So a
// case goes before any whose result it would take for the state that it was set off in.
void order_cases(std::vector<Case>& cases) {
  const auto misleads = [](const Case& earlier, const Case& later) {
    if (&earlier == &later || !earlier.changes || !later.changes) return false;
    if (earlier.group == later.group) {
      return earlier.becomes != later.becomes && admits(later.guard, later.group, earlier.becomes);
    }
    return std::any_of(later.guard.begin(), later.guard.end(),
                       [&](const Test& test) { return test.var == earlier.group; });
  };
  for (auto rest = cases.begin(); rest != cases.end(); ++rest) {
    const auto safe = std::find_if(rest, cases.end(), [&](const Case& first) {
      return std::none_of(rest, cases.end(), [&](const Case& c) { return misleads(first, c); });
    });
    if (safe != cases.end()) std::rotate(rest, safe, safe + 1);
  }
}

}  // namespace

StateEnumerator::StateEnumerator(const MapData& map_data, SectorStates& states)
    : map_data_(map_data), states_(states) {
  form_groups();
  do {
    for (std::uint32_t m = 0; m < states_.mechanisms_.size(); ++m) enumerate_cases(m);
  } while (std::exchange(grew_, false));
  for (std::uint32_t m = 0; m < states_.mechanisms_.size(); ++m) {
    Mechanism& mechanism = states_.mechanisms_[m];
    order_cases(mechanism.cases);
    if (!mechanism.special.repeats) mechanism.used_up_if = used_up_if(m);
  }
}

RestHeights StateEnumerator::rest_heights_of(SectorId sector) const {
  const Mobility& mobility = states_[sector];
  if (!mobility.group) return {states_.initial_span(sector), states_.initial_span(sector)};
  const std::uint32_t group = mobility.group.index();
  return states_.groups_[group].rest_heights[values_[group]][mobility.member];
}

const std::vector<Motion>& StateEnumerator::motions(const Mechanism& mechanism,
                                                    std::set<SectorId>* read) {
  const auto heights = [&](SectorId sector) {
    if (read != nullptr) read->insert(sector);
    const Span span = rest_heights_of(sector).high;
    return Heights{span.floor * one, span.ceiling * one};
  };
  const auto busy = [&](SectorId sector, Plane plane) {
    RestHeights resting = rest_heights_of(sector);
    return plane_of(resting.low, plane) != plane_of(resting.high, plane);
  };
  motions_.clear();
  ++work_;
  if (mechanism.boss) {
    if (!mechanism.boss->ends_level)
      motions_of(map_data_, *mechanism.boss, {heights, busy}, motions_);
  } else {
    motions_of(map_data_, mechanism.lines.front(), {heights, busy}, motions_);
  }
  return motions_;
}

void StateEnumerator::form_groups() {
  std::vector<std::vector<std::uint32_t>> moved_by(states_.sectors_.size());
  std::vector<std::set<SectorId>> read(states_.mechanisms_.size());
  for (std::uint32_t m = 0; m < states_.mechanisms_.size(); ++m) {
    for (const Motion& motion : motions(states_.mechanisms_[m], &read[m])) {
      std::vector<std::uint32_t>& by = moved_by[motion.sector.index()];
      if (by.empty() || by.back() != m) by.push_back(m);
    }
  }
  footprints_.resize(read.size());
  std::map<std::vector<std::uint32_t>, std::size_t> known;
  for (std::uint32_t s = 0; s < moved_by.size(); ++s) {
    Mobility& mobility = states_.sectors_[s];
    const bool doubted =
        mobility.unmodelled || mobility.on_timer || mobility.doubt || mobility.push;
    if (moved_by[s].empty() && !doubted) continue;
    const auto [entry, fresh] = known.try_emplace(moved_by[s], known.size());
    mobility.group = VarId(entry->second);
    if (fresh) {
      states_.groups_.push_back({{}, {{}}});
      uses_.push_back({{}});
      for (const std::uint32_t m : moved_by[s]) footprints_[m].moves.push_back(mobility.group);
    }
    SectorGroup& group = states_.groups_[entry->second];
    mobility.member = static_cast<std::uint32_t>(group.sectors.size());
    group.sectors.emplace_back(s);
    group.rest_heights[0].push_back({states_.first_[s], states_.first_[s]});
  }
  for (std::size_t m = 0; m < read.size(); ++m) {
    std::set<VarId> groups;
    for (const SectorId sector : read[m]) groups.insert(states_[sector].group);
    groups.erase(VarId());
    footprints_[m].reads.assign(groups.begin(), groups.end());
  }
  values_.resize(states_.groups_.size());
}

Axis StateEnumerator::axis(VarId group) const {
  return {group, static_cast<std::uint32_t>(states_.groups_[group.index()].rest_heights.size())};
}

StateEnumerator::Outcome StateEnumerator::outcome(const Mechanism& mechanism, VarId group) {
  Outcome result{states_.groups_[group.index()].rest_heights[values_[group.index()]], {}};
  for (const Motion& motion : motions(mechanism, nullptr)) {
    if (states_[motion.sector].group != group) continue;
    RestHeights& resting = result.rest_heights[states_[motion.sector].member];
    // A floor that is raised again and again is no more of a wall for it.
    const bool walled_up = resting.high.floor >= resting.high.ceiling &&
                           motion.plane == Plane::floor && mechanism.special.repeats &&
                           motion.cycle == Cycle::once && motion.target >> 16 > resting.high.floor;
    const PlaneMove plane_move{motion, plane_of(resting.high, motion.plane)};
    const bool idle = motion.target >> 16 == plane_move.from &&
                      (motion.cycle == Cycle::once || motion.rest == motion.target);
    if (walled_up || idle) continue;
    apply(motion, resting);
    result.plane_moves.push_back(plane_move);
  }
  return result;
}

bool StateEnumerator::same(const Outcome& a, const Outcome& b) {
  return a.rest_heights == b.rest_heights &&
         std::equal(a.plane_moves.begin(), a.plane_moves.end(), b.plane_moves.begin(),
                    b.plane_moves.end(), same_way);
}

bool StateEnumerator::bears_on(std::uint32_t m, VarId group, VarId other) {
  bool bears = false;
  for (const bool last : {false, true}) {
    for (const VarId read : footprints_[m].reads) {
      values_[read.index()] = static_cast<std::uint8_t>(last ? axis(read).values - 1 : 0);
    }
    for (std::uint8_t own = 0; own < axis(group).values && !bears; ++own) {
      values_[group.index()] = own;
      values_[other.index()] = 0;
      const Outcome plain = outcome(states_.mechanisms_[m], group);
      for (std::uint8_t value = 1; value < axis(other).values && !bears; ++value) {
        values_[other.index()] = value;
        bears = !same(plain, outcome(states_.mechanisms_[m], group));
      }
    }
  }
  std::fill(values_.begin(), values_.end(), 0);
  return bears;
}

void StateEnumerator::give_up_on(VarId group) {
  for (const SectorId sector : states_.groups_[group.index()].sectors) {
    states_.sectors_[sector.index()].unmodelled = true;
  }
}

std::uint8_t StateEnumerator::value_for(VarId var, const std::vector<RestHeights>& rest_heights,
                                        std::uint8_t from, std::uint32_t m) {
  std::vector<std::vector<RestHeights>>& known = states_.groups_[var.index()].rest_heights;
  std::vector<Uses>& uses = uses_[var.index()];
  Uses spent = uses[from];
  ++spent[m];
  const auto value =
      static_cast<std::size_t>(std::find(known.begin(), known.end(), rest_heights) - known.begin());
  if (value == most_values) {
    give_up_on(var);
    return from;
  }
  if (value == known.size()) {
    known.push_back(rest_heights);
    uses.push_back(spent);
    grew_ = true;
  }
  for (auto& [mechanism, count] : uses[value]) {
    if (spent[mechanism] >= count) continue;
    count = spent[mechanism];
    grew_ = true;
  }
  return static_cast<std::uint8_t>(value);
}

void StateEnumerator::enumerate_cases(std::uint32_t m) {
  Mechanism& mechanism = states_.mechanisms_[m];
  const std::size_t most_uses = std::max<std::size_t>(1, mechanism.lines.size());
  mechanism.cases.clear();
  for (const VarId group : footprints_[m].moves) {
    std::vector<Axis> axes = {axis(group)};
    if (work_ > most_work) {
      give_up_on(group);
      continue;
    }
    for (const VarId other : footprints_[m].reads) {
      if (other == group || axis(other).values == 1 || !bears_on(m, group, other)) continue;
      axes.push_back(axis(other));
      if (count_combinations(std::span(axes).subspan(1), most_source_combinations) <=
          most_source_combinations)
        continue;
      axes.pop_back();
      give_up_on(group);
    }
    std::vector<Outcome> outcomes;
    std::vector<Case> cases;
    const std::vector<Cube> cubes =
        cover_with_cubes(axes, [&](std::span<const std::uint8_t> combination) {
          if (!mechanism.special.repeats && uses_[group.index()][combination[0]][m] >= most_uses) {
            return std::size_t{0};
          }
          for (std::size_t i = 0; i < axes.size(); ++i)
            values_[axes[i].var.index()] = combination[i];
          Outcome result = outcome(mechanism, group);
          if (result.plane_moves.empty()) return std::size_t{0};
          const std::uint8_t becomes = value_for(group, result.rest_heights, combination[0], m);
          for (std::size_t i = 0; i < outcomes.size(); ++i) {
            if (same(outcomes[i], result) && cases[i].changes == (becomes != combination[0]))
              return i + 1;
          }
          cases.push_back({{}, group, becomes, becomes != combination[0], result.plane_moves});
          outcomes.push_back(std::move(result));
          return outcomes.size();
        });
    std::fill(values_.begin(), values_.end(), 0);
    if (cubes.size() > most_cases) give_up_on(group);
    for (const Cube& cube : std::span(cubes).first(std::min(cubes.size(), most_cases))) {
      mechanism.cases.push_back(cases[cube.answer - 1]);
      mechanism.cases.back().guard = cube.guard;
    }
  }
}

std::vector<Test> StateEnumerator::used_up_if(std::uint32_t m) {
  const Mechanism& mechanism = states_.mechanisms_[m];
  if (is_used_up_in_vain(mechanism.special.trigger, map_data_.settings().compat) ||
      footprints_[m].moves.empty())
    return {};
  std::vector<Test> tests;
  for (const VarId group : footprints_[m].moves) {
    Test& starts = tests.emplace_back(Test{group});
    const auto is_in_group = [&](const Motion& motion) {
      return states_[motion.sector].group == group;
    };
    for (std::uint8_t value = 0; value < axis(group).values; ++value) {
      values_[group.index()] = value;
      if (ranges::any_of(motions(mechanism, nullptr), is_in_group))
        starts.allowed |= std::uint64_t{1} << value;
    }
    values_[group.index()] = 0;
    if (std::cmp_equal(std::popcount(starts.allowed), axis(group).values)) return {};
  }
  return tests;
}

bool StateEnumerator::could_act_again(const Mechanism& mechanism) {
  if (mechanism.special.teleports()) return true;
  for (const Case& c : mechanism.cases) {
    // If it reads another group, it can be wasted while that group leaves it nothing to do.
    if (c.plane_moves.front().motion.cycle == Cycle::and_back || c.guard.size() > 1) return true;
    std::uint64_t later = std::uint64_t{1} << c.becomes;
    for (std::uint8_t value = 0; value < axis(c.group).values; ++value) {
      values_[c.group.index()] = value;
      if (outcome(mechanism, c.group).plane_moves.empty()) later |= std::uint64_t{1} << value;
    }
    values_[c.group.index()] = 0;
    for (const Mechanism& other : states_.mechanisms_) {
      if (&other == &mechanism && other.lines.size() < 2) continue;
      for (const Case& next : other.cases) {
        const bool follows = next.group == c.group && next.changes &&
                             conjoin(next.guard, std::array{Test{c.group, later}});
        if (follows && admits(c.guard, c.group, next.becomes)) return true;
      }
    }
    const auto again = [&](const Case& next) {
      return next.group == c.group && admits(next.guard, c.group, c.becomes);
    };
    if (std::any_of(mechanism.cases.begin(), mechanism.cases.end(), again)) return true;
  }
  return false;
}

}  // namespace wend::doom
