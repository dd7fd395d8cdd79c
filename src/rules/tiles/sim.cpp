// Plays a tile level.

#include <algorithm>
#include <cmath>

#include "base/ranges.hpp"
#include "level/sim_base.hpp"
#include "rules/tiles/ways.hpp"

namespace wend::tiles {
namespace {

/// What all plays of a level share.
struct SimShared {
  explicit SimShared(const LevelData& of) : level(of), derivation(of) {
    for (const EntityId a : level.entities.ids()) {
      const PlacedEntity& entity = level.entities[a];
      const bool matters = entity.is(Role::item) || entity.is(Role::key) || entity.is(Role::exit) ||
                           entity.is(Role::warp) || entity.is(Role::control) ||
                           (entity.event && entity.event->on == Trigger::use);
      if (entity.is_map && level.maps[entity.map_index].rules.reach_all_maps) maps.push_back(a);
      if (!matters) continue;
      for (const Cell cell : level.positions_at(entity, entity.from_next))
        in_reach[cell].push_back(a);
    }
    const auto staggered = [](const CellGrid& grid) {
      return grid.lattice().kind == Lattice::Kind::staggered;
    };
    speed = ranges::any_of(level.board.grids, staggered) ? 2 : 1;
    is_passed.resize(derivation.web.nodes().size());
    for (const auto& entry : derivation.gates) is_passed[entry.second.index()] = true;
    for (std::size_t node = 0; node < is_passed.size(); ++node) {
      const bool is_mouth =
          node < derivation.standing.size() && derivation.standing[node] != NodeId(node);
      if (is_mouth || derivation.web.nodes()[node].transit) is_passed[node] = true;
    }
  }

  const LevelData& level;
  Derivation derivation;
  /// The entities that the body can touch or use from each cell.
  Triggers in_reach;
  /// Those that stand for maps which must be entered.
  std::vector<EntityId> maps;
  /// By node: nobody stands there, so the legs through it are taken together.
  std::vector<bool> is_passed;
  /// Between staggered rows a step through a corner goes two rows, and one through a side may go
  /// one in the same column. Only the length of a wish tells them apart.
  double speed = 1;
};

/// A frame is one step or one link, with all that it sets off. Directions are in columns and rows.
class TileSim final : public SimBase {
 public:
  explicit TileSim(const LevelData& level)
      : SimBase(level.entities, {0, -1}),
        shared_(std::make_shared<SimShared>(level)),
        level_(level),
        board_(level.board),
        derivation_(shared_->derivation),
        cell_(level.starts.front().cell) {
    for (const EntityId block : level.blocks.pushable)
      blocks_[level.entities[block].cells[0]] = block;
    if (level.starts.size() == 1) begin(0);
  }

  [[nodiscard]] std::unique_ptr<Sim> clone() const override {
    return std::make_unique<TileSim>(*this);
  }

  [[nodiscard]] Standing standing() const override {
    Standing now{
        begun_ ? derivation_.standing[derivation_.zones.of[cell_]] : derivation_.web.start(),
        State(derivation_.web)};
    if (left_by_) now.node = left_by_;
    now.node = node_in_story(now.node, derivation_.story_nodes);
    derivation_.logic.describe(state_, now.state);
    derivation_.blocks.describe(blocks_, now.state);
    return now;
  }

  // One whom a warp did not send on is still in its mouth.
  [[nodiscard]] bool is_on(NodeId node) const override {
    return standing().node == node || (left_by_ && node == NodeId(derivation_.zones.of[cell_]));
  }

  [[nodiscard]] Stature stature() const override {
    return {level_.movement->body() / 2.0, speed(), 1, Gait::planar};
  }

  [[nodiscard]] std::vector<Vec2> on_picture(std::span<const Spot> spots) const override {
    return tiles::on_picture(level_, spots);
  }

  void choose_start(LegId leg) override {
    const auto start = derivation_.beginnings.find(leg);
    if (!begun_ && start != derivation_.beginnings.end()) begin(start->second);
  }

  [[nodiscard]] Way way(const Errand& errand) const override {
    if (!begun_) return {.failure = "no start has been chosen"};
    const Web& web = derivation_.web;
    const std::optional<Way> in_place = way_in_place(errand, web);
    Way way = in_place
                  ? *in_place
                  : WayFinder(level_, derivation_, shared_->in_reach, cell_, speed()).find(errand);
    if (!way.failure.empty() || errand.steps.empty()) return way;
    for (way.steps = 1; way.steps < errand.steps.size(); ++way.steps) {
      const LegId next = errand.steps[way.steps].leg;
      if (!next || !shared_->is_passed[web[next].from.index()]) break;
    }
    return way;
  }

 private:
  void advance(const Intent& intent) override {
    if (!begun_) begin(0);
    if (!is_playing() || is_held()) return;
    if (const std::optional<Compass> direction = direction_of(intent.wish)) move(*direction);
    settle();
    if (intent.use && is_playing() && !is_held()) use_near(intent.with);
  }

