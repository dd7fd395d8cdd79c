#include "support/greybox.hpp"
#include <wend/walk/walk.hpp>

namespace wend::test::greybox {
namespace {

const std::string sealed = "exit-unreachable";

TEST(MeshBody, IsAPersonInGltfAndFollowsTheRulesAndThenTheOptions) {
  const Nodes doorway =
      ground + ends +
      Nodes{box("A", {6, 0, -4}, {6.2, 4, 1.55}), box("B", {6, 0, 2.45}, {6.2, 4, 8})};
  EXPECT_EQ(outcome(doorway), "pass");
  EXPECT_THAT(level(doorway)->about().guesses,
              Contains(HasSubstr("radius 0.3, height 1.8, step 0.35")));
  EXPECT_EQ(outcome(doorway, "[body]\nradius = 0.8\n"), sealed);
  const auto both = level(doorway, "[body]\nradius = 0.8\nslope = 30\n", "", {.radius = 0.2});
  EXPECT_EQ(fact(*both, "radius"), "0.2");
  EXPECT_EQ(fact(*both, "slope"), "30");

  Folder folder;
  const auto obj = folder.write("a.obj", "v 0 0 0\nv 0 0 9\nv 9 0 9\nf 1 2 3\n");
  EXPECT_EQ(fact(*must(formats::open_one(obj)), "radius"), "0.6");
  write(folder, doorway);
  const auto typed = folder.write("b.wend.toml", "version = 1\n[scene]\nmesh = 'level.gltf'\n");
  EXPECT_EQ(fact(*must(formats::open_one(typed)), "radius"), "0.6");
}

TEST(MeshUnknowns, WhatLooksLikeADoorIsNeitherWallNorAir) {
  for (const auto& [name, more] : {std::pair<std::string, std::string>("Door", ""),
                                   {"SM_IronGate.002", ""},
                                   {"Trigger_Boss", ""},
                                   {"Breakable wall", ""},
                                   {"Slab", R"(, "extras": {"locked": true})"},
                                   {"Slab", R"(, "extras": {"requires": ["gem"]})"}}) {
    EXPECT_THAT(settled(ground + ends + Nodes{barrier(name, more)}),
                ElementsAre(doubts(name), "pass", sealed));
    EXPECT_EQ(outcome(ground + ends + Nodes{box(name, {6, 0, 0}, {6.2, 2, 2}, more)}), "pass");
  }
  for (const char* name : {"Wall", "Door_Frame", "Gatehouse", "Outdoor", "Platform"})
    EXPECT_EQ(outcome(ground + ends + Nodes{barrier(name)}), sealed) << name;
}

TEST(MeshUnknowns, SoIsAGroupAnEmptyATargetAndWhatIsAnimated) {
  EXPECT_THAT(
      settled(Nodes{empty("Gate", {}, R"(, "children": [1])"), barrier("Bars")} + ground + ends),
      ElementsAre(doubts("Gate"), "pass", sealed));
  const Nodes posts = {box("A", {6, 0, -4}, {6.2, 4, 1}), box("B", {6, 0, 3}, {6.2, 4, 8}),
                       box("C", {6, 2, 1}, {6.2, 4, 3})};
  EXPECT_THAT(settled(ground + ends + posts + Nodes{empty("Door", {6, 0, 2})}),
              ElementsAre(doubts("Door"), "pass", sealed));
  EXPECT_THAT(settled(ground + ends +
                      Nodes{barrier("Slab"),
                            empty("Lever", {2, 0, 1}, R"(, "extras": {"target": "Slab"})")}),
              ElementsAre(doubts("Slab"), "pass", sealed));
  const std::string animation = R"(, "animations": [{"samplers": [{"output": 1}],
      "channels": [{"sampler": 0, "target": {"node": 0, "path": "translation"}}]}])";
  EXPECT_THAT(settled(Nodes{barrier("Slab")} + ground + ends, "", animation),
              ElementsAre(doubts("Slab"), "pass", sealed));
}

