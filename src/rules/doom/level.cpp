// A Doom map as a `Level`: it hands each command to the stage that answers it.

#include <algorithm>
#include <array>
#include <mutex>
#include <set>

#include "base/lazy.hpp"
#include "base/ranges.hpp"
#include "base/text.hpp"
#include "level/levels.hpp"
#include "level/navigator.hpp"
#include "level/positions.hpp"
#include "rules/doom/bot/sim.hpp"
#include "rules/doom/derive/derivation.hpp"
#include "rules/doom/derive/exits.hpp"
#include "rules/doom/draw.hpp"
#include "rules/doom/map/doors.hpp"
#include "rules/doom/map/hexen_specials.hpp"
#include "rules/doom/queries.hpp"
#include "text/fold.hpp"
#include <wend/rules/doom/map.hpp>
#include <wend/sectors/tree.hpp>
#include <wend/sectors/view.hpp>

namespace wend::doom {
namespace {

/// Above the floor, for a body 56 tall.
constexpr double eye_height = 41;

std::string list_of(const std::set<std::int32_t>& numbers) {
  std::vector<std::string> some;
  for (const std::int32_t number : numbers) {
    if (some.size() < 8) some.push_back(cat(number));
  }
  return cat(join(some, ", "), some.size() < numbers.size() ? ", ..." : "");
}

const char* name_of(Compat compat) {
  return std::array{"vanilla", "boom", "mbf21"}[static_cast<std::size_t>(compat)];
}

std::vector<std::string> guesses_about(const MapData& map_data) {
  std::vector<std::string> guesses = map_data.map().notes;
  if (map_data.map().scripted) guesses.emplace_back("the map has scripts, which wend does not run");
  const Map& map = map_data.map();
  if (map.dialect == Dialect::foreign) {
    guesses.emplace_back("its specials are those of another game, which wend does not model");
    return guesses;
  }
  const Compat compat = map_data.settings().compat;
  const bool vanilla = compat == Compat::vanilla;
  if (map.dialect == Dialect::hexen) {
    guesses.emplace_back("its specials are read as ZDoom's, and its things as Doom's");
  } else if (!map_data.settings().compat_chosen && map.complevel == compat) {
    guesses.push_back(
        cat("the rules are ", name_of(compat), ", since a COMPLVL lump asks for them"));
  } else if (!map_data.has_stated_rules() && !vanilla && map.compat_used == compat) {
    guesses.push_back(cat("the rules are ", name_of(compat), ", going by what the file uses"));
  }
  if (vanilla && wants_boom(map_data))
    guesses.emplace_back("the map seems to want Boom, but vanilla rules apply; try --compat boom");
  std::set<std::int32_t> stray;
  for (const sectors::Line& line : map_data.plan().lines) {
    const bool original =
        line.special >= 0 && line.special <= 141 && line.special != 78 && line.special != 85;
    if (original) continue;
    if (vanilla || special_of(line.special, Compat::boom).effect == Effect::unknown)
      stray.insert(number_in_file(line.special));
  }
  if (!stray.empty()) {
    guesses.push_back(cat("line specials that ",
                          vanilla ? "vanilla Doom ignores" : "wend does not know", ": ",
                          list_of(stray)));
  }
  return guesses;
}

// What is not modelled, and has no single place in the map that can be blamed.
std::vector<std::string> doubts_about(const MapData& map_data) {
  std::vector<std::string> doubts;
  if (!map_data.map().unmodelled.empty()) {
    doubts.push_back(cat("the map has ", join(map_data.map().unmodelled, " and "),
                         ", which wend does not model"));
  }
  if (map_data.map().patches_player)
    doubts.emplace_back("DEHACKED changes the player's size or flags, which wend does not model");
  for (const ThingPatch& patch : map_data.map().thing_patches) {
    const auto key = ranges::find(map_data.things(), patch.was, &PlacedThing::type);
    if (!patch.new_sprite || key == map_data.things().end() || key->role != ThingRole::key)
      continue;
    doubts.push_back(cat("DEHACKED gives the ", key->name,
                         " another sprite, so wend cannot tell which key it is"));
  }
  return doubts;
}

class DoomLevel final : public Level {
 public:
  DoomLevel(Map map, const Settings& settings, Annotations annotations)
      : map_data_(std::make_shared<const MapData>(std::move(map), settings)),
        names_(std::move(annotations.names)),
        about_{.name = map_data_->map().name,
               .file = map_data_->map().source.file,
               .kind = "sectors",
               .measure = "square unit",
               .maps = {map_data_->map().name},
               .guesses = guesses_about(*map_data_),
               .doubts = doubts_about(*map_data_),
               .waivers = std::move(annotations.waivers)} {
    for (const LineId line : deathmatch_exits(*map_data_)) {
      about_.waivers.push_back({.rule = "spare-exit-unreachable",
                                .subject = cat("line ", line.index()),
                                .reason = "a deathmatch start leads to it"});
    }
  }

