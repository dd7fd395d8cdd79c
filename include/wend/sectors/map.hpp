#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include <wend/base/id.hpp>
#include <wend/geom/vec.hpp>

/// Maps of lines that bound sectors, each with a floor and a ceiling. +y is north.
namespace wend::sectors {

struct Vertex;
struct Line;
struct Side;
struct Sector;

using VertexId = Id<Vertex>;
using LineId = Id<Line>;
using SideId = Id<Side>;
using SectorId = Id<Sector>;

/// Bits of `Line::flags`. A game may use the others.
namespace flag {
inline constexpr std::uint32_t blocks = 1;
inline constexpr std::uint32_t blocks_walkers = 2;
inline constexpr std::uint32_t upper_unpegged = 8;
inline constexpr std::uint32_t lower_unpegged = 16;
inline constexpr std::uint32_t secret = 32;
inline constexpr std::uint32_t blocks_sound = 64;
inline constexpr std::uint32_t hidden = 128;
inline constexpr std::uint32_t mapped = 256;
}  // namespace flag

struct Line {
  VertexId from;
  VertexId to;
  /// On the right, facing `to`.
  SideId front;
  /// Empty for a solid wall.
  SideId back = {};
  std::uint32_t flags = 0;
  /// Specials and tags mean nothing to this library. 0 is none.
  std::int32_t special = 0;
  std::int32_t tag = 0;
};

struct Side {
  SectorId sector;
  Vec2 offset = {};
  /// Names of pictures. Empty is none.
  std::string upper = {};
  std::string middle = {};
  std::string lower = {};
};

struct Sector {
  double floor = 0;
  double ceiling = 0;
  std::string floor_picture = {};
  std::string ceiling_picture = {};
  /// From 0 to 255.
  std::int32_t light = 160;
  std::int32_t special = 0;
  std::int32_t tag = 0;
};

/// A piece of one side of a line.
struct Seg {
  Vec2 from;
  Vec2 to;
  /// Empty for a seg that only closes its subsector.
  LineId line;
  /// 0 for the front, 1 for the back.
  std::uint8_t side = 0;
  /// How far along that side it begins.
  double offset = 0;
};

/// A convex piece of a sector: a leaf of the tree.
struct Subsector {
  std::uint32_t first_seg = 0;
  std::uint32_t segs = 0;
  SectorId sector;
};

struct Box {
  double top = 0;
  double bottom = 0;
  double left = 0;
  double right = 0;
};

struct Node {
  struct Child {
    Box box;
    /// Of a subsector if `leaf`, and else of a node.
    std::uint32_t index = 0;
    bool leaf = false;
  };

  /// The cut runs through `at`, along `along`.
  Vec2 at;
  Vec2 along;
  /// Front, then back.
  std::array<Child, 2> children;
};

/// A binary space partition. The root is the last node; without nodes it is subsector 0.
struct Tree {
  std::vector<Seg> segs;
  std::vector<Subsector> subsectors;
  std::vector<Node> nodes;
};

struct Map {
  std::vector<Vec2> vertices;
  std::vector<Line> lines;
  std::vector<Side> sides;
  std::vector<Sector> sectors;
  /// Used untouched if given, and else built.
  std::optional<Tree> tree = {};
  /// Bit `from * sectors + to`, low bit first, is set where `from` cannot see `to`. May be empty.
  std::vector<std::uint8_t> reject = {};
};

}  // namespace wend::sectors
