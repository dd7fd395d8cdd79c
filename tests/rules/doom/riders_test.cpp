#include "rules/doom/fixture.hpp"
#include <wend/rules/doom/map.hpp>
#include <wend/walk/walk.hpp>

// Voodoo dolls and other things on conveyors, with the engine as the judge of every pass.
namespace wend::test {
namespace {

using namespace doom;

/// A corridor from the start to an exit, through sectors with tags 1 and 4, and a sealed conveyor
/// that runs east from a doll.
struct Closet : Draft {
  explicit Closet(double door_ceiling = 0, int rider = 1) {
    room(rect(0, 0, 768, 128));
    room(rect(256, 0, 272, 128), {.ceiling = door_ceiling, .tag = 1});
    room(rect(512, 0, 528, 128), {.tag = 4});
    line({768, 128}, {768, 0}, {11});
    room(rect(0, 256, 1024, 320), {.tag = 2});
    line({0, 320}, {128, 320}, {252, 2});
    thing(rider, {48, 288});
  }

  void trigger(double x, int special, int tag = 1) { line({x, 320}, {x, 256}, {special, tag}); }
  void gate(double x, int tag = 3) { room(rect(x, 256, x + 8, 320), {.ceiling = 0, .tag = tag}); }
  void wall_switch(double x, int special, int tag = 3) {
    line({x, 128}, {x + 32, 128}, {special, tag});
  }
};

class DoomRiders : public DoomEngine {
 protected:
  /// A map that passes without assumptions must be finished by the engine, under both rules.
  static Report judged(Draft draft) {
    draft.thing(1, {48, 64});
    const Map map = draft.map();
    Report report;
    for (const Compat compat : {Compat::boom, Compat::mbf21}) {
      const std::unique_ptr<Level> level = must(make_level(map, {}, {compat}));
      const Web web = level->derive();
      report = check(*level, web);
      if (report.verdict != yes || !report.assumes.empty()) continue;
      const Walk walked = must(walk(*level, web, {.straight = true, .plan = &report.plan}));
      EXPECT_TRUE(walked.walked());
      std::vector<Intent> intents = walked.playthroughs.back().intents;
      intents.emplace_back();
      EXPECT_GT(replay(freedoom(2), must(demo_of(*level, intents)), wad_of(map)).exit_tics, 0);
    }
    return report;
  }

