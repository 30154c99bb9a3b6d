#include "kernels/cuda/launch/launcher.hpp"

#include "kernels/common/user_code.hpp"
#include "kernels/cuda/launch/held_launches.hpp"
#include "kernels/cuda/launch/kept_plan.hpp"

namespace weft::impl::cuda {

struct Launcher::PassKernels {
  const KernelTemplate& kernel;
  Digest spec_digest;
  std::array<std::optional<KernelCache::Pin>, k_most_passes> loaded{};

  [[nodiscard]] KernelId id(int pass) const { return {kernel, spec_digest, pass}; }
};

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

bool Launcher::is_holding() const {
  return held_ != nullptr && held_->is_holding();
}

bool Launcher::is_guarded() const {
  return held_ != nullptr && held_->is_guarded();
}

void Launcher::check_fits(const PassSizes& sizes) const {
  if (std::ranges::max(sizes.blocks) > properties().max_grid_shape[0]) {
    fail(ErrorCode::unsupported, "the operation has too many elements for one launch");
  }
}

void Launcher::launch(KernelPlan plan) const {
  const PassSizes sizes(plan);
  check_fits(sizes);
  plan.spec.is_guarded = is_guarded();
  PassKernels kernels{*plan.spec.kernel, plan.spec.digest()};
  if (!find_loaded(sizes, kernels)) [[unlikely]] {
    load_missing(plan, kernels);
  }
  launch_passes(kernels, sizes, plan.parameters);
}

bool Launcher::try_to_launch(const KeptPlan& plan, const TaskArguments& arguments) const {
  if (is_guarded()) {
    return false;
  }
  check_fits(plan.sizes());
  PassKernels kernels{plan.kernel(), plan.key()};
  if (!find_loaded(plan.sizes(), kernels)) {
    return false;
  }
  ParameterList parameters = plan.parameters(arguments);
  launch_passes(kernels, plan.sizes(), parameters);
  return true;
}

inline bool Launcher::find_loaded(const PassSizes& sizes, PassKernels& kernels) const {
  for (int pass = 0; pass < k_most_passes; ++pass) {
    if (sizes.blocks[pass] > 0) {
      std::optional<KernelCache::Pin> loaded = gpu_.kernels.find_loaded(kernels.id(pass));
      if (!loaded) {
        return false;
      }
      kernels.loaded[pass].emplace(std::move(*loaded));
    }
  }
  return true;
}

// Those that a batch awaits are left out.
[[gnu::noinline]] void Launcher::load_missing(const KernelPlan& plan, PassKernels& kernels) const {
  KernelCache& cache = gpu_.kernels;
  const bool may_await = held_ != nullptr && held_->may_await_compiles();
  // A lone kernel is compiled soonest on this thread.
  const bool has_others = may_await || std::ranges::count(plan.blocks, 0) < k_most_passes - 1;
  const bool is_compiling = has_others && !cache.prepare(plan);
  for (int pass = 0; pass < k_most_passes; ++pass) {
    if (plan.blocks[pass] == 0 || kernels.loaded[pass]) {
      continue;
    }
    if (may_await && is_compiling) {
      held_->await(kernels.id(pass), cache.request_maker(plan, pass)());
    } else {
      kernels.loaded[pass].emplace(cache.find(kernels.id(pass), cache.request_maker(plan, pass)));
    }
  }
}

void Launcher::launch_passes(PassKernels& kernels, const PassSizes& sizes,
                             ParameterList& list) const {
  const Scratch scratch(*this, sizes.scratch_bytes);
  if (sizes.scratch_bytes > 0) {
    list.set_scratch(scratch.data());
  }
  void* parameters = list.words().data();
  for (int pass = 0; pass < k_most_passes; ++pass) {
    if (sizes.blocks[pass] == 0) {
      continue;
    }
    std::optional<KernelCache::Pin>& kernel = kernels.loaded[pass];
    const KernelCache::Function function = kernel ? kernel->function() : KernelCache::Function();
    if (kernel && kept_code_ != nullptr) {
      kept_code_->kernels.push_back(std::move(*kernel));
    } else if (kernel && is_holding()) {
      held_->keep(std::move(*kernel));
    }
    const LaunchTask task{.function = function.handle,
                          .grid = {static_cast<uint32_t>(sizes.blocks[pass]), 1, 1},
                          .block = {static_cast<uint32_t>(sizes.block_size), 1, 1},
                          .shared_nbytes = sizes.shared_bytes[pass],
                          .arguments = &parameters};
    if (is_holding()) {
      held_->add_kernel(task, kernels.id(pass).key, list.words(), function.start_early);
    } else {
      launch(task, function.start_early);
    }
  }
}

void Launcher::launch(const LaunchTask& task, bool start_early) const {
  context().check_usable();
  gpu_.launches.fetch_add(1, std::memory_order_relaxed);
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
  if (is_holding()) {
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
