#include "scene/nav/navmesh.hpp"

#include <Recast.h>

#include "geom/lines.hpp"
#include "scene/collision/convex2d.hpp"
#include "scene/nav/raster.hpp"

namespace wend::scene {
namespace {

/// A larger scene gets larger cells, and the survey finds what they miss.
constexpr double most_cells = 1 << 21;
constexpr unsigned char near_send_back = 1;

template <class T>
using Owned = std::unique_ptr<T, void (*)(T*)>;

/// Runs Recast in units of one cell, from a corner of the scene, so that single precision is enough
/// wherever the scene lies.
class RecastBuilder {
 public:
  RecastBuilder(NavMesh& navmesh, const Setting& setting, double top)
      : navmesh_(navmesh),
        setting_(setting),
        top_(top),
        height_(std::max(3, static_cast<int>(setting.metrics.height / navmesh.rise + 1e-6))),
        climb_(static_cast<int>(setting.metrics.step / navmesh.rise + 1e-6)) {}

  bool run(const Solids& solids, const Solids& keep_out) {
    const Owned<rcContourSet> contours(rcAllocContourSet(), rcFreeContourSet);
    const Owned<rcPolyMesh> mesh(rcAllocPolyMesh(), rcFreePolyMesh);
    if (!open_ || !contours || !mesh || !rasterize(solids, keep_out)) return false;
    mark_obstacles();
    mark_locks();
    const int radius = navmesh_.coarseness == 1 ? 2 : 1;
    if (!rcErodeWalkableArea(&context_, radius, *open_)) return false;
    mark_send_backs();
    if (!rcBuildDistanceField(&context_, *open_) || !rcBuildRegions(&context_, *open_, 0, 8, 400) ||
        !rcBuildContours(&context_, *open_, 1, 40, *contours) ||
        !rcBuildPolyMesh(&context_, *contours, 6, *mesh)) {
      return false;
    }
    read(*mesh);
    return true;
  }

 private:
  [[nodiscard]] std::array<float, 3> local(Vec3 at) const {
    const Vec3 v = (at - navmesh_.origin) / navmesh_.cell;
    return {static_cast<float>(v.x), static_cast<float>(v.y), static_cast<float>(v.z)};
  }

  /// With heights in rises.
  [[nodiscard]] Vec3 in_cells(Vec3 at) const {
    const Vec3 v = at - navmesh_.origin;
    return {v.x / navmesh_.cell, v.y / navmesh_.rise, v.z / navmesh_.cell};
  }

  bool rasterize(const Solids& solids, const Solids& keep_out) {
    const Owned<rcHeightfield> field(rcAllocHeightfield(), rcFreeHeightField);
    const std::array<float, 3> low = {};
    const std::array high = {static_cast<float>(navmesh_.width), local({0, top_, 0})[1],
                             static_cast<float>(navmesh_.depth)};
    bool sound = field && rcCreateHeightfield(&context_, *field, navmesh_.width, navmesh_.depth,
                                              low.data(), high.data(), 1,
                                              static_cast<float>(navmesh_.rise / navmesh_.cell));
    const double ceiling = (top_ - navmesh_.origin.y) / navmesh_.rise;
    Raster raster(navmesh_.width, navmesh_.depth);
    std::vector<Vec3> corners;
    const auto add = [&](const Patch& patch, bool walkable) {
      corners.clear();
      for (const Vec3 corner : patch.corners) corners.push_back(in_cells(corner));
      raster.cut(corners, [&](int x, int z, Heights heights) {
        if (heights.high < 0 || heights.low > ceiling) return;
        const double bottom = std::floor(std::max(heights.low, 0.0));
        const double top = std::max(bottom + 1, std::ceil(std::min(heights.high, ceiling)));
        sound = sound && rcAddSpan(&context_, *field, x, z, static_cast<std::uint16_t>(bottom),
                                   static_cast<std::uint16_t>(top),
                                   walkable ? RC_WALKABLE_AREA : RC_NULL_AREA, climb_);
      });
    };
    const double walkable_normal_y = setting_.metrics.walkable_normal_y;
    // The back of a face is ground too, but over other ground it is most likely the outside of a
    // ceiling. If a body can get there after all, the survey finds it.
    const auto is_flipped_floor = [&](const Face& face) {
      const Vec3 middle = (face.corners[0] + face.corners[1] + face.corners[2]) / 3;
      return !solids.cast(middle, raised(flat(middle), navmesh_.origin.y), true);
    };
    for (const Face& face : solids.mesh->faces)
      add({face.corners}, face.normal.y >= walkable_normal_y ||
                              (-face.normal.y >= walkable_normal_y && is_flipped_floor(face)));
    for (const PlacedBox& box : solids.boxes)
      box.each_face({}, [&](const Patch& face) { add(face, face.normal.y >= walkable_normal_y); });
    for (const PlacedBox& box : keep_out.boxes)
      box.each_face({}, [&](const Patch& face) { add(face, false); });
    if (!sound) return false;
    rcFilterLowHangingWalkableObstacles(&context_, climb_, *field);
    rcFilterLedgeSpans(&context_, height_, climb_, *field);
    rcFilterWalkableLowHeightSpans(&context_, height_, *field);
    return rcBuildCompactHeightfield(&context_, height_, climb_, *field, *open_);
  }