TEST(MeshUnknowns, ADoorIsWalkedAroundAndOpensNoOtherWall) {
  const auto open = level(ground + ends + Nodes{box("Trigger", {5, -0.1, 1}, {7, 0, 4})});
  const Walk done = must(walk(*open, open->derive()));
  ASSERT_TRUE(done.walked());
  for (const Spot& spot : done.playthroughs.back().spots)
    EXPECT_FALSE(spot.at.x > 5 && spot.at.x < 7 && spot.at.z > 1);
  EXPECT_EQ(outcome(ground + ends + Nodes{barrier("Wall"), box("Door", {3, 0, -4}, {3.2, 4, 8})}),
            sealed);
}

TEST(MeshUnknowns, ADoorShutsARouteAndAWallLeavesNone) {
  const auto shut = level(ground + ends + Nodes{barrier("Door")});
  EXPECT_EQ(route(*shut, "start", "exit").status, RouteStatus::shut);
  EXPECT_NEAR(route(*shut, "start", "exit", true).length, 10, 0.5);
  const auto walled =
      level(ground + ends + Nodes{barrier("Wall"), box("Door", {3, 0, 0}, {3.2, 2, 1})});
  EXPECT_EQ(route(*walled, "start", "exit").status, RouteStatus::no_way);
}

TEST(MeshUnknowns, APitWhoseOnlyWayOutIsADoorIsInDoubt) {
  const Nodes pit = {box("Top", {0, -4, 0}, {4, 0, 4}), box("Low", {4, -4, 0}, {12, -3, 4}),
                     empty("Exit", {3, 0, 2}), empty("Exit.001", {11, -3, 2})};
  EXPECT_EQ(outcome(start + pit), "pass");
  EXPECT_THAT(settled(start + pit + Nodes{box("Door", {9, -3, -6}, {9.2, 4, 10})}),
              ElementsAre(doubts("Door"), "pass", "softlock"));
}

TEST(MeshUnknowns, WhatMayCarryTheBodyKeepsALevelFromBeingCondemned) {
  const Nodes cliff =
      ground + start + Nodes{box("Cliff", {8, 0, 0}, {12, 4, 4}), empty("Exit", {11, 4, 2})};
  EXPECT_EQ(outcome(cliff), sealed);
  EXPECT_THAT(settled(cliff + Nodes{box("Ladder", {7.9, 0, 1}, {8, 4, 2})}),
              ElementsAre(doubts("Ladder"), sealed, sealed, "pass"));
  EXPECT_EQ(outcome(cliff + Nodes{box("Ladder", {3, 0, 1}, {3.1, 4, 2})}), sealed);
  EXPECT_THAT(settled(cliff + Nodes{box("Teleporter", {4, 0, 0}, {5, 0.1, 1})}),
              ElementsAre(doubts("Teleporter"), sealed, sealed));
  EXPECT_THAT(settled(cliff + Nodes{box("MovingPlatform", {4, 9, 0}, {6, 9.2, 2})}),
              ElementsAre(doubts("MovingPlatform"), sealed, sealed));
  EXPECT_EQ(outcome(ground + ends +
                    Nodes{box("Teleporter", {4, 0, 0}, {5, 0.1, 1}),
                          box("Lift", {8, 0, 3}, {9, 0.2, 4})}),
            "pass");
}

TEST(MeshUnknowns, AHazardIsNoSureFloorAndAStartOnOneIsNoError) {
  const Nodes banks = {box("A", {0, -1, 0}, {2, 0, 4}), box("B", {10, -1, 0}, {12, 0, 4})};
  EXPECT_THAT(settled(banks + ends + Nodes{box("Lava", {2, -1, 0}, {10, -0.1, 4})}),
              ElementsAre(doubts("Lava"), sealed, "pass", sealed));
  const Nodes lift = ends + Nodes{box("Elevator", {0, -1, 0}, {12, 0, 4})};
  EXPECT_THAT(checked(*level(lift)).reasons, ElementsAre(HasSubstr("the start rests on Elevator")));
  EXPECT_EQ(outcome(lift, "[[wall]]\nname = 'Elevator'\n"), "pass");
}

TEST(MeshUnknowns, AKeyOutOfReachIsInDoubt) {
  const Nodes near = ground + start + Nodes{empty("Item", {4, 0, 2}), barrier("Wall")};
  EXPECT_THAT(outcome(near + Nodes{empty("RedKey", {11, 0, 2})}), "unknown");
  EXPECT_EQ(outcome(near + Nodes{box("RedKey", {2, 1, 3}, {2.3, 1.1, 3.1})}), "pass");
}

