#include "kernels/cuda/executor.hpp"

#include "kernels/cuda/cub_adjacent_difference.hpp"
#include "kernels/cuda/tuning.hpp"

namespace weft::impl::cuda {
namespace {

const int k_least_cub_size = tuning("CUB_SIZE", 2);

// CUB takes a plain run of elements. It moves them one at a time, which for 1-byte types is slower
// than the elementwise kernel's packets.
bool suits_cub(const AdjacentTask& task) {
  const IterationSpace& space = task.space;
  const bool is_one_run = space.size() == space.shape[task.axis] &&
                          space.strides[0][task.axis] == 1 && space.strides[1][task.axis] == 1;
  return task.op == Op::subtract && is_one_run && !is_half(task.input.dtype) &&
         (task.in_place() || item_size(task.input.dtype) >= k_least_cub_size);
}

}  // namespace

class CudaExecutor::Scratch {
 public:
  Scratch(const CudaExecutor& executor, uint64_t nbytes)
      : executor_(executor), block_{nullptr, nbytes} {
    if (nbytes == 0) {
      return;
    }
    std::vector<Block>* kept = executor.kept_scratch_;
    if (kept != nullptr && kept->size() == kept->capacity()) {
      kept->reserve((2 * kept->size()) + 1);  // so that the destructor cannot fail
    }
    block_.data = executor.memory_.allocate(nbytes);
  }
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;
  ~Scratch() {
    if (block_.nbytes > 0 && executor_.kept_scratch_ != nullptr) {
      executor_.kept_scratch_->push_back(block_);
    } else if (block_.nbytes > 0) {
      executor_.memory_.deallocate(block_);
    }
  }

  [[nodiscard]] std::byte* data() const { return block_.data; }

 private:
  const CudaExecutor& executor_;
  Block block_;
};

void CudaExecutor::launch(KernelPlan plan) {
  const Context& context = gpu_.context;
  if (std::ranges::max(plan.blocks) > context.properties().max_grid_shape[0]) {
    fail(ErrorCode::unsupported, "the operation has too many elements for one launch");
  }
  const Context::Scope scope(context);
  auto& words = plan.parameters.words();
  const KernelCache::Passes passes = gpu_.kernels.find(plan.spec, words.size());
  const Scratch scratch(*this, plan.scratch_bytes);
  if (plan.scratch_bytes > 0) {
    words.back() = device_address(scratch.data());
  }
  void* parameters = words.data();
  for (int pass = 0; pass < k_most_passes; ++pass) {
    if (plan.blocks[pass] > 0) {
      context.call(driver().cuLaunchKernel, passes[pass], static_cast<unsigned>(plan.blocks[pass]),
                   1, 1, k_block_size, 1, 1, 0, stream_, &parameters, nullptr);
    }
  }
}

template <class Algorithm>
void CudaExecutor::run_cub(const char* name, const Algorithm& algorithm) {
  const Context::Scope scope(gpu_.context);
  const auto check = [&](cudaError_t status) {
    // CUB would take an error that is already reported for its own.
    cudaGetLastError();
    // The runtime numbers the errors that it shares with the driver alike.
    gpu_.context.check(static_cast<CUresult>(status), name);
  };
  size_t nbytes = 0;
  check(algorithm(nullptr, nbytes));
  // With a null pointer CUB would only report the size again.
  const Scratch scratch(*this, std::max<size_t>(nbytes, 1));
  check(algorithm(scratch.data(), nbytes));
}

void CudaExecutor::run(const ElementwiseTask& task) {
  launch(plan_elementwise(task));
}

void CudaExecutor::run(const ReduceTask& task) {
  launch(plan_reduction(task, gpu_.context.properties().compute_units));
}

void CudaExecutor::run(const AdjacentTask& task) {
  if (suits_cub(task)) {
    const DifferenceRun run{task.input.data, task.output.data, task.space.size(), task.input.dtype,
                            task.left};
    run_cub("cub::DeviceAdjacentDifference", [&](void* scratch, size_t& nbytes) {
      return cub_adjacent_difference(scratch, nbytes, run, stream_);
    });
  } else if (task.in_place()) {
    launch(plan_adjacent_in_place(task));
  } else {
    run(task.pairs());
    run(task.unpaired_edge());
  }
}

void CudaExecutor::run(const LaunchTask& task) {
  const Context::Scope scope(gpu_.context);
  gpu_.context.call(driver().cuLaunchKernel, static_cast<CUfunction>(task.function), task.grid[0],
                    task.grid[1], task.grid[2], task.block[0], task.block[1], task.block[2],
                    task.shared_nbytes, stream_, task.arguments, nullptr);
}

void CudaExecutor::upload(std::byte* target, const std::byte* host, uint64_t nbytes,
                          HostMemory memory) {
  const Context::Scope scope(gpu_.context);
  if (memory == HostMemory::pinned) {
    gpu_.context.call(driver().cuMemcpyHtoDAsync, device_address(target), host, nbytes, stream_);
  } else {
    gpu_.host_copies.upload(stream_, target, host, nbytes);
  }
}

void CudaExecutor::download(std::byte* host, const std::byte* source, uint64_t nbytes,
                            HostMemory memory) {
  const Context::Scope scope(gpu_.context);
  if (memory == HostMemory::pinned) {
    gpu_.context.call(driver().cuMemcpyDtoHAsync, host, device_address(source), nbytes, stream_);
  } else {
    gpu_.host_copies.download(stream_, host, source, nbytes);
  }
}

}  // namespace weft::impl::cuda
