// Finds a better order for the variables of decision diagrams, by sifting (Rudell, ICCAD 1993):
// each variable in turn is moved up and down past the others, and left where the diagrams were
// smallest. That is done on a copy of one set, in which no path skips a level, so that two
// levels can change places without a look at any other.

#include <algorithm>
#include <bit>
#include <numeric>
#include <unordered_map>

#include "base/ranges.hpp"
#include "check/planning/state_sets.hpp"

namespace wend::solver {

class StateSets::Sifter {
 public:
  Sifter(const StateSets& sets, Set sample, std::uint64_t most_work) : most_work_(most_work) {
    std::vector<Set> nodes = {sample};
    std::unordered_map<Set, std::uint32_t> numbers;
    for (std::uint32_t level = 0; level < sets.variables_.size() && has_time(); ++level) {
      if (sets.variables_[level].is_sliced_off) continue;
      Layer layer{level, sets.variables_[level].values};
      std::vector<Set> below;
      numbers.clear();
      for (const Set set : nodes) {
        for (unsigned value = 0; value < layer.values; ++value) {
          const Set branch = sets.branch(set, level, value);
          const auto [entry, fresh] = numbers.try_emplace(branch, below.size());
          if (fresh) below.push_back(branch);
          layer.branches.push_back(entry->second);
        }
      }
      count_tests(layer);
      size_ += layer.tests;
      work_ += layer.branches.size();
      layers_.push_back(std::move(layer));
      nodes = std::move(below);
      if (work_ > most_branches) most_work_ = 0;
    }
  }

  void sift() {
    std::vector<std::pair<std::size_t, std::uint32_t>> widest;
    widest.reserve(layers_.size());
    for (const Layer& layer : layers_) widest.emplace_back(layer.tests, layer.level);
    std::sort(widest.rbegin(), widest.rend());
    for (const auto& [tests, level] : widest) {
      if (!has_time()) return;
      sift_one(ranges::find(layers_, level, &Layer::level) - layers_.begin());
    }
  }

  /// The nodes that test something.
  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] std::uint64_t work() const { return work_; }
  /// The levels that are in use, in their new order.
  [[nodiscard]] std::vector<std::uint32_t> order() const {
    std::vector<std::uint32_t> levels;
    levels.reserve(layers_.size());
    for (const Layer& layer : layers_) levels.push_back(layer.level);
    return levels;
  }

 private:
  /// A larger copy would take too much memory.
  static constexpr std::uint64_t most_branches = 1 << 21;

  struct Layer {
    std::uint32_t level = 0;
    unsigned values = 0;
    /// For each node and value, a node of the next layer.
    std::vector<std::uint32_t> branches = {};
    std::size_t tests = 0;
  };

  [[nodiscard]] bool has_time() const { return work_ < most_work_; }

  static void count_tests(Layer& layer) {
    layer.tests = 0;
    for (auto node = layer.branches.begin(); node != layer.branches.end(); node += layer.values)
      layer.tests += std::equal(node + 1, node + layer.values, node) ? 0 : 1;
  }

  void sift_one(std::size_t at) {
    std::size_t best = at;
    std::size_t least = size_;
    const auto move_to = [&](std::size_t end, bool is_trial) {
      while (at != end && (!is_trial || (size_ <= least + least / 8 && has_time()))) {
        exchange(at < end ? at++ : --at);
        if (size_ < least) std::tie(best, least) = std::pair(at, size_);
      }
    };
    const std::size_t first = at;
    move_to(layers_.size() - 1, true);
    move_to(first, false);
    move_to(0, true);
    move_to(best, false);
  }

  // The upper nodes keep their numbers, and the lower ones are made anew.
  void exchange(std::size_t at) {
    Layer& upper = layers_[at];
    Layer& lower = layers_[at + 1];
    const std::size_t nodes = upper.branches.size() / upper.values;
    new_upper_.clear();
    new_lower_.clear();
    constexpr std::uint32_t empty = ~0U;
    known_.assign(std::bit_ceil(2 * nodes * lower.values), empty);
    std::uint32_t made = 0;
    for (std::size_t node = 0; node < nodes; ++node) {
      for (unsigned value = 0; value < lower.values; ++value) {
        std::uint64_t hash = 0;
        for (unsigned other = 0; other < upper.values; ++other) {
          const std::size_t between = upper.branches[node * upper.values + other];
          new_lower_.push_back(lower.branches[between * lower.values + value]);
          hash = (hash + new_lower_.back()) * golden;
        }
        const auto fresh = new_lower_.end() - upper.values;
        std::size_t slot = hash >> 32 & (known_.size() - 1);
        while (known_[slot] != empty &&
               !std::equal(
                   fresh, new_lower_.end(),
                   new_lower_.begin() + static_cast<std::ptrdiff_t>(known_[slot]) * upper.values))
          slot = (slot + 1) & (known_.size() - 1);
        if (known_[slot] == empty) {
          known_[slot] = made++;
        } else {
          new_lower_.erase(fresh, new_lower_.end());
        }
        new_upper_.push_back(known_[slot]);
      }
    }
    work_ += nodes * upper.values * lower.values;
    size_ -= upper.tests + lower.tests;
    std::swap(upper, lower);
    upper.branches.swap(new_upper_);
    lower.branches.swap(new_lower_);
    count_tests(upper);
    count_tests(lower);
    size_ += upper.tests + lower.tests;
  }

  std::vector<Layer> layers_;
  std::size_t size_ = 0;
  std::uint64_t work_ = 0;
  std::uint64_t most_work_;
  std::vector<std::uint32_t> new_upper_;
  std::vector<std::uint32_t> new_lower_;
  std::vector<std::uint32_t> known_;
};

bool StateSets::reorder(std::span<std::vector<Set>> tables, Set sample, std::uint64_t most_work) {
  // A branch is copied in about a quarter of the time of a step.
  constexpr std::uint64_t work_a_step = 4;
  constexpr std::size_t most_copied = 1 << 20;
  Sifter sifter(*this, sample, most_work);
  const std::size_t before = sifter.size();
  sifter.sift();
  charge(sifter.work() / work_a_step);
  if (sifter.size() >= before - before / 4) return false;
  const std::vector<std::uint32_t> order = sifter.order();
  std::vector<std::uint32_t> levels = order;
  std::sort(levels.begin(), levels.end());
  std::vector<std::uint32_t> moved_to(variables_.size());
  std::iota(moved_to.begin(), moved_to.end(), 0);
  for (std::size_t i = 0; i < order.size(); ++i) moved_to[order[i]] = levels[i];

  // What suits the sample may not suit the rest, so it is tried on a copy.
  collect_garbage(tables);
  if (spent() || pool_.size() > most_copied) return false;
  StateSets trial = *this;
  std::vector moved(tables.begin(), tables.end());
  const std::uint64_t allowed = std::min(most_work, steps_left());
  trial.budget_ = static_cast<std::int64_t>(allowed);
  trial.rebuild(moved, moved_to);
  if (!trial.spent()) trial.collect_garbage(moved);
  charge(allowed - trial.steps_left());
  if (trial.spent() || trial.nodes_ >= nodes_) return false;
  trial.budget_ = budget_;
  *this = std::move(trial);
  std::move(moved.begin(), moved.end(), tables.begin());
  return true;
}

}  // namespace wend::solver
