#pragma once

#include <cuda_runtime_api.h>

#include <algorithm>
#include <vector>

#include "kernels/cuda/launch/gpu.hpp"

namespace weft::impl::cuda {

class HeldLaunches;
class KeptPlan;
struct PassSizes;

// What captured work needs for as long as it can be replayed.
struct GraphCode {
  std::vector<KernelCache::Pin> kernels;
  std::vector<std::shared_ptr<const FftPlan>> plans;
};

// What the GPU's algorithms are written with: launches and scratch memory on one stream. None of it
// waits, so all of it can be captured.
class Launcher {
 public:
  // Scratch memory comes from `memory`. For a stream that is being captured it is added to
  // `kept_scratch` instead of being freed, and the code that runs is added to `kept_code`.
  Launcher(Gpu& gpu, CUstream stream, Queue& memory, std::vector<Block>* kept_scratch,
           GraphCode* kept_code = nullptr)
      : gpu_(gpu),
        stream_(stream),
        memory_(memory),
        kept_scratch_(kept_scratch),
        kept_code_(kept_code) {}

  // A launcher for the same stream, whose work waits in `held`.
  [[nodiscard]] Launcher holding_in(HeldLaunches& held) const {
    Launcher holder = *this;
    holder.held_ = &held;
    return holder;
  }

  [[nodiscard]] Gpu& gpu() const { return gpu_; }
  [[nodiscard]] const Context& context() const { return gpu_.context; }
  [[nodiscard]] const DeviceProperties& properties() const { return gpu_.context.properties(); }
  [[nodiscard]] bool is_capturing() const { return kept_code_ != nullptr; }
  // For work that cannot be held, such as another library's. What is held so far starts first.
  [[nodiscard]] CUstream stream() const;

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
    const Launcher& launcher_;
    Block block_{nullptr, 0};
  };

  void launch(KernelPlan plan) const;
  // Returns false if its kernel is not loaded, or a guarded one is needed.
  [[nodiscard]] bool try_to_launch(const KeptPlan& plan, const TaskArguments& arguments) const;
  // It is never held. With `start_early` the kernel must itself wait for the one before it.
  void launch(const LaunchTask& task, bool start_early = false) const;
  void keep_for_replay(std::shared_ptr<const FftPlan> plan) const {
    if (kept_code_ != nullptr) {
      kept_code_->plans.push_back(std::move(plan));
    }
  }
  void fill_bytes(void* target, uint8_t value, uint64_t nbytes) const;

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
  friend class HeldLaunches;
  struct PassKernels;

  [[nodiscard]] bool is_holding() const;
  [[nodiscard]] bool is_guarded() const;
  void check_fits(const PassSizes& sizes) const;
  // Whether all that are needed are loaded.
  bool find_loaded(const PassSizes& sizes, PassKernels& kernels) const;
  void load_missing(const KernelPlan& plan, PassKernels& kernels) const;
  void launch_passes(PassKernels& kernels, const PassSizes& sizes, ParameterList& list) const;
  [[nodiscard]] Block allocate(uint64_t nbytes) const;
  void deallocate(Block block) const noexcept;

  Gpu& gpu_;
  CUstream stream_;
  Queue& memory_;
  std::vector<Block>* kept_scratch_;
  GraphCode* kept_code_;
  HeldLaunches* held_ = nullptr;
};

}  // namespace weft::impl::cuda
