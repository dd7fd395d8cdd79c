#include "rules/doom/nav/rider_trace.hpp"

#include <algorithm>
#include <bit>
#include <map>
#include <tuple>

#include "base/ranges.hpp"
#include "base/sorted.hpp"

namespace wend::doom {
namespace {

/// For one rider, over all that is tried.
constexpr int most_traced_tics = 400'000;
constexpr std::size_t most_script_steps = 63;
constexpr std::size_t most_gate_combinations = 64;
/// Two events of one kind that are nearer than this are the same, one lap apart.
constexpr double same_place = 24;

using Values = std::vector<std::uint8_t>;

/// What ends one stretch of a rider's way.
struct Milestone {
  enum class Kind : std::uint8_t { rest, event, failure };

  Kind kind = Kind::rest;
  std::vector<LineId> lines = {};
  Keys keys = 0;
  /// One that can move, and that it has come near.
  SectorId sector = {};

  friend bool operator==(const Milestone&, const Milestone&) = default;
};

/// A game just after a milestone, with the values of the groups in it.
struct Branch {
  Game game;
  Values values;
  Milestone milestone = {};
};

Vec2 place_of(const Game& game) { return game.riders().front().position(); }

bool holds_in(const Guard& guard, const Values& values) {
  return ranges::all_of(guard,
                        [&](const Test& test) { return test.passes(values[test.var.index()]); });
}

void apply_cases(const Mechanism& mechanism, Values& values) {
  for (const Case& c : mechanism.cases) {
    if (c.changes && holds_in(c.guard, values)) values[c.group.index()] = c.becomes;
  }
}

class RiderTrace {
 public:
  RiderTrace(const Game& start, const SectorStates& states, const std::vector<bool>& unruly,
             std::uint32_t thing)
      : states_(states),
        unruly_(unruly),
        rider_(start.map_data().things()[thing]),
        now_{start, Values(states.groups().size())},
        script_{thing},
        movable_(unruly) {
    now_.game.withdraw_player();
    now_.game.isolate(thing);
    for (const Mechanism& mechanism : states.mechanisms()) {
      for (const Case& c : mechanism.cases) {
        for (const PlaneMove& move : c.plane_moves) movable_[move.motion.sector.index()] = true;
      }
    }
  }

  std::optional<RiderScript> script() && {
    while (!is_over_ && !failed_) take_stretch();
    if (failed_ && rider_.role != ThingRole::monster) return {};
    while (!script_.loops_to && !script_.steps.empty() && script_.steps.back().is_gate())
      script_.steps.pop_back();
    for (std::uint32_t i = 0; i < now_.game.map_data().things().size(); ++i) {
      if (now_.game.touched(i)) script_.pickups.push_back(i);
    }
    return std::move(script_);
  }

 private:
  struct Lap {
    Milestone milestone;
    Vec2 at;
    /// How many steps there were after it, and how many lines that work once had been crossed.
    std::size_t steps = 0;
    std::size_t used_up = 0;
  };

  /// The sectors that can move and may bear on the rider's next tic.
  std::vector<SectorId> sectors_near(const Game& game) {
    const Body& body = game.riders().front();
    const Fixed reach = (rider_.radius + 2) * one + std::max(std::abs(body.vx), std::abs(body.vy));
    const Forces& forces = game.blockmap().forces();
    std::vector<SectorId> near;
    const auto add = [&](SectorId sector) {
      if (movable_[sector.index()]) near.push_back(sector);
    };
    game.blockmap().sectors_under(Bounds::around(body.at(), reach), body.sector, add);
    for (const SectorId sector : body.touched()) {
      for (const std::uint32_t index : forces.in(sector)) {
        const Force& force = forces.all()[index];
        if (force.control) add(force.control);
        // How far such a conveyor carries depends on when its sector moves.
        failed_ = failed_ || (force.control && !force.accelerates);
      }
    }
    sort_unique(near);
    failed_ = failed_ || ranges::any_of(near, [&](SectorId each) { return unruly_[each.index()]; });
    return near;
  }

  Milestone run(Game& game) {
    std::vector<SectorId> near = sectors_near(game);
    for (int still = 0; still < Body::tics_to_rest;) {
      const Body before = game.riders().front();
      const Keys keys = game.player().keys;
      game.tick({});
      const std::vector<SectorId> known = std::exchange(near, sectors_near(game));
      failed_ = failed_ || ++tics_ > most_traced_tics || !game.desync_reason().empty() ||
                game.player().health < 100;
      if (failed_) return {Milestone::Kind::failure};
      if (script_.trail.empty() || length(place_of(game) - script_.trail.back()) > 8)
        script_.trail.push_back(place_of(game));
      const auto fresh =
          ranges::find_if(near, [&](SectorId each) { return !ranges::contains(known, each); });
      Milestone milestone{Milestone::Kind::event,
                          {game.ridden_over().begin(), game.ridden_over().end()},
                          static_cast<Keys>(game.player().keys & ~keys),
                          fresh == near.end() ? SectorId() : *fresh};
      if (milestone != Milestone{Milestone::Kind::event}) return milestone;
      const Body& after = game.riders().front();
      const bool waits = ranges::any_of(near, [&](SectorId each) { return game.mover(each); });
      const bool moved =
          std::tie(after.x, after.y, after.z) != std::tie(before.x, before.y, before.z);
      still = moved || waits ? 0 : still + 1;
    }
    return {};
  }

