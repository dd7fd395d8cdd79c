#pragma once

#include <cstdint>
#include <filesystem>
#include <span>
#include <string>
#include <string_view>
#include <vector>

// The one table of the file formats that wend reads, and the one of the kinds of `NAME.wend.toml`.
// Discovery picks a row for each file by its ending and, where other files share that ending, by
// its keywords. The `Loader` then takes the files in order, and calls each row's `load`.
namespace wend::tiles {
struct Map;
struct Rules;
}  // namespace wend::tiles

namespace wend::formats {

class Loader;
class TiledProjects;
struct LevelFile;
struct Value;

struct Format {
  enum class Order : std::uint8_t {
    container,  ///< First, so that the files it lists are read with the places it gives them.
    level,
    part,  ///< Last, since it may be no level but a part of one, or a prop.
  };
  /// For editors that leave files which look like levels, and which a folder's search must skip.
  enum class Editor : std::uint8_t { other, tiled, ldtk };

  std::string_view name;
  /// In lower case, with spaces between. A file with one of these is of this format.
  std::string_view endings = {};
  /// Endings that other files have too. In a folder, such a file is taken only if it `looks_like`
  /// this format. If it was asked for by name and looks like none, the last row with its ending
  /// reads it, and so says what is wrong.
  std::string_view shared_endings = {};
  /// `text` is from `read_for_keywords`. It should hold for a damaged level too, so that the level
  /// is refused and not overlooked.
  bool (*looks_like)(std::string_view ending, std::string_view text) = nullptr;
  Order order = Order::level;
  Editor editor = Editor::other;
  /// Reads the file and adds what it holds to the loader. May throw a `Refusal`.
  void (*load)(Loader& loader, const LevelFile& file);
  /// The maps that `wend init` infers rules from. Null if the format fixes what its tiles mean.
  std::vector<tiles::Map> (*read_for_init)(const std::filesystem::path& path,
                                           TiledProjects& projects) = nullptr;
};

struct LevelFile {
  std::filesystem::path path;
  /// A row of `all_formats()`, or null for a text in memory.
  const Format* format;
  /// Whether it was found in a folder, and not asked for by name.
  bool in_folder;
};

/// A `NAME.wend.toml`, parsed.
struct NativeFile {
  const LevelFile& file;
  const Value& root;
  /// Its NAME.
  const std::string& name;
  const tiles::Rules& rules;
};

/// A kind of `NAME.wend.toml`.
struct NativeKind {
  /// The table by which a file says that it is of this kind.
  std::string_view table;
  void (*load)(Loader& loader, const NativeFile& native);
};

[[nodiscard]] std::span<const Format> all_formats();
[[nodiscard]] std::span<const NativeKind> all_native_kinds();

/// Adds to `rules` the story that a level's own file tells, if it tells one.
void add_own_story(Loader& loader, const Value& root, const std::string& name, bool has_tiles,
                   tiles::Rules& rules);
/// Adds a parsed `NAME.wend.toml` of any kind.
void load_native_level(Loader& loader, const LevelFile& file, const Value& root,
                       const std::string& name, tiles::Rules rules);

/// Both its own endings and its shared ones.
[[nodiscard]] std::vector<std::string_view> endings_of(const Format& format);

}  // namespace wend::formats
