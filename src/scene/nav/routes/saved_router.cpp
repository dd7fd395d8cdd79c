#include "scene/nav/routes/saved_router.hpp"

#include <bit>
#include <cstring>
#include <type_traits>

#include "base/ranges.hpp"
#include "base/text.hpp"

namespace wend::scene {
namespace {

static_assert(std::endian::native == std::endian::little);
static_assert(sizeof(Triangle) == 9 * sizeof(double) && sizeof(Box) == 15 * sizeof(double));

constexpr std::string_view router_magic("wendnav\0", 8);
constexpr std::uint32_t router_version = 1;

/// It has no padding, and any bytes are a value of it.
template <class T>
constexpr bool is_plain_data =
    (std::is_arithmetic_v<T> && !std::is_same_v<T, bool>) || std::is_same_v<T, Vec3> ||
    std::is_same_v<T, Triangle> || std::is_same_v<T, Box> || std::is_same_v<T, Zone> ||
    std::is_same_v<T, Bounds>;

struct SavedMark {
  /// 0 for a gap in the ids, 1 for an obstacle, and else one more than the area.
  std::uint32_t kind = 0;
  Box box = {};
};

/// What is stored. All else in a graph follows from it.
struct RouterParts {
  Body body;
  /// Its triangles are the mesh's faces, and its float zones and ladders are left to `floats`.
  Layout layout;
  std::vector<std::uint32_t> face_order;
  std::vector<Bounds> floats;
  double bottom = 0;
  /// Without its `first`, `floor_cells` and `tree`.
  NavMesh navmesh;
  /// By cell, how many floor cells it has. Then by floor cell, its polygon and its height.
  std::vector<std::uint8_t> storeys;
  std::vector<std::uint16_t> floor_polygons;
  std::vector<std::uint16_t> floor_heights;
  std::vector<std::uint8_t> floor_borders;
  std::vector<Vec3> nodes;
  std::vector<std::uint8_t> standable;
  std::vector<Link> links;
  std::vector<std::uint32_t> respawn_nodes;
  std::vector<SavedMark> marks;
};

template <class Archive>
void transfer(Archive& io, Body& body) {
  io(body.radius, body.height, body.step, body.slope, body.drop, body.speed, body.gravity,
     body.jump_height, body.jump_across);
}
template <class Archive>
void transfer(Archive& io, Door& door) {
  io(door.box, door.slide, door.reach, door.seconds);
}
template <class Archive>
void transfer(Archive& io, Elevator& elevator) {
  io(elevator.box, elevator.travel, elevator.seconds, elevator.wait);
}
template <class Archive>
void transfer(Archive& io, Spinner& spinner) {
  io(spinner.box, spinner.axis, spinner.rate);
}
template <class Archive>
void transfer(Archive& io, SendBack& send_back) {
  io(send_back.zone, send_back.to, send_back.times, send_back.is_teleport);
}
template <class Archive>
void transfer(Archive& io, AuthoredLink& link) {
  io(link.from, link.to, link.both_ways);
}
template <class Archive>
void transfer(Archive& io, Polygon& polygon) {
  auto count = static_cast<std::uint8_t>(polygon.count);
  io(count);
  polygon.count = count;
  for (std::size_t n = 0; n < polygon.corners.size(); ++n)
    io(polygon.corners[n], polygon.across[n]);
}
template <class Archive>
void transfer(Archive& io, Link& link) {
  auto kind = static_cast<std::uint8_t>(link.kind);
  io(link.from, link.to, kind, link.mechanism, link.via, link.left, link.right, link.delay);
  link.kind = static_cast<LinkKind>(kind);
}
template <class Archive>
void transfer(Archive& io, SavedMark& mark) {
  io(mark.kind, mark.box);
}
template <class Archive>
void transfer(Archive& io, RouterParts& parts) {
  Layout& layout = parts.layout;
  NavMesh& navmesh = parts.navmesh;
  io(parts.body, layout.triangles, parts.face_order, layout.boxes, layout.doors, layout.elevators,
     layout.spinners, layout.send_backs, layout.links, parts.floats, parts.bottom);
  io(navmesh.origin, navmesh.coarseness, navmesh.cell, navmesh.rise, navmesh.width, navmesh.depth,
     navmesh.corners, navmesh.polygons, parts.storeys, parts.floor_polygons, parts.floor_heights,
     parts.floor_borders);
  io(parts.nodes, parts.standable, parts.links, parts.respawn_nodes, parts.marks);
}

/// Writes values to bytes, or reads them back.
template <bool Reads>
class ByteArchive {
 public:
  using Bytes = std::conditional_t<Reads, std::string_view, std::string>;

