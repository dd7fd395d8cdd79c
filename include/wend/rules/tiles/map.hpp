#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <wend/base/result.hpp>
#include <wend/geom/vec.hpp>
#include <wend/grid/coords.hpp>
#include <wend/level/level.hpp>
#include <wend/rules/tiles/rules.hpp>

/// A tile map as an editor saved it, in one form for every editor, with no meaning attached.
///
/// Positions are pixels on the map's own plane, with y down. On an isometric or oblique map that is
/// the ground before it is tilted for display, so its cells are plain rectangles.
namespace wend::tiles {

using grid::Square;

/// How cells are laid out. A cell is always named (column, row), as the editor shows it.
struct Lattice {
  enum class Kind : std::uint8_t {
    square,
    staggered,  ///< Diamonds, in rows or columns that interlock.
    hex,
  };

  Kind kind = Kind::square;
  /// The size of the box round one cell.
  Vec2 cell = {1, 1};
  /// For hexes, the length of the two sides that run along an axis.
  double side = 0;
  /// Whether every other column is shifted down, rather than every other row to the right.
  bool shifts_columns = false;
  bool shifts_even = false;

  friend bool operator==(const Lattice&, const Lattice&) = default;
};

/// Set on a part of a map whose kind the reader does not know. It is the error to give if a role
/// turns out to need that part.
using Unreadable = std::shared_ptr<const Error>;

/// Any value is kept as text. A list has several, a reference is the id of an object, and a member
/// of a class is a property named `outer.inner`.
struct Property {
  std::string name;
  std::vector<std::string> values;
  Unreadable unreadable = {};
};

struct Properties {
  std::vector<Property> all;

  /// Names match in any letter case.
  [[nodiscard]] const Property* find(std::string_view name) const;
  /// The first value, or "" if there is none.
  [[nodiscard]] std::string_view text(std::string_view name) const;
  /// Adds those of `defaults` that are not here yet.
  void inherit(const Properties& defaults);
};

/// An area, a line, or with one point a point. Curves are given as polygons.
struct Outline {
  std::vector<Vec2> points;
  bool closed = true;
};

/// An image that a file names. Only a drawing of the game's own art ever opens it.
struct Image {
  /// As it is written, and the file that it is written in. Empty if there is none.
  std::string reference;
  std::string named_in;
  /// As `Art::Image` has it.
  std::string transparent = {};
  /// In pixels: where the first tile begins, the size of each, and the gap between them.
  Vec2 margin = {};
  Vec2 tile_size = {};
  double spacing = 0;
  std::uint32_t columns = 1;
};

struct Tile {
  /// Its class. For an LDtk IntGrid value, the value's identifier.
  std::string type;
  std::string name;
  /// The character that stands for it in a map drawn as text. References may call it that.
  std::string symbol;
  Properties properties;
  /// Collision shapes, from the top left of the image.
  std::vector<Outline> shapes;
  /// Of its own image, if it has one.
  std::optional<Vec2> size;
  /// For one of its shapes.
  Unreadable unreadable = {};
  /// In a collection of images.
  std::shared_ptr<const Image> image = {};
};

struct Tileset {
  std::string name;
  std::uint32_t first_gid = 1;
  Vec2 tile_size;
  /// Shifts every image as it is drawn.
  Vec2 offset;
  /// By id within the set. Tiles with nothing to say may be absent.
  std::map<std::uint32_t, Tile> tiles;
  /// Null for a collection of images.
  std::shared_ptr<const Image> image = {};
};

/// The high bits of a gid turn its tile, as in Tiled.
inline constexpr std::uint32_t gid_mask = 0x0FFF'FFFF;
inline constexpr std::uint32_t gid_mirror_x = 0x8000'0000;
inline constexpr std::uint32_t gid_mirror_y = 0x4000'0000;
/// On a hex map this turns by 60 degrees instead.
inline constexpr std::uint32_t gid_swap_axes = 0x2000'0000;
inline constexpr std::uint32_t gid_turn_120 = 0x1000'0000;

/// A rectangle of cells.
struct Area {
  Square origin;
  std::int32_t width = 0;
  std::int32_t height = 0;

