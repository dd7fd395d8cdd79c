#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <wend/base/result.hpp>
#include <wend/grid/coords.hpp>
#include <wend/level/level.hpp>
#include <wend/rules/doom/map.hpp>
#include <wend/scene/scene.hpp>

namespace wend::formats {

struct OpenOptions {
  LevelOptions level;
  /// Read every map by this file, and not by the `wend.toml` beside or above it.
  std::filesystem::path rules;
  /// For sector maps.
  doom::Settings doom = {};
  /// Logic files, to be read after those that the rules name.
  std::vector<std::filesystem::path> logic = {};
};

struct Opened {
  std::vector<std::unique_ptr<Level>> levels;
  /// One for each file that could not be used. The other files are still opened.
  std::vector<Error> errors;
  /// The waivers that only these levels can use, so that one which none of them does is stale.
  std::vector<Waiver> waivers = {};
  /// Faults of the rules, which belong to no one level.
  std::vector<Finding> findings = {};
};

/// Opens level files of every kind that wend reads, and folders of them at any depth. They are
/// taken as one game: maps that warps link, or that touch in a world, become one level.
[[nodiscard]] Opened open(std::span<const std::filesystem::path> paths,
                          const OpenOptions& options = {});

/// Opens a file that holds a single level, or the one that `options.level.map` picks.
Result<std::unique_ptr<Level>> open_one(const std::filesystem::path& path,
                                        const OpenOptions& options = {});

/// A level from the text of a `NAME.wend.toml`. Findings and errors give `name` as its file. Here
/// and below, no `wend.toml` is read unless the options name one.
Result<std::unique_ptr<Level>> open_text(std::string_view text, const std::string& name,
                                         const OpenOptions& options = {});

/// A tile map, row by row from the top.
struct Cells {
  /// From 0 to 5: floor, wall, open door, start, exit and item. Or else an ASCII character of the
  /// legend, as in a text level.
  std::span<const std::uint8_t> values;
  std::int32_t width = 0;
  std::int32_t height = 0;
  /// Odd rows then lie half a cell to the right.
  bool is_hex = false;
  /// The text's `[movement]` overrides these.
  grid::Moves moves = grid::Moves::four;
  int body = 1;
};

/// `text`, which may be empty, is all else that such a file would say: its legend, controller,
/// body, doors, objects or story.
Result<std::unique_ptr<Level>> open_cells(const Cells& cells, std::string_view text,
                                          const std::string& name, const OpenOptions& options = {});
Result<std::unique_ptr<Level>> open_triangles(std::span<const scene::Triangle> triangles,
                                              std::string_view text, const std::string& name,
                                              const OpenOptions& options = {});

}  // namespace wend::formats
