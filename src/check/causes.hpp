#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "check/missing_chains.hpp"
#include "check/planning/relaxation.hpp"
#include "check/planning/task.hpp"
#include <wend/level/level.hpp>

namespace wend::solver {

/// Whether the leg stands for wherever a doubted thing might send the body, and for no real way.
[[nodiscard]] bool leads_anywhere(const Web& web, const Leg& leg);

/// Explains why places cannot be reached, by the first obstacle on the way that has the fewest,
/// or by what the story lacks.
class Causes {
 public:
  /// `level` may be null.
  Causes(const Web& web, const Task& task, const Coverage& coverage, const Level* level = nullptr);

  /// The rest of a sentence whose subject is the place: "lies behind door red, which ...".
  [[nodiscard]] std::string explain(const Place& place);

  /// Whether the place could be reached if every guard held.
  [[nodiscard]] bool is_behind_something(const Place& place) const {
    return approach_to(place).obstacles != no_way;
  }

 private:
  static constexpr std::uint32_t no_way = ~0U;

  struct Approach {
    std::uint32_t obstacles = no_way;
    /// The first edge on the way that is never taken.
    std::uint32_t first = 0;
  };

  void find_approaches();
  void find_wrong_ways();
  void spread_wrong_ways(const search::Lists& legs_at, bool through_endings);
  [[nodiscard]] Approach approach_to(const Place& place) const;
  [[nodiscard]] std::string why_shut(const Edge& obstacle, const Place& place) const;
  [[nodiscard]] std::string why_apart(const Place& place) const;
  [[nodiscard]] bool is_reached(std::uint32_t region) const { return coverage_.regions[region]; }

  const Web& web_;
  const Task& task_;
  const Coverage& coverage_;
  const Level* level_;
  std::vector<Approach> approaches_;
  /// By region: the first leg on the way there that would have to be taken backwards, or taken
  /// after play has ended.
  std::vector<LegId> wrong_way_;
  /// Made when a story first has to be explained.
  std::optional<MissingChains> chains_;
};

}  // namespace wend::solver
