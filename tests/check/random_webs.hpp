#pragma once

#include "base/text.hpp"
#include "support/support.hpp"
#include <wend/level/web.hpp>

namespace wend::test {

/// The last node is the exit. Without one, it is an item.
inline Web random_web(Dice& dice, int size, bool has_exit = true) {
  Web web;
  const int nodes = 2 + size / 12;
  const int variables = 1 + dice.below(4);
  const auto thing = [&] {
    return web.add(Thing{cat("t", web.things().size()), cat("t", web.things().size())});
  };
  const auto node = [&] { return NodeId(dice.below(nodes)); };
  for (int i = 0; i < nodes; ++i) web.add(Node{.size = 1, .deadly = dice.percent(10)});
  for (int i = 0; i < variables; ++i) {
    const int values = dice.percent(60) ? 2 : dice.between(3, 4);
    web.add(Variable{"v", static_cast<std::uint8_t>(values),
                     static_cast<std::uint8_t>(dice.below(values))});
  }
  const auto guard = [&] {
    std::vector<wend::Test> tests;
    while (dice.percent(35))
      tests.push_back(
          {VarId(dice.below(variables)), static_cast<std::uint64_t>(dice.between(1, 14))});
    return tests;
  };
  const auto action = [&](NodeId at) {
    Action made{at, guard(), {}, thing()};
    while (made.effect.empty() || dice.percent(25)) {
      const VarId var(dice.below(variables));
      made.effect.push_back({var, static_cast<std::uint8_t>(dice.below(web[var].values)),
                             dice.percent(25) ? Change::add : Change::set});
    }
    if (dice.percent(25)) made.assumes = cat("boss ", dice.below(3), " is killed");
    return web.add(made);
  };
  for (int i = dice.below(nodes); i > 0; --i) action(node());
  for (int i = nodes + dice.below(2 * nodes); i > 0; --i) {
    Leg leg{
        .from = node(), .to = node(), .guard = guard(), .thing = thing(), .sure = dice.percent(92)};
    while (dice.percent(15)) leg.forces.push_back(action({}));
    web.add(leg);
  }
  web.set_start(NodeId(0));
  web.add(Place{has_exit ? PlaceKind::exit : PlaceKind::item, thing(), {NodeId(nodes - 1)}});
  for (int i = 0; i < 2; ++i) web.add(Place{PlaceKind::item, thing(), {node()}});
  return web;
}

/// Rooms with keys to keep and to spend, switches and ledges, from which a player can mostly go
/// back. Now and then some part is just a little different, so that they cannot.
class RandomDungeon {
 public:
  RandomDungeon(Dice& dice, int size, int ledges = 0) : dice_(dice), rooms_(3 + size / 20) {
    for (int i = 0; i <= rooms_; ++i) web.add(Node{.size = 1});
    web.set_start(NodeId(0));
    web.add(Place{PlaceKind::exit, thing(), {NodeId(rooms_)}});
    web.add(Place{PlaceKind::item, thing(), {room()}});
    const int keys = dice.below(4);
    count_ =
        web.add(Variable{"keys", static_cast<std::uint8_t>(std::max(2, keys + (odd() ? 0 : 1))),
                         static_cast<std::uint8_t>(odd() ? 1 : 0)});
    for (int i = 0; i < keys; ++i) add_key_to_spend();
    for (int i = 1 + dice.below(3); i > 0; --i) add_flag();
    for (int i = 1; i < rooms_; ++i) {
      const NodeId earlier(dice.below(i));
      if (ledges > 0 && dice.percent(40)) {
        add(Leg{.from = earlier, .to = NodeId(i), .guard = guard(30)});
      } else {
        join(earlier, NodeId(i));
      }
    }
    for (int i = 0; i < ledges; ++i) add(Leg{.from = room(), .to = room(), .guard = guard(70)});
    for (int i = dice.below(3); i > 0; --i) join(room(), room());
    while (dice.percent(30)) add(Leg{.from = room(), .to = room(), .guard = guard(30)});
    if (dice.percent(30))
      add(Leg{.from = room(), .to = web.add(Node{.size = 1}), .guard = guard(50)});
    add(Leg{.from = room(), .to = NodeId(rooms_), .guard = guard(50)});
  }