  Result<void> take(const LevelOptions& options) {
    for (const auto& [given, size, name, least] :
         {std::tuple(options.radius, &nav_options_.radius, "radius", 1),
          std::tuple(options.height, &nav_options_.height, "height", 1),
          std::tuple(options.step, &nav_options_.step, "step", 0)}) {
      if (!given) continue;
      if (!(*given >= least && *given <= 1024) || *given != std::floor(*given))
        return fault(cat("the body's ", name, " must be a whole number from ", least, " to 1024"));
      *size = static_cast<int>(*given);
    }
    for (const auto& [place, point] : {std::pair(&options.start, &nav_options_.start),
                                       std::pair(&options.goal, &nav_options_.goal)}) {
      if (place->empty()) continue;
      const Result<Spot> spot = locate(*place);
      if (!spot) return spot.error();
      if (!queries().world().holds(flat(*spot))) return outside(*spot);
      *point = flat(*spot);
    }
    if (!start()) about_.doubts.emplace_back("the map has no start for player 1");
    if (start() && !nav_options_.goal && !may_end(*map_data_)) {
      const Vec2 at = start().value_or(Vec2{});
      about_.findings.push_back(make_finding(
          "no-exit", {about_.name, about_.name, map_data_->map().source, {at.x, at.y, 0}},
          cat(about_.name, " has no way to end: give a line an exit special, such as 11")));
    }
    return {};
  }

  [[nodiscard]] const About& about() const override { return about_; }
  [[nodiscard]] Web derive() const override { return derivation()->web(); }

  [[nodiscard]] Result<std::unique_ptr<Sim>> play(const Web& /*web*/) const override {
    const NavOptions usual;
    if (std::tie(nav_options_.radius, nav_options_.height, nav_options_.step) !=
        std::tie(usual.radius, usual.height, usual.step))
      return fault("only a body of the engine's own size can be played");
    if (!start()) return fault("no start was found");
    return doom::play(derivation(), nav_options_.start);
  }

  Result<std::string> demo(std::span<const Intent> intents) const {
    const MapNumber map_number = map_data_->map_number();
    const std::string name = map_number.episode > 0
                                 ? cat("E", map_number.episode, "M", map_number.map)
                                 : cat("MAP", map_number.map < 10 ? "0" : "", map_number.map);
    if (!same_word(name, about_.name)) return fault("a demo needs a map named ExMy or MAPxx");
    if (map_data_->map().dialect != Dialect::doom)
      return fault("a demo needs a map with Doom's own specials, and not Hexen's");
    if (nav_options_.start)
      return fault("a demo must begin at the map's own start; leave out --start");
    Result<std::string> bytes = record(map_data_, intents);
    return bytes ? std::move(bytes) : fault(bytes.error().message);
  }

  [[nodiscard]] Picture picture() const override { return draw(*map_data_, *layout(), start()); }

