#include "kernels/cuda/launcher.hpp"

namespace weft::impl::cuda {

Launcher::Scratch::Scratch(const Launcher& launcher, uint64_t nbytes) {
  if (nbytes == 0) {
    return;
  }
  block_ = {launcher.memory_.allocate(nbytes), nbytes};
  if (launcher.kept_scratch_ == nullptr) {
    owner_ = &launcher.memory_;
    return;
  }
  try {
    launcher.kept_scratch_->push_back(block_);
  } catch (...) {
    launcher.memory_.deallocate(block_);
    throw;
  }
}

Launcher::Scratch::~Scratch() {
  if (owner_ != nullptr) {
    owner_->deallocate(block_);
  }
}

void Launcher::launch(KernelPlan plan) const {
  if (std::ranges::max(plan.blocks) > properties().max_grid_shape[0]) {
    fail(ErrorCode::unsupported, "the operation has too many elements for one launch");
  }
  const Context::Scope scope(context());
  auto& words = plan.parameters.words();
  const KernelCache::Passes passes = gpu_.kernels.find(plan.spec, words.size());
  const Scratch scratch(*this, plan.scratch_bytes);
  if (plan.scratch_bytes > 0) {
    words.back() = device_address(scratch.data());
  }
  void* parameters = words.data();
  for (int pass = 0; pass < k_most_passes; ++pass) {
    if (plan.blocks[pass] > 0) {
      context().call(driver().cuLaunchKernel, passes[pass],
                     static_cast<unsigned>(plan.blocks[pass]), 1, 1, plan.spec.block_size, 1, 1,
                     plan.shared_bytes[pass], stream_, &parameters, nullptr);
    }
  }
}

void Launcher::fill_bytes(void* target, uint8_t value, uint64_t nbytes) const {
  const Context::Scope scope(context());
  context().call(driver().cuMemsetD8Async, device_address(target), value, nbytes, stream_);
}

void Launcher::add_range_report(Parameters& parameters, const char* message) const {
  parameters.add_address(range_flag_->address());
  parameters.add_address(message);
}

void Launcher::check_runtime(cudaError_t status, const char* name) const {
  // CUB would take an error that is already reported for its own.
  cudaGetLastError();
  // The runtime numbers the errors that it shares with the driver alike.
  context().check(static_cast<CUresult>(status), name);
}

}  // namespace weft::impl::cuda
