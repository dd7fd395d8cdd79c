#include <bit>
#include <limits>

#include "base/text.hpp"
#include "support/levels.hpp"
#include <wend/formats/meshes.hpp>

namespace wend::test {
namespace {

using scene::Role;

Result<scene::Map> mesh_of(const std::string& name, const std::string& bytes) {
  Folder folder;
  return formats::read_mesh(folder.write(name, bytes));
}

double area_of(const scene::Map& map) {
  double area = 0;
  for (const auto& [a, b, c] : map.layout.triangles) area += length(cross(b - a, c - a)) / 2;
  return area;
}

const std::string square = "v 0 0 0\nv 0 0 9\nv 9 0 9\nv 9 0 0\nf 1 2 3 4\n";
const std::string marked =
    square + "o Start\nv 2 0 2\no exit.001\nv 6 0 6\nv 8 0 8\nv 7 2 7\nf -1 -2 -3\n";

TEST(Obj, ReadsEveryFormOfFaceAndNeedsNoMaterials) {
  const scene::Map map =
      must(mesh_of("a.obj",
                   "mtllib absent.mtl\r\n# an L\r\nusemtl x\r\n"
                   "v 2 0 0\nv 2 0 1\nv 1 0 1\nv 1 0 +2e0\nv 0 0 2 1\nv 0 0 0\nvn 0 1 0\n"
                   "f 1/1/1 2//1 3/1 \\\n -3 5 6\nf 1 1 2\nl 1 2\n"));
  EXPECT_DOUBLE_EQ(area_of(map), 3);
}

TEST(Obj, NamedObjectsArePlacesAndNotSolid) {
  const scene::Map map = must(mesh_of("a.obj", marked + "o start_room\nf 1 2 3\n"));
  ASSERT_THAT(map.objects, SizeIs(2));
  EXPECT_EQ(map.objects[0].at, (Vec3{2, 0, 2}));
  EXPECT_EQ(map.objects[1].role, Role::exit);
  EXPECT_EQ(map.objects[1].at, (Vec3{7, 0, 7}));
  EXPECT_EQ(map.objects[1].part.source.line, 8);
  EXPECT_THAT(map.layout.triangles, SizeIs(3));
}

TEST(Obj, ReadsDecimalCommasButNotAMixture) {
  EXPECT_DOUBLE_EQ(area_of(must(mesh_of("a.obj", "V 0 0 0\rV 0,0 0 1,5\rV 2,5e1 0 0\rF 1 2 3"))),
                   18.75);
  EXPECT_THAT(refusal(mesh_of("a.obj", "v 0.5 0 0\nv 1,500 0 0\n")),
              HasSubstr("a.obj:2: the numbers have both points and commas"));
  EXPECT_THAT(refusal(mesh_of("a.obj", "v 1, 2, 3\n")), HasSubstr("not \"1,\""));
  EXPECT_THAT(refusal(mesh_of("a.obj", "v 1.500,5 2 3\n")), HasSubstr("not \"1.500,5\""));
}

TEST(Obj, AnyOfAFacesGroupsMayMarkAPlace) {
  const scene::Map map =
      must(mesh_of("a.obj", square + "g Mesh1 Exit Model\nfo 1 2 3\no Item (2)\nv 1 1 1"));
  ASSERT_THAT(map.objects, SizeIs(2));
  EXPECT_EQ(map.objects[0].part.name, "Exit");
  EXPECT_THAT(map.layout.triangles, SizeIs(2));
}

TEST(Obj, AStarIsCutIntoTrianglesThatCoverItExactly) {
  for_all_seeds(100, [](Dice& dice, int size) {
    const int count = 4 + size / 3;
    std::vector<Vec2> corners;
    std::string text;
    std::string face = "f";
    for (int i = 0; i < count; ++i) {
      const double angle = 6.283185307179586 * i / count;
      corners.push_back(Vec2{std::cos(angle), std::sin(angle)} * dice.between(1, 5));
      text += cat("v ", corners.back().x, " 0 ", corners.back().y, "\n");
      face += cat(" ", i + 1);
    }
    double area = 0;
    for (int i = 0; i < count; ++i) area += cross(corners[i], corners[(i + 1) % count]) / 2;
    EXPECT_NEAR(area_of(must(mesh_of("a.obj", text + face))), area, 1e-9);
  });
}

TEST(Obj, FaultsAreToldWithTheirLine) {
  for (const auto& [line, cause] :
       {std::pair("f 1 2 5", "face index \"5\" is out of range: 4 vertices"),
        {"f 0 1 2", "face index \"0\" is out of range"},
        {"f 1 2 -5", "face index \"-5\" is out of range"},
        {"f 1 2 99999999999999999999", "face index"},
        {"f 1 2 x", "a face's corner must be a vertex number"},
        {"f 1 2", "a face needs from 3"},
        {"call more.obj", "other files are not called"},
        {"v 1 nan 2", "a vertex needs finite numbers of at most 1e9, not \"nan\""},
        {"v 1 1e30 2", "a vertex needs finite numbers"},
        {"v 1 2", "a vertex needs 3 numbers"}}) {
    EXPECT_THAT(refusal(mesh_of("a.obj", square + line)), HasSubstr(cat("a.obj:6: ", cause)));
  }
}

std::string word(std::size_t value) {
  std::string bytes;
  for (int i = 0; i < 4; ++i) bytes += static_cast<char>(value >> 8 * i & 255);
  return bytes;
}

/// A square of side 2 about the origin, and its six indices.
std::string buffer(float corner = 1, unsigned last = 3) {
  std::string bytes;
  for (const float value : {-1.F, 0.F, -1.F, -1.F, 0.F, 1.F, 1.F, 0.F, corner, 1.F, 0.F, -1.F})
    bytes += word(std::bit_cast<std::uint32_t>(value));
  return bytes + word(0 | 1 << 16) + word(2 | 0 << 16) + word(2 | last << 16);
}

const std::string greybox = R"({"asset": {"version": "2.0"}, "scene": 0, "scenes": [{"nodes": [0]}],
  "nodes": [
    {"name": "Level", "translation": [100, 5, 0], "rotation": [0, 0.70710678, 0, 0.70710678], "children": [1, 2, 3, 4]},
    {"name": "Floor", "mesh": 0, "scale": [10, 1, -4]},
    {"name": "Start", "translation": [-8, 1, 0]},
    {"name": "Pad", "mesh": 0, "extras": {"wend": "exit"}, "matrix": [1,0,0,0, 0,1,0,0, 0,0,1,0, 8,0,0,1]},
    {"name": "item_key", "translation": [0, 0.5, 2]},
    {"name": "Exit", "mesh": 0}],
  "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "indices": 1}]}],
  "accessors": [{"bufferView": 0, "componentType": 5126, "count": 4, "type": "VEC3"},
    {"bufferView": 1, "componentType": 5123, "count": 6, "type": "SCALAR"}],
  "bufferViews": [{"buffer": 0, "byteLength": 48}, {"buffer": 0, "byteOffset": 48, "byteLength": 12}],
  "images": [{"uri": "absent.png"}],
  "buffers": [{"byteLength": 60}]})";

