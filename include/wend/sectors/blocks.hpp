#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include <wend/base/function_ref.hpp>
#include <wend/sectors/map.hpp>

namespace wend::sectors {

/// Square cells, numbered row by row from the south-west. Those on the rim reach outward for ever.
struct BlockGrid {
  Vec2 origin;
  double side = 128;
  std::uint32_t columns = 1;
  std::uint32_t rows = 1;

  /// Visits once each cell that a square of radius `pad` touches on its way from `from` to `to`.
  /// With no pad they come in the order in which they are met.
  void along(Vec2 from, Vec2 to, double pad, FunctionRef<void(std::uint32_t)> visit) const;
  [[nodiscard]] std::uint32_t cell_at(Vec2 point) const;
};

/// A map's lines, filed by cell.
class Blocks {
 public:
  /// Cells are 128 wide and begin 8 outside the lines. For a vast map they are wider.
  explicit Blocks(const Map& map);

  [[nodiscard]] const BlockGrid& grid() const { return grid_; }
  /// In ascending order.
  [[nodiscard]] std::span<const LineId> lines_in(std::uint32_t cell) const;
  /// Replaces `lines` with those of the cells `along` the way, once each and in ascending order.
  void lines_near(Vec2 from, Vec2 to, double pad, std::vector<LineId>& lines) const;

 private:
  BlockGrid grid_;
  std::vector<std::uint32_t> first_;
  std::vector<LineId> lines_;
};

struct Occupant;
using BodyId = Id<Occupant>;

struct Occupant {
  Vec2 at;
  double radius = 0;
};

/// The bodies in a map. The caller numbers them, densely from 0.
class Crowd {
 public:
  explicit Crowd(const BlockGrid& grid);

  /// Adds a body, or moves one that is there.
  void put(BodyId id, const Occupant& body);
  void remove(BodyId id);
  /// Null if it is not there.
  [[nodiscard]] const Occupant* find(BodyId id) const;

  /// Replaces `bodies` with those whose squares overlap the given one, in ascending order. Squares
  /// that only touch do not overlap.
  void overlapping(Vec2 at, double radius, std::vector<BodyId>& bodies) const;
  /// The same for all that a square may meet on its way, and some more.
  void around(Vec2 from, Vec2 to, double radius, std::vector<BodyId>& bodies) const;

 private:
  struct Entry {
    Occupant body;
    BodyId next;
    bool present = false;
  };

  BlockGrid grid_;
  std::vector<BodyId> heads_;
  std::vector<Entry> entries_;
  double widest_ = 0;
};

}  // namespace wend::sectors
