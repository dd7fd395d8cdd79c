// The public way in: paths to levels, through a `Loader`.
#include "base/text.hpp"
#include "formats/loader.hpp"
#include <wend/formats/open.hpp>

namespace wend::formats {

namespace fs = std::filesystem;

Opened open(std::span<const fs::path> paths, const OpenOptions& options) {
  return Loader(paths, options).run();
}

Result<std::unique_ptr<Level>> open_one(const fs::path& path, const OpenOptions& options) {
  return only_level(open({&path, 1}, options), path);
}

Result<std::unique_ptr<Level>> only_level(Opened opened, const fs::path& path) {
  if (!opened.errors.empty()) return opened.errors.front();
  if (opened.levels.size() == 1) return std::move(opened.levels.front());
  std::vector<std::string> names;
  names.reserve(opened.levels.size());
  for (const std::unique_ptr<Level>& level : opened.levels)
    names.push_back(level->about().maps.front());
  return Error{cat("holds ", names.size(), " levels; choose one with --map: ", join(names, ", ")),
               {path.generic_string()}};
}

}  // namespace wend::formats