std::string glb(std::string json = greybox, const std::string& data = buffer()) {
  json.resize((json.size() + 3) / 4 * 4, ' ');
  return cat("glTF", word(2), word(28 + json.size() + data.size()), word(json.size()), "JSON", json,
             word(data.size()), std::string("BIN\0", 4), data);
}

TEST(Gltf, AGreyboxChecksAsItIs) {
  Folder folder;
  folder.write("the data.bin", buffer());
  const std::string apart =
      replaced(greybox, "\"byteLength\": 60", R"("byteLength": 60, "uri": "the%20data.bin")");
  for (const auto& path : {folder.write("a.glb", glb()), folder.write("a.gltf", apart)}) {
    const scene::Map map = must(formats::read_mesh(path));
    EXPECT_NEAR(area_of(map), 160, 1e-5);
    const auto& [a, b, c] = map.layout.triangles[0];
    EXPECT_GT(cross(b - a, c - a).y, 0) << "a mirrored node keeps its faces' sides";
    ASSERT_THAT(map.objects, SizeIs(3));
    EXPECT_LT(length(map.objects[0].at - Vec3{100, 6, 8}), 1e-6);
    EXPECT_LT(length(map.objects[1].at - Vec3{100, 5, -8}), 1e-6);
    EXPECT_LT(length(map.objects[2].at - Vec3{102, 5.5, 0}), 1e-6);
    const Report report = checked(*must(formats::open_one(path)));
    EXPECT_EQ(report.verdict, Verdict::completable);
    EXPECT_EQ(report.items_reached, 1);
  }
}

