#include "formats/mesh/gltf_buffers.hpp"

#include <algorithm>
#include <array>
#include <charconv>

#include "base/file.hpp"
#include "base/file_limits.hpp"
#include "base/text.hpp"
#include "formats/document/base64.hpp"
#include "formats/mesh/gltf_compression.hpp"
#include "text/fold.hpp"

namespace wend::formats {
namespace {

/// Quantized positions and physics are read, and the others say only how things look or sound.
bool is_understood(std::string_view extension) {
  constexpr std::array<std::string_view, 16> parts = {"_mesh_quantization",
                                                      "_materials_",
                                                      "_texture_",
                                                      "_light",
                                                      "_techniques_",
                                                      "_xmp",
                                                      "_animation_",
                                                      "_node_visibility",
                                                      "_node_selectability",
                                                      "_node_hoverability",
                                                      "_audio",
                                                      "_environment_",
                                                      "_physics_",
                                                      "_implicit_shapes",
                                                      "_collision_shapes",
                                                      "_collider"};
  return std::any_of(parts.begin(), parts.end(), [&](std::string_view part) {
    return extension.find(part) != std::string_view::npos;
  });
}

Error not_read(std::string_view extension, const Value& source) {
  return {cat(in_quotes(extension), " is not read; export without it"), source.where()};
}

std::string without_escapes(std::string_view uri) {
  std::string path;
  for (std::size_t i = 0; i < uri.size(); ++i) {
    unsigned byte = 0;
    const char* const digits = uri.data() + i + 1;
    const bool escaped = uri[i] == '%' && i + 2 < uri.size() &&
                         std::from_chars(digits, digits + 2, byte, 16).ptr == digits + 2;
    path += escaped ? static_cast<char>(byte) : uri[i];
    if (escaped) i += 2;
  }
  return path;
}

}  // namespace

std::uint32_t little_endian(std::string_view bytes) {
  std::uint32_t value = 0;
  for (std::size_t i = bytes.size(); i-- > 0;)
    value = value << 8 | static_cast<unsigned char>(bytes[i]);
  return value;
}

GltfFile::GltfFile(std::filesystem::path path) : path_(std::move(path)), document_(path_) {
  std::string bytes = or_refuse(read_file(path_));
  // Exporters let either kind be saved under the other's extension.
  if (bytes.starts_with("glTF") ||
      (same_word(path_.extension().string(), ".glb") && !trim(bytes).starts_with('{'))) {
    glb_ = std::move(bytes);
    open_glb();
  } else {
    document_ = parse_json(path_, or_refuse(decode_text(bytes, path_)));
  }
  check_support();
}

void GltfFile::open_glb() {
  const Location where = {path_.generic_string()};
  const auto piece = [&](std::uint64_t offset, std::uint64_t size) {
    if (offset + size > glb_.size()) {
      throw Refusal(cat("the file is cut short: it has ", glb_.size(), " bytes of ", offset + size),
                    where);
    }
    return std::string_view(glb_).substr(offset, size);
  };
  const auto word = [&](std::uint64_t offset) -> std::uint64_t {
    return little_endian(piece(offset, 4));
  };
  if (piece(0, 4) != "glTF") throw Refusal("a GLB begins with \"glTF\", and this does not", where);
  if (word(4) != 2) throw Refusal(cat("only version 2 of GLB is read, not ", word(4)), where);
  const std::size_t size = piece(0, word(8)).size();
  if (piece(16, 4) != "JSON") throw Refusal("a GLB's first chunk must be JSON", where);
  const std::string_view json = piece(20, word(12));
  for (std::uint64_t at = 20 + json.size(); at < size; at += 8 + word(at)) {
    const std::string_view bytes = piece(at + 8, word(at));
    if (!chunk_ && piece(at + 4, 4) == std::string_view("BIN\0", 4)) chunk_ = bytes;
  }
  // The padding should be spaces, but some exporters write zeroes.
  document_ = parse_json(path_, json.substr(0, json.find('\0')));
}

void GltfFile::check_support() const {
  const Value& asset = *root()["asset"];
  // A later 2.x is compatible, unless it says that it is not.
  const std::string& version = asset["version"].text();
  if (trim(version.substr(0, version.find('.'))) != "2")
    asset.refuse(cat("only version 2 of glTF is read, not ", in_quotes(version)));
  if (asset["minVersion"].number_or(2) > 2)
    asset.refuse(cat("this needs glTF ", asset["minVersion"].text(), ", and wend reads 2.0"));
}

std::optional<Error> GltfFile::unread() const {
  for (const std::string& name : root()["extensionsRequired"].texts()) {
    if (!is_understood(name) && !can_decompress(name))
      return not_read(name, *root()["extensionsRequired"]);
  }
  // A file should list these as required, but not every exporter does.
  const auto has = [](const Value& part, std::string_view name) {
    return part["extensions"] && (*part["extensions"])[name];
  };
  for (const Value& node : root()["nodes"].items()) {
    constexpr std::string_view instancing = "EXT_mesh_gpu_instancing";
    if (node["mesh"] && has(node, instancing)) return not_read(instancing, node);
  }
  for (const Value& mesh : root()["meshes"].items()) {
    for (const Value& primitive : mesh["primitives"].items()) {
      if (has(primitive, draco_extension) && !can_decompress(draco_extension) &&
          !pick((*primitive["attributes"])["POSITION"], "accessors", "accessor")["bufferView"]) {
        return not_read(draco_extension, primitive);
      }
    }
  }
  return {};
}

const Value& GltfFile::pick(const Value::Member& index, std::string_view list,
                            std::string_view noun) const {
  const std::span<const Value> entries = root()[list].items();
  const auto which = static_cast<std::size_t>(index.whole(0, 0xFFFF'FFFF));
  if (which >= entries.size())
    index->refuse(cat(noun, " ", which, " is out of range: there are ", entries.size()));
  return entries[which];
}

std::string_view GltfFile::bytes_of(const Value& view) {
  if (!can_decompress(meshopt_extension) || !view["extensions"] ||
      !(*view["extensions"])[meshopt_extension])
    return stored_bytes_of(view);
  const Value& packed = *(*view["extensions"])[meshopt_extension];
  if (!buffers_.contains(&view)) keep(view, decode_meshopt(packed, stored_bytes_of(packed)));
  return buffers_[&view];
}

void GltfFile::keep(const Value& source, std::string bytes) {
  loaded_ += (buffers_[&source] = std::move(bytes)).size();
  if (loaded_ > limits::file_bytes)
    source.refuse(cat("the buffers hold more than ", limits::file_bytes >> 20, " MB"));
}

std::string_view GltfFile::stored_bytes_of(const Value& view) {
  const std::string_view buffer = buffer_of(pick(view["buffer"], "buffers", "buffer"));
  const std::int64_t offset = view["byteOffset"] ? view["byteOffset"].whole(0, 0xFFFF'FFFF) : 0;
  const std::int64_t size = view["byteLength"].whole(0, 0xFFFF'FFFF);
  if (offset + size > std::ssize(buffer))
    view.refuse("a buffer view runs past the end of its buffer");
  return buffer.substr(offset, size);
}

std::string_view GltfFile::buffer_of(const Value& buffer) {
  const bool in_glb = !buffer["uri"] && chunk_ && &buffer == root()["buffers"].items().data();
  if (!in_glb && !buffers_.contains(&buffer)) keep(buffer, load(*buffer["uri"]));
  const std::string_view bytes = in_glb && chunk_ ? *chunk_ : buffers_[&buffer];
  const std::int64_t size = buffer["byteLength"].whole(0, 0xFFFF'FFFF);
  if (size > std::ssize(bytes))
    buffer.refuse(cat("the buffer is cut short: it has ", bytes.size(), " bytes of ", size));
  return bytes.substr(0, size);
}

std::string GltfFile::load(const Value& uri) const {
  const std::string_view text = trim(Value::Member(uri).text());
  if (same_word(text.substr(0, 5), "data:")) {
    const std::size_t comma = text.find(',');
    if (comma == std::string_view::npos) uri.refuse("a data URI needs a comma before its data");
    const std::string data = without_escapes(text.substr(comma + 1));
    return lower(text.substr(0, comma)).ends_with(";base64") ? from_base64(data, uri) : data;
  }
  if (text.find("://") != std::string_view::npos)
    uri.refuse(cat("a buffer must be a file beside this one, not ", in_quotes(text)));
  // Some exporters do not escape a % in a name.
  std::filesystem::path file = beside(path_, without_escapes(text));
  if (std::error_code error; !std::filesystem::exists(file, error)) file = beside(path_, text);
  Result<std::string> bytes = read_file(file);
  if (!bytes)
    uri.refuse(cat("cannot use the buffer ", file.generic_string(), ": ", bytes.error().message));
  return std::move(*bytes);
}

}  // namespace wend::formats
