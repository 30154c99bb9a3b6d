// Passing the states of a fold between the threads of a warp.
#pragma once

#include "kernels/cuda/device/walk.cuh"
#include "kernels/scalar/scan_steps.hpp"

namespace weft::impl::cuda::device {

// The rest of a state is zeros or padding.
template <class State>
constexpr int k_state_bytes = sizeof(State);
template <class State>
  requires(State::k_bytes > 0)
constexpr int k_state_bytes<State> = State::k_bytes;

template <class State, class Shuffle>
WEFT_DEVICE_FUNCTION State shuffle_state(State state, const Shuffle& shuffle) {
  uint32_t words[(k_state_bytes<State> + 3) / 4] = {};
  constexpr int k_bytes = sizeof(words) < sizeof(State) ? sizeof(words) : sizeof(State);
  memcpy(words, &state, k_bytes);
#pragma unroll
  for (uint32_t& word : words) {
    word = shuffle(word);
  }
  memcpy(&state, words, k_bytes);
  return state;
}

template <class State>
WEFT_DEVICE_FUNCTION State from_thread_below(State state, int distance) {
  return shuffle_state(state, [&](uint32_t word) { return __shfl_up_sync(~0U, word, distance); });
}

template <class State>
WEFT_DEVICE_FUNCTION State from_thread(State state, int thread) {
  return shuffle_state(state, [&](uint32_t word) { return __shfl_sync(~0U, word, thread); });
}

// The inclusive Kogge-Stone scan of a warp whose threads are rows of `Columns`. It reaches back no
// further than the warp's thread `first`.
template <class Fold, int Columns>
WEFT_DEVICE_FUNCTION typename Fold::State scan_warp(typename Fold::State state, int first) {
  const int reach = static_cast<int>(threadIdx.x % k_warp_size) - first;
#pragma unroll
  for (int distance = Columns; distance < k_warp_size; distance *= 2) {
    const auto earlier = from_thread_below(state, distance);
    if (distance <= reach) {
      state = Fold::merge(earlier, state);
    }
  }
  return state;
}

}  // namespace weft::impl::cuda::device
