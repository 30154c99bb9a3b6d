// The end of a reduction: merging the states of threads and of blocks, and writing the results.
// Every merge happens in a fixed order, so each run gives the same bits.
#pragma once

#include "kernels/cuda/device/walk.cuh"
#include "kernels/cuda/reduce/device/fold_batch.cuh"
#include "kernels/cuda/reduce/device/parameters.hpp"
#include "kernels/cuda/reduce/tuning.hpp"
#include "kernels/scalar/folds.hpp"

namespace weft::impl::cuda::device {

// A block's threads in interleaved groups: thread t is member t / count of group t % count.
struct ThreadGroups {
  const NarrowDivisor& count;

  WEFT_DEVICE_FUNCTION int size() const { return divide(k_block_size, count).whole; }

  // One array serves all folds that have this state.
  template <class State, int Count>
  static WEFT_DEVICE_FUNCTION auto& shared_states() {
    __shared__ State states[Count][k_block_size];
    return states;
  }

  // Leaves each group's merged states with its member 0. Every thread of the block must call it.
  template <class Fold, int Count>
  WEFT_DEVICE_FUNCTION void merge_group(typename Fold::State* states, int member) const {
    auto& shared = shared_states<typename Fold::State, Count>();
    for (int alive = size(); alive > 1;) {
      const int half = (alive + 1) / 2;
      if (member >= half && member < alive) {
#pragma unroll
        for (int i = 0; i < Count; ++i) {
          shared[i][threadIdx.x] = states[i];
        }
      }
      __syncthreads();
      if (member + half < alive) {
#pragma unroll
        for (int i = 0; i < Count; ++i) {
          states[i] = Fold::merge(
              states[i], shared[i][threadIdx.x + (half * static_cast<int>(count.of_int.value))]);
        }
      }
      alive = half;
    }
  }
};

// The values behind each result are dealt out, a round at a time, to parts that different blocks
// fold. Blocks that run together then read neighbouring memory, which is faster than one range for
// each. With more than one part, the states go to `partials` and a second pass merges them.
template <class Config>
struct FoldResults {
  using Index = typename Config::Index;
  using Fold = FoldOf<Config>;
  using State = typename Fold::State;

  Walk<Index, Config::k_kept_rank, Config::k_operands> kept;
  FoldResultsParameters parameters;

  WEFT_DEVICE_FUNCTION State& partial(int64_t part, Index result) const {
    return parameters.partials.template as<State>()[(part * parameters.count) + result];
  }

  // Here and below, Form is the fold or its plain form.
  template <class Form>
  WEFT_DEVICE_FUNCTION void write(Address output, Index result, typename Form::State state) const {
    store_element(output, kept.at(result).of[Config::k_inputs],
                  scalar::cast<typename Config::Output>(Form::finish(state, parameters.totals)));
  }

  template <class Form>
  WEFT_DEVICE_FUNCTION void emit(Address output, Index result, Index part,
                                 typename Form::State state) const {
    if (parameters.parts == 1) {
      write<Form>(output, result, state);
    } else if constexpr (scalar::is_same<Form, Fold>) {
      partial(part, result) = state;
    } else {
      partial(part, result) = Fold::widen(state);
    }
  }

  // Writes the final results from `first` on, which lie along one axis, with wide stores. Returns
  // false, having done nothing, if it cannot.
  template <class Form, int Count>
  WEFT_DEVICE_FUNCTION bool write_together(Address output, Index first,
                                           const typename Form::State* states) const {
    using Output = typename Config::Output;
    constexpr int k_bytes = Count * sizeof(Output);
    struct alignas(k_bytes < k_widest_access ? k_bytes : k_widest_access) Packet {
      scalar::Bits<Output> items[Count];
    };
    const Address address =
        output + (static_cast<int64_t>(kept.at(first).of[Config::k_inputs]) * sizeof(Output));
    if (parameters.parts > 1 || kept.axes[Config::k_kept_rank - 1].strides[Config::k_inputs] != 1 ||
        reinterpret_cast<uint64_t>(address.get()) % alignof(Packet) != 0) {
      return false;
    }
    Packet packet;
#pragma unroll
    for (int i = 0; i < Count; ++i) {
      packet.items[i] =
          scalar::to_word(scalar::cast<Output>(Form::finish(states[i], parameters.totals)));
    }
    *reinterpret_cast<Packet*>(address.get()) = packet;
    return true;
  }

  WEFT_DEVICE_FUNCTION void merge_parts(Address output) const {
    constexpr int k_at_once = sizeof(State) <= reduce_tuning::k_small_state_bytes
                                  ? reduce_tuning::k_small_states_at_once
                                  : reduce_tuning::k_large_states_at_once;
    const ThreadGroups merging{parameters.merging_groups};
    const auto [member, group] = divide(threadIdx.x, merging.count);
    const int group_size = merging.size();
    const Index result =
        (static_cast<Index>(blockIdx.x) * static_cast<Index>(merging.count.of_int.value)) + group;
    State state = Fold::identity();
    for (int64_t first = member;
         result < parameters.count && member < group_size && first < parameters.parts;
         first += k_at_once * group_size) {
      State batch[k_at_once];
#pragma unroll
      for (int i = 0; i < k_at_once; ++i) {
        const int64_t part = first + (i * group_size);
        batch[i] = part < parameters.parts ? partial(part, result) : Fold::identity();
      }
#pragma unroll
      for (int i = 1; i < k_at_once; ++i) {
        batch[0] = Fold::merge(batch[0], batch[i]);
      }
      state = Fold::merge(state, batch[0]);
    }
    merging.merge_group<Fold, 1>(&state, member);
    if (member == 0 && result < parameters.count) {
      write<Fold>(output, result, state);
    }
  }
};

}  // namespace weft::impl::cuda::device
