#include "rules/doom/lattice.hpp"

#include <algorithm>
#include <limits>
#include <map>

namespace wend::doom {
namespace {

/// Cells end at multiples of this, so that a cell says roughly where the body is.
constexpr int tile = 128;
/// The engine rounds in its test of a slanted wall, so a sample must be this clear of one.
constexpr double wall_margin = 0.25;
/// Rows that lines reach, summed over the lines: forty times Freedoom's largest map.
constexpr double most_work = 3e7;
constexpr std::size_t most_cells = 4'000'000;
constexpr std::uint32_t none = std::numeric_limits<std::uint32_t>::max();

/// The centres at which the body's box overlaps a line or a thing.
struct Shadow {
  enum class Kind : std::uint8_t { solid, barrel, heights };

  /// `low.y <= high.y`.
  Vec2 low;
  Vec2 high;
  double reach = 0;
  Kind kind = Kind::solid;
  Footing footing = {};
  /// If the side that the centre is on matters.
  LineId marked = {};
  bool points_up = false;
  int first_row = 0;
  int end_row = 0;
};

/// Where a row enters or leaves a shadow.
struct Edge {
  std::int32_t x;
  /// Of x against y.
  float slope;
  std::uint32_t shadow;
  std::uint8_t side;
  bool enters;
};

/// What the body overlaps, apart from the sector under its centre.
struct Overlap {
  Span fixed;
  /// The moving sectors and marks, where there are any.
  std::uint32_t more = 0;
  bool barrel = false;

  friend bool operator==(const Overlap&, const Overlap&) = default;
};

struct Piece {
  std::int32_t from = 0;
  std::int32_t to = 0;
  float left = 0;
  float right = 0;
  Overlap overlap;
  CellId cell = {};
  bool continued = false;
};

int first_sample_after(double x) { return static_cast<int>(std::floor(x - 0.5)) + 1; }
int first_sample_from(double x) { return static_cast<int>(std::ceil(x - 0.5)); }

// Whether a side that went by `step` from one row to the next is straight or bends inward.
bool keeps_convex(int step, float before, float after) {
  if (after < before) return false;
  const float slack = before == 0 && after == 0 ? 0 : 1;
  return static_cast<float>(step) >= before - slack && static_cast<float>(step) <= after + slack;
}

}  // namespace

class LatticeBuilder {
 public:
  LatticeBuilder(const Stage& stage, const Machinery& machinery, const Build& build,
                 Conditions& conditions, Lattice& made)
      : stage_(stage), machinery_(machinery), build_(build), conditions_(conditions), made_(made) {}

  void build() {
    cast_shadows();
    more_.emplace_back();
    made_.marks_.emplace_back();
    double work = 0;
    for (const Shadow& shadow : shadows_) work += shadow.end_row - shadow.first_row;
    made_.gave_up_ = work > most_work;
    if (shadows_.empty() || made_.gave_up_) return;

    std::stable_sort(shadows_.begin(), shadows_.end(),
                     [](const Shadow& a, const Shadow& b) { return a.first_row < b.first_row; });
    made_.bottom_ = shadows_.front().first_row;
    std::vector<std::uint32_t> live;
    std::uint32_t next = 0;
    for (int y = made_.bottom_; next < shadows_.size() || !live.empty(); ++y) {
      while (next < shadows_.size() && shadows_[next].first_row == y) live.push_back(next++);
      std::erase_if(live, [&](std::uint32_t i) { return shadows_[i].end_row <= y; });
      edges_.clear();
      for (const std::uint32_t i : live) add_edges(i, y + 0.5);
      cut_row();
      join_row(y);
      if (made_.cells_.size() > most_cells || made_.stretches_.size() > 8 * most_cells) {
        made_.rows_ = {0};
        made_.cells_.clear();
        made_.portals_.clear();
        made_.gave_up_ = true;
        return;
      }
    }
    for (Cell& cell : made_.cells_) cell.middle = cell.middle / cell.area;
  }

