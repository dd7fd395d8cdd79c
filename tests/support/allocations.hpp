#pragma once

#include <cstddef>
#include <functional>

namespace wend::test {

/// How many times this thread calls `operator new` while it does `work`.
[[nodiscard]] std::size_t allocations_in(const std::function<void()>& work);

}  // namespace wend::test