  [[nodiscard]] std::vector<Fact> facts() const override {
    const sectors::Map& plan = map_data_->plan();
    WEND_REQUIRE(plan.tree.has_value());
    const Compat compat = map_data_->settings().compat;
    const Dialect dialect = map_data_->map().dialect;
    std::vector<Fact> facts = {{"rules", dialect == Dialect::doom    ? name_of(compat)
                                         : dialect == Dialect::hexen ? "hexen"
                                                                     : "foreign"}};
    const auto add = [&](const char* name, auto count) { facts.push_back(figure(name, count)); };
    const auto things = [&](ThingRole role) {
      return std::count_if(map_data_->things().begin(), map_data_->things().end(),
                           [&](const PlacedThing& thing) { return thing.role == role; });
    };
    const auto lines = [&](Ink ink) {
      std::size_t count = 0;
      for (std::size_t i = 0; i < plan.lines.size(); ++i)
        count += ink_of(*map_data_, LineId(i)) == ink ? 1 : 0;
      return count;
    };
    add("skill", map_data_->settings().skill);
    add("lines", plan.lines.size());
    add("sectors", plan.sectors.size());
    add("segs", plan.tree->segs.size());
    add("subsectors", plan.tree->subsectors.size());
    add("things", map_data_->map().things.size());
    add("keys", things(ThingRole::key));
    add("items", things(ThingRole::item));
    add("monsters", things(ThingRole::monster));
    add("secrets",
        std::count_if(plan.sectors.begin(), plan.sectors.end(), [&](const sectors::Sector& sector) {
          return is_secret(sector.special, compat);
        }));
    add("exits", lines(Ink::exit));
    add("switches", lines(Ink::control));
    return facts;
  }

  Result<Spot> locate(std::string_view place) const override {
    const Result<Vec2> at = queries().find(place);
    if (!at) return fault(at.error().message);
    return Spot{{at->x, at->y}};
  }

  Result<std::vector<Route>> routes(std::span<const Trip> trips,
                                    const RouteOptions& options) const override {
    const std::vector<sectors::Heights> heights = heights_with(options.doors);
    const std::vector<sectors::Travel> travel = travel_up_to(heights);
    const Result<sectors::Router> router = router_at(heights);
    if (!router) return router.error();
    return route_each<sectors::RouteScratch>(
        trips, options.jobs, [&](const Trip& trip, sectors::RouteScratch& scratch) {
          const Vec2 from = flat(trip.from);
          const Vec2 to = flat(trip.to);
          return options.open_all ? router->route_moving(from, to, travel, scratch)
                                  : router->route(from, to, heights, scratch, travel);
        });
  }

  Result<std::vector<LevelDoor>> doors() const override {
    std::vector<LevelDoor> doors;
    for (const DoorSector& door : door_sectors_of(*map_data_)) {
      const sectors::Sector& sector = map_data_->plan().sectors[door.sector.index()];
      doors.push_back({cat("sector ", door.sector.index()),
                       {door.at.x, door.at.y},
                       is_open(sector.floor, sector.ceiling)});
    }
    return doors;
  }

  Result<Sight> see(const Spot& from, const Spot& to, const OpenDoors& doors) const override {
    return see_at(heights_with(doors), from, to);
  }

  [[nodiscard]] std::unique_ptr<Navigator> navigator() const override {
    return std::make_unique<SectorNavigator>(*this);
  }

  Result<Sight> see_at(std::span<const sectors::Heights> heights, const Spot& from,
                       const Spot& to) const {
    for (const Spot& spot : {from, to}) {
      if (!queries().world().holds(flat(spot))) return outside(spot);
    }
    sectors::Scratch scratch;
    const sectors::Sight sight = look(flat(from), flat(to), heights, scratch);
    const Vec2 end = sight.clear ? flat(to) : flat(from) + (flat(to) - flat(from)) * sight.fraction;
    return Sight{sight.clear, {end.x, end.y}};
  }

