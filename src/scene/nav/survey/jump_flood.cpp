// Finds the jumps that cannot be ruled out.

#include "base/ranges.hpp"
#include "scene/nav/survey/air_flood.hpp"
#include "scene/nav/survey/flood.hpp"

namespace wend::scene {

/// Jumps from each component that play may come to, and has the flood go on from where they land.
///
/// A long fall floods a wide cone. So each component is first flooded to a modest depth, and the
/// long falls are then flooded once for all the components that lead to each other.
class JumpFinder {
 public:
  JumpFinder(ConservativeFlood& flood, const JumpLimits& jump)
      : flood_(flood),
        graph_(flood.graph_),
        field_(flood.field_),
        jump_(jump),
        air_(field_, graph_, jump) {
    for (const Link& link : graph_.links) note(link.from, link.to, link.is_free());
    for (const DoubtedLink& doubt : graph_.doubts) note(doubt.from, doubt.to, doubt.doors.empty());
    note_moves();
  }

  void run(std::span<const std::uint32_t> examined) {
    // Which ways a lock leaves open is for the solver to say.
    if (!jump_.always && graph_.setting.locks.empty() && !is_needed()) return;
    for (const std::uint32_t span : examined) wait(span);
    std::map<std::uint32_t, std::vector<std::uint32_t>> floor_cells = cells_by_component();
    const double shallow = 3.001 * graph_.setting.metrics.height;
    for (bool more = true; more && graph_.jumps_bounded;) {
      more = false;
      const std::vector<bool> reached = reached_from(lists(false), sources());
      for (std::uint32_t component = 0; component < reached.size(); ++component) {
        if (!reached[component] || !graph_.jumps_bounded) continue;
        const auto spans = waiting_.extract(component);
        if (!spans) continue;
        jump_from(spans.mapped(), std::min(jump_.drop, shallow));
        std::vector<std::uint32_t>& own = unfallen_[component];
        if (jump_.drop > shallow)
          own.insert(own.end(), spans.mapped().begin(), spans.mapped().end());
        more = true;
      }
      note_moves();
      // The borders have come first, since they propose most of the jumps that can be made.
      for (std::uint32_t component = 0; component < reached.size() && !more; ++component) {
        if (!reached[component]) continue;
        if (auto cells = floor_cells.extract(component)) wait_within(component, cells.mapped());
      }
      const auto is_due = [&](const auto& entry) {
        return entry.first < reached.size() && reached[entry.first];
      };
      more = more || ranges::any_of(waiting_, is_due) || fall_far();
    }
  }

 private:
  [[nodiscard]] std::uint32_t component_of(std::uint32_t node) const {
    return flood_.component_of(node);
  }

  void note(std::uint32_t from, std::uint32_t to, bool is_free) {
    if (component_of(from) == component_of(to)) return;
    moves_.emplace(component_of(from), component_of(to));
    if (is_free) free_moves_.emplace(component_of(from), component_of(to));
  }

  /// Takes in the candidate links and the jumps that are new.
  void note_moves() {
    for (; candidates_ < flood_.candidates_.size(); ++candidates_) {
      const CandidateLink& candidate = flood_.candidates_[candidates_];
      note(candidate.from, candidate.to, candidate.doors.empty());
    }
    for (const auto& [crossing, jumps] : flood_.jumps_)
      note(jumps[0].from, jumps[0].to, jumps[0].doors.empty());
  }

  /// False if there was nothing left to fall from.
  bool fall_far() {
    const std::vector<search::Lists::Entry> moves(free_moves_.begin(), free_moves_.end());
    const search::Components circuits = search::strong_components({graph_.nodes.size(), moves});
    std::map<std::uint32_t, std::vector<std::uint32_t>> by_circuit;
    for (const auto& [component, spans] : std::exchange(unfallen_, {})) {
      for (const std::uint32_t span : spans) {
        if (field_[span].range.high - graph_.setting.bottom > 3 * graph_.setting.metrics.height)
          by_circuit[circuits.of[component]].push_back(span);
      }
    }
    for (const auto& [circuit, spans] : by_circuit) {
      if (graph_.jumps_bounded) jump_from(spans, jump_.drop);
    }
    note_moves();
    return !by_circuit.empty();
  }

  [[nodiscard]] search::Lists lists(bool backward) const {
    std::vector<search::Lists::Entry> entries;
    entries.reserve(moves_.size());
    for (const auto& [from, to] : moves_)
      entries.emplace_back(backward ? to : from, backward ? from : to);
    return {graph_.nodes.size(), entries};
  }

  [[nodiscard]] std::vector<std::uint32_t> components_at(const Target& target) const {
    std::vector<std::uint32_t> components;
    if (target.node != nowhere) components.push_back(component_of(target.node));
    for (const Touch& touch : target.maybe) components.push_back(component_of(touch.node));
    return components;
  }

  /// Where play may begin, or be carried to by a ladder or the like.
  [[nodiscard]] std::vector<std::uint32_t> sources() const {
    std::vector<std::uint32_t> all;
    all.reserve(graph_.start_nodes.size());
    for (const std::uint32_t start : graph_.start_nodes) all.push_back(component_of(start));
    for (const Target& target : graph_.targets) {
      if (target.sought) continue;
      const std::vector<std::uint32_t> near = components_at(target);
      all.insert(all.end(), near.begin(), near.end());
    }
    return all;
  }

