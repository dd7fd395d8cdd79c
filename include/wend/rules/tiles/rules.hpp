#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include <wend/grid/coords.hpp>
#include <wend/level/level.hpp>

/// What a project's layers, tiles and objects mean: `wend.toml` in memory. docs/rules.md explains
/// each field.
namespace wend::tiles {

using wend::Role;

/// Matches a text if any one does, in any letter case. `*` stands for anything, and `{name}` for a
/// word or number that is then read like a property. `{*}` and `{{}` are a plain star and brace. An
/// empty list matches every text.
using Patterns = std::vector<std::string>;

/// Picks tiles and objects. Every field that is set must match.
struct Selector {
  enum class On : std::uint8_t { both, tiles, objects };

  On on = On::both;
  Patterns layer;
  Patterns type;
  Patterns name;
  Patterns tileset;
  /// Ids within the tileset, or IntGrid values.
  std::vector<std::uint32_t> tile;
  /// Of the layer.
  std::optional<bool> visible;
  /// For each entry, some property whose name matches the key has a value that matches. A tile or
  /// object also has the properties of its layer.
  std::map<std::string, Patterns> where;
  /// The names of the maps that it applies in.
  Patterns in_map = {};
  /// The ids of objects.
  Patterns object = {};
};

/// Gives a role to whatever its selector picks.
struct Meaning {
  Role role = Role::wall;
  Selector selector;
  /// How to fill in the role's fields (`key`, `target`, `map` and so on): plain text, or
  /// `{property}`. A field that is left out is read from the property of its own name.
  std::map<std::string, std::string> fields;
  /// For a wall: block by the tile's collision shapes, and not the whole cell.
  bool shapes = false;
  /// For a switch: whatever it targets is a door, of any class.
  bool blocks = false;
  /// Whether it works from the next cell too. By default only a switch does.
  std::optional<bool> from_next;
  /// Whether the role keeps its built-in class and guesses beside this.
  bool also = false;
  /// For `ignored`: if not empty, only the properties with these names play no part.
  Patterns properties = {};
  Location source = {};
  /// For `ignored`: only what the names and classes suggest plays no part.
  bool names = false;
};

/// The names of properties that list a cell's sides.
struct SideProperties {
  /// The sides that may be come in by.
  std::string enter;
  /// The sides that may be left by.
  std::string leave;
  /// If it names a single side, the only one that may be left by. With several the cell is ice.
  std::string slide;
};

/// The body in meshes, in their own units. What is unset keeps its default.
struct MeshBody {
  std::optional<double> radius;
  std::optional<double> height;
  std::optional<double> step;
  /// In degrees.
  std::optional<double> slope;
  /// 0 for a body that cannot jump.
  std::optional<double> jump_height;
  std::optional<double> jump_across;
  /// The longest fall that it survives.
  std::optional<double> drop = {};
};

struct SideRules;

inline constexpr int largest_body = 32;

struct Rules {
  /// A role that has no meaning here keeps the built-in ones.
  std::vector<Meaning> meanings;
  std::optional<SideProperties> sides;
  /// Whether a cell is a wall unless something makes it floor.
  bool solid_unless_floor = false;

  /// Unset, the map's contents decide.
  std::optional<bool> side_on;
  std::optional<grid::Moves> moves;
  grid::Corners corners = grid::Corners::strict;
  /// The side of the square body, in cells.
  int body = 1;

  /// The map that play begins in, and the place's name or `X,Y` there. Either may be empty.
  std::string start_map;
  std::string start_at;
  /// A place for each of some maps, to begin at in a level that has no other start.
  std::map<std::string, std::string> starts;
  std::vector<Waiver> waivers;

  /// Files that are no levels, by their paths from the folder of `file`.
  Patterns exclude = {};
  /// The names of maps that exist outside what is checked.
  Patterns elsewhere = {};
  /// Whether the game is finished only if each of its maps is entered in some run.
  bool reach_all_maps = false;
  MeshBody mesh_body = {};
  /// Where these were read from, if anywhere, and the lines there of keys such as `play.map`.
  std::string file = {};
  std::map<std::string, std::uint32_t> lines = {};
  /// The story tables of the rules and of their logic files, as `formats::open` reads them.
  std::vector<std::shared_ptr<const StoryFile>> stories = {};
  std::vector<std::string> logic_files = {};
  /// The controller and the like, as `formats::open` reads them. Null if there is none.
  std::shared_ptr<const SideRules> side = {};
};

}  // namespace wend::tiles
