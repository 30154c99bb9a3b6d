#include "kernels/cpu/sort/avx2_sort.hpp"

#include "kernels/cpu/engine/highway_targets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/cpu/sort/avx2_sort.cpp"
#include <hwy/foreach_target.h>

#include <hwy/highway.h>

// Versions of Highway that know the Zen 4 avoid the instruction by themselves.
#if HWY_TARGET == HWY_AVX2 && !defined(HWY_AVX3_ZEN4)
#define WEFT_HAS_AVX2_SORT

#include <hwy/contrib/sort/traits-inl.h>
#include <hwy/contrib/sort/vqsort-inl.h>

HWY_BEFORE_NAMESPACE();
namespace weft::impl::cpu::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

void sort_ascending(uint32_t* words, int64_t count) {
  using Order = hn::detail::OrderAscending<uint32_t>;
  const hn::detail::SharedTraits<hn::detail::TraitsLane<Order> > traits;
  uint32_t* const no_buffer = nullptr;  // for vectors of a fixed size it has one on the stack
  hn::Sort(hn::SortTag<uint32_t>(), traits, words, count, no_buffer);
}

}  // namespace
}  // namespace weft::impl::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif

#if HWY_ONCE
namespace weft::impl::cpu {

bool try_avx2_sort([[maybe_unused]] uint32_t* words, [[maybe_unused]] int64_t count) {
#ifdef WEFT_HAS_AVX2_SORT
  if (__builtin_cpu_is("amdfam19h") && __builtin_cpu_supports("avx512f")) {
    N_AVX2::sort_ascending(words, count);
    return true;
  }
#endif
  return false;
}

}  // namespace weft::impl::cpu
#endif
