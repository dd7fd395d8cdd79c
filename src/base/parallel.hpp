#pragma once

#include <cstddef>
#include <functional>

namespace wend {

/// Threads to use for `count` tasks when `jobs` were asked for; 0 asks for one a core.
[[nodiscard]] unsigned worker_count(unsigned jobs, std::size_t count);

/// Calls `task(index, worker)` once for each index below `count`, and returns when all are done.
/// `worker` is below `worker_count(jobs, count)`, and no two threads share one. If a task throws,
/// the rest are dropped and the exception is rethrown here.
void parallel_for(std::size_t count, unsigned jobs,
                  const std::function<void(std::size_t index, unsigned worker)>& task);

}  // namespace wend
