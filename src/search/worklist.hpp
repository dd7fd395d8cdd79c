#pragma once

#include <cstdint>
#include <deque>
#include <vector>

namespace wend::search {

/// Numbers that wait to be visited, first in and first out. None waits twice at once.
class Worklist {
 public:
  explicit Worklist(std::size_t bound) : is_listed_(bound) {}

  [[nodiscard]] bool empty() const { return waiting_.empty(); }
  void add(std::uint32_t number) {
    if (!is_listed_[number]) waiting_.push_back(number);
    is_listed_[number] = true;
  }
  std::uint32_t take() {
    const std::uint32_t number = waiting_.front();
    waiting_.pop_front();
    is_listed_[number] = false;
    return number;
  }

 private:
  std::deque<std::uint32_t> waiting_;
  std::vector<bool> is_listed_;
};

}  // namespace wend::search
