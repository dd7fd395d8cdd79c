#pragma once

#include <chrono>
#include <condition_variable>
#include <cstddef>
#include <mutex>
#include <string>
#include <string_view>
#include <thread>

#include "cli/commands.hpp"

namespace wend::cli {

/// Tells what is being done and for how long. On a terminal that is one line, which is wiped at the
/// end, and in a log a line now and then. Nothing else may be printed meanwhile. Threads may share
/// it.
class Progress {
 public:
  /// With a `total` above 1, it also counts the calls of `advance`. A test may shorten the
  /// `second`.
  Progress(Streams streams, const char* doing, std::size_t total = 0,
           std::chrono::milliseconds second = std::chrono::seconds(1));
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress();

  void begin(std::string_view name);
  void advance();

 private:
  [[nodiscard]] std::string line() const;
  void show();
  void keep_time(std::chrono::milliseconds second);

  std::ostream& err_;
  bool can_rewrite_;
  const char* doing_;
  std::size_t total_;
  std::size_t done_ = 0;
  std::string name_;
  unsigned seconds_ = 0;
  bool over_ = false;
  std::mutex mutex_;
  std::condition_variable ended_;
  std::thread clock_;
};

template <class Work>
auto with_progress(Streams streams, const char* doing, Work work) {
  const Progress progress(streams, doing);
  return work();
}

}  // namespace wend::cli