  explicit ByteArchive(Bytes& bytes) : bytes_(bytes) {}

  template <class... Values>
  void operator()(Values&... values) {
    (one(values), ...);
  }
  /// False once a read has run past the end.
  [[nodiscard]] bool is_sound() const { return is_sound_; }

 private:
  void raw(void* data, std::size_t size) {
    if (size == 0) return;
    if constexpr (Reads) {
      is_sound_ = is_sound_ && size <= bytes_.size();
      if (!is_sound_) return;
      std::memcpy(data, bytes_.data(), size);
      bytes_.remove_prefix(size);
    } else {
      bytes_.append(static_cast<const char*>(data), size);
    }
  }

  void one(bool& flag) {
    std::uint8_t byte = flag ? 1 : 0;
    one(byte);
    flag = byte != 0;
  }

  template <class T>
  void one(std::vector<T>& list) {
    auto count = static_cast<std::uint32_t>(list.size());
    one(count);
    // No value takes a quarter as many bytes as it has in memory, so damage cannot ask for much.
    if (Reads && count > 4 * bytes_.size() / sizeof(T)) is_sound_ = false;
    if (!is_sound_) return;
    list.resize(count);
    if constexpr (is_plain_data<T>) {
      raw(list.data(), list.size() * sizeof(T));
    } else {
      for (T& value : list) one(value);
    }
  }

  template <class T>
  void one(T& value) {
    if constexpr (is_plain_data<T>) {
      raw(&value, sizeof value);
    } else {
      transfer(*this, value);
    }
  }

