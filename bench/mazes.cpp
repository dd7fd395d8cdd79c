#include "mazes.hpp"

#include <array>
#include <cmath>
#include <map>
#include <random>
#include <vector>

#include "base/text.hpp"
#include <wend/geom/vec.hpp>

namespace wend::bench {
namespace {

enum class Holds : std::uint8_t { start, key, exit, item };

struct Room {
  int x;
  int y;
  Holds holds;
  /// Whether there is a way to the next room.
  bool east;
  bool south;
  /// The way south has the door. In a sector map, whose y points north, that way leads north.
  bool locked;

  [[nodiscard]] const char* role() const {
    return holds == Holds::start  ? "start"
           : holds == Holds::key  ? "key"
           : holds == Holds::exit ? "exit"
                                  : "item";
  }
  [[nodiscard]] const char* key_field() const { return holds == Holds::key ? ", key = 'red'" : ""; }
};

std::vector<Room> rooms_of(int side) {
  const int last = side - 1;
  std::vector<Room> rooms;
  for (int y = 0; y < side; ++y) {
    for (int x = 0; x < side; ++x) {
      const Holds holds = x == 0 && y == 0         ? Holds::start
                          : x == last && y == 0    ? Holds::key
                          : x == last && y == last ? Holds::exit
                                                   : Holds::item;
      const bool east = x < last && (y == 0 || (y < last && (x * 7 + y * 3) % 5 == 0));
      rooms.push_back({x, y, holds, east, y < last, x == last && y == last - 1});
    }
  }
  return rooms;
}

template <class... Rest>
std::string list(double first, Rest... rest) {
  return cat("[", first, cat(", ", 1.0 * rest)..., "]");
}

struct Udmf {
  /// The sector `front` is on its right.
  void line(Vec2 from, Vec2 to, int front, int back = -1, int special = 0) {
    const std::size_t first = vertex(from);
    const std::size_t second = vertex(to);
    text += cat("sidedef { sector = ", front, "; }\nlinedef { v1 = ", first, "; v2 = ", second,
                "; special = ", special, "; sidefront = ", sides++);
    text += back < 0 ? "; }\n"
                     : cat("; twosided = true; sideback = ", sides++,
                           "; }\nsidedef { sector = ", back, "; }\n");
  }

  std::size_t vertex(Vec2 at) {
    const auto [entry, fresh] = vertices.try_emplace({at.x, at.y}, vertices.size());
    if (fresh) text += cat("vertex { x = ", at.x, "; y = ", at.y, "; }\n");
    return entry->second;
  }

