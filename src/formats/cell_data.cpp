#include "formats/cell_data.hpp"

#include <charconv>

#include <zlib.h>
#include <zstd.h>

#include "base/text.hpp"
#include <wend/base/limits.hpp>

namespace wend::formats {
namespace {

using Bytes = std::vector<std::uint8_t>;

Bytes from_base64(const Value& data) {
  constexpr std::string_view digits =
      "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  Bytes bytes;
  std::uint32_t bits = 0;
  int held = 0;
  for (const char c : data.text) {
    if (c == '=' || c == ' ' || c == '\n' || c == '\r' || c == '\t') continue;
    const std::size_t digit = digits.find(c);
    if (digit == std::string_view::npos) {
      data.refuse(cat("the layer's data is not base64: it holds ", in_quotes({&c, 1})));
    }
    bits = bits << 6 | static_cast<std::uint32_t>(digit);
    held += 6;
    if (held >= 8) bytes.push_back(static_cast<std::uint8_t>(bits >> (held -= 8)));
  }
  return bytes;
}

// The output never grows past what the layer needs, however much the stream claims to hold.
Bytes decompressed(const Value& data, Bytes packed, std::string_view compression,
                   std::size_t size) {
  if (compression.empty()) return packed;
  Bytes bytes(size + 4);
  if (compression == "zstd") {
    const std::size_t made =
        ZSTD_decompress(bytes.data(), bytes.size(), packed.data(), packed.size());
    if (ZSTD_isError(made) != 0) {
      data.refuse(
          cat("the layer's zstd data is damaged or too long: ", lower(ZSTD_getErrorName(made))));
    }
    bytes.resize(made);
    return bytes;
  }
  if (compression != "zlib" && compression != "gzip") {
    data.refuse(cat("unknown compression ", in_quotes(compression)));
  }
  z_stream stream{};
  stream.next_in = packed.data();
  stream.avail_in = static_cast<uInt>(packed.size());
  stream.next_out = bytes.data();
  stream.avail_out = static_cast<uInt>(bytes.size());
  constexpr int either_header = MAX_WBITS + 32;
  const bool whole =
      inflateInit2(&stream, either_header) == Z_OK && inflate(&stream, Z_FINISH) == Z_STREAM_END;
  inflateEnd(&stream);
  if (!whole) {
    data.refuse(cat("the layer's ", compression, " data is ",
                    stream.avail_out == 0 ? "longer than its size says" : "damaged or cut short"));
  }
  bytes.resize(stream.total_out);
  return bytes;
}

std::vector<std::uint32_t> from_csv(const Value& data) {
  std::vector<std::uint32_t> gids;
  std::string_view rest = trim(data.text);
  while (!rest.empty()) {
    std::uint32_t gid = 0;
    const auto [end, error] = std::from_chars(rest.data(), rest.data() + rest.size(), gid);
    if (error != std::errc()) {
      throw Refusal(
          cat(in_quotes(rest.substr(0, rest.find_first_of(",\n"))), " is not a tile number"),
          {*data.file, data.line - 1 + LineCounter(data.text).at(rest.data() - data.text.data())});
    }
    gids.push_back(gid);
    rest = trim(rest.substr(end - rest.data()));
    if (rest.starts_with(',')) rest = trim(rest.substr(1));
  }
  return gids;
}

}  // namespace

std::vector<std::uint32_t> decode_cells(const Value& data, std::string_view encoding,
                                        std::string_view compression, std::size_t count) {
  std::vector<std::uint32_t> gids;
  if (data.kind == Value::Kind::list) {
    gids = Value::Member(data).numbers();
  } else if (encoding.empty()) {
    gids = data.packed;
  } else if (encoding == "csv") {
    gids = from_csv(data);
  } else if (encoding == "base64") {
    const Bytes bytes = decompressed(data, from_base64(data), compression, 4 * count);
    if (bytes.size() % 4 != 0) data.refuse("the layer's data ends in the middle of a cell");
    gids.resize(bytes.size() / 4);
    for (std::size_t i = 0; i < bytes.size(); ++i)
      gids[i / 4] |= std::uint32_t{bytes[i]} << i % 4 * 8;
  } else {
    data.refuse(cat("unknown encoding ", in_quotes(encoding)));
  }
  if (gids.size() != count) {
    data.refuse(
        cat("the layer has ", counted(gids.size(), "cell"), ", but its size calls for ", count));
  }
  return gids;
}

std::size_t checked_cells(std::int64_t width, std::int64_t height, const Location& where) {
  if (width < 0 || height < 0)
    throw Refusal(cat("the size ", width, "x", height, " is negative"), where);
  if (width > limits::cells || height > limits::cells || width * height > limits::cells) {
    throw Refusal(cat(width, "x", height, " is over the limit of ", limits::cells, " cells"),
                  where);
  }
  return static_cast<std::size_t>(width * height);
}

}  // namespace wend::formats
