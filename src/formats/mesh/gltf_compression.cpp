#include "formats/mesh/gltf_compression.hpp"

#if WEND_WITH_DRACO
#include <draco/compression/decode.h>
#endif
#if WEND_WITH_MESHOPT
#include <meshoptimizer.h>
#endif

#include "base/file_limits.hpp"
#include "base/text.hpp"
#include "formats/mesh/nodes.hpp"

namespace wend::formats {

bool can_decompress(std::string_view extension) {
  return (WEND_WITH_MESHOPT != 0 && extension == meshopt_extension) ||
         (WEND_WITH_DRACO != 0 && extension == draco_extension);
}

std::string decode_meshopt(const Value& extension, [[maybe_unused]] std::string_view bytes) {
#if WEND_WITH_MESHOPT
  const auto count = static_cast<std::size_t>(extension["count"].whole(0, 0xFFFF'FFFF));
  const auto stride = static_cast<std::size_t>(extension["byteStride"].whole(1, 256));
  const std::size_t mode = extension["mode"].choice({"ATTRIBUTES", "TRIANGLES", "INDICES"});
  const std::size_t filter =
      extension["filter"]
          ? extension["filter"].choice({"NONE", "OCTAHEDRAL", "QUATERNION", "EXPONENTIAL"})
          : 0;
  // The library asserts these.
  if ((mode == 0 ? stride % 4 != 0 : stride != 2 && stride != 4) || (mode == 1 && count % 3 != 0) ||
      (filter != 0 && mode != 0) || (filter == 1 && stride > 8) || (filter == 2 && stride != 8))
    extension.refuse("the count, byteStride, mode and filter of a compressed view do not agree");
  if (std::uint64_t{count} * stride > limits::file_bytes)
    extension.refuse(cat("a compressed view holds more than ", limits::file_bytes >> 20, " MB"));
  std::string decoded(count * stride, '\0');
  const auto* packed = reinterpret_cast<const unsigned char*>(bytes.data());
  const int status =
      mode == 0 ? meshopt_decodeVertexBuffer(decoded.data(), count, stride, packed, bytes.size())
      : mode == 1
          ? meshopt_decodeIndexBuffer(decoded.data(), count, stride, packed, bytes.size())
          : meshopt_decodeIndexSequence(decoded.data(), count, stride, packed, bytes.size());
  if (status == 0) {
    if (filter == 1) meshopt_decodeFilterOct(decoded.data(), count, stride);
    if (filter == 2) meshopt_decodeFilterQuat(decoded.data(), count, stride);
    if (filter == 3) meshopt_decodeFilterExp(decoded.data(), count, stride);
    return decoded;
  }
#endif
  extension.refuse("a view that meshopt compressed is damaged, or of a later version");
}

DracoMesh decode_draco(const Value& extension, [[maybe_unused]] std::string_view bytes) {
#if WEND_WITH_DRACO
  draco::DecoderBuffer buffer;
  buffer.Init(bytes.data(), bytes.size());
  const auto decoded = draco::Decoder().DecodeMeshFromBuffer(&buffer);
  const auto id =
      static_cast<std::uint32_t>((*extension["attributes"])["POSITION"].whole(0, 0xFFFF));
  const draco::PointAttribute* positions =
      decoded.ok() ? decoded.value()->GetAttributeByUniqueId(id) : nullptr;
  if (positions != nullptr && positions->num_components() == 3) {
    const draco::Mesh& mesh = *decoded.value();
    check_triangles(std::max<std::size_t>(mesh.num_faces(), mesh.num_points() / 3),
                    extension.where());
    DracoMesh read;
    for (draco::PointIndex i(0); i < mesh.num_points(); ++i) {
      std::array<double, 3> point = {};
      if (!positions->ConvertValue<double, 3>(positions->mapped_index(i), point.data())) break;
      read.points.push_back({point[0], point[1], point[2]});
    }
    for (draco::FaceIndex i(0); i < mesh.num_faces(); ++i) {
      for (const draco::PointIndex& corner : mesh.face(i)) read.corners.push_back(corner.value());
    }
    if (read.points.size() == mesh.num_points()) return read;
  }
#endif
  extension.refuse("a mesh that Draco compressed is damaged, or of a later version");
}

}  // namespace wend::formats
