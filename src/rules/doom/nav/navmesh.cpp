#include "rules/doom/nav/navmesh.hpp"

#include <algorithm>
#include <limits>
#include <unordered_map>

#include "base/sorted.hpp"
#include "rules/doom/nav/inflate.hpp"

namespace wend::doom {
namespace {

constexpr int tile = CellMap::tile;
/// Rows that lines reach, summed over the lines: forty times Freedoom's largest map.
constexpr double most_work = 3e7;
constexpr std::size_t most_cells = 4'000'000;
constexpr std::uint32_t none = std::numeric_limits<std::uint32_t>::max();

/// What the body overlaps, apart from the sector under its centre.
struct Overlap {
  Span fixed;
  /// The moving sectors and line sides, where there are any.
  std::uint32_t more = 0;
  bool barrel = false;
  Skills blocked = 0;

  friend bool operator==(const Overlap&, const Overlap&) = default;
};

struct Interval {
  std::int32_t from = 0;
  std::int32_t to = 0;
  float left = 0;
  float right = 0;
  Overlap overlap;
  CellId cell = {};
  bool continued = false;
};

// Whether a side that went by `step` from one row to the next is straight or bends inward.
bool keeps_convex(int step, float before, float after) {
  if (after < before) return false;
  const float slack = before == 0 && after == 0 ? 0 : 1;
  return static_cast<float>(step) >= before - slack && static_cast<float>(step) <= after + slack;
}

}  // namespace

class NavMeshBuilder {
 public:
  NavMeshBuilder(const MapData& map_data, const SectorStates& sector_states, const BodySize& body,
                 HeightConditions& conditions, NavMesh& mesh)
      : map_data_(map_data),
        sector_states_(sector_states),
        body_(body),
        conditions_(conditions),
        mesh_(mesh) {}

  void build() {
    shapes_ = inflate_map(map_data_, sector_states_, body_, conditions_);
    more_.emplace_back();
    mesh_.line_sides_.emplace_back();
    double work = 0;
    for (const InflatedShape& shape : shapes_) work += shape.end_row - shape.first_row;
    mesh_.gave_up_ = work > most_work;
    if (shapes_.empty() || mesh_.gave_up_) return;

    std::stable_sort(
        shapes_.begin(), shapes_.end(),
        [](const InflatedShape& a, const InflatedShape& b) { return a.first_row < b.first_row; });
    Vec2 low = shapes_.front().low;
    Vec2 high = low;
    for (const InflatedShape& shape : shapes_) {
      const double reach = shape.reach + 1;
      const auto [left, right] = std::minmax(shape.low.x, shape.high.x);
      low = {std::min(low.x, left - reach), std::min(low.y, shape.low.y - reach)};
      high = {std::max(high.x, right + reach), std::max(high.y, shape.high.y + reach)};
    }
    mesh_.map_ = {low, high};
    std::vector<std::uint32_t> live;
    std::uint32_t next = 0;
    for (int y = shapes_.front().first_row; next < shapes_.size() || !live.empty(); ++y) {
      while (next < shapes_.size() && shapes_[next].first_row == y) live.push_back(next++);
      std::erase_if(live, [&](std::uint32_t i) { return shapes_[i].end_row <= y; });
      edges_.clear();
      for (const std::uint32_t i : live) add_scanline_edges(shapes_[i], i, y + 0.5, edges_);
      cut_row();
      join_row(y);
      if (mesh_.cells_.size() > most_cells || runs_made_ > 8 * most_cells) {
        mesh_.map_ = {};
        mesh_.cells_.clear();
        mesh_.portals_.clear();
        mesh_.gave_up_ = true;
        return;
      }
    }
    for (Cell& cell : mesh_.cells_) cell.middle = cell.middle / cell.area;
  }

 private:
  Overlap overlap_now() {
    Overlap overlap{{-boundless, boundless}};
    scratch_.first.clear();
    scratch_.second.clear();
    for (const ScanlineEdge& edge : within_) {
      const InflatedShape& shape = shapes_[edge.shape];
      overlap.barrel = overlap.barrel || shape.kind == InflatedShape::Kind::barrel;
      overlap.blocked |= shape.skills;
      overlap.fixed = {std::max(overlap.fixed.floor, shape.sector_set.fixed.floor),
                       std::min(overlap.fixed.ceiling, shape.sector_set.fixed.ceiling)};
      for (const SectorId sector : shape.sector_set.moving) scratch_.first.push_back(sector);
      if (shape.tracked_line) scratch_.second.push_back({shape.tracked_line, edge.side});
    }
    if (scratch_.first.empty() && scratch_.second.empty()) return overlap;
    sort_unique(scratch_.first);
    std::sort(scratch_.second.begin(), scratch_.second.end());
    const auto [entry, fresh] = known_.try_emplace(scratch_, more_.size());
    if (fresh) {
      more_.push_back(scratch_.first);
      mesh_.line_sides_.push_back(scratch_.second);
    }
    overlap.more = entry->second;
    return overlap;
  }

