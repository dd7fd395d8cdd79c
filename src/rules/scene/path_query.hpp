#pragma once

#include "rules/scene/level_data.hpp"
#include "scene/nav/routes/path_query.hpp"
#include <wend/level/sim.hpp>

namespace wend::scene {

/// Finds one way, from where the body is.
class WayPlanner {
 public:
  WayPlanner(const LevelData& data, const Stage& stage);

  /// How the body is joined to a node, or to any.
  struct Departure {
    PathEnd end;
    /// The ride that it must finish first.
    const Link* aboard = nullptr;
  };

  [[nodiscard]] std::optional<Departure> departure(NodeId node);

  /// Takes the first step if there is one, and otherwise touches the place.
  [[nodiscard]] Way find(const Errand& errand);

 private:
  static std::vector<char> spent_in(const NavGraph& graph, const Stage& stage);

  [[nodiscard]] bool is_banned(const Link& link, std::span<const Vec3> bans) const;

  [[nodiscard]] const Link* nearest(std::span<const Link* const> links,
                                    std::span<const Vec3> bans) const;

  const LevelData& data_;
  const NavGraph& graph_;
  const Stage& stage_;
  std::vector<char> spent_;
  /// By door. A way enters no lockable door but those that the body is in, and those of its leg.
  std::vector<char> barred_;
  MoveProbe probe_;
  RouteMemory memory_;
  PathQuery query_;
};

}  // namespace wend::scene
