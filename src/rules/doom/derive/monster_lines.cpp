#include "rules/doom/derive/monster_lines.hpp"

#include <algorithm>

#include "base/text.hpp"

namespace wend::doom {
namespace {

/// Past this many rounds, every line that is left is taken to be set off.
constexpr int most_rounds = 32;
constexpr int monster_step = 24;

enum class Spread : std::uint8_t { noise, walking, flying, sliding };

class MonsterLines {
 public:
  MonsterLines(const NavGraph& graph, const RelaxedReach& reach)
      : map_data_(graph.map_data),
        sector_states_(graph.sector_states),
        carrying_(carrying_sectors(map_data_)),
        set_off_(reach.mechanisms),
        moves_(map_data_.plan().sectors.size()) {
    for (std::size_t c = 0; c < graph.navmesh.cells().size(); ++c) {
      const RegionId region = graph.region_of(CellId(c));
      if (region && reach.nodes[region.index()])
        player_sectors_.push_back(graph.navmesh.cells()[c].sector);
    }
    for (std::uint32_t s = 0; s < moves_.size(); ++s) {
      const Mobility& mobility = sector_states_[SectorId(s)];
      moves_[s] = mobility.unmodelled || mobility.on_timer || mobility.doubt;
    }
    for (std::size_t m = 0; m < set_off_.size(); ++m) {
      if (set_off_[m]) note_moves(sector_states_.mechanisms()[m]);
    }
  }

  std::vector<DoubtSource> all() && {
    for (int round = 1; round <= most_rounds && find_more(round == most_rounds); ++round) {
    }
    return std::move(found_);
  }

 private:
  void note_moves(const Mechanism& mechanism) {
    for (const Case& c : mechanism.cases) {
      for (const PlaneMove& plane_move : c.plane_moves)
        moves_[plane_move.motion.sector.index()] = true;
    }
  }

  [[nodiscard]] bool passes(Spread spread, LineId id, SectorId from, SectorId to) const {
    const sectors::Line& line = map_data_.plan().lines[id.index()];
    if (spread != Spread::noise && (line.flags & sectors::flag::blocks) != 0 &&
        !blocks_players_in_mbf21(line))
      return false;
    const auto extent = [&](SectorId sector) {
      const Mobility& mobility = sector_states_[sector];
      return moves_[sector.index()] ? Span{mobility.lowest, boundless}
                                    : sector_states_.initial_span(sector);
    };
    const Span here = extent(from);
    const Span there = extent(to);
    const int feet = moves_[from.index()] ? sector_states_[from].highest : here.floor;
    return std::min(here.ceiling, there.ceiling) > std::max(here.floor, there.floor) &&
           (spread == Spread::noise || spread == Spread::flying ||
            there.floor - feet <= monster_step);
  }

  /// By sector.
  [[nodiscard]] std::vector<bool> flood(Spread spread, std::vector<SectorId> open) const {
    std::vector<bool> reached(moves_.size());
    while (!open.empty()) {
      const SectorId sector = open.back();
      open.pop_back();
      if (reached[sector.index()]) continue;
      reached[sector.index()] = true;
      for (const LineId line : map_data_.lines_of(sector)) {
        const SectorId other = map_data_.beyond(line, sector);
        if (!other || !passes(spread, line, sector, other)) continue;
        open.push_back(other);
        if (spread == Spread::noise || map_data_.plan().lines[line.index()].special == 0) continue;
        for (const SectorId far : teleported_to(map_data_, line)) open.push_back(far);
      }
    }
    return reached;
  }

  struct Roamers {
    std::vector<bool> monsters;
    std::vector<bool> objects;
    std::vector<bool> dolls;
  };

