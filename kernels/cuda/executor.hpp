#pragma once

#include <vector>

#include "kernels/cuda/gpu.hpp"

namespace weft::impl::cuda {

// Puts tasks on a CUDA stream.
class CudaExecutor final : public Executor {
 public:
  // Scratch memory comes from `memory`. For a stream that is being captured it is added to
  // `kept_scratch` instead of being freed.
  CudaExecutor(Gpu& gpu, CUstream stream, Queue& memory, std::vector<Block>* kept_scratch = nullptr)
      : gpu_(gpu), stream_(stream), memory_(memory), kept_scratch_(kept_scratch) {}

  void run(const ElementwiseTask& task) override;
  void run(const ReduceTask& task) override;
  void run(const AdjacentTask& task) override;
  void run(const LaunchTask& task) override;
  void upload(std::byte* target, const std::byte* host, uint64_t nbytes,
              HostMemory memory) override;
  void download(std::byte* host, const std::byte* source, uint64_t nbytes,
                HostMemory memory) override;

 private:
  class Scratch;

  void launch(KernelPlan plan);
  // Calls algorithm(scratch, nbytes) as CUB asks: first for the size, then to run.
  template <class Algorithm>
  void run_cub(const char* name, const Algorithm& algorithm);

  Gpu& gpu_;
  CUstream stream_;
  Queue& memory_;
  std::vector<Block>* kept_scratch_;
};

}  // namespace weft::impl::cuda