  /// The game as it is, but with these groups at rest at these values.
  Branch with_values(std::span<const Axis> axes, std::span<const std::uint8_t> combination) {
    Branch branch{now_.game, now_.values};
    for (std::size_t i = 0; i < axes.size(); ++i) {
      const std::uint32_t index = axes[i].var.index();
      const SectorGroup& group = states_.groups()[index];
      const bool changes = std::exchange(branch.values[index], combination[i]) != combination[i];
      for (std::size_t member = 0; member < group.sectors.size(); ++member) {
        const RestHeights& resting = group.rest_heights[combination[i]][member];
        failed_ = failed_ || resting.low != resting.high;
        if (changes) {
          branch.game.force_heights(group.sectors[member],
                                    {resting.low.floor * one, resting.low.ceiling * one});
        }
      }
    }
    return branch;
  }

  /// Whether the rider gets on. Every branch in which it does must lead to the same milestone.
  bool gets_on(Branch branch, bool is_preferred) {
    if (!failed_) branch.milestone = run(branch.game);
    if (branch.milestone.kind != Milestone::Kind::event) return false;
    failed_ = failed_ || (next_ && next_->milestone != branch.milestone);
    if (!next_ || is_preferred) next_ = std::move(branch);
    return true;
  }

  [[nodiscard]] static bool opens_for_a_while(const Mechanism& mechanism,
                                              const std::vector<SectorId>& sectors) {
    return !mechanism.boss && ranges::any_of(mechanism.cases, [&](const Case& c) {
      return ranges::any_of(c.plane_moves, [&](const PlaneMove& move) {
        return move.motion.cycle == Cycle::and_back &&
               ranges::contains(sectors, move.motion.sector);
      });
    });
  }

  /// Nothing if the rider gets on however the sectors near it stand.
  std::optional<ScriptStep> try_gate() {
    ScriptStep gate{.sectors = sectors_near(now_.game)};
    std::vector<Axis> axes;
    for (const SectorId sector : gate.sectors) {
      const VarId group = states_[sector].group;
      if (!group || ranges::contains(axes, group, &Axis::var)) continue;
      axes.push_back(
          {group, static_cast<std::uint32_t>(states_.groups()[group.index()].rest_heights.size())});
    }
    failed_ = failed_ || count_combinations(axes, most_gate_combinations) > most_gate_combinations;
    if (failed_) return {};
    Branch unhelped{now_.game, now_.values};
    unhelped.milestone = run(unhelped.game);
    const bool is_held = unhelped.milestone.kind != Milestone::Kind::event;
    (is_held ? now_ : next_.emplace(now_)) = std::move(unhelped);
    gate.at = place_of(now_.game);

    std::map<std::size_t, bool> passes;
    const auto number_of = [&](std::span<const std::uint8_t> combination) {
      std::size_t number = 0;
      for (std::size_t i = 0; i < axes.size(); ++i)
        number = number * axes[i].values + combination[i];
      return number;
    };
    for (Cube& cube : cover_with_cubes(axes, [&](std::span<const std::uint8_t> combination) {
           Branch branch = with_values(axes, combination);
           const bool is_open =
               branch.values == now_.values ? !is_held : gets_on(std::move(branch), false);
           passes[number_of(combination)] = is_open;
           return is_open ? 1U : 0U;
         }))
      gate.open.push_back(std::move(cube.guard));
    if (ranges::all_of(passes, [](const auto& entry) { return entry.second; })) return {};

    for (std::uint32_t m = 0; m < states_.mechanisms().size(); ++m) {
      const Mechanism& mechanism = states_.mechanisms()[m];
      if (!opens_for_a_while(mechanism, gate.sectors)) continue;
      for (Cube& cube : cover_with_cubes(axes, [&](std::span<const std::uint8_t> combination) {
             if (passes[number_of(combination)]) return 0U;
             Branch branch = with_values(axes, combination);
             branch.game.set_off(mechanism.lines.front());
             // What follows must work while the gate is about to shut again.
             return gets_on(std::move(branch), true) ? 1U : 0U;
           }))
        gate.releases.push_back({m, std::move(cube.guard)});
    }
    return gate;
  }

