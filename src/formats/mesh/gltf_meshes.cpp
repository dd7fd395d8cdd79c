#include "formats/mesh/gltf_meshes.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>

#include "base/text.hpp"
#include "formats/mesh/nodes.hpp"
#include "formats/native/fields.hpp"
#include "text/fold.hpp"

namespace wend::formats {
namespace {

// The format's own numbers.
enum Type : std::uint16_t { i8 = 5120, u8, i16, u16, u32 = 5125, f32 };
enum Mode : std::uint8_t { separate = 4, strip, fan };

std::size_t size_of(std::int64_t type) { return type <= u8 ? 1 : type <= u16 ? 2 : 4; }

bool is_index(double number, std::size_t count) {
  return number >= 0 && number < static_cast<double>(count) && number == std::floor(number);
}

}  // namespace

double GltfMeshes::Run::at(std::size_t element, std::size_t part) const {
  if (bytes.empty()) return 0;
  const std::size_t size = size_of(type);
  const std::uint32_t bits = little_endian(bytes.substr(element * stride + part * size, size));
  if (type == f32) return std::bit_cast<float>(bits);
  const bool is_signed = type == i8 || type == i16;
  const auto span = static_cast<double>(std::uint64_t{1} << 8 * size);
  const double number = is_signed && bits >= span / 2 ? bits - span : bits;
  return normalized ? std::max(-1.0, number / ((is_signed ? span / 2 : span) - 1)) : number;
}

double GltfMeshes::Accessor::at(std::size_t element, std::size_t part) const {
  const auto found = std::lower_bound(replaced.begin(), replaced.end(), element);
  return found != replaced.end() && *found == element ? sparse.at(found - replaced.begin(), part)
                                                      : dense.at(element, part);
}

void GltfMeshes::charge(std::size_t triangles, const Value& source) {
  charged_ += triangles;
  check_triangles(charged_, source.where());
}

// `place` names the buffer view, and `typed` the kind of number.
GltfMeshes::Run GltfMeshes::run_of(const Value& place, const Value& typed, std::size_t count,
                                   std::size_t width) {
  Run run{.type = typed["componentType"].whole(i8, f32),
          .normalized = typed["normalized"].flag_or(false)};
  if (run.type > u16 && run.type < u32)
    typed.refuse(cat("an accessor's componentType may not be ", run.type));
  const Value& view = file_.pick(place["bufferView"], "bufferViews", "buffer view");
  const std::uint64_t element = size_of(run.type) * width;
  const std::uint64_t stride = view["byteStride"] ? view["byteStride"].whole(0, 252) : 0;
  if (stride != 0 && stride < element)
    view.refuse(cat("a byteStride of ", stride, " is less than the ", element, " bytes in it"));
  run.stride = stride == 0 ? element : stride;
  const std::uint64_t offset = place["byteOffset"] ? place["byteOffset"].whole(0, 0xFFFF'FFFF) : 0;
  const std::uint64_t size = count == 0 ? 0 : std::uint64_t{count - 1} * run.stride + element;
  const std::string_view bytes = file_.bytes_of(view);
  if (offset + size > bytes.size()) place.refuse("an accessor runs past the end of its buffer");
  run.bytes = bytes.substr(offset, size);
  return run;
}

const GltfMeshes::Accessor& GltfMeshes::accessor(const Value::Member& index, std::size_t width) {
  const Value& source = file_.pick(index, "accessors", "accessor");
  if (!same_word(trim(source["type"].text()), width == 3 ? "VEC3" : "SCALAR"))
    source.refuse(width == 3 ? "positions must be VEC3" : "indices must be SCALAR");
  if (const auto known = accessors_.find(&source); known != accessors_.end()) return known->second;
  Accessor read{static_cast<std::size_t>(source["count"].whole(0, 0xFFFF'FFFF))};
  if (source["bufferView"]) read.dense = run_of(source, source, read.count, width);
  if (const Value::Member sparse = source["sparse"]) {
    const auto count = static_cast<std::size_t>(
        (*sparse)["count"].whole(0, static_cast<std::int64_t>(read.count)));
    charge(count / 3, source);
    const Run places = run_of(*(*sparse)["indices"], *(*sparse)["indices"], count, 1);
    read.sparse = run_of(*(*sparse)["values"], source, count, width);
    for (std::size_t i = 0; i < count; ++i) {
      if (!is_index(places.at(i), read.count) || (i > 0 && places.at(i) <= read.replaced.back()))
        source.refuse(cat("sparse index ", places.at(i), " is out of range, or out of order"));
      read.replaced.push_back(static_cast<std::uint32_t>(places.at(i)));
    }
  }
  return accessors_[&source] = std::move(read);
}

std::optional<Bounds> GltfMeshes::bounds_of(const Value::Member& index) {
  const Accessor& points = accessor(index, 3);
  charge(points.count / 3, *index);
  std::optional<Bounds> box;
  for (std::size_t i = 0; i < points.count; ++i) {
    const Vec3 at = points.point(i);
    if (!std::isfinite(dot(at, at))) index->refuse(cat("point ", i, " is NaN or infinite"));
    box = box.value_or(Bounds{at, at}).joined({at, at});
  }
  return box;
}

const GltfMeshes::Mesh& GltfMeshes::mesh_of(const Value& node) {
  const Value& source = file_.pick(node["mesh"], "meshes", "mesh");
  if (const auto known = meshes_.find(&source); known != meshes_.end()) return known->second;
  Mesh mesh{.weights = numbers_of(source["weights"])};
  for (const Value& entry : Value::Member(*source["primitives"]).items()) {
    Primitive primitive{&entry,
                        entry["mode"] ? entry["mode"].whole(0, fan) : std::int64_t{separate}};
    const Value& attributes = *entry["attributes"];
    if (primitive.mode < separate || !attributes["POSITION"]) continue;
    primitive.positions = &accessor(attributes["POSITION"], 3);
    if (can_decompress(draco_extension) && entry["extensions"] &&
        (*entry["extensions"])[draco_extension]) {
      const Value& packed = *(*entry["extensions"])[draco_extension];
      primitive.decoded = decode_draco(
          packed, file_.bytes_of(file_.pick(packed["bufferView"], "bufferViews", "buffer view")));
      if (primitive.decoded->points.size() != primitive.positions->count && entry["targets"])
        entry.refuse("a compressed mesh with morph targets must have as many vertices as they do");
      primitive.mode = separate;
      primitive.triangles = primitive.decoded->corners.size() / 3;
      charge(primitive.decoded->points.size() / 12, entry);
      mesh.primitives.push_back(std::move(primitive));
      continue;
    }
    if (entry["indices"]) primitive.indices = &accessor(entry["indices"], 1);
    const std::size_t corners = (entry["indices"] ? primitive.indices : primitive.positions)->count;
    if (primitive.mode == separate && corners % 3 != 0)
      entry.refuse(cat(corners, " corners make no whole number of triangles"));
    if (corners < 3) continue;
    primitive.triangles = primitive.mode == separate ? corners / 3 : corners - 2;
    mesh.primitives.push_back(primitive);
  }
  return meshes_[&source] = std::move(mesh);
}

std::vector<GltfMeshes::Morph> GltfMeshes::morphs_of(const Primitive& primitive,
                                                     const std::vector<double>& weights) {
  std::vector<Morph> morphs;
  if (weights.empty()) return morphs;
  const std::span<const Value> targets = (*primitive.source)["targets"].items();
  for (std::size_t i = 0; i < std::min(weights.size(), targets.size()); ++i) {
    if (weights[i] == 0 || !targets[i]["POSITION"]) continue;
    morphs.emplace_back(&accessor(targets[i]["POSITION"], 3), weights[i]);
    if (morphs.back().first->count != primitive.positions->count)
      targets[i].refuse("a morph target must have as many vertices as its mesh");
  }
  return morphs;
}

void GltfMeshes::for_each_triangle(const Value& node,
                                   FunctionRef<void(const scene::Triangle&)> visit) {
  const Mesh& mesh = mesh_of(node);
  const std::vector<double> own_weights = numbers_of(node["weights"]);
  for (const Primitive& primitive : mesh.primitives) {
    const Value& source = *primitive.source;
    const std::vector<Morph> morphs =
        morphs_of(primitive, own_weights.empty() ? mesh.weights : own_weights);
    charge(primitive.triangles * (1 + morphs.size()), node);
    const auto corner = [&](std::size_t i) {
      const std::optional<DracoMesh>& decoded = primitive.decoded;
      const double index = decoded                        ? decoded->corners[i]
                           : primitive.indices != nullptr ? primitive.indices->at(i)
                                                          : static_cast<double>(i);
      const std::size_t count = decoded ? decoded->points.size() : primitive.positions->count;
      if (!is_index(index, count))
        source.refuse(
            cat("face index ", index, " is out of range: there are ", count, " vertices"));
      const auto vertex = static_cast<std::size_t>(index);
      Vec3 at = decoded ? decoded->points[vertex] : primitive.positions->point(vertex);
      for (const auto& [moves, weight] : morphs) at = at + moves->point(vertex) * weight;
      if (!std::isfinite(dot(at, at))) source.refuse(cat("vertex ", vertex, " is NaN or infinite"));
      return at;
    };
    for (std::size_t n = 0; n < primitive.triangles; ++n) {
      const std::size_t i = primitive.mode == separate ? 3 * n : n;
      scene::Triangle triangle = {corner(primitive.mode == fan ? 0 : i), corner(i + 1),
                                  corner(i + 2)};
      if (primitive.mode == strip && n % 2 == 1) std::swap(triangle[0], triangle[1]);
      visit(triangle);
    }
  }
}

}  // namespace wend::formats