TEST(MeshMarkers, TheUsualNamesAreKnown) {
  for (const auto& [from, to] : {std::pair("PlayerStart", "Goal"),
                                 {"spawn_point", "Finish"},
                                 {"info_player_start", "LevelEnd"},
                                 {"Start.001", "exit_cellar"}}) {
    const Nodes open =
        ground + Nodes{empty(from, {1, 0, 2}), empty(to, {11, 0, 2}), empty("Item", {2, 0, 2})};
    EXPECT_EQ(outcome(open), "pass") << to;
    EXPECT_EQ(outcome(open + Nodes{barrier("Wall")}), sealed) << to;
  }
}

TEST(MeshMarkers, OthersAreDoubtedAndRulesPickThem) {
  const Nodes near = ground + start + Nodes{empty("Item", {2, 0, 2})};
  for (const std::string name : {"Exti", "End", "GoalFlag"}) {
    EXPECT_EQ(outcome(near + Nodes{empty(name, {11, 0, 2})}), "pass");
    EXPECT_THAT(settled(near + Nodes{empty(name, {11, 0, 2}), barrier("Wall")}),
                ElementsAre(doubts(name), sealed, "pass"));
  }
  EXPECT_THAT(settled(ground + Nodes{empty("Player", {1, 0, 2}), empty("Exit", {11, 0, 2})}),
              ElementsAre(doubts("Player"), "pass"));
  const Nodes odd = ground + Nodes{empty("Hero", {1, 0, 2}), box("Throne", {10, 0, 1}, {11, 1, 2})};
  const std::string rules = "[[start]]\nname = 'Hero'\n[[exit]]\nname = 'Thr*'\n";
  EXPECT_EQ(outcome(odd, rules), "pass");
  EXPECT_EQ(outcome(odd + Nodes{barrier("Wall"), empty("Exit", {3, 0, 2})}, rules), sealed);
}

TEST(MeshMarkers, ALesserNameNeverMakesUpForASealedExit) {
  const Nodes walled = ground + start + Nodes{barrier("Wall")};
  for (const std::string name : {"Goal", "Exit_Hint"})
    EXPECT_EQ(outcome(walled + Nodes{empty("Exit", {11, 0, 2}), empty(name, {3, 0, 2})}),
              "unknown");
  EXPECT_EQ(outcome(walled + Nodes{empty("Goal", {11, 0, 2}), empty("Exit", {3, 0, 2})}),
            "unknown");
  EXPECT_EQ(outcome(walled + Nodes{empty("Exit", {11, 0, 2}), empty("Exit_B", {3, 0, 2})}), "pass");
}

TEST(MeshMarkers, LightsAndCamerasAreNone) {
  const Nodes walled = ground + ends + Nodes{barrier("Wall")};
  for (const std::string& node :
       {empty("Exit.001", {3, 2, 2}, R"(, "extensions": {"KHR_lights_punctual": {"light": 0}})"),
        empty("Exit.001", {3, 1, 2}, R"(, "camera": 0)"), empty("Exit_Light", {3, 1, 2})}) {
    EXPECT_EQ(outcome(walled + Nodes{node}), sealed) << node;
  }
}

TEST(MeshMarkers, EveryStartHasToWork) {
  const Nodes two = ground + ends + Nodes{empty("Start.001", {3, 0, 2})};
  EXPECT_EQ(outcome(two), "pass");
  const Nodes split = ground + Nodes{empty("Start", {9, 0, 2}), empty("Exit", {11, 0, 2}),
                                     empty("Start.001", {1, 0, 2}), barrier("Wall")};
  EXPECT_THAT(settled(split), ElementsAre(doubts("Start.001"), sealed, "pass"));
}

TEST(MeshMarkers, NoneSwallowsAWall) {
  const Nodes parent = {empty("Item", {2, 0, 2}, R"(, "children": [1])")};
  EXPECT_EQ(outcome(parent + Nodes{box("Slab", {4, 0, -6}, {4.2, 4, 6})} + ground + ends), sealed);
  EXPECT_EQ(outcome(parent + Nodes{box("Model", {-0.5, 0, -0.5}, {0.5, 2, 0.5})} + ground + ends),
            "pass");
  EXPECT_THAT(settled(ground + ends + Nodes{barrier("Item.003")}),
              ElementsAre(doubts("Item.003"), "pass", sealed));
  EXPECT_EQ(outcome({box("Start", {0, -0.2, 0}, {4, 0, 4}), box("Floor", {4, -1, 0}, {12, 0, 4}),
                     empty("Exit", {11, 0, 2})}),
            "pass");
}