 private:
  void cast(Shadow shadow) {
    shadow.points_up = shadow.low.y < shadow.high.y ||
                       (shadow.low.y == shadow.high.y && shadow.low.x < shadow.high.x);
    if (!shadow.points_up) std::swap(shadow.low, shadow.high);
    shadow.first_row = first_sample_after(shadow.low.y - shadow.reach);
    shadow.end_row = first_sample_from(shadow.high.y + shadow.reach);
    shadows_.push_back(std::move(shadow));
  }

  // Whether it matters which of the two sectors the centre is in.
  [[nodiscard]] bool told_apart(SectorId a, SectorId b) const {
    const Compat compat = stage_.settings().compat;
    const std::int32_t first = stage_.plan().sectors[a.index()].special;
    const std::int32_t second = stage_.plan().sectors[b.index()].special;
    return a != b &&
           (is_secret(first, compat) || is_secret(second, compat) ||
            (first != second && damage_of(first, compat) + damage_of(second, compat) > 0));
  }

  // Mappers draw unseen floors with lines that have one sector on both sides.
  [[nodiscard]] bool hides_a_sector(Vec2 from, Vec2 to, SectorId sector) const {
    if (from == to) return false;
    const Vec2 aside = Vec2{to.y - from.y, from.x - to.x} / length(to - from);
    const Vec2 middle = (from + to) / 2;
    return sector_at(middle + aside) != sector || sector_at(middle - aside) != sector;
  }

  [[nodiscard]] SectorId sector_at(Vec2 point) const {
    const auto fixed = [](double x) {
      return static_cast<Fixed>(std::clamp(x, -32767.0, 32767.0) * one);
    };
    return stage_.sector_at(fixed(point.x), fixed(point.y));
  }

  void cast_shadows() {
    const sectors::Map& plan = stage_.plan();
    const double radius = build_.radius;
    for (std::uint32_t i = 0; i < plan.lines.size(); ++i) {
      const sectors::Line& line = plan.lines[i];
      const Vec2 from = plan.vertices[line.from.index()];
      const Vec2 to = plan.vertices[line.to.index()];
      const SectorId front = stage_.facing(LineId(i), 0);
      const SectorId back = stage_.facing(LineId(i), 1);
      Shadow shadow{from, to, radius, Shadow::Kind::heights};
      if (front && back) {
        conditions_.include(shadow.footing, front);
        conditions_.include(shadow.footing, back);
      }
      if (!front || !back || (line.flags & sectors::flag::blocks) != 0 ||
          shadow.footing.fixed.ceiling - shadow.footing.fixed.floor < build_.height) {
        cast({from, to, radius + wall_margin});
        continue;
      }
      const Mechanism* mechanism = machinery_.mechanism_of(LineId(i));
      const bool marked = (mechanism != nullptr && mechanism->special.trigger == Trigger::walk) ||
                          told_apart(front, back) ||
                          (front == back && hides_a_sector(from, to, front));
      const bool flat = front == back || (shadow.footing.moving.empty() &&
                                          machinery_.at_first(front) == machinery_.at_first(back));
      if (marked) shadow.marked = LineId(i);
      if (marked || !flat) cast(std::move(shadow));
    }
    for (const Prop& prop : stage_.props()) {
      if (!prop.solid()) continue;
      cast({prop.at, prop.at, radius + prop.radius,
            prop.role == Role::barrel ? Shadow::Kind::barrel : Shadow::Kind::solid});
    }
  }

