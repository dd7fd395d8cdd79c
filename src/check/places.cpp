#include "check/places.hpp"

#include <algorithm>

#include "base/text.hpp"

namespace wend::solver {

Places places_of(const Web& web, PlaceKind kind) {
  Places found;
  for (const Place& place : web.places()) {
    if (place.kind == kind) found.push_back(&place);
  }
  return found;
}

Places ends_of(const Web& web) {
  const Places goals = places_of(web, PlaceKind::goal);
  return goals.empty() ? places_of(web, PlaceKind::exit) : goals;
}

std::vector<Waiver> waivers_of(const About& about) {
  std::vector<Waiver> waivers = about.waivers;
  for (Waiver& waiver : waivers) {
    if (about.maps.size() <= 1 && same_word(waiver.map, about.name)) waiver.map.clear();
  }
  return waivers;
}

bool is_excused(const Thing& item, std::span<const Waiver> waivers) {
  const Finding finding = make_finding("item-unreachable", item, "");
  return std::any_of(waivers.begin(), waivers.end(),
                     [&](const Waiver& waiver) { return waiver.covers(finding); });
}

bool is_about(const Finding& finding, const Thing& thing) {
  return finding.about.label == thing.label && finding.about.at == thing.at &&
         finding.about.map == thing.map;
}

}  // namespace wend::solver
