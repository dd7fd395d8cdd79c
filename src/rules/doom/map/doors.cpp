#include "rules/doom/map/doors.hpp"

#include <algorithm>
#include <set>

#include "rules/doom/map/specials.hpp"

namespace wend::doom {

std::vector<DoorSector> door_sectors_of(const MapData& map_data) {
  const sectors::Map& plan = map_data.plan();
  const auto heights = [&](SectorId sector) { return initial_heights(map_data, sector); };
  std::set<SectorId> doors;
  std::vector<Motion> motions;
  for (std::size_t i = 0; i < plan.lines.size(); ++i) {
    if (special_of(plan.lines[i].special, map_data.settings().compat).effect != Effect::door)
      continue;
    motions.clear();
    motions_of(map_data, LineId(i), {heights}, motions);
    for (const Motion& motion : motions) doors.insert(motion.sector);
  }
  std::vector<DoorSector> door_sectors;
  for (const SectorId sector : doors) {
    Vec2 sum;
    for (const LineId id : map_data.lines_of(sector)) {
      const auto [from, to] = map_data.ends_of(id);
      sum = sum + from + to;
    }
    const auto ends =
        static_cast<double>(std::max<std::size_t>(1, 2 * map_data.lines_of(sector).size()));
    door_sectors.push_back(
        {sector, std::max(heights(sector).ceiling, open_height(map_data, sector, heights)),
         sum / ends});
  }
  return door_sectors;
}

}  // namespace wend::doom
