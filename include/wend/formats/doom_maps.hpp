#pragma once

#include <filesystem>
#include <vector>

#include <wend/base/result.hpp>
#include <wend/rules/doom/map.hpp>

namespace wend::formats {

/// The maps of a WAD, in the file's order, so that a bad map spoils no other. Each is valid and
/// has a tree.
Result<std::vector<Result<doom::Map>>> read_wad(const std::filesystem::path& path);

}  // namespace wend::formats
