#include "base/file.hpp"
#include "support/greybox.hpp"
#include <wend/formats/meshes.hpp>
#include <wend/walk/walk.hpp>

// Keys, doors, switches, flags, ladders, teleports, links and hazards in glTF, and its compression.
namespace wend::test::greybox::mechanisms {
namespace {

const std::string shut_out = "exit-unreachable";
const std::string grounded = "[body]\njump_height = 0\n";

std::string extras(const std::string& members) { return cat(R"(, "extras": {)", members, "}"); }

/// The outcome, with every pass walked by both sticks.
std::string played(const Nodes& nodes, const std::string& rules = "") {
  const auto made = level(nodes, rules);
  const Web web = made->derive();
  std::string result = outcome(check(*made, web));
  for (const Stick stick : {Stick::analogue, Stick::eight_way}) {
    if (result != "pass") break;
    const Walk done = must(walk(*made, web, {.stick = stick}));
    if (!done.walked()) return done.not_walked[0].reason;
  }
  return result;
}

const std::string red_door = barrier("Slab", extras(R"("class": "door", "key": "red")"));
std::string red_key(double x) {
  return empty("Thing", {x, 1, 2}, extras(R"("class": "key", "key": "red")"));
}

TEST(MeshLocks, AKeyOpensItsDoorFromTheNearSideOnly) {
  EXPECT_EQ(played(ground + ends + Nodes{red_door, red_key(3)}), "pass");
  EXPECT_EQ(played(ground + ends + Nodes{red_door, red_key(9)}), shut_out);
  EXPECT_EQ(played(ground + ends + Nodes{red_door}), shut_out);
  EXPECT_EQ(played(ground + ends + Nodes{barrier("Slab", extras(R"("type": "Door")"))}), "pass");
}

TEST(MeshLocks, WhatIsNotWhollyStatedStaysInDoubt) {
  EXPECT_EQ(played(ground + ends + Nodes{red_door, empty("RedKey", {3, 1, 2})}), "unknown");
  for (const char* more : {R"("locked": true)", R"("required_item": "gem")", R"("KeyId": 3)"}) {
    EXPECT_EQ(
        played(ground + ends + Nodes{barrier("Slab", extras(cat(R"("class": "door", )", more)))}),
        "unknown");
  }
  EXPECT_EQ(played(ground + ends +
                   Nodes{barrier("Slab", extras(R"("class": "door")")),
                         empty("Boss", {3, 0, 2}, extras(R"("opens": "Slab")"))}),
            "unknown");
}

TEST(MeshLocks, RulesGiveRolesAndFields) {
  const std::string rules =
      "[[door]]\nname = 'Gate_{colour}'\nkey = '{colour}'\n[[key]]\nname = 'Key_{colour}'\nkey = "
      "'{colour}'\n";
  EXPECT_EQ(played(ground + ends + Nodes{barrier("Gate_red"), empty("Key_red", {3, 0, 2})}, rules),
            "pass");
  EXPECT_EQ(played(ground + ends + Nodes{barrier("Gate_red"), empty("Key_blue", {3, 0, 2})}, rules),
            shut_out);
}

TEST(MeshLocks, ADoorMayBeTurnedOrAGroupAndItsFrameStays) {
  const std::string turned = box("Door", {5.9, 0, -6}, {6.1, 4, 10},
                                 extras(R"("key": "red")") + R"(, "rotation": [0, 0.2, 0, 0.98])");
  EXPECT_EQ(played(ground + ends + Nodes{turned, red_key(2)}), "pass");
  const auto group = [](const std::string& child) {
    return Nodes{empty("Door", {}, extras(R"("key": "red")") + R"(, "children": [1, 2])"),
                 barrier("Leaf"), box(child, {6.2, 0, -4}, {6.3, 4, 8}), red_key(2)} +
           ground + ends;
  };
  EXPECT_EQ(played(group("Bars")), "pass");
  EXPECT_EQ(played(group("Frame")), shut_out);
}

TEST(MeshLocks, ASwitchOpensOrShutsItsDoor) {
  const auto lever = [](double x, const std::string& more) {
    return empty("Lever", {x, 1, 1}, extras(R"("target": "Door")" + more));
  };
  EXPECT_EQ(played(ground + ends + Nodes{barrier("Door"), lever(3, "")}), "pass");
  EXPECT_EQ(played(ground + ends + Nodes{barrier("Door"), lever(9, "")}), shut_out);
  EXPECT_EQ(
      played(ground + ends +
             Nodes{barrier("Door", extras(R"("open": true)")), lever(3, R"(, "action": "close")")}),
      "softlock");
}

TEST(MeshLocks, FlagsGuardDoorsAndExits) {
  const auto generator = [](double x) {
    return empty("Generator", {x, 0, 1}, extras(R"("class": "event", "set": "power")"));
  };
  const std::string door = barrier("Door", extras(R"("needs": "power")"));
  EXPECT_EQ(played(ground + ends + Nodes{door, generator(3)}), "pass");
  EXPECT_EQ(played(ground + ends + Nodes{door, generator(9)}), shut_out);
  const Nodes locked =
      ground + start + Nodes{empty("Exit", {4, 0, 2}, extras(R"("key": "red")")), barrier("Wall")};
  EXPECT_EQ(played(locked + Nodes{red_key(3)}), "pass");
  EXPECT_EQ(played(locked + Nodes{red_key(9)}), shut_out);
}

TEST(MeshLinks, ALadderIsClimbedBothWays) {
  const Nodes cliff =
      ground + Nodes{box("Cliff", {8, 0, 0}, {12, 7, 4}),
                     box("Rungs", {7.95, 0, 1.7}, {8, 7, 2.3}, extras(R"("class": "ladder")"))};
  EXPECT_EQ(played(cliff + start + Nodes{empty("Exit", {11, 7, 2})}, grounded), "pass");
  EXPECT_EQ(played(cliff + Nodes{empty("Exit", {1, 0, 2}), empty("Start", {11, 7, 2})}, grounded),
            "pass");
}

TEST(MeshLinks, TeleportsMayLeadToEachOther) {
  const auto pad = [](const std::string& name, double x, const std::string& target) {
    return box(name, {x, 0, 1.5}, {x + 1, 0.05, 2.5}, extras(cat(R"("target": ")", target, "\"")));
  };
  const Nodes walled = ground + start + Nodes{barrier("Wall"), pad("TeleportA", 3, "TeleportB")};
  const Nodes errand = {empty("Exit", {1, 0, 3}, extras(R"("key": "red")")), red_key(11)};
  EXPECT_EQ(played(walled + errand + Nodes{pad("TeleportB", 8, "TeleportA")}), "pass");
  EXPECT_EQ(
      played(walled + errand + Nodes{empty("TeleportB", {8, 0, 2}, extras(R"("solid": false)"))},
             "[[ignore]]\nname = 'TeleportB'\n"),
      shut_out);
  EXPECT_EQ(
      route(*level(walled + errand + Nodes{pad("TeleportB", 8, "TeleportA")}), "start", "11,0,2")
          .status,
      RouteStatus::found);
}

TEST(MeshLinks, AnAuthoredLinkLeadsOneWayOrBoth) {
  const auto zip = [](const std::string& more) {
    return ground + start +
           Nodes{barrier("Wall"), empty("Far", {9, 0, 2}), red_key(11),
                 empty("Exit", {1, 0, 3}, extras(R"("key": "red")")),
                 empty("Zip", {4, 0, 2}, extras(R"("class": "link", "target": "Far")" + more))};
  };
  EXPECT_EQ(played(zip("")), shut_out);
  EXPECT_EQ(played(zip(R"(, "both_ways": true)")), "pass");
  EXPECT_EQ(played(zip(R"(, "both_ways": true, "key": "red")")), shut_out);
}

TEST(MeshHazards, OneIsNoFloorAndDyingIsAWayOutOfAPit) {
  const std::string rules = grounded + "[[hazard]]\nname = 'Lava'\n";
  EXPECT_EQ(played(ends + Nodes{box("A", {0, -1, 0}, {2, 0, 4}), box("B", {10, -1, 0}, {12, 0, 4}),
                                box("Lava", {2, -1, 0}, {10, -0.1, 4})},
                   rules),
            shut_out);
  const Nodes pit = ground + ends + Nodes{box("Pit", {0, -4, 4}, {12, -3, 9})};
  EXPECT_EQ(played(pit, grounded), "softlock");
  EXPECT_EQ(played(pit + Nodes{box("Lava", {-20, -6, -20}, {30, -5, 30})}, rules), "pass");
}

TEST(SceneFile, HasJumpsLaddersTeleportsLinksAndHazards) {
  const auto with = [](const std::string& tables) {
    Folder folder;
    const auto made = must(formats::open_one(folder.write("a.wend.toml", R"(version = 1
      object = [{ class = "start", at = [2, 0, 3] }, { class = "exit", at = [18, 3, 3] }]
      scene.boxes = [{ low = [0, -1, 0], high = [12, 0, 6] }, { low = [12, -1, 0], high = [20, 3, 6] }]
      )" + tables)));
    const std::string result = outcome(checked(*made));
    EXPECT_EQ(must(walk(*made, made->derive())).walked(), result == "pass");
    return result;
  };
  const std::string ladder = "ladder = [{ low = [11.9, 0, 2], high = [12, 3, 3] }]\n";
  EXPECT_EQ(with(""), shut_out);
  EXPECT_EQ(with("body.jump_height = 3.2"), "pass");
  EXPECT_EQ(with(ladder), "pass");
  EXPECT_EQ(with(ladder + "hazard = [{ low = [6, 0, -3], high = [7, 1, 9] }]"), shut_out);
  EXPECT_EQ(with("teleport = [{ low = [6, 0, 2], high = [7, 1, 3], to = [15, 3, 3] }]"), "pass");
  EXPECT_EQ(with("link = [{ from = [6, 0, 2], to = [15, 3, 3] }]"), "pass");
}

TEST(MeshFiles, AreReadAsMeshoptAndDracoCompressThem) {
  const std::filesystem::path source = project("examples/greybox/sound.gltf");
  const std::vector<scene::Triangle> plain = must(formats::read_mesh(source)).layout.triangles;
  const auto area_of = [](std::span<const scene::Triangle> triangles) {
    double area = 0;
    for (const auto& [a, b, c] : triangles) area += length(cross(b - a, c - a)) / 2;
    return area;
  };
  for (const auto& [command, extension] :
       {std::pair("gltfpack -cc -kn -ke", "meshopt"), {"draco_transcoder", "draco"}}) {
    Folder folder;
    const std::filesystem::path packed = folder.path() / "packed.glb";
    ASSERT_EQ(std::system(
                  cat(command, " -i '", source.string(), "' -o '", packed.string(), "' >/dev/null")
                      .c_str()),
              0);
    std::string bytes = must(read_file(packed));
    EXPECT_THAT(bytes, HasSubstr(extension));
    const scene::Map map = must(formats::read_mesh(packed));

    EXPECT_NEAR(area_of(map.layout.triangles), area_of(plain), 7) << command;
    bytes.replace(bytes.rfind(std::string("BIN\0", 4)) + 4, 8, 8, '\x7f');
    const Result<scene::Map> damaged = formats::read_mesh(folder.write("damaged.glb", bytes));
    ASSERT_FALSE(damaged);
    EXPECT_THAT(damaged.error().message, HasSubstr("damaged"));
  }
}

}  // namespace
}  // namespace wend::test::greybox::mechanisms