  Bytes& bytes_;
  bool is_sound_ = true;
};

/// Recast numbers polygons in 16 bits, and keeps the highest for none.
constexpr std::uint16_t no_saved_polygon = 0xFFFF;

bool has_sound_navmesh(const RouterParts& parts) {
  const NavMesh& navmesh = parts.navmesh;
  const std::size_t polygons = navmesh.polygons.size();
  const auto is_sound = [&](const Polygon& polygon) {
    if (polygon.count < 3 || polygon.count > polygon.corners.size()) return false;
    for (std::size_t n = 0; n < polygon.count; ++n) {
      if (polygon.corners[n] >= navmesh.corners.size() ||
          (polygon.across[n] != nowhere && polygon.across[n] >= polygons))
        return false;
    }
    return true;
  };
  const std::size_t floors = parts.floor_polygons.size();
  return is_sane(navmesh.origin) && navmesh.coarseness >= 1 && navmesh.coarseness <= 1 << 24 &&
         navmesh.cell == parts.body.radius / 2 * navmesh.coarseness && navmesh.rise > 0 &&
         navmesh.rise <= 1e9 && navmesh.width > 0 && navmesh.depth > 0 &&
         std::int64_t{navmesh.width} * navmesh.depth == std::ssize(parts.storeys) &&
         std::accumulate(parts.storeys.begin(), parts.storeys.end(), std::size_t{0}) == floors &&
         parts.floor_heights.size() == floors && parts.floor_borders.size() == floors &&
         ranges::all_of(navmesh.corners, [](Vec3 corner) { return is_sane(corner); }) &&
         ranges::all_of(navmesh.polygons, is_sound) &&
         ranges::all_of(parts.floor_polygons, [&](std::uint16_t polygon) {
           return polygon < polygons || polygon == no_saved_polygon;
         });
}

bool has_sound_links(const RouterParts& parts) {
  const Layout& layout = parts.layout;
  const auto is_node = [&](std::uint32_t node) { return node < parts.nodes.size(); };
  const auto is_sound = [&](const Link& link) {
    const std::size_t mechanisms = link.kind == LinkKind::ride       ? 2 * layout.elevators.size()
                                   : link.kind == LinkKind::dash     ? layout.spinners.size()
                                   : link.kind == LinkKind::authored ? layout.links.size()
                                                                     : layout.send_backs.size();
    const bool may_be_free = !link.is_special() || link.kind == LinkKind::jump;
    const bool is_portal = link.kind == LinkKind::portal;
    return is_node(link.from) && is_node(link.to) && link.kind <= LinkKind::authored &&
           (link.mechanism < mechanisms || (may_be_free && link.mechanism == nowhere)) &&
           (!is_portal || std::max(link.from, link.to) < parts.navmesh.polygons.size()) &&
           is_sane(link.via) && is_sane(link.left) && is_sane(link.right);
  };
  return parts.nodes.size() >= parts.navmesh.polygons.size() &&
         parts.standable.size() == parts.nodes.size() &&
         parts.respawn_nodes.size() == layout.send_backs.size() &&
         ranges::all_of(parts.respawn_nodes, is_node) &&
         ranges::all_of(parts.nodes, [](Vec3 node) { return is_sane(node); }) &&
         ranges::all_of(parts.links, is_sound);
}

bool has_sound_solids(const RouterParts& parts) {
  const Layout& layout = parts.layout;
  return !std::isnan(parts.bottom) && ranges::all_of(layout.triangles, [](const Triangle& t) {
    return is_sane(t[0]) && is_sane(t[1]) && is_sane(t[2]);
  }) && ranges::all_of(parts.face_order, [&](std::uint32_t face) {
    return face < parts.face_order.size();
  }) && ranges::all_of(layout.boxes, [](const Box& box) {
    return static_cast<bool>(validate(box));
  }) && ranges::all_of(parts.floats, [](const Bounds& box) {
    return is_sane(box.low) && is_sane(box.high);
  }) && ranges::all_of(parts.marks, [](const SavedMark& mark) {
    return mark.kind <= most_areas + 1 && validate(mark.box);
  });
}

NavMesh navmesh_of(RouterParts& parts) {
  NavMesh navmesh = std::move(parts.navmesh);
  navmesh.first.resize(parts.storeys.size() + 1);
  std::inclusive_scan(parts.storeys.begin(), parts.storeys.end(), navmesh.first.begin() + 1,
                      std::plus<>(), std::uint32_t{0});
  navmesh.floor_cells.reserve(parts.floor_polygons.size());
  for (std::size_t i = 0; i < parts.floor_polygons.size(); ++i) {
    const std::uint16_t polygon = parts.floor_polygons[i];
    navmesh.floor_cells.push_back({polygon == no_saved_polygon ? nowhere : polygon,
                                   parts.floor_heights[i], parts.floor_borders[i] != 0});
  }
  navmesh.index();
  return navmesh;
}

}  // namespace

// Each step can be undone, so no change to one word goes unnoticed.
std::uint64_t checksum_of(std::string_view bytes) {
  constexpr std::uint64_t odd = 0x9E37'79B9'7F4A'7C15;
  std::array<std::uint64_t, 4> lanes = {1, 2, 3, bytes.size()};
  const auto mix = [&](const std::array<std::uint64_t, 4>& words) {
    for (std::size_t i = 0; i < lanes.size(); ++i)
      lanes[i] = std::rotl(lanes[i] ^ words[i], 29) * odd;
  };
  std::array<std::uint64_t, 4> words = {};
  for (; bytes.size() >= sizeof words; bytes.remove_prefix(sizeof words)) {
    std::memcpy(words.data(), bytes.data(), sizeof words);
    mix(words);
  }
  words = {};
  if (!bytes.empty()) std::memcpy(words.data(), bytes.data(), bytes.size());
  mix(words);
  std::uint64_t sum = 0;
  for (const std::uint64_t lane : lanes) sum = std::rotl(sum ^ lane, 29) * odd;
  return sum;
}

std::string write_router(const NavGraph& graph, const Marks& marks) {
  const Setting& setting = graph.setting;
  RouterParts parts{.body = setting.metrics.body,
                    .layout = {.doors = setting.doors,
                               .elevators = setting.elevators,
                               .spinners = setting.spinners,
                               .send_backs = setting.send_backs,
                               .links = setting.links},
                    .face_order = graph.still.mesh->tree.order(),
                    .floats = setting.float_zones,
                    .bottom = setting.bottom,
                    .navmesh = graph.navmesh,
                    .nodes = graph.nodes,
                    .standable = {graph.standable.begin(), graph.standable.end()},
                    .links = graph.links,
                    .respawn_nodes = graph.respawn_nodes};
  for (const Face& face : graph.still.mesh->faces) parts.layout.triangles.push_back(face.corners);
  for (const PlacedBox& placed : graph.still.boxes) parts.layout.boxes.push_back(placed.box);
  const std::vector<std::uint32_t>& first = graph.navmesh.first;
  for (std::size_t cell = 0; cell + 1 < first.size(); ++cell)
    parts.storeys.push_back(static_cast<std::uint8_t>(first[cell + 1] - first[cell]));
  for (const FloorCell& floor_cell : graph.navmesh.floor_cells) {
    parts.floor_polygons.push_back(static_cast<std::uint16_t>(floor_cell.polygon));
    parts.floor_heights.push_back(floor_cell.height);
    parts.floor_borders.push_back(floor_cell.border ? 1 : 0);
  }
  for (const std::optional<Mark>& mark : marks) {
    parts.marks.push_back(mark ? SavedMark{mark->area ? mark->area.index() + 1 : 1, mark->box}
                               : SavedMark());
  }
  std::string bytes(router_magic);
  ByteArchive<false> out(bytes);
  std::uint32_t version = router_version;
  out(version, parts);
  std::uint64_t checksum = checksum_of(bytes);
  out(checksum);
  return bytes;
}

Result<SavedRouter> read_router(std::string_view bytes) {
  if (!bytes.starts_with(router_magic)) return Error{"this is no saved router"};
  const Error damaged{"the saved router is damaged or cut short; prepare it again"};
  std::uint32_t version = 0;
  std::uint64_t checksum = 0;
  if (bytes.size() < router_magic.size() + sizeof version + sizeof checksum) return damaged;
  std::string_view tail = bytes.substr(bytes.size() - sizeof checksum);
  ByteArchive<true>{tail}(checksum);
  bytes.remove_suffix(sizeof checksum);
  std::string_view rest = bytes.substr(router_magic.size());
  ByteArchive<true> in(rest);
  in(version);
  if (version != router_version) {
    return Error{cat("the saved router has version ", version, ", and this wend reads version ",
                     router_version)};
  }
  if (checksum != checksum_of(bytes)) return damaged;
  RouterParts parts;
  in(parts);
  if (!in.is_sound() || !rest.empty() || !has_sound_solids(parts) || !has_sound_navmesh(parts) ||
      !has_sound_links(parts))
    return damaged;
  const std::shared_ptr<const Mesh> mesh =
      Mesh::of(std::exchange(parts.layout.triangles, {}), parts.face_order);
  Result<Setting> setting = Setting::of(parts.layout, parts.body);
  if (!setting) return damaged;
  setting->float_zones = std::move(parts.floats);
  setting->bottom = parts.bottom;
  SavedRouter saved{NavGraph::bare(std::move(*setting), {mesh, parts.layout.boxes})};
  NavGraph& graph = saved.graph;
  graph.navmesh = navmesh_of(parts);
  graph.nodes = std::move(parts.nodes);
  graph.standable.assign(parts.standable.begin(), parts.standable.end());
  graph.links = std::move(parts.links);
  graph.respawn_nodes = std::move(parts.respawn_nodes);
  graph.index();
  for (const SavedMark& mark : parts.marks) {
    saved.marks.emplace_back();
    if (mark.kind > 0)
      saved.marks.back() = {mark.box, mark.kind > 1 ? AreaId(mark.kind - 1) : AreaId()};
  }
  return saved;
}

}  // namespace wend::scene