  void add_edges(std::uint32_t index, double y) {
    const Shadow& shadow = shadows_[index];
    const Vec2 along = shadow.high - shadow.low;
    const double slope = along.y == 0 ? 0 : along.x / along.y;
    // The ends of the part of the line that the box is level with.
    std::pair<double, double> left(shadow.low.x, 0);
    std::pair<double, double> right(shadow.high.x, 0);
    if (y - shadow.reach > shadow.low.y)
      left = {shadow.low.x + (y - shadow.reach - shadow.low.y) * slope, slope};
    if (y + shadow.reach < shadow.high.y)
      right = {shadow.low.x + (y + shadow.reach - shadow.low.y) * slope, slope};
    if (along.x < 0) std::swap(left, right);
    const int from = first_sample_after(left.first - shadow.reach);
    const int to = first_sample_from(right.first + shadow.reach);
    const auto add = [&](int x0, double slope0, int x1, double slope1, bool on_left) {
      if (x0 >= x1) return;
      const std::uint8_t side = on_left == shadow.points_up ? 1 : 0;
      edges_.push_back({x0, static_cast<float>(slope0), index, side, true});
      edges_.push_back({x1, static_cast<float>(slope1), index, side, false});
    };
    if (!shadow.marked || along.y == 0)
      return add(from, left.second, to, right.second, y > shadow.low.y);
    const double crossing = shadow.low.x + (y - shadow.low.y) * slope;
    const int middle = first_sample_from(std::clamp<double>(crossing, from, to));
    add(from, left.second, middle, middle < to ? slope : right.second, true);
    add(middle, middle > from ? slope : left.second, to, right.second, false);
  }

  Overlap overlap_now() {
    Overlap overlap{{-boundless, boundless}};
    scratch_.first.clear();
    scratch_.second.clear();
    for (const Edge& edge : within_) {
      const Shadow& shadow = shadows_[edge.shadow];
      overlap.barrel = overlap.barrel || shadow.kind == Shadow::Kind::barrel;
      overlap.fixed = {std::max(overlap.fixed.floor, shadow.footing.fixed.floor),
                       std::min(overlap.fixed.ceiling, shadow.footing.fixed.ceiling)};
      for (const SectorId sector : shadow.footing.moving) scratch_.first.push_back(sector);
      if (shadow.marked) scratch_.second.push_back({shadow.marked, edge.side});
    }
    if (scratch_.first.empty() && scratch_.second.empty()) return overlap;
    std::sort(scratch_.first.begin(), scratch_.first.end());
    scratch_.first.erase(std::unique(scratch_.first.begin(), scratch_.first.end()),
                         scratch_.first.end());
    std::sort(scratch_.second.begin(), scratch_.second.end());
    const auto [entry, fresh] = known_.try_emplace(scratch_, more_.size());
    if (fresh) {
      more_.push_back(scratch_.first);
      made_.marks_.push_back(scratch_.second);
    }
    overlap.more = entry->second;
    return overlap;
  }

  // Turns the edges of a row into the pieces in which the body may fit.
  void cut_row() {
    std::sort(edges_.begin(), edges_.end(), [](const Edge& a, const Edge& b) {
      return a.x != b.x ? a.x < b.x : a.shadow < b.shadow;
    });
    whole_.clear();
    int solid = 0;
    for (std::size_t i = 0; i < edges_.size();) {
      const std::int32_t x = edges_[i].x;
      float slope = edges_[i].slope;
      for (; i < edges_.size() && edges_[i].x == x; ++i) {
        const Edge& edge = edges_[i];
        if (shadows_[edge.shadow].kind == Shadow::Kind::solid) {
          solid += edge.enters ? 1 : -1;
          slope = edge.slope;
        } else if (edge.enters) {
          within_.push_back(edge);
        } else {
          std::erase_if(within_, [&](const Edge& e) {
            return e.shadow == edge.shadow && e.side == edge.side;
          });
        }
      }
      Piece* open = !whole_.empty() && whole_.back().to == x ? &whole_.back() : nullptr;
      if (open != nullptr) open->right = slope;
      if (solid > 0 || i == edges_.size()) continue;
      const Overlap overlap = overlap_now();
      if (overlap.fixed.ceiling - overlap.fixed.floor < build_.height) continue;
      if (open != nullptr && open->overlap == overlap) {
        open->to = edges_[i].x;
      } else {
        whole_.push_back({x, edges_[i].x, slope, 0, overlap});
      }
    }
    std::swap(row_, below_);
    row_.clear();
    for (Piece piece : whole_) {
      for (int end = (piece.from & -tile) + tile; end < piece.to; end += tile) {
        row_.push_back({piece.from, end, piece.left, 0, piece.overlap});
        piece.from = end;
        piece.left = 0;
      }
      row_.push_back(piece);
    }
  }

