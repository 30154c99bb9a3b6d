// A user's own kernels, as a backend runs them.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "kernels/common/backend.hpp"
#include "kernels/common/kernel_signature.hpp"

namespace weft::impl {

struct LoadedKernel {
  void* function = nullptr;  // the backend's own
  int max_block_size = 0;
  int registers = 0;
  int local_nbytes = 0;
  int static_shared_nbytes = 0;
  int max_dynamic_shared_nbytes = 0;
};

// A module on one device. Destroying it waits for nothing, and queued launches still run.
class LoadedModule : public Interface {
 public:
  [[nodiscard]] virtual LoadedKernel kernel(const std::string& symbol) const = 0;
  // For code that came without source: the parameters have only sizes.
  [[nodiscard]] virtual std::vector<KernelSignature> list_kernels() const = 0;
};

// Checked against the device's and the kernel's limits, and not empty.
struct LaunchTask {
  void* function;
  std::array<uint32_t, 3> grid;
  std::array<uint32_t, 3> block;
  uint32_t shared_nbytes;
  void** arguments;  // the address of each value
};

// What the CPU says when asked about kernels.
[[noreturn]] inline void fail_without_gpu() {
  fail(ErrorCode::unsupported,
       "the CPU device cannot run CUDA kernels; a formula given to WeftExpr runs on every device");
}

}  // namespace weft::impl
