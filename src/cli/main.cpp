#include <iostream>

#include <unistd.h>

#include "cli/cli.hpp"

int main(int argc, char** argv) {
  return wend::cli::run({argv + (argc > 0 ? 1 : 0), argv + argc}, std::cout, std::cerr,
                        isatty(STDERR_FILENO) != 0);
}
