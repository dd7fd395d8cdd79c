#include <deque>
#include <set>

#include "base/text.hpp"
#include "edges/yard.hpp"
#include "level/positions.hpp"
#include "rules/tiles/board/lattice.hpp"
#include "support/levels.hpp"
#include "volume/shapes.hpp"
#include "walk/controller.hpp"
#include "walk/planner.hpp"
#include <wend/rules/relic/relic.hpp>
#include <wend/rules/walls/map.hpp>

// Every kind of space is walked, and held against geometry that is written the plain way.
namespace wend::test {
namespace {

/// Whether a body may go from one point to the other in a frame.
using IsLegal = std::function<bool(Vec3 from, Vec3 to)>;

std::string told(const Walk& walk) {
  std::string text;
  for (const Playthrough& play : walk.playthroughs) {
    for (const Decision& decision : play.decisions)
      text += cat(decision.frame, " ", decision.text, "\n");
  }
  for (const Miss& miss : walk.not_walked) text += miss.reason + "\n";
  return text.substr(0, 2000);
}

std::string text_of(const Web& web, Step step) {
  return step.leg ? cat("leg ", step.leg.index()) : web[web[step.action].thing].label;
}

bool is_one_of_eight(const Intent& intent) {
  if (intent.wish == Vec3{}) return true;
  const Vec3 face = intent.face.value_or(Vec3{});
  const double ahead = std::abs(dot(intent.wish, face)) / length(intent.wish) / length(face);
  // In flight, rising or sinking goes with any of them.
  const std::array cosines = {0.0, 0.5, std::sqrt(0.5), 1.0};
  return std::any_of(cosines.begin(), cosines.end(),
                     [&](double c) { return std::abs(ahead - c) < 1e-6; });
}

// The inputs alone must bring a new Sim to the same places.
void expect_sound(const Sim& origin, const Walk& walk, Stick stick, const IsLegal& is_legal) {
  ASSERT_TRUE(walk.walked() && walk.recoveries == 0) << told(walk);
  for (const Playthrough& play : walk.playthroughs) {
    const std::unique_ptr<Sim> sim = origin.clone();
    if (play.start) sim->choose_start(play.start);
    for (std::size_t i = 0; i < play.intents.size(); ++i) {
      const Vec3 from = sim->observe().spot.at;
      const Observation seen = sim->step(play.intents[i]);
      ASSERT_EQ(seen.spot.at, play.spots[i + 1].at);
      ASSERT_FALSE(seen.refused) << i << "\n" << told(walk);
      ASSERT_TRUE(seen.displaced || !is_legal || is_legal(from, seen.spot.at)) << i;
      ASSERT_TRUE(stick == Stick::analogue || is_one_of_eight(play.intents[i])) << i;
    }
    ASSERT_EQ(sim->observe().outcome, play.outcome);
  }
}

/// Tries every sure leg and every action wherever play can come to it, in up to `most` states.
/// `exact` is false where things also happen by themselves.
std::size_t expect_every_step(const Sim& origin, const Web& web, std::size_t most, bool exact) {
  std::map<NodeId, std::vector<Step>> steps;
  for (std::size_t i = 0; i < web.legs().size(); ++i) {
    if (web.legs()[i].sure) steps[web.legs()[i].from].push_back({LegId(i)});
  }
  for (std::size_t i = 0; i < web.actions().size(); ++i)
    steps[web.actions()[i].at].push_back({{}, ActionId(i)});
  std::map<NodeId, std::set<State>> seen;
  std::deque<std::pair<NodeId, std::unique_ptr<Sim>>> open;
  open.emplace_back(origin.standing().node, origin.clone());
  const WalkOptions options;
  std::size_t taken = 0;
  for (; !open.empty(); open.pop_front()) {
    const auto& [node, sim] = open.front();
    const Standing here{node, sim->standing().state};
    if (sim->observe().outcome != Outcome::playing || seen[node].size() >= most ||
        !seen[node].insert(here.state).second) {
      continue;
    }
    for (const Step step : steps[node]) {
      Standing expected = here;
      if (!walking::advance(web, step, expected)) continue;
      // What must follow is offered too, since nobody can stop in the mouth of a warp.
      std::vector<Step> errand = {step};
      for (Standing on = expected; errand.size() < 3;) {
        // A warp that lands in a door has a leg for each way of opening it.
        const std::vector<Step>& ways = steps[on.node];
        const auto next = std::find_if(ways.begin(), ways.end(), [&](Step way) {
          return way.leg &&
                 (ways.size() == 1 || (web[way.leg].how == Move::warp && web[on.node].size == 0)) &&
                 walking::advance(web, way, on);
        });
        if (next == ways.end()) break;
        errand.push_back(*next);
      }
      walking::Controller controller(sim->clone(), options, 100'000);
      if (step.leg && web[step.leg].how == Move::begin) controller.choose_start(step.leg);
      if (step.action || controller.sim().is_on(node)) {
        const Way way = controller.sim().way({errand});
        EXPECT_EQ(way.failure, "")
            << text_of(web, step) << " from " << position_text(controller.seen().spot.at, 3);
        controller.follow(way);
        for (std::size_t i = 1; i < way.steps; ++i) walking::advance(web, errand[i], expected);
      }
      const State state = controller.sim().standing().state;
      bool agrees = controller.sim().is_on(expected.node);
      for (std::size_t v = 0; v < web.variables().size(); ++v)
        agrees = agrees && (exact ? state[VarId(v)] == expected.state[VarId(v)]
                                  : state[VarId(v)] >= expected.state[VarId(v)]);
      EXPECT_TRUE(agrees) << text_of(web, step) << " to node " << expected.node.index()
                          << " and not " << controller.sim().standing().node.index() << ", from "
                          << position_text(sim->observe().spot.at, 3) << " to "
                          << position_text(controller.seen().spot.at, 3);
      if (!agrees) return taken;
      ++taken;
      open.emplace_back(expected.node, controller.sim().clone());
    }
  }
  return taken;
}

struct Tally {
  std::size_t walked = 0;
  std::size_t restarted = 0;
  std::size_t replayed = 0;
  std::size_t steps = 0;
};

void expect_verdict_holds(const Level& level, const IsLegal& is_legal, std::size_t states,
                          Tally& tally) {
  const Web web = level.derive();
  const Report report = check(level, web);
  if (report.fates.empty()) return;
  const std::unique_ptr<Sim> sim = must(level.play(web));
  if (states > 0)
    tally.steps += expect_every_step(*sim, web, states, level.about().kind != "volume");
  if (report.verdict != Verdict::completable) {
    // A level can be walked and still be in doubt, for a trap that it may have.
    const bool may_trap = report.reasons.at(0).starts_with("whether a player can");
    EXPECT_EQ(walk(*sim, web).walked(), may_trap);
    return;
  }
  ++tally.walked;
  for (const Stick stick : {Stick::analogue, Stick::eight_way}) {
    const Walk tour = walk(*sim, web, {stick});
    expect_sound(*sim, tour, stick, is_legal);
    if (tour.playthroughs.size() > 1) ++tally.restarted;
    if (std::all_of(web.legs().begin(), web.legs().end(),
                    [](const Leg& leg) { return leg.sure; })) {
      EXPECT_EQ(tour.left_out.size(), report.items - report.items_reached);
    }
  }
  expect_sound(*sim, walk(*sim, web, {.straight = true, .plan = &report.plan}), Stick::analogue,
               is_legal);
  for (const Finding& finding : report.findings) {
    if (finding.rule != "softlock") continue;
    ++tally.replayed;
    expect_sound(*sim, replay(*sim, web, finding.witness), Stick::analogue, is_legal);
  }
}

tiles::RuledMap random_tiles(Dice& dice, int size) {
  using Kind = tiles::Lattice::Kind;
  const Kind kind = dice.percent(50)   ? Kind::square
                    : dice.percent(50) ? Kind::hex
                                       : Kind::staggered;
  tiles::RuledMap ruled{
      {.name = "random",
       .lattice = {kind,
                   {2, 2},
                   kind == Kind::hex ? 1.0 : 0.0,
                   kind != Kind::square && dice.percent(50),
                   dice.percent(50)},
       .area = {{}, dice.between(4, 5 + size / 12), dice.between(2, 3 + size / 20)}}};
  tiles::Map& map = ruled.map;
  ruled.rules.moves = dice.percent(40) ? grid::Moves::eight : grid::Moves::four;
  ruled.rules.corners = static_cast<grid::Corners>(dice.below(3));
  ruled.rules.body = kind == Kind::square && dice.percent(20) ? 2 : 1;
  map.layers = {{.name = "collision", .area = map.area}, {.name = "things"}};
  const int rock = dice.between(5, ruled.rules.body == 1 ? 35 : 10);
  for (int cell = 0; cell < map.area.width * map.area.height; ++cell)
    map.layers[0].gids.push_back(dice.percent(rock) ? 1 : 0);
  std::vector<std::string> doors;
  for (const auto& [role, type, least, most] : {std::tuple(tiles::Role::start, "start", 1, 2),
                                                {tiles::Role::exit, "exit", 1, 1},
                                                {tiles::Role::door, "door", 0, 6},
                                                {tiles::Role::key, "key", 0, 3},
                                                {tiles::Role::control, "switch", 0, 3},
                                                {tiles::Role::oneway, "oneway", 0, 4},
                                                {tiles::Role::item, "item", 0, 3},
                                                {tiles::Role::warp, "warp", 0, 2}}) {
    using tiles::Role;
    if (role == Role::start) ruled.rules.meanings.push_back({role, {.type = {type}}});
    if (role != Role::start && role != Role::door && role != Role::oneway && dice.percent(20))
      ruled.rules.meanings.push_back(
          {.role = role, .selector = {.type = {type}}, .from_next = role != Role::control});
    for (int count = dice.between(least, most); count > 0; --count) {
      const grid::Square cell{dice.below(map.area.width), dice.below(map.area.height)};
      map.layers[0].gids[cell.y * map.area.width + cell.x] = 0;
      const std::string id = cat(map.objects.size() + 1);
      tiles::Object object{.id = id,
                           .type = type,
                           .number = id,
                           .outline = {{tiles::centre_of(map.lattice, cell)}},
                           .layer = 1};
      const auto set = [&](const char* name, const std::string& value) {
        object.properties.all.push_back({name, {value}});
      };
      const auto pick = [&](const auto& all) {
        return all[dice.below(static_cast<int>(all.size()))];
      };
      if (role == Role::key || (role == Role::door && dice.percent(60)))
        set("key", cat("k", dice.below(2)));
      if (dice.percent(35))
        set(role == Role::key ? "spent" : role == Role::door ? "open" : "once", "true");
      if (role == Role::door) doors.push_back(id);
      if (role == Role::oneway)
        set("direction", pick(std::array{"north", "east", "south", "west"}));
      if (role == Role::control && !doors.empty()) {
        set("action", pick(std::array{"open", "close", "toggle"}));
        set("target", pick(doors));
      }
      if (role == Role::warp) {
        set("x", cat(dice.below(map.area.width)));
        set("y", cat(dice.below(map.area.height)));
        if (dice.percent(10)) set("map", "elsewhere");
      }
      map.objects.push_back(std::move(object));
    }
  }
  return ruled;
}

TEST(Walks, RandomTileMapsAreWalkedAsTheirVerdictsSay) {
  Tally tally;
  for_all_seeds(500, [&](Dice& dice, int size) {
    const tiles::RuledMap ruled = random_tiles(dice, size);
    const tiles::Map& map = ruled.map;
    const auto is_legal = [&](Vec3 from, Vec3 to) {
      const auto square = [](Vec3 at) {
        return grid::Square{static_cast<int>(at.x), static_cast<int>(at.y)};
      };
      const grid::Square cell = square(to);
      const Vec2 step = centre_of(map.lattice, cell) - centre_of(map.lattice, square(from));
      return map.area.contains(cell) && map.layers[0].gids[cell.y * map.area.width + cell.x] == 0 &&
             std::abs(step.x) <= 2 && std::abs(step.y) <= 2;
    };
    expect_verdict_holds(*level_of({ruled}), is_legal, 8, tally);
  });
  EXPECT_GT(tally.walked, 150U);
  EXPECT_GT(tally.restarted, 10U);
  EXPECT_GT(tally.replayed, 30U);
  EXPECT_GT(tally.steps, 5000U);
}

void expect_random_walls_hold(Dice& dice, int size, Tally& tally) {
  using walls::Role;
  Yard yard(dice, 8 + size / 6);
  const double radius = dice.real(0.3, 0.7);
  const PlainWall fence{yard.middle, {0, 7}, 7};
  must(yard.blueprint.arc(fence.a, fence.radius, 0, 360,
                          must(yard.blueprint.add(edges::Material{}))));
  yard.walls.push_back(fence);
  const Yard bare = yard;
  std::vector<walls::Object> objects;
  for (int i = 0; i < 3; ++i) {
    const edges::MaterialId material = must(yard.blueprint.add(edges::Material{}));
    const Vec2 middle = yard.point(dice, 3);
    const Vec2 half = heading(dice.real(0, 7)) * dice.real(3, 7);
    yard.walls.push_back({middle - half, middle + half});
    must(yard.blueprint.segment(middle - half, middle + half, material));
    objects.push_back({.role = Role::door,
                       .name = cat(i),
                       .at = middle,
                       .key = dice.percent(50) ? "brass" : "",
                       .material = material,
                       .open = dice.percent(25)});
  }
  for (const Role role :
       {Role::start, Role::exit, Role::key, Role::item, Role::control, Role::control}) {
    walls::Object& object =
        objects.emplace_back(walls::Object{.role = role, .at = yard.point(dice, 4.5)});
    while (role == Role::start && yard.clearance(object.at) < radius)
      object.at = yard.point(dice, 6);
    if (role == Role::key) object.key = "brass";
    if (role == Role::control) object.targets = {cat(dice.below(2))};
    object.operation = static_cast<walls::Operation>(dice.below(3));
  }
  walls::Map map = walls::map_of(yard.blueprint);
  map.objects = objects;
  const auto is_legal = [&](Vec3 from, Vec3 to) {
    return length(to - from) < radius / 2 && bare.clearance({to.x, to.y}) >= radius;
  };
  expect_verdict_holds(*must(walls::make_level(std::move(map), {.radius = radius})), is_legal, 2,
                       tally);
}

TEST(Walks, NeitherASwitchNorTheStartLeavesTheBodyAtTheEdgeOfAShutDoor) {
  Tally tally;
  for (const auto& [seed, size] :
       {std::pair(14213609595338660713U, 0), {17015313631766007810U, 90}}) {
    Dice dice(seed);
    expect_random_walls_hold(dice, size, tally);
  }
  EXPECT_GT(tally.steps, 20U);
}

TEST(Walks, RandomWallsAreWalkedAsTheirVerdictsSay) {
  Tally tally;
  for_all_seeds(12, [&](Dice& dice, int size) { expect_random_walls_hold(dice, size, tally); });
  EXPECT_GT(tally.walked, 3U);
  EXPECT_GT(tally.steps, 100U);
}

relic::Relic random_relic(Dice& dice, int size, volume::Layout& layout) {
  // Half of all relics lie on a coarse grid, which makes walls that coincide, touch and graze.
  const double grain = dice.percent(50) ? 50 : 0x1p-6;
  const auto number = [&](double least, double most) {
    return std::round(dice.real(least, most) / grain) * grain;
  };
  const auto point = [&] { return Vec3{number(-250, 250), number(-250, 250), number(-250, 250)}; };
  const auto shape = [&](double most) -> volume::Primitive {
    const auto extent = [&] { return number(30, most); };
    const int kind = dice.below(3);
    if (kind == 0) return volume::Sphere{point(), extent()};
    if (kind == 1) return volume::Box{point(), {extent(), extent(), extent()}};
    return volume::Capsule{point(), point(), extent() / 2};
  };
  relic::Relic relic{
      {"random"}, dice.percent(50) ? Vec3{} : point() * dice.real(0, 400), 20, dice.real(150, 600)};
  for (int i = dice.between(3, 4 + size / 25); i > 0; --i)
    relic.rooms.push_back({{cat("r", i)}, layout.rooms.emplace_back(shape(280))});
  for (int i = dice.below(3); i > 0; --i)
    relic.solids.push_back({{cat("s", i)}, layout.solids.emplace_back(shape(80))});
  const auto open_point = [&] {
    Vec3 at = point();
    for (int i = 0; i < 100 && plain_depth(layout, at) > -10; ++i) at = point();
    return at;
  };
  for (int i = 0; i < 4; ++i)
    relic.points.push_back({{cat("p", i)}, open_point(), {i == 0 ? "entrance" : cat("role", i)}});
  relic.contents.push_back({{"p1"}, relic.points[1].at, "gem"});
  relic.contents.push_back({{"loose"}, open_point(), "gem"});
  for (int i = dice.below(4); i > 0; --i) {
    constexpr std::array triggers = {"reach role1 60", "reach role2 200", "3 seconds",
                                     "signal b1_opened", "signal dawn"};
    relic::Barrier barrier{{cat("b", i)}, {open_point(), dice.real(30, 160)}};
    if (dice.percent(70)) barrier.opens = relic::parse_trigger(triggers[dice.below(5)]);
    if (dice.percent(40)) barrier.clear_with = {"beam"};
    relic.barriers.push_back(std::move(barrier));
  }
  layout.origin = relic.origin;
  return relic;
}

TEST(Walks, RandomVolumesAreWalkedAsTheirVerdictsSay) {
  Tally tally;
  for_all_seeds(20, [&](Dice& dice, int size) {
    volume::Layout layout;
    const relic::Relic relic = random_relic(dice, size, layout);
    const auto is_legal = [&](Vec3 from, Vec3 to) {
      return length(to - from) < 20.001 && !rock_within(layout, to, 19.99, 40);
    };
    const LevelOptions options{.goal = dice.percent(30) ? "p2" : ""};
    expect_verdict_holds(*must(relic::make_level(relic, options)), is_legal, 1, tally);
  });
  EXPECT_GT(tally.walked, 5U);
  EXPECT_GT(tally.steps, 500U);
}

TEST(Walks, NoInputTakesTheBodyThroughAWallOrAShutDoor) {
  Folder folder;
  const auto tiles = sketch("S.#E\n..R.\n", "[legend]\nR = { class = 'door', key = 'red' }");
  const auto walls = must(formats::open_one(folder.write("a.wend.toml", R"(version = 1
walls.size = [4, 2]
wall = [{ points = [[1.5, 0], [1.5, 2]] }]
door = [{ at = [1.5, 1], width = 1, key = 'red' }]
object = [{ class = 'start', at = [0.5, 1] }, { class = 'exit', at = [3, 1] }])")));
  relic::Relic tube{{"tube"}};
  tube.rooms = {{{"tube"}, volume::Capsule{{-60, 0, 0}, {300, 0, 0}, 40}}};
  tube.points = {{{"in"}, {-50, 0, 0}, {"entrance"}}};
  tube.barriers = {{{"plug"}, {{100, 0, 0}, 100}}};
  const auto volume = must(relic::make_level(tube));
  for (const auto& [level, limit] :
       {std::pair(tiles.get(), 1.0), {walls.get(), 1.25}, {volume.get(), 2.1}}) {
    const Web web = level->derive();
    const std::unique_ptr<Sim> sim = must(level->play(web));
    Dice dice(1);
    int refusals = 0;
    for (int frame = 0; frame < 2000; ++frame) {
      const Vec3 from = sim->observe().spot.at;
      const Vec3 wish =
          Vec3{dice.real(-0.5, 1), dice.real(-1, 1), dice.real(-1, 1)} * dice.real(0, 9);
      const Observation seen = sim->step({wish, {}, dice.percent(20)});
      ASSERT_LE(seen.spot.at.x, limit + 1e-9) << level->about().kind;
      ASSERT_LE(length(seen.spot.at - from), sim->stature().speed * 1.001);
      refusals += seen.refused ? 1 : 0;
    }
    EXPECT_GT(refusals, 100);
  }
}

TEST(Walks, WhatNoInputCanDoIsNotSure) {
  // The gem lies in the middle of an exit that is three cells wide.
  const auto wide = [](const char* type) {
    return cat("<object id='7' type='", type, "' x='32' y='0' width='48' height='16'>",
               "<properties><property name='map' value='away'/></properties></object>");
  };
  Folder folder;
  for (const char* type : {"exit", "warp"}) {
    const auto level = must(formats::open_one(folder.write(
        "a.tmx",
        tmx({"......#"}, object(1, "start", 0, 0) + object(2, "item", 3, 0) + wide(type)))));
    EXPECT_THAT(findings_of(checked(*level)), ElementsAre(HasSubstr("item-unreachable")));
    EXPECT_THAT(must(walk(*level, level->derive())).left_out, SizeIs(1));
  }
}

TEST(Walks, TheSolverSaysWhyAPlaceWasNeverSetOutFor) {
  const auto level = sketch("SRE", "[legend]\nR = { class = 'door', key = 'red' }");
  EXPECT_THAT(must(walk(*level, level->derive())).not_walked.at(0).reason, HasSubstr("door red"));
}

void expect_all_hold(const std::filesystem::path& path, std::size_t least,
                     const formats::OpenOptions& options = {}) {
  const formats::Opened opened = formats::open({&path, 1}, options);
  Tally tally;
  for (const std::unique_ptr<Level>& level : opened.levels) {
    SCOPED_TRACE(level->about().file);
    expect_verdict_holds(*level, {}, 0, tally);
  }
  EXPECT_GE(tally.walked, least) << path;
}

using WalkCorpus = CorpusTest;

TEST_F(WalkCorpus, RealLevelsAreWalkedAsTheirVerdictsSay) {
  expect_all_hold(corpus("relics"), 3);
  expect_all_hold(corpus("ldtk/Typical_TopDown_example.ldtk"), 1);
  expect_all_hold(corpus("uvtt/headmasters-quarters.dd2vtt"), 1,
                  {{.start = "5,8", .goal = "5,0.4"}});
  expect_all_hold(corpus("uvtt/red-tower-base.dd2vtt"), 1, {{.start = "7,23", .goal = "6,13"}});
}

TEST(Walk, GathersHundredsOfItemsOnBothSidesOfALedgeInOneShortPlaythrough) {
  std::vector<std::string> rows(40, std::string(81, '.'));
  for (std::size_t y = 0; y < rows.size(); ++y) {
    for (std::size_t x = 1; x < 81 && y % 2 == 1; x += 2) rows[y][x] = '*';
    rows[y][40] = y == 20 ? '>' : '#';
  }
  rows[0][0] = 'S';
  rows[0][80] = 'E';
  const std::unique_ptr<Level> level = sketch(join(rows, "\n"));
  const Walk walked = must(walk(*level, level->derive()));
  EXPECT_TRUE(walked.walked());
  EXPECT_EQ(walked.visited.size(), 801U);
  EXPECT_EQ(walked.playthroughs.size(), 1U);
  EXPECT_LT(walked.frames, 6 * 800U);
}

}  // namespace
}  // namespace wend::test