  Result<std::vector<Seen>> view(const Spot& from, double range,
                                 const OpenDoors& doors) const override {
    const sectors::World& world = queries().world();
    const Vec2 eye = flat(from);
    if (!world.holds(eye)) return outside(from);
    const std::vector<sectors::Heights> heights = heights_with(doors);
    std::vector<Seen> seen;
    sectors::Scratch scratch;
    for (const PlacedThing& thing : map_data_->things()) {
      const bool shows = thing.role != ThingRole::scenery && thing.role != ThingRole::landing;
      if (shows && length(thing.at - eye) <= range && look(eye, thing.at, heights, scratch).clear)
        seen.push_back({{thing.at.x, thing.at.y}, label_of(thing)});
    }
    sectors::ViewScratch lines;
    for (const LineId line : lines_seen(world, {eye, 0, 360, range}, heights, lines)) {
      const Vec2 at = map_data_->middle_of(line);
      if (const std::optional<Ink> ink = ink_of(*map_data_, line))
        seen.push_back({{at.x, at.y}, label_of(*ink, line)});
    }
    return seen;
  }

 private:
  [[nodiscard]] Error fault(const std::string& cause) const {
    return {cat(about_.name, ": ", cause), map_data_->map().source};
  }

  [[nodiscard]] Error outside(const Spot& spot) const {
    return fault(cat(position_text(spot.at, 2), " is in no sector"));
  }

  [[nodiscard]] std::optional<Vec2> start() const {
    if (nav_options_.start || map_data_->start() == nullptr) return nav_options_.start;
    return map_data_->start()->at;
  }

  [[nodiscard]] sectors::Body body() const {
    return {1.0 * nav_options_.radius, 1.0 * nav_options_.height, 1.0 * nav_options_.step};
  }

  /// As play begins, but for those of the doors that are said to stand otherwise.
  class SectorNavigator final : public Navigator {
   public:
    explicit SectorNavigator(const DoomLevel& level) : Navigator(level), owner_(level) {}

    [[nodiscard]] std::unique_ptr<Navigator> clone() const override {
      return std::make_unique<SectorNavigator>(*this);
    }
    void prepare() override { static_cast<void>(router()); }
    Result<void> route(const Trip& trip, TripScratch& scratch) const override {
      if (!router()) return router().error();
      auto& memory = scratch.memory<sectors::RouteScratch>();
      copy_route(router()->route(flat(trip.from), flat(trip.to), planes().heights, memory,
                                 planes().travel),
                 memory, scratch.route);
      return {};
    }
    Result<Sight> see(const Spot& from, const Spot& to) const override {
      return owner_.see_at(planes().heights, from, to);
    }

   private:
    struct Planes {
      std::vector<sectors::Heights> heights;
      std::vector<sectors::Travel> travel;
    };

    [[nodiscard]] const Planes& planes() const {
      return planes_.get([&] {
        const std::vector<sectors::Heights> heights = owner_.heights_with(doors());
        return Planes{heights, owner_.travel_up_to(heights)};
      });
    }
    [[nodiscard]] const Result<sectors::Router>& router() const {
      return router_.get([&] { return owner_.router_at(owner_.heights_with({})); });
    }
    void follow_doors() override { planes_ = {}; }

    const DoomLevel& owner_;
    Lazy<Planes> planes_;
    Lazy<Result<sectors::Router>> router_;
  };

  [[nodiscard]] std::vector<sectors::Travel> travel_up_to(
      std::span<const sectors::Heights> heights) const {
    std::vector<sectors::Travel> travel = queries().travel();
    for (std::size_t i = 0; i < travel.size(); ++i)
      travel[i].highest_ceiling = std::max(travel[i].highest_ceiling, heights[i].ceiling);
    return travel;
  }

  /// It is prepared even for one trip, so that a route is the same alone as in a list.
  Result<sectors::Router> router_at(std::span<const sectors::Heights> heights) const {
    const sectors::World& world = queries().world();
    Result<sectors::Router> router =
        sectors::Router::over(world, body(), {&queries().crowd()}, queries().warps());
    if (!router) return fault(router.error().message);
    const std::vector<sectors::Travel> travel = travel_up_to(heights);
    std::vector<sectors::SectorId> moving;
    for (std::size_t i = 0; i < travel.size(); ++i) {
      const sectors::Heights built = world.heights()[i];
      if (travel[i].lowest_floor != travel[i].highest_floor ||
          travel[i].highest_ceiling != built.ceiling || heights[i].ceiling != built.ceiling)
        moving.emplace_back(i);
    }
    router->prepare(moving);
    return router;
  }

