#pragma once

#include <algorithm>
#include <compare>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include <wend/base/id.hpp>
#include <wend/base/result.hpp>
#include <wend/geom/vec.hpp>

namespace wend {

struct Node;
struct Leg;
struct Variable;
struct Action;
struct Thing;
struct Doubt;

using NodeId = Id<Node>;
using LegId = Id<Leg>;
using VarId = Id<Variable>;
using ActionId = Id<Action>;
using ThingId = Id<Thing>;
using DoubtId = Id<Doubt>;

/// Something that a designer put in the level, so that a finding can point at it.
struct Thing {
  /// Its own name, or else its kind and index: "object 498".
  std::string subject;
  /// What a sentence calls it: "key red".
  std::string label;
  Location source;
  /// In the level's own terms: cells for a tile map.
  Vec3 at;
  /// The map that it lies in, where a level joins several.
  std::string map;
  /// False for a goal, and for an event that is nowhere in particular.
  bool has_position = true;
  /// An earlier thing with which it makes one whole, as the four lines of a teleport pad do. A trap
  /// is blamed on only one of them.
  ThingId part_of = {};
};

/// One edit of `wend.toml` that would end a doubt.
struct Remedy {
  /// When to make it: "if it never opens".
  std::string when;
  /// The lines to add, each ending in a newline.
  std::string lines;

  friend bool operator==(const Remedy&, const Remedy&) = default;
};

/// Something in the level that wend saw and does not model. It counts only where it decides the
/// answer, and the verdict is then `unknown`, with this as the reason.
struct Doubt {
  enum class Kind : std::uint8_t {
    /// Its legs are either all there in the game, or none is: a gate, a crate, a jump. It also
    /// decides the answer if a player could get stuck in one of those two cases.
    passage,
    /// Its legs stand for all that might happen beyond what wend can see. They keep a level from
    /// being condemned, and are never searched for traps.
    beyond,
    /// Its legs lead to where play might begin instead. They never help a level, but a pass needs
    /// them to work too.
    start,
    /// As `start`, but the game does offer it, as it does another skill. What goes wrong there is
    /// a finding.
    variant,
  };

  [[nodiscard]] bool is_start() const { return kind >= Kind::start; }

  ThingId thing;
  /// The rest of a sentence whose subject is the thing: "has no role, and may bar the way".
  std::string text;
  std::vector<Remedy> remedies = {};
  Kind kind = Kind::passage;
};

/// Somewhere the body can be. It can move between any two points of a node at no risk.
struct Node {
  Vec3 at;
  /// How much floor this is, in the level's own measure: cells for a tile map.
  std::uint64_t size = 1;
  /// Staying here kills, so being stuck within reach of it is a death trap and no softlock.
  bool deadly = false;
  /// Play passes through here without the player's doing, as between two events that one step sets
  /// off. The guards of its legs say which way.
  bool transit = false;
};

/// Holds one of the values from 0 to `values - 1`. There may be at most 64.
struct Variable {
  /// It changes no answer. It decides how findings speak of the variable, and which search is tried
  /// first.
  enum class Kind : std::uint8_t {
    mechanism,  ///< A key, a door or a lift.
    block,      ///< Where blocks stand.
    latch,      ///< Whether an event has happened, or a goal has held.
    flag,       ///< This and the rest are named by a story.
    choice,     ///< An enum.
    counter,
  };

  [[nodiscard]] bool is_named() const { return kind >= Kind::flag; }

  std::string name;
  std::uint8_t values = 2;
  std::uint8_t initial = 0;
  Kind kind = Kind::mechanism;
  /// For an enum.
  std::vector<std::string> value_names = {};
};

/// Holds when bit `value` of `allowed` is set.
struct Test {
  VarId var;
  std::uint64_t allowed = 0;

  [[nodiscard]] static constexpr Test is(VarId var, unsigned value) {
    return {var, std::uint64_t{1} << value};
  }
  [[nodiscard]] static constexpr Test at_least(VarId var, unsigned value) {
    return {var, ~std::uint64_t{0} << value};
  }
  /// Of the first variable, for a way that is always shut.
  [[nodiscard]] static constexpr Test never() { return {VarId(0), 0}; }
  [[nodiscard]] constexpr bool passes(unsigned value) const { return (allowed >> value & 1) != 0; }
  friend constexpr auto operator<=>(const Test&, const Test&) = default;
};

enum class Change : std::uint8_t {
  set,
  add,   ///< Wraps around, so adding 1 flips a flag and adding `values - 1` takes one away.
  gain,  ///< Adds, and stops at the highest value.
  lose,  ///< Subtracts, and stops at 0.
};

struct Assign {
  VarId var;
  std::uint8_t value = 1;
  Change change = Change::set;

