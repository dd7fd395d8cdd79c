#pragma once

#include <cstdint>
#include <numeric>
#include <span>
#include <utility>
#include <vector>

namespace wend::search {

/// One list for each key, all packed into one array.
template <class Item>
class ListsOf {
 public:
  using Entry = std::pair<std::uint32_t, Item>;

  ListsOf() = default;
  /// From (key, item) pairs with keys below `keys`. Each list keeps the order given.
  ListsOf(std::size_t keys, std::span<const Entry> entries)
      : first_(keys + 2), items_(entries.size()) {
    for (const auto& [key, item] : entries) ++first_[key + 2];
    std::partial_sum(first_.begin(), first_.end(), first_.begin());
    for (const auto& [key, item] : entries) items_[first_[key + 1]++] = item;
    first_.pop_back();
  }

  [[nodiscard]] std::size_t size() const { return first_.size() - 1; }
  std::span<const Item> operator[](std::size_t key) const {
    return {items_.data() + first_[key], items_.data() + first_[key + 1]};
  }

 private:
  std::vector<std::uint32_t> first_ = {0};
  std::vector<Item> items_;
};

using Lists = ListsOf<std::uint32_t>;

}  // namespace wend::search
