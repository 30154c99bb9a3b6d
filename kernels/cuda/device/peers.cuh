// Warp aggregation. Peers are the lanes of a warp that have values for the same place.
#pragma once

#include <weft/atomic.cuh>

#include "kernels/cuda/device/warp.cuh"

namespace weft::impl::cuda::device {

// The lanes whose `number` has the same bit as this one's. The whole warp must call it.
WEFT_DEVICE_FUNCTION unsigned lanes_alike_in(uint32_t number, int bit) {
  // The multiplication inverts the votes. Written in C++, this costs a selection more.
  unsigned alike;
  asm volatile(
      "{ .reg .pred is_set;\n"
      "  setp.ne.u32 is_set, %1, 0;\n"
      "  vote.sync.ballot.b32 %0, is_set, 0xffffffff;\n"
      "  @!is_set mad.lo.u32 %0, %0, %2, %2; }"
      : "=r"(alike)
      : "r"(number & (1U << bit)), "r"(0 - sorting::hidden_one()));
  return alike;
}

// Likewise for all of the lowest bits, which is quicker than __match_any_sync().
template <int Bits>
WEFT_DEVICE_FUNCTION unsigned lanes_alike(uint32_t number) {
  unsigned lanes = lanes_alike_in(number, 0);
#pragma unroll
  for (int bit = 1; bit + 1 < Bits; bit += 2) {
    const unsigned first = lanes_alike_in(number, bit);
    const unsigned second = lanes_alike_in(number, bit + 1);
    // The compiler would spend two instructions on lanes &= first & second.
    asm("lop3.b32 %0, %0, %1, %2, 0x80;" : "+r"(lanes) : "r"(first), "r"(second));
  }
  return Bits % 2 == 0 ? lanes & lanes_alike_in(number, Bits - 1) : lanes;
}

WEFT_DEVICE_FUNCTION bool is_first_of(unsigned peers) {
  return (peers & sorting::lanes_below()) == 0;
}

// The first of the peers gets the sum of their values, as a tree that depends only on who they are.
// All `active` lanes must call it.
template <class T>
WEFT_DEVICE_FUNCTION T sum_of_peers(unsigned active, unsigned peers, T value) {
#if __CUDA_ARCH__ >= 800
  if constexpr (scalar::is_same<T, uint32_t>) {
    return __reduce_add_sync(peers, value);
  }
#endif
  // Each lane takes over what the next peer holds, and whom that one would ask next.
  int next = __ffs(static_cast<int>(peers & (~1U << sorting::lane()))) - 1;
  while (__any_sync(active, next >= 0) != 0) {
    const int asked = next >= 0 ? next : sorting::lane();
    const T theirs = __shfl_sync(active, value, asked);
    value = next >= 0 ? value + theirs : value;
    next = __shfl_sync(active, next, asked);
  }
  return value;
}

// Shared memory adds floats and 64-bit integers only by exchanges, of which only one on an address
// succeeds. So the lanes whose first exchange fails add up their amounts, and one of them goes on
// for each address.
template <class T>
WEFT_DEVICE_FUNCTION void add_aggregated(SharedPtr<T> target, T amount) {
  if constexpr (sizeof(T) == 8 || scalar::Float<T>) {
    const T seen = *static_cast<volatile T*>(target.get());
    if (scalar::to_word(atomic_compare_exchange(target, seen, seen + amount)) ==
        scalar::to_word(seen)) {
      return;
    }
    const uint32_t active = __activemask();
    const uint32_t peers =
        __match_any_sync(active, static_cast<uint32_t>(__cvta_generic_to_shared(target.get())));
    amount = sum_of_peers(active, peers, amount);
    if (!is_first_of(peers)) {
      return;
    }
  }
  atomic_add(target, amount);
}

}  // namespace weft::impl::cuda::device
