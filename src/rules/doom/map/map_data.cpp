#include "rules/doom/map/map_data.hpp"

#include <algorithm>
#include <cmath>
#include <optional>
#include <set>
#include <string_view>

#include "base/ranges.hpp"
#include "rules/doom/map/hexen_specials.hpp"
#include "rules/doom/map/specials.hpp"

namespace wend::doom {
namespace {

struct Kind {
  std::int32_t type;
  ThingRole role;
  const char* name;
  std::int32_t radius = 20;
  Keys key = 0;
  bool is_shootable = false;
};

constexpr auto kinds = std::to_array<Kind>({
    {5, ThingRole::key, "blue card", 20, 1},
    {6, ThingRole::key, "yellow card", 20, 2},
    {13, ThingRole::key, "red card", 20, 4},
    {40, ThingRole::key, "blue skull", 20, 8},
    {39, ThingRole::key, "yellow skull", 20, 16},
    {38, ThingRole::key, "red skull", 20, 32},
    {8, ThingRole::item, "backpack"},
    {17, ThingRole::item, "cell pack"},
    {82, ThingRole::item, "super shotgun"},
    {83, ThingRole::item, "megasphere"},
    {2001, ThingRole::item, "shotgun"},
    {2002, ThingRole::item, "chaingun"},
    {2003, ThingRole::item, "rocket launcher"},
    {2004, ThingRole::item, "plasma gun"},
    {2005, ThingRole::item, "chainsaw"},
    {2006, ThingRole::item, "BFG"},
    {2007, ThingRole::item, "clip"},
    {2008, ThingRole::item, "shells"},
    {2010, ThingRole::item, "rocket"},
    {2011, ThingRole::item, "stimpack"},
    {2012, ThingRole::item, "medikit"},
    {2013, ThingRole::item, "soulsphere"},
    {2014, ThingRole::item, "health bonus"},
    {2015, ThingRole::item, "armour bonus"},
    {2018, ThingRole::item, "green armour"},
    {2019, ThingRole::item, "blue armour"},
    {2022, ThingRole::item, "invulnerability"},
    {2023, ThingRole::item, "berserk pack"},
    {2024, ThingRole::item, "partial invisibility"},
    {2025, ThingRole::item, "radiation suit"},
    {2026, ThingRole::item, "area map"},
    {2045, ThingRole::item, "light goggles"},
    {2046, ThingRole::item, "box of rockets"},
    {2047, ThingRole::item, "cell"},
    {2048, ThingRole::item, "box of bullets"},
    {2049, ThingRole::item, "box of shells"},
    {1, ThingRole::doll, "voodoo doll", 16},
    {14, ThingRole::landing, "teleport landing"},
    {43, ThingRole::obstacle, "tree", 16},
    {54, ThingRole::obstacle, "tree", 32},
    {88, ThingRole::brain, "boss brain", 16},
    {2035, ThingRole::barrel, "barrel", 10, 0, true},
    {7, ThingRole::monster, "spider mastermind", 128},
    {9, ThingRole::monster, "shotgun guy"},
    {16, ThingRole::monster, "cyberdemon", 40},
    {58, ThingRole::monster, "spectre", 30},
    {64, ThingRole::monster, "arch-vile"},
    {65, ThingRole::monster, "chaingunner"},
    {66, ThingRole::monster, "revenant"},
    {67, ThingRole::monster, "mancubus", 48},
    {68, ThingRole::monster, "arachnotron", 64},
    {69, ThingRole::monster, "hell knight", 24},
    {71, ThingRole::monster, "pain elemental", 31},
    {72, ThingRole::monster, "Commander Keen", 16},
    {84, ThingRole::monster, "SS guard"},
    {3001, ThingRole::monster, "imp"},
    {3002, ThingRole::monster, "demon", 30},
    {3003, ThingRole::monster, "baron of hell", 24},
    {3004, ThingRole::monster, "zombieman"},
    {3005, ThingRole::monster, "cacodemon", 31},
    {3006, ThingRole::monster, "lost soul", 16},
});

std::optional<Kind> kind_of(std::int32_t type) {
  for (const Kind& kind : kinds) {
    if (kind.type == type) return kind;
  }
  const auto within = [&](int least, int most) { return type >= least && type <= most; };
  if (within(25, 33) || within(35, 37) || within(41, 53) || within(55, 57) || type == 70 ||
      within(73, 78) || within(85, 86) || type == 2028) {
    return Kind{type, ThingRole::obstacle, "obstacle", 16};
  }
  if (type == 10 || type == 12 || type == 15 || within(18, 24) || type == 34)
    return Kind{type, ThingRole::scenery, "decoration"};
  return std::nullopt;
}

ThingRole role_with(const ThingPatch::Flags& flags, ThingRole role) {
  if (role == ThingRole::landing) return role;
  if (flags.pickup) return role == ThingRole::key ? role : ThingRole::item;
  if (role == ThingRole::monster && (flags.shootable || !flags.solid)) return role;
  if (role == ThingRole::brain && flags.shootable) return role;
  if (!flags.solid) return ThingRole::scenery;
  return flags.shootable || role == ThingRole::monster ? ThingRole::barrel : ThingRole::obstacle;
}

std::optional<Kind> patched_kind_of(std::int32_t type, std::span<const ThingPatch> patches) {
  const auto patch = ranges::find(patches, type, &ThingPatch::type);
  if (patch == patches.end() || type == 1) {
    const bool renumbered = ranges::find(patches, type, &ThingPatch::was) != patches.end();
    return renumbered ? std::nullopt : kind_of(type);
  }
  Kind kind = kind_of(patch->was).value_or(Kind{type, ThingRole::scenery, "thing"});
  if (patch->flags) kind.role = role_with(*patch->flags, kind.role);
  if (patch->flags && !patch->flags->shootable) kind.is_shootable = false;
  kind.radius = patch->radius.value_or(kind.radius);
  // The engine looks for things no wider than this, so a wider one blocks only here and there.
  if (kind.role == ThingRole::obstacle && kind.radius > 32) kind.role = ThingRole::barrel;
  if (kind.role != ThingRole::key) kind.key = 0;
  return kind.role == ThingRole::scenery ? std::nullopt : std::optional(kind);
}

Skills skills_of(const MapThing& thing) {
  unsigned skills = 0;
  for (unsigned skill = 1; skill <= 5; ++skill) {
    const std::uint32_t wanted = skill <= 2 ? 1 : skill == 3 ? 2 : 4;
    const std::uint32_t unwanted = 16 | 0x8000U << skill;
    if ((thing.flags & (wanted | unwanted)) == wanted) skills |= 1U << (skill - 1);
  }
  return static_cast<Skills>(skills);
}

/// The engine leaves these out of a game in episodes.
bool is_doom2_only(std::int32_t type) {
  return (type >= 64 && type <= 69) || type == 71 || type == 84 || type == 88;
}

MapNumber map_number_of(std::string_view name) {
  const auto digit = [&](std::size_t at) { return name[at] >= '0' && name[at] <= '9'; };
  if (name.size() == 4 && name[0] == 'E' && digit(1) && name[2] == 'M' && digit(3)) {
    return {name[1] - '0', name[3] - '0'};
  }
  if (name.size() == 5 && name.starts_with("MAP") && digit(3) && digit(4)) {
    return {0, (name[3] - '0') * 10 + (name[4] - '0')};
  }
  return {};
}

}  // namespace

bool is_custom(std::int32_t type) {
  const auto within = [&](int least, int most) { return type >= least && type <= most; };
  return within(3007, 8999) || within(10000, 13999) || within(14166, 31999);
}

Fixed to_fixed(double units) {
  return static_cast<Fixed>(std::clamp(std::round(units * one), -0x1p31, 0x1p31 - 1));
}

MapData::MapData(Map map, const Settings& settings)
    : map_(std::move(map)), settings_(settings), map_number_(map_number_of(map_.name)) {
  if (map_.dialect != Dialect::doom) {
    settings_.compat = Compat::boom;
    translate_specials(map_);
  } else if (!settings_.compat_chosen) {
    settings_.compat = std::max(settings_.compat, map_.complevel.value_or(map_.compat_used));
  }
  if (const auto* heights = std::exchange(settings_.texture_heights, nullptr))
    map_.texture_heights.insert(heights->begin(), heights->end());
  for (sectors::Line& line : map_.plan.lines) {
    if (settings_.compat == Compat::mbf21 && blocks_players_in_mbf21(line))
      line.flags |= sectors::flag::blocks;
  }
  const sectors::Map& plan = map_.plan;
  lines_.resize(plan.sectors.size());
  for (const sectors::Line& line : plan.lines) {
    const auto sector_of = [&](sectors::SideId side) {
      return side ? plan.sides[side.index()].sector : SectorId();
    };
    const LineId id(faces_.size());
    const auto [front, back] =
        faces_.emplace_back(std::array{sector_of(line.front), sector_of(line.back)});
    if (front) lines_[front.index()].push_back(id);
    if (back && back != front) lines_[back.index()].push_back(id);
  }
  std::map<std::string_view, std::uint32_t> flats;
  for (const sectors::Sector& sector : plan.sectors) {
    tagged_[sector.tag].emplace_back(surfaces_.size());
    const auto fresh = static_cast<std::uint32_t>(flats.size());
    surfaces_.push_back(
        {flats.try_emplace(sector.floor_picture, fresh).first->second, sector.special});
  }
  if (plan.tree) {
    const auto link = [&](const sectors::Node::Child& child) {
      return static_cast<std::int32_t>(
          child.leaf ? ~plan.tree->subsectors[child.index].sector.index() : child.index);
    };
    for (const sectors::Node& node : plan.tree->nodes) {
      bsp_nodes_.push_back({to_fixed(node.at.x),
                            to_fixed(node.at.y),
                            to_fixed(node.along.x),
                            to_fixed(node.along.y),
                            {link(node.children[0]), link(node.children[1])}});
    }
    if (bsp_nodes_.empty() && !plan.tree->subsectors.empty()) {
      const std::int32_t only = link({.index = 0, .leaf = true});
      bsp_nodes_.push_back({0, 0, 0, one, {only, only}});
    }
  }
  place_things();
}

bool MapData::has_stated_rules() const {
  return map_.dialect != Dialect::doom || settings_.compat_chosen || map_.complevel;
}

bool MapData::may_be_boom() const {
  return settings_.compat == Compat::vanilla && !has_stated_rules();
}

bool MapData::may_be_mbf21() const {
  return settings_.compat != Compat::mbf21 && !has_stated_rules();
}

void MapData::place_things() {
  const bool one_skill = settings_.skill_chosen || settings_.skill != Settings().skill;
  const MapThing* const player = start();
  std::set<std::int32_t> conveyors;
  for (const sectors::Line& line : map_.plan.lines) {
    if (special_of(line.special, settings_.compat).pushes) conveyors.insert(line.tag);
  }
  for (std::uint32_t index = 0; index < map_.things.size(); ++index) {
    const MapThing& thing = map_.things[index];
    std::optional<Kind> kind = patched_kind_of(thing.type, map_.thing_patches);
    // As a barrel that cannot be shot, it makes the ways past it unsure.
    if (!kind && map_.dialect != Dialect::doom && is_custom(thing.type))
      kind = Kind{thing.type, ThingRole::barrel, "thing of the map's own", 32};
    if (!kind || &thing == player) continue;
    const Skills skills = kind->role == ThingRole::doll ? every_skill : skills_of(thing);
    const bool there = (skills >> (settings_.skill - 1) & 1) != 0;
    if (!there && (one_skill || skills == 0)) continue;
    if (map_number_.episode != 0 && is_doom2_only(thing.type)) continue;
    const SectorId sector = sector_at(to_fixed(thing.at.x), to_fixed(thing.at.y));
    if (kind->role == ThingRole::scenery && !conveyors.contains(plan().sectors[sector.index()].tag))
      continue;
    (there ? things_ : absent_)
        .push_back({index, kind->role, thing.at, sector, kind->type, kind->radius, kind->key,
                    kind->name, one_skill ? every_skill : skills, kind->is_shootable});
  }
}

const MapThing* MapData::start() const {
  const auto last = std::find_if(map_.things.rbegin(), map_.things.rend(),
                                 [](const MapThing& thing) { return thing.type == 1; });
  return last == map_.things.rend() ? nullptr : &*last;
}

Vec2 MapData::middle_of(LineId line) const {
  const auto [from, to] = ends_of(line);
  return (from + to) / 2;
}

SectorId MapData::facing(LineId line, int side) const { return faces_[line.index()][side]; }

SectorId MapData::beyond(LineId line, SectorId sector) const {
  const auto [front, back] = faces_[line.index()];
  if (settings_.compat != Compat::vanilla) {
    if (front == back) return {};
  } else if ((plan().lines[line.index()].flags & two_sided) == 0) {
    return {};
  }
  return front == sector ? back : front;
}

std::span<const LineId> MapData::lines_of(SectorId sector) const { return lines_[sector.index()]; }

std::span<const SectorId> MapData::tagged(std::int32_t tag) const {
  const auto found = tagged_.find(tag);
  if (found == tagged_.end()) return {};
  return found->second;
}

SectorId MapData::sector_at(Fixed x, Fixed y) const {
  if (bsp_nodes_.empty()) return SectorId(0);
  auto at = static_cast<std::int32_t>(bsp_nodes_.size() - 1);
  while (at >= 0) {
    const BspNode& node = bsp_nodes_[at];
    bool back = false;
    if (node.dx == 0) {
      back = x <= node.x ? node.dy > 0 : node.dy < 0;
    } else if (node.dy == 0) {
      back = y <= node.y ? node.dx < 0 : node.dx > 0;
    } else {
      const Fixed east = minus(x, node.x);
      const Fixed north = minus(y, node.y);
      // Where the two products differ in sign, the signs decide even if both round to 0.
      const bool falls = (node.dy < 0) != (east < 0);
      back = falls != ((node.dx < 0) != (north < 0))
                 ? falls
                 : fixed_mul(north, node.dx >> 16) >= fixed_mul(east, node.dy >> 16);
    }
    at = node.children[back ? 1 : 0];
  }
  return SectorId(static_cast<std::uint32_t>(~at));
}

}  // namespace wend::doom