  // Ground on which a body would touch an obstacle is left to the survey, however low that is.
  void mark_obstacles() {
    Raster raster(navmesh_.width, navmesh_.depth);
    for (const Face& face : setting_.obstacles.solids().mesh->faces) {
      const auto& [a, b, c] = face.corners;
      const std::array corners = {in_cells(a), in_cells(b), in_cells(c)};
      raster.cut(corners, [&](int x, int z, Heights heights) { clear_area(x, z, heights); });
    }
  }

  // So is ground in a lockable door or on it, so that no polygon lies on both its sides.
  void mark_locks() {
    Raster raster(navmesh_.width, navmesh_.depth);
    std::vector<Vec3> corners;
    const auto mark = [&](const PlacedBox& box) {
      const Heights heights = {in_cells(box.bounds.low).y, in_cells(box.bounds.high).y};
      corners.clear();
      for (const Vec2 point : box.outline.points()) corners.push_back(in_cells(raised(point, 0)));
      raster.cut(corners, [&](int x, int z, Heights /*level*/) { clear_area(x, z, heights); });
    };
    for (const Lock& lock : setting_.locks.all()) {
      mark(lock.shut);
      mark(lock.open);
    }
  }

  /// Takes from the navmesh the ground of a cell on which a body would meet some of `heights`.
  void clear_area(int x, int z, Heights heights) {
    const rcCompactCell& cell = open_->cells[z * navmesh_.width + x];
    for (unsigned s = cell.index, end = s + cell.count; s < end; ++s) {
      const double y = open_->spans[s].y;
      if (heights.meets({y - 1, y + height_ - 1})) open_->areas[s] = RC_NULL_AREA;
    }
  }

  // Ground in a send-back that never tires is no ground. Elsewhere it gets polygons of its own.
  void mark_send_backs() {
    const Bounds all = {navmesh_.origin, navmesh_.origin + Vec3{navmesh_.width * navmesh_.cell,
                                                                top_ - navmesh_.origin.y,
                                                                navmesh_.depth * navmesh_.cell}};
    for (std::size_t i = 0; i < setting_.triggers.size(); ++i) {
      const Bounds box = setting_.triggers[i].grown(navmesh_.cell);
      if (!box.meets(all)) continue;
      rcMarkBoxArea(&context_, local(all.clamp(box.low)).data(), local(all.clamp(box.high)).data(),
                    setting_.send_backs[i].times == 0 ? RC_NULL_AREA : near_send_back, *open_);
    }
  }