TEST(Gltf, ReadsFansAndSparseAccessors) {
  EXPECT_NEAR(
      area_of(must(mesh_of("a.glb", glb(replaced(greybox, "\"indices\": 1", "\"mode\": 6"))))), 160,
      1e-5);
  // The first corner becomes the second, and one triangle of the two is left with no area.
  const std::string sparse =
      replaced(greybox, R"("type": "VEC3")", R"("type": "VEC3", "sparse": {"count": 1,
      "indices": {"bufferView": 1, "componentType": 5123}, "values": {"bufferView": 0, "byteOffset": 12}})");
  EXPECT_NEAR(area_of(must(mesh_of("a.glb", glb(sparse)))), 80, 1e-5);
}

TEST(Gltf, ReadsWhatTheSpecificationAllowsAndWhatExportersWrite) {
  for (const auto& [from, to] :
       {std::pair("\"byteOffset\": 48", "\"byteOffset\": 4.8e1"),
        {"\"byteOffset\": 48", R"("byteOffset": "48")"},
        {"\"count\": 4", "\"count\": 4.0"},
        {"\"2.0\"", R"("2.1", "minVersion": "2.0")"},
        {"\"scene\": 0", R"("extensionsRequired": ["KHR_materials_unlit", "KHR_texture_basisu"])"},
        {"{\"byteLength\": 60}",
         R"({"byteLength": 60}, {"byteLength": 9, "uri": "unused.bin"})"}}) {
    EXPECT_NEAR(area_of(must(mesh_of("a.glb", glb(replaced(greybox, from, to))))), 160, 1e-5) << to;
  }
  EXPECT_NEAR(area_of(must(mesh_of("a.gltf", glb(greybox + '\0')))), 160, 1e-5);
}

TEST(Gltf, FindsABufferHoweverItsNameIsWritten) {
  Folder folder;
  folder.write("donn\u00E9es/a+b 100%.bin", buffer() + "more than is needed");
  folder.write("50%25.bin", buffer());
  for (const char* uri : {"donn%C3%A9es/a+b%20100%25.bin", "donn\\u00e9es/a+b 100%.bin",
                          R"( .\\DONNE\u0301ES\\A%2bb 100%.BIN)", "50%25.bin"}) {
    const std::string text =
        replaced(greybox, "\"byteLength\": 60", cat(R"("byteLength": 60, "uri": ")", uri, "\""));
    EXPECT_NEAR(area_of(must(formats::read_mesh(folder.write("a.gltf", text)))), 160, 1e-5) << uri;
  }
}

TEST(Gltf, AppliesMorphWeightsAndDoubtsASkinnedMeshWhereItWasBound) {
  const std::string morphing =
      replaced(greybox, "\"indices\": 1}]",
               R"("indices": 1, "targets": [{"POSITION": 0}]}], "weights": [0.5])");
  const auto area = [&](std::string_view node) {
    return area_of(must(mesh_of("a.glb", glb(replaced(morphing, R"("name": "Floor")", node)))));
  };
  EXPECT_NEAR(area(R"("name": "Floor")"), 160 * 1.5 * 1.5, 1e-5);
  EXPECT_NEAR(area("\"weights\": [1]"), 160 * 2 * 2, 1e-5);
  scene::Map skinned = must(mesh_of(
      "a.glb", glb(replaced(morphing, R"("name": "Floor")", R"("weights": [0], "skin": 0)"))));
  ASSERT_THAT(skinned.unknowns, SizeIs(1));
  skinned.layout.triangles = skinned.unknowns[0].shape;
  EXPECT_NEAR(area_of(skinned), 4, 1e-5);
}

TEST(Gltf, ASmallFileCannotStandForVastMeshes) {
  const std::string zeroes =
      replaced(greybox, R"({"bufferView": 1, "componentType": 5123, "count": 6)",
               R"({"componentType": 5123, "count": 12000003)");
  EXPECT_THAT(refusal(mesh_of("a.glb", glb(zeroes))), HasSubstr("at most 4000000 triangles"));
}

