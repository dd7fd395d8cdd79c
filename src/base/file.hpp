#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include <wend/base/result.hpp>

namespace wend {

/// The whole of a regular file no larger than `limits::file_bytes`.
Result<std::string> read_file(const std::filesystem::path& path);

/// Writes beside `path` and then renames, so that a failure leaves the old file as it was.
Result<void> write_file(const std::filesystem::path& path, std::string_view bytes);

}  // namespace wend