  CellId new_cell(const Piece& piece, int y) {
    const SectorId sector = sector_at({(piece.from + piece.to) / 2.0, y + 0.5});
    Footing footing{piece.overlap.fixed, more_[piece.overlap.more]};
    conditions_.include(footing, sector);
    made_.cells_.push_back(
        {conditions_.add(footing), piece.overlap.more, sector, 0, {}, piece.overlap.barrel});
    last_portal_.push_back(none);
    return CellId(made_.cells_.size() - 1);
  }

  void meet(CellId a, CellId b, Vec2 p, Vec2 q) {
    if (a == b) return;
    if (a < b) std::swap(a, b);
    std::uint32_t index = last_portal_[a.index()];
    while (index != none && made_.portals_[index].cells[1] != b) index = earlier_portal_[index];
    if (index == none) {
      earlier_portal_.push_back(last_portal_[a.index()]);
      last_portal_[a.index()] = static_cast<std::uint32_t>(made_.portals_.size());
      made_.portals_.push_back({{a, b}, p, q});
      return;
    }
    Portal& portal = made_.portals_[index];
    const auto apart = [](Vec2 u, Vec2 v) { return dot(u - v, u - v); };
    for (const Vec2 point : {p, q}) {
      Vec2& near = apart(point, portal.p) < apart(point, portal.q) ? portal.p : portal.q;
      const Vec2 far = &near == &portal.p ? portal.q : portal.p;
      if (apart(point, far) > apart(near, far)) near = point;
    }
  }

  // The engine tests only where a move ends, so a body slips between two corners that leave it no
  // more than a point. `beside` and `beneath` are the pieces that may fill the other two quarters.
  void meet_at_corner(const Piece& piece, const Piece& across, const Piece* beside,
                      const Piece* beneath, Vec2 corner) {
    const auto leads_round = [&](const Piece* other) {
      return other != nullptr && other->from <= corner.x && corner.x <= other->to &&
             (other->overlap == piece.overlap || other->overlap == across.overlap);
    };
    const bool on_left = piece.from == corner.x;
    const bool square =
        (on_left ? piece.left : piece.right) == 0 && (on_left ? across.right : across.left) == 0;
    if (square && !leads_round(beside) && !leads_round(beneath))
      meet(piece.cell, across.cell, corner, corner);
  }

  void join_row(int y) {
    std::size_t first = 0;
    for (std::size_t i = 0; i < row_.size(); ++i) {
      Piece& piece = row_[i];
      while (first < below_.size() && below_[first].to <= piece.from) ++first;
      std::size_t end = first;
      for (; end < below_.size() && below_[end].from < piece.to; ++end) {
        Piece& under = below_[end];
        if (!piece.cell && !under.continued && y % tile != 0 && under.overlap == piece.overlap &&
            keeps_convex(piece.from - under.from, under.left, piece.left) &&
            keeps_convex(under.to - piece.to, -under.right, -piece.right)) {
          piece.cell = under.cell;
          under.continued = true;
        }
      }
      if (!piece.cell) piece.cell = new_cell(piece, y);
      Cell& cell = made_.cells_[piece.cell.index()];
      cell.area += piece.to - piece.from;
      cell.middle =
          cell.middle + Vec2{(piece.from + piece.to) / 2.0, y + 0.5} * (piece.to - piece.from);
      for (std::size_t k = first; k < end; ++k) {
        meet(piece.cell, below_[k].cell, {std::max(piece.from, below_[k].from) + 0.5, 1.0 * y},
             {std::min(piece.to, below_[k].to) - 0.5, 1.0 * y});
      }
      if (i > 0 && row_[i - 1].to == piece.from) {
        const Vec2 between{1.0 * piece.from, y + 0.5};
        meet(piece.cell, row_[i - 1].cell, between, between);
      }
      if (first > 0 && below_[first - 1].to == piece.from) {
        meet_at_corner(piece, below_[first - 1], i > 0 ? &row_[i - 1] : nullptr,
                       first < end ? &below_[first] : nullptr, {1.0 * piece.from, 1.0 * y});
      }
      if (end < below_.size() && below_[end].from == piece.to) {
        meet_at_corner(piece, below_[end], i + 1 < row_.size() ? &row_[i + 1] : nullptr,
                       first < end ? &below_[end - 1] : nullptr, {1.0 * piece.to, 1.0 * y});
      }
      made_.stretches_.push_back({piece.from, piece.cell});
      if (i + 1 == row_.size() || row_[i + 1].from != piece.to)
        made_.stretches_.push_back({piece.to, {}});
    }
    made_.rows_.push_back(static_cast<std::uint32_t>(made_.stretches_.size()));
  }

