#include "sectors/nav_query.hpp"

namespace wend::sectors {
namespace {

/// While a square on its way along `leg` overlaps `line`, which may be a point.
Interval overlap_along(const Segment& leg, const Segment& line, double radius) {
  const auto [a, b] = line;
  Interval interval;
  interval.keep(leg.from.x, leg.along().x, std::min(a.x, b.x) - radius,
                std::max(a.x, b.x) + radius);
  interval.keep(leg.from.y, leg.along().y, std::min(a.y, b.y) - radius,
                std::max(a.y, b.y) + radius);
  const double width = radius * (std::abs(b.x - a.x) + std::abs(b.y - a.y));
  if (a != b) interval.keep(cross(b - a, leg.from - a), cross(b - a, leg.along()), -width, width);
  return interval;
}

}  // namespace

void NavQuery::reset(const NavMesh& navmesh, std::span<const Heights> heights,
                     std::span<const Travel> travel) {
  WEND_REQUIRE(heights.size() + travel.size() == navmesh.world->map().sectors.size());
  navmesh_ = &navmesh;
  heights_ = heights;
  travel_ = travel;
}

HeightBounds NavQuery::heights_of(SectorId sector) const {
  if (travel_.empty()) {
    const Heights& now = heights_[sector.index()];
    return {now.floor, now.floor, now.floor, now.ceiling};
  }
  const Travel& travel = travel_[sector.index()];
  return {travel.lowest_floor, travel.highest_floor, travel.highest_floor, travel.highest_ceiling};
}

HeightBounds NavQuery::heights_of(LineId line) const {
  HeightBounds bounds = heights_of(facing(navmesh_->world->map(), line, 0));
  bounds.add(heights_of(facing(navmesh_->world->map(), line, 1)));
  return bounds;
}

HeightBounds NavQuery::heights_in(std::uint32_t index) const {
  const NavMesh::Cell& cell = navmesh_->cells[index];
  HeightBounds bounds = heights_of(cell.sector);
  for (const SectorId sector : navmesh_->sets[cell.set]) bounds.add(heights_of(sector));
  return bounds;
}

bool NavQuery::can_step(std::uint32_t from, std::uint32_t to) const {
  const Body& body = navmesh_->body;
  const HeightBounds here = heights_in(from);
  const HeightBounds there = heights_in(to);
  return there.admits(body) && there.low - here.high <= body.step &&
         there.ceiling - here.low >= body.height;
}

bool NavQuery::stand(Vec2 at, std::vector<std::uint32_t>& cells) {
  const World& world = *navmesh_->world;
  const Body& body = navmesh_->body;
  if (!world.holds(at)) return false;
  HeightBounds bounds = heights_of(world.sector_at(at));
  world.blocks().lines_near(at, at, body.radius, lines_);
  for (const LineId line : lines_) {
    if (clearance(segment_of(world.map(), line), at) >= body.radius) continue;
    if (navmesh_->walls[line.index()]) return false;
    bounds.add(heights_of(line));
  }
  navmesh_->crowd.overlapping(at, body.radius, bodies_);
  navmesh_->cells_at(at, cells);
  std::erase_if(cells, [&](std::uint32_t cell) {
    const HeightBounds there = heights_in(cell);
    return there.low != bounds.low || !there.admits(body);
  });
  return bodies_.empty() && bounds.admits(body);
}

bool NavQuery::grazes(Vec2 at) {
  const World& world = *navmesh_->world;
  const double radius = navmesh_->body.radius;
  world.blocks().lines_near(at, at, radius + NavMesh::sliver, lines_);
  return std::any_of(lines_.begin(), lines_.end(), [&](LineId line) {
    return std::abs(clearance(segment_of(world.map(), line), at) - radius) < NavMesh::sliver;
  });
}

double NavQuery::padded(double radius, double at_start, double at_end) const {
  double reach = radius + navmesh_->body.radius * margin_in_radii;
  for (const double room : {at_start, at_end}) {
    if (room >= radius) reach = std::min(reach, room - radius * 1e-10);
  }
  return reach;
}

bool NavQuery::gather_contacts(const Segment& leg) {
  const World& world = *navmesh_->world;
  const double radius = navmesh_->body.radius;
  const double margin = radius * margin_in_radii;
  navmesh_->crowd.around(leg.from, leg.to, radius + margin, bodies_);
  for (const BodyId id : bodies_) {
    const Occupant& other = *navmesh_->crowd.find(id);
    const auto room = [&](Vec2 at) { return square_gap(at, other.at); };
    const double reach = padded(radius + other.radius, room(leg.from), room(leg.to));
    if (!overlap_along(leg, {other.at, other.at}, reach).empty()) return false;
  }
  contacts_.clear();
  lines_.clear();
  is_met_.resize(world.map().lines.size());
  bool is_open = true;
  world.blocks().grid().along(leg.from, leg.to, radius + margin, [&](std::uint32_t block) {
    for (const LineId line : is_open ? world.blocks().lines_in(block) : std::span<const LineId>()) {
      if (is_met_[line.index()]) continue;
      is_met_[line.index()] = true;
      lines_.push_back(line);
      is_open = is_open && meet(leg, line);
    }
  });
  for (const LineId line : lines_) is_met_[line.index()] = false;
  return is_open;
}

bool NavQuery::meet(const Segment& leg, LineId id) {
  const Map& map = navmesh_->world->map();
  const double radius = navmesh_->body.radius;
  const double margin = radius * margin_in_radii;
  const Segment line = segment_of(map, id);
  // Most lines lie well to one side.
  const Vec2 along = leg.along();
  const double width = (radius + 2 * margin) * (std::abs(along.x) + std::abs(along.y));
  const auto [low, high] =
      std::minmax({cross(along, line.from - leg.from), cross(along, line.to - leg.from)});
  if (low > width || high < -width || line.from == line.to ||
      overlap_along(leg, line, radius + margin).empty())
    return true;
  const auto warp = std::partition_point(navmesh_->warps.begin(), navmesh_->warps.end(),
                                         [&](const Warp& other) { return other.line < id; });
  if (warp != navmesh_->warps.end() && warp->line == id && side_of(map, id, leg.from) == 0 &&
      !overlap_along(leg, line, navmesh_->warp_reach() / 2).empty())
    return false;
  const double room = clearance(line, leg.from);
  const Interval maybe = overlap_along(leg, line, padded(radius, room, clearance(line, leg.to)));
  if (maybe.empty()) return true;
  if (navmesh_->walls[id.index()]) return false;
  contacts_.push_back(
      {maybe, overlap_along(leg, line, radius - margin), heights_of(id), room < radius});
  return contacts_.back().bounds.admits(navmesh_->body);
}

// The body may come upon the line at any time until it surely has, so it must stand high enough all
// that while. It can sink only as it leaves another line.
bool NavQuery::climbs(const Segment& leg, const Contact& met, std::span<const Contact> near) const {
  const auto is_high_enough = [&](double now) {
    const double needed = met.bounds.low - navmesh_->body.step;
    for (const Contact& other : near) {
      if (other.maybe.begin > now) break;
      if (other.surely.begin <= now && now < other.surely.end && other.bounds.high >= needed)
        return true;
    }
    return heights_of(navmesh_->world->sector_at(leg.at(now))).high >= needed;
  };
  const double until = met.surely.empty() ? met.maybe.end : met.surely.begin;
  for (const Contact& other : near) {
    if (other.maybe.begin > until) break;
    const double left = other.surely.end;
    if (left > met.maybe.begin && left <= until && left < 1 && !is_high_enough(left)) return false;
  }
  return is_high_enough(met.maybe.begin);
}

bool NavQuery::is_clear(const Segment& leg) {
  if (!gather_contacts(leg)) return false;
  if (contacts_.empty()) return true;
  // Where all is within one step, it does not matter in what order the lines are met.
  HeightBounds whole = heights_of(navmesh_->world->sector_at(leg.from));
  for (const Contact& met : contacts_) whole.add(met.bounds);
  if (whole.admits(navmesh_->body) && whole.low - whole.pit <= navmesh_->body.step) return true;
  std::sort(contacts_.begin(), contacts_.end(),
            [](const Contact& a, const Contact& b) { return a.maybe.begin < b.maybe.begin; });
  std::size_t passed = 0;
  for (const Contact& met : contacts_) {
    const double now = met.maybe.begin;
    while (contacts_[passed].maybe.end < now) ++passed;
    const std::span<const Contact> near = std::span(contacts_).subspan(passed);
    HeightBounds all;
    for (const Contact& other : near) {
      if (other.maybe.begin > now) break;
      if (other.maybe.end >= now) all.add(other.bounds);
    }
    // The sector under the centre is one of `whole`, so it can matter only if that is too low.
    if (!whole.admits(navmesh_->body)) all.add(heights_of(navmesh_->world->sector_at(leg.at(now))));
    if (!all.admits(navmesh_->body)) return false;
    if (!met.from_the_start && !climbs(leg, met, near)) return false;
  }
  return true;
}

}  // namespace wend::sectors