  [[nodiscard]] bool contains(Square cell) const {
    const Square within = cell - origin;
    return within.x >= 0 && within.y >= 0 && within.x < width && within.y < height;
  }
  friend bool operator==(const Area&, const Area&) = default;
};

struct Layer {
  std::string name;
  bool visible = true;
  Properties properties;
  /// With those of the groups that hold it.
  Vec2 offset;
  /// Where it differs from the map's.
  std::optional<Vec2> cell;
  Area area;
  /// Row by row; 0 is empty. A layer of objects has none.
  std::vector<std::uint32_t> gids;
  Location source;
  /// Whether each cell is a character of the file, starting at `source`.
  bool drawn_as_text = false;
  /// Its class, and the names and classes of the groups that hold it.
  std::vector<std::string> labels = {};
  double opacity = 1;

  [[nodiscard]] Location source_of(Square square) const;
};

struct Object {
  /// What references call it.
  std::string id;
  std::string name;
  /// Its class.
  std::string type;
  /// What to call it if it has no name: "object 12".
  std::string number;
  Properties properties;
  Outline outline;
  /// The tile that it shows, or 0, and that tile's collision shapes in place.
  std::uint32_t gid = 0;
  std::vector<Outline> shapes;
  /// Index into `Map::layers`.
  std::size_t layer = 0;
  Location source;
  /// For its shape. The outline is then the box round it.
  Unreadable unreadable = {};
};

/// Tiles that are placed by the pixel, as LDtk draws them. They mean nothing to play.
struct Scenery {
  struct Piece {
    std::int32_t x = 0;
    std::int32_t y = 0;
    /// Its number in the image, with the bits that turn a gid.
    std::uint32_t tile = 0;
  };

  std::shared_ptr<const Image> image;
  Vec2 offset;
  double opacity = 1;
  std::vector<Piece> pieces;
};

/// Where a map lies in a world. Maps of one world and depth that touch are walked as one.
struct Placement {
  /// The file that places it, and the world's name if that file holds several.
  std::string file;
  std::string world;
  std::int32_t depth = 0;
  /// Of the map's pixel (0, 0).
  Vec2 at;
};

struct Map {
  /// What a map's walls and objects mean when no rules say.
  enum class Dialect : std::uint8_t {
    tiled,
    ldtk,
    /// The format itself defines them, so nothing is guessed: tiles of class `wall` block.
    exact,
  };

  std::string name;
  std::string file;
  Dialect dialect = Dialect::tiled;
  Lattice lattice;
  /// Set on an isometric map: the size of a cell's diamond on screen, which tile images are made
  /// for.
  std::optional<Vec2> diamond;
  Area area;
  Properties properties;
  /// In order of `first_gid`.
  std::vector<Tileset> tilesets;
  /// Bottom first, with groups flattened.
  std::vector<Layer> layers;
  std::vector<Object> objects;
  std::optional<Placement> placement;
  /// The layers that show one image. They have no cells.
  std::vector<Layer> image_layers = {};
  /// Bottom first.
  std::vector<Scenery> scenery = {};

  /// Null for an empty cell, or a gid below every tileset.
  [[nodiscard]] const Tileset* tileset_of(std::uint32_t gid) const;
  /// Null also if the tileset says nothing of the tile.
  [[nodiscard]] const Tile* tile_of(std::uint32_t gid) const;
  /// A vector on screen, as a vector on the map's plane.
  [[nodiscard]] Vec2 from_screen(Vec2 vector) const;
};

/// A file that may take the player out of a map: a script of the same name, or a second world.
struct Script {
  std::string file;
  /// Each once.
  std::vector<std::string> words;
};

/// A map with the rules that it is read by.
struct RuledMap {
  Map map;
  Rules rules = {};
  /// Whether it came with a whole folder or world. A warp to an absent map is then a finding.
  bool whole_game = false;
  /// Faults noticed in reading it, to be reported with its level.
  std::vector<Finding> findings = {};
  /// One that names a map may move the player there, and is a doubt.
  std::vector<Script> scripts = {};
};

/// Joins maps that touch in a world, or that warps link, and makes a level of each group, in order
/// of their first maps. A group that makes no sense gives an error, and the others are still made.
[[nodiscard]] std::vector<Result<std::unique_ptr<Level>>> make_levels(
    std::vector<RuledMap> maps, const LevelOptions& options = {});

}  // namespace wend::tiles