  void read(const rcPolyMesh& mesh) {
    for (int i = 0; i < mesh.nverts; ++i) {
      const unsigned short* v = mesh.verts + 3 * i;
      navmesh_.corners.push_back(
          navmesh_.origin + Vec3{v[0] * navmesh_.cell, v[1] * navmesh_.rise, v[2] * navmesh_.cell});
    }
    std::vector<std::uint32_t> owners(static_cast<std::size_t>(open_->spanCount), nowhere);
    for (int i = 0; i < mesh.npolys; ++i) {
      const unsigned short* row = mesh.polys + 12 * i;
      Polygon& polygon = navmesh_.polygons.emplace_back();
      for (std::size_t& n = polygon.count; n < 6 && row[n] != RC_MESH_NULL_IDX; ++n) {
        polygon.corners[n] = row[n];
        polygon.across[n] = row[6 + n] == RC_MESH_NULL_IDX ? nowhere : row[6 + n];
      }
      claim(mesh, i, owners);
    }
    claim_seams(owners);
    navmesh_.first.reserve(static_cast<std::size_t>(navmesh_.width) * navmesh_.depth + 1);
    for (int i = 0; i < navmesh_.width * navmesh_.depth; ++i) {
      navmesh_.first.push_back(static_cast<std::uint32_t>(navmesh_.floor_cells.size()));
      const rcCompactCell& cell = open_->cells[i];
      for (unsigned s = cell.index, end = s + cell.count; s < end; ++s) {
        if (owners[s] != nowhere) navmesh_.floor_cells.push_back({owners[s], open_->spans[s].y});
      }
    }
    navmesh_.first.push_back(static_cast<std::uint32_t>(navmesh_.floor_cells.size()));
  }

  /// Gives a polygon the cells of its region whose middles it holds.
  void claim(const rcPolyMesh& mesh, int index, std::vector<std::uint32_t>& owners) const {
    const Polygon& polygon = navmesh_.polygons.back();
    Footprint footprint;
    Heights rows;
    for (std::size_t n = 0; n < polygon.count; ++n) {
      const unsigned short* v = mesh.verts + 3 * polygon.corners[n];
      footprint.points[footprint.count++] = {1.0 * v[0], 1.0 * v[2]};
      rows.take(v[2]);
    }
    for (int z = static_cast<int>(rows.low); z < static_cast<int>(rows.high); ++z) {
      Heights run;
      Vec2 a = footprint.shape().back();
      for (const Vec2 b : footprint.shape()) {
        if ((a.y <= z) != (b.y <= z)) run.take(a.x + (b.x - a.x) * (z + 0.5 - a.y) / (b.y - a.y));
        a = b;
      }
      for (int x = static_cast<int>(std::ceil(run.low - 0.5)); x + 0.5 <= run.high; ++x) {
        const rcCompactCell& cell = open_->cells[z * navmesh_.width + x];
        for (unsigned s = cell.index, end = s + cell.count; s < end; ++s) {
          if (open_->spans[s].reg == mesh.regs[index]) owners[s] = index;
        }
      }
    }
  }

  /// The line between two regions is drawn straight, so cells of one lie in polygons of the other.
  /// Ownership spreads to them from cell to cell, which keeps it on its storey.
  void claim_seams(std::vector<std::uint32_t>& owners) const {
    std::vector<std::tuple<int, int, unsigned>> open;
    for (int i = 0; i < navmesh_.width * navmesh_.depth; ++i) {
      const rcCompactCell& cell = open_->cells[i];
      for (unsigned s = cell.index, end = s + cell.count; s < end; ++s) {
        if (owners[s] == nowhere && open_->spans[s].reg != 0)
          open.emplace_back(i % navmesh_.width, i / navmesh_.width, s);
      }
    }
    while (!open.empty()) {
      const auto [x, z, span] = open.back();
      open.pop_back();
      if (owners[span] != nowhere) continue;
      const Vec3 middle = navmesh_.middle(x, z, {});
      std::uint32_t& owner = owners[span];
      each_beside(x, z, span, [&](int /*x*/, int /*z*/, unsigned next) {
        if (owner == nowhere && owners[next] != nowhere) owner = holder_by(owners[next], middle);
      });
      if (owner == nowhere) continue;
      each_beside(x, z, span, [&](int next_x, int next_z, unsigned next) {
        if (owners[next] == nowhere) open.emplace_back(next_x, next_z, next);
      });
    }
  }