TEST(MeshMarkers, AStartWithNothingUnderItIsGroundHoweverThick) {
  EXPECT_EQ(outcome({box("Start", {0, -2, 0}, {4, 0, 4}), box("Floor", {4, -1, 0}, {12, 0, 4}),
                     empty("Exit", {11, 0, 2})}),
            "pass");
}

TEST(MeshMarkers, AGroupThatWasNeverMovedIsWhereItsShapesAre) {
  const Nodes group =
      Nodes{empty("Exit", {}, R"(, "children": [1])"), box("Flag", {10, 0, 1}, {11, 2, 2})} +
      ground + start;
  EXPECT_EQ(outcome(group), "pass");
  EXPECT_EQ(outcome(group + Nodes{barrier("Wall")}), sealed);
}

TEST(MeshMarkers, ExtrasOutrankANameAndALockedExitIsDoubted) {
  const auto exit = [](const std::string& name, const std::string& extras) {
    return ground + start +
           Nodes{box(name, {10, 0, 1}, {11, 2, 2}, cat(R"(, "extras": {)", extras, "}"))};
  };
  EXPECT_EQ(outcome(exit("Door", R"("wend": "exit")")), "pass");
  EXPECT_EQ(outcome(exit("Exit", R"("locked": false)")), "pass");
  EXPECT_EQ(outcome(exit("Exit", R"("requires": "gem")")), "unknown");
}

TEST(MeshMarkers, AShapeIsReachedAtAnyPart) {
  const Nodes walled = ground + start + Nodes{barrier("Wall")};
  const auto through = level(walled + Nodes{box("Exit", {5, 0, 0}, {11, 3, 4})});
  EXPECT_EQ(outcome(checked(*through)), "pass");
  EXPECT_TRUE(must(walk(*through, through->derive())).walked());
  EXPECT_EQ(outcome(walled + Nodes{box("Exit", {6.6, 0, 1}, {11, 3, 3})}), sealed);
}

TEST(MeshCollision, FollowsGodot) {
  const Nodes marked = ends + Nodes{box("Floor-col", {0, -1, 0}, {12, 0, 4})};
  EXPECT_EQ(outcome(marked + Nodes{barrier("Ivy")}), "pass");
  EXPECT_EQ(outcome(marked + Nodes{barrier("Ivy")}, "[[wall]]\nname = 'Ivy'\n"), sealed);
  EXPECT_EQ(outcome(marked + Nodes{barrier("Fence-colonly.001")}), sealed);
  EXPECT_EQ(outcome(marked + Nodes{barrier("Rock-convcolonly")}), sealed);
  EXPECT_EQ(outcome(ground + ends + Nodes{barrier("Guide-noimp")}), "pass");
  EXPECT_EQ(
      outcome(ends + Nodes{box("A-col", {0, -1, 0}, {2, 0, 4}), box("Mist", {2, -1, 0}, {10, 0, 4}),
                           box("B-col", {10, -1, 0}, {12, 0, 4})}),
      sealed);
  EXPECT_EQ(outcome(ground + ends + Nodes{box("Rock-col", {5, 0, 0}, {6, 1, 1})}), "unknown");
  EXPECT_EQ(outcome(ground + ends + Nodes{box("Doric_col", {5, 0, 0}, {6, 3, 1})}), "pass");
}

TEST(MeshCollision, FollowsUnrealAndExtras) {
  const Nodes ivy = ground + ends + Nodes{barrier("SM_Ivy")};
  EXPECT_EQ(outcome(ivy + Nodes{box("UCX_SM_Ivy_01", {6, 0, 0}, {6.2, 4, 1})}), "pass");
  EXPECT_EQ(outcome(ivy + Nodes{box("UCX_SM_Rock", {6, 0, 0}, {6.2, 4, 1})}), sealed);
  EXPECT_EQ(outcome(ground + ends + Nodes{barrier("UCX_Unseen")}), sealed);
  EXPECT_EQ(outcome(ground + ends + Nodes{barrier("Trigger", R"(, "extras": {"solid": false})")}),
            "pass");
}

