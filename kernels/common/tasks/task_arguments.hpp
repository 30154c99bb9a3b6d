#pragma once

#include <cstdint>
#include <span>

#include "kernels/common/dtype.hpp"

namespace weft::impl {

// What may differ between the runs of a PlannedTask.
struct TaskArguments {
  // An operand may move by a multiple of this, and those in one buffer must move together. A plan
  // takes operands to be in different buffers only if they lie far apart.
  static constexpr uintptr_t k_alignment = 256;

  std::span<const uintptr_t> operands;      // their addresses, by number
  std::span<const ElementBits> parameters;  // of the nodes that have one, in order
};

}  // namespace weft::impl
