#pragma once

#include "kernels/common/iteration_space.hpp"
#include "kernels/common/tasks/operands.hpp"

namespace weft::impl {

// Each is the class of that name in kernels/scalar/distributions.hpp.
enum class Distribution : uint8_t { uniform, normal, integers };

// What to draw.
struct Draw {
  Distribution distribution;
  DType working;  // the float that values are computed in, or the unsigned word of integers
  std::array<uint64_t, 2> parameters;  // as in scalar::DrawSettings
};

// Reserves blocks by adding to the counter, atomically, and fills the output from them.
struct RandomTask {
  Draw draw;
  uint64_t seed;
  uint64_t* counter;
  Operand output;
  IterationSpace space;  // the output's strides, with the axes joined but never reordered

  [[nodiscard]] int values_per_block() const { return 16 / item_size(draw.working); }
  [[nodiscard]] int64_t block_count() const {
    return ceil_divide(space.size(), values_per_block());
  }
  [[nodiscard]] bool is_contiguous() const { return space.rank() == 1 && space.strides[0][0] == 1; }
};

}  // namespace weft::impl