TEST(Gltf, FaultsAreToldWithTheirCause) {
  EXPECT_THAT(refusal(mesh_of("a.glb", glb(greybox, buffer(1, 4)))),
              HasSubstr("face index 4 is out of range"));
  EXPECT_THAT(
      refusal(mesh_of("a.glb", glb(greybox, buffer(std::numeric_limits<float>::quiet_NaN())))),
      HasSubstr("vertex 2 is NaN"));
  for (const auto& [from, to, cause] :
       {std::array{"\"count\": 4", "\"count\": 5", "a.glb:10: an accessor runs past the end"},
        {"\"byteOffset\": 48", "\"byteOffset\": 56", "runs past the end"},
        {"[1, 2, 3, 4]", "[1, 2, 0]", "is its own ancestor"},
        {"\"2.0\"", "\"20.0\"", "only version 2"},
        {"\"2.0\"", R"("2.1", "minVersion": "2.1")", "this needs glTF 2.1"},
        {"\"byteLength\": 48", R"("byteLength": 48, "byteStride": 8)", "a byteStride of 8"},
        {"\"byteLength\": 60", "\"byteLength\": 64", "the buffer is cut short"},
        {"\"byteLength\": 60", R"("byteLength": 60, "uri": "data:;base64,AA!A")", "not base64"},
        {"\"scene\": 0", R"("extensionsRequired": ["EXT_new_shapes"])", "export without it"},
        {"[1, 2, 3, 4]", "[1, 9]", "node 9 is out of range"},
        {"\"mesh\": 0", "\"mesh\": 1", "mesh 1 is out of range"},
        {"\"POSITION\": 0", "\"POSITION\": 7", "accessor 7 is out of range"},
        {"[-8, 1, 0]", "[-8, \"up\", 0]", "a.glb:5: "},
        {"[-8, 1, 0]", "[-8, 1]", "needs 3 numbers"},
        {"\"byteLength\": 60", R"("byteLength": 60, "uri": "absent.bin")", "absent.bin"},
        {"\"scene\": 0", R"("extensionsRequired": ["EXT_mesh_gpu_instancing"])",
         "export without it"}}) {
    EXPECT_THAT(refusal(mesh_of("a.glb", glb(replaced(greybox, from, to)))), HasSubstr(cause));
  }
}

TEST(Gltf, ARingOfNodesIsRefusedEvenWithNoScene) {
  EXPECT_THAT(refusal(mesh_of("a.gltf", R"({"asset": {"version": "2.0"},
                                            "nodes": [{"children": [1]}, {"children": [0]}]})")),
              HasSubstr("is its own ancestor"));
}

TEST(SceneFile, TakesAMeshAndItsPlacesAndIsItsOnlyLevel) {
  Folder folder;
  folder.write("yard.obj", marked);
  folder.write("crate.obj", square);
  folder.write("compiled.obj", std::string("\0\1", 2));
  folder.write("a.wend.toml", "version = 1\n[scene]\nmesh = 'yard.obj'\n[body]\nradius = 0.3\n");
  const formats::Opened opened = formats::open({&folder.path(), 1});
  EXPECT_THAT(opened.errors, IsEmpty());
  ASSERT_THAT(opened.levels, SizeIs(1));
  EXPECT_EQ(fact(*opened.levels[0], "radius"), "0.3");
  EXPECT_EQ(checked(*opened.levels[0]).verdict, Verdict::completable);
  EXPECT_THAT(checked(*must(formats::open_one(folder.path() / "crate.obj"))).reasons,
              ElementsAre("no start was found"));
}

TEST(SceneFile, FaultsAreToldWithTheirLine) {
  const std::string good = contents(project("examples/levels/station/7-warden.wend.toml"));
  for (const auto& [from, to, cause] :
       {std::array{"high = [34, 0, 16]", "high = [34, -2, 16]", ":7: \"low\" may not be above"},
        {"high = [34, 0, 16]", "high = [34, nan, 16]", ":7: "},
        {"high = [34, 0, 16]", "high = [34, 0]", ":7: \"high\" needs 3 numbers"},
        {"times = 2", "time = 2", "\"time\""},
        {"times = 2", "times = 64", ":21: "},
        {"to = [3, 0, 8]", "to = [10, 0, 8]",
         ":23: the end of a send-back at (10, 0, 8) is inside a send-back"},
        {"at = [3, 0, 3]", "at = [20, 0, 3]", ":29: the start at (20, 0, 3) is inside a wall"},
        {"[scene]", "[scene]\nmesh = 'absent.obj'", "absent.obj"},
        {"[scene]", "[body]\nslope = 90\n[scene]", "slope must be from 0 to 80"}}) {
    Folder folder;
    EXPECT_THAT(refusal(formats::open_one(folder.write("a.wend.toml", replaced(good, from, to)))),
                HasSubstr(cause));
  }
}

}  // namespace
}  // namespace wend::test
