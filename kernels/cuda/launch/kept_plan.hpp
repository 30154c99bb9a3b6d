#pragma once

#include <vector>

#include "kernels/common/backend.hpp"
#include "kernels/common/tasks/task_arguments.hpp"
#include "kernels/cuda/jit/kernel_plan.hpp"

namespace weft::impl::cuda {

// What a plan's passes are launched with, beside their kernel and parameters.
struct PassSizes {
  explicit PassSizes(const KernelPlan& plan)
      : blocks(plan.blocks),
        shared_bytes(plan.shared_bytes),
        block_size(plan.spec.block_size),
        scratch_bytes(plan.scratch_bytes) {}

  std::array<int64_t, k_most_passes> blocks;
  std::array<unsigned, k_most_passes> shared_bytes;
  int block_size;
  uint64_t scratch_bytes;
};

// A KernelPlan that outlives its task, whose parameters must begin with its Operands. It names its
// kernel and does not pin it, so that the number of loaded kernels stays bounded.
class KeptPlan final : public PlannedTask {
 public:
  explicit KeptPlan(const KernelPlan& plan);

  [[nodiscard]] const KernelTemplate& kernel() const { return kernel_; }
  [[nodiscard]] const Digest& key() const { return key_; }
  [[nodiscard]] const PassSizes& sizes() const { return sizes_; }
  [[nodiscard]] ParameterList parameters(const TaskArguments& arguments) const;

 private:
  const KernelTemplate& kernel_;
  Digest key_;
  PassSizes sizes_;
  ParameterList blank_;  // with no words, which are quicker to copy from a plain array
  std::vector<uint64_t> words_;
  SmallVector<bool, 32> takes_two_words_;  // for each of the program's parameters
};

}  // namespace weft::impl::cuda
