#pragma once

#include "sectors/navmesh.hpp"
#include <wend/sectors/router.hpp>

namespace wend::sectors {

/// What a shortcut keeps between the body and anything that it must not overlap, in radii.
inline constexpr double margin_in_radii = 1.0 / 256;

/// The planes of the sectors that a body overlaps.
struct HeightBounds {
  /// The highest floor, when all are as low as they go, and as high.
  double low = -infinity;
  double high = -infinity;
  /// The lowest floor, when all are as high as they go.
  double pit = infinity;
  double ceiling = infinity;

  void add(const HeightBounds& other) {
    *this = {std::max(low, other.low), std::max(high, other.high), std::min(pit, other.pit),
             std::min(ceiling, other.ceiling)};
  }
  [[nodiscard]] bool admits(const Body& body) const {
    return ceiling - low >= body.height && (body.may_drop || low - pit <= body.step);
  }
};

/// The fractions of a leg between which something holds.
struct Interval {
  double begin = 0;
  double end = 1;

  /// Keeps the part where `low < at + rate * fraction < high`.
  void keep(double at, double rate, double low, double high) {
    if (rate == 0) {
      if (at <= low || at >= high) end = -1;
      return;
    }
    const double a = (low - at) / rate;
    const double b = (high - at) / rate;
    begin = std::max(begin, std::min(a, b));
    end = std::min(end, std::max(a, b));
  }
  [[nodiscard]] bool empty() const { return begin > end; }
};

/// Where the body of a navmesh can stand and go, at the heights of one query.
class NavQuery {
 public:
  /// One of `heights` and `travel` is empty.
  void reset(const NavMesh& navmesh, std::span<const Heights> heights,
             std::span<const Travel> travel);

  [[nodiscard]] HeightBounds heights_in(std::uint32_t index) const;
  /// Whether it can go from a cell in which it fits into a neighbouring one.
  [[nodiscard]] bool can_step(std::uint32_t from, std::uint32_t to) const;
  /// Whether the body fits at a point. `cells` become those in which it stands as it does there.
  bool stand(Vec2 at, std::vector<std::uint32_t>& cells);
  /// Whether the body's edge is on a line. It may stand lower there than on either side.
  bool grazes(Vec2 at);
  /// Whether the body can surely go straight along a leg. It may say no to one that only just
  /// works.
  bool is_clear(const Segment& leg);

 private:
  struct Contact {
    /// While the body may overlap the line, and while it surely does.
    Interval maybe;
    Interval surely;
    HeightBounds bounds;
    bool from_the_start = false;
  };

  [[nodiscard]] HeightBounds heights_of(SectorId sector) const;
  [[nodiscard]] HeightBounds heights_of(LineId line) const;
  /// The radius to sweep by, past something that is this far from the ends of the leg. The margin
  /// shrinks to what an end leaves.
  [[nodiscard]] double padded(double radius, double at_start, double at_end) const;
  /// Both are false if an obstacle is in the way.
  bool gather_contacts(const Segment& leg);
  bool meet(const Segment& leg, LineId id);
  [[nodiscard]] bool climbs(const Segment& leg, const Contact& met,
                            std::span<const Contact> near) const;

  const NavMesh* navmesh_ = nullptr;
  std::span<const Heights> heights_;
  std::span<const Travel> travel_;
  std::vector<LineId> lines_;
  /// By line. All false between sweeps.
  std::vector<bool> is_met_;
  std::vector<BodyId> bodies_;
  std::vector<Contact> contacts_;
};

}  // namespace wend::sectors