  [[nodiscard]] Roamers roam() const {
    const std::vector<bool> heard = flood(Spread::noise, player_sectors_);
    std::vector<SectorId> walkers;
    std::vector<SectorId> fliers;
    std::vector<SectorId> carried;
    std::vector<SectorId> dolls;
    std::vector<SectorId> barrels;
    for (const PlacedThing& thing : map_data_.things()) {
      const bool stirs = heard[thing.sector.index()] || sector_states_[thing.sector].crushes;
      if (thing.role == ThingRole::monster && stirs)
        (flies(thing) ? fliers : walkers).push_back(thing.sector);
      if (thing.role == ThingRole::doll && stirs) dolls.push_back(thing.sector);
      if (thing.role == ThingRole::barrel && stirs) barrels.push_back(thing.sector);
    }
    for (const MapThing& thing : map_data_.map().things) {
      const SectorId sector = map_data_.sector_at(to_fixed(thing.at.x), to_fixed(thing.at.y));
      if (carrying_[sector.index()]) carried.push_back(sector);
    }
    Roamers roamers{flood(Spread::walking, walkers), flood(Spread::sliding, carried),
                    flood(Spread::sliding, dolls)};
    const std::vector<bool> flown = flood(Spread::flying, fliers);
    for (std::size_t s = 0; s < flown.size(); ++s)
      roamers.monsters[s] = roamers.monsters[s] || flown[s];
    // A blast moves a barrel only a little way.
    for (const SectorId sector : barrels) roamers.objects[sector.index()] = true;
    return roamers;
  }

  /// Empty if nothing does.
  [[nodiscard]] std::string_view who_sets_off(LineId line, const Special& special,
                                              const Roamers& roamers) const {
    const auto meets = [&](const std::vector<bool>& sectors) {
      const SectorId back = map_data_.facing(line, 1);
      return sectors[map_data_.facing(line, 0).index()] ||
             (special.trigger == Trigger::walk && back && sectors[back.index()]);
    };
    // The player's aim follows a monster up and down, to lines that a level shot would miss.
    if (special.trigger == Trigger::shot && meets(roamers.monsters))
      return "a monster, or a shot at one,";
    if (special.monsters && meets(roamers.monsters)) return "a monster";
    if (special.trigger != Trigger::walk) return {};
    if (special.monsters && meets(roamers.objects))
      return "a thing that a blast or a conveyor moves";
    return meets(roamers.dolls) ? "a voodoo doll that is shot" : "";
  }

  bool find_more(bool take_all) {
    const Roamers roamers = roam();
    const std::size_t known = found_.size();
    for (std::size_t m = 0; m < set_off_.size(); ++m) {
      const Mechanism& mechanism = sector_states_.mechanisms()[m];
      if (mechanism.cases.empty() && !mechanism.ends_level) continue;
      for (const LineId line : mechanism.lines) {
        if (set_off_[m]) break;
        const std::string_view who =
            take_all ? "a monster" : who_sets_off(line, mechanism.special, roamers);
        if (who.empty()) continue;
        set_off_[m] = true;
        note_moves(mechanism);
        const std::string subject = cat("line ", line.index());
        const Vec2 at = map_data_.middle_of(line);
        found_.push_back(
            {.thing = {subject, subject, map_data_.map().source, {at.x, at.y, 0}},
             .text = cat("the player cannot set off, though ", who, " might"),
             .kind = may_shut_a_way(mechanism) ? Doubt::Kind::passage : Doubt::Kind::beyond,
             .line = line});
        add_effects(map_data_, line, found_.back());
      }
    }
    return found_.size() > known;
  }

  const MapData& map_data_;
  const SectorStates& sector_states_;
  std::vector<bool> carrying_;
  /// By mechanism.
  std::vector<bool> set_off_;
  /// By sector: something that was set off moves it.
  std::vector<bool> moves_;
  std::vector<SectorId> player_sectors_;
  std::vector<DoubtSource> found_;
};

}  // namespace

std::vector<DoubtSource> monster_lines(const NavGraph& graph, const RelaxedReach& reach) {
  return MonsterLines(graph, reach).all();
}

}  // namespace wend::doom
