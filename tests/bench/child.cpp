#include "tests/bench/child.hpp"

#include <unistd.h>

#include <bit>
#include <cstdio>
#include <cstdlib>
#include <stdexcept>

#include "tests/bench/machine.hpp"
#include "tests/bench/timing.hpp"

namespace weft::bench {

EmptyCache::EmptyCache() {
  // The path reaches the child's shell as a variable, and so needs no quoting.
  setenv("WEFT_BENCH_CACHE", folder_.file("cache").c_str(), 1);
}

ChildResult run_child(const std::string& name) {
  const int power = std::countr_zero(static_cast<std::uint64_t>(large_size()));
  // NVRTC would otherwise find its earlier work in the driver's own cache.
  const std::string command =
      "CUDA_CACHE_DISABLE=1 WEFT_CACHE_DIR=\"$WEFT_BENCH_CACHE\" exec /proc/" +
      std::to_string(getpid()) + "/exe --size=" + std::to_string(power) + " --child '" + name + "'";
  const auto start = std::chrono::steady_clock::now();
  // NOLINTNEXTLINE(bugprone-command-processor): nothing in it comes from outside
  FILE* output = popen(command.c_str(), "r");
  if (output == nullptr) {
    throw std::runtime_error("cannot start a process");
  }
  char line[256] = "";
  const bool answered = std::fgets(line, sizeof line, output) != nullptr;
  const double seconds = seconds_since(start);
  if (pclose(output) != 0 || !answered) {
    throw std::runtime_error("the child process '" + name + "' failed");
  }
  return {line, seconds};
}

void answer(const std::string& line) {
  std::puts(line.c_str());
  std::fflush(stdout);
}

}  // namespace weft::bench
