#include <algorithm>
#include <stdexcept>

#include "base/file.hpp"
#include "base/text.hpp"
#include <wend/formats/doom_maps.hpp>
#include <wend/sectors/queries.hpp>

namespace wend::formats {
namespace {

using namespace sectors;

struct Cursor {
  std::string_view rest;

  std::string_view take(std::size_t count) {
    if (count > rest.size()) throw std::runtime_error("a lump is cut short");
    const std::string_view taken = rest.substr(0, count);
    rest.remove_prefix(count);
    return taken;
  }
  std::uint16_t u16() {
    const std::string_view b = take(2);
    return static_cast<std::uint16_t>(static_cast<std::uint8_t>(b[0]) |
                                      static_cast<std::uint8_t>(b[1]) << 8);
  }
  std::int16_t i16() { return static_cast<std::int16_t>(u16()); }
  std::uint32_t u32() {
    const std::uint32_t low = u16();
    return low | std::uint32_t{u16()} << 16;
  }
  double real() { return i16(); }
  Vec2 point() { return {real(), real()}; }
  std::string name() {
    const std::string_view bytes = take(8);
    std::string text(bytes.substr(0, bytes.find('\0')));
    for (char& c : text) c = c >= 'a' && c <= 'z' ? static_cast<char>(c - 'a' + 'A') : c;
    return text;
  }
  std::string picture() {
    std::string text = name();
    return text == "-" ? "" : text;
  }
  SideId side() {
    const std::uint16_t index = u16();
    return index == 0xFFFF ? SideId{} : SideId(index);
  }
};

struct Lump {
  std::string name;
  std::string_view bytes;
};

doom::Map read_map(std::span<const Lump> lumps) {
  const auto lump = [&](std::string_view name) {
    const auto found =
        std::find_if(lumps.begin(), lumps.end(), [&](const Lump& l) { return l.name == name; });
    if (found == lumps.end()) throw std::runtime_error(cat("no ", name, " lump"));
    return Cursor{found->bytes};
  };
  doom::Map map;
  Map& plan = map.plan;
  for (Cursor in = lump("THINGS"); !in.rest.empty();)
    map.things.push_back({in.point(), in.i16(), in.u16(), in.u16()});
  for (Cursor in = lump("VERTEXES"); !in.rest.empty();) plan.vertices.push_back(in.point());
  for (Cursor in = lump("LINEDEFS"); !in.rest.empty();) {
    Line line{VertexId(in.u16()), VertexId(in.u16()), {}, {}, in.u16(), in.u16(), in.u16()};
    line.front = in.side();
    line.back = in.side();
    plan.lines.push_back(line);
  }
  for (Cursor in = lump("SIDEDEFS"); !in.rest.empty();) {
    Side side{{}, in.point(), in.picture()};
    side.lower = in.picture();
    side.middle = in.picture();
    side.sector = SectorId(in.u16());
    plan.sides.push_back(std::move(side));
  }
  for (Cursor in = lump("SECTORS"); !in.rest.empty();)
    plan.sectors.push_back(
        {in.real(), in.real(), in.name(), in.name(), in.i16(), in.u16(), in.u16()});
  if (const Result<void> valid = validate(plan); !valid)
    throw std::runtime_error(valid.error().message);

  Tree& tree = plan.tree.emplace();
  for (Cursor in = lump("SEGS"); !in.rest.empty();) {
    Seg seg{plan.vertices.at(in.u16()), plan.vertices.at(in.u16()), {}};
    in.u16();
    seg.line = LineId(in.u16());
    seg.side = in.u16() == 0 ? 0 : 1;
    seg.offset = in.real();
    tree.segs.push_back(seg);
  }
  for (Cursor in = lump("SSECTORS"); !in.rest.empty();) {
    const std::uint16_t count = in.u16();
    const std::uint16_t first = in.u16();
    const Seg& seg = tree.segs.at(first);
    if (seg.line.index() >= plan.lines.size()) throw std::runtime_error("a seg names no line");
    tree.subsectors.push_back({first, count, facing(plan, seg.line, seg.side)});
  }
  for (Cursor in = lump("NODES"); !in.rest.empty();) {
    Node node{in.point(), in.point(), {}};
    for (Node::Child& child : node.children)
      child.box = {in.real(), in.real(), in.real(), in.real()};
    for (Node::Child& child : node.children) {
      const std::uint16_t word = in.u16();
      child.index = word & 0x7FFFU;
      child.leaf = word >= 0x8000;
    }
    tree.nodes.push_back(node);
  }
  const std::string_view reject = lump("REJECT").rest;
  if (reject.size() * 8 >= plan.sectors.size() * plan.sectors.size())
    plan.reject.assign(reject.begin(), reject.end());
  for (Cursor in = lump("BLOCKMAP"); in.rest.size() >= 2;) map.blockmap.push_back(in.u16());
  if (const Result<void> valid = validate(plan); !valid)
    throw std::runtime_error(valid.error().message);
  return map;
}

}  // namespace

Result<std::vector<Result<doom::Map>>> read_wad(const std::filesystem::path& path) {
  const Result<std::string> file = read_file(path);
  if (!file) return file.error();
  const std::string_view bytes = *file;
  const Location source{path.generic_string()};
  std::vector<Lump> lumps;
  std::map<std::string, std::int32_t> heights;
  try {
    Cursor header{bytes};
    const std::string_view magic = header.take(4);
    if (magic != "IWAD" && magic != "PWAD") return Error{"not a WAD", source};
    const std::uint32_t count = header.u32();
    for (Cursor in{bytes.substr(header.u32())}; lumps.size() < count;) {
      const std::uint32_t offset = in.u32();
      const std::uint32_t size = in.u32();
      lumps.push_back({in.name(), size == 0 ? "" : Cursor{bytes.substr(offset)}.take(size)});
    }
    for (const Lump& lump : lumps) {
      if (lump.name != "TEXTURE1" && lump.name != "TEXTURE2") continue;
      Cursor offsets{lump.bytes};
      for (std::uint32_t left = offsets.u32(); left > 0; --left) {
        Cursor in{lump.bytes.substr(offsets.u32())};
        std::string name = in.name();
        in.take(6);
        heights.emplace(std::move(name), in.i16());
      }
    }
  } catch (const std::exception&) {
    return Error{"the file is cut short", source};
  }
  std::vector<Result<doom::Map>> maps;
  for (std::size_t i = 0; i + 1 < lumps.size(); ++i) {
    if (lumps[i + 1].name != "THINGS") continue;
    try {
      doom::Map map = read_map(
          std::span(lumps).subspan(i + 1, std::min<std::size_t>(10, lumps.size() - i - 1)));
      map.name = lumps[i].name;
      map.source = source;
      map.texture_heights = heights;
      maps.emplace_back(std::move(map));
    } catch (const std::exception& fault) {
      maps.emplace_back(Error{cat(lumps[i].name, ": ", fault.what()), source});
    }
  }
  return maps;
}

}  // namespace wend::formats
