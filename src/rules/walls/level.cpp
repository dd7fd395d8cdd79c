// The `Level` of thin walls: routes, sight and facts.

#include <algorithm>

#include "base/text.hpp"
#include "edges/geometry.hpp"
#include "level/levels.hpp"
#include "level/navigator.hpp"
#include "rules/walls/level_data.hpp"
#include <wend/edges/router.hpp>
#include <wend/level/sim.hpp>

namespace wend::walls {
namespace {

class WallLevel final : public Level {
 public:
  explicit WallLevel(LevelData level) : level_(std::move(level)) {}

  [[nodiscard]] const About& about() const override { return level_.about; }
  [[nodiscard]] Web derive() const override { return walls::derive(level_).web; }
  [[nodiscard]] Picture picture() const override { return draw(level_); }
  [[nodiscard]] Result<std::unique_ptr<Sim>> play(const Web& web) const override {
    return walls::play(level_, web);
  }

  [[nodiscard]] std::vector<Fact> facts() const override {
    const edges::Window& window = level_.walls.window();
    std::vector<Fact> facts = {{"shape", window.tiling == edges::Tiling::hex ? "hex" : "square"},
                               {"origin", to_string(window.origin)},
                               figure("width", window.width),
                               figure("height", window.height),
                               {"radius", level_.body.radius}};
    facts.insert(facts.end(), level_.facts.begin(), level_.facts.end());
    for (const Role role :
         {Role::start, Role::exit, Role::item, Role::key, Role::door, Role::control}) {
      facts.push_back(level_.entities.count_of(role));
    }
    return facts;
  }

  Result<Spot> locate(std::string_view place) const override {
    const Result<Vec3> at = level_.locate(place);
    if (!at) return at.error();
    return Spot{*at};
  }

  Result<std::vector<Route>> routes(std::span<const Trip> trips,
                                    const RouteOptions& options) const override {
    edges::Router opened = *edges::Router::over(level_.opened, level_.body);
    std::optional<edges::Router> standing;
    const edges::Walls walls = level_.walls_with(options.doors);
    if (!options.open_all && !level_.entities.shut_doors(options.doors).empty())
      standing = *edges::Router::over(walls, level_.body);
    constexpr std::size_t trips_that_repay_preparing = 16;
    if (trips.size() >= trips_that_repay_preparing) {
      opened.prepare();
      if (standing) standing->prepare();
    }
    return route_each<edges::RouteScratch>(
        trips, options.jobs, [&](const Trip& trip, auto& scratch) {
          return find(standing ? &*standing : nullptr, opened, trip, scratch);
        });
  }

  Result<Sight> see(const Spot& from, const Spot& to, const OpenDoors& doors) const override {
    return see_among(level_.walls_with(doors), from, to);
  }

  Result<Sight> see_among(const edges::Walls& walls, const Spot& from, const Spot& to) const {
    for (const Spot& spot : {from, to}) {
      if (!edges::holds(level_.area, flat(spot))) return level_.outside(flat(spot));
    }
    // What is on a wall, such as a door, is not hidden by that wall, and sees past it.
    const Vec3 hair = (to.at - from.at) * (1e-6 / std::max(length(flat(to) - flat(from)), 2e-6));
    const Result<edges::Sight> sight = walls.see(from.at + hair, to.at - hair);
    if (!sight) return sight.error();
    if (sight->clear) return Sight{true, to.at};
    return Sight{false, from.at + hair + (to.at - from.at - hair * 2) * sight->fraction};
  }

  Result<std::vector<Seen>> view(const Spot& from, double range,
                                 const OpenDoors& doors) const override {
    if (!edges::holds(level_.area, flat(from))) return level_.outside(flat(from));
    std::vector<edges::Cell> cells;
    if (const Result<void> seen = level_.walls_with(doors).view(from.at, {range, from.at.z}, cells);
        !seen)
      return seen.error();
    std::vector<Seen> seen;
    for (const edges::Cell cell : cells) {
      const Vec2 centre = centre_of(level_.walls.window().tiling, cell);
      if (edges::holds(level_.area, centre)) seen.push_back({{centre.x, centre.y}});
    }
    return seen;
  }

  Result<std::vector<LevelDoor>> doors() const override { return level_.entities.doors(); }

  [[nodiscard]] std::unique_ptr<Navigator> navigator() const override {
    return std::make_unique<WallNavigator>(*this);
  }

 private:
  class WallNavigator final : public Navigator {
   public:
    explicit WallNavigator(const WallLevel& level)
        : Navigator(level),
          owner_(level),
          materials_(materials_of(level.level_)),
          walls_(level.level_.walls),
          opened_(*edges::Router::over(level.level_.opened, level.level_.body)),
          standing_(*edges::Router::over(walls_, level.level_.body, materials_)) {}

    [[nodiscard]] std::unique_ptr<Navigator> clone() const override {
      return std::make_unique<WallNavigator>(*this);
    }
    void prepare() override {
      standing_.prepare();
      if (!materials_.empty()) opened_.prepare();
    }
    Result<void> route(const Trip& trip, TripScratch& scratch) const override {
      auto& memory = scratch.memory<edges::RouteScratch>();
      copy_route(materials_.empty() ? owner_.find(standing_, trip, memory)
                                    : owner_.find(&standing_, opened_, trip, memory),
                 memory, scratch.route);
      return {};
    }
    Result<Sight> see(const Spot& from, const Spot& to) const override {
      return owner_.see_among(walls_, from, to);
    }

   private:
    static std::vector<edges::MaterialId> materials_of(const LevelData& level) {
      std::vector<edges::MaterialId> materials;
      for (const EntityId door : level.entities.with(Role::door))
        materials.push_back(level.entities[door].material);
      return materials;
    }

    void follow_doors() override {
      for (std::size_t i = 0; i < doors().size(); ++i) {
        const edges::Material material =
            (doors()[i] ? owner_.level_.opened : owner_.level_.shut).material(materials_[i]);
        WEND_REQUIRE(walls_.set(materials_[i], material));
        WEND_REQUIRE(standing_.set(materials_[i], material));
      }
    }

    const WallLevel& owner_;
    std::vector<edges::MaterialId> materials_;
    edges::Walls walls_;
    edges::Router opened_;
    edges::Router standing_;
  };

  /// `standing` is null if no door is shut.
  RouteStatus find(const edges::Router* standing, const edges::Router& opened, const Trip& trip,
                   edges::RouteScratch& scratch) const {
    const RouteStatus status = find(standing != nullptr ? *standing : opened, trip, scratch);
    const bool shut = status == RouteStatus::no_way && standing != nullptr &&
                      find(opened, trip, scratch) == RouteStatus::found;
    return shut ? RouteStatus::shut : status;
  }

  RouteStatus find(const edges::Router& router, const Trip& trip,
                   edges::RouteScratch& scratch) const {
    const Vec2 from = flat(trip.from);
    if (!edges::holds(level_.area, from)) return RouteStatus::start_blocked;
    if (edges::holds(level_.area, flat(trip.to)))
      return *router.route(from, flat(trip.to), scratch);
    const RouteStatus start = *router.route(from, from, scratch);
    return start == RouteStatus::found ? RouteStatus::goal_blocked : start;
  }

  LevelData level_;
};

}  // namespace

Result<std::unique_ptr<Level>> make_level(Map map, const LevelOptions& options) {
  Result<LevelData> level = LevelData::of(std::move(map), options);
  if (!level) return level.error();
  return std::unique_ptr<Level>(std::make_unique<WallLevel>(std::move(*level)));
}

}  // namespace wend::walls
