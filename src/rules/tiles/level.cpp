// The `Level` of tile maps.

#include <algorithm>

#include "base/text.hpp"
#include "level/positions.hpp"
#include "rules/tiles/assembly/art.hpp"
#include "rules/tiles/assembly/level_data.hpp"
#include "rules/tiles/movement/zones.hpp"
#include "rules/tiles/queries.hpp"
#include "search/components.hpp"
#include <wend/level/sim.hpp>

namespace wend::tiles {
namespace {

// The sizes of the stretches of floor that steps join, whichever way and whatever doors do.
std::vector<std::uint64_t> region_sizes(const LevelData& level) {
  const Zones zones(level.board, *level.movement, {});
  search::DisjointSets joined(zones.all.size());
  for (const Zones::Crossing& step : zones.crossings)
    joined.unite(zones.of[step.from], zones.of[step.to]);
  const search::Components regions = joined.numbered();
  std::vector<std::uint64_t> sizes(regions.count);
  for (std::size_t z = 0; z < zones.all.size(); ++z) sizes[regions.of[z]] += zones.all[z].size;
  std::sort(sizes.rbegin(), sizes.rend());
  return sizes;
}

class TileLevel final : public Level {
 public:
  explicit TileLevel(LevelData level) : level_(std::move(level)) {}

  [[nodiscard]] const About& about() const override { return level_.about; }
  [[nodiscard]] Web derive() const override { return tiles::derive(level_); }
  [[nodiscard]] Picture picture() const override { return draw(level_); }
  [[nodiscard]] Art art(std::size_t pane) const override { return art_of(level_, pane); }
  [[nodiscard]] Result<std::unique_ptr<Sim>> play(const Web& /*web*/) const override {
    return tiles::play(level_);
  }

  [[nodiscard]] std::vector<Fact> facts() const override {
    const Board& board = level_.board;
    const Map& map = level_.maps[level_.home].map;
    const Area& area = board.grids[level_.offsets[level_.home].grid].area();
    constexpr std::array shapes = {"square", "staggered", "hex"};
    std::vector<Fact> facts = {
        {"shape", map.diamond ? "isometric" : shapes[static_cast<int>(map.lattice.kind)]},
        {"origin", to_string(area.origin)}};
    const auto count = [&](std::string name, auto number) {
      facts.push_back({std::move(name), static_cast<double>(number)});
    };
    count("width", area.width);
    count("height", area.height);
    count("blocked", std::count(board.kinds.begin(), board.kinds.end(), CellKind::wall));
    count("floor", std::count_if(board.kinds.begin(), board.kinds.end(),
                                 [](CellKind kinds) { return kinds >= CellKind::doorway; }));
    std::uint64_t thin_walls = 0;
    for (const edges::EdgeSet& walls : board.thin_walls) thin_walls += walls.size();
    count("thin_walls", thin_walls);

    const std::vector<std::uint64_t> sizes = region_sizes(level_);
    std::vector<std::string> largest;
    for (std::size_t i = 0; i < sizes.size() && i < 5; ++i) largest.push_back(cat(sizes[i]));
    count("regions", sizes.size());
    facts.push_back({"largest_regions", join(largest, ", ")});

    count("starts", level_.starts.size());
    for (const Role role :
         {Role::exit, Role::item, Role::key, Role::door, Role::control, Role::warp, Role::oneway}) {
      facts.push_back(level_.entities.count_of(role));
    }
    for (const Role role : {Role::event, Role::block}) {
      if (level_.entities.has(role)) facts.push_back(level_.entities.count_of(role));
    }
    return facts;
  }

  Result<Spot> locate(std::string_view place) const override {
    // A position outside the map is a blocked end of a route, and no error.
    if (const std::optional<Vec3> at = parse_position(place)) {
      return Spot{*at, level_.offsets[level_.home].grid};
    }
    const Result<std::vector<Cell>> cells = level_.find(place);
    if (!cells) return cells.error();
    const Cell cell = level_.position_on(*cells).value_or(cells->front());
    return Spot{level_.board.position(cell), level_.board.grid_index(cell)};
  }

  Result<std::vector<Route>> routes(std::span<const Trip> trips,
                                    const RouteOptions& options) const override {
    return find_routes(level_, trips, options);
  }

  Result<Sight> see(const Spot& from, const Spot& to, const OpenDoors& doors) const override {
    return tiles::see(level_, doors, from, to);
  }
  Result<std::vector<Seen>> view(const Spot& from, double range,
                                 const OpenDoors& doors) const override {
    return tiles::view(level_, doors, from, range);
  }

  Result<std::vector<LevelDoor>> doors() const override { return level_.entities.doors(); }
  [[nodiscard]] std::unique_ptr<Navigator> navigator() const override {
    return navigator_of(*this, level_);
  }

 private:
  LevelData level_;
};

}  // namespace

std::unique_ptr<Level> as_level(LevelData level) {
  return std::make_unique<TileLevel>(std::move(level));
}

}  // namespace wend::tiles
