#pragma once

#include <algorithm>
#include <functional>
#include <type_traits>
#include <vector>

// A binary heap with its least entry in front. It lives in a vector, which a scratch can keep.
namespace wend::search {

template <class Entry>
void push(std::vector<Entry>& heap, const std::type_identity_t<Entry>& entry) {
  heap.push_back(entry);
  std::push_heap(heap.begin(), heap.end(), std::greater());
}

template <class Entry>
Entry pop(std::vector<Entry>& heap) {
  std::pop_heap(heap.begin(), heap.end(), std::greater());
  const Entry least = heap.back();
  heap.pop_back();
  return least;
}

}  // namespace wend::search
