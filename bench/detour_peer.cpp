#include "detour_peer.hpp"

#include <algorithm>
#include <array>
#include <fstream>
#include <random>
#include <string>

#include <DetourNavMesh.h>
#include <DetourNavMeshBuilder.h>
#include <DetourNavMeshQuery.h>
#include <Recast.h>

#include "geom/bounds.hpp"

namespace wend::bench {
namespace {

using Floats = std::array<float, 3>;

Floats floats_of(Vec3 v) {
  return {static_cast<float>(v.x), static_cast<float>(v.y), static_cast<float>(v.z)};
}
Vec3 vector_of(const float* v) { return {v[0], v[1], v[2]}; }

constexpr float voxel = 0.3F;
constexpr float rise = 0.2F;
constexpr int height = 10;
constexpr int climb = 4;
constexpr int voxel_radius = 2;

constexpr int tile_cells = 48;
constexpr int tile_border = voxel_radius + 3;

/// Within `box` if it is given, and otherwise all of them.
void rasterize(std::span<const scene::Triangle> triangles, rcContext& context,
               rcCompactHeightfield& open, const std::array<Vec3, 2>* box = nullptr) {
  std::vector<float> vertices;
  std::vector<int> corners;
  for (const scene::Triangle& triangle : triangles) {
    for (const Vec3 corner : triangle) {
      corners.push_back(static_cast<int>(corners.size()));
      for (const float value : floats_of(corner)) vertices.push_back(value);
    }
  }
  const auto count = static_cast<int>(triangles.size());
  Floats low;
  Floats high;
  int width = 0;
  int depth = 0;
  rcCalcBounds(vertices.data(), 3 * count, low.data(), high.data());
  if (box != nullptr) {
    low = floats_of((*box)[0]);
    high = floats_of((*box)[1]);
  }
  rcCalcGridSize(low.data(), high.data(), voxel, &width, &depth);
  rcHeightfield field;
  WEND_REQUIRE(
      rcCreateHeightfield(&context, field, width, depth, low.data(), high.data(), voxel, rise));
  std::vector<unsigned char> areas(triangles.size());
  rcMarkWalkableTriangles(&context, 45, vertices.data(), 3 * count, corners.data(), count,
                          areas.data());
  WEND_REQUIRE(rcRasterizeTriangles(&context, vertices.data(), areas.data(), count, field, climb));
  rcFilterLowHangingWalkableObstacles(&context, climb, field);
  rcFilterLedgeSpans(&context, height, climb, field);
  rcFilterWalkableLowHeightSpans(&context, height, field);
  WEND_REQUIRE(rcBuildCompactHeightfield(&context, height, climb, field, open));
}

/// Detour's data for the ground, which the caller frees. Null if there is none.
std::pair<unsigned char*, int> tile_of(rcContext& context, rcCompactHeightfield& open, int border,
                                       int& polygons) {
  rcContourSet contours;
  rcPolyMesh mesh;
  const std::shared_ptr<rcPolyMeshDetail> detail(rcAllocPolyMeshDetail(), rcFreePolyMeshDetail);
  WEND_REQUIRE(rcErodeWalkableArea(&context, voxel_radius, open) &&
               rcBuildDistanceField(&context, open) &&
               rcBuildRegions(&context, open, border, 8 * 8, 20 * 20) &&
               rcBuildContours(&context, open, 1.3F, 40, contours) &&
               rcBuildPolyMesh(&context, contours, 6, mesh) &&
               rcBuildPolyMeshDetail(&context, mesh, open, 6 * voxel, rise, *detail));
  polygons = mesh.npolys;
  if (polygons == 0) return {};
  std::fill_n(mesh.flags, mesh.npolys, 1);

  dtNavMeshCreateParams params{};
  params.verts = mesh.verts;
  params.vertCount = mesh.nverts;
  params.polys = mesh.polys;
  params.polyAreas = mesh.areas;
  params.polyFlags = mesh.flags;
  params.polyCount = mesh.npolys;
  params.nvp = mesh.nvp;
  params.detailMeshes = detail->meshes;
  params.detailVerts = detail->verts;
  params.detailVertsCount = detail->nverts;
  params.detailTris = detail->tris;
  params.detailTriCount = detail->ntris;
  params.walkableHeight = 2;
  params.walkableRadius = 0.6F;
  params.walkableClimb = 0.9F;
  std::copy_n(mesh.bmin, 3, params.bmin);
  std::copy_n(mesh.bmax, 3, params.bmax);
  params.cs = voxel;
  params.ch = rise;
  params.buildBvTree = true;
  unsigned char* data = nullptr;
  int size = 0;
  WEND_REQUIRE(dtCreateNavMeshData(&params, &data, &size));
  return {data, size};
}

}  // namespace

TileRebuild::TileRebuild(std::span<const scene::Triangle> triangles, const scene::Box& box)
    : box_(box) {
  const double side = tile_cells * double{voxel};
  const double border = tile_border * double{voxel};
  const auto tile_at = [&](double at) { return static_cast<int>(std::floor(at / side)); };
  const Vec3 low = box.centre - box.half;
  const Vec3 high = box.centre + box.half;
  for (int z = tile_at(low.z - 0.6); z <= tile_at(high.z + 0.6); ++z) {
    for (int x = tile_at(low.x - 0.6); x <= tile_at(high.x + 0.6); ++x) {
      Tile& tile =
          tiles_.emplace_back(Tile{{x * side - border, -10, z * side - border},
                                   {(x + 1) * side + border, 10, (z + 1) * side + border}});
      for (const scene::Triangle& t : triangles) {
        if (Bounds{least(t[0], least(t[1], t[2])), most(t[0], most(t[1], t[2]))}.meets(
                {tile.low, tile.high}))
          tile.triangles.push_back(t);
      }
    }
  }
}

int TileRebuild::run() const {
  int all = 0;
  for (const Tile& tile : tiles_) {
    rcContext context(false);
    rcCompactHeightfield open;
    const std::array box = {tile.low, tile.high};
    rasterize(tile.triangles, context, open, &box);
    rcMarkBoxArea(&context, floats_of(box_.centre - box_.half).data(),
                  floats_of(box_.centre + box_.half).data(), RC_NULL_AREA, open);
    int polygons = 0;
    dtFree(tile_of(context, open, tile_border, polygons).first);
    all += polygons;
  }
  return all;
}

DetourPeer::DetourPeer(std::span<const scene::Triangle> triangles)
    : mesh_(dtAllocNavMesh(), dtFreeNavMesh), query_(dtAllocNavMeshQuery(), dtFreeNavMeshQuery) {
  rcContext context(false);
  rcCompactHeightfield open;
  rasterize(triangles, context, open);
  const auto [data, size] = tile_of(context, open, 0, polygons_);
  WEND_REQUIRE(dtStatusSucceed(mesh_->init(data, size, DT_TILE_FREE_DATA)));
  WEND_REQUIRE(dtStatusSucceed(query_->init(mesh_.get(), 2048)));
}

std::optional<double> DetourPeer::route(Pair& pair) const {
  constexpr int most = 256;
  const Floats reach = {2, 4, 2};
  const dtQueryFilter filter;
  dtPolyRef first = 0;
  dtPolyRef last = 0;
  Floats from;
  Floats to;
  query_->findNearestPoly(floats_of(pair.from).data(), reach.data(), &filter, &first, from.data());
  query_->findNearestPoly(floats_of(pair.to).data(), reach.data(), &filter, &last, to.data());
  if (first == 0 || last == 0) return {};
  std::array<dtPolyRef, most> path;
  int count = 0;
  query_->findPath(first, last, from.data(), to.data(), &filter, path.data(), &count, most);
  if (count == 0 || path[count - 1] != last) return {};
  std::array<float, std::size_t{3} * most> points;
  query_->findStraightPath(from.data(), to.data(), path.data(), count, points.data(), nullptr,
                           nullptr, &count, most);
  double sum = 0;
  for (int i = 1; i < count; ++i)
    sum += length(vector_of(&points[3 * i]) - vector_of(&points[3 * i - 3]));
  pair = {vector_of(from.data()), vector_of(to.data())};
  return sum;
}

std::vector<Pair> DetourPeer::seeded_pairs(std::size_t count) const {
  // Detour's callback takes no state.
  static thread_local std::mt19937 engine;
  engine.seed(1);
  const auto point = [&] {
    const dtQueryFilter filter;
    dtPolyRef polygon = 0;
    Floats at{};
    query_->findRandomPoint(
        &filter, [] { return static_cast<float>(engine() >> 8) * 0x1p-24F; }, &polygon, at.data());
    return vector_of(at.data());
  };
  std::vector<Pair> pairs;
  while (pairs.size() < count) {
    Pair pair = {point(), point()};
    if (route(pair) > 2) pairs.push_back(pair);
  }
  return pairs;
}

std::vector<Pair> listed_pairs(const std::filesystem::path& path) {
  std::ifstream file(path);
  std::string heading;
  std::getline(file, heading);
  std::vector<Pair> pairs;
  for (Pair p; file >> p.from.x >> p.from.y >> p.from.z >> p.to.x >> p.to.y >> p.to.z;)
    pairs.push_back(p);
  return pairs;
}

}  // namespace wend::bench
