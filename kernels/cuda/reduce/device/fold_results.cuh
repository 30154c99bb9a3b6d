// The end of a reduction: merging the states of threads and of blocks, and writing the results.
// Every merge happens in a fixed order, so each run gives the same bits.
#pragma once

#include "kernels/cuda/device/walk.cuh"
#include "kernels/cuda/reduce/device/fold_batch.cuh"
#include "kernels/scalar/folds.hpp"

namespace weft::impl::cuda::device {

// A block's threads as `lanes` rows of `teams`. The lanes of a team share its results.
struct Teams {
  NarrowDivisor teams;

  WEFT_DEVICE_FUNCTION int lanes() const { return divide(k_block_size, teams).whole; }

  // One array serves all folds that have this state.
  template <class State, int Count>
  static WEFT_DEVICE_FUNCTION auto& shared_states() {
    __shared__ State states[Count][k_block_size];
    return states;
  }

  // Leaves each team's merged states with its lane 0. Every thread of the block must call it.
  template <class Fold, int Count>
  WEFT_DEVICE_FUNCTION void merge_lanes(typename Fold::State* states, int lane) const {
    auto& shared = shared_states<typename Fold::State, Count>();
    for (int alive = lanes(); alive > 1;) {
      const int half = (alive + 1) / 2;
      if (lane >= half && lane < alive) {
#pragma unroll
        for (int i = 0; i < Count; ++i) {
          shared[i][threadIdx.x] = states[i];
        }
      }
      __syncthreads();
      if (lane + half < alive) {
#pragma unroll
        for (int i = 0; i < Count; ++i) {
          states[i] = Fold::merge(
              states[i], shared[i][threadIdx.x + (half * static_cast<int>(teams.of_int.value))]);
        }
      }
      alive = half;
    }
  }
};

// The values behind each result are dealt out, a round at a time, to parts that different blocks
// fold. Blocks that run together then read neighbouring memory, which is faster than a stretch for
// each. With more than one part, the states go to `partials` and a second pass merges them.
template <class Config>
struct FoldResults {
  using Index = typename Config::Index;
  using Fold = FoldOf<Config>;
  using State = typename Fold::State;

  Walk<Index, Config::k_kept_rank, Config::k_operands> kept;
  int64_t count;
  scalar::FoldTotals totals;
  Divisor blocks_per_part;
  int64_t parts;
  Teams merging;
  GlobalPtr<State> partials;

  // Here and below, Form is the fold or its plain form.
  template <class Form>
  WEFT_DEVICE_FUNCTION void write(Address output, Index result, typename Form::State state) const {
    store_element(output, kept.at(result).of[Config::k_inputs],
                  scalar::cast<typename Config::Output>(Form::finish(state, totals)));
  }

  template <class Form>
  WEFT_DEVICE_FUNCTION void emit(Address output, Index result, Index part,
                                 typename Form::State state) const {
    if (parts == 1) {
      write<Form>(output, result, state);
    } else if constexpr (scalar::is_same<Form, Fold>) {
      partials[(part * count) + result] = state;
    } else {
      partials[(part * count) + result] = Fold::widen(state);
    }
  }

  // Writes the final results from `first` on, which lie along one axis, with wide stores. Returns
  // false, having done nothing, if it cannot.
  template <class Form, int Count>
  WEFT_DEVICE_FUNCTION bool write_together(Address output, Index first,
                                           const typename Form::State* states) const {
    using Output = typename Config::Output;
    constexpr int k_bytes = Count * sizeof(Output);
    struct alignas(k_bytes < 16 ? k_bytes : 16) Group {
      scalar::Bits<Output> items[Count];
    };
    const Address address =
        output + (static_cast<int64_t>(kept.at(first).of[Config::k_inputs]) * sizeof(Output));
    if (parts > 1 || kept.axes[Config::k_kept_rank - 1].strides[Config::k_inputs] != 1 ||
        reinterpret_cast<uint64_t>(address.get()) % alignof(Group) != 0) {
      return false;
    }
    Group group;
#pragma unroll
    for (int i = 0; i < Count; ++i) {
      group.items[i] = to_word(scalar::cast<Output>(Form::finish(states[i], totals)));
    }
    *reinterpret_cast<Group*>(address.get()) = group;
    return true;
  }

  WEFT_DEVICE_FUNCTION void merge_parts(Address output) const {
    constexpr int k_at_once = sizeof(State) <= 8 ? 16 : 8;
    const auto [lane, team] = divide(threadIdx.x, merging.teams);
    const int lanes = merging.lanes();
    const Index result =
        (static_cast<Index>(blockIdx.x) * static_cast<Index>(merging.teams.of_int.value)) + team;
    State state = Fold::identity();
    for (int64_t first = lane; result < count && lane < lanes && first < parts;
         first += k_at_once * lanes) {
      State batch[k_at_once];
#pragma unroll
      for (int i = 0; i < k_at_once; ++i) {
        const int64_t part = first + (i * lanes);
        batch[i] = part < parts ? partials[(part * count) + result] : Fold::identity();
      }
#pragma unroll
      for (int i = 1; i < k_at_once; ++i) {
        batch[0] = Fold::merge(batch[0], batch[i]);
      }
      state = Fold::merge(state, batch[0]);
    }
    merging.merge_lanes<Fold, 1>(&state, lane);
    if (lane == 0 && result < count) {
      write<Fold>(output, result, state);
    }
  }
};

}  // namespace weft::impl::cuda::device
