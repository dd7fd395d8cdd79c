#include <algorithm>
#include <regex>

#include "base/text.hpp"
#include "formats/tiled.hpp"

namespace wend::formats {
namespace {

namespace fs = std::filesystem;

// A pattern places each file beside the world by two numbers in its name.
void add_matches(const fs::path& world, const Value& pattern, std::vector<WorldEntry>& entries) {
  std::vector<std::string> names;
  std::error_code error;
  for (fs::directory_iterator entry(fs::absolute(world).parent_path(), error);
       !error && entry != fs::directory_iterator(); entry.increment(error)) {
    names.push_back(entry->path().filename().string());
  }
  std::sort(names.begin(), names.end());
  const std::string& text = pattern["regexp"].text();
  if (text.size() > 500) pattern.refuse("the regexp is too long");
  try {
    const std::regex expression(text);
    if (expression.mark_count() != 2) pattern.refuse("the regexp must capture two numbers");
    for (const std::string& name : names) {
      std::smatch match;
      if (!std::regex_search(name, match, expression)) continue;
      const std::optional<double> x = parse_number(match.str(1));
      const std::optional<double> y = parse_number(match.str(2));
      if (!x || !y) pattern.refuse(cat("the regexp finds no two numbers in ", in_quotes(name)));
      entries.push_back(
          {beside(world, name),
           {*x * pattern["multiplierX"].number_or(1) + pattern["offsetX"].number_or(0),
            *y * pattern["multiplierY"].number_or(1) + pattern["offsetY"].number_or(0)},
           pattern.where()});
    }
  } catch (const std::regex_error& failure) {
    pattern.refuse(cat("the regexp cannot be used: ", failure.what()));
  }
}

}  // namespace

std::vector<WorldEntry> read_tiled_world(const fs::path& path) {
  const Document world = parse_json(path, read_text(path));
  std::vector<WorldEntry> entries;
  for (const Value& map : world.root["maps"].items()) {
    entries.push_back({beside(path, map["fileName"].text()),
                       {map["x"].number_or(0), map["y"].number_or(0)},
                       map.where()});
  }
  for (const Value& pattern : world.root["patterns"].items()) add_matches(path, pattern, entries);
  if (entries.empty()) world.root.refuse("the world has no maps");
  return entries;
}

}  // namespace wend::formats