  static auto passes() {
    return testing::AllOf(testing::Field(&Report::verdict, yes),
                          testing::Field(&Report::findings, IsEmpty()));
  }
};

TEST_F(DoomRiders, ADollThatNothingHoldsRunsAtOnce) {
  for (const auto& [special, verdict] :
       {std::pair(2, yes), std::pair(52, yes), std::pair(35, no), std::pair(4, Verdict::unknown)}) {
    Closet closet;
    closet.trigger(128, special);
    EXPECT_EQ(judged(closet).verdict, verdict) << special;
  }
}

TEST_F(DoomRiders, ADollWaitsForItsGate) {
  Closet closet;
  closet.gate(96);
  closet.trigger(160, 2);
  EXPECT_EQ(judged(closet).verdict, no);
  for (const int special : {103, 63, 29}) {
    Closet opened = closet;
    opened.wall_switch(100, special);
    const Report report = judged(opened);
    EXPECT_THAT(report, passes()) << special;
    EXPECT_THAT(report.plan.events,
                testing::Contains(testing::Field(&Event::text, HasSubstr("wait for voodoo doll"))));
  }
}

TEST_F(DoomRiders, AGateThatShutsAgainLetsADollThroughOnce) {
  for (const auto& [special, verdict] : {std::pair(29, no), std::pair(63, yes)}) {
    Closet closet;
    closet.gate(96);
    closet.gate(960);
    closet.trigger(1000, 2);
    closet.wall_switch(100, special);
    EXPECT_EQ(judged(closet).verdict, verdict) << special;
  }
}

TEST_F(DoomRiders, OneDollReleasesAnother) {
  Closet closet;
  closet.trigger(128, 2, 3);
  closet.room(rect(0, 400, 512, 464), {.tag = 2});
  closet.room(rect(96, 400, 104, 464), {.ceiling = 0, .tag = 3});
  closet.line({200, 464}, {200, 400}, {2, 1});
  closet.thing(1, {48, 432});
  EXPECT_THAT(judged(closet), passes());
}

TEST_F(DoomRiders, ADollThatLoopsServesASwitchEachTime) {
  // Each lap raises the floor of a pit by 24, and the player needs two.
  Closet closet(128);
  closet.room(rect(0, 0, 256, 128), {.floor = -72, .ceiling = 128, .tag = 5});
  closet.gate(96);
  closet.trigger(900, 92, 5);
  closet.trigger(960, 97, 2);
  closet.thing(14, {48, 288});
  closet.wall_switch(100, 63);
  EXPECT_EQ(judged(closet).verdict, yes);
}

TEST_F(DoomRiders, ADollBringsAKey) {
  Closet closet;
  closet.line({256, 128}, {256, 0}, {32});
  closet.room(rect(900, 256, 1024, 320));
  closet.thing(5, {950, 288});
  EXPECT_THAT(judged(closet), passes());
}

TEST_F(DoomRiders, WhatOnlySomeSkillsHaveIsNoSureScript) {
  constexpr std::uint32_t hard = 4;
  Closet keyed;
  keyed.line({256, 128}, {256, 0}, {32});
  keyed.room(rect(900, 256, 1024, 320));
  keyed.thing(5, {950, 288}, 0, hard);
  EXPECT_EQ(judged(keyed).verdict, Verdict::unknown);

  Closet candle(0, 2014);
  candle.thing(34, {300, 288}, 0, hard);
  candle.trigger(400, 0x3CA0);
  candle.gate(96);
  EXPECT_EQ(judged(candle).verdict, Verdict::unknown);
}

TEST_F(DoomRiders, ADollThatShutsTheWayMayBeOutrun) {
  Closet closet(128);
  closet.trigger(900, 3);
  EXPECT_THAT(judged(closet).reasons, ElementsAre(HasSubstr("before the player gets there")));
}

TEST_F(DoomRiders, ADollThatShutsThePlayerInIsASoftlock) {
  Closet closet(128);
  closet.gate(96);
  closet.trigger(160, 3);
  closet.wall_switch(100, 103);
  const Report report = judged(closet);
  EXPECT_NE(report.verdict, no);
  EXPECT_THAT(report.findings, ElementsAre(testing::Field(&Finding::rule, "softlock")));
}

TEST_F(DoomRiders, ATrapForAPlayerWhoOutrunsADollIsADoubt) {
  // The doll shuts a side room, long after a player could have run into it.
  Closet closet(128);
  closet.room(rect(32, -16, 96, 0), {.tag = 5});
  closet.room(rect(0, -128, 128, -16));
  closet.trigger(900, 3, 5);
  EXPECT_THAT(judged(closet).reasons, ElementsAre(HasSubstr("can get stuck")));
}

TEST_F(DoomRiders, ABarrelThatCannotBeFollowedMayShutTheWay) {
  Closet closet(128, 2035);
  closet.trigger(400, 0x3CE0);
  EXPECT_NE(judged(closet).verdict, yes);
  closet.thing(3002, {200, 288});
  EXPECT_EQ(judged(closet).verdict, Verdict::unknown);
}

TEST_F(DoomRiders, AThingThatOnlySomeSkillsHaveMayHoldADoll) {
  constexpr std::uint32_t easy = 1;
  constexpr std::uint32_t hard = 4;
  Closet held_on_easy;
  held_on_easy.thing(30, {200, 288}, 0, easy);
  held_on_easy.trigger(400, 2);
  EXPECT_EQ(judged(held_on_easy).verdict, Verdict::unknown);

  Closet lands_on_hard;
  lands_on_hard.room(rect(0, 400, 512, 464), {.tag = 5});
  lands_on_hard.line({0, 464}, {128, 464}, {252, 5});
  lands_on_hard.trigger(128, 97, 5);
  lands_on_hard.thing(14, {48, 432}, 0, hard);
  lands_on_hard.line({200, 464}, {200, 400}, {2, 1});
  EXPECT_EQ(judged(lands_on_hard).verdict, Verdict::unknown);
}

TEST_F(DoomRiders, ThePlayerDiesWithADoll) {
  Closet crushed_at_once(128);
  crushed_at_once.trigger(128, 25, 2);
  EXPECT_THAT(judged(crushed_at_once).reasons, testing::Contains(HasSubstr("kills the player")));

  Closet crushed_on_the_way(128, 2014);
  crushed_on_the_way.room(rect(0, 400, 64, 464), {.tag = 5});
  crushed_on_the_way.thing(1, {32, 432});
  crushed_on_the_way.line({512, 128}, {512, 0}, {25, 5});
  EXPECT_THAT(judged(crushed_on_the_way).reasons, ElementsAre(HasSubstr("kills the player")));
}

TEST_F(DoomRiders, WhatTimingDecidesIsADoubt) {
  // The door is still opening when the line that would shut it is crossed.
  Closet busy;
  busy.trigger(128, 2);
  busy.trigger(140, 3);
  EXPECT_THAT(judged(busy).reasons, testing::Contains(HasSubstr("cannot follow")));

  Closet crowded;
  crowded.thing(3002, {200, 288});
  crowded.trigger(1000, 2);
  EXPECT_THAT(judged(crowded).reasons, testing::Contains(HasSubstr("cannot follow")));
}

TEST_F(DoomRiders, ABarrelOrACandleCrossesWhatAMonsterCould) {
  for (const int rider : {2035, 34}) {
    for (const auto& [special, verdict] : {std::pair(0x3CA0, yes), std::pair(0x3C20, no)}) {
      Closet closet(0, rider);
      closet.trigger(128, special);
      EXPECT_EQ(judged(closet).verdict, verdict) << rider;
    }
  }
}

TEST_F(DoomRiders, AKeyThatIsCarriedOffIsADoubt) {
  Closet closet(0, 34);
  closet.line({256, 128}, {256, 0}, {32});
  closet.room(rect(96, 96, 224, 128), {.tag = 2});
  closet.thing(5, {128, 108});
  EXPECT_THAT(judged(closet).reasons, ElementsAre(HasSubstr("carried off")));
}

}  // namespace
}  // namespace wend::test