  /// Visits the spans that are joined to one, in a region and of the same area.
  template <class Visit>
  void each_beside(int x, int z, unsigned span, const Visit& visit) const {
    for (int way = 0; way < 4; ++way) {
      const int layer = rcGetCon(open_->spans[span], way);
      if (layer == RC_NOT_CONNECTED) continue;
      const int next_x = x + rcGetDirOffsetX(way);
      const int next_z = z + rcGetDirOffsetY(way);
      const unsigned next = open_->cells[next_z * navmesh_.width + next_x].index + layer;
      if (open_->spans[next].reg != 0 && open_->areas[next] == open_->areas[span])
        visit(next_x, next_z, next);
    }
  }

  /// A polygon if it holds a point, or else a neighbour that does.
  [[nodiscard]] std::uint32_t holder_by(std::uint32_t polygon, Vec3 at) const {
    const auto holds = [&](std::uint32_t one) {
      return one != nowhere && surrounds(navmesh_.footprint_of(one).shape(), flat(at));
    };
    if (holds(polygon)) return polygon;
    const Polygon& shape = navmesh_.polygons[polygon];
    for (const std::uint32_t other : std::span(shape.across).first(shape.count)) {
      if (holds(other)) return other;
    }
    return nowhere;
  }

  NavMesh& navmesh_;
  const Setting& setting_;
  double top_;
  int height_;
  int climb_;
  rcContext context_{false};
  Owned<rcCompactHeightfield> open_{rcAllocCompactHeightfield(), rcFreeCompactHeightfield};
};

}  // namespace

Result<NavMesh> NavMesh::build(const Solids& solids, const Solids& keep_out,
                               const Setting& setting) {
  const BodyMetrics& metrics = setting.metrics;
  const Bounds all = solids.bounds();
  const Vec3 size = all.high - all.low;
  const double fine = metrics.radius / 2;
  if (std::max({size.x, size.y, size.z}) > fine * (1 << 24))
    return Error{"the scene is over eight million times the body's radius across"};
  const double needed =
      std::max(std::sqrt(size.x * size.z / most_cells), std::max(size.x, size.z) / (1 << 15));
  // Recast numbers corners in 16 bits, and gives up on ground that needs more.
  int coarseness = std::max(1, static_cast<int>(std::ceil(needed / fine)));
  for (int attempt = 0; attempt < 4; ++attempt, coarseness *= 2) {
    NavMesh navmesh{.coarseness = coarseness, .cell = fine * coarseness};
    navmesh.rise = std::max(metrics.height / 20, size.y / (RC_SPAN_MAX_HEIGHT - 64));
    // An odd offset keeps walls at round coordinates off the lines between cells.
    navmesh.origin =
        all.low - Vec3{1.371 * navmesh.cell, 1.97 * navmesh.rise, 1.371 * navmesh.cell};
    navmesh.width = static_cast<int>(size.x / navmesh.cell) + 4;
    navmesh.depth = static_cast<int>(size.z / navmesh.cell) + 4;
    if (RecastBuilder(navmesh, setting, all.high.y + metrics.height).run(solids, keep_out))
      return navmesh;
  }
  return Error{"the scene's ground is too intricate for Recast"};
}

std::uint32_t NavMesh::polygon_at(Vec3 at, double slack) const {
  const auto [x, z] = cell_of(at);
  std::uint32_t found = nowhere;
  for (const FloorCell& floor_cell : floor_cells_at(x, z)) {
    const double gap = std::abs(origin.y + floor_cell.height * rise - at.y);
    if (floor_cell.polygon == nowhere || gap > slack) continue;
    slack = gap;
    found = floor_cell.polygon;
  }
  // Many thin polygons may lie between the cell's middle and the point.
  for (int hop = 0; hop < 32 && found != nowhere; ++hop) {
    const Polygon& polygon = polygons[found];
    std::size_t n = 0;
    for (; n < polygon.count; ++n) {
      const Vec3 a = corners[polygon.corners[n]];
      const Vec3 b = corners[polygon.corners[n + 1 == polygon.count ? 0 : n + 1]];
      if (polygon.across[n] != nowhere && cross(flat(b - a), flat(at - a)) > 0 &&
          length(nearest_between(flat(a), flat(b), flat(at)) - flat(at)) <= cell)
        break;
    }
    if (n == polygon.count) break;
    found = polygon.across[n];
  }
  return found;
}

double NavMesh::height_of(std::uint32_t polygon, Vec3 near) const {
  const auto [x, z] = cell_of(near);
  for (const int dz : {0, -1, 1}) {
    for (const int dx : {0, -1, 1}) {
      for (const FloorCell& floor_cell : floor_cells_at(x + dx, z + dz)) {
        if (floor_cell.polygon == polygon) return origin.y + floor_cell.height * rise;
      }
    }
  }
  return near.y;
}

Vec3 NavMesh::centre_of(std::uint32_t polygon) const {
  const Polygon& which = polygons[polygon];
  Vec3 sum;
  for (std::size_t n = 0; n < which.count; ++n) sum = sum + corners[which.corners[n]];
  return sum / static_cast<double>(which.count);
}

Footprint NavMesh::footprint_of(std::uint32_t polygon) const {
  Footprint footprint;
  for (; footprint.count < polygons[polygon].count; ++footprint.count)
    footprint.points[footprint.count] = flat(corners[polygons[polygon].corners[footprint.count]]);
  return footprint;
}

std::vector<NavMesh::Border> NavMesh::borders(const std::vector<bool>& kept) const {
  std::vector<Border> found;
  for (std::uint32_t i = 0; i < polygons.size(); ++i) {
    const Polygon& polygon = polygons[i];
    for (std::size_t n = 0; n < polygon.count && kept[i]; ++n) {
      if (polygon.across[n] == nowhere)
        found.push_back(
            {i, corners[polygon.corners[n]], corners[polygon.corners[(n + 1) % polygon.count]]});
    }
  }
  return found;
}

void NavMesh::index() {
  std::vector<Bounds> boxes;
  boxes.reserve(polygons.size());
  for (const Polygon& polygon : polygons) {
    Bounds box = {corners[polygon.corners[0]], corners[polygon.corners[0]]};
    for (std::size_t n = 1; n < polygon.count; ++n)
      box = box.joined({corners[polygon.corners[n]], corners[polygon.corners[n]]});
    boxes.push_back(box);
  }
  for (const FloorCell& floor_cell : floor_cells) {
    if (floor_cell.polygon == nowhere) continue;
    Bounds& box = boxes[floor_cell.polygon];
    box.low.y = std::min(box.low.y, origin.y + floor_cell.height * rise);
    box.high.y = std::max(box.high.y, origin.y + floor_cell.height * rise);
  }
  tree = BoxTree(boxes);
}

void NavMesh::keep(const std::vector<bool>& kept) {
  for (Polygon& polygon : polygons) {
    for (std::size_t n = 0; n < polygon.count; ++n) {
      if (polygon.across[n] != nowhere && !kept[polygon.across[n]]) polygon.across[n] = nowhere;
    }
  }
  for (FloorCell& floor_cell : floor_cells) {
    if (!kept[floor_cell.polygon]) floor_cell.polygon = nowhere;
  }
  // Erosion has parted floors that no step joins, so cells that touch at about one height are one.
  const auto joined = [&](const FloorCell& a, const FloorCell& b) {
    if (b.polygon == nowhere || a.polygon == b.polygon) return b.polygon != nowhere;
    return std::abs(a.height - b.height) * rise <= 4 * cell / coarseness;
  };
  for (int z = 0; z < depth; ++z) {
    for (int x = 0; x < width; ++x) {
      for (std::uint32_t t = first[z * width + x]; t < first[z * width + x + 1]; ++t) {
        FloorCell& floor_cell = floor_cells[t];
        for (const auto& [dx, dz] : {std::pair(1, 0), {-1, 0}, {0, 1}, {0, -1}}) {
          const std::span<const FloorCell> next = floor_cells_at(x + dx, z + dz);
          floor_cell.border =
              floor_cell.border || std::none_of(next.begin(), next.end(), [&](const FloorCell& b) {
                return joined(floor_cell, b);
              });
        }
      }
    }
  }
}

}  // namespace wend::scene
