#pragma once

namespace wend::cli {

/// From here on, Ctrl-C or a request to terminate ends the process with a message, and a file that
/// grows past the process's limit is an error to write like any other.
void watch_for_interrupts();

/// While any of these lives, an interrupt waits, so that it leaves no temporary file behind. A
/// second interrupt does not wait.
class Uninterrupted {
 public:
  Uninterrupted();
  Uninterrupted(const Uninterrupted&) = delete;
  Uninterrupted& operator=(const Uninterrupted&) = delete;
  ~Uninterrupted();
};

template <class Work>
auto uninterrupted(Work work) {
  const Uninterrupted guard;
  return work();
}

}  // namespace wend::cli