  std::string text = "namespace = \"Doom\";\n";
  std::map<std::pair<double, double>, std::size_t> vertices;
  int sides = 0;
};

std::string wad_of(const std::string& udmf) {
  const auto word = [](std::size_t value) {
    std::string bytes;
    for (int shift = 0; shift < 32; shift += 8) bytes += static_cast<char>(value >> shift);
    return bytes;
  };
  const auto entry = [&](std::string name, std::size_t size) {
    name.resize(8);
    return word(12) + word(size) + name;
  };
  return cat("PWAD", word(3), word(12 + udmf.size()), udmf, entry("MAP01", 0),
             entry("TEXTMAP", udmf.size()), entry("ENDMAP", 0));
}

}  // namespace

std::string warp_room(int number, int count) {
  std::vector<std::string> rows(12, "#..........#");
  rows.front() = rows.back() = std::string(12, '#');
  rows[8][8] = '*';
  if (number == 0) rows[5][5] = 'S';
  if (number == count - 1) rows[5][6] = 'E';
  std::string legend;
  const auto warp = [&](char sign, std::size_t x, int to) {
    rows[1][x] = sign;
    legend += cat(std::string(1, sign), " = { class = 'warp', map = 'm", to, "', x = 3, y = 3 }\n");
  };
  if (number > 0) warp('u', 2, (number - 1) / 2);
  if (2 * number + 1 < count) warp('l', 5, 2 * number + 1);
  if (2 * number + 2 < count) warp('n', 8, 2 * number + 2);
  return cat("version = 1\n[tiles]\nmap = '''\n", join(rows, "\n"), "'''\n[legend]\n", legend);
}

std::string item_field(int items) {
  const auto side = static_cast<std::size_t>(std::sqrt(20.0 * items));
  std::vector<std::string> rows(side, cat("#", std::string(side - 2, '.'), "#"));
  rows.front() = rows.back() = std::string(side, '#');
  rows[1][1] = 'S';
  rows[side - 2][side - 2] = 'E';
  std::mt19937 random(1);
  while (items > 0) {
    std::string& row = rows[random() % side];
    char& cell = row[random() % side];
    if (cell != '.') continue;
    cell = '*';
    --items;
  }
  return cat("version = 1\n[tiles]\nmap = '''\n", join(rows, "\n"), "'''\n");
}

std::string tile_maze(int side) {
  constexpr std::size_t size = 20;
  std::vector<std::string> rows(side * size + 1, std::string(side * size + 1, '#'));
  for (const Room& room : rooms_of(side)) {
    const auto at = [&](std::size_t x, std::size_t y) -> char& {
      return rows[room.y * size + y][room.x * size + x];
    };
    for (std::size_t y = 1; y < size; ++y) std::fill(&at(1, y), &at(size, y), '.');
    at(size / 2, size / 2) = '#';
    at(3, 3) = "SKE*"[static_cast<int>(room.holds)];
    if (room.east) at(size, size / 2) = '.';
    if (room.south) at(size / 2, size) = room.locked ? 'D' : '.';
  }
  return cat("version = 1\n[tiles]\nmap = '''\n", join(rows, "\n"), "'''\n[legend]\n",
             "K = { class = 'key', key = 'red' }\nD = { class = 'door', key = 'red' }\n");
}

std::string wall_maze(int side) {
  std::string walls;
  std::string doors;
  std::string objects;
  for (const Room& room : rooms_of(side)) {
    const auto at = [&](double x, double y) { return list(8 * room.x + x, 8 * room.y + y); };
    const auto line = [](const std::string& a, const std::string& b) {
      return cat("{ points = [", a, ", ", b, "] },\n");
    };
    walls +=
        room.east ? line(at(8, 0), at(8, 3)) + line(at(8, 5), at(8, 8)) : line(at(8, 0), at(8, 8));
    walls +=
        room.south ? line(at(0, 8), at(3, 8)) + line(at(5, 8), at(8, 8)) : line(at(0, 8), at(8, 8));
    walls += line(at(3.5, 3.6), at(4.5, 4.4));
    if (room.locked) doors += cat("{ points = [", at(3, 8), ", ", at(5, 8), "], key = 'red' }");
    objects += cat("{ class = '", room.role(), "', at = ", at(1.5, 1.5), room.key_field(), " },\n");
  }
  return cat("version = 1\nwalls = { size = ", list(8 * side, 8 * side), " }\nwall = [", walls,
             "]\ndoor = [", doors, "]\nobject = [", objects, "]\n");
}

WalledRooms walled_rooms(int side) {
  WalledRooms rooms{
      *edges::Blueprint::over({edges::Tiling::square, {-1, -1}, 8 * side + 3, 8 * side + 3})};
  const auto wall = [&](Vec2 from, Vec2 along, bool has_door) {
    if (!has_door) {
      WEND_REQUIRE(rooms.plan.segment(from, from + along * 8));
      return;
    }
    rooms.doors.push_back(*rooms.plan.add(edges::air));
    WEND_REQUIRE(rooms.plan.segment(from, from + along * 3));
    WEND_REQUIRE(rooms.plan.segment(from + along * 3, from + along * 5, rooms.doors.back()));
    WEND_REQUIRE(rooms.plan.segment(from + along * 5, from + along * 8));
  };
  for (const Room& room : rooms_of(side)) {
    const Vec2 corner{8.0 * room.x, 8.0 * room.y};
    if (room.x == 0) wall(corner, {0, 1}, false);
    if (room.y == 0) wall(corner, {1, 0}, false);
    wall(corner + Vec2{8, 0}, {0, 1}, room.east);
    wall(corner + Vec2{0, 8}, {1, 0}, room.south);
    WEND_REQUIRE(rooms.plan.segment(corner + Vec2{3.5, 3.6}, corner + Vec2{4.5, 4.4}));
  }
  return rooms;
}

std::string sector_maze(int side) {
  Udmf map;
  int passage = side * side;
  std::string passages;
  // The passages that lead into each room from the west and from the south.
  std::vector<std::array<int, 2>> ways_in(side * side + side, {-1, -1});
  for (const Room& room : rooms_of(side)) {
    const int own = room.y * side + room.x;
    const Vec2 corner = {512.0 * room.x, 512.0 * room.y};
    map.text +=
        cat("sector { heightfloor = ", (room.x + room.y) % 2 * 16, "; heightceiling = 192; }\n");
    const auto pass = [&](Vec2 from, Vec2 along, Vec2 across, bool shut) {
      passages += cat("sector { heightceiling = ", shut ? 0 : 128, "; }\n");
      map.line(corner + from, corner + from + along, passage);
      map.line(corner + from + along + across, corner + from + across, passage);
      return passage++;
    };
    const int east = room.east ? pass({448, 288}, {64, 0}, {0, -128}, false) : -1;
    const int north = room.south ? pass({160, 448}, {0, 64}, {128, 0}, room.locked) : -1;
    ways_in[own + 1][0] = east;
    ways_in[own + side][1] = north;
    const auto wall = [&](Vec2 from, Vec2 along, int beyond, int special) {
      const auto at = [&](double distance) { return corner + from + along * distance; };
      map.line(at(0), at(160), own);
      map.line(at(160), at(288), own, beyond, special);
      map.line(at(288), at(448), own);
    };
    constexpr int red_door = 33;
    constexpr int exit_switch = 11;
    wall({0, 0}, {0, 1}, ways_in[own][0], 0);
    wall({0, 448}, {1, 0}, north,
         room.locked ? red_door : (room.holds == Holds::exit ? exit_switch : 0));
    wall({448, 448}, {0, -1}, east, 0);
    wall({448, 0}, {-1, 0}, ways_in[own][1], 0);
    const std::array<Vec2, 4> pillar = {{{224, 192}, {256, 224}, {224, 256}, {192, 224}}};
    for (std::size_t i = 0; i < 4; ++i)
      map.line(corner + pillar[i], corner + pillar[(i + 1) % 4], own);
    // The player, the red card, and medikits.
    const int type = std::array{1, 13, 2012, 2012}[static_cast<int>(room.holds)];
    map.text += cat("thing { x = ", corner.x + 64, "; y = ", corner.y + 64, "; type = ", type,
                    "; skill1 = true; skill2 = true; skill3 = true; skill4 = true; skill5 = true;"
                    " single = true; }\n");
  }
  return wad_of(map.text + passages);
}

std::string scene_maze(int side) {
  const auto block = [](double x, double z, double far_x, double far_z) {
    return cat("low = ", list(x, 0, z), ", high = ", list(far_x, 4, far_z));
  };
  const int whole = 16 * side;
  std::string boxes = cat("{ low = [-1, -1, -1], high = ", list(whole, 0, whole), " },\n{ ",
                          block(-1, -1, 0, whole), " },\n{ ", block(0, -1, whole, 0), " },\n");
  std::string doors;
  std::string objects;
  for (const Room& room : rooms_of(side)) {
    const double x = 16 * room.x;
    const double z = 16 * room.y;
    const auto wall = [&](double left, double near, double right, double far) {
      boxes += cat("{ ", block(x + left, z + near, x + right, z + far), " },\n");
    };
    wall(15, 0, 16, room.east ? 6 : 16);
    if (room.east) wall(15, 10, 16, 16);
    wall(0, 15, room.south ? 6 : 15, 16);
    if (room.south) wall(10, 15, 15, 16);
    boxes += cat("{ centre = ", list(x + 8, 1.5, z + 8),
                 ", half = [1, 1, 1], turn = ", list(40, 7 * room.x + 11 * room.y, 30), " },\n");
    if (room.locked)
      doors += cat("{ ", block(x + 6, z + 15.2, x + 10, z + 15.8), ", slide = [0, 4, 0] }");
    objects += cat("{ class = '", room.holds == Holds::key ? "item" : room.role(),
                   "', at = ", list(x + 3, 0, z + 3), " },\n");
  }
  return cat("version = 1\ndoor = [", doors, "]\nobject = [", objects, "]\n[scene]\nboxes = [",
             boxes, "]\n");
}

std::string volume_maze(int side) {
  std::string rooms;
  std::string solids;
  std::string places;
  std::string barriers;
  for (const Room& room : rooms_of(side)) {
    const double x = 2500 * room.x;
    const double z = 2500 * room.y;
    const auto name = [&](int east, int south) {
      return cat("r", room.x + east, "_", room.y + south);
    };
    std::vector<std::string> passages;
    if (room.east) passages.push_back(name(1, 0) + " = 150");
    if (room.south) passages.push_back(name(0, 1) + " = 150");
    rooms += cat(name(0, 0), " = { sphere = ", list(x, 0, z, 750), ", passages = { ",
                 join(passages, ", "), " } }\n");
    solids += cat("in_", name(0, 0), " = { sphere = ", list(x, 0, z, 120), " }\n");
    places += cat(room.holds == Holds::item ? "at_" + name(0, 0) : room.role(),
                  " = { at = ", list(x + 300, 100, z + 300), ", roles = ['",
                  room.holds == Holds::start ? "entrance" : room.role(), "'] }\n");
    if (room.locked) {
      barriers += cat("door = { sphere = ", list(x, 0, z + 1250, 200),
                      ", opens_when = 'reach key 100' }\n");
    }
  }
  return cat("version = 1\n[volume]\n[rooms]\n", rooms, "[solids]\n", solids, "[places]\n", places,
             "[barriers]\n", barriers);
}

}  // namespace wend::bench
