#pragma once

// Turns a map's specials into finite-domain variables and conditional effects, as a planner takes
// them. Lines with the same special and the same target are one mechanism. Sectors that the same
// mechanisms move are one group, and each group is one variable, whose values are the heights at
// which its sectors can come to rest.
//
// The values are found as a fixed point (state_enumeration.hpp): each mechanism is tried in every
// combination of the groups whose heights it reads, until no new heights turn up. The table of
// outcomes is covered with few guards (guard_cover.hpp), and each guard with its outcome is a
// `Case`. A door or lift that returns by itself changes no variable, and has only a `Timeline`. A
// group with too many values or cases is marked as unmodelled, and may then stand at any height.

#include <cstdint>
#include <optional>
#include <set>
#include <span>
#include <vector>

#include "rules/doom/logic/doubt_sources.hpp"
#include "rules/doom/logic/timelines.hpp"

namespace wend::doom {

/// A floor and a ceiling, in whole units.
struct Span {
  int floor = 0;
  int ceiling = 0;

  friend constexpr auto operator<=>(const Span&, const Span&) = default;
};

[[nodiscard]] inline Span whole(const Heights& heights) {
  return {heights.floor >> 16, heights.ceiling >> 16};
}

/// How a sector stands when left alone. It keeps going between the two if they differ.
struct RestHeights {
  Span low;
  Span high;

  friend constexpr auto operator<=>(const RestHeights&, const RestHeights&) = default;
};

/// Sectors that the same lines move. Group `i` is variable `i` of the web.
struct SectorGroup {
  std::vector<SectorId> sectors;
  /// For each value of the variable, the rest heights of each sector. Value 0 is how play begins.
  std::vector<std::vector<RestHeights>> rest_heights;
};

/// Lines that all do the same to the same sectors, or else the death of a boss.
struct Mechanism {
  Special special;
  std::vector<LineId> lines;
  std::optional<Boss> boss;
  /// To be tried in this order.
  std::vector<Case> cases;
  std::vector<Timeline> timelines;
  /// By its special, or by crushing a brain.
  bool ends_level = false;
  /// Each of its lines works once, and would have more to do if it worked again.
  bool can_be_wasted = false;
  /// A line that finds all its sectors busy may stay as it was. It is then used up only where one
  /// of these passes. Empty if it always is.
  std::vector<Test> used_up_if;
  /// Setting it off leaves every variable as it was.
  bool harmless = true;
};

/// Whether some way that is open before it is set off may be shut for good afterwards.
[[nodiscard]] bool may_shut_a_way(const Mechanism& mechanism);

/// What the web needs to know about one sector.
struct Mobility {
  /// Empty if it never moves.
  VarId group;
  std::uint32_t member = 0;
  /// The highest that its ceiling gets. A body in a doorway holds a door of this height open.
  int open = 0;
  /// The lowest and highest that its floor gets.
  int lowest = 0;
  int highest = 0;
  /// Where its floor and its ceiling go for a while, if they are of those that come back.
  std::optional<int> floor_away = {};
  std::optional<int> ceiling_away = {};
  /// Something that wend does not model may move it anywhere.
  bool unmodelled = false;
  /// A clock opens or shuts it, so it is taken as shut and may be open.
  bool on_timer = false;
  bool crushes = false;
  /// A doubt source that may move it or bar it, and whether that may shift its floor or shut a way.
  DoubtId doubt = {};
  bool loose_floor = false;
  bool hindered = false;
  /// A doubt source that pushes bodies about in it.
  DoubtId push = {};
};

/// The doubt sources that may make a line stop a body, kill it, teleport it, or let its use ray
/// through.
struct LineDoubts {
  DoubtId wall;
  DoubtId fatal;
  DoubtId teleport;
  DoubtId pass_through;
};

/// A map's specials as variables: every height that each sector can come to, and what leads there.
class SectorStates {
 public:
  SectorStates(const MapData& map_data, std::vector<DoubtSource> doubt_sources);

  [[nodiscard]] std::span<const SectorGroup> groups() const { return groups_; }
  [[nodiscard]] std::span<const Mechanism> mechanisms() const { return mechanisms_; }
  [[nodiscard]] std::span<const DoubtSource> doubt_sources() const { return doubt_sources_; }
  /// The groups, then the keys, then the lines that can be used up and the skill.
  [[nodiscard]] std::span<const Variable> variables() const { return variables_; }
  const Mobility& operator[](SectorId sector) const { return sectors_[sector.index()]; }
  const LineDoubts& operator[](LineId line) const { return line_doubts_[line.index()]; }
  /// For a sector that never moves, how it always stands.
  [[nodiscard]] Span initial_span(SectorId sector) const { return first_[sector.index()]; }

  /// Null if the player cannot set the line off, or nothing comes of it.
  [[nodiscard]] const Mechanism* mechanism_of(LineId line) const;
  /// Empty unless it matters whether the line is used up.
  [[nodiscard]] VarId spent(LineId line) const { return spent_[line.index()]; }
  /// Makes it matter, for a line that works once.
  VarId watch(LineId line);
  /// Notes that a mechanism changes some variable that is not one of these.
  void note_effect(std::uint32_t mechanism) { mechanisms_[mechanism].harmless = false; }
  /// Empty unless the engine may let the player jump and crouch.
  [[nodiscard]] DoubtId jump_doubt() const { return jump_doubt_; }
  /// Empty if no lock asks for that key.
  [[nodiscard]] VarId holding(Keys key) const;
  /// The line works where any one of these holds.
  [[nodiscard]] std::vector<Guard> activation_guards(LineId line) const;

  /// Makes the skill a variable, unless these are all of them, and returns `on(skills)`.
  Guard tell_apart(Skills skills);
  /// Holds on these skills, which must have been told apart.
  [[nodiscard]] Guard on(Skills skills) const;
  /// Value `i` is skill `i + 1`. Empty if the skill makes no difference.
  [[nodiscard]] VarId skill() const { return skill_; }
  /// The sets of skills that play alike, except the set that has the chosen skill.
  [[nodiscard]] std::vector<Skills> other_skills() const;

 private:
  friend class StateEnumerator;

  void read_sectors(const MapData& map_data);
  void apply_doubt_source(const MapData& map_data, DoubtId doubt);
  void gather_mechanisms(const MapData& map_data);
  /// A card and a skull of one colour are one variable, unless some lock tells them apart.
  void add_keys();
  void note_extremes(const MapData& map_data, Mechanism& mechanism);

  std::vector<SectorGroup> groups_;
  std::vector<Mechanism> mechanisms_;
  std::vector<Variable> variables_;
  std::vector<Mobility> sectors_;
  std::vector<Span> first_;
  std::vector<Id<Mechanism>> mechanism_of_;
  std::vector<VarId> spent_;
  std::vector<std::pair<Keys, VarId>> keys_;
  std::vector<DoubtSource> doubt_sources_;
  std::vector<LineDoubts> line_doubts_;
  DoubtId jump_doubt_;
  VarId skill_;
  std::uint8_t own_skill_ = 0;
  std::set<Skills> told_apart_;
};

}  // namespace wend::doom