  // Turns the edges of a row into the intervals in which the body may fit.
  void cut_row() {
    std::sort(edges_.begin(), edges_.end(), [](const ScanlineEdge& a, const ScanlineEdge& b) {
      return a.x != b.x ? a.x < b.x : a.shape < b.shape;
    });
    whole_.clear();
    int solid = 0;
    for (std::size_t i = 0; i < edges_.size();) {
      const std::int32_t x = edges_[i].x;
      float slope = edges_[i].slope;
      for (; i < edges_.size() && edges_[i].x == x; ++i) {
        const ScanlineEdge& edge = edges_[i];
        if (shapes_[edge.shape].kind == InflatedShape::Kind::solid) {
          solid += edge.enters ? 1 : -1;
          slope = edge.slope;
        } else if (edge.enters) {
          within_.push_back(edge);
        } else {
          std::erase_if(within_, [&](const ScanlineEdge& e) {
            return e.shape == edge.shape && e.side == edge.side;
          });
        }
      }
      Interval* open = !whole_.empty() && whole_.back().to == x ? &whole_.back() : nullptr;
      if (open != nullptr) open->right = slope;
      if (solid > 0 || i == edges_.size()) continue;
      const Overlap overlap = overlap_now();
      if (overlap.fixed.ceiling - overlap.fixed.floor < body_.height) continue;
      if (open != nullptr && open->overlap == overlap) {
        open->to = edges_[i].x;
      } else {
        whole_.push_back({x, edges_[i].x, slope, 0, overlap});
      }
    }
    std::swap(row_, below_);
    row_.clear();
    for (Interval interval : whole_) {
      for (int end = (interval.from & -tile) + tile; end < interval.to; end += tile) {
        row_.push_back({interval.from, end, interval.left, 0, interval.overlap});
        interval.from = end;
        interval.left = 0;
      }
      row_.push_back(interval);
    }
  }

  CellId new_cell(const Interval& interval, int y) {
    const SectorId sector = sector_under(map_data_, {(interval.from + interval.to) / 2.0, y + 0.5});
    SectorSet sector_set{interval.overlap.fixed, more_[interval.overlap.more]};
    conditions_.include(sector_set, sector);
    mesh_.cells_.push_back({conditions_.add(sector_set),
                            interval.overlap.more,
                            sector,
                            0,
                            {},
                            interval.overlap.barrel,
                            interval.overlap.blocked});
    mesh_.cores_.push_back({interval.from, interval.to, y});
    last_portal_.push_back(none);
    return CellId(mesh_.cells_.size() - 1);
  }

  void meet(CellId a, CellId b, Vec2 p, Vec2 q) {
    if (a == b) return;
    if (a < b) std::swap(a, b);
    std::uint32_t index = last_portal_[a.index()];
    while (index != none && mesh_.portals_[index].cells[1] != b) index = earlier_portal_[index];
    if (index == none) {
      earlier_portal_.push_back(last_portal_[a.index()]);
      last_portal_[a.index()] = static_cast<std::uint32_t>(mesh_.portals_.size());
      mesh_.portals_.push_back({{a, b}, p, q});
      return;
    }
    Portal& portal = mesh_.portals_[index];
    const auto apart = [](Vec2 u, Vec2 v) { return dot(u - v, u - v); };
    for (const Vec2 point : {p, q}) {
      Vec2& near = apart(point, portal.p) < apart(point, portal.q) ? portal.p : portal.q;
      const Vec2 far = &near == &portal.p ? portal.q : portal.p;
      if (apart(point, far) > apart(near, far)) near = point;
      if (p == q) break;
    }
  }

  // The engine tests only where a move ends, so a body slips between two corners that leave it no
  // more than a point. `beside` and `beneath` are the intervals that may fill the other two
  // quarters.
  void meet_at_corner(const Interval& interval, const Interval& across, const Interval* beside,
                      const Interval* beneath, Vec2 corner) {
    const auto leads_round = [&](const Interval* other) {
      return other != nullptr && other->from <= corner.x && corner.x <= other->to &&
             (other->overlap == interval.overlap || other->overlap == across.overlap);
    };
    const bool on_left = interval.from == corner.x;
    const bool square = (on_left ? interval.left : interval.right) == 0 &&
                        (on_left ? across.right : across.left) == 0;
    if (square && !leads_round(beside) && !leads_round(beneath))
      meet(interval.cell, across.cell, corner, corner);
  }

