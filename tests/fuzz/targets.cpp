#include "fuzz/targets.hpp"

#include <algorithm>
#include <array>
#include <fstream>
#include <stdexcept>

#include "base/file.hpp"
#include "base/text.hpp"
#include "formats/native/scene.hpp"
#include "formats/native/version.hpp"
#include "formats/registry.hpp"
#include "formats/tile_maps.hpp"
#include "level/positions.hpp"
#include "level/story/condition_parser.hpp"
#include "report/baseline.hpp"
#include "scene/nav/routes/saved_router.hpp"
#include <wend/check/check.hpp>
#include <wend/formats/doom_maps.hpp>
#include <wend/formats/meshes.hpp>
#include <wend/formats/open.hpp>
#include <wend/scene/router.hpp>

namespace wend::fuzz {
namespace {

namespace fs = std::filesystem;

void expect(bool holds, std::string_view claim) {
  if (!holds) throw std::logic_error(cat("it is not so that ", claim));
}

void put(const fs::path& file, std::string_view bytes) {
  std::ofstream(file, std::ios::binary) << bytes;
}

fs::path project() { return WEND_SOURCE_DIR; }

bool is_small(const Level& level) {
  double cells = 1;
  Vec3 extent;
  for (const Fact& fact : level.facts()) {
    if (const std::string* text = std::get_if<std::string>(&fact.value)) {
      if (fact.name != "low" && fact.name != "high") continue;
      extent = parse_position(text->substr(1, text->size() - 2)).value_or(Vec3{}) - extent;
    } else if (fact.name == "width" || fact.name == "height") {
      cells *= std::get<double>(fact.value);
    }
  }
  return cells <= 10'000 && length(extent) <= 50;
}

report::Checked solve(const Level& level) {
  report::Checked checked{&level, level.derive()};
  checked.report = check(level, checked.web, {.budget = 1'000'000});
  expect((checked.report.verdict == Verdict::completable) == checked.report.reasons.empty(),
         "any verdict but completable has a reason");
  return checked;
}

Outcome use_all(std::span<const fs::path> files, const formats::OpenOptions& options = {}) {
  formats::Opened opened = formats::open(files, options);
  return {std::move(opened.errors), std::move(opened.levels)};
}

// Making a level of a wide scene takes seconds, and minutes under the sanitizers.
bool is_wide_scene(const fs::path& file) {
  const Result<scene::Map> map = formats::attempt(file, [&] {
    if (file.extension() != ".toml") return formats::or_refuse(formats::read_mesh(file));
    const formats::Document document = formats::read_native_file(file);
    std::vector<fs::path> meshes;
    return document.root["scene"] ? formats::read_scene_level(document.root, "", meshes)
                                  : scene::Map();
  });
  if (!map) return false;
  std::vector<Vec3> corners;
  for (const scene::Box& box : map->layout.boxes)
    corners.insert(corners.end(), {box.centre - box.half, box.centre + box.half});
  for (const scene::Triangle& triangle : map->layout.triangles)
    corners.insert(corners.end(), triangle.begin(), triangle.end());
  double width = 0;
  for (const Vec3 corner : corners) width = std::max(width, length(corner - corners.front()));
  const double radii = width / map->body.radius.value_or(scene::Body().radius);
  // One that is wider still is refused at once.
  return radii > 400 && radii < 2e7;
}

Outcome use_level(const fs::path& file) {
  return is_wide_scene(file) ? Outcome{.only_read = true} : use_all({&file, 1});
}

Outcome use_tiled(const fs::path& file) {
  const std::array files = {file, file.parent_path() / "a.world"};
  return use_all(std::span(files).first(fs::exists(files[1]) ? 2 : 1));
}

// The format has no start of its own.
Outcome use_vtt(const fs::path& file) {
  return use_all({&file, 1}, {.level = {.start = "0.5,0.5", .goal = "4.5,0.5"}});
}

Outcome use_moving_ai(const fs::path& file) {
  const auto level = formats::open_one(file);
  if (!level) return {{level.error()}};
  const auto rows = formats::read_scenarios(file.parent_path() / "level.scen");
  if (!rows) return {{rows.error()}};
  std::vector<Trip> trips;
  for (const auto& row : *rows) {
    trips.push_back(
        {{{row.from.x + 0.0, row.from.y + 0.0, 0}}, {{row.to.x + 0.0, row.to.y + 0.0, 0}}});
  }
  const auto routes = (*level)->routes(trips, {});
  expect(!routes || routes->size() == trips.size(), "each row has an answer");
  return use_level(file);
}

Outcome use_rules(const fs::path& file) {
  const fs::path map = file.parent_path() / "cellar.tmx";
  put(map, *read_file(project() / "examples/levels/cellar.tmx"));
  return use_level(map);
}

// The input is a logic file for the cellar.
Outcome use_logic(const fs::path& file) {
  const fs::path map = file.parent_path() / "cellar.tmx";
  put(map, *read_file(project() / "examples/levels/cellar.tmx"));
  return use_all({&map, 1}, {.logic = {file}});
}

// The input is a condition alone. What parses must mean the opposite once it is negated.
Outcome use_condition(const fs::path& file) {
  const auto meaning_of = [](const Comparison& comparison) -> Result<Condition> {
    return Condition(Test::is(VarId(comparison.name.size() % 3), comparison.value.size() % 2), 2);
  };
  const Result<std::string> text = read_file(file);
  if (!text) return {{text.error()}};
  const Result<Condition> condition = parse_condition(*text, meaning_of);
  if (!condition) return {{Error{condition.error().message, {file.generic_string()}}}};
  for (unsigned bits = 0; bits < 8; ++bits) {
    const std::vector<std::uint8_t> values = {(bits & 1U) != 0, (bits & 2U) != 0, (bits & 4U) != 0};
    expect(condition->holds(values) != condition->negated().holds(values), "a negation negates");
  }
  return {.only_read = true, .checked = 1};
}

/// The input lacks the checksum, which no fuzzer would guess.
Outcome use_router(const fs::path& file) {
  const Result<std::string> read = read_file(file);
  if (!read) return {{read.error()}};
  std::string bytes = *read;
  const std::uint64_t checksum = scene::checksum_of(bytes);
  for (int i = 0; i < 8; ++i) bytes += static_cast<char>(checksum >> 8 * i & 255);
  const Result<scene::Router> router = scene::Router::load(bytes);
  if (!router) return {{Error{router.error().message, {file.generic_string()}}}};
  scene::RouteScratch scratch;
  static_cast<void>(router->route({2, 0, 2}, {28, 0, 5}, scratch));
  return {.only_read = true, .checked = 1};
}

Outcome use_wad(const fs::path& file) {
  Outcome outcome = use_level(file);
  const auto rebuilt = formats::rebuild_nodes(file, file);
  if (!rebuilt) {
    outcome.errors.push_back(rebuilt.error());
    return outcome;
  }
  const auto maps = formats::read_wad(file);
  expect(static_cast<bool>(maps), "a WAD that wend wrote can be read");
  if (rebuilt->size() == 1 && rebuilt->front() && rebuilt->front()->segs > 0)
    expect(maps->size() == 1 && maps->front(), "a map with fresh nodes can be read");
  return outcome;
}

// The input is the text alone, so that the fuzzer can change its length.
Outcome use_udmf(const fs::path& file) {
  const std::string text = *read_file(file);
  const auto word = [](std::size_t value) {
    std::string bytes;
    for (int i = 0; i < 4; ++i) bytes += static_cast<char>(value >> 8 * i & 255);
    return bytes;
  };
  const auto entry = [&](std::string name, std::size_t size) {
    name.resize(8);
    return word(12) + word(size) + name;
  };
  put(file, cat("PWAD", word(3), word(12 + text.size()), text, entry("MAP01", 0),
                entry("TEXTMAP", text.size()), entry("ENDMAP", 0)));
  return use_level(file);
}

Outcome use_baseline(const fs::path& file) {
  const Result<report::Baseline> baseline = report::Baseline::read(file);
  if (!baseline) return {{baseline.error()}};
  const fs::path map = file.parent_path() / "a.wend.toml";
  put(map, "version = 1\n[tiles]\nmap = 'S#*E'\n");
  const auto level = formats::open_one(map);
  if (!level) return {{level.error()}};
  report::Checked checked = solve(**level);
  const std::size_t findings = checked.report.findings.size();
  baseline->apply(checked);
  expect(checked.known.size() + checked.report.findings.size() == findings, "no finding is lost");
  return {.only_read = true, .checked = 1};
}

constexpr std::string_view tiled_words =
    "orthogonal isometric staggered hexagonal oblique staggeraxis staggerindex hexsidelength even "
    "infinite base64 csv zlib gzip zstd chunks group imagelayer template rotation gid ellipse "
    "capsule point polygon polyline text class list object visible offsetx objectalignment center "
    "start exit item key door switch warp oneway wall target action toggle close once spent open "
    "direction north map";
constexpr std::string_view gltf_words =
    "5120 5121 5122 5123 5125 5126 SCALAR VEC3 MAT4 sparse normalized byteStride byteOffset mode "
    "indices children matrix rotation scale translation extras wend start exit item scenes uri "
    "extensions extensionsRequired EXT_mesh_gpu_instancing skin targets weights minVersion %20";

/// Those with a dictionary, or a way of their own to use the file.
std::vector<Target> tuned_targets() {
  return {
      {"wad", "level.wad", use_wad,
       "IWAD MAP02 E1M1 THINGS LINEDEFS SIDEDEFS VERTEXES SEGS SSECTORS NODES SECTORS REJECT "
       "BLOCKMAP "
       "BEHAVIOR TEXTMAP ENDMAP ZNODES TEXTURE2 LOADACS XNOD ZNOD XGLN XGL2 XGL3 xNd4",
       "", false},
      {"pk3", "level.pk3", use_level, "maps/ .wad dehacked umapinfo decorate zscript mapinfo actor",
       "", false},
      {"router", "level.router", use_router, "inf nan", "", false},
      {"udmf", "level.wad", use_udmf,
       "vertex linedef sidedef sector thing zdoom hexen heretic zdoomtranslated sideback twosided "
       "blocking blockplayers special arg0 id heightfloor texturebottom lightlevel skill3 0x /* "
       "//"},
      {"obj", "level.obj", use_level, "v f o g l vn surf start exit item -1 // \\"},
      {"gltf", "level.gltf", use_level, gltf_words},
      {"glb", "level.glb", use_level, gltf_words, "", false},
      {"amd", "level.amd", use_level,
       "### --- /* */ Relic: Chamber: Box: Solid: Barrier: Point: Item: Spawn: Qty: Loc: Hidden: "
       "sphere box capsule reach signal after entrance relic_piece beam",
       ".amd"},
      {"level", "level.wend.toml", use_level,
       "hex square start exit item key door switch warp oneway obstacle lift solid room rock edge "
       "centre points cell steps degrees heights material glass air origin target action toggle "
       "close raise lower once spent stays_open secret damage special tag front sphere box capsule "
       "passages opens_when clear_with turn [[wall]] [[sector]] [[line]] [[object]] [[waiver]]",
       ".wend.toml"},
      {"baseline", "baseline.json", use_baseline,
       "wend_baseline known file map rule subject label at exit-unreachable unknown"},
      {"rules", "wend.toml", use_rules,
       "[[start]] [[exit]] [[item]] [[warp]] layer class name tileset tile where objects side free "
       "wall target map {x} {map} * label from_next",
       "rules/"},
      {"logic", "story.logic", use_logic,
       "[vars] [define] [[event]] [[wall]] [[floor]] [play] goal needs when unless set clear add "
       "go "
       "node once on enter auto use heading from_layer max start assumes source not and or == >="},
      {"condition", "condition.txt", use_condition,
       "not and or ( ) == != < <= > >= true false ' \""},
      {"tiled_xml", "level.tmx", use_tiled, tiled_words, ".tmx"},
      {"tiled_json", "level.tmj", use_tiled, tiled_words},
      {"ldtk", "level.ldtk", use_level,
       "IntGrid Tiles AutoLayer Entities autoLayerTiles Free LinearHorizontal worlds Player Door "
       "Button Teleporter Item Exit lockedWith targets entityIid __tags externalRelPath"},
      {"vtt", "level.dd2vtt", use_vtt, "line_of_sight portals bounds closed map_origin map_size"},
      {"moving_ai", "level.map", use_moving_ai, "type octile height width map version @ T G S W O"},
  };
}

// A format with no tuned target gets a plain one, so that none goes unfuzzed.
std::vector<Target> all_targets() {
  std::vector<Target> all = tuned_targets();
  for (const formats::Format& format : formats::all_formats()) {
    const auto is_for_it = [&](const Target& target) {
      // A shared ending may be another format's, so it counts only if there is no other.
      const std::string_view own = format.endings.empty() ? format.shared_endings : format.endings;
      for (const std::string_view ending : split(own, " ")) {
        if (target.file.ends_with(ending)) return true;
      }
      return false;
    };
    if (std::none_of(all.begin(), all.end(), is_for_it))
      all.push_back(
          {format.name, cat("level", formats::endings_of(format).front()), use_level, "{ } [ ] ,"});
  }
  return all;
}

bool is_plain_name(std::string_view name) {
  return !name.empty() && name.size() < 40 && name[0] != '.' &&
         name.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789.-") == std::string_view::npos;
}

}  // namespace

std::span<const Target> targets() {
  static const std::vector<Target> all = all_targets();
  return all;
}

std::vector<fs::path> seeds_of(const Target& target) {
  std::vector<fs::path> seeds;
  for (const auto& entry : fs::directory_iterator(project() / "tests/fuzz/inputs" / target.name))
    seeds.push_back(entry.path());
  for (const auto& entry : fs::recursive_directory_iterator(project() / "examples")) {
    const std::string name = entry.path().lexically_relative(project()).generic_string();
    // The files of a story mean nothing apart.
    if (name.starts_with("examples/story/")) continue;
    if (!target.examples.empty() && name.find(target.examples) != std::string::npos)
      seeds.push_back(entry.path());
  }
  std::sort(seeds.begin(), seeds.end());
  return seeds;
}

Outcome run(const Target& target, std::string_view input, const fs::path& folder, bool solving) {
  for (const auto& entry : fs::directory_iterator(folder)) fs::remove(entry.path());
  constexpr std::string_view mark = "\n@@@ ";
  for (std::string_view name = target.file; is_plain_name(name);) {
    const std::size_t end = input.find(mark);
    put(folder / name, input.substr(0, end));
    if (end == std::string_view::npos) break;
    input.remove_prefix(end + mark.size());
    name = input.substr(0, input.find('\n'));
    input.remove_prefix(std::min(input.size(), name.size() + 1));
  }
  Outcome outcome = target.use(folder / target.file);
  expect(outcome.only_read || !outcome.levels.empty() || !outcome.errors.empty(),
         "there is a level or an error");
  for (const std::unique_ptr<Level>& level : outcome.levels) {
    if (!solving || !is_small(*level)) continue;
    solve(*level);
    static_cast<void>(level->picture());
    ++outcome.checked;
  }
  for (const Error& error : outcome.errors) {
    expect(!error.message.empty() && !error.where.file.empty(),
           cat("this names a file and a cause: ", to_string(error)));
  }
  return outcome;
}

}  // namespace wend::fuzz
