// Tells from what maps use which engine they need, and whether wend can model it.

#include <algorithm>
#include <array>
#include <set>

#include "base/ranges.hpp"
#include "formats/wad/archive.hpp"

namespace wend::formats {
namespace {

/// A set needs an engine if one map in this many shows it, or one map shows it in this many ways.
constexpr std::size_t maps_for_one_user = 4;
constexpr std::size_t signs_of_a_user = 16;

/// Old editors set all the high bits of a line's flags, with this among them.
constexpr std::uint32_t junk_flag = 2048;

bool is_booms(std::int32_t special) {
  return special == 78 || special == 85 || (special >= 142 && special <= 272) ||
         (special >= 0x2F80 && special < 0x8000);
}

/// How many different things a map has that only Boom knows, and that only MBF21 does.
std::array<std::size_t, 2> signs_in(const sectors::Map& plan) {
  constexpr std::uint32_t passes_use = 512;
  constexpr std::uint32_t mbf21_flags = 4096 | 8192;
  std::array<std::set<std::pair<std::int32_t, std::int32_t>>, 2> signs;
  for (const sectors::Line& line : plan.lines) {
    const std::uint32_t flags = (line.flags & junk_flag) != 0 ? 0 : line.flags;
    if (is_booms(line.special) || (line.special != 0 && (flags & passes_use) != 0))
      signs[0].emplace(line.special, line.tag);
    if ((line.special >= 1024 && line.special <= 1026) || (line.back && (flags & mbf21_flags) != 0))
      signs[1].emplace(line.special, line.tag);
  }
  for (const sectors::Sector& sector : plan.sectors) {
    if (sector.special >= 4096 && sector.special < 16384) signs[1].emplace(-1, sector.special);
  }
  return {signs[0].size() + signs[1].size(), signs[1].size()};
}

struct Feature {
  std::int32_t first;
  std::int32_t last;
  std::string_view name;
};

}  // namespace

doom::Compat compat_used_in(const Wad& wad) {
  std::size_t maps = 0;
  std::array<std::size_t, 2> users{};
  std::size_t most_signs = 0;
  for (const MapLumps& lumps : wad.maps) {
    // A map that is refused gets its error when it is read.
    const Result<Geometry> geometry = attempt(wad.file, [&] { return read_geometry(lumps); });
    if (!geometry || geometry->map.dialect != doom::Dialect::doom) continue;
    ++maps;
    const std::array<std::size_t, 2> signs = signs_in(geometry->map.plan);
    for (std::size_t i = 0; i < signs.size(); ++i) users[i] += signs[i] > 0 ? 1 : 0;
    most_signs = std::max(most_signs, signs[0]);
  }
  if (users[0] == 0 || (users[0] * maps_for_one_user < maps && most_signs < signs_of_a_user))
    return doom::Compat::vanilla;
  // In a set that needs Boom, what only MBF21 has is no accident.
  return users[1] > 0 ? doom::Compat::mbf21 : doom::Compat::boom;
}

void note_unmodelled(doom::Map& map, std::string_view what) {
  if (!ranges::contains(map.unmodelled, what)) map.unmodelled.emplace_back(what);
}

void note_later_geometry(doom::Map& map) {
  constexpr auto of_lines = std::to_array<Feature>({{1, 1, "polyobjects"},
                                                    {5, 5, "polyobjects"},
                                                    {57, 57, "portals"},
                                                    {156, 156, "portals"},
                                                    {301, 301, "portals"},
                                                    {118, 118, "slopes"},
                                                    {181, 181, "slopes"},
                                                    {160, 160, "3D floors"}});
  constexpr auto of_things = std::to_array<Feature>({{1500, 1505, "slopes"},
                                                     {9500, 9511, "slopes"},
                                                     {118, 118, "bridge things"},
                                                     {5061, 5065, "bridge things"},
                                                     {9990, 9990, "bridge things"}});
  const auto note = [&](std::span<const Feature> features, std::int32_t number) {
    for (const Feature& feature : features) {
      if (number >= feature.first && number <= feature.last) note_unmodelled(map, feature.name);
    }
  };
  for (const sectors::Line& line : map.plan.lines) note(of_lines, line.special);
  for (const doom::MapThing& thing : map.things) note(of_things, thing.type);
}

}  // namespace wend::formats
