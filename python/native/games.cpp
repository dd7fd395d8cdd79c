// Games: their doors and cells, their queries and their bodies.
#include <limits>
#include <mutex>
#include <shared_mutex>
#include <vector>

#include <nanobind/stl/array.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/tuple.h>

#include "handles.hpp"

namespace wend::python {
namespace {

using CellsIn = std::optional<ArrayIn<std::int32_t, -1, 2>>;

wend_spot spot_of(const Position& at) {
  return {{std::get<0>(at), std::get<1>(at), std::get<2>(at)}, std::get<3>(at)};
}

wend_cells cells_of(const CellsIn& cells) {
  if (!cells) return {};
  return {cells->shape(0), reinterpret_cast<const wend_cell*>(cells->data())};
}

/// The array takes the memory over.
template <class T>
ArrayOut<T> array_of(std::vector<T>&& values, std::initializer_list<std::size_t> shape) {
  // Even an empty array must point somewhere.
  values.reserve(1);
  auto* held = new std::vector<T>(std::move(values));
  const nb::capsule owner(held,
                          [](void* given) noexcept { delete static_cast<std::vector<T>*>(given); });
  return {held->data(), shape, owner};
}

/// Threads may share it. All work is done without the GIL, so that none waits for the game while it
/// holds that.
class Game {
 public:
  explicit Game(const Level& level)
      : handle_(made_by<wend_game*>(wend_game_new, level.handle.get())),
        dimensions_(wend_level_about(level.handle.get())->dimensions) {}
  Game(const Game& other)
      : handle_(other.read(
            [&](const wend_game* game) { return made_by<wend_game*>(wend_game_clone, game); })),
        dimensions_(other.dimensions_) {}

  void prepare() { change(wend_game_prepare); }
  void set_door(std::size_t door, bool open) { change(wend_game_set_door, door, open ? 1 : 0); }
  [[nodiscard]] bool is_open(std::size_t door) const {
    return read([&](const wend_game* game) {
      return made_by<std::int32_t>(wend_game_door_is_open, game, door) != 0;
    });
  }

  [[nodiscard]] std::array<std::int32_t, 4> area() const {
    const auto found =
        read([](const wend_game* game) { return made_by<wend_area>(wend_game_area, game); });
    return {found.x, found.y, found.width, found.height};
  }
  void set_cell(std::int32_t x, std::int32_t y, std::int32_t cost, bool opaque) {
    change(wend_game_set_cell, x, y, cost, opaque ? 1 : 0);
  }
  void set_cells(const ArrayIn<std::uint8_t, -1, -1>& costs,
                 const ArrayIn<std::uint8_t, -1, -1>& opaque) {
    const auto [height, width] = shape();
    for (const auto* given : {&costs, &opaque}) {
      if (given->shape(0) != height || given->shape(1) != width)
        throw nb::value_error(("the array must have the map's shape, (" + std::to_string(height) +
                               ", " + std::to_string(width) + ")")
                                  .c_str());
    }
    change(wend_game_set_cells, costs.data(), opaque.data());
  }
  [[nodiscard]] nb::tuple cells() const {
    const auto [height, width] = shape();
    std::vector<std::uint8_t> costs(height * width);
    std::vector<std::uint8_t> opaque(costs.size());
    read([&](const wend_game* game) { call(wend_game_cells, game, costs.data(), opaque.data()); });
    return nb::make_tuple(array_of(std::move(costs), {height, width}),
                          array_of(std::move(opaque), {height, width}));
  }

  [[nodiscard]] nb::tuple route(const Position& from, const Position& to,
                                const CellsIn& blockers) const {
    const Lease scratch(*this);
    const wend_route& found = *read([&](const wend_game* game) {
      return find(game, spot_of(from), spot_of(to), cells_of(blockers), scratch);
    });
    nb::list points;
    for (std::size_t i = 0; i < found.point_count; ++i) points.append(tuple_of(found.points[i]));
    return nb::make_tuple(found.answer, found.length, found.cost, points);
  }