  /// Whether without jumps some target is out of reach, or a player may get stuck.
  [[nodiscard]] bool is_needed() const {
    const std::uint32_t start = component_of(graph_.start_nodes[0]);
    const std::vector<bool> reached = reached_from(lists(false), {&start, 1});
    std::vector<std::uint32_t> ends;
    for (const Target& target : graph_.targets) {
      const std::vector<std::uint32_t> near = components_at(target);
      if (target.ends) ends.insert(ends.end(), near.begin(), near.end());
      const auto is_reached = [&](std::uint32_t component) { return reached[component]; };
      if (target.sought && std::none_of(near.begin(), near.end(), is_reached)) return true;
    }
    if (ends.empty()) ends.push_back(start);
    const std::vector<bool> played = reached_from(lists(false), sources());
    const std::vector<bool> winning = reached_from(lists(true), ends);
    for (std::size_t component = 0; component < played.size(); ++component) {
      if (played[component] && !winning[component]) return true;
    }
    return false;
  }

  void wait(std::uint32_t span) { waiting_[component_of(field_[span].owner)].push_back(span); }

  /// The cells of the ground in which each component has polygons.
  [[nodiscard]] std::map<std::uint32_t, std::vector<std::uint32_t>> cells_by_component() const {
    const NavMesh& navmesh = graph_.navmesh;
    std::map<std::uint32_t, std::vector<std::uint32_t>> cells;
    for (std::uint32_t cell = 0; cell + 1 < navmesh.first.size(); ++cell) {
      for (std::uint32_t t = navmesh.first[cell]; t < navmesh.first[cell + 1]; ++t) {
        if (navmesh.floor_cells[t].polygon != nowhere)
          cells[component_of(navmesh.floor_cells[t].polygon)].push_back(cell);
      }
    }
    return cells;
  }

  /// The survey floods only the borders of polygons, but a jump may begin anywhere on one.
  void wait_within(std::uint32_t component, std::span<const std::uint32_t> cells) {
    const int width = graph_.navmesh.width;
    const int side = graph_.navmesh.coarseness;
    for (const std::uint32_t cell : cells) {
      graph_.jumps_bounded = graph_.jumps_bounded && !field_.nearly_spent();
      for (int n = 0; n < side * side && graph_.jumps_bounded; ++n) {
        const Heightfield::Run run = field_.at(static_cast<int>(cell) % width * side + n % side,
                                               static_cast<int>(cell) / width * side + n / side);
        for (std::uint32_t span = run.begin; span < run.end; ++span) {
          const Span& here = field_[span];
          if (!here.examined && here.owner != nowhere && component_of(here.owner) == component)
            wait(span);
        }
      }
    }
  }

  void jump_from(std::span<const std::uint32_t> spans, double drop) {
    // A jump from higher up stands for those from lower down, so it may land wherever they may.
    double deepest = infinity;
    for (const std::uint32_t span : spans)
      deepest = std::min(deepest, field_[span].range.low - jump_.drop);
    const double step = graph_.setting.metrics.step;
    std::vector<ConservativeFlood::Slide> slides;
    graph_.jumps_bounded = air_.flood(spans, drop, [&](const AirFlood::Flight& flight) {
      const Heights heights = flight.layer.heights;
      const double cap = std::min(flight.cap, heights.high);
      const Bounds room = field_.room({flight.x, flight.z}, {heights.low, cap});
      flood_.touch_targets(room, flight.source, true, flight.doors, flight.layer.doors);
      for (std::size_t i = 0; i < graph_.respawn_nodes.size(); ++i) {
        if (graph_.setting.triggers[i].meets(room.grown(field_.side() / 2))) {
          flood_.note_jump({field_[flight.source].owner, graph_.respawn_nodes[i], flight.source,
                            flight.source, 0, flight.doors});
        }
      }
      const double lowest = std::max(heights.low, deepest - step);
      const Heightfield::Run run = field_.at(flight.x, flight.z);
      for (std::uint32_t span = run.begin; span < run.end; ++span) {
        const Span& there = field_[span];
        if (there.free_range.low != flight.layer.floor || !there.range.meets({lowest, cap}))
          continue;
        const ConservativeFlood::Slide arrival = {span, flight.source, cap, 0, true, flight.doors};
        if (!there.steep) {
          flood_.land(arrival, span);
        } else if (there.range.low + step <= flight.cap) {
          // A body slides from a step below the surface, and may regain that step as it stops.
          slides.push_back(arrival);
          slides.back().cap = std::min(cap, flight.cap - step);
        }
      }
    });
    if (!slides.empty()) flood_.slide(slides);
    for (const std::uint32_t span : flood_.drain()) wait(span);
  }

  ConservativeFlood& flood_;
  NavGraph& graph_;
  Heightfield& field_;
  JumpLimits jump_;
  AirFlood air_;
  /// From component to component.
  std::set<std::pair<std::uint32_t, std::uint32_t>> moves_;
  /// Those that need no door.
  std::set<std::pair<std::uint32_t, std::uint32_t>> free_moves_;
  std::size_t candidates_ = 0;
  /// By component, the spans that have not been jumped from.
  std::map<std::uint32_t, std::vector<std::uint32_t>> waiting_;
  /// And those whose long falls have not been flooded.
  std::map<std::uint32_t, std::vector<std::uint32_t>> unfallen_;
};

void find_jumps(ConservativeFlood& flood, const JumpLimits& jump,
                std::span<const std::uint32_t> examined) {
  JumpFinder(flood, jump).run(examined);
}

}  // namespace wend::scene
