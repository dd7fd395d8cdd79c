#include <map>

#include "base/text.hpp"
#include "support/levels.hpp"

namespace wend::test {
namespace {

namespace fs = std::filesystem;

/// The first error from opening the first of some files.
std::string error_of(const std::vector<std::pair<std::string, std::string>>& files) {
  Folder folder;
  for (const auto& [name, text] : files) folder.write(name, text);
  return refusal(formats::open_one(folder.path() / files.front().first));
}

/// With each `@` replaced by the count so far.
std::string times(std::size_t count, std::string_view text) {
  std::string all;
  for (std::size_t i = 0; i < count; ++i) {
    for (const char c : text) {
      if (c == '@') all += cat(i);
      if (c != '@') all += c;
    }
  }
  return all;
}

std::string blank_map(int side, const std::string& contents) {
  return cat("<map orientation='orthogonal' tilewidth='1' tileheight='1' width='", side,
             "' height='", side, "'>", contents, "</map>");
}

TEST(TileLimits, AFileIsMeasuredBeforeItsTreeIsMade) {
  Folder folder;
  const fs::path vast = folder.write("a.tmx", "");
  fs::resize_file(vast, (256 << 20) + 1);
  EXPECT_THAT(refusal(formats::open_one(vast)), HasSubstr("larger than the limit of 256 MB"));
  const std::string values = "limit of 2097152 values";
  EXPECT_THAT(error_of({{"a.tmj", cat("[", times(1 << 21, "0,"), "{}]")}}), HasSubstr(values));
  EXPECT_THAT(error_of({{"a.wend.toml", "a = [" + times(1 << 21, "0,")}}), HasSubstr(values));
  EXPECT_THAT(error_of({{"a.tmx", std::string(9 << 20, '<')}}), HasSubstr("tags and attributes"));
  for (const auto& [name, text] : std::map<std::string, std::string>{
           {"a.tmx", times(200, "<a>") + times(200, "</a>")},
           {"a.ldtk", times(200, "{\"a\":")},
           {"a.wend.toml", times(100'000, "a.") + "a = 1"},
           {"b.wend.toml", cat("[", times(100'000, "\"a\"."), "a]")},
           {"c.wend.toml", cat("a = ", times(200, "["), times(200, "]"))}}) {
    EXPECT_THAT(error_of({{name, text}}), HasSubstr("nested more than 100 deep")) << name;
  }
  // Dots and commas in a drawing or a comment are no part of the tree.
  EXPECT_EQ(
      error_of({{"a.wend.toml", cat("version = 1 # it's", times(200, "."),
                                    "\n[tiles]\nmap = \"\"\"S", times(200, "."), "E\"\"\"")}}),
      "");
}

TEST(TileLimits, CellsAreCountedBeforeTheyAreMade) {
  EXPECT_THAT(error_of({{"a.tmx", blank_map(4097, "")}}), HasSubstr("limit of 16777216 cells"));
  // A thousand zeros, where the layer has room for four.
  EXPECT_THAT(error_of({{"a.tmx",
                         blank_map(1,
                                   "<layer width='1' height='1'><data encoding='base64' "
                                   "compression='zlib'>eJxjYBgFo2AUDHcAAAPoAAE=</data></layer>")}}),
              HasSubstr("longer than its size says"));
  EXPECT_THAT(
      error_of(
          {{"a.tmx", replaced(blank_map(1,
                                        "<layer><data encoding='csv'>"
                                        "<chunk x='0' y='0' width='1' height='1'>1</chunk>"
                                        "<chunk x='9999' y='9999' width='1' height='1'>1</chunk>"
                                        "</data></layer>"),
                              "<map", "<map infinite='1'")}}),
      HasSubstr("10000x10000 is over the limit"));
  const auto levels = [](std::size_t count, int side) {
    const std::string level = cat(R"({"identifier": "@", "layerInstances": [], "pxWid": )", side,
                                  ", \"pxHei\": ", side, "}");
    return cat(R"({"jsonVersion": "1.5", "defs": {}, "defaultGridSize": 1, "levels": [)",
               times(count, level + ","), level, "]}");
  };
  EXPECT_THAT(error_of({{"a.ldtk", levels(8, 4096)}}), HasSubstr("limit of 134217728 cells"));
  EXPECT_THAT(error_of({{"a.ldtk", levels(10'000, 1)}}), HasSubstr("limit of 10000 levels"));
}

TEST(TileLimits, ObjectsCannotAskForUnboundedRoomOrTime) {
  const auto objects = [](std::size_t count, const std::string& object) {
    return cat("<objectgroup>", times(count, object), "</objectgroup>");
  };
  EXPECT_THAT(
      error_of({{"a.tmx", blank_map(4000, objects(99, "<object width='4000' height='4000'/>"))}}),
      HasSubstr("the shapes are too many or too large"));
  EXPECT_THAT(error_of({{"a.tmx", tmx({"."}, times(1100, object(1, "switch", 0, 0, "target=1")))}}),
              HasSubstr("limit of 1048576 targets"));
  const std::string property = "<property name='p@'/>";
  EXPECT_THAT(
      error_of(
          {{"a.tmx", blank_map(1, cat("<properties>", times(1025, property), "</properties>"))}}),
      HasSubstr("limit of 1024 properties"));
  EXPECT_THAT(error_of({{"a.tmx", blank_map(1, objects(300, "<object template='a.tx'/>"))},
                        {"a.tx", cat("<template><object name='", std::string(1 << 20, 'n'),
                                     "'/></template>")}}),
              HasSubstr("limit of 256 MB"));
  EXPECT_THAT(error_of({{"a.wend.toml", cat("version = 1\n[tiles]\nmap = '",
                                            std::string((1 << 18) + 1, '*'), "'")}}),
              HasSubstr("limit of 262144 objects and tiles"));
}

TEST(TileLimits, ChainsAndCyclesOfReferencesEnd) {
  const std::string templated = tmx({"."}, "<object template='a.tx'/>");
  EXPECT_THAT(
      error_of({{"a.tmx", templated}, {"a.tx", "<template><object template='a.tx'/></template>"}}),
      HasSubstr("a.tx:1: a template may not be made from another"));
  EXPECT_THAT(error_of({{"a.tmx", replaced(tmx({"."}, ""), "name='set'", "source='a.tsx'")},
                        {"a.tsx", "<tileset source='a.tsx'/>"}}),
              HasSubstr("may not name another"));
  EXPECT_THAT(error_of({{"a.world", R"({"type": "world", "maps": [{"fileName": "a.world"}]})"}}),
              HasSubstr("a world lists maps, and not other worlds"));
  EXPECT_THAT(error_of({{"a.world", R"x({"patterns": [{"regexp": "(a*)*(a*)*b"}]})x"},
                        {times(60, "a") + ".tmx", ""}}),
              HasSubstr("the regexp takes too long"));

  const auto classes = [](const std::function<std::string(int)>& members) {
    std::vector<std::string> types;
    types.reserve(60);
    for (int i = 0; i < 60; ++i)
      types.push_back(cat(R"({"name": "c)", i, R"(", "members": [)", members(i), "]}"));
    return error_of({{"a.tmx", tmx({"."}, object(1, "c0", 0, 0))},
                     {"a.tiled-project", cat("{\"propertyTypes\": [", join(types, ","), "]}")}});
  };
  const auto member = [](const char* name, int type) {
    return cat(R"({"type": "class", "name": ")", name, R"(", "propertyType": "c)", type, "\"}");
  };
  EXPECT_THAT(classes([&](int i) { return member("a", (i + 1) % 60); }), HasSubstr("holds itself"));
  EXPECT_EQ(classes([&](int i) { return cat(member("a", i + 1), ",", member("b", i + 1)); }), "");
  EXPECT_THAT(classes([&](int i) {
                return cat(member("a", i + 1), ",", member("b", i + 1), R"(, {"name": "c"})");
              }),
              HasSubstr("limit of 1024 properties"));

  const std::string level =
      R"({"identifier": "A", "pxWid": 1, "pxHei": 1, "externalRelPath": "a.ldtkl"})";
  const std::string twice =
      cat(R"({"jsonVersion": "1.5", "defs": {}, "defaultGridSize": 1, "levels": [)", level, ",",
          level, "]}");
  EXPECT_THAT(error_of({{"a.ldtk", twice}, {"a.ldtkl", "{\"layerInstances\": []}"}}),
              HasSubstr("another level is also kept in"));
  EXPECT_THAT(error_of({{"a.ldtk", twice}, {"a.ldtkl", level}}),
              HasSubstr("a.ldtkl:1: \"layerInstances\" is missing"));

  Folder folder;
  folder.write("a.tmx", tmx({"."}, ""));
  fs::create_directory_symlink(".", folder.path() / "again");
  fs::create_symlink("b.tmx", folder.path() / "b.tmx");
  const formats::Opened opened = formats::open({&folder.path(), 1});
  EXPECT_THAT(opened.levels, SizeIs(1));
  ASSERT_THAT(opened.errors, SizeIs(1));
  EXPECT_THAT(to_string(opened.errors[0]), HasSubstr("b.tmx: cannot read it"));
}

}  // namespace
}  // namespace wend::test
