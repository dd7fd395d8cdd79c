// Reads a PK3, which is a zip file: each WAD in maps/, each in its root, and the lumps there.

#include <algorithm>
#include <array>
#include <cstring>

#include <unzip.h>

#include "base/ranges.hpp"
#include "base/text.hpp"
#include "formats/wad/archive.hpp"

namespace wend::formats {
namespace {

constexpr std::uint64_t most_unpacked_bytes = std::uint64_t{1} << 30;

/// The bytes of a zip file, as minizip reads them.
struct ZipSource {
  std::string_view bytes;
  std::uint64_t at = 0;

  static ZipSource& of(void* stream) { return *static_cast<ZipSource*>(stream); }

  zlib_filefunc64_def functions() {
    zlib_filefunc64_def all{};
    all.opaque = this;
    all.zopen64_file = [](void* source, const void*, int) { return source; };
    all.zread_file = [](void*, void* stream, void* out, uLong size) {
      ZipSource& source = of(stream);
      const std::string_view taken = source.bytes.substr(source.at, size);
      std::memcpy(out, taken.data(), taken.size());
      source.at += taken.size();
      return static_cast<uLong>(taken.size());
    };
    all.ztell64_file = [](void*, void* stream) -> ZPOS64_T { return of(stream).at; };
    all.zseek64_file = [](void*, void* stream, ZPOS64_T offset, int origin) -> long {
      ZipSource& source = of(stream);
      const std::uint64_t from = origin == ZLIB_FILEFUNC_SEEK_SET   ? 0
                                 : origin == ZLIB_FILEFUNC_SEEK_CUR ? source.at
                                                                    : source.bytes.size();
      if (offset > source.bytes.size() - from) return -1;
      source.at = from + offset;
      return 0;
    };
    all.zclose_file = all.zerror_file = [](void*, void*) { return 0; };
    return all;
  }
};

bool is_read_from_root(std::string_view lump) {
  constexpr std::array<std::string_view, 9> names = {"COMPLVL",  "DEHACKED", "UMAPINFO",
                                                     "MAPINFO",  "ZMAPINFO", "EMAPINFO",
                                                     "TEXTURE1", "TEXTURE2", "LOADACS"};
  return ranges::contains(names, lump);
}

Result<std::string> unpack_current(unzFile zip, std::size_t zip_size,
                                   const unz_file_info64& entry) {
  constexpr uLong encrypted = 1;
  if ((entry.flag & encrypted) != 0 ||
      (entry.compression_method != 0 && entry.compression_method != Z_DEFLATED))
    return Error{"is encrypted, or packed otherwise than by deflate; pack it again as a plain zip"};
  // Deflate packs no tighter than this, so a size that is a lie takes no memory.
  constexpr std::uint64_t tightest = 1032;
  if (entry.uncompressed_size / tightest > std::min<std::uint64_t>(entry.compressed_size, zip_size))
    return Error{"is damaged"};
  std::string bytes(entry.uncompressed_size, '\0');
  const auto size = static_cast<unsigned>(bytes.size());
  if (unzOpenCurrentFile(zip) != UNZ_OK ||
      unzReadCurrentFile(zip, bytes.data(), size) != static_cast<int>(size) ||
      unzCloseCurrentFile(zip) != UNZ_OK)
    return Error{"is damaged"};
  return bytes;
}

/// `name` is the file's own, in capitals and without its ending.
Result<void> add_member(Wad& wad, const std::string& name, bool is_wad, bool is_map) {
  if (!is_wad) {
    wad.lumps.push_back({name, {}, *wad.members.back()});
    return {};
  }
  Result<std::vector<Lump>> lumps = lumps_of_wad(*wad.members.back(), wad.file);
  if (!lumps) return Error{cat("is no sound WAD: ", lumps.error().message)};
  // A map takes the name of its file, whatever its marker says.
  if (is_map && !lumps->empty()) lumps->front().name = name;
  wad.lumps.insert(wad.lumps.end(), lumps->begin(), lumps->end());
  return {};
}

}  // namespace

Result<void> unpack_pk3(Wad& wad) {
  ZipSource source{*wad.bytes};
  zlib_filefunc64_def functions = source.functions();
  const std::unique_ptr<void, int (*)(unzFile)> zip(unzOpen2_64("", &functions), unzClose);
  const Error damaged{"the PK3 is damaged or cut short", {wad.file}};
  if (!zip) return damaged;
  std::uint64_t unpacked = 0;
  int status = unzGoToFirstFile(zip.get());
  for (; status == UNZ_OK; status = unzGoToNextFile(zip.get())) {
    unz_file_info64 entry{};
    std::array<char, 512> spelling{};
    if (unzGetCurrentFileInfo64(zip.get(), &entry, spelling.data(), spelling.size() - 1, nullptr, 0,
                                nullptr, 0) != UNZ_OK)
      return damaged;
    std::string path = in_capitals(spelling.data());
    std::replace(path.begin(), path.end(), '\\', '/');
    const bool is_wad = path.ends_with(".WAD");
    const bool is_map = is_wad && path.starts_with("MAPS/");
    if (is_map) path.erase(0, 5);
    const std::string name = path.substr(0, path.find('.'));
    if (path.find('/') != std::string::npos || (!is_wad && !is_read_from_root(name))) continue;
    unpacked += std::min<std::uint64_t>(entry.uncompressed_size, most_unpacked_bytes + 1);
    if (unpacked > most_unpacked_bytes)
      return Error{cat("its maps unpack to over ", most_unpacked_bytes >> 20, " MB"), {wad.file}};
    Result<std::string> bytes = unpack_current(zip.get(), source.bytes.size(), entry);
    if (bytes) wad.members.push_back(std::make_unique<const std::string>(std::move(*bytes)));
    const Result<void> added = bytes ? add_member(wad, name, is_wad, is_map) : bytes.error();
    if (!added)
      return Error{cat(in_quotes(spelling.data()), " ", added.error().message), {wad.file}};
  }
  return status == UNZ_END_OF_LIST_OF_FILE ? Result<void>() : damaged;
}

}  // namespace wend::formats
