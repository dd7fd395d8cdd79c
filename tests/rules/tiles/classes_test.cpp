#include <numbers>

#include "support/levels.hpp"

namespace wend::test {
namespace {

const std::string red = "[legend]\nr = {class='key', key='red'}\nR = {class='door', key='red'}\n";

TEST(Check, ASealedKeyLeavesTheExitUnreachable) {
  const Report report = checked(*sketch("S.D.E#K#"));
  EXPECT_EQ(report.verdict, Verdict::not_completable);
  EXPECT_THAT(findings_of(report),
              ElementsAre(AllOf(HasSubstr("exit-unreachable: exit at (4, 0) lies behind door"),
                                HasSubstr("key at (6, 0), which opens it, cannot")),
                          HasSubstr("item-unreachable: key at (6, 0) is sealed off")));
}

TEST(Check, SpendingTheKeyOnTheWrongDoorIsASoftlock) {
  const Report report =
      checked(*sketch(".DSKDE", "[legend]\nK = {class='key', key='key', spent=true}"));
  EXPECT_EQ(report.verdict, Verdict::completable);
  ASSERT_THAT(findings_of(report), ElementsAre(HasSubstr("softlock")));
  EXPECT_THAT(events_of(report.findings[0].witness),
              ElementsAre("take key at (3, 0)", "open door at (1, 0)"));
  EXPECT_THAT(checked(*sketch(".DSKDE")).findings, IsEmpty());
}

TEST(Check, AWideLedgeIntoADeadEndIsOneSoftlockThatNamesIt) {
  const Report report = checked(*sketch(R"(
      E.S..
      #vvv#
      #...#)"));
  EXPECT_EQ(report.verdict, Verdict::completable);
  ASSERT_THAT(findings_of(report), ElementsAre(HasSubstr("after \"cross one-way at (1, 1)\"")));
  EXPECT_EQ(report.findings[0].about.source.line, 5U);
  EXPECT_EQ(report.findings[0].about.source.column, 8U);
  EXPECT_EQ(report.trapped, 6U);
}

TEST(Check, DroppingPastTheKeyStrandsThePlayer) {
  const Report report = checked(*sketch("#r.S>.RE#", red));
  EXPECT_THAT(events_of(report.plan), ElementsAre("take key red", "cross one-way at (4, 0)",
                                                  "pass door red", "reach exit at (7, 0)"));
  ASSERT_THAT(report.findings, SizeIs(1));
  EXPECT_THAT(events_of(report.findings[0].witness), ElementsAre("cross one-way at (4, 0)"));
}

TEST(Check, TheWayIntoASoftlockTakesNoNeedlessKey) {
  const Report report = checked(*sketch(R"(
      rK.S.E
      ###.##
      .<R.D.
      ###.##
      r.D.##)",
                                        red));
  ASSERT_THAT(report.findings, SizeIs(1));
  // The red key at the top lies past the plain one, so there is no way with fewer than two.
  EXPECT_THAT(events_of(report.findings[0].witness),
              ElementsAre("take key at (1, 0)", "take key red", "pass door red",
                          "cross one-way at (1, 2)"));
}

TEST(Check, EachUnreachableItemHasItsCause) {
  const auto cause = [](const std::string& map, const std::string& rest = red) {
    return findings_of(checked(*sketch(map, rest)));
  };
  EXPECT_THAT(cause("ESRr"),
              ElementsAre("item-unreachable: key red lies behind door red, its own door"));
  EXPECT_THAT(cause("ESR*"), ElementsAre(HasSubstr("behind door red, which nothing opens")));
  EXPECT_THAT(cause("SE*"), ElementsAre(HasSubstr("beyond the exit")));
  EXPECT_THAT(cause("ES<*"), ElementsAre(HasSubstr("on the wrong side of one-way at (2, 0)")));
  EXPECT_THAT(cause("ESKD.D*", "[legend]\nK = {class='key', key='key', spent=true}"),
              ElementsAre(HasSubstr("is used up")));
}

TEST(Check, SealedSceneryIsCountedAndNotReported) {
  const Report report = checked(*sketch("SE#.#.."));
  EXPECT_THAT(report.findings, IsEmpty());
  EXPECT_EQ(report.sealed_pockets, 2U);
}

TEST(Check, WithoutAnExitEveryItemMustBeReachable) {
  const Report both = checked(*sketch("*<S>*"));
  EXPECT_EQ(both.verdict, Verdict::completable);
  EXPECT_THAT(events_of(both.plan), Contains("start again"));
  EXPECT_EQ(checked(*sketch("*S#*")).verdict, Verdict::not_completable);
  EXPECT_EQ(checked(*sketch("S..")).verdict, Verdict::unknown);
}

TEST(Check, AWaiverSetsAFindingAsideWithItsReason) {
  const Report report = checked(*sketch("*S#g#*", R"(
      [legend]
      g = {class='item', name='gem'}
      [[waiver]]
      rule = 'item-unreachable'
      subject = 'gem'
      reason = 'a tease')"));
  ASSERT_THAT(report.waived, SizeIs(1));
  EXPECT_EQ(report.waived[0].waived, "a tease");
  EXPECT_THAT(findings_of(report), ElementsAre(HasSubstr("item at (5, 0)")));
}

TEST(Check, AGoalReplacesTheExitWhichStillEndsPlay) {
  EXPECT_THAT(findings_of(checked(*sketch("E.S..", "", {.goal = "4,0"}))), IsEmpty());
  EXPECT_EQ(checked(*sketch("SE.", "", {.goal = "2,0"})).verdict, Verdict::not_completable);
  EXPECT_EQ(checked(*sketch("S#.E", "", {.start = "2,0"})).verdict, Verdict::completable);
  EXPECT_THAT(checked(*sketch("S#.E", "", {.start = "1,0"})).reasons,
              ElementsAre(HasSubstr("in a wall")));
}

TEST(Check, AStartFromWhichThereIsNoWayIsASoftlock) {
  EXPECT_THAT(findings_of(checked(*sketch("SE#S"))),
              ElementsAre(HasSubstr("after \"begin at start at (3, 0)\"")));
}

TEST(Check, AWarpIntoAWallProvesNothing) {
  const std::string warp = "[legend]\nw = {class='warp', x=3, y=0}";
  const Report report = checked(*sketch("Sw##E", warp));
  EXPECT_EQ(report.verdict, Verdict::unknown);
  EXPECT_THAT(findings_of(report),
              ElementsAre(HasSubstr("warp-into-wall: warp at (1, 0) lands in a wall at (3, 0)")));
  EXPECT_THAT(findings_of(checked(*sketch("wS####\n#E", warp))),
              ElementsAre(HasSubstr("warp-into-wall")));
}

TEST(Check, MoreSpentKeysThanCanBeCountedGiveNoFalseVerdict) {
  const std::string spent = "[legend]\nK = {class='key', key='key', spent=true}";
  EXPECT_EQ(checked(*sketch("S" + std::string(63, 'K') + "DE", spent)).verdict,
            Verdict::completable);
  EXPECT_EQ(checked(*sketch("S" + std::string(64, 'K') + "DE", spent)).verdict, Verdict::unknown);
}

TEST(Movement, CornersDecideWhetherADiagonalGapIsAWay) {
  const auto passes = [](const char* map, const std::string& rules) {
    return checked(*sketch(map, "[movement]\n" + rules)).verdict == Verdict::completable;
  };
  EXPECT_FALSE(passes("S#\n#E", "moves = 8\ncorners = 'loose'"));
  EXPECT_TRUE(passes("S#\n#E", "moves = 8\ncorners = 'free'"));
  EXPECT_FALSE(passes("S#\n#E", "moves = 4\ncorners = 'free'"));
  EXPECT_FALSE(passes("SD\n#E", "moves = 8\ncorners = 'loose'"));
  EXPECT_FALSE(passes("S<\n^E", "moves = 8\ncorners = 'free'"));
}

TEST(Movement, ALargeBodyNeedsAWideGapAndOpensAWideDoorOnce) {
  const std::string body =
      "[movement]\nbody = 2\n[legend]\nK = {class='key', key='key', spent=true}";
  EXPECT_EQ(checked(*sketch("S..#..\n.....E", body)).verdict, Verdict::not_completable);
  EXPECT_EQ(checked(*sketch("S..#..\n.....E", "", {.radius = 1})).verdict,
            Verdict::not_completable);
  EXPECT_EQ(checked(*sketch("S..D..\n..KD.E", body)).verdict, Verdict::completable);
  // Two doors abreast take two keys at once.
  const std::string twin = body + "\nd = {class='door', key='key'}";
  EXPECT_EQ(checked(*sketch("S..D..\n..Kd.E", twin)).verdict, Verdict::not_completable);
  EXPECT_EQ(checked(*sketch("S.KD..\n..Kd.E", twin)).verdict, Verdict::completable);
}

TEST(Movement, HexesHaveSixNeighbours) {
  const auto level = sketch(R"(
      # . . #
       . S . #
      # . . E)",
                            "shape = 'hex'");
  for (const char* next : {"1,0", "2,0", "0,1", "2,1", "1,2", "2,2"})
    EXPECT_EQ(route(*level, "start", next).length, 1) << next;
  EXPECT_EQ(route(*level, "start", "exit").length, 2);
}

TEST(Routes, TakeDoorsAsTheyStandAtTheStart) {
  const auto level = sketch("SKD.E#.");
  EXPECT_EQ(route(*level, "start", "exit").status, RouteStatus::shut);
  EXPECT_EQ(route(*level, "start", "exit", true).length, 4);
  EXPECT_EQ(route(*level, "start", "6,0").status, RouteStatus::no_way);
  EXPECT_EQ(route(*level, "5,0", "-1,0").status, RouteStatus::start_blocked);
  EXPECT_EQ(route(*level, "0,0", "9,9").status, RouteStatus::goal_blocked);
}

TEST(Routes, FollowWarpsAndOneWayTiles) {
  const auto level = sketch("S.w#..>.E", "[legend]\nw = {class='warp', x=4, y=0}");
  const Route found = route(*level, "start", "exit");
  EXPECT_EQ(found.length, 6);
  EXPECT_THAT(found.points, ElementsAre(Vec3{0, 0}, Vec3{2, 0}, Vec3{4, 0}, Vec3{8, 0}));
  EXPECT_EQ(route(*level, "exit", "4,0").status, RouteStatus::no_way);
}

TEST(Routes, AreTheSameByTheGeneralMethodAsByTheTunedOne) {
  for_all_seeds(150, [](Dice& dice, int size) {
    const int side = 3 + size / 8;
    std::string map;
    for (int i = 0; i < side * side; ++i) {
      map += dice.percent(30) ? '#' : '.';
      if (i % side == side - 1) map += '\n';
    }
    const std::string rules =
        std::string("[movement]\nmoves = ") + (dice.percent(25) ? "4" : "8") +
        "\ncorners = " + std::array{"'strict'", "'loose'", "'free'"}[dice.below(3)];
    const auto tuned = sketch(map, rules);
    // A one-way tile that nothing reaches is enough to rule the tuned method out.
    const auto general = sketch(map + "#\n>", rules);
    for (int i = 0; i < 10; ++i) {
      const auto cell = [&] {
        return std::to_string(dice.below(side)) + "," + std::to_string(dice.below(side));
      };
      const std::string from = cell();
      const std::string to = cell();
      ASSERT_EQ(route(*tuned, from, to).status, route(*general, from, to).status);
      ASSERT_EQ(route(*tuned, from, to).length, route(*general, from, to).length);
    }
  });
}

}  // namespace
}  // namespace wend::test
