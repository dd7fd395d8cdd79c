#include "rules/doom/nav/nav_graph.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <unordered_map>

#include "base/ranges.hpp"
#include "base/sorted.hpp"
#include "geom/lines.hpp"

namespace wend::doom {
namespace {

/// Past this many islands the table of which leads to which is not worth its memory.
constexpr std::size_t most_islands = 20'000;
/// In square units of room for the centre.
constexpr std::uint64_t smallest_pit = 16;
/// Of one link that is not a step.
constexpr std::size_t most_traversals = 24;

std::uint64_t pair_of(SectorSetId a, SectorSetId b) {
  return std::uint64_t{a.index()} << 32 | b.index();
}

}  // namespace

NavGraph::NavGraph(const MapData& of, const NavOptions& options,
                   std::vector<DoubtSource> doubt_sources, RiderScripts rider_scripts)
    : map_data(of),
      body{options.radius, options.height, options.step},
      sector_states(of, std::move(doubt_sources)),
      riders(std::move(rider_scripts)),
      conditions(sector_states, body),
      navmesh(of, sector_states, body, conditions) {
  for (const RiderScript& script : riders.scripts) {
    for (const ScriptStep& step : script.steps) {
      for (const Release& release : step.releases) sector_states.note_effect(release.mechanism);
    }
  }
  if (options.start || map_data.start() != nullptr) {
    // The engine lets a body that begins a little way into a wall walk out of it.
    start = navmesh.nearest(options.start ? *options.start : map_data.start()->at, 8);
  }
  const std::vector<Pinch> pinches = find_pinches(map_data, navmesh, conditions, body);
  form_regions(cells_in_play(pinches));
  add_steps();
  doubt_slivers();
  find_islands();
  add_pinches(pinches);
  add_use_links(*this);
  add_jump_links(*this, add_pickup_links(*this, options.goal));
  known_.clear();

  std::vector<search::ListsOf<OutLink>::Entry> out_links;
  for (std::size_t g = 0; g < links.size(); ++g) {
    for (std::uint32_t c = 0; c < links[g].traversals.size(); ++c) {
      out_links.push_back({links[g].traversals[c].from.index(), {LinkId(g), c}});
    }
  }
  out_links_ = {navmesh.cells().size(), out_links};
}

Peril NavGraph::peril_in(CellId cell) const {
  const SectorId sector = navmesh[cell].sector;
  const Fatality fatality =
      fatality_of(map_data.plan().sectors[sector.index()].special, map_data.settings().compat);
  if (fatality == Fatality::none || fatality == Fatality::ends_level) return Peril::none;
  const Mobility& mobility = sector_states[sector];
  const auto [lowest, highest] = conditions.floors_of(navmesh[cell].sector_set);
  if (lowest > mobility.highest) return Peril::none;
  // A floor that moves may take on another special.
  return fatality == Fatality::kills && !mobility.group && highest == mobility.lowest
             ? Peril::certain
             : Peril::possible;
}

int NavGraph::damage_in(CellId cell) const {
  if (peril_in(cell) != Peril::none) return 100;
  // A floor that hurts only under Boom must not make a softlock of a death trap.
  return damage_of(map_data.plan().sectors[navmesh[cell].sector.index()].special,
                   map_data.may_be_boom() ? Compat::boom : map_data.settings().compat);
}

Vec2 NavGraph::middle_of(RegionId region) const {
  const Vec2 middle = navmesh[(*this)[region].largest].middle;
  return {std::round(middle.x), std::round(middle.y)};
}

const PlacedThing* NavGraph::placed_thing_of(const Target& target) const {
  if (target.kind == Target::Kind::absent_key) return &map_data.absent()[target.index];
  return target.kind == Target::Kind::pickup ? &map_data.things()[target.index] : nullptr;
}

VarId NavGraph::key_in(const Target& target) const {
  const PlacedThing* thing = placed_thing_of(target);
  return thing != nullptr ? sector_states.holding(thing->key) : VarId();
}

DoubtId NavGraph::doubt_between(CellId from, CellId to) const {
  if (navmesh[from].line_sides == navmesh[to].line_sides) return {};
  const std::span<const LineSide> before = navmesh.line_sides_of(from);
  for (const LineSide& line_side : navmesh.line_sides_of(to)) {
    const LineDoubts& doubts = sector_states[line_side.line];
    // A teleport works from the front only.
    if (doubts.wall && (line_side.side == 1 || doubts.wall != doubts.teleport) &&
        std::binary_search(before.begin(), before.end(),
                           LineSide{line_side.line, 1 - line_side.side}))
      return doubts.wall;
  }
  return {};
}

void NavGraph::crossed(CellId from, CellId to, std::vector<LineId>& lines) const {
  if (navmesh[from].line_sides == navmesh[to].line_sides) return;
  const std::span<const LineSide> before = navmesh.line_sides_of(from);
  for (const LineSide& line_side : navmesh.line_sides_of(to)) {
    const Mechanism* mechanism = sector_states.mechanism_of(line_side.line);
    if (mechanism == nullptr || mechanism->special.trigger != Trigger::walk ||
        !std::binary_search(before.begin(), before.end(),
                            LineSide{line_side.line, 1 - line_side.side})) {
      continue;
    }
    // From behind, a teleport does nothing but be used up, and that only in vanilla.
    const bool is_wasted = is_used_up_in_vain(Trigger::walk, map_data.settings().compat) &&
                           sector_states.spent(line_side.line);
    if (mechanism->special.teleports() ? line_side.side == 1 || is_wasted
                                       : mechanism->ends_level || !mechanism->cases.empty()) {
      lines.push_back(line_side.line);
    }
  }
}

// The void between rooms has cells too. It is told from the level by having nothing in it.
std::vector<bool> NavGraph::cells_in_play(std::span<const Pinch> pinches) const {
  search::DisjointSets joined(navmesh.cells().size());
  for (const Portal& portal : navmesh.portals())
    joined.unite(portal.cells[0].index(), portal.cells[1].index());
  for (const Pinch& pinch : pinches) joined.unite(pinch.from.index(), pinch.to.index());
  std::vector<bool> in_play(navmesh.cells().size());
  const auto play_at = [&](const std::optional<Vec2>& at) {
    if (at) in_play[joined.find(navmesh.at(*at).index())] = true;
  };
  play_at(start);
  for (const std::span<const PlacedThing> things : {map_data.things(), map_data.absent()}) {
    for (const PlacedThing& thing : things) {
      if (thing.role == ThingRole::key || thing.role == ThingRole::item ||
          thing.role == ThingRole::landing)
        play_at(navmesh.at(thing.at) ? thing.at : navmesh.nearest(thing.at, body.radius));
    }
  }
  for (std::uint32_t i = 0; i < map_data.plan().lines.size(); ++i) {
    const Mechanism* mechanism = sector_states.mechanism_of(LineId(i));
    const bool to_a_line =
        mechanism != nullptr && mechanism->special.effect == Effect::line_teleport;
    if (!to_a_line && !sector_states[LineId(i)].teleport) continue;
    if (const auto arrival = arrival_by(LineId(i))) play_at(arrival->first);
  }
  for (std::uint32_t cell = 0; cell < in_play.size(); ++cell) {
    for (const LineSide& line_side : navmesh.line_sides_of(CellId(cell))) {
      if (map_data.settings().compat != Compat::vanilla &&
          sector_states.mechanism_of(line_side.line) != nullptr) {
        in_play[joined.find(cell)] = true;
      }
    }
  }
  for (std::uint32_t cell = 0; cell < in_play.size(); ++cell)
    in_play[cell] = in_play[joined.find(cell)];
  return in_play;
}

void NavGraph::form_regions(const std::vector<bool>& in_play) {
  search::DisjointSets joined(in_play.size());
  std::unordered_map<std::uint64_t, bool> level;
  std::vector<LineId> lines;
  std::vector<search::ListsOf<Neighbour>::Entry> neighbours;
  for (std::uint32_t i = 0; i < navmesh.portals().size(); ++i) {
    const auto [a, b] = navmesh.portals()[i].cells;
    if (!in_play[a.index()] || navmesh[a].barrel != navmesh[b].barrel ||
        navmesh[a].blocked != navmesh[b].blocked || doubt_between(a, b) || doubt_between(b, a))
      continue;
    lines.clear();
    crossed(a, b, lines);
    crossed(b, a, lines);
    if (!lines.empty()) continue;
    const auto [low, high] = std::minmax(navmesh[a].sector_set, navmesh[b].sector_set);
    if (low != high) {
      const auto [entry, fresh] = level.try_emplace(pair_of(low, high));
      if (fresh) entry->second = conditions.level_with(low, high);
      if (!entry->second) continue;
    }
    if ((damage_in(a) > 0) != (damage_in(b) > 0) || peril_in(a) != peril_in(b)) continue;
    joined.unite(a.index(), b.index());
    neighbours.push_back({a.index(), {b, i}});
    neighbours.push_back({b.index(), {a, i}});
  }
  neighbours_ = {navmesh.cells().size(), neighbours};

  region_of_.resize(in_play.size());
  for (std::uint32_t c = 0; c < in_play.size(); ++c) {
    if (!in_play[c]) continue;
    const CellId cell(c);
    if (joined.find(c) == c) {
      region_of_[c] = RegionId(regions.size());
      regions.push_back({.largest = cell, .deadly = damage_in(cell) > 0, .peril = peril_in(cell)});
    }
    region_of_[c] = region_of_[joined.find(c)];
    Region& region = regions[region_of_[c].index()];
    region.area += navmesh[cell].area;
    if (navmesh[cell].area > navmesh[region.largest].area) region.largest = cell;
    region.deadly = region.deadly || sector_states[navmesh[cell].sector].crushes;
  }
}

void NavGraph::add_steps() {
  std::unordered_map<std::uint64_t, ConditionId> known;
  for (std::uint32_t i = 0; i < navmesh.portals().size(); ++i) {
    const Portal& portal = navmesh.portals()[i];
    const std::span<const Neighbour> neighbours = neighbours_of(portal.cells[0]);
    if (!region_of(portal.cells[0]) ||
        std::any_of(neighbours.begin(), neighbours.end(),
                    [&](const Neighbour& neighbour) { return neighbour.portal == i; })) {
      continue;
    }
    for (const int side : {0, 1}) {
      const CellId from = portal.cells[side];
      const CellId to = portal.cells[1 - side];
      const auto [entry, fresh] =
          known.try_emplace(pair_of(navmesh[from].sector_set, navmesh[to].sector_set));
      if (fresh)
        entry->second = conditions.add(
            {navmesh[from].sector_set, {conditions.entering(navmesh[to].sector_set)}});
      add_step(portal, from, to, entry->second);
    }
  }
}

bool NavGraph::can_shoot_barrels_at(const Portal& portal, CellId from) const {
  constexpr int easy_aim = 64;
  const std::pair floors = conditions.floors_of(navmesh[from].sector_set);
  return ranges::all_of(map_data.things(), [&](const PlacedThing& thing) {
    if (thing.role != ThingRole::barrel || square_gap(nearest_between(portal.p, portal.q, thing.at),
                                                      thing.at) > body.radius + thing.radius + 2)
      return true;
    const Mobility& under = sector_states[thing.sector];
    return thing.is_shootable && under.highest - floors.first <= easy_aim &&
           floors.second - under.lowest <= easy_aim;
  });
}

void NavGraph::add_step(const Portal& portal, CellId from, CellId to, ConditionId condition) {
  Link link{Link::Kind::step, region_of(from), region_of(to), condition};
  if (navmesh[to].barrel && !navmesh[from].barrel)
    link.sure = link.needs_blast = can_shoot_barrels_at(portal, from);
  if (link.sure) link.doubt = doubt_between(from, to);
  link.guard =
      sector_states.tell_apart(every_skill & ~(navmesh[to].blocked & ~navmesh[from].blocked));
  crossed(from, to, link.lines);
  const Traversal traversal{from, to, to, portal.p, portal.q};
  if (sector_states.jump_doubt() && !conditions.always(condition) &&
      !conditions.doubt_about(condition)) {
    // ZDoom's jump lifts the feet by about 36, and its crouch halves the body.
    constexpr int jump_height = 36;
    Link leap = link;
    leap.doubt = sector_states.jump_doubt();
    leap.condition = conditions.add(
        {navmesh[from].sector_set,
         {{navmesh[to].sector_set, body.step + jump_height, body.height / 2, body.height / 2}}});
    add_move(std::move(leap), traversal);
  }
  add_move(std::move(link), traversal);
}

void NavGraph::add_pinches(std::span<const Pinch> pinches) {
  for (const Pinch& one_way : pinches) {
    for (const Pinch& pinch : {one_way, Pinch{one_way.to, one_way.from, one_way.b, one_way.a}}) {
      const RegionId from = region_of(pinch.from);
      const RegionId to = region_of(pinch.to);
      if (!from || leads_to(from, to)) continue;
      Link link{Link::Kind::step, from, to,
                conditions.add({navmesh[pinch.from].sector_set,
                                {conditions.entering(navmesh[pinch.to].sector_set)}}),
                false};
      link.pinched = true;
      crossed(pinch.from, pinch.to, link.lines);
      add_move(std::move(link), {pinch.from, pinch.to, pinch.to, pinch.a, pinch.b});
    }
  }
}

// Where two slanted edges all but meet, sampling cuts the sliver between them into tiny regions.
// One of those with no plain way out is not a pit that a player can fall into.
void NavGraph::doubt_slivers() {
  for (Region& region : regions) region.sliver = region.area < smallest_pit;
  for (const Link& link : links) {
    const bool leads_on = !link.to || (regions[link.to.index()].area >= smallest_pit &&
                                       conditions.always(link.condition));
    if (leads_on) regions[link.from.index()].sliver = false;
  }
  for (Link& link : links) link.sure = link.sure && !(link.to && regions[link.to.index()].sliver);
}

std::optional<std::pair<Vec2, bool>> NavGraph::arrival_by(LineId line, int skill) const {
  const auto fit = [&](Vec2 point, bool exact) -> std::optional<std::pair<Vec2, bool>> {
    if (const std::optional<Vec2> near = navmesh.nearest(point, 8)) return std::pair(*near, exact);
    if (const std::optional<Vec2> far = navmesh.nearest(point, 32)) return std::pair(*far, false);
    return {};
  };
  const Special special = special_of(map_data.plan().lines[line.index()].special, Compat::boom);
  if (special.effect == Effect::line_teleport) {
    const LineId destination = destination_line_of(map_data, line);
    if (!destination) return {};
    const auto [from, to] = map_data.ends_of(destination);
    const Vec2 along = to - from;
    if (along == Vec2{}) return {};
    const Vec2 out =
        from + along / 2 + Vec2{along.y, -along.x} * ((special.reversed ? -2 : 2) / length(along));
    return fit(out, static_cast<bool>(navmesh.at(out)));
  }
  const PlacedThing* landing = landing_of(map_data, line, skill);
  return landing != nullptr ? fit(landing->at, true) : std::nullopt;
}

void NavGraph::add_move(Link link, const Traversal& traversal) {
  const auto teleport = ranges::find_if(link.lines, [&](LineId line) {
    return sector_states.mechanism_of(line)->special.effect == Effect::teleport;
  });
  if (teleport == link.lines.end()) return add_move_on(0, std::move(link), traversal);
  // A landing is a thing, so each skill may have its own.
  std::array<const PlacedThing*, 5> landings{};
  for (int i = 0; i < 5; ++i) landings[i] = landing_of(map_data, *teleport, i + 1);
  for (int i = 0; i < 5; ++i) {
    unsigned alike = 0;
    for (unsigned k = 0; k < 5; ++k) alike |= landings[k] == landings[i] ? 1U << k : 0;
    if (std::countr_zero(alike) != i) continue;
    const std::optional<Guard> guard =
        conjoin(link.guard, sector_states.tell_apart(static_cast<Skills>(alike)));
    if (!guard) continue;
    Link own = link;
    own.guard = *guard;
    add_move_on(i + 1, std::move(own), traversal);
  }
}

void NavGraph::add_move_on(int skill, Link link, const Traversal& traversal) {
  for (std::size_t i = 0; i < link.lines.size(); ++i) {
    const LineId line = link.lines[i];
    const Mechanism& mechanism = *sector_states.mechanism_of(line);
    if (mechanism.ends_level) {
      link.to = {};
      return add(std::move(link), traversal);
    }
    if (!mechanism.special.teleports()) continue;
    const std::span<const LineSide> line_sides = navmesh.line_sides_of(traversal.beyond);
    if (std::binary_search(line_sides.begin(), line_sides.end(), LineSide{line, 0}) && link.moves())
      continue;
    const auto landing = arrival_by(line, skill);
    const CellId cell = landing ? navmesh.at(landing->first) : CellId();
    if (cell && region_of(cell)) {
      Link warp = link;
      Traversal away = traversal;
      away.to = cell;
      warp.to = region_of(cell);
      warp.sure = link.sure && landing->second;
      const VarId spent = sector_states.spent(line);
      if (spent) warp.guard = *conjoin(link.guard, std::array{Test::is(spent, 0)});
      add(std::move(warp), away);
      // A line that is used up can still be walked over, but a switch then does nothing.
      if (!spent || !link.moves()) return;
      link.guard = *conjoin(link.guard, std::array{Test::is(spent, 1)});
    }
    link.lines.erase(link.lines.begin() + static_cast<std::ptrdiff_t>(i--));
  }
  if (link.moves() || !link.lines.empty()) add(std::move(link), traversal);
}

void NavGraph::add(Link link, const Traversal& traversal) {
  if (conditions.windows(link.condition).empty() && conditions.sectors_of(link.condition).empty())
    return;
  const Peril peril = regions[link.from.index()].peril;
  if (peril == Peril::certain && link.kind != Link::Kind::touch) return;
  link.sure = link.sure && peril == Peril::none && !link.doubt &&
              !(link.to && regions[link.to.index()].sliver);
  const auto [entry, fresh] =
      known_.try_emplace({link.from, link.to, link.condition, link.kind, link.sure,
                          link.needs_straferun, link.subject, link.lines, link.guard, link.doubt},
                         links.size());
  if (fresh) links.push_back(std::move(link));
  Link& kept = links[entry->second.index()];
  std::vector<Traversal>& all = kept.traversals;
  if (kept.kind == Link::Kind::step) return all.push_back(traversal);
  auto rival = std::find_if(all.begin(), all.end(), [&](const Traversal& c) {
    return c.from == traversal.from && kept.kind != Link::Kind::jump;
  });
  if (rival == all.end() && all.size() < most_traversals) return all.push_back(traversal);
  if (rival == all.end()) {
    rival = std::max_element(all.begin(), all.end(), [](const Traversal& a, const Traversal& b) {
      return a.cost < b.cost;
    });
  }
  if (traversal.cost < rival->cost) *rival = traversal;
}

void NavGraph::find_islands() {
  std::vector<search::Lists::Entry> plain;
  for (const Link& link : links) {
    const bool harmless = std::all_of(link.lines.begin(), link.lines.end(), [&](LineId line) {
      return sector_states.mechanism_of(line)->harmless;
    });
    if (link.to && link.sure && !link.needs_blast && harmless && link.guard.empty() &&
        conditions.always(link.condition)) {
      plain.emplace_back(link.from.index(), link.to.index());
    }
  }
  islands_ = search::strong_components({regions.size(), plain});
  if (islands_.count > most_islands) return;
  for (auto& [from, to] : plain) std::tie(from, to) = std::pair(islands_.of[from], islands_.of[to]);
  sort_unique(plain);
  row_words_ = islands_.count / 64 + 1;
  downstream_.resize(islands_.count * row_words_);
  for (const auto& [from, to] : plain) {
    std::uint64_t* row = &downstream_[from * row_words_];
    row[to / 64] |= std::uint64_t{1} << to % 64;
    for (std::size_t word = 0; word < row_words_; ++word)
      row[word] |= downstream_[to * row_words_ + word];
  }
}

bool NavGraph::leads_to(RegionId from, RegionId to) const {
  const std::uint32_t a = island_of(from);
  const std::uint32_t b = island_of(to);
  return a == b || (row_words_ > 0 && (downstream_[a * row_words_ + b / 64] >> b % 64 & 1) != 0);
}

}  // namespace wend::doom