  [[nodiscard]] std::vector<sectors::Heights> heights_with(const OpenDoors& open) const {
    const std::span<const sectors::Heights> first = queries().world().heights();
    std::vector<sectors::Heights> heights(first.begin(), first.end());
    if (open.empty()) return heights;
    const std::vector<DoorSector> doors = door_sectors_of(*map_data_);
    WEND_REQUIRE(open.size() == doors.size());
    for (std::size_t i = 0; i < doors.size(); ++i) {
      sectors::Heights& now = heights[doors[i].sector.index()];
      if (open[i] != is_open(now.floor, now.ceiling))
        now.ceiling = open[i] ? 1.0 * doors[i].top / one : now.floor;
    }
    return heights;
  }

  /// A derivation takes up to tens of megabytes, and a caller may hold every map of a WAD at once.
  /// So it is kept only while some Sim holds it. Its layout is small, and is always kept.
  [[nodiscard]] std::shared_ptr<const Derivation> derivation() const {
    const std::scoped_lock lock(derivation_mutex_);
    std::shared_ptr<const Derivation> derivation = derivation_.lock();
    if (!derivation)
      derivation_ = derivation = std::make_shared<const Derivation>(map_data_, nav_options_);
    if (!layout_) layout_ = std::make_shared<const WebLayout>(layout_of(*derivation));
    return derivation;
  }

  [[nodiscard]] std::shared_ptr<const WebLayout> layout() const {
    if (const std::scoped_lock lock(derivation_mutex_); layout_) return layout_;
    return std::make_shared<const WebLayout>(layout_of(*derivation()));
  }

  /// Made on first use, since a check has no need of it.
  const MapQueries& queries() const {
    return *queries_.get([&] { return std::make_unique<MapQueries>(*map_data_, body(), names_); });
  }

  /// From the eyes of one body to any part of another. The reject table only speaks for monsters.
  sectors::Sight look(Vec2 from, Vec2 to, std::span<const sectors::Heights> heights,
                      sectors::Scratch& scratch) const {
    const sectors::World& world = queries().world();
    const auto above = [&](Vec2 at, double height) {
      return Vec3{at.x, at.y, world.heights()[world.sector_at(at).index()].floor + height};
    };
    return world.see(above(from, eye_height * body().height / 56), above(to, 0), body().height,
                     heights, scratch, sectors::Reject::ignore);
  }

  std::shared_ptr<const MapData> map_data_;
  std::map<std::string, std::string> names_;
  About about_;
  NavOptions nav_options_;
  mutable std::mutex derivation_mutex_;
  mutable std::weak_ptr<const Derivation> derivation_;
  mutable std::shared_ptr<const WebLayout> layout_;
  Lazy<std::unique_ptr<const MapQueries>> queries_;
};

}  // namespace

Result<std::unique_ptr<Level>> make_level(Map map, const LevelOptions& options,
                                          const Settings& settings, Annotations annotations) {
  const auto fault = [&](const std::string& cause) {
    return Error{cat(map.name, ": ", cause), map.source};
  };
  if (settings.skill < 1 || settings.skill > 5) return fault("the skill must be from 1 to 5");
  if (const Result<void> valid = sectors::validate(map.plan); !valid)
    return fault(valid.error().message);
  if (!map.plan.tree) {
    Result<sectors::Tree> tree = sectors::build_tree(map.plan);
    if (!tree) return fault(tree.error().message);
    map.plan.tree = std::move(*tree);
  }
  auto level = std::make_unique<DoomLevel>(std::move(map), settings, std::move(annotations));
  if (const Result<void> taken = level->take(options); !taken) return taken.error();
  return std::unique_ptr<Level>(std::move(level));
}

Result<std::string> demo_of(const Level& level, std::span<const Intent> intents) {
  const auto* map = dynamic_cast<const DoomLevel*>(&level);
  if (map == nullptr) return Error{"a demo needs a Doom map", {level.about().file}};
  return map->demo(intents);
}

}  // namespace wend::doom
