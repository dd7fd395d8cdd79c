#include "formats/gltf_data.hpp"

#include <bit>

#include <tiny_gltf.h>

#include "base/file.hpp"
#include "base/file_limits.hpp"
#include "base/text.hpp"
#include "formats/scene_level.hpp"

namespace wend::formats {
namespace {

template <class Byte>
std::uint32_t little_endian(const Byte* bytes, std::size_t size) {
  std::uint32_t value = 0;
  while (size-- > 0) value = value << 8 | static_cast<unsigned char>(bytes[size]);
  return value;
}

/// The JSON of a GLB, once its chunks are known to be whole.
std::string_view json_in(std::string_view bytes, const Location& where) {
  const auto need = [&](std::uint64_t size) {
    if (size > bytes.size())
      throw Refusal(cat("the file is cut short: it has ", bytes.size(), " bytes of ", size), where);
  };
  const auto word = [&](std::uint64_t offset) {
    need(offset + 4);
    return std::uint64_t{little_endian(bytes.data() + offset, 4)};
  };
  if (word(0) != 0x4654'6C67) throw Refusal("a GLB begins with \"glTF\", and this does not", where);
  if (word(4) != 2) throw Refusal(cat("only version 2 of GLB is read, not ", word(4)), where);
  need(word(8));
  if (word(16) != 0x4E4F'534A) throw Refusal("a GLB's first chunk must be JSON", where);
  for (std::uint64_t chunk = 12; chunk < word(8); chunk += 8 + word(chunk))
    need(chunk + 8 + word(chunk));
  return bytes.substr(20, word(12));
}

tinygltf::FsCallbacks file_access() {
  return {[](const std::string& name, void*) {
            std::error_code error;
            return std::filesystem::is_regular_file(name, error);
          },
          [](const std::string& name, void*) { return name; },
          [](std::vector<unsigned char>* out, std::string* error, const std::string& name, void*) {
            const Result<std::string> bytes = read_file(name);
            if (bytes) out->assign(bytes->begin(), bytes->end());
            if (!bytes && error != nullptr) *error += bytes.error().message;
            return static_cast<bool>(bytes);
          },
          nullptr, nullptr};
}

/// A run of numbers in a buffer.
struct Run {
  int view = -1;
  std::size_t offset = 0;
  std::size_t count = 0;
  int width = 1;
  int type = 0;
  bool normalized = false;
};

std::vector<double> decode(const tinygltf::Model& model, const Run& run, const Value& accessor) {
  const int size = tinygltf::GetComponentSizeInBytes(static_cast<std::uint32_t>(run.type));
  if (size <= 0 || size > 4)
    accessor.refuse(cat("an accessor's componentType may not be ", run.type));
  if (run.view < 0 || run.view >= std::ssize(model.bufferViews))
    accessor.refuse(cat("buffer view ", run.view, " is out of range"));
  const tinygltf::BufferView& view = model.bufferViews[run.view];
  if (view.buffer < 0 || view.buffer >= std::ssize(model.buffers))
    accessor.refuse(cat("buffer ", view.buffer, " is out of range"));
  const std::vector<unsigned char>& data = model.buffers[view.buffer].data;
  const auto element = static_cast<std::size_t>(size) * run.width;
  const std::size_t stride = view.byteStride == 0 ? element : view.byteStride;
  if (view.byteOffset > data.size() || view.byteLength > data.size() - view.byteOffset ||
      run.offset > view.byteLength || run.count > limits::file_bytes ||
      (run.count > 0 && (run.count - 1) * stride + element > view.byteLength - run.offset)) {
    accessor.refuse("an accessor runs past the end of its buffer");
  }
  const bool is_signed =
      run.type == TINYGLTF_COMPONENT_TYPE_BYTE || run.type == TINYGLTF_COMPONENT_TYPE_SHORT;
  const auto whole = static_cast<double>(std::uint64_t{1} << 8 * size);
  std::vector<double> numbers;
  numbers.reserve(run.count * run.width);
  for (std::size_t i = 0; i < run.count * run.width; ++i) {
    const std::uint32_t bits = little_endian(
        data.data() + view.byteOffset + run.offset + i / run.width * stride + i % run.width * size,
        size);
    double number = is_signed && bits >= whole / 2 ? bits - whole : bits;
    if (run.normalized) number = std::max(-1.0, number / ((is_signed ? whole / 2 : whole) - 1));
    numbers.push_back(run.type == TINYGLTF_COMPONENT_TYPE_FLOAT ? std::bit_cast<float>(bits)
                                                                : number);
  }
  return numbers;
}

bool is_index(double number, std::size_t count) {
  return number >= 0 && number < static_cast<double>(count) && number == std::floor(number);
}

}  // namespace

std::size_t index_into(const Value::Member& index, const Value::Member& list,
                       std::string_view what) {
  const double number = index.number();
  if (!is_index(number, list.items().size()))
    index->refuse(cat(what, " ", number, " is out of range: there are ", list.items().size()));
  return static_cast<std::size_t>(number);
}

GltfData::GltfData(const std::filesystem::path& path)
    : document_(path), model_(std::make_unique<tinygltf::Model>()) {
  const Location file = {path.generic_string()};
  const bool binary = lower(path.extension().string()) == ".glb";
  const std::string bytes = binary ? or_refuse(read_file(path)) : read_text(path);
  document_ = parse_json(path, binary ? json_in(bytes, file) : bytes);
  if (!(*root()["asset"])["version"].text().starts_with('2'))
    root()["asset"]->refuse("only version 2 of glTF is read");
  for (const std::string& name : root()["extensionsRequired"].texts()) {
    if (name.find("compression") != std::string::npos)
      root()["extensionsRequired"]->refuse(cat(in_quotes(name), " is not read; export without it"));
  }

  tinygltf::TinyGLTF loader;
  loader.SetFsCallbacks(file_access());
  loader.SetImageLoader([](tinygltf::Image*, int, std::string*, std::string*, int, int,
                           const unsigned char*, int, void*) { return true; },
                        nullptr);
  const std::string folder = path.parent_path().string();
  const auto size = static_cast<unsigned>(bytes.size());
  std::string error;
  std::string warning;
  bool loaded = false;
  try {
    loaded = binary ? loader.LoadBinaryFromMemory(
                          model_.get(), &error, &warning,
                          reinterpret_cast<const unsigned char*>(bytes.data()), size, folder)
                    : loader.LoadASCIIFromString(model_.get(), &error, &warning, bytes.data(), size,
                                                 folder);
  } catch (const std::logic_error& thrown) {
    error = thrown.what();
  }
  if (!loaded) throw Refusal(cat("not valid glTF: ", trim(error).substr(0, 200)), file);
}

GltfData::~GltfData() = default;

std::vector<double> GltfData::numbers_of(const Value::Member& index, int width) const {
  const std::size_t which = index_into(index, root()["accessors"], "accessor");
  const Value& source = root()["accessors"].items()[which];
  if (which >= model_->accessors.size()) source.refuse("\"accessors\" must be a list of objects");
  const tinygltf::Accessor& accessor = model_->accessors[which];
  if (accessor.type != (width == 3 ? TINYGLTF_TYPE_VEC3 : TINYGLTF_TYPE_SCALAR))
    source.refuse(width == 3 ? "positions must be VEC3" : "indices must be SCALAR");
  if (accessor.count > 3 * most_triangles)
    source.refuse(cat("a scene may have at most ", most_triangles, " triangles"));
  Run run = {accessor.bufferView,    accessor.byteOffset, accessor.count, width,
             accessor.componentType, accessor.normalized};
  std::vector<double> numbers =
      source["bufferView"] ? decode(*model_, run, source) : std::vector<double>(run.count * width);
  if (!accessor.sparse.isSparse) return numbers;

  const auto& sparse = accessor.sparse;
  run.view = sparse.values.bufferView;
  run.offset = static_cast<std::size_t>(sparse.values.byteOffset);
  run.count = static_cast<std::size_t>(sparse.count);
  const std::vector<double> values = decode(*model_, run, source);
  const std::vector<double> places =
      decode(*model_,
             {sparse.indices.bufferView, static_cast<std::size_t>(sparse.indices.byteOffset),
              run.count, 1, sparse.indices.componentType},
             source);
  for (std::size_t i = 0; i < values.size(); ++i) {
    const double place = places[i / width];
    if (!is_index(place, accessor.count))
      source.refuse(cat("sparse index ", place, " is out of range"));
    numbers[static_cast<std::size_t>(place) * width + i % width] = values[i];
  }
  return numbers;
}

std::vector<scene::Triangle> GltfData::triangles_of(std::size_t mesh) const {
  std::vector<scene::Triangle> triangles;
  for (const Value& primitive : root()["meshes"].items()[mesh]["primitives"].items()) {
    const std::int64_t mode =
        primitive["mode"] ? primitive["mode"].whole(0, 6) : TINYGLTF_MODE_TRIANGLES;
    const Value& attributes = *primitive["attributes"];
    if (mode < TINYGLTF_MODE_TRIANGLES || !attributes["POSITION"]) continue;
    const std::vector<double> positions = numbers_of(attributes["POSITION"], 3);
    const std::size_t vertices = positions.size() / 3;
    const bool indexed = static_cast<bool>(primitive["indices"]);
    const std::vector<double> indices =
        indexed ? numbers_of(primitive["indices"], 1) : std::vector<double>();
    const auto corner = [&](std::size_t i) {
      if (indexed && !is_index(indices[i], vertices)) {
        primitive.refuse(cat("mesh ", mesh, ": face index ", indices[i],
                             " is out of range: there are ", vertices, " vertices"));
      }
      const std::size_t vertex = indexed ? static_cast<std::size_t>(indices[i]) : i;
      const Vec3 at = {positions[3 * vertex], positions[3 * vertex + 1], positions[3 * vertex + 2]};
      if (!std::isfinite(dot(at, at)))
        primitive.refuse(cat("mesh ", mesh, ": vertex ", vertex, " is NaN or infinite"));
      return at;
    };
    const std::size_t count = indexed ? indices.size() : vertices;
    const bool separate = mode == TINYGLTF_MODE_TRIANGLES;
    if (separate && count % 3 != 0)
      primitive.refuse(
          cat("mesh ", mesh, ": ", count, " corners make no whole number of triangles"));
    for (std::size_t i = 2; i < count; i += separate ? 3 : 1) {
      triangles.push_back(
          {corner(mode == TINYGLTF_MODE_TRIANGLE_FAN ? 0 : i - 2), corner(i - 1), corner(i)});
      if (mode == TINYGLTF_MODE_TRIANGLE_STRIP && i % 2 == 1)
        std::swap(triangles.back()[0], triangles.back()[1]);
    }
    if (triangles.size() > most_triangles)
      primitive.refuse(cat("a scene may have at most ", most_triangles, " triangles"));
  }
  return triangles;
}

}  // namespace wend::formats
