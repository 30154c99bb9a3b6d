// Sorting and selection as sequences of launches. Planning needs no GPU.
#pragma once

#include <vector>

#include "kernels/common/sort_tasks.hpp"
#include "kernels/cuda/kernel_plan.hpp"

namespace weft::impl::cuda {

// The longest row that is sorted inside a block.
inline constexpr int64_t k_longest_short_row = 4096;

// Deals out the parts of one block of scratch memory. Without the block it only measures.
class ScratchLayout {
 public:
  explicit ScratchLayout(const std::byte* block = nullptr)
      : start_(reinterpret_cast<intptr_t>(block)) {}

  // The part's address, as a word of a kernel's parameters.
  int64_t take(int64_t nbytes) {
    constexpr int64_t k_alignment = 256;
    const int64_t address = start_ + nbytes_;
    nbytes_ += ceil_divide(nbytes, k_alignment) * k_alignment;
    return address;
  }

  // The same for a part that must start as zeros. These are taken before the others.
  int64_t take_zeroed(int64_t nbytes) {
    const int64_t address = take(nbytes);
    zeroed_nbytes_ = nbytes_;
    return address;
  }

  [[nodiscard]] int64_t nbytes() const { return nbytes_; }
  [[nodiscard]] int64_t zeroed_nbytes() const { return zeroed_nbytes_; }

 private:
  int64_t start_;
  int64_t nbytes_ = 0;
  int64_t zeroed_nbytes_ = 0;
};

using KernelPlans = std::vector<KernelPlan>;

KernelPlan plan_short_row_sort(const SortTask& task);
// All the elements that take part must be kept.
KernelPlans plan_radix_sort(const SortTask& task, int multiprocessors, ScratchLayout& scratch);

// Lists in `positions` the elements that the task keeps, as an order for sorting just them.
KernelPlans plan_top_selection(const SortTask& task, int64_t* positions, int multiprocessors,
                               ScratchLayout& scratch);
KernelPlans plan_quantile_selection(const QuantileTask& task, int multiprocessors,
                                    ScratchLayout& scratch);
KernelPlan plan_sorted_quantiles(const QuantileTask& task);

}  // namespace weft::impl::cuda
