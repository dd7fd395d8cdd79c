#include "rules/doom/bot/observe.hpp"

#include <algorithm>
#include <cmath>

#include "base/ranges.hpp"
#include "geom/lines.hpp"
#include "rules/doom/bot/riders.hpp"

namespace wend::doom {
namespace {

// The distance, in units, between where a sector will come to rest and these heights.
std::int64_t distance_from(const Game& game, SectorId sector, const RestHeights& resting) {
  const auto off = [&](Plane plane, int settled, int low, int high) {
    const bool cycles = ranges::any_of(game.movers(), [&](const Mover& mover) {
      const Motion& motion = mover.motion;
      return motion.sector == sector && motion.plane == plane && motion.cycle == Cycle::forever &&
             mover.holds;
    });
    if (cycles || low != high) return cycles == (low != high) ? 0 : boundless;
    return std::abs(settled - low);
  };
  const Span span = whole(game.settled(sector));
  return std::int64_t{off(Plane::floor, span.floor, resting.low.floor, resting.high.floor)} +
         off(Plane::ceiling, span.ceiling, resting.low.ceiling, resting.high.ceiling);
}

}  // namespace

Vec2 position_of(const Game& game) { return game.player().position(); }
Vec2 velocity_of(const Game& game) {
  return Vec2{1.0 * game.player().vx, 1.0 * game.player().vy} / one;
}
bool on_the_ground(const Game& game) { return game.player().z <= game.player().floor; }

Span span_now(const NavGraph& graph, const Game& game, CellId cell) {
  return graph.conditions.span_of(graph.navmesh[cell].sector_set,
                                  [&](SectorId sector) { return whole(game.heights(sector)); });
}

CellId cell_of(const NavGraph& graph, const Game& game) {
  const Vec2 at = position_of(game);
  const auto misfit = [&](CellId cell) {
    if (!cell || !graph.region_of(cell) || graph.navmesh[cell].barrel) return boundless;
    const Span span = span_now(graph, game, cell);
    return std::abs(span.floor - (game.player().floor >> 16)) +
           (span.ceiling - span.floor < graph.body.height ? 100 : 0);
  };
  CellId best = graph.navmesh.at(at);
  if (misfit(best) == 0) return best;
  double least = misfit(best);
  for (const double range : {2.0, 10.0}) {
    if (least < boundless && range > 2) break;
    graph.navmesh.around(at, range, [&](CellId cell, Vec2 sample) {
      const double score = misfit(cell) + length(sample - at) / 16;
      if (score < least) std::tie(best, least) = std::pair(cell, score);
    });
  }
  return least < boundless ? best : CellId();
}

RegionId region_of(const NavGraph& graph, const Game& game) {
  const CellId cell = cell_of(graph, game);
  return cell ? graph.region_of(cell) : RegionId();
}

void note_keys(const SectorStates& sector_states, const Game& game, State& state) {
  for (Keys key = 1; key < 64; key *= 2) {
    if ((game.player().keys & key) != 0 && sector_states.holding(key))
      state.set(sector_states.holding(key), 1);
  }
}

State state_of(const Derivation& derivation, const Game& now) {
  const SectorStates& sector_states = derivation.graph().sector_states;
  const std::vector<RiderScript>& scripts = derivation.graph().riders.scripts;
  std::optional<Game> later;
  if (!scripts.empty()) let_riders_finish(derivation.graph(), later.emplace(now));
  const Game& game = later ? *later : now;
  State state(derivation.web());
  for (std::size_t i = 0; i < scripts.size(); ++i)
    state.set(derivation.graph().stage_of(i),
              static_cast<std::uint8_t>(stage_in(game, scripts[i])));
  for (std::size_t p = 0; p < sector_states.groups().size(); ++p) {
    const SectorGroup& group = sector_states.groups()[p];
    std::optional<std::int64_t> least;
    for (std::size_t value = 0; value < group.rest_heights.size() && group.rest_heights.size() > 1;
         ++value) {
      std::int64_t distance = 0;
      for (std::size_t i = 0; i < group.sectors.size(); ++i)
        distance += distance_from(game, group.sectors[i], group.rest_heights[value][i]);
      if (least && distance >= *least) continue;
      least = distance;
      state.set(VarId(p), static_cast<std::uint8_t>(value));
    }
  }
  note_keys(sector_states, game, state);
  for (const Mechanism& mechanism : sector_states.mechanisms()) {
    for (const LineId line : mechanism.lines) {
      if (sector_states.spent(line) && game.spent(line)) state.set(sector_states.spent(line), 1);
    }
  }
  return state;
}

bool has_touched(const Game& game, const Target& target) {
  switch (target.kind) {
    case Target::Kind::pickup:
      return game.touched(target.index);
    case Target::Kind::secret:
      return game.found(SectorId(target.index));
    case Target::Kind::exit_sector:
      return game.exited() && game.player().sector == SectorId(target.index);
    case Target::Kind::goal:
      return square_gap(position_of(game), target.at) <= goal_reach + 1;
    case Target::Kind::unknown_line:
    case Target::Kind::doubted_teleport:
    case Target::Kind::absent_key:
      break;
  }
  return false;
}

Command command_for(const Game& game, const Intent& intent) {
  const int now = static_cast<int>((game.player().angle + (1U << 23)) >> 24);
  const int facing = intent.face ? nearest_heading({intent.face->x, intent.face->y}) : now;
  const Vec2 wish = Vec2{intent.wish.x, intent.wish.y} * full_forward;
  const auto stick = [](double push, double most) {
    return static_cast<std::int8_t>(std::isfinite(push) ? std::lround(std::clamp(push, -most, most))
                                                        : 0);
  };
  return {.forward = stick(dot(wish, heading(facing)), full_forward),
          .side = stick(cross(wish, heading(facing)), full_side),
          .turn = static_cast<std::int8_t>((facing - now) & 255),
          .use = intent.use,
          .fire = intent.fire && game.can_fire(),
          .pistol = intent.fire && game.player().in_hand != Weapon::pistol &&
                    game.player().wanted != Weapon::pistol};
}

}  // namespace wend::doom
