#pragma once

#include <map>
#include <set>
#include <vector>

#include "rules/doom/logic/sector_states.hpp"

namespace wend::doom {

/// Tries each mechanism in every state that bears on it, until no new height turns up.
class StateEnumerator {
 public:
  /// Fills in the groups of `states` and the cases of its mechanisms.
  StateEnumerator(const MapData& map_data, SectorStates& states);

  /// Whether the mechanism might do something after it has been set off once, were it not used up.
  [[nodiscard]] bool could_act_again(const Mechanism& mechanism);

 private:
  struct Footprint {
    std::vector<VarId> moves;
    std::vector<VarId> reads;
  };
  /// What a mechanism does to one group in one state.
  struct Outcome {
    std::vector<RestHeights> rest_heights;
    std::vector<PlaneMove> plane_moves;
  };
  /// By mechanism, the fewest times that it must have been set off.
  using Uses = std::map<std::uint32_t, std::size_t>;

  [[nodiscard]] RestHeights rest_heights_of(SectorId sector) const;
  /// What the mechanism starts where the groups have `values_`.
  const std::vector<Motion>& motions(const Mechanism& mechanism, std::set<SectorId>* read);
  void form_groups();
  [[nodiscard]] Axis axis(VarId group) const;
  Outcome outcome(const Mechanism& mechanism, VarId group);
  static bool same(const Outcome& a, const Outcome& b);
  /// Whether `other` changes what happens to `group`, with the rest all at their first or last
  /// value.
  bool bears_on(std::uint32_t m, VarId group, VarId other);
  void give_up_on(VarId group);
  /// The value at which the group has these rest heights, which is added if it is new.
  std::uint8_t value_for(VarId var, const std::vector<RestHeights>& rest_heights, std::uint8_t from,
                         std::uint32_t m);
  void enumerate_cases(std::uint32_t m);
  std::vector<Test> used_up_if(std::uint32_t m);

  const MapData& map_data_;
  SectorStates& states_;
  std::vector<Footprint> footprints_;
  /// By group, then by value.
  std::vector<std::vector<Uses>> uses_;
  std::vector<std::uint8_t> values_;
  std::vector<Motion> motions_;
  bool grew_ = false;
  std::size_t work_ = 0;
};

}  // namespace wend::doom