  [[nodiscard]] std::uint32_t map() const override { return level_.cell_rules.at(cell_).map; }
  [[nodiscard]] bool is_stranded() const override { return static_cast<bool>(left_by_); }
  void send(EntityId event) override { go_through(event); }

  void stand() override {
    for (const EntityId a : triggers_at(shared_->in_reach, cell_)) {
      if (level_.entities[a].is_touched() && state_.allows(a)) state_.touch(a);
    }
    for (const EntityId a : triggers_at(derivation_.triggers, cell_)) {
      if (level_.entities[a].is(Role::exit) && !level_.entities[a].is_guarded()) leave_by(a);
    }
  }

  [[nodiscard]] Spot spot() const override { return spot_of(cell_); }

  Result<void> set_door(std::size_t door, bool open) override {
    Result<void> set = SimBase::set_door(door, open);
    bar_doors();
    return set;
  }

  void bar_doors() {
    std::vector<CellKind> kinds = board_.kinds;
    for (const EntityId door : level_.entities.with(Role::door)) {
      if (!state_.is_barred(door)) continue;
      for (const Cell cell : level_.entities[door].cells) kinds[cell] = CellKind::wall;
    }
    barred_ = level_.movement->over(board_, kinds);
  }

  [[nodiscard]] double speed() const { return shared_->speed; }

  [[nodiscard]] Spot spot_of(Cell cell) const {
    return {board_.position(cell), board_.grid_index(cell)};
  }

  [[nodiscard]] std::optional<Compass> direction_of(Vec3 wish) const {
    const CellGrid& grid = board_.grid_of(cell_);
    const Square here = grid.square(cell_);
    wish = Vec3{wish.x, wish.y} * speed();
    if (!(length(wish) >= 0.5)) return {};
    const bool hex = grid.lattice().kind == Lattice::Kind::hex;
    std::optional<Compass> best;
    double best_match = 0;
    for_each_direction(hex ? sides_of(grid.lattice()) : 0xFF, [&](Compass direction) {
      const Vec3 step = point_of(neighbour(grid.lattice(), here, direction) - here);
      const double match = dot(step, wish) / length(step) / length(wish) -
                           1e-6 * std::abs(length(step) - length(wish));
      if (match <= best_match) return;
      best = direction;
      best_match = match;
    });
    return best;
  }

  void move(Compass direction) {
    seen_.refused = true;
    const Cell from = cell_;
    for (bool slides = false; step_once(direction, slides) && level_.cell_rules.at(cell_).ice;)
      slides = true;
    if (seen_.refused) return walk_off(direction);
    if (!seen_.displaced) seen_.velocity = board_.position(cell_) - board_.position(from);
  }

  void walk_off(Compass direction) {
    const Cell next = board_.grid_of(cell_).step(cell_, direction);
    for (const EntityId a : triggers_at(shared_->in_reach, cell_)) {
      const PlacedEntity& warp = level_.entities[a];
      if (!warp.is_past_edge || !ranges::contains(warp.cells, next) || !state_.allows(a)) continue;
      seen_.refused = false;
      return go_through(a);
    }
  }

  /// True if the body moved, and nothing there took it elsewhere.
  bool step_once(Compass direction, bool slides) {
    // A body that a door was shut on may walk out of it.
    const MovementModel& movement = barred_ && barred_->stands(cell_) ? *barred_ : *level_.movement;
    if (has(movement.steps(cell_), direction))
      return move_to({board_.grid_of(cell_).step(cell_, direction), direction}, slides);
    bool is_free = false;
    movement.for_each_link(cell_, [&](const MovementModel::Link& link) {
      if (link.direction == direction) is_free = move_to(link, slides);
    });
    return is_free;
  }

  [[nodiscard]] bool is_walled(Cell position) const {
    const CellGrid& grid = board_.grid_of(position);
    const int body = level_.movement->body();
    bool any = false;
    for_each_cell({grid.square(position), body, body}, [&](Square square) {
      const CellRules& rules = level_.cell_rules.at(grid.cell(square));
      bool is_wall = rules.is_wall_beneath;
      for (const EntityId cover : rules.covers) {
        if (state_.allows(cover)) is_wall = level_.entities[cover].is(Role::wall);
      }
      any = any || is_wall;
    });
    return any;
  }

  bool move_to(const MovementModel::Link& move, bool slides) {
    const auto block = blocks_.find(move.to);
    const std::optional<Cell> beyond = block == blocks_.end() || slides
                                           ? std::nullopt
                                           : pushed_to(level_, move.to, move.direction);
    if (block != blocks_.end() && (!beyond || blocks_.contains(*beyond))) return false;
    const std::vector<EntityId> fresh =
        fresh_triggers(level_.entities, derivation_.triggers, cell_, move.passed, move.to);
    if (is_walled(move.to) || !state_.pass(fresh)) return false;
    if (beyond) {
      blocks_[*beyond] = block->second;
      blocks_.erase(block);
    }
    seen_.refused = false;
    if (!enter(move.to, fresh, move.direction, level_.cell_rules.at(move.to).map != map()))
      return false;
    const auto is_warp = [&](EntityId a) { return level_.entities[a].is(Role::warp); };
    const EntityId warp = ranges::any_of(fresh, is_warp) ? working_warp() : EntityId();
    if (warp) go_through(warp);
    return !warp;
  }

