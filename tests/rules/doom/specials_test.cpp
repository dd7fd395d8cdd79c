#include "rules/doom/map/specials.hpp"

#include <set>

#include "rules/doom/fixture.hpp"
#include "support/doom.hpp"
#include "support/support.hpp"

namespace wend::test {
namespace {

using namespace doom;

/// Sector 1 (tag 1, floor 32, ceiling 96) among four others. Line 0 has the special, and the tag.
Draft crossroads(int special, int tag = 1) {
  Draft draft;
  draft.room(rect(-64, 0, 0, 64), {.floor = 0, .ceiling = 128, .special = 7, .picture = "NUKAGE1"});
  draft.room(rect(0, 0, 64, 64), {.floor = 32, .ceiling = 96, .special = 5, .tag = 1});
  draft.room(rect(64, 0, 128, 64), {.floor = 16, .ceiling = 200, .picture = "FLAT1"});
  draft.room(rect(0, 64, 64, 128), {.floor = 40, .ceiling = 160, .picture = "FLAT1"});
  draft.room(rect(0, -64, 64, 0), {.floor = 72, .ceiling = 140, .picture = "FLAT1"});
  draft.line({0, 64}, {0, 0}, {special, tag});
  return draft;
}

std::vector<Motion> motions_from(const MapData& map_data, SectorId busy = {}) {
  const auto heights = [&](SectorId id) {
    const sectors::Sector& sector = map_data.plan().sectors[id.index()];
    return Heights{to_fixed(sector.floor), to_fixed(sector.ceiling)};
  };
  const auto is_busy = [&](SectorId id, Plane /*plane*/) { return id == busy; };
  std::vector<Motion> motions;
  motions_of(map_data, LineId(0), {heights, is_busy}, motions);
  return motions;
}

TEST(DoomSpecials, EachFamilyMakesForItsHeight) {
  struct Case {
    int special;
    Plane plane;
    int target;
    double speed;
  };
  constexpr Plane floor = Plane::floor;
  constexpr Plane ceiling = Plane::ceiling;
  const std::vector<Case> cases{
      {1, ceiling, 124, 2},
      {112, ceiling, 124, 8},
      {3, ceiling, 32, 2},
      {62, floor, 0, 4},
      {38, floor, 0, 1},
      {19, floor, 72, 1},
      {36, floor, 80, 4},
      {18, floor, 40, 1},
      {20, floor, 40, 0.5},
      {5, floor, 96, 1},
      {56, floor, 88, 1},
      {58, floor, 56, 1},
      {14, floor, 64, 0.5},
      {140, floor, 544, 1},
      {40, ceiling, 200, 1},
      {41, ceiling, 32, 1},
      {44, ceiling, 40, 1},
      {6, ceiling, 40, 2},
      {7, floor, 40, 0.25},
      {219, floor, 16, 1},
      {199, ceiling, 128, 1},
      {200, ceiling, 72, 1},
      {0x6000 + (2 << 7) + (3 << 3), floor, 16, 8},     // Down to the next floor.
      {0x6000 + (7 << 7) + (1 << 6), floor, 64, 1},     // Up by 32.
      {0x4000 + (2 << 7) + (1 << 6), ceiling, 128, 1},  // Up to the next ceiling.
      {0x3C00 + (3 << 5) + (1 << 3), ceiling, 32, 4},   // A door that shuts.
      {0x3400 + (1 << 8), floor, 16, 2},                // A lift to the next floor.
      {0x3000 + (3 << 6) + (2 << 3), floor, 8, 2},      // Stairs down by 24.
      {0x2F80 + (2 << 3) + 2, ceiling, 40, 4}};
  for (const auto& [special, plane, target, speed] : cases) {
    SCOPED_TRACE(special);
    const auto map_data = crossroads(special).map_data(special > 141 ? boom : Settings{});
    const std::vector<Motion> motions = motions_from(*map_data);
    ASSERT_THAT(motions, SizeIs(1));
    EXPECT_EQ(motions[0].sector, SectorId(1));
    EXPECT_EQ(motions[0].plane, plane);
    EXPECT_EQ(motions[0].target, target * one);
    EXPECT_EQ(motions[0].speed, speed * one);
    EXPECT_THAT(motions_from(*map_data, SectorId(1)), IsEmpty());
  }
}

TEST(DoomSpecials, AnElevatorKeepsItsHeadroom) {
  const std::vector<Motion> motions = motions_from(*crossroads(229).map_data(boom));
  ASSERT_THAT(motions, SizeIs(2));
  EXPECT_EQ(motions[1].target, 104 * one);
  EXPECT_EQ(motions[0].target, 40 * one);
}

TEST(DoomSpecials, AFloorCanTakeOverAnothersDamage) {
  const auto special_after = [](int line) {
    return motions_from(*crossroads(line).map_data()).at(0).special;
  };
  EXPECT_EQ(special_after(37), 7);
  EXPECT_EQ(special_after(59), 7);
  EXPECT_EQ(special_after(20), 0);
  EXPECT_EQ(special_after(38), std::nullopt);
}

TEST(DoomSpecials, OnlyVanillaMovesTheSectorsWithoutATag) {
  EXPECT_THAT(motions_from(*crossroads(38, 0).map_data()), SizeIs(4));
  EXPECT_THAT(motions_from(*crossroads(38, 0).map_data(boom)), IsEmpty());
}

TEST(DoomSpecials, EveryNumberIsAccountedFor) {
  const std::set<int> passive{48,  85,  125, 126, 213, 214, 215, 216, 217, 218, 223, 224,
                              225, 226, 242, 245, 246, 247, 248, 249, 250, 251, 252, 253,
                              254, 255, 260, 261, 264, 265, 266, 267, 268, 269};
  for (int number = 1; number <= 269; ++number) {
    SCOPED_TRACE(number);
    const Special special = special_of(number, Compat::boom);
    EXPECT_NE(special.effect, Effect::unknown);
    EXPECT_EQ(special.trigger == Trigger::none, passive.contains(number));
    EXPECT_EQ(special_of(number, Compat::vanilla).trigger,
              number > 141 || number == 78 ? Trigger::none : special.trigger);
  }
  for (const int number : {-1, 270, 340, 0x2F7F, 0x8000}) {
    EXPECT_EQ(special_of(number, Compat::boom).effect, Effect::unknown);
    EXPECT_EQ(special_of(number, Compat::vanilla).effect, Effect::nothing);
  }
  EXPECT_TRUE(wants_boom(*crossroads(160).map_data()));
  EXPECT_FALSE(wants_boom(*crossroads(85).map_data()));
  EXPECT_FALSE(wants_boom(*crossroads(62).map_data()));
}

TEST(DoomSpecials, LocksNameTheirKeys) {
  const auto locks = [](int number) { return special_of(number, Compat::boom).locks; };
  EXPECT_THAT(locks(1), IsEmpty());
  EXPECT_THAT(locks(26), ElementsAre(1 | 8));
  EXPECT_THAT(locks(34), ElementsAre(2 | 16));
  EXPECT_THAT(locks(135), ElementsAre(4 | 32));
  EXPECT_THAT(locks(0x3800), ElementsAre(63));
  EXPECT_THAT(locks(0x3800 + (4 << 6)), ElementsAre(32));
  EXPECT_THAT(locks(0x3A00 + (4 << 6)), ElementsAre(4 | 32));
  EXPECT_THAT(locks(0x3800 + (7 << 6)), ElementsAre(1, 2, 4, 8, 16, 32));
  EXPECT_THAT(locks(0x3A00 + (7 << 6)), ElementsAre(9, 18, 36));
}

TEST(DoomSpecials, BossesDependOnTheMapsName) {
  Draft draft = crossroads(0);
  draft.thing(3003, {32, 32});
  draft.thing(16, {32, 32});
  EXPECT_THAT(bosses_of(*draft.map_data({}, "E1M7")), IsEmpty());
  EXPECT_THAT(bosses_of(*draft.map_data({}, "E3M8")), IsEmpty());
  EXPECT_EQ(bosses_of(*draft.map_data({}, "E1M8")).at(0).tag, 666);
  EXPECT_TRUE(bosses_of(*draft.map_data({}, "E2M8")).at(0).ends_level);
}

TEST(DoomMapData, ThingsAreThoseOfTheSkill) {
  Draft draft = crossroads(0);
  draft.thing(1, {32, 32}, 0, 0);
  draft.thing(5, {32, 32}, 0, 1);
  draft.thing(54, {96, 32}, 0, 4);
  draft.thing(2012, {32, 32}, 0, 7 | 16);
  draft.thing(1, {-32, 32});
  const auto names = [&](int skill) {
    const auto map_data = draft.map_data({.skill = skill});
    EXPECT_EQ(map_data->start()->at, (Vec2{-32, 32}));
    std::vector<std::string> all;
    for (const PlacedThing& thing : map_data->things()) all.emplace_back(thing.name);
    return all;
  };
  EXPECT_THAT(names(2), ElementsAre("voodoo doll", "blue card"));
  EXPECT_THAT(names(3), ElementsAre("voodoo doll"));
  EXPECT_THAT(names(4), ElementsAre("voodoo doll", "tree"));
}

}  // namespace
}  // namespace wend::test
