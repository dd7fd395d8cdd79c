#pragma once

#include <map>
#include <set>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "level/flags.hpp"
#include "level/logic_state.hpp"

namespace wend {

/// The names, in lower case, of the keys that some door or the story wants, or that grant an
/// ability. Any other key is a mere item.
[[nodiscard]] std::set<std::string> wanted_keys(const Entities& entities);

/// Turns keys, doors, switches and flags into the variables, guards and actions of a web.
///
/// A kind of level says only which doors a leg goes through, and from which nodes a key or a switch
/// is used. Variables are kept few: a door that only a kept key opens has none of its own, and the
/// spent keys of one name share a counter.
class Logic {
 public:
  /// One way of getting through some doors.
  struct DoorPassage {
    /// What the locks ask, and what the doors need.
    Condition allowed;
    /// Spends keys.
    std::vector<ActionId> forces;
    bool sure = true;
    /// The `may_open_by` that would have to open one of the doors.
    EntityId opened_by = {};
    /// The last door that takes a key.
    EntityId spent_on = {};

    /// `model`, but if it names one of `doors`, it names the one that takes a key.
    [[nodiscard]] Leg leg_like(Leg model, std::span<const EntityId> doors) const;
  };

  /// Adds the variables to a web that has none yet. The story's come first, and a level has
  /// either those or `flags`. `entities` and `web` must outlive the result.
  Logic(const Entities& entities, Web& web, std::span<const Flag> flags = {});
  Logic(const Logic&) = delete;
  Logic& operator=(const Logic&) = delete;

  /// Every way of going through all of `doors` at once. Those that are never locked change nothing.
  [[nodiscard]] std::vector<DoorPassage> passages(std::span<const EntityId> doors) const;
  /// The action of a key or a switch, still without a node. It has no effect if nothing depends on
  /// the entity.
  [[nodiscard]] const Action& use_of(EntityId id) const { return uses_[id.index()]; }

  /// When the player has a key of that name.
  [[nodiscard]] Condition holding(const std::string& key) const;

  [[nodiscard]] static Test is_raised(FlagId flag) { return Test::is(VarId(flag.index()), 1); }
  /// The action by which a cause raises a flag, still without a node.
  [[nodiscard]] static Action raising(FlagId flag, const Cause& cause);
  /// The flag that such an action raises.
  [[nodiscard]] static FlagId raised_by(const Action& action) {
    return FlagId(action.effect.front().var.index());
  }

  /// Puts what a player has and has done in the terms of the web.
  void describe(const LogicState& played, State& state) const;

 private:
  /// The variables for the keys of one name.
  struct KeyVariables {
    VarId kept;
    VarId count;
    /// There are too many spent keys to count.
    bool uncounted = false;
    /// An event may take a kept key away.
    bool is_cleared = false;
  };
  struct DoorVariables {
    VarId open;
    const KeyVariables* keys = nullptr;
    ActionId unlock;
    /// Keeps the door open for one who has lost the key since.
    ActionId latch;
  };

  void add_keys(Web& web);
  void add_door(EntityId id, Web& web);
  void add_switch(EntityId id, Web& web);

  const Entities& entities_;
  const Web& web_;
  std::size_t flags_;
  std::map<std::string, KeyVariables> keys_;
  /// By entity.
  std::vector<DoorVariables> doors_;
  /// Those that have a variable.
  std::vector<EntityId> changing_doors_;
  std::vector<Action> uses_;
  /// The entities that work only once, and the variables that say that they have.
  std::vector<std::pair<EntityId, VarId>> used_;
};

}  // namespace wend