  /// What becomes of `held` in a variable that has `values` values.
  [[nodiscard]] constexpr std::uint8_t applied(unsigned held, unsigned values) const {
    if (change == Change::set) return value;
    if (change == Change::lose) return static_cast<std::uint8_t>(held > value ? held - value : 0);
    return static_cast<std::uint8_t>(change == Change::add ? (held + value) % values
                                                           : std::min(held + value, values - 1));
  }
};

/// A change of state: taking a key, pressing a switch.
struct Action {
  /// Where the player may do it, if they wish. Left empty when only legs force it.
  NodeId at;
  /// All must hold.
  std::vector<Test> guard;
  std::vector<Assign> effect;
  ThingId thing;
  /// Goes before the thing's label in a plan: "take".
  std::string verb = "use";
  /// What has to be taken on trust, if anything: "the boss is killed".
  std::string assumes;
  /// What a plan says of it, if not the verb and the label.
  std::string text = {};
  /// The level's author stands for what it assumes, so that is only listed. Otherwise a plan does
  /// without the action if it can.
  bool is_vouched_for = false;
};

enum class Move : std::uint8_t {
  walk,
  one_way,  ///< A step that cannot be taken backwards.
  warp,
  begin,   ///< From the web's start node to one of the level's starts.
  use,     ///< The player uses the leg's thing, and more follows than an action can say.
  forced,  ///< The story decides it, and a plan passes over it in silence.
  jump,    ///< A jump or a drop in a side view. A plan tells of it if it needs an ability.
};

/// A way from one node to another, in that direction only.
struct Leg {
  NodeId from;
  NodeId to;
  /// All must hold.
  std::vector<Test> guard;
  /// Crossing does each of these in turn, if its own guard holds by then.
  std::vector<ActionId> forces;
  /// The door, ledge or warp that this leg crosses, if any.
  ThingId thing;
  Move how = Move::walk;
  /// False if the body may be unable to take it. Such a leg never proves that a level can be
  /// finished; it only keeps wend from saying that it cannot.
  bool sure = true;
  /// Why it is not sure, if the reason is more than a close fit. Setting it makes the leg unsure.
  DoubtId doubt = {};
};

enum class PlaceKind : std::uint8_t {
  exit,  ///< Arriving ends play.
  goal,  ///< As an exit. Where there is one, the verdict is about goals alone.
  item,  ///< Should be reachable.
  map,   ///< One of the maps of a game, which some run should enter.
  /// A warp that leads nowhere. If a player can take it, the level's finding about it is an error.
  broken_warp,
  /// One of several goals. Each must be reached in some run, and play goes on. Where there is one,
  /// the verdict is about these alone.
  milestone,
  /// It has no nodes. Some action of its thing should be done in some run.
  event,
  /// Something with too many states to search. If a player can get here, softlocks may go
  /// unreported. `assumes` is the question that is left open, unless it is a room of blocks.
  puzzle,
};

/// A thing to be reached. Getting to any one of its nodes will do.
struct Place {
  PlaceKind kind = PlaceKind::item;
  ThingId thing;
  std::vector<NodeId> nodes;
  /// For an exit that the level does not mark as one: what a plan that ends here takes on trust.
  std::string assumes = {};
  /// Set if the thing only looks like an exit or an item. Out of reach, it then makes the verdict
  /// `unknown` and is no finding.
  DoubtId doubt = {};
  /// For a map: whether the level is finished only if some run enters it.
  bool required = false;

  [[nodiscard]] bool ends_play() const {
    return kind == PlaceKind::exit || kind == PlaceKind::goal;
  }
};

/// A level as a graph with guards, derived from geometry for one size of body. It is all that the
/// solver sees of any kind of space. Whatever a part refers to must be added before it.
class Web {
 public:
  ThingId add(Thing thing);
  NodeId add(const Node& node);
  VarId add(Variable variable);
  ActionId add(Action action);
  DoubtId add(Doubt doubt);
  LegId add(Leg leg);
  void add(Place place);
  void set_start(NodeId node);

  /// Empty until set.
  [[nodiscard]] NodeId start() const { return start_; }
  [[nodiscard]] std::span<const Thing> things() const { return things_; }
  [[nodiscard]] std::span<const Node> nodes() const { return nodes_; }
  [[nodiscard]] std::span<const Variable> variables() const { return variables_; }
  [[nodiscard]] std::span<const Action> actions() const { return actions_; }
  [[nodiscard]] std::span<const Leg> legs() const { return legs_; }
  [[nodiscard]] std::span<const Place> places() const { return places_; }
  [[nodiscard]] std::span<const Doubt> doubts() const { return doubts_; }

  const Thing& operator[](ThingId id) const { return things_[id.index()]; }
  const Node& operator[](NodeId id) const { return nodes_[id.index()]; }
  const Variable& operator[](VarId id) const { return variables_[id.index()]; }
  const Action& operator[](ActionId id) const { return actions_[id.index()]; }
  const Leg& operator[](LegId id) const { return legs_[id.index()]; }
  const Doubt& operator[](DoubtId id) const { return doubts_[id.index()]; }

 private:
  NodeId start_;
  std::vector<Thing> things_;
  std::vector<Node> nodes_;
  std::vector<Variable> variables_;
  std::vector<Action> actions_;
  std::vector<Leg> legs_;
  std::vector<Place> places_;
  std::vector<Doubt> doubts_;
};

/// The value of every variable of one web: all that changes in play, the body's position aside.
class State {
 public:
  /// As play begins.
  explicit State(const Web& web);

  std::uint8_t operator[](VarId var) const { return values_[var.index()]; }
  void set(VarId var, std::uint8_t value) { values_[var.index()] = value; }
  [[nodiscard]] bool allows(std::span<const Test> guard) const;
  /// Does the action if its guard holds, and says whether it did.
  bool perform(const Web& web, ActionId action);

  friend bool operator==(const State&, const State&) = default;
  // Not defaulted, since the vector of libc++ 14 has no <=>.
  friend std::strong_ordering operator<=>(const State& a, const State& b) {
    if (a == b) return std::strong_ordering::equal;
    return a.values_ < b.values_ ? std::strong_ordering::less : std::strong_ordering::greater;
  }

 private:
  std::vector<std::uint8_t> values_;
};

/// Crosses a leg, or does an action by choice. With neither, play begins again from the start.
struct Step {
  LegId leg;
  ActionId action;
};

/// A step worth telling a person about.
struct Event {
  /// "take key red".
  std::string text;
  /// Empty where the step is about no one thing.
  ThingId thing;
};

/// A way through a web from its start.
struct Plan {
  /// Every leg and chosen action, without gaps: what a body follows.
  std::vector<Step> steps;
  /// The same way as a person would tell it.
  std::vector<Event> events;
};

}  // namespace wend
