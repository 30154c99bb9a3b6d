// Compiling kernels for a test, with or without a GPU.
#pragma once

#include <functional>
#include <string>

#include "tests/support/test.hpp"

namespace weft::test {

/** Compiles for the GPU under test or, if there is none, for a named architecture. */
inline Module compile(const std::string& source, CompileOptions options = {}) {
  if (!on_gpu() && options.architecture == 0) {
    options.architecture = 90;
  }
  return Module::compile(device(), source, options);
}

/** The one kernel of a source that can use the authoring header. */
inline Kernel only_kernel(const std::string& source) {
  const Module module = compile("#include <weft/kernel.cuh>\n" + source);
  return module.kernel(module.kernel_names().at(0));
}

/** Whether a launch passes the argument checks: a GPU then runs it, and the CPU declines to. */
inline Outcome accepted(const std::function<void()>& launch) {
  if (!on_gpu()) {
    return fails(launch, {"WeftExpr"}, ErrorCode::unsupported);
  }
  launch();
  device().synchronize();
  return {};
}

inline bool contains(const std::string& text, const std::string& part) {
  return text.find(part) != std::string::npos;
}

inline int occurrences(const std::string& text, const std::string& part) {
  int count = 0;
  for (auto at = text.find(part); at != std::string::npos; at = text.find(part, at + 1)) {
    ++count;
  }
  return count;
}

inline constexpr const char* k_saxpy = R"(
  extern "C" __global__ void saxpy(const float* x, float* y, float a, int n) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) y[i] += a * x[i];
  })";

/** Waits a tenth of a second before it reads anything. */
inline constexpr const char* k_slow_copy = R"(
  __device__ unsigned long long nanoseconds() {
    unsigned long long now;
    asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(now) :: "memory");
    return now;
  }
  __global__ void slow_copy(const volatile int* from, int* to, int n) {
    for (const auto start = nanoseconds(); nanoseconds() - start < 100'000'000;) {}
    for (const auto i : weft::grid_stride(n)) to[i] = from[i];
  })";

}  // namespace weft::test
