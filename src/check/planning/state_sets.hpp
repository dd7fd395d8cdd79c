#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <tuple>
#include <vector>

#include "check/planning/task.hpp"

// Reduced ordered multi-valued decision diagrams (Bryant, IEEE Trans. Computers 1986; Srinivasan et
// al., ICCAD 1990). A node tests one state variable and has a branch for each of its values. A
// unique table makes equal sets the same node, and each operation recurses on the first variable
// of its operands, through a lossy cache of results. A copying collector reclaims dead nodes. Every
// cache miss costs one step of the budget. A variable's place in the order is its level.
namespace wend::solver {

/// Sets of states. Thirty keys that can be fetched in any order are a billion states, and a diagram
/// of a few nodes.
///
/// Once the budget is spent every result is meaningless, and `spent()` says so.
class StateSets {
 public:
  /// Equal sets have equal numbers.
  using Set = std::uint32_t;
  static constexpr Set none = 0;
  static constexpr Set all = 1;

  StateSets(std::span<const StateVariable> variables, std::uint64_t budget);

  Set where(std::span<const Test> guard);
  /// The states of `base`, and those that are in both `a` and `b`.
  Set unite_intersection(Set base, Set a, Set b);
  Set intersect(Set a, Set b) { return unite_intersection(none, a, b); }
  Set unite(Set a, Set b) { return unite_intersection(a, b, all); }
  Set subtract(Set a, Set b);
  /// The image is what the states of `set` become; the preimage, the states that become one of
  /// them.
  Set image(Set set, const Assign& assign) { return apply<Op::image>(set, assign); }
  Set preimage(Set set, const Assign& assign) { return apply<Op::preimage>(set, assign); }
  /// Through the edge's guard and the first `effects` of its effects.
  Set image(Set set, const Edge& edge, std::size_t effects);
  Set preimage(Set set, const Edge& edge);

  /// An edge as what it does to each variable by itself.
  enum class Transition : std::uint32_t {};
  /// Nothing if what it does to one variable depends on another.
  std::optional<Transition> transition_for(const Edge& edge);
  /// The states of `base`, and the image of `set`, in one pass.
  Set unite_image(Set base, Set set, Transition transition) {
    return unite_image(base, set, transition, 0);
  }

  [[nodiscard]] bool holds(Set set, Values values) const;
  /// That of the first variable that the set depends on, or a number above them all.
  [[nodiscard]] std::uint32_t first_level(Set set) const { return pool_[set]; }
  /// The member with the fewest irreversible changes and, among those, the fewest others.
  [[nodiscard]] std::vector<std::uint8_t> cheapest_member(Set set) const;

  void charge(std::uint64_t work) { budget_ -= static_cast<std::int64_t>(work); }
  void grant(std::uint64_t work) {
    budget_ += static_cast<std::int64_t>(std::min(work, std::uint64_t{1} << 61));
  }
  [[nodiscard]] std::uint64_t steps_left() const { return std::max<std::int64_t>(budget_, 0); }
  [[nodiscard]] bool spent() const { return budget_ < 0; }

  /// Whether enough garbage has built up to call `collect_garbage`.
  [[nodiscard]] bool needs_collection() const { return pool_.size() > collect_at_; }
  /// Forgets every set but those in `tables`, which are renumbered in place.
  void collect_garbage(std::span<std::vector<Set>> tables);
  /// Looks for an order of the variables in which `sample` is much smaller, and takes it up if the
  /// sets of `tables` are smaller too. Says whether it did. Either way it may collect the garbage.
  bool reorder(std::span<std::vector<Set>> tables, Set sample, std::uint64_t most_work);

 private:
  class Sifter;
  static constexpr std::uint64_t golden = 0x9E37'79B9'7F4A'7C15;

  // In a memo's last key, where no set's number can be.
  enum class Op : std::uint32_t { subtract = 0xFFFF'FFF0, image, preimage };
  struct Memo {
    std::array<std::uint32_t, 3> keys{};
    Set result = none;
  };
  /// What each value of a variable becomes, or `barred`.
  struct Mapping {
    static constexpr std::uint8_t barred = 0xFF;
    VarId var;
    std::array<std::uint8_t, 64> to{};

    friend bool operator<(const Mapping& a, const Mapping& b) {
      return std::tie(a.var, a.to) < std::tie(b.var, b.to);
    }
  };

  /// By the transition's mappings from `first` on.
  Set unite_image(Set base, Set set, Transition transition, std::uint32_t first);
  void sort_by_level(std::vector<Mapping>& mappings) const;
  template <Op op>
  Set apply(Set set, const Assign& assign);
  Set node(std::uint32_t level, const Set* branches);
  /// Makes the sets of `tables` anew, with the variable of each level moved to another.
  void rebuild(std::span<std::vector<Set>> tables, std::span<const std::uint32_t> moved_to);
  Set copy(std::vector<std::uint32_t>& old_pool, std::span<const std::uint32_t> moved_to, Set set);
  /// As `node`, but quicker when the result is `likely`.
  Set node_like(Set likely, std::uint32_t level, const Set* branches);
  /// The remembered result for the keys, or else that of `work`.
  template <class Work>
  Set memoized(std::uint32_t a, std::uint32_t b, std::uint32_t c, Work&& work);
  void grow();
  [[nodiscard]] std::uint64_t hash_of(std::uint32_t level, const Set* branches) const;
  [[nodiscard]] Set branch(Set set, std::uint32_t level, unsigned value) const {
    return pool_[set] == level ? pool_[set + 1 + value] : set;
  }

  /// By level, from the top down.
  std::vector<StateVariable> variables_;
  std::vector<std::uint32_t> variable_at_;
  /// By variable.
  std::vector<std::uint32_t> level_of_;
  // A set is the offset of its node: the level that it tests, then a branch for each value.
  std::vector<std::uint32_t> pool_;
  /// Each entry is a set, with some bits of its hash above it to spare a look at the wrong nodes.
  std::vector<std::uint32_t> unique_;
  std::vector<Memo> memos_;
  /// By `Transition`, from the top down.
  std::vector<std::vector<Mapping>> transitions_;
  std::map<std::vector<Mapping>, Transition> known_transitions_;
  std::size_t nodes_ = 0;
  std::size_t collect_at_;
  std::int64_t budget_;
};

}  // namespace wend::solver
