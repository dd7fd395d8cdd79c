#pragma once

#include <optional>
#include <set>
#include <vector>

#include "rules/doom/logic/doubt_sources.hpp"

// A bound on what a voodoo doll or another rider could do, for one whose way wend cannot follow.
namespace wend::doom {

/// Whether a conveyor or a wind may move it. `carrying` is from `carrying_sectors`.
[[nodiscard]] bool may_be_carried(const MapData& map_data, const PlacedThing& doll,
                                  const std::vector<bool>& carrying);
[[nodiscard]] bool may_be_blasted(const MapData& map_data, const PlacedThing& doll);

/// The sectors that it could get to: along conveyors, through teleports, and one sector further.
[[nodiscard]] std::set<SectorId> route_of(const MapData& map_data, const PlacedThing& rider,
                                          const std::vector<bool>& carrying);

/// It may cross any line of its route that works for it. A doll may also pick up what lies there.
[[nodiscard]] DoubtSource doubt_about_rider(const MapData& map_data, const PlacedThing& rider,
                                            const std::set<SectorId>& route);

/// The player dies with a doll. This lists the lines that may crush it on its route, or teleport a
/// body onto it. Nothing if there are none.
[[nodiscard]] std::optional<DoubtSource> doubt_about_death(const MapData& map_data,
                                                           const PlacedThing& doll,
                                                           const std::set<SectorId>& route);

}  // namespace wend::doom
