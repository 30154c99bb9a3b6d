// A task as a launch of a generated kernel. Planning needs no GPU.
#pragma once

#include <array>
#include <cstdint>
#include <optional>

#include "kernels/common/tasks/elementwise.hpp"
#include "kernels/cuda/jit/parameters.hpp"

namespace weft::impl::cuda {

// The unit in which a GPU writes its memory. Blocks that each write a part of one are slow.
inline constexpr int k_sector_bytes = 32;

// As in kernels/cuda/device/walk.cuh.
inline constexpr int k_block_size = 256;
enum class Reading : uint8_t { aligned, shifted, repeated, scattered, position, transposed };

// Inputs that lie a few elements apart are loaded together, as a longer packet of the first.
struct Window {
  uint8_t source;  // the input that loads this one's elements
  uint8_t offset;  // of this input from it
  uint8_t span;    // for a source, the largest offset from it
};

// The most kernels that one template has, which run one after the other.
inline constexpr int k_most_passes = 6;

constexpr std::string_view stem_of(std::string_view path) {
  path.remove_prefix(path.rfind('/') + 1);
  return path.substr(0, path.find('.'));
}

// A class template in a device folder. It is instantiated on a generated Config, its fields are
// the kernels' parameters, and each pass is a const member function. Define it as a constant: its
// address is its identity.
struct KernelTemplate {
  const char* header;
  const char* class_name;
  std::array<const char*, k_most_passes> passes;
  std::string_view name = stem_of(header);  // for logs
};

// All that decides a kernel's source. Shapes, addresses and uniform values are not part of it.
struct KernelSpec {
  template <class Value>
  struct Setting {
    const char* name;
    Value value;
  };

  const KernelTemplate* kernel;
  bool wide_index;  // Config::Index is int64_t, not int32_t
  // With a program, Config has Value, Inputs and apply(). There is an operand for each reading.
  const Program* program = nullptr;
  const Operand* operands = nullptr;
  SmallVector<Reading, 16> readings{};
  SmallVector<Window, 16> windows{};         // one for each reading, or none
  SmallVector<Setting<int>, 16> settings{};  // each is Config::k_NAME
  SmallVector<Setting<DType>, 4> types{};    // each is Config::NAME
  std::optional<Fold> fold{};                // Config::Fold, over the program's result
  bool skip_nan = false;
  // Config::k_fold_casts: Value and apply() stop before the program's last node, which is a cast.
  bool fold_casts = false;
  int block_size = k_block_size;  // Config::k_block_size
  int least_blocks = 0;  // if not 0, registers are limited to fit so many on a multiprocessor
  // Whether it takes a flag and a ticket as well, and does nothing if the flag holds the ticket.
  bool is_guarded = false;

  [[nodiscard]] Digest digest() const;
};

// It refers to the task, which must outlive it.
struct KernelPlan {
  KernelSpec spec;
  Parameters parameters;
  std::array<int64_t, k_most_passes> blocks{};         // 0 for a pass that is not needed
  std::array<unsigned, k_most_passes> shared_bytes{};  // of dynamic shared memory
  uint64_t scratch_bytes = 0;  // the parameters' last word is then to be set to its address
};

KernelPlan plan_elementwise(const ElementwiseTask& task);
KernelPlan plan_reduction(const ReduceTask& task, int multiprocessors);

}  // namespace weft::impl::cuda
