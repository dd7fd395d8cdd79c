#pragma once

#include <string>

#include <unistd.h>

#include <wend/base/function_ref.hpp>

namespace wend::bench {

struct Spent {
  /// -1 if it did not end by itself.
  int status = -1;
  double seconds = 0;
  double megabytes = 0;
};

/// Runs a shell command, and measures its processor time and its peak of memory.
Spent run_child(const std::string& command);

/// The same for some work in a copy of this process, counting only the memory that it adds. The
/// status is 0 if it returned true.
Spent run_forked(FunctionRef<bool()> work);

}  // namespace wend::bench
