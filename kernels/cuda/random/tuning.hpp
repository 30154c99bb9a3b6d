// The tuned numbers of random fills on a GPU. None of them changes the values that are drawn.
#pragma once

namespace weft::impl::cuda::random_tuning {

// The Philox blocks of one thread, which share the cost of its round keys.
constexpr int k_draws_per_thread = 8;
// Only draws that work in float32 are unrolled. The other loops are long, or limited by memory.
constexpr int k_float32_unroll = k_draws_per_thread;

}  // namespace weft::impl::cuda::random_tuning
