// The host's side of kernels/cuda/sort/device/radix_select.cuh.
#pragma once

#include <algorithm>
#include <bit>

#include "kernels/cuda/launch/scratch_layout.hpp"

namespace weft::impl::cuda {

inline constexpr int k_chunk = 512;
inline constexpr int k_selecting_warps = k_block_size / 32;

// How a row's chunks are dealt out.
struct Sharing {
  Sharing(int64_t chunks, int64_t most_blocks, int64_t least_span)
      : span(std::max(ceil_divide(chunks, most_blocks * k_selecting_warps), least_span)),
        blocks(ceil_divide(chunks, span * k_selecting_warps)) {}

  int64_t span;  // of a warp
  int64_t blocks;
};

// The part of a plan that RadixSelect takes.
class Selection {
 public:
  Selection(Operand input, int64_t rows, int64_t length, int ranks, int multiprocessors)
      : input_(input),
        rows_(rows),
        length_(length),
        ranks_(ranks),
        multiprocessors_(multiprocessors) {
    // The bins of all ranks take at most 32 KiB of shared memory.
    const int widest_digit = ranks <= 4 ? 11 : 9;
    digit_bits_ =
        length >= k_least_for_wide_digits && item_size(input.dtype) > 2 ? widest_digit : 8;
  }

  [[nodiscard]] int64_t chunks() const { return ceil_divide(length_, k_chunk); }
  [[nodiscard]] int64_t searches_nbytes() const { return rows_ * search_bytes(); }

  [[nodiscard]] Sharing sharing(int64_t of_chunks, int64_t least_span,
                                int64_t resident = k_blocks_per_multiprocessor) const {
    return {of_chunks, ceil_divide(resident * multiprocessors_, rows_), least_span};
  }

  // The same search, and so the same kernels, in other rows.
  [[nodiscard]] Selection of(int64_t address, int64_t length) const {
    Selection other = *this;
    other.input_.data = std::bit_cast<std::byte*>(address);
    other.length_ = length;
    return other;
  }

  [[nodiscard]] KernelPlan start_plan(const KernelTemplate& kernel, bool descending,
                                      int64_t searches, Sharing sharing) const {
    KernelPlan plan{{&kernel, false}, ParameterList(false)};
    plan.spec.types = {{"Element", input_.dtype}};
    plan.spec.settings = {{"descending", descending ? 1 : 0},
                          {"ranks", ranks_},
                          {"digit_bits", digit_bits_},
                          {"chunk", k_chunk},
                          {"search_bytes", search_bytes()}};
    plan.parameters.add_address(input_.data);
    plan.parameters.add(length_);
    plan.parameters.add(searches);
    plan.parameters.add_narrow_divisor(sharing.blocks);
    plan.parameters.add(sharing.span);
    plan.parameters.add(0);
    return plan;
  }

  // Adds the plan once for each digit.
  void add_rounds(KernelPlans& plans, KernelPlan plan) const {
    for (int round = 0; round * digit_bits_ < 8 * item_size(input_.dtype); ++round) {
      plan.parameters.words()[k_round_word] = round;
      plans.push_back(plan);
    }
  }

 private:
  static constexpr int64_t k_blocks_per_multiprocessor = 12;
  // Wide digits save a round, and are worth their many bins only in a long row.
  static constexpr int64_t k_least_for_wide_digits = int64_t{1} << 18U;
  static constexpr int k_round_word = 7;  // the last that start_plan() adds

  [[nodiscard]] int search_bytes() const {
    return 8 * ((ranks_ << digit_bits_) + (2 * ranks_) + 1);
  }

  Operand input_;
  int64_t rows_;
  int64_t length_;
  int ranks_;
  int multiprocessors_;
  int digit_bits_ = 0;
};

}  // namespace weft::impl::cuda
