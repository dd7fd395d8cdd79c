#include "rules/doom/bot/riders.hpp"

#include <map>

#include "base/ranges.hpp"

namespace wend::doom {
namespace {

/// About ten minutes.
constexpr int longest_script = 21'000;

Vec2 place_of_rider(const Game& game, std::uint32_t thing) {
  return ranges::find(game.riders(), thing, &Body::thing)->position();
}

/// A door that the rider has itself shut for a while is no gate of its script.
bool is_waiting_on_a_mover(const Game& game, std::uint32_t thing) {
  const Body& body = *ranges::find(game.riders(), thing, &Body::thing);
  const Fixed reach = (game.map_data().things()[thing].radius + 4) * one;
  bool waits = false;
  game.blockmap().sectors_under(
      Bounds::around(body.at(), reach), body.sector,
      [&](SectorId sector) { waits = waits || game.mover(sector) != nullptr; });
  return waits;
}

}  // namespace

std::size_t stage_in(const Game& game, const RiderScript& script) {
  const Vec2 at = place_of_rider(game, script.thing);
  std::map<LineId, int> crossed;
  // Of the gates before the first thing that it has not done, it is at the nearest.
  std::optional<std::size_t> gate;
  std::size_t step = 0;
  for (std::size_t idle = 0; step < script.steps.size() && idle <= script.steps.size();
       step = script.after(step), ++idle) {
    const ScriptStep& next = script.steps[step];
    if (next.is_gate()) {
      if (!gate || length(next.at - at) < length(script.steps[*gate].at - at) - 1) gate = step;
      continue;
    }
    if (next.line ? ++crossed[next.line] > game.times_ridden(script.thing, next.line)
                  : (game.player().keys & next.keys) != next.keys)
      break;
    gate.reset();
    if (next.line) idle = 0;
  }
  return gate.value_or(step);
}

int let_riders_finish(const NavGraph& graph, Game& game) {
  const std::vector<RiderScript>& scripts = graph.riders.scripts;
  std::vector<Vec2> places;
  places.reserve(scripts.size());
  for (const RiderScript& script : scripts) places.push_back(place_of_rider(game, script.thing));
  game.withdraw_player();
  int busy_until = 0;
  for (int tic = 1; tic <= busy_until + Body::tics_to_rest && tic < longest_script; ++tic) {
    if (game.exited() || game.dead()) break;
    std::vector<bool> under_way;
    under_way.reserve(scripts.size());
    for (const RiderScript& script : scripts)
      under_way.push_back(stage_in(game, script) < script.steps.size());
    game.tick({});
    for (std::size_t i = 0; i < scripts.size(); ++i) {
      const Vec2 at = place_of_rider(game, scripts[i].thing);
      const auto is_moving = [&](const ScriptStep& step) {
        return ranges::any_of(step.sectors, [&](SectorId sector) { return game.mover(sector); });
      };
      if ((std::exchange(places[i], at) != at || ranges::any_of(scripts[i].steps, is_moving) ||
           is_waiting_on_a_mover(game, scripts[i].thing)) &&
          under_way[i])
        busy_until = tic;
    }
  }
  return busy_until;
}

}  // namespace wend::doom
