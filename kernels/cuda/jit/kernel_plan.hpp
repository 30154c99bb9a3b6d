// A task as a launch of a generated kernel. Planning needs no GPU.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <optional>

#include "kernels/common/tasks/reduce.hpp"
#include "kernels/cuda/jit/parameter_list.hpp"

namespace weft::impl::cuda {

// Operands that lie a few elements apart move together, as a longer packet of the first.
struct Window {
  uint8_t source;  // the operand that moves this one's elements
  uint8_t offset;  // of this operand from it
  uint8_t span;    // for a source, the largest offset from it
};

// How a reduction takes one `fold` node.
struct FoldSpec {
  int node;
  int operand;          // the output that it is, in a task that is not staged
  uint8_t stage;        // one more than that of the last fold that it depends on
  bool stays_in_range;  // its plain form is always right
  bool tries_plain;     // it tries that form first
  bool is_narrow;       // it takes the integers of one or two bytes that its argument casts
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
  // With a program, Config has compute(), and Value, the type of its first result.
  const Program* program = nullptr;
  const Operands* operands = nullptr;
  SmallVector<Reading, 16> readings{};       // Config::Inputs
  SmallVector<Reading, 4> writings{};        // Config::Outputs
  SmallVector<Window, 16> windows{};         // by operand, for as many as have one
  SmallVector<Setting<int>, 20> settings{};  // each is Config::k_NAME
  SmallVector<Setting<DType>, 4> types{};    // each is Config::NAME
  // Config::Folds. compute() gives their values after the program's results, and takes what they
  // come to from the uniforms.
  std::optional<SmallVector<FoldSpec, ReduceTask::k_most_folds>> folds{};
  std::optional<Fold> fold{};  // Config::Fold, over the program's result or else the first type
  bool skip_nan = false;
  // Config::k_fold_casts: Value and compute() stop before the program's last node, which is a cast.
  bool fold_casts = false;
  int block_size = k_block_size;  // Config::k_block_size
  int least_blocks = 0;  // if not 0, registers are limited to fit so many on a multiprocessor
  // Whether it takes a flag and a ticket as well, and does nothing if the flag holds the ticket.
  bool is_guarded = false;

  [[nodiscard]] Digest digest() const;
};

// The kernel of one pass of a spec. Each is a module of its own, so that those of a plan compile
// side by side, and a pass that is not needed costs nothing.
struct KernelId {
  KernelId(const KernelTemplate& of, const Digest& spec_digest, int number)
      : kernel(&of), pass(number), key{spec_digest.low, spec_digest.high + number} {}

  const KernelTemplate* kernel;
  int pass;
  Digest key;
};

inline int power_of_two_from(int64_t count, int most) {
  return static_cast<int>(
      std::bit_ceil(static_cast<uint64_t>(std::clamp<int64_t>(count, 1, most))));
}

// It refers to the task, which must outlive it.
struct KernelPlan {
  KernelSpec spec;
  ParameterList parameters;
  std::array<int64_t, k_most_passes> blocks{};         // 0 for a pass that is not needed
  std::array<unsigned, k_most_passes> shared_bytes{};  // of dynamic shared memory
  uint64_t scratch_bytes = 0;  // for the field that was named to ParameterList::add
};

}  // namespace weft::impl::cuda
