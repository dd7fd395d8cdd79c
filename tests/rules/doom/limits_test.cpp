#include <cstdlib>
#include <set>

#include "rules/doom/derive/derivation.hpp"
#include "rules/doom/fixture.hpp"
#include "support/doom.hpp"
#include "support/support.hpp"
#include <wend/check/check.hpp>
#include <wend/formats/doom_maps.hpp>

// Small maps on each side of a limit, and the verdict on them.
namespace wend::test {
namespace {

using namespace doom;

constexpr Settings vanilla{.compat_chosen = true};
constexpr Draft::Room shut{.ceiling = 0, .tag = 1};

Report checked(std::shared_ptr<const MapData> map_data) {
  return check(Derivation(std::move(map_data), {}).web());
}

Verdict verdict(const Draft& draft, const Settings& settings = {}) {
  return checked(draft.map_data(settings)).verdict;
}

/// The rules that are broken.
std::set<std::string> findings(const Draft& draft) {
  std::set<std::string> rules;
  for (const Finding& finding : checked(draft.map_data()).findings) rules.insert(finding.rule);
  return rules;
}

struct Hall {
  /// Of the first room, which ends at x = 0, and of the middle one.
  double length = 512;
  double depth = 64;
  Draft::Room last = {};
};

/// Three rooms from west to east, between y = -64 and 64: the start's, `middle`, and the exit's.
Draft hall(const Draft::Room& middle, const Hall& shape = {}) {
  Draft draft;
  draft.room(rect(-shape.length, -64, 0, 64));
  draft.room(rect(0, -64, shape.depth, 64), middle);
  draft.room(rect(shape.depth, -64, shape.depth + 256, 64), shape.last);
  draft.line({shape.depth + 192, 64}, {shape.depth + 192, -64}, {52});
  draft.thing(1, {32 - shape.length, 0});
  return draft;
}

/// With a line across the hall that faces the start.
Draft crossed(Draft draft, double x, const Draft::Line& line) {
  draft.line({x, 64}, {x, -64}, line);
  return draft;
}

Draft with(Draft draft, int type, Vec2 at, std::uint32_t flags = 7) {
  draft.thing(type, at, 0, flags);
  return draft;
}

/// With a line at the end of a recess in the north wall, behind a fence.
Draft recessed(Draft draft, double depth, const Draft::Line& line) {
  draft.room(rect(-256, 64, -192, 64 + depth));
  draft.line({-256, 64}, {-192, 64}, {.flags = sectors::flag::blocks});
  draft.line({-256, 64 + depth}, {-192, 64 + depth}, line);
  return draft;
}

TEST(DoomLimits, AStepOf24IsClimbedAnd25IsNot) {
  EXPECT_EQ(verdict(hall({.floor = 24})), yes);
  EXPECT_EQ(verdict(hall({.floor = 25})), no);
}

TEST(DoomLimits, AnOpeningOf56IsPassedAnd55IsNot) {
  EXPECT_EQ(verdict(hall({.ceiling = 56})), yes);
  EXPECT_EQ(verdict(hall({.ceiling = 55})), no);
}

TEST(DoomLimits, AnOpeningLiesBetweenOneRoomsFloorAndTheNextOnesCeiling) {
  EXPECT_EQ(verdict(hall({.floor = 16}, {.last = {.ceiling = 72}})), yes);
  EXPECT_EQ(verdict(hall({.floor = 16}, {.last = {.ceiling = 71}})), no);
}

TEST(DoomLimits, AGapOf33IsPassedAnd31IsNot) {
  for (const double south : {-20, -19, -18, -17, -13}) {
    const auto gap = [&](double width) {
      Draft draft = hall({});
      draft.pillar(rect(0, -64, 64, south));
      draft.pillar(rect(0, south + width, 64, 64));
      return verdict(draft);
    };
    EXPECT_EQ(gap(33), yes) << south;
    EXPECT_EQ(gap(31), no) << south;
  }
}

TEST(DoomLimits, SoIsAGapBetweenSolidThings) {
  const auto gap = [](double width) {
    return verdict(with(with(hall({}), 2028, {32, -33}), 2028, {32, width - 1}));
  };
  EXPECT_EQ(gap(33), yes);
  EXPECT_EQ(gap(31), no);
}

TEST(DoomLimits, ASwitchIsReachedAt63AndNotAt64) {
  EXPECT_EQ(verdict(recessed(hall(shut), 63 - 16, {103, 1})), yes);
  EXPECT_EQ(verdict(recessed(hall(shut), 64 - 16, {103, 1})), no);
}

TEST(DoomLimits, AnySpecialLineEndsTheReachForASwitch) {
  Draft draft = recessed(hall(shut), 32, {103, 1});
  draft.line({-256, 80}, {-192, 80}, {48});
  EXPECT_EQ(verdict(draft), no);
}

TEST(DoomLimits, ADoorIsUsedOnlyFromItsFront) {
  EXPECT_EQ(verdict(crossed(hall(shut), 0, {1})), yes);
  Draft draft = hall(shut);
  draft.line({64, -64}, {64, 64}, {1});
  EXPECT_EQ(verdict(draft), no);
}

TEST(DoomLimits, AKeyBehindItsOwnDoorIsOfNoUse) {
  const Draft locked = crossed(hall(shut), 0, {26});
  EXPECT_EQ(verdict(with(locked, 5, {-200, 0})), yes);
  EXPECT_EQ(verdict(with(locked, 40, {-200, 0})), yes);
  EXPECT_EQ(verdict(with(locked, 6, {-200, 0})), no);
  EXPECT_EQ(verdict(with(locked, 5, {128, 0})), no);
}

TEST(DoomLimits, AKeyIsPickedUpFromUnder36Away) {
  const auto fenced = [](double beyond) {
    return verdict(with(recessed(crossed(hall(shut), 0, {26}), 64, {}), 5, {-224, 64 + beyond}));
  };
  EXPECT_EQ(fenced(19), yes);
  EXPECT_NE(fenced(20), yes);
  EXPECT_EQ(fenced(60), no);  // A move that the fence refuses still reaches a little further.
}

TEST(DoomLimits, AKeyIsPickedUpFrom56Below) {
  const auto shelf = [](double height) {
    Draft draft = with(crossed(hall(shut), 0, {26}), 5, {-224, 72});
    draft.room(rect(-256, 64, -192, 128), {.floor = height});
    return verdict(draft);
  };
  EXPECT_EQ(shelf(56), yes);
  EXPECT_EQ(shelf(57), no);
}

TEST(DoomLimits, AOneShotLiftCanBeWasted) {
  const Draft lift = hall({.floor = 64, .tag = 1});
  EXPECT_THAT(findings(crossed(lift, 0, {62, 1})), IsEmpty());
  EXPECT_EQ(verdict(crossed(lift, 0, {21, 1})), yes);
  EXPECT_THAT(findings(crossed(lift, 0, {21, 1})), ElementsAre("softlock"));
}

TEST(DoomLimits, AOneShotDoorCanBeWasted) {
  EXPECT_THAT(findings(crossed(hall(shut), -200, {90, 1})), IsEmpty());
  EXPECT_EQ(verdict(crossed(hall(shut), -200, {4, 1})), yes);
  EXPECT_THAT(findings(crossed(hall(shut), -200, {4, 1})), ElementsAre("softlock"));
}

TEST(DoomLimits, OnlyBoomLowersAFloorUnderACrusher) {
  const Draft crushing = crossed(hall({.floor = 64, .ceiling = 256, .tag = 1}), -400, {6, 1});
  EXPECT_EQ(verdict(crossed(crushing, -200, {83, 1}), vanilla), no);
  EXPECT_EQ(verdict(crossed(crushing, -200, {83, 1}), boom), yes);
}

TEST(DoomLimits, ASwitchThatFindsItsSectorBusyIsNotUsedUp) {
  // The exit's switch is behind a line that stops the use ray until it is used up.
  const auto behind = [](int first, const Settings& settings) {
    Draft draft;
    draft.room(rect(0, 0, 256, 64));
    draft.room(rect(256, 0, 268, 64), {.floor = 64});
    draft.room(rect(0, 128, 64, 192), {.tag = 1});
    draft.line({128, 64}, {128, 0}, {first, 1});
    draft.line({256, 64}, {256, 0}, {49, 1});
    draft.line({268, 64}, {268, 0}, {11});
    draft.thing(1, {32, 32});
    return verdict(draft, settings);
  };
  for (const Settings& settings : {vanilla, boom}) {
    EXPECT_EQ(behind(0, settings), yes);
    EXPECT_EQ(behind(6, settings), no);
  }
}

TEST(DoomLimits, InBoomATeleportIsNotUsedUpFromBehind) {
  Draft draft;
  draft.room(rect(0, 0, 256, 64));
  draft.room(rect(512, 0, 768, 64), {.tag = 2});
  draft.line({128, 0}, {128, 64}, {39, 2});
  draft.line({768, 64}, {768, 0}, {11});
  draft.thing(1, {32, 32});
  draft.thing(14, {640, 32});
  EXPECT_EQ(verdict(draft, vanilla), no);
  EXPECT_EQ(verdict(draft, boom), yes);
}

TEST(DoomLimits, AFloorCanCutOffTheWay) {
  const auto raised_by = [](int special) { return recessed(hall({.tag = 1}), 16, {special, 1}); };
  EXPECT_THAT(findings(raised_by(15)), IsEmpty());  // By 24, and then by 32.
  EXPECT_EQ(verdict(raised_by(14)), yes);
  EXPECT_THAT(findings(raised_by(14)), ElementsAre("softlock"));
}

TEST(DoomLimits, AFloorThatCannotBeAvoidedOrOutrunCutsOffTheWay) {
  EXPECT_EQ(verdict(crossed(hall({.tag = 1}, {.length = 2048}), -1900, {5, 1})), no);
}

TEST(DoomLimits, APitTooDeepToLeaveIsASoftlock) {
  const auto pit = [](double depth) {
    Draft draft = hall({});
    draft.room(rect(-256, 64, -128, 192), {.floor = -depth});
    return findings(draft);
  };
  EXPECT_THAT(pit(24), IsEmpty());
  EXPECT_THAT(pit(25), ElementsAre("softlock"));
}

// The door can be passed for 247 tics. A run covers 16.7 units a tic, and a slanted one 23.6.
TEST(DoomLimits, ATimedDoorMustBeWithinARun) {
  const auto timed_link = [](double distance) {
    return verdict(crossed(hall(shut, {.length = distance + 128}), -distance, {90, 1}));
  };
  EXPECT_EQ(timed_link(3000), yes);
  EXPECT_EQ(timed_link(7000), no);
}

// The lift can be boarded for 128 tics.
TEST(DoomLimits, ALiftMustBeWithinARun) {
  const auto timed_link = [](double distance) {
    return verdict(
        crossed(hall({.floor = 64, .tag = 1}, {.length = distance + 128}), -distance, {88, 1}));
  };
  EXPECT_EQ(timed_link(1500), yes);
  EXPECT_EQ(timed_link(3800), no);
}

TEST(DoomLimits, AJumpGoesOnlySoFar) {
  const auto jump = [](double gap, double landing) {
    return verdict(hall({.floor = -512}, {.depth = gap, .last = {.floor = landing}}));
  };
  EXPECT_EQ(jump(31, 0), yes);
  EXPECT_EQ(jump(112, 0), yes);
  EXPECT_EQ(jump(288, 0), no);
  EXPECT_EQ(jump(256, -128), yes);
  EXPECT_EQ(jump(640, -128), no);
  EXPECT_EQ(jump(64, 25), no);
}

TEST(DoomLimits, AJumpNeedsARunUp) {
  EXPECT_NE(verdict(hall({.floor = -512}, {.length = 48, .depth = 140})), yes);
}

TEST(DoomLimits, ABulletFlies2048) {
  EXPECT_EQ(verdict(recessed(hall(shut), 512, {46, 1})), yes);
  EXPECT_EQ(verdict(recessed(hall(shut), 2100, {46, 1})), no);
}

TEST(DoomLimits, AGunLineMustBeInTheLineOfFire) {
  const auto behind = [](const Draft::Room& screen) {
    Draft draft = recessed(hall(shut), 256, {46, 1});
    draft.room(rect(-256, 128, -192, 144), screen);
    return verdict(draft);
  };
  EXPECT_EQ(behind({.floor = 32, .ceiling = 40}), yes);
  EXPECT_EQ(behind({.ceiling = 0}), no);
  EXPECT_NE(behind({.floor = 48}), yes);
}

TEST(DoomLimits, ATeleportNeedsALandingAndMustBeForPlayers) {
  const Draft parted = hall({.ceiling = 0}, {.last = {.tag = 2}});
  EXPECT_EQ(verdict(with(crossed(parted, -200, {97, 2}), 14, {128, 0})), yes);
  EXPECT_EQ(verdict(with(crossed(parted, -200, {39, 2}), 14, {128, 0})), yes);
  EXPECT_EQ(verdict(with(crossed(parted, -200, {126, 2}), 14, {128, 0})), no);
  EXPECT_EQ(verdict(crossed(parted, -200, {97, 2})), no);
}

TEST(DoomLimits, ATeleportCanBeCrossedFromBehindFirst) {
  Draft draft = with(hall({.ceiling = 0}, {.last = {.tag = 2}}), 14, {128, 0});
  draft.line({-200, -64}, {-200, 64}, {97, 2});
  EXPECT_EQ(verdict(draft), yes);
}

TEST(DoomLimits, StairsMustBuildHighEnough) {
  const auto ledge = [](double height) {
    Draft draft = hall({}, {.last = {.floor = height, .picture = "FLAT1"}});
    draft.room(rect(-64, -64, 0, 64), {.tag = 1});
    draft.line({0, 64}, {0, -64}, {});
    return verdict(recessed(draft, 16, {127, 1}));
  };
  EXPECT_EQ(ledge(56), yes);
  EXPECT_EQ(ledge(57), no);
}

TEST(DoomLimits, ACrushedBrainIsAnExit) {
  const auto under = [](int special) {
    Draft draft = with(crossed(hall({.ceiling = 0}), -200, {special, 2}), 88, {1064, 1064});
    draft.room(rect(1000, 1000, 1128, 1128), {.tag = 2});
    return checked(draft.map_data());
  };
  EXPECT_EQ(under(25).verdict, yes);
  EXPECT_THAT(under(25).assumes, IsEmpty());
  EXPECT_TRUE(under(44).verdict != yes || !under(44).assumes.empty());
}

TEST(DoomLimits, APitThatBurnsIsADeathTrap) {
  Draft draft = hall({});
  draft.room(rect(-256, 64, -128, 192), {.floor = -64, .special = 5});
  EXPECT_THAT(findings(draft), ElementsAre("death-trap"));
}

TEST(DoomLimits, TheSkillPicksTheThings) {
  const Draft draft = with(crossed(hall(shut), 0, {26}), 5, {-200, 0}, 1);
  EXPECT_EQ(verdict(draft, {.skill = 2}), yes);
  EXPECT_EQ(verdict(draft, {.skill = 3}), no);
}

TEST(DoomLimits, ABossOpensTheWayOnlyOnItsOwnMap) {
  const Draft walled = hall({.floor = 128, .tag = 666});
  const Draft draft = with(walled, 3003, {-200, 0});
  const Report report = checked(draft.map_data({}, "E1M8"));
  EXPECT_EQ(report.verdict, yes);
  EXPECT_THAT(report.assumes, ElementsAre(HasSubstr("barons")));
  EXPECT_EQ(checked(draft.map_data({}, "E1M7")).verdict, no);
  EXPECT_EQ(checked(walled.map_data({}, "E1M8")).verdict, no);
}

TEST(DoomLimits, AKillThatIsNotNeededIsNotAssumed) {
  const Report report =
      checked(with(hall({.floor = 16, .tag = 666}), 3003, {-200, 0}).map_data({}, "E1M8"));
  EXPECT_EQ(report.verdict, yes);
  EXPECT_THAT(report.assumes, IsEmpty());
}

TEST(DoomLimits, BoomsSpecialsWorkOnlyUnderItsRules) {
  constexpr int lower_by_hand = 0x6000 + (1 << 7) + 6;
  constexpr int lift_by_switch = 0x3400 + (1 << 6) + 3;
  for (const int special : {221, 233, lower_by_hand, lift_by_switch}) {
    const Draft draft = crossed(hall({.floor = 64, .tag = 1}), 0, {special, 1});
    EXPECT_EQ(verdict(draft, boom), yes) << special;
    EXPECT_EQ(verdict(draft, vanilla), no) << special;
    EXPECT_EQ(verdict(draft), Verdict::unknown) << special;
  }
}

TEST(DoomLimits, BoomsTeleportsWorkOnlyUnderItsRules) {
  const Draft parted =
      crossed(with(hall({.ceiling = 0}, {.last = {.tag = 2}}), 14, {128, 0}), 160, {0, 2});
  for (const int special : {195, 208}) {
    const Draft draft = crossed(parted, -200, {special, 2});
    EXPECT_EQ(verdict(draft, boom), yes) << special;
    EXPECT_EQ(verdict(draft, vanilla), no) << special;
    EXPECT_EQ(verdict(draft), Verdict::unknown) << special;
  }
}

TEST(DoomLimits, ABoomLockCanTellCardFromSkullOrWantEveryColour) {
  constexpr int blue_card = 0x3800 + (2 << 6) + 7;
  EXPECT_EQ(verdict(with(crossed(hall(shut), 0, {blue_card}), 5, {-200, 0}), boom), yes);
  EXPECT_EQ(verdict(with(crossed(hall(shut), 0, {blue_card}), 40, {-200, 0}), boom), no);
  constexpr int three_colours = 0x3A00 + (7 << 6) + 7;
  const Draft two =
      with(with(crossed(hall(shut), 0, {three_colours}), 5, {-200, 0}), 39, {-300, 0});
  EXPECT_EQ(verdict(two, boom), no);
  EXPECT_EQ(verdict(with(two, 13, {-100, 0}), boom), yes);
}

TEST(DoomLimits, AnUnknownSpecialCountsOnlyWhereItMatters) {
  EXPECT_EQ(verdict(crossed(hall(shut), -200, {340, 1}), boom), Verdict::unknown);
  EXPECT_EQ(verdict(crossed(hall({}), -200, {340, 1}), boom), yes);
  EXPECT_EQ(verdict(crossed(hall(shut), -200, {340, 1}), vanilla), no);
  EXPECT_EQ(verdict(crossed(hall(shut), -200, {340, 1})), Verdict::unknown);
}

TEST(DoomLimits, AFreedoomMapWithoutItsKeysCannotBeFinished) {
  if (!has_doom() && std::getenv("CI") == nullptr) GTEST_SKIP() << "Freedoom is not installed";
  Map map = must(must(formats::read_wad(freedoom(2))).at(1));
  EXPECT_EQ(checked(std::make_shared<MapData>(map, Settings{})).verdict, yes);
  EXPECT_GT(
      std::erase_if(map.things,
                    [](const MapThing& thing) { return thing.type == 13 || thing.type == 38; }),
      0U);
  EXPECT_EQ(checked(std::make_shared<MapData>(map, Settings{})).verdict, no);
}

}  // namespace
}  // namespace wend::test
