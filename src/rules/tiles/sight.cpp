// Sight on tiles.

#include <cmath>

#include "rules/tiles/queries.hpp"
#include <wend/grid/board.hpp>

// Sight goes along lines of cells. Walls, thin walls and shut doors stop it, and so do two walls
// that meet at a corner. The cells at the two ends are never in the way, so a wall can be seen.
namespace wend::tiles {
namespace {

/// SightLines on one grid, in the coordinates in which its cells are plain squares or axial hexes.
class SightLines {
 public:
  SightLines(const LevelData& level, const std::vector<bool>& opaque, std::uint32_t frame)
      : board_(level.board),
        grid_(board_.grids[frame]),
        lattice_(grid_.lattice()),
        opaque_(opaque) {}

  [[nodiscard]] double distance(Square a, Square b) const {
    if (lattice_.kind == Lattice::Kind::hex)
      return hex_.distance(from_offset(a, stagger()), from_offset(b, stagger()));
    const Square span = untilted(a) - untilted(b);
    return length(Vec2{1.0 * span.x, 1.0 * span.y});
  }

  /// The cell at which sight from `eye` ends, if that is short of `target`.
  [[nodiscard]] std::optional<Square> obstacle(Square eye, Square target) const {
    const bool hex = lattice_.kind == Lattice::Kind::hex;
    const std::uint32_t n = hex ? static_cast<std::uint32_t>(distance(eye, target))
                                : square_.distance(untilted(eye), untilted(target));
    // Always drawn from the same end, a line is the same in both directions.
    const Square first = std::min(eye, target);
    const Square last = std::max(eye, target);
    Square at = eye;
    for (std::uint32_t step = 1; step <= n; ++step) {
      const std::uint32_t t = first == eye ? step : n - step;
      const Square next = hex ? to_offset(hex_.between(from_offset(first, stagger()),
                                                       from_offset(last, stagger()), t, n),
                                          stagger())
                              : tilted(square_.between(untilted(first), untilted(last), t, n));
      if (is_parted(at, next)) return at;
      if (step < n && opaque_[grid_.cell(next)]) return next;
      at = next;
    }
    return {};
  }

 private:
  [[nodiscard]] grid::Stagger stagger() const {
    return static_cast<grid::Stagger>((lattice_.shifts_columns ? 2 : 0) +
                                      (lattice_.shifts_even ? 1 : 0));
  }

  // Staggered diamonds are hexes that lack two sides, so their axial coordinates make squares.
  [[nodiscard]] Square untilted(Square cell) const {
    if (lattice_.kind == Lattice::Kind::square) return cell;
    const grid::Hex hex = from_offset(cell, stagger());
    return lattice_.shifts_columns ? Square{hex.q, hex.r} : Square{hex.q, hex.q + hex.r};
  }
  [[nodiscard]] Square tilted(Square cell) const {
    if (lattice_.kind == Lattice::Kind::square) return cell;
    return to_offset({cell.x, lattice_.shifts_columns ? cell.y : cell.y - cell.x}, stagger());
  }

  [[nodiscard]] bool is_parted(Square from, Square to) const {
    const Cell cell = grid_.cell(from);
    const auto way_round = [&](Compass first, Compass second) {
      const Cell flank = grid_.step(cell, first);
      return !opaque_[flank] && !has(board_.cut[cell], first) && !has(board_.cut[flank], second);
    };
    bool parted = false;
    const Directions sides = sides_of(lattice_);
    for_each_direction(lattice_.kind == Lattice::Kind::hex ? sides : 0xFF, [&](Compass way) {
      if (cell + grid_.deltas(from)[static_cast<int>(way)] != grid_.cell(to)) return;
      parted = has(sides, way) ? has(board_.cut[cell], way)
                               : !way_round(turned(way, -1), turned(way, 1)) &&
                                     !way_round(turned(way, 1), turned(way, -1));
    });
    return parted;
  }

  const Board& board_;
  const CellGrid& grid_;
  const Lattice& lattice_;
  const std::vector<bool>& opaque_;
  grid::Metric<Square> square_ = grid::chebyshev();
  grid::Metric<grid::Hex> hex_ = grid::hex_metric();
};

}  // namespace

Result<Sight> see(const LevelData& level, const OpenDoors& doors, const Spot& from,
                  const Spot& to) {
  return see_past(level, opaque_cells(level, doors), from, to);
}

std::vector<bool> opaque_cells(const LevelData& level, const OpenDoors& doors) {
  std::vector<bool> opaque(level.board.kinds.size());
  for (Cell cell = 0; cell < opaque.size(); ++cell) opaque[cell] = !level.board.is_floor(cell);
  for (const Cell cell : level.shut_cells(doors)) opaque[cell] = true;
  return opaque;
}

Result<Sight> see_past(const LevelData& level, const std::vector<bool>& opaque, const Spot& from,
                       const Spot& to) {
  const Result<Square> eye = level.square_at(from);
  if (!eye) return eye.error();
  const Result<Square> target = level.square_at(to);
  if (!target) return target.error();
  if (from.frame != to.frame) return Sight{false, point_of(*eye)};
  const std::optional<Square> obstacle =
      SightLines(level, opaque, from.frame).obstacle(*eye, *target);
  return Sight{!obstacle, point_of(obstacle.value_or(*target))};
}

Result<std::vector<Seen>> view(const LevelData& level, const OpenDoors& doors, const Spot& from,
                               double range) {
  const Result<Square> eye = level.square_at(from);
  if (!eye) return eye.error();
  const std::vector<bool> opaque = opaque_cells(level, doors);
  const SightLines lines(level, opaque, from.frame);
  const CellGrid& grid = level.board.grids[from.frame];
  std::vector<Seen> seen;
  for_each_cell(grid.area(), [&](Square square) {
    if (level.board.kinds[grid.cell(square)] == CellKind::outside) return;
    if (lines.distance(*eye, square) <= range && !lines.obstacle(*eye, square))
      seen.push_back({point_of(square)});
  });
  return seen;
}

}  // namespace wend::tiles
