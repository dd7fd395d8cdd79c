#include "volume/shapes.hpp"
#include <wend/volume/atlas.hpp>

namespace wend::test {
namespace {

using volume::Barrier;
using volume::Barriers;
using volume::Box;
using volume::Capsule;
using volume::Layout;
using volume::NodeKind;
using volume::RailWeb;
using volume::Sphere;
using volume::Volume;
using Places = std::vector<volume::Place>;

constexpr Vec3 west = {-800, 0, 0};
constexpr Vec3 east = {800, 0, 0};
constexpr double no_route = -1;

struct Interior {
  explicit Interior(Layout layout, const Places& places = {{"a", west}, {"b", east}},
                    const std::vector<Barrier>& barriers = {},
                    const volume::WebOptions& options = {.lane = 0})
      : space(must(Volume::of(std::move(layout)))),
        web(must(RailWeb::over(space, places, barriers, options))) {}

  /// The length of the route, which is checked by sampling.
  template <class Goal>
  double trip(Vec3 from, const Goal& to, Barriers barriers = Barriers::as_they_stand) {
    status = must(web.route(from, to, scratch, barriers));
    EXPECT_EQ(scratch.points().empty(), status != RouteStatus::found);
    volume::WebDump dump = must(web.dump());
    if (barriers == Barriers::all_open) dump.barriers.clear();
    expect_legal(space.layout(), from, scratch.points(), dump.stats.margin, dump.barriers);
    return status == RouteStatus::found ? scratch.length() : no_route;
  }
  double trip() { return trip(web.node("a")->at, "b"); }
  [[nodiscard]] volume::WebStats stats() const { return must(web.stats()); }
  [[nodiscard]] std::size_t count(NodeKind kind) const { return web.nodes({.kind = kind}).size(); }

