#pragma once

#include <bit>
#include <cstdint>
#include <vector>

#include "edges/touch.hpp"
#include "geom/trig.hpp"

namespace wend::edges {

/// A place where a shortest route may bend: a vertex of the tangent graph, on a polygon round a
/// wall's end or an arc.
struct Turn {
  Vec2 at;
  Vec2 outward;
  /// The steepest slope, from square to `outward`, at which a route may pass here.
  double max_slope = 0;

  [[nodiscard]] bool is_tangent(Vec2 direction) const {
    return std::abs(dot(direction, outward)) <= max_slope * std::abs(cross(direction, outward));
  }
};

/// The turns at which a body fits.
class Turns {
 public:
  /// Round all that is solid with the doors `shut`, wherever it fits with them `opened`.
  Turns(const Walls& opened, const Walls& shut, const Body& body);

  [[nodiscard]] std::size_t size() const { return turns_.size(); }
  const Turn& operator[](std::uint32_t number) const { return turns_[number]; }

  /// Calls `visit(number)` for at least each turn that a shortest route could go on to.
  template <class Visit>
  void for_each_tangent(const Walls& walls, std::uint32_t from, Visit&& visit) const {
    const Turn& turn = turns_[from];
    for (const double sign : {1, -1}) {
      const Ray axis = facing(turn.at, Vec2{-turn.outward.y, turn.outward.x} * sign);
      for_each_ahead(walls, axis, turn.max_slope, [&](std::uint32_t next) {
        if (turns_[next].is_tangent(turns_[next].at - turn.at)) visit(next);
      });
    }
  }

  /// The same for an end of a route, and some twice. It may lie inside a polygon, so ways to and
  /// from it need not be tangents.
  template <class Visit>
  void for_each_around(const Walls& walls, Vec2 end, Visit&& visit) const {
    // Sixteen wedges with a slope of 0.2 overlap all round.
    for (int wedge = 0; wedge < 16; ++wedge)
      for_each_ahead(walls, facing(end, unit_at_degrees(22.5 * wedge)), 0.2, visit);
  }

  /// Calls `visit(number)` for at least each turn that the body could go straight to from
  /// `axis.from`, at a slope of at most `max_slope` from the axis. It looks outward in stages, and
  /// ends when walls have closed off the whole wedge, so what lies behind them costs nothing.
  template <class Visit>
  void for_each_ahead(const Walls& walls, const Ray& axis, double max_slope, Visit&& visit) const {
    const Index& index = walls.geometry().index;
    const double farthest =
        length(index.bounds().high - index.bounds().low) + length(axis.from - index.bounds().low);
    Slices open = ~Slices{0};
    for (double near = 0; open != 0 && near < farthest;) {
      const double far = near * 1.5 + 3;
      const double low = (2.0 * std::countr_zero(open) / slices - 1) * max_slope;
      const double high = (1 - 2.0 * std::countl_zero(open) / slices) * max_slope;
      const Vec2 middle = axis.unit + Vec2{-axis.unit.y, axis.unit.x} * ((low + high) / 2);
      const Vec2 from = axis.from + middle * near;
      const Vec2 to = axis.from + middle * far;
      const double width = (high - low) / 2 * far + 1e-5;
      index.blocks_along(from, to, width, 1, [&](std::uint32_t block) {
        for (const std::uint32_t number : blocks_[block]) {
          const Vec2 at = axis.local(turns_[number].at);
          if (at.x > near && at.x <= far && at.y >= low * at.x && at.y <= high * at.x)
            visit(number);
        }
      });
      index.along(from, to, width, 1, [&](std::uint32_t number) {
        open &= ~shadow_of(walls, walls.geometry().pieces[number], axis, max_slope, far);
      });
      near = far;
    }
    for (const std::uint32_t number : blocks_[index.block_count()]) visit(number);
  }

 private:
  [[nodiscard]] static Ray facing(Vec2 at, Vec2 direction) {
    Ray axis(at, at);
    axis.unit = direction;
    return axis;
  }

  /// A wedge is cut into slices of equal slope, one a bit.
  using Slices = std::uint64_t;
  static constexpr int slices = 64;

  /// `ends` are where arcs of the circle end.
  void add_ring(const Walls& walls, Vec2 centre, double radius, std::span<const Vec2> ends);
  /// Slices in which the piece stops the body before it is `far` along the axis.
  [[nodiscard]] Slices shadow_of(const Walls& walls, const Piece& piece, const Ray& axis,
                                 double max_slope, double far) const;

  Body body_;
  std::vector<Turn> turns_;
  /// By block of the walls' index, and then those beyond its bounds.
  search::Lists blocks_;
};

}  // namespace wend::edges