  [[nodiscard]] EntityId working_warp() const {
    for (const EntityId a : triggers_at(derivation_.triggers, cell_)) {
      if (level_.entities[a].is(Role::warp) && state_.allows(a)) return a;
    }
    return {};
  }

  void put_blocks_back() {
    const auto resets = [&](EntityId a) {
      return level_.entities[a].resets && level_.entities[a].map_index == map();
    };
    std::erase_if(blocks_, [&](const auto& block) { return resets(block.second); });
    for (const EntityId a : level_.blocks.pushable) {
      if (resets(a)) blocks_[level_.entities[a].cells.front()] = a;
    }
  }

  /// False if play ends there, or an event leads elsewhere.
  bool enter(Cell cell, std::span<const EntityId> fresh, std::optional<Compass> heading,
             bool enters_map) {
    cell_ = cell;
    left_by_ = {};
    test_goals();
    if (!is_playing()) return false;
    if (enters_map) put_blocks_back();
    for (const EntityId a : shared_->maps) {
      if (level_.is_in(level_.entities[a].map_index, cell)) state_.touch(a);
    }
    for (const EntityId a : triggers_at(shared_->in_reach, cell)) {
      if (level_.entities[a].is_touched() && !level_.entities[a].is_guarded()) state_.touch(a);
    }
    for (const EntityId a : fresh) {
      const PlacedEntity& entity = level_.entities[a];
      if (is_playing() && entity.is(Role::key) && !entity.from_next) use(a);
    }
    for (const EntityId event : level_.cell_rules.at(cell).events) {
      const std::optional<Compass> wanted = level_.entities[event].heading;
      if ((!wanted || wanted == heading) && set_off(event)) return false;
    }
    if (!is_playing()) return false;
    for (const EntityId a : triggers_at(derivation_.triggers, cell)) {
      if (!level_.entities[a].is(Role::exit) || !state_.allows(a)) continue;
      if (is_playing() && level_.entities[a].is_guarded()) left_by_ = derivation_.gates.at(a);
      leave_by(a);
    }
    return is_playing();
  }

  void begin(std::size_t start) {
    begun_ = true;
    const Cell cell = level_.starts[start].cell;
    enter(cell, triggers_at(derivation_.triggers, cell), {}, false);
    settle();
  }

  /// By a warp, or by an event that moves the body.
  void go_through(EntityId entity) {
    while (entity && hop()) {
      const PlacedEntity& sender = level_.entities[entity];
      left_by_ = derivation_.gates.at(entity);
      if (sender.landing == Landing::away && derivation_.ends_by_leaving) return leave_by(entity);
      // A warp that leads nowhere, or into a door that is shut, keeps the body where it is.
      if (sender.landing != Landing::floor) return;
      const Cell cell = sender.arrivals.front();
      const std::span<const EntityId> there = triggers_at(derivation_.triggers, cell);
      if (!state_.pass(level_.locks_met_by(sender, there))) return;
      seen_.displaced = true;
      if (!enter(cell, there, {}, level_.enters_a_map_by(sender))) return;
      entity = level_.is_chained(sender, there) ? working_warp() : EntityId();
    }
  }

  void use_near(ThingId with) {
    for (const EntityId a : triggers_at(shared_->in_reach, cell_)) {
      const PlacedEntity& entity = level_.entities[a];
      if ((with && with != thing_id(a)) || !state_.allows(a)) continue;
      if (entity.is(Role::warp) && entity.from_next && !entity.is(Role::exit)) return go_through(a);
      if (entity.is(Role::exit) && entity.from_next) {
        left_by_ = derivation_.gates.at(a);
        return leave_by(a);
      }
      const bool is_used = entity.is(Role::control) || entity.is(Role::event) ||
                           (entity.is(Role::key) && entity.from_next);
      if (is_used && use(a)) return;
    }
  }

  std::shared_ptr<const SimShared> shared_;
  const LevelData& level_;
  const Board& board_;
  const Derivation& derivation_;
  /// Takes the doors that were shut from outside as walls. Empty until one is set.
  std::shared_ptr<const MovementModel> barred_;
  Cell cell_;
  /// By the cells that they stand on.
  std::map<Cell, EntityId> blocks_;
  bool begun_ = false;
  /// The gate that play ended at, or that the body went into and did not come out of.
  NodeId left_by_;
};

}  // namespace

Result<std::unique_ptr<Sim>> play(const LevelData& level) {
  if (level.starts.empty()) return Error{"no start was found", {level.about.file}};
  return std::unique_ptr<Sim>(std::make_unique<TileSim>(level));
}

}  // namespace wend::tiles
