#include <array>
#include <cmath>

#include "base/lazy.hpp"
#include "base/text.hpp"
#include "level/levels.hpp"
#include "level/navigator.hpp"
#include "level/positions.hpp"
#include "rules/relic/level_data.hpp"
#include <wend/level/sim.hpp>

namespace wend::relic {
namespace {

Fact measure(std::string name, double number) {
  return figure(std::move(name), std::round(number * 1000) / 1000);
}

Fact flag(std::string name, bool holds) { return {std::move(name), holds ? "yes" : "no"}; }

class RelicLevel final : public Level {
 public:
  explicit RelicLevel(LevelData level) : level_(std::move(level)) {}

  [[nodiscard]] const About& about() const override { return level_.about; }
  [[nodiscard]] Web derive() const override { return relic::derive(level_); }
  [[nodiscard]] Picture picture() const override { return draw(level_); }
  [[nodiscard]] Result<std::unique_ptr<Sim>> play(const Web& web) const override {
    return relic::play(level_, web);
  }

  [[nodiscard]] std::vector<Fact> facts() const override {
    const volume::WebStats stats = *level_.rails.stats();
    const Relic& relic = level_.relic;
    return {{"origin", position_text(relic.origin, 3)},
            figure("rooms", relic.rooms.size()),
            figure("solids", relic.solids.size()),
            figure("places", relic.points.size()),
            figure("barriers", relic.barriers.size()),
            figure("contents", relic.contents.size()),
            measure("margin", stats.margin),
            measure("step", stats.step),
            measure("lane", stats.lane),
            figure("nodes", stats.nodes),
            figure("legs", stats.legs),
            figure("unpruned_legs", stats.legs_before_pruning),
            figure("pruned", stats.pruned),
            figure("bridges", stats.bridges),
            figure("sight_tests", stats.sight_tests),
            figure("strays", stats.strays),
            figure("orphans", stats.orphans.size()),
            figure("components", stats.components),
            figure("legs_under_lane", stats.legs_under_lane),
            measure("leg_clearance", stats.least_leg_clearance),
            measure("node_clearance", stats.least_node_clearance)};
  }

  [[nodiscard]] std::vector<Listing> listings() const override {
    constexpr std::array kinds = {"place", "doorway", "skirt", "spine", "content"};
    const volume::WebDump dump = *level_.rails.dump();
    std::vector<Listing> lists = {{"nodes"}, {"legs"}, {"barriers"}};
    for (const volume::RailNode& node : dump.nodes) {
      lists[0].rows.push_back({{"key", node.key},
                               {"kind", kinds[static_cast<int>(node.kind)]},
                               measure("x", node.at.x),
                               measure("y", node.at.y),
                               measure("z", node.at.z),
                               {"roles", join(node.roles, ", ")},
                               {"display", node.display},
                               flag("hidden", node.hidden)});
    }
    for (const volume::RailLeg& leg : dump.legs) {
      lists[1].rows.push_back({{"from", leg.from},
                               {"to", leg.to},
                               measure("cost", leg.cost),
                               measure("clearance", leg.clearance),
                               flag("cut", leg.cut),
                               {"barriers", join(leg.barriers, ", ")}});
    }
    for (const volume::Barrier& barrier : dump.barriers) {
      lists[2].rows.push_back({{"key", barrier.key},
                               measure("x", barrier.sphere.centre.x),
                               measure("y", barrier.sphere.centre.y),
                               measure("z", barrier.sphere.centre.z),
                               measure("radius", barrier.sphere.radius),
                               {"display", barrier.display},
                               flag("open", barrier.open)});
    }
    return lists;
  }

  Result<Spot> locate(std::string_view place) const override {
    const Result<Vec3> at = level_.locate(place);
    if (!at) return at.error();
    return Spot{*at};
  }

  Result<std::vector<Route>> routes(std::span<const Trip> trips,
                                    const RouteOptions& options) const override {
    const auto barriers =
        options.open_all ? volume::Barriers::all_open : volume::Barriers::as_they_stand;
    std::optional<volume::RailWeb> changed;
    if (!options.doors.empty()) changed = rails_with(options.doors);
    const volume::RailWeb& rails = changed ? *changed : level_.rails;
    return route_each<volume::RouteScratch>(
        trips, options.jobs, [&](const Trip& trip, auto& scratch) {
          return *rails.route(trip.from.at, trip.to.at, scratch, barriers);
        });
  }

  // Barriers hide nothing.
  Result<Sight> see(const Spot& from, const Spot& to, const OpenDoors& /*doors*/) const override {
    const std::optional<Vec3> hit = level_.volume.cast(from.at, to.at);
    return Sight{!hit, hit.value_or(to.at)};
  }

  Result<std::vector<Seen>> view(const Spot& from, double range,
                                 const OpenDoors& /*doors*/) const override {
    std::vector<Seen> seen;
    for (const volume::RailNode* node : level_.rails.nodes({.kind = volume::NodeKind::place})) {
      if (length(node->at - from.at) <= range && level_.volume.sees(from.at, node->at))
        seen.push_back({node->at, node->key});
    }
    return seen;
  }

  Result<std::vector<LevelDoor>> doors() const override { return level_.entities.doors(); }

  [[nodiscard]] std::unique_ptr<Navigator> navigator() const override {
    return std::make_unique<RailNavigator>(*this);
  }

 private:
  class RailNavigator final : public Navigator {
   public:
    explicit RailNavigator(const RelicLevel& level) : Navigator(level), owner_(level) {}

    [[nodiscard]] std::unique_ptr<Navigator> clone() const override {
      return std::make_unique<RailNavigator>(*this);
    }
    void prepare() override { static_cast<void>(rails()); }
    Result<void> route(const Trip& trip, TripScratch& scratch) const override {
      auto& memory = scratch.memory<volume::RouteScratch>();
      copy_route(*rails().route(trip.from.at, trip.to.at, memory, volume::Barriers::as_they_stand),
                 memory, scratch.route);
      return {};
    }

   private:
    [[nodiscard]] const volume::RailWeb& rails() const {
      if (doors().empty()) return owner_.level_.rails;
      return rails_.get([&] { return owner_.rails_with(doors()); });
    }
    void follow_doors() override { rails_ = {}; }

    const RelicLevel& owner_;
    Lazy<volume::RailWeb> rails_;
  };

  [[nodiscard]] volume::RailWeb rails_with(const OpenDoors& open) const {
    WEND_REQUIRE(open.size() == level_.roadmap().barriers.size());
    volume::RailWeb rails = level_.roadmap().copy_as_web();
    for (std::uint32_t i = 0; i < open.size(); ++i)
      volume::Roadmap::of(rails).set_shut(i, !open[i]);
    return rails;
  }

  LevelData level_;
};

}  // namespace

Result<std::unique_ptr<Level>> make_level(Relic relic, const LevelOptions& options) {
  Result<LevelData> level = LevelData::of(std::move(relic), options);
  if (!level) return level.error();
  return std::unique_ptr<Level>(std::make_unique<RelicLevel>(std::move(*level)));
}

}  // namespace wend::relic
