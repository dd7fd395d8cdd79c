#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <vector>

#include <wend/base/function_ref.hpp>
#include <wend/base/result.hpp>
#include <wend/sectors/map.hpp>

namespace wend::sectors {

/// Refuses an index out of range, a number that is not finite or is past `limits::coordinate`, and
/// nodes that are not a tree. Every other function takes only maps that pass.
Result<void> validate(const Map& map);

/// 0 if `point` is on the right of the line through `at`, facing `along`, and 1 if on the left. A
/// point exactly on it counts as west of an upright line, south of a level one, and left of others.
[[nodiscard]] int side_of(Vec2 at, Vec2 along, Vec2 point);
[[nodiscard]] int side_of(const Map& map, LineId line, Vec2 point);

/// The sector that side 0 or 1 of a line faces. Empty if it has no such side.
[[nodiscard]] inline SectorId facing(const Map& map, LineId line, int side) {
  const SideId id = side == 0 ? map.lines[line.index()].front : map.lines[line.index()].back;
  return id ? map.sides[id.index()].sector : SectorId{};
}

/// Both answer for any point, also one outside the level.
[[nodiscard]] std::uint32_t subsector_at(const Tree& tree, Vec2 point);
[[nodiscard]] SectorId sector_at(const Tree& tree, Vec2 point);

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

/// Where a sector's planes stand now. Queries take one for each sector, beside the map.
struct Heights {
  double floor = 0;
  double ceiling = 0;
};

/// The window between the two sectors of a line.
struct Opening {
  /// The higher floor and the lower ceiling.
  double floor = 0;
  double ceiling = 0;
  double lower_floor = 0;

  [[nodiscard]] double gap() const { return ceiling - floor; }
};

/// An upright box with a square base, whose sides keep to the axes.
struct Body {
  /// Half its width.
  double radius = 16;
  double height = 56;
  /// The tallest ledge that it climbs.
  double step = 24;
  /// If not, it never stands over a drop of more than `step`.
  bool may_drop = true;
};

/// What stops a body, besides one-sided lines and heights.
struct Obstacles {
  /// Bodies block at every height.
  const Crowd* crowd = nullptr;
  /// The one that is moving.
  BodyId ignore = {};
  /// If empty, the lines that have `flag::blocks` do, and every body does.
  std::function<bool(LineId)> line_stops = {};
  std::function<bool(BodyId)> body_stops = {};
  /// Lines that have `flag::blocks_walkers` stop it too, whatever `line_stops` says. In Doom that
  /// is so for monsters.
  bool is_walker = false;
};

struct Fit {
  /// Under the centre.
  SectorId sector;
  /// The highest floor, lowest ceiling and lowest floor that the box overlaps.
  double floor = 0;
  double ceiling = 0;
  double lowest_floor = 0;
  /// The first line and the first body that are in the way, if any.
  LineId line = {};
  BodyId body = {};
};

/// Why a body cannot be somewhere, in the order in which it is tested.
enum class Stop : std::uint8_t {
  none,
  line,
  body,
  tight,    ///< There is less than its height between floor and ceiling.
  ceiling,  ///< It would fit if its feet were lower.
  step,
  dropoff,
};

struct Attempt {
  Stop stop = Stop::none;
  Fit fit;
};

struct Slide {
  Vec2 at;
  /// What is left of the momentum: its part along the walls that were met.
  Vec2 momentum;
};

/// A line or a body on a trace.
struct Hit {
  /// Of the way, from 0 to 1.
  double fraction = 0;
  LineId line = {};
  BodyId body = {};
};

struct Sight {
  bool clear = false;
  /// What ended the view, and how far along. Without a line, the reject table did.
  LineId line = {};
  double fraction = 1;
};

enum class Reject : std::uint8_t { use, ignore };

struct Heard {
  SectorId sector;
  /// The fewest lines with `flag::blocks_sound` on the way there: 0 or 1.
  int muffled = 0;
};

/// The lists that queries answer with, and their working memory. Keep one for each thread, and
/// queries stop allocating. A list holds until the next query.
struct Scratch {
  /// From `fit` and `try_move`: all that the box overlaps, in ascending order.
  std::vector<LineId> lines;
  std::vector<BodyId> bodies;
  /// From `try_move` and `slide`: lines whose side the centre changed.
  std::vector<LineId> crossed;
  std::vector<Hit> hits;
  std::vector<Heard> heard;
  std::vector<bool> marks;
};

/// A valid map with its tree and indexes. It never changes, so threads may share it.
class World {
 public:
  /// Builds a tree if the map has none.
  static Result<World> of(Map map);

  [[nodiscard]] const Map& map() const { return map_; }
  [[nodiscard]] const Tree& tree() const;
  [[nodiscard]] const Blocks& blocks() const { return blocks_; }
  /// As the map has them. A game copies them, and moves its doors and lifts in the copy.
  [[nodiscard]] std::span<const Heights> heights() const { return heights_; }
  /// In ascending order.
  [[nodiscard]] std::span<const LineId> lines_of(SectorId sector) const;
  [[nodiscard]] SectorId sector_at(Vec2 point) const;
  /// Whether a point is in a sector or on its edge, and not in the void behind the walls.
  [[nodiscard]] bool holds(Vec2 point) const;
  /// Nothing for a one-sided line.
  [[nodiscard]] std::optional<Opening> opening(LineId line, std::span<const Heights> heights) const;

  /// What a square at `at` overlaps. A line that only touches its edge is ignored.
  Fit fit(Vec2 at, double radius, std::span<const Heights> heights, Scratch& scratch,
          const Obstacles& obstacles = {}) const;
  /// Whether a body with its feet at `from` may be at `to`. Only the destination is tested, so keep
  /// moves shorter than the body is wide.
  Attempt try_move(const Body& body, Vec3 from, Vec2 to, std::span<const Heights> heights,
                   Scratch& scratch, const Obstacles& obstacles = {}) const;
  /// Moves by `momentum`, or up to the first wall and then along it. The feet keep their height.
  Slide slide(const Body& body, Vec3 from, Vec2 momentum, std::span<const Heights> heights,
              Scratch& scratch, const Obstacles& obstacles = {}) const;

  /// All that a segment meets, nearest first. End points count, and parallel lines never do. Bodies
  /// are circles here, and one that holds `from` is met at 0.
  std::span<const Hit> trace(Vec2 from, Vec2 to, Scratch& scratch,
                             const Crowd* crowd = nullptr) const;
  /// Whether any of an upright target, from `feet` to `height` above, can be seen.
  Sight see(Vec3 eye, Vec3 feet, double height, std::span<const Heights> heights, Scratch& scratch,
            Reject reject = Reject::use) const;
  /// The sectors that a noise reaches, in ascending order.
  std::span<const Heard> noise(SectorId source, std::span<const Heights> heights,
                               Scratch& scratch) const;

 private:
  explicit World(Map map);

  Map map_;
  Blocks blocks_;
  Box bounds_;
  std::vector<Heights> heights_;
  std::vector<std::vector<LineId>> lines_of_;
};

}  // namespace wend::sectors
