// Draws a tile level.

#include <algorithm>
#include <cmath>

#include "base/text.hpp"
#include "rules/tiles/assembly/level_data.hpp"
#include "rules/tiles/assembly/panes.hpp"
#include "rules/tiles/assembly/triggers.hpp"

namespace wend::tiles {
namespace {

using Form = Shape::Form;

// Grids are drawn side by side in rows, each at about one unit to a cell.
class PictureBuilder {
 public:
  explicit PictureBuilder(const LevelData& level)
      : level_(level), board_(level.board), zones_(zones_of(level, triggers_of(level))) {}

  Picture draw() && {
    arrange();
    for (std::uint32_t map_index = 0; map_index < level_.maps.size(); ++map_index) {
      const std::uint32_t grid = level_.offsets[map_index].grid;
      picture_.panes.push_back(
          pane_of(level_, map_index, [&](Vec2 pixel) { return project(grid, pixel); }));
    }
    for (std::uint32_t s = 0; s < board_.grids.size(); ++s) draw_cells(s);
    for (std::uint32_t s = 0; s < board_.grids.size(); ++s) draw_sides(s);
    for (const PlacedEntity& entity : level_.entities) draw_entity(entity);
    for (const Start& start : level_.starts) {
      picture_.shapes.push_back({Form::mark, Ink::start, {centre(start.cell)}, "start"});
    }
    return std::move(picture_);
  }

  std::vector<Vec2> place(std::span<const Spot> spots) && {
    arrange();
    std::vector<Vec2> points;
    points.reserve(spots.size());
    for (const Spot& spot : spots)
      points.push_back(
          centre(spot.frame, {static_cast<int>(spot.at.x), static_cast<int>(spot.at.y)}));
    return points;
  }

 private:
  struct View {
    Vec2 origin;
    bool tilted = false;
    std::vector<std::string> maps;
  };

  [[nodiscard]] Vec2 project(std::uint32_t grid, Vec2 pixel) const {
    return views_[grid].origin +
           projected(board_.grids[grid].lattice(), views_[grid].tilted, pixel);
  }

  [[nodiscard]] Vec2 centre(std::uint32_t grid, Square square) const {
    return project(grid, centre_of(board_.grids[grid].lattice(), square));
  }
  [[nodiscard]] Vec2 centre(Cell cell) const {
    return centre(board_.grid_index(cell), board_.grid_of(cell).square(cell));
  }

  /// Of a run of cells in one row; only squares may run longer than one.
  [[nodiscard]] std::vector<Vec2> outline(std::uint32_t grid, Square first, int length = 1) const {
    const Lattice& lattice = board_.grids[grid].lattice();
    std::vector<Vec2> corners = corners_of(lattice, first);
    corners[1].x += (length - 1) * lattice.cell.x;
    corners[2].x += (length - 1) * lattice.cell.x;
    for (Vec2& corner : corners) corner = project(grid, corner);
    return corners;
  }

  void arrange() {
    views_.resize(board_.grids.size());
    for (std::size_t s = 0; s < level_.maps.size(); ++s) {
      View& view = views_[level_.offsets[s].grid];
      view.tilted = level_.maps[s].map.diamond.has_value();
      view.maps.push_back(level_.maps[s].map.name);
    }
    const double row_width = 1.3 * std::sqrt(static_cast<double>(board_.kinds.size()));
    Vec2 cursor;
    double row_height = 0;
    for (std::uint32_t s = 0; s < views_.size(); ++s) {
      const Area& area = board_.grids[s].area();
      std::vector<Vec2> corners;
      for (const int x : {0, area.width}) {
        for (const int y : {0, area.height})
          corners.push_back(centre(s, area.origin + Square{x, y}));
      }
      const auto [low, high] = bounds_of(corners);
      if (cursor.x > 0 && cursor.x + high.x - low.x > row_width) {
        cursor = {0, cursor.y + std::exchange(row_height, 0) + 5};
      }
      views_[s].origin = cursor - low;
      if (views_.size() > 1) {
        const std::vector<std::string>& maps = views_[s].maps;
        const std::string more = maps.size() > 1 ? cat(" and ", maps.size() - 1, " more") : "";
        picture_.shapes.push_back(
            {Form::text, Ink::caption, {cursor - Vec2{0.5, 1.2}}, maps[0] + more});
      }
      cursor.x += high.x - low.x + 3;
      row_height = std::max(row_height, high.y - low.y);
    }
  }

