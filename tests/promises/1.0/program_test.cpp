#include "support/support.hpp"
#include <wend/edges/router.hpp>
#include <wend/edges/spread.hpp>
#include <wend/formats/doom_maps.hpp>
#include <wend/formats/open.hpp>
#include <wend/formats/tile_maps.hpp>
#include <wend/grid/layout.hpp>
#include <wend/grid/router.hpp>
#include <wend/grid/shadows.hpp>
#include <wend/grid/shapes.hpp>
#include <wend/grid/sight.hpp>
#include <wend/grid/travel.hpp>
#include <wend/rules/doom/level.hpp>
#include <wend/rules/relic/relic.hpp>
#include <wend/rules/scene/map.hpp>
#include <wend/rules/tiles/levels.hpp>
#include <wend/rules/walls/map.hpp>
#include <wend/scene/router.hpp>
#include <wend/search/graph.hpp>
#include <wend/sectors/router.hpp>
#include <wend/sectors/tree.hpp>
#include <wend/sectors/view.hpp>
#include <wend/volume/atlas.hpp>
#include <wend/walk/walk.hpp>

// A game that was written against wend 1.0, with its public headers alone. It is never edited.
namespace wend::test {
namespace {

std::filesystem::path stored(const std::string& name) {
  return project("tests/promises/1.0/files/" + name);
}

void expect_finished(const Level& level, std::string_view kind) {
  EXPECT_EQ(level.about().kind, kind);
  const Web web = level.derive();
  EXPECT_EQ(check(level, web).verdict, Verdict::completable);
  const Walk walked = must(walk(level, web, {.stick = Stick::analogue, .straight = true}));
  EXPECT_TRUE(walked.walked());
  EXPECT_THAT(level.picture().things, SizeIs(web.things().size()));
}

TEST(Release1, RoutesAndSeesOnSquares) {
  grid::Terrain terrain = must(grid::Terrain::filled(5, 2));
  terrain.set({2, 1}, grid::Terrain::solid);
  grid::Router router = must(grid::Router::over(terrain, {.doors = {{.cells = {{2, 0}}}}}));
  router.prepare({.up_to = grid::Tier::landmarks});
  grid::RouteScratch scratch;
  EXPECT_EQ(router.route({0, 0}, {4, 0}, scratch), RouteStatus::shut);
  EXPECT_EQ(router.nearest({0, 0}, {4, 0}, scratch), RouteStatus::nearest);
  router.set_open(grid::DoorId(0), true);
  EXPECT_EQ(router.route({0, 0}, {4, 0}, scratch), RouteStatus::found);
  EXPECT_THAT(scratch.points(), ElementsAre(grid::Square{0, 0}, grid::Square{4, 0}));
  EXPECT_DOUBLE_EQ(scratch.cost(), 4);
  EXPECT_THAT(refusal(grid::Router::over(terrain, {.doors = {{.cells = {{5, 0}}}}})),
              HasSubstr("(5, 0)"));
  EXPECT_FALSE(grid::Router::over(terrain, {.body = 0}));

  grid::View view;
  grid::Shadows(terrain).cast({0, 1}, 9, view);
  EXPECT_TRUE(view.contains({2, 1}));
  EXPECT_FALSE(view.contains({3, 1}));
}

TEST(Release1, TravelsOnHexesAndGraphs) {
  using grid::Hex;
  const grid::Board<Hex> board = must(grid::hexagon(2));
  const auto rock = [](Hex cell) { return cell == Hex{0, 0}; };
  const auto travel =
      must(grid::Travel<Hex>::over(board, {.open = [&](Hex cell) { return !rock(cell); }}));
  grid::Trail<Hex> trail;
  EXPECT_EQ(travel.route({-1, 0}, {1, 0}, trail), RouteStatus::found);
  EXPECT_EQ(trail.cost, 3U);
  EXPECT_THAT(trail.path, SizeIs(4));
  const grid::Index west = must(board.at({-1, 0}));
  EXPECT_FALSE(must(grid::sees(board, west, must(board.at({1, 0})), {.opaque = rock})));
  EXPECT_EQ(grid::ring(board, west, 1).size(), 6U);
  const grid::HexLayout layout = must(grid::HexLayout::of(grid::HexTop::pointy, {10, 10}));
  EXPECT_EQ(layout.pick(layout.centre({2, -1})), (Hex{2, -1}));

  const std::vector<search::Graph<char>::Edge> lanes = {{'a', 'b', 2}, {'b', 'c'}};
  search::Trail<char> voyage;
  EXPECT_EQ(must(search::Graph<char>::of(lanes)).route('a', 'c', voyage), RouteStatus::found);
  EXPECT_EQ(voyage.cost, 3U);
}

TEST(Release1, MovesAmongThinWalls) {
  edges::Blueprint blueprint = must(edges::Blueprint::over({edges::Tiling::square, {}, 8, 4}));
  const edges::MaterialId door = must(blueprint.add(edges::Material{.sound_loss = 6}));
  must(blueprint.segment({4, 0}, {4, 3}, door));
  edges::Walls walls(blueprint);
  const edges::Body body{.radius = 0.25};
  const edges::Mover mover = must(walls.place({2, 1}));
  EXPECT_NEAR(must(walls.sweep(mover, {4, 0}, body)).mover.at.x, 3.75, 1e-6);
  EXPECT_NEAR(must(walls.slide(mover, {4, 1}, body)).mover.at.y, 2, 1e-6);
  EXPECT_FALSE(must(walls.see({2, 1, 1}, {6, 1, 1})).clear);
  edges::RouteScratch scratch;
  EXPECT_EQ(must(must(edges::Router::over(walls, body)).route({2, 1}, {6, 1}, scratch)),
            RouteStatus::found);
  EXPECT_GT(scratch.length(), 4.4);
  edges::Spread spread;
  ASSERT_TRUE(spread.sound(walls, {0, 0}));
  EXPECT_THAT(spread.reached(), SizeIs(32));
  ASSERT_TRUE(walls.set(door, edges::air));
  EXPECT_TRUE(must(walls.see({2, 1, 1}, {6, 1, 1})).clear);

  walls::Map map = walls::map_of(blueprint);
  map.objects = {{.role = walls::Role::start, .at = {2, 1}},
                 {.role = walls::Role::exit, .at = {6, 1}}};
  expect_finished(*must(walls::make_level(map)), "walls");
}

TEST(Release1, MovesInASectorMap) {
  using namespace sectors;
  Map plan{.vertices = {{0, 0}, {0, 128}, {256, 128}, {256, 0}},
           .sides = {{SectorId(0)}},
           .sectors = {{.floor = 0, .ceiling = 128}}};
  for (std::size_t i = 0; i < 4; ++i)
    plan.lines.push_back({VertexId(i), VertexId((i + 1) % 4), SideId(0)});
  EXPECT_THAT(must(build_tree(plan)).subsectors, SizeIs(1));
  const World world = must(World::of(plan));
  Scratch scratch;
  EXPECT_EQ(world.try_move({}, {230, 64}, {240, 64}, world.heights(), scratch).stop, Stop::none);
  EXPECT_EQ(world.try_move({}, {230, 64}, {241, 64}, world.heights(), scratch).stop, Stop::line);
  EXPECT_TRUE(world.see({64, 64, 41}, {192, 64, 0}, 56, world.heights(), scratch).clear);
  ViewScratch lines;
  EXPECT_THAT(lines_seen(world, {.at = {200, 64}, .field = 10}, world.heights(), lines),
              ElementsAre(LineId(2)));
  RouteScratch route;
  EXPECT_EQ(must(Router::over(world, {})).route({64, 64}, {192, 64}, world.heights(), route),
            RouteStatus::found);
  EXPECT_EQ(route.length(), 128);

  plan.lines[2].special = 11;
  const auto level = must(doom::make_level(
      {.name = "MAP01", .plan = plan, .things = {{.at = {64, 64}, .type = 1}}}, {}, {.skill = 3}));
  expect_finished(*level, "sectors");
  EXPECT_THAT(must(doom::demo_of(*level, {})), Not(IsEmpty()));
}

TEST(Release1, WalksInAScene) {
  const scene::Layout layout{.boxes = {{{0, -1, 0}, {10, 1, 10}}, {{0, 2, 0}, {1, 2, 1}}}};
  const scene::Scene solids = must(scene::Scene::of(layout.triangles, layout.boxes));
  const scene::Body body;
  scene::Stance stance = solids.stand(body, {-5, 1, 0}, 2).value();
  EXPECT_TRUE(solids.walk(body, stance, {5, 0}, 1).refused);
  EXPECT_NEAR(stance.feet.x, -1.6, 0.01);
  EXPECT_EQ(solids.cast({-5, 1, 0}, {5, 1, 0}).value().box, scene::BoxId(1));
  scene::Stage stage = must(scene::Stage::begin(layout, body, {-5, 0, 0}));
  EXPECT_FALSE(stage.step({1, 0, 0}).dead);
  EXPECT_NEAR(stage.stance().feet.x, -4.9, 1e-9);
  scene::RouteScratch scratch;
  EXPECT_EQ(must(scene::Router::over(layout)).route({-5, 0, 0}, {5, 0, 0}, scratch),
            RouteStatus::found);
  EXPECT_GT(scratch.length(), 10.3);

  expect_finished(*must(scene::make_level({.layout = layout,
                                           .objects = {{scene::Role::start, {}, {-5, 0, 0}},
                                                       {scene::Role::exit, {}, {5, 0, 0}}}})),
                  "scene");
}

TEST(Release1, FliesThroughAVolume) {
  const volume::Box hall{{}, {1000, 200, 200}};
  volume::Atlas atlas;
  ASSERT_TRUE(atlas.define("hall", {.rooms = {hall}}));
  const volume::Volume& space = *atlas.volume("hall");
  EXPECT_NEAR(space.cast({}, {2000, 0, 0}).value().x, 1000, 1e-3);
  EXPECT_NEAR(space.sweep({}, {2000, 0, 0}, 20).at.x, 980, 0.01);
  const std::vector<volume::Place> places = {{"east", {800, 0, 0}}};
  const std::vector<volume::Barrier> barriers = {{"gate", {{}, 400}}};
  volume::RailWeb web = must(volume::RailWeb::over(space, places, barriers));
  volume::RouteScratch scratch;
  EXPECT_EQ(must(web.route({-800, 0, 0}, "east", scratch)), RouteStatus::shut);
  EXPECT_TRUE(web.open("gate"));
  EXPECT_EQ(must(web.route({-800, 0, 0}, "east", scratch)), RouteStatus::found);
  EXPECT_THAT(scratch.points(), ElementsAre(Vec3{-800, 0, 0}, Vec3{800, 0, 0}));

  relic::Relic relic{{"hall"}};
  relic.rooms = {{{"room"}, hall}};
  relic.points = {{{"dock"}, {-800, 0, 0}, {"entrance"}}, {{"east"}, {800, 0, 0}}};
  expect_finished(*must(relic::make_level(relic)), "volume");
}

TEST(Release1, ChecksItsOwnWeb) {
  Web web;
  const NodeId hall = web.add(Node{});
  const NodeId ledge = web.add(Node{});
  const NodeId out = web.add(Node{});
  const VarId key = web.add(Variable{.name = "key"});
  web.add(Action{.at = hall, .effect = {{key}}, .thing = web.add(Thing{.subject = "key"})});
  web.add(Leg{.from = hall, .to = ledge, .how = Move::one_way});
  web.add(Leg{.from = ledge, .to = out, .guard = {wend::Test::is(key, 1)}});
  web.add(Place{PlaceKind::exit, web.add(Thing{.subject = "exit"}), {out}});
  web.set_start(hall);
  const Report report = check(web, {.budget = 1'000'000});
  EXPECT_EQ(report.verdict, Verdict::completable);
  EXPECT_EQ(report.softlock_search, SoftlockSearch::complete);
  EXPECT_EQ(report.fates.at(ledge.index()), Fate::risky);
  ASSERT_THAT(report.findings, SizeIs(1));
  EXPECT_EQ(report.findings[0].rule, "softlock");
  EXPECT_EQ(find_rule("softlock").value().severity, Severity::error);
}

TEST(Release1, OpensFilesAndPlaysThem) {
  const std::unique_ptr<Level> level = must(formats::open_one(stored("tiles.wend.toml")));
  const Trip trip{must(level->locate("start")), must(level->locate("exit"))};
  EXPECT_EQ(must(level->routes({&trip, 1})).at(0).status, RouteStatus::shut);
  const OpenDoors open(must(level->doors()).size(), true);
  EXPECT_EQ(must(level->routes({&trip, 1}, {.doors = open})).at(0).status, RouteStatus::found);
  EXPECT_FALSE(must(level->see(trip.from, trip.to)).clear);
  EXPECT_TRUE(must(level->see(trip.from, trip.to, open)).clear);
  EXPECT_GT(must(level->view(trip.from, 99, open)).size(), must(level->view(trip.from, 99)).size());

  const Web web = level->derive();
  const std::unique_ptr<Sim> sim = must(level->play(web));
  EXPECT_TRUE(replay(*sim, web, check(*level, web).plan).walked());
  EXPECT_EQ(sim->clone()->step({.wish = {1, 0, 0}}).outcome, Outcome::playing);
  EXPECT_EQ(sim->observe().spot.at, trip.from.at);

  const tiles::RuledMap town{must(formats::read_tiled(stored("town/square.tmx"))),
                             must(formats::read_rules(stored("town/wend.toml")))};
  EXPECT_EQ(must(std::move(tiles::make_levels({town}).at(0)))->about().name, "square");

  const std::vector<std::filesystem::path> paths = {stored("town"), stored("absent.wad")};
  const formats::Opened opened = formats::open(paths);
  EXPECT_THAT(opened.levels, Not(IsEmpty()));
  EXPECT_EQ(opened.errors.at(0).where.file, paths[1].string());
  EXPECT_FALSE(formats::read_wad(paths[1]));
}

}  // namespace
}  // namespace wend::test