  Volume space;
  RailWeb web;
  volume::RouteScratch scratch;
  RouteStatus status = RouteStatus::no_way;
};

auto about(double length) { return AllOf(testing::Gt(0.99 * length), testing::Lt(1.02 * length)); }

void expect_near(std::optional<Vec3> found, Vec3 wanted, double slack = 1e-5) {
  ASSERT_TRUE(found);
  EXPECT_LE(length(*found - wanted), slack) << found->x << " " << found->y << " " << found->z;
}

const Box hall = {{}, {1000, 200, 200}};
const Box corridor = {{}, {1500, 100, 100}};
const Places far_ends = {{"a", {-1200, 0, 0}}, {"b", {1200, 0, 0}}};

Volume three_rooms(Vec3 origin = {}) {
  return must(Volume::of(
      {{Sphere{{}, 1000}, Box{{3000, 0, 0}, {500, 200, 300}}, Capsule{{}, {3000, 0, 0}, 100}},
       {Sphere{{}, 300}},
       origin}));
}

TEST(Volume, DepthIsSignedDistanceToRock) {
  const std::vector<std::pair<Vec3, double>> cases = {
      {{0, 0, 0}, 300},     {{0, 400, 0}, -100},  {{0, 900, 0}, -100}, {{1800, 60, 0}, -40},
      {{1800, 150, 0}, 50}, {{3200, 0, 0}, -200}, {{3530, 240, 0}, 50}};
  for (const Vec3 origin : {Vec3{}, Vec3{12000, -5, 8000}}) {
    const Volume space = three_rooms(origin);
    for (const auto& [at, depth] : cases) {
      EXPECT_NEAR(space.depth(at + origin), depth, 1e-9);
      EXPECT_EQ(space.contains(at + origin), depth < 0);
    }
  }
  const Volume empty = must(Volume::of({}));
  EXPECT_EQ(empty.depth({}), INFINITY);
  EXPECT_FALSE(empty.nearest_inside({}, 1));
}

TEST(Volume, InsideCountsEqualityAndNearestInsideKeepsTheMargin) {
  const Volume space = three_rooms();
  EXPECT_TRUE(space.inside({0, 320, 0}, 20));
  EXPECT_FALSE(space.inside({0, 319, 0}, 20));
  expect_near(space.nearest_inside({0, 320, 0}, 20), {0, 320, 0}, 0);
  expect_near(space.nearest_inside({1800, 150, 0}, 20), {1800, 80, 0});
  expect_near(space.nearest_inside({3530, 240, 0}, 20), {3480, 180, 0});
  expect_near(space.nearest_inside({}, 20), {320, 0, 0});
}

TEST(Volume, NearestInsideAlwaysPassesItsOwnTest) {
  Interior ball({{Sphere{{}, 500}}}, {{"a", {600, 300, 0}}});
  EXPECT_THAT(ball.stats().orphans, IsEmpty());
  Dice dice(1);
  for (int i = 0; i < 1000; ++i) {
    const Vec3 outside = {dice.real(500, 900), dice.real(-900, 900), dice.real(-900, 900)};
    EXPECT_LE(ball.space.depth(ball.space.nearest_inside(outside, 20).value()), -20);
  }
  const Volume plinth =
      must(Volume::of({{Box{{}, {500, 200, 500}}}, {Box{{0, -150, 0}, {200, 50, 200}}}}));
  expect_near(plinth.nearest_inside({0, -170, 0}, 20), {0, -80, 0});
  EXPECT_FALSE(plinth.nearest_inside({}, 201));
}

TEST(Volume, BadShapesAreRefusedAndAFailedEditChangesNothing) {
  EXPECT_EQ(refusal(Volume::of({{hall, Box{{}, {1, 0, 1}}}})),
            "room 1: a size must be above zero, not 0");
  EXPECT_THAT(refusal(Volume::of({{hall}, {Sphere{{NAN, 0, 0}, 1}}})),
              HasSubstr("solid 0: numbers must"));
  EXPECT_THAT(refusal(Volume::of({std::vector<volume::Primitive>(500, hall)})),
              HasSubstr("pairs of rooms overlap"));
  Interior in({{hall}});
  EXPECT_FALSE(in.space.add_solid(Capsule{{}, east, -1}));
  EXPECT_THAT(in.space.layout().solids, IsEmpty());
  EXPECT_EQ(in.trip(), 1600);

  EXPECT_THAT(refusal(RailWeb::over(in.space, Places{{"@a", {}}})),
              HasSubstr("may not begin with @"));
  EXPECT_THAT(refusal(RailWeb::over(in.space, Places{{"a", {}}, {"a", {}}})),
              HasSubstr("two places"));
  EXPECT_THAT(refusal(RailWeb::over(in.space, {}, {}, {.step = 0})), HasSubstr("the step"));
  EXPECT_THAT(refusal(in.web.add_barrier({"x", {{}, 0}})), HasSubstr("above zero"));
}

TEST(Volume, ASweptBallStopsAtTheMarginAndSlides) {
  const Volume room = must(Volume::of({{hall}}));
  EXPECT_FALSE(room.sweep({}, {500, 0, 0}, 20).touched);
  const volume::Sweep slid = room.sweep({}, {400, 400, 0}, 20);
  EXPECT_TRUE(slid.touched);
  expect_near(slid.at, {400, 180, 0}, 1e-3);
  expect_near(slid.normal, {0, -1, 0});
  expect_near(room.sweep({}, {300, 900, 600}, 20).at, {300, 180, 180}, 1e-3);
  expect_near(room.sweep({0, 190, 0}, {100, 0, 0}, 20).at, {0, 190, 0});

  const Volume ball = must(Volume::of({{Sphere{{}, 500}}}));
  const Vec3 round = ball.sweep({0, 480, 0}, {50, 10, 0}, 20).at;
  EXPECT_GT(round.x, 45);
  EXPECT_NEAR(length(round), 480, 1e-3);
  expect_near(ball.cast({}, {900, 0, 0}), {500, 0, 0});
}

TEST(RailWeb, SightDoesNotStepOverThinRock) {
  for (const double margin : {20, 5, 0}) {
    Interior in({{hall}, {Box{{15, 0, 0}, {5, 300, 300}}}}, far_ends, {}, {.margin = margin});
    EXPECT_FALSE(in.space.sees(west, east, margin));
    EXPECT_EQ(in.trip(), no_route);
    EXPECT_EQ(in.status, RouteStatus::no_way);
  }
}

TEST(RailWeb, SightDoesNotLoseTheMargin) {
  Interior in({{hall}, {Capsule{{15, -300, 21}, {15, 300, 21}, 5}}});
  EXPECT_NEAR(in.space.clearance(west, east), 16, 1e-9);
  EXPECT_THAT(in.trip(), about(1600));
  EXPECT_GT(in.scratch.points().size(), 2U);
}

TEST(RailWeb, ASeamIsNoWall) {
  for (const double overlap : {0.01, 10.0, 11.0, 39.0}) {
    const double x = 500 - overlap / 2;
    Interior in({{Box{{-x, 0, 0}, {500, 300, 300}}, Box{{x, 0, 0}, {500, 300, 300}}}});
    EXPECT_NEAR(in.space.depth({}), -300, 1e-5);
    EXPECT_EQ(in.stats().components, 1U);
    EXPECT_EQ(in.trip(), 1600);
    EXPECT_THAT(in.scratch.points(), SizeIs(2));
  }
  Interior balls({{Sphere{{-496, 0, 0}, 500}, Sphere{{496, 0, 0}, 500}}});
  EXPECT_THAT(-balls.space.depth({}), AllOf(testing::Gt(62.4), testing::Le(63.12)));
  EXPECT_EQ(balls.stats().components, 1U);
  EXPECT_EQ(balls.trip(), 1600);
}

TEST(RailWeb, RoomsThatOnlyTouchStayApart) {
  for (const double margin : {20, 0}) {
    Interior in({{Box{{-500, 0, 0}, {500, 300, 300}}, Box{{500, 0, 0}, {500, 300, 300}}}}, far_ends,
                {}, {.margin = margin});
    EXPECT_FALSE(in.space.sees(west, east));
    EXPECT_EQ(in.stats().components, 2U);
  }
}

TEST(RailWeb, AGapBesideASolidIsFoundAtAnyStep) {
  for (const double step : {2000, 450, 300, 200, 150, 100}) {
    Interior in({{Box{{}, {1000, 400, 400}}}, {Box{{0, 0, -150}, {50, 500, 400}}}},
                {{"a", west}, {"b", east}}, {}, {.step = step, .lane = 0});
    EXPECT_EQ(in.stats().components, 1U) << step;
    EXPECT_THAT(in.trip(), about(1695)) << step;
  }
}

TEST(RailWeb, APlaceDoesNotDeleteADoorway) {
  for (const Vec3 shift : {Vec3{}, Vec3{-100, 0, 0}}) {
    Layout corner = {{Box{Vec3{-400, 0, 0} + shift, {580, 80, 80}},
                      Box{Vec3{100, 0, 500} + shift, {80, 80, 580}}}};
    const Places places = {{"a", west + shift}, {"b", Vec3{100, 0, 900} + shift}, {"c", shift}};
    Interior in(corner, places);
    EXPECT_EQ(in.stats().components, 1U);
    EXPECT_THAT(in.trip(), about(1685));

    corner.rooms.emplace_back(Box{Vec3{-900, 0, 1500} + shift, {80, 80, 1580}});
    corner.rooms.emplace_back(Capsule{Vec3{-900, 0, 3000} + shift, Vec3{100, 0, 1000} + shift, 80});
    EXPECT_THAT(Interior(corner, places).trip(Vec3{-300, 0, 0} + shift, Vec3{100, 0, 400} + shift),
                about(682));
  }
}

TEST(RailWeb, OneBigRoomDoesNotStarveSmallOnes) {
  Interior in({{Box{{}, {6000, 6000, 6000}}, Box{{6500, 0, 0}, {600, 60, 60}},
                Box{{7040, 0, 500}, {60, 60, 560}}, Box{{7540, 0, 1000}, {560, 60, 60}}}},
              {{"a", {}}, {"b", {8000, 0, 1000}}});
  EXPECT_THAT(in.stats().orphans, IsEmpty());
  EXPECT_THAT(in.trip(), about(8845));
}

TEST(RailWeb, AHugeVolumeKeepsToTheNodeBudget) {
  Interior vast({{Box{{}, {1e8, 1e8, 1e8}}}}, far_ends, {}, {.step = 1e-3});
  EXPECT_LE(vast.count(NodeKind::spine), 320U);
  Layout chain;
  for (int i = 0; i < 1000; ++i)
    chain.rooms.emplace_back(Sphere{{900.0 * i, 300.0 * (i % 2), 0}, 500});
  Interior many(chain, {{"a", {}}, {"b", {900 * 999, 300, 0}}});
  EXPECT_LE(many.count(NodeKind::spine), 320U);
  EXPECT_EQ(many.stats().components, 1U);
  EXPECT_EQ(must(many.web.route({}, "b", many.scratch)), RouteStatus::found);
}

TEST(RailWeb, FirstAndLastLegsRespectBarriers) {
  Interior in({{corridor}}, far_ends, {{"gate", {{}, 200}}});
  EXPECT_EQ(in.trip({-300, 0, 0}, "b"), no_route);
  EXPECT_EQ(in.status, RouteStatus::shut);
  EXPECT_EQ(in.trip({1200, 0, 0}, Vec3{-300, 0, 0}), no_route);
  EXPECT_EQ(in.trip({-100, 0, 0}, "a"), no_route);
}

TEST(RailWeb, ASmallBarrierIsFlownRoundAsItsTrueSphere) {
  EXPECT_THAT(Interior({{Box{{}, {1500, 400, 400}}}}, far_ends, {{"x", {{}, 50}}}).trip(),
              about(2402));
}

TEST(RailWeb, AnApproachIsOutsideTheBarrierAndOnTheAskersSide) {
  Interior in({{corridor}}, far_ends, {{"gate", {{200, 0, 0}, 200}}});
  EXPECT_GE(length(must(in.web.approach("gate"))->at - Vec3{200, 0, 0}), 200);
  for (const Vec3 asker : {Vec3{-10, 0, 0}, Vec3{410, 0, 0}, Vec3{-1400, 50, 0}})
    EXPECT_GE(in.trip(asker, must(in.web.approach("gate", asker))->key), 0);
  EXPECT_EQ(must(in.web.approach("nothing")), nullptr);
}

TEST(RailWeb, AStartNearAWallOrInRockIsLedOut) {
  Interior in({{Box{{}, {500, 200, 200}}}}, {{"b", {400, 0, 0}}});
  for (const double y : {190, 900}) {
    ASSERT_EQ(must(in.web.route({-400, y, 0}, "b", in.scratch)), RouteStatus::found);
    EXPECT_THAT(in.scratch.points(),
                ElementsAre(Vec3{-400, y, 0}, Vec3{-400, 180, 0}, Vec3{400, 0, 0}));
    EXPECT_DOUBLE_EQ(in.scratch.length(), y - 180 + 820);
  }
  EXPECT_EQ(must(in.web.route({}, Vec3{0, 190, 0}, in.scratch)), RouteStatus::goal_blocked);
  Interior tiny({{Sphere{{}, 10}}});
  EXPECT_EQ(must(tiny.web.route({}, "b", tiny.scratch)), RouteStatus::start_blocked);
  EXPECT_THAT(tiny.stats().orphans, ElementsAre("a", "b"));
}

TEST(RailWeb, DetachingAPlaceSplitsNothing) {
  Interior in({{corridor, Box{{1400, 0, 1000}, {100, 100, 1100}}}},
              {{"a", {-1200, 0, 0}}, {"middle", {}}, {"b", {1400, 0, 1800}}});
  const double before = in.trip();
  EXPECT_TRUE(must(in.web.detach("middle")));
  EXPECT_FALSE(must(in.web.detach("middle")));
  EXPECT_EQ(in.web.node("middle"), nullptr);
  EXPECT_EQ(in.trip(), before);
  EXPECT_EQ(in.stats().components, 1U);
  EXPECT_EQ(in.stats().nodes, in.web.nodes().size());
}

TEST(RailWeb, ANodeIsAttachedWithItsKindAndRevealedByFlyingNear) {
  Interior in({{hall}});
  ASSERT_TRUE(in.web.attach({"hatch", {-300, 0, 0}}, volume::NodeKind::doorway));
  EXPECT_EQ(in.web.node("hatch")->kind, volume::NodeKind::doorway);
  EXPECT_TRUE(in.web.node("hatch")->authored() && !in.web.node("hatch")->listed());
  ASSERT_TRUE(in.web.attach({"cache", {100, 0, 0}, {"loot"}, "", true}));
  ASSERT_TRUE(in.web.attach({"secret", {100, 50, 0}, {}, "", true}));
  EXPECT_THAT(in.web.reveal_near({-300, 0, 0}, 399), IsEmpty());
  EXPECT_THAT(in.web.reveal_near({-300, 0, 0}, 450), ElementsAre("cache"));
  EXPECT_THAT(in.web.reveal_near({-300, 0, 0}, 450), IsEmpty());
  EXPECT_TRUE(in.web.node("cache")->listed() && in.web.is_hidden("secret"));
}

TEST(RailWeb, ContentComesAndGoesWithoutATrace) {
  Interior in({{hall}});
  const volume::WebStats before = in.stats();
  for (const double x : {100, -300}) {
    ASSERT_TRUE(in.web.attach({"crate", {x, 500, 0}, {"loot"}}));
    EXPECT_EQ(in.web.node("crate")->at, (Vec3{x, 180, 0}));
    EXPECT_EQ(in.stats().nodes, before.nodes + 1);
    EXPECT_THAT(must(in.web.reachable("a")), Contains("crate"));
  }
  EXPECT_THAT(in.web.nodes({.role = "loot"}), ElementsAre(in.web.node("crate")));
  const volume::RailLeg leg = must(in.web.leg("crate", "a")).value();
  EXPECT_EQ(leg.end, west);
  EXPECT_EQ(leg.clearance, 20);
  EXPECT_TRUE(must(in.web.detach("crate")));
  EXPECT_EQ(in.stats().nodes, before.nodes);
  EXPECT_EQ(in.stats().legs, before.legs);
  EXPECT_FALSE(must(in.web.leg("crate", "a")));
  EXPECT_THAT(must(in.web.reachable("crate")), IsEmpty());
}

TEST(RailWeb, AGoalInSightIsTheWholeRouteAndAnUnknownOneIsNone) {
  Interior in({{hall}}, {{"a", west}, {"b", east}}, {}, {});
  EXPECT_EQ(in.trip(), 1600);
  EXPECT_THAT(in.scratch.points(), ElementsAre(west, east));
  EXPECT_EQ(in.trip(west, "nowhere"), no_route);
  EXPECT_EQ(in.trip(east, "b"), 0);
}

TEST(RailWeb, DoorwaysAndSkirtsAreSeededWhereRoomsMeetAndRoundSolids) {
  const Interior boxes({{Box{{}, {500, 200, 200}}, Box{{900, 100, 0}, {500, 200, 100}}}}, {});
  ASSERT_EQ(boxes.count(NodeKind::doorway), 1U);
  EXPECT_EQ(boxes.web.node("@door:0")->at, (Vec3{450, 50, 0}));
  const Interior cored({{Sphere{{}, 1000}}, {Sphere{{}, 300}}}, {});
  EXPECT_EQ(cored.count(NodeKind::skirt), 14U);
  for (const volume::RailNode* node : cored.web.nodes({.kind = NodeKind::skirt}))
    EXPECT_NEAR(length(node->at), 591.16, 0.01);
}

TEST(RailWeb, SpinesFollowTheStep) {
  const auto spines = [](const volume::Primitive& room) {
    const Interior in({{room}}, {});
    return in.count(NodeKind::spine) + in.stats().strays;
  };
  EXPECT_EQ(spines(Box{{}, {1400, 420, 420}}), 6U);
  EXPECT_EQ(spines(Sphere{{}, 337}), 1U);
  EXPECT_EQ(spines(Sphere{{}, 338}), 7U);
  EXPECT_EQ(spines(Capsule{{}, {2000, 0, 0}, 100}), 5U);
  const volume::WebStats stats = Interior({{Box{{}, {2600, 900, 2600}}}}, {}).stats();
  EXPECT_EQ(stats.step, 675);
  EXPECT_EQ(stats.nodes, 98U);
  EXPECT_EQ(stats.legs, stats.legs_before_pruning - stats.pruned + stats.bridges);
}

TEST(RailWeb, ARouteRoundACoreIsNearTheOptimumAndNeverUnderIt) {
  EXPECT_THAT(Interior({{Sphere{{}, 1000}}, {Sphere{{}, 300}}}).trip(),
              AllOf(testing::Ge(1729.7), testing::Lt(1729.8 * 1.02)));
}

TEST(RailWeb, TheLaneNeverDecidesWhetherThereIsARoute) {
  const auto tube = [](double half, double lane) {
    return Interior({{Box{{-1000, 0, 0}, {500, 500, 500}}, Box{{1000, 0, 0}, {500, 500, 500}},
                      Box{{}, {600, half, half}}}},
                    {{"a", west}, {"b", east}}, {}, {.lane = lane});
  };
  for (const double lane : {0, 24, 140, 5000}) {
    Interior wide = tube(25, lane);
    EXPECT_EQ(wide.web.lane(), lane);
    EXPECT_EQ(wide.trip(), 1600);
    EXPECT_NEAR(wide.space.clearance(west, east), 25, 1e-5);
    EXPECT_GT(wide.trip({-800, 400, 0}, "b"), 1600);
    EXPECT_EQ(wide.stats().legs_under_lane > 0, lane > 25);
    Interior narrow = tube(15, lane);
    EXPECT_EQ(narrow.stats().components, 2U);
    EXPECT_EQ(narrow.trip(), no_route);
  }
}

TEST(RailWeb, TheLanePrefersAWideDetourToATightShortCut) {
  const Vec3 bend = {0, 0, 1200};
  const Layout two_ways = {{Sphere{{-1500, 0, 0}, 500}, Sphere{{1500, 0, 0}, 500},
                            Capsule{{-1500, 0, 0}, {1500, 0, 0}, 30},
                            Capsule{{-1500, 0, 0}, bend, 200}, Capsule{bend, {1500, 0, 0}, 200}}};
  const Places ends = {{"a", {-1500, 200, 0}}, {"b", {1500, 200, 0}}};
  EXPECT_LT(Interior(two_ways, ends).trip(), 3150);
  Interior roomy(two_ways, ends, {}, {.lane = 140});
  EXPECT_GT(roomy.trip(), 3500);
  Vec3 last = ends[0].at;
  for (const Vec3 point : roomy.scratch.points())
    EXPECT_GT(roomy.space.clearance(std::exchange(last, point), point), 135);
}

TEST(RailWeb, BarriersOpenAndShutWithNoRebuild) {
  Interior in({{corridor}}, far_ends);
  ASSERT_TRUE(in.web.add_barrier({"gate", {{700, 0, 0}, 150}}));
  ASSERT_TRUE(in.web.add_barrier({"gate", {{}, 200}}));
  ASSERT_TRUE(in.web.attach({"near", {-300, 0, 0}}));
  const volume::WebStats before = in.stats();
  EXPECT_EQ(before.components, 1U);
  EXPECT_EQ(in.trip(), no_route);
  EXPECT_EQ(in.trip({1200, 0, 0}, "near"), no_route);
  EXPECT_EQ(in.trip({-1200, 0, 0}, "b", Barriers::all_open), 2400);
  EXPECT_THAT(must(in.web.reachable("b")), AllOf(Contains("b"), Not(Contains("near"))));
  EXPECT_THAT(must(in.web.reachable("b", Barriers::all_open)), Contains("near"));
  EXPECT_THAT(in.web.shut_barriers(), SizeIs(1));

  EXPECT_TRUE(in.web.open("gate"));
  EXPECT_FALSE(in.web.open("gate"));
  EXPECT_TRUE(in.web.is_open("gate"));
  EXPECT_EQ(in.trip(), 2400);
  EXPECT_THAT(in.web.shut_barriers(), IsEmpty());
  EXPECT_THAT(in.web.barriers(), SizeIs(1));
  EXPECT_TRUE(in.web.shut("gate") && in.web.shut("gate"));
  EXPECT_EQ(in.trip(), no_route);
  EXPECT_EQ(in.stats().sight_tests, before.sight_tests);
  EXPECT_EQ(in.stats().legs, before.legs);
  EXPECT_FALSE(in.web.open("x") || in.web.shut("x") || in.web.is_open("x") ||
               in.web.set_object("x", 1));

  EXPECT_TRUE(in.web.set_object("gate", 77));
  EXPECT_EQ(in.web.barrier("gate")->object, 77U);
  EXPECT_EQ(in.web.of_object(77), in.web.barrier("gate"));
  EXPECT_EQ(in.web.of_object(78), nullptr);
}

TEST(RailWeb, HidingAPlaceOnlyUnlistsIt) {
  Interior in({{Sphere{{}, 1000}}, {Sphere{{}, 300}}}, {{"b", east}, {"a", west}});
  const double before = in.trip();
  EXPECT_TRUE(in.web.hide("b"));
  EXPECT_TRUE(in.web.is_hidden("b"));
  EXPECT_THAT(in.web.nodes({.listed = true}), ElementsAre(in.web.node("a")));
  EXPECT_THAT(in.web.nodes({.listed = false}), Contains(in.web.node("b")));
  EXPECT_EQ(in.trip(), before);
  EXPECT_TRUE(in.web.reveal("b"));
  EXPECT_THAT(in.web.nodes({.listed = true}), ElementsAre(in.web.node("b"), in.web.node("a")));
  EXPECT_FALSE(in.web.hide("x") || in.web.is_hidden("x") || in.web.hide("@skirt:0"));
}

TEST(RailWeb, EditingTheVolumeMakesItsWebStale) {
  Interior in({{hall}});
  ASSERT_TRUE(in.space.add_room(Sphere{east, 400}));
  EXPECT_TRUE(in.web.stale());
  EXPECT_THAT(refusal(in.web.route(west, "b", in.scratch)), HasSubstr("stale"));
  EXPECT_FALSE(in.web.route(west, east, in.scratch) || in.web.stats() || in.web.dump() ||
               in.web.reachable("a") || in.web.leg("a", "b") || in.web.attach({"c", {}}) ||
               in.web.detach("a") || in.web.approach("x") || in.web.add_barrier({"x", {{}, 1}}));
}

TEST(Atlas, KeepsWebsByName) {
  volume::Atlas atlas;
  EXPECT_THAT(refusal(atlas.build("mine", far_ends)), HasSubstr("no volume"));
  ASSERT_TRUE(atlas.define("mine", {{corridor}}) && atlas.define("hall", {{hall}}));
  EXPECT_EQ(must(atlas.build("mine", far_ends)).components, 1U);
  ASSERT_TRUE(atlas.build("mine", far_ends, {}, {.margin = 60}, "wide") && atlas.build("hall", {}));
  ASSERT_TRUE(atlas.build("hall", far_ends));
  EXPECT_THAT(atlas.names(), ElementsAre("hall", "mine", "wide"));
  EXPECT_NE(atlas.web("hall")->node("a"), nullptr);
  EXPECT_EQ(atlas.volume_of("wide"), "mine");
  EXPECT_EQ(atlas.web("other"), nullptr);

  EXPECT_FALSE(atlas.define("mine", {{Sphere{}}}));
  EXPECT_FALSE(atlas.web("mine")->stale());
  EXPECT_TRUE(atlas.define("mine", {{hall}}));
  EXPECT_TRUE(atlas.web("wide")->stale());
  EXPECT_TRUE(atlas.remove("wide") && !atlas.remove("wide") && atlas.drop("mine"));
  EXPECT_EQ(atlas.count(), 1U);
  atlas.clear();
  EXPECT_EQ(atlas.count(), 0U);
  EXPECT_NE(atlas.volume("hall"), nullptr);
}

}  // namespace
}  // namespace wend::test