  [[nodiscard]] ArrayOut<double> distances(const ArrayIn<double, -1, -1>& starts,
                                           const ArrayIn<double, -1, -1>& goals,
                                           const CellsIn& blockers) const {
    const Lease scratch(*this);
    std::vector<double> costs = each_pair<double>(
        starts, goals, [&](const wend_game* game, const wend_spot& from, const wend_spot& to) {
          const wend_route& found = *find(game, from, to, cells_of(blockers), scratch);
          return found.answer == WEND_ROUTE_FOUND ? found.cost
                                                  : std::numeric_limits<double>::infinity();
        });
    return array_of(std::move(costs), {starts.shape(0)});
  }

  [[nodiscard]] bool sees(const Position& eye, const Position& target) const {
    return read(
        [&](const wend_game* game) { return is_clear(game, spot_of(eye), spot_of(target)) != 0; });
  }
  [[nodiscard]] ArrayOut<std::uint8_t> sees_each(const ArrayIn<double, -1, -1>& eyes,
                                                 const ArrayIn<double, -1, -1>& targets) const {
    return array_of(each_pair<std::uint8_t>(eyes, targets, is_clear), {eyes.shape(0)});
  }

  [[nodiscard]] ArrayOut<std::int32_t> view(
      const Position& eye, std::uint32_t radius,
      const std::optional<std::array<double, 3>>& cone) const {
    const Owner<wend_view, wend_view_free> seen(made_by<wend_view*>(wend_view_new));
    const wend_spot spot = spot_of(eye);
    const wend_cone within = cone ? wend_cone{(*cone)[0], (*cone)[1], (*cone)[2]} : wend_cone{};
    read([&](const wend_game* game) {
      call(wend_game_view, game, &spot, radius, cone ? &within : nullptr, seen.get());
    });
    const std::size_t count = wend_view_cells(seen.get(), nullptr, 0);
    std::vector<std::int32_t> found(2 * count);
    wend_view_cells(seen.get(), reinterpret_cast<wend_cell*>(found.data()), count);
    return array_of(std::move(found), {count, 2});
  }

  [[nodiscard]] nb::dict range(const Position& from, double most, const CellsIn& blockers) const {
    const Lease scratch(*this);
    const wend_spot spot = spot_of(from);
    const wend_cells barred = cells_of(blockers);
    const wend_reached* reached = nullptr;
    const std::size_t count = read([&](const wend_game* game) {
      return made_by<std::size_t>(wend_game_range, game, &spot, most, &barred, scratch.get(),
                                  &reached);
    });
    nb::dict costs;
    for (std::size_t i = 0; i < count; ++i)
      costs[nb::make_tuple(reached[i].cell.x, reached[i].cell.y)] = reached[i].cost;
    return costs;
  }

  [[nodiscard]] nb::tuple flow(const CellsIn& goals, const CellsIn& blockers) const {
    const Lease scratch(*this);
    const auto [height, width] = shape();
    std::vector<double> costs(height * width);
    std::vector<std::int8_t> steps(2 * costs.size());
    const wend_cells aims = cells_of(goals);
    const wend_cells barred = cells_of(blockers);
    read([&](const wend_game* game) {
      call(wend_game_flow, game, &aims, &barred, scratch.get(), costs.data(), steps.data());
    });
    return nb::make_tuple(array_of(std::move(costs), {height, width}),
                          array_of(std::move(steps), {height, width, 2}));
  }

  nb::tuple spawn() {
    change(wend_game_spawn);
    return body();
  }
  nb::tuple step(const Position& wish, const Position& face, bool use, bool fire, bool jump,
                 bool dash) {
    const wend_intent intent{sizeof intent, spot_of(wish).at, spot_of(face).at, use ? 1 : 0,
                             fire ? 1 : 0,  jump ? 1 : 0,     dash ? 1 : 0};
    change(wend_game_step, &intent);
    return body();
  }

 private:
  using Scratch = Owner<wend_scratch, wend_scratch_free>;

  /// One of the game's scratches, for the length of a call.
  class Lease {
   public:
    explicit Lease(const Game& game) : game_(game) {
      const std::lock_guard lock(game.lending_);
      if (game.scratches_.empty())
        game.scratches_.emplace_back(made_by<wend_scratch*>(wend_scratch_new));
      // So that giving it back cannot fail.
      game.scratches_.reserve(game.scratches_.size() + game.lent_);
      ++game.lent_;
      scratch_ = std::move(game.scratches_.back());
      game.scratches_.pop_back();
    }
    Lease(const Lease&) = delete;
    Lease& operator=(const Lease&) = delete;
    ~Lease() {
      const std::lock_guard lock(game_.lending_);
      game_.scratches_.push_back(std::move(scratch_));
      --game_.lent_;
    }
    [[nodiscard]] wend_scratch* get() const { return scratch_.get(); }

