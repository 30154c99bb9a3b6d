// What algorithms of several launches are planned with.
#pragma once

#include <vector>

#include "kernels/cuda/jit/kernel_plan.hpp"

namespace weft::impl::cuda {

// Deals out the parts of one block of scratch memory. Without the block it only measures.
class ScratchLayout {
 public:
  explicit ScratchLayout(const std::byte* block = nullptr) : start_(block) {}

  AnyAddress take(int64_t nbytes) {
    constexpr int64_t k_alignment = 256;
    const AnyAddress address = start_.advanced(nbytes_);
    nbytes_ += ceil_divide(nbytes, k_alignment) * k_alignment;
    return address;
  }

  // The same for a part that must start as zeros. These are taken before the others.
  AnyAddress take_zeroed(int64_t nbytes) {
    const AnyAddress address = take(nbytes);
    zeroed_nbytes_ = nbytes_;
    return address;
  }

  [[nodiscard]] int64_t nbytes() const { return nbytes_; }
  [[nodiscard]] int64_t zeroed_nbytes() const { return zeroed_nbytes_; }

 private:
  AnyAddress start_;
  int64_t nbytes_ = 0;
  int64_t zeroed_nbytes_ = 0;
};

using KernelPlans = std::vector<KernelPlan>;

}  // namespace weft::impl::cuda
