#include "rules/tiles/ways.hpp"

#include <algorithm>
#include <cmath>

#include "base/ranges.hpp"

namespace wend::tiles {
namespace {

/// A byte for each cell, at first 0. Only the pages that are used are made, since most ways are
/// short.
class CellMarks {
 public:
  explicit CellMarks(std::size_t cells) : pages_(cells / page + 1) {}

  std::uint8_t& operator[](std::size_t cell) {
    std::uint32_t& end = pages_[cell / page];
    if (end == 0) {
      bytes_.resize(bytes_.size() + page);
      end = static_cast<std::uint32_t>(bytes_.size());
    }
    return bytes_[end - page + cell % page];
  }

 private:
  static constexpr std::size_t page = 256;

  /// Where each ends in `bytes_`.
  std::vector<std::uint32_t> pages_;
  std::vector<std::uint8_t> bytes_;
};

}  // namespace

Way WayFinder::find(const Errand& errand) const {
  if (errand.steps.empty()) {
    Way way = way_to(errand.place->thing, false, errand.bans);
    way.arrives = true;
    return way;
  }
  const Web& web = derivation_.web;
  const Step first = errand.steps.front();
  if (first.action) return way_to(web[first.action].thing, true, errand.bans);
  if (web[first.leg].how == Move::use) return way_to(web[first.leg].thing, true, errand.bans);
  const auto stride = derivation_.strides.find(first.leg);
  if (stride == derivation_.strides.end()) return {.failure = "no steps lead there"};
  return way_by(stride->second, errand.bans);
}

Way WayFinder::way_to(ThingId thing, bool use, std::span<const Vec3> bans) const {
  const PlacedEntity& entity = level_.entities[entity_id(thing)];
  Way way = along(search(bans, [&](Cell cell) {
    const bool is_there =
        entity.is_map ? level_.is_in(entity.map_index, cell)
                      : ranges::binary_search(triggers_at(in_reach_, cell), entity_id(thing));
    return is_there ? std::optional(Hop{cell}) : std::nullopt;
  }));
  if (!way.failure.empty()) return way;
  way.points.back().use = use;
  way.points.back().with = thing;
  return way;
}

Way WayFinder::way_by(const Derivation::Stride& stride, std::span<const Vec3> bans) const {
  const CellGrid& grid = level_.board.grid_of(from_);
  const Directions sides = sides_of(grid.lattice());
  const auto is_banned = [&](Cell cell) {
    return ranges::any_of(
        bans, [&](Vec3 ban) { return length(ban - level_.board.position(cell)) < 0.5; });
  };
  return along(search(bans, [&](Cell cell) {
    std::optional<Hop> last;
    const auto offer = [&](Cell next, Compass direction) {
      if (!last && derivation_.zones.of[next] == stride.zone &&
          stride.direction.value_or(direction) == direction && !is_banned(next))
        last = Hop{next, direction};
    };
    for (const Directions kind : {sides, static_cast<Directions>(~sides)}) {
      for_each_direction(level_.movement->steps(cell) & kind,
                         [&](Compass direction) { offer(grid.step(cell, direction), direction); });
    }
    level_.movement->for_each_link(cell, [&](const MovementModel::Link& link) {
      if (link.sure) offer(link.to, link.direction);
    });
    return last;
  }));
}

std::optional<std::vector<WayFinder::Hop>> WayFinder::search(std::span<const Vec3> bans,
                                                             Ending ending) const {
  const CellGrid& grid = level_.board.grid_of(from_);
  const Cell first = grid.cell(grid.area().origin);
  constexpr std::uint8_t closed = 9;
  // For each cell of the grid, 1 more than the direction in which it was entered.
  CellMarks entered(grid.end() - first);
  for (const Vec3 ban : bans) {
    const Square square{static_cast<int>(std::round(ban.x)), static_cast<int>(std::round(ban.y))};
    if (grid.area().contains(square)) entered[grid.cell(square) - first] = closed;
  }
  entered[from_ - first] = closed;
  const Directions sides = sides_of(grid.lattice());
  std::vector<Cell> open = {from_};
  for (std::size_t next = 0; next < open.size(); ++next) {
    Cell cell = open[next];
    if (const std::optional<Hop> last = ending(cell)) {
      std::vector<Hop> hops;
      if (last->to != cell) hops.push_back(*last);
      for (; cell != from_; cell = grid.step(cell, opposite(hops.back().direction)))
        hops.push_back({cell, static_cast<Compass>(entered[cell - first] - 1)});
      std::reverse(hops.begin(), hops.end());
      return hops;
    }
    const std::array<Cell, 8>& deltas = grid.deltas(grid.square(cell));
    for (const Directions kind : {sides, static_cast<Directions>(~sides)}) {
      for_each_direction(level_.movement->steps(cell) & kind, [&](Compass direction) {
        const Cell other = cell + deltas[static_cast<int>(direction)];
        if (entered[other - first] != 0 ||
            derivation_.zones.of[other] != derivation_.zones.of[from_])
          return;
        entered[other - first] = static_cast<std::uint8_t>(static_cast<int>(direction) + 1);
        open.push_back(other);
      });
    }
  }
  return {};
}

Way WayFinder::along(const std::optional<std::vector<Hop>>& hops) const {
  if (!hops) return {.failure = "no steps lead there"};
  const Board& board = level_.board;
  const CellGrid& grid = board.grid_of(from_);
  const auto point_at = [&](Cell cell) {
    return Waypoint{{board.position(cell), board.grid_index(cell)}, Gait::planar, 0.01};
  };
  if (hops->empty()) return {.points = {point_at(from_)}};
  Way way;
  // Ice carries the body past any point that it might steer for.
  const bool slides = hops->back().to != from_ && level_.cell_rules.at(hops->back().to).ice;
  Cell at = from_;
  for (std::size_t i = 0; i < hops->size(); at = (*hops)[i++].to) {
    const Hop& hop = (*hops)[i];
    const bool midway = grid.lattice().kind == Lattice::Kind::square && i + 1 < hops->size() &&
                        hop.to - at == (*hops)[i + 1].to - hop.to;
    if (slides) {
      way.rehearsed.push_back({(board.position(hop.to) - board.position(at)) / speed_});
    } else if (!midway) {
      way.points.push_back(point_at(hop.to));
    }
  }
  return way;
}

}  // namespace wend::tiles
