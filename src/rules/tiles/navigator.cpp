// The `Navigator`s of top-down tile maps.

#include "level/navigator.hpp"

#include "base/lazy.hpp"
#include "grid/world.hpp"
#include "rules/tiles/queries.hpp"

namespace wend::tiles {
namespace {

grid::World world_of(const LevelData& level) {
  const CellGrid& cells = level.board.grids.front();
  const Square origin = cells.area().origin;
  grid::RouterOptions options{level.move_rules.movement, level.move_rules.body};
  for (const EntityId id : level.entities.with(Role::door)) {
    grid::Door& door = options.doors.emplace_back(grid::Door{{}, level.entities.starts_open(id)});
    for (const Cell cell : level.entities[id].cells) {
      if (cells.area().contains(cells.square(cell)))
        door.cells.push_back(cells.square(cell) - origin);
    }
  }
  return {terrain_of(cells, level.board.kinds), options, origin};
}

class GridNavigator final : public Navigator {
 public:
  GridNavigator(const Level& level, const LevelData& data)
      : Navigator(level), world_(world_of(data)) {}

  [[nodiscard]] std::unique_ptr<Navigator> clone() const override {
    return std::make_unique<GridNavigator>(*this);
  }
  void prepare() override { world_.prepare(); }
  [[nodiscard]] grid::World* world() override { return &world_; }

 private:
  void follow_doors() override {
    for (std::size_t i = 0; i < doors().size(); ++i) world_.set_open(grid::DoorId(i), doors()[i]);
  }

  grid::World world_;
};

class BoardNavigator final : public Navigator {
 public:
  BoardNavigator(const Level& level, const LevelData& data) : Navigator(level), data_(data) {}

  [[nodiscard]] std::unique_ptr<Navigator> clone() const override {
    return std::make_unique<BoardNavigator>(*this);
  }
  void prepare() override {
    static_cast<void>(finder());
    static_cast<void>(opaque());
  }
  Result<void> route(const Trip& trip, TripScratch& scratch) const override {
    finder()(trip, scratch);
    return {};
  }
  Result<Sight> see(const Spot& from, const Spot& to) const override {
    return see_past(data_, opaque(), from, to);
  }

 private:
  [[nodiscard]] const TripFinder& finder() const {
    return finder_.get([&] { return finder_of(data_, doors()); });
  }
  [[nodiscard]] const std::vector<bool>& opaque() const {
    return opaque_.get([&] { return opaque_cells(data_, doors()); });
  }
  void follow_doors() override {
    finder_ = {};
    opaque_ = {};
  }

  const LevelData& data_;
  Lazy<TripFinder> finder_;
  Lazy<std::vector<bool>> opaque_;
};

}  // namespace

std::unique_ptr<Navigator> navigator_of(const Level& level, const LevelData& data) {
  // A large body that may cut corners steps otherwise on a board than on a terrain.
  const bool moves_alike = data.move_rules.body == 1 ||
                           data.move_rules.movement.moves == grid::Moves::four ||
                           data.move_rules.movement.corners == grid::Corners::strict;
  if (moves_alike && is_bare_squares(data.board) && data.is_plain() &&
      data.blocks.pushable.empty() && !data.entities.has(Role::warp))
    return std::make_unique<GridNavigator>(level, data);
  return std::make_unique<BoardNavigator>(level, data);
}

}  // namespace wend::tiles
