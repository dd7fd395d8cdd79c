// What a line does when it is set off.

#include <algorithm>

#include "base/ranges.hpp"
#include "rules/doom/engine/game.hpp"
#include "rules/doom/map/special_table.hpp"

namespace wend::doom {
namespace {

/// Those that a line stops and starts again.
bool can_be_stopped(const Motion& motion, Plane plane) {
  if (motion.plane != plane) return false;
  return plane == Plane::floor
             ? motion.contact == Contact::reverses
             : motion.effect == Effect::crusher || motion.effect == Effect::ceiling;
}

}  // namespace

Special Game::special_at(LineId line) const {
  return special_of(map_data().plan().lines[line.index()].special, map_data().settings().compat);
}

void Game::cross_line(Body& body, LineId line, bool from_behind) {
  const Special special = is_human(body.thing)
                              ? special_at(line)
                              : special_for_things(map_data().plan().lines[line.index()].special,
                                                   map_data().settings().compat);
  if (special.trigger != Trigger::walk || spent(line)) return;
  if (body.thing != the_player) {
    ridden_over_.push_back(line);
    const auto index = static_cast<std::size_t>(
        ranges::find(rides_, std::pair(body.thing, line), &Ride::thing_and_line) - rides_.cbegin());
    if (index == rides_.size()) rides_.push_back({{body.thing, line}});
    ++rides_[index].times;
  }
  activate_line(body, line, special, from_behind);
}

int Game::times_ridden(std::uint32_t thing, LineId line) const {
  const auto ride = ranges::find(rides_, std::pair(thing, line), &Ride::thing_and_line);
  return ride == rides_.end() ? 0 : ride->times;
}

void Game::set_off(LineId line) { start_motions(line, special_at(line)); }

void Game::activate_line(Body& body, LineId line, const Special& special, bool from_behind) {
  if (ranges::any_of(special.locks, [&](Keys lock) { return (lock & player_.keys) == 0; })) return;
  bool worked = true;
  switch (special.effect) {
    case Effect::nothing:
    case Effect::unknown:
      break;
    case Effect::exit:
      exited_ = true;
      break;
    case Effect::teleport:
      worked = !from_behind && teleport(body, line, special);
      break;
    case Effect::line_teleport:
      worked = !from_behind && teleport_to_line(body, line, special);
      break;
    case Effect::stop_lift:
      halt(line, Plane::floor, true);
      break;
    case Effect::stop_crusher:
      worked = halt(line, Plane::ceiling, true);
      break;
    default:
      worked = start_motions(line, special);
  }
  if (worked && body.thing == the_player) fired_.push_back(line);
  const bool wasted = is_used_up_in_vain(special.trigger, map_data().settings().compat);
  if (!special.repeats && (worked || wasted)) {
    spent_[line.index() / 64] |= std::uint64_t{1} << line.index() % 64;
  }
}

bool Game::start_motions(LineId line, const Special& special) {
  const std::int32_t number = map_data().plan().lines[line.index()].special;
  const bool by_hand =
      special.trigger == Trigger::door && special.effect == Effect::door && !is_generalized(number);
  if (by_hand && special.repeats && reverse_door(blockmap_->linedef(line).back)) return true;

  const SpecialAction action = special_entry_of(number, map_data().settings().compat).action;
  const Plane plane = plane_moved_by(action.effect);
  const bool resumed = action.cycle == Cycle::forever && halt(line, plane, false);

  const auto heights_now = [&](SectorId sector) {
    rely_on(sector);
    return heights(sector);
  };
  // Generalized stairs take no step of another such flight until all of it has come to rest.
  const bool alternates = action.effect == Effect::stairs && is_generalized(number);
  std::erase_if(locked_steps_, [&](const auto& step) {
    return ranges::none_of(
        movers_, [&](const Mover& each) { return each.motion.first_step == step.second; });
  });
  const auto busy = [&](SectorId sector, Plane which) {
    if (alternates &&
        ranges::contains(locked_steps_, sector, &std::pair<SectorId, SectorId>::first))
      return true;
    return !by_hand && ranges::any_of(movers_, [&](const Mover& each) {
      return each.holds && each.motion.sector == sector && each.motion.plane == which;
    });
  };
  std::vector<Motion> motions;
  motions_of(map_data(), line,
             {heights_now, busy, surfaces_, ranges::contains(built_stairs_, line)}, motions);
  for (const Motion& motion : motions) {
    start(motion, line);
    if (alternates) locked_steps_.emplace_back(motion.sector, motion.first_step);
  }
  if (alternates && !motions.empty() && std::erase(built_stairs_, line) == 0)
    built_stairs_.push_back(line);
  if ((resumed && (vanilla() || plane == Plane::ceiling)) || !motions.empty()) return true;
  // A donut that gives up at its ring has still used up its switch.
  const auto has_ring = [&](SectorId pillar) {
    const std::span<const LineId> lines = map_data().lines_of(pillar);
    return !busy(pillar, Plane::floor) && !busy(pillar, Plane::ceiling) && !lines.empty() &&
           map_data().beyond(lines[0], pillar);
  };
  return action.effect == Effect::donut && vanilla() &&
         ranges::any_of(map_data().tagged(map_data().plan().lines[line.index()].tag), has_ring);
}

/// False if nothing holds the sector.
bool Game::reverse_door(SectorId sector) {
  for (const Plane plane : {Plane::ceiling, Plane::floor}) {
    for (Mover& each : movers_) {
      if (!each.holds || each.motion.sector != sector || each.motion.plane != plane) continue;
      if (plane == Plane::floor && !vanilla()) continue;
      if (each.motion.effect == Effect::door) {
        each.direction = each.phase != Phase::waiting && each.direction < 0 ? 1 : -1;
        each.phase = each.direction == each.motion.direction ? Phase::going : Phase::returning;
      } else if (vanilla() && can_be_stopped(each.motion, Plane::floor)) {
        // The engine takes a lift for a door, and its next wait never ends.
        each.motion.wait = -1;
      }
      return true;
    }
  }
  return false;
}

bool Game::halt(LineId line, Plane plane, bool stopped) {
  const sectors::Map& plan = map_data().plan();
  bool any = false;
  for (Mover& each : movers_) {
    if (each.stopped == stopped || !can_be_stopped(each.motion, plane)) continue;
    if (plan.sectors[each.motion.sector.index()].tag != plan.lines[line.index()].tag) continue;
    each.stopped = stopped;
    any = true;
  }
  return any;
}

void Game::start(const Motion& motion, LineId line) {
  if (sector_flags_[motion.sector.index()].barred) return;
  for (Mover& each : movers_) {
    if (each.motion.sector == motion.sector && each.motion.plane == motion.plane)
      each.holds = false;
  }
  Mover& mover =
      movers_.emplace_back(Mover{.motion = motion, .direction = motion.direction, .line = line});
  if (!motion.changes_late) resurface(motion);
  if (motion.effect == Effect::lift && motion.cycle == Cycle::forever &&
      motion.target != motion.rest) {
    sector_flags_[motion.sector.index()].random_height = true;
  }
  if (motion.effect == Effect::door && motion.direction < 0 && motion.cycle == Cycle::once) {
    // Turned by hand, a closing door opens as far as any other.
    mover.motion.rest =
        open_height(map_data(), motion.sector, [&](SectorId sector) { return heights(sector); });
  }
}

void Game::start_timers() {
  for (std::size_t index = 0; index < surfaces_.size(); ++index) {
    const std::int32_t special = surfaces_[index].special & (vanilla() ? -1 : 31);
    if (special != door_shuts_by_timer && special != door_opens_by_timer) continue;
    const SectorId sector(index);
    Motion door{.sector = sector,
                .plane = Plane::ceiling,
                .cycle = Cycle::and_back,
                .rest = heights(sector).floor,
                .speed = 2 * one,
                .contact = Contact::reverses,
                .effect = Effect::door};
    // One that shuts is a door left open, which has no height to go back up to but 0.
    Mover mover{door, Phase::waiting, 1, 30 * 35};
    if (special == door_opens_by_timer) {
      door.target = open_height(map_data(), sector, [&](SectorId other) { return heights(other); });
      door.wait = 150;
      mover = {door, Phase::waiting, -1, 300 * 35};
    }
    movers_.push_back(mover);
    surfaces_[index].special = 0;
  }
}

}  // namespace wend::doom
