#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <string_view>

#include "cli/commands.hpp"

// The files that commands write. None may take the place of a file that the command reads.
namespace wend::cli {

/// Refuses an output that is one of the request's inputs, by whatever link or spelling.
Result<void> check_not_an_input(const Request& request, const std::filesystem::path& output);

/// Writes a page, a drawing or a demo as `write_file` does, unless it would replace an input. An
/// interrupt waits for it.
Result<void> write_output(const Request& request, const std::filesystem::path& output,
                          std::string_view bytes);

/// Does nothing unless the request asks for a page.
Result<void> write_page(const Request& request, std::span<const report::HtmlSection> sections,
                        std::span<const Error> errors, std::span<const report::StaleEntry> stale);

}  // namespace wend::cli
