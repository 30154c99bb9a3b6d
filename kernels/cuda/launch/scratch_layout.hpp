// What algorithms of several launches are planned with.
#pragma once

#include <vector>

#include "kernels/cuda/jit/kernel_plan.hpp"

namespace weft::impl::cuda {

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

  // BY POSITION: these replace the two above, once no family uses those.
  AnyAddress allot(int64_t nbytes) { return AnyAddress(std::bit_cast<void*>(take(nbytes))); }
  AnyAddress allot_zeroed(int64_t nbytes) {
    return AnyAddress(std::bit_cast<void*>(take_zeroed(nbytes)));
  }

  [[nodiscard]] int64_t nbytes() const { return nbytes_; }
  [[nodiscard]] int64_t zeroed_nbytes() const { return zeroed_nbytes_; }

 private:
  int64_t start_;
  int64_t nbytes_ = 0;
  int64_t zeroed_nbytes_ = 0;
};

using KernelPlans = std::vector<KernelPlan>;

}  // namespace weft::impl::cuda
