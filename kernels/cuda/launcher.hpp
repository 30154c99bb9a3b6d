#pragma once

#include <cuda_runtime_api.h>

#include <algorithm>
#include <vector>

#include "kernels/cuda/gpu.hpp"

namespace weft::impl::cuda {

// What the GPU's algorithms are written with: launches and scratch memory on one stream. None of it
// waits, so all of it can be captured.
class Launcher {
 public:
  // Scratch memory comes from `memory`. For a stream that is being captured it is added to
  // `kept_scratch` instead of being freed.
  Launcher(Gpu& gpu, CUstream stream, Queue& memory, std::vector<Block>* kept_scratch)
      : gpu_(gpu),
        stream_(stream),
        memory_(memory),
        kept_scratch_(kept_scratch),
        range_flag_(gpu.range_flags.make()) {}

  [[nodiscard]] Gpu& gpu() const { return gpu_; }
  [[nodiscard]] const Context& context() const { return gpu_.context; }
  [[nodiscard]] const DeviceProperties& properties() const { return gpu_.context.properties(); }
  [[nodiscard]] CUstream stream() const { return stream_; }
  [[nodiscard]] const std::shared_ptr<RangeFlag>& range_flag() const { return range_flag_; }

  // Memory for the work that is queued while this lives. It is aligned to 256 bytes.
  class Scratch {
   public:
    Scratch(const Launcher& launcher, uint64_t nbytes);
    Scratch(const Scratch&) = delete;
    Scratch& operator=(const Scratch&) = delete;
    ~Scratch();

    template <class T = std::byte>
    [[nodiscard]] T* data() const {
      return reinterpret_cast<T*>(block_.data);
    }

   private:
    Queue* owner_ = nullptr;  // to give it back to
    Block block_{nullptr, 0};
  };

  void launch(KernelPlan plan) const;
  // With `start_early` the kernel must itself wait for the one before it.
  void launch(const LaunchTask& task, bool start_early = false) const;
  void fill_bytes(void* target, uint8_t value, uint64_t nbytes) const;

  // Adds RangeReport of kernels/cuda/device/range_report.cuh. `message` must live for ever.
  void add_range_report(Parameters& parameters, const char* message) const;

  // Calls algorithm(scratch, nbytes) as CUB asks: first for the size, then to run.
  template <class Algorithm>
  void run_cub(const char* name, const Algorithm& algorithm) const {
    const Context::Scope scope(gpu_.context);
    size_t nbytes = 0;
    check_runtime(algorithm(nullptr, nbytes), name);
    // With a null pointer CUB would only report the size again.
    const Scratch scratch(*this, std::max<size_t>(nbytes, 1));
    check_runtime(algorithm(scratch.data(), nbytes), name);
  }

  // For a call of the CUDA runtime, which needs a Context::Scope.
  void check_runtime(cudaError_t status, const char* name) const;

 private:
  Gpu& gpu_;
  CUstream stream_;
  Queue& memory_;
  std::vector<Block>* kept_scratch_;
  std::shared_ptr<RangeFlag> range_flag_;
};

}  // namespace weft::impl::cuda