  /// Whether the sectors will come to rest where the mechanism's cases say.
  [[nodiscard]] bool agrees_with_game(const Mechanism& mechanism) const {
    return ranges::all_of(mechanism.cases, [&](const Case& c) {
      const SectorGroup& group = states_.groups()[c.group.index()];
      for (std::size_t member = 0; member < group.sectors.size(); ++member) {
        const RestHeights& resting = group.rest_heights[now_.values[c.group.index()]][member];
        const Mover* mover = now_.game.mover(group.sectors[member]);
        const bool cycles =
            mover != nullptr && mover->motion.cycle == Cycle::forever && !mover->stopped;
        if (cycles != (resting.low != resting.high) ||
            (!cycles && whole(now_.game.settled(group.sectors[member])) != resting.low))
          return false;
      }
      return true;
    });
  }

  void cross(LineId line) {
    const Mechanism* mechanism = states_.mechanism_of(line);
    if (now_.game.spent(line)) ++used_up_;
    if (mechanism == nullptr || (mechanism->cases.empty() && !mechanism->ends_level)) return;
    apply_cases(*mechanism, now_.values);
    failed_ = failed_ || !mechanism->special.locks.empty() || !agrees_with_game(*mechanism);
    if (failed_ || is_over_) return;
    script_.steps.push_back({line});
    is_over_ = mechanism->ends_level;
  }

  /// Whether the rider has to wait on every lap, given that the gates are opened for it.
  [[nodiscard]] bool waits_each_lap(std::span<const ScriptStep> lap) const {
    Values values = now_.values;
    bool waited = false;
    for (int round = 0; round < 2; ++round) {
      waited = false;
      for (const ScriptStep& step : lap) {
        if (step.line) apply_cases(*states_.mechanism_of(step.line), values);
        const auto is_open = [&](const Guard& guard) { return holds_in(guard, values); };
        if (!step.is_gate() || ranges::any_of(step.open, is_open)) continue;
        waited = true;
        for (const Test& test : step.open.empty() ? Guard() : step.open.front())
          values[test.var.index()] = static_cast<std::uint8_t>(std::countr_zero(test.allowed));
      }
    }
    return waited;
  }

  /// Whether setting it off again and again changes no more than doing so once.
  [[nodiscard]] bool acts_once(const Mechanism& mechanism) const {
    return ranges::all_of(mechanism.cases, [&](const Case& c) {
      const auto undoes = [&](const Mechanism& other) {
        return ranges::any_of(other.cases, [&](const Case& later) {
          return later.changes && later.group == c.group && later.becomes != c.becomes;
        });
      };
      return !c.changes || ranges::none_of(states_.mechanisms(), undoes);
    });
  }

  void close_loop(std::size_t first) {
    is_over_ = true;
    const std::span<const ScriptStep> lap = std::span(script_.steps).subspan(first);
    if (waits_each_lap(lap)) {
      script_.loops_to = first;
      return;
    }
    for (const ScriptStep& step : lap) {
      if (!step.line) continue;
      failed_ = failed_ || !acts_once(*states_.mechanism_of(step.line));
      script_.repeated.push_back(step.line);
    }
  }

  void take_stretch() {
    next_.reset();
    std::optional<ScriptStep> gate = try_gate();
    is_over_ = !next_;
    if (failed_ || !next_) return;
    if (gate) script_.steps.push_back(std::move(*gate));
    now_ = std::move(*next_);
    if (now_.milestone.keys != 0) script_.steps.push_back({.keys = now_.milestone.keys});
    for (const LineId line : now_.milestone.lines) cross(line);
    failed_ = failed_ || script_.steps.size() > most_script_steps;
    const Lap here{now_.milestone, place_of(now_.game), script_.steps.size(), used_up_};
    const auto earlier = ranges::find_if(laps_, [&](const Lap& lap) {
      return lap.milestone == here.milestone && lap.used_up == here.used_up &&
             length(lap.at - here.at) < same_place && !here.milestone.lines.empty();
    });
    if (earlier != laps_.end() && !is_over_) close_loop(earlier->steps);
    laps_.push_back(here);
  }

  const SectorStates& states_;
  const std::vector<bool>& unruly_;
  const PlacedThing& rider_;
  Branch now_;
  /// The branch in which the trace goes on.
  std::optional<Branch> next_;
  RiderScript script_;
  /// By sector.
  std::vector<bool> movable_;
  std::vector<Lap> laps_;
  std::size_t used_up_ = 0;
  int tics_ = 0;
  bool is_over_ = false;
  bool failed_ = false;
};

}  // namespace

std::optional<RiderScript> trace_rider(const Game& start, const SectorStates& states,
                                       const std::vector<bool>& unruly, std::uint32_t thing) {
  return RiderTrace(start, states, unruly, thing).script();
}

}  // namespace wend::doom
