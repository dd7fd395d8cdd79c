#pragma once

#include <cstdint>
#include <unordered_map>
#include <vector>

#include "scene/nav/navmesh.hpp"
#include "scene/nav/survey/cell_table.hpp"

namespace wend::scene {

/// Heights at which a body whose middle is somewhere in one cell may be able to rest.
struct Span {
  std::int32_t x = 0;
  std::int32_t z = 0;
  Heights range;
  /// The heights around it that nothing rules out: a body in these can fall to the bottom of them.
  Heights free_range;
  /// The likeliest height. For a steep span, the most that the last slide came with.
  double y = 0;
  /// The cost of a path through it: higher beside a wall or over an edge.
  float area_cost = 1;
  /// The body only hangs here, and can gain no height.
  bool steep = false;
  /// No fall onto it kills.
  bool soft = false;
  /// There is ground under the middle of the cell.
  bool supported = false;
  bool examined = false;
  /// The lockable doors that must be open for the body to be here.
  DoorSet doors = {};
  /// For a steep span, the shut lockable door whose face it is.
  std::uint16_t face_of = DoorSet::none;

  /// The node that it is counted with, and the path from there.
  std::uint32_t owner = nowhere;
  std::uint32_t parent = nowhere;
  float cost = std::numeric_limits<float>::infinity();
  /// For a steep span, the component whose slide last came by.
  std::uint32_t slide = nowhere;
};

/// A heightfield: the spans of a grid of cells, each cell worked out when it is first asked for.
///
/// Whatever a body in a cell stands on lies within an outer disc around the cell's middle, and
/// whatever lies within an inner disc is in its way wherever in the cell it is. Taking ground from
/// the one and obstacles from the other leaves out no position that a body can be in.
class Heightfield {
 public:
  struct Run {
    std::uint32_t begin = 0;
    std::uint32_t end = 0;
  };

  /// Some of a free range. A lockable door parts one into what is below, within and above it.
  struct Layer {
    Heights heights;
    /// The bottom of the whole free range.
    double floor = 0;
    /// The doors that rule these heights out while they are shut.
    DoorSet doors = {};
  };

  /// `still` is all that never moves. With `has_air`, the layers of all free ranges are kept.
  Heightfield(const Solids& still, const Setting& setting, const NavMesh& navmesh, bool has_air);
  Heightfield(const Heightfield&) = delete;

  /// From the lowest up. Empty once the budget is spent.
  Run at(std::int32_t x, std::int32_t z) { return run_of(cell_at(x, z).spans); }
  /// The layers of all a cell's free ranges, whether or not they have spans, as indices into `air`.
  Run air_at(std::int32_t x, std::int32_t z) { return run_of(cell_at(x, z).air); }
  [[nodiscard]] const std::vector<Layer>& air() const { return air_; }
  /// Adds the layers of some heights in a cell to `layers`, from the lowest up. There is at least
  /// one.
  void add_layers(std::int32_t x, std::int32_t z, Heights heights, std::vector<Layer>& layers);
  Span& operator[](std::uint32_t span) { return spans_[span]; }
  const Span& operator[](std::uint32_t span) const { return spans_[span]; }

  [[nodiscard]] double side() const { return side_; }
  [[nodiscard]] std::pair<std::int32_t, std::int32_t> cell_of(Vec3 point) const;
  [[nodiscard]] Vec3 position(const Span& span) const;
  /// Where feet may be in a cell between two heights.
  [[nodiscard]] Bounds room(const Span& span, Heights heights) const;
  /// Where feet may rest on something that moves, or float.
  [[nodiscard]] std::span<const Bounds> moving_supports() const { return moving_supports_; }
  [[nodiscard]] bool spent() const;
  /// What is left is kept for the ground.
  [[nodiscard]] bool nearly_spent() const;

 private:
  /// Something within the outer disc.
  struct Surface {
    Heights range;
    double thickness = 0;
    double gap = 0;
    /// Of its normal.
    double up = 1;
    bool soft = false;
    bool hidden = false;
    bool underside = false;
    /// The lockable door that it is part of: as that stands when shut, or if `thickness` is below 0
    /// anywhere on its slide.
    std::uint16_t door = DoorSet::none;
  };
  /// Heights that a shut door rules out for feet in a cell.
  struct DoorRange {
    Heights blocked;
    std::uint16_t door = 0;
  };
  /// Each is the first index times 256, plus how many there are.
  struct Cell {
    std::uint32_t spans = nowhere;
    std::uint32_t air = 0;
  };

  static Run run_of(std::uint32_t packed) { return {packed >> 8, (packed >> 8) + (packed & 255)}; }
  Cell cell_at(std::int32_t x, std::int32_t z) {
    Cell& cell = cells_.at(x, z);
    return cell.spans != nowhere ? cell : work_out(x, z, cell);
  }
  Cell work_out(std::int32_t x, std::int32_t z, Cell& cell);
  void hide_surfaces();
  [[nodiscard]] Bounds column_at(Vec2 middle) const;
  [[nodiscard]] static Surface surface_of(const Patch& patch, const Patch::Cover& cover);
  /// The heights that a patch rules out for feet in a cell. They may be empty.
  [[nodiscard]] Heights blocked_by(const Patch& patch, const Patch::Cover& cover) const;
  std::span<const DoorRange> door_ranges_at(std::int32_t x, std::int32_t z);
  void gather(const Span& blank);
  void gather_locks(const Span& blank);
  /// Parts the spans from `begin` on where shut doors cut them, and adds those on sliding doors.
  void add_door_spans(const Span& blank, std::size_t begin);
  void add_spans(Span blank);
  void finish(Span& span) const;

  const Solids& still_;
  const Setting& setting_;
  const NavMesh& navmesh_;
  double side_;
  double inner_;
  double outer_;
  /// How far beyond something that moves the feet may be and rest on it.
  Vec3 rim_;
  std::vector<Bounds> moving_supports_;
  /// By send-back: no body is ever in it.
  std::vector<bool> is_barred_;
  StableList<Span> spans_;
  bool has_air_;
  std::vector<Layer> air_;
  CellTable<Cell> cells_;
  /// Of the cell that is being worked out.
  std::vector<Span> fresh_;
  std::size_t size_ = 0;
  std::vector<Surface> surfaces_;
  std::vector<Heights> blocked_;
  bool near_lock_ = false;
  /// For the cells near a lock.
  std::unordered_map<std::uint64_t, std::vector<DoorRange>> door_ranges_;
  std::vector<Layer> layers_;
};

}  // namespace wend::scene