TEST(MeshCollision, FollowsThePhysicsExtensions) {
  const std::string shapes = R"({"shapes": [{"type": "box", "box": {"size": [0.2, 8, 12]}},
      {"type": "sphere", "sphere": {"radius": 4}}, {"type": "torus"}]})";
  const std::string root = cat(R"(, "extensions": {"OMI_physics_shape": )", shapes,
                               R"(, "KHR_implicit_shapes": )", shapes, "}");
  const auto with = [&](const std::string& extension) {
    return ground + ends +
           Nodes{empty("Body", {6, 0, 2}, cat(R"(, "extensions": {)", extension, "}"))};
  };
  EXPECT_EQ(outcome(with(R"("OMI_physics_body": {"collider": {"shape": 0}})"), "", root), sealed);
  EXPECT_EQ(outcome(with(R"("OMI_physics_body": {"trigger": {"shape": 0}})"), "", root), "pass");
  EXPECT_EQ(outcome(with(R"("KHR_physics_rigid_bodies": {"collider": {"geometry": {"shape": 0}}})"),
                    "", root),
            sealed);
  EXPECT_THAT(settled(with(R"("OMI_physics_body": {"collider": {"shape": 1}})"), "", root),
              ElementsAre(doubts("Body"), "pass", sealed));
  EXPECT_THAT(settled(with(R"("OMI_physics_body": {"collider": {"shape": 2}})"), "", root),
              ElementsAre(doubts("Body"), "pass"));
}

TEST(MeshFiles, WhatCannotBeReadIsAPropIfItMarksNoPlace) {
  for (const std::string extension : {"EXT_mesh_gpu_instancing", "ACME_mesh_compression"}) {
    Folder folder;
    const std::string required = cat(R"(, "extensionsRequired": [")", extension, "\"]");
    write(folder, ground + ends);
    write(folder, {barrier("Crate"), barrier("Door")}, required, "crate.gltf");
    write(folder, {barrier("Goal")}, "", "goal.gltf");
    const formats::Opened sound = formats::open({&folder.path(), 1});
    EXPECT_THAT(sound.errors, IsEmpty());
    EXPECT_THAT(sound.levels, SizeIs(1));
    write(folder, ground + ends, required, "packed.gltf");
    const formats::Opened opened = formats::open({&folder.path(), 1});
    ASSERT_THAT(opened.errors, SizeIs(1));
    EXPECT_THAT(opened.errors[0].message, HasSubstr(extension));
  }
}

TEST(MeshFiles, AHiddenNodeIsAsSolidAsAnyOther) {
  const std::string required =
      R"(, "extensionsRequired": ["KHR_node_visibility", "KHR_audio_emitter"])";
  const std::string hidden = R"(, "extensions": {"KHR_node_visibility": {"visible": false}})";
  EXPECT_EQ(outcome(ground + ends + Nodes{empty("Helper", {}, hidden)}, "", required), "pass");
  EXPECT_EQ(outcome(ground + ends + Nodes{barrier("Unseen", hidden)}, "", required), sealed);
}

TEST(MeshFiles, AGroupInAnObjMarkerIsPartOfItOnlyIfItStandsThere) {
  const std::string floor =
      "o Floor\nv 0 0 0\nv 0 0 4\nv 20 0 4\nv 20 0 0\nf 1 2 3 4\no Start_Cube.001\nv 2 0 2\n"
      "o Exit\nv 17 0 1\nv 19 0 1\nv 18 2 3\ng Exit_Cube_Material\nf -1 -2 -3\n";
  const std::string wall = "g Slab\nv 9 0 -9\nv 9 9 -9\nv 9 9 19\nv 9 0 19\nf -1 -2 -3 -4\n";
  Folder folder;
  EXPECT_EQ(outcome(checked(*must(formats::open_one(folder.write("a.obj", floor))))), "pass");
  EXPECT_EQ(outcome(checked(*must(formats::open_one(folder.write("a.obj", floor + wall))))),
            sealed);
}

}  // namespace
}  // namespace wend::test::greybox