  /// The zone that colours a cell: that of a body standing on it.
  [[nodiscard]] std::uint32_t zone_under(Cell cell) const {
    if (zones_.of[cell] != Zones::none || level_.movement->body() == 1) return zones_.of[cell];
    const std::optional<Cell> position = level_.position_on({cell});
    return position ? zones_.of[*position] : Zones::none;
  }

  void draw_cells(std::uint32_t s) {
    const CellGrid& grid = board_.grids[s];
    const Area& area = grid.area();
    const bool runs = grid.lattice().kind == Lattice::Kind::square;
    for (int y = 0; y < area.height; ++y) {
      for (int x = 0, length = 1; x < area.width; x += length) {
        const Square square = area.origin + Square{x, y};
        const Cell cell = grid.cell(square);
        const std::uint32_t zone = zone_under(cell);
        length = 1;
        while (runs && x + length < area.width &&
               board_.kinds[cell + length] == board_.kinds[cell] &&
               zone_under(cell + length) == zone) {
          ++length;
        }
        if (board_.kinds[cell] == CellKind::outside) continue;
        picture_.shapes.push_back({Form::polygon, board_.is_floor(cell) ? Ink::floor : Ink::wall,
                                   outline(s, square, length), "",
                                   zone == Zones::none ? NodeId() : NodeId(zone)});
      }
    }
  }

  void draw_sides(std::uint32_t s) {
    const CellGrid& grid = board_.grids[s];
    for_each_cell(grid.area(), [&](Square square) {
      const Cell cell = grid.cell(square);
      if (!board_.is_floor(cell) || (board_.cut[cell] | board_.no_exit[cell]) == 0) return;
      const Vec2 middle = centre(s, square);
      Directions one_way = 0;
      level_.movement->for_each_link(
          cell, [&](const MovementModel::Link& link) { one_way |= only(link.direction); });
      std::size_t side = 0;
      for_each_direction(sides_of(grid.lattice()), [&](Compass direction) {
        const Square next = neighbour(grid.lattice(), square, direction);
        // Corners and sides both run clockwise from the top.
        if (has(board_.cut[cell], direction)) {
          const std::vector<Vec2> corners = outline(s, square);
          picture_.shapes.push_back(
              {Form::line, Ink::wall, {corners[side], corners[(side + 1) % corners.size()]}});
        }
        ++side;
        if (board_.no_exit[cell] != 0 && has(one_way, direction)) {
          const Vec2 half = (centre(s, next) - middle) * 0.35;
          picture_.shapes.push_back({Form::arrow, Ink::one_way, {middle - half, middle + half}});
        }
      });
    });
  }

  void draw_entity(const PlacedEntity& entity) {
    const std::uint32_t grid = level_.offsets[entity.map_index].grid;
    const Vec2 at = entity.cells.empty()
                        ? centre(grid, entity.home + level_.offsets[entity.map_index].shift)
                        : centre(entity.cells.front());
    picture_.things.push_back(at);
    std::optional<Ink> ink = ink_of(entity);
    if (ink == Ink::warp && entity.landing == Landing::away) ink = Ink::exit;
    // A lake is told by the colour of its floor, and marks would only hide that.
    if (entity.cover_order > 0 && entity.cells.size() <= 16) ink = Ink::door;
    if (!ink || entity.cells.empty()) return;
    if (*ink != Ink::door && *ink != Ink::exit && *ink != Ink::warp && *ink != Ink::ice) {
      picture_.shapes.push_back({Form::mark, *ink, {at}, entity.thing.label});
      return;
    }
    if (entity.is(Role::door) && !entity.ever_locked()) return;
    for (const Cell cell : entity.cells) {
      picture_.shapes.push_back({Form::mark, *ink, {centre(cell)}, entity.thing.label});
      if (*ink == Ink::warp && !entity.arrivals.empty())
        picture_.shapes.back().points.push_back(centre(entity.arrivals.front()));
    }
    if (entity.landing == Landing::floor && board_.grid_index(entity.arrivals.front()) == grid) {
      picture_.shapes.push_back({Form::arrow, Ink::warp, {at, centre(entity.arrivals.front())}});
    }
  }

  const LevelData& level_;
  const Board& board_;
  Zones zones_;
  std::vector<View> views_;
  Picture picture_;
};

}  // namespace

std::vector<Vec2> on_picture(const LevelData& level, std::span<const Spot> spots) {
  return PictureBuilder(level).place(spots);
}

Picture draw(const LevelData& level) { return PictureBuilder(level).draw(); }

}  // namespace wend::tiles
