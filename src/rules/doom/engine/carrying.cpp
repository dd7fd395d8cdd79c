// What conveyors, winds, ice and mud do to a body, under Boom's rules and later ones.

#include <algorithm>

#include "base/ranges.hpp"
#include "rules/doom/engine/game.hpp"

namespace wend::doom {

/// Those that it has just come to go first, in the reverse of the order in which they are met.
void Game::note_touched(Body& body) {
  if (vanilla()) return;
  const Body before = body;
  Body met;
  blockmap_->sectors_under(Bounds::around(body.at(), radius_of(body)), body.sector,
                           [&](SectorId sector) {
                             if (met.touches(sector)) return;
                             if (met.touched_count == met.touched_sectors.size())
                               return note_desync("a body touched too many sectors at once");
                             met.touched_sectors[met.touched_count++] = sector;
                           });
  body.touched_count = 0;
  for (std::size_t i = met.touched_count; i-- > 0;) {
    if (!before.touches(met.touched_sectors[i]))
      body.touched_sectors[body.touched_count++] = met.touched_sectors[i];
  }
  for (const SectorId sector : before.touched()) {
    if (met.touches(sector)) body.touched_sectors[body.touched_count++] = sector;
  }
}

/// Of the floors that the body stands on, the one with the most friction counts.
Grip Game::grip_under(const Body& body) const {
  const Forces& forces = blockmap_->forces();
  Grip grip;
  for (const SectorId sector : body.touched()) {
    if ((special(sector) & feels_friction) == 0 || (!mbf21() && forces.grip(sector) == Grip()))
      continue;
    const SectorId water = mbf21() ? forces.water(sector) : SectorId();
    if (body.z > heights(sector).floor && (!water || body.z > heights(water).floor)) continue;
    if (grip.friction == Grip().friction || forces.grip(sector).friction < grip.friction)
      grip = forces.grip(sector);
  }
  return grip;
}

/// Boom acts on what the floor did to the body in the last tic, and MBF21 on where it is now.
Grip Game::grip_of(const Body& body) const { return mbf21() ? grip_under(body) : body.grip; }

Fixed Game::take_thrust() {
  const Grip grip = grip_of(player_);
  if (grip.friction == Grip().friction) return Grip().thrust;
  player_.grip.thrust = Grip().thrust;
  if (grip.friction > Grip().friction) return grip.thrust;
  // In mud a body gets a better footing as it gathers speed.
  constexpr Fixed footing = 15000;
  const Fixed speed = rough_length(player_.vx, player_.vy);
  return grip.thrust * (speed > 4 * footing   ? 8
                        : speed > 2 * footing ? 4
                        : speed > footing     ? 2
                                              : 1);
}

void Game::run_conveyors() {
  const std::span<const Force> forces = blockmap_->forces().all();
  for (std::size_t i = 0; i < forces.size(); ++i) {
    const Force& force = forces[i];
    if (!force.control) continue;
    Conveyor& conveyor = conveyors_[i];
    const Fixed level = plus(heights(force.control).floor, heights(force.control).ceiling);
    const Fixed moved = minus(level, std::exchange(conveyor.level, level));
    const Point before = force.accelerates ? conveyor.push : Point();
    conveyor.push = {plus(before.x, fixed_mul(force.x, moved)),
                     plus(before.y, fixed_mul(force.y, moved))};
  }
}

Point Game::push_on(const Body& body, SectorId sector, std::uint32_t index) {
  const Force& force = blockmap_->forces().all()[index];
  const SectorId water = blockmap_->forces().water(sector);
  const bool stands = body.z <= heights(sector).floor;
  if (force.kind == Force::Kind::conveyor) {
    if (!stands && (!water || body.z >= heights(water).floor)) return {};
    if (force.control) rely_on(force.control);
    return force.control ? conveyors_[index].push : Point{force.x, force.y};
  }
  if (!is_human(body.thing) || (special(sector) & feels_wind) == 0) return {};
  constexpr Fixed scale = one / 128;
  const Point full{force.x * scale, force.y * scale};
  const bool is_clear = water                             ? body.z > heights(water).floor
                        : force.kind == Force::Kind::wind ? body.z > body.floor
                                                          : !stands;
  if (force.kind == Force::Kind::current) return is_clear ? Point() : full;
  if (is_clear) return full;
  // There is no wind once the eyes are under water. They sink for a while after a step or a fall.
  const Fixed depth = water ? minus(heights(water).floor, body.z) : 0;
  if (depth > 41 * one) return {};
  if (depth > 20 * one) note_desync("a wind blew on the player in deep water");
  return {(force.x >> 1) * scale, (force.y >> 1) * scale};
}

void Game::apply_forces(Body& body) {
  const Forces& forces = blockmap_->forces();
  for (const SectorId sector : body.touched()) {
    for (const std::uint32_t index : forces.in(sector)) {
      const Point push = push_on(body, sector, index);
      body.vx = plus(body.vx, push.x);
      body.vy = plus(body.vy, push.y);
      body.carried = body.carried || push.x != 0 || push.y != 0;
    }
  }
  if (!is_human(body.thing)) return;
  if (const Grip grip = grip_under(body);
      grip != Grip() &&
      (body.grip.friction == Grip().friction || grip.friction < body.grip.friction))
    body.grip = grip;
  const Vec2 at = body.position();
  if (ranges::any_of(forces.points(),
                     [&](const PointForce& point) { return length(point.at - at) < point.range; }))
    note_desync("the player came within reach of a point source of wind");
}

}  // namespace wend::doom
