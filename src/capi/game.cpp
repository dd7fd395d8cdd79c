// The C interface's games: the state of doors, and a body that is stepped.
#include "capi/game.hpp"

#include <algorithm>
#include <atomic>

#include "base/text.hpp"

namespace wend::capi {
namespace {

/// Empty where doors cannot be set.
OpenDoors doors_of(const wend_game& game) {
  if (game.sim) return game.sim->open_doors();
  OpenDoors open;
  if (!game.shared->doors) return open;
  for (const LevelDoor& door : *game.shared->doors) open.push_back(door.open);
  for (const auto& [door, is_open] : game.set_doors) open[door] = is_open;
  return open;
}

void follow_doors(wend_game& game) {
  const OpenDoors open = doors_of(game);
  if (open != game.navigator->doors()) own_navigator(game).set_doors(open);
}

void require_door(const wend_game& game, std::size_t door) {
  const Result<std::vector<LevelDoor>>& doors = game.shared->doors;
  if (!doors) throw Failure{WEND_UNSUPPORTED, doors.error()};
  if (door >= doors->size())
    refuse(cat("there is no door ", door, ": the level has ", counted(doors->size(), "door")));
}

void set_door(Sim& sim, std::size_t door, bool open) {
  if (const Result<void> set = sim.set_door(door, open); !set)
    throw Failure{WEND_UNSUPPORTED, set.error()};
}

wend_body body_of(const Observation& seen) {
  return {.spot = to_c(seen.spot),
          .velocity = to_c(seen.velocity),
          .facing = to_c(seen.facing),
          .outcome = seen.outcome == Outcome::playing    ? WEND_OUTCOME_PLAYING
                     : seen.outcome == Outcome::finished ? WEND_OUTCOME_FINISHED
                                                         : WEND_OUTCOME_DEAD,
          .grounded = seen.grounded ? 1 : 0,
          .refused = seen.refused ? 1 : 0,
          .displaced = seen.displaced ? 1 : 0};
}

Intent intent_of(const wend_intent& given) {
  const Vec3 wish = checked(given.wish, "intent->wish");
  const Vec3 face = checked(given.face, "intent->face");
  Intent intent{.wish = wish / std::max(1.0, length(wish)),
                .use = given.use != 0,
                .fire = given.fire != 0,
                .jump = given.jump != 0,
                .dash = given.dash != 0};
  if (length(face) > 0) intent.face = face / length(face);
  return intent;
}

}  // namespace

Navigator& own_navigator(wend_game& game) {
  if (game.navigator.use_count() > 1) {
    game.navigator = game.navigator->clone();
    game.world = game.navigator->world();
  }
  // A clone on another thread may only just have let go of it.
  std::atomic_thread_fence(std::memory_order_acquire);
  return *game.navigator;
}

}  // namespace wend::capi

using namespace wend::capi;

wend_status wend_game_new(const wend_level* level, wend_game** game, wend_error** error) {
  return guarded(error, [&] {
    wend_game*& made = cleared(game, "game");
    const std::shared_ptr<const SharedLevel>& shared = given(level, "level").shared;
    auto owned = std::make_unique<wend_game>(wend_game{shared, shared->level->navigator()});
    owned->world = owned->navigator->world();
    follow_doors(*owned);
    made = owned.release();
  });
}

wend_status wend_game_clone(const wend_game* game, wend_game** copy, wend_error** error) {
  return guarded(error, [&] {
    wend_game*& made = cleared(copy, "copy");
    const wend_game& from = given(game, "game");
    made = new wend_game{from.shared,    from.navigator,
                         from.world,     from.has_other_walls,
                         from.set_doors, from.sim ? from.sim->clone() : nullptr,
                         from.body};
  });
}

void wend_game_free(wend_game* game) { delete game; }

wend_status wend_game_prepare(wend_game* game, wend_error** error) {
  return guarded(error, [&] { own_navigator(given(game, "game")).prepare(); });
}

wend_status wend_game_set_door(wend_game* game, size_t door, int32_t open, wend_error** error) {
  return guarded(error, [&] {
    require_door(given(game, "game"), door);
    if (game->sim) set_door(*game->sim, door, open != 0);
    game->set_doors[door] = open != 0;
    follow_doors(*game);
  });
}

wend_status wend_game_door_is_open(const wend_game* game, size_t door, int32_t* open,
                                   wend_error** error) {
  return guarded(error, [&] {
    require_door(given(game, "game"), door);
    given(open, "open") = game->navigator->doors().at(door) ? 1 : 0;
  });
}

wend_status wend_game_spawn(wend_game* game, wend_error** error) {
  return guarded(error, [&] {
    const SharedLevel& shared = *given(game, "game").shared;
    if (game->has_other_walls)
      unsupported("a body knows only the level's own walls, and this game's were edited");
    std::unique_ptr<wend::Sim> sim = value_of(shared.level->play(shared.web()));
    for (const auto& [door, open] : game->set_doors) set_door(*sim, door, open);
    game->body = body_of(sim->observe());
    game->sim = std::move(sim);
    follow_doors(*game);
  });
}

wend_status wend_game_step(wend_game* game, const wend_intent* intent, wend_error** error) {
  return guarded(error, [&] {
    if (!given(game, "game").sim) refuse("there is no body yet: call wend_game_spawn");
    game->body =
        body_of(game->sim->step(intent_of(sized(intent, "intent", offsetof(wend_intent, jump)))));
    follow_doors(*game);
  });
}

const wend_body* wend_game_body(const wend_game* game) {
  return game != nullptr && game->sim ? &game->body : nullptr;
}
