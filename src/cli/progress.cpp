#include "cli/progress.hpp"

#include <ostream>
#include <system_error>

#include "base/text.hpp"
#include "text/unicode.hpp"

namespace wend::cli {

Progress::Progress(Streams streams, const char* doing, std::size_t total,
                   std::chrono::milliseconds second)
    : err_(streams.err), can_rewrite_(streams.can_rewrite), doing_(doing), total_(total) {
  show();
  try {
    clock_ = std::thread([this, second] { keep_time(second); });
  } catch (const std::system_error&) {  // NOLINT(bugprone-empty-catch)
    // A web page has no threads, and shows a clock of its own.
  }
}

void Progress::keep_time(std::chrono::milliseconds second) {
  constexpr unsigned between_lines = 15;
  std::unique_lock lock(mutex_);
  while (!ended_.wait_for(lock, second, [this] { return over_; })) {
    ++seconds_;
    show();
    if (!can_rewrite_ && seconds_ % between_lines == 0)
      err_ << cat("wend: ", line(), "\n") << std::flush;
  }
}

Progress::~Progress() {
  {
    const std::scoped_lock lock(mutex_);
    over_ = true;
  }
  ended_.notify_one();
  if (clock_.joinable()) clock_.join();
  if (can_rewrite_) err_ << "\r\x1b[K" << std::flush;
}

void Progress::begin(std::string_view name) {
  const std::scoped_lock lock(mutex_);
  // A line that wraps cannot be wiped.
  name_ = printable(name).size() > 40 ? "" : " " + printable(name);
  show();
}

void Progress::advance() {
  const std::scoped_lock lock(mutex_);
  ++done_;
  show();
}

std::string Progress::line() const {
  return cat(doing_, name_, total_ > 1 ? cat(", ", done_, " of ", total_, " done") : "",
             seconds_ > 0 ? cat(", ", seconds_, " s") : "");
}

void Progress::show() {
  if (can_rewrite_) err_ << cat("\r", line(), "\x1b[K") << std::flush;
}

}  // namespace wend::cli
