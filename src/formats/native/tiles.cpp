#include "formats/native/tiles.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <numbers>
#include <optional>

#include "base/text.hpp"
#include "formats/native/objects.hpp"
#include "formats/native/rules.hpp"
#include "formats/native/side_rules.hpp"
#include "formats/native/story.hpp"
#include "formats/tile_limits.hpp"
#include "rules/tiles/meaning/default_rules.hpp"
#include "text/unicode.hpp"

namespace wend::formats {
namespace {

using Legend = std::map<std::string, tiles::Tile>;

Legend standard_legend() {
  const auto with = [](const char* type, const char* name, const char* value) {
    return tiles::Tile{.type = type, .properties = {{{name, {value}}}}};
  };
  return {{"#", {.type = "wall"}},
          {" ", {.type = "wall"}},
          {".", {.type = "floor"}},
          {"S", {.type = "start"}},
          {"E", {.type = "exit"}},
          {"*", {.type = "item"}},
          {"K", with("key", "key", "key")},
          {"D", with("door", "key", "key")},
          {"^", with("oneway", "direction", "north")},
          {">", with("oneway", "direction", "east")},
          {"v", with("oneway", "direction", "south")},
          {"<", with("oneway", "direction", "west")}};
}

Legend side_on_legend() {
  const auto slope = [](const char* rises) {
    return tiles::Tile{.type = "slope", .properties = {{{"rises", {rises}}}}};
  };
  return {{"=", {.type = "platform"}},
          {"H", {.type = "ladder"}},
          {"/", slope("right")},
          {"\\", slope("left")},
          {"~", {.type = "water"}},
          {"!", {.type = "hazard", .properties = {{{"kills", {"true"}}}}}},
          {"C", {.type = "checkpoint"}}};
}

tiles::Tile read_entry(const Value& entry, tiles::Rules& rules) {
  if (first_character(entry.key).length != entry.key.size() || entry.key.empty()) {
    entry.refuse(cat("a legend's key is one character, not ", in_quotes(entry.key)));
  }
  const Role role =
      class_of(entry, {Role::wall,    Role::floor,      Role::start,   Role::exit,     Role::item,
                       Role::key,     Role::door,       Role::control, Role::warp,     Role::oneway,
                       Role::event,   Role::ice,        Role::block,   Role::platform, Role::ladder,
                       Role::slope,   Role::hazard,     Role::spring,  Role::mover,    Role::water,
                       Role::ability, Role::checkpoint, Role::helper});
  if (tiles::is_for_a_side_view(role)) need_side_view(entry, rules);
  allow_fields(entry, role, {"class"});
  tiles::Tile tile{.type = name_of(role), .name = entry["name"].text_or("")};
  for (const std::string_view field : fields_of(role)) {
    if (!entry[field]) continue;
    tiles::Property& property =
        tile.properties.all.emplace_back(tiles::Property{std::string(field)});
    if (field == "path" || field == "inset") {
      property.values = {numbers_as_text(entry[field])};
      continue;
    }
    if (field != "set" && field != "add") {
      property.values = entry[field].texts();
      continue;
    }
    for (Written& each : entries_in(entry[field])) property.values.push_back(std::move(each.text));
  }
  return tile;
}

struct Drawing {
  /// The characters of each row.
  std::vector<std::u32string> rows;
  Location first;
};

// Blank lines at either end, and the indent that all rows share, are not part of the map.
Drawing read_drawing(const Value& source) {
  std::vector<std::string_view> lines = lines_of(source.text);
  const auto blank = [](std::string_view line) { return trim(line).empty(); };
  while (!lines.empty() && blank(lines.back())) lines.pop_back();
  const auto skipped = std::find_if_not(lines.begin(), lines.end(), blank) - lines.begin();
  lines.erase(lines.begin(), lines.begin() + skipped);
  if (lines.empty()) source.refuse("the map is empty");
  std::size_t indent = std::string_view::npos;
  for (const std::string_view line : lines)
    indent = std::min(indent, line.find_first_not_of(" \t"));
  Drawing drawing{{},
                  {*source.file, source.line + static_cast<std::uint32_t>(skipped),
                   static_cast<std::uint32_t>(indent + 1)}};
  const std::string_view margin = lines.front().substr(0, indent);
  std::int64_t longest = 1;
  for (const std::string_view& line : lines) {
    if (blank(line)) continue;
    if (!line.starts_with(margin)) {
      throw Refusal(
          "this row and the first are indented differently, with tabs and with spaces",
          {*source.file, drawing.first.line + static_cast<std::uint32_t>(&line - lines.data())});
    }
    const auto starts_a_character = [](char c) { return (c & 0xC0) != 0x80; };
    longest = std::max<std::int64_t>(
        longest, std::count_if(line.begin() + margin.size(), line.end(), starts_a_character));
  }
  checked_cells(longest, std::ssize(lines), source.where());
  for (std::string_view line : lines) {
    line = blank(line) ? "" : line.substr(indent, line.find_last_not_of(" \t") + 1 - indent);
    std::u32string& row = drawing.rows.emplace_back();
    row.reserve(line.size());
    while (!line.empty()) {
      const CodePoint next = first_character(line);
      row += next.code;
      line.remove_prefix(std::max<std::size_t>(1, next.length));
    }
  }
  return drawing;
}

// Hexes are drawn with a space after each, and every other row one place further in.
// Gives the first character that is not drawn so.
std::optional<Location> flaw_in_hexes(const Drawing& drawing) {
  const std::size_t indent = drawing.rows.front().find_first_not_of(U' ');
  for (std::uint32_t y = 0; y < drawing.rows.size(); ++y) {
    for (std::uint32_t x = (y + indent + 1) % 2; x < drawing.rows[y].size(); x += 2) {
      if (drawing.rows[y][x] != U' ')
        return Location{drawing.first.file, drawing.first.line + y, drawing.first.column + x};
    }
  }
  return {};
}

void close_up_hexes(Drawing& drawing, tiles::Lattice& lattice) {
  if (const std::optional<Location> flaw = flaw_in_hexes(drawing)) {
    throw Refusal(
        "hexes have a space between them, and each row is one place in or out from the last",
        *flaw);
  }
  const std::size_t indent = drawing.rows.front().find_first_not_of(U' ');
  lattice = {tiles::Lattice::Kind::hex, {std::numbers::sqrt3, 2}, 1, false, indent % 2 == 1};
  for (std::size_t y = 0; y < drawing.rows.size(); ++y) {
    std::u32string cells;
    for (std::size_t x = (y + indent) % 2; x < drawing.rows[y].size(); x += 2)
      cells += drawing.rows[y][x];
    drawing.rows[y] = std::move(cells);
  }
  drawing.first.column = 0;
}

using Gids = std::map<char32_t, std::uint32_t>;

/// A map with no cells yet, whose one tileset is the legend.
tiles::Map map_of_legend(const Value& root, std::string name, tiles::Rules& rules, Gids& gids) {
  allow_with_story(root, {"version", "tiles", "legend", "movement", "waiver", "wall", "floor",
                          "controller", "abilities", "jump"});
  read_movement(root, rules);
  for (Waiver& waiver : read_waivers(root)) rules.waivers.push_back(std::move(waiver));
  Legend legend = standard_legend();
  for (const Value& entry : root["legend"].items()) legend[entry.key] = read_entry(entry, rules);
  if (rules.side_on == true) legend.merge(side_on_legend());

  tiles::Map map{
      .name = std::move(name), .file = *root.file, .dialect = tiles::Map::Dialect::exact};
  tiles::Tileset& set = map.tilesets.emplace_back();
  for (const auto& [symbol, tile] : legend) {
    gids.emplace(first_character(symbol).code, set.first_gid + set.tiles.size());
    set.tiles.emplace(set.tiles.size(), tile).first->second.symbol = symbol;
  }
  return map;
}

// A body in a side view is not bound to cells, so it matters how large they are.
void size_cells(const Value::Member& size, tiles::Rules& rules, tiles::Map& map) {
  if (size) need_side_view(*size, rules);
  if (rules.side_on != true || map.lattice.kind != tiles::Lattice::Kind::square) return;
  const auto side = static_cast<double>(size ? size.whole(1, 4096) : 16);
  map.lattice.cell = map.tilesets.front().tile_size = {side, side};
}

}  // namespace

tiles::RuledMap read_cell_level(const Value& root, std::string name, tiles::Rules rules,
                                const Cells& cells) {
  if (root["tiles"]) root["tiles"]->allow_only({"size"});
  if (cells.moves == grid::Moves::eight) rules.moves = cells.moves;
  if (cells.body != 1) rules.body = cells.body;
  WEND_REQUIRE(cells.width > 0 && cells.height > 0 && cells.body >= 1 &&
               cells.body <= tiles::largest_body &&
               std::int64_t{cells.width} * cells.height == std::ssize(cells.values));
  Gids gids;
  tiles::Map map = map_of_legend(root, std::move(name), rules, gids);
  if (cells.is_hex) map.lattice = {tiles::Lattice::Kind::hex, {std::numbers::sqrt3, 2}, 1};
  size_cells((root["tiles"] ? *root["tiles"] : root)["size"], rules, map);

  tiles::Tileset& set = map.tilesets.front();
  std::array<std::uint32_t, 256> gid_of{};
  for (const auto& [code, gid] : gids) {
    if (code < 128) gid_of[code] = gid;
  }
  constexpr std::array classes = {"floor", "wall", "door", "start", "exit", "item"};
  for (std::size_t value = 0; value < classes.size(); ++value) {
    const auto id = static_cast<std::uint32_t>(set.tiles.size());
    set.tiles[id].type = classes[value];
    gid_of[value] = set.first_gid + id;
  }

  map.area = {{}, cells.width, cells.height};
  tiles::Layer& layer = map.layers.emplace_back(tiles::Layer{.name = "map", .area = map.area});
  layer.gids.reserve(checked_cells(cells.width, cells.height, {map.file}));
  for (const std::uint8_t value : cells.values) {
    if (gid_of[value] == 0) {
      const std::size_t at = layer.gids.size();
      throw Refusal(cat("cell (", at % cells.width, ", ", at / cells.width, ") is ", int{value},
                        value > ' ' && value < 127
                            ? cat(", ", in_quotes(std::string(1, static_cast<char>(value))))
                            : "",
                        ", which is not in the legend"),
                    {map.file});
    }
    layer.gids.push_back(gid_of[value]);
  }
  return {std::move(map), std::move(rules)};
}

tiles::RuledMap read_text_level(const Value& root, std::string name, tiles::Rules rules) {
  Gids gids;
  tiles::Map map = map_of_legend(root, std::move(name), rules, gids);
  const Value& table = *root["tiles"];
  table.allow_only({"shape", "map", "size"});
  if (table["map"]->kind != Value::Kind::scalar) table["map"]->refuse("\"map\" must be text");
  Drawing drawing = read_drawing(*table["map"]);
  if (!table["shape"] && drawing.rows.size() > 1 && !flaw_in_hexes(drawing))
    table["map"]->refuse(R"(this is drawn like hexes; add shape = "hex", or shape = "square")");
  if (table["shape"] && table["shape"].choice({"square", "hex"}) == 1)
    close_up_hexes(drawing, map.lattice);
  size_cells(table["size"], rules, map);
  map.area.height = static_cast<int>(drawing.rows.size());
  for (const auto& row : drawing.rows)
    map.area.width = std::max(map.area.width, static_cast<int>(row.size()));

  tiles::Layer& layer = map.layers.emplace_back(tiles::Layer{
      .name = "map", .area = map.area, .source = drawing.first, .drawn_as_text = true});
  layer.gids.reserve(checked_cells(map.area.width, map.area.height, drawing.first));
  for (int y = 0; y < map.area.height; ++y) {
    for (int x = 0; x < map.area.width; ++x) {
      const char32_t code = x < std::ssize(drawing.rows[y]) ? drawing.rows[y][x] : U' ';
      const auto entry = gids.find(code);
      if (entry == gids.end()) {
        std::string symbol;
        append_character(symbol, code);
        throw Refusal(cat(in_quotes(symbol), " is not in the legend"), layer.source_of({x, y}));
      }
      layer.gids.push_back(entry->second);
    }
  }
  return {std::move(map), std::move(rules)};
}

}  // namespace wend::formats
