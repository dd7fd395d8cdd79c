#pragma once

#include <map>
#include <memory>
#include <vector>

#include "rules/doom/draw.hpp"
#include "rules/doom/survey.hpp"
#include <wend/level/web.hpp>

namespace wend::doom {

/// A map's web, and what each part of it stands for in the geometry.
class Chart {
 public:
  struct Stop {
    /// Empty for the start, the exits and such.
    RegionId region;
    /// The body is racing a mechanism.
    bool timed = false;
  };

  Chart(std::shared_ptr<const Stage> stage, const ChartOptions& options);

  [[nodiscard]] const Web& web() const { return web_; }
  [[nodiscard]] Sketch sketch() const;

  [[nodiscard]] const std::shared_ptr<const Stage>& stage() const { return stage_; }
  [[nodiscard]] const Survey& survey() const { return survey_; }
  /// Region `i` is node `i`.
  [[nodiscard]] static NodeId node_of(RegionId region) { return NodeId(region.index()); }
  const Stop& operator[](NodeId node) const { return stops_[node.index()]; }
  /// The gates that a leg may be taken by. With none, it is taken by standing still.
  [[nodiscard]] std::span<const GateId> gates_of(LegId leg) const { return gates_of_[leg.index()]; }
  /// Empty for a line that the web has no use for.
  [[nodiscard]] ThingId thing_of(LineId line) const;
  /// An index into the survey's prizes.
  [[nodiscard]] std::optional<std::uint32_t> prize_of(ThingId thing) const;

 private:
  friend class ChartBuilder;

  std::shared_ptr<const Stage> stage_;
  Survey survey_;
  Web web_;

  std::map<LineId, ThingId> line_things_;
  std::vector<Stop> stops_;
  std::vector<std::vector<GateId>> gates_of_;
};

}  // namespace wend::doom
