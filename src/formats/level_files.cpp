#include "formats/level_files.hpp"

#include <algorithm>
#include <array>
#include <optional>

#include "base/text.hpp"
#include "formats/document.hpp"
#include "formats/own_file.hpp"
#include "formats/volume_level.hpp"

namespace wend::formats {
namespace {

namespace fs = std::filesystem;

struct Ending {
  std::string_view text;
  Format format;
};

constexpr std::array<Ending, 15> endings = {{{".tmx", Format::tiled},
                                             {".tmj", Format::tiled},
                                             {".json", Format::tiled},
                                             {".world", Format::tiled_world},
                                             {".ldtk", Format::ldtk},
                                             {".map", Format::moving_ai},
                                             {".dd2vtt", Format::universal_vtt},
                                             {".uvtt", Format::universal_vtt},
                                             {".df2vtt", Format::universal_vtt},
                                             {".amd", Format::relic},
                                             {".wad", Format::wad},
                                             {".obj", Format::mesh},
                                             {".gltf", Format::mesh},
                                             {".glb", Format::mesh},
                                             {own_suffix, Format::own}}};

// Much else ends in .json, .map, .world and .obj, so in a folder those are taken only if they look
// the part. A map that is damaged still looks it, and is then refused aloud.
std::optional<Format> format_of(const fs::path& path, bool in_folder) {
  const std::string name = lower(path.filename().string());
  const auto ending = std::find_if(endings.begin(), endings.end(),  // NOLINT(*-qualified-auto)
                                   [&](const Ending& e) { return name.ends_with(e.text); });
  if (ending == endings.end()) return {};
  const auto provided = [&](bool looks_it) {
    return looks_it || !in_folder ? std::optional(ending->format) : std::nullopt;
  };
  const std::string_view type = ending->text;
  if (type == ".amd") return provided(!in_folder || may_hold_relics(path));
  if (type != ".json" && !(in_folder && (type == ".map" || type == ".world" || type == ".obj")))
    return ending->format;

  const Result<std::string> text = attempt(path, [&] { return read_text(path); });
  if (!text) return ending->format;
  const auto says = [&](std::string_view word) { return text->find(word) != std::string::npos; };
  if (type == ".obj")
    return provided(!says({"\0", 1}) && (text->starts_with("v ") || says("\nv ")));
  if (type == ".map") return provided(same_word(trim(*text).substr(0, 4), "type"));
  if (type == ".world") return provided(text->empty() || says("\"maps\"") || says("\"patterns\""));
  if (says("\"LDtk Project JSON\"") && says("\"jsonVersion\"")) return Format::ldtk;
  return provided(says("\"layers\"") &&
                  (says("\"infinite\"") || says("\"tilelayer\"") || says("\"nextobjectid\"")));
}

// LDtk keeps old copies of `game.ldtk` in `game/backups`.
bool holds_copies(const fs::path& folder) {
  std::error_code error;
  return folder.filename() == "node_modules" ||
         (folder.filename() == "backups" && fs::exists(folder.parent_path() += ".ldtk", error));
}

void add_folder(const fs::path& folder, LevelFiles& found) {
  const Result<std::vector<fs::path>> entries = entries_of(folder);
  if (!entries) return found.errors.push_back(entries.error());
  for (const fs::path& path : *entries) {
    if (std::error_code error; fs::is_directory(path, error)) {
      if (!fs::is_symlink(path, error) && !holds_copies(path)) add_folder(path, found);
    } else if (const std::optional<Format> format = format_of(path, true)) {
      found.files.push_back({path.lexically_normal(), *format, true});
    }
  }
}

void add_path(const fs::path& path, LevelFiles& found) {
  const auto fail = [&](std::string cause) {
    found.errors.push_back({std::move(cause), {path.generic_string()}});
  };
  if (std::error_code error; fs::is_directory(path, error)) {
    const std::size_t before = found.files.size();
    add_folder(path, found);
    if (found.files.size() == before) fail("no level files in this folder");
  } else if (const std::optional<Format> format = format_of(path, false)) {
    found.files.push_back({path, *format, false});
  } else if (!fs::exists(path, error)) {
    fail("no such file");
  } else {
    std::string known;
    for (const Ending& ending : endings)
      known += cat(ending.format == Format::own ? " or NAME"
                   : known.empty()              ? ""
                                                : ", ",
                   ending.text);
    fail("not a kind of file that wend reads: " + known);
  }
}

}  // namespace

LevelFiles find_level_files(std::span<const fs::path> paths) {
  LevelFiles found;
  for (const fs::path& path : paths) add_path(path, found);
  const auto turn = [](const LevelFile& file) {
    return file.format == Format::tiled_world ? 0 : file.format == Format::mesh ? 2 : 1;
  };
  std::stable_sort(found.files.begin(), found.files.end(),
                   [&](const LevelFile& a, const LevelFile& b) { return turn(a) < turn(b); });
  return found;
}

}  // namespace wend::formats