   private:
    const Game& game_;
    Scratch scratch_;
  };

  template <class Work>
  std::invoke_result_t<Work, const wend_game*> read(const Work& work) const {
    const nb::gil_scoped_release unlocked;
    const std::shared_lock lock(mutex_);
    return work(handle_.get());
  }

  template <class Function, class... Arguments>
  void change(Function function, Arguments... arguments) {
    const nb::gil_scoped_release unlocked;
    const std::unique_lock lock(mutex_);
    call(function, handle_.get(), arguments...);
  }

  template <class T, class Query>
  std::vector<T> each_pair(const ArrayIn<double, -1, -1>& first,
                           const ArrayIn<double, -1, -1>& second, const Query& query) const {
    const auto fits = [](const auto& rows) { return rows.shape(1) == 2 || rows.shape(1) == 3; };
    if (first.shape(0) != second.shape(0) || !fits(first) || !fits(second))
      throw nb::value_error("the two arrays must have as many rows, each of 2 or 3 numbers");
    const auto row = [](const auto& rows, std::size_t i) {
      const double* const at = rows.data() + i * rows.shape(1);
      return wend_spot{{at[0], at[1], rows.shape(1) == 3 ? at[2] : 0}, 0};
    };
    std::vector<T> answers(first.shape(0));
    read([&](const wend_game* game) {
      for (std::size_t i = 0; i < answers.size(); ++i)
        answers[i] = query(game, row(first, i), row(second, i));
    });
    return answers;
  }

  static const wend_route* find(const wend_game* game, const wend_spot& from, const wend_spot& to,
                                const wend_cells& blockers, const Lease& scratch) {
    return made_by<const wend_route*>(wend_game_find, game, &from, &to, &blockers, scratch.get());
  }

  static std::uint8_t is_clear(const wend_game* game, const wend_spot& eye,
                               const wend_spot& target) {
    std::int32_t clear = 0;
    call(wend_game_see, game, &eye, &target, &clear, nullptr);
    return clear != 0 ? 1 : 0;
  }

  [[nodiscard]] std::pair<std::size_t, std::size_t> shape() const {
    const std::array<std::int32_t, 4> found = area();
    return {found[3], found[2]};
  }

  [[nodiscard]] nb::tuple tuple_of(const wend_vec3& at) const {
    return dimensions_ == 3 ? nb::make_tuple(at.x, at.y, at.z) : nb::make_tuple(at.x, at.y);
  }

  [[nodiscard]] nb::tuple body() const {
    const wend_body now = read([](const wend_game* game) { return *wend_game_body(game); });
    return nb::make_tuple(tuple_of(now.spot.at), now.spot.frame, tuple_of(now.velocity),
                          now.outcome, now.grounded != 0, now.refused != 0);
  }

  Owner<wend_game, wend_game_free> handle_;
  int dimensions_;
  mutable std::shared_mutex mutex_;
  mutable std::mutex lending_;
  mutable std::vector<Scratch> scratches_;
  mutable std::size_t lent_ = 0;
};

}  // namespace

void bind_games(nb::module_& module) {
  const nb::arg any;
  const nb::arg optional = nb::arg().none();
  nb::class_<Game>(module, "Game")
      .def(nb::init<const Level&>())
      .def(nb::init<const Game&>())
      .def("prepare", &Game::prepare)
      .def("set_door", &Game::set_door)
      .def("is_open", &Game::is_open)
      .def("area", &Game::area)
      .def("set_cell", &Game::set_cell)
      .def("set_cells", &Game::set_cells)
      .def("cells", &Game::cells)
      .def("route", &Game::route, any, any, optional)
      .def("distances", &Game::distances, any, any, optional)
      .def("sees", &Game::sees)
      .def("sees_each", &Game::sees_each)
      .def("view", &Game::view, any, any, optional)
      .def("range", &Game::range, any, any, optional)
      .def("flow", &Game::flow, any, optional)
      .def("spawn", &Game::spawn)
      .def("step", &Game::step);
}

}  // namespace wend::python
