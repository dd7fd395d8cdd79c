#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "check/puzzle.hpp"

namespace wend::solver {

/// Sets of states, as reduced ordered decision diagrams with one branch for each value (Bryant,
/// IEEE Trans. Computers 1986; Srinivasan et al., ICCAD 1990). Thirty keys that can be fetched in
/// any order are a billion states and a diagram of a few nodes.
///
/// Once the budget is spent every result is meaningless, and `spent()` says so.
class StateSets {
 public:
  /// Equal sets have equal numbers.
  using Set = std::uint32_t;
  static constexpr Set none = 0;
  static constexpr Set all = 1;

  StateSets(std::span<const Slot> slots, std::uint64_t budget);

  Set where(std::span<const Test> guard);
  /// The states of `base`, and those that are in both `a` and `b`.
  Set with(Set base, Set a, Set b);
  Set both(Set a, Set b) { return with(none, a, b); }
  Set either(Set a, Set b) { return with(a, b, all); }
  Set without(Set a, Set b);
  /// What the states of `set` become, and the states that become one of `set`.
  Set after(Set set, const Assign& assign) { return shift<Op::after>(set, assign); }
  Set before(Set set, const Assign& assign) { return shift<Op::before>(set, assign); }

  [[nodiscard]] bool holds(Set set, Values values) const;
  /// The member with the fewest lasting changes and, among those, the fewest others.
  [[nodiscard]] std::vector<std::uint8_t> leanest(Set set) const;

  void charge(std::uint64_t work) { budget_ -= static_cast<std::int64_t>(work); }
  [[nodiscard]] bool spent() const { return budget_ < 0; }

  /// Whether enough garbage has built up to call `keep_only`.
  [[nodiscard]] bool crowded() const { return pool_.size() > crowd_; }
  /// Forgets every set but those in `tables`, which are renumbered in place.
  void keep_only(std::span<std::vector<Set>> tables);

 private:
  // In a memo's last key, where no set's number can be.
  enum class Op : std::uint32_t { without = 0xFFFF'FFF0, after, before };
  struct Memo {
    std::array<std::uint32_t, 3> keys{};
    Set result = none;
  };
  template <Op op>
  Set shift(Set set, const Assign& assign);
  Set node(std::uint32_t slot, const Set* branches);
  Set copy(std::vector<std::uint32_t>& old_pool, Set set);
  /// As `node`, but quicker when the result is `likely`.
  Set node_like(Set likely, std::uint32_t slot, const Set* branches);
  /// The remembered result for the keys, or else that of `work`.
  template <class Work>
  Set memoized(std::uint32_t a, std::uint32_t b, std::uint32_t c, Work&& work);
  void grow();
  [[nodiscard]] std::size_t bucket(std::uint32_t slot, const Set* branches) const;
  [[nodiscard]] Set branch(Set set, std::uint32_t slot, unsigned value) const {
    return pool_[set] == slot ? pool_[set + 1 + value] : set;
  }

  std::vector<Slot> slots_;
  // A set is the offset of its node: the slot that it tests, then a branch for each value.
  std::vector<std::uint32_t> pool_;
  std::vector<Set> unique_;
  std::vector<Memo> memos_;
  std::size_t nodes_ = 0;
  std::size_t crowd_;
  std::int64_t budget_;
};

}  // namespace wend::solver
