#pragma once

#include <cstdint>
#include <limits>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include <wend/sectors/world.hpp>

namespace wend::sectors {

struct Eye {
  Vec2 at;
  /// Anticlockwise from east.
  double degrees = 0;
  /// How wide it looks, in degrees, up to 360.
  double field = 90;
  double range = std::numeric_limits<double>::infinity();
};

/// The working memory of `lines_seen`. Keep one for each thread.
struct ViewScratch {
  std::vector<LineId> lines;
  std::vector<bool> listed;
  std::vector<std::pair<double, double>> open;
  std::vector<const Node::Child*> stack;
};

/// The lines of which some part shows, once each and from near to far. One-sided lines and shut
/// openings hide what is behind them. Steps hide nothing, however high.
std::span<const LineId> lines_seen(const World& world, const Eye& eye,
                                   std::span<const Heights> heights, ViewScratch& scratch);

enum class Pen : std::uint8_t {
  wall,  ///< One-sided, or with `flag::secret`.
  floor_step,
  ceiling_step,
  plain,
  unseen,
  arrow,
};

/// In the automap's own coordinates: its centre is (0, 0), and +y is up.
struct Stroke {
  Vec2 from;
  Vec2 to;
  Pen pen = Pen::wall;
  /// Empty for the arrow.
  LineId line = {};
};

struct AutomapOptions {
  Vec2 centre;
  double scale = 1;
  /// Turn the map so that the viewer faces up.
  bool rotate = false;
  /// Also give the lines that are neither seen nor `flag::mapped`.
  bool unseen = false;
  /// In map units. 0 leaves the arrow out.
  double arrow_length = 32;
};

/// Replaces `strokes` with the lines in ascending order, and then the viewer's arrow. `seen` has an
/// entry for each line. Lines with `flag::hidden` are never given.
void automap(const World& world, const Eye& viewer, std::span<const Heights> heights,
             const std::vector<bool>& seen, const AutomapOptions& options,
             std::vector<Stroke>& strokes);

}  // namespace wend::sectors