  using More = std::pair<std::vector<SectorId>, std::vector<Mark>>;

  const Stage& stage_;
  const Machinery& machinery_;
  Build build_;
  Conditions& conditions_;
  Lattice& made_;
  std::vector<Shadow> shadows_;
  std::vector<Edge> edges_;
  std::vector<Edge> within_;
  std::vector<Piece> whole_;
  std::vector<Piece> row_;
  std::vector<Piece> below_;
  More scratch_;
  std::map<More, std::uint32_t> known_;
  std::vector<std::vector<SectorId>> more_;
  /// Each cell's portals to cells made before it, as a linked list.
  std::vector<std::uint32_t> last_portal_;
  std::vector<std::uint32_t> earlier_portal_;
};

Lattice::Lattice(const Stage& stage, const Machinery& machinery, const Build& build,
                 Conditions& conditions) {
  LatticeBuilder(stage, machinery, build, conditions, *this).build();
}

std::span<const Lattice::Stretch> Lattice::row(double y) const {
  const double index = y - bottom_;
  if (index < 0 || index >= static_cast<double>(rows_.size() - 1)) return {};
  const auto i = static_cast<std::size_t>(index);
  return {stretches_.data() + rows_[i], stretches_.data() + rows_[i + 1]};
}

CellId Lattice::at(Vec2 point) const {
  const std::span<const Stretch> stretches = row(point.y);
  if (stretches.empty() || point.x < stretches.front().from) return {};
  const Stretch* found = stretches.data();
  for (std::size_t left = stretches.size(); left > 1;) {
    const std::size_t half = left / 2;
    found += found[half].from <= point.x ? half : 0;
    left -= half;
  }
  return found->cell;
}

void Lattice::around(Vec2 point, double range, FunctionRef<void(CellId, Vec2)> visit) const {
  const int left = first_sample_after(point.x - range);
  const int right = first_sample_from(point.x + range);
  for (int y = first_sample_after(point.y - range); y < first_sample_from(point.y + range); ++y) {
    const std::span<const Stretch> stretches = row(y);
    auto it = std::partition_point(stretches.begin(), stretches.end(),
                                   [&](const Stretch& stretch) { return stretch.from <= left; });
    if (it != stretches.begin()) --it;
    for (; it != stretches.end() && it->from < right; ++it) {
      if (!it->cell) continue;
      const double x = std::clamp<double>(std::floor(point.x), std::max(it->from, left),
                                          std::min(it[1].from, right) - 1);
      visit(it->cell, {x + 0.5, y + 0.5});
    }
  }
}

std::optional<Vec2> Lattice::nearest(Vec2 point, double range) const {
  std::optional<Vec2> best;
  around(point, range, [&](CellId /*cell*/, Vec2 sample) {
    if (!best || length(sample - point) < length(*best - point)) best = sample;
  });
  return best;
}

}  // namespace wend::doom
