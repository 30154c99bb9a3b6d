#include "kernels/cuda/launch/launcher.hpp"

#include "kernels/common/user_code.hpp"
#include "kernels/cuda/launch/held_launches.hpp"

namespace weft::impl::cuda {

Block Launcher::allocate(uint64_t nbytes) const {
  const Block block{memory_.allocate(nbytes), nbytes};
  if (kept_scratch_ != nullptr) {
    try {
      kept_scratch_->push_back(block);
    } catch (...) {
      memory_.deallocate(block);
      throw;
    }
  }
  return block;
}

void Launcher::deallocate(Block block) const noexcept {
  if (kept_scratch_ == nullptr) {
    memory_.deallocate(block);
  }
}

Launcher::Scratch::Scratch(const Launcher& launcher, uint64_t nbytes) : launcher_(launcher) {
  if (nbytes > 0) {
    block_ = launcher.held_ != nullptr ? launcher.held_->take_scratch(nbytes)
                                       : launcher.allocate(nbytes);
  }
}

Launcher::Scratch::~Scratch() {
  if (block_.nbytes == 0) {
    return;
  }
  if (launcher_.held_ != nullptr) {
    launcher_.held_->put_scratch(block_);
  } else {
    launcher_.deallocate(block_);
  }
}

CUstream Launcher::stream() const {
  if (held_ != nullptr) {
    held_->start();
  }
  return stream_;
}

void Launcher::launch(KernelPlan plan) const {
  if (std::ranges::max(plan.blocks) > properties().max_grid_shape[0]) {
    fail(ErrorCode::unsupported, "the operation has too many elements for one launch");
  }
  auto& words = plan.parameters.words();
  plan.spec.is_guarded = held_ != nullptr && held_->is_guarded();
  const KernelCache::Passes passes = gpu_.kernels.find(plan.spec, words.size());
  const Scratch scratch(*this, plan.scratch_bytes);
  if (plan.scratch_bytes > 0) {
    plan.parameters.set_scratch(scratch.data());
  }
  void* parameters = words.data();
  for (int pass = 0; pass < k_most_passes; ++pass) {
    if (plan.blocks[pass] == 0) {
      continue;
    }
    const LaunchTask task{.function = passes.functions[pass],
                          .grid = {static_cast<uint32_t>(plan.blocks[pass]), 1, 1},
                          .block = {static_cast<uint32_t>(plan.spec.block_size), 1, 1},
                          .shared_nbytes = plan.shared_bytes[pass],
                          .arguments = &parameters};
    if (held_ != nullptr) {
      held_->add_kernel(task, words, passes.start_early);
    } else {
      launch(task, passes.start_early);
    }
  }
}

void Launcher::launch(const LaunchTask& task, bool start_early) const {
  context().check_usable();
  // Programmatic dependent launch: the kernel may start while the one before it ends, and waits for
  // that one's results itself.
  CUlaunchAttribute early{};
  early.id = CU_LAUNCH_ATTRIBUTE_PROGRAMMATIC_STREAM_SERIALIZATION;
  early.value.programmaticStreamSerializationAllowed = 1;
  const CUlaunchConfig config{
      task.grid[0],  task.grid[1],       task.grid[2], task.block[0], task.block[1],
      task.block[2], task.shared_nbytes, stream_,      &early,        start_early ? 1U : 0U};
  const auto& function = driver().cuLaunchKernelEx;
  const auto attempt = [&] {
    return function.call(&config, static_cast<CUfunction>(task.function), task.arguments, nullptr);
  };
  // Switching contexts costs as much as all the rest of Weft's part. The driver takes the context
  // from any stream but the legacy default one; should it not, it queues nothing and says so.
  if (stream_ != nullptr && stream_ != CU_STREAM_LEGACY) {
    const CUresult result = attempt();
    if (result != CUDA_ERROR_INVALID_CONTEXT && result != CUDA_ERROR_INVALID_HANDLE) {
      context().check(result, function.name);
      return;
    }
  }
  const Context::Scope scope(context());
  context().check(attempt(), function.name);
}

void Launcher::fill_bytes(void* target, uint8_t value, uint64_t nbytes) const {
  if (held_ != nullptr) {
    held_->add_fill(target, value, nbytes);
    return;
  }
  const Context::Scope scope(context());
  context().call(driver().cuMemsetD8Async, device_address(target), value, nbytes, stream_);
}

void Launcher::check_runtime(cudaError_t status, const char* name) const {
  // CUB would take an error that is already reported for its own.
  cudaGetLastError();
  // The runtime numbers the errors that it shares with the driver alike.
  context().check(static_cast<CUresult>(status), name);
}

}  // namespace weft::impl::cuda
