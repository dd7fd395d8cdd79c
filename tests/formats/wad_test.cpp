#include "formats/wad.hpp"

#include <cstdlib>
#include <map>

#include "base/text.hpp"
#include "sectors/yard.hpp"
#include <wend/formats/doom_maps.hpp>
#include <wend/sectors/tree.hpp>

namespace wend::test {
namespace {

namespace fs = std::filesystem;
using namespace sectors;
using Lumps = std::vector<std::pair<std::string, std::string>>;

std::string bytes_of(int width, std::initializer_list<std::int64_t> values) {
  std::string bytes;
  for (const std::int64_t value : values) {
    for (int i = 0; i < width; ++i) bytes += static_cast<char>(value >> (8 * i));
  }
  return bytes;
}

std::string words(std::initializer_list<std::int64_t> values) { return bytes_of(2, values); }
std::string longs(std::initializer_list<std::int64_t> values) { return bytes_of(4, values); }
std::string name8(const std::string& name) { return name + std::string(8 - name.size(), '\0'); }

std::string wad_of(const Lumps& lumps) {
  std::string data;
  std::string directory;
  for (const auto& [name, bytes] : lumps) {
    directory += longs({12 + std::ssize(data), std::ssize(bytes)}) + name8(name);
    data += bytes;
  }
  return "PWAD" + longs({std::ssize(lumps), 12 + std::ssize(data)}) + data + directory;
}

Lumps lumps_in(const fs::path& path) {
  Lumps lumps;
  const formats::Wad wad = must(formats::Wad::open(path));
  for (const formats::Lump& lump : wad.lumps)
    lumps.emplace_back(lump.name, lump.bytes.value_or("?"));
  return lumps;
}

std::string& lump_in(Lumps& lumps, const std::string& name) {
  return std::find_if(lumps.begin(), lumps.end(),
                      [&](const auto& lump) { return lump.first == name; })
      ->second;
}

/// With a start at (64, 64), and without nodes.
Lumps lumps_of(const Map& map, const std::string& name = "MAP01", bool hexen = false) {
  const auto whole = [](double value) { return static_cast<std::int64_t>(value); };
  Lumps lumps = {
      {name, ""},
      {"THINGS", hexen ? words({0, 64, 64, 0, 90, 1, 0x707, 0, 0, 0}) : words({64, 64, 90, 1, 7})},
      {"LINEDEFS", ""},
      {"SIDEDEFS", ""},
      {"VERTEXES", ""},
      {"SECTORS", ""}};
  for (const Line& line : map.lines) {
    lumps[2].second +=
        words({line.from.index(), line.to.index(), line.flags | (line.back ? 4 : 1)}) +
        (hexen ? bytes_of(1, {line.special, line.tag, 0, 0, 0, 0})
               : words({line.special, line.tag})) +
        words({line.front.index(), line.back.index()});
  }
  for (const Side& side : map.sides) {
    lumps[3].second += words({3, -4}) + name8("-") + name8("step1") + name8("STARTAN2") +
                       words({side.sector.index()});
  }
  for (const Vec2 vertex : map.vertices)
    lumps[4].second += words({whole(vertex.x), whole(vertex.y)});
  for (const Sector& sector : map.sectors) {
    lumps[5].second += words({whole(sector.floor), whole(sector.ceiling)}) + name8("FLOOR0_1") +
                       name8("CEIL1_1") + words({sector.light, sector.special, sector.tag});
  }
  if (hexen) lumps.emplace_back("BEHAVIOR", "ACS" + bytes_of(1, {0}) + longs({8, 0, 0}));
  return lumps;
}

Map three_rooms() { return corridor({{0, 128}, {-8, 96}, {16, 200}}); }

Result<doom::Map> read_one(const Lumps& lumps) {
  Folder folder;
  return must(formats::read_wad(folder.write("a.wad", wad_of(lumps)))).at(0);
}

Lumps with_nodes(const Lumps& lumps) {
  Folder folder;
  const fs::path path = folder.write("a.wad", wad_of(lumps));
  must(must(formats::rebuild_nodes(path, path)).at(0));
  return lumps_in(path);
}

const Tree& tree_of(const doom::Map& map) {
  WEND_REQUIRE(map.plan.tree.has_value());
  return *map.plan.tree;
}

TEST(Wad, KeepsEveryFieldOfTheDoomLayout) {
  Map plan = three_rooms();
  plan.lines[1] = {VertexId(4), VertexId(5), SideId(2), SideId(1), 512 | 32, 40000, 7};
  plan.sectors[1] = {-8, 96, "", "", 200, 9, 7};
  Lumps lumps = lumps_of(plan, "e1m1");
  lumps.emplace_back("TEXTURE1", longs({1, 8}) + name8("step1") + words({0, 0, 32, 8, 0, 0, 0}));
  const doom::Map map = must(read_one(lumps));
  const Line& line = map.plan.lines[1];
  const Side& side = map.plan.sides[1];
  const Sector& sector = map.plan.sectors[1];
  EXPECT_EQ(std::tuple(map.name, map.dialect, map.scripted),
            std::tuple("E1M1", doom::Dialect::doom, false));
  EXPECT_EQ(std::tuple(line.to, line.back, line.flags, line.special, line.tag),
            std::tuple(VertexId(5), SideId(1), 548U, 40000, 7));
  EXPECT_EQ(std::tuple(side.offset, side.upper, side.lower, side.middle),
            std::tuple(Vec2{3, -4}, "", "STEP1", "STARTAN2"));
  EXPECT_EQ(
      std::tuple(sector.floor, sector.ceiling_picture, sector.light, sector.special, sector.tag),
      std::tuple(-8, "CEIL1_1", 200, 9, 7));
  EXPECT_EQ(std::tuple(map.things[0].at, map.things[0].degrees, map.things[0].flags),
            std::tuple(Vec2{64, 64}, 90, 7U));
  EXPECT_EQ(map.texture_heights.at("STEP1"), 8);
  EXPECT_EQ(sector_at(tree_of(map), {200, 50}), SectorId(1));
  EXPECT_THAT(map.notes, IsEmpty());
}

TEST(Wad, TakesTheHexenLayoutAsForeign) {
  Map plan = three_rooms();
  plan.lines[0] = {VertexId(2), VertexId(3), SideId(1), SideId(0), 0x600, 12, 5};
  Lumps lumps = with_nodes(lumps_of(plan, "MAP01", true));
  const doom::Map map = must(read_one(lumps));
  const Line& line = map.plan.lines[0];
  EXPECT_EQ(std::tuple(map.dialect, map.scripted), std::tuple(doom::Dialect::foreign, false));
  EXPECT_EQ(std::tuple(line.flags, line.special, line.tag, line.front),
            std::tuple(4U, 12, 5, SideId(1)));
  EXPECT_EQ(std::tuple(map.things[0].at, map.things[0].type, map.things[0].flags),
            std::tuple(Vec2{64, 64}, 1, 7U));
  lump_in(lumps, "BEHAVIOR") = "ACS" + bytes_of(1, {0}) + longs({12, 1, 1, 1, 8, 0, 0});
  EXPECT_TRUE(must(read_one(lumps)).scripted);
}

constexpr std::string_view textmap = R"(// A triangle.
Namespace = "Doom";
vertex { x = 0; y = 0; } vertex { X = -.5; y = 1.28e2; } /* the
last */ vertex { x = +0x80; y = 0; comment = "a \" } b"; }
linedef { v1 = 0; v2 = 1; sidefront = 0; blocking = true; special = 11; id = 3; secret = TRUE; }
linedef { v1 = 1; v2 = 2; sidefront = 0; sideback = -1; }
linedef { v1 = 2; v2 = 0; sidefront = 0; }
sidedef { sector = 0; texturemiddle = "stone"; texturetop = "-"; }
sector { heightceiling = 128; texturefloor = "flat1"; id = 3; }
thing { x = 32.25; y = 32; type = 1; angle = 90; skill4 = true; single = true; }
unheard_of { a = 1; }
)";

Result<doom::Map> read_text_map(const std::string& text) {
  return read_one({{"MAP02", ""}, {"TEXTMAP", text}, {"DIALOGUE", "x"}, {"ENDMAP", ""}});
}

TEST(Wad, ReadsUdmf) {
  const doom::Map map = must(read_text_map(std::string(textmap)));
  const Line& line = map.plan.lines[0];
  EXPECT_EQ(map.dialect, doom::Dialect::doom);
  EXPECT_THAT(map.plan.vertices, ElementsAre(Vec2{0, 0}, Vec2{-0.5, 128}, Vec2{128, 0}));
  EXPECT_EQ(std::tuple(line.flags, line.special, line.tag, line.back),
            std::tuple(33U, 11, 3, SideId{}));
  EXPECT_EQ(std::tuple(map.plan.sides[0].middle, map.plan.sides[0].upper), std::tuple("STONE", ""));
  EXPECT_EQ(std::tuple(map.plan.sectors[0].ceiling, map.plan.sectors[0].light),
            std::tuple(128, 160));
  EXPECT_EQ(std::tuple(map.things[0].at, map.things[0].flags), std::tuple(Vec2{32.25, 32}, 4U));
  EXPECT_THAT(tree_of(map).segs, SizeIs(3));

  const auto with = [](std::string_view from, std::string_view to) {
    return read_text_map(replaced(std::string(textmap), from, to));
  };
  EXPECT_EQ(must(with("Doom", "ZDoom")).dialect, doom::Dialect::foreign);
  EXPECT_THAT(refusal(with("v2 = 2;", "v2 = 2")),
              HasSubstr("MAP02: TEXTMAP line 6: expected \";\""));
  EXPECT_THAT(refusal(with("v2 = 2;", "")), HasSubstr("line 6: this linedef has no v2"));
  EXPECT_THAT(refusal(with("v2 = 2;", "v2 = 1.5;")), HasSubstr("v2 must be a whole number"));
  EXPECT_THAT(refusal(with("v2 = 2;", "v2 = 3;")), HasSubstr("line 1 names vertex 3"));
  EXPECT_THAT(refusal(with("1.28e2", "1e9")), HasSubstr("line 3: y must be a number from -32768"));
  EXPECT_THAT(refusal(with("*/", "")), HasSubstr("a comment has no end"));
  EXPECT_THAT(refusal(read_one({{"MAP02", ""}, {"TEXTMAP", std::string(textmap)}})),
              HasSubstr("no ENDMAP"));
  for (std::size_t size = 0; size < textmap.find("sector {") + 8; size += 7)
    ASSERT_FALSE(read_text_map(std::string(textmap.substr(0, size))));
}

TEST(Wad, ABadMapIsRefusedByNameAndSpoilsNoOther) {
  const Lumps sound = with_nodes(lumps_of(three_rooms()));
  const auto refused = [&](const std::string& name, std::size_t at, std::size_t cut,
                           const std::string& put) {
    Lumps lumps = sound;
    lump_in(lumps, name).replace(at, cut, put);
    for (const auto& lump : lumps_of(three_rooms(), "MAP02")) lumps.push_back(lump);
    Folder folder;
    const auto maps = must(formats::read_wad(folder.write("a.wad", wad_of(lumps))));
    EXPECT_EQ(refusal(maps.at(1)), "");
    return refusal(maps.at(0));
  };
  EXPECT_THAT(refused("LINEDEFS", 0, 1, ""), HasSubstr("a.wad: MAP01: LINEDEFS is cut short"));
  EXPECT_THAT(refused("LINEDEFS", 14, 2, words({900})), HasSubstr("line 1 names vertex 900"));
  EXPECT_THAT(refused("SIDEDEFS", 28, 2, words({3})), HasSubstr("side 0 names sector 3"));
  EXPECT_THAT(refused("SEGS", 0, 2, words({900})), HasSubstr("seg 0 names vertex 900"));
  EXPECT_THAT(refused("SEGS", 6, 2, words({900})), HasSubstr("seg 0 names line 900"));
  EXPECT_THAT(refused("SEGS", 6, 4, words({2, 1})), HasSubstr("on the back of line 2"));
  EXPECT_THAT(refused("SSECTORS", 0, 2, words({900})), HasSubstr("subsector 0 names seg 899"));
  EXPECT_THAT(refused("NODES", 24, 2, words({1})), HasSubstr("the nodes are not a tree"));
  EXPECT_THAT(refused("NODES", 24, 2, words({0x8009})), HasSubstr("node 0 names subsector 9"));
  EXPECT_THAT(refused("NODES", 0, 99, ""), HasSubstr("3 subsectors, but no nodes"));
  EXPECT_THAT(refused("NODES", 0, 99, "XNOD" + longs({8, 2'000'000'000})),
              HasSubstr("NODES claims 2000000000 vertices"));
  EXPECT_THAT(refused("NODES", 0, 99, "ZNODjunk"),
              HasSubstr("compressed data of NODES is damaged"));
}

TEST(Wad, ABadFileIsRefused) {
  Folder folder;
  const auto refused = [&](const std::string& bytes) {
    return refusal(formats::read_wad(folder.write("a.wad", bytes)));
  };
  EXPECT_THAT(refused("PK\3\4"), HasSubstr("not a WAD"));
  EXPECT_THAT(refused("PWAD12"), HasSubstr("header is cut short"));
  EXPECT_THAT(refused("PWAD" + longs({-1, 12})),
              HasSubstr("4294967295 lumps at byte 12 runs past"));
  std::string bytes = wad_of(lumps_of(three_rooms()));
  bytes.replace(bytes.size() - 12, 4, longs({1 << 30}));
  EXPECT_THAT(refusal(must(formats::read_wad(folder.write("a.wad", bytes))).at(0)),
              HasSubstr("SECTORS runs past the end of the file"));
}

TEST(Wad, ASloppyMapLoadsWithNotes) {
  Map plan = three_rooms();
  plan.lines.pop_back();
  plan.lines.push_back({VertexId(0), VertexId(0), SideId(0), {}, 4});
  plan.sides.push_back({SectorId(0xFFFF)});
  Lumps lumps = with_nodes(lumps_of(plan));
  lump_in(lumps, "REJECT") = "x";
  lump_in(lumps, "BLOCKMAP").resize(20);
  EXPECT_THAT(must(read_one(lumps)).notes,
              ElementsAre("side 3 is on no line and in no sector", "sector 2 is not closed",
                          "line 9 has no length", HasSubstr("line 9 is marked two-sided"),
                          HasSubstr("REJECT"), HasSubstr("BLOCKMAP")));
}

TEST(Wad, OfTwoMapsWithOneNameTheLaterCounts) {
  Lumps lumps = lumps_of(three_rooms());
  for (const auto& lump : lumps_of(corridor({{0, 128}}))) lumps.push_back(lump);
  EXPECT_THAT(must(read_one(lumps)).plan.sectors, SizeIs(1));
}

TEST(Wad, AnyDamageGivesAnErrorOrAMapThatCanBeQueried) {
  const std::string sound = wad_of(with_nodes(lumps_of(three_rooms())));
  Folder folder;
  std::array<int, 2> outcomes{};
  for_all_seeds(200, [&](Dice& dice, int /*size*/) {
    std::string bytes = sound;
    for (int i = dice.between(1, 4); i > 0; --i)
      bytes[dice.below(static_cast<int>(bytes.size()))] =
          static_cast<char>(dice.percent(50) ? dice.below(4) : dice.below(256));
    const fs::path path = folder.write("a.wad", bytes);
    const auto maps = formats::read_wad(path);
    const bool read = maps && !maps->empty() && maps->front();
    ++outcomes[read ? 1 : 0];
    static_cast<void>(formats::rebuild_nodes(path, folder.path() / "b.wad"));
    if (!read) return;
    const World world = must(World::of(maps->front()->plan));
    ASSERT_EQ(outlines(world.map()).size(), world.tree().subsectors.size());
    RouteScratch scratch;
    static_cast<void>(
        must(Router::over(world, {})).route({64, 64}, {320, 64}, world.heights(), scratch));
  });
  EXPECT_GT(std::min(outcomes[0], outcomes[1]), 30);
}

TEST(WadNodes, LeaveEveryOtherLumpAsItWas) {
  Lumps lumps = {{"DEHACKED", "first"}};
  Map broken = three_rooms();
  broken.lines[0].to = VertexId(99);
  for (const Lumps& more :
       {lumps_of(three_rooms()), Lumps{{"D_RUNNIN", "tune"}, {"S_START", ""}},
        lumps_of(broken, "MAP02"),
        Lumps{{"MAP03", ""}, {"TEXTMAP", std::string(textmap)}, {"ENDMAP", ""}, {"LAST", "z"}}})
    lumps.insert(lumps.end(), more.begin(), more.end());
  Folder folder;
  const auto maps =
      must(formats::rebuild_nodes(folder.write("a.wad", wad_of(lumps)), folder.path() / "b.wad"));
  ASSERT_THAT(maps, SizeIs(3));
  EXPECT_EQ(std::tuple(maps[0]->segs, maps[0]->subsectors, maps[0]->nodes, maps[0]->extended),
            std::tuple(12U, 3U, 2U, false));
  EXPECT_THAT(refusal(maps[1]), HasSubstr("MAP02: line 0 names vertex 99"));
  EXPECT_THAT(maps[2]->notes, ElementsAre(HasSubstr("UDMF")));

  Lumps written = lumps_in(folder.path() / "b.wad");
  std::string names;
  for (int i = 5; i < 12; ++i) names += written[i].first + " ";
  EXPECT_EQ(names, "VERTEXES SEGS SSECTORS NODES SECTORS REJECT BLOCKMAP ");
  EXPECT_EQ(written[11].second.substr(0, 8), words({-8, -8, 4, 2}));
  written.erase(written.begin() + 10, written.begin() + 12);
  written.erase(written.begin() + 6, written.begin() + 9);
  EXPECT_EQ(written, lumps);
}

TEST(WadNodes, AreReadBackAsTheyWereBuilt) {
  for_all_seeds(40, [](Dice& dice, int size) {
    const Yard yard = random_yard(dice, size);
    Lumps lumps = with_nodes(lumps_of(yard.map));
    ASSERT_EQ(with_nodes(lumps), lumps);
    const doom::Map map = must(read_one(lumps));
    ASSERT_THAT(map.notes, IsEmpty());
    for (int i = 0; i < 50; ++i) {
      const Vec2 at = yard.inside(dice);
      ASSERT_EQ(sector_at(tree_of(map), at), yard.sector_at(at));
    }
    formats::Cursor segs(lump_in(lumps, "SEGS"), "SEGS");
    for (const Seg& seg : tree_of(map).segs) {
      const Line& line = map.plan.lines[seg.line.index()];
      const Vec2 along =
          (map.plan.vertices[line.to.index()] - map.plan.vertices[line.from.index()]) *
          (seg.side == 0 ? 1 : -1);
      segs.take(4);
      ASSERT_NEAR(std::remainder(
                      segs.u16() - std::atan2(along.y, along.x) * 32768 / 3.141592653589793, 65536),
                  0, 1.001);
      segs.take(6);
    }
  });
}

/// A hall of slanted platforms, with more segs than 16 bits can number.
Map vast_hall() {
  Map map = corridor({{0, 128}}, 6000);
  for (Vec2& vertex : map.vertices) vertex.x *= 50;
  map.sectors.push_back({8, 128});
  map.sides.push_back({SectorId(1)});
  for (int i = 0; i < 92 * 92; ++i) {
    const std::size_t first = map.vertices.size();
    for (const Vec2 corner : {Vec2{0, 8}, Vec2{8, 40}, Vec2{40, 32}, Vec2{32, 0}}) {
      const int row = i / 92;
      const std::size_t vertex = map.vertices.size();
      map.vertices.push_back(Vec2{100 + 64.0 * (i % 92), 100 + 64.0 * row} + corner);
      map.lines.push_back(
          {VertexId(vertex), VertexId(first + (vertex + 1 - first) % 4), SideId(1), SideId(0)});
    }
  }
  return map;
}

TEST(WadNodes, AreExtendedWhenTheOrdinaryFormatOverflows) {
  Lumps lumps = with_nodes(lumps_of(vast_hall()));
  EXPECT_EQ(lump_in(lumps, "NODES").substr(0, 4), "XNOD");
  EXPECT_EQ(lump_in(lumps, "SEGS") + lump_in(lumps, "SSECTORS"), "");
  const doom::Map map = must(read_one(lumps));
  EXPECT_GT(tree_of(map).segs.size(), 0xFFFFU);
  for (int i = 0; i < 92; ++i) {
    EXPECT_EQ(sector_at(tree_of(map), {120.0 + 64 * i, 120.0 + 64 * (i * 7 % 92)}), SectorId(1));
    EXPECT_EQ(sector_at(tree_of(map), {102.0 + 64 * i, 102.0 + 64 * (i * 7 % 92)}), SectorId(0));
  }
}

class FreedoomNodes : public testing::Test {
 protected:
  void SetUp() override {
    for (const fs::path& path :
         {iwad(1), iwad(2), fs::path("/usr/games/dsda-doom"), fs::path("/usr/bin/zdbsp")}) {
      if (fs::exists(path)) continue;
      ASSERT_EQ(std::getenv("CI"), nullptr) << path << " is missing";
      GTEST_SKIP() << path << " is missing";
    }
  }

  static fs::path iwad(int number) { return cat("/usr/share/games/doom/freedoom", number, ".wad"); }

  /// Whether it succeeds. What it prints is left in `log`.
  bool run(const std::string& command) const {
    const std::string line =
        cat("cd '", folder.path().string(), "' && HOME=. ", command, " > log 2>&1");
    return std::system(line.c_str()) == 0;  // NOLINT(cert-env33-c)
  }

  /// The engine's record of where the player is, as they stand in a map for a few tics.
  std::string engine_trace(int number, const fs::path& pwad, const std::string& map) {
    const bool episodes = map[0] == 'E';
    folder.write("demo.lmp", bytes_of(1, {109, 3, episodes ? map[1] - '0' : 1,
                                          std::stoi(map.substr(3)), 0, 0, 0, 1, 0, 1, 0, 0, 0}) +
                                 longs({0, 0, 0}) + "\x80");
    fs::remove(folder.path() / "trace.gst");
    EXPECT_TRUE(run(cat(
        "SDL_VIDEODRIVER=dummy SDL_AUDIODRIVER=dummy timeout 60 /usr/games/dsda-doom -iwad ",
        iwad(number).string(), " -file '", pwad.string(),
        "' -fastdemo demo.lmp -export_ghost trace -nodraw -nosound -noautoload -no_message_box")))
        << contents(folder.path() / "log");
    return contents(folder.path() / "trace.gst");
  }

 public:
  Folder folder;
};

/// The sector that every line nearest to a point faces, in four directions. Where they differ the
/// point is in no closed sector, and the answer is empty.
SectorId enclosing(const World& world, Vec2 at, Scratch& scratch) {
  SectorId sector;
  for (const Vec2 way : {Vec2{7, 1}, Vec2{-1, 7}, Vec2{-7, -1}, Vec2{1, -7}}) {
    std::span<const Hit> hits;
    for (double reach = 16; hits.empty() && reach < 5000; reach *= 4)
      hits = world.trace(at, at + way * reach, scratch);
    if (hits.empty()) return {};
    const SectorId faced =
        facing(world.map(), hits[0].line, side_of(world.map(), hits[0].line, at));
    if (!faced || (sector && faced != sector)) return {};
    sector = faced;
  }
  return sector;
}

TEST_F(FreedoomNodes, AgreeWithTheShippedOnesAndLoadInTheEngine) {
  std::size_t maps = 0;
  int differing = 0;
  for (const int number : {1, 2}) {
    const fs::path fresh = folder.path() / "fresh.wad";
    must(formats::rebuild_nodes(iwad(number), fresh));
    const auto shipped = must(formats::read_wad(iwad(number)));
    const auto built = must(formats::read_wad(fresh));
    for (std::size_t m = 0; m < shipped.size(); ++m, ++maps) {
      const doom::Map& map = *shipped[m];
      SCOPED_TRACE(map.name);
      EXPECT_FALSE(map.blockmap.empty() || map.plan.reject.empty() || built[m]->blockmap.empty());
      const World world = must(World::of(map.plan));
      Dice dice(m);
      Scratch scratch;
      for (int points = 0; points < 2000;) {
        // Near a vertex, so that small sectors get their share.
        const Line& line = map.plan.lines[dice.below(static_cast<int>(map.plan.lines.size()))];
        const Vec2 at = map.plan.vertices[line.from.index()] +
                        Vec2{dice.real(-1, 1), dice.real(-1, 1)} * (points % 2 == 0 ? 32 : 256);
        const SectorId sector = enclosing(world, at, scratch);
        if (!sector) continue;
        ++points;
        EXPECT_EQ(sector_at(tree_of(*built[m]), at), sector) << at.x << ", " << at.y;
        differing += world.sector_at(at) == sector ? 0 : 1;
      }
      if (m % 4 != 3 && std::getenv("WEND_SOAK") == nullptr) continue;
      const auto start = std::find_if(map.things.rbegin(), map.things.rend(),
                                      [](const auto& thing) { return thing.type == 1; });
      const std::string trace = engine_trace(number, fresh, map.name);
      formats::Cursor in(trace, "the trace");
      in.take(8);
      EXPECT_EQ((Vec3{in.fixed(), in.fixed(), in.fixed()}),
                (Vec3{start->at.x, start->at.y,
                      map.plan.sectors[world.sector_at(start->at).index()].floor}));
    }
  }
  EXPECT_EQ(maps, 68U);
  // Of 136,000 points. The shipped trees have slivers that the map's own lines contradict.
  EXPECT_LE(differing, 3);
}

TEST_F(FreedoomNodes, TheEngineLoadsExtendedNodes) {
  Lumps lumps = lumps_of(vast_hall());
  lump_in(lumps, "THINGS") = words({3000, 3000, 0, 1, 7});
  const std::string trace =
      engine_trace(2, folder.write("vast.wad", wad_of(with_nodes(lumps))), "MAP01");
  EXPECT_EQ(trace.substr(8, 12), longs({3000 << 16, 3000 << 16, 8 << 16}));
}

TEST_F(FreedoomNodes, EveryFormatThatZdbspWritesIsRead) {
  Dice dice(3);
  const Yard yard = random_yard(dice, 100);
  folder.write("in.wad", wad_of(with_nodes(lumps_of(yard.map))));
  for (const auto& [flags, lump, signature] :
       {std::tuple("-X", "NODES", "XNOD"), std::tuple("-z", "NODES", "ZNOD"),
        std::tuple("-x -X", "SSECTORS", "XGLN"), std::tuple("-x -z", "SSECTORS", "ZGLN")}) {
    ASSERT_TRUE(run(cat("zdbsp -q ", flags, " in.wad -o out.wad")));
    Lumps lumps = lumps_in(folder.path() / "out.wad");
    ASSERT_EQ(lump_in(lumps, lump).substr(0, 4), signature);
    const doom::Map map = must(read_one(lumps));
    double uncovered = 0;
    for (const Line& line : yard.map.lines)
      uncovered +=
          length(yard.map.vertices[line.to.index()] - yard.map.vertices[line.from.index()]) *
          (line.back ? 2 : 1);
    for (const Seg& seg : tree_of(map).segs) uncovered -= seg.line ? length(seg.to - seg.from) : 0;
    EXPECT_NEAR(uncovered, 0, 0.1) << signature;
    for (int i = 0; i < 500; ++i) {
      const Vec2 at = yard.inside(dice);
      ASSERT_EQ(sector_at(tree_of(map), at), yard.sector_at(at)) << signature;
    }
  }
  folder.write(
      "in.wad",
      wad_of({{"MAP01", ""},
              {"TEXTMAP", replaced(replaced(std::string(textmap), "+0x80", "128"), "-.5", "-0.5")},
              {"ENDMAP", ""}}));
  ASSERT_TRUE(run("zdbsp -z in.wad -o out.wad"));
  Lumps lumps = lumps_in(folder.path() / "out.wad");
  ASSERT_EQ(lump_in(lumps, "ZNODES").substr(0, 3), "ZGL");
  EXPECT_THAT(tree_of(must(read_one(lumps))).segs, SizeIs(3));
}

TEST_F(FreedoomNodes, RoutesAcrossTheLargestMapAreOnesThatTheMoverTakes) {
  const doom::Map map = *must(formats::read_wad(iwad(2))).at(11);
  const World world = must(World::of(map.plan));
  const Router router = must(Router::over(world, {}));
  std::vector<Heights> open(world.heights().begin(), world.heights().end());
  for (Heights& heights : open) heights.ceiling += heights.ceiling == heights.floor ? 72 : 0;
  RouteScratch scratch;
  Dice dice(12);
  int found = 0;
  const auto any = [&] { return map.things[dice.below(static_cast<int>(map.things.size()))].at; };
  for (int i = 0; i < 60; ++i) {
    const Vec2 from = any();
    if (router.route(from, any(), open, scratch) != RouteStatus::found) continue;
    ++found;
    EXPECT_EQ(refusal_along(world, {}, scratch.points(), open), std::nullopt);
  }
  EXPECT_GT(found, 10);
}

}  // namespace
}  // namespace wend::test
