#pragma once

#include <algorithm>
#include <chrono>
#include <cstdint>
#include <limits>
#include <vector>

#include "search/a_star.hpp"
#include <wend/grid/router.hpp>

namespace wend::grid {

/// A search's cost for each cell: numbers that it can only lower, and that the next search need not
/// clear. The top bits count searches downward, so whatever an earlier one left compares as larger
/// than anything new.
class CostTable {
 public:
  static constexpr int value_bits = 52;
  static constexpr std::uint64_t value_mask = (std::uint64_t{1} << value_bits) - 1;

  void reset(std::size_t size) {
    if (words_.size() < size) words_.resize(size, ~std::uint64_t{0});
    if (epoch_ == 0) {
      std::fill(words_.begin(), words_.end(), ~std::uint64_t{0});
      epoch_ = ~value_mask;
    }
    epoch_ -= value_mask + 1;
  }

  /// What to add to a value before it is stored or compared.
  [[nodiscard]] std::uint64_t epoch() const { return epoch_; }
  [[nodiscard]] bool is_fresh(std::uint64_t word) const { return (word & ~value_mask) == epoch_; }
  [[nodiscard]] std::uint64_t* words() { return words_.data(); }

 private:
  std::vector<std::uint64_t> words_;
  std::uint64_t epoch_ = ~value_mask;
};

/// A subgoal that a straight way leads to, and how far that is.
struct Link {
  std::uint32_t subgoal;
  std::uint32_t length;
  /// During a query: no whole route that uses this link is shorter.
  std::uint32_t bound = 0;
};

struct detail::RouteMemory {
  search::Scratch search;
  CostTable costs;
  std::vector<Link> starts;
  std::vector<Link> ends;
  std::vector<std::uint32_t> nodes;
  std::vector<std::uint32_t> ties;
  /// The places that blockers cover, in order.
  std::vector<std::uint32_t> barred;
  std::vector<std::pair<std::uint64_t, std::uint32_t>> heap;
  /// Counts up across searches, in units of roughly one cell expanded.
  std::uint64_t work = 0;
};

/// What a preparation has left to spend.
class Budget {
 public:
  Budget(double seconds, std::size_t most_bytes,
         std::uint64_t work = std::numeric_limits<std::uint64_t>::max())
      : bytes(most_bytes), seconds_(seconds), work_(work) {}

  /// False once the work or the time is spent.
  bool spend(std::uint64_t work) {
    work_ -= std::min(work_, work);
    return work_ > 0 && elapsed() < seconds_;
  }
  [[nodiscard]] double elapsed() const {
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - began_).count();
  }

  std::size_t bytes;

 private:
  double seconds_;
  std::uint64_t work_;
  std::chrono::steady_clock::time_point began_ = std::chrono::steady_clock::now();
};

template <class T>
std::size_t bytes_of(const std::vector<T>& items) {
  return items.capacity() * sizeof(T);
}

}  // namespace wend::grid
