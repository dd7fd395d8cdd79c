#include "cli/outputs.hpp"

#include <algorithm>
#include <vector>

#include "base/file.hpp"
#include "base/text.hpp"
#include "cli/interrupts.hpp"
#include "report/report.hpp"
#include "text/fold.hpp"
#include "text/text_file.hpp"

namespace wend::cli {
namespace {

namespace fs = std::filesystem;

// A file with the output's own ending is the output itself, or a link to it such as latest.html.
void add_neighbours(const fs::path& folder, bool at_any_depth, const fs::path& output,
                    std::vector<fs::path>& inputs) {
  const Result<std::vector<fs::path>> entries = entries_of(folder);
  if (!entries) return;
  for (const fs::path& path : *entries) {
    if (std::error_code error; fs::is_directory(path, error)) {
      if (at_any_depth && !fs::is_symlink(path, error)) add_neighbours(path, true, output, inputs);
    } else if (!same_word(path.extension().string(), output.extension().string())) {
      inputs.push_back(path);
    }
  }
}

/// The files that the request names, those in its folders or beside its files, and rules above.
std::vector<fs::path> possible_inputs(const Request& request, const fs::path& output) {
  std::vector<fs::path> inputs = request.paths;
  inputs.insert(inputs.end(), {request.open.rules, request.baseline});
  inputs.insert(inputs.end(), request.open.logic.begin(), request.open.logic.end());
  for (const fs::path& path : request.paths) {
    std::error_code error;
    const bool is_folder = fs::is_directory(path, error);
    add_neighbours(is_folder ? path : folder_of(path), is_folder, output, inputs);
    for (fs::path up = fs::weakly_canonical(fs::absolute(path, error), error);
         up.has_relative_path();) {
      up = up.parent_path();
      inputs.push_back(up / "wend.toml");
    }
  }
  return inputs;
}

// A map may name a tileset or a template in any folder and by any ending. Those are JSON or Tiled's
// XML, which no page, drawing or demo is.
bool holds_map_data(const fs::path& file) {
  const Result<std::string> text = read_for_keywords(file);
  if (!text) return false;
  std::string_view rest = trim(*text);
  if (rest.starts_with('{')) return !report::is_inputs_json(rest);
  while (rest.starts_with("<?") || rest.starts_with("<!"))
    rest.remove_prefix(std::min(rest.find('<', 1), rest.size()));
  return rest.starts_with("<tileset") || rest.starts_with("<template") || rest.starts_with("<map");
}

}  // namespace

Result<void> check_not_an_input(const Request& request, const fs::path& output) {
  std::error_code error;
  if (!fs::exists(output, error)) return {};
  for (const fs::path& input : possible_inputs(request, output)) {
    if (!fs::equivalent(input, output, error)) continue;
    return Error{
        cat("not written, since it is the same file as the input ", input.generic_string()),
        {output.generic_string()}};
  }
  return {};
}

Result<void> write_output(const Request& request, const fs::path& output, std::string_view bytes) {
  if (const Result<void> allowed = check_not_an_input(request, output); !allowed)
    return allowed.error();
  if (holds_map_data(output))
    return Error{
        "not written, since the file there now looks like a map, a tileset or a baseline; choose "
        "another name",
        {output.generic_string()}};
  const Uninterrupted guard;
  return write_file(output, bytes);
}

Result<void> write_page(const Request& request, std::span<const report::HtmlSection> sections,
                        std::span<const Error> errors, std::span<const report::StaleEntry> stale) {
  if (request.html.empty()) return {};
  return write_output(request, request.html, report::html_page(sections, errors, stale));
}

}  // namespace wend::cli