  Web web;

 private:
  bool odd() { return dice_.percent(4); }
  NodeId room() { return NodeId(dice_.below(rooms_)); }
  ThingId thing() {
    return web.add(Thing{cat("t", web.things().size()), cat("t", web.things().size())});
  }
  VarId flag() { return flags_[dice_.below(static_cast<int>(flags_.size()))]; }
  std::vector<wend::Test> guard(int percent) {
    if (flags_.empty() || !dice_.percent(percent)) return {};
    if (odd()) return {wend::Test::at_least(count_, 1)};
    return {wend::Test::is(flag(), odd() ? 0 : 1)};
  }
  void add(Leg leg) {
    leg.thing = thing();
    leg.sure = !odd();
    if (!forced_.empty() && dice_.percent(40)) {
      leg.forces.push_back(forced_.back());
      if (dice_.percent(70)) forced_.pop_back();
    }
    web.add(std::move(leg));
  }
  void offer(std::vector<wend::Test> needs, std::vector<Assign> effect) {
    const bool is_forced = dice_.percent(15);
    const ActionId action = web.add(
        Action{is_forced ? NodeId() : room(), std::move(needs), std::move(effect), thing()});
    if (is_forced) forced_.push_back(action);
  }

  void add_key_to_spend() {
    const VarId taken = web.add(Variable{"taken", 2, static_cast<std::uint8_t>(odd() ? 1 : 0)});
    offer({wend::Test::is(taken, 0)}, {{taken}, {count_, 1, Change::add}});
    if (odd()) flags_.push_back(taken);
  }

  void add_flag() {
    const bool toggles = dice_.percent(35);
    const VarId var = web.add(
        Variable{"flag", 2, static_cast<std::uint8_t>(dice_.percent(toggles ? 35 : 4) ? 1 : 0)});
    std::vector<wend::Test> needs = guard(20);
    std::vector<Assign> effect = {{var, 1, toggles ? Change::add : Change::set}};
    if (!toggles && dice_.percent(30)) needs.push_back(wend::Test::is(var, 0));
    if (!flags_.empty() && dice_.percent(toggles ? 4 : 20))
      effect.push_back({flag(), static_cast<std::uint8_t>(odd() ? 0 : 1)});
    offer(needs, effect);
    flags_.push_back(var);
  }

  void join(NodeId a, NodeId b) {
    std::vector<wend::Test> open = guard(70);
    ActionId unlock;
    if (dice_.percent(45)) {
      const VarId door = web.add(Variable{"door"});
      const auto spend = static_cast<std::uint8_t>(web[count_].values - 1);
      unlock = web.add(Action{.guard = {wend::Test::at_least(count_, 1)},
                              .effect = {{door}, {count_, spend, Change::add}},
                              .thing = thing()});
      open = {wend::Test::is(door, 1)};
      if (odd()) offer({}, {{door, static_cast<std::uint8_t>(dice_.below(2))}});
    }
    const NodeId doorway = dice_.percent(30) ? web.add(Node{.size = 1}) : NodeId();
    for (int side = 0; side < 2; ++side, std::swap(a, b)) {
      const NodeId to = doorway ? doorway : b;
      if (!odd()) add(Leg{.from = a, .to = to, .guard = open});
      if (doorway) add(Leg{.from = doorway, .to = b});
      if (unlock)
        add(Leg{.from = a,
                .to = to,
                .guard = {wend::Test::is(open[0].var, 0), wend::Test::at_least(count_, 1)},
                .forces = {unlock}});
    }
  }

  Dice& dice_;
  int rooms_;
  VarId count_;
  std::vector<VarId> flags_;
  std::vector<ActionId> forced_;
};

}  // namespace wend::test
