// A task as a launch of a generated kernel. Planning needs no GPU.
#pragma once

#include <array>
#include <cstdint>
#include <string>

#include "kernels/common/tasks.hpp"
#include "kernels/cuda/parameters.hpp"

namespace weft::impl::cuda {

// As in kernels/cuda/device/walk.cuh.
inline constexpr int k_block_size = 256;
enum class Reading : uint8_t { aligned, shifted, repeated, scattered, position, transposed };

// Each is the class of that name in kernels/cuda/device.
enum class KernelTemplate : uint8_t {
  elementwise,
  transposing,
  adjacent_in_place,
  fold_rows,
  fold_columns
};

// The most kernels that one template has, which run one after the other.
inline constexpr int k_most_passes = 2;

// All that decides a kernel's source. Shapes, addresses and uniform values are not part of it.
struct KernelSpec {
  struct Setting {
    const char* name;
    int value;
  };

  KernelTemplate kernel;
  const Program* program;
  const Operand* operands;  // the inputs, one for each reading, and then the output
  bool wide_index;
  SmallVector<Reading, 16> readings{};
  SmallVector<Setting, 8> settings{};  // constants of the template's Config
  Fold fold = Fold::sum;
  bool skip_nan = false;

  [[nodiscard]] Digest digest() const;
};

// It refers to the task, which must outlive it.
struct KernelPlan {
  KernelSpec spec;
  Parameters parameters;
  std::array<int64_t, k_most_passes> blocks{};  // 0 for a pass that is not needed
  uint64_t scratch_bytes = 0;  // the parameters' last word is then to be set to its address
};

KernelPlan plan_elementwise(const ElementwiseTask& task);
KernelPlan plan_reduction(const ReduceTask& task, int multiprocessors);
KernelPlan plan_adjacent_in_place(const AdjacentTask& task);

}  // namespace weft::impl::cuda
