#pragma once

#include <string>

#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

namespace wend::bench {

struct Spent {
  /// -1 if it did not end by itself.
  int status = -1;
  double seconds = 0;
  double megabytes = 0;
};

/// Runs a shell command, and measures its processor time and its peak of memory.
inline Spent run_child(const std::string& command) {
  const pid_t child = fork();
  if (child == 0) {
    execl("/bin/sh", "sh", "-c", command.c_str(), nullptr);
    _exit(127);
  }
  int status = 0;
  rusage usage{};
  if (child < 0 || wait4(child, &status, 0, &usage) < 0 || !WIFEXITED(status)) return {};
  const auto seconds = [](timeval time) {
    return static_cast<double>(time.tv_sec) + static_cast<double>(time.tv_usec) * 1e-6;
  };
  return {WEXITSTATUS(status), seconds(usage.ru_utime) + seconds(usage.ru_stime),
          static_cast<double>(usage.ru_maxrss) / 1024};
}

}  // namespace wend::bench