  void join_row(int y) {
    runs_.clear();
    std::size_t first = 0;
    for (std::size_t i = 0; i < row_.size(); ++i) {
      Interval& interval = row_[i];
      while (first < below_.size() && below_[first].to <= interval.from) ++first;
      std::size_t end = first;
      for (; end < below_.size() && below_[end].from < interval.to; ++end) {
        Interval& under = below_[end];
        if (!interval.cell && !under.continued && y % tile != 0 &&
            under.overlap == interval.overlap &&
            keeps_convex(interval.from - under.from, under.left, interval.left) &&
            keeps_convex(under.to - interval.to, -under.right, -interval.right)) {
          interval.cell = under.cell;
          under.continued = true;
        }
      }
      if (!interval.cell) interval.cell = new_cell(interval, y);
      Core& core = mesh_.cores_[interval.cell.index()];
      core = {std::max(core.left, interval.from), std::min(core.right, interval.to), core.bottom,
              y + 1};
      Cell& cell = mesh_.cells_[interval.cell.index()];
      cell.area += interval.to - interval.from;
      cell.middle = cell.middle + Vec2{(interval.from + interval.to) / 2.0, y + 0.5} *
                                      (interval.to - interval.from);
      for (std::size_t k = first; k < end; ++k) {
        if (below_[k].cell == interval.cell) continue;
        meet(interval.cell, below_[k].cell,
             {std::max(interval.from, below_[k].from) + 0.5, 1.0 * y},
             {std::min(interval.to, below_[k].to) - 0.5, 1.0 * y});
      }
      if (i > 0 && row_[i - 1].to == interval.from) {
        const Vec2 between{1.0 * interval.from, y + 0.5};
        meet(interval.cell, row_[i - 1].cell, between, between);
      }
      if (first > 0 && below_[first - 1].to == interval.from) {
        meet_at_corner(interval, below_[first - 1], i > 0 ? &row_[i - 1] : nullptr,
                       first < end ? &below_[first] : nullptr, {1.0 * interval.from, 1.0 * y});
      }
      if (end < below_.size() && below_[end].from == interval.to) {
        meet_at_corner(interval, below_[end], i + 1 < row_.size() ? &row_[i + 1] : nullptr,
                       first < end ? &below_[end - 1] : nullptr, {1.0 * interval.to, 1.0 * y});
      }
      runs_.push_back({interval.from, interval.to, interval.cell});
    }
    mesh_.map_.add_row(y, runs_);
    runs_made_ += runs_.size();
  }

  using More = std::pair<std::vector<SectorId>, std::vector<LineSide>>;
  struct HashOfMore {
    std::size_t operator()(const More& more) const {
      std::size_t hash = 0;
      for (const SectorId sector : more.first) hash = hash * 8191 + sector.index();
      for (const auto& [line, side] : more.second) hash = (hash * 8191 + line.index()) * 2 + side;
      return hash;
    }
  };

  const MapData& map_data_;
  const SectorStates& sector_states_;
  BodySize body_;
  HeightConditions& conditions_;
  NavMesh& mesh_;
  std::vector<InflatedShape> shapes_;
  std::vector<ScanlineEdge> edges_;
  std::vector<ScanlineEdge> within_;
  std::vector<Interval> whole_;
  std::vector<Interval> row_;
  std::vector<Interval> below_;
  std::vector<CellMap::Stretch> runs_;
  std::size_t runs_made_ = 0;
  More scratch_;
  std::unordered_map<More, std::uint32_t, HashOfMore> known_;
  std::vector<std::vector<SectorId>> more_;
  /// Each cell's portals to cells made before it, as a linked list.
  std::vector<std::uint32_t> last_portal_;
  std::vector<std::uint32_t> earlier_portal_;
};

NavMesh::NavMesh(const MapData& map_data, const SectorStates& sector_states, const BodySize& body,
                 HeightConditions& conditions) {
  NavMeshBuilder(map_data, sector_states, body, conditions, *this).build();
}

void NavMesh::around(Vec2 point, double range, FunctionRef<void(CellId, Vec2)> visit) const {
  const int left = first_sample_after(point.x - range);
  const int right = first_sample_from(point.x + range);
  for (int y = first_sample_after(point.y - range); y < first_sample_from(point.y + range); ++y) {
    map_.each_in_row(y, left, right, [&](const CellMap::Stretch& stretch) {
      const double x = std::clamp<double>(std::floor(point.x), stretch.from, stretch.to - 1);
      visit(stretch.cell, {x + 0.5, y + 0.5});
    });
  }
}

std::optional<Vec2> NavMesh::nearest(Vec2 point, double range) const {
  std::optional<Vec2> best;
  around(point, range, [&](CellId /*cell*/, Vec2 sample) {
    if (!best || length(sample - point) < length(*best - point)) best = sample;
  });
  return best;
}

}  // namespace wend::doom
